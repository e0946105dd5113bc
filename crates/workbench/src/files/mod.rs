//! Reading files as people really save them, and writing files so that none is ever left half done.

mod text;

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

pub use text::{decode, read_text};

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

/// Replaces a file in one step, so that a crash leaves either the old one or the new.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    let write = || {
        // Through a link, it is the file behind it that is meant.
        let path = &std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = std::fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file() && !old.is_dir()) {
            return std::fs::write(path, contents);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(".cardwave-").make_in(folder, create)?;
        file.write_all(contents)?;
        if let Some(old) = old.filter(std::fs::Metadata::is_file) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|cause| FileError::Write { path: path.to_owned(), cause })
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
