//! A battle's whole past. It is deterministic, so inputs and a few checkpoints give back any moment of it.

mod breakpoints;
mod checkpoints;
mod coverage;
mod local;
mod recording;
mod replay;
mod stepping;
mod target;
mod tree;
mod watch;
mod why;

use std::sync::Arc;

use cardwave_battle::{Battle, Content, Event};
use cardwave_runtime::{NodeId, RunId};

pub use breakpoints::{BreakOn, Breakpoint, EventKind, Whose};
pub use checkpoints::MEMORY_CAP;
pub use coverage::Coverage;
pub use recording::OpenFailure;
pub use replay::{Comparison, Standing};
pub use stepping::{Debugger, Goal, Stopped};
pub use target::Target;
pub use tree::{Cause, Run, RunIndex, Tracer, Tree};
pub use watch::{evaluate, holds};
pub use why::{Reasons, Replacement, TriggerOutcome};

use crate::scenario::{Command, CommandError, Session};

/// Events that are kept, at most. The oldest go first.
const MOST_EVENTS: usize = 300_000;

/// A point in a history: how many inputs and steps came before it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Moment(pub u64);

impl Moment {
    pub fn before(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    pub fn after(self) -> Self {
        Self(self.0 + 1)
    }
}

/// Something that was done to a battle.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every input is a command")]
pub enum Input {
    Command(Command),
    /// The text of a save.
    Restore(Arc<str>),
}

impl Input {
    fn begins_a_wave(&self) -> bool {
        self.begins_a_battle() || matches!(self, Self::Command(command) if command.begins_a_wave())
    }

    fn begins_a_battle(&self) -> bool {
        match self {
            Self::Command(command) => command.begins_a_battle(),
            Self::Restore(_) => true,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Recorded {
    /// The moment that it led to.
    pub moment: Moment,
    pub input: Input,
    /// The steps since the input before, if the wave was still running.
    pub(crate) interrupts_after: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct History<T = Session> {
    /// As it stands at `now`.
    target: T,
    now: Moment,
    end: Moment,
    inputs: Vec<Recorded>,
    /// Each with the moment that it led to.
    events: std::collections::VecDeque<(Moment, Event)>,
    checkpoints: checkpoints::Checkpoints<T>,
    tree: Tree,
    /// What the chain was asking for at each moment that it took up a run.
    chain_steps: std::collections::BTreeMap<Moment, &'static str>,
    /// Inputs that a replay did not reach. The next replay tries them again.
    unplayed: Vec<Recorded>,
    /// All the inputs, with the ids that newer content has. Seeking still needs the old ones.
    rewritten: Option<Vec<Recorded>>,
}

impl<T: Target> History<T> {
    /// Begins with a target that has had no input yet.
    pub fn of(target: T) -> Self {
        Self {
            checkpoints: checkpoints::Checkpoints::new(&target),
            target,
            now: Moment(0),
            end: Moment(0),
            inputs: Vec::new(),
            events: Default::default(),
            tree: Tree::default(),
            chain_steps: Default::default(),
            unplayed: Vec::new(),
            rewritten: None,
        }
    }

    pub fn content(&self) -> &Content {
        self.target.content()
    }

    pub fn battle(&self) -> Option<&Battle> {
        self.target.battle()
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    /// The first moment that has a battle.
    pub fn start(&self) -> Moment {
        self.inputs.iter().find(|it| it.input.begins_a_battle()).map_or(Moment(0), |first| first.moment)
    }

    /// The furthest moment that has been reached.
    pub fn end(&self) -> Moment {
        self.end
    }

    pub fn inputs(&self) -> &[Recorded] {
        &self.inputs
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// What a run of a chain that began then was for, such as "resolving".
    pub fn chain_step(&self, began: Moment) -> Option<&'static str> {
        self.chain_steps.get(&began).copied()
    }

    pub fn position(&self) -> Option<(NodeId, RunId)> {
        self.battle()?.inspect().position()
    }

    /// Whether the wave could go on with no further input.
    pub fn is_busy(&self) -> bool {
        self.target.is_busy()
    }

    pub fn can_go_forward(&self) -> bool {
        self.now < self.end || self.is_busy()
    }

    /// What happened after `from`, up to and including `to`.
    pub fn events(&self, from: Moment, to: Moment) -> impl DoubleEndedIterator<Item = &(Moment, Event)> {
        let place = |moment| self.events.partition_point(|event| event.0 <= moment);
        self.events.range(place(from).min(place(to))..place(to))
    }

    /// Gives an input now, in place of all that followed. If it fails, nothing has changed.
    pub fn give(&mut self, input: Input) -> Result<(), CommandError> {
        let last = self.inputs.iter().rfind(|it| it.moment <= self.now).map_or(Moment(0), |it| it.moment);
        let interrupts_after = self.is_busy().then_some(self.now.0 - last.0);
        self.target.give(&input)?;
        self.forget_future();
        self.inputs.push(Recorded { moment: self.now.after(), input, interrupts_after });
        self.record();
        Ok(())
    }

    /// Goes to the next moment: the one that was, or else one more step. False if there is none.
    pub fn forward(&mut self) -> bool {
        if self.now < self.end {
            self.redo();
        } else if self.target.step() {
            self.record();
        } else {
            return false;
        }
        true
    }

    /// Goes to any moment that has been reached.
    pub fn seek(&mut self, moment: Moment) {
        let moment = moment.clamp(self.start(), self.end);
        let (saved_at, saved) = self.checkpoints.at_or_before(moment);
        if !(saved_at..=moment).contains(&self.now) {
            self.target.clone_from(saved);
            self.now = saved_at;
        }
        while self.now < moment {
            self.redo();
        }
    }

    /// An estimate of the bytes that the checkpoints take.
    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.bytes()
    }

    fn redo(&mut self) {
        self.now = self.now.after();
        // Each succeeded from this very state before, and its events are on record.
        match self.inputs.binary_search_by_key(&self.now, |it| it.moment) {
            Ok(place) => _ = self.target.give(&self.inputs[place].input),
            Err(_) => _ = self.target.step(),
        }
        drop(self.target.take_events());
    }

    fn record(&mut self) {
        self.now = self.now.after();
        self.end = self.now;
        let step = self.battle().map(Battle::chain_step);
        for event in self.target.take_events() {
            if matches!(&event, Event::Trace(trace) if matches!(trace.kind, cardwave_runtime::TraceKind::TakenUp(_)))
            {
                self.chain_steps.extend(step.map(|step| (self.now, step)));
            }
            self.tree.note(self.now, std::slice::from_ref(&event));
            self.events.push_back((self.now, event));
        }
        self.events.drain(..self.events.len().saturating_sub(MOST_EVENTS));
        self.checkpoints.offer(self.now, &self.target);
    }

    fn forget_future(&mut self) {
        let now = self.now;
        self.unplayed.clear();
        if now < self.end {
            self.inputs.retain(|it| it.moment <= now);
            self.events.truncate(self.events.partition_point(|event| event.0 <= now));
            self.checkpoints.forget_after(now);
            self.tree = Tree::default();
            for (moment, event) in self.events.iter() {
                self.tree.note(*moment, std::slice::from_ref(event));
            }
        }
    }
}
