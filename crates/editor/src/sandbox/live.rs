//! Following a running game in place of the sandbox's own battle.

use std::collections::BTreeMap;
use std::time::Duration;

use cardwave_battle::{Content, Event};
use cardwave_runtime::NodeName;
use cardwave_workbench::debugger::{BreakOn, Goal, History};
use cardwave_workbench::live::{Attachment, GameInput, Listing, LiveError, News, Step, Waves};
use cardwave_workbench::platform::Tasks;
use cardwave_workbench::scenario::Command;

use super::{Highlight, Order, RunTo, Sandbox, Speed, floaters};
use crate::action::{Action, Actions};

const BUDGET: Duration = Duration::from_millis(12);
/// For which a node that has run stays lit.
const GLOW_SECONDS: f64 = 1.5;

pub struct Live {
    attachment: Attachment,
    /// Only for a game with its own world.
    pub waves: Option<Waves>,
    /// Whether the game's cards play differently from the project's.
    pub has_other_content: bool,
    /// Whether the designer is going step by step, so that a timer's end does not set the wave running.
    is_stepping: bool,
    pub(super) glow: Glow,
}

/// When each node last ran.
#[derive(Default)]
pub(super) struct Glow {
    now: f64,
    lit: BTreeMap<NodeName, f64>,
}

impl Glow {
    pub(super) fn light(&mut self, history: &History) {
        let entries =
            history.events(history.now().before(), history.now()).filter_map(|(_, event)| match event {
                Event::Trace(trace) if matches!(trace.kind, cardwave_runtime::TraceKind::Started(_)) => {
                    Some(trace.entry)
                }
                _ => None,
            });
        for node in entries.chain(history.position().map(|(node, _)| node)) {
            self.lit.extend(history.content().name_of(node).map(|name| (name, self.now)));
        }
    }
}

impl Live {
    pub fn name(&self) -> &str {
        &self.attachment.game.name
    }

    /// From 1 for a node that has just run, to 0.
    pub fn glow_of(&self, is_it: impl Fn(&NodeName) -> bool) -> f32 {
        let lit = self.glow.lit.iter().find(|(node, _)| is_it(node));
        lit.map_or(0.0, |(_, since)| (1.0 - (self.glow.now - since) / GLOW_SECONDS) as f32)
    }
}

impl Sandbox {
    pub fn live(&self) -> Option<&Live> {
        self.live.as_ref()
    }

    /// The steps of an attached game that has its own world.
    pub fn waves(&self) -> Option<&Waves> {
        self.live()?.waves.as_ref()
    }

    pub fn attach(&mut self, ctx: &egui::Context, game: Listing, out: &mut Actions) {
        let ctx = ctx.clone();
        match Attachment::open(game, move || ctx.request_repaint()) {
            Ok(attachment) => {
                self.forget_battle();
                let glow = Glow::default();
                self.live = Some(Live {
                    attachment,
                    waves: None,
                    has_other_content: false,
                    is_stepping: false,
                    glow,
                });
            }
            Err(error) => out.fail(format!("not attached: {error}")),
        }
    }

    /// The game's battle stays, and goes on as the sandbox's own.
    pub(super) fn detach(&mut self, out: &mut Actions) {
        self.live = None;
        self.goal = None;
        match self.history.as_mut().filter(|history| history.battle().is_some()) {
            Some(history) => {
                history.seek(history.end());
                _ = history.execute(Command::Clock { manual: false });
                self.moved();
            }
            None => self.obey(Order::Start(self.lineup.clone()), out),
        }
    }

    /// Gives the attached game new content.
    pub fn send_to_game(&mut self, content: &Content) {
        let Some(live) = &self.live else { return };
        for history in self.history.iter_mut() {
            history.seek(history.end());
        }
        live.attachment.send(content, self.battle());
    }

    pub(super) fn listen(&mut self, ctx: &egui::Context, tasks: &dyn Tasks, out: &mut Actions) {
        let Some(live) = &mut self.live else { return };
        let now = ctx.input(|input| input.time);
        live.glow.now = now;
        live.glow.lit.retain(|_, since| now - *since < GLOW_SECONDS);
        if !live.glow.lit.is_empty() {
            ctx.request_repaint();
        }
        let name = live.name().to_owned();
        let began = tasks.now();
        loop {
            match self.take_news(out) {
                Ok(false) => return,
                Ok(true) if tasks.now() - began > BUDGET => return ctx.request_repaint(),
                Ok(true) => {}
                Err(error) => {
                    out.fail(format!("detached from {name}: {error}"));
                    return self.detach(out);
                }
            }
        }
    }

    /// False if there was none.
    fn take_news(&mut self, out: &mut Actions) -> Result<bool, LiveError> {
        let Some(live) = &mut self.live else { return Ok(false) };
        match live.attachment.next_news()? {
            None => return Ok(false),
            Some(News::Began(history)) => {
                let own = self.content.as_ref().map(Content::fingerprint);
                live.has_other_content = own != Some(history.content().fingerprint());
                self.show(*history);
            }
            Some(News::Input(input)) => self.take_input(input, out)?,
            Some(News::Steps(steps)) => self.take_steps(steps, out),
            Some(News::Reloaded(Ok(()))) => out.tell(format!("{} has your edits", live.name())),
            Some(News::Reloaded(Err(why))) => out.fail(format!("{} keeps its cards: {why}", live.name())),
        }
        Ok(true)
    }

