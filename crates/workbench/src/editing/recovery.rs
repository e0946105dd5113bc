//! Unsaved edits, kept outside the project so that they outlast a crash.
//!
//! Each editor writes a file of its own, and holds a lock beside it. A file that nobody holds was left by a crash.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cardwave_runtime::format;
use serde::{Deserialize, Serialize};

use super::{Body, Document, Version, Workspace};
use crate::platform::{FileError, Guard, Store, has_extension};
use crate::project::Home;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recovery {
    format: u32,
    /// The project's folder or bundle. Without it, only the file's name tells whose edits these are.
    #[serde(default)]
    project: Option<String>,
    edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Edit {
    /// The file that it was read from, if any.
    from: Option<PathBuf>,
    /// Of that file's text, to tell whether it has changed since.
    #[serde(default)]
    hash: Option<u64>,
    /// That file had already changed under the edit, and the designer had not said which to keep.
    #[serde(default)]
    in_conflict: bool,
    /// Its path and text now, unless it was deleted.
    now: Option<(PathBuf, String)>,
}

/// FNV-1a, which is the same in every build.
pub(super) fn hash_of(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn hash_on_disk(document: &Document) -> Option<u64> {
    document.saved.as_ref().map(|saved| hash_of(saved.text.as_bytes()))
}

/// How the names of a project's recovery files begin.
fn name_prefix(store: &dyn Store, home: &Home) -> String {
    match home.path() {
        Some(project) => format!("{:016x}", hash_of(store.resolve(project).as_os_str().as_encoded_bytes())),
        None => "built-in".to_owned(),
    }
}

impl Recovery {
    pub fn project(&self) -> Option<&Path> {
        self.project.as_deref().map(Path::new)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.edits
            .iter()
            .filter_map(|edit| edit.now.as_ref().map(|now| now.0.as_path()).or(edit.from.as_deref()))
    }
}

/// A recovery file that no other editor can take while this value lives.
pub struct RecoveryFile {
    store: Arc<dyn Store>,
    path: PathBuf,
    _lock: Guard,
}

impl RecoveryFile {
    /// Reserves a new name in `folder` for a project's edits.
    pub fn create(store: &Arc<dyn Store>, folder: &Path, home: &Home) -> Result<Self, FileError> {
        let prefix = name_prefix(&**store, home);
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(format!("{prefix}-{number}.ron"));
            if let Some(file) = Self::lock(store, path)?.filter(|file| !store.exists(&file.path)) {
                return Ok(file);
            }
        }
    }

    /// The files that crashed editors left in `folder`, the oldest first.
    pub fn abandoned(store: &Arc<dyn Store>, folder: &Path) -> Vec<Self> {
        let entries = store.list(folder).unwrap_or_default();
        let mut paths: Vec<_> = entries.iter().map(|entry| folder.join(&entry.name)).collect();
        paths.retain(|path| has_extension(path, "ron"));
        paths.sort_by_cached_key(|path| store.stamp(path));
        let unheld = paths.into_iter().filter_map(|path| Self::lock(store, path).ok()?);
        // Its editor may have saved and quit since the listing.
        unheld.filter(|file| store.exists(&file.path)).collect()
    }

    /// `None` if another editor holds it.
    fn lock(store: &Arc<dyn Store>, path: PathBuf) -> Result<Option<Self>, FileError> {
        let lock = store.lock(&path.with_extension("lock"))?;
        Ok(lock.map(|lock| Self { store: store.clone(), path, _lock: lock }))
    }

    pub fn is_of(&self, home: &Home) -> bool {
        self.path
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(&name_prefix(&*self.store, home)))
    }

    pub fn read(&self) -> Result<Recovery, FileError> {
        format::read(&self.store.read_text(&self.path)?, FORMAT).map_err(|problem| FileError::Read {
            path: self.path.clone(),
            cause: io::Error::other(problem.message),
        })
    }

    /// Writes the edits, or removes the file if there are none.
    pub fn write(&self, recovery: &Recovery) -> Result<(), FileError> {
        if recovery.edits.is_empty() {
            return self.remove();
        }
        self.store.write(&self.path, format::pretty(recovery, 2).as_bytes())
    }

    pub fn remove(&self) -> Result<(), FileError> {
        self.store.remove(&self.path)
    }
}

impl Workspace {
    pub fn recovery(&self) -> Recovery {
        let edits = self.documents.values().filter(|document| document.is_dirty()).map(|document| Edit {
            from: document.saved.as_ref().map(|saved| saved.version.path.clone()),
            hash: hash_on_disk(document),
            in_conflict: document.in_conflict,
            now: document.now.as_ref().map(|now| (now.path.clone(), now.body.text())),
        });
        let project = self.home.path().map(|path| self.store().resolve(path).to_string_lossy().into_owned());
        Recovery { format: FORMAT, project, edits: edits.collect() }
    }

    /// Whether these edits were made to a project that has gone from its place, and that this one seems to be.
    pub fn is_moved_home_of(&self, recovery: &Recovery) -> bool {
        let has_gone = recovery
            .project()
            .is_some_and(|project| !self.store().exists(project) && !super::is_link_home(project));
        let has_base = |edit: &Edit| {
            self.documents.values().any(|document| {
                document.saved.as_ref().map(|saved| &saved.version.path) == edit.from.as_ref()
                    && hash_on_disk(document) == edit.hash
            })
        };
        has_gone
            && self.home != Home::BuiltIn
            && recovery.edits.iter().filter(|edit| edit.from.is_some()).all(has_base)
    }

    /// Makes the edits again, as one step that can be undone. A file that has changed since is in conflict.
    pub fn recover(&mut self, recovery: &Recovery) {
        let mut changes = Vec::new();
        let mut bases = Vec::new();
        for Edit { from, hash, in_conflict, now } in &recovery.edits {
            let stays_inside =
                |path: &Path| path.components().all(|part| matches!(part, Component::Normal(_)));
            if now.as_ref().is_some_and(|(path, _)| !stays_inside(path)) {
                continue;
            }
            let at = |wanted: &PathBuf| {
                self.documents().find(|(_, version)| version.path == *wanted).map(|(id, _)| id)
            };
            let id =
                from.as_ref().and_then(at).or_else(|| at(&now.as_ref()?.0)).unwrap_or_else(|| self.reserve());
            bases.push((id, *hash, *in_conflict));
            changes.push((
                id,
                now.as_ref()
                    .map(|(path, text)| Version { path: path.clone(), body: Body::parse(path, text) }),
            ));
        }
        self.commit("Recover Edits", None, changes);
        for (id, hash, was_in_conflict) in bases {
            if let Some(document) = self.documents.get_mut(id) {
                document.in_conflict =
                    document.is_dirty() && (was_in_conflict || hash_on_disk(document) != hash);
            }
        }
    }
}
