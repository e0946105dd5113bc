//! Following a checked graph's wires.

use std::collections::BTreeSet;

use cardwave_runtime::graph::{Node, Wire};
use cardwave_runtime::{Control, NodeRole, NodeShape, PortRole, Type};

use crate::editing::Analysis;

/// Nodes, by their places in the graph.
pub(super) type Nodes = BTreeSet<usize>;

/// A wire, with the places of its nodes.
pub(super) struct Link<'a> {
    pub(super) wire: &'a Wire,
    pub(super) from: usize,
    pub(super) to: usize,
}

pub(super) struct Wiring<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) links: Vec<Link<'a>>,
    /// For each node, the places in `links` of the wires that end at it.
    incoming: Vec<Vec<usize>>,
    outgoing: Vec<Vec<usize>>,
}

impl<'a> Wiring<'a> {
    pub(super) fn new(analysis: &'a Analysis) -> Self {
        let graph = analysis.graph();
        let link = |wire: &'a Wire| {
            let from = graph.nodes.get_index_of(&wire.from.node)?;
            let to = graph.nodes.get_index_of(&wire.to.node)?;
            Some(Link { wire, from, to })
        };
        let links: Vec<_> = graph.wires.iter().filter_map(link).collect();
        let mut incoming = vec![Vec::new(); graph.nodes.len()];
        let mut outgoing = incoming.clone();
        for (place, link) in links.iter().enumerate() {
            incoming[link.to].push(place);
            outgoing[link.from].push(place);
        }
        Self { analysis, links, incoming, outgoing }
    }

    pub(super) fn all(&self) -> std::ops::Range<usize> {
        0..self.incoming.len()
    }

    pub(super) fn ids(&self, nodes: &Nodes) -> Vec<String> {
        let ids = self.analysis.graph().nodes.keys().enumerate();
        ids.filter(|(node, _)| nodes.contains(node)).map(|(_, id)| id.clone()).collect()
    }

    pub(super) fn shape(&self, node: usize) -> Option<&'a NodeShape> {
        self.analysis.checked.shape(node)
    }

    pub(super) fn title(&self, node: usize) -> &'a str {
        self.shape(node).map_or("a node", |shape| &shape.title)
    }

    pub(super) fn node(&self, node: usize) -> &'a Node {
        &self.analysis.graph().nodes[node]
    }

    pub(super) fn is_marked(&self, node: usize, mark: &str) -> bool {
        self.shape(node).is_some_and(|shape| shape.meaning.is_marked(mark))
    }

    pub(super) fn is_value(&self, node: usize) -> bool {
        self.shape(node).is_some_and(|shape| shape.role == NodeRole::Value)
    }

    pub(super) fn may_pause(&self, node: usize) -> bool {
        self.shape(node).is_some_and(NodeShape::may_pause)
    }

    pub(super) fn control(&self, node: usize) -> Control {
        self.shape(node).map_or(Control::Continues, |shape| shape.meaning.control)
    }

    /// Whether it is a Sequence whose later steps overtake one that pauses.
    pub(super) fn overtakes(&self, node: usize) -> bool {
        self.control(node) == Control::Sequence { overtakes: true }
    }

    /// Whether it reads its inputs again after control has left it.
    pub(super) fn rereads(&self, node: usize) -> bool {
        self.shape(node).is_some_and(|shape| shape.meaning.rereads_inputs)
    }

    /// The variable of the graph's runs that the node reads or writes.
    pub(super) fn run_variable(&self, node: usize) -> Option<&'a str> {
        let name = self.shape(node)?.meaning.variable_of(self.node(node))?;
        self.analysis.graph().variables.contains_key(name).then_some(name)
    }

    /// The type of the value on a wire.
    pub(super) fn type_of(&self, link: &Link<'_>) -> Type {
        let mut ports = self.shape(link.from).into_iter().flat_map(|shape| &shape.ports);
        let output = ports.find(|port| port.role.is_output() && port.name == link.wire.from.port);
        output.map_or(Type::Int, |port| port.ty.clone())
    }

    fn links_at(&self, places: &[usize], is_flow: bool) -> impl Iterator<Item = &Link<'a>> {
        places.iter().map(|&place| &self.links[place]).filter(move |link| link.wire.is_flow() == is_flow)
    }

    /// The nodes whose outputs it reads.
    pub(super) fn sources(&self, node: usize) -> impl Iterator<Item = usize> {
        self.links_at(&self.incoming[node], false).map(|link| link.from)
    }

    /// The nodes that lead control to it, once for each wire.
    pub(super) fn before(&self, node: usize) -> impl Iterator<Item = usize> {
        self.links_at(&self.incoming[node], true).map(|link| link.from)
    }

    /// The nodes that it leads control to.
    pub(super) fn after(&self, node: usize) -> impl Iterator<Item = usize> {
        self.links_at(&self.outgoing[node], true).map(|link| link.to)
    }

    /// Where each of its exits leads, in their order.
    pub(super) fn exits(&self, node: usize) -> Vec<Option<usize>> {
        let ports = self.shape(node).into_iter().flat_map(|shape| &shape.ports);
        let target = |port: &str| {
            self.links_at(&self.outgoing[node], true)
                .find(|link| link.wire.from.port == port)
                .map(|link| link.to)
        };
        ports.filter(|port| port.role == PortRole::FlowOut).map(|port| target(&port.name)).collect()
    }

    /// Every node that is computed or looked at when this one's inputs are read.
    pub(super) fn upstream(&self, node: usize) -> Nodes {
        flood(self.sources(node), |source| self.sources(source).filter(move |_| self.is_value(source)))
    }

    /// Every node that control can reach from these, which are among them.
    pub(super) fn downstream(&self, starts: impl IntoIterator<Item = usize>) -> Nodes {
        flood(starts, |node| self.after(node))
    }
}

/// Everything that `next` leads to from `starts`, which are among them.
pub(super) fn flood<I: IntoIterator<Item = usize>>(
    starts: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> Nodes {
    let mut found = Nodes::new();
    let mut open = Vec::from_iter(starts);
    while let Some(node) = open.pop() {
        if found.insert(node) {
            open.extend(next(node));
        }
    }
    found
}