    fn take_input(&mut self, input: GameInput, out: &mut Actions) -> Result<(), LiveError> {
        let (Some(live), Some(history)) = (&mut self.live, &mut self.history) else { return Ok(()) };
        let reached = history.end();
        input.catch_up(history, |history| {
            if !input.is_past {
                live.glow.light(history);
            }
        });
        live.is_stepping &= !input.command.begins_a_wave();
        let stays =
            (live.is_stepping && history.now() == reached) || (self.stepping && input.command.is_move());
        // The editor ran ahead, and the game has done something on the way.
        if history.now() < reached {
            self.debugger.forget_hits();
        }
        history.execute(input.command.clone())?;
        if input.is_past {
            return Ok(());
        }
        live.glow.light(history);
        floaters::raise(&mut self.floaters, history, reached.min(history.now().before()));
        let has_stopped = stays || self.debugger.stops_here(history).is_some();
        self.goal = (!has_stopped).then_some(Goal::End);
        self.moved();
        if has_stopped {
            self.follow(out);
        } else if input.command.begins_a_wave() {
            self.show_graph(out);
        }
        Ok(())
    }

    /// Opens the graph of what the player has just played, and leaves the game's own procedure alone.
    fn show_graph(&self, out: &mut Actions) {
        let node = self.highlight.as_ref().map(|it| &it.node).filter(|node| node.kind != "rules");
        out.0.extend(node.cloned().map(Action::ShowGraph));
    }

    fn take_steps(&mut self, steps: Vec<Step>, out: &mut Actions) {
        let Some(live) = &mut self.live else { return };
        let nodes =
            steps.iter().flat_map(|step| &step.runs).flat_map(|run| run.at.iter().chain([&run.entry]));
        live.glow.lit.extend(nodes.map(|node| (node.clone(), live.glow.now)));
        let first = steps.iter().find_map(|step| Some(step.runs.last()?.entry.clone()));
        let waves = live.waves.get_or_insert_default();
        waves.extend(steps);
        let is_halted = waves.is_halted();
        self.moved();
        if is_halted { self.follow(out) } else { out.0.extend(first.map(Action::ShowGraph)) }
    }

    /// Tells the game how far it may go. Call it once a frame, when all has moved that will.
    pub(super) fn lead(&mut self) {
        let breakpoints = self.node_breakpoints();
        let has_breakpoints = self.breakpoints().iter().any(|it| it.enabled);
        let Some(live) = &mut self.live else { return };
        live.attachment.watch(breakpoints, self.stepping);
        if let Some(history) = &self.history {
            let is_paused = self.goal.is_none() && history.can_go_forward();
            let is_gating = has_breakpoints || is_paused || self.stepping || self.speed != Speed::Instant;
            live.attachment.lead(history, is_gating);
        }
    }

    fn node_breakpoints(&self) -> Vec<NodeName> {
        let enabled = self.breakpoints().iter().filter(|it| it.enabled);
        enabled
            .filter_map(|it| if let BreakOn::Node(node) = &it.break_on { Some(node.clone()) } else { None })
            .collect()
    }

    /// Carries out an order that means something else while a game is attached, and gives back any other.
    pub(super) fn obey_live(&mut self, order: Order, out: &mut Actions) -> Option<Order> {
        let breakpoints = self.node_breakpoints();
        let Some(live) = &mut self.live else { return Some(order) };
        match (order, &mut live.waves) {
            (Order::Detach, _) => self.detach(out),
            (order @ Order::Give(Command::Expect(_) | Command::Save(_)), _) => return Some(order),
            (Order::Start(_) | Order::Try(..) | Order::Give(_), _) => {
                out.fail(format!("{} is playing this battle; detach to play it here", live.name()));
            }
            (Order::Go(run_to), None) => {
                live.is_stepping = !matches!(run_to, RunTo::Continue);
                return Some(Order::Go(run_to));
            }
            (Order::Go(run_to), Some(waves)) => {
                let present = waves.step().map_or(0, |step| step.runs.len());
                let depth = match run_to {
                    RunTo::Into | RunTo::NextRun => Some(usize::MAX),
                    RunTo::Over => Some(present),
                    RunTo::Out => Some(present.saturating_sub(1)),
                    RunTo::WaveEnd => Some(0),
                    RunTo::To(_) | RunTo::Continue => None,
                };
                if !waves.forward(depth, &breakpoints) && waves.is_halted() {
                    waves.resume();
                    live.attachment.go(depth);
                }
                self.stop(out);
            }
            (Order::Seek(moment), Some(waves)) => {
                waves.seek(moment.0 as usize);
                self.stop(out);
            }
            (Order::RunBack, Some(waves)) => {
                waves.run_back(&breakpoints);
                self.stop(out);
            }
            (order, _) => return Some(order),
        }
        None
    }
}

impl Highlight {
    pub(super) fn of_step(step: &Step) -> Option<Self> {
        let node = step.runs.last()?.at.clone()?;
        let enclosing = step.runs.iter().filter_map(|run| run.at.clone()).collect();
        Some(Self { node, enclosing, values: step.values.clone(), previous: None })
    }
}
