//! The nodes that every world gets. Each is one function: declaration first, then behaviour.

mod branching;
mod choices;
pub(crate) mod function;
mod lists;
mod logic;
mod loops;
mod maths;
pub(crate) mod number;
mod random;
mod step;
mod text;
mod timing;
mod variables;

use crate::catalog::{NodeKind, Port, PortRole};
use crate::check::Shaper;
use crate::graph::Literal;
use crate::limits;
use crate::problem::Code;
use crate::value::Type;
use crate::world::World;
pub use number::number_node;
pub use random::random_nodes;
pub use variables::VARIABLE;

/// Marks a node of the runtime's that a game has only if it asks for it.
pub(crate) const LENT: &str = "lent";

/// The setting that stops a Sequence from overtaking, which the checker offers as a fix.
pub(crate) const WAIT_FOR_STEPS: &str = "wait_for_steps";

pub(crate) fn all<W: World>() -> impl Iterator<Item = NodeKind<W>> {
    let groups = [
        branching::all(),
        loops::all(),
        timing::all(),
        choices::all(),
        variables::all(),
        function::all(),
        maths::all(),
        logic::all(),
        lists::all(),
        text::all(),
    ];
    groups.into_iter().flatten()
}

impl Shaper<'_> {
    /// How many ports a setting asks for, as a number or as the length of a list, within the limit.
    pub fn port_count(&mut self, setting: &str) -> usize {
        let count = match self.literal(setting) {
            Some(Literal::List(items)) => items.len(),
            Some(Literal::Text(_)) => 1,
            other => other.and_then(Literal::as_int).map_or(0, |count| usize::try_from(count).unwrap_or(0)),
        };
        if count > limits::PORTS {
            self.report(
                Code::TooLarge,
                setting,
                format!("a node has at most {} such ports", limits::PORTS),
                "chain several nodes",
            );
        }
        count.min(limits::PORTS)
    }

    /// Adds a control output before the node's declared ones.
    pub fn add_exit(&mut self, name: String, caption: Option<String>, help: &'static str) {
        let declared = self.shape.decl.ports.iter().find(|port| port.role == PortRole::FlowOut);
        let ports = &mut self.shape.ports;
        let place = declared.and_then(|declared| {
            ports.iter().rposition(|port| port.role == declared.role && port.name == declared.name)
        });
        let place = place.unwrap_or(ports.len());
        ports.insert(place, Port { caption, ..Port::new(name, PortRole::FlowOut, Type::Flow, help) });
    }

    /// Adds the exit for one item of the node's [exit list](crate::NodeDecl::exit_list), counted from 0.
    pub fn add_listed_exit(&mut self, index: usize, caption: Option<String>, help: &'static str) {
        if let Some(list) = &self.shape.meaning.exit_list {
            self.add_exit(list.exit_name(index), caption, help);
        }
    }
}
