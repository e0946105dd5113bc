//! The interpreter.
//!
//! A wave is a stack of paths, and a path is a stack of frames. Pauses are served depth first, so
//! whatever waits on a pause (a loop pass, a call, an action with a reaction) simply stands behind it.

mod act;
mod choice;
mod copy;
mod delayed;
mod engine;
mod events;
mod frames;
mod fused;
mod inspect;
mod jobs;
mod join;
mod limiter;
mod listeners;
mod offers;
mod parked;
mod path;
mod pause;
mod reactions;
mod rehearsal;
mod replacing;
mod reports;
mod step;
mod trace;

use std::collections::VecDeque;

use crate::compile::{EntryId, Exit, Program};
use crate::eval::{Globals, Scratch};
use crate::limits::Limit;
use crate::value::{Entity, Word};
use crate::world::World;
pub use choice::{Choice, ChoiceRequest, Question};
pub(crate) use delayed::Delayed;
pub use engine::{Awaiting, Engine, Misuse};
pub use events::{DelayedTrigger, Event, Fault, NodeName, Report};
pub use inspect::{DelayedBody, PathState, PathView, PinValue, RunView};
pub use jobs::Sequel;
pub(crate) use join::{JoinId, Joins};
pub(crate) use limiter::{Faulted, Limiter};
pub use listeners::Listening;
pub(crate) use listeners::{Listener, Listeners};
pub use offers::Contender;
pub use parked::EntryPoint;
pub(crate) use parked::{Parked, ParkedRuns};
pub(crate) use path::{
    At, Frame, FrameKind, Job, Path, Stop, Then, entry_of, first_word, is_essential, run_of,
};
pub use rehearsal::{ANY_TOPIC, PARKED_RUN, Told, Viewpoint, WAITING_ACTION};
pub use trace::{NodeId, RunId, Trace, TraceKind};

/// What a control node asks for next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// Go on through this exit, once the reactions and nested runs that the step raised have ended.
    Go(Exit),
    /// Let them run, then call this node again, [resumed](Wave::is_resumed).
    Again,
    /// Run this exit to its end, pauses included, then call this node again. The step must have raised nothing.
    Nest(Exit),
    /// Open the Choice that [`Wave::ask`] prepared, then call this node again. The step must have raised nothing.
    Ask,
}

/// A limit was met. Pass it up with `?`, and the engine stops the wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Halt(pub Limit);

/// What an action or a task is given: the world to change, the path's view, and the means to set off more runs.
pub struct Wave<'a, W: World> {
    pub(crate) program: &'a Program<W>,
    pub(crate) state: &'a mut State<W>,
}

/// All that an engine remembers.
pub(crate) struct State<W: World> {
    pub(crate) globals: Globals<W>,
    /// The path that runs, or whose pause is being served.
    pub(crate) path: Path<W::Task>,
    /// Paths that paused since `path` last started or resumed, in order.
    pub(crate) just_paused: Vec<Path<W::Task>>,
    /// Older paused paths; the last is next.
    pub(crate) paused_paths: Vec<Path<W::Task>>,
    pub(crate) queue: VecDeque<Job<W::Task>>,
    pub(crate) joins: Joins,
    /// Replacements that have had their turn at an action still in progress.
    pub(crate) offered: Vec<Offered>,
    pub(crate) delayed: VecDeque<Delayed>,
    /// How many bodies that are no secret have ever been registered, and so the last one's id.
    pub(crate) delayed_count: u64,
    /// The same for each host's secret ones, sorted.
    pub(crate) secret_counts: Vec<(Entity, u32)>,
    pub(crate) limiter: Limiter,
    pub(crate) faults: u64,
    pub(crate) runs_started: u32,
    /// Counts splits and resumptions, to order writes made on different paths.
    pub(crate) epoch: u64,
    /// Microseconds ticked and not yet spent on a timer.
    pub(crate) credit: i64,
    /// The animation gates that the host holds.
    pub(crate) held: Vec<String>,
    /// Whether anyone can answer a Choice.
    pub(crate) presenter: bool,
    pub(crate) in_wave: bool,
    /// The battle has ended.
    pub(crate) over: bool,
    pub(crate) buffers: Buffers<W>,
}

