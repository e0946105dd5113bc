//! What has happened in the battle, as a save holds it.

use cardwave_runtime::format::is_default;
use cardwave_runtime::{Entity, Program, SnapshotError};
use serde::{Deserialize, Serialize};

use super::causes::SavedReason;
use super::chain::{AbilityName, ability_name, find_ability};
use super::read::find_name;
use crate::rules::Rulebook;
use crate::state::{BattleState, Deed, PastEvent, Side};
use crate::tables::names::ZONE;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedEvent {
    turn: i64,
    subject: Entity,
    side: Side,
    deed: SavedDeed,
    by: Side,
    reason: SavedReason,
    #[serde(default, skip_serializing_if = "is_default")]
    doer: Entity,
    #[serde(default, skip_serializing_if = "is_default")]
    ability: Option<AbilityName>,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum SavedDeed {
    Died,
    Left,
    Summoned,
    Played,
    PlayedByEffect,
    Drawn,
    Moved(String, String),
    Activated,
    Damaged,
    Targeted,
}

impl SavedEvent {
    pub(super) fn of(event: &PastEvent, rulebook: &Rulebook) -> Self {
        let zone = |zone| rulebook.zone_name(zone).to_owned();
        let deed = match event.deed {
            Deed::Died => SavedDeed::Died,
            Deed::Left => SavedDeed::Left,
            Deed::Summoned => SavedDeed::Summoned,
            Deed::Played => SavedDeed::Played,
            Deed::PlayedByEffect => SavedDeed::PlayedByEffect,
            Deed::Drawn => SavedDeed::Drawn,
            Deed::Moved { from, to } => SavedDeed::Moved(zone(from), zone(to)),
            Deed::Activated => SavedDeed::Activated,
            Deed::Damaged => SavedDeed::Damaged,
            Deed::Targeted => SavedDeed::Targeted,
        };
        Self {
            turn: event.turn,
            subject: event.subject,
            side: event.side,
            deed,
            by: event.by,
            reason: SavedReason::of(event.reason),
            doer: event.doer,
            ability: event.ability.map(|ability| ability_name(rulebook, ability)),
        }
    }

    pub(super) fn restore(&self, program: &Program<BattleState>) -> Result<PastEvent, SnapshotError> {
        let zone = |name| find_name(program.names(), ZONE, name);
        let deed = match &self.deed {
            SavedDeed::Died => Deed::Died,
            SavedDeed::Left => Deed::Left,
            SavedDeed::Summoned => Deed::Summoned,
            SavedDeed::Played => Deed::Played,
            SavedDeed::PlayedByEffect => Deed::PlayedByEffect,
            SavedDeed::Drawn => Deed::Drawn,
            SavedDeed::Moved(from, to) => Deed::Moved { from: zone(from)?, to: zone(to)? },
            SavedDeed::Activated => Deed::Activated,
            SavedDeed::Damaged => Deed::Damaged,
            SavedDeed::Targeted => Deed::Targeted,
        };
        Ok(PastEvent {
            deed,
            subject: self.subject,
            side: self.side,
            turn: self.turn,
            by: self.by,
            reason: self.reason.restore(),
            doer: self.doer,
            // One that has been deleted since has no categories to ask about.
            ability: self.ability.as_ref().and_then(|name| find_ability(program, name).ok()),
        })
    }
}
