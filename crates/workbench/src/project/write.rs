use std::path::{Path, PathBuf};

use cardwave_battle::authoring::{Bundle, Definition, Project};

use crate::files::{self, FileError};

/// A project that could not be written.
#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("{} already exists and is not an empty folder; nothing was written", .0.display())]
    Occupied(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Refuses a place where a new project would overwrite, or take in, other files. Hidden ones, such as `.git`, may be there.
pub fn ensure_empty(folder: &Path) -> Result<(), CopyError> {
    let is_hidden = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    let is_empty = || std::fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(is_hidden));
    if folder.exists() && !is_empty() { Err(CopyError::Occupied(folder.to_owned())) } else { Ok(()) }
}

/// Writes a copy of the starter project.
pub fn write_starter(folder: &Path) -> Result<(), CopyError> {
    ensure_empty(folder)?;
    let starter = cardwave_samples::starter().into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
    Ok(files::write_together(folder, &starter.collect::<Vec<_>>())?)
}

/// The text of a bundle. Check the project first.
pub fn bundle_text(project: &Project, definitions: &[&Definition]) -> String {
    Bundle::new(project, definitions).to_ron()
}

pub fn is_json(bundle: &Path) -> bool {
    super::has_extension(bundle, "json")
}
