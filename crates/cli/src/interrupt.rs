//! Ctrl+C. Stopping in the middle of a write would leave a temporary file behind.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use cardwave_workbench::lab::Progress;
use cardwave_workbench::platform;

/// What shells report for a program that Ctrl+C has stopped.
const INTERRUPTED: i32 = 130;

static SIMULATION: OnceLock<Arc<Progress>> = OnceLock::new();

/// From now on, Ctrl+C lets the writes that are under way finish, and then quits.
pub fn handle() {
    let mut is_quitting = false;
    // Without the handler Ctrl+C still stops the program, only less tidily.
    _ = ctrlc::set_handler(move || {
        if let Some(progress) = SIMULATION.get()
            && !progress.cancelled.swap(true, Ordering::Relaxed)
        {
            return;
        }
        if is_quitting {
            std::process::exit(INTERRUPTED);
        }
        is_quitting = true;
        // A write can hang, so this thread stays free for a second Ctrl+C.
        std::thread::spawn(|| {
            platform::finish_writes();
            std::process::exit(INTERRUPTED);
        });
    });
}

/// Makes the first Ctrl+C only stop this simulation, so that its figures are still printed.
pub fn stop_first(progress: Arc<Progress>) {
    _ = SIMULATION.set(progress);
}
