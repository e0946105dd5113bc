//! What each of the player's cards did.

use std::collections::BTreeMap;

use cardwave_battle::{Battle, Entity, Side};
use serde::{Deserialize, Serialize};

use super::battle::{Ending, Played, Player};
use crate::scenario::Decision;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    counts: Counts,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    plays: i128,
    /// Those in which it was played, and of those the ones that were won.
    battles: i128,
    wins: i128,
    damage: i128,
    block: i128,
}

impl Counts {
    fn add(&mut self, other: Self) {
        self.plays = self.plays.saturating_add(other.plays);
        self.battles = self.battles.saturating_add(other.battles);
        self.wins = self.wins.saturating_add(other.wins);
        self.damage = self.damage.saturating_add(other.damage);
        self.block = self.block.saturating_add(other.block);
    }
}

/// How things stood before a decision.
struct Mark {
    /// The decision's card, if it is one of the player's side.
    card: Option<CardName>,
    /// Less their max HP, so that a summon leaves it as it is.
    enemy_hp: i128,
    /// Of the player's side.
    block: i128,
}

/// Both have a `+` for each upgrade.
struct CardName {
    id: String,
    name: String,
}

impl Mark {
    fn new(battle: &Battle, card: Option<CardName>) -> Self {
        let of_side = |side| battle.units().filter(move |unit| unit.side() == side);
        Self {
            card,
            enemy_hp: of_side(Side::Enemy)
                .map(|unit| i128::from(unit.hp()) - i128::from(unit.max_hp()))
                .sum(),
            block: of_side(Side::Player).map(|unit| i128::from(unit.block())).sum(),
        }
    }
}

fn players_card(battle: &Battle, entity: Entity) -> Option<CardName> {
    let card = battle.card(entity)?;
    if battle.unit(card.controller())?.side() != Side::Player {
        return None;
    }
    let upgrades = "+".repeat(card.upgrades().clamp(0, 9) as usize);
    Some(CardName { id: format!("{}{upgrades}", card.id()), name: format!("{}{upgrades}", card.name()) })
}

impl Cards {
    pub(super) fn watch(&mut self, player: &mut Player, battle: &mut Battle, seed: u64) -> Played {
        let mut marks = Vec::new();
        let played = player.play_watched(battle, seed, |battle, decision, _| match decision {
            Decision::Play(card, _) | Decision::Activate(card, _) => {
                marks.push(Mark::new(battle, players_card(battle, card)));
            }
            // What follows an answer still counts for the card that asked.
            Decision::Answer => {}
            Decision::EndTurn | Decision::UsePotion(..) => marks.push(Mark::new(battle, None)),
        });
        marks.push(Mark::new(battle, None));
        let mut seen = std::collections::BTreeSet::new();
        for [before, after] in marks.array_windows() {
            let Some(CardName { id, name }) = &before.card else { continue };
            let is_first = seen.insert(id);
            let counts = Counts {
                plays: 1,
                battles: is_first.into(),
                wins: (is_first && played.ending == Ending::Win).into(),
                damage: (before.enemy_hp - after.enemy_hp).max(0),
                block: (after.block - before.block).max(0),
            };
            self.add(id, name, counts);
        }
        played
    }

    fn add(&mut self, id: &str, name: &str, counts: Counts) {
        let totals = self
            .0
            .entry(id.to_owned())
            .or_insert_with(|| Totals { name: name.to_owned(), counts: Counts::default() });
        totals.counts.add(counts);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (id, totals) in other.0.iter() {
            self.add(id, &totals.name, totals.counts);
        }
    }

    pub(super) fn figures(&self, all_battles: f64) -> Vec<CardFigures> {
        let figures = |(id, totals): (&String, &Totals)| {
            let counts = totals.counts;
            let plays = counts.plays as f64;
            let battles = counts.battles as f64;
            CardFigures {
                id: id.clone(),
                name: totals.name.clone(),
                plays_per_battle: plays / all_battles,
                played_in: battles / all_battles,
                win_rate_when_played: counts.wins as f64 / battles,
                damage_per_play: counts.damage as f64 / plays,
                block_per_play: counts.block as f64 / plays,
            }
        };
        self.0.iter().map(figures).collect()
    }
}
