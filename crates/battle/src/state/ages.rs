//! Which of two things came into play first.

use cardwave_runtime::{AsWord, Entity};

use super::{BattleState, BondKind, Property};

/// It leaves room to order all the arrivals that come between the making of one entity and the next.
#[inline(always)]
fn date_made(entity: Entity) -> i64 {
    entity.to_word() << 32
}

impl BattleState {
    /// When something was made, unless it has arrived somewhere since. Only the order of dates means anything.
    #[inline]
    pub(crate) fn date_of(&self, host: Entity) -> i64 {
        self.overrides.get(host, Property::Arrival).unwrap_or(date_made(host))
    }

    /// The same, but a granted status is as old as what grants it.
    pub(crate) fn date_of_source(&self, host: Entity) -> i64 {
        let granter = self.bonds_of(host).find_map(|bond| match bond.kind {
            BondKind::Grant { granter } => Some(granter),
            _ => None,
        });
        self.date_of(granter.unwrap_or(host))
    }

    /// One that is later than all so far, and earlier than the next entity's.
    pub(crate) fn next_date(&self) -> i64 {
        let newest = Entity::from_index(self.entities.len().saturating_sub(1));
        let arrivals = self.overrides.all().iter().filter(|it| it.1 == Property::Arrival).map(|it| it.2);
        arrivals.fold(date_made(newest), i64::max).saturating_add(1)
    }
}
