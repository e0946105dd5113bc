//! Asking what sort of Ability did something.

use cardwave_runtime::{Name, NodeDecl, Type};

use super::Build;
use crate::rules::Rulebook;
use crate::tables::AbilityId;
use crate::tables::names::CATEGORY;

/// The settings `categories` and `except`.
pub(super) struct CategoryFilter {
    wanted: Vec<Name>,
    spared: Vec<Name>,
}

impl CategoryFilter {
    pub(super) fn declare(decl: NodeDecl, help: &'static str) -> NodeDecl {
        let categories = || Type::name(CATEGORY).list();
        decl.setting("categories", categories(), help)
            .unwired("any")
            .advanced()
            .setting("except", categories(), "But not one with any of these.")
            .unwired("none")
            .advanced()
    }

    pub(super) fn new(node: &mut Build<'_>) -> Self {
        Self { wanted: node.setting_items("categories"), spared: node.setting_items("except") }
    }

    pub(super) fn admits_all(&self) -> bool {
        self.wanted.is_empty() && self.spared.is_empty()
    }

    /// What no Ability did has no category.
    pub(super) fn admits(&self, rulebook: &Rulebook, ability: Option<AbilityId>) -> bool {
        let code = ability.and_then(|AbilityId(place)| rulebook.abilities.get(place as usize));
        let has_one_of = |names: &[Name]| code.is_some_and(|code| code.has_category(names));
        (self.wanted.is_empty() || has_one_of(&self.wanted)) && !has_one_of(&self.spared)
    }
}
