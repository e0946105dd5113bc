//! What has happened in the battle, as a save holds it.

use cardwave_runtime::{Entity, Names, SnapshotError};
use serde::{Deserialize, Serialize};

use super::causes::SavedReason;
use super::read::find_name;
use crate::state::{Deed, PastEvent, Side};
use crate::tables::names::{CATEGORY, ZONE};

/// The turn, the subject, its side, what happened, whose doing that was, and why.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedEvent(i64, Entity, Side, SavedDeed, Side, SavedReason);

#[derive(PartialEq, Serialize, Deserialize)]
enum SavedDeed {
    Died,
    Left,
    Summoned,
    Played,
    PlayedByEffect,
    Drawn,
    Moved(String, String),
    Activated(String),
}

impl SavedEvent {
    pub(super) fn of(event: &PastEvent, names: &Names) -> Self {
        let text = |kind, name| names.text(kind, name).to_owned();
        let deed = match event.deed {
            Deed::Died => SavedDeed::Died,
            Deed::Left => SavedDeed::Left,
            Deed::Summoned => SavedDeed::Summoned,
            Deed::Played => SavedDeed::Played,
            Deed::PlayedByEffect => SavedDeed::PlayedByEffect,
            Deed::Drawn => SavedDeed::Drawn,
            Deed::Moved { from, to } => SavedDeed::Moved(text(ZONE, from), text(ZONE, to)),
            Deed::Activated { category } => SavedDeed::Activated(text(CATEGORY, category)),
        };
        Self(event.turn, event.subject, event.side, deed, event.by, SavedReason::of(event.reason))
    }

    /// `None` for a category that no graph has any more, and so none can ask about.
    pub(super) fn restore(&self, names: &Names) -> Result<Option<PastEvent>, SnapshotError> {
        let Self(turn, subject, side, deed, by, reason) = self;
        let deed = match deed {
            SavedDeed::Died => Deed::Died,
            SavedDeed::Left => Deed::Left,
            SavedDeed::Summoned => Deed::Summoned,
            SavedDeed::Played => Deed::Played,
            SavedDeed::PlayedByEffect => Deed::PlayedByEffect,
            SavedDeed::Drawn => Deed::Drawn,
            SavedDeed::Moved(from, to) => {
                Deed::Moved { from: find_name(names, ZONE, from)?, to: find_name(names, ZONE, to)? }
            }
            SavedDeed::Activated(category) => {
                let Some(category) = names.find_saved(CATEGORY, category) else { return Ok(None) };
                Deed::Activated { category }
            }
        };
        Ok(Some(PastEvent {
            deed,
            subject: *subject,
            side: *side,
            turn: *turn,
            by: *by,
            reason: reason.restore(),
        }))
    }
}
