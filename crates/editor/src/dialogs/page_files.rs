//! In a page, which has no paths: naming a project or a download, and the projects that the browser keeps.

use std::path::{Path, PathBuf};

use cardwave_workbench::platform::Store;
use egui::{Align, Layout, ScrollArea, Ui};

use super::{buttons, first_field, ignore_enter};
use crate::action::{Action, Actions, FilePurpose, Leaving};
use crate::model::Model;
use crate::platform::page::{self, Request};
use crate::theme::{self, icon};
use crate::widgets::{icon_button, named, row};

const KEPT: &str =
    "It is kept in this browser. Clearing the site's data deletes it, so export a zip now and then.";

pub struct NameDialog {
    purpose: FilePurpose,
    name: String,
    is_new: bool,
}

/// A folder for a project, under a name near this one that no other has.
pub fn free_project_folder(store: &dyn Store, name: &str) -> PathBuf {
    let names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    let mut folders = names.map(|name| Path::new(page::PROJECTS).join(name));
    folders.find(|folder| !store.exists(folder)).unwrap_or_default()
}

fn is_project(purpose: FilePurpose) -> bool {
    matches!(purpose, FilePurpose::NewProject(_) | FilePurpose::SaveAs)
}

impl NameDialog {
    pub fn new(purpose: FilePurpose, mut name: String, store: &dyn Store) -> Self {
        if is_project(purpose) {
            name = free_project_folder(store, &name).file_name().unwrap_or_default().display().to_string();
        }
        Self { purpose, name, is_new: true }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, store: &dyn Store, out: &mut Actions) -> bool {
        let (title, verb, words) = self.purpose.words();
        let (folder, verb, words) = if is_project(self.purpose) {
            (page::PROJECTS, verb, KEPT)
        } else {
            (page::DOWNLOADS, "Download", words)
        };
        ui.heading(title);
        ui.weak(words);
        if matches!(self.purpose, FilePurpose::ExportFolder | FilePurpose::ExportPlaytest) {
            ui.weak("It comes as a zip, to be unpacked.");
        }
        // Enter takes the caret away, and a name that is refused must be typed again.
        let field = first_field(ui, &mut self.name, "File name", &mut self.is_new);
        self.is_new |= field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let name = self.name.trim();
        let path = Path::new(folder).join(name);
        let fault = if name.starts_with('.') || name.contains(['/', '\\', ':']) {
            Some("A name cannot begin with a dot, or have a slash or a colon.")
        } else {
            (!name.is_empty() && store.exists(&path)).then_some("There is a project of that name already.")
        };
        if let Some(fault) = fault {
            ui.colored_label(theme::colours(ui).warning, fault);
        }
        let pressed = buttons(ui, &[verb, "Cancel"], !name.is_empty() && fault.is_none());
        if pressed == Some(0) {
            out.push(Action::File(self.purpose, path));
        }
        pressed.is_some()
    }
}

pub struct ProjectsDialog {
    has_folders: bool,
    /// The project that the designer is asked about.
    to_delete: Option<PathBuf>,
}

impl ProjectsDialog {
    pub fn new(has_folders: bool) -> Self {
        Self { has_folders, to_delete: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, model: &Model, out: &mut Actions) -> bool {
        if let Some(project) = self.to_delete.clone() {
            self.confirm_deletion(ui, project, out);
            return false;
        }
        ui.heading("Open Project");
        let mut entries = model.workspace.store().list(Path::new(page::PROJECTS)).unwrap_or_default();
        entries.sort_by_key(|entry| entry.name.to_ascii_lowercase());
        ui.weak(if entries.is_empty() { "This browser has no projects yet." } else { "In this browser:" });
        let mut is_done = false;
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for entry in entries {
                is_done |= self.project(ui, Path::new(page::PROJECTS).join(entry.name), model, out);
            }
        });
        let mut titles = vec!["Open a Zip or a Bundle…", "Cancel"];
        if self.has_folders {
            titles.insert(1, "Open a Folder…");
        }
        let pressed = buttons(ui, &titles, true);
        match pressed {
            Some(0) => out.push(Action::AskPage(Request::PickFile)),
            Some(1) if self.has_folders => out.push(Action::AskPage(Request::PickFolder)),
            _ => {}
        }
        is_done || pressed.is_some()
    }

    /// True if it was picked.
    fn project(&mut self, ui: &mut Ui, folder: PathBuf, model: &Model, out: &mut Actions) -> bool {
        let name = page::shown(&folder);
        let is_open = model.workspace.home().path() == Some(&folder);
        let line = |ui: &mut Ui| {
            if ui
                .add_enabled_ui(!is_open, |ui| icon_button(ui, icon::TRASH, &format!("Delete {name}")))
                .inner
                .clicked()
            {
                self.to_delete = Some(folder.clone());
            }
            let entry = |ui: &mut Ui| row(ui, is_open, format!("{}  {name}", icon::FOLDER));
            named(ui.with_layout(Layout::top_down(Align::Min), entry).inner, format!("Open {name}")).clicked()
        };
        let is_picked =
            ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), line).inner).inner;
        if is_picked && !is_open {
            out.push(Action::Leave(Leaving::Open(folder)));
        }
        is_picked
    }

    fn confirm_deletion(&mut self, ui: &mut Ui, project: PathBuf, out: &mut Actions) {
        ui.heading(format!("Delete {}?", page::shown(&project)));
        ui.label("It goes from this browser for good, with any unsaved edits.");
        ignore_enter(ui);
        let pressed = buttons(ui, &["Delete", "Keep"], true);
        if pressed == Some(0) {
            out.push(Action::DeleteProject(project));
        }
        if pressed.is_some() {
            self.to_delete = None;
        }
    }
}
