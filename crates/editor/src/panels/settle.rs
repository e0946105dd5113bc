//! A file that a merge has left in conflict, as a choice of sides for each difference.

use std::sync::Arc;

use cardwave_workbench::editing::DocId;
use cardwave_workbench::versions::{Dispute, Side};
use egui::{ScrollArea, Ui};

use crate::action::{Action, Actions, sentence};
use crate::model::Model;
use crate::theme;
use crate::widgets::{callout, named, primary_button, strong};

#[derive(Default)]
pub struct Settling {
    /// Of the file that was last looked at.
    text: Arc<str>,
    dispute: Option<Dispute>,
    choices: Vec<Option<Side>>,
    is_shown_as_text: bool,
}

impl Settling {
    /// Whether a file that cannot be read is one to settle here.
    pub fn takes(&mut self, model: &Model, text: &Arc<str>) -> bool {
        if self.text != *text {
            let dispute = Dispute::of(text, &model.workspace.checker());
            let choices = vec![None; dispute.as_ref().map_or(0, |it| it.points.len())];
            *self = Self { text: text.clone(), dispute, choices, is_shown_as_text: false };
        }
        self.dispute.is_some() && !self.is_shown_as_text
    }

    pub fn show(&mut self, ui: &mut Ui, document: DocId, out: &mut Actions) {
        let Some(dispute) = &self.dispute else { return };
        let words = "A merge left this file with changes that do not go together. Pick a side for each.";
        callout(ui, theme::colours(ui).warning, |ui| ui.label(words));
        ui.horizontal(|ui| {
            let choices = self.choices.iter().copied().collect::<Option<Vec<_>>>();
            if ui.add_enabled(choices.is_some(), primary_button("Settle")).clicked() {
                match choices.and_then(|choices| dispute.settled(&choices)) {
                    Some(body) => {
                        out.push(Action::ReplaceAll("Settle Conflict", vec![(document, body)]));
                        out.tell("settled; save, and then tell git so with `git add`");
                    }
                    None => out.fail("those choices do not go together; take all from one side, and edit it"),
                }
            }
            for (title, side) in [("All Ours", Side::Ours), ("All Theirs", Side::Theirs)] {
                if ui.button(title).clicked() {
                    self.choices.fill(Some(side));
                }
            }
            self.is_shown_as_text =
                ui.button("Edit as Text").on_hover_text("This also keeps any // comments").clicked();
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (point, choice) in dispute.points.iter().zip(&mut self.choices) {
                ui.separator();
                ui.label(strong(sentence(&point.what)));
                for (title, side, words) in
                    [("Ours", Side::Ours, &point.ours), ("Theirs", Side::Theirs, &point.theirs)]
                {
                    named(
                        ui.radio_value(choice, Some(side), format!("{title}: {words}")),
                        format!("{title}: {} {words}", point.what),
                    );
                }
            }
        });
    }
}
