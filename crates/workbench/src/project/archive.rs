//! A project, or any other folder, as a zip.

use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use cardwave_runtime::limits::FILE_BYTES;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::SETTINGS_FILE;
use super::open::MOST_FILES;
use crate::platform::{EntryKind, FileError, Store, has_extension, portable};

/// A zip is unpacked in memory, so all of it has a limit too.
pub const MOST_BYTES: usize = 512 << 20;

/// In bytes. Walking folders costs more the deeper they lie.
const LONGEST_PATH: usize = 512;

/// Each path is from the folder that holds them all.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// Worded to follow the zip's name.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("is damaged or cut short, or is no zip ({0})")]
    Damaged(#[from] ZipError),
    #[error("names {0:?}, which is outside it")]
    Outside(String),
    #[error("has a path of more than {LONGEST_PATH} bytes")]
    LongPath,
    #[error("has {0:?}, which is a link and no file")]
    Link(String),
    #[error("has more than {MOST_FILES} files")]
    TooMany,
    #[error("has {0:?}, which is larger than {most} MB", most = FILE_BYTES >> 20)]
    LargeFile(String),
    #[error("holds more than {} MB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("has no {SETTINGS_FILE}, so it is no project")]
    NoProject,
    #[error("has several projects, and one is needed")]
    SeveralProjects,
}

pub fn is_zip(path: &Path) -> bool {
    has_extension(path, "zip")
}

/// A name from a zip or a link as a path that cannot leave its folder, on any system.
pub(crate) fn enclosed(name: &str) -> Option<PathBuf> {
    if name.len() > LONGEST_PATH {
        return None;
    }
    // Some tools on Windows write backslashes.
    let parts = name.split(['/', '\\']).filter(|&part| part != ".");
    let is_plain = |part: &str| !part.trim_end_matches(['.', ' ']).is_empty() && !part.contains([':', '\0']);
    let path = PathBuf::from_iter(parts.clone());
    (parts.clone().all(is_plain) && !path.as_os_str().is_empty()).then_some(path)
}

/// The files of the project in a zip, which may be at its top or inside a folder.
pub fn unzip_project(bytes: &[u8]) -> Result<Files, ArchiveError> {
    let mut files = unzip(bytes)?;
    // A Mac's own archiver adds a shadow of each file.
    files.retain(|(path, _)| !path.starts_with("__MACOSX"));
    let settings = files.iter().filter(|(path, _)| path.ends_with(SETTINGS_FILE));
    let homes = Vec::from_iter(settings.filter_map(|(path, _)| path.parent()));
    let home =
        homes.iter().min_by_key(|home| home.iter().count()).ok_or(ArchiveError::NoProject)?.to_path_buf();
    if !homes.iter().all(|other| other.starts_with(&home)) {
        return Err(ArchiveError::SeveralProjects);
    }
    let inside = |(path, bytes): (PathBuf, Vec<u8>)| Some((path.strip_prefix(&home).ok()?.to_owned(), bytes));
    Ok(files.into_iter().filter_map(inside).collect())
}

fn unzip(bytes: &[u8]) -> Result<Files, ArchiveError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut wanted = Vec::new();
    let mut total = 0;
    // All is judged by the table of contents, before anything is unpacked.
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = entry.name()?.into_owned();
        if name.ends_with(['/', '\\']) {
            continue;
        }
        if name.len() > LONGEST_PATH {
            return Err(ArchiveError::LongPath);
        }
        let path = enclosed(&name).ok_or_else(|| ArchiveError::Outside(name.clone()))?;
        if entry.is_symlink() {
            return Err(ArchiveError::Link(name));
        }
        // A folder too may hold larger files that are never read, such as an artist's.
        let is_read = ["ron", "scenario", "po"].iter().any(|ending| has_extension(&path, ending));
        if is_read && entry.size() > FILE_BYTES as u64 {
            return Err(ArchiveError::LargeFile(name));
        }
        total += entry.size();
        wanted.push((index, path, entry.size()));
        if wanted.len() > MOST_FILES {
            return Err(ArchiveError::TooMany);
        }
        if total > MOST_BYTES as u64 {
            return Err(ArchiveError::TooLarge);
        }
    }
    let mut files = Files::new();
    for (index, path, size) in wanted {
        let mut contents = Vec::new();
        archive.by_index(index)?.take(size + 1).read_to_end(&mut contents).map_err(ZipError::from)?;
        if contents.len() as u64 != size {
            return Err(ZipError::InvalidArchive("a file is not of the size that is stated".into()).into());
        }
        files.push((path, contents));
    }
    Ok(files)
}

/// The same files always give the same bytes.
pub fn zip(files: &[(PathBuf, Vec<u8>)]) -> std::io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        archive.start_file(portable(path), SimpleFileOptions::DEFAULT)?;
        archive.write_all(contents)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Every file below a folder, hidden ones too. Links are left out.
pub fn files_below(store: &dyn Store, folder: &Path) -> Result<Files, FileError> {
    let mut files = Files::new();
    let mut unlisted = vec![PathBuf::new()];
    while let Some(inner) = unlisted.pop() {
        let full = folder.join(&inner);
        for entry in store.list(&full).map_err(FileError::reading(&full))? {
            match entry.kind {
                EntryKind::Folder => unlisted.push(inner.join(entry.name)),
                EntryKind::File => {
                    files.push((inner.join(&entry.name), store.read(&full.join(&entry.name))?))
                }
                EntryKind::Link | EntryKind::Other => {}
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Reads a project's zip from a store.
pub fn read_project(store: &dyn Store, path: &Path) -> Result<Files, super::OpenError> {
    let refused = |cause| super::OpenError::Archive(path.to_owned(), cause);
    if store.stamp(path).is_some_and(|stamp| stamp.length > MOST_BYTES as u64) {
        return Err(refused(ArchiveError::TooLarge));
    }
    unzip_project(&store.read(path)?).map_err(refused)
}
