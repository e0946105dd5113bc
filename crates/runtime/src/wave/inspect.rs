//! Read-only views of a wave in progress, for debuggers.

use super::{At, DelayedTrigger, Engine, FrameKind, Job, NodeId, NodeName, Path, RunId, entry_of, run_of};
use crate::compile::{Pc, SlotKey};
use crate::eval::Context;
use crate::value::{Entity, Value, Word, stored};
use crate::world::World;

/// What one output of a node holds, as a path sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PinValue {
    /// The node's id in its graph.
    pub node: String,
    /// The output's name.
    pub port: String,
    /// What it holds, or would give if it were read now.
    pub value: Value,
}

/// A delayed body that has not run yet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DelayedBody {
    /// Its registration.
    pub trigger: DelayedTrigger,
    /// The Delayed Trigger that registered it.
    pub node: NodeName,
    /// Boundaries still to pass.
    pub turns: i64,
}

/// What a path is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathState {
    /// It takes the next step.
    Running,
    /// It is paused for a time.
    Timer,
    /// It is paused at an animation gate.
    Gate,
    /// It is paused at a Choice.
    Choice,
    /// It waits for the paths before it.
    Behind,
}

/// One line of control.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathView {
    /// What it is doing.
    pub state: PathState,
    /// Whether it is running, or its pause is being served.
    pub has_the_turn: bool,
    /// The runs and calls that it is inside, outermost first.
    pub runs: Vec<RunView>,
    /// Runs that it will start before it goes on, next first, each with its host.
    pub starts_next: Vec<(NodeId, Entity)>,
}

/// A run or a function call in progress.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunView {
    /// Tells it from other runs of the same entry.
    pub id: RunId,
    /// The node that began it.
    pub entry: NodeId,
    /// The node that it is at, or goes on at.
    pub at: Option<NodeId>,
    /// What it is about.
    pub context: Context,
    /// Its graph's variables, by name.
    pub variables: Vec<(String, Value)>,
    /// The Sequences and loops that it is inside, outermost first, each with the steps or passes begun.
    pub frames: Vec<(NodeId, i64)>,
}

impl<W: World> Engine<W> {
    /// The node that will take the next step, or that the wave is paused at, and its run.
    pub fn position(&self) -> Option<(NodeId, RunId)> {
        let path = &self.state.path;
        Some((self.node_at(path.next_node().filter(|_| self.state.in_wave)?), run_of(*path.view().first()?)))
    }

    /// Every path of the wave: the one whose turn it is, then the others as they will be served.
    pub fn paths(&self) -> Vec<PathView> {
        self.paths_in_turn().enumerate().map(|(place, path)| self.view_of(path, place == 0)).collect()
    }

    /// The runs at the back of the wave, next first, each with its host.
    pub fn queued(&self) -> Vec<(NodeId, Entity)> {
        self.state.queue.iter().filter_map(|job| self.run_in(job)).collect()
    }

    /// The entry and answer nodes that are in play, each with its host.
    pub fn listeners(&self) -> impl Iterator<Item = (NodeId, Entity)> {
        self.state
            .globals
            .listeners
            .all()
            .map(|listener| (NodeId(self.program.entry(listener.entry).origin), listener.host))
    }

    /// The value of every data output in the innermost graph of one of the [`paths`](Self::paths).
    pub fn pin_values(&self, path: usize) -> Vec<PinValue> {
        let view = self.paths_in_turn().nth(path).map_or(&[][..], Path::view);
        let Some(&first) = view.first() else { return Vec::new() };
        let graph = self.program.graph(self.program.entry(entry_of(first)).origin.graph);
        // One question for them all, so that they share one limit on work.
        self.query_in(view, |eval| {
            let mut values = Vec::new();
            for probe in &graph.probes {
                let word = eval.word(&probe.expr);
                let Some((node, _)) = graph.nodes.get_index(probe.node as usize) else { break };
                // Once a limit has been met, the value is meaningless.
                if !eval.charge(1) {
                    break;
                }
                values.push(PinValue {
                    node: node.clone(),
                    port: probe.port.clone(),
                    value: eval.value(word, &probe.ty),
                });
            }
            values
        })
    }

