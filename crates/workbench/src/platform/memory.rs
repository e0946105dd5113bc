//! A [`Store`] that keeps its files in memory. It has no links, and a folder exists while a file is in it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::{Entry, EntryKind, FileError, Guard, Reader, Stamp, Store};

#[derive(Default)]
pub struct MemoryStore(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    files: BTreeMap<PathBuf, File>,
    /// How many changes there have been, which stands for the time.
    changes: u128,
    /// The files that have been written or removed since this was last taken.
    unreported: BTreeSet<PathBuf>,
    locks: BTreeMap<PathBuf, Weak<()>>,
    watches: Vec<(PathBuf, Weak<dyn Fn() + Send + Sync>)>,
}

struct File {
    bytes: Arc<[u8]>,
    modified: u128,
    is_read_only: bool,
}

impl std::fmt::Debug for MemoryStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("MemoryStore")
    }
}

impl Contents {
    /// The file at a path, or all that are below it.
    fn under<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from_here = self.files.range(path.to_owned()..).map(|(other, _)| other);
        from_here.take_while(move |other| other.starts_with(path))
    }

    fn ensure_writable(&self, path: &Path) -> io::Result<()> {
        if self.files.get(path).is_some_and(|file| file.is_read_only) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        if self.under(path).any(|other| other != path) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if path.ancestors().skip(1).any(|folder| self.files.contains_key(folder)) {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(())
    }

    fn put(&mut self, path: PathBuf, bytes: &[u8]) {
        self.note_change(&path);
        self.files.insert(path, File { bytes: bytes.into(), modified: self.changes, is_read_only: false });
    }

    fn note_change(&mut self, path: &Path) {
        self.changes += 1;
        self.unreported.insert(path.to_owned());
        self.watches.retain(|(_, on_change)| on_change.strong_count() > 0);
        let concerned = self.watches.iter().filter(|(folder, _)| path.starts_with(folder));
        for on_change in concerned.filter_map(|(_, on_change)| on_change.upgrade()) {
            on_change();
        }
    }
}

impl MemoryStore {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves a file, or a folder with all that it holds.
    pub fn rename(&self, from: &Path, to: &Path) {
        let from = self.resolve(from);
        let to = self.resolve(to);
        let mut contents = self.contents();
        let moved: Vec<_> = contents.files.extract_if(.., |path, _| path.starts_with(&from)).collect();
        for (path, file) in moved {
            let inner = path.components().skip(from.components().count());
            contents.files.insert(to.components().chain(inner).collect(), file);
        }
        contents.note_change(&from);
        contents.note_change(&to);
    }

    /// Each file that has changed since the last call, with its bytes unless it has gone, for keeping a copy in step.
    pub fn take_changes(&self) -> Vec<(PathBuf, Option<Arc<[u8]>>)> {
        let mut contents = self.contents();
        let paths = std::mem::take(&mut contents.unreported);
        let with_bytes = |path: PathBuf| {
            let bytes = contents.files.get(&path).map(|file| file.bytes.clone());
            (path, bytes)
        };
        paths.into_iter().map(with_bytes).collect()
    }

    /// Writes or removes a file because that copy has changed, so it is not among the next changes.
    pub fn follow_copy(&self, path: &Path, bytes: Option<&[u8]>) -> Result<(), FileError> {
        match bytes {
            Some(bytes) => self.write(path, bytes)?,
            None => self.remove(path)?,
        }
        self.contents().unreported.remove(&self.resolve(path));
        Ok(())
    }

    pub fn set_read_only(&self, path: &Path) {
        if let Some(file) = self.contents().files.get_mut(&self.resolve(path)) {
            file.is_read_only = true;
        }
    }
}

