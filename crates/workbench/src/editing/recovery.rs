//! Unsaved edits, kept outside the project so that they outlast a crash.

use std::path::{Component, Path, PathBuf};

use cardwave_runtime::format;
use serde::{Deserialize, Serialize};

use super::{Body, Document, Version, Workspace};
use crate::files::{self, FileError};
use crate::project::Home;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recovery {
    format: u32,
    edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Edit {
    /// The file that it was read from, if any.
    from: Option<PathBuf>,
    /// Of that file's text, to tell whether it has changed since.
    #[serde(default)]
    hash: Option<u64>,
    /// Its path and text now, unless it was deleted.
    now: Option<(PathBuf, String)>,
}

/// FNV-1a, which is the same in every build.
fn hash_of(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn hash_on_disk(document: &Document) -> Option<u64> {
    document.saved.as_ref().map(|saved| hash_of(saved.text.as_bytes()))
}

impl Recovery {
    /// Where in `folder` a project's unsaved edits are kept.
    pub fn path(folder: &Path, home: &Home) -> PathBuf {
        let (Home::Folder(project) | Home::Bundle(project)) = home else {
            return folder.join("built-in.ron");
        };
        let project = std::fs::canonicalize(project).unwrap_or_else(|_| project.clone());
        folder.join(format!("{:016x}.ron", hash_of(project.as_os_str().as_encoded_bytes())))
    }

    pub fn read(path: &Path) -> Option<Self> {
        format::read(&files::read_text(path).ok()?, FORMAT).ok().filter(|it: &Self| !it.edits.is_empty())
    }

    /// Writes the edits, or removes the file if there are none.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        if !self.edits.is_empty() {
            return files::write_whole(path, format::pretty(self, 2).as_bytes());
        }
        std::fs::remove_file(path).or_else(|cause| {
            if path.exists() { Err(FileError::Write { path: path.to_owned(), cause }) } else { Ok(()) }
        })
    }

    pub fn nothing() -> Self {
        Self { format: FORMAT, edits: Vec::new() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.edits
            .iter()
            .filter_map(|edit| edit.now.as_ref().map(|now| now.0.as_path()).or(edit.from.as_deref()))
    }
}

impl Workspace {
    pub fn recovery(&self) -> Recovery {
        let edits = self.documents.values().filter(|document| document.is_dirty()).map(|document| Edit {
            from: document.saved.as_ref().map(|saved| saved.version.path.clone()),
            hash: hash_on_disk(document),
            now: document.now.as_ref().map(|now| (now.path.clone(), now.body.text())),
        });
        Recovery { format: FORMAT, edits: edits.collect() }
    }

    /// Makes the edits again, as one step that can be undone. A file that has changed since is in conflict.
    pub fn recover(&mut self, recovery: &Recovery) {
        let (mut changes, mut bases) = (Vec::new(), Vec::new());
        for Edit { from, hash, now } in &recovery.edits {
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
            bases.push((id, *hash));
            changes.push((
                id,
                now.as_ref()
                    .map(|(path, text)| Version { path: path.clone(), body: Body::parse(path, text) }),
            ));
        }
        self.commit("Recover Edits", None, changes);
        for (id, hash) in bases {
            if let Some(document) = self.documents.get_mut(&id) {
                document.in_conflict = document.is_dirty() && hash_on_disk(document) != hash;
            }
        }
    }
}
