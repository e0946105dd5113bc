//! What a debugger is told besides the game's events. None of it is worked out unless it is asked for.

use super::{Event, NodeName, Wave, run_of};
use crate::compile::{EntryId, Origin, Program};
use crate::eval::{Eval, Scratch};
use crate::value::Entity;
use crate::world::World;

/// A node of one compiled program. [`Program::name_of`] gives the ids that last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(pub(crate) Origin);

/// Tells a battle's runs and calls apart. It is not saved: runs that were loaded share the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId(pub(crate) u32);

/// Something that happened to an entry node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// The entry node.
    pub entry: NodeId,
    /// The entity whose graph holds it.
    pub host: Entity,
    /// What happened.
    pub kind: TraceKind,
}

/// What a [`Trace`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceKind {
    /// A run of it was set off, by another run or by the game itself.
    Raised {
        /// The run that set it off, if any.
        by: Option<RunId>,
        /// It goes to the back of the wave.
        queued: bool,
    },
    /// Its event came, but its filters or its condition did not hold.
    Declined,
    /// Its turn came, but its host had gone, the battle was over, or a limit had stopped the wave.
    Skipped,
    /// A run of it began.
    Started(RunId),
    /// A delayed body began, as a run of its own.
    Resumed(RunId),
    /// A parked run went on, as a run of its own.
    TakenUp(RunId),
}

impl<W: World> Program<W> {
    /// The ids that a node has in its file. `None` for a node of another program.
    pub fn name_of(&self, NodeId(origin): NodeId) -> Option<NodeName> {
        (origin.graph.index() < self.graphs.len()).then(|| self.node_name(origin))
    }

    /// Undoes [`name_of`](Self::name_of). A definition's former id will do.
    pub fn find_node(&self, name: &NodeName) -> Option<NodeId> {
        let graph = self.find_graph(&name.kind, &name.definition)?;
        Some(NodeId(Origin { graph, node: self.graph(graph).nodes.get_index_of(&name.node)? as u32 }))
    }
}

impl<W: World> Wave<'_, W> {
    /// Works something out for a debugger, and tells it. Does nothing unless the wave is being traced.
    #[inline(always)]
    pub fn annotate(&mut self, note: impl FnOnce(&mut Eval<'_, W>) -> W::Event) {
        if self.state.buffers.tracing {
            self.reborrow().add_note(note);
        }
    }

    #[cold]
    #[inline(never)]
    fn add_note(&mut self, note: impl FnOnce(&mut Eval<'_, W>) -> W::Event) {
        // Work done for a watcher must not count against the wave's limit.
        let state = &*self.state;
        let scratch = &mut Scratch::default();
        scratch.reset(0);
        let note = note(&mut Eval {
            program: self.program,
            globals: &state.globals,
            scratch,
            view: state.path.view(),
        });
        self.emit(|| note);
    }

    #[inline(always)]
    pub(super) fn trace(
        &mut self,
        entry: EntryId,
        host: Entity,
        kind: impl FnOnce(Option<RunId>) -> TraceKind,
    ) {
        if self.state.buffers.tracing {
            self.reborrow().add_trace(entry, host, kind);
        }
    }

    #[cold]
    #[inline(never)]
    fn add_trace(&mut self, entry: EntryId, host: Entity, kind: impl FnOnce(Option<RunId>) -> TraceKind) {
        let kind = kind(self.state.path.view().first().map(|&first| run_of(first)));
        let trace = Trace { entry: NodeId(self.program.entry(entry).origin), host, kind };
        self.state.emit(|_| Event::Trace(trace));
    }
}
