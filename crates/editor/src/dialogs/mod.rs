//! Questions that hold up everything else.

mod card;
mod deck;
mod import;
mod languages;
mod links;
mod naming;
mod new_project;
mod page_files;
mod palette;
mod patch;
mod path;
mod sheets;
mod shortcuts;
mod test_name;
mod welcome;

use cardwave_battle::authoring::Preset;
use std::path::PathBuf;

use cardwave_workbench::editing::{Conflict, Consequence, DocId, Recovery, Usage, Workspace};
use egui::{Align, Key, Layout, Modal, ScrollArea, Ui};

pub use deck::{DeckBuilder, DeckTarget};
pub use import::ImportDialog;
pub use languages::LanguageDialog;
pub use links::LinkDialog;
pub use naming::Naming;
pub use page_files::{NameDialog, ProjectsDialog, free_project_folder};
pub use path::PathDialog;
pub use test_name::TestName;

use crate::action::{Action, Actions, FilePurpose, Leaving};
use crate::model::{Model, Subject};
use crate::widgets::{counted, primary_button, row};

pub enum Dialog {
    /// With the recent projects.
    Welcome(Vec<PathBuf>),
    /// Large, with its picture's crop.
    Card(DocId),
    Deck(DeckBuilder),
    Move {
        document: DocId,
        folder: String,
        is_new: bool,
    },
    Name(Naming),
    NameTest(TestName),
    NewProject(Preset),
    Path(PathDialog),
    FileName(NameDialog),
    Projects(ProjectsDialog),
    CopyLink(LinkDialog),
    OpenLink(LinkDialog),
    /// With the file that would take its place.
    ReplaceTranslation(PathBuf),
    Palette(palette::CommandPalette),
    Import(ImportDialog),
    Imported(cardwave_workbench::import::ImportReport),
    /// What a patch does to old saves, or why none was written.
    Patch {
        is_written: bool,
        found: Vec<Consequence>,
    },
    Language(LanguageDialog),
    SheetKind(cardwave_battle::DefinitionKind),
    SheetChanges(cardwave_workbench::sheets::SheetPlan),
    /// Why, a line for each cell.
    SheetRefused(String),
    Shortcuts,
    Unsaved(Leaving),
    Conflict(Conflict),
    Recover {
        paths: Vec<PathBuf>,
        words: String,
    },
    FolderGone(PathBuf),
    /// Files whose hand-written comments a save would drop.
    Comments(Vec<PathBuf>),
    Usages {
        document: DocId,
        found: Vec<Usage>,
        before_deleting: bool,
    },
}

impl Dialog {
    pub fn usages(model: &Model, document: DocId, before_deleting: bool) -> Self {
        Self::Usages { document, found: model.workspace.usages(document), before_deleting }
    }

    pub fn recover(recovery: &Recovery, workspace: &Workspace) -> Self {
        let mut words = "The editor closed before these were saved.".to_owned();
        if let Some(old_place) = recovery.project().filter(|_| workspace.is_moved_home_of(recovery)) {
            words += &format!(
                " They were made in {}, which has gone since. If that was another project, choose Not Now.",
                old_place.display()
            );
        }
        if workspace.has_unsaved() {
            words += " They replace any edits that you have to the same files, and Undo brings those back.";
        }
        Self::Recover { paths: recovery.paths().map(PathBuf::from).collect(), words }
    }

