//! The main loop, and what each control node does on arrival.

use std::ops::ControlFlow;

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
            // A wave starts, and most often goes on, with its top frame.
            let next = match self.state.path.at {
                At::Return => Exit::STOP,
                _ => match self.reborrow().take_up() {
                    ControlFlow::Continue(Some(exit)) => exit,
                    ControlFlow::Continue(None) => continue,
                    ControlFlow::Break(awaiting) => return awaiting,
                },
            };
            self.run_straight(next);
            // Ending the wave has forgotten any limit.
            if !self.state.in_wave {
                break;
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
            if !self.follow(next, false) {
                return;
            }
            let Some(exit) = self.unwind() else { return };
            next = exit;
        }
    }

    /// Goes on from a node, an interrupted action, a loop test or a pause.
    /// Gives the line to follow, if there is one, or else what the wave awaits, if it must stop.
    #[inline(never)]
    fn take_up(mut self) -> ControlFlow<Awaiting, Option<Exit>> {
        match self.state.path.at {
            At::Node(_) | At::Again(_) | At::Retest if !self.state.limiter.has_fuel() => {
                return ControlFlow::Break(Awaiting::Steps);
            }
            At::Node(node) => return ControlFlow::Continue(Some(Exit::to(node))),
            At::Again(node) => {
                self.state.buffers.resumed = true;
                self.follow(Exit::to(node), true);
                self.state.buffers.resumed = false;
            }
            At::Retest => {
                // The main loop finds the exit in the path.
                self.retest();
            }
            pause => {
                if let Some(awaiting) = self.serve(pause) {
                    return ControlFlow::Break(awaiting);
                }
            }
        }
        if self.state.buffers.scratch.limit_met.is_some() {
            self.stop_runaway();
        }
        ControlFlow::Continue(None)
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
    fn follow(&mut self, mut next: Exit, resumed: bool) -> bool {
        let steps = &self.program.steps[..];
        let Some(mut step) = steps.get(next.index()) else { return true };
        let floor = self.state.path.pending.len();
        self.state.buffers.raised_from = floor;
        while self.begin_step() {
            next = step(self.program, self.state);
            let state = &mut *self.state;
            if state.buffers.scratch.limit_met.is_some() {
                self.reborrow().take_detour(next);
                return false;
            }
            if state.path.pending.len() != floor {
                return self.reborrow().interrupt(next);
            }
            // One test tells the usual step, which simply leads on, from a detour and from the end of a line.
            let Some(next_step) = steps.get(next.index()) else {
                if next == Exit::DETOUR {
                    self.reborrow().take_detour(next);
                    return false;
                }
                state.path.at = At::Return;
                return true;
            };
            step = next_step;
            state.path.at = At::Node(Pc(next.index() as u32));
            // Only the first node was interrupted.
            if resumed {
                state.buffers.resumed = false;
            }
        }
        false
    }

    /// Deals with a step that raised something.
    /// True if the path can simply go on to the jobs that were raised.
    #[cold]
    #[inline(never)]
    fn interrupt(mut self, exit: Exit) -> bool {
        if exit == Exit::DETOUR {
            self.take_detour(exit);
            return false;
        }
        let at = self.state.path.at;
        self.run_raised(self.state.buffers.raised_from, Then::Go(exit));
        if self.state.buffers.scratch.limit_met.is_some()
            && let Some(node) = at.node()
        {
            self.state.limiter.note(self.program.origin(node));
        }
        self.state.buffers.scratch.limit_met.is_none()
    }

    /// Carries out whatever a step asked for, if the usual way will not do.
    #[cold]
    #[inline(never)]
    fn take_detour(mut self, exit: Exit) {
        // The path is still at the step's node.
        let Some(node) = self.state.path.at.node() else { return };
        match self.program.op(node) {
            // A loop is named by its frame.
            Op::Foreach { .. }
                if exit == Exit::DETOUR
                    && let Err(Halt(limit)) = self.state.buffers.detour =>
            {
                self.state.buffers.scratch.fail(limit);
            }
            Op::Action | Op::Fork | Op::Foreach { .. } => {
                let flow = if exit == Exit::DETOUR { self.state.buffers.detour } else { Ok(Flow::Go(exit)) };
                self.handle_unusual_flow(node, flow);
            }
            op => {
                if let Err(Halt(limit)) = self.arrive(op, node) {
                    self.state.buffers.scratch.fail(limit);
                }
            }
        }
    }

    #[inline]
    pub(super) fn handle_unusual_flow(&mut self, node: Pc, flow: Result<Flow, Halt>) {
        let floor = self.state.buffers.raised_from;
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

    #[inline]
    fn arrive(&mut self, op: &Op<W>, node: Pc) -> Result<(), Halt> {
        match op {
            Op::Action | Op::Fork | Op::Foreach { .. } => {}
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
