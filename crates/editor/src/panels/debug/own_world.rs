//! What an attached game with its own world has sent.

use cardwave_workbench::debugger::Moment;
use cardwave_workbench::live::{RunRow, Waves};
use egui::{RichText, ScrollArea, Slider, Ui};

use crate::action::{Action, Actions};
use crate::model::Model;
use crate::sandbox::Order;
use crate::theme::{self, icon};
use crate::widgets::{named, placeholder, row};

const MOST_LISTED: usize = 150;
const DEEPEST: usize = 12;

pub fn story(ui: &mut Ui, waves: &Waves) {
    let lines = Vec::from_iter(waves.story().take(MOST_LISTED));
    if lines.is_empty() {
        return placeholder(ui, icon::PLUGS_CONNECTED, "What happens in the game will show here.");
    }
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        for line in lines.into_iter().rev() {
            ui.label(line);
        }
    });
}

pub(super) fn wave(ui: &mut Ui, model: &Model, waves: &Waves, out: &mut Actions) {
    let Some(step) = waves.step() else {
        return placeholder(ui, icon::PLUGS_CONNECTED, "No wave has come yet.");
    };
    let mut now = waves.now();
    ui.spacing_mut().slider_width = (ui.available_width() - 96.0).max(40.0);
    if named(ui.add(Slider::new(&mut now, 0..=waves.end())), "Timeline").changed() {
        out.order(Order::Seek(Moment(now as u64)));
    }
    let colours = theme::colours(ui);
    let rows = waves.runs();
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for RunRow { run, depth, began } in &rows[rows.len().saturating_sub(MOST_LISTED)..] {
            let (glyph, colour) = match step.runs.iter().rev().position(|open| open.id == run.id) {
                Some(0) => (icon::CARET_RIGHT, colours.lit),
                Some(_) => (icon::DOTS_THREE, colours.text),
                None => (icon::CHECK, colours.weak),
            };
            let (definition, node) = model.titles(&run.entry);
            let host = if run.host.is_empty() { String::new() } else { format!(" ({})", run.host) };
            let words = format!("{definition}{host} › {node}");
            let text = RichText::new(format!("{}{glyph}  {words}", "     ".repeat(DEEPEST.min(*depth))))
                .color(colour);
            let response = named(row(ui, false, text), format!("Run {words}"));
            if response.double_clicked() {
                out.order(Order::Seek(Moment(*began as u64)));
            } else if response.clicked() {
                out.push(Action::ShowNode(run.entry.clone()));
            }
        }
    });
}
