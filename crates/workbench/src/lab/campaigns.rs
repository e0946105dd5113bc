//! Where campaigns end, and what each card and relic does for the chance to win one.

use std::collections::BTreeMap;

use cardwave_battle::{Battle, DefinitionKind};
use serde::{Deserialize, Serialize};

use super::battle::{Ending, Played, Player};
use super::moments::{Moments, Stratified};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CampaignFigures {
    /// The first fight first.
    pub fights: Vec<FightFigures>,
    pub encounters: Vec<EncounterFigures>,
    /// The most helpful first.
    pub gains: Vec<GainFigures>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FightFigures {
    /// From 1.
    pub fight: usize,
    /// How many campaigns came this far.
    pub reached: u64,
    /// How many of those got no further, and were not won.
    pub ended: u64,
    /// At the player's first decision in it.
    pub mean_hp: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EncounterFigures {
    pub id: String,
    pub fought: u64,
    /// How many campaigns that were not won had it as their last fight.
    pub ended: u64,
}

/// A card or a relic that some campaigns gained on the way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GainFigures {
    pub kind: String,
    /// A card counts as the same whether or not it is upgraded.
    pub id: String,
    pub name: String,
    pub gained: u64,
    /// Those that gained it before a fight, less those that came to the same fight without it.
    pub win_rate_change: f64,
    pub win_rate_change_interval: [f64; 2],
}

type Holding = (DefinitionKind, String);

/// Whole-number totals, as in a summary. Lists are by fight.
#[derive(Clone, Debug, Default)]
pub(super) struct Campaigns {
    fights: Vec<FightTotals>,
    encounters: BTreeMap<String, EncounterFigures>,
    holdings: BTreeMap<Holding, HoldingTotals>,
}

#[derive(Clone, Copy, Debug, Default)]
struct FightTotals {
    wins: Moments,
    hp: Moments,
    ended: u64,
}

#[derive(Clone, Debug, Default)]
struct HoldingTotals {
    name: String,
    /// The wins of those that first had it in this fight.
    gained: Vec<Moments>,
    /// The wins of those that had had it by this fight.
    held: Vec<Moments>,
}

/// One campaign, as far as it has been played.
#[derive(Default)]
struct Journey {
    fights: Vec<Fight>,
    /// With its name, and the place of the first fight that the player had it in.
    holdings: BTreeMap<Holding, (String, usize)>,
}

struct Fight {
    /// `None` if it was over before any decision.
    encounter: Option<String>,
    hp: i64,
    turns: i64,
}

impl Journey {
    fn observe(&mut self, battle: &Battle) {
        let Some(campaign) = battle.campaign() else { return };
        let hp = battle.unit(battle.player()).map_or(0, |player| player.hp());
        let is_new = self.fights.len() < campaign.fights as usize;
        self.fights.resize_with(campaign.fights as usize, || Fight { encounter: None, hp, turns: 0 });
        let (Some(encounter), Some(fight)) = (campaign.encounter, self.fights.last_mut()) else { return };
        fight.turns = battle.turn();
        if is_new {
            fight.encounter = Some(encounter.to_owned());
            self.note_holdings(battle);
        }
    }

    fn note_holdings(&mut self, battle: &Battle) {
        let place = self.fights.len() - 1;
        let content = battle.content();
        let zones = content.zones().filter_map(|zone| battle.unit(battle.player())?.zone(zone));
        let cards = zones.flatten().filter_map(|&card| battle.card(card));
        for card in cards.filter(|card| card.deck_entry().is_some()) {
            let holding = (DefinitionKind::Card, card.id().to_owned());
            self.holdings.entry(holding).or_insert_with(|| (card.name().to_owned(), place));
        }
        for relic in battle.relics() {
            let holding = (DefinitionKind::Relic, relic.id().to_owned());
            self.holdings.entry(holding).or_insert_with(|| (relic.name().to_owned(), place));
        }
    }
}

/// The item at a place, for which the list is made long enough.
fn at<T: Default>(list: &mut Vec<T>, place: usize) -> &mut T {
    if list.len() <= place {
        list.resize_with(place + 1, T::default);
    }
    &mut list[place]
}

fn merge_lists(list: &mut Vec<Moments>, other: &[Moments]) {
    for (place, &moments) in other.iter().enumerate() {
        at(list, place).merge(moments);
    }
}

impl Campaigns {
    pub(super) fn watch(&mut self, player: &mut Player, battle: &mut Battle, seed: u64) -> Played {
        let mut journey = Journey::default();
        let played = player.play_watched(battle, seed, |battle, _, _| journey.observe(battle));
        journey.observe(battle);
        let turns = journey.fights.iter().map(|fight| fight.turns).sum();
        self.add(journey, played.ending == Ending::Win);
        Played { turns, ..played }
    }

    fn add(&mut self, journey: Journey, is_won: bool) {
        let length = journey.fights.len();
        for (place, fight) in journey.fights.into_iter().enumerate() {
            let ended = u64::from(!is_won && place + 1 == length);
            let totals = at(&mut self.fights, place);
            totals.wins.add(is_won.into());
            totals.hp.add(fight.hp);
            totals.ended += ended;
            if let Some(id) = fight.encounter {
                self.add_encounter(&EncounterFigures { id, fought: 1, ended });
            }
        }
        for (holding, (name, first)) in journey.holdings {
            let totals = self.holdings.entry(holding).or_default();
            totals.name = name;
            at(&mut totals.gained, first).add(is_won.into());
            for place in first..length {
                at(&mut totals.held, place).add(is_won.into());
            }
        }
    }

    fn add_encounter(&mut self, more: &EncounterFigures) {
        let totals = self.encounters.entry(more.id.clone()).or_default();
        totals.id.clone_from(&more.id);
        totals.fought += more.fought;
        totals.ended += more.ended;
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (place, more) in other.fights.into_iter().enumerate() {
            let totals = at(&mut self.fights, place);
            totals.wins.merge(more.wins);
            totals.hp.merge(more.hp);
            totals.ended += more.ended;
        }
        for more in other.encounters.values() {
            self.add_encounter(more);
        }
        for (holding, more) in other.holdings {
            let totals = self.holdings.entry(holding).or_default();
            totals.name = more.name;
            merge_lists(&mut totals.gained, &more.gained);
            merge_lists(&mut totals.held, &more.held);
        }
    }

    /// `None` if no campaign has had a fight.
    pub(super) fn figures(&self) -> Option<CampaignFigures> {
        let fights = (1..).zip(&self.fights).map(|(fight, totals)| FightFigures {
            fight,
            reached: totals.wins.count,
            ended: totals.ended,
            mean_hp: totals.hp.mean(),
        });
        let mut gains =
            Vec::from_iter(self.holdings.iter().filter_map(|(holding, totals)| self.gain(holding, totals)));
        gains.sort_by(|a, b| b.win_rate_change.total_cmp(&a.win_rate_change));
        let encounters = self.encounters.values().cloned().collect();
        (!self.fights.is_empty()).then(|| CampaignFigures { fights: fights.collect(), encounters, gains })
    }

    /// Compares fight by fight, or a late prize would get the credit for having come so far. `None` for something
    /// that no campaign was without.
    fn gain(&self, (kind, id): &Holding, totals: &HoldingTotals) -> Option<GainFigures> {
        let mut comparison = Stratified::default();
        for ((&gained, &held), all) in totals.gained.iter().zip(&totals.held).zip(&self.fights) {
            comparison.add(gained, all.wins.without(held));
        }
        let (win_rate_change, win_rate_change_interval) = comparison.difference()?;
        Some(GainFigures {
            kind: kind.to_string(),
            id: id.clone(),
            name: totals.name.clone(),
            gained: totals.gained.iter().map(|gained| gained.count).sum(),
            win_rate_change,
            win_rate_change_interval,
        })
    }
}
