use std::path::PathBuf;

use cardwave_workbench::editing::{ExportError, PlaytestError, write_playtest};
use cardwave_workbench::platform::player_folder;

use super::open_playable;
use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(after_help = "Example:
  cardwave playtest my-game -o playtest
  python3 -m http.server -d playtest")]
pub struct Args {
    /// A project's folder or zip, or a bundle.
    project: PathBuf,
    /// The folder to write. It must be new, empty, or an earlier playtest.
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The player's own files, if they are not in web/player beside this program.
    #[arg(long, value_name = "FOLDER")]
    player: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let player = args.player.clone().map_or_else(player_folder, Ok)?;
    let Some((files, _)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let Ok(settings) = &files.settings.read else { return Ok(Exit::Failure) };
    let store = &*files.platform.store;
    let written = write_playtest(store, &player, &args.output, |export| {
        export.write(store, &files.home, (settings, &files.readable()), [])
    });
    let exported = match written {
        Err(PlaytestError::Export(error @ ExportError::SandboxOnly)) => {
            eprintln!("{error}");
            return Ok(Exit::Failure);
        }
        other => other?,
    };
    for picture in &exported.left_out {
        eprintln!("warning: a picture was left out: {picture}");
    }
    if exported.unfinished > 0 {
        outln!("left out {} unfinished", exported.unfinished);
    }
    outln!("wrote {}; any static host can serve it", args.output.display());
    Ok(Exit::Success)
}
