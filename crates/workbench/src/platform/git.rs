//! What the tools ask of git.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git cannot be run: {0}")]
    Unavailable(#[from] std::io::Error),
    #[error("git says: {0}")]
    Refused(String),
}

fn git(folder: &Path, arguments: &[&str], input: Stdio) -> Result<Vec<u8>, GitError> {
    let output = Command::new("git").current_dir(folder).args(arguments).stdin(input).output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(GitError::Refused(
        String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned(),
    ))
}

/// The `.ron` files that a folder had at a revision. `REVISION:PATH` names a folder from the repository's top instead.
pub fn ron_files_at(folder: &Path, revision: &str) -> Result<Vec<(PathBuf, Vec<u8>)>, GitError> {
    let tree = if revision.contains(':') { revision.to_owned() } else { format!("{revision}:./") };
    let listing =
        git(folder, &["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", &tree], Stdio::null())?;
    let listing = String::from_utf8_lossy(&listing);
    // Through a file, since git would fill its pipe before it had read a long list.
    let mut wanted = tempfile::tempfile()?;
    let mut paths = Vec::new();
    for (details, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
        if let [_, "blob", object] = details.split(' ').collect::<Vec<_>>()[..]
            && super::has_extension(Path::new(path), "ron")
        {
            writeln!(wanted, "{object}")?;
            paths.push(PathBuf::from(path));
        }
    }
    wanted.rewind()?;
    let contents = git(folder, &["cat-file", "--batch=%(objectsize)"], wanted.into())?;
    let mut rest = &contents[..];
    let mut next = || {
        let (size, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
        let (bytes, after) = after.split_at_checked(std::str::from_utf8(size).ok()?.trim().parse().ok()?)?;
        rest = after.get(1..)?;
        Some(bytes.to_vec())
    };
    let missing = |path: &Path| GitError::Refused(format!("it does not have {}", path.display()));
    paths.into_iter().map(|path| Ok((path.clone(), next().ok_or_else(|| missing(&path))?))).collect()
}

/// In the settings of this clone alone.
pub fn configure(folder: &Path, key: &str, value: &str) -> Result<(), GitError> {
    git(folder, &["config", "--local", key, value], Stdio::null()).map(drop)
}
