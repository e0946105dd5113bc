//! What the search bot would do now.

use std::time::Duration;

use cardwave_battle::{Awaiting, Battle, Search};
use cardwave_workbench::debugger::{History, Input, Moment};
use cardwave_workbench::lab::command_of;
use cardwave_workbench::scenario::{Command, describe_move};
use egui::Ui;

use crate::action::Actions;
use crate::job::Job;
use crate::model::Model;
use crate::theme::{self, icon};
use crate::widgets::{callout, icon_button, strong};

const QUESTION: &str = "What would the bot play?";

const MOVES_A_SLICE: u64 = 2_000;

/// Tells one position from the others that the sandbox may come to.
#[derive(PartialEq)]
struct Position {
    moment: Moment,
    inputs: Vec<Input>,
    revision: u64,
}

impl Position {
    fn of(model: &Model, history: &History) -> Self {
        let inputs = history.inputs().iter().map(|it| it.input.clone()).collect();
        Self { moment: history.now(), inputs, revision: model.workspace.logic_revision() }
    }
}

#[derive(Default)]
pub struct Hint {
    asked_at: Option<Position>,
    job: Option<Job<Option<(String, Command)>>>,
    answer: Option<(String, Command)>,
}

impl Hint {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn keep_up(&mut self, out: &mut Actions) {
        if let Some(answer) = Job::finish(&mut self.job, Duration::ZERO, out) {
            self.answer = answer;
        }
    }

    pub(super) fn button(&mut self, ui: &mut Ui, model: &Model, battle: &Battle) {
        let can_decide =
            battle.outcome().is_none() && matches!(battle.awaiting(), Awaiting::Input | Awaiting::Choice);
        if !ui.add_enabled_ui(can_decide, |ui| icon_button(ui, icon::LIGHTBULB, QUESTION)).inner.clicked() {
            return;
        }
        let battle = battle.clone();
        let mut search = Search::new(&battle, Search::BUDGET);
        let think = move || {
            let Some(search) = &mut search else { return Some(None) };
            let is_over = search.think(MOVES_A_SLICE);
            is_over
                .then(|| Some((describe_move(&battle, search.best()), command_of(&battle, search.best())?)))
        };
        let job = Some(Job::spawn_sliced(ui.ctx(), model.workspace.platform(), think));
        *self =
            Self { asked_at: model.sandbox.history().map(|it| Position::of(model, it)), job, answer: None };
    }

    pub(super) fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        if self.asked_at.is_some()
            && self.asked_at != model.sandbox.history().map(|it| Position::of(model, it))
        {
            *self = Self::default();
        }
        let Some((words, command)) = &self.answer else { return };
        let line = |ui: &mut Ui| {
            ui.label("The bot would:");
            ui.label(strong(words));
            if ui.button("Do That").clicked() {
                out.give(command.clone());
            }
            icon_button(ui, icon::X, "Dismiss the hint").clicked()
        };
        if callout(ui, theme::colours(ui).accent, |ui| ui.horizontal(line).inner) {
            *self = Self::default();
        }
    }
}
