//! What the player has beyond one battle: a deck, relics and potions, and a place in a campaign.

use cardwave_runtime::{Entity, GraphId};

use super::{BattleState, Outcome};
use crate::definition::DefinitionKind;

use crate::tables::{NO_GRAPH, Tables};

/// One card of the player's deck, as it will be dealt next time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// Its copy in this battle, which holds its variables and stats.
    pub(crate) card: Entity,
    pub(crate) graph: GraphId,
    pub(crate) upgrades: i64,
    pub(crate) is_removed: bool,
}

impl Entry {
    pub(crate) fn can_upgrade(&self, tables: &Tables) -> bool {
        self.upgrades < tables.info(self.graph).card.max_upgrades
    }
}

/// The player's cards as they were dealt, until one of them changes and all become [entries](Entry).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dealt {
    /// The index of the first.
    pub(crate) first: u32,
    pub(crate) count: u32,
    /// The battle comes from a save that did not record them.
    pub(crate) is_unknown: bool,
}

/// Where a campaign stands. Its camp and each of its fights have one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub(crate) campaign: GraphId,
    /// How many have begun.
    pub(crate) fights: u32,
    /// The encounter of the latest, or of the one that is due.
    pub(crate) encounter: GraphId,
    pub(crate) stage: FightStage,
    /// The player has given up, which ends the whole campaign.
    pub(crate) is_conceded: bool,
    /// Those of the campaign that this camp's or fight's own count leaves out.
    pub(crate) other_faults: u64,
}

/// How far the camp's latest Fight node has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FightStage {
    None,
    /// The host has yet to run it to its end.
    Due,
    Over(Outcome),
}

impl Course {
    pub(crate) fn new(campaign: GraphId) -> Self {
        Self {
            campaign,
            fights: 0,
            encounter: NO_GRAPH,
            stage: FightStage::None,
            is_conceded: false,
            other_faults: 0,
        }
    }
}

impl BattleState {
    pub(crate) fn player(&self) -> Entity {
        self.units.first().map(|unit| unit.id).unwrap_or_default()
    }

    /// Whether this is a campaign between its fights. The campaign's graph is then where an encounter's would be.
    #[inline]
    pub(crate) fn is_camp(&self) -> bool {
        self.course.as_ref().is_some_and(|course| course.campaign == self.encounter)
    }

    /// The relics or the potions that the player holds, in order.
    pub(crate) fn held(&self, kind: DefinitionKind) -> impl Iterator<Item = Entity> {
        self.items.iter().copied().filter(move |&item| self.entity(item).definition_kind() == kind)
    }

    /// Relics and potions react just after the player's own graph, in the order that they are held.
    #[inline(always)]
    pub(crate) fn precedence(&self, host: Entity) -> u64 {
        let date = match self.items.iter().position(|&item| item == host) {
            Some(place) => self.date_of(self.player()).later(place as u64 + 1),
            None => self.date_of(host),
        };
        date.rank()
    }

    pub(crate) fn deck_entries(&self) -> impl Iterator<Item = Entry> {
        let Dealt { first, count, .. } = self.dealt;
        let dealt = (first..first + count).map(|index| Entity::from_index(index as usize));
        self.entries.iter().copied().chain(dealt.map(|card| self.entry_like(card)))
    }

    /// A card's entry, unless that has been removed.
    pub(crate) fn entry_of(&self, card: Entity) -> Option<Entry> {
        self.deck_entries().find(|entry| entry.card == card && !entry.is_removed)
    }

    pub(crate) fn entry_like(&self, card: Entity) -> Entry {
        let data = self.entity(card);
        Entry { card, graph: data.graph, upgrades: data.upgrades(), is_removed: false }
    }

    /// Call it before a card's definition or upgrades change, so that its entry stays as it was.
    pub(crate) fn record_deck(&mut self) {
        let count = std::mem::take(&mut self.dealt.count);
        for index in self.dealt.first..self.dealt.first + count {
            self.entries.push(self.entry_like(Entity::from_index(index as usize)));
        }
    }
}
