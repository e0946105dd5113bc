//! Follows the renames of a saved move or stat, and refuses a save in which one may have gone unrecorded.

use cardwave_runtime::{Name, SnapshotError};

use super::shapes::{Save, SavedUnit};
use crate::state::EntityData;
use crate::tables::{Info, Tables, names};

/// Looks up names as the definition of one entity knows them.
pub(super) struct Renames<'a> {
    pub(super) tables: &'a Tables,
    /// The export has named all that changes the meaning of this save, so nothing need be refused.
    pub(super) is_patched: bool,
}

impl Renames<'_> {
    /// `is_own` says whether the definition has something of that name now.
    fn find(&self, info: &Info, kind: &str, name: &str, is_own: impl Fn(Name) -> bool) -> Option<Name> {
        let found = self.tables.names.find(kind, name);
        let renamed = || info.former_names.get(name).and_then(|now| self.tables.names.find(kind, now));
        found.filter(|&found| is_own(found)).or_else(renamed).or(found)
    }

    /// None for a move that a patch has removed.
    pub(super) fn find_move(&self, unit: &EntityData, name: &str) -> Name {
        let info = self.tables.info(unit.graph);
        self.find(info, names::MOVE, name, |found| has_move(info, found)).unwrap_or_default()
    }

    /// Without its move, a unit would skip its turn.
    pub(super) fn find_intent(&self, unit: &EntityData, saved: &SavedUnit) -> Result<Name, SnapshotError> {
        let info = self.tables.info(unit.graph);
        let name = &saved.intent.0;
        let intent = self.find_move(unit, name);
        let is_kept = has_move(info, intent) || info.unit.retired_moves.iter().any(|it| it.0 == intent);
        let is_lost = !name.is_empty() && !is_kept && (saved.has_intent || intent.is_none());
        if is_lost && unit.alive && !self.is_patched {
            return Err(SnapshotError::Missing { kind: format!("the {}'s move", info.id), id: name.clone() });
        }
        Ok(intent)
    }

    /// `None` for a stat that a patch has removed, with nothing that could be its successor.
    pub(super) fn find_stat(
        &self,
        save: &Save,
        holder: &EntityData,
        name: &str,
    ) -> Result<Option<Name>, SnapshotError> {
        let info = self.tables.info(holder.graph);
        let found = self.find(info, names::STAT, name, |found| info.stats.iter().any(|own| own.0 == found));
        if found.is_some() || !holder.alive || self.is_patched {
            return Ok(found);
        }
        let mut own = info.stats.iter().map(|own| self.tables.names.text(names::STAT, own.0));
        match own.find(|own| save.stats.iter().all(|saved| saved.1 != *own)) {
            Some(now) => Err(SnapshotError::Renamed {
                kind: names::STAT.to_owned(),
                name: name.to_owned(),
                now: now.to_owned(),
            }),
            None => Ok(None),
        }
    }
}

fn has_move(info: &Info, name: Name) -> bool {
    info.unit.moves.iter().any(|own| own.0 == name)
}
