//! How a file of Card Actions is to be read, and what came of it.

use std::path::{Path, PathBuf};

use cardwave_battle::DefinitionKind;

use cardwave_workbench::import::{ImportReport, List, Options};
use egui::{ComboBox, RichText, ScrollArea, Ui};

use super::buttons;
use crate::action::{Action, Actions, sentence};
use crate::model::Model;
use crate::theme::{self, icon};
use crate::widgets::{callout, counted, named};

const MOST_LISTED: usize = 200;

pub struct ImportDialog {
    file: PathBuf,
    options: Options,
}

impl ImportDialog {
    pub fn new(file: &Path) -> Self {
        Self { file: file.to_owned(), options: Options::default() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) -> bool {
        ui.heading(format!("Import {}", self.file.file_name().unwrap_or_default().display()));
        let words = |list: &Option<List>| match list {
            None => "As a card".to_owned(),
            Some(List::BattleStart) => "As what happens when the battle starts".to_owned(),
            Some(List::TurnStart) => "As what happens when a turn starts".to_owned(),
            Some(List::Emptied(zone)) => format!("As what happens when the {zone} is empty"),
        };
        if self.file.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("json")) {
            let shown = ComboBox::from_id_salt("import as")
                .selected_text(words(&self.options.list))
                .width(ui.available_width())
                .show_ui(ui, |ui| {
                    let lists = [List::BattleStart, List::TurnStart]
                        .into_iter()
                        .chain(model.names("zone").into_iter().map(List::Emptied));
                    for list in [None].into_iter().chain(lists.map(Some)) {
                        let words = words(&list);
                        ui.selectable_value(&mut self.options.list, list, words);
                    }
                });
            named(shown.response, "Import as");
        }
        ui.checkbox(&mut self.options.overwrite, "Replace what the project already has");
        ui.checkbox(&mut self.options.typed_from_deck, "“Discard X Type Y” takes from the deck")
            .on_hover_text(
                "The plugin's manual says so, but the plugin itself lets the player choose from the hand.",
            );
        ui.weak("One Undo takes the whole import back.");
        let pressed = buttons(ui, &["Import", "Cancel"], true);
        if pressed == Some(0) {
            out.push(Action::Import(self.file.clone(), self.options.clone()));
        }
        pressed.is_some()
    }
}

pub(super) fn report(ui: &mut Ui, report: &ImportReport, model: &Model, out: &mut Actions) -> bool {
    let colours = theme::colours(ui);
    let mut has_followed_link = false;
    ui.heading(format!("Imported {}", counted(report.written.len(), "definition")));
    if report.unchanged > 0 {
        ui.label(format!("The project already had {}, just the same.", counted(report.unchanged, "other")));
    }
    if let Some(first) = report.kept.first() {
        let words = format!(
            "The project's own version of {} was kept, starting with {first}. To replace those, import again and say so.",
            counted(report.kept.len(), "definition")
        );
        callout(ui, colours.warning, |ui| ui.label(words));
    }
    if report.remarks.iter().any(|remark| remark.is_error) {
        ui.label("A To Do node stands for each line that could not be translated.");
    }
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for remark in report.remarks.iter().take(MOST_LISTED) {
            let (glyph, colour) = if remark.is_error {
                (icon::X_CIRCLE, colours.bad)
            } else {
                (icon::WARNING, colours.warning)
            };
            let title =
                RichText::new(format!("{glyph} {}, {}", remark.definition, remark.place)).color(colour);
            if ui.link(title).clicked() {
                let subject = [DefinitionKind::Card, DefinitionKind::Function]
                    .into_iter()
                    .find_map(|kind| model.find(kind, &remark.definition));
                if let Some(subject) = subject {
                    out.push(Action::Show(subject, None));
                    has_followed_link = true;
                }
            }
            ui.monospace(&remark.text);
            ui.weak(sentence(&format!("{}; {}", remark.fault.message, remark.fault.fix)));
            ui.add_space(5.0);
        }
    });
    buttons(ui, &["Close"], true).is_some() || has_followed_link
}
