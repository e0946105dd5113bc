//! Content that the benchmarks make for themselves.

use anyhow::{Context, Result, ensure};
use cardwave_battle::authoring::{Definition, Project};
use cardwave_battle::{Awaiting, Battle, Content, Entity, Setup, Side};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, bundle_text};
use cardwave_workbench::versions::Snapshot;

/// More than any benchmark deals.
pub const ENDLESS_HP: i64 = 1 << 50;

/// The starter project as a bundle, with so many more cards.
pub fn starter_bundle(unused_cards: usize) -> Result<String> {
    let files = ProjectFiles::starter(native());
    with_fillers(
        files.settings.read.as_ref().ok().context("a broken starter")?,
        files.readable(),
        unused_cards,
    )
}

/// A sample as it was first released, so that figures stay comparable as the samples grow. It needs the git history.
pub fn released_bundle(sample: &str, unused_cards: usize) -> Result<String> {
    const RELEASE: &str = "09e0411ef761795550aac4cefce45c0427fb1686";
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs").join(sample);
    let released = Snapshot::at_revision(&folder, RELEASE)?;
    with_fillers(&released.settings, released.definitions.iter().map(|it| &**it).collect(), unused_cards)
}

fn with_fillers(project: &Project, definitions: Vec<&Definition>, count: usize) -> Result<String> {
    let fillers = (0..count)
        .map(|index| Definition::from_ron(&filler_card(index)))
        .collect::<Result<Vec<_>, _>>()
        .map_err(|problem| anyhow::anyhow!("{problem:?}"))?;
    Ok(bundle_text(project, &Vec::from_iter(definitions.into_iter().chain(&fillers))))
}

/// An attack with a trigger and a modifier, so that it would cost something if it were consulted.
pub fn filler_card(index: usize) -> String {
    format!(
        r#"Card(format: 1, id: "filler_{index}", name: "Filler {index}", cost: 1, target: Enemy, graph: (
            nodes: {{
                "play": (kind: "on_play"), "twice": (kind: "loop", set: {{"count": 2}}),
                "hit": (kind: "damage", set: {{"amount": {index}}}),
                "hurt": (kind: "on_hp_lost", set: {{"whose": "owner"}}), "guard": (kind: "gain_block", set: {{"amount": 1}}),
                "cheaper": (kind: "modify_cost"),
            }},
            wires: [("play.out", "twice.in"), ("twice.body", "hit.in"), ("hurt.out", "guard.in")],
        ))"#
    )
}

/// The card `chain`, which deals damage with each of so many nodes and returns to the hand.
pub fn chain_card(nodes: usize) -> String {
    let hits: String =
        (0..nodes).map(|index| format!(r#""n{index}": (kind: "damage", set: {{"amount": 1}}),"#)).collect();
    let wires: String =
        (1..nodes).map(|index| format!(r#"("n{}.out", "n{index}.in"),"#, index - 1)).collect();
    returning_card("chain", &hits, &format!(r#"("back.out", "n0.in"), {wires}"#))
}

/// A free card that returns to the hand, and goes on from `back.out`.
pub fn returning_card(id: &str, nodes: &str, wires: &str) -> String {
    format!(
        r#"Card(format: 1, id: "{id}", target: Enemy, graph: (
            nodes: {{"play": (kind: "on_play"), "back": (kind: "set_destination", set: {{"zone": "hand"}}), {nodes}}},
            wires: [("play.out", "back.in"), {wires}],
        ))"#
    )
}

pub fn compile(definitions: &[String]) -> Result<Content> {
    Ok(Content::from_bundle(&format!(
        "Bundle(format: 1, project: (format: 1), definitions: [{}])",
        definitions.join(",")
    ))?)
}

/// A battle against dummies that nobody can lose, with one card in hand.
pub struct Stage {
    pub battle: Battle,
    pub enemy: Entity,
    card: Entity,
}

impl Stage {
    pub fn new(content: &Content, card: &str, enemies: usize) -> Result<Self> {
        let mut setup = Setup::new(content);
        for _ in 0..enemies {
            setup.add_enemy("dummy")?;
        }
        let mut battle = Battle::stage(&setup, 0)?;
        battle.run_unwatched();
        for unit in battle.units().map(|unit| unit.entity()).collect::<Vec<_>>() {
            battle.set_stat(unit, "hp", ENDLESS_HP)?;
        }
        let card = battle.add_card(battle.player(), "hand", card)?;
        Ok(Self { enemy: battle.living(Side::Enemy)[0], battle, card })
    }

    pub fn play(&mut self) -> Result<()> {
        self.battle.play(self.card, Some(self.enemy))?;
        let awaiting = self.battle.run_unwatched();
        ensure!(awaiting == Awaiting::Input && self.battle.faults() == 0, "the card did not finish");
        Ok(())
    }
}
