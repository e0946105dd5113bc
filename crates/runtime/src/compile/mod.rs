//! Turns checked graphs into one flat program in which names have become indices.

mod build;
mod constants;

mod fusion;
mod graph;
mod inline;
mod looks;
mod outline;
mod program;
mod secrets;
mod trial;
mod trigger;
mod wiring;

use crate::catalog::{Catalog, UndeclaredPort};
use crate::check::{Checked, Schema, Scope, Source};
use crate::limits;
use crate::world::World;
pub(crate) use build::CHARGED_COST;
pub use build::{Build, Exit, Kept, Output};
pub(crate) use constants::Constants;
pub(crate) use fusion::Assignment;
pub use looks::KnownTo;
pub(crate) use outline::fnv;
pub(crate) use outline::{Extent, Outline};
pub(crate) use program::*;
pub use program::{GraphId, Program, VariableId};
pub(crate) use secrets::{Asker, Picking, Secret, Source as SecretSource};
pub(crate) use trial::undeclared_ports;
pub use trigger::{Channel, Reach, Timing, Trigger};
pub(crate) use wiring::{Touches, Wiring};

/// Why graphs could not be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// A graph given to the compiler still has errors.
    #[error("{kind} {id:?} has errors; see the problems that checking it found")]
    HasErrors {
        /// The kind of definition.
        kind: String,
        /// Its id.
        id: String,
    },
    /// Only with a catalogue from [`Catalog::try_new`].
    #[error(transparent)]
    UndeclaredPort(UndeclaredPort),
}

impl<W: World> Program<W> {
    /// Compiles graphs, each with what [`check`](crate::check) found for it under the same catalogue and schema.
    ///
    /// A graph's [`GraphId`] is its place in `sources`.
    pub fn compile(
        catalog: &Catalog<W>,
        schema: &Schema,
        sources: &[(Source<'_>, Checked)],
        content: W::Content,
    ) -> Result<Self, CompileError> {
        for (source, checked) in sources {
            let complete = (0..source.graph.nodes.len()).all(|node| checked.shape(node).is_some());
            if checked.has_errors() || !complete {
                return Err(CompileError::HasErrors {
                    kind: source.kind.to_string(),
                    id: source.id.to_owned(),
                });
            }
        }
        let mut program = Self::empty(schema, content);
        let compilation = inline::Compilation::new(catalog, schema, sources);
        let mut marks = Vec::new();
        for (source, checked) in sources {
            let scope = Scope { schema, source, entity_kinds: W::ENTITY_KINDS };
            marks.push(graph::compile(&compilation, &scope, checked, &mut program));
        }
        program.note_looks(sources, &marks);
        match compilation.into_undeclared_ports().pop_first() {
            Some(port) if catalog.is_strict => Err(CompileError::UndeclaredPort(port)),
            _ => Ok(program),
        }
    }

    /// A program with the schema's variables and functions, and no graph yet.
    fn empty(schema: &Schema, content: W::Content) -> Self {
        let mut constants = Constants::new(schema.names.clone());
        let variables = schema.variables().map(|(name, lifetime, variable)| VariableCode {
            name: name.to_owned(),
            lifetime,
            ty: variable.ty(),
            start: constants.start_of(variable),
        });
        Self {
            variables: variables.collect(),
            content,
            step_limit: limits::DEFAULT_STEP_LIMIT,
            edition: 0,
            former_variables: schema.former_variables.clone(),
            constants,
            ops: Vec::new(),
            steps: Vec::new(),
            questions: Default::default(),
            askers: Default::default(),
            origins: Vec::new(),
            wirings: Vec::new(),
            entries: Vec::new(),
            graphs: Vec::new(),
            functions: schema.functions().map(|_| FunctionCode::default()).collect(),
        }
    }

    /// Sets its [edition](Self::edition).
    pub fn with_edition(mut self, edition: u32) -> Self {
        self.edition = edition;
        self
    }

    /// Sets how many steps a wave may take.
    pub fn with_step_limit(mut self, steps: u64) -> Self {
        self.step_limit = steps;
        self
    }
}
