//! A [`Store`] with one read-only folder laid over it, such as the contents of a zip.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Entry, EntryKind, FileError, Guard, MemoryStore, Reader, Stamp, Store, has_extension};

#[derive(Debug)]
pub(super) struct Mounted {
    below: Arc<dyn Store>,
    folder: PathBuf,
    files: MemoryStore,
}

impl Mounted {
    pub(super) fn new(
        below: Arc<dyn Store>,
        folder: &Path,
        files: &[(PathBuf, Vec<u8>)],
    ) -> Result<Self, FileError> {
        let store = MemoryStore::default();
        store.write_together(Path::new("/"), files)?;
        Ok(Self { folder: below.resolve(folder), below, files: store })
    }

    /// The store that has a path, and the path there.
    fn find(&self, path: &Path) -> (&dyn Store, PathBuf) {
        match self.below.resolve(path).strip_prefix(&self.folder) {
            Ok(inner) => (&self.files, inner.to_owned()),
            Err(_) => (&*self.below, path.to_owned()),
        }
    }

    fn writable(&self, path: &Path) -> Result<(&dyn Store, PathBuf), FileError> {
        // A scenario may save and load as it goes. Such a file lasts only as long as the store.
        if self.is_read_only(path) && !has_extension(path, "save") {
            let cause =
                io::Error::new(io::ErrorKind::PermissionDenied, "it is inside a zip; unzip that first");
            return Err(FileError::Write { path: path.to_owned(), cause });
        }
        Ok(self.find(path))
    }
}

impl Store for Mounted {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        let (store, path) = self.find(path);
        store.open(&path)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let (store, path) = self.find(path);
        store.kind(&path)
    }

    fn is_link(&self, path: &Path) -> bool {
        let (store, path) = self.find(path);
        store.is_link(&path)
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let (store, path) = self.find(path);
        store.stamp(&path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let (store, folder) = self.find(folder);
        store.list(&folder)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        self.below.resolve(path)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> Result<(), FileError> {
        let (store, path) = self.writable(path)?;
        store.write(&path, contents)
    }

    fn write_together(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), FileError> {
        let (store, folder) = self.writable(folder)?;
        store.write_together(&folder, files)
    }

    fn remove(&self, path: &Path) -> Result<(), FileError> {
        let (store, path) = self.writable(path)?;
        store.remove(&path)
    }

    fn is_read_only(&self, folder: &Path) -> bool {
        self.below.resolve(folder).starts_with(&self.folder)
    }

    fn lock(&self, path: &Path) -> Result<Option<Guard>, FileError> {
        self.below.lock(path)
    }

    fn watch(&self, folder: &Path, on_change: Box<dyn Fn() + Send + Sync>) -> Option<Guard> {
        if self.is_read_only(folder) { None } else { self.below.watch(folder, on_change) }
    }
}
