//! Opening, saving and exporting.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use cardwave_battle::authoring::Definition;
use cardwave_runtime::Code;
use cardwave_workbench::debugger::History;
use cardwave_workbench::editing::{
    Body, DocId, Export, ExportError, Exported, PatchError, SaveError, is_link_home,
};
use cardwave_workbench::import;
use cardwave_workbench::platform::{Store, portable};
use cardwave_workbench::project::{Output, ProjectFiles, is_json, picture, write_new, write_output};
use cardwave_workbench::scenario::{OTHER_CONTENT, SaveFolder};

use super::App;
use super::watching::FolderWatch;
use crate::action::{FilePurpose, Leaving};
use crate::dialogs::{Dialog, PathDialog};
use crate::model::PanelKind;
use crate::model::{Model, Subject};
use crate::panels::Panels;
use crate::platform::page::Request;

const NO_CONTENT: &str = "the project has errors; fix those in the Problems list first";

impl App {
    /// False, with a notice, if it cannot be read.
    pub(super) fn open(&mut self, path: &Path) -> bool {
        let opened = self.keep_upload(path).and_then(|path| Ok(ProjectFiles::open(&self.platform, &path)?));
        let opened = opened.map(|files| self.take_up(files));
        opened.map_err(|error| self.pending.fail(error)).is_ok()
    }

    pub(super) fn take_up(&mut self, files: ProjectFiles) {
        self.model = Model::new(files);
        self.panels = Panels::default();
        self.has_room_for_duel = false;
        self.publisher.forget_project();
        self.dock.close_documents();
        if let Some(bundle) = self
            .model
            .workspace
            .home()
            .path()
            .and_then(|it| self.prefs.export_of(self.model.workspace.store(), it))
        {
            self.model.remember_path(FilePurpose::Export, bundle);
            self.model.exports_on_save = self.prefs.is_exported_on_save(bundle);
        }
        self.settle_home();
        let cards =
            || self.model.workspace.definitions().filter(|(_, it)| matches!(***it, Definition::Card(_)));
        let first =
            cards().find(|(_, card)| card.graph().nodes.len() > 3).or(cards().next()).map(|(id, _)| id);
        if let Some(id) = first {
            self.bring_up(Subject::Document(id));
        }
    }

    /// Points everything that knows the project's place at its present one.
    fn settle_home(&mut self) {
        let Model { workspace, sandbox, pictures, .. } = &mut self.model;
        self.autosave.attach(workspace, &mut self.pending);
        self.folder_watch = FolderWatch::new(&self.ctx, workspace);
        sandbox.follow_home(workspace);
        pictures.look_at_disk(workspace);
        let home = workspace.home().path();
        if !home.is_some_and(is_link_home) {
            if let Some(path) = home {
                self.prefs.remember(path);
            }
            self.ask_page(Request::ShowLink(String::new()));
        }
        self.remember_export();
    }

    pub(super) fn remember_export(&mut self) {
        if let (Some(project), Some(bundle)) =
            (self.model.workspace.home().path(), self.model.last_path(FilePurpose::Export))
        {
            self.prefs.remember_export(self.model.workspace.store(), project, bundle);
            self.prefs.set_exported_on_save(bundle, self.model.exports_on_save);
        }
    }

    pub(super) fn ask_path(&mut self, purpose: FilePurpose) {
        if self.page.is_some() {
            return self.ask_page_for_file(purpose);
        }
        self.dialogs.push(Dialog::Path(PathDialog::new(purpose, &self.model, self.file_dialog.as_ref())));
    }

    pub(super) fn ask_before(&mut self, leaving: Leaving) {
        if !self.model.workspace.has_unsaved() {
            self.leave(leaving);
        } else if !matches!(self.dialogs.last(), Some(Dialog::Unsaved(_))) {
            self.dialogs.push(Dialog::Unsaved(leaving));
        }
    }

