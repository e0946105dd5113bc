//! A project that has a game's catalogue, and what of it the battle can and cannot run.

use std::sync::LazyLock;

use cardwave_runtime::Catalog;

use crate::definition::DefinitionKind;
use crate::nodes::catalog;
use crate::rules::game_events::CatalogueEvent;
use crate::state::BattleState;
use crate::tables::names;

/// What a game's catalogue adds to the battle.
pub(super) struct GameNodes {
    /// The battle's nodes, and a stand-in for each of the game's.
    pub(super) catalog: Catalog<BattleState>,
    /// Of the game's own nodes, and of those that it has borrowed.
    pub(super) ids: std::collections::BTreeSet<String>,
    pub(super) events: Vec<CatalogueEvent>,
}

pub(super) fn is_sandbox_only(kind: &str) -> bool {
    static SHARED: LazyLock<Catalog<BattleState>> = LazyLock::new(|| Catalog::new([]));
    catalog().decl(kind).is_some() && SHARED.decl(kind).is_none()
}

/// Whether a kind of name indexes one of the battle's own tables.
pub(super) fn is_reserved(kind: &str) -> bool {
    kind == cardwave_runtime::VARIABLE
        || kind == names::ZONE
        || FIRST_KINDS.iter().any(|own| own.as_str() == kind)
}

/// Whether a game's own node may not have this id. It may have that of a node which came after format 1, and then
/// takes its place, so that a new node never breaks a game's catalogue.
pub(super) fn is_taken(id: &str) -> bool {
    include_str!("../../builtin/first_nodes.txt").lines().any(|first| first == id)
}

/// Those of format 1. A game may have kinds of name like the later ones, for the same reason.
const FIRST_KINDS: [DefinitionKind; 7] = [
    DefinitionKind::Card,
    DefinitionKind::Status,
    DefinitionKind::Unit,
    DefinitionKind::Function,
    DefinitionKind::Rules,
    DefinitionKind::Encounter,
    DefinitionKind::Catalogue,
];

/// Whether a variable only stands for an output of one of the game's nodes.
pub(super) fn is_output(all: &Catalog<BattleState>, variable: &str) -> bool {
    variable.split_once('.').is_some_and(|(kind, _)| all.decl(kind).is_some() && !is_taken(kind))
}
