//! Follows values through their wires: finds cycles, bounds the work, and keeps each value where it has a meaning.

use super::{Checked, Pin, id_of};
use crate::catalog::{NodeRole, Port, PortRole};
use crate::graph::Graph;
use crate::limits;
use crate::problem::{Code, Place};

/// What it takes to compute a node's inputs, and the node itself if it is a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub(crate) depth: u32,
    pub(crate) cost: u64,
}

/// One inside the other.
impl std::ops::Add for Effort {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { depth: self.depth + other.depth, cost: self.cost + other.cost }
    }
}

/// What a value depends on that is not always there.
#[derive(Clone, Default)]
struct Needs {
    /// List nodes whose current item it reads.
    items: Vec<usize>,
    /// A node that only has a value during a run.
    run: Option<usize>,
}

pub(super) fn check(graph: &Graph, checked: &mut Checked) {
    let count = graph.nodes.len();
    order_values(graph, checked);
    checked.effort = vec![Effort::default(); count];
    let mut needs = vec![Needs::default(); count];
    let users = (0..count).filter(|&node| checked.role(node).is_some_and(|role| role != NodeRole::Value));
    let mut reported_size = false;
    // Value nodes go first and in order, so that all that a node reads has been judged before it.
    for node in checked.value_order.iter().copied().chain(users).collect::<Vec<_>>() {
        let (effort, own) = gather(checked, &needs, node);
        checked.effort[node] = effort;
        // The node that reads a chain is no part of it, and each of its inputs has been judged already.
        let is_value = checked.role(node) == Some(NodeRole::Value);
        let is_too_large = effort.depth > limits::VALUE_DEPTH || effort.cost > limits::VALUE_COST;
        if is_value && is_too_large && !reported_size {
            reported_size = true;
            let message = format!(
                "this takes a chain of more than {} value nodes, or more than {} in all",
                limits::VALUE_DEPTH,
                limits::VALUE_COST
            );
            checked.report(
                Code::TooLarge,
                Place::node(id_of(graph, node)),
                message,
                "store part of it in a variable first",
            );
        }
        check_reach(graph, checked, node, &own);
        needs[node] = own;
    }
}

/// Whether reading this output computes its node.
fn is_computed(checked: &Checked, pin: Pin) -> bool {
    checked.role(pin.node) == Some(NodeRole::Value) && checked.port(pin).role == PortRole::Output
}

fn inputs(checked: &Checked, node: usize) -> impl Iterator<Item = (&Port, Pin)> {
    checked.wired(node).filter(|(port, _)| port.role.takes_value())
}

impl Checked {
    /// The outputs of value nodes that this node reads, each with how often.
    pub(crate) fn computed_inputs(&self, node: usize) -> impl Iterator<Item = (Pin, u64)> {
        let computed = inputs(self, node).filter(|(_, from)| is_computed(self, *from));
        computed.map(move |(port, from)| (from, self.reads_of(node, port)))
    }

    fn reads_of(&self, node: usize, port: &Port) -> u64 {
        self.shape(node).map_or(1, |shape| shape.reads_of(&port.name))
    }
}

fn gather(checked: &Checked, needs: &[Needs], node: usize) -> (Effort, Needs) {
    let weight = checked.shape(node).map_or(1, |shape| shape.weight);
    let needs_run = checked.shape(node).is_some_and(|shape| shape.needs_run);
    let mut effort = Effort { depth: weight, cost: weight.into() };
    let mut own = Needs { items: Vec::new(), run: needs_run.then_some(node) };
    for (port, from) in inputs(checked, node) {
        let mut items = &[from.node][..];
        if is_computed(checked, from) {
            effort.depth = effort.depth.max(checked.effort[from.node].depth.saturating_add(weight));
            effort.cost = effort
                .cost
                .saturating_add(checked.effort[from.node].cost.saturating_mul(checked.reads_of(node, port)));
            own.run = own.run.or(needs[from.node].run);
            items = &needs[from.node].items;
        } else if checked.port(from).role != PortRole::Item {
            // A stored result exists only during a run, while an entry's context is always there.
            if checked.port(from).role == PortRole::Output {
                own.run = own.run.or(Some(from.node));
            }
            continue;
        }
        // A list node supplies its own item to the input that it reads for each, so that need ends here.
        for &list in items.iter().filter(|&&list| list != node || port.role != PortRole::EachInput) {
            if !own.items.contains(&list) && own.items.len() < limits::VALUE_DEPTH as usize {
                own.items.push(list);
            }
        }
    }
    (effort, own)
}

fn check_reach(graph: &Graph, checked: &mut Checked, node: usize, needs: &Needs) {
    let place = || Place::node(id_of(graph, node));
    let role = checked.role(node);
    if let Some(&list) = needs.items.first().filter(|_| role != Some(NodeRole::Value)) {
        let message = format!(
            "this reads the item of {:?}, which only that node's own test can see",
            id_of(graph, list)
        );
        checked.report(
            Code::OutOfReach,
            place(),
            message,
            "use its result instead, with a Foreach if need be",
        );
    }
    if let Some(stored) = needs.run.filter(|_| matches!(role, Some(NodeRole::Entry | NodeRole::Answer))) {
        let message =
            format!("this is worked out outside any run, so it cannot read {:?}", id_of(graph, stored));
        checked.report(
            Code::OutOfReach,
            place(),
            message,
            "keep that value in one of the definition's own variables",
        );
    }
}

fn order_values(graph: &Graph, checked: &mut Checked) {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Unseen,
        Open,
        Done,
    }
    let reads = |node: usize| Vec::from_iter(checked.computed_inputs(node).map(|(from, _)| from.node));
    let mut marks = vec![Mark::Unseen; graph.nodes.len()];
    let mut order = Vec::new();
    let mut cycles = Vec::<Vec<usize>>::new();
    let mut in_a_cycle = vec![false; marks.len()];
    for root in (0..marks.len()).filter(|&node| checked.role(node) == Some(NodeRole::Value)) {
        if marks[root] != Mark::Unseen {
            continue;
        }
        let mut stack = vec![(root, reads(root))];
        while let Some((node, rest)) = stack.last_mut() {
            marks[*node] = Mark::Open;
            match rest.pop() {
                Some(next) if marks[next] == Mark::Unseen => stack.push((next, reads(next))),
                // A node that is still on the stack closes a cycle. Each node is reported in one cycle at most.
                Some(next) if marks[next] == Mark::Open && !in_a_cycle[next] => {
                    let cycle: Vec<_> =
                        stack.iter().map(|open| open.0).skip_while(|&open| open != next).collect();
                    for &member in &cycle {
                        in_a_cycle[member] = true;
                    }
                    cycles.push(cycle);
                }
                Some(_) => {}
                None => {
                    marks[*node] = Mark::Done;
                    order.push(*node);
                    stack.pop();
                }
            }
        }
    }
    checked.value_order = order;
    for cycle in cycles {
        let names: Vec<_> =
            cycle.iter().take(20).chain(&cycle[..1]).rev().map(|&node| id_of(graph, node)).collect();
        let message =
            format!("a value depends on itself through a cycle of data wires: {}", names.join(" → "));
        let advice = "remove one of those wires; to build on an earlier value, keep it in a variable";
        checked.report(Code::DataCycle, Place::node(id_of(graph, cycle[0])), message, advice);
    }
}
