//! The few things that a place for files must do, and what is built on them.

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Seek};
use std::path::{Path, PathBuf};

use cardwave_runtime::limits::FILE_BYTES;

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

impl FileError {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }

    pub(crate) fn cause(&self) -> &io::Error {
        let (Self::Read { cause, .. } | Self::Write { cause, .. }) = self;
        cause
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A pipe or a device.
    Other,
}

/// One thing in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: OsString,
    /// Links are not followed.
    pub kind: EntryKind,
}

/// Tells that a file may have changed, without reading it. A later write has a greater stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stamp {
    pub(super) modified: u128,
    pub(crate) length: u64,
}

pub trait Reader: BufRead + Seek {}

impl<T: BufRead + Seek> Reader for T {}

/// Keeps a lock or a watch in force until it is dropped.
pub type Guard = Box<dyn Send>;

/// A place for files. Every path names the same file for as long as the store lives.
pub trait Store: std::fmt::Debug + Send + Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>>;

    /// What is at a path once links are followed.
    fn kind(&self, path: &Path) -> Option<EntryKind>;

    fn is_link(&self, path: &Path) -> bool;

    /// `None` if there is no such file.
    fn stamp(&self, path: &Path) -> Option<Stamp>;

    /// A folder's own entries, in no order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// The absolute path, with its links and `..` followed. It need not exist.
    fn resolve(&self, path: &Path) -> PathBuf;

    /// Replaces a file in one step, so that a crash leaves either the old one or the new. Its folder is made if need be.
    fn write(&self, path: &Path, contents: &[u8]) -> Result<(), FileError>;

    /// Adds new files to a folder: all of them or, on failure, none.
    fn write_together(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), FileError>;

    /// Removes a file. One that has already gone is no error.
    fn remove(&self, path: &Path) -> Result<(), FileError>;

    /// Whether nothing can be saved there, as in a zip.
    fn is_read_only(&self, _folder: &Path) -> bool {
        false
    }

    /// Takes the lock of this name, which a crash releases. `None` if another holds it.
    fn lock(&self, path: &Path) -> Result<Option<Guard>, FileError>;

    /// Calls back, from any thread, when something in a folder changes. `None` if the store cannot tell.
    fn watch(&self, folder: &Path, on_change: Box<dyn Fn() + Send + Sync>) -> Option<Guard>;
}

impl dyn Store + '_ {
    pub fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::File)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::Folder)
    }

    /// Whether `path` lies in `folder` once links and `..` are followed. Neither need exist.
    pub fn is_inside(&self, path: &Path, folder: &Path) -> bool {
        self.resolve(path).starts_with(self.resolve(folder))
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.read_at_most(path, u64::MAX).map_err(FileError::reading(path))
    }

    /// Reads a text file of a bounded size. Its lines come back ending in LF.
    pub fn read_text(&self, path: &Path) -> Result<String, FileError> {
        let most = FILE_BYTES as u64;
        let read = || {
            let too_large = || io::Error::other(format!("it is larger than {} MB", FILE_BYTES >> 20));
            if self.stamp(path).is_some_and(|stamp| stamp.length > most) {
                return Err(too_large());
            }
            // A pipe tells no length.
            let bytes = self.read_at_most(path, most + 1)?;
            if bytes.len() > FILE_BYTES { Err(too_large()) } else { super::decode(&bytes) }
        };
        read().map_err(FileError::reading(path))
    }

    fn read_at_most(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A path inside `folder`, with each part in the capitals that the store already has for it.
    ///
    /// Where case is ignored, a file written to `cards` lands in `Cards`, and is listed under that name.
    pub fn as_spelt(&self, folder: &Path, path: &Path) -> PathBuf {
        let mut spelt = PathBuf::new();
        for part in path {
            let entries = self.list(&folder.join(&spelt)).unwrap_or_default();
            let names = || entries.iter().map(|entry| entry.name.as_os_str());
            let exact = names().find(|&name| name == part);
            let alike = || names().find(|name| name.eq_ignore_ascii_case(part));
            spelt.push(exact.or_else(alike).unwrap_or(part));
        }
        spelt
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// A relative path with `/` between its parts on every platform.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
