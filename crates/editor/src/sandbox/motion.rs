//! Going forwards a little each frame, so that the editor answers however long a wave runs.

use std::time::Duration;

use cardwave_battle::{Awaiting, Event};
use cardwave_runtime::NodeName;
use cardwave_workbench::debugger::{Goal, History, Moment, Stopped};
use cardwave_workbench::platform::Tasks;

use super::{Sandbox, floaters};
use crate::action::{Action, Actions};

const BUDGET: Duration = Duration::from_millis(8);

/// How far to go.
pub enum RunTo {
    Into,
    Over,
    Out,
    NextRun,
    WaveEnd,
    To(NodeName),
    Continue,
}

/// How fast Continue goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Speed {
    #[default]
    Instant,
    StepsPerSecond(u32),
}

impl Sandbox {
    pub(super) fn go(&mut self, run_to: RunTo) {
        let Some(history) = &self.history else { return };
        self.due = None;
        self.goal = match run_to {
            RunTo::Into => Some(Goal::Into),
            RunTo::Over => Some(Goal::Over(history.running())),
            RunTo::Out => Some(Goal::Out(history.running())),
            RunTo::NextRun => Some(Goal::NextRun(history.now())),
            RunTo::WaveEnd => Some(Goal::WaveEnd),
            RunTo::To(node) => history.content().find_node(&node).map(Goal::Node),
            RunTo::Continue => Some(Goal::End),
        };
    }

    pub(super) fn stop(&mut self, out: &mut Actions) {
        self.goal = None;
        self.due = None;
        self.moved();
        self.follow(out);
    }

    pub(super) fn run(&mut self, ctx: &egui::Context, tasks: &dyn Tasks, out: &mut Actions) {
        let (Some(goal), Some(history)) = (self.goal, &mut self.history) else { return };
        let began = tasks.now();
        let from = history.now();
        let now = ctx.input(|input| input.time);
        let stopped = loop {
            // Only Continue shows timers, gates and its speed in wall time.
            let timer =
                history.battle().filter(|it| it.awaiting() != Awaiting::Steps).and_then(|it| it.time_left());
            let delay = match (timer, self.speed) {
                _ if goal != Goal::End || !history.is_busy() => 0.0,
                (Some(seconds), _) => seconds.to_f64(),
                (None, Speed::StepsPerSecond(steps)) => 1.0 / f64::from(steps),
                (None, Speed::Instant) => 0.0,
            };
            if delay > 0.0 && now < *self.due.get_or_insert(now + delay) {
                break None;
            }
            self.due = None;
            let stopped = self.debugger.advance(history, goal);
            if let Some(live) = &mut self.live {
                live.glow.light(history);
            }
            if stopped.is_some() || tasks.now() - began > BUDGET {
                break stopped;
            }
        };
        floaters::raise(&mut self.floaters, history, from);
        ctx.request_repaint();
        let has_moved = history.now() != from;
        match (stopped, show_fault(history, from, out)) {
            (_, true) => self.goal = Some(Goal::WaveEnd),
            (Some(Stopped::AtGoal), _) if goal == Goal::End && !self.stepping => self.goal = None,
            (Some(_), _) => self.stop(out),
            (None, _) => {}
        }
        if has_moved {
            self.moved();
            if self.goal == Some(Goal::End) && self.speed != Speed::Instant {
                self.follow(out);
            }
        }
    }
}

/// Names the first fault since `from` and goes to its node, if there was one.
pub fn show_fault(history: &History, from: Moment, out: &mut Actions) -> bool {
    let fault = history.events(from, history.now()).find_map(|(_, event)| match event {
        Event::Fault(fault) => Some(fault),
        _ => None,
    });
    let Some(fault) = fault else { return false };
    out.fail(fault);
    out.0.extend(fault.nodes.first().cloned().map(Action::ShowNode));
    true
}
