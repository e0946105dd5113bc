//! Starts reactions, nested runs and the world's tasks, one after another.

use super::{At, Event, Faulted, Frame, FrameKind, Halt, Job, RunId, Then, TraceKind, Wave, first_word};
use crate::compile::{EntryCode, EntryId, Exit};
use crate::eval::Context;
use crate::limits::{self, Limit};
use crate::value::Entity;
use crate::world::World;

impl<W: World> Wave<'_, W> {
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
                    self.perform(|wave| W::run_task(wave, task));
                }
                Job::Settle if self.state.just_paused.is_empty() && self.state.queue.is_empty() => {
                    self.state.path.pending.truncate(rest)
                }
                Job::Finish if self.state.just_paused.is_empty() && self.state.queue.is_empty() => {
                    self.finish();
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
            Job::Parked(ticket) => self.start_parked(ticket),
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
            Job::AfterPauses | Job::Run { .. } | Job::Task(_) => {}
        }
    }

    /// Starts or skips the run that is the next pending job.
    #[inline(always)]
    fn start_run(&mut self, id: EntryId, host: Entity) -> Option<Exit> {
        let entry = self.program.entry(id);
        let state = &*self.state;
        // `|` and not `||`, so that three flags take one branch.
        let is_usual = state.limiter.faulted == Faulted::No
            && !(state.over | state.buffers.tracing | state.limiter.is_watching())
            && (host.is_none() || state.globals.world.is_alive(host));
        if is_usual { Some(self.open_run(id, entry).0) } else { self.reborrow().start_unusual_run(id) }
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
    #[inline(always)]
    fn perform(&mut self, task: impl FnOnce(&mut Wave<'_, W>) -> Result<(), Halt>) {
        let floor = self.state.path.pending.len();
        self.state.buffers.scratch.begin_step();
        self.state.buffers.raised_from = floor;
        if let Err(Halt(limit)) = task(&mut self.reborrow()) {
            self.state.buffers.scratch.fail(limit);
        }
        self.state.path.put_in_order(floor);
    }

    /// The `Finish` job stays for as long as the world finds more to do.
    #[inline(always)]
    fn finish(&mut self) {
        let before = self.state.path.pending.len();
        self.perform(|wave| {
            W::wave_quiet(wave);
            Ok(())
        });
        if self.state.path.pending.len() == before && self.state.queue.is_empty() {
            self.state.path.pending.pop();
        }
    }
}
