//! Runs many passes of a fused Loop as one. It ends in just the state that as many single steps would.

use super::{At, Flow, Frame, FrameKind, Wave};
use crate::compile::{Op, Pc, Slot};
use crate::world::World;

impl<W: World> Wave<'_, W> {
    /// Takes as many whole passes of the top frame as the fuel covers. A fuel of one step therefore switches it off.
    #[inline(never)]
    pub(super) fn run_fused(&mut self, index: Slot, body: &[Pc]) {
        let Some(&Frame { kind: FrameKind::Loop { next, count, .. }, .. }) = self.state.path.frames.last()
        else {
            return;
        };
        // The loop's own test is a step too.
        let steps_a_pass = body.len() as u64 + 1;
        let passes =
            count.abs_diff(next).min(self.state.buffers.fuel.paid(&self.state.limiter) / steps_a_pass);
        let floor = self.state.path.pending.len();
        self.state.buffers.raised_from = floor;
        let ops = &self.program.ops[..];
        for done in 0..passes {
            self.state.path.write(index, next.wrapping_add_unsigned(done));
            for (place, &node) in body.iter().enumerate() {
                let Op::Action(action) = &ops[node.0 as usize] else { continue };
                self.state.buffers.scratch.begin_step();
                let flow = action(self.program, self.state);
                let is_quiet =
                    self.state.buffers.scratch.limit_met.is_none() && self.state.path.pending.len() == floor;
                if !(is_quiet && matches!(flow, Ok(Flow::Go(_)))) {
                    self.count_fused(done + 1, done * steps_a_pass + place as u64 + 2);
                    self.state.path.at = At::Node(node);
                    self.interrupt(node, flow, floor);
                    return;
                }
            }
        }
        self.count_fused(passes, passes * steps_a_pass);
        self.state.path.at = At::Return;
    }

    fn count_fused(&mut self, passes: u64, steps: u64) {
        self.state.limiter.left -= steps;
        if let Some(Frame { kind: FrameKind::Loop { next, .. }, .. }) = self.state.path.frames.last_mut() {
            *next = next.wrapping_add_unsigned(passes);
        }
    }
}
