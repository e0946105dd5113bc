//! Naming a file or a folder: in the desktop's own dialog or, where there is none, by typing or picking from a list.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use cardwave_workbench::editing::id_from_name;
use cardwave_workbench::platform::Store;
use cardwave_workbench::sheets::KINDS;
use egui::{ScrollArea, Ui};

use super::{buttons, first_field, ignore_enter};
use crate::action::{Action, Actions, FilePurpose};
use crate::model::Model;
use crate::platform::{FileDialog, FileRequest, Picked, Wanted};
use crate::theme::{self, icon};
use crate::widgets::{named, row};

const MOST_LISTED: usize = 500;

pub struct PathDialog {
    purpose: FilePurpose,
    path: String,
    /// The name of what is to be written, which stays while the designer looks through folders.
    new_name: Option<String>,
    /// The file that the last export wrote, which the next is expected to replace.
    last_export: Option<PathBuf>,
    /// The desktop's dialog, while it is open.
    picking: Option<Picked>,
    /// A folder, and its entries with whether each is a folder.
    listing: (PathBuf, Vec<(bool, String)>),
    is_new: bool,
}

impl FilePurpose {
    /// The name to suggest, if something is to be written.
    pub fn new_name(self, model: &Model) -> Option<String> {
        match self {
            Self::NewProject(_) | Self::SaveAs => Some("my-cards".to_owned()),
            Self::Export => Some(format!(
                "{}.bundle.ron",
                id_from_name(&format!("{} cards", model.workspace.settings().name))
            )),
            Self::ExportZip => {
                let folder = model.workspace.own_folder().ok().and_then(|folder| folder.file_name());
                let name = folder.map(|name| name.display().to_string());
                Some(format!(
                    "{}.zip",
                    name.unwrap_or_else(|| id_from_name(&model.workspace.settings().name))
                ))
            }
            Self::ExportPlaytest => Some("playtest".to_owned()),
            Self::ExportFolder => Some("cards".to_owned()),
            Self::ExportPatch => Some("patch.bundle.ron".to_owned()),
            Self::ExportSheet(kind) => {
                KINDS.iter().find(|it| it.0 == kind).map(|it| format!("{}.xlsx", it.1.to_lowercase()))
            }
            Self::ExportStrings => Some("strings.xlsx".to_owned()),
            Self::SaveFigures => Some("figures.csv".to_owned()),
            Self::SaveSnapshot => Some("battle.save".to_owned()),
            Self::SaveRecording => Some("battle.scenario".to_owned()),
            _ => None,
        }
    }

