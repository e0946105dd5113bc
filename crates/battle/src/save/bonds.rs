//! Bonds, and moves that wait to be announced, as a save holds them.

use cardwave_runtime::{Entity, Names, SnapshotError};
use serde::{Deserialize, Serialize};

use super::read::find_name;
use crate::definition::DecayTime;
use crate::state::{Bond, BondKind, CardMove, Term};
use crate::tables::{Tables, names};

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedBond {
    kind: SavedBondKind,
    subject: Entity,

    /// The moment, and how often it has yet to come.
    until: Option<(DecayTime, i64)>,
    /// With its move counter.
    anchor: Option<(Entity, u32)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum SavedBondKind {
    Ownership { owner: Entity },
    Control { taker: Entity, origin: Option<(String, u32)> },
    Absence { card: Entity, as_new: bool },
    Attachment { bearer: Entity, falls_to: String },
    Grant { granter: Entity },
    Timed,
}

impl SavedBond {
    pub(super) fn of(bond: &Bond, tables: &Tables) -> Self {
        let zone_name = |zone| tables.zone_name(zone).to_owned();
        let kind = match bond.kind {
            BondKind::Ownership { owner } => SavedBondKind::Ownership { owner },
            BondKind::Control { taker, origin } => {
                SavedBondKind::Control { taker, origin: origin.map(|(zone, moves)| (zone_name(zone), moves)) }
            }
            BondKind::Absence { card, as_new } => SavedBondKind::Absence { card, as_new },
            BondKind::Attachment { bearer, falls_to } => {
                SavedBondKind::Attachment { bearer, falls_to: zone_name(falls_to) }
            }
            BondKind::Grant { granter } => SavedBondKind::Grant { granter },
            BondKind::Timed => SavedBondKind::Timed,
        };
        Self { kind, subject: bond.subject, until: bond.term.until, anchor: bond.term.anchor }
    }

    pub(super) fn restore(&self, names: &Names) -> Result<Bond, SnapshotError> {
        let find_zone = |zone| find_name(names, names::ZONE, zone);
        let kind = match self.kind {
            SavedBondKind::Ownership { owner } => BondKind::Ownership { owner },
            SavedBondKind::Control { taker, origin: None } => BondKind::Control { taker, origin: None },
            SavedBondKind::Control { taker, origin: Some((ref zone, moves)) } => {
                BondKind::Control { taker, origin: Some((find_zone(zone)?, moves)) }
            }
            SavedBondKind::Absence { card, as_new } => BondKind::Absence { card, as_new },
            SavedBondKind::Attachment { bearer, ref falls_to } => {
                BondKind::Attachment { bearer, falls_to: find_zone(falls_to)? }
            }
            SavedBondKind::Grant { granter } => BondKind::Grant { granter },
            SavedBondKind::Timed => BondKind::Timed,
        };
        Ok(Bond { kind, subject: self.subject, term: Term { until: self.until, anchor: self.anchor } })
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
