//! Follows control through its wires: what can run, what can pause, and what a function needs.

use super::{Checked, Scope, id_of};
use crate::catalog::{Catalog, Control, NodeRole, Port, PortRole};
use crate::graph::{Graph, Node};
use crate::nodes::{WAIT_FOR_STEPS, function};
use crate::problem::{Code, Fix, Place, Problem};
use crate::world::World;

pub(super) fn check<W: World>(catalog: &Catalog<W>, scope: &Scope<'_>, checked: &mut Checked) {
    let graph = scope.source.graph;
    check_function(catalog, scope, checked);
    mark_reachable(graph, checked);
    warn_of_overtaking(graph, checked);
    warn_of_stray_breaks(graph, checked);
    warn_of_other_entries(graph, checked);
}

/// Marks everything that `next` leads to from `starts`.
fn flood<I: IntoIterator<Item = usize>>(
    count: usize,
    starts: impl Iterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut marked = vec![false; count];
    let mut open: Vec<_> = starts.collect();
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut marked[node], true) {
            open.extend(next(node));
        }
    }
    marked
}

/// The wired exits that continue the same run, which a delayed body does not.
fn exits(checked: &Checked, node: usize) -> impl Iterator<Item = (&Port, usize)> {
    let defers = checked.control(node) == Control::Defers;
    let same_run =
        move |port: &Port| port.role == PortRole::FlowOut && !(defers && is_body(checked, node, port));
    checked.wired(node).filter(move |(port, _)| same_run(port)).map(|(port, to)| (port, to.node))
}

fn is_body(checked: &Checked, node: usize, exit: &Port) -> bool {
    checked.shape(node).is_some_and(|shape| shape.is_body(exit))
}

fn mark_reachable(graph: &Graph, checked: &mut Checked) {
    let count = graph.nodes.len();
    // A node of an unknown kind might be an entry, so what follows it is not called unreachable.
    let roots = (0..count)
        .filter(|&node| matches!(checked.role(node), Some(NodeRole::Entry | NodeRole::Answer) | None));
    checked.reachable = flood(count, roots, |node| {
        let leads = |port: &Port, far: usize| {
            port.role == PortRole::FlowOut || checked.role(far) == Some(NodeRole::Value)
        };
        checked.wired(node).filter(move |(port, far)| leads(port, far.node)).map(|(_, far)| far.node)
    });
    let mut entered = vec![false; count];
    for node in graph
        .wires
        .iter()
        .filter(|wire| wire.is_flow())
        .filter_map(|wire| graph.nodes.get_index_of(&wire.to.node))
    {
        entered[node] = true;
    }
    // After an error, a missing wire is most likely that error over again.
    let sound = !checked.has_errors();
    for node in (0..count).filter(|&node| sound && !entered[node]) {
        if checked.role(node) == Some(NodeRole::Control) {
            let place = Place::node(id_of(graph, node));
            checked.report(
                Code::NeverRuns,
                place,
                "this node never runs",
                "wire a control output into it, or delete it",
            );
        }
    }
}

fn warn_of_overtaking(graph: &Graph, checked: &mut Checked) {
    let count = graph.nodes.len();
    let mut before = vec![Vec::new(); count];
    for node in 0..count {
        for (_, next) in exits(checked, node) {
            before[next].push(node);
        }
    }
    // Floods backwards from each pause, to find every node that can lead to one.
    let pausing = (0..count).filter(|&node| checked.shape(node).is_some_and(|shape| shape.may_pause()));
    let can_pause = flood(count, pausing, |node| before[node].iter().copied());
    for (index, id) in graph.nodes.keys().enumerate() {
        if checked.control(index) != (Control::Sequence { overtakes: true }) {
            continue;
        }
        let steps: Vec<_> = exits(checked, index).collect();
        // The last step has nothing after it to be overtaken by.
        let Some((step, _)) = steps.iter().rev().skip(1).rfind(|(_, first)| can_pause[*first]) else {
            continue;
        };
        let mut problem = Problem::new(
            Code::SequenceOvertakes,
            Place::port(id, &step.name),
            format!("{} can pause, and the steps after it will not wait for it", step.name),
            "turn on \"wait_for_steps\" if they should",
        );
        // A game's own sequence need not have that setting.
        if checked.ports(index).iter().any(|port| port.name == WAIT_FOR_STEPS) {
            problem.fix = Some(Fix { port: WAIT_FOR_STEPS.to_owned(), value: true.into() });
        }
        checked.problems.push(problem);
    }
}

