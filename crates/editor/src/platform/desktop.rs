//! The desktop's own file dialogs and fonts.

use std::path::Path;
use std::rc::Rc;

use egui::FontData;

use super::{FileDialog, FileRequest, Picked, Wanted};

/// For each script that the built-in fonts lack, the families that systems have for it, best first.
const FALLBACKS: &[&[&str]] = &[
    &[
        "Noto Sans CJK JP",
        "Source Han Sans",
        "Hiragino Sans",
        "Yu Gothic UI",
        "Meiryo",
        "Noto Sans JP",
        "IPAGothic",
        "Droid Sans Fallback",
    ],
    &[
        "PingFang SC",
        "Hiragino Sans GB",
        "Microsoft YaHei",
        "Noto Sans SC",
        "WenQuanYi Micro Hei",
        "WenQuanYi Zen Hei",
    ],
    &["Apple SD Gothic Neo", "Malgun Gothic", "Noto Sans KR", "NanumGothic"],
    &["Noto Sans Arabic", "Noto Naskh Arabic", "Geeza Pro"],
    &["Noto Sans Hebrew", "Arial Hebrew"],
    &["Noto Sans", "DejaVu Sans", "Segoe UI", "Arial"],
];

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

/// A font for each of those scripts that the system has one for. Searching takes a moment, so call this on another thread.
pub fn system_fonts() -> Vec<(&'static str, FontData)> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let find = |names: &&[&'static str]| {
        let families: Vec<_> = names.iter().map(|name| fontdb::Family::Name(name)).collect();
        let face = system.query(&fontdb::Query { families: &families, ..Default::default() })?;
        let read = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
        Some((names[0], system.with_face_data(face, read)?))
    };
    FALLBACKS.iter().filter_map(find).collect()
}
