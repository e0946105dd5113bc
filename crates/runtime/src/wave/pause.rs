//! Rules 1 and 4: how a path pauses and splits, and how pauses are served in turn.

use super::{At, Awaiting, Event, FrameKind, Halt, Path, Wave};
use crate::compile::{Exit, Op, Pc, Slot};
use crate::eval::Input;
use crate::limits::Limit;
use crate::value::{AsWord, Decimal, List, Text, Word, words_of};
use crate::world::World;

/// How long a held gate can stop a wave.
const GATE_TIME_OUT: Decimal = Decimal::from_int(5);
/// The gate that a Wait with no animation id looks at.
pub(crate) const DEFAULT_GATE: &str = "Flow Wait";

impl<W: World> Wave<'_, W> {
    pub(super) fn start_timer(
        &mut self,
        node: Pc,
        seconds: &Input<W, Decimal>,
        out: Exit,
    ) -> Result<(), Halt> {
        match self.get(seconds)?.millionths() {
            ..=0 => self.state.path.at = out.into(),
            left => self.pause(At::Timer { node, left }),
        }
        Ok(())
    }

    pub(super) fn reach_gate(
        &mut self,
        node: Pc,
        name: &Input<W, Text>,
        kept: Slot,
        out: Exit,
    ) -> Result<(), Halt> {
        let name: List = self.query(|eval| {
            let name = eval.get(name);
            Some(eval.characters(name))
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| eval.list_of(words_of(DEFAULT_GATE)))
        })?;
        self.store(kept, Text::built(name).to_word());
        match held_gate(&self.state.held, self.state.path.read_sequence(kept)) {
            Some(_) => self.pause(At::Gate { node, left: GATE_TIME_OUT.millionths() }),
            None => self.state.path.at = out.into(),
        }
        Ok(())
    }

    /// Pauses the path at a timer, a gate or a Choice. Once the battle is over, it ends there instead.
    pub(super) fn pause(&mut self, at: At) {
        self.state.path.at = at;
        if self.state.over { self.drop_running_path() } else { self.suspend() }
    }

    /// Puts the path in line, or only its part inside the innermost Sequence, which then carries on.
    #[inline(never)]
    pub(super) fn suspend(&mut self) {
        let frames = &self.state.path.frames;
        // A pause splits at the innermost Sequence that overtakes, but never across the action that began the run.
        let edge = frames.iter().rposition(|frame| {
            matches!(frame.kind, FrameKind::Sequence { waits: false, .. } | FrameKind::Jobs { .. })
        });
        let sequence = edge.filter(|&edge| matches!(frames[edge].kind, FrameKind::Sequence { .. }));
        if sequence.is_none() && self.state.just_paused.is_empty() {
            // It would be first in line, so it stays where it is.
            return self.stamp_afresh();
        }
        let mut paused = self.spare_path();
        match sequence {
            Some(sequence) => {
                self.split(sequence, &mut paused);
                self.line_up(paused);
            }
            None => {
                std::mem::swap(&mut self.state.path, &mut paused);
                self.state.just_paused.push(paused);
                self.next_path();
            }
        }
    }

    pub(super) fn spare_path(&mut self) -> Path<W::Task> {
        let mut path = self.state.buffers.spare_paths.pop().unwrap_or_default();
        path.clear_runs();
        path.pending.clear();
        path
    }

    pub(super) fn line_up(&mut self, mut path: Path<W::Task>) {
        let state = &mut *self.state;
        let waiting = state.just_paused.len() + state.paused_paths.len();
        if path.overflows(self.program, waiting, |path| path.words.len() + path.items.len()) {
            state.buffers.scratch.fail(Limit::Waiting);
        }
        state.just_paused.push(path);
    }

    /// Moves all that is above the frame `sequence` into `part`, with a copy of that frame's view.
    fn split(&mut self, sequence: usize, part: &mut Path<W::Task>) {
        let state = &mut *self.state;
        let path = &mut state.path;
        // If the pause is inside a call, the Sequence's own view lies beneath the function's.
        let first_call = path.frames[sequence..].iter().find_map(|frame| match frame.kind {
            FrameKind::Call { outer, top, .. } => Some((outer, top)),
            _ => None,
        });
        let (base, end) = first_call.unwrap_or((path.base as u32, path.words.len() as u32));
        let items = path.items_from(sequence);
        part.words.extend_from_slice(&path.words[base as usize..]);
        part.stamps.extend_from_slice(path.stamps.get(base as usize..).unwrap_or_default());
        part.items.extend(path.items.drain(items..));
        part.frames.extend(path.frames.drain(sequence + 1..));
        // The new path's lists begin where the split was, so its frames' offsets move down.
        for frame in &mut part.frames {
            match &mut frame.kind {
                FrameKind::Call { outer, top, .. } => {
                    *outer -= base;
                    *top -= base;
                }
                FrameKind::Foreach { start, .. } => *start -= items as u32,
                _ => {}
            }
        }
        part.base = path.base - base as usize;
        part.at = std::mem::take(&mut path.at);
        path.close_view(base, end);

        // The nearest frame that is not such a Sequence is the pass that must wait for the new path.
        let pass = path
            .frames
            .iter_mut()
            .rfind(|frame| !matches!(frame.kind, FrameKind::Sequence { waits: false, .. }));
        part.join =
            pass.map_or(path.join, |frame| Some(*frame.join.get_or_insert_with(|| state.joins.open())));
        if let Some(join) = part.join {
            state.joins.get(join).open += 1;
        }
        // From here on both paths stamp their writes, so that the later write wins when they are merged.
        state.epoch = state.epoch.saturating_add(1);
        path.epoch = state.epoch;
        part.epoch = state.epoch;
    }

    #[inline(never)]
    pub(super) fn end_path(&mut self) {
        self.report_to_join();
        self.next_path();
    }

    /// Puts the pauses just reached at the front, in their order, and turns to the first.
    fn next_path(&mut self) {
        let state = &mut *self.state;
        state.paused_paths.extend(state.just_paused.drain(..).rev());
        let Some(next) = state.paused_paths.pop() else { return self.end_wave() };
        state.buffers.spare_paths.push(std::mem::replace(&mut state.path, next));
        self.stamp_afresh();
    }

    /// What the path writes from now on is later than all that other paths wrote while it waited.
    fn stamp_afresh(&mut self) {
        let state = &mut *self.state;
        if state.path.epoch != 0 {
            state.epoch = state.epoch.saturating_add(1);
            state.path.epoch = state.epoch;
        }
    }

    #[inline(always)]
    pub(super) fn end_wave(&mut self) {
        let state = &mut *self.state;
        state.in_wave = false;
        state.credit = 0;
        state.epoch = 0;
        // Only a wave that came near a limit has left anything of that behind.
        if state.limiter.has_noted() {
            std::hint::cold_path();
            state.globals.listeners.set_muted(false);
            state.limiter.clear();
        }
        state.limiter.set_left(0);
        state.offered.clear();
        state.buffers.scratch.reset(0);
        state.emit(|_| Event::WaveEnded);
    }

    /// Looks at the pause whose turn it is. `None` if the path can go on.
    #[inline(never)]
    pub(super) fn serve(&mut self, pause: At) -> Option<Awaiting> {
        match pause {
            At::Choice { node, open } => self.serve_choice(node, open),
            At::Timer { node, left } | At::Gate { node, left } => self.serve_wait(node, left),
            _ => None,
        }
    }

    fn serve_wait(&mut self, node: Pc, left: i64) -> Option<Awaiting> {
        let state = &mut *self.state;
        let (out, gate) = match self.program.op(node) {
            Op::AwaitGate { kept_name, out, .. } => {
                let Some(gate) = held_gate(&state.held, state.path.read_sequence(*kept_name)) else {
                    // The gate has been released, so the wait ends and spends no time.
                    state.path.at = (*out).into();
                    return None;
                };
                (*out, Some(gate))
            }
            Op::Timer { out, .. } => (*out, None),
            _ => (Exit::STOP, None),
        };
        let spent = left.min(state.credit);
        state.credit -= spent;
        let left = left - spent;
        if left > 0 {
            state.path.at = if gate.is_some() { At::Gate { node, left } } else { At::Timer { node, left } };
            return Some(if gate.is_some() { Awaiting::Gate } else { Awaiting::Timer });
        }
        if let Some(timed_out) = gate {
            state.held.remove(timed_out);
        }
        state.path.at = out.into();
        None
    }
}

/// The place among the held gates of the one with this name.
pub(super) fn held_gate(held: &[String], name: &[Word]) -> Option<usize> {
    held.iter().position(|gate| words_of(gate).eq(name.iter().copied()))
}
