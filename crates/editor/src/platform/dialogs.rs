//! Asking the desktop for a path. Its dialogs are awaited, so the editor goes on drawing behind them.

use std::path::PathBuf;
use std::pin::Pin;
use std::rc::Rc;

/// What the designer chooses, or `None` if they cancel.
pub type Picked = Pin<Box<dyn Future<Output = Option<PathBuf>>>>;

/// Opens a dialog.
pub type FileDialog = Rc<dyn Fn(FileRequest) -> Picked>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRequest {
    pub title: &'static str,
    /// Where the dialog starts.
    pub folder: PathBuf,
    pub wanted: Wanted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    File,
    Folder,
    /// A place to write to, with the name to suggest.
    NewName(String),
}