    /// Its title, its button, and what it says.
    pub(crate) fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::NewProject(_) => {
                ("New Project", "Create", "A new folder, with a copy of a sample project in it.")
            }
            Self::OpenProject => (
                "Open Project",
                "Open",
                "A project's folder or its project.ron, a zip of it, or an exported bundle.",
            ),
            Self::FindProject => {
                ("Find the Project", "Save There", "The folder under its new name, or in its new place.")
            }
            Self::SaveAs => ("Save a Copy", "Save", "A new or empty folder. You go on working in the copy."),
            Self::Export => (
                "Export for a Game",
                "Export",
                "One checked file that a game loads: RON, or JSON if its name ends in .json.",
            ),
            Self::ExportFolder => (
                "Export with Pictures",
                "Export",
                "A folder for the game, which gets cards.ron and every picture that it names.",
            ),
            Self::PickRelease => (
                "Export a Patch",
                "Next",
                "First, the bundle that players have now. Their saves will go on in the new one.",
            ),
            Self::ExportPatch => (
                "Export a Patch",
                "Export",
                "Now the new bundle. Keep it, since the next patch comes after it.",
            ),
            Self::ExportZip => (
                "Export the Project as a Zip",
                "Export",
                "All its files, with your unsaved edits. Any Cardwave opens it.",
            ),
            Self::ExportPlaytest => (
                "Export a Playtest",
                "Export",
                "A folder that plays the game in a browser, from any static host.",
            ),
            Self::AddFile => {
                ("Add a File", "Add", "A picture for the open definition, or a translator's PO file.")
            }
            Self::Import => (
                "Import Card Actions",
                "Next",
                "RPG Maker's Skills.json or Items.json, or a text file of action lines.",
            ),
            Self::ExportSheet(_) => ("Export a Spreadsheet", "Export", "As .xlsx, or as .csv."),
            Self::ImportSheet => (
                "Import a Spreadsheet",
                "Next",
                "An .xlsx or .csv file with a column `id`. You see its changes first.",
            ),
            Self::ExportStrings => ("Write a Sheet to Translate", "Write", "As .xlsx, or as .csv."),
            Self::ImportStrings => {
                ("Take a Translated Sheet", "Take", "Its translations go into the language's PO file.")
            }
            Self::SaveFigures => {
                ("Save the Figures", "Save", "As CSV, or as JSON if the name ends in .json.")
            }
            Self::SaveSnapshot => {
                ("Save Snapshot", "Save", "The battle as it stands, in the form that a game saves.")
            }
            Self::SaveRecording => ("Save Recording", "Save", "Every input of this battle, as a scenario."),
            Self::OpenBattle => ("Open Snapshot or Recording", "Open", "One saved here, or by a game."),
            Self::PickArt(_) => (
                "Choose a Picture",
                "Choose",
                "A PNG or JPEG. One from outside the project is copied into it.",
            ),
        }
    }
}

fn home() -> PathBuf {
    std::env::home_dir().unwrap_or_default()
}

impl PathDialog {
    pub fn new(purpose: FilePurpose, model: &Model, system: Option<&FileDialog>) -> Self {
        let store = model.workspace.store();
        let folder = model
            .workspace
            .home()
            .folder()
            .filter(|folder| !cardwave_workbench::editing::is_link_home(folder));
        let project = folder.map(|folder| store.resolve(folder));
        let beside = project.as_deref().and_then(Path::parent).map_or_else(home, PathBuf::from);
        let new_name = purpose.new_name(model);
        let is_project = matches!(
            purpose,
            FilePurpose::NewProject(_)
                | FilePurpose::OpenProject
                | FilePurpose::FindProject
                | FilePurpose::SaveAs
        );
        let last_path = model
            .last_path(purpose)
            .filter(|_| !is_project && !matches!(purpose, FilePurpose::ExportSheet(_)))
            .map(PathBuf::from);
        let last_export = last_path.clone().filter(|_| purpose == FilePurpose::Export);
        let path = last_path.unwrap_or_else(|| beside.join(new_name.as_deref().unwrap_or("")));
        let picking = system.map(|open| open(request(purpose, &path, new_name.is_some(), store)));
        Self {
            purpose,
            path: path.display().to_string(),
            new_name,
            last_export,
            picking,
            listing: Default::default(),
            is_new: true,
        }
    }

    /// Waits behind the desktop's dialog. True once that has closed.
    fn await_pick(&mut self, ui: &mut Ui, out: &mut Actions) -> bool {
        let waker = Waker::from(Arc::new(Repaint(ui.ctx().clone())));
        let poll =
            self.picking.as_mut().map(|picking| picking.as_mut().poll(&mut Context::from_waker(&waker)));
        if let Some(Poll::Ready(picked)) = poll {
            out.0.extend(picked.map(|path| Action::File(self.purpose, path)));
            return true;
        }
        ui.label("Choose in the window that has opened.");
        let pressed = buttons(ui, &["Cancel", "Type a Path Instead"], true);
        if pressed == Some(1) {
            self.picking = None;
        }
        pressed == Some(0)
    }

