use std::sync::atomic::Ordering;
use std::time::Duration;

use cardwave_battle::authoring::Deck;
use cardwave_workbench::lab::{Bot, Parameter};
use cardwave_workbench::scenario::parse_roster;
use egui::{ComboBox, DragValue, ProgressBar, Ui};

use super::Lab;
use super::experiment::Against;
use crate::action::{Action, Actions};
use crate::dialogs::{DeckBuilder, DeckTarget, Dialog};
use crate::model::Model;
use crate::theme::icon;
use crate::widgets::{counted, named, picker, primary_button};

pub(super) fn choice<T: Copy + PartialEq>(ui: &mut Ui, name: &str, options: &[(T, &str)], value: &mut T) {
    let words = options.iter().find(|(option, _)| option == value).map_or("", |&(_, title)| title);
    let list = |ui: &mut Ui| {
        for &(option, words) in options.iter() {
            ui.selectable_value(value, option, words);
        }
    };
    named(ComboBox::from_id_salt(name).selected_text(words).width(60.0).show_ui(ui, list).response, name);
}

pub(super) fn bot_picker(ui: &mut Ui, bot: &mut Bot) {
    choice(
        ui,
        "Bot",
        &[(Bot::Random, "Random bot"), (Bot::Greedy, "Greedy bot"), (Bot::Search, "Search bot")],
        bot,
    );
}

/// The number that was just picked, with a range around its value.
pub(super) fn number_picker(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    model: &Model,
) -> Option<(Parameter, [i64; 2])> {
    let parameters = || {
        let definitions: Vec<_> = model.workspace.definitions().map(|(_, it)| &**it).collect();
        Parameter::all(&model.workspace.checker(), &definitions)
    };
    let names = || parameters().into_iter().map(|parameter| parameter.name).collect();
    let picked = picker(ui, name, shown, 170.0, false, names).1?;
    let parameter = parameters().into_iter().find(|parameter| parameter.name == picked)?;
    let value = parameter.value;
    let reach = (value.saturating_abs() / 2).max(2);
    // The range goes below zero only as far as the number itself does.
    let low = value.saturating_sub(reach).max(value.min(0));
    Some((parameter, [low, value.saturating_add(reach)]))
}

fn deck(ui: &mut Ui, name: &str, text: &str, target: DeckTarget, out: &mut Actions) {
    let entries = parse_roster(text).unwrap_or_default().into_iter();
    let deck = Deck::from_iter(entries.map(|(card, count)| (card, count.try_into().unwrap_or(0))));
    let size = deck.values().sum();
    let words = if deck.is_empty() { "the encounter's".to_owned() } else { counted(size, "card") };
    if named(ui.button(format!("{}  {name}: {words}", icon::CARDS)), name).clicked() {
        out.push(Action::Ask(Dialog::Deck(DeckBuilder::new(target, deck))));
    }
}

impl Lab {
    /// True if Simulate was pressed.
    pub(super) fn controls(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) -> bool {
        let mut is_asked = false;
        ui.horizontal_wrapped(|ui| {
            if self.running.is_none() {
                is_asked = ui.add(primary_button("Simulate").min_size([72.0, 0.0].into())).clicked();
            } else if ui.add(egui::Button::new("Stop").min_size([72.0, 0.0].into())).clicked() {
                self.progress.0.cancelled.store(true, Ordering::Relaxed);
            }
            crate::panels::sandbox::lineup_picker(ui, model, out);
            deck(ui, "Deck", &self.settings.deck, DeckTarget::Lab, out);
            bot_picker(ui, &mut self.settings.bot);
            let battles = DragValue::new(&mut self.settings.battles)
                .range(1..=100_000_000)
                .speed(100)
                .suffix(if model.sandbox.lineup.campaign.is_some() { " campaigns" } else { " battles" });
            named(ui.add(battles), "Battles");
            ui.checkbox(&mut self.follows_edits, "Follow edits")
                .on_hover_text("Simulates again after each edit, while the lab is in sight");
        });
        ui.horizontal_wrapped(|ui| {
            self.comparison(ui, model, out);
            if let Some(asked) = self.asked.as_ref().filter(|_| self.running.is_some()) {
                let done =
                    self.progress.0.done.load(Ordering::Relaxed) as f32 / asked.settings.battles as f32;
                ui.add(ProgressBar::new(done).desired_width(140.0).desired_height(8.0));
                ui.ctx().request_repaint_after(Duration::from_millis(100));
            }
        });
        is_asked
    }

    fn comparison(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        let settings = &mut self.settings;
        let options = [
            (Against::Nothing, "Compare with nothing"),
            (Against::Saved, "Compare with the saved version"),
            (Against::Deck, "Compare with another deck"),
            (Against::Sweep, "Sweep a number"),
        ];
        choice(ui, "Comparison", &options, &mut settings.against);
        if settings.against == Against::Deck {
            deck(ui, "Other deck", &settings.other_deck, DeckTarget::LabOther, out);
        } else if settings.against == Against::Sweep {
            let shown = if settings.parameter.is_empty() { "Pick a number" } else { &settings.parameter };
            if let Some((parameter, range)) = number_picker(ui, "Swept number", shown, model) {
                settings.parameter = parameter.name;
                settings.range = range;
            }
            let [low, high] = &mut settings.range;
            named(
                ui.add(DragValue::new(low).range(i64::MIN..=*high).speed(0.1).prefix("from ")),
                "Sweep from",
            );
            named(ui.add(DragValue::new(high).range(*low..=i64::MAX).speed(0.1).prefix("to ")), "Sweep to");
        }
    }
}