    /// False once it is done with.
    pub fn show(&mut self, ui: &Ui, model: &Model, selected: usize, out: &mut Actions) -> bool {
        let id = egui::Id::new(std::mem::discriminant(self));
        let is_large = matches!(self, Self::Shortcuts | Self::Deck(_) | Self::Card(_) | Self::Welcome(_));
        let top = ui.ctx().content_rect().height() * if is_large { 0.06 } else { 0.16 };
        let modal = Modal::new(id).area(Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, top]));
        let shown = modal.frame(egui::Frame::window(ui.style())).show(ui.ctx(), |ui| {
            ui.set_width(if is_large { 820.0 } else { 440.0 });
            ui.spacing_mut().item_spacing.y = 8.0;
            self.contents(ui, model, selected, out)
        });
        let needs_an_answer = matches!(self, Self::Conflict(_) | Self::Recover { .. });
        !shown.inner && (needs_an_answer || !shown.should_close())
    }

    /// True once it has been answered.
    fn contents(&mut self, ui: &mut Ui, model: &Model, selected: usize, out: &mut Actions) -> bool {
        let mut answer = |ui: &mut Ui, choices: Vec<(&str, Option<Action>)>| {
            let picked = buttons(ui, &choices.iter().map(|choice| choice.0).collect::<Vec<_>>(), true);
            out.0.extend(picked.and_then(|place| choices.into_iter().nth(place)?.1));
            picked.is_some()
        };
        match self {
            Self::Welcome(recent) => welcome::show(ui, model, recent, out),
            Self::Card(document) => card::show(ui, model, *document, out),
            Self::Deck(builder) => builder.show(ui, model, out),
            Self::Move { document, folder, is_new } => {
                ui.heading("Move to a Folder");
                first_field(ui, folder, "Folder", is_new);
                ui.weak("A folder of the project, such as cards/fire. It is made when you save.");
                answer(
                    ui,
                    vec![
                        ("Move", Some(Action::MoveTo { document: *document, folder: folder.clone() })),
                        ("Cancel", None),
                    ],
                )
            }
            Self::Name(naming) => naming.show(ui, model, out),
            Self::NameTest(name) => name.show(ui, out),
            Self::NewProject(preset) => new_project::show(ui, preset, out),
            Self::Path(path) => path.show(ui, model.workspace.store(), out),
            Self::FileName(name) => name.show(ui, model.workspace.store(), out),
            Self::Projects(projects) => projects.show(ui, model, out),
            Self::CopyLink(link) => link.copy(ui, out),
            Self::OpenLink(link) => link.open(ui, out),
            Self::ReplaceTranslation(file) => {
                let name = PathBuf::from(file.file_name().unwrap_or_default());
                explain(
                    ui,
                    "Replace the translation?",
                    "The project has a file of this name already. Undo does not bring it back.",
                    &[name],
                );
                ignore_enter(ui);
                answer(
                    ui,
                    vec![("Replace", Some(Action::ReplaceTranslation(file.clone()))), ("Cancel", None)],
                )
            }
            Self::Palette(palette) => palette.show(ui, model, selected, out),
            Self::Import(import) => import.show(ui, model, out),
            Self::Imported(report) => import::report(ui, report, model, out),
            Self::Patch { is_written, found } => patch::show(ui, *is_written, found),
            Self::Language(language) => language.show(ui, out),
            Self::SheetKind(kind) => sheets::kind(ui, kind, out),
            Self::SheetChanges(plan) => sheets::changes(ui, plan, out),
            Self::SheetRefused(why) => sheets::refusal(ui, why),
            Self::Shortcuts => shortcuts::show(ui),
            Self::Unsaved(then) => {
                explain(ui, "Save your edits?", "The project has edits that are not saved.", &[]);
                let leave = |save| Some(Action::LeaveAnyway { then: then.clone(), save });
                answer(ui, vec![("Save", leave(true)), ("Discard", leave(false)), ("Cancel", None)])
            }
            Self::Conflict(Conflict { document, path, is_deleted }) => {
                let title = if *is_deleted {
                    "A file was deleted while you edited it"
                } else {
                    "A file changed while you edited it"
                };
                explain(
                    ui,
                    title,
                    "If you take the disk's version, Undo brings yours back.",
                    std::slice::from_ref(path),
                );
                differences_from_disk(ui, model, *document);
                ignore_enter(ui);
                let keep = |keep_mine| Some(Action::Resolve { document: *document, keep_mine });
                answer(ui, vec![("Keep Mine", keep(true)), ("Take the Disk's", keep(false))])
            }
            Self::FolderGone(folder)
                if crate::platform::IN_PAGE && folder.starts_with(crate::platform::page::PROJECTS) =>
            {
                let words = "Your edits are still here. A copy has every card and test, but no pictures.";
                explain(ui, "Another tab has deleted this project", words, &[]);
                answer(
                    ui,
                    vec![("Save a Copy…", Some(Action::AskPath(FilePurpose::SaveAs))), ("Cancel", None)],
                )
            }
            Self::FolderGone(folder) => {
                let words = "Nothing was saved, and your edits are still here. If the folder was moved or renamed, find it. \
                    A copy saved elsewhere has every card and test, but no pictures.";
                explain(ui, "The project's folder has gone", words, std::slice::from_ref(folder));
                let ask = |purpose| Some(Action::AskPath(purpose));
                answer(
                    ui,
                    vec![
                        ("Find It…", ask(FilePurpose::FindProject)),
                        ("Save Elsewhere…", ask(FilePurpose::SaveAs)),
                        ("Cancel", None),
                    ],
                )
            }
            Self::Recover { paths, words } => {
                explain(ui, "Recover unsaved edits?", words, paths);
                answer(
                    ui,
                    vec![
                        ("Recover", Some(Action::Recover(true))),
                        ("Discard", Some(Action::Recover(false))),
                        ("Not Now", Some(Action::PassOverRecovery)),
                    ],
                )
            }
            Self::Comments(paths) => {
                let words = "These files have // comments that were typed by hand. Saving writes them anew, without those. Comment boxes on the canvas are kept.";
                explain(ui, "Saving drops some comments", words, paths);
                ignore_enter(ui);
                answer(ui, vec![("Save Anyway", Some(Action::SaveDroppingComments)), ("Cancel", None)])
            }
            Self::Usages { document, found, before_deleting } => {
                let title = |id| model.workspace.version(id).map(|it| it.title()).unwrap_or_default();
                ui.heading(format!("{} is used in {}", title(*document), counted(found.len(), "place")));
                let list = |ui: &mut Ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    found
                        .iter()
                        .filter(|it| {
                            row(ui, false, format!("{}: {}", title(it.document), it.place)).clicked()
                        })
                        .last()
                };
                match ScrollArea::vertical().max_height(300.0).show(ui, list).inner {
                    Some(usage) => {
                        out.push(Action::Show(Subject::Document(usage.document), usage.node.clone()));
                        true
                    }
                    None if *before_deleting => {
                        ignore_enter(ui);
                        answer(ui, vec![("Delete Anyway", Some(Action::Delete(*document))), ("Cancel", None)])
                    }
                    None => answer(ui, vec![("Close", None)]),
                }
            }
        }
    }
}

