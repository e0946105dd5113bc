//! Any command or definition, by typing a few of its letters.

use cardwave_workbench::editing::likeness;
use egui::{Button, Ui};

use crate::action::{Action, Actions};
use crate::command::Command;
use crate::model::{Model, Subject};
use crate::theme;
use crate::widgets::{search_box, step_through};

const MOST_SHOWN: usize = 12;

#[derive(Default)]
pub struct CommandPalette {
    search: String,
    place: usize,
}

impl CommandPalette {
    pub(super) fn show(&mut self, ui: &mut Ui, model: &Model, selected: usize, out: &mut Actions) -> bool {
        let commands = Command::all()
            .filter(|it| *it != Command::Palette && it.is_enabled(model, selected))
            .map(|command| {
                let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
                (command.icon(), command.title(), keys, Action::Run(command))
            });
        let definitions = model.workspace.definitions().map(|(id, definition)| {
            let (glyph, kind, _) = theme::kind_look(definition.kind());
            (glyph, definition.title(), kind.to_owned(), Action::Show(Subject::Document(id), None))
        });
        let mut ranked: Vec<_> =
            commands.chain(definitions).filter_map(|it| Some((likeness(&self.search, it.1)?, it))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.truncate(MOST_SHOWN);
        let (_, is_entered) = step_through(ui, &mut self.place, ranked.len());
        let field = search_box(ui, &mut self.search, "A command, a card, a status…");
        field.request_focus();
        self.place = if field.changed() { 0 } else { self.place };
        ui.spacing_mut().item_spacing.y = 1.0;
        if ranked.is_empty() {
            ui.weak("No command or definition has such a name.");
        }
        let known = out.0.len();
        for (index, (_, (glyph, title, detail, action))) in ranked.into_iter().enumerate() {
            let entry = Button::selectable(index == self.place, format!("{glyph}   {title}"))
                .shortcut_text(detail)
                .truncate();
            if ui.add(entry.min_size([ui.available_width(), 24.0].into())).clicked()
                || (is_entered && index == self.place)
            {
                out.push(action);
            }
        }
        out.0.len() > known
    }
}
