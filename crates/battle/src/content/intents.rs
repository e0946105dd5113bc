//! Intents that are never set, or that show figures which the move does not use.

use std::collections::BTreeSet;

use cardwave_runtime::{Code, Place, Problem};

use crate::definition::{Definition, Unit};
use crate::nodes::marks;
use crate::nodes::wiring::Wiring;

pub(super) fn check(definition: &Definition, wiring: &Wiring<'_>) -> Vec<Problem> {
    let mut problems = without_a_move(wiring);
    if let Definition::Unit(unit) = definition {
        problems.extend(unread_figures(unit, wiring));
    }
    problems
}

/// A Set Intent with no move is how a stun is made, so one that is aimed at others, or that reacts, is left alone.
fn without_a_move(wiring: &Wiring<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for id in
        wiring.after(|decl| decl.meaning.is_marked(marks::ON_PLAN) || decl.meaning.is_marked(marks::ON_PLAY))
    {
        let Some(node) = wiring.graph.nodes.get(id).filter(|_| wiring.is_marked(id, marks::SETS_INTENT))
        else {
            continue;
        };
        let is_named =
            |moves: &cardwave_runtime::Literal| moves.items().iter().any(|it| it.as_text() != Some(""));
        let has_move = wiring.is_wired(id, "move") || node.set.get("move").is_some_and(is_named);
        if !has_move && !wiring.is_wired(id, "units") {
            problems.push(Problem::new(
                Code::NoMove,
                Place::Node { node: id.to_owned(), port: Some("move".to_owned()) },
                "this Set Intent has no move, so the unit will do nothing",
                "pick a move; or, to take away a unit's intent, wire that unit into `units`",
            ));
        }
    }
    problems
}

fn unread_figures(unit: &Unit, wiring: &Wiring<'_>) -> Vec<Problem> {
    let read = read_outputs(wiring);
    let mut problems = Vec::new();
    // An intent with no damage shows no hits either.
    for (name, shown) in unit.moves.iter().filter(|(_, shown)| shown.deals_damage()) {
        let mut report = |field: &str, figure: String, input: &str| {
            if !read.contains(&(name.as_str(), field)) {
                problems.push(Problem::new(
                    Code::UnreadNumber,
                    Place::field(&["moves", name, field]),
                    format!("the move {name:?} shows {figure}, but the graph never reads that, so the two can disagree"),
                    format!("wire `{field}` from an On Move node for {name:?} into {input}"),
                ));
            }
        };
        let figure = |base: i64, formula: &str| {
            if formula.is_empty() { base.to_string() } else { format!("`{formula}`") }
        };
        report(
            "damage",
            format!("{} damage", figure(shown.damage, &shown.damage_formula)),
            "a Damage node's `amount`",
        );
        if shown.hits != 1 || !shown.hits_formula.is_empty() {
            report(
                "hits",
                format!("{} hits", figure(shown.hits, &shown.hits_formula)),
                "the `count` of a Loop around the Damage",
            );
        }
    }
    problems
}

/// Each move, with each output of its On Move nodes that has a wire.
fn read_outputs<'a>(wiring: &Wiring<'a>) -> BTreeSet<(&'a str, &'a str)> {
    let graph = wiring.graph;
    let read = graph.wires.iter().filter_map(|wire| {
        let on_move =
            graph.nodes.get(&wire.from.node).filter(|_| wiring.is_marked(&wire.from.node, marks::ON_MOVE))?;
        Some((on_move.set.get("move")?.as_text()?, wire.from.port.as_str()))
    });
    read.collect()
}
