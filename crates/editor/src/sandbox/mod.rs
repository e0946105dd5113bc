//! The battle that the designer plays and debugs: its history, and how it moves in wall time.

mod floaters;
mod following;
mod highlight;
mod live;
mod motion;
mod trying;
mod why;

use std::path::Path;
use std::time::Duration;

use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind};
use cardwave_runtime::NodeName;
use cardwave_workbench::debugger::{
    Breakpoint, Comparison, Debugger, Goal, History, Input, Moment, Standing, Stopped,
};
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::Platform;
use cardwave_workbench::scenario::{Command, CommandError, Lineup, SaveFolder};

pub use floaters::{Floater, Tone};
pub use highlight::Highlight;
pub use motion::{RunTo, Speed, show_fault};
pub use why::{Question, Term, Why};

use crate::action::Actions;
use crate::job::Job;

/// A short replay is waited for, so that an edit and its outcome appear in one frame.
const PATIENCE: Duration = Duration::from_millis(12);

pub enum Order {
    Start(Lineup),
    /// A fresh battle with this in it.
    Try(DefinitionKind, String),
    Give(Command),
    Go(RunTo),
    Pause,
    Seek(Moment),
    RunBack,
    SetStepping(bool),
    SetSpeed(Speed),
    SelectPath(usize),
    ToggleBreakpoint(NodeName),
    SetBreakpoints(Vec<Breakpoint>),
    Explain(Option<Question>),
    DismissComparison,
    /// From the running game.
    Detach,
}

/// Another way that the battle went, to compare this one with.
struct Baseline {
    history: History,
    /// True if it came before some edits, and false if before the designer acted from the past.
    has_same_inputs: bool,
}

#[derive(Default)]
pub struct Sandbox {
    history: Option<History>,
    /// The newest content without errors.
    content: Option<Content>,
    replay: Option<Job<(History, Comparison, History)>>,
    baseline: Option<Baseline>,
    /// The definitions that the content was compiled from.
    definitions: following::Definitions,
    /// The content has changed since the history was played.
    is_stale: bool,
    /// Orders that came while the battle was being replayed.
    waiting: Vec<Order>,
    debugger: Debugger,
    goal: Option<Goal>,
    /// The wall time at which the next step may be taken.
    due: Option<f64>,
    saves: SaveFolder,
    /// The game whose battle this is, if any.
    live: Option<live::Live>,
    pub lineup: Lineup,
    /// Whether a wave stops before its first step.
    pub stepping: bool,
    pub speed: Speed,
    /// Which of the wave's paths is being looked at.
    pub path: usize,
    pub highlight: Option<Highlight>,
    pub floaters: Vec<Floater>,
    /// How the battle differs from its baseline, if that is worth showing.
    pub comparison: Option<Comparison>,
    /// How the baseline stood at the moment that is like the present one, if it has such a moment.
    pub standing_before: Option<Standing>,
    pub why: Option<Why>,
    /// Why no battle could be started.
    pub failure: Option<String>,
}

impl Sandbox {
    pub fn new(workspace: &Workspace) -> Self {
        let encounters = || workspace.definitions().filter(|(_, it)| it.kind() == DefinitionKind::Encounter);
        let encounter = encounters().next().map(|(_, it)| it.id().to_owned());
        let enemies = Vec::from_iter(encounter.is_none().then(|| "dummy".to_owned()));

        Self { lineup: Lineup { encounter, enemies, seed: 1, ..Lineup::default() }, ..Self::default() }
    }

    /// Makes `save` and `load` look in the project's folder, also in the battle that is under way.
    pub fn follow_home(&mut self, workspace: &Workspace) {
        self.saves =
            SaveFolder::new(&workspace.platform().store, workspace.home().folder().unwrap_or(Path::new("")));
        if let Some(history) = &mut self.history {
            history.set_saves(&self.saves);
        }
        // A replay in progress would bring the old folder back.
        self.is_stale |= self.replay.take().is_some();
    }

    pub fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// For saving it, which visits its past and comes back.
    pub fn history_mut(&mut self) -> Option<&mut History> {
        self.history.as_mut()
    }

    pub fn battle(&self) -> Option<&Battle> {
        self.history()?.battle()
    }

    pub fn show_in(&mut self, language: Option<&str>) {
        if let Some(history) = &mut self.history {
            history.show_in(language);
        }
    }

    pub fn content(&self) -> Option<&Content> {
        self.content.as_ref()
    }

    pub fn breakpoints(&self) -> &[Breakpoint] {
        self.debugger.breakpoints()
    }

    pub fn is_running(&self) -> bool {
        self.goal.is_some()
    }

    pub fn is_replaying(&self) -> bool {
        self.replay.is_some() || self.is_stale
    }

