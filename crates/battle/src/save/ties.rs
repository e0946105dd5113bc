//! Ties, and moves that wait to be announced, as a save holds them.

use cardwave_runtime::{Entity, Names, SnapshotError};
use serde::{Deserialize, Serialize};

use super::read::find_name;
use crate::definition::DecayTime;
use crate::state::{CardMove, Term, Tie, TieKind};
use crate::tables::{Tables, names};

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedTie {
    kind: SavedTieKind,
    subject: Entity,
    other: Entity,
    /// The moment, and how often it has yet to come.
    until: Option<(DecayTime, i64)>,
    /// With its move counter.
    anchor: Option<(Entity, u32)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum SavedTieKind {
    Ownership,
    Control,
    Absence,
    Attachment(String),
    Grant,
}

impl SavedTie {
    pub(super) fn of(tie: &Tie, tables: &Tables) -> Self {
        let kind = match tie.kind {
            TieKind::Ownership => SavedTieKind::Ownership,
            TieKind::Control => SavedTieKind::Control,
            TieKind::Absence => SavedTieKind::Absence,
            TieKind::Attachment(zone) => SavedTieKind::Attachment(tables.zone_name(zone).to_owned()),
            TieKind::Grant => SavedTieKind::Grant,
        };
        Self { kind, subject: tie.subject, other: tie.other, until: tie.term.until, anchor: tie.term.anchor }
    }

    pub(super) fn restore(&self, names: &Names) -> Result<Tie, SnapshotError> {
        let kind = match &self.kind {
            SavedTieKind::Ownership => TieKind::Ownership,
            SavedTieKind::Control => TieKind::Control,
            SavedTieKind::Absence => TieKind::Absence,
            SavedTieKind::Attachment(zone) => TieKind::Attachment(find_name(names, names::ZONE, zone)?),
            SavedTieKind::Grant => TieKind::Grant,
        };
        Ok(Tie {
            kind,
            subject: self.subject,
            other: self.other,
            term: Term { until: self.until, anchor: self.anchor },
        })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedMove {
    card: Entity,
    from: (Entity, String),
    to: (Entity, String),
    drawn: bool,
    emptied: bool,
}

impl SavedMove {
    pub(super) fn of(moved: &CardMove, tables: &Tables) -> Self {
        Self {
            card: moved.card,
            from: (moved.from_unit, tables.zone_name(moved.from).to_owned()),
            to: (moved.unit, tables.zone_name(moved.to).to_owned()),
            drawn: moved.drawn,
            emptied: moved.emptied,
        }
    }

    pub(super) fn restore(&self, names: &Names) -> Result<CardMove, SnapshotError> {
        Ok(CardMove {
            card: self.card,
            from_unit: self.from.0,
            from: find_name(names, names::ZONE, &self.from.1)?,
            unit: self.to.0,
            to: find_name(names, names::ZONE, &self.to.1)?,
            drawn: self.drawn,
            emptied: self.emptied,
        })
    }
}
