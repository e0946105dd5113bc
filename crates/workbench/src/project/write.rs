use std::path::{Path, PathBuf};

use cardwave_battle::authoring::{Bundle, Definition, Project};

use crate::platform::{FileError, Store, has_extension};

/// A project that could not be written.
#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("{} already exists and is not an empty folder; nothing was written", .0.display())]
    Occupied(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Refuses a place where a new project would overwrite, or take in, other files. Hidden ones, such as `.git`, may be there.
pub fn ensure_empty(store: &dyn Store, folder: &Path) -> Result<(), CopyError> {
    let is_empty = || store.list(folder).is_ok_and(|entries| entries.iter().all(super::open::is_hidden));
    if store.exists(folder) && !is_empty() { Err(CopyError::Occupied(folder.to_owned())) } else { Ok(()) }
}

/// Writes a copy of the starter project.
pub fn write_starter(store: &dyn Store, folder: &Path) -> Result<(), CopyError> {
    ensure_empty(store, folder)?;
    let starter = cardwave_samples::starter().into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
    Ok(store.write_together(folder, &starter.collect::<Vec<_>>())?)
}

/// The text of a bundle. Check the project first.
pub fn bundle_text(project: &Project, definitions: &[&Definition]) -> String {
    Bundle::new(project, definitions).to_ron()
}

pub fn is_json(bundle: &Path) -> bool {
    has_extension(bundle, "json")
}
