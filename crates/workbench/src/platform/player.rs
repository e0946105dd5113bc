//! Finding the page that plays a playtest. It is built apart from the tools, since it needs a compiler for wasm.

use std::path::{Path, PathBuf};

const VARIABLE: &str = "CARDWAVE_PLAYER";

#[derive(Debug, thiserror::Error)]
#[error(
    "the playtest player is not beside this program, in web/player. In a checkout, `.ci/web` builds it. \
     If it is elsewhere, name its folder in {VARIABLE}"
)]
pub struct NoPlayer;

/// Beside the program, as in a release's archive, or one folder up, as in a checkout's `target`.
pub fn player_folder() -> Result<PathBuf, NoPlayer> {
    if let Some(named) = std::env::var_os(VARIABLE) {
        return Ok(named.into());
    }
    let program = std::env::current_exe().map_err(|_| NoPlayer)?;
    let mut places = program.ancestors().skip(1).take(2).map(|folder| folder.join(Path::new("web/player")));
    places.find(|place| place.is_dir()).ok_or(NoPlayer)
}