    /// The present moment, and whether there is one before it and one after it.
    pub fn position(&self) -> Option<(Moment, bool, bool)> {
        if let Some(waves) = self.waves() {
            return Some((
                Moment(waves.now() as u64),
                waves.now() > 0,
                waves.now() < waves.end() || waves.is_halted(),
            ));
        }
        self.history().map(|it| (it.now(), it.now() > it.start(), it.can_go_forward()))
    }

    /// Whether the wave waits before a step.
    pub fn is_stopped(&self) -> bool {
        match self.waves() {
            Some(waves) => waves.is_halted() || waves.now() < waves.end(),
            None => !self.is_running() && self.battle().is_some_and(|it| it.awaiting() == Awaiting::Steps),
        }
    }

    pub fn takes_input(&self) -> bool {
        self.live.is_none()
            && self
                .battle()
                .is_some_and(|battle| battle.awaiting() == Awaiting::Input && battle.outcome().is_none())
    }

    pub fn set_content(&mut self, content: Content, out: &mut Actions) {
        self.content = Some(content);
        if self.live.is_some() {
            return;
        }
        self.is_stale = self.history.is_some();
        if self.history.is_none() {
            self.obey(Order::Start(self.lineup.clone()), out);
        }
    }

    /// Shows another history in place of this one.
    pub fn adopt(&mut self, history: History) {
        self.live = None;
        self.show(history);
    }

    fn show(&mut self, history: History) {
        if let Some(lineup) = history.inputs().iter().rev().find_map(|it| match &it.input {
            Input::Command(Command::Battle(lineup) | Command::Stage(lineup)) => Some(lineup),
            _ => None,
        }) {
            self.lineup = lineup.clone();
        }
        self.forget_battle();
        self.history = Some(history);
        self.moved();
    }

    fn forget_battle(&mut self) {
        self.history = None;
        self.highlight = None;
        self.replay = None;
        self.baseline = None;
        self.is_stale = false;
        self.goal = None;
        self.comparison = None;
        self.why = None;
        self.failure = None;
        self.floaters.clear();
        self.debugger.forget_hits();
    }

    /// Call this every frame.
    pub fn update(&mut self, ctx: &egui::Context, platform: &Platform, out: &mut Actions) {
        if let (true, None, Some(history), Some(content)) =
            (self.is_stale, &self.replay, &self.history, &self.content)
        {
            let mut history = history.clone();
            let content = content.clone();
            let mut baseline = self.baseline.take().filter(|it| it.has_same_inputs).map(|it| it.history);
            let replay = move || {
                let (new, comparison) = history.replayed(content, baseline.as_mut());
                (new, comparison, baseline.unwrap_or(history))
            };
            self.replay = Some(Job::spawn(ctx, platform, replay));
            self.is_stale = false;
        }
        if let Some((history, comparison, baseline)) = Job::finish(&mut self.replay, PATIENCE, out) {
            self.baseline = Some(Baseline { history: baseline, has_same_inputs: true });
            self.take_replay(history, comparison, out);
            ctx.request_repaint();
        }
        if !self.is_replaying() {
            for order in std::mem::take(&mut self.waiting) {
                self.obey(order, out);
            }
            self.listen(ctx, &*platform.tasks, out);
            self.run(ctx, &*platform.tasks, out);
            self.lead();
        }
        floaters::age(&mut self.floaters, ctx);
    }

    fn take_replay(&mut self, history: History, comparison: Comparison, out: &mut Actions) {
        if history.battle().is_none() {
            // The battle and its inputs stay until another has started, so that Undo can bring them back.
            self.comparison = None;
            return self.obey(Order::Start(self.lineup.clone()), out);
        }
        let differs = comparison.first_difference.is_some() || comparison.refused.is_some();
        self.comparison = differs.then_some(comparison);
        self.failure = None;
        self.history = Some(history);
        self.why = None;
        self.debugger.forget_hits();
        self.moved();
    }

