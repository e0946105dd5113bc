//! The host's side of a wave: give an input, run, and read what the wave awaits.

use std::cell::RefCell;
use std::sync::Arc;

use super::pause::held_gate;
use super::{At, Choice, Event, Fault, Halt, Job, State, Wave};
use crate::compile::{Op, Origin, Program};
use crate::eval::{Eval, Scratch};
use crate::limits::Limit;
use crate::value::{Decimal, string_of};
use crate::world::World;

/// What an engine needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Awaiting {
    /// No wave is in progress.
    Input,
    /// Another call to `run`.
    Steps,
    /// An answer, through `choose`.
    Choice,
    /// Time, through `tick`.
    Timer,
    /// The release of a gate, or time for it to time out.
    Gate,
}

/// A call that the engine refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Misuse {
    /// A wave is in progress.
    #[error("input is locked until the present wave has ended")]
    Locked,
    /// [`Wave::end_battle`] has been called, so no wave can start.
    #[error("the battle is over")]
    Over,
    /// An answer came while no Choice was open.
    #[error("no Choice is open")]
    NoChoice,
    /// The answer has more picks than [`Choice::most`].
    #[error("pick at most {most}")]
    TooMany {
        /// The most that it may have.
        most: usize,
    },
    /// The answer has fewer picks than [`Choice::fewest`], and is not an allowed skip.
    #[error("pick at least {fewest}")]
    TooFew {
        /// The fewest that it may have.
        fewest: usize,
    },
    /// The answer has one place twice.
    #[error("an option can be picked only once")]
    Repeated,
    /// The answer has a place past the end of the options.
    #[error("that is not one of the options")]
    NotOffered,
}

/// A world, and the waves that a program runs on it. Inputs only change what it awaits; `run` does the work.
pub struct Engine<W: World> {
    pub(crate) program: Arc<Program<W>>,
    pub(crate) state: State<W>,
    /// Apart from the wave's, so that asking a question changes nothing.
    query_scratch: RefCell<Scratch>,
    /// Until the host takes it. No part of the state, so it is neither copied nor saved.
    question_fault: RefCell<Option<Box<Fault>>>,
}

impl<W: World + Clone> Clone for Engine<W> {
    fn clone(&self) -> Self {
        Self::of(Arc::clone(&self.program), self.state.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.program, &source.program) {
            self.program = Arc::clone(&source.program);
        }
        self.state.clone_from(&source.state);
    }
}

impl<W: World> Engine<W> {
    /// An engine that awaits input, with the world's [listeners](World::listeners) in play.
    pub fn new(program: Arc<Program<W>>, world: W) -> Self {
        let mut engine = Self::of(program, State::new(world));
        for listening in engine.world().listeners(engine.program.content()) {
            engine.wave().listen(listening);
        }
        engine
    }

    fn of(program: Arc<Program<W>>, state: State<W>) -> Self {
        Self { program, state, query_scratch: RefCell::default(), question_fault: RefCell::default() }
    }

    /// Forgets all waves, delayed bodies, variables and listeners, but keeps the world and the buffers.
    pub fn clear(&mut self) {
        let state = &mut self.state;
        state.buffers.spare_paths.extend(state.just_paused.drain(..).chain(state.paused_paths.drain(..)));
        state.buffers.spare_views.extend(state.delayed.drain(..).map(|delayed| delayed.view));
        state.globals.parked.clear();
        state.buffers.scratch.reset(0);
        state.joins.clear();
        state.queue.clear();
        state.offered.clear();
        state.held.clear();
        state.limiter.clear();
        state.runs_started = 0;
        state.globals.listeners.clear();
        state.globals.memory.clear();
        state.delayed_count = 0;
        state.secret_counts.clear();
        state.faults = 0;
        state.epoch = 0;
        state.credit = 0;
        state.in_wave = false;
        state.over = false;
    }

    /// Clone it to make or restore another engine without compiling again.
    #[inline]
    pub fn program(&self) -> &Arc<Program<W>> {
        &self.program
    }

    /// The game's state, which may be in the middle of a wave.
    #[inline]
    pub fn world(&self) -> &W {
        &self.state.globals.world
    }

