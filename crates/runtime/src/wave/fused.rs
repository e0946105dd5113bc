//! Runs many passes of a fused Loop as one. It ends in just the state that as many single steps would.

use super::{At, Frame, FrameKind, Halt, State, Wave};
use crate::compile::{Assignment, Pc, Slot};
use crate::eval::Eval;
use crate::limits::Limit;
use crate::world::World;

impl<W: World> Wave<'_, W> {
    /// Takes as many whole passes of the top frame as the fuel covers. A fuel of one step therefore switches it off.
    #[inline(never)]
    pub(super) fn run_fused(&mut self, index: Slot, body: &[Assignment<W>]) {
        let Some(&Frame { kind: FrameKind::Loop { next, count, .. }, .. }) = self.state.path.frames.last()
        else {
            return;
        };
        // The loop's own test is a step too.
        let steps_a_pass = body.len() as u64 + 1;
        let passes = count.abs_diff(next).min(self.state.limiter.paid / steps_a_pass);
        let State { path, buffers, globals, .. } = &mut *self.state;
        let view = &mut path.words[path.base..];
        for done in 0..passes {
            view[index.index as usize] = next.wrapping_add_unsigned(done);
            for (place, assignment) in body.iter().enumerate() {
                let scratch = &mut buffers.scratch;
                scratch.begin_step();
                let value = Eval { program: self.program, globals, scratch, view }.word(&assignment.value);
                if let Some(limit) = buffers.scratch.limit_met {
                    self.count_fused(done + 1, done * steps_a_pass + place as u64 + 2);
                    return self.stop_fused(assignment.node, limit);
                }
                let word = &mut view[assignment.slot as usize];
                *word = if assignment.adds { crate::sum(*word, value) } else { value };
            }
        }
        self.count_fused(passes, passes * steps_a_pass);
        self.state.path.at = At::Return;
    }

    #[cold]
    fn stop_fused(&mut self, node: Pc, limit: Limit) {
        self.state.buffers.raised_from = self.state.path.pending.len();
        self.state.path.at = At::Node(node);
        self.handle_unusual_flow(node, Err(Halt(limit)));
    }

    fn count_fused(&mut self, passes: u64, steps: u64) {
        self.state.limiter.paid -= steps;
        if let Some(Frame { kind: FrameKind::Loop { next, .. }, .. }) = self.state.path.frames.last_mut() {
            *next = next.wrapping_add_unsigned(passes);
        }
    }
}
