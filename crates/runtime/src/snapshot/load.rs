//! Rebuilds an engine, running no logic and trusting nothing in the file.

use std::sync::Arc;

use super::SnapshotError;
use super::load_view::Resolver;
use super::shape::*;

use crate::compile::{EntryId, Exit, GraphId, Op, Program};
use crate::limits;
use crate::value::stored::Stored;
use crate::wave::{
    At, Delayed, Engine, Faulted, Frame, FrameKind, Job, JoinId, Joins, Offered, Parked, Path, State, Then,
};
use crate::world::World;

impl<W: World> Engine<W> {
    /// The engine that `snapshot` was taken from, with `world` as the game saved it.
    ///
    /// The program may have been patched, as long as no node, wire or setting has changed that paused or
    /// delayed work can get to.
    pub fn restore(
        program: Arc<Program<W>>,
        world: W,
        snapshot: &Snapshot<W::Task>,
    ) -> Result<Self, SnapshotError> {
        let mut engine = Self::new(Arc::clone(&program), world);
        let state = &mut engine.state;
        let resolver = Resolver::new(&program, &snapshot.graphs, snapshot.edition)?;
        resolver.variables(snapshot, &mut state.globals)?;
        for saved in &snapshot.delayed {
            state.delayed.push_back(resolver.delayed(saved)?);
        }
        for (ticket, node, view) in &snapshot.parked {
            let Parked { ticket, node, view } = resolver.parked(*ticket, node, view)?;
            state.globals.parked.push(ticket, node, &view);
        }
        if let Some(wave) = &snapshot.wave {
            resolver.wave(wave, state)?;
        }
        state.held.clone_from(&snapshot.held_gates);
        state.delayed_count = snapshot.delayed_count;
        state.secret_counts = snapshot.secret_counts.clone().into_iter().collect();
        state.presenter = snapshot.presenter;
        state.over = snapshot.over;
        state.faults = snapshot.faults;
        Ok(engine)
    }
}

fn mismatch<T>() -> Result<T, SnapshotError> {
    Err(SnapshotError::damaged("a path is paused in a way that its node cannot be"))
}

