//! One card play, as the battle grows.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::content::{Stage, chain_card, compile, returning_card};
use crate::meter::{Meter, Work, Workload};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Dimension {
    /// The card hits them all, and each reacts through a status.
    Units,
    /// The one enemy has them all, and each modifies the hit and reacts to it.
    Statuses,
    Nodes,
}

fn status(index: usize) -> String {
    format!(
        r#"Status(format: 1, id: "wary_{index}", graph: (
            nodes: {{
                "hit": (kind: "on_attacked"), "guard": (kind: "gain_block", set: {{"amount": 1}}),
                "softer": (kind: "modify_damage_taken"),
            }},
            wires: [("hit.out", "guard.in")],
        ))"#
    )
}

pub fn work(dimension: Dimension, size: usize) -> Result<Work> {
    let (units, statuses, nodes) = match dimension {
        Dimension::Units => (size, 1, 1),
        Dimension::Statuses => (1, size, 1),
        Dimension::Nodes => (1, 0, size),
    };
    let sweep = returning_card(
        "sweep",
        r#""all": (kind: "units"), "hit": (kind: "damage", set: {"amount": 2})"#,
        r#"("back.out", "hit.in"), ("all.units", "hit.targets")"#,
    );
    let content = compile(&(0..statuses).map(status).chain([sweep, chain_card(nodes)]).collect::<Vec<_>>())?;
    let mut stage = Stage::new(&content, if nodes > 1 { "chain" } else { "sweep" }, units)?;
    for enemy in stage.battle.living(cardwave_battle::Side::Enemy).to_vec() {
        (0..statuses).try_for_each(|index| stage.battle.set_status(enemy, &format!("wary_{index}"), 1))?;
    }
    Ok(Box::new(move |_| stage.play()))
}

pub fn report(meter: Meter) -> Result<()> {
    for dimension in [Dimension::Units, Dimension::Statuses, Dimension::Nodes] {
        let [few, some, many] = [10, 100, 1_000].map(|size| meter.measure(Workload::Scaled(dimension, size)));
        let (few, some, many, unit) = (few?, some?, many?, meter.unit());
        println!(
            "{dimension:?}: {few:.0} {unit} for 10; {:.1}× that for 100; {:.1}× that for 1,000",
            some / few,
            many / some
        );
    }
    Ok(())
}