impl Store for MemoryStore {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        let contents = self.contents();
        let file = contents.files.get(&self.resolve(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(file.bytes.clone())))
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let path = self.resolve(path);
        let is_file = *self.contents().under(&path).next()? == path;
        Some(if is_file { EntryKind::File } else { EntryKind::Folder })
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let contents = self.contents();
        let file = contents.files.get(&self.resolve(path))?;
        Some(Stamp { modified: file.modified, length: file.bytes.len() as u64 })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let folder = self.resolve(folder);
        let entry = |path: &PathBuf| {
            let mut parts = path.strip_prefix(&folder).ok()?.iter();
            let name = parts.next()?.to_owned();
            Some(Entry {
                name,
                kind: if parts.next().is_some() { EntryKind::Folder } else { EntryKind::File },
            })
        };
        let mut entries: Vec<_> = self.contents().under(&folder).filter_map(entry).collect();
        entries.dedup();
        if entries.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries) }
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        let mut real = PathBuf::from("/");
        for part in path.components() {
            match part {
                Component::Normal(name) => real.push(name),
                Component::ParentDir => _ = real.pop(),
                Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
            }
        }
        real
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        let real = self.resolve(path);
        let mut contents = self.contents();
        contents.ensure_writable(&real).map_err(FileError::writing(path))?;
        contents.put(real, bytes);
        Ok(())
    }

    fn write_together(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), FileError> {
        let mut contents = self.contents();
        let mut written = Vec::new();
        for (path, bytes) in files {
            let path = self.resolve(&folder.join(path));
            let is_taken = contents.files.contains_key(&path);
            let verdict = if is_taken {
                Err(io::ErrorKind::AlreadyExists.into())
            } else {
                contents.ensure_writable(&path)
            };
            if let Err(cause) = verdict {
                for path in &written {
                    contents.files.remove(path);
                }
                return Err(FileError::Write { path, cause });
            }
            contents.put(path.clone(), bytes);
            written.push(path);
        }
        Ok(())
    }

    fn remove(&self, path: &Path) -> Result<(), FileError> {
        let path = self.resolve(path);
        let mut contents = self.contents();
        if contents.files.remove(&path).is_some() {
            contents.note_change(&path);
        }
        Ok(())
    }

    fn lock(&self, path: &Path) -> Result<Option<Guard>, FileError> {
        let mut contents = self.contents();
        let holder = contents.locks.entry(self.resolve(path)).or_default();
        if holder.strong_count() > 0 {
            return Ok(None);
        }
        let guard = Arc::new(());
        *holder = Arc::downgrade(&guard);
        Ok(Some(Box::new(guard)))
    }

    fn watch(&self, folder: &Path, on_change: Box<dyn Fn() + Send + Sync>) -> Option<Guard> {
        let guard: Arc<dyn Fn() + Send + Sync> = on_change.into();
        self.contents().watches.push((self.resolve(folder), Arc::downgrade(&guard)));
        Some(Box::new(guard))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Disk;

    /// What the workbench relies on, whichever store it is given.
    fn keeps_the_contract(store: &dyn Store, root: &Path) {
        let at = |path: &str| root.join(path);
        store.write(&at("a/b.ron"), b"one").unwrap();
        let stamp = store.stamp(&at("a/b.ron"));
        store.write(&at("a/b.ron"), b"three").unwrap();
        assert!(store.stamp(&at("a/b.ron")) > stamp);
        assert_eq!(store.read_text(&at("a/../a/b.ron")).unwrap(), "three");
        assert!(store.is_folder(&at("a")) && store.is_file(&at("a/b.ron")) && !store.exists(&at("a/b")));
        assert_eq!(store.list(root).unwrap(), [Entry { name: "a".into(), kind: EntryKind::Folder }]);
        assert_eq!(store.as_spelt(root, Path::new("A/c.ron")), Path::new("a/c.ron"));
        assert!(store.write(&at("a"), b"").is_err() && store.write(&at("a/b.ron/c"), b"").is_err());

        let files = ["c.ron", "a/b.ron"].map(|path| (PathBuf::from(path), Vec::new()));
        assert!(store.write_together(root, &files).is_err() && !store.exists(&at("c.ron")));
        for _ in 0..2 {
            store.remove(&at("a/b.ron")).unwrap();
        }
        store.write_together(root, &files).unwrap();

        let held = store.lock(&at("x.lock")).unwrap();
        assert!(held.is_some() && store.lock(&at("x.lock")).unwrap().is_none());
        drop(held);
        assert!(store.lock(&at("x.lock")).unwrap().is_some());
    }

    #[test]
    fn memory_behaves_as_the_disk_does() {
        keeps_the_contract(&MemoryStore::default(), Path::new("/root"));
        keeps_the_contract(&Disk, tempfile::tempdir().unwrap().path());
    }
}
