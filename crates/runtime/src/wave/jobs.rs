//! Starts reactions, nested runs and the world's tasks, one after another.

use super::{At, Event, Faulted, Frame, FrameKind, Halt, Job, RunId, Then, TraceKind, Wave, first_word};
use crate::compile::{Channel, EntryCode, EntryFilter, EntryId, Exit, GraphId};
use crate::eval::Context;
use crate::limits::{self, Limit};
use crate::value::Entity;
use crate::world::World;

/// What follows the runs that a task [ends by calling](Wave::end_with_call).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sequel<T> {
    /// The task has no more to do.
    Nothing,
    /// As [`Wave::then`].
    Task(T),
    /// As [`Wave::settle`], and then [`Wave::then`].
    TaskOnceSettled(T),
}

impl<W: World> Wave<'_, W> {
    /// As [`call`](Self::call) and then the sequel, but quicker. It must be the last thing that
    /// [`World::run_task`] or [`World::wave_quiet`] does, since the run may have begun when it returns.
    #[inline(always)]
    pub fn end_with_call(
        &mut self,
        graph: GraphId,
        channel: Channel,
        context: &Context,
        sequel: Sequel<W::Task>,
    ) {
        let code = self.program.graphs.get(graph.index());
        let is_called = |filter: &&EntryFilter| {
            filter.channel == channel && filter.topic.is_none_or(|topic| topic == context.topic())
        };
        // A lone run that would be the next job needs no place on the list.
        if let Some(code) = code
            && let Some(&EntryFilter { entry, lone_start: Some(start), is_essential, .. }) =
                code.entry_filters.iter().find(is_called)
            && !self.is_interrupted()
            && self.state.buffers.scratch.limit_met.is_none()
            && self.can_start_plainly(context.host)
        {
            let run = self.state.next_run();
            let path = &mut self.state.path;
            path.open_view(context.header(first_word(entry, is_essential, run)), code.fresh_view());
            path.at = At::Node(start);
            // The last job is next, so these are in order as they are.
            match sequel {
                Sequel::Nothing => return,
                Sequel::Task(task) => path.pending.push(Job::Task(task)),
                Sequel::TaskOnceSettled(task) => {
                    path.pending.push(Job::Task(task));
                    path.pending.push(Job::Settle);
                }
            }
            return;
        }
        self.reborrow().list_call(graph, channel, *context, sequel);
    }

    #[inline(never)]
    fn list_call(&mut self, graph: GraphId, channel: Channel, context: Context, sequel: Sequel<W::Task>) {
        self.call(graph, channel, &context);
        if matches!(sequel, Sequel::TaskOnceSettled(_)) {
            self.settle();
        }
        if let Sequel::Task(task) | Sequel::TaskOnceSettled(task) = sequel {
            self.then(task);
        }
    }

    /// Makes the path run the jobs that an action has just added above `floor`, then go on at `then`.
    #[inline(always)]
    pub(super) fn run_raised(&mut self, floor: usize, then: Then) {
        let path = &mut self.state.path;
        path.put_in_order(floor);
        path.at = At::Return;
        // A run's last action hands its jobs to the frame beneath, so chains of triggers stay flat.
        let is_last = then == Then::Go(Exit::STOP)
            && matches!(path.frames.last(), Some(Frame { kind: FrameKind::Jobs { .. }, join: None, .. }));
        if !is_last {
            path.push(FrameKind::Jobs {
                then,
                outer: path.base as u32,
                top: path.words.len() as u32,
                floor: floor as u32,
            });
        }
        if path.frames.len() > limits::FRAMES
            || path.pending.len() > limits::LIST
            || path.words.len() > limits::VIEW_WORDS
        {
            self.state.buffers.scratch.fail(Limit::Depth);
        }
    }

    /// Works through the frame's jobs until one opens a run, or none is left.
    #[inline(always)]
    pub(super) fn next_job(&mut self, then: Then, outer: u32, top: u32, floor: usize) -> Option<Exit> {
        self.state.path.close_view(outer, top);
        loop {
            let path = &mut self.state.path;
            if path.pending.len() <= floor {
                path.frames.pop();
                path.at = then.into();
                return if let Then::Go(exit) = then { Some(exit) } else { None };
            }
            let rest = path.pending.len() - 1;
            match path.pending[rest] {
                // The job stays on the list until its context has been copied into the new view.
                Job::Run { entry, context: Context { host, .. } } => return self.start_run(entry, host),
                Job::Task(task) => {
                    path.pending.truncate(rest);
                    if let Some(start) = self.perform(|wave| W::run_task(wave, task)) {
                        return Some(start);
                    }
                }
                Job::Settle if self.state.just_paused.is_empty() && self.state.queue.is_empty() => {
                    self.state.path.pending.truncate(rest)
                }
                Job::Finish if self.state.just_paused.is_empty() && self.state.queue.is_empty() => {
                    if let Some(start) = self.finish() {
                        return Some(start);
                    }
                    let state = &*self.state;
                    // The usual end of a wave, which saves unwinding the last frame.
                    let is_all_done = state.path.pending.is_empty()
                        && state.path.frames.len() == 1
                        && state.path.join.is_none()
                        && state.paused_paths.is_empty()
                        && state.just_paused.is_empty();
                    if is_all_done && state.buffers.scratch.limit_met.is_none() {
                        self.reborrow().end_wave();
                        return None;
                    }
                }
                Job::Parked(ticket) => {
                    path.pending.truncate(rest);
                    self.reborrow().start_parked(ticket);
                    return None;
                }
                job => {
                    path.pending.truncate(rest);
                    self.reborrow().rare_job(job);
                    return None;
                }
            }
            if self.state.buffers.scratch.limit_met.is_some() {
                return None;
            }
        }
    }

    #[inline(never)]
    fn rare_job(&mut self, job: Job<W::Task>) {
        match job {
            Job::Fired { trigger, dropped } => self.tell(|| {
                if dropped { Event::DelayedCancelled(trigger) } else { Event::DelayedFired(trigger) }
            }),
            // The remaining jobs wait for the paths that have just paused, so this path lines up behind them.
            _ if !self.state.just_paused.is_empty() => {
                self.state.path.pending.push(job);
                self.suspend();
            }
            Job::Due(phase) => self.start_due(phase),
            Job::Settle | Job::Finish => {
                // The job goes back beneath the queued run, to look at the queue again afterwards.
                if let Some(queued) = self.state.queue.pop_front() {
                    self.state.path.pending.extend([job, queued]);
                }
            }
            Job::AfterPauses | Job::Run { .. } | Job::Task(_) | Job::Parked(_) => {}
        }
    }

    /// Starts or skips the run that is the next pending job.
    #[inline(always)]
    fn start_run(&mut self, id: EntryId, host: Entity) -> Option<Exit> {
        let entry = self.program.entry(id);
        if self.can_start_plainly(host) {
            Some(self.open_run(id, entry).0)
        } else {
            self.reborrow().start_unusual_run(id)
        }
    }

    /// Whether a run of this host is sure to start, with nobody to tell.
    #[inline(always)]
    fn can_start_plainly(&self, host: Entity) -> bool {
        let state = &*self.state;
        // `|` and not `||`, so that three flags take one branch.
        state.limiter.faulted == Faulted::No
            && !(state.over | state.buffers.tracing | state.limiter.is_watching())
            && (host.is_none() || state.globals.world.is_alive(host))
    }

    #[inline(always)]
    fn open_run(&mut self, id: EntryId, entry: &EntryCode<W>) -> (Exit, RunId) {
        let run = self.state.next_run();
        let path = &mut self.state.path;
        path.at = entry.start.into();
        path.open_pending(
            first_word(id, entry.trigger.essential, run),
            self.program.graph(entry.origin.graph).fresh_view(),
        );
        (entry.start, run)
    }

    #[inline(never)]
    fn start_unusual_run(&mut self, id: EntryId) -> Option<Exit> {
        let entry = self.program.entry(id);
        let state = &mut *self.state;
        let Some(&Job::Run { context, .. }) = state.path.pending.last() else { return None };
        let allowed = match state.limiter.faulted {
            Faulted::No => entry.trigger.essential || entry.trigger.outlives_battle || !state.over,
            Faulted::Effects => entry.trigger.essential,
            Faulted::Rules => false,
        };
        let present = context.host.is_none() || state.globals.world.is_alive(context.host);
        if allowed && (present || self.eval().within(&context, |eval| eval.get(&entry.trigger.outlives_host)))
        {
            let (start, run) = self.open_run(id, entry);
            if self.state.limiter.is_watching() {
                self.state.limiter.note(entry.origin);
            }
            self.trace(id, context.host, |_| TraceKind::Started(run));
            present.then_some(start)
        } else {
            self.state.path.pending.pop();
            self.trace(id, context.host, |_| TraceKind::Skipped);
            None
        }
    }

    /// Runs a piece of the world's own procedure. What it raises joins the present frame.
    /// Gives the start of the run that it has begun, if any.
    #[inline(always)]
    fn perform(&mut self, task: impl FnOnce(&mut Wave<'_, W>) -> Result<(), Halt>) -> Option<Exit> {
        let floor = self.state.path.pending.len();
        self.state.buffers.scratch.begin_step();
        self.state.buffers.raised_from = floor;
        if let Err(Halt(limit)) = task(&mut self.reborrow()) {
            self.state.buffers.scratch.fail(limit);
        }
        if let At::Node(start) = self.state.path.at {
            return Some(Exit::to(start));
        }
        self.state.path.put_in_order(floor);
        None
    }

    /// The `Finish` job stays for as long as the world finds more to do.
    #[inline(always)]
    fn finish(&mut self) -> Option<Exit> {
        let before = self.state.path.pending.len();
        let start = self.perform(|wave| {
            W::wave_quiet(wave);
            Ok(())
        });
        if start.is_none() && self.state.path.pending.len() == before && self.state.queue.is_empty() {
            self.state.path.pending.pop();
        }
        start
    }
}
