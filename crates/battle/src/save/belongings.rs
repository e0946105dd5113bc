//! The player's deck and a campaign's course, as a save holds them.

use cardwave_runtime::format::is_default;
use cardwave_runtime::{Entity, GraphId, SnapshotError};
use serde::{Deserialize, Serialize};

use super::read::{find_name, require};
use crate::definition::DefinitionKind;
use crate::state::{BattleState, Course, Dealt, Entry, FightStage, Outcome};
use crate::tables::{NO_GRAPH, Tables};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SavedDeck {
    /// The index of the first card and their number, while all are as they were dealt.
    #[serde(skip_serializing_if = "is_default")]
    dealt: (u32, u32),
    /// Each with its card, its definition, its upgrades, and whether it has been removed.
    #[serde(skip_serializing_if = "is_default")]
    entries: Vec<(Entity, String, i64, bool)>,
}

impl SavedDeck {
    pub(super) fn of(state: &BattleState, tables: &Tables) -> Option<Self> {
        let entry = |it: &Entry| (it.card, tables.info(it.graph).id.clone(), it.upgrades, it.is_removed);
        let Dealt { first, count, is_unknown } = state.dealt;
        (!is_unknown)
            .then(|| Self { dealt: (first, count), entries: state.entries.iter().map(entry).collect() })
    }

    /// A card whose definition has been deleted leaves the deck.
    pub(super) fn restore(&self, state: &mut BattleState, tables: &Tables) -> Result<(), SnapshotError> {
        let (first, count) = self.dealt;
        let dealt = state.entities.get(first as usize..first as usize + count as usize);
        let are_cards = dealt.is_some_and(|all| all.iter().all(|data| data.kind == DefinitionKind::Card));
        require(are_cards, "its deck is wrong")?;
        state.dealt = Dealt { first, count, is_unknown: false };
        for &(card, ref id, upgrades, is_removed) in &self.entries {
            let graph = find_graph(tables, DefinitionKind::Card, id).unwrap_or(NO_GRAPH);
            state.entries.push(Entry { card, graph, upgrades, is_removed });
        }
        if state.deck_entries().any(|entry| entry.graph == NO_GRAPH) {
            state.record_deck();
            for entry in &mut state.entries {
                entry.is_removed |= entry.graph == NO_GRAPH;
            }
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedCourse {
    id: String,
    fights: u32,
    encounter: String,
    stage: SavedStage,
    #[serde(default, skip_serializing_if = "is_default")]
    conceded: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    other_faults: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SavedStage {
    None,
    Due,
    Over(Outcome),
}

impl SavedCourse {
    pub(super) fn of(course: &Course, tables: &Tables) -> Self {
        Self {
            id: tables.info(course.campaign).id.clone(),
            fights: course.fights,
            encounter: tables.info(course.encounter).id.clone(),
            stage: match course.stage {
                FightStage::None => SavedStage::None,
                FightStage::Due => SavedStage::Due,
                FightStage::Over(outcome) => SavedStage::Over(outcome),
            },
            conceded: course.is_conceded,
            other_faults: course.other_faults,
        }
    }

    pub(super) fn restore(&self, tables: &Tables) -> Result<Course, SnapshotError> {
        let stage = match self.stage {
            SavedStage::None => FightStage::None,
            SavedStage::Due => FightStage::Due,
            SavedStage::Over(outcome) => FightStage::Over(outcome),
        };
        let encounter = match find_graph(tables, DefinitionKind::Encounter, &self.encounter) {
            // One that has been fought may have been deleted since.
            Err(_) if stage != FightStage::Due => NO_GRAPH,
            found => found?,
        };
        let campaign = find_graph(tables, DefinitionKind::Campaign, &self.id)?;
        require(campaign != NO_GRAPH, "its campaign has no id")?;
        Ok(Course {
            campaign,
            fights: self.fights,
            encounter,
            stage,
            is_conceded: self.conceded,
            other_faults: self.other_faults,
        })
    }
}

pub(super) fn find_graph(tables: &Tables, kind: DefinitionKind, id: &str) -> Result<GraphId, SnapshotError> {
    Ok(tables.named(kind, find_name(&tables.names, kind.as_str(), id)?))
}
