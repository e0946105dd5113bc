//! The main loop, and what each control node does on arrival.

use super::{At, Awaiting, Flow, FrameKind, Halt, Stop, Then, Wave};
use crate::compile::{Exit, Op, Pc};
use crate::world::World;

impl<W: World> Wave<'_, W> {
    /// Runs until the wave ends, pauses, or has no fuel for its next step. Work that is no step
    /// costs no fuel, so the wave always rests in the same places however it is sliced.
    pub(super) fn drive(&mut self) -> Awaiting {
        while self.state.in_wave {
            match self.state.path.at {
                At::Return => self.unwind(),
                At::Node(_) | At::Again(_) | At::Retest if self.state.work.fuel == 0 => {
                    return Awaiting::Steps;
                }
                At::Node(node) => self.follow(node, false),
                At::Again(node) => self.follow(node, true),
                At::Retest => {
                    if self.begin_step()
                        && let Err(Halt(limit)) = self.test_loop()
                    {
                        self.state.work.scratch.fail(limit);
                    }
                }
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

    /// False if the wave may not take the step.
    #[inline(always)]
    fn begin_step(&mut self) -> bool {
        self.state.work.fuel -= 1;
        self.state.work.scratch.begin_step();
        self.count_step()
    }

    /// Takes one step, and more for as long as each action simply leads to the next node.
    ///
    /// A step that meets a limit leaves the path where it was, so that the rules can try it again without effects.
    #[inline(always)]
    fn follow(&mut self, mut node: Pc, resumed: bool) {
        let (ops, floor) = (&self.program.ops[..], self.state.path.pending.len());
        (self.state.work.resumed, self.state.work.raised_from) = (resumed, floor);
        while self.begin_step() {
            let op = &ops[node.0 as usize];
            let Op::Action(action) = op else {
                return self
                    .arrive(op, node)
                    .unwrap_or_else(|Halt(limit)| self.state.work.scratch.fail(limit));
            };
            let flow = action(self);
            let state = &mut *self.state;
            let (Ok(Flow::Go(exit)), true) =
                (flow, state.path.pending.len() == floor && state.work.scratch.trouble.is_none())
            else {
                return self.interrupt(node, flow, floor);
            };
            state.path.at = exit.into();
            match exit.target() {
                Some(next) if state.work.fuel > 0 => (node, state.work.resumed) = (next, false),
                _ => return,
            }
        }
    }

    /// Deals with an action that raised something, asked to be called again, or met a limit.
    #[inline(never)]
    fn interrupt(&mut self, node: Pc, flow: Result<Flow, Halt>, floor: usize) {
        match flow {
            _ if self.state.path.pending.len() != floor || self.state.work.scratch.trouble.is_some() => {}
            Ok(Flow::Ask) => return self.open_question(node),
            Ok(Flow::Nest(exit)) => {
                return match self.push_frame(FrameKind::Sequence { node, next: 1, waits: true }) {
                    Ok(()) => self.state.path.at = exit.into(),
                    Err(Halt(limit)) => self.state.work.scratch.fail(limit),
                };
            }
            _ => {}
        }
        let then = match flow {
            Ok(Flow::Go(exit)) => Then::Go(exit),
            Err(_) if !self.state.work.resumed => Then::Go(Exit::to(node)),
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
        if let Err(Halt(limit)) = flow {
            self.state.work.scratch.fail(limit);
        }
    }

    #[inline(never)]
    fn arrive(&mut self, op: &Op<W>, node: Pc) -> Result<(), Halt> {
        match op {
            Op::Action(_) => {}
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
                items
                    .of(&self.state.work.scratch.words)
                    .iter()
                    .for_each(|&item| self.state.path.items.push(item));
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
