//! Starts reactions, nested runs and the world's tasks, one after another.

use super::{At, Event, Faulted, Frame, FrameKind, Halt, Job, Then, TraceKind, Wave, first_word};
use crate::compile::{EntryId, Exit};
use crate::eval::Context;
use crate::limits::{self, Limit};
use crate::world::World;

impl<W: World> Wave<'_, W> {
    /// Makes the path run the jobs that an action has just added above `floor`, then go on at `then`.
    pub(super) fn run_raised(&mut self, floor: usize, then: Then) {
        let path = &mut self.state.path;
        path.pending[floor..].reverse();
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
        if path.frames.len() > limits::DEPTH
            || path.pending.len() > limits::LIST
            || path.words.len() > limits::VIEW_WORDS
        {
            self.state.work.scratch.fail(Limit::Depth);
        }
    }

    #[inline]
    pub(super) fn next_job(&mut self, then: Then, outer: u32, top: u32, floor: usize) {
        let path = &mut self.state.path;
        path.close_view(outer, top);
        let Some(job) = (if path.pending.len() > floor { path.pending.pop() } else { None }) else {
            path.frames.pop();
            path.at = then.into();
            return;
        };
        match job {
            Job::Run { entry, context } => self.start_run(entry, &context),
            Job::Task(task) => self.perform(|wave| W::run_task(wave, task)),
            Job::Fired { trigger, dropped } => {
                self.state.emit(|_| {
                    if dropped { Event::DelayedCancelled(trigger) } else { Event::DelayedFired(trigger) }
                });
            }
            _ if !self.state.fresh.is_empty() => {
                self.state.path.pending.push(job);
                self.suspend();
            }
            Job::AfterPauses => {}
            Job::Due(phase) => self.start_due(phase),
            Job::Settle | Job::Finish => match self.state.queue.pop_front() {
                Some(queued) => self.state.path.pending.extend([job, queued]),
                None if matches!(job, Job::Finish) => self.finish(),
                None => {}
            },
        }
    }

    #[inline]
    fn start_run(&mut self, id: EntryId, context: &Context) {
        let (entry, state) = (self.program.entry(id), &mut *self.state);
        let essential = entry.trigger.essential;
        let allowed = match state.guard.faulted {
            Faulted::No => essential || !state.over,
            Faulted::Effects => essential,
            Faulted::Rules => false,
        };
        let present = context.host.is_none() || state.board.world.is_alive(context.host);
        if allowed && (present || self.eval().within(context, |eval| eval.get(&entry.trigger.outlives_host)))
        {
            let state = &mut *self.state;
            let run = state.next_run();
            state.path.open_view(
                &context.header(first_word(id, essential, run)),
                &self.program.graph(entry.origin.graph).template,
            );
            state.path.at = entry.start.into();
            if state.guard.is_watching() {
                state.guard.note(entry.origin);
            }
            self.trace(id, context.host, |_| TraceKind::Started(run));
        } else {
            self.trace(id, context.host, |_| TraceKind::Skipped);
        }
    }

    /// Runs a piece of the world's own procedure. What it raises joins the present frame.
    #[inline]
    fn perform(&mut self, task: impl FnOnce(&mut Self) -> Result<(), Halt>) {
        let floor = self.state.path.pending.len();
        self.state.work.scratch.begin_step();
        self.state.work.raised_from = floor;
        if let Err(Halt(limit)) = task(self) {
            self.state.work.scratch.fail(limit);
        }
        self.state.path.pending[floor..].reverse();
    }

    fn finish(&mut self) {
        let before = self.state.path.pending.len();
        self.state.path.pending.push(Job::Finish);
        self.perform(|wave| {
            W::wave_quiet(wave);
            Ok(())
        });
        if self.state.path.pending.len() == before + 1 && self.state.queue.is_empty() {
            self.state.path.pending.pop();
        }
    }
}
