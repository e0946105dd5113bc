use std::path::{Path, PathBuf};

use cardwave_battle::authoring::{Bundle, Definition, Preset, Project};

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
    write_new(store, folder, Preset::DeckBuilder)
}

/// Writes a copy of the sample that is nearest to a family of games, with that family's settings.
pub fn write_new(store: &dyn Store, folder: &Path, preset: Preset) -> Result<(), CopyError> {
    ensure_empty(store, folder)?;
    let sample =
        if preset == Preset::DeckBuilder { cardwave_samples::starter() } else { cardwave_samples::duel() };
    let mut files: Vec<(PathBuf, Vec<u8>)> =
        sample.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect();
    if let Some((_, bytes)) = files.iter_mut().find(|(path, _)| path == Path::new("project.ron"))
        && let Ok(mut project) = Project::from_ron(&String::from_utf8_lossy(bytes))
        && Preset::of(&project) != Some(preset)
    {
        preset.apply(&mut project);
        *bytes = project.to_ron().into_bytes();
        // The sample's tests hold it to its own settings.
        files.retain(|(path, _)| !has_extension(path, "scenario"));
    }
    Ok(store.write_together(folder, &files)?)
}

/// The text of a bundle. Check the project first.
pub fn bundle_text(project: &Project, definitions: &[&Definition]) -> String {
    Bundle::new(project, definitions).to_ron()
}

pub fn is_json(bundle: &Path) -> bool {
    has_extension(bundle, "json")
}
