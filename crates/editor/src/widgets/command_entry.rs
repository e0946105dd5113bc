use egui::{Button, Ui};

use super::named;
use crate::action::{Action, Actions};
use crate::command::Command;
use crate::model::Model;
use crate::theme::icon;

/// A line of a menu.
pub fn command_entry(ui: &mut Ui, command: Command, model: &Model, selected: usize, out: &mut Actions) {
    let detail = match command {
        Command::Undo => model.workspace.undo_label(),
        Command::Redo => model.workspace.redo_label(),
        _ => None,
    };
    let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
    let is_ticked = command == Command::ExportOnSave && model.exports_on_save;
    let glyph = if is_ticked { icon::CHECK_SQUARE } else { command.icon() };
    let button =
        Button::new(format!("{glyph}   {} {}", command.title(), detail.unwrap_or(""))).shortcut_text(keys);
    let response = ui.add_enabled(command.is_enabled(model, selected), button);
    if named(response, format!("Menu {}", command.title())).clicked() {
        out.push(Action::Run(command));
    }
}