    /// The delayed bodies, oldest first.
    pub fn delayed_bodies(&self) -> Vec<DelayedBody> {
        let name = |node| self.program.node_name(self.program.origin(node));
        let delayed = self.state.delayed.iter();
        delayed
            .map(|item| DelayedBody { trigger: item.trigger, node: name(item.node), turns: item.turns })
            .collect()
    }

    /// Roughly what a clone takes for its paths, queues, listeners and variables.
    pub fn heap_bytes(&self) -> usize {
        let state = &self.state;
        let of_path = |path: &Path<W::Task>| {
            let words = path.words.len() + path.items.len() + path.stamps.len();
            size_of_val(path)
                + words * size_of::<Word>()
                + size_of_val(&path.frames[..])
                + size_of_val(&path.pending[..])
        };
        let delayed = state.delayed.iter().map(|item| size_of_val(item) + size_of_val(&item.view[..]));
        let listeners = state.globals.listeners.all().map(size_of_val);
        let variables = state.globals.memory.all().count() * size_of::<[Word; 2]>()
            + size_of_val(state.globals.memory.heap());
        state.paths().map(of_path).chain(delayed).chain(listeners).sum::<usize>()
            + state.queue.len() * size_of::<Job<W::Task>>()
            + variables
    }

    fn paths_in_turn(&self) -> impl Iterator<Item = &Path<W::Task>> {
        let state = &self.state;
        state
            .in_wave
            .then_some(&state.path)
            .into_iter()
            .chain(&state.just_paused)
            .chain(state.paused_paths.iter().rev())
    }

    fn node_at(&self, node: Pc) -> NodeId {
        NodeId(self.program.origin(node))
    }

    fn run_in(&self, job: &Job<W::Task>) -> Option<(NodeId, Entity)> {
        let Job::Run { entry, context } = job else { return None };
        Some((NodeId(self.program.entry(*entry).origin), context.host))
    }

    fn view_of(&self, path: &Path<W::Task>, has_the_turn: bool) -> PathView {
        let run_at = |base: u32| path.words.get(base as usize..).and_then(|view| self.run_view(view));
        let mut runs = Vec::from_iter(run_at(0).filter(|_| path.is_split_off()));
        for frame in &path.frames {
            let at = match frame.kind {
                FrameKind::Jobs { then, .. } => At::from(then).node(),
                kind => kind.node(),
            };
            let begun = match frame.kind {
                FrameKind::Sequence { next, .. } | FrameKind::Foreach { next, .. } => Some(i64::from(next)),
                FrameKind::Loop { next, .. } => Some(next),
                // A While does not count its passes.
                FrameKind::While { .. } => Some(0),
                FrameKind::Call { .. } | FrameKind::Jobs { .. } => None,
            };
            if let Some(run) = runs.last_mut() {
                run.at = at.map(|node| self.node_at(node));
                run.frames.extend(run.at.zip(begun));
            }
            if let FrameKind::Call { top, .. } | FrameKind::Jobs { top, .. } = frame.kind {
                runs.extend(run_at(top));
            }
        }
        if let (Some(run), Some(node)) = (runs.last_mut(), path.next_node()) {
            run.at = Some(self.node_at(node));
        }
        let state = match path.at {
            At::Timer { .. } => PathState::Timer,
            At::Gate { .. } => PathState::Gate,
            At::Choice { .. } => PathState::Choice,
            _ if has_the_turn => PathState::Running,
            _ => PathState::Behind,
        };
        PathView {
            state,
            has_the_turn,
            runs,
            starts_next: path.pending.iter().rev().filter_map(|job| self.run_in(job)).collect(),
        }
    }

    fn run_view(&self, view: &[Word]) -> Option<RunView> {
        let first = *view.first()?;
        let names = self.program.names();
        let origin = self.program.entry(entry_of(first)).origin;
        let variables = self.program.graph(origin.graph).slots.iter().filter_map(|(key, (slot, ty))| {
            let SlotKey::Variable(name) = key else { return None };
            let word = *view.get(slot.index as usize)?;
            let value = match ty.is_sequence() {
                true => Value::of_sequence(stored::read(view, word), ty, names),
                false => Value::of_scalar(word, ty, names),
            };
            Some((name.clone(), value))
        });
        let context = Context::of_view(view);
        let variables = variables.collect();
        Some(RunView {
            id: run_of(first),
            entry: NodeId(origin),
            at: None,
            context,
            variables,
            frames: Vec::new(),
        })
    }
}
