//! What the editor and the page around it say to each other. Files pass through the store, so these name only paths.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A folder for each project that the browser keeps.
pub const PROJECTS: &str = "/projects";
/// A copy of each real folder that has been opened, whose changes the page writes through.
pub const FOLDERS: &str = "/folders";
/// What is written here is downloaded.
pub const DOWNLOADS: &str = "/downloads";
/// What has been picked or dropped.
pub const UPLOADS: &str = "/uploads";
/// The browser keeps these too.
#[cfg(target_family = "wasm")]
pub const RECOVERY: &str = "/recovery";

pub enum Request {
    Download {
        name: String,
        bytes: Vec<u8>,
    },
    PickFile,
    PickFolder,
    /// Of the playtest player's files.
    FetchPlayer,
    /// The address is to end in this, so that a reload opens that link again, or none.
    ShowLink(String),
}

pub enum News {
    Picked(PathBuf),
    Dropped(PathBuf),
    /// A real folder is ready to be opened.
    Folder(PathBuf),
    Player(PathBuf),
    Font(PathBuf),
    Link(String),
    /// Why the browser is not keeping files, or `None` once it is again.
    Storage(Option<String>),
    Notice(String),
    Failure(String),
}

#[derive(Clone, Default)]
pub struct Page {
    /// That of the site, for links.
    pub address: String,
    /// Whether the browser can open a real folder.
    pub has_folders: bool,
    /// The last start crashed or hung, so nothing is to be opened without being asked for.
    pub is_after_bad_start: bool,
    pub requests: Rc<RefCell<VecDeque<Request>>>,
    pub news: Rc<RefCell<VecDeque<News>>>,
}

impl Page {
    pub fn ask(&self, request: Request) {
        self.requests.borrow_mut().push_back(request);
    }
}

/// A text without the folders above, which are nothing that a designer has made.
pub fn without_own_folders(text: &str) -> String {
    if !super::IN_PAGE {
        return text.to_owned();
    }
    let folders = [PROJECTS, FOLDERS, DOWNLOADS, UPLOADS];
    folders.iter().fold(text.to_owned(), |text, folder| text.replace(&format!("{folder}/"), ""))
}

pub fn shown(path: &Path) -> String {
    without_own_folders(&path.display().to_string())
}
