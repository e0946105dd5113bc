//! One card play, as the battle grows.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::content::{Stage, chain_card, compile, returning_card};
use crate::meter::{Meter, Work, Workload};
use crate::piles::Plays;

/// Ten times the size must cost less than so many times the instructions.
const MOST_GROWTH: f64 = 15.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Dimension {
    /// The card hits them all, and each reacts through a status.
    Units,
    /// The one enemy has them all, and each modifies the hit and reacts to it.
    Statuses,
    /// The one enemy has them all, and each multiplies the hit by a little more or less than 1.
    Multipliers,
    /// The same, but they cancel out, so that the product is exactly a whole number.
    CancellingMultipliers,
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

fn multiplier(index: usize, factor: f64) -> String {
    format!(
        r#"Status(format: 1, id: "wary_{index}", graph: (
            nodes: {{"scale": (kind: "modify_damage_taken", set: {{"stage": "multiply", "value": {factor}}})}},
        ))"#
    )
}

pub fn work(dimension: Dimension, size: usize) -> Result<Work> {
    let mut units = 1;
    let mut statuses = 1;
    let mut nodes = 1;
    match dimension {
        Dimension::Units => units = size,
        Dimension::Statuses | Dimension::Multipliers | Dimension::CancellingMultipliers => statuses = size,
        Dimension::Nodes => {
            statuses = 0;
            nodes = size;
        }
    }
    let sweep = returning_card(
        "sweep",
        r#""all": (kind: "units"), "hit": (kind: "damage", set: {"amount": 2})"#,
        r#"("back.out", "hit.in"), ("all.units", "hit.targets")"#,
    );
    let status = |index: usize| match dimension {
        Dimension::Multipliers => multiplier(index, [1.010_203, 0.990_107][index % 2]),
        Dimension::CancellingMultipliers => multiplier(index, if index < size / 2 { 1.25 } else { 0.8 }),
        _ => status(index),
    };
    let content = compile(&(0..statuses).map(status).chain([sweep, chain_card(nodes)]).collect::<Vec<_>>())?;
    let mut stage = Stage::new(&content, if nodes > 1 { "chain" } else { "sweep" }, units)?;
    for enemy in stage.battle.living(cardwave_battle::Side::Enemy).to_vec() {
        for index in 0..statuses {
            stage.battle.set_status(enemy, &format!("wary_{index}"), 1)?;
        }
    }
    Ok(Box::new(move |_| stage.play()))
}

pub fn report(meter: Meter) -> Result<()> {
    use Dimension::*;
    let mut steepest = 0.0_f64;
    for dimension in [Units, Statuses, Multipliers, CancellingMultipliers, Nodes] {
        let growth = row(meter, &format!("{dimension:?}"), 10, |size| Workload::Scaled(dimension, size))?;
        steepest = steepest.max(growth);
    }
    for plays in Plays::ALL {
        let growth = row(meter, &format!("{plays:?}"), 600, |count| Workload::Plays(plays, count))?;
        steepest = steepest.max(growth);
    }
    // Times vary too much to be judged.
    ensure!(
        meter == Meter::Time || steepest < MOST_GROWTH,
        "ten times the size cost {steepest:.1} times as much"
    );
    Ok(())
}

/// Prints the cost at three sizes, and returns the larger of its two rises.
fn row(meter: Meter, name: &str, smallest: usize, workload: impl Fn(usize) -> Workload) -> Result<f64> {
    let sizes = [smallest, 10 * smallest, 100 * smallest];
    let few = meter.measure(workload(sizes[0]))?;
    let some = meter.measure(workload(sizes[1]))?;
    let many = meter.measure(workload(sizes[2]))?;
    println!(
        "{name}: {few:.0} {} for {smallest}; {:.1}× that for {}; {:.1}× that for {}",
        meter.unit(),
        some / few,
        sizes[1],
        many / some,
        sizes[2]
    );
    Ok((some / few).max(many / some))
}
