//! Writing a folder that plays a project in a browser: the player's own files, and the game beside them.

use std::path::{Path, PathBuf};

use super::{BundleFormat, Export, ExportError, Exported};
use crate::platform::{FileError, Store};
use crate::project::archive::enclosed;
use crate::project::{CopyError, ensure_empty};

/// In the player's folder, a line for each of its files.
const LISTING: &str = "files.txt";
const GAME_FOLDER: &str = "game";

#[derive(Debug, thiserror::Error)]
pub enum PlaytestError {
    #[error("{} is not the playtest player: {}", .0.display(), .1)]
    NoPlayer(PathBuf, FileError),
    #[error("the player's {LISTING} names {0:?}, which is outside its folder")]
    Outside(String),
    #[error(transparent)]
    Occupied(#[from] CopyError),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// `folder` must be empty or an earlier playtest. `export` writes the game, and nothing is written if it refuses.
pub fn write_playtest(
    store: &dyn Store,
    player: &Path,
    folder: &Path,
    export: impl FnOnce(&Export) -> Result<Exported, ExportError>,
) -> Result<Exported, PlaytestError> {
    let unread = |cause| PlaytestError::NoPlayer(player.to_owned(), cause);
    let mut files = Vec::new();
    for name in store.read_text(&player.join(LISTING)).map_err(unread)?.lines() {
        let path = enclosed(name).ok_or_else(|| PlaytestError::Outside(name.to_owned()))?;
        files.push((folder.join(&path), store.read(&player.join(&path)).map_err(unread)?));
    }
    // The last, empty part marks it as a folder even before it is there.
    let game = Export { format: Some(BundleFormat::Json), ..Export::to(&folder.join(GAME_FOLDER).join("")) };
    if !store.is_file(&game.bundle_path(store)) {
        ensure_empty(store, folder)?;
    }
    let exported = export(&game)?;
    for (path, bytes) in files {
        store.write(&path, &bytes)?;
    }
    Ok(exported)
}
