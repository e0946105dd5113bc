//! What an operation does, in a word, as told from its nodes.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_runtime::FUNCTION;

use super::ABILITY_NODE;
use super::wiring::Wiring;
use crate::definition::Definition;
use crate::tables::{Amount, Part};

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

const MOST_PARTS: usize = 200;

/// The categories of each function, with those of the functions that it calls.
pub(crate) fn of_functions(all: &[&Definition]) -> BTreeMap<String, BTreeSet<Part>> {
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    let mut callers = BTreeMap::<_, Vec<_>>::new();
    let mut open = Vec::new();
    let functions: Vec<_> = all
        .iter()
        .filter(|it| matches!(it, Definition::Function(_)))
        .map(|it| (it.id(), Wiring::new(it.graph())))
        .collect();
    for (function, wiring) in &functions {
        for (id, node) in &wiring.graph.nodes {
            open.extend(of_node(wiring, id).map(|(category, port)| {
                (*function, (category, format!("{function} {id}"), amount_of(wiring, id, port)))
            }));
            if let Some(callee) = node.set.get(FUNCTION).and_then(|callee| callee.as_text()) {
                callers.entry(callee).or_default().push((*function, wiring, id));
            }
        }
    }
    while let Some((function, part)) = open.pop() {
        if found.entry(function.to_owned()).or_default().insert(part.clone()) {
            for &(caller, wiring, call) in callers.get(function).into_iter().flatten() {
                let amount = if let Amount::Input(port) = &part.2 {
                    amount_of(wiring, call, port)
                } else {
                    part.2.clone()
                };
                // Each call counts apart, but not round a recursion or past all reason.
                let site = format!(" <{caller} {call}>");
                let is_apart = !part.1.contains(&site) && found[function].len() < MOST_PARTS;
                open.push((
                    caller,
                    (part.0, if is_apart { part.1.clone() + &site } else { part.1.clone() }, amount),
                ));
            }
        }
    }
    found
}

/// One thing that a response can learn about an ability from the nodes of its operation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InferredCategory {
    definition: String,
    ability: String,
    category: &'static str,
    /// `None` if it is worked out in play.
    amount: Option<i64>,
}

/// All that a project's abilities leave to be inferred, in a fixed order. An edit that changes it changes play.
pub fn inferred_categories(all: &[&Definition]) -> Vec<InferredCategory> {
    let functions = of_functions(all);
    let mut found = Vec::new();
    for definition in all {
        let graph = definition.graph();
        let wiring = Wiring::new(graph);
        let is_wired = |id: &str, port: &str| wiring.wires_into(id).any(|wire| wire.to.port == port);
        let typed_amount = |id: &str, port: &str| match amount_of(&wiring, id, port) {
            Amount::Fixed(amount) if !is_wired(id, port) && !matches!(port, "cards" | "targets") => {
                Some(amount)
            }
            _ => None,
        };
        for (ability, node) in graph.nodes.iter().filter(|(_, node)| node.kind == ABILITY_NODE) {
            let is_given = |port| node.set.contains_key(port) || is_wired(ability, port);
            if is_given("categories") && is_given("amount") {
                continue;
            }
            let mut add = |category, amount| {
                let definition = definition.id().to_owned();
                found.push(InferredCategory { definition, ability: ability.clone(), category, amount });
            };
            for id in wiring.downstream(wiring.next(ability, "operation")) {
                if let Some((category, port)) = of_node(&wiring, id) {
                    add(category, typed_amount(id, port));
                }
                let callee = graph.nodes.get(id).and_then(|node| node.set.get(FUNCTION)?.as_text());
                for (category, _, amount) in
                    callee.and_then(|callee| functions.get(callee)).into_iter().flatten()
                {
                    match amount {
                        Amount::Fixed(amount) => add(category, Some(*amount)),
                        Amount::Input(port) => add(category, typed_amount(id, port)),
                    }
                }
            }
        }
    }
    found.sort();
    found
}

fn amount_of(wiring: &Wiring<'_>, id: &str, port: &str) -> Amount {
    let default = || {
        crate::nodes::catalog()
            .decl(wiring.kind(id))?
            .ports
            .iter()
            .find(|it| it.name == port)?
            .default
            .as_ref()
    };
    match wiring.wires_into(id).find(|wire| wire.to.port == port) {
        Some(wire)
            if wiring.kind(&wire.from.node) == "function_start" && !matches!(port, "cards" | "targets") =>
        {
            Amount::Input(wire.from.port.clone())
        }
        Some(_) => Amount::Fixed(0),
        None => Amount::Fixed(
            wiring.graph.nodes[id].set.get(port).or_else(default).and_then(|it| it.as_int()).unwrap_or(0),
        ),
    }
}