impl<W: World> Resolver<'_, W> {
    fn graph_of(&self, entry: EntryId) -> Option<GraphId> {
        Some(self.program.entry(entry).origin.graph)
    }

    fn delayed(&self, saved: &SavedDelayed) -> Result<Delayed, SnapshotError> {
        let mut view = Path::<()>::default();
        let node = self.node(self.graph_of(self.open_view(&mut view, &saved.view)?), &saved.node)?;
        let Op::Delay { needs_source, .. } = *self.program.op(node) else { return mismatch() };
        Ok(Delayed {
            trigger: self.trigger(&saved.trigger)?,
            node,
            turns: saved.turns.max(0),
            needs_source,
            view: view.words,
        })
    }

    fn parked(&self, ticket: u32, node: &str, saved: &SavedView) -> Result<Parked, SnapshotError> {
        let mut view = Path::<()>::default();
        let node = self.node(self.graph_of(self.open_view(&mut view, saved)?), node)?;
        if matches!(self.program.op(node), Op::Action) {
            Ok(Parked { ticket, node, view: view.words })
        } else {
            mismatch()
        }
    }

    fn wave(&self, saved: &SavedWave<W::Task>, state: &mut State<W>) -> Result<(), SnapshotError> {
        let mut paths = Vec::new();
        // The first join that a later path owns, and so the first that this one can be inside.
        let mut first_later = Vec::new();
        for path in &saved.paths {
            paths.push(self.path(path, &mut state.joins)?);
            first_later.push(state.joins.all.len());
        }
        for ((path, saved), first_later) in paths.iter_mut().zip(&saved.paths).zip(first_later) {
            let Some(inside) = saved.inside else { continue };
            if !(first_later..state.joins.all.len()).contains(&(inside as usize)) {
                return Err(SnapshotError::damaged("a path stands behind the pass that waits for it"));
            }
            path.join = Some(JoinId(inside));
            state.joins.get(JoinId(inside)).open += 1;
        }
        let mut paths = paths.into_iter();
        state.just_paused.extend(paths.by_ref().take(saved.running));
        state.path = paths.next().ok_or(SnapshotError::damaged("its wave has no running path"))?;
        state.paused_paths.extend(paths.rev());
        if !state.just_paused.is_empty()
            && matches!(state.path.at, At::Timer { .. } | At::Gate { .. } | At::Choice { .. })
        {
            return Err(SnapshotError::damaged("a pause is being served out of turn"));
        }
        state.queue = saved.queue.iter().map(|job| self.job(job)).collect::<Result<_, _>>()?;
        let offered = saved.offered.iter().filter_map(|(ticket, host, node)| {
            Some(Offered { ticket: *ticket, host: *host, entry: self.entry_at(self.loose(node)?)? })
        });
        state.offered = offered.collect();
        state.limiter.noted =
            saved.noted.iter().filter_map(|(node, count)| Some((self.loose(node)?, *count))).collect();
        state.limiter.blamed = saved.blamed.as_ref().and_then(|node| self.loose(node));
        // A damaged count must not let the wave run for ever.
        state.limiter.set_left(saved.steps_left.min(self.program.step_limit.max(limits::DEFAULT_STEP_LIMIT)));
        state.limiter.faulted = saved.faulted;
        if saved.faulted != Faulted::No {
            state.globals.listeners.set_muted(true);
        }
        state.buffers.scratch.reset(saved.work);
        state.in_wave = true;
        state.epoch = saved.epoch;
        state.credit = saved.credit.max(0);
        Ok(())
    }

    fn path(&self, saved: &SavedPath<W::Task>, joins: &mut Joins) -> Result<Path<W::Task>, SnapshotError> {
        let mut path = Path::default();
        let mut graph = None;
        if let Some(view) = &saved.view {
            graph = self.graph_of(self.open_view(&mut path, view)?);
        }
        for (index, frame) in saved.frames.iter().enumerate() {
            if graph.is_none() && index > 0 {
                return Err(SnapshotError::damaged("a frame has no run"));
            }
            let kind = self.frame(&frame.is, &mut path, &mut graph)?;
            let join = frame.waiting.as_ref().map(|_| joins.open());
            if let (Some(join), Some([writes])) = (join, frame.waiting.as_deref()) {
                self.open_view(&mut joins.get(join).writes, writes)?;
            }
            path.frames.push(Frame { kind, join, stop: frame.stop });
        }
        path.at = self.at(&saved.at, graph)?;
        path.epoch = saved.epoch;
        // The interpreter relies on these, and a save made by hand need not keep to them.
        let top = path.frames.last();
        let in_loop = matches!(
            top.map(|frame| frame.kind),
            Some(FrameKind::Loop { .. } | FrameKind::Foreach { .. } | FrameKind::While { .. })
        );
        let odd_join = path.frames.iter().any(|frame| {
            frame.join.is_some() && matches!(frame.kind, FrameKind::Sequence { waits: false, .. })
        });
        if odd_join || (path.at == At::Retest && !(in_loop && top.is_some_and(|frame| frame.join.is_none())))
        {
            return mismatch();
        }
        Ok(path)
    }

    /// Adds a frame's share to the path's lists, and moves `graph` to the view above it.
    fn frame(
        &self,
        saved: &SavedKind<W::Task>,
        path: &mut Path<W::Task>,
        graph: &mut Option<GraphId>,
    ) -> Result<FrameKind, SnapshotError> {
        let outer = path.base as u32;
        let top = path.words.len() as u32;
        let id = match saved {
            SavedKind::Jobs { then, jobs, view } => {
                let then = match self.at(then, *graph)? {
                    At::Node(node) => Then::Go(Exit::to(node)),
                    At::Again(node) => Then::Again(node),
                    _ => Then::Go(Exit::STOP),
                };
                let floor = path.pending.len() as u32;
                for job in jobs {
                    path.pending.push(self.job(job)?);
                }
                *graph = view
                    .as_ref()
                    .map(|view| self.open_view(path, view))
                    .transpose()?
                    .and_then(|entry| self.graph_of(entry));
                return Ok(FrameKind::Jobs { then, outer, top, floor });
            }
            SavedKind::Sequence { node, .. }
            | SavedKind::Loop { node, .. }
            | SavedKind::Foreach { node, .. }
            | SavedKind::While { node }
            | SavedKind::Call { node, .. } => node,
        };
        let node = self.node(*graph, id)?;
        Ok(match (saved, self.program.op(node)) {
            (&SavedKind::Sequence { next, .. }, &Op::Sequence { waits, .. }) => {
                FrameKind::Sequence { node, next, waits }
            }
            // The frame of an action that nested one of its exits.
            (&SavedKind::Sequence { next, .. }, Op::Action) => {
                FrameKind::Sequence { node, next, waits: true }
            }
            (&SavedKind::Loop { next, count, .. }, Op::Loop { .. }) => FrameKind::Loop { node, next, count },
            (SavedKind::While { .. }, Op::While { .. }) => FrameKind::While { node },
            (SavedKind::Foreach { next, items, .. }, &Op::Foreach { done, .. }) => {
                let start = path.items.len() as u32;
                if let Stored::Sequence(items) = self.stored(
                    items,
                    &self.program.collection_type(node),
                    &format!("the collection of {id:?}"),
                )? {
                    path.items.extend(items);
                }
                FrameKind::Foreach { node, next: *next, start, done }
            }
            (SavedKind::Call { view, .. }, Op::Call { function, .. }) => {
                let entry = self.open_view(path, view)?;
                if self.program.functions[*function].entry != Some(entry) {
                    return mismatch();
                }
                *graph = self.graph_of(entry);
                FrameKind::Call { node, outer, top }
            }
            _ => return mismatch(),
        })
    }

    fn at(&self, saved: &SavedAt, graph: Option<GraphId>) -> Result<At, SnapshotError> {
        let node = |id: &str, fits: fn(&Op<W>) -> bool| {
            self.node(graph, id)
                .and_then(|node| if fits(self.program.op(node)) { Ok(node) } else { mismatch() })
        };
        Ok(match saved {
            SavedAt::Node(id) => At::Node(self.node(graph, id)?),
            SavedAt::Again(id) => At::Again(node(id, |op| matches!(op, Op::Action))?),
            SavedAt::Retest => At::Retest,
            SavedAt::Return => At::Return,
            SavedAt::Timer(id, left) => {
                At::Timer { node: node(id, |op| matches!(op, Op::Timer { .. }))?, left: *left.max(&0) }
            }
            SavedAt::Gate(id, left) => {
                At::Gate { node: node(id, |op| matches!(op, Op::AwaitGate { .. }))?, left: *left.max(&0) }
            }
            SavedAt::Choice { node: id, open } => {
                At::Choice { node: node(id, |op| matches!(op, Op::Choice(_) | Op::Action))?, open: *open }
            }
        })
    }

    fn job(&self, saved: &SavedJob<W::Task>) -> Result<Job<W::Task>, SnapshotError> {
        Ok(match saved {
            SavedJob::Run(start) => self.start(start).map(|(entry, context)| Job::Run { entry, context })?,
            SavedJob::Task(task) => Job::Task(*task),
            SavedJob::Parked(ticket) => Job::Parked(*ticket),
            SavedJob::AfterPauses => Job::AfterPauses,
            SavedJob::Settle => Job::Settle,
            SavedJob::Finish => Job::Finish,
            SavedJob::Due(phase) => Job::Due(self.phase(phase)?),
            SavedJob::Fired { trigger, dropped } => {
                Job::Fired { trigger: self.trigger(trigger)?, dropped: *dropped }
            }
        })
    }
}
