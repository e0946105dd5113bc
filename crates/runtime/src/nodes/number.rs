//! A card's figures, for a game with its own world. The card battle has its own node, which also knows formulas.

use super::LENT;
use crate::{Build, CardWorld, Field, NodeDecl, NodeKind, Type};

/// The kind of name that a card's numbers are.
pub(crate) const NUMBER: &str = "number";

/// Card Number, for a game to add to its own nodes. It reads the figures that the card's [text](crate::Entry::text) shows.
pub fn number_node<W: CardWorld>() -> NodeKind<W> {
    NodeDecl::value("number", "Card Number", "One of this card's numbers, with its upgrades.")
        .marked(LENT)
        .only_in(&["card"])
        .setting("name", Type::name(NUMBER), "Which number.")
        .required()
        .output("value", Type::Int, "Its figure for this copy.")
        .compiled(|node: &mut Build<'_, W>| {
            let name = node.literal("name").map(|name| name.plain()).unwrap_or_default();
            let figure =
                node.scope.source.numbers.and_then(|numbers| numbers.get(&name)).cloned().unwrap_or_default();
            node.value("value", move |eval| figure.at(eval.world().upgrades(eval.field(Field::Host))));
        })
}

/// One of a card's numbers, as its file has it.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Figure {
    base: i64,
    upgrade: i64,
    pub(crate) formula: String,
}

impl Figure {
    pub(crate) fn at(&self, upgrades: i64) -> i64 {
        self.base.saturating_add(self.upgrade.saturating_mul(upgrades))
    }
}
