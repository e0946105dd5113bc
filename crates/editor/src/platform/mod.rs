//! What the editor needs from the desktop or from a page, beyond the workbench's files and tasks.

#[cfg(not(target_family = "wasm"))]
mod desktop;
mod dialogs;
pub mod page;

#[cfg(not(target_family = "wasm"))]
pub use desktop::{system_dialog, system_fonts};
pub use dialogs::{FileDialog, FileRequest, Picked, Wanted};

/// Whether this build runs in a browser.
pub const IN_PAGE: bool = cfg!(target_family = "wasm");
