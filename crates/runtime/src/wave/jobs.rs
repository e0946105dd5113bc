//! Starts reactions, nested runs and the world's tasks, one after another.

use super::path::run_bits;
use super::{At, Event, Faulted, Frame, FrameKind, Halt, Job, RunId, Then, TraceKind, Wave, first_word};
use crate::compile::{Channel, EntryCode, EntryId, Exit, GraphId, LoneRun};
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
        let is_called =
            |run: &&LoneRun| run.channel == channel && run.topic.is_none_or(|topic| topic == context.topic());
        // A lone run that would be the next job needs no place on the list.
        if let Some(code) = code
            && let Some(lone) = code.lone_runs.iter().find(is_called)
            && !self.is_interrupted()
            && self.state.buffers.scratch.limit_met.is_none()
            && self.can_start_plainly(context.host)
        {
            let run = self.state.next_run();
            let path = &mut self.state.path;
            path.open_view(context.header(lone.first_word | run_bits(run)), code.fresh_view());
            path.at = At::Node(lone.start);
            // The last job is next, so these are in order as they are.
            if let Sequel::Task(task) | Sequel::TaskOnceSettled(task) = sequel {
                path.pending.push(Job::Task(task));
            }
            if let Sequel::TaskOnceSettled(_) = sequel {
                path.pending.push(Job::Settle);
            }
            return;
        }
        std::hint::cold_path();
        self.reborrow().list_call(graph, channel, *context);
        if matches!(sequel, Sequel::TaskOnceSettled(_)) {
            self.settle();
        }
        if let Sequel::Task(task) | Sequel::TaskOnceSettled(task) = sequel {
            self.then(task);
        }
    }

    #[inline(never)]
    fn list_call(mut self, graph: GraphId, channel: Channel, context: Context) {
        self.call(graph, channel, &context);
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
    pub(super) fn next_job(&mut self, floor: usize) -> Option<Exit> {
        loop {
            let path = &mut self.state.path;
            if path.pending.len() <= floor {
                let FrameKind::Jobs { then, .. } = path.frames.pop()?.kind else { return None };
                return match then {
                    Then::Go(exit) => Some(path.go(exit)),
                    Then::Again(node) => {
                        path.at = At::Again(node);
                        None
                    }
                };
            }
            let rest = path.pending.len() - 1;
            // The commonest job is tested for first, which is quicker than a jump among them all.
            if let Job::Task(task) = path.pending[rest] {
                path.pending.truncate(rest);
                if let Some(start) = self.begin_task(|wave| W::run_task(wave, task)) {
                    return Some(start);
                }
                self.state.path.put_in_order(rest);
                if self.state.buffers.scratch.limit_met.is_some() {
                    return None;
                }
                continue;
            }
            match path.pending[rest] {
                // The job stays on the list until its context has been copied into the new view.
                Job::Run { entry, context: Context { host, .. } } => return self.start_run(entry, host),
                Job::Settle if self.state.just_paused.is_empty() && self.state.queue.is_empty() => {
                    self.state.path.pending.truncate(rest)
                }
                Job::Finish if self.state.just_paused.is_empty() && self.state.queue.is_empty() => {
                    let start = self.begin_task(|wave| {
                        W::wave_quiet(wave);
                        Ok(())
                    });
                    if start.is_some() {
                        return start;
                    }
                    if self.is_all_done() {
                        self.end_wave_at_rest();
                        return None;
                    }
                    self.reborrow().go_on_finishing(rest);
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
        // `|` and not `||`, so that three flags take one branch. Paid steps are never watched by the limiter.
        let is_unusual = (state.limiter.faulted != Faulted::No) | state.over | state.buffers.tracing;
        if is_unusual || state.limiter.paid == 0 {
            return crate::rarely(false);
        }
        host.is_none() || state.globals.world.is_alive(host)
    }

    #[inline(always)]
    fn open_run(&mut self, id: EntryId, entry: &EntryCode<W>) -> (Exit, RunId) {
        let run = self.state.next_run();
        let path = &mut self.state.path;
        path.go(entry.start);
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

    /// Runs a piece of the world's own procedure. Gives the start of the run that it has begun, if any.
    /// Otherwise the jobs that it has raised have yet to be put in order.
    #[inline(always)]
    fn begin_task(&mut self, task: impl FnOnce(&mut Wave<'_, W>) -> Result<(), Halt>) -> Option<Exit> {
        self.state.buffers.scratch.begin_step();
        self.state.buffers.raised_from = self.state.path.pending.len();
        if let Err(Halt(limit)) = task(&mut self.reborrow()) {
            self.state.buffers.scratch.fail(limit);
        }
        if let At::Node(start) = self.state.path.at { Some(Exit::to(start)) } else { None }
    }

    /// The `Finish` job at this place stays for as long as the world finds more to do.
    #[inline(never)]
    fn go_on_finishing(self, place: usize) {
        let path = &mut self.state.path;
        path.put_in_order(place + 1);
        if path.pending.len() == place + 1 && self.state.queue.is_empty() {
            path.pending.truncate(place);
        }
    }

    /// Whether a `Finish` job, and the frame that runs it, are all that is left of the wave.
    #[inline(always)]
    fn is_all_done(&self) -> bool {
        let state = &*self.state;
        state.path.pending.len() == 1
            && state.path.frames.len() == 1
            && state.queue.len() | state.paused_paths.len() | state.just_paused.len() == 0
            && state.path.join.is_none()
            && state.buffers.scratch.limit_met.is_none()
    }

    /// The usual end of a wave. It leaves the path just as the next wave needs it, unless the path has ever split.
    #[inline(always)]
    fn end_wave_at_rest(&mut self) {
        self.state.buffers.is_path_ready = self.state.path.epoch == 0;
        self.end_wave();
    }
}
