//! Writing so that a crash, a full disk or Ctrl+C leaves nothing half done.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::Duration;

use super::FileError;

/// Starts the name of every temporary file and folder. The dot hides them from projects.
const TEMPORARY_PREFIX: &str = ".cardwave-";
const TEMPORARY_SUFFIX: &str = ".tmp";
/// A temporary file of this age belongs to no write that is still under way.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);
/// Milliseconds to wait before each new try at a file that another program has open.
const RETRY_PAUSES: [u64; 7] = [10, 20, 50, 100, 200, 400, 800];

/// Every write holds this for reading.
static WRITING: RwLock<()> = RwLock::new(());

/// Waits for the writes that are under way, and blocks all later ones. Call it just before exiting.
pub fn finish_writes() {
    std::mem::forget(WRITING.write());
}

/// Replaces a file in one step, so that a crash leaves either the old one or the new.
pub(super) fn write_whole(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    replace(path, contents).map_err(|cause| FileError::Write { path: path.to_owned(), cause })
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // Through a link, it is the file behind it that is meant.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() && !old.is_dir()) {
        // A pipe or a device cannot be replaced.
        return fs::write(path, contents);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let _writing = WRITING.read();
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    sweep_once(folder);
    let mut file = temporary().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents)?;
    if let Some(old) = old.filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    let mut written = file.into_temp_path();
    with_retries(is_held_open, || fs::rename(&written, path))?;
    written.disable_cleanup(true);
    Ok(())
}

/// Removes a file. One that has already gone is no error.
pub(super) fn remove(path: &Path) -> Result<(), FileError> {
    match with_retries(is_held_open, || fs::remove_file(path)) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(FileError::Write { path: path.to_owned(), cause })
        }
        _ => Ok(()),
    }
}

/// Adds new files to a folder: all of them or, on failure, none.
pub(super) fn write_together(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), FileError> {
    let _writing = WRITING.read();
    let new_folders: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
    let outcome = stage_and_move(folder, files);
    if outcome.is_err() {
        for new_folder in new_folders {
            _ = fs::remove_dir(new_folder);
        }
    }
    outcome
}

/// Even if the process is killed, only a hidden folder is left, which does not block another try.
fn stage_and_move(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), FileError> {
    let failed_at = |path: PathBuf| move |cause| FileError::Write { path, cause };
    fs::create_dir_all(folder).map_err(failed_at(folder.into()))?;
    sweep(folder);
    let stage = temporary().tempdir_in(folder).map_err(failed_at(folder.into()))?;
    for (path, contents) in files {
        create(&stage.path().join(path), contents).map_err(failed_at(folder.join(path)))?;
    }
    let mut moved = Vec::new();
    for (path, _) in files {
        // A folder that the target lacks moves with all that it holds.
        let part = path.ancestors().take_while(|part| !folder.join(part).exists()).last();
        let outcome = match part {
            Some(part) => {
                with_retries(is_held_open, || fs::rename(stage.path().join(part), folder.join(part)))
            }
            None if stage.path().join(path).exists() => Err(io::ErrorKind::AlreadyExists.into()),
            None => continue,
        };
        if let Err(cause) = outcome {
            for part in moved {
                _ = fs::rename(folder.join(part), stage.path().join(part));
            }
            return Err(FileError::Write { path: folder.join(path), cause });
        }
        moved.extend(part);
    }
    Ok(())
}

fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = fs::File::create(path)?;
    file.write_all(contents)?;
    file.sync_all()
}

fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
    builder
}

/// Once is enough, and keeps a save of many files from listing their folder for each.
fn sweep_once(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        sweep(folder);
    }
}

/// Removes the temporary files that killed processes left. A failure costs nothing but their space.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_temporary =
            |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
        if !name.to_str().is_some_and(is_temporary) {
            continue;
        }
        let Ok(metadata) = entry.metadata() else { continue };
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > ABANDONED_AFTER) {
            _ = if metadata.is_dir() {
                fs::remove_dir_all(entry.path())
            } else {
                fs::remove_file(entry.path())
            };
        }
    }
}

/// On Windows, a virus scanner or a sync tool that has a file open blocks its renaming for a moment.
fn is_held_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    let is_locked = matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION));
    error.kind() == io::ErrorKind::ResourceBusy || (cfg!(windows) && is_locked)
}

fn with_retries(
    may_pass: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for pause in RETRY_PAUSES {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(pause)),
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> BTreeSet<String> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    fn tries_until_done(mut failures: Vec<io::ErrorKind>) -> (usize, bool) {
        let mut tries = 0;
        let outcome = with_retries(is_held_open, || {
            tries += 1;
            failures.pop().map_or(Ok(()), |kind| Err(kind.into()))
        });
        (tries, outcome.is_ok())
    }

    #[test]
    fn only_a_file_that_is_held_open_is_tried_again() {
        assert_eq!(tries_until_done(vec![io::ErrorKind::ResourceBusy; 2]), (3, true));
        assert_eq!(tries_until_done(vec![io::ErrorKind::ResourceBusy; 99]), (RETRY_PAUSES.len() + 1, false));
        assert_eq!(tries_until_done(vec![io::ErrorKind::StorageFull]), (1, false));
    }

    #[test]
    fn a_write_clears_away_abandoned_temporary_files_and_no_others() {
        let folder = tempfile::tempdir().unwrap();
        let long_ago = std::time::SystemTime::now() - 2 * ABANDONED_AFTER;
        for name in [".cardwave-old123.tmp", ".cardwave-backup"] {
            fs::File::create(folder.path().join(name)).unwrap().set_modified(long_ago).unwrap();
        }
        fs::write(folder.path().join(".cardwave-new123.tmp"), "").unwrap();
        write_whole(&folder.path().join("a.ron"), b"a").unwrap();
        assert_eq!(
            names_in(folder.path()),
            [".cardwave-new123.tmp", ".cardwave-backup", "a.ron"].map(String::from).into()
        );
    }

    #[test]
    fn files_that_cannot_all_be_written_leave_nothing() {
        let desk = tempfile::tempdir().unwrap();
        let file = |path: &str| (PathBuf::from(path), b"text".to_vec());
        let folder = desk.path().join("games/mine");
        assert!(write_together(&folder, &[file("a"), file("b"), file("b/c")]).is_err());
        assert!(names_in(desk.path()).is_empty());

        write_together(&folder, &[file("a"), file("b/c")]).unwrap();
        assert_eq!(names_in(&folder), ["a", "b"].map(String::from).into());
        assert!(write_together(&folder, &[file("aa"), file("b/d"), file("b/c")]).is_err());
        assert_eq!(names_in(&folder.join("b")), ["c".to_owned()].into());
        assert_eq!(names_in(&folder), ["a", "b"].map(String::from).into());
    }
}
