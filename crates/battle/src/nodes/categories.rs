//! What an operation does, in a word, as told from its nodes.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_runtime::{Port, Shaper};

use super::wiring::Wiring;
use super::{marks, untried_catalog};
use crate::definition::Definition;
use crate::tables::{Amount, Part, Source};

/// The categories that moving cards has, by where they go.
const OF_MOVES: [&str; 4] = ["search", "return", "discard", "remove"];

/// Every category that a node can have. Some stand twice.
pub(crate) fn all() -> impl Iterator<Item = &'static str> {
    let declared = untried_catalog().decls().filter_map(|decl| decl.meaning.response.as_ref());
    declared.map(|response| &*response.category).chain(OF_MOVES)
}

/// Settles the category of a node that moves cards to the zone `to`.
pub(super) fn settle_move(shape: &mut Shaper<'_>) {
    if shape.text("to") == "hand" {
        shape.meaning_mut().marks.push(marks::MOVES_TO_HAND.into());
    }
    settle_by_zone(shape, "return");
}

/// A draw that names its zone `to` counts as a move.
pub(super) fn settle_draw(shape: &mut Shaper<'_>) {
    if shape.set_value("to").is_some() {
        settle_by_zone(shape, "search");
    }
}

fn settle_by_zone(shape: &mut Shaper<'_>, for_hand: &'static str) {
    let category = match shape.text("to") {
        "hand" => Some(for_hand),
        "deck" => Some("return"),
        "discard" => Some("discard"),
        "removed" => Some("remove"),
        _ => None,
    };
    let response = &mut shape.meaning_mut().response;
    match (category, response.as_mut()) {
        (Some(category), Some(response)) => response.category = category.into(),
        _ => *response = None,
    }
}

/// A node's category, and the input that is its amount if it has one.
pub(crate) fn of_node(wiring: &Wiring<'_>, id: &str) -> Option<(&'static str, Option<&'static str>)> {
    let amount = wiring.decl(id)?.meaning.response.as_ref()?.amount.as_deref();
    let is_marked = |node: &str, mark| {
        wiring
            .graph
            .nodes
            .get(node)
            .and_then(|node| untried_catalog().meaning_of(node))
            .is_some_and(|it| it.is_marked(mark))
    };
    let meaning = untried_catalog().meaning_of(&wiring.graph.nodes[id])?;
    // Only the wires tell where the cards come from, and no node's own settings.
    if meaning.is_marked(marks::MOVES_TO_HAND)
        && wiring.upstream(id, amount?, |_| false).into_iter().any(|node| is_marked(node, marks::LISTS_DECK))
    {
        return Some(("search", amount));
    }
    let settled = meaning.response?.category;
    Some((all().find(|category| *category == settled)?, amount))
}

/// A node's category, with the zone of a Draw or of each Cards In that feeds it. Units are in `field`.
pub(crate) fn sources_of(wiring: &Wiring<'_>, id: &str) -> Vec<Source> {
    let Some((category, _)) = of_node(wiring, id) else { return Vec::new() };
    // Whose zone it is does not count.
    let is_list = |node: &str| wiring.is_marked(node, marks::LISTS_ZONE);
    let feeding = ["cards", "stands_for", "targets", "units"].map(|port| wiring.upstream(id, port, is_list));
    let zone_of = |node: &str| {
        if wiring.is_marked(node, marks::LISTS_UNITS) {
            return Some((category, "field".to_owned())).filter(|_| !wiring.is_marked(id, marks::DRAWS));
        }
        let ports = [(marks::LISTS_ZONE, "zone"), (marks::DRAWS, "from")];
        let (_, port) = ports.into_iter().find(|(mark, _)| wiring.is_marked(node, mark))?;
        let default = || declared_port(wiring, node, port)?.default.as_ref();
        let zone = wiring.graph.nodes[node].set.get(port).or_else(default)?;
        (!wiring.is_wired(node, port)).then(|| (category, zone.plain()))
    };
    feeding.into_iter().flatten().chain([id]).filter_map(zone_of).collect()
}

/// The sources of each function, with those of the functions that it calls.
pub(crate) fn sources_of_functions(all: &[&Definition]) -> BTreeMap<String, BTreeSet<Source>> {
    let mut callers = BTreeMap::<_, Vec<_>>::new();
    let mut open = Vec::new();
    for function in all.iter().filter(|it| matches!(it, Definition::Function(_))) {
        let wiring = Wiring::new(function.graph());
        for id in function.graph().nodes.keys() {
            open.extend(sources_of(&wiring, id).into_iter().map(|source| (function.id(), source)));
            if let Some(callee) = wiring.callee(id) {
                callers.entry(callee).or_default().push(function.id());
            }
        }
    }
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    while let Some((function, source)) = open.pop() {
        if found.entry(function.to_owned()).or_default().insert(source.clone()) {
            open.extend(callers.get(function).into_iter().flatten().map(|&caller| (caller, source.clone())));
        }
    }
    found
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
        for id in wiring.graph.nodes.keys() {
            if let Some((category, port)) = of_node(wiring, id) {
                let amount = port.map_or(Amount::Fixed(0), |port| amount_of(wiring, id, port));
                open.push((*function, (category, format!("{function} {id}"), amount)));
            }
            if let Some(callee) = wiring.callee(id) {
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
            Amount::Fixed(amount) if !is_wired(id, port) && !is_list(&wiring, id, port) => Some(amount),
            _ => None,
        };
        for ability in wiring.marked(marks::ABILITY) {
            let node = &graph.nodes[ability];
            let is_given = |port| node.set.contains_key(port) || is_wired(ability, port);
            if is_given("categories") && is_given("amount") {
                continue;
            }
            let mut add = |category, amount| {
                let definition = definition.id().to_owned();
                found.push(InferredCategory { definition, ability: ability.to_owned(), category, amount });
            };
            for id in wiring.downstream(wiring.next(ability, "operation")) {
                if let Some((category, port)) = of_node(&wiring, id) {
                    add(category, port.map_or(Some(0), |port| typed_amount(id, port)));
                }
                let callee = wiring.callee(id);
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
    let default = || declared_port(wiring, id, port)?.default.as_ref();
    let is_function_input = |node: &str| wiring.decl(node).is_some_and(|decl| decl.meaning.starts_function);
    match wiring.wires_into(id).find(|wire| wire.to.port == port) {
        Some(wire) if is_function_input(&wire.from.node) && !is_list(wiring, id, port) => {
            Amount::Input(wire.from.port.clone())
        }
        Some(_) => Amount::Fixed(0),
        None => Amount::Fixed(
            wiring.graph.nodes[id].set.get(port).or_else(default).and_then(|it| it.as_int()).unwrap_or(0),
        ),
    }
}

fn declared_port(wiring: &Wiring<'_>, id: &str, port: &str) -> Option<&'static Port> {
    wiring.decl(id)?.ports.iter().find(|declared| declared.name == port)
}

/// The length of a list is known only in play.
fn is_list(wiring: &Wiring<'_>, id: &str, port: &str) -> bool {
    declared_port(wiring, id, port).is_some_and(|port| port.ty.is_list())
}
