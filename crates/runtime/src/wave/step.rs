//! The main loop, and what each control node does on arrival.

use super::{At, Awaiting, Flow, FrameKind, Halt, Stop, Then, Wave};
use crate::compile::{Action, Exit, Op, Pc};
use crate::world::World;

impl<W: World> Wave<'_, W> {
    /// Runs until the wave ends, pauses, or has no fuel for its next step. Work that is no step
    /// costs no fuel, so the wave always rests in the same places however it is sliced.
    pub(super) fn drive(&mut self) -> Awaiting {
        while self.state.in_wave {
            match self.state.path.at {
                at @ (At::Node(_) | At::Again(_) | At::Retest) => {
                    if self.state.work.fuel == 0 {
                        return Awaiting::Steps;
                    }
                    self.state.work.fuel -= 1;
                    if self.count_step() {
                        self.step(at);
                    }
                }
                At::Return => self.unwind(),
                pause => {
                    if let Some(awaiting) = self.serve(pause) {
                        return awaiting;
                    }
                }
            }
            if self.state.work.scratch.trouble.is_some() {
                self.stop_runaway();
            }
        }
        Awaiting::Input
    }

    #[inline]
    fn step(&mut self, at: At) {
        self.state.work.scratch.begin_step();
        let done = match at {
            At::Node(node) | At::Again(node) => match self.program.op(node) {
                Op::Action(action) => self.act(action, node, at != At::Node(node)),
                op => self.arrive(op, node),
            },
            _ => self.test_loop(),
        };
        // The path stays at this step, so that the rules can try it again without effects.
        if let Err(Halt(limit)) = done {
            self.state.work.scratch.fail(limit);
        }
    }

    #[inline]
    fn act(&mut self, action: &Action<W>, node: Pc, resumed: bool) -> Result<(), Halt> {
        let floor = self.state.path.pending.len();
        (self.state.work.resumed, self.state.work.raised_from) = (resumed, floor);
        let flow = action(self);
        let then = match flow {
            Ok(Flow::Go(exit)) => Then::Go(exit),
            Err(_) if !resumed => Then::Go(Exit::to(node)),
            _ => Then::Again(node),
        };
        if self.state.path.pending.len() == floor {
            self.state.path.at = then.into();
        } else {
            self.run_raised(floor, then);
        }
        if self.state.work.scratch.trouble.is_some() {
            self.state.guard.note(self.program.origin(node));
        }
        flow.map(drop)
    }

    fn arrive(&mut self, op: &Op<W>, node: Pc) -> Result<(), Halt> {
        match op {
            Op::Action(action) => self.act(action, node, false)?,
            Op::Sequence { steps, waits } => {
                if !waits {
                    self.drop_spent_sequence();
                }
                if steps.len() > 1 || !waits {
                    self.push_frame(FrameKind::Sequence { node, next: 1, waits: *waits })?;
                }
                self.state.path.at = steps.first().map_or(At::Return, |&first| first.into());
            }
            Op::Loop { count, .. } => {
                let count = self.get(count)?;
                self.push_frame(FrameKind::Loop { node, next: 0, count })?;
                self.test_loop()?;
            }
            Op::Foreach { collection, .. } => {
                let items = self.get(collection)?;
                self.push_frame(FrameKind::Foreach {
                    node,
                    next: 0,
                    start: self.state.path.items.len() as u32,
                })?;
                self.state.path.items.extend_from_slice(items.of(&self.state.work.scratch.words));
                self.test_loop()?;
            }
            Op::While { .. } => {
                self.push_frame(FrameKind::While { node })?;
                self.state.path.at = At::Retest;
                self.test_loop()?;
            }
            Op::Timer { seconds, out } => self.start_timer(node, seconds, *out)?,
            Op::Gate { name, kept_name, out } => self.reach_gate(node, name, *kept_name, *out)?,
            Op::Choice(code) => self.reach_choice(node, code)?,
            Op::Delay { turns, phase, mortal, body, done } => {
                if *turns > 0 && *body != Exit::STOP {
                    self.register_delayed(node, *turns, *phase, *mortal)?;
                }
                self.state.path.at = (*done).into();
            }
            Op::Call { function, inputs, out, .. } => self.call_function(node, *function, inputs, *out)?,
            Op::Break => self.leave(Stop::Done),
            Op::Return { values } => {
                for (value, slot) in values {
                    let word = self.word(value)?;
                    self.store(*slot, word);
                }
                self.leave(Stop::Silently);
            }
        }
        Ok(())
    }
}
