//! The checker: a list of passes that find every problem in a graph and settle the type of every pin.

mod control;
mod dataflow;
mod infer;
mod literals;
mod schema;
mod shape;
mod variables;
mod wires;

use crate::catalog::{Catalog, Control, NodeRole, Port, UndeclaredPort};
use crate::graph::Graph;
use crate::limits;
use crate::problem::{Code, Place, Problem};
use crate::world::World;
pub(crate) use dataflow::Effort;
pub use schema::{FUNCTION, Lifetime, Schema, Signature, Source};
pub(crate) use schema::{Resolved, Scope};
pub(crate) use shape::lone_meaning;
pub use shape::{NodeShape, Shaper};

/// A pin, as the places of its node in the graph and of its port in the node's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pin {
    pub(crate) node: usize,
    pub(crate) port: usize,
}

/// What the checker found out about one graph. Nodes are in the graph's order.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    shapes: Vec<Option<NodeShape>>,
    problems: Vec<Problem>,
    /// The far end of the wire on each data input and control output.
    links: Vec<Vec<Option<Pin>>>,
    reachable: Vec<bool>,
    /// Value nodes, each after those it reads.
    pub(crate) value_order: Vec<usize>,
    pub(crate) effort: Vec<Effort>,
    /// What the nodes' meanings and shapers asked for in vain.
    pub(crate) undeclared: Vec<UndeclaredPort>,
}

impl Checked {
    /// Errors and warnings, in the order found.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Adds what a game's own checks found.
    pub fn add_problems(&mut self, problems: impl IntoIterator<Item = Problem>) {
        self.problems.extend(problems);
    }

    /// Whether the graph cannot be compiled.
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// The node's ports and types. `None` for a node of an unknown kind.
    pub fn shape(&self, node: usize) -> Option<&NodeShape> {
        self.shapes.get(node)?.as_ref()
    }

    /// Whether the node can ever run or be read.
    pub fn is_reachable(&self, node: usize) -> bool {
        self.reachable.get(node).is_some_and(|&reachable| reachable)
    }

    pub(crate) fn link(&self, pin: Pin) -> Option<Pin> {
        self.links[pin.node][pin.port]
    }

    pub(crate) fn role(&self, node: usize) -> Option<NodeRole> {
        self.shape(node).map(|shape| shape.role)
    }

    pub(crate) fn control(&self, node: usize) -> Control {
        self.shape(node).map_or(Control::Continues, |shape| shape.meaning.control)
    }

    pub(crate) fn ports(&self, node: usize) -> &[Port] {
        self.shape(node).map_or(&[], |shape| &shape.ports)
    }

    pub(crate) fn port(&self, pin: Pin) -> &Port {
        &self.ports(pin.node)[pin.port]
    }

    /// The node's wired data inputs and control outputs, each with the far end of its wire.
    pub(crate) fn wired(&self, node: usize) -> impl Iterator<Item = (&Port, Pin)> {
        self.ports(node).iter().zip(&self.links[node]).filter_map(|(port, link)| Some((port, (*link)?)))
    }

    fn report(&mut self, code: Code, place: Place, message: impl Into<String>, advice: impl Into<String>) {
        self.problems.push(Problem::new(code, place, message, advice));
    }
}

/// Checks one graph against the node catalogue and the rest of its project.
pub fn check<W: World>(catalog: &Catalog<W>, schema: &Schema, source: &Source<'_>) -> Checked {
    let mut checked = Checked::default();
    if source.graph.nodes.len() > limits::NODES {
        let message = format!("the graph has more than {} nodes", limits::NODES);
        checked.report(
            Code::TooLarge,
            Place::field(&["graph", "nodes"]),
            message,
            "move parts of it into functions",
        );
        return checked;
    }
    let scope = Scope { schema, source, entity_kinds: W::ENTITY_KINDS };
    // Each pass reads what those before it settled: shapes, then links, then the order of values.
    variables::check(&scope, &mut checked);
    infer::shape_nodes(catalog, &scope, &mut checked);
    wires::connect(source.graph, &mut checked);
    literals::check(&scope, &mut checked);
    dataflow::check(source.graph, &mut checked);
    control::check(catalog, &scope, &mut checked);
    checked
}

pub(crate) fn id_of(graph: &Graph, node: usize) -> &str {
    graph.nodes.get_index(node).map_or("", |(id, _)| id)
}
