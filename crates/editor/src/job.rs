use std::time::Duration;

use cardwave_workbench::platform::{Platform, Task};

use crate::action::Actions;

/// Work in the background, which wakes the editor when it is done.
pub struct Job<T>(Option<Task<T>>);

impl<T: Send + 'static> Job<T> {
    pub fn spawn(
        ctx: &egui::Context,
        platform: &Platform,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Self {
        let ctx = ctx.clone();
        Self(Some(Task::spawn(&platform.tasks, work, move || ctx.request_repaint())))
    }

    /// For long work: `slice` is called until it gives the result.
    pub fn spawn_sliced(
        ctx: &egui::Context,
        platform: &Platform,
        slice: impl FnMut() -> Option<T> + Send + 'static,
    ) -> Self {
        let ctx = ctx.clone();
        Self(Some(Task::spawn_sliced(&platform.tasks, slice, move || ctx.request_repaint())))
    }

    /// Takes the result if it comes within `patience`, and then empties the slot. A panic becomes a notice.
    pub fn finish(slot: &mut Option<Self>, patience: Duration, out: &mut Actions) -> Option<T> {
        let result = Task::finish(&mut slot.as_mut()?.0, patience)?;
        *slot = None;
        result.map_err(|panic| out.fail(panic)).ok()
    }
}
