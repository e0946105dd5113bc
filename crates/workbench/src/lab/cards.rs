//! What each of the player's cards did.

use std::collections::BTreeMap;

use cardwave_battle::{Battle, Side};
use serde::Serialize;

use super::battle::{Ending, Played, Player};
use crate::scenario::Decision;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CardFigures {
    pub id: String,
    pub name: String,
    pub plays_per_battle: f64,
    /// The share of battles in which it was played at all.
    pub played_in: f64,
    pub win_rate_when_played: f64,
    /// HP that the other side lost in its wave.
    pub damage_per_play: f64,
    pub block_per_play: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cards(BTreeMap<String, Totals>);

#[derive(Clone, Debug, Default)]
struct Totals {
    name: String,
    /// Plays, battles, wins, damage and block.
    counts: [i128; 5],
}

/// The enemies' HP less their max HP, which a summon leaves as it is; and the block of the player's side.
fn standing(battle: &Battle) -> [i128; 2] {
    let of_side = |side| battle.units().filter(move |unit| unit.side() == side);
    [
        of_side(Side::Enemy).map(|unit| i128::from(unit.hp()) - i128::from(unit.max_hp())).sum(),
        of_side(Side::Player).map(|unit| i128::from(unit.block())).sum(),
    ]
}

impl Cards {
    pub(super) fn watch(&mut self, player: &mut Player, battle: &mut Battle, seed: u64) -> Played {
        // Each decision's card, if it is one of the player's side, and how things stood before it.
        let mut marks = Vec::new();
        let played = player.play_watched(battle, seed, |battle, decision, _| match decision {
            Decision::Play(card, _) | Decision::Activate(card, _) => {
                let is_ours = |card: &cardwave_battle::CardView<'_>| {
                    battle.unit(card.owner()).is_some_and(|it| it.side() == Side::Player)
                };
                marks.push((
                    battle.card(card).filter(is_ours).map(|it| {
                        let upgrades = "+".repeat(it.upgrades().clamp(0, 9) as usize);
                        (format!("{}{upgrades}", it.id()), format!("{}{upgrades}", it.name()))
                    }),
                    standing(battle),
                ));
            }
            Decision::Answer => {}
            _ => marks.push((None, standing(battle))),
        });
        marks.push((None, standing(battle)));
        let mut seen = std::collections::BTreeSet::new();
        for [(card, before), (_, after)] in marks.array_windows() {
            let Some((id, name)) = card else { continue };
            let is_first = seen.insert(id);
            let counts = [
                1,
                is_first.into(),
                (is_first && played.ending == Ending::Win).into(),
                (before[0] - after[0]).max(0),
                (after[1] - before[1]).max(0),
            ];
            self.add(id, name, counts);
        }
        played
    }

    fn add(&mut self, id: &str, name: &str, counts: [i128; 5]) {
        let totals =
            self.0.entry(id.to_owned()).or_insert_with(|| Totals { name: name.to_owned(), counts: [0; 5] });
        for (total, count) in totals.counts.iter_mut().zip(counts) {
            *total = total.saturating_add(count);
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (id, totals) in other.0.iter() {
            self.add(id, &totals.name, totals.counts);
        }
    }

    pub(super) fn figures(&self, all_battles: f64) -> Vec<CardFigures> {
        let figures = |(id, totals): (&String, &Totals)| {
            let [plays, battles, wins, damage, block] = totals.counts.map(|count| count as f64);
            CardFigures {
                id: id.clone(),
                name: totals.name.clone(),
                plays_per_battle: plays / all_battles,
                played_in: battles / all_battles,
                win_rate_when_played: wins / battles,
                damage_per_play: damage / plays,
                block_per_play: block / plays,
            }
        };
        self.0.iter().map(figures).collect()
    }
}