    /// For changes that no graph needs to hear of.
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.state.globals.world
    }

    /// False if nothing listens on any of the channels.
    #[inline(always)]
    pub fn is_any_heard<const N: usize>(&self, channels: [crate::Channel; N]) -> bool {
        self.state.globals.listeners.any_of(channels)
    }

    /// How many [faults](crate::Fault) there have been, watched or not.
    pub fn faults(&self) -> u64 {
        self.state.faults
    }

    /// The first limit that a [question](Self::query) has met since this was last called.
    pub fn take_question_fault(&self) -> Option<Fault> {
        self.question_fault.take().map(|fault| *fault)
    }

    /// Whether a wave could start now.
    #[inline]
    pub fn check_open(&self) -> Result<(), Misuse> {
        match (self.state.over, self.state.in_wave) {
            (true, _) => Err(Misuse::Over),
            (_, true) => Err(Misuse::Locked),
            _ => Ok(()),
        }
    }

    /// Begins a wave with one of the world's tasks. Nothing happens until [`run`](Self::run).
    #[inline(always)]
    pub fn start(&mut self, task: W::Task) -> Result<(), Misuse> {
        self.check_open()?;
        let state = &mut self.state;
        if !std::mem::take(&mut state.buffers.is_path_ready) {
            state.path.await_task();
        }
        state.path.pending.push(Job::Task(task));
        state.in_wave = true;
        state.limiter.set_left(self.program.step_limit);
        Ok(())
    }

    /// Like [`start`](Self::start), but for a task that ends the battle, which need not wait for a wave in progress.
    /// The run whose turn it is, and any Choice that it has open, is dropped.
    pub fn interrupt(&mut self, task: W::Task) -> Result<(), Misuse> {
        if self.check_open() != Err(Misuse::Locked) {
            return self.start(task);
        }
        self.wave().drop_running_path();
        self.state.path.pending.push(Job::Task(task));
        Ok(())
    }

    /// Runs at most `steps` steps, adding what happens to `events` if given. Results never depend on either.
    #[inline]
    pub fn run(&mut self, steps: u64, events: Option<&mut Vec<Event<W::Event>>>) -> Awaiting {
        self.state.limiter.set_fuel(steps);
        let Some(events) = events else { return Wave::drive(&self.program, &mut self.state) };
        // The wave borrows the host's list for the call, so that no event is copied.
        std::mem::swap(&mut self.state.buffers.events, events);
        self.state.buffers.is_watched = true;
        let awaiting = Wave::drive(&self.program, &mut self.state);
        self.state.buffers.is_watched = false;
        std::mem::swap(&mut self.state.buffers.events, events);
        awaiting
    }

    /// Like [`run`](Self::run), and also reports [`Event::Trace`] and the game's own notes.
    pub fn run_traced(&mut self, steps: u64, events: &mut Vec<Event<W::Event>>) -> Awaiting {
        self.state.buffers.tracing = true;
        let awaiting = self.run(steps, Some(events));
        self.state.buffers.tracing = false;
        awaiting
    }

    /// What is needed next, without running anything.
    pub fn awaiting(&self) -> Awaiting {
        let state = &self.state;
        match state.path.at {
            _ if !state.in_wave => Awaiting::Input,
            At::Choice { open: true, .. } if state.presenter => Awaiting::Choice,
            At::Timer { left, .. } if state.credit < left => Awaiting::Timer,
            At::Gate { left, .. } if state.credit < left && self.awaited_gate().is_some() => Awaiting::Gate,
            _ => Awaiting::Steps,
        }
    }

    /// The open Choice, if any.
    pub fn choice(&self) -> Option<Choice<'_, W>> {
        Choice::open(&self.program, &self.state)
    }

    /// Answers the open Choice with places among its options, from 0. An empty answer skips it, if that is allowed.
    /// A refused answer leaves it open.
    pub fn choose(&mut self, picks: &[usize]) -> Result<(), Misuse> {
        self.wave().answer(picks)
    }

    /// Lets time pass for the timer or gate being served, if any. A surplus carries to the next.
    pub fn tick(&mut self, seconds: Decimal) {
        if self.time_left().is_some() {
            self.state.credit = self.state.credit.saturating_add(seconds.millionths().max(0));
        }
    }

    /// The seconds until the timer being served ends, or the gate times out.
    pub fn time_left(&self) -> Option<Decimal> {
        let (At::Timer { left, .. } | At::Gate { left, .. }) = self.state.path.at else { return None };
        self.state.in_wave.then(|| Decimal::from_millionths(left.saturating_sub(self.state.credit).max(0)))
    }

    /// The held gate that the wave is waiting at.
    pub fn awaited_gate(&self) -> Option<String> {
        let At::Gate { node, .. } = self.state.path.at else { return None };
        let Op::AwaitGate { kept_name, .. } = self.program.op(node) else { return None };
        let name = self.state.path.read_sequence(*kept_name);
        held_gate(&self.state.held, name).filter(|_| self.state.in_wave).map(|_| string_of(name))
    }

    /// Holds an animation gate, so that a Wait on it pauses until it is released, or for five seconds at most.
    pub fn hold(&mut self, gate: &str) {
        if !self.state.held.iter().any(|held| held == gate) {
            self.state.held.push(gate.to_owned());
        }
    }

    /// Lets a Wait on the gate go on at the next [`run`](Self::run). One release undoes any number of holds.
    pub fn release(&mut self, gate: &str) {
        self.state.held.retain(|held| held != gate);
    }

    /// Those that have been neither released nor timed out, oldest first.
    pub fn held_gates(&self) -> &[String] {
        &self.state.held
    }

    /// Says whether anyone can answer a Choice. Without a presenter, each follows `skipped`.
    pub fn set_presenter(&mut self, present: bool) {
        self.state.presenter = present;
    }

    /// What [`set_presenter`](Self::set_presenter) last said. At first there is one.
    pub fn has_presenter(&self) -> bool {
        self.state.presenter
    }

    /// Computes something pure about the world as it stands. If that meets a limit, `compute` sees defaults,
    /// and [`take_question_fault`](Self::take_question_fault) says so.
    #[inline(always)]
    pub fn query<T>(&self, compute: impl FnOnce(&mut Eval<'_, W>) -> T) -> T {
        self.query_in(&[], compute)
    }

    /// Changes the world by hand, between steps. Nothing reacts, and nothing that `change` schedules runs.
    #[inline]
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Wave<'_, W>) -> Result<T, Halt>) -> Result<T, Halt> {
        let state = &mut self.state;
        let jobs = state.path.pending.len();
        let queued = state.queue.len();
        let paused = state.just_paused.len();
        let was_over = state.over;
        // The change has an allowance of its own, and takes nothing from the wave's.
        let work_done = state.buffers.scratch.wave_work();
        state.buffers.scratch.reset(0);
        state.buffers.raised_from = jobs;
        let changed = change(&mut self.wave());
        let state = &mut self.state;
        state.path.pending.truncate(jobs);
        state.queue.truncate(queued);
        state.just_paused.truncate(paused);
        state.buffers.scratch.reset(work_done);
        if state.over && !was_over && state.in_wave {
            self.wave().drop_running_path();
        }
        changed
    }

    #[inline(always)]
    pub(crate) fn query_in<T>(&self, view: &[i64], compute: impl FnOnce(&mut Eval<'_, W>) -> T) -> T {
        // A query inside a query finds the buffer in use, and makes its own.
        let mut nested = None;
        let mut shared = self.query_scratch.try_borrow_mut();
        let scratch = shared.as_deref_mut().unwrap_or_else(|_| nested.insert(Scratch::default()));
        scratch.reset(0);
        let answer =
            compute(&mut Eval { program: &self.program, globals: &self.state.globals, scratch, view });
        if let Some(limit) = scratch.limit_met {
            self.keep_question_fault(limit, scratch.limit_origin);
        }
        answer
    }

    #[cold]
    fn keep_question_fault(&self, limit: Limit, limit_origin: Option<Origin>) {
        self.question_fault.borrow_mut().get_or_insert_with(|| {
            let nodes = Vec::from_iter(limit_origin.map(|origin| self.program.node_name(origin)));
            Box::new(Fault { limit, nodes, in_question: true })
        });
    }

    #[inline]
    pub(super) fn wave(&mut self) -> Wave<'_, W> {
        // Whoever has it may change the path.
        self.state.buffers.is_path_ready = false;
        Wave { program: &self.program, state: &mut self.state }
    }
}
