//! What the editor needs from the desktop, beyond the workbench's files and tasks.

mod dialogs;

pub use dialogs::{FileDialog, FileRequest, Picked, Wanted, system_dialog};
