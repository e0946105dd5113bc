//! The project's cards, or its other things, as players see them.

use cardwave_battle::DefinitionKind;
use cardwave_workbench::editing::DocId;
use egui::{Slider, Ui};

use super::table::kind_picker;
use crate::action::{Action, Actions};
use crate::model::{Model, Subject};
use crate::widgets::{Filter, card_grid, named};

pub struct Gallery {
    kind: DefinitionKind,
    filter: Filter,
    width: f32,
    shown: Vec<DocId>,
    /// The workspace's revision that those are of.
    listed: Option<u64>,
}

impl Default for Gallery {
    fn default() -> Self {
        Self {
            kind: DefinitionKind::Card,
            filter: Filter::default(),
            width: 124.0,
            shown: Vec::new(),
            listed: None,
        }
    }
}

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        ui.horizontal(|ui| {
            let has_new_kind = kind_picker(ui, "Kind in the gallery", &mut self.kind);
            named(ui.add(Slider::new(&mut self.width, 100.0..=280.0).show_value(false)), "Card size")
                .on_hover_text("Size");
            ui.weak(self.shown.len().to_string());
            if self.filter.show(ui, model, "Filter the gallery").changed() || has_new_kind {
                self.listed = None;
            }
        });
        self.filter.explain(ui);
        let revision = Some(model.workspace.revision());
        if self.listed != revision {
            self.listed = revision;
            self.shown = self.filter.listed(model, self.kind);
        }
        card_grid(ui, model, &self.shown, (self.width, "Show"), |_, id, _, response| {
            if response.clicked() {
                out.push(Action::Show(Subject::Document(id), None));
            }
        });
    }
}
