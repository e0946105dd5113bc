//! Which of two things came into play first.

use cardwave_runtime::{AsWord, Entity};
use serde::{Deserialize, Serialize};

use super::{BattleState, BondKind};

/// Only the order of dates means anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Date(u64);

impl Date {
    /// It leaves room for all the arrivals that come before the next entity is made.
    #[inline(always)]
    fn made(entity: Entity) -> Self {
        Self((entity.to_word() as u64) << 32)
    }

    #[inline(always)]
    pub(crate) fn later(self, steps: u64) -> Self {
        Self(self.0.saturating_add(steps))
    }

    #[inline(always)]
    pub(crate) fn rank(self) -> u64 {
        self.0
    }
}

/// The dates of cards that have changed zone, and of units that have come back as new, in projects that go by those.
#[derive(Debug, Default)]
pub(crate) struct Dates {
    /// As far as the last that has one.
    by_entity: Vec<Option<Date>>,
    latest: Date,
}

cardwave_runtime::clone_by_fields!(impl for Dates { latest; by_entity });

impl Dates {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.by_entity.clear();
        self.latest = Date::default();
    }

    pub(crate) fn set(&mut self, entity: Entity, date: Date) {
        if self.by_entity.len() <= entity.index() {
            self.by_entity.resize(entity.index() + 1, None);
        }
        self.by_entity[entity.index()] = Some(date);
        self.latest = self.latest.max(date);
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        if let Some(date) = self.by_entity.get_mut(entity.index()) {
            *date = None;
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (Entity, Date)> {
        self.by_entity
            .iter()
            .enumerate()
            .filter_map(|(index, date)| Some((Entity::from_index(index), (*date)?)))
    }
}

impl BattleState {
    /// When something was made, unless it has arrived somewhere since.
    #[inline(always)]
    pub(crate) fn date_of(&self, host: Entity) -> Date {
        self.dates.by_entity.get(host.index()).copied().flatten().unwrap_or(Date::made(host))
    }

    /// The date of a host's modifiers. Those of a granted status are as old as what grants it.
    pub(crate) fn modifier_date(&self, host: Entity) -> Date {
        if !self.is_granted(host) {
            return self.date_of(host);
        }
        let granter = self.bonds_of(host).find_map(|bond| match bond.kind {
            BondKind::Grant { granter } => Some(granter),
            _ => None,
        });
        self.date_of(granter.unwrap_or(host))
    }

    /// Makes a card or unit the newest of all.
    pub(crate) fn note_arrival(&mut self, host: Entity) {
        if !host.is_none() {
            let newest = Entity::from_index(self.entities.len() - 1);
            let date = self.dates.latest.max(Date::made(newest)).later(1);
            self.dates.set(host, date);
        }
    }
}
