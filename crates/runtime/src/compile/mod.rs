//! Turns checked graphs into one flat program in which names have become indices.

mod build;
mod constants;
mod fingerprint;
mod graph;
mod inline;
mod program;
mod trigger;

use crate::catalog::Catalog;
use crate::check::{Checked, Schema, Scope, Source};
use crate::limits;
use crate::world::World;
pub(crate) use build::CHARGED_COST;
pub use build::{Build, Exit, Kept, Output};
pub(crate) use constants::Constants;
pub(crate) use program::*;
pub use program::{GraphId, Program, VariableId};
pub use trigger::{Channel, Reach, Timing, Trigger};

/// A graph given to the compiler still has errors.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} {id:?} has errors; see the problems that checking it found")]
#[non_exhaustive]
pub struct Unchecked {
    pub kind: String,
    pub id: String,
}

impl<W: World> Program<W> {
    /// Compiles graphs, each with what [`check`](crate::check) found for it under the same catalogue and schema.
    ///
    /// A graph's [`GraphId`] is its place in `sources`.
    #[doc(hidden)]
    pub fn compile(
        catalog: &Catalog<W>,
        schema: &Schema,
        sources: &[(Source<'_>, Checked)],
        content: W::Content,
    ) -> Result<Self, Unchecked> {
        let mut constants = Constants::new(schema.names.clone());
        let variables = schema.variables().map(|(name, lifetime, variable)| VariableCode {
            name: name.to_owned(),
            lifetime,
            ty: variable.ty(),
            start: constants.start_of(variable),
        });
        let mut program = Self {
            variables: variables.collect(),
            content,
            guard: limits::DEFAULT_GUARD,
            constants,
            ops: Vec::new(),
            questions: Default::default(),
            origins: Vec::new(),
            entries: Vec::new(),
            graphs: Vec::new(),
            functions: schema.functions().map(|_| FunctionCode::default()).collect(),
        };
        for (source, checked) in sources {
            let complete = (0..source.graph.nodes.len()).all(|node| checked.shape(node).is_some());
            if checked.has_errors() || !complete {
                return Err(Unchecked { kind: source.kind.to_string(), id: source.id.to_owned() });
            }
        }
        let library = inline::Library::new(catalog, schema, sources);
        for (source, checked) in sources {
            graph::compile(
                &library,
                &Scope { schema, source, entity_kinds: W::ENTITY_KINDS },
                checked,
                &mut program,
            );
        }
        Ok(program)
    }

    /// Sets how many steps a wave may take.
    #[doc(hidden)]
    pub fn with_guard(mut self, steps: u64) -> Self {
        self.guard = steps;
        self
    }
}
