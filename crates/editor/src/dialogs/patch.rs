//! What a patch does to players' saves.

use cardwave_workbench::editing::Consequence;
use egui::{ScrollArea, Ui};

use super::buttons;
use crate::action::sentence;
use crate::theme;

/// True once it is closed.
pub(super) fn show(ui: &mut Ui, is_written: bool, found: &[Consequence]) -> bool {
    let colours = theme::colours(ui);
    let (title, words, colour) = if is_written {
        (
            "The patch is exported",
            "Old saves load in it. Check that you meant each of these.",
            colours.warning,
        )
    } else {
        ("The patch was not exported", "Old saves would not load in it.", colours.bad)
    };
    ui.heading(title);
    ui.label(words);
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for Consequence { message, fix } in found {
            ui.colored_label(colour, sentence(message));
            ui.weak(sentence(fix));
            ui.add_space(6.0);
        }
    });
    buttons(ui, &["Close"], true).is_some()
}
