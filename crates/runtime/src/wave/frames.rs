//! What each frame does when the line of control above it ends: next step, next pass, or return.

use super::{At, Frame, FrameKind, Halt, State, Stop, TraceKind, Wave, first_word, is_essential};
use crate::compile::{Exit, Op, Pc, Slot};
use crate::eval::{Context, Expr};
use crate::limits::{self, Limit};
use crate::value::{AsWord, DEFAULT_WORD, Entity, List, Word};
use crate::world::World;

impl<W: World> Wave<'_, W> {
    #[inline(always)]
    pub(super) fn push_frame(&mut self, kind: FrameKind) -> Result<(), Halt> {
        let path = &mut self.state.path;
        if path.frames.len() >= limits::FRAMES || path.words.len() + path.items.len() > limits::VIEW_WORDS {
            return Err(Halt(Limit::Depth));
        }
        path.push(kind);
        Ok(())
    }

    /// Where the path goes on, if it simply does.
    #[inline(always)]
    pub(super) fn unwind(&mut self) -> Option<Exit> {
        let path = &mut self.state.path;
        // Until a path splits, its first frame is the one that runs the wave's own jobs, beneath all views.
        let floor = if path.frames.len() == 1 && path.epoch == 0 {
            path.words.clear();
            path.base = 0;
            0
        } else if let Some(&Frame { kind: FrameKind::Jobs { outer, top, floor, .. }, join: None, .. }) =
            path.frames.last()
        {
            path.close_view(outer, top);
            floor as usize
        } else {
            return self.unwind_loop();
        };
        self.next_job(floor)
    }

    #[inline(always)]
    fn unwind_loop(&mut self) -> Option<Exit> {
        let state = &mut *self.state;
        match state.path.frames.last_mut() {
            // The usual pass of a Loop, which is `retest` with nothing to check.
            Some(Frame { kind: FrameKind::Loop { node, next, count }, join: None, stop: Stop::No })
                if *next < *count
                    && state.limiter.paid > 0
                    && let Op::Loop { index, body, fused, .. } = self.program.op(*node) =>
            {
                // After a split, each write must be stamped.
                if !fused.is_empty() && state.path.epoch == 0 && state.limiter.paid > fused.len() as u64 {
                    self.reborrow().run_fused(*index, fused);
                    return None;
                }
                let pass = std::mem::replace(next, *next + 1);
                state.limiter.paid -= 1;
                state.path.write(*index, pass);
                Some(state.path.go(*body))
            }
            // The end of a Foreach, likewise.
            Some(&mut Frame {
                kind: FrameKind::Foreach { next, start, done, .. },
                join: None,
                stop: Stop::No,
            }) if start as usize + next as usize >= state.path.items.len() && state.limiter.paid > 0 => {
                state.limiter.paid -= 1;
                state.path.items.truncate(start as usize);
                state.path.frames.pop();
                Some(state.path.go(done))
            }
            Some(Frame {
                kind: FrameKind::Loop { .. } | FrameKind::Foreach { .. } | FrameKind::While { .. },
                join: None,
                ..
            }) => {
                self.state.path.at = At::Retest;
                self.retest()
            }
            _ => {
                self.reborrow().unwind_other();
                None
            }
        }
    }

    #[inline(never)]
    pub(super) fn unwind_other(&mut self) {
        let Some(frame) = self.state.path.frames.last() else { return self.end_path() };
        match (frame.join, frame.kind) {
            // A pass is not over until the paths that split off inside it are.
            (Some(join), _) if self.state.joins.is_waiting(join) => self.suspend(),
            (Some(join), _) => self.close_join(join),
            (_, FrameKind::Sequence { node, next, waits }) => self.next_sequence_step(node, next, waits),
            (_, FrameKind::Call { node, outer, top }) => self.return_from_call(node, outer, top),
            _ => {}
        }
    }

    /// A Sequence in another's last step takes over its frame, which is what lets a cycle use no stack.
    pub(super) fn drop_spent_sequence(&mut self) {
        let program = self.program;
        self.state.path.frames.pop_if(|frame| match frame.kind {
            FrameKind::Sequence { node, next, waits: false } => {
                matches!(program.op(node), Op::Sequence { steps, .. } if next as usize >= steps.len())
            }
            _ => false,
        });
    }

    /// The last step keeps a frame only for a pause to split at.
    #[inline(never)]
    fn next_sequence_step(&mut self, node: Pc, next: u32, waits: bool) {
        let path = &mut self.state.path;
        let Some(Frame { stop: Stop::No, .. }) = path.frames.pop() else { return };
        // An action that nested one of its exits has such a frame too.
        let Op::Sequence { steps, .. } = self.program.op(node) else {
            path.at = At::Again(node);
            return;
        };
        path.at = steps.get(next as usize).map_or(At::Return, |&step| step.into());
        // A Sequence that waits never splits, so its last step needs no frame.
        if next as usize + usize::from(waits) < steps.len() {
            path.push(FrameKind::Sequence { node, next: next + 1, waits });
        }
    }

    /// Begins a Foreach over `only`, or over `items` if that is none. Gives the first item, if there is any.
    #[inline(always)]
    pub(crate) fn enter_foreach(
        &mut self,
        node: Pc,
        only: Entity,
        items: List,
        done: Exit,
    ) -> Result<Option<Word>, Halt> {
        self.push_frame(FrameKind::Foreach {
            node,
            next: 1,
            start: self.state.path.items.len() as u32,
            done,
        })?;
        let State { path, buffers, .. } = &mut *self.state;
        if !only.is_none() {
            path.items.push(only.to_word());
            return Ok(Some(only.to_word()));
        }
        let items = items.of(&buffers.scratch.words);
        if items.is_empty() {
            path.frames.pop();
        }
        for &item in items {
            path.items.push(item);
        }
        Ok(items.first().copied())
    }

    /// Begins the next pass of the loop in the top frame, or leaves the loop.
    #[inline(always)]
    pub(super) fn test_loop(&mut self) -> Result<Option<Exit>, Halt> {
        let program = self.program;
        let path = &mut self.state.path;
        let Some(frame) = path.frames.last_mut() else { return Ok(None) };
        let stop = frame.stop;
        let going = frame.stop == Stop::No;
        let (pass, done) = match &mut frame.kind {
            FrameKind::Loop { node, next, count } => {
                let Op::Loop { index, body, done, .. } = program.op(*node) else { return Ok(None) };
                let pass = (going && *next < *count).then_some(*next);
                *next = crate::sum(*next, 1);
                if let Some(pass) = pass {
                    path.write(*index, pass);
                }
                (pass.map(|_| *body), *done)
            }
            FrameKind::Foreach { node, next, start, .. } => {
                let Op::Foreach { element, index, body, done, .. } = program.op(*node) else {
                    return Ok(None);
                };
                let start = *start as usize;
                let position = *next;
                *next = next.saturating_add(1);
                let item = path.items.get(start + position as usize).copied().filter(|_| going);
                match item {
                    Some(item) => {
                        path.write(*element, item);
                        path.write(*index, position.into());
                    }
                    None => path.items.truncate(start),
                }
                (item.map(|_| *body), *done)
            }
            FrameKind::While { node } => {
                let Op::While { condition, body, done } = program.op(*node) else { return Ok(None) };
                ((going && self.get(condition)?).then_some(*body), *done)
            }
            _ => return Ok(None),
        };
        let path = &mut self.state.path;
        if pass.is_none() {
            path.frames.pop();
        }
        let exit = pass.unwrap_or(if stop == Stop::Silently { Exit::STOP } else { done });
        path.at = exit.into();
        Ok(Some(exit))
    }

    pub(super) fn call_function(
        &mut self,
        node: Pc,
        function: usize,
        inputs: &[Expr<W>],
        out: Exit,
    ) -> Result<(), Halt> {
        let program = self.program;
        let code = &program.functions[function];
        let Some(entry) = code.entry else {
            self.state.path.at = out.into();
            return Ok(());
        };
        // The inputs are read in the caller's view, before the function's is opened over it.
        self.state.buffers.words.clear();
        for input in inputs {
            let word = self.word(input)?;
            self.state.buffers.words.push(word);
        }
        let run = self.state.next_run();
        let path = &self.state.path;
        // A function that the rules call is part of the rules.
        let essential = path.view().first().is_some_and(|&first| is_essential(first));
        let context = Context::of_view(path.view());
        let header = context.header(first_word(entry, essential, run));
        self.push_frame(FrameKind::Call { node, outer: path.base as u32, top: path.words.len() as u32 })?;
        self.trace(entry, context.host, |by| TraceKind::Raised { by, queued: false });
        self.trace(entry, context.host, |_| TraceKind::Started(run));
        let entry = program.entry(entry);
        self.state.path.open_view(header, program.graph(entry.origin.graph).fresh_view());
        self.store_passed(&code.inputs);
        self.state.path.at = entry.start.into();
        Ok(())
    }

    #[inline(never)]
    fn return_from_call(&mut self, node: Pc, outer: u32, top: u32) {
        let program = self.program;
        self.state.path.frames.pop();
        let Op::Call { function, outputs, out, .. } = program.op(node) else { return };
        // The outputs are copied out of the function's view before that is closed.
        self.state.buffers.scratch.begin_step();
        self.state.buffers.words.clear();
        for &slot in &program.functions[*function].outputs {
            let word = self.load(slot);
            self.state.buffers.words.push(word);
        }
        self.state.path.close_view(outer, top);
        self.store_passed(outputs);
        self.state.path.at = (*out).into();
    }

    /// Stores the values gathered in the buffers, one to a slot.
    fn store_passed(&mut self, slots: &[Slot]) {
        for (index, &slot) in slots.iter().enumerate() {
            let word: Word = self.state.buffers.words.get(index).copied().unwrap_or(DEFAULT_WORD);
            self.store(slot, word);
        }
    }

    /// Break (`Done`) and Return (`Silently`): ends this path, and stops the innermost loop or
    /// all loops of its graph, also those that it split off from.
    pub(super) fn leave(&mut self, how: Stop) {
        let state = &mut *self.state;
        state.path.at = At::Return;
        let mut join =
            if stop_frames(&mut state.path.frames, how, Whose::OwnPath) { None } else { state.path.join };
        // A path stands before the one that waits for it, so one walk finds every owner in turn.
        for path in state.paused_paths.iter_mut().rev() {
            let Some(wanted) = join else { break };
            if let Some(owner) = path.frames.iter().rposition(|frame| frame.join == Some(wanted)) {
                join = if stop_frames(&mut path.frames[..=owner], how, Whose::OuterPath) {
                    None
                } else {
                    path.join
                };
            }
        }
    }
}

/// Whose frames a Break or a Return is stopping.
#[derive(Clone, Copy, PartialEq)]
enum Whose {
    OwnPath,
    /// One that the path split off from.
    OuterPath,
}

/// Marks frames from the top down. True if the search ends here rather than in an outer path.
fn stop_frames(frames: &mut [Frame], how: Stop, whose: Whose) -> bool {
    for frame in frames.iter_mut().rev() {
        match frame.kind {
            // Neither a Break nor a Return reaches out of its own graph.
            FrameKind::Call { .. } | FrameKind::Jobs { .. } => return true,
            FrameKind::Sequence { waits, .. }
                if whose == Whose::OwnPath || (waits && how == Stop::Silently) =>
            {
                frame.stop = Stop::Silently
            }
            FrameKind::Sequence { .. } => {}
            _ => {
                frame.stop = frame.stop.max(how);
                if how == Stop::Done {
                    return true;
                }
            }
        }
    }
    false
}
