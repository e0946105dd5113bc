//! Searching inside every definition and graph, and replacing.

use cardwave_workbench::editing::{Query, Usage};
use egui::{RichText, ScrollArea, TextEdit, Ui};

use crate::action::{Action, Actions};
use crate::model::{Model, Subject};
use crate::widgets::{Filter, counted, named, row, step_through};

const ROW: f32 = 20.0;
const EXAMPLES: [&str; 6] =
    ["node:draw", "status:weak", "tag:attack", "value:3", "text:\"all enemies\"", "field:rarity=rare"];

#[derive(Default)]
pub struct Find {
    filter: Filter,
    replacement: String,
    query: Query,
    hits: Vec<Usage>,
    /// The workspace's revision that `hits` are of.
    listed: Option<u64>,
    /// The hit that was last gone to.
    cursor: Option<usize>,
    wants_keys: bool,
    has_keys: bool,
}

impl Find {
    pub fn take_keys(&mut self) {
        self.wants_keys = true;
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        let mut visited = if self.has_keys { self.follow_keys(ui) } else { None };
        let field = self.filter.show(ui, model, "Find in project");
        if std::mem::take(&mut self.wants_keys) {
            field.request_focus();
        }
        self.has_keys = field.has_focus();
        if field.changed() {
            self.listed = None;
            self.cursor = None;
        }
        self.filter.explain(ui);
        self.search(model);
        if self.filter.text.trim().is_empty() {
            return self.examples(ui);
        }
        self.replace(ui, out);
        let definitions = self.hits.chunk_by(|a, b| a.document == b.document).count();
        ui.weak(format!("{} in {}", counted(self.hits.len(), "hit"), counted(definitions, "definition")));
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(place) = visited {
            area = area.vertical_scroll_offset((place as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW, self.hits.len(), |ui, rows| {
            for place in rows {
                let hit = &self.hits[place];
                let title = model.workspace.definition(hit.document).map_or("", |it| it.title());
                let words = format!("{title} › {}", hit.place.replace('\n', " "));
                if row(ui, self.cursor == Some(place), &words).on_hover_text(&words).clicked() {
                    visited = Some(place);
                }
            }
        });
        if let Some(hit) = visited.and_then(|place| self.hits.get(place)) {
            self.cursor = visited;
            out.push(Action::Show(Subject::Document(hit.document), hit.node.clone()));
        }
    }

    /// Enter and the arrows go from hit to hit.
    fn follow_keys(&self, ui: &Ui) -> Option<usize> {
        let mut place = self.cursor.unwrap_or(0);
        let keys = step_through(ui, &mut place, self.hits.len());
        match self.cursor {
            _ if !keys.is_entered && !keys.has_moved => None,
            None => Some(0),
            Some(_) if keys.is_entered => Some((place + 1) % self.hits.len().max(1)),
            Some(_) => Some(place),
        }
    }

    fn search(&mut self, model: &Model) {
        let revision = Some(model.workspace.revision());
        if self.listed != revision {
            self.listed = revision;
            self.query = Query::new(&model.workspace, &self.filter.text).unwrap_or_default();
            self.hits = if self.query.is_empty() { Vec::new() } else { model.workspace.search(&self.query) };
        }
    }

    fn examples(&mut self, ui: &mut Ui) {
        ui.weak("Any word, or several of these:");
        for example in EXAMPLES {
            if ui.link(RichText::new(example).monospace()).clicked() {
                example.clone_into(&mut self.filter.text);
                self.listed = None;
            }
        }
    }

    fn replace(&mut self, ui: &mut Ui, out: &mut Actions) {
        if !self.query.can_replace() || self.hits.is_empty() {
            return;
        }
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.replacement)
                .hint_text("Replace with")
                .desired_width(ui.available_width() - 90.0);
            named(ui.add(field), "Replace with");
            let help =
                "Replaces what the last term finds, in every definition below. One Undo takes it back.";
            if ui.button("Replace All").on_hover_text(help).clicked() {
                out.push(Action::ReplaceFound(self.query.clone(), self.replacement.clone()));
            }
        });
    }
}
