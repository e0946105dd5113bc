//! The machine's own file system as a [`Store`].

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use notify::Watcher;

use super::{Entry, EntryKind, FileError, Guard, Reader, Stamp, Store, disk_write};

#[derive(Debug)]
pub struct Disk;

fn kind_of(file_type: fs::FileType) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else if file_type.is_symlink() {
        EntryKind::Link
    } else {
        EntryKind::Other
    }
}

impl Store for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        Ok(Box::new(BufReader::new(File::open(path)?)))
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        Some(kind_of(fs::metadata(path).ok()?.file_type()))
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let metadata = fs::metadata(path).ok()?;
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Stamp { modified: modified.as_nanos(), length: metadata.len() })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok(Entry { kind: kind_of(entry.file_type()?), name: entry.file_name() })
        };
        fs::read_dir(folder)?.map(entry).collect()
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        // The empty path is the working folder, which `absolute` alone refuses.
        let path = Path::new(".").join(path);
        let mut real = PathBuf::new();
        for part in std::path::absolute(&path).unwrap_or(path).components() {
            if part == Component::ParentDir {
                real.pop();
            } else {
                real.push(part);
                real = fs::canonicalize(&real).unwrap_or(real);
            }
        }
        real
    }

    fn write(&self, path: &Path, contents: &[u8]) -> Result<(), FileError> {
        disk_write::write_whole(path, contents)
    }

    fn write_together(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), FileError> {
        disk_write::write_together(folder, files)
    }

    fn remove(&self, path: &Path) -> Result<(), FileError> {
        disk_write::remove(path)
    }

    /// The lock's file stays, since removing it would let two processes hold the same name.
    fn lock(&self, path: &Path) -> Result<Option<Guard>, FileError> {
        let take = || {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            let file = File::options().create(true).truncate(false).write(true).open(path)?;
            match file.try_lock() {
                Ok(()) => Ok(Some(Box::new(file) as Guard)),
                Err(TryLockError::WouldBlock) => Ok(None),
                Err(TryLockError::Error(error)) => Err(error),
            }
        };
        take().map_err(FileError::writing(path))
    }

    fn watch(&self, folder: &Path, on_change: Box<dyn Fn() + Send + Sync>) -> Option<Guard> {
        let on_event = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                on_change();
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).ok()?;
        watcher.watch(folder, notify::RecursiveMode::Recursive).ok()?;
        Some(Box::new(watcher))
    }
}
