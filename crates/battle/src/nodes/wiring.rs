//! Following a graph's wires by node id.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_runtime::graph::Wire;
use cardwave_runtime::{Control, Graph, NodeDecl};

use crate::rules::abilities::code::MOST_COSTS;

pub(crate) struct Wiring<'a> {
    pub(crate) graph: &'a Graph,
    /// In the graph's order. `None` for a kind that is not the battle's.
    decls: Vec<Option<&'static NodeDecl>>,
    outgoing: BTreeMap<&'a str, Vec<&'a Wire>>,
    incoming: BTreeMap<&'a str, Vec<&'a Wire>>,
}

impl<'a> Wiring<'a> {
    pub(crate) fn new(graph: &'a Graph) -> Self {
        let mut outgoing = BTreeMap::<_, Vec<_>>::new();
        let mut incoming = BTreeMap::<_, Vec<_>>::new();
        // The checker reports a wire with a loose end.
        let is_whole =
            |wire: &&Wire| [&wire.from, &wire.to].iter().all(|end| graph.nodes.contains_key(&*end.node));
        for wire in graph.wires.iter().filter(is_whole) {
            if wire.is_flow() {
                outgoing.entry(&*wire.from.node).or_default().push(wire);
            }
            incoming.entry(&*wire.to.node).or_default().push(wire);
        }
        let decls = graph.nodes.values().map(|node| super::untried_catalog().decl(&node.kind)).collect();
        Self { graph, decls, outgoing, incoming }
    }

    pub(crate) fn decl(&self, node: &str) -> Option<&'static NodeDecl> {
        self.decls[self.graph.nodes.get_index_of(node)?]
    }

    pub(crate) fn is_marked(&self, node: &str, mark: &str) -> bool {
        self.decl(node).is_some_and(|decl| decl.meaning.is_marked(mark))
    }

    /// The function that a node calls.
    pub(crate) fn callee(&self, node: &str) -> Option<&'a str> {
        self.decl(node)?.meaning.callee_of(self.graph.nodes.get(node)?)
    }

    /// The nodes that have one of the battle's [marks](super::marks).
    pub(crate) fn marked(&self, mark: &str) -> impl Iterator<Item = &'a str> {
        self.nodes_where(move |decl| decl.meaning.is_marked(mark))
    }

    fn nodes_where(&self, is_wanted: impl Fn(&NodeDecl) -> bool) -> impl Iterator<Item = &'a str> {
        let nodes = self.graph.nodes.keys().zip(&self.decls);
        nodes.filter(move |(_, decl)| decl.is_some_and(&is_wanted)).map(|(id, _)| id.as_str())
    }

    /// The node that a control output leads to.
    pub(crate) fn next(&self, node: &str, port: &str) -> Option<&'a str> {
        self.outgoing.get(node)?.iter().find(|wire| wire.from.port == port).map(|wire| &*wire.to.node)
    }

    pub(crate) fn wires_into(&self, node: &str) -> impl Iterator<Item = &'a Wire> {
        self.incoming.get(node).into_iter().flatten().copied()
    }

    pub(crate) fn is_wired(&self, node: &str, input: &str) -> bool {
        self.wires_into(node).any(|wire| wire.to.port == input)
    }

    /// Every node that control can reach from a node whose kind is wanted.
    pub(crate) fn after(&self, is_wanted: impl Fn(&NodeDecl) -> bool) -> BTreeSet<&'a str> {
        self.downstream(self.nodes_where(is_wanted))
    }

    /// An Ability's cost nodes in order, and whatever else their line leads to. A cycle makes it endless.
    pub(crate) fn costs(&self, ability: &str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(self.next(ability, "cost"), |node| self.next(node, "out"))
    }

    /// The costs of an Ability whose picks its candidates or their count are worked out from, each with its place.
    pub(crate) fn costs_read_by_targets(&self, ability: &str) -> Vec<(usize, &'a str)> {
        let stops = |node: &str| self.is_marked(node, super::marks::COST);
        let read: BTreeSet<_> = ["candidates", "count"]
            .into_iter()
            .flat_map(|port| self.upstream(ability, port, stops))
            .collect();
        let is_read = |cost: &str| read.contains(cost) && !self.is_marked(cost, super::marks::PICKS_MODES);
        self.costs(ability).take(MOST_COSTS).enumerate().filter(|(_, cost)| is_read(cost)).collect()
    }

    /// Every node that control can reach from any of `start`, which are among them.
    pub(crate) fn downstream(&self, start: impl IntoIterator<Item = &'a str>) -> BTreeSet<&'a str> {
        flood(start, |node| self.outgoing.get(node).into_iter().flatten().map(|wire| &*wire.to.node))
    }

    /// The same, but along no wire that `is_closed`.
    pub(crate) fn downstream_unless(
        &self,
        start: Option<&'a str>,
        is_closed: impl Fn(&Wire) -> bool,
    ) -> BTreeSet<&'a str> {
        flood(start, |node| {
            self.outgoing
                .get(node)
                .into_iter()
                .flatten()
                .filter(|wire| !is_closed(wire))
                .map(|wire| &*wire.to.node)
        })
    }

    /// The same, but not into the body of a loop.
    pub(crate) fn downstream_outside_loops(&self, start: Vec<&'a str>) -> BTreeSet<&'a str> {
        flood(start, |node| {
            let loops = self.decl(node).is_some_and(|decl| decl.meaning.control == Control::Loops);
            let wires = self.outgoing.get(node).into_iter().flatten();
            wires.filter(move |wire| !(loops && wire.from.port == "body")).map(|wire| &*wire.to.node)
        })
    }

    /// Every node that control can come from to reach this one.
    pub(crate) fn leading_to(&self, node: &str) -> BTreeSet<&'a str> {
        let before = |node: &str| {
            let wires = self.incoming.get(node).into_iter().flatten();
            wires.filter(|wire| wire.is_flow()).map(|wire| &*wire.from.node)
        };
        flood(before(node), before)
    }

    /// Whether only Before nodes lead to a node.
    pub(crate) fn is_replacement(&self, node: &str) -> bool {
        let before = self.leading_to(node);
        let is_entry = |id: &&&str| self.wires_into(id).all(|wire| !wire.is_flow());
        let mut entries = before.iter().filter(is_entry).peekable();
        entries.peek().is_some() && entries.all(|id| self.is_marked(id, super::marks::REPLACES))
    }

    /// Every node that an input's value comes from. The search goes no further back from one that `stops`.
    pub(crate) fn upstream(&self, node: &str, port: &str, stops: impl Fn(&str) -> bool) -> BTreeSet<&'a str> {
        let start = self.wires_into(node).find(|wire| wire.to.port == port).map(|wire| &*wire.from.node);
        let stops = &stops;
        flood(start, |node| {
            self.wires_into(node)
                .filter(move |wire| !wire.is_flow() && !stops(node))
                .map(|wire| &*wire.from.node)
        })
    }
}

fn flood<'a, I: Iterator<Item = &'a str>>(
    start: impl IntoIterator<Item = &'a str>,
    next: impl Fn(&'a str) -> I,
) -> BTreeSet<&'a str> {
    let mut found = BTreeSet::new();
    let mut open = Vec::from_iter(start);
    while let Some(node) = open.pop() {
        if found.insert(node) {
            open.extend(next(node));
        }
    }
    found
}
