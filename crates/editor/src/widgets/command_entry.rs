use egui::{Button, Ui};

use super::named;
use crate::action::{Action, Actions};
use crate::command::Command;
use crate::model::Model;

/// A line of a menu.
pub fn command_entry(ui: &mut Ui, command: Command, model: &Model, selected: usize, out: &mut Actions) {
    let detail = match command {
        Command::Undo => model.workspace.undo_label(),
        Command::Redo => model.workspace.redo_label(),
        _ => None,
    };
    let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
    let button = Button::new(format!("{}   {} {}", command.icon(), command.title(), detail.unwrap_or("")))
        .shortcut_text(keys);
    let response = ui.add_enabled(command.is_enabled(model, selected), button);
    if named(response, format!("Menu {}", command.title())).clicked() {
        out.push(Action::Run(command));
    }
}
