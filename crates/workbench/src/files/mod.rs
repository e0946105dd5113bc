//! Reading files as people really save them, and writing files so that none is ever left half done.

mod text;
mod write;

use std::io;
use std::path::{Component, Path, PathBuf};

pub use text::{decode, read_text};
pub use write::{finish_writes, remove, write_together, write_whole};

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

/// Tells that a file may have changed, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    modified: std::time::SystemTime,
    length: u64,
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self { modified: metadata.modified().ok()?, length: metadata.len() })
    }
}

/// A path inside `folder`, with each part in the capitals that the disk already has for it.
///
/// Where case is ignored, a file written to `cards` lands in `Cards`, and is listed under that name.
pub fn as_spelt(folder: &Path, path: &Path) -> PathBuf {
    let mut spelt = PathBuf::new();
    for part in path {
        let entries = std::fs::read_dir(folder.join(&spelt)).into_iter().flatten().flatten();
        let alike: Vec<_> =
            entries.map(|it| it.file_name()).filter(|name| name.eq_ignore_ascii_case(part)).collect();
        match alike.first().filter(|_| !alike.iter().any(|name| name == part)) {
            Some(other_spelling) => spelt.push(other_spelling),
            None => spelt.push(part),
        }
    }
    spelt
}

/// Whether `path` lies in `folder` once links and `..` are followed. Neither need exist.
pub fn is_inside(path: &Path, folder: &Path) -> bool {
    resolved(path).starts_with(resolved(folder))
}

fn first_word(text: &str) -> &str {
    &text[cardwave_runtime::format::locate(text, &[], &cardwave_runtime::Place::field(&[]))]
}

/// The path with its links and `..` followed.
pub fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = std::fs::canonicalize(&real).unwrap_or(real);
        }
    }
    real
}

/// A relative path with `/` between its parts on every platform.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Bundle,
    Save,
    Recording,
    Figures,
}

/// Writes a file that is no part of a project, and over none that is.
pub fn write_output(path: &Path, kind: Output, text: &str) -> Result<(), FileError> {
    let is_source = |old: &str| {
        let first = first_word(old);
        let is_definition =
            ["Project", "Card", "Status", "Unit", "Function", "Rules", "Encounter", "Catalogue"]
                .contains(&first);
        let is_of_its_kind = kind == Output::Recording || first == format!("{kind:?}");
        is_definition || (!is_of_its_kind && crate::project::has_extension(path, "scenario"))
    };
    let refuse = |cause| Err(FileError::Write { path: path.to_owned(), cause: io::Error::other(cause) });
    match path.is_file().then(|| read_text(path)) {
        Some(Ok(old)) if is_source(&old) => return refuse("it is one of a project's own files"),
        // A scenario names this file, and nobody is asked.
        Some(old)
            if kind == Output::Save
                && !old.as_ref().is_ok_and(|old| ["", "Save"].contains(&first_word(old))) =>
        {
            return refuse("there is a file of that name, and it is no save");
        }
        _ => {}
    }
    write_whole(path, text.as_bytes())
}