    pub(super) fn leave(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Quit => {
                self.autosave.discard();
                self.may_close = true;
                self.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
            Leaving::Open(path) => _ = self.open(&path),
            Leaving::Link(link) => _ = self.open_link(&link),
            Leaving::New(folder, preset) => match write_new(self.model.workspace.store(), &folder, preset) {
                Ok(()) => _ = self.open(&folder),
                Err(error) => self.pending.fail(error),
            },
        }
    }

    pub(super) fn save(&mut self, then: Option<Leaving>, may_drop_comments: bool) {
        self.after_save = then;
        let at_risk = self.model.workspace.comments_at_risk();
        if !may_drop_comments && !at_risk.is_empty() {
            return self.dialogs.push(Dialog::Comments(at_risk));
        }
        match self.model.workspace.save() {
            Ok(()) => self.saved(),
            Err(SaveError::NoFolder) => self.ask_path(FilePurpose::SaveAs),
            Err(SaveError::FolderGone(folder)) => self.dialogs.push(Dialog::FolderGone(folder)),
            Err(SaveError::Conflict(_)) => {
                self.pending.fail("not saved yet: say which version to keep, and save again");
                self.dialogs.extend(self.model.workspace.conflicts().pop().map(Dialog::Conflict));
            }
            Err(error) => self.pending.fail(format!("not saved: {error}. Your edits are still here.")),
        }
    }

    fn saved(&mut self) {
        self.autosave.discard();
        self.pending.tell("saved");
        self.publisher.note_save();
        if let Some(leaving) = self.after_save.take() {
            self.leave(leaving);
        }
    }

    pub(super) fn use_file(&mut self, purpose: FilePurpose, path: &Path) -> anyhow::Result<()> {
        let workspace = &mut self.model.workspace;
        let sandbox = &mut self.model.sandbox;
        match purpose {
            FilePurpose::NewProject(preset) => self.ask_before(Leaving::New(path.to_owned(), preset)),
            FilePurpose::OpenProject => self.ask_before(Leaving::Open(path.to_owned())),
            FilePurpose::Import => self.dialogs.push(Dialog::Import(crate::dialogs::ImportDialog::new(path))),
            FilePurpose::SaveFigures => {
                let text = self.panels.lab.figures(is_json(path));
                write_output(workspace.store(), path, Output::Figures, &text)?;
            }
            FilePurpose::ExportSheet(kind) => self.export_sheet(kind, path)?,
            FilePurpose::ImportSheet => self.plan_sheet(path)?,
            FilePurpose::ExportStrings | FilePurpose::ImportStrings => {
                self.update_language(Some((purpose, path)))?
            }
            FilePurpose::OpenBattle => self.open_battle(path)?,
            FilePurpose::PickArt(document) => self.pick_art(document, path)?,
            FilePurpose::SaveAs => {
                workspace.save_as(path).context("not saved")?;
                self.settle_home();
                self.saved();
            }
            FilePurpose::FindProject => {
                workspace.relocate(path).context("not saved")?;
                self.settle_home();
                let then = self.after_save.take();
                self.save(then, false);
            }
            FilePurpose::Export => self.export(&Export::to(path))?,
            FilePurpose::ExportFolder => {
                // The last, empty part marks it as a folder even before it is there.
                self.export(&Export::to(&path.join("")))?;
                self.model.remember_path(FilePurpose::Export, path);
            }
            FilePurpose::ExportZip => workspace.export_zip(path).context("not exported")?,
            FilePurpose::ExportPlaytest => self.export_playtest(path)?,
            FilePurpose::AddFile => self.take_file(path)?,
            FilePurpose::PickRelease => self.ask_path(FilePurpose::ExportPatch),
            FilePurpose::ExportPatch => {
                let after = self.model.last_path(FilePurpose::PickRelease).map(PathBuf::from);
                self.export(&Export { after, ..Export::to(path) })?;
            }
            FilePurpose::SaveSnapshot => write_output(
                workspace.store(),
                path,
                Output::Save,
                &sandbox.battle().context("no battle has begun")?.save(),
            )?,
            FilePurpose::SaveRecording => sandbox
                .history_mut()
                .context("no battle has begun")?
                .write_recording(workspace.store(), path, false)?,
        }
        if matches!(
            purpose,
            FilePurpose::ExportZip
                | FilePurpose::SaveFigures
                | FilePurpose::SaveSnapshot
                | FilePurpose::SaveRecording
        ) {
            self.pending.tell(format!("wrote {}", path.display()));
        }
        self.model.remember_path(purpose, path);
        self.remember_export();
        Ok(())
    }

