//! The link for a game with its own world.

use std::fmt::Debug;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cardwave_runtime::{Awaiting, Engine, Event, NodeName, World};

use crate::LinkError;
use crate::directory::games_folder;
use crate::messages::{Run, Step, ToEditor, ToGame};
use crate::peer::Peer;
use crate::server::{HALT_PAUSE, Served, Server};

/// The steps in one message, and so in one call while an editor watches.
const BATCH: usize = 256;
/// The characters of a value that are shown.
const LONGEST_VALUE: usize = 200;

/// Runs a game's [`Engine`] so that the editor can watch it, and stop it at breakpoints.
#[derive(Debug)]
pub struct Probe {
    control: Arc<Shared>,
    /// Whether the editor has been sent the step that is next.
    is_next_shown: bool,
    story: Vec<String>,
    /// Those that the last step was inside.
    runs: Vec<Run>,
    _server: Server,
}

#[derive(Debug, Default)]
struct Shared(Mutex<Control>);

#[derive(Debug, Default)]
struct Control {
    editor: Option<Arc<Peer<ToEditor>>>,
    breakpoints: Vec<NodeName>,
    stops_at_start: bool,
    /// The next step inside at most so many runs halts.
    depth: Option<usize>,
    is_halted: bool,
    bundle: Option<String>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Control> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Served for Shared {
    fn attach(&self, editor: Arc<Peer<ToEditor>>) {
        editor.send(ToEditor::Steps(Vec::new()));
        self.lock().editor = Some(editor);
    }

    fn receive(&self, message: ToGame) {
        let mut control = self.lock();
        match message {
            ToGame::Watch { breakpoints, stops_at_start } => {
                control.breakpoints = breakpoints;
                control.stops_at_start = stops_at_start;
            }
            ToGame::Go { depth } => {
                control.depth = depth;
                control.is_halted = false;
            }
            ToGame::Bundle(text) => control.bundle = Some(text),
            ToGame::Gate(_) | ToGame::Allow { .. } => {}
        }
    }

    fn detach(&self) {
        *self.lock() = Control::default();
    }
}

impl Probe {
    /// Lists the game under this name in the editors of the same user, until this is dropped.
    pub fn open(name: &str) -> Result<Self, LinkError> {
        Self::open_in(&games_folder()?, name)
    }

    /// The same, for editors that look in another folder.
    pub fn open_in(folder: &Path, name: &str) -> Result<Self, LinkError> {
        let control = Arc::<Shared>::default();
        let server = Server::open(folder, name, control.clone())?;
        Ok(Self { control, is_next_shown: false, story: Vec::new(), runs: Vec::new(), _server: server })
    }

    /// Call it in place of [`Engine::run`]. While the editor holds the wave, it returns [`Awaiting::Steps`].
    pub fn run<W: World<Event: Debug>>(
        &mut self,
        engine: &mut Engine<W>,
        events: &mut Vec<Event<W::Event>>,
    ) -> Awaiting {
        let Some(editor) = self.control.lock().editor.clone() else {
            self.is_next_shown = false;
            return engine.run(u64::MAX, Some(events));
        };
        let mut steps = Vec::new();
        let mut has_cued = self.advance(engine, 0, events);
        while engine.awaiting() == Awaiting::Steps && !has_cued && steps.len() < BATCH {
            if !std::mem::replace(&mut self.is_next_shown, true) && engine.position().is_some() {
                steps.push(self.next_step(engine));
            }
            if self.control.lock().is_halted {
                break;
            }
            self.is_next_shown = false;
            has_cued = self.advance(engine, 1, events);
        }
        if engine.awaiting() == Awaiting::Input && !(self.runs.is_empty() && self.story.is_empty()) {
            self.runs.clear();
            self.control.lock().depth = None;
            steps.push(Step { story: std::mem::take(&mut self.story), ..Step::default() });
        }
        if !steps.is_empty() {
            editor.send(ToEditor::Steps(steps));
        } else if self.control.lock().is_halted {
            std::thread::sleep(HALT_PAUSE);
        }
        engine.awaiting()
    }

    /// If the editor has sent a bundle since this was last called, gives it to `load`, and tells the editor how that went.
    pub fn take_edits<E: ToString>(&mut self, load: impl FnOnce(&str) -> Result<(), E>) {
        let Some(bundle) = self.control.lock().bundle.take() else { return };
        let outcome = load(&bundle).map_err(|error| error.to_string());
        if let Some(editor) = &self.control.lock().editor {
            editor.send(ToEditor::Reloaded(outcome));
        }
    }

    /// True if there was a cue, which the game must be able to answer before the next step.
    fn advance<W: World<Event: Debug>>(
        &mut self,
        engine: &mut Engine<W>,
        steps: u64,
        events: &mut Vec<Event<W::Event>>,
    ) -> bool {
        let known = events.len();
        engine.run(steps, Some(events));
        for event in &events[known..] {
            match event {
                Event::Game(event) => self.story.push(format!("{event:?}")),
                Event::Log(line) => self.story.push(line.clone()),
                Event::Fault(fault) => self.story.push(fault.to_string()),
                _ => {}
            }
        }
        events[known..].iter().any(|event| matches!(event, Event::Cue { .. }))
    }

    fn next_step<W: World>(&mut self, engine: &Engine<W>) -> Step {
        let mut step = describe(engine);
        step.story = std::mem::take(&mut self.story);
        let mut control = self.control.lock();
        let is_new = |run: &&Run| self.runs.iter().all(|known| known.id != run.id);
        let entries = step.runs.iter().filter(is_new).map(|run| &run.entry);
        let mut reached = entries.chain(step.runs.last().and_then(|run| run.at.as_ref()));
        step.is_halted = reached.any(|node| control.breakpoints.contains(node))
            || control.depth.is_some_and(|depth| step.runs.len() <= depth)
            || (control.stops_at_start && self.runs.is_empty());
        control.is_halted = step.is_halted;
        self.runs.clone_from(&step.runs);
        step
    }
}

fn describe<W: World>(engine: &Engine<W>) -> Step {
    let program = engine.program();
    let label = |entity| engine.world().label(program.content(), entity);
    let mut step = Step::default();
    for run in engine.paths().into_iter().next().map(|path| path.runs).unwrap_or_default() {
        let Some(entry) = program.name_of(run.entry) else { continue };
        let at = run.at.and_then(|node| program.name_of(node));
        let host = if run.context.host.is_none() { String::new() } else { label(run.context.host) };
        step.runs.push(Run { id: format!("{:?}", run.id), entry, at, host });
    }
    for pin in engine.pin_values(0) {
        let shown = pin.value.describe(&label).chars().take(LONGEST_VALUE).collect();
        step.values.entry(pin.node).or_default().insert(pin.port, shown);
    }
    step
}
