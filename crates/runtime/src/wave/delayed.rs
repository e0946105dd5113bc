//! Rule 8: bodies that wait for a later phase.

use super::{DelayedTrigger, Event, Faulted, Halt, Job, TraceKind, Wave, entry_of, first_word};
use crate::catalog::Field;
use crate::compile::{Op, Pc, Program};
use crate::eval::{Context, field_slot};
use crate::limits::Limit;
use crate::value::{AsWord, Entity, List, Word};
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

    /// Makes the delayed bodies that know of `old` mean another entity by it. `new` is called once, if any does.
    pub fn replace_in_delayed(&mut self, old: Entity, new: impl FnOnce(&mut Self) -> Entity) {
        let program = self.program;
        let knows =
            |item: &Delayed| entity_places(program, &item.view).any(|at| item.view[at] == old.to_word());
        if !self.state.delayed.iter().any(knows) {
            return;
        }
        let new = new(self);
        let places = &mut Vec::new();
        for item in &mut self.state.delayed {
            places.extend(entity_places(program, &item.view));
            for place in places.drain(..) {
                if item.view[place] == old.to_word() {
                    item.view[place] = new.to_word();
                }
            }
            for entity in [&mut item.trigger.host, &mut item.trigger.target, &mut item.trigger.card] {
                if *entity == old {
                    *entity = new;
                }
            }
        }
    }

    pub(super) fn cancel_delayed(&mut self, is_cancelled: impl Fn(&W, &Delayed) -> bool) {
        for _ in 0..self.state.delayed.len() {
            let Some(item) = self.state.delayed.pop_front() else { break };
            if is_cancelled(self.world(), &item) {
                self.state.buffers.spare_views.push(item.view);
                self.tell(|| Event::DelayedCancelled(item.trigger));
            } else {
                self.state.delayed.push_back(item);
            }
        }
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
        let Context { host, source, target, card, .. } = Context::of_view(state.path.view());
        if state.over || (needs_source && !world.is_alive(source)) {
            return Ok(());
        }
        if state.path.overflows(self.program, state.delayed.len(), |path| path.view().len()) {
            return Err(Halt(Limit::Waiting));
        }
        let view = state.path.view();
        let is_secret = [host, target, card].iter().any(|&it| world.is_secret(&self.program.content, it));
        let id = if is_secret {
            next_secret_id(&mut state.secret_counts, host)
        } else {
            state.delayed_count = state.delayed_count.wrapping_add(1);
            state.delayed_count
        };
        let trigger = DelayedTrigger {
            id,
            host,
            is_secret,
            source,
            target,
            card,
            card_definition: world.graph_of(card),
            phase,
        };
        let mut copy = state.buffers.spare_views.pop().unwrap_or_default();
        view.clone_into(&mut copy);
        state.delayed.push_back(Delayed { trigger, node, turns, needs_source, view: copy });
        self.tell(|| Event::DelayedScheduled(trigger));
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

/// Each host counts its secret bodies apart, so that no gap in other ids gives them away.
fn next_secret_id(counts: &mut Vec<(Entity, u32)>, host: Entity) -> u64 {
    let place = counts.binary_search_by_key(&host, |count| count.0).unwrap_or_else(|place| {
        counts.insert(place, (host, 0));
        place
    });
    counts[place].1 = counts[place].1.wrapping_add(1);
    (host.to_word() as u64 + 1) << 32 | u64::from(counts[place].1)
}

/// The places in a view that hold entities.
pub(super) fn entity_places<'a, W: World>(
    program: &'a Program<W>,
    view: &'a [Word],
) -> impl Iterator<Item = usize> + 'a {
    let graph = program.graph(program.entry(entry_of(view[0])).origin.graph);
    let in_slots = graph.entity_slots.iter().flat_map(|slot| {
        let index = slot.index as usize;
        if slot.form == crate::compile::Form::Scalar {
            return index..index + 1;
        }
        let list = List::from_word(view[index]);
        list.start as usize..list.start as usize + list.len()
    });
    [Field::Host, Field::Target, Field::Card]
        .map(|field| field_slot(field) as usize)
        .into_iter()
        .chain(in_slots)
}