    /// The path as people paste it: perhaps in quotes, perhaps from `~`.
    fn meant(&self) -> PathBuf {
        let typed = Path::new(self.path.trim().trim_matches('"'));
        typed.strip_prefix("~").map_or_else(|_| typed.to_owned(), |rest| home().join(rest))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, store: &dyn Store, out: &mut Actions) -> bool {
        let (title, verb, words) = self.purpose.words();
        ui.heading(title);
        ui.weak(words);
        if self.picking.is_some() {
            return self.await_pick(ui, out);
        }
        first_field(ui, &mut self.path, "Path", &mut self.is_new);
        self.entries(ui, store);
        let path = self.meant();
        let replaces =
            self.new_name.is_some() && store.is_file(&path) && self.last_export.as_ref() != Some(&path);
        if replaces {
            ui.colored_label(theme::colours(ui).warning, "There is a file of that name already.");
            ignore_enter(ui);
        }
        let is_ready = !self.path.trim().is_empty() && (self.new_name.is_some() || store.exists(&path));
        let pressed = buttons(ui, &[if replaces { "Replace" } else { verb }, "Cancel"], is_ready);
        if pressed == Some(0) {
            out.push(Action::File(self.purpose, path));
        }
        pressed.is_some()
    }

    fn entries(&mut self, ui: &mut Ui, store: &dyn Store) {
        let path = self.meant();
        let folder = path
            .ancestors()
            .skip(self.new_name.is_some().into())
            .find(|it| store.is_folder(it))
            .unwrap_or(Path::new("."));
        if self.listing.0 != folder {
            let names =
                store.list(folder).unwrap_or_default().into_iter().take(MOST_LISTED).map(|entry| entry.name);
            let mut entries: Vec<_> = names
                .map(|name| (store.is_folder(&folder.join(&name)), name.display().to_string()))
                .collect();
            entries.retain(|(_, name)| !name.starts_with('.'));
            entries.sort_by_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
            self.listing = (folder.to_owned(), entries);
        }
        let mut picked = None;
        egui::Frame::new().fill(theme::colours(ui).panel).corner_radius(theme::RADIUS).inner_margin(4).show(
            ui,
            |ui| {
                ScrollArea::vertical().max_height(170.0).min_scrolled_height(170.0).auto_shrink(false).show(
                    ui,
                    |ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        if let Some(parent) = folder.parent().filter(|_| {
                            row(ui, false, format!("{}  Up one folder", icon::ARROW_UP)).clicked()
                        }) {
                            picked = Some(parent.to_owned());
                        }
                        for (is_folder, name) in &self.listing.1 {
                            let entry = row(
                                ui,
                                false,
                                format!("{}  {name}", if *is_folder { icon::FOLDER } else { icon::FILE }),
                            );
                            picked =
                                named(entry, name).clicked().then(|| folder.join(name)).or(picked.take());
                        }
                    },
                );
            },
        );
        if let Some(mut place) = picked {
            if self.new_name.is_some() && store.is_folder(&place) {
                place.push(path.file_name().unwrap_or_default());
            }
            self.path = place.display().to_string();
        }
    }
}

/// Asks the desktop for a path, starting from the one that is suggested.
fn request(purpose: FilePurpose, suggested: &Path, is_new: bool, store: &dyn Store) -> FileRequest {
    let folder = suggested.ancestors().skip(is_new.into()).find(|folder| store.is_folder(folder));
    let wanted = match purpose {
        _ if is_new => Wanted::NewName(suggested.file_name().unwrap_or_default().display().to_string()),
        FilePurpose::FindProject => Wanted::Folder,
        // For a project, its `project.ron`, since no desktop but one lets a dialog take either a folder or a bundle.
        _ => Wanted::File,
    };
    FileRequest { title: purpose.words().0, folder: folder.unwrap_or(suggested).to_owned(), wanted }
}

struct Repaint(egui::Context);

impl Wake for Repaint {
    fn wake(self: Arc<Self>) {
        self.0.request_repaint();
    }
}