    pub(super) fn export(&mut self, export: &Export) -> anyhow::Result<()> {
        let Exported { bundle, pictures, unfinished, left_out, warnings } =
            match self.model.workspace.export(export) {
                Err(ExportError::Patch(PatchError::BreaksSaves(found))) => {
                    self.dialogs.push(Dialog::Patch { is_written: false, found });
                    return Ok(());
                }
                other => other.context("not exported")?,
            };
        let problems = self.model.compiler.latest.problems.iter().map(|(_, problem)| problem);
        for unread in problems.filter(|problem| problem.code == Code::NotRead) {
            self.pending.fail(&unread.message);
        }
        for picture in left_out {
            self.pending.fail(format!("a picture was left out: {picture}"));
        }
        let pictures = if pictures > 0 {
            format!(", with {}", crate::widgets::counted(pictures, "picture"))
        } else {
            String::new()
        };
        let unfinished =
            if unfinished > 0 { format!(", without {unfinished} unfinished") } else { String::new() };
        self.pending.tell(format!("wrote {}{pictures}{unfinished}", bundle.display()));
        if !warnings.is_empty() {
            self.dialogs.push(Dialog::Patch { is_written: true, found: warnings });
        }
        Ok(())
    }

    pub(super) fn import(&mut self, file: &Path, options: &import::Options) {
        match import::import_file(&mut self.model.workspace, file, options) {
            Ok(report) => {
                if let Some(&id) = report.written.first() {
                    self.bring_up(Subject::Document(id));
                }
                self.dialogs.push(Dialog::Imported(report));
            }
            Err(error) => self.pending.fail(format!("not imported: {error}")),
        }
    }

    /// A picture from elsewhere is copied into the project.
    pub(super) fn pick_art(&mut self, document: DocId, picture: &Path) -> anyhow::Result<()> {
        let folder = match self.model.workspace.own_folder() {
            Err(SaveError::NoFolder) => bail!("save the project first, so that it has a folder for pictures"),
            other => other?,
        };
        let store = self.model.workspace.store();
        if let Err(fault) = picture::check(store, picture) {
            bail!("{} {fault}; {}", picture.display(), fault.fix());
        }
        let bytes = store.read(picture)?;
        let inside = store.resolve(picture).strip_prefix(store.resolve(folder)).map(PathBuf::from);
        let place = inside.unwrap_or_else(|_| place_for_picture(store, folder, picture, &bytes));
        if !store.exists(&folder.join(&place)) {
            store.write(&folder.join(&place), &bytes)?;
        }
        let mut definition =
            Definition::clone(self.model.workspace.definition(document).context("that definition has gone")?);
        if let Some((art, ..)) = definition.entity_fields_mut() {
            *art = portable(&place);
        }

        self.model.workspace.set_definition("Set Picture", None, document, definition);
        Ok(())
    }

