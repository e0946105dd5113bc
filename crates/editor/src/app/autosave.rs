//! Keeps unsaved edits safe from a crash, and finds those that one left.

use std::path::PathBuf;
use std::time::Duration;

use cardwave_workbench::editing::{Recovery, RecoveryFile, Workspace, is_link_home};
use cardwave_workbench::platform::FileError;
use cardwave_workbench::project::Home;

use crate::action::Actions;
use crate::platform::{IN_PAGE, page};

/// Seconds from an edit until it is in the recovery file. A page can be closed at any moment, with no question.
const RECOVERY_DELAY: f64 = if IN_PAGE { 0.0 } else { 1.0 };

#[derive(Default)]
pub struct Autosave {
    /// Where recovery files go.
    folder: Option<PathBuf>,
    /// This editor's, from its first edit on.
    own_file: Option<RecoveryFile>,
    /// Edits that crashed editors left, until the designer has said what to do with them. The last is asked about first.
    found: Vec<(RecoveryFile, Recovery)>,
    kept_revision: u64,
    write_at: Option<f64>,
}

impl Autosave {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    fn abandoned(&self, workspace: &Workspace) -> Vec<RecoveryFile> {
        self.folder
            .as_ref()
            .map(|folder| RecoveryFile::abandoned(&workspace.platform().store, folder))
            .unwrap_or_default()
    }

    /// The project that was last edited by an editor that crashed. `recent` helps with files that do not name theirs.
    pub fn crashed_project(
        &self,
        workspace: &Workspace,
        recent: &[PathBuf],
        out: &mut Actions,
    ) -> Option<Home> {
        for file in self.abandoned(workspace).iter().rev() {
            if file.is_of(&Home::BuiltIn) {
                return Some(Home::BuiltIn);
            }
            let named = file.read().ok().and_then(|recovery| recovery.project().map(PathBuf::from));
            match named.or_else(|| recent.iter().find(|it| file.is_of(&Home::Folder(it.into()))).cloned()) {
                Some(project) if workspace.store().exists(&project) => return Some(Home::Folder(project)),
                // Edits to a link come back when that is opened again.
                Some(project) if is_link_home(&project) => {}
                Some(project) if IN_PAGE && project.starts_with(page::PROJECTS) => out.fail(format!(
                    "the project {0} had unsaved edits, and was deleted. They come back if a zip named {0}.zip is opened.",
                    project.display()
                )),
                Some(project) => out.fail(format!(
                    "{} had unsaved edits, and has gone. Open it from its new place to get them back.",
                    project.display()
                )),
                None => {}
            }
        }
        None
    }

    /// Turns to a project, or to the new home of the open one. The edits kept so far are given up.
    pub fn attach(&mut self, workspace: &Workspace, out: &mut Actions) {
        self.discard();
        *self = Self::new(self.folder.take());
        for file in self.abandoned(workspace).into_iter().rev() {
            let is_ours = file.is_of(workspace.home());
            match file.read() {
                Ok(recovery) if is_ours || workspace.is_moved_home_of(&recovery) => {
                    self.found.push((file, recovery))
                }
                Err(error) if is_ours => out.fail(format!("some unsaved edits cannot be recovered: {error}")),
                _ => {}
            }
        }
    }

    /// Gives up the edits that were left for a project, which has been deleted.
    pub fn forget(&self, workspace: &Workspace, home: &Home) -> Result<(), FileError> {
        self.abandoned(workspace).iter().filter(|file| file.is_of(home)).try_for_each(RecoveryFile::remove)
    }

    /// The next edits to ask the designer about.
    pub fn found(&self) -> Option<&Recovery> {
        self.found.last().map(|(_, recovery)| recovery)
    }

    /// Whether those were made to this very project, and not to one that it only resembles.
    pub fn finds_own(&self, workspace: &Workspace) -> bool {
        self.found.last().is_some_and(|(file, _)| file.is_of(workspace.home()))
    }

    /// Takes those edits in, or gives them up.
    pub fn answer(&mut self, is_wanted: bool, workspace: &mut Workspace) -> Result<(), FileError> {
        let Some((file, recovery)) = self.found.pop() else { return Ok(()) };
        if is_wanted {
            workspace.recover(&recovery);
            // They are in this editor's own file before the old one goes.
            self.write(workspace)?;
        }
        file.remove()
    }

    /// Leaves those edits where they are, for another project or another day.
    pub fn pass_over(&mut self) {
        self.found.pop();
    }

    /// This editor's edits have been saved or given up.
    pub fn discard(&mut self) {
        self.write_at = None;
        if let Some(file) = &self.own_file {
            // At worst, they are offered once more.
            _ = file.remove();
        }
    }

    fn write(&mut self, workspace: &Workspace) -> Result<(), FileError> {
        if let Some(folder) =
            self.folder.as_ref().filter(|_| self.own_file.is_none() && workspace.has_unsaved())
        {
            self.own_file =
                Some(RecoveryFile::create(&workspace.platform().store, folder, workspace.home())?);
        }
        self.own_file.as_ref().map_or(Ok(()), |file| file.write(&workspace.recovery()))
    }

    /// Call this every frame.
    pub fn update(&mut self, ctx: &egui::Context, workspace: &Workspace, out: &mut Actions) {
        let now = ctx.input(|input| input.time);
        if self.kept_revision != workspace.revision() {
            self.kept_revision = workspace.revision();
            self.write_at.get_or_insert(now + RECOVERY_DELAY);
        }
        if self.write_at.take_if(|due| now >= *due).is_some()
            && let Err(error) = self.write(workspace)
        {
            out.fail(format!("edits are not safe from a crash until you save: {error}"));
        }
        if let Some(due) = self.write_at {
            ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        }
    }
}
