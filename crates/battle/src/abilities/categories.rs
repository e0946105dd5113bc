//! What an operation does, in a word, as told from its nodes.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_runtime::FUNCTION;

use super::Wiring;
use crate::definition::Definition;

pub(crate) const CATEGORY: &str = "category";

/// Each category that a kind of node gives, and the input that is its amount.
const BY_KIND: &[(&str, &str, &str)] = &[
    ("draw", "draw", "count"),
    ("damage", "damage", "amount"),
    ("heal", "heal", "amount"),
    ("gain_block", "block", "amount"),
    ("destroy", "destroy", "targets"),
    ("summon", "summon", "count"),
    ("create_cards", "create", "count"),
    ("copy_cards", "create", "count"),
    ("apply_status", "status", "stacks"),
    ("gain_status", "status", "stacks"),
    ("negate", "negate", ""),
    ("redirect_link", "redirect", "targets"),
];
const OF_MOVES: [&str; 4] = ["search", "return", "discard", "remove"];

pub(crate) fn all() -> impl Iterator<Item = &'static str> {
    BY_KIND.iter().map(|row| row.1).chain(OF_MOVES)
}

/// A node's category, and the input that is its amount.
pub(crate) fn of_node(wiring: &Wiring<'_>, id: &str) -> Option<(&'static str, &'static str)> {
    let setting = |node: &str, port: &str| wiring.graph.nodes.get(node)?.set.get(port)?.as_text();
    let moved_to = |zone: &str, from_deck: &dyn Fn() -> bool| match zone {
        "hand" if from_deck() => Some("search"),
        "hand" | "deck" => Some("return"),
        "discard" => Some("discard"),
        "removed" => Some("remove"),
        _ => None,
    };
    let from_deck = || {
        wiring
            .upstream(id, "cards", |_| false)
            .into_iter()
            .any(|node| wiring.kind(node) == "cards_in" && setting(node, "zone") == Some("deck"))
    };
    match (wiring.kind(id), setting(id, "to")) {
        ("move_cards", to) => Some((moved_to(to.unwrap_or("discard"), &from_deck)?, "cards")),
        ("draw", Some(to)) => Some((moved_to(to, &|| true)?, "count")),
        (kind, _) => BY_KIND.iter().find(|row| row.0 == kind).map(|row| (row.1, row.2)),
    }
}

/// The categories of each function, with those of the functions that it calls.
pub(crate) fn of_functions(all: &[&Definition]) -> BTreeMap<String, BTreeSet<&'static str>> {
    let (mut found, mut callers, mut open) =
        (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for function in all.iter().filter(|it| matches!(it, Definition::Function(_))) {
        let wiring = Wiring::new(function.graph());
        for (id, node) in &wiring.graph.nodes {
            open.extend(of_node(&wiring, id).map(|(category, _)| (function.id(), category)));
            node.set
                .get(FUNCTION)
                .and_then(|callee| callee.as_text())
                .into_iter()
                .for_each(|callee| callers.entry(callee).or_default().push(function.id()));
        }
    }
    while let Some((function, category)) = open.pop() {
        if found.entry(function.to_owned()).or_default().insert(category) {
            open.extend(callers.get(function).into_iter().flatten().map(|&caller| (caller, category)));
        }
    }
    found
}
