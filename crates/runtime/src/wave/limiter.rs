//! Rules 9 and 13: stopping a wave that will not end, and one whose battle has.

use serde::{Deserialize, Serialize};

use super::{At, Event, Fault, FrameKind, Job, Path, State, Wave, entry_of, is_essential};
use crate::compile::Origin;
use crate::limits::{self, Limit};
use crate::world::World;

/// How many steps before the limit the limiter starts to note nodes, so that it can name the cycle.
const WATCHED_STEPS: u64 = 2_000;
const MOST_NOTED: usize = 48;

/// How much of this wave the limiter has stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Faulted {
    #[default]
    No,
    /// Only essential runs go on.
    Effects,
    /// Only tasks go on.
    Rules,
}

/// Counts a wave's steps down, and remembers what to blame if they run out.
#[derive(Debug, Default)]
pub(crate) struct Limiter {
    /// Steps that the host's fuel covers, and that need no watching. This is the one count that such a step keeps.
    pub(crate) paid: u64,
    /// The other steps that the wave may still take.
    unpaid: u64,
    /// The host's fuel beyond the paid steps.
    reserve: u64,
    pub(crate) faulted: Faulted,
    /// The nodes met lately, and how often.
    pub(crate) noted: Vec<(Origin, u32)>,
    /// The node that the first fault named.
    pub(crate) blamed: Option<Origin>,
}

crate::clone_by_fields!(impl for Limiter { paid, unpaid, reserve, faulted, blamed; noted });

impl Limiter {
    /// Steps that the wave may still take.
    #[inline]
    pub(crate) fn left(&self) -> u64 {
        self.paid + self.unpaid
    }

    /// It leaves no fuel.
    #[inline]
    pub(crate) fn set_left(&mut self, steps: u64) {
        self.paid = 0;
        self.unpaid = steps;
        self.reserve = 0;
    }

    /// Sets how many steps the host allows.
    #[inline]
    pub(crate) fn set_fuel(&mut self, steps: u64) {
        let left = self.left();
        self.paid = steps.min(left.saturating_sub(WATCHED_STEPS));
        self.unpaid = left - self.paid;
        self.reserve = steps - self.paid;
    }

    #[inline]
    pub(super) fn has_fuel(&self) -> bool {
        self.paid > 0 || self.reserve > 0
    }

    #[inline]
    pub(super) fn is_watching(&self) -> bool {
        self.left() <= WATCHED_STEPS
    }

    #[cold]
    pub(super) fn note(&mut self, origin: Origin) {
        match self.noted.iter().position(|noted| noted.0 == origin) {
            Some(index) => self.noted[index].1 = self.noted[index].1.saturating_add(1),
            None if self.noted.len() < MOST_NOTED => self.noted.push((origin, 1)),
            None => {}
        }
    }

    #[inline(always)]
    pub(super) fn has_noted(&self) -> bool {
        self.faulted != Faulted::No || !self.noted.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.noted.clear();
        self.set_left(0);
        self.faulted = Faulted::No;
        self.blamed = None;
    }
}

