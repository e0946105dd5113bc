use std::path::PathBuf;

use anstream::println;
use cardwave_workbench::project::ProjectFiles;

use super::counted;
use crate::exit::Exit;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave check my-game")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let files = ProjectFiles::open(&args.project)?;
    let found = files.check().diagnostics;
    found.iter().for_each(|diagnostic| println!("{}\n", diagnostic.render(true)));
    let errors = found.iter().filter(|diagnostic| diagnostic.problem.is_error()).count();
    let checked = counted(files.definitions.len(), "definition");
    match found.len() {
        0 => println!("{checked}, no problems"),
        all => println!("{checked}, {}, {}", counted(errors, "error"), counted(all - errors, "warning")),
    }
    Ok(Exit::success_if(errors == 0))
}