fn differences_from_disk(ui: &mut Ui, model: &Model, document: DocId) {
    let workspace = &model.workspace;
    let on_disk = workspace.saved_body(document).and_then(|it| it.definition());
    let Some((on_disk, mine)) = on_disk.zip(workspace.definition(document)) else { return };
    let found = cardwave_workbench::versions::differences(&workspace.checker(), on_disk, mine);
    crate::widgets::heading(ui, "The disk's → yours");
    ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (_, words) in &found {
            ui.label(crate::action::sentence(words));
        }
        if found.is_empty() {
            ui.label("They differ in nothing that a player would see.");
        }
    });
}

fn explain(ui: &mut Ui, title: &str, words: &str, paths: &[PathBuf]) {
    const LISTED: usize = 8;
    ui.heading(title);
    ui.label(words);
    for path in paths.iter().take(LISTED) {
        ui.monospace(path.display().to_string());
    }
    if paths.len() > LISTED {
        ui.weak(format!("and {} more", paths.len() - LISTED));
    }
}

/// Call it before [`buttons`] whose main one destroys something. Only a click, or Tab and Space, presses that.
fn ignore_enter(ui: &Ui) {
    ui.input_mut(|input| {
        input.events.retain(|event| !matches!(event, egui::Event::Key { key: Key::Enter, .. }))
    });
}

/// The first is the main one, which Enter presses too. Returns the place of the one that was pressed.
fn buttons(ui: &mut Ui, titles: &[&str], is_ready: bool) -> Option<usize> {
    ui.add_space(4.0);
    let line = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
        let is_entered = is_ready && ui.input(|input| input.key_pressed(Key::Enter));
        let mut is_pressed = |place: usize| match place {
            0 => ui.add_enabled(is_ready, primary_button(titles[0])).clicked(),
            _ => ui.button(titles[place]).clicked(),
        };
        (0..titles.len()).filter(|&place| is_pressed(place)).last().or(is_entered.then_some(0))
    };
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 26.0),
        Layout::right_to_left(Align::Center),
        line,
    )
    .inner
}

/// A dialog's first field, which starts with the focus and with its text selected.
fn first_field(ui: &mut Ui, text: &mut String, name: &str, is_new: &mut bool) -> egui::Response {
    let id = egui::Id::new(("first field", name));
    // A dialog cannot take the focus until the one before it has gone.
    *is_new &= !ui.memory(|memory| memory.has_focus(id) && memory.top_modal_layer() == Some(ui.layer_id()));
    if *is_new {
        let mut state = egui::text_edit::TextEditState::default();
        let end = egui::text::CCursor::new(text.chars().count());
        state.cursor.set_char_range(Some(egui::text::CCursorRange::two(egui::text::CCursor::new(0), end)));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    crate::widgets::named(
        ui.add(egui::TextEdit::singleline(text).id(id).margin(5).desired_width(ui.available_width())),
        name,
    )
}
