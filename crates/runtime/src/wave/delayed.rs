//! Rule 8: bodies that wait for a later phase.

use super::{DelayedTrigger, Event, Faulted, Halt, Job, TraceKind, Wave, entry_of, first_word};
use crate::compile::{Op, Pc};
use crate::eval::Context;
use crate::limits::{self, Limit};
use crate::value::Word;
use crate::world::World;

/// A registered body, with its own copy of the view.
#[derive(Debug)]
pub(crate) struct Delayed {
    pub(crate) trigger: DelayedTrigger,
    pub(crate) node: Pc,
    /// Boundaries still to pass. At 0 it is due.
    pub(crate) turns: i64,
    /// It is cancelled if its source dies.
    pub(crate) needs_source: bool,
    pub(crate) view: Vec<Word>,
}

impl<W: World> Wave<'_, W> {
    /// Counts a boundary, one of [`World::PHASES`] by its place. Call it before raising the
    /// boundary's event, so that a body registered by one of its triggers waits for the next.
    #[inline]
    pub fn count_boundary(&mut self, phase: usize) {
        if self.state.delayed.is_empty() {
            return;
        }
        for item in self.state.delayed.iter_mut().filter(|item| item.trigger.phase == phase) {
            item.turns = item.turns.saturating_sub(1).max(0);
        }
    }

    /// Schedules the bodies that the boundary made due, each to its very end before the next.
    pub fn run_due(&mut self, phase: usize) {
        if !self.state.delayed.is_empty() && phase < W::PHASES.len() {
            self.state.path.pending.extend([Job::Settle, Job::Due(phase)]);
        }
    }

    /// Cancels the delayed bodies that depend on a source that is now dead. Call it after a death.
    pub fn note_deaths(&mut self) {
        self.cancel_delayed(|world, item| item.needs_source && !world.is_alive(item.trigger.source));
    }

    pub(super) fn cancel_delayed(&mut self, is_cancelled: impl Fn(&W, &Delayed) -> bool) {
        let state = &mut *self.state;
        state.delayed.retain_mut(|item| {
            let cancelled = is_cancelled(&state.globals.world, item);
            if cancelled {
                state.buffers.spare_views.push(std::mem::take(&mut item.view));
                if let Some(events) = &mut state.buffers.events {
                    events.push(Event::DelayedCancelled(item.trigger));
                }
            }
            !cancelled
        });
    }

    pub(super) fn register_delayed(
        &mut self,
        node: Pc,
        turns: i64,
        phase: usize,
        needs_source: bool,
    ) -> Result<(), Halt> {
        let state = &mut *self.state;
        let world = &state.globals.world;
        let view = state.path.view();
        let Context { source, target, card, .. } = Context::of_view(view);
        if state.over || (needs_source && !world.is_alive(source)) {
            return Ok(());
        }
        if state.delayed.len() >= limits::WAITING
            || state.delayed.len().saturating_mul(view.len()) > limits::VIEW_WORDS
        {
            return Err(Halt(Limit::Waiting));
        }
        state.delayed_count = state.delayed_count.wrapping_add(1);
        let trigger = DelayedTrigger {
            id: state.delayed_count,
            source,
            target,
            card,
            card_definition: world.graph_of(card),
            phase,
        };
        let mut copy = state.buffers.spare_views.pop().unwrap_or_default();
        view.clone_into(&mut copy);
        state.delayed.push_back(Delayed { trigger, node, turns, needs_source, view: copy });
        state.emit(|_| Event::DelayedScheduled(trigger));
        Ok(())
    }

    pub(super) fn start_due(&mut self, phase: usize) {
        let state = &mut *self.state;
        let due = state.delayed.iter().position(|item| item.trigger.phase == phase && item.turns == 0);
        let Some(Delayed { trigger, node, needs_source, view, .. }) =
            due.and_then(|due| state.delayed.remove(due))
        else {
            return;
        };
        let dropped = state.limiter.faulted != Faulted::No
            || (needs_source && !state.globals.world.is_alive(trigger.source));
        // The last job is next: after this body comes its announcement, and then the next body that is due.
        state.path.pending.extend([Job::Due(phase), Job::Fired { trigger, dropped }]);
        if !dropped && let Op::Delay { body, .. } = self.program.op(node) {
            state.path.base = state.path.words.len();
            state.path.words.extend_from_slice(&view);
            state.path.at = (*body).into();
            // A delayed body is an effect, even when the rules registered it.
            let entry = entry_of(view[0]);
            let run = state.next_run();
            state.path.words[state.path.base] = first_word(entry, false, run);
            self.trace(entry, Context::of_view(&view).host, |_| TraceKind::Resumed(run));
        }
        self.state.buffers.spare_views.push(view);
    }
}
