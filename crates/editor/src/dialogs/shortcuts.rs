use egui::{Align, Layout, ScrollArea, Ui};

use super::buttons;
use crate::command::Command;
use crate::widgets::heading;

const MOUSE: &[(&str, &str)] = &[
    ("Add a node", "Right-click the canvas"),
    ("Add a wired node", "Drag a pin to the canvas"),
    ("Pan", "Right or middle drag"),
    ("Zoom", "Wheel"),
    ("Select several", "Drag a box, or Ctrl+click"),
    ("Remove a wire", "Alt+click it"),
    ("Reroute a wire", "Double-click it"),
    ("Put a node on a wire", "Drop it there"),
    ("Open a function", "Double-click its call"),
    ("Edit a comment", "Double-click its text"),
    ("Play a card", "Click, or drag to a target"),
    ("Change the battle", "Right-click a unit or card"),
];

pub(super) fn show(ui: &mut Ui) -> bool {
    ui.heading("Keyboard and Mouse");
    let line = |ui: &mut Ui, what: &str, how: String| {
        ui.horizontal(|ui| {
            ui.label(what.trim_end_matches('…'));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.weak(how));
        });
    };
    let height = ui.ctx().content_rect().height() * 0.68;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height.min(490.0)).show(ui, |ui| {
        // Clear of the scroll bar.
        ui.set_max_width(ui.available_width() - 12.0);
        ui.spacing_mut().item_spacing = egui::vec2(26.0, 0.0);
        ui.columns(3, |columns| {
            heading(&mut columns[2], "Mouse");
            for (what, how) in MOUSE.iter() {
                line(&mut columns[2], what, (*how).to_owned());
            }
            for ((name, commands), column) in Command::MENUS.iter().zip([0, 0, 1, 1, 2, 2]) {
                let ui = &mut columns[column];
                heading(ui, name);
                for (command, keys) in commands.iter().filter_map(|it| Some((it, it.shortcut()?))) {
                    line(ui, command.title(), ui.ctx().format_shortcut(&keys));
                }
            }
        });
    });
    buttons(ui, &["Close"], true).is_some()
}
