//! A graph as it stands in a file: names and literals, checked for nothing yet.

mod layout;
mod literal;
mod node;
mod variable;
mod wire;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::format::{Writer, unique_map};
pub use layout::{Comment, Layout};
pub use literal::Literal;
pub use node::Node;
pub use variable::{Variable, Variables};
pub use wire::{PinRef, Wire};

/// The name of every control input.
pub const FLOW_IN: &str = "in";
/// The name of the one exit of an action or an entry node.
pub const FLOW_OUT: &str = "out";

/// Nodes and the wires between them.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Graph {
    /// Each run of the graph gets its own copy of these.
    #[serde(deserialize_with = "unique_map")]
    pub variables: Variables,
    /// By their ids, in the file's order.
    #[serde(deserialize_with = "unique_map")]
    pub nodes: IndexMap<String, Node>,
    /// In the file's order.
    pub wires: Vec<Wire>,
    /// Where things sit on the canvas. No effect on play.
    #[serde(skip_serializing_if = "crate::format::is_default")]
    pub layout: Layout,
}

impl Graph {
    /// Writes the `graph` field of a definition, one node or wire a line.
    pub fn write(&self, out: &mut Writer) {
        out.block("graph", "(", ")", |out| {
            out.map("variables", &self.variables, ToString::to_string);
            out.map("nodes", &self.nodes, ToString::to_string);
            out.list("wires", &self.wires, ToString::to_string);
            self.layout.write(out);
        });
    }
}