/// A replacement that has had its turn at an action.
#[derive(Clone, Copy)]
pub(crate) struct Offered {
    /// Stands for the action.
    pub(crate) ticket: u32,
    pub(crate) host: Entity,
    pub(crate) entry: EntryId,
}

/// Buffers that hold nothing between steps, kept so that a warmed-up engine does not allocate.
pub(crate) struct Buffers<W: World> {
    pub(crate) scratch: Scratch,
    /// What the last step asked for, if it gave [`Exit::DETOUR`].
    pub(crate) detour: Result<Flow, Halt>,
    pub(crate) resumed: bool,
    pub(crate) tracing: bool,
    /// Between waves: the path has only its root frame and its `Finish` job, so the next wave need not lay those.
    pub(crate) is_path_ready: bool,
    /// Where the jobs raised by the present step or task begin, in the path's pending list.
    pub(crate) raised_from: usize,
    pub(crate) is_watched: bool,
    /// The host's list, while it watches.
    pub(crate) events: Vec<Event<W::Event>>,
    pub(crate) heard: Vec<Listener>,
    pub(crate) words: Vec<Word>,
    pub(crate) spare_paths: Vec<Path<W::Task>>,
    pub(crate) spare_views: Vec<Vec<Word>>,
}

impl<W: World> Default for Buffers<W> {
    fn default() -> Self {
        Self {
            scratch: Scratch::default(),
            detour: Ok(Flow::Again),
            resumed: false,
            tracing: false,
            is_path_ready: false,
            raised_from: 0,
            is_watched: false,
            events: Vec::new(),
            heard: Vec::new(),
            words: Vec::new(),
            spare_paths: Vec::new(),
            spare_views: Vec::new(),
        }
    }
}

impl<W: World> State<W> {
    pub(crate) fn new(world: W) -> Self {
        let listeners = Listeners::default();
        let parked = ParkedRuns::default();
        Self::on(Globals { world, listeners, memory: Default::default(), parked })
    }

    fn on(globals: Globals<W>) -> Self {
        Self {
            globals,
            path: Path::default(),
            just_paused: Vec::new(),
            paused_paths: Vec::new(),
            queue: VecDeque::new(),
            joins: Joins::default(),
            offered: Vec::new(),
            delayed: VecDeque::new(),
            delayed_count: 0,
            secret_counts: Vec::new(),
            limiter: Limiter::default(),
            faults: 0,
            runs_started: 0,
            epoch: 0,
            credit: 0,
            held: Vec::new(),
            presenter: true,
            in_wave: false,
            over: false,
            buffers: Buffers::default(),
        }
    }

    /// Every path of the wave, each before any that waits for it.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path<W::Task>> {
        self.just_paused
            .iter()
            .chain(self.in_wave.then_some(&self.path))
            .chain(self.paused_paths.iter().rev())
    }

    /// Keeps what a step asked for, and gives what the step is to return.
    #[cold]
    #[inline(never)]
    pub(crate) fn note_detour(&mut self, flow: Result<Flow, Halt>) -> Exit {
        self.buffers.detour = flow;
        Exit::DETOUR
    }

    #[inline]
    pub(crate) fn next_run(&mut self) -> RunId {
        self.runs_started = self.runs_started.wrapping_add(1);
        // The id has 31 bits in the first word of a view.
        RunId(self.runs_started & (u32::MAX >> 1))
    }

    #[inline(always)]
    pub(crate) fn emit(&mut self, event: impl FnOnce(&Self) -> Event<W::Event>) {
        if self.buffers.is_watched {
            self.record(event);
        }
    }

    #[cold]
    #[inline(never)]
    fn record(&mut self, event: impl FnOnce(&Self) -> Event<W::Event>) {
        let event = event(self);
        self.buffers.events.push(event);
    }
}
