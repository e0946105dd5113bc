//! The first question about a new project: what family of game it is.

use cardwave_battle::authoring::Preset;
use egui::Ui;

use super::buttons;
use crate::action::{Action, Actions, FilePurpose};
use crate::widgets::{explained, named};

/// True once it has been answered.
pub(super) fn show(ui: &mut Ui, picked: &mut Preset, out: &mut Actions) -> bool {
    ui.heading("New Project");
    ui.weak("What kind of game is it? You get a sample to build on, with that kind's rules. Project Settings can change each of them later.");
    for &preset in Preset::ALL {
        let help = preset.help();
        named(ui.radio_value(picked, preset, help.title), help.title);
        explained(ui, help.meaning, help.example);
    }
    let pressed = buttons(ui, &["Next", "Cancel"], true);
    if pressed == Some(0) {
        out.push(Action::AskPath(FilePurpose::NewProject(*picked)));
    }
    pressed.is_some()
}
