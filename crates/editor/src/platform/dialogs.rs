//! The desktop's own file dialogs. They are awaited, so the editor goes on drawing behind them.

use std::path::{Path, PathBuf};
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

/// `None` on a desktop that has no file dialog.
pub fn system_dialog() -> Option<FileDialog> {
    let has_one = cfg!(any(windows, target_os = "macos")) || has_portal() || has_zenity();
    has_one.then(|| Rc::new(open) as FileDialog)
}

/// rfd asks the desktop portal and then Zenity, and reports the lack of both as a cancelled dialog.
fn has_portal() -> bool {
    const SERVICE: &str = "dbus-1/services/org.freedesktop.portal.Desktop.service";
    let data_folders =
        std::env::var_os("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some() && is_in_any(&data_folders, SERVICE)
}

fn has_zenity() -> bool {
    std::env::var_os("PATH").is_some_and(|folders| is_in_any(&folders, "zenity"))
}

fn is_in_any(folders: &std::ffi::OsStr, file: impl AsRef<Path>) -> bool {
    std::env::split_paths(folders).any(|folder| folder.join(&file).is_file())
}

fn open(request: FileRequest) -> Picked {
    let dialog = rfd::AsyncFileDialog::new().set_title(request.title).set_directory(&request.folder);
    Box::pin(async move {
        let handle = match request.wanted {
            Wanted::File => dialog.pick_file().await,
            Wanted::Folder => dialog.pick_folder().await,
            Wanted::NewName(name) => dialog.set_file_name(name).save_file().await,
        };
        handle.map(|handle| handle.path().to_owned())
    })
}
