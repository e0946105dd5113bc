//! Keeps the project in step with what other programs do to its folder.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::Guard;
use cardwave_workbench::project::Home;

use crate::action::Actions;
use crate::model::Model;
use crate::widgets::counted;

/// Seconds that another program gets to finish writing.
const SETTLING: f64 = 0.25;

#[derive(Default)]
pub struct FolderWatch {
    has_changed: Arc<AtomicBool>,
    look_at: Option<f64>,
    /// Without it, the folder is still looked at when the window is focused and before each save.
    _watch: Option<Guard>,
}

impl FolderWatch {
    pub fn new(ctx: &egui::Context, workspace: &Workspace) -> Self {
        let Home::Folder(folder) = workspace.home() else { return Self::default() };
        let has_changed = Arc::<AtomicBool>::default();
        let flag = has_changed.clone();
        let ctx = ctx.clone();
        let on_change = move || {
            flag.store(true, Ordering::Relaxed);
            ctx.request_repaint();
        };
        Self { has_changed, look_at: None, _watch: workspace.store().watch(folder, Box::new(on_change)) }
    }

    /// Call this every frame.
    pub fn update(&mut self, ctx: &egui::Context, model: &mut Model, out: &mut Actions) {
        let now = ctx.input(|input| input.time);
        let was_focused = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        if self.has_changed.swap(false, Ordering::Relaxed) || was_focused {
            self.look_at.get_or_insert(now + SETTLING);
        }
        if self.look_at.take_if(|due| now >= *due).is_some() {
            model.pictures.look_at_disk(&model.workspace);
            if let count @ 1.. = model.workspace.look_at_disk() {
                out.tell(format!("reloaded {} from disk", counted(count, "file")));
            }
        }
        if let Some(due) = self.look_at {
            ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        }
    }
}
