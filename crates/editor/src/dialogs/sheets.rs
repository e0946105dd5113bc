//! Which spreadsheet to write, and what one would change.

use cardwave_battle::DefinitionKind;
use cardwave_workbench::sheets::{KINDS, SheetPlan};
use egui::{ScrollArea, Ui};

use super::buttons;
use crate::action::{Action, Actions, FilePurpose, sentence};
use crate::theme;
use crate::widgets::{counted, named};

const MOST_LISTED: usize = 300;

/// Each of these is true once it has been answered.
pub(super) fn kind(ui: &mut Ui, picked: &mut DefinitionKind, out: &mut Actions) -> bool {
    ui.heading("Export a Spreadsheet");
    ui.weak("It has a row for each. Change its cells or add rows, and import it again.");
    ui.horizontal(|ui| {
        for (kind, title) in KINDS {
            named(ui.radio_value(picked, kind, title), format!("Sheet of {title}"));
        }
    });
    let pressed = buttons(ui, &["Next", "Cancel"], true);
    if pressed == Some(0) {
        out.push(Action::AskPath(FilePurpose::ExportSheet(*picked)));
    }
    pressed.is_some()
}

pub(super) fn changes(ui: &mut Ui, plan: &SheetPlan, out: &mut Actions) -> bool {
    let is_empty = plan.changes.is_empty();
    ui.heading(if is_empty {
        "The sheet changes nothing".to_owned()
    } else {
        format!("The sheet changes {}", counted(plan.changes.len(), "definition"))
    });
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for column in plan.unread.iter().take(MOST_LISTED) {
            ui.colored_label(theme::colours(ui).warning, format!("Cell {} {}.", column.cell, column.message));
        }
        for change in plan.changes.iter().take(MOST_LISTED) {
            ui.label(change.to_string());
        }
        if plan.changes.len() > MOST_LISTED {
            ui.weak(format!("and {} more", plan.changes.len() - MOST_LISTED));
        }
    });
    if is_empty {
        return buttons(ui, &["Close"], true).is_some();
    }
    ui.weak("One Undo takes the whole import back.");
    let pressed = buttons(ui, &["Import", "Cancel"], true);
    if pressed == Some(0) {
        out.push(Action::ImportSheet(plan.clone()));
    }
    pressed.is_some()
}

pub(super) fn refusal(ui: &mut Ui, why: &str) -> bool {
    ui.heading("The sheet was not taken");
    ui.label("Nothing has changed.");
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for line in why.lines() {
            ui.colored_label(theme::colours(ui).bad, sentence(line));
        }
    });
    buttons(ui, &["Close"], true).is_some()
}
