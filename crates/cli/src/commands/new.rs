use std::path::PathBuf;

use cardwave_workbench::platform::native;
use cardwave_workbench::project::write_starter;

use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave new my-game")]
pub struct Args {
    /// A folder that is new or empty.
    dir: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    write_starter(&*native().store, &args.dir)?;
    outln!("wrote the starter project to {}", args.dir.display());
    Ok(Exit::Success)
}
