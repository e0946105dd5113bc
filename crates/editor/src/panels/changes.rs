//! What has changed since the last save or the last commit.

use cardwave_workbench::project::Home;
use cardwave_workbench::versions::{Change, Snapshot, changes, patch_notes};
use egui::{ComboBox, ScrollArea, Ui};

use crate::action::{Action, Actions};
use crate::model::{Baseline, Model, Subject};
use crate::theme::icon;
use crate::widgets::{named, placeholder, strong};

const MOST_LISTED: usize = 400;
const NOTHING: &str = "Compare with nothing";
const SAVED: &str = "Since the last save";
const COMMIT: &str = "Since the last commit";

#[derive(Default)]
pub struct Changes {
    found: Vec<Change>,
    /// The workspace's revision that they are of, and whether it then had edits.
    listed: Option<(u64, bool)>,
}

impl Changes {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        if self.pick_baseline(ui, model, out) {
            self.listed = None;
            return;
        }
        let Some(baseline) = &model.baseline else {
            return placeholder(
                ui,
                icon::GIT_DIFF,
                "Pick a version. What has changed since is listed here, and marked on the canvas.",
            );
        };
        let workspace = &model.workspace;
        let revision = Some((workspace.revision(), workspace.has_unsaved()));
        if self.listed != revision && !ui.input(|input| input.pointer.any_down()) {
            self.listed = revision;
            let old = match baseline {
                Baseline::Saved => &Snapshot::as_saved(workspace),
                Baseline::Commit(snapshot) => snapshot,
            };
            self.found = changes(&workspace.checker(), old, &Snapshot::as_edited(workspace));
        }
        if self.found.is_empty() {
            return placeholder(ui, icon::CHECK_CIRCLE, "Nothing that a player would see has changed.");
        }
        if ui.button("Copy as Patch Notes").clicked() {
            ui.ctx().copy_text(patch_notes(&self.found));
            out.tell("copied");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.list(ui, model, out));
    }

    /// True if one was picked, which the model has from the next frame on.
    fn pick_baseline(&self, ui: &mut Ui, model: &Model, out: &mut Actions) -> bool {
        let shown = match model.baseline {
            None => NOTHING,
            Some(Baseline::Saved) => SAVED,
            Some(Baseline::Commit(_)) => COMMIT,
        };
        let list = |ui: &mut Ui| {
            [NOTHING, SAVED, COMMIT]
                .into_iter()
                // A page has no git.
                .filter(|&it| it != COMMIT || !crate::platform::IN_PAGE)
                .filter(|&it| ui.selectable_label(it == shown, it).clicked())
                .last()
        };
        let combo = ComboBox::from_id_salt("baseline")
            .selected_text(shown)
            .width(ui.available_width())
            .show_ui(ui, list);
        named(combo.response, "Version to compare with");
        let baseline = match (combo.inner.flatten(), model.workspace.home()) {
            (None, _) => return false,
            (Some(NOTHING), _) => Ok(None),
            (Some(SAVED), _) => Ok(Some(Baseline::Saved)),
            (_, Home::Folder(folder)) => Snapshot::at_revision(folder, "HEAD")
                .map(|snapshot| Some(Baseline::Commit(snapshot.into())))
                .map_err(|error| format!("the last commit cannot be read: {error}")),
            _ => Err("only a project in a folder has commits".to_owned()),
        };
        match baseline {
            Ok(baseline) => out.push(Action::CompareWith(baseline)),
            Err(why) => out.fail(why),
        }
        true
    }

    fn list(&self, ui: &mut Ui, model: &Model, out: &mut Actions) {
        ui.spacing_mut().item_spacing.y = 2.0;
        let shown = &self.found[..self.found.len().min(MOST_LISTED)];
        for group in shown.chunk_by(|a, b| a.subject == b.subject) {
            ui.add_space(4.0);
            ui.label(strong(&group[0].title));
            for change in group {
                if named(ui.link(&change.words), format!("{}: {}", change.title, change.words)).clicked() {
                    let settings = Some(Subject::Document(model.workspace.settings_id()));
                    let subject =
                        change.subject.as_ref().map_or(settings, |(kind, id)| model.find(*kind, id));
                    out.0.extend(subject.map(|subject| Action::Show(subject, change.node.clone())));
                }
            }
        }
        if self.found.len() > shown.len() {
            ui.weak(format!("and {} more, which the patch notes have", self.found.len() - shown.len()));
        }
    }
}
