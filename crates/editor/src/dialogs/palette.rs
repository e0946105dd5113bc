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
    cursor: usize,
}

struct Entry<'a> {
    glyph: &'a str,
    title: &'a str,
    /// A command's shortcut, or a definition's kind.
    detail: String,
    action: Action,
}

impl CommandPalette {
    pub(super) fn show(&mut self, ui: &mut Ui, model: &Model, selected: usize, out: &mut Actions) -> bool {
        let commands = Command::all()
            .filter(|it| *it != Command::Palette && it.is_enabled(model, selected))
            .map(|command| {
                let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
                Entry {
                    glyph: command.icon(),
                    title: command.title(),
                    detail: keys,
                    action: Action::Run(command),
                }
            });
        let definitions = model.workspace.definitions().map(|(id, definition)| {
            let look = theme::kind_look(definition.kind());
            Entry {
                glyph: look.glyph,
                title: definition.title(),
                detail: look.name.to_owned(),
                action: Action::Show(Subject::Document(id), None),
            }
        });
        let mut ranked: Vec<_> = commands
            .chain(definitions)
            .filter_map(|it| Some((likeness(&self.search, it.title)?, it)))
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.truncate(MOST_SHOWN);
        let is_entered = step_through(ui, &mut self.cursor, ranked.len()).is_entered;
        let field = search_box(ui, &mut self.search, "A command, a card, a status…");
        field.request_focus();
        if field.changed() {
            self.cursor = 0;
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        if ranked.is_empty() {
            ui.weak("No command or definition has such a name.");
        }
        let mut has_picked = false;
        for (index, (_, Entry { glyph, title, detail, action })) in ranked.into_iter().enumerate() {
            let entry = Button::selectable(index == self.cursor, format!("{glyph}   {title}"))
                .shortcut_text(detail)
                .truncate();
            if ui.add(entry.min_size([ui.available_width(), 24.0].into())).clicked()
                || (is_entered && index == self.cursor)
            {
                out.push(action);
                has_picked = true;
            }
        }
        has_picked
    }
}
