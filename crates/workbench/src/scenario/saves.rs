//! Where `save` and `load` look.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::CommandError;
use crate::platform::{MemoryStore, Store};
use crate::project::{Output, write_output};

#[derive(Clone, Debug)]
pub struct SaveFolder {
    store: Arc<dyn Store>,
    folder: PathBuf,
    /// A folder that no file named by a scenario may lie outside.
    fence: Option<PathBuf>,
}

/// An empty folder in memory.
impl Default for SaveFolder {
    fn default() -> Self {
        Self { store: Arc::new(MemoryStore::default()), folder: PathBuf::new(), fence: None }
    }
}

impl SaveFolder {
    pub fn new(store: &Arc<dyn Store>, folder: &Path) -> Self {
        Self { store: store.clone(), folder: folder.to_owned(), fence: None }
    }

    /// The folder of a scenario's file.
    pub fn beside(store: &Arc<dyn Store>, scenario: &Path) -> Self {
        Self::new(store, scenario.parent().unwrap_or(Path::new("")))
    }

    /// Keeps a scenario from reaching anything outside its project, or hidden in it.
    pub fn fenced(self, project: &Path) -> Self {
        Self { fence: Some(project.to_owned()), ..self }
    }

    pub(super) fn read(&self, file: &str) -> Result<String, CommandError> {
        Ok(self.store.read_text(&self.path(file)?)?)
    }

    pub(super) fn write(&self, file: &str, save: &str) -> Result<(), CommandError> {
        Ok(write_output(&*self.store, &self.path(file)?, Output::Save, save)?)
    }

    pub(super) fn path(&self, file: &str) -> Result<PathBuf, CommandError> {
        let path = self.folder.join(file);
        let Some(fence) = &self.fence else { return Ok(path) };
        let path = self.store.resolve(&path);
        let is_hidden = |part: &std::ffi::OsStr| part.to_string_lossy().starts_with('.');
        let belongs =
            path.strip_prefix(self.store.resolve(fence)).is_ok_and(|inner| !inner.iter().any(is_hidden));
        if belongs && (self.store.is_file(&path) || !self.store.exists(&path)) {
            Ok(path)
        } else {
            Err(CommandError::Outside(file.to_owned()))
        }
    }
}
