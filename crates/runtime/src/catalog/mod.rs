//! The kinds of node that a game offers. Palette, checker, compiler and reference all read them here.

mod decl;
mod error;
pub(crate) mod export;
mod meaning;
mod options;
mod port;

use indexmap::IndexMap;
use std::sync::Arc;

use crate::check::Shaper;
use crate::compile::Build;
use crate::graph::{Graph, Literal, Node};
use crate::world::World;
pub use decl::{Category, NodeDecl, NodeRole};
pub(crate) use error::PortSort;
pub use error::{CatalogError, UndeclaredPort};
pub use export::Declarations;
pub use meaning::{Control, ExitList, Meaning, Preset, Response, VariableAccess};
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
    /// Gives the node ports, types or a meaning that depend on its settings.
    ///
    /// `shape` is code, so an [exported](Catalog::export) catalogue has only the declaration.
    pub fn shaped(mut self, shape: fn(&mut Shaper<'_>)) -> Self {
        self.shape = Some(shape);
        self
    }
}

/// Every kind of node that graphs for the world `W` may use.
pub struct Catalog<W: World> {
    kinds: IndexMap<String, NodeKind<W>>,
    /// Asking for an undeclared port is an error, and does not read as a default.
    pub(crate) is_strict: bool,
}

impl<W: World> Catalog<W> {
    /// The runtime's flow and value nodes, and the game's own. Of two with one id, the later counts.
    ///
    /// A port that a node asks for and did not declare reads as a default. Prefer [`try_new`](Self::try_new), which
    /// refuses that.
    pub fn new(own: impl IntoIterator<Item = NodeKind<W>>) -> Self {
        let kinds = crate::nodes::all().chain(own);
        Self { kinds: kinds.map(|kind| (kind.decl.id.to_string(), kind)).collect(), is_strict: false }
    }

    /// As [`new`](Self::new), but a node that asks for a port that it did not declare is an error.
    ///
    /// Each kind is compiled on trial with `content`, alone in the first graph: as it comes, with each port set, and
    /// with each option. A required name is then none. What a node asks for only when it is wired in some way is an
    /// error when such a graph is compiled.
    pub fn try_new(
        own: impl IntoIterator<Item = NodeKind<W>>,
        content: W::Content,
    ) -> Result<Self, CatalogError> {
        let catalog = Self { is_strict: true, ..Self::new(own) };
        let undeclared = crate::compile::undeclared_ports(&catalog, content);
        if undeclared.is_empty() {
            Ok(catalog)
        } else {
            Err(CatalogError { undeclared: undeclared.into_iter().collect() })
        }
    }

    /// Every kind's declaration, the runtime's first.
    pub fn decls(&self) -> impl Iterator<Item = &NodeDecl> {
        self.kinds.values().map(|kind| &*kind.decl)
    }

    /// The declaration of the kind with this id.
    pub fn decl(&self, id: &str) -> Option<&NodeDecl> {
        self.kind(id).map(|kind| &*kind.decl)
    }

    /// What a node does under its own settings, in a graph that has not been checked. Wires and the rest of the
    /// project count only in [`NodeShape::meaning`](crate::NodeShape::meaning).
    pub fn meaning_of(&self, node: &Node) -> Option<Meaning> {
        self.kind(&node.kind).map(|kind| crate::check::lone_meaning(kind, node))
    }

    /// Makes a graph canonical for saving: defaults go, and nodes of unknown kinds keep their text.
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

    pub(crate) fn add_phrase(&mut self, id: &str, phrase: &'static str) {
        if let Some(kind) = self.kinds.get_mut(id) {
            Arc::make_mut(&mut kind.decl).phrases.push(phrase.into());
        }
    }

    pub(crate) fn kind(&self, id: &str) -> Option<&NodeKind<W>> {
        self.kinds.get(id)
    }
}
