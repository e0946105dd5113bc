//! Which language's file to write.

use cardwave_runtime::tooling::words::is_language;
use egui::Ui;

use super::{buttons, first_field};
use crate::action::{Action, Actions, FilePurpose};
use crate::model::Model;

pub struct LanguageDialog {
    tag: String,
    is_new: bool,
}

impl LanguageDialog {
    pub fn new(model: &Model) -> Self {
        let first = model.sandbox.content().and_then(|content| content.languages().nth(1));
        let shown = model.language.as_deref().filter(|tag| *tag != cardwave_battle::authoring::PSEUDO);
        Self { tag: shown.or(first).unwrap_or_default().to_owned(), is_new: true }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, out: &mut Actions) -> bool {
        ui.heading("Update Translations");
        first_field(ui, &mut self.tag, "Language", &mut self.is_new);
        ui.weak(
            "A language's tag, such as pl, ja or pt-BR. Its PO file in the project's languages folder is written, or \
             brought up to date. A translator who has no PO editor can be sent a sheet.",
        );
        let tag = self.tag.trim();
        let pressed = buttons(ui, &["Update", "Cancel", "Take a Sheet…", "Write a Sheet…"], is_language(tag));
        let sheet = match pressed {
            Some(0) => None,
            Some(2) => Some(FilePurpose::ImportStrings),
            Some(3) => Some(FilePurpose::ExportStrings),
            _ => return pressed.is_some(),
        };
        out.push(Action::Translate { language: tag.to_owned(), sheet });
        true
    }
}
