//! Keeps edits safe from a crash, and the project in step with its folder.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cardwave_workbench::editing::{Recovery, RecoveryFile, Workspace};
use cardwave_workbench::files::FileError;
use cardwave_workbench::project::Home;
use notify::Watcher;

use crate::action::Actions;
use crate::model::Model;
use crate::widgets::counted;

/// Seconds from an edit until it is in the recovery file.
const RECOVERY_DELAY: f64 = 1.0;
/// Seconds that another program gets to finish writing.
const SETTLING: f64 = 0.25;

#[derive(Default)]
pub struct Keeper {
    /// Where recovery files go.
    folder: Option<PathBuf>,
    /// This editor's, from its first edit on.
    own_file: Option<RecoveryFile>,
    /// Edits that crashed editors left, until the designer has said what to do with them. The last is asked about first.
    found: Vec<(RecoveryFile, Recovery)>,
    kept_revision: u64,
    write_at: Option<f64>,
    look_at: Option<f64>,
    has_changed: Arc<AtomicBool>,
    watcher: Option<notify::RecommendedWatcher>,
}

impl Keeper {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    fn abandoned(&self) -> Vec<RecoveryFile> {
        self.folder.as_deref().map(RecoveryFile::abandoned).unwrap_or_default()
    }

    /// The project that was last edited by an editor that crashed. `recent` helps with files that do not name theirs.
    pub fn crashed_project(&self, recent: &[PathBuf], out: &mut Actions) -> Option<PathBuf> {
        for file in self.abandoned().iter().rev() {
            if file.is_of(&Home::BuiltIn) {
                return None;
            }
            let named = file.read().ok().and_then(|recovery| recovery.project().map(PathBuf::from));
            match named.or_else(|| recent.iter().find(|it| file.is_of(&Home::Folder(it.into()))).cloned()) {
                Some(project) if project.exists() => return Some(project),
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
    pub fn attach(&mut self, ctx: &egui::Context, workspace: &Workspace, out: &mut Actions) {
        self.discard();
        *self = Self::new(self.folder.take());
        for file in self.abandoned().into_iter().rev() {
            let is_ours = file.is_of(workspace.home());
            match file.read() {
                Ok(recovery) if is_ours || workspace.is_moved_home_of(&recovery) => {
                    self.found.push((file, recovery))
                }
                Err(error) if is_ours => out.fail(format!("some unsaved edits cannot be recovered: {error}")),
                _ => {}
            }
        }
        let Home::Folder(folder) = workspace.home() else { return };
        let has_changed = self.has_changed.clone();
        let ctx = ctx.clone();
        let wake = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                has_changed.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            }
        };
        // Without a watcher, the disk is still looked at when the window is focused and before each save.
        self.watcher = notify::recommended_watcher(wake).ok();
        if let Some(watcher) = &mut self.watcher {
            _ = watcher.watch(folder, notify::RecursiveMode::Recursive);
        }
    }

    /// The next edits to ask the designer about.
    pub fn found(&self) -> Option<&Recovery> {
        self.found.last().map(|(_, recovery)| recovery)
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
            self.own_file = Some(RecoveryFile::create(folder, workspace.home())?);
        }
        self.own_file.as_ref().map_or(Ok(()), |file| file.write(&workspace.recovery()))
    }

    pub fn update(&mut self, ctx: &egui::Context, model: &mut Model, out: &mut Actions) {
        let now = ctx.input(|input| input.time);
        let was_focused = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        if self.has_changed.swap(false, Ordering::Relaxed) || was_focused {
            self.look_at.get_or_insert(now + SETTLING);
        }
        if self.look_at.take_if(|due| now >= *due).is_some() {
            model.gallery.look_at_disk(model.workspace.home().folder());
            if let count @ 1.. = model.workspace.look_at_disk() {
                out.tell(format!("reloaded {} from disk", counted(count, "file")));
            }
        }
        if self.kept_revision != model.workspace.revision() {
            self.kept_revision = model.workspace.revision();
            self.write_at.get_or_insert(now + RECOVERY_DELAY);
        }
        if self.write_at.take_if(|due| now >= *due).is_some()
            && let Err(error) = self.write(&model.workspace)
        {
            out.fail(format!("edits are not safe from a crash until you save: {error}"));
        }
        for due in self.write_at.iter().chain(&self.look_at) {
            ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        }
    }
}
