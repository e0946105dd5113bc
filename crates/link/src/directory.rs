//! How an editor finds the games: each has a file in a folder of the user's own, and holds a lock beside it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::LinkError;

/// A game that an editor can attach to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub process: u32,
    pub port: u16,
    pub token: String,
}

/// `CARDWAVE_LINK_DIR`, or else one among the user's local data.
pub fn games_folder() -> Result<PathBuf, LinkError> {
    let usual = || Some(dirs::data_local_dir()?.join("cardwave-link"));
    std::env::var_os("CARDWAVE_LINK_DIR").map(PathBuf::from).or_else(usual).ok_or(LinkError::NoFolder)
}

/// It writes nothing.
pub fn running_games(folder: &Path) -> Vec<Listing> {
    // A file that cannot be read is one that a game is still writing.
    let read = |path: PathBuf| serde_json::from_slice(&fs::read(path).ok()?).ok();
    let mut games: Vec<Listing> = listings(folder).filter(|path| is_held(path)).filter_map(read).collect();
    games.sort_by_key(|game| (game.name.clone(), game.process));
    games
}

fn listings(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.to_string_lossy().ends_with(SUFFIX))
}

const SUFFIX: &str = ".cardwave-game";

fn lock_of(listing: &Path) -> PathBuf {
    listing.with_extension("cardwave-lock")
}

/// A game that has crashed holds no lock.
fn is_held(listing: &Path) -> bool {
    File::open(lock_of(listing)).is_ok_and(|lock| lock.try_lock_shared().is_err())
}

fn remove(listing: &Path) {
    // Another game may have been quicker.
    _ = fs::remove_file(listing);
    _ = fs::remove_file(lock_of(listing));
}

/// Keeps a game listed.
#[derive(Debug)]
pub(crate) struct Listed {
    path: PathBuf,
    _lock: File,
}

impl Listed {
    pub(crate) fn new(folder: &Path, listing: &Listing) -> Result<Self, LinkError> {
        fs::create_dir_all(folder)?;
        listings(folder).filter(|path| !is_held(path)).for_each(|path| remove(&path));
        let path = folder.join(format!("{}-{}{SUFFIX}", listing.process, listing.port));
        let lock = File::create(lock_of(&path))?;
        lock.lock()?;
        create_private(&path)?.write_all(&serde_json::to_vec(listing)?)?;
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// On Windows, a user's local data is theirs alone already.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}