impl<W: World> Wave<'_, W> {
    /// Ends the battle: paused paths and delayed bodies are dropped and no reaction starts, but the
    /// running path goes on until it would pause.
    pub fn end_battle(&mut self) {
        let state = &mut *self.state;
        state.over = true;
        if !(state.just_paused.is_empty() && state.paused_paths.is_empty()) {
            for path in state.just_paused.iter_mut().chain(&mut state.paused_paths) {
                cut(path, Spare::Nothing);
            }
            state.recount_joins();
        }
        self.cancel_delayed(|_, _| true);
    }

    /// Returns to the host after this step, and gives the wave its limits afresh. Call it last in a step, since
    /// the step's lists and texts go.
    pub fn hand_over(&mut self) {
        self.state.limiter.clear();
        self.state.limiter.set_left(self.program.step_limit);
        self.state.globals.listeners.set_muted(false);
        self.state.buffers.scratch.reset(0);
    }

    pub(super) fn drop_running_path(&mut self) {
        cut(&mut self.state.path, Spare::Nothing);
        self.state.recount_joins();
    }

    /// False if the wave may not take the step, or has no fuel for it.
    #[inline(always)]
    pub(super) fn count_step(&mut self) -> bool {
        // Storing before testing lets the two be one instruction.
        let (paid, was_unpaid) = self.state.limiter.paid.overflowing_sub(1);
        self.state.limiter.paid = paid;
        !was_unpaid || self.reborrow().count_unpaid_step()
    }

    #[cold]
    #[inline(never)]
    fn count_unpaid_step(self) -> bool {
        self.state.limiter.paid = 0;
        let Some(reserve) = self.state.limiter.reserve.checked_sub(1) else { return false };
        self.state.limiter.reserve = reserve;
        if let Some(origin) = self.position() {
            self.state.limiter.note(origin);
        }
        let Some(unpaid) = self.state.limiter.unpaid.checked_sub(1) else {
            self.state.buffers.scratch.fail(Limit::Steps);
            return false;
        };
        self.state.limiter.unpaid = unpaid;
        true
    }

    /// Deals with a limit that was met: first by dropping the effects, and if that was not enough, the rules.
    #[cold]
    pub(super) fn stop_runaway(&mut self) {
        let limit = self.state.buffers.scratch.limit_met.unwrap_or(Limit::Steps);
        let cycle = self.cycle();
        let blamed = cycle.first().copied();
        let program = self.program;
        let state = &mut *self.state;
        let first = state.limiter.faulted == Faulted::No;
        // The same graph running away again is the same fault.
        if first || blamed.map(|origin| origin.graph) != state.limiter.blamed.map(|origin| origin.graph) {
            state.faults = state.faults.saturating_add(1);
            state.emit(|_| {
                Event::Fault(Fault {
                    limit,
                    nodes: cycle.iter().map(|&origin| program.node_name(origin)).collect(),
                    in_question: false,
                })
            });
        }
        let fuel = state.limiter.paid + state.limiter.reserve;
        state.limiter.clear();
        state.limiter.faulted = if first { Faulted::Effects } else { Faulted::Rules };
        // The rules need room to finish the wave, however low the project's limit is.
        state.limiter.set_left(program.step_limit.max(limits::DEFAULT_STEP_LIMIT / 10));
        state.limiter.blamed = blamed;
        state.limiter.set_fuel(fuel);
        state.buffers.scratch.reset(0);
        state.globals.listeners.set_muted(true);
        for path in state.just_paused.iter_mut().chain([&mut state.path]).chain(&mut state.paused_paths) {
            cut(path, if first { Spare::Rules } else { Spare::Nothing });
        }
        state.recount_joins();
        if !first {
            W::rules_ran_away(self);
            self.end_battle();
        }
    }

    /// The nodes to name: those that kept coming round, or else the one at hand.
    fn cycle(&mut self) -> Vec<Origin> {
        let here = self.position();
        let program = self.program;
        let state = &mut *self.state;
        if state.buffers.scratch.limit_met != Some(Limit::Steps) {
            // No steps were watched on the way to any other limit, so the frames must tell what repeats.
            for frame in state.path.frames.iter().rev().take(4 * MOST_NOTED) {
                let origin = match frame.kind {
                    FrameKind::Jobs { top, .. } => {
                        state.path.words.get(top as usize).map(|&first| program.entry(entry_of(first)).origin)
                    }
                    kind => kind.node().map(|node| program.origin(node)),
                };
                if let Some(origin) = origin {
                    state.limiter.note(origin);
                }
            }
        }
        let noted = || state.limiter.noted.iter();
        let mut cycle = Vec::from_iter(state.buffers.scratch.limit_origin);
        cycle.extend(noted().filter(|noted| noted.1 > 1).map(|noted| noted.0));
        if cycle.is_empty() || state.buffers.scratch.limit_met != Some(Limit::Steps) {
            let rest: Vec<_> = noted().map(|noted| noted.0).take(2).chain(here).collect();
            for origin in rest {
                if !cycle.contains(&origin) {
                    cycle.push(origin);
                }
            }
        }
        cycle
    }

    fn position(&self) -> Option<Origin> {
        self.state.path.next_node().map(|node| self.program.origin(node))
    }
}

impl<W: World> State<W> {
    fn recount_joins(&mut self) {
        self.joins.recount([
            &mut self.just_paused,
            std::slice::from_mut(&mut self.path),
            &mut self.paused_paths,
        ]);
    }
}

/// Which runs go on when a wave is cut short.
#[derive(Clone, Copy, PartialEq)]
enum Spare {
    Nothing,
    /// Those that are essential.
    Rules,
}

/// Drops a path's runs from the outermost that is not spared. Its pending jobs stay, for the tasks among them.
fn cut<T>(path: &mut Path<T>, spare: Spare) {
    let is_dropped = |base: u32| {
        path.words.get(base as usize).is_some_and(|&first| !(spare == Spare::Rules && is_essential(first)))
    };
    let floor = if path.is_split_off() && is_dropped(0) {
        path.run_pending();
        0
    } else {
        let jobs = path.frames.iter().enumerate().find_map(|(index, frame)| match frame.kind {
            FrameKind::Jobs { outer, top, floor, .. } if is_dropped(top) => Some((index, outer, top, floor)),
            _ => None,
        });
        let Some((index, outer, top, floor)) = jobs else { return };
        path.items.truncate(path.items_from(index));
        path.frames.truncate(index + 1);
        path.close_view(outer, top);
        path.at = At::Return;
        floor as usize
    };
    for job in path.pending.iter_mut().skip(floor) {
        // A delayed body that was cut short is announced as cancelled.
        if let Job::Fired { dropped, .. } = job {
            *dropped = true;
        }
    }
}
