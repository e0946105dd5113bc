//! The kinds of node that a game offers. Palette, checker, compiler and reference all read them here.

mod decl;
mod export;
mod options;
mod port;

use indexmap::IndexMap;
use std::sync::Arc;

use crate::check::Shaper;
use crate::compile::Build;
use crate::graph::{Graph, Literal};
use crate::world::World;
pub use decl::{Category, NodeDecl, NodeRole};
pub use export::Declarations;
pub use options::Options;
pub use port::{Class, Field, Port, PortRole};

/// A kind of node: its declaration and its behaviour. [`NodeDecl::compiled`] makes one.
pub struct NodeKind<W: World> {
    pub(crate) decl: Arc<NodeDecl>,
    pub(crate) shape: Option<fn(&mut Shaper<'_>)>,
    pub(crate) compile: Compile<W>,
}

type Compile<W> = Box<dyn Fn(&mut Build<'_, W>) + Send + Sync>;

impl<W: World> NodeKind<W> {
    /// Gives the node ports or types that depend on its settings.
    #[doc(hidden)]
    pub fn shaped(mut self, shape: fn(&mut Shaper<'_>)) -> Self {
        self.shape = Some(shape);
        self
    }
}

/// Every kind of node that graphs for the world `W` may use.
pub struct Catalog<W: World> {
    kinds: IndexMap<String, NodeKind<W>>,
}

impl<W: World> Catalog<W> {
    /// The runtime's flow and value nodes, and the game's own. Of two with one id, the later counts.
    pub fn new(own: impl IntoIterator<Item = NodeKind<W>>) -> Self {
        let kinds = crate::nodes::all().chain(own);
        Self { kinds: kinds.map(|kind| (kind.decl.id.to_string(), kind)).collect() }
    }

    #[doc(hidden)]
    pub fn decls(&self) -> impl Iterator<Item = &NodeDecl> {
        self.kinds.values().map(|kind| &*kind.decl)
    }

    #[doc(hidden)]
    pub fn decl(&self, id: &str) -> Option<&NodeDecl> {
        self.kind(id).map(|kind| &*kind.decl)
    }

    /// Makes a graph canonical for saving: defaults go, and nodes of unknown kinds keep their text.
    #[doc(hidden)]
    pub fn tidy(&self, graph: &mut Graph) {
        for node in graph.nodes.values_mut() {
            let Some(decl) = self.decl(&node.kind) else { continue };
            node.recognise();
            // A value that decides an inferred type, or that replaces "the target", is never a default.
            let is_default = |name: &str, value: &Literal| {
                let port = decl.ports.iter().find(|port| port.name == name && port.role.takes_value());
                port.is_some_and(|port| port.unwired.is_none() && port.default.as_ref() == Some(value))
            };
            node.set.retain(|name, value| !is_default(name, value));
        }
    }

    pub(crate) fn kind(&self, id: &str) -> Option<&NodeKind<W>> {
        self.kinds.get(id)
    }
}