    /// One that does not fit the project leaves the open battle as it is.
    fn open_battle(&mut self, path: &Path) -> anyhow::Result<()> {
        let content = self.model.sandbox.content().context(NO_CONTENT)?.clone();
        let store = &self.model.workspace.platform().store;
        let opened = History::open(content, SaveFolder::beside(store, path), &store.read_text(path)?);
        if opened.as_ref().unwrap_or_else(|stopped| &stopped.history).has_other_content() {
            self.pending.fail(format!("{}: {OTHER_CONTENT}", path.display()));
        }
        match opened {
            // A game's recording is still worth seeing as far as it goes.
            Err(stopped) if stopped.history.has_other_content() && stopped.history.battle().is_some() => {
                self.pending.fail(format!("line {}: {}", stopped.failure.line, stopped.failure.error));
                self.model.sandbox.adopt(stopped.history);
            }
            Ok(history) if history.battle().is_some() => self.model.sandbox.adopt(history),
            Ok(_) => bail!("{} holds no battle", path.display()),
            Err(refused) => bail!(
                "{} was not opened: line {}: {}",
                path.display(),
                refused.failure.line,
                refused.failure.error
            ),
        }
        self.model.sandbox.follow(&mut self.pending);
        Ok(())
    }

    /// Plays a scenario in the sandbox, up to its end or the line that fails.
    pub(super) fn debug(&mut self, scenario: DocId) {
        let Some(version) = self.model.workspace.version(scenario) else { return };
        let Some(content) = self.model.compiler.latest.trial.clone() else {
            return self.pending.fail(NO_CONTENT);
        };
        let project = self.model.workspace.home().folder().unwrap_or(Path::new(""));
        let saves = SaveFolder::beside(&self.model.workspace.platform().store, &project.join(&version.path))
            .fenced(project);
        let history = History::open(content, saves, &version.body.text()).unwrap_or_else(|stopped| {
            self.pending.fail(format!(
                "line {}, `{}`: {}",
                stopped.failure.line, stopped.failure.text, stopped.failure.error
            ));
            stopped.history
        });
        if history.has_other_content() {
            self.pending.fail(OTHER_CONTENT);
        }
        if history.battle().is_some() {
            self.model.sandbox.adopt(history);
            self.dock.raise(PanelKind::Sandbox);
        }
    }

    pub(super) fn save_as_test(&mut self, stem: &str) {
        let workspace = &mut self.model.workspace;
        let Some(history) = self.model.sandbox.history_mut() else { return };
        let folder = workspace
            .own_folder()
            .ok()
            .map(|it| it.join(workspace.store().as_spelt(it, Path::new("scenarios"))));
        let is_free = |stem: &String| {
            folder
                .as_ref()
                .is_none_or(|folder| !workspace.store().exists(&folder.join(format!("{stem}-1.save"))))
        };
        let (text, saves) = history.to_scenario(
            &(1..).map(|number| format!("{stem}-{number}")).find(is_free).unwrap_or_default(),
            true,
        );
        let write = |(name, save): &(String, String)| {
            let folder =
                folder.as_ref().context("this battle began from a snapshot; save the project first")?;
            anyhow::Ok(workspace.store().write(&folder.join(name), save.as_bytes())?)
        };
        match saves.iter().try_for_each(write) {
            Ok(()) => {
                let id = workspace.add(
                    "Save as Test",
                    format!("scenarios/{stem}.scenario").into(),
                    Body::Scenario(text.into()),
                );
                self.bring_up(Subject::Document(id));
            }
            Err(error) => self.pending.fail(error),
        }
    }
}

/// A path under `art` that is free, or that holds this very picture already.
fn place_for_picture(store: &dyn Store, folder: &Path, picture: &Path, bytes: &[u8]) -> PathBuf {
    let name = picture.file_name().unwrap_or_default().to_string_lossy();
    let names = std::iter::once(name.to_string()).chain((2..).map(|copy| format!("{copy}-{name}")));
    let mut places = names.map(|name| store.as_spelt(folder, &Path::new("art").join(name)));
    places
        .find(|place| store.read(&folder.join(place)).ok().is_none_or(|there| there == bytes))
        .unwrap_or_default()
}
