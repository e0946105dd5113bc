//! Naming a file or a folder. It needs nothing of the desktop, and offers the system's dialog besides.

use std::path::{Path, PathBuf};

use cardwave_workbench::editing::id_from_name;
use egui::{ScrollArea, Ui};

use super::{buttons, first_field, ignore_enter};
use crate::action::{Action, Actions, Errand};
use crate::model::Model;
use crate::theme::{self, icon};
use crate::widgets::{named, row};

const MOST_LISTED: usize = 500;

pub struct PathDialog {
    errand: Errand,
    path: String,
    /// The name of what is to be written, which stays while the designer looks through folders.
    new_name: Option<String>,
    /// The file that the last export wrote, which the next is expected to replace.
    last_export: Option<PathBuf>,
    /// A folder, and its entries with whether each is a folder.
    listing: (PathBuf, Vec<(bool, String)>),
    is_new: bool,
}

impl Errand {
    /// Its title, its button, and what it says.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::NewProject => {
                ("New Project", "Create", "A new folder, with a copy of the starter project in it.")
            }
            Self::OpenProject => ("Open Project", "Open", "A project's folder, or an exported bundle."),
            Self::FindProject => {
                ("Find the Project", "Save There", "The folder under its new name, or in its new place.")
            }
            Self::SaveAs => ("Save a Copy", "Save", "A new or empty folder. You go on working in the copy."),
            Self::Export => (
                "Export for a Game",
                "Export",
                "One checked file that a game loads: RON, or JSON if its name ends in .json.",
            ),
            Self::Import => (
                "Import Card Actions",
                "Next",
                "RPG Maker's Skills.json or Items.json, or a text file of action lines.",
            ),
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
    pub fn new(errand: Errand, model: &Model) -> Self {
        let project = model.workspace.home().folder().and_then(|folder| std::path::absolute(folder).ok());
        let beside = project.as_deref().and_then(Path::parent).map_or_else(home, PathBuf::from);
        let new_name = match errand {
            Errand::NewProject | Errand::SaveAs => Some("my-cards".to_owned()),
            Errand::Export => Some(format!(
                "{}.bundle.ron",
                id_from_name(&format!("{} cards", model.workspace.settings().name))
            )),
            Errand::SaveFigures => Some("figures.csv".to_owned()),
            Errand::SaveSnapshot => Some("battle.save".to_owned()),
            Errand::SaveRecording => Some("battle.scenario".to_owned()),
            _ => None,
        };
        let is_project =
            matches!(errand, Errand::NewProject | Errand::OpenProject | Errand::FindProject | Errand::SaveAs);
        let last_path = model.last_path(errand).filter(|_| !is_project).map(PathBuf::from);
        let last_export = last_path.clone().filter(|_| errand == Errand::Export);
        let path = last_path.unwrap_or_else(|| beside.join(new_name.as_deref().unwrap_or("")));
        Self {
            errand,
            path: path.display().to_string(),
            new_name,
            last_export,
            listing: Default::default(),
            is_new: true,
        }
    }

    /// The path as people paste it: perhaps in quotes, perhaps from `~`.
    fn meant(&self) -> PathBuf {
        let typed = Path::new(self.path.trim().trim_matches('"'));
        typed.strip_prefix("~").map_or_else(|_| typed.to_owned(), |rest| home().join(rest))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, out: &mut Actions) -> bool {
        let (title, verb, words) = self.errand.words();
        ui.heading(title);
        ui.weak(words);
        first_field(ui, &mut self.path, "Path", &mut self.is_new);
        self.entries(ui);
        let path = self.meant();
        let replaces = self.new_name.is_some() && path.is_file() && self.last_export.as_ref() != Some(&path);
        if replaces {
            ui.colored_label(theme::colours(ui).warning, "There is a file of that name already.");
            ignore_enter(ui);
        }
        let is_ready = !self.path.trim().is_empty() && (self.new_name.is_some() || path.exists());
        match buttons(ui, &[if replaces { "Replace" } else { verb }, "Cancel", "Browse…"], is_ready) {
            Some(0) => out.push(Action::File(self.errand, path)),
            Some(1) => {}
            Some(_) => match self.browse() {
                Some(path) => out.push(Action::File(self.errand, path)),
                None => return false,
            },
            None => return false,
        }
        true
    }

    fn entries(&mut self, ui: &mut Ui) {
        let path = self.meant();
        let folder = path
            .ancestors()
            .skip(self.new_name.is_some().into())
            .find(|it| it.is_dir())
            .unwrap_or(Path::new("."));
        if self.listing.0 != folder {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_LISTED);
            let mut entries: Vec<_> = entries
                .map(|it| (it.path().is_dir(), it.file_name().to_string_lossy().into_owned()))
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
            if self.new_name.is_some() && place.is_dir() {
                place.push(path.file_name().unwrap_or_default());
            }
            self.path = place.display().to_string();
        }
    }

    fn browse(&self) -> Option<PathBuf> {
        let dialog = rfd::FileDialog::new().set_title(self.errand.words().0).set_directory(&self.listing.0);
        match (self.errand, &self.new_name) {
            (Errand::NewProject | Errand::OpenProject | Errand::FindProject | Errand::SaveAs, _) => {
                dialog.pick_folder()
            }
            (_, Some(name)) => dialog.set_file_name(name).save_file(),
            (_, None) => dialog.pick_file(),
        }
    }
}
