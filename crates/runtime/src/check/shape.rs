use std::borrow::Cow;
use std::cell::RefCell;

use super::{Schema, Scope, Source};
use crate::catalog::{
    Control, Meaning, NodeDecl, NodeKind, NodeRole, Port, PortRole, PortSort, UndeclaredPort,
};
use crate::graph::{Graph, Literal, Node};
use crate::problem::{Code, Place, Problem};
use crate::value::Type;
use crate::world::World;

/// One node's ports, types and meaning, once its settings and wires are taken into account.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeShape {
    /// The declaration of its kind.
    pub decl: std::sync::Arc<NodeDecl>,
    /// What designers call it. A call has its function's title.
    pub title: Cow<'static, str>,
    /// How it takes part in the graph. In a pure function that is not as declared.
    pub role: NodeRole,
    /// In the order that they are shown.
    pub ports: Vec<Port>,
    /// What this node does.
    pub meaning: Meaning,
    /// Reads the run's variables, which a modifier or a trigger's condition does not have.
    pub(crate) needs_run: bool,
    /// How many plain value nodes it counts as.
    pub(crate) weight: u32,
    /// The inputs that it reads several times, and how often.
    pub(crate) read_counts: Vec<(String, u64)>,
    /// Its ports could not be worked out, so nothing is said of its wires.
    pub(crate) incomplete: bool,
}

impl NodeShape {
    /// The first port of this name.
    pub fn port(&self, name: &str) -> Option<&Port> {
        self.ports.iter().find(|port| port.name == name)
    }

    /// Whether the node can stop its path for time or for an answer.
    pub fn may_pause(&self) -> bool {
        self.meaning.pauses
    }

    /// The type of a port's items, or of the port itself if it is no list. Cases have the type of their input.
    pub fn item_type<'a>(&'a self, port: &'a Port) -> &'a Type {
        let list = self.meaning.exit_list.as_ref().filter(|list| list.setting == port.name);
        let compared = list.and_then(|list| self.port(list.cases_of.as_deref()?));
        compared.unwrap_or(port).ty.item()
    }

    /// Whether this is the exit that a node loops over, nests or defers.
    pub(crate) fn is_body(&self, exit: &Port) -> bool {
        let has_body = matches!(self.meaning.control, Control::Loops | Control::Nests | Control::Defers);
        let mut exits = self.ports.iter().filter(|port| port.role == PortRole::FlowOut);
        has_body && exits.next().is_some_and(|first| first.name == exit.name)
    }

    /// How often one computing of the node computes this input.
    pub(crate) fn reads_of(&self, port: &str) -> u64 {
        self.read_counts.iter().find(|(name, _)| name == port).map_or(1, |(_, reads)| *reads)
    }

    pub(crate) fn find(&self, name: &str, role: impl Fn(PortRole) -> bool) -> Option<usize> {
        self.ports.iter().position(|port| role(port.role) && port.name == name)
    }
}

/// Adjusts one node's ports to its settings. See [`NodeKind::shaped`](crate::NodeKind::shaped).
pub struct Shaper<'a> {
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) id: &'a str,
    pub(crate) node: &'a Node,
    /// The node's wired inputs, with the type of each wire where that is known.
    pub(crate) wires: &'a [(&'a str, Option<Type>)],
    pub(crate) shape: NodeShape,
    pub(crate) problems: Vec<Problem>,
    pub(super) undeclared: RefCell<Vec<UndeclaredPort>>,
}

impl<'a> Shaper<'a> {
    pub(super) fn new(
        scope: &'a Scope<'a>,
        decl: &std::sync::Arc<NodeDecl>,
        id: &'a str,
        node: &'a Node,
        wires: &'a [(&'a str, Option<Type>)],
    ) -> Self {
        let title = decl.title.clone();
        let ports = decl.ports.clone();
        let shape = NodeShape {
            decl: decl.clone(),
            title,
            role: decl.role,
            ports,
            meaning: decl.meaning.clone(),
            needs_run: false,
            weight: 1,
            read_counts: Vec::new(),
            incomplete: false,
        };
        Self { scope, id, node, wires, shape, problems: Vec::new(), undeclared: RefCell::default() }
    }

    /// The node's meaning, to be settled by its settings. It starts as declared.
    pub fn meaning_mut(&mut self) -> &mut Meaning {
        &mut self.shape.meaning
    }

    /// The value set for a port. `None` if it is left at its default.
    pub fn set_value(&self, port: &str) -> Option<&'a Literal> {
        self.require(port, PortSort::InputOrSetting);
        self.node.set.get(port)
    }

    /// The value set for a port, or its default.
    pub fn literal(&self, port: &str) -> Option<&Literal> {
        self.set_value(port).or_else(|| self.shape.port(port)?.default.as_ref())
    }

    /// The text set for a port, or its default; empty if it is not a text.
    pub fn text(&self, port: &str) -> &str {
        self.literal(port).and_then(Literal::as_text).unwrap_or_default()
    }

    /// The type of the entity that the graph runs on.
    pub fn host(&self) -> Type {
        self.scope.source.host.clone()
    }

    /// Whether a wire ends at an input.
    pub fn is_wired(&self, port: &str) -> bool {
        self.require(port, PortSort::InputOrSetting);
        self.wires.iter().any(|(wired, _)| *wired == port)
    }

    /// Adds a port after the others.
    pub fn add(&mut self, port: Port) {
        self.shape.ports.push(port);
    }

    /// Changes the ports of this name.
    pub fn change(&mut self, port: &str, mut change: impl FnMut(&mut Port)) {
        self.require(port, PortSort::Any);
        for found in self.shape.ports.iter_mut().filter(|candidate| candidate.name == port) {
            change(found);
        }
    }

    /// Gives the ports of this name another type.
    pub fn retype(&mut self, port: &str, ty: &Type) {
        self.change(port, |port| port.ty = ty.clone());
    }

    /// Says whether a port has no effect under the present settings.
    pub fn hide_if(&mut self, hidden: bool, port: &str) {
        self.change(port, |port| port.hidden = hidden);
    }

    /// Reports a problem with one of the node's ports. `advice` says what to do about it.
    pub fn report(&mut self, code: Code, port: &str, message: impl Into<String>, advice: impl Into<String>) {
        self.problems.push(Problem::new(code, Place::port(self.id, port), message, advice));
    }

    /// Notes a port that was asked for, if the node lacks it.
    pub(super) fn require(&self, port: &str, sort: PortSort) {
        if self.shape.find(port, |role| sort.admits(role)).is_none() {
            self.undeclared.borrow_mut().push(UndeclaredPort::new(&self.node.kind, port, sort));
        }
    }

    /// The type of the wire on an input, or else of the value set for it.
    pub(crate) fn given_type(&self, port: &str) -> Option<Type> {
        match self.wires.iter().find(|(wired, _)| *wired == port) {
            Some((_, ty)) => ty.clone(),
            None => self.node.set.get(port).map(Literal::natural_type),
        }
    }
}

/// The meaning of a node with no wires, in no project.
pub(crate) fn lone_meaning<W: World>(kind: &NodeKind<W>, node: &Node) -> Meaning {
    let Some(shape) = kind.shape else { return kind.decl.meaning.clone() };
    let graph = Graph::default();
    let schema = Schema::default();
    let source = Source::new("", "", &graph);
    let scope = Scope { schema: &schema, source: &source, entity_kinds: W::ENTITY_KINDS };
    let mut shaper = Shaper::new(&scope, &kind.decl, "", node, &[]);
    shape(&mut shaper);
    shaper.shape.meaning
}
