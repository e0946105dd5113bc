//! The editor in a page: files come by picker or drop and leave as downloads, and the browser keeps the projects.

use std::path::{Path, PathBuf};

use cardwave_workbench::editing::{MomentLink, Workspace};
use cardwave_workbench::platform::{EntryKind, FileError};
use cardwave_workbench::project::{Home, ProjectFiles, archive};

use super::App;
use crate::action::{Action, FilePurpose, Leaving};
use crate::dialogs::{Dialog, NameDialog, ProjectsDialog, free_project_folder};
use crate::model::Subject;
use crate::platform::page::{self, News, Request};
use crate::theme;

impl App {
    pub(super) fn ask_page(&self, request: Request) {
        if let Some(page) = &self.page {
            page.ask(request);
        }
    }

    pub(super) fn is_after_bad_start(&self) -> bool {
        self.page.as_ref().is_some_and(|page| page.is_after_bad_start)
    }

    pub(super) fn ask_page_for_file(&mut self, purpose: FilePurpose) {
        self.awaited_pick = Some(purpose);
        match purpose.new_name(&self.model) {
            Some(name) => {
                self.dialogs.push(Dialog::FileName(NameDialog::new(purpose, name, &*self.platform.store)))
            }
            None if matches!(purpose, FilePurpose::OpenProject | FilePurpose::FindProject) => {
                self.awaited_pick = Some(FilePurpose::OpenProject);
                let has_folders = self.page.as_ref().is_some_and(|page| page.has_folders);
                self.dialogs.push(Dialog::Projects(ProjectsDialog::new(has_folders)));
            }
            None => {
                // The browser's picker has no place for words of ours.
                self.pending.tell(purpose.words().2);
                self.ask_page(Request::PickFile);
            }
        }
    }

    /// Call this every frame.
    pub(super) fn follow_page(&mut self) {
        let Some(page) = self.page.clone() else { return };
        for news in page.news.take() {
            self.take_news(news).unwrap_or_else(|error| self.pending.fail(format!("{error:#}")));
        }
        self.download().unwrap_or_else(|error| self.pending.fail(error));
        // A page is reloaded as a matter of course, so its edits come back with no question.
        let workspace = &self.model.workspace;
        if self.autosave.finds_own(workspace) && !workspace.has_unsaved() && !page.is_after_bad_start {
            self.resume_edits();
        }
    }

    fn take_news(&mut self, news: News) -> anyhow::Result<()> {
        match news {
            News::Picked(path) => {
                if let Some(purpose) = self.awaited_pick.take() {
                    self.pending.push(Action::File(purpose, path));
                }
            }
            News::Dropped(path) => self.take_file(&path)?,
            News::Folder(path) => self.ask_before(Leaving::Open(path)),
            News::Player(player) => {
                if let Some(folder) = self.awaited_playtest.take() {
                    self.write_playtest(&player, &folder)?;
                }
            }
            News::Font(path) => {
                let font = egui::FontData::from_owned(self.platform.store.read(&path)?);
                theme::add_fallback_font(&self.ctx, &path.to_string_lossy(), font);
            }
            News::Link(text) => self.ask_before(Leaving::Link(MomentLink::parse(&text)?.into())),
            News::Storage(fault) => self.storage_fault = fault,
            News::Notice(text) => self.pending.tell(text),
            News::Failure(text) => self.pending.fail(text),
        }
        Ok(())
    }

    fn resume_edits(&mut self) {
        let workspace = &mut self.model.workspace;
        self.autosave.answer(true, workspace).unwrap_or_else(|error| self.pending.fail(error));
        let edited = workspace.documents().map(|(id, _)| id).filter(|&id| workspace.is_dirty(id)).last();
        if let Some(id) = edited {
            self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Welcome(_)));
            self.bring_up(Subject::Document(id));
            self.pending.tell("your unsaved edits are back");
        }
    }

    /// Hands over what has been written for the designer. A folder, or several files, go as a zip.
    fn download(&mut self) -> anyhow::Result<()> {
        let store = &*self.platform.store;
        let folder = Path::new(page::DOWNLOADS);
        let Ok(entries) = store.list(folder) else { return Ok(()) };
        let mut files = archive::files_below(store, folder)?;
        for (path, _) in &files {
            store.remove(&folder.join(path))?;
        }
        let request = match &entries[..] {
            [only] if only.kind == EntryKind::File => {
                Request::Download { name: only.name.display().to_string(), bytes: files.remove(0).1 }
            }
            // Hosts that take a zip want `index.html` at its top.
            [only] => {
                let inner =
                    files.into_iter().map(|(path, bytes)| (PathBuf::from_iter(path.iter().skip(1)), bytes));
                Request::Download {
                    name: format!("{}.zip", only.name.display()),
                    bytes: archive::zip(&Vec::from_iter(inner))?,
                }
            }
            _ => {
                let names = entries.iter().filter_map(|entry| Path::new(&entry.name).file_stem());
                let stem = names.min_by_key(|stem| stem.len()).unwrap_or_default();
                Request::Download { name: format!("{}.zip", stem.display()), bytes: archive::zip(&files)? }
            }
        };
        if let Request::Download { name, .. } = &request {
            self.pending.tell(format!("downloaded {name}"));
        }
        self.ask_page(request);
        Ok(())
    }

    /// Makes a zip or a bundle that has been uploaded one of the browser's projects. Any other path stays as it is.
    pub(super) fn keep_upload(&self, path: &Path) -> anyhow::Result<PathBuf> {
        if self.page.is_none() || !path.starts_with(page::UPLOADS) {
            return Ok(path.to_owned());
        }
        let store = &*self.platform.store;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let folder = free_project_folder(
            store,
            Some(name.trim_start_matches('.')).filter(|it| !it.is_empty()).unwrap_or("project"),
        );
        if archive::is_zip(path) {
            store.write_together(&folder, &archive::read_project(store, path)?)?;
        } else {
            let files = ProjectFiles::open(&self.platform, path)?;
            if let Err(problem) = &files.settings.read {
                anyhow::bail!("{} is no bundle: {}", path.display(), problem.message);
            }
            Workspace::new(files).save_as(&folder)?;
        }
        Ok(folder)
    }

    pub(super) fn delete_project(&mut self, folder: &Path) -> Result<(), FileError> {
        let store = &*self.platform.store;
        for (path, _) in archive::files_below(store, folder)? {
            store.remove(&folder.join(path))?;
        }
        self.prefs.recent.retain(|recent| recent != folder);
        self.autosave.forget(&self.model.workspace, &Home::Folder(folder.to_owned()))
    }
}
