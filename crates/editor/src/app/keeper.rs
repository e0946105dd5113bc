//! Keeps edits safe from a crash, and the project in step with its folder.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cardwave_workbench::editing::{Recovery, Workspace};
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
    folder: Option<PathBuf>,
    file: Option<PathBuf>,
    /// Edits that an earlier run left, until the designer has said what to do with them.
    pub found: Option<Recovery>,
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

    /// Turns to a project, or to the new home of the open one.
    pub fn attach(&mut self, ctx: &egui::Context, workspace: &Workspace) {
        *self = Self::new(self.folder.take());
        self.file = self.folder.as_ref().map(|folder| Recovery::path(folder, workspace.home()));
        (self.found, self.kept_revision) =
            (self.file.as_deref().and_then(Recovery::read), workspace.revision());
        let Home::Folder(folder) = workspace.home() else { return };
        let (has_changed, ctx) = (self.has_changed.clone(), ctx.clone());
        let wake = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                has_changed.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            }
        };
        // Without a watcher, the disk is still looked at when the window is focused and before each save.
        self.watcher = notify::recommended_watcher(wake).ok();
        self.watcher
            .iter_mut()
            .for_each(|watcher| _ = watcher.watch(folder, notify::RecursiveMode::Recursive));
    }

    /// The edits have been saved or given up.
    pub fn discard(&mut self) {
        self.write_at = None;
        self.file
            .iter()
            .filter(|_| self.found.is_none())
            .for_each(|file| _ = Recovery::nothing().write(file));
    }

    pub fn update(&mut self, ctx: &egui::Context, model: &mut Model, out: &mut Actions) {
        let (now, was_focused) =
            ctx.input(|input| (input.time, input.events.contains(&egui::Event::WindowFocused(true))));
        if self.has_changed.swap(false, Ordering::Relaxed) || was_focused {
            self.look_at.get_or_insert(now + SETTLING);
        }
        if self.look_at.take_if(|due| now >= *due).is_some() {
            model.gallery.forget();
            if let count @ 1.. = model.workspace.look_at_disk() {
                out.tell(format!("reloaded {} from disk", counted(count, "file")));
            }
        }
        if self.found.is_none() && self.kept_revision != model.workspace.revision() {
            self.kept_revision = model.workspace.revision();
            self.write_at.get_or_insert(now + RECOVERY_DELAY);
        }
        if self.write_at.take_if(|due| now >= *due).is_some()
            && let Some(Err(error)) = self.file.as_ref().map(|file| model.workspace.recovery().write(file))
        {
            out.fail(format!("edits are not safe from a crash until you save: {error}"));
        }
        for due in self.write_at.iter().chain(&self.look_at) {
            ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        }
    }
}
