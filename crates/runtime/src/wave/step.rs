//! The main loop, and what each control node does on arrival.

use super::{At, Awaiting, Flow, FrameKind, Halt, State, Stop, Then, Wave};
use crate::compile::{Exit, Op, Pc, Program};
use crate::world::World;

impl<W: World> Wave<'_, W> {
    /// Runs until the wave ends, pauses, or has no fuel for its next step. Work that is no step
    /// costs no fuel, so the wave always rests in the same places however it is sliced.
    ///
    /// What it calls out of line gets a [`reborrow`](Self::reborrow), so that its own wave stays in registers.
    #[inline(never)]
    pub(super) fn drive(program: &Program<W>, state: &mut State<W>) -> Awaiting {
        Wave { program, state }.take_steps()
    }

    #[inline(always)]
    fn take_steps(&mut self) -> Awaiting {
        while self.state.in_wave {
            match self.state.path.at {
                At::Node(_) | At::Again(_) | At::Retest if !self.state.has_fuel() => {
                    return Awaiting::Steps;
                }
                at @ (At::Return | At::Node(_)) => self.run_straight(at.node().map_or(Exit::STOP, Exit::to)),
                at => {
                    if let Some(awaiting) = self.reborrow().resume(at) {
                        return awaiting;
                    }
                }
            }
            if self.state.buffers.scratch.limit_met.is_some() {
                self.reborrow().stop_runaway();
            }
        }
        Awaiting::Input
    }

    /// Goes from line to line for as long as nothing unusual happens.
    #[inline(always)]
    fn run_straight(&mut self, mut next: Exit) {
        loop {
            if let Some(node) = next.target()
                && !self.follow(node, false)
            {
                return;
            }
            let Some(exit) = self.unwind() else { return };
            next = exit;
        }
    }

    /// Goes on from an interrupted action, a loop test or a pause.
    #[inline(never)]
    fn resume(&mut self, at: At) -> Option<Awaiting> {
        match at {
            At::Again(node) => {
                self.state.buffers.resumed = true;
                self.follow(node, true);
                self.state.buffers.resumed = false;
            }
            At::Retest => {
                // The main loop finds the exit in the path.
                self.retest();
            }
            pause => return self.serve(pause),
        }
        None
    }

    /// The step that tests the loop in the top frame.
    #[inline(always)]
    pub(super) fn retest(&mut self) -> Option<Exit> {
        if !self.begin_step() {
            return None;
        }
        self.test_loop().unwrap_or_else(|Halt(limit)| {
            self.state.buffers.scratch.fail(limit);
            None
        })
    }

    /// False if the wave may not take the step, or has no fuel for it.
    #[inline(always)]
    fn begin_step(&mut self) -> bool {
        self.state.buffers.scratch.begin_step();
        self.count_step()
    }

    /// Takes one step, and more for as long as each action simply leads to the next node.
    /// True if the top frame is next, with nothing amiss.
    ///
    /// A step that meets a limit leaves the path where it was, so that the rules can try it again without effects.
    #[inline(always)]
    fn follow(&mut self, mut node: Pc, resumed: bool) -> bool {
        let ops = &self.program.ops[..];
        let floor = self.state.path.pending.len();
        self.state.buffers.raised_from = floor;
        while self.begin_step() {
            let op = &ops[node.0 as usize];
            let flow = match op {
                Op::Action(action) => action(self.program, self.state),
                Op::Fork { condition, yes, no } => {
                    self.get(condition).map(|holds| Flow::Go(crate::hint::branch(holds, yes, no)))
                }
                Op::Foreach { collection, element, index, body, done } => {
                    match self.reborrow().enter_foreach(node, collection, [*element, *index]) {
                        Ok(has_items) => Ok(Flow::Go(if has_items { *body } else { *done })),
                        Err(Halt(limit)) => {
                            self.state.buffers.scratch.fail(limit);
                            return false;
                        }
                    }
                }
                _ => {
                    if let Err(Halt(limit)) = self.reborrow().arrive(op, node) {
                        self.state.buffers.scratch.fail(limit);
                    }
                    return false;
                }
            };
            let state = &mut *self.state;
            // The usual step raised nothing and met no limit, and simply leads on.
            let (Ok(Flow::Go(exit)), true) =
                (flow, state.path.pending.len() == floor && state.buffers.scratch.limit_met.is_none())
            else {
                return self.interrupt(node, flow, floor);
            };
            let Some(next) = exit.target() else {
                state.path.at = At::Return;
                return true;
            };
            state.path.at = At::Node(next);
            node = next;
            // Only the first node was interrupted.
            if resumed {
                state.buffers.resumed = false;
            }
        }
        false
    }

    /// Deals with an action that raised something, asked to be called again, or met a limit.
    /// True if the path can simply go on to the jobs that were raised.
    #[inline(always)]
    pub(super) fn interrupt(&mut self, node: Pc, flow: Result<Flow, Halt>, floor: usize) -> bool {
        let (Ok(Flow::Go(exit)), None) = (flow, self.state.buffers.scratch.limit_met) else {
            self.reborrow().handle_unusual_flow(node, flow, floor);
            return false;
        };
        self.run_raised(floor, Then::Go(exit));
        if self.state.buffers.scratch.limit_met.is_some() {
            self.state.limiter.note(self.program.origin(node));
        }
        self.state.buffers.scratch.limit_met.is_none()
    }

    #[inline(never)]
    fn handle_unusual_flow(&mut self, node: Pc, flow: Result<Flow, Halt>, floor: usize) {
        match flow {
            // A step that raised something can neither ask nor nest. It is called again after those runs.
            _ if self.state.path.pending.len() != floor || self.state.buffers.scratch.limit_met.is_some() => {
            }
            Ok(Flow::Ask) => return self.open_question(node),
            Ok(Flow::Nest(exit)) => {
                // A Sequence frame that waits brings control back to the action once the exit has run.
                match self.push_frame(FrameKind::Sequence { node, next: 1, waits: true }) {
                    Ok(()) => self.state.path.at = exit.into(),
                    Err(Halt(limit)) => self.state.buffers.scratch.fail(limit),
                }
                return;
            }
            _ => {}
        }
        let then = match flow {
            Ok(Flow::Go(exit)) => Then::Go(exit),
            // A step that met a limit is tried again as it was begun.
            Err(_) if !self.state.buffers.resumed => Then::Go(Exit::to(node)),
            _ => Then::Again(node),
        };
        if self.state.path.pending.len() == floor {
            self.state.path.at = then.into();
        } else {
            self.run_raised(floor, then);
        }
        if self.state.buffers.scratch.limit_met.is_some() {
            self.state.limiter.note(self.program.origin(node));
        }
        if let Err(Halt(limit)) = flow {
            self.state.buffers.scratch.fail(limit);
        }
    }

    #[inline(never)]
    fn arrive(&mut self, op: &Op<W>, node: Pc) -> Result<(), Halt> {
        match op {
            Op::Action(_) | Op::Fork { .. } | Op::Foreach { .. } => {}
            Op::Sequence { steps, waits } => {
                if !waits {
                    self.drop_spent_sequence();
                }
                // Even a lone step needs a frame, if a pause is to split off there.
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
            Op::While { .. } => {
                self.push_frame(FrameKind::While { node })?;
                // If the condition meets a limit, the path is left at the test, with the frame already there.
                self.state.path.at = At::Retest;
                self.test_loop()?;
            }
            Op::Timer { seconds, out } => self.start_timer(node, seconds, *out)?,
            Op::AwaitGate { name, kept_name, out } => self.reach_gate(node, name, *kept_name, *out)?,
            Op::Choice(code) => self.reach_choice(node, code)?,
            Op::Delay { turns, phase, needs_source, body, done } => {
                if *turns > 0 && *body != Exit::STOP {
                    self.register_delayed(node, *turns, *phase, *needs_source)?;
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