fn warn_of_stray_breaks(graph: &Graph, checked: &mut Checked) {
    let count = graph.nodes.len();
    let mut bodies = Vec::new();
    for node in (0..count).filter(|&node| checked.control(node) == Control::Loops) {
        bodies.extend(
            exits(checked, node).filter(|(port, _)| is_body(checked, node, port)).map(|(_, first)| first),
        );
    }
    let inside = flood(count, bodies.into_iter(), |node| exits(checked, node).map(|(_, next)| next));
    for (index, id) in graph.nodes.keys().enumerate() {
        if checked.control(index) == Control::Breaks && checked.reachable[index] && !inside[index] {
            let advice = "wire it from a loop's body, or use Return to leave a function";
            checked.report(
                Code::NoLoop,
                Place::node(id),
                "this Break is inside no loop, so it only ends its path",
                advice,
            );
        }
    }
}

/// An entry's outputs are blank in a run that another entry began.
fn warn_of_other_entries(graph: &Graph, checked: &mut Checked) {
    // Each entry takes two passes over the graph.
    const MOST_ENTRIES: usize = 200;
    let count = graph.nodes.len();
    let mut readers = vec![Vec::new(); count];
    for node in 0..count {
        for (_, from) in checked.wired(node).filter(|(port, _)| port.role.takes_value()) {
            readers[from.node].push(node);
        }
    }
    let entries =
        (0..count).filter(|&node| checked.role(node) == Some(NodeRole::Entry) && !readers[node].is_empty());
    for entry in entries.take(MOST_ENTRIES).collect::<Vec<_>>() {
        let passes_on = |node: usize| node == entry || checked.role(node) == Some(NodeRole::Value);
        let reads = flood(count, std::iter::once(entry), |node| {
            readers[node].iter().copied().filter(move |_| passes_on(node))
        });
        let follows = flood(count, std::iter::once(entry), |node| {
            checked.wired(node).filter(|(port, _)| port.role == PortRole::FlowOut).map(|(_, next)| next.node)
        });
        for node in (0..count)
            .filter(|&node| reads[node] && !follows[node] && !passes_on(node) && checked.reachable[node])
            .collect::<Vec<_>>()
        {
            let message = format!(
                "this reads {:?}, but never runs from there, so it gets none or 0",
                id_of(graph, entry)
            );
            checked.report(
                Code::OtherEntry,
                Place::node(id_of(graph, node)),
                message,
                "wire it from its own trigger instead",
            );
        }
    }
}

fn check_function<W: World>(catalog: &Catalog<W>, scope: &Scope<'_>, checked: &mut Checked) {
    let Some(signature) = scope.signature() else { return };
    let nodes = &scope.source.graph.nodes;
    // A pure function is computed back from its one Return, and any other runs from its one start.
    let is_anchor = |node: &Node| {
        catalog.decl(&node.kind).is_some_and(|decl| {
            if signature.pure {
                decl.meaning.control == Control::Returns
            } else {
                decl.meaning.starts_function
            }
        })
    };
    let kind = if signature.pure { function::RETURN } else { function::START };
    let title = if signature.pure { "Return" } else { "Function Start" };
    let mut found = nodes.iter().filter(|(_, node)| is_anchor(node));
    if found.next().is_none() {
        let message = format!("this function has no {title} node");
        checked.report(
            Code::MissingValue,
            Place::field(&["graph"]),
            message,
            format!("add a node of the kind {kind:?}"),
        );
    }
    for (id, _) in found {
        checked.report(
            Code::Duplicate,
            Place::node(id),
            format!("this function has more than one {title} node"),
            "keep one",
        );
    }
    for (index, (id, node)) in nodes.iter().enumerate() {
        let (message, advice) = match checked.role(index) {
            Some(NodeRole::Control) if signature.pure => {
                ("a pure function cannot act", "turn off `pure`, or remove this node")
            }
            Some(NodeRole::Entry | NodeRole::Answer) if !is_anchor(node) => (
                "a function only runs when it is called",
                "move this node to a definition that is in the battle",
            ),
            _ => continue,
        };
        checked.report(Code::MisplacedNode, Place::node(id), message, advice);
    }
}
