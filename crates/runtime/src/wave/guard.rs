//! Rules 9 and 13: stopping a wave that will not end, and one whose battle has.

use serde::{Deserialize, Serialize};

use super::{At, Event, Fault, FrameKind, Job, Path, State, Wave, entry_of, is_essential};
use crate::compile::Origin;
use crate::limits::{self, Limit};
use crate::world::World;

/// How many steps before the limit the guard starts to note nodes, so that it can name the cycle.
const WATCHED_STEPS: u64 = 2_000;
const MOST_NOTED: usize = 48;

/// How much of this wave the guard has stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Faulted {
    #[default]
    No,
    /// Only essential runs go on.
    Effects,
    /// Only tasks go on.
    Rules,
}

#[derive(Debug, Default)]
pub(crate) struct Guard {
    /// Steps that the wave may still take.
    pub(crate) left: u64,
    pub(crate) faulted: Faulted,
    /// The nodes met lately, and how often.
    pub(crate) noted: Vec<(Origin, u32)>,
    /// The node that the first fault named.
    pub(crate) blamed: Option<Origin>,
}

crate::clone_by_fields!(impl for Guard { left, faulted, blamed; noted });

/// The steps that the host has allowed. Most are paid for in advance, so that a step has only the guard's count to keep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fuel {
    /// Steps are paid for, and not watched, until the guard has this many left.
    paid_until: u64,
    /// What is left after those.
    reserve: u64,
}

impl Fuel {
    #[inline(always)]
    pub(super) fn is_paid(self, guard: &Guard) -> bool {
        guard.left > self.paid_until
    }
}

impl Guard {
    #[inline]
    pub(super) fn is_watching(&self) -> bool {
        self.left <= WATCHED_STEPS
    }

    #[cold]
    pub(super) fn note(&mut self, origin: Origin) {
        match self.noted.iter().position(|noted| noted.0 == origin) {
            Some(index) => self.noted[index].1 = self.noted[index].1.saturating_add(1),
            None if self.noted.len() < MOST_NOTED => self.noted.push((origin, 1)),
            None => {}
        }
    }

    pub(super) fn clear(&mut self) {
        self.noted.clear();
        self.left = 0;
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
        if !(state.fresh.is_empty() && state.agenda.is_empty()) {
            for path in state.fresh.iter_mut().chain(&mut state.agenda) {
                cut(path, false);
            }
            state.recount_joins();
        }
        self.cancel_delayed(|_, _| true);
    }

    pub(super) fn drop_running_path(&mut self) {
        cut(&mut self.state.path, false);
        self.state.recount_joins();
    }

    /// False if the wave may not take the step, or has no fuel for it.
    #[inline(always)]
    pub(super) fn count_step(&mut self) -> bool {
        let is_allowed = self.state.work.fuel.is_paid(&self.state.guard) || self.reborrow().watch_step();
        self.state.guard.left -= u64::from(is_allowed);
        is_allowed
    }

    #[cold]
    fn watch_step(&mut self) -> bool {
        let Some(reserve) = self.state.work.fuel.reserve.checked_sub(1) else { return false };
        self.state.work.fuel.reserve = reserve;
        self.position().inspect(|&origin| self.state.guard.note(origin));
        if self.state.guard.left == 0 {
            self.state.work.scratch.fail(Limit::Steps);
        }
        self.state.guard.left > 0
    }

    /// Deals with a limit that was met: first by dropping the effects, and if that was not enough, the rules.
    #[cold]
    pub(super) fn stop_runaway(&mut self) {
        let limit = self.state.work.scratch.trouble.unwrap_or(Limit::Steps);
        let cycle = self.cycle();
        let blamed = cycle.first().copied();
        let program = self.program;
        let state = &mut *self.state;
        let first = state.guard.faulted == Faulted::No;
        if first || blamed.map(|origin| origin.graph) != state.guard.blamed.map(|origin| origin.graph) {
            state.faults = state.faults.saturating_add(1);
            state.emit(|_| {
                Event::Fault(Fault {
                    limit,
                    nodes: cycle.iter().map(|&origin| program.node_name(origin)).collect(),
                    in_question: false,
                })
            });
        }
        let fuel = state.work.fuel.reserve + state.guard.left.saturating_sub(state.work.fuel.paid_until);
        state.guard.clear();
        state.guard.faulted = if first { Faulted::Effects } else { Faulted::Rules };
        state.guard.left = program.guard.max(limits::DEFAULT_GUARD / 10);
        state.guard.blamed = blamed;
        state.set_fuel(fuel);
        state.work.scratch.reset(0);
        state.board.listeners.set_muted(true);
        for path in state.fresh.iter_mut().chain([&mut state.path]).chain(&mut state.agenda) {
            cut(path, first);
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
        if state.work.scratch.trouble != Some(Limit::Steps) {
            for frame in state.path.frames.iter().rev().take(4 * MOST_NOTED) {
                let origin = match frame.kind {
                    FrameKind::Jobs { top, .. } => {
                        state.path.words.get(top as usize).map(|&first| program.entry(entry_of(first)).origin)
                    }
                    kind => kind.node().map(|node| program.origin(node)),
                };
                origin.inspect(|&origin| state.guard.note(origin));
            }
        }
        let noted = || state.guard.noted.iter();
        let mut cycle = Vec::from_iter(state.work.scratch.culprit);
        cycle.extend(noted().filter(|noted| noted.1 > 1).map(|noted| noted.0));
        if cycle.is_empty() || state.work.scratch.trouble != Some(Limit::Steps) {
            let rest: Vec<_> = noted().map(|noted| noted.0).take(2).chain(here).collect();
            for origin in rest {
                cycle.extend((!cycle.contains(&origin)).then_some(origin));
            }
        }
        cycle
    }

    fn position(&self) -> Option<Origin> {
        self.state.path.next_node().map(|node| self.program.origin(node))
    }
}

impl<W: World> State<W> {
    /// Call it again whenever the guard's count is set.
    #[inline]
    pub(crate) fn set_fuel(&mut self, steps: u64) {
        let paid = steps.min(self.guard.left.saturating_sub(WATCHED_STEPS));
        self.work.fuel = Fuel { paid_until: self.guard.left - paid, reserve: steps - paid };
    }

    #[inline]
    pub(super) fn has_fuel(&self) -> bool {
        self.work.fuel.is_paid(&self.guard) || self.work.fuel.reserve > 0
    }

    fn recount_joins(&mut self) {
        self.joins.recount([&mut self.fresh, std::slice::from_mut(&mut self.path), &mut self.agenda]);
    }
}

/// Drops a path's runs from the outermost doomed one up. Its pending jobs stay, for the tasks among them.
fn cut<T>(path: &mut Path<T>, spare_essential: bool) {
    let doomed = |base: u32| {
        path.words.get(base as usize).is_some_and(|&first| !(spare_essential && is_essential(first)))
    };
    let floor = if path.is_split_off() && doomed(0) {
        path.run_pending();
        0
    } else {
        let jobs = path.frames.iter().enumerate().find_map(|(index, frame)| match frame.kind {
            FrameKind::Jobs { outer, top, floor, .. } if doomed(top) => Some((index, outer, top, floor)),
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
        if let Job::Fired { dropped, .. } = job {
            *dropped = true;
        }
    }
}