    pub fn obey(&mut self, order: Order, out: &mut Actions) {
        let Some(order) = self.obey_live(order, out) else { return };
        if self.is_replaying() && !matches!(order, Order::Start(_) | Order::Try(..)) {
            return self.waiting.push(order);
        }
        match order {
            Order::Start(lineup) => {
                self.begin([Command::Battle(lineup.clone())], out);
                // A battle that could not be replaced is still that of the old lineup.
                if self.failure.is_none() || self.history.is_none() {
                    self.lineup = lineup;
                }
            }
            Order::Try(kind, id) => self.try_out(kind, id, out),
            Order::Give(command @ Command::Expect(_)) => match self.give(command) {
                Ok(()) => out.tell("that holds"),
                Err(error) => out.fail(error),
            },
            Order::Give(command @ (Command::Battle(_) | Command::Stage(_))) => {
                _ = self.start([command], out).map_err(|error| out.fail(error))
            }
            Order::Give(command) => match self.give(command) {
                Ok(()) if self.goal.is_none() && self.history().is_some_and(History::is_busy) => {
                    self.follow(out)
                }
                Ok(()) => {}
                Err(error) => out.fail(error),
            },
            Order::Go(run_to) => self.go(run_to),
            Order::Pause => self.stop(out),
            Order::Seek(moment) => {
                for history in self.history.iter_mut() {
                    history.seek(moment);
                }
                self.stop(out);
            }
            Order::RunBack => {
                for history in self.history.iter_mut() {
                    _ = self.debugger.run_back(history);
                }
                self.stop(out);
            }
            Order::Detach => {}
            Order::SetStepping(on) => self.stepping = on,
            Order::SetSpeed(speed) => {
                self.speed = speed;
                self.due = None;
            }
            Order::SelectPath(path) => {
                self.path = path;
                self.highlight = self.battle().and_then(|battle| Highlight::of(battle, path));
                self.follow(out);
            }
            Order::ToggleBreakpoint(node) => self.debugger.toggle(node),
            Order::SetBreakpoints(all) => *self.debugger.breakpoints_mut() = all,
            Order::Explain(question) => self.why = question.and_then(|it| it.answer(self.history.as_mut()?)),
            Order::DismissComparison => {
                self.comparison = None;
                self.baseline = None;
            }
        }
    }

    /// Gives the battle an input, in place of all that followed the present moment.
    fn give(&mut self, command: Command) -> Result<(), CommandError> {
        let history = self.history.as_mut().ok_or(CommandError::NoBattle)?;
        let before = history.now();
        let stops = self.stepping && command.is_move();
        let goes_on = (self.goal.is_some() || !history.is_busy())
            && !matches!(command, Command::Step(_) | Command::Expect(_) | Command::Save(_));
        let is_recorded = !matches!(
            command,
            Command::Step(_) | Command::Expect(_) | Command::Save(_) | Command::Stepping(_)
        );
        let replaced = (is_recorded && before < history.end()).then(|| history.clone());
        history.execute(command)?;
        if let Some(history) = replaced {
            self.baseline = Some(Baseline { history, has_same_inputs: false });
            self.comparison = Some(Comparison::default());
            self.debugger.forget_hits();
        } else if is_recorded {
            // The baseline was not given this input, so no later moment of it is like this battle's.
            self.baseline = None;
            self.comparison = None;
        }
        floaters::raise(&mut self.floaters, history, before);
        let has_stopped = self.debugger.stops_here(history).is_some();
        self.goal = (goes_on && !stops && !has_stopped).then_some(Goal::End);
        self.due = None;
        self.moved();
        Ok(())
    }

    /// Starts a battle for the lineup, which stays as it is.
    fn begin(&mut self, commands: impl IntoIterator<Item = Command>, out: &mut Actions) {
        let lineup = self.lineup.clone();
        self.failure = self.start(commands, out).err().map(|error| error.to_string());
        self.lineup = lineup;
    }

    /// Starts a new history, and takes each command's wave as far as it goes by itself, or to a breakpoint.
    fn start(
        &mut self,
        commands: impl IntoIterator<Item = Command>,
        out: &mut Actions,
    ) -> Result<(), CommandError> {
        let Some(content) = self.content.clone() else { return Ok(()) };
        let mut history = History::new(content, self.saves.clone());
        let mut has_stopped = false;
        let is_breakpoint = |stopped| matches!(stopped, Some(Stopped::AtBreakpoint(_)));
        self.debugger.forget_hits();
        for command in commands {
            history.execute(command)?;
            has_stopped |= is_breakpoint(self.debugger.stops_here(&mut history));
            while !has_stopped && history.is_busy() {
                has_stopped = is_breakpoint(self.debugger.advance(&mut history, Goal::WaveEnd));
            }
        }
        self.adopt(history);
        if has_stopped {
            self.follow(out);
        }
        Ok(())
    }

    fn moved(&mut self) {
        self.path = 0;
        self.highlight = match self.waves() {
            Some(waves) => waves.step().and_then(Highlight::of_step),
            None => self.battle().and_then(|battle| Highlight::of(battle, 0)),
        };
        if let (Some(highlight), Some(history), None) = (&mut self.highlight, &mut self.history, &self.goal) {
            highlight.find_previous(history);
        }
        self.standing_before = match (&mut self.baseline, &self.history, &self.comparison) {
            (Some(baseline), Some(history), Some(_)) => baseline.history.standing_like(history),
            _ => None,
        };
    }

    /// Opens the graph that control is in.
    pub fn follow(&self, out: &mut Actions) {
        out.0.extend(self.highlight.as_ref().map(|it| crate::action::Action::ShowNode(it.node.clone())));
    }
}
