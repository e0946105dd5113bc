use std::borrow::Cow;

use super::Scope;
use crate::catalog::{NodeDecl, NodeRole, Port, PortRole};
use crate::graph::{Literal, Node};
use crate::problem::{Code, Place, Problem};
use crate::value::Type;

/// One node's ports and types, once its settings and wires are taken into account.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeShape {
    pub decl: std::sync::Arc<NodeDecl>,
    pub title: Cow<'static, str>,
    pub role: NodeRole,
    pub ports: Vec<Port>,
    pub(crate) may_pause: bool,
    /// Reads the run's variables, which a modifier or a trigger's condition does not have.
    pub(crate) needs_run: bool,
    /// How many plain value nodes it counts as.
    pub(crate) weight: u32,
    /// The inputs that it reads several times, and how often.
    pub(crate) rereads: Vec<(String, u64)>,
    /// Its ports could not be worked out, so nothing is said of its wires.
    pub(crate) incomplete: bool,
}

impl NodeShape {
    pub fn port(&self, name: &str) -> Option<&Port> {
        self.ports.iter().find(|port| port.name == name)
    }

    /// Whether the node can stop its path for time or for an answer.
    pub fn may_pause(&self) -> bool {
        self.may_pause
    }

    /// How often one computing of the node computes this input.
    pub(crate) fn reads_of(&self, port: &str) -> u64 {
        self.rereads.iter().find(|(name, _)| name == port).map_or(1, |(_, reads)| *reads)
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
}

impl<'a> Shaper<'a> {
    pub(super) fn new(
        scope: &'a Scope<'a>,
        decl: &std::sync::Arc<NodeDecl>,
        (id, node): (&'a String, &'a Node),
        wires: &'a [(&'a str, Option<Type>)],
    ) -> Self {
        let title = decl.title.clone();
        let ports = decl.ports.clone();
        let shape = NodeShape {
            decl: decl.clone(),
            title,
            role: decl.role,
            ports,
            may_pause: false,
            needs_run: false,
            weight: 1,
            rereads: Vec::new(),
            incomplete: false,
        };
        Self { scope, id, node, wires, shape, problems: Vec::new() }
    }

    /// The value set for a port, or its default.
    pub fn literal(&self, port: &str) -> Option<&Literal> {
        self.node.set.get(port).or_else(|| self.shape.port(port)?.default.as_ref())
    }

    /// The text set for a port, or its default; empty if it is not a text.
    pub fn text(&self, port: &str) -> &str {
        self.literal(port).and_then(Literal::as_text).unwrap_or_default()
    }

    /// The type of the entity that the graph runs on.
    pub fn host(&self) -> Type {
        self.scope.source.host.clone()
    }

    pub fn is_wired(&self, port: &str) -> bool {
        self.wires.iter().any(|(wired, _)| *wired == port)
    }

    pub fn add(&mut self, port: Port) {
        self.shape.ports.push(port);
    }

    /// Changes the ports of this name.
    pub fn change(&mut self, port: &str, change: impl FnMut(&mut Port)) {
        self.shape.ports.iter_mut().filter(|candidate| candidate.name == port).for_each(change);
    }

    pub fn retype(&mut self, port: &str, ty: &Type) {
        self.change(port, |port| port.ty = ty.clone());
    }

    pub fn hide_if(&mut self, hidden: bool, port: &str) {
        self.change(port, |port| port.hidden = hidden);
    }

    pub fn report(&mut self, code: Code, port: &str, message: impl Into<String>, mend: impl Into<String>) {
        self.problems.push(Problem::new(code, Place::port(self.id, port), message, mend));
    }

    /// The type of the wire on an input, or else of the value set for it.
    pub(crate) fn given_type(&self, port: &str) -> Option<Type> {
        match self.wires.iter().find(|(wired, _)| *wired == port) {
            Some((_, ty)) => ty.clone(),
            None => self.node.set.get(port).map(Literal::natural_type),
        }
    }
}
