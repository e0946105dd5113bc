//! Whole scenarios of many plays, each of which works on a pile that is as large.

use anyhow::{Result, anyhow};
use cardwave_battle::Content;
use cardwave_workbench::debugger::History;
use cardwave_workbench::scenario::{Session, describe_battle, parse_line, run_scenario};
use serde::{Deserialize, Serialize};

use crate::content::{ENDLESS_HP, compile, returning_card};
use crate::meter::Work;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Plays {
    /// Each card is added to the hand, played and discarded.
    Discarding,
    /// The same, with the battle described after each command, as `cardwave play` does.
    Prompted,
    /// The same, recorded in the editor's history.
    Recorded,
    /// The same, with a card that counts the discard pile.
    Counting,
    /// The same, with a card that waits for a move of its own that never comes.
    Listening,
    /// Each play puts a new card on top of the discard pile.
    Stacking,
    /// Each play mills the deck's top card.
    MillingTop,
    /// Each play mills its bottom card.
    MillingBottom,
}

impl Plays {
    pub const ALL: [Self; 8] = [
        Self::Discarding,
        Self::Prompted,
        Self::Recorded,
        Self::Counting,
        Self::Listening,
        Self::Stacking,
        Self::MillingTop,
        Self::MillingBottom,
    ];

    fn scenario(self, count: usize) -> String {
        let discarding = |card| format!("add hand {card}\nplay {card}\n").repeat(count);
        let returning = |card| format!("add hand {card}\n{}", format!("play {card}\n").repeat(count));
        let deck = || "add deck jab jab\n".repeat(count / 2);
        let plays = match self {
            Self::Discarding | Self::Prompted | Self::Recorded => discarding("jab"),
            Self::Counting => discarding("tally"),
            Self::Listening => discarding("lurk"),
            Self::Stacking => returning("stack"),
            Self::MillingTop => deck() + &returning("mill_top"),
            Self::MillingBottom => deck() + &returning("mill_bottom"),
        };
        format!("stage dummy\nset enemy1 hp {ENDLESS_HP}\n{plays}expect count discard {count}")
    }
}

fn content() -> Result<Content> {
    let attack = |id: &str, nodes: &str, wires: &str| {
        format!(
            r#"Card(format: 1, id: "{id}", target: Enemy, graph: (
                nodes: {{"play": (kind: "on_play"), "hit": (kind: "damage", set: {{"amount": 1}}), {nodes}}},
                wires: [("play.out", "hit.in"), {wires}],
            ))"#
        )
    };
    let returning =
        |id, node: &str| returning_card(id, &format!(r#""do": {node}"#), r#"("back.out", "do.in")"#);
    compile(&[
        attack("jab", "", ""),
        attack(
            "tally",
            r#""pile": (kind: "cards_in", set: {"zone": "discard"})"#,
            r#"("pile.count", "hit.amount")"#,
        ),
        attack(
            "lurk",
            r#""gone": (kind: "on_zone_entered", set: {"zone": "removed", "whose": "self"}), "guard": (kind: "gain_block")"#,
            r#"("gone.out", "guard.in")"#,
        ),
        returning(
            "stack",
            r#"(kind: "create_cards", set: {"cards": ["jab"], "to": "discard", "spot": "top"})"#,
        ),
        returning("mill_top", r#"(kind: "draw", set: {"count": 1, "to": "discard"})"#),
        returning("mill_bottom", r#"(kind: "draw", set: {"count": 1, "to": "discard", "take": "bottom"})"#),
    ])
}

pub fn work(plays: Plays, count: usize) -> Result<Work> {
    let content = content()?;
    let scenario = plays.scenario(count);
    Ok(Box::new(move |_| {
        if matches!(plays, Plays::Recorded) {
            return record(&content, &scenario);
        }
        let outcome = run_scenario(&mut Session::new(content.clone()), &scenario, |_, session| {
            if matches!(plays, Plays::Prompted) && !session.is_busy() {
                std::hint::black_box(session.battle().map(describe_battle));
            }
        });
        outcome.map_err(|failure| anyhow!("{}: {}", failure.text, failure.error))
    }))
}

fn record(content: &Content, scenario: &str) -> Result<()> {
    let mut history = History::new(content.clone(), Default::default());
    for line in scenario.lines() {
        if let Some(command) = parse_line(line)? {
            history.execute(command)?;
        }
        while history.forward() {}
    }
    Ok(())
}
