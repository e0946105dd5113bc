use std::path::PathBuf;

use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;

use super::counted;
use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave check my-game")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let files = ProjectFiles::open(native(), &args.project)?;
    let found = files.check().diagnostics;
    for diagnostic in found.iter() {
        outln!("{}\n", diagnostic.render(true));
    }
    let errors = found.iter().filter(|diagnostic| diagnostic.problem.is_error()).count();
    let checked = counted(files.definitions.len(), "definition");
    match found.len() {
        0 => outln!("{checked}, no problems"),
        all => outln!("{checked}, {}, {}", counted(errors, "error"), counted(all - errors, "warning")),
    }
    Ok(Exit::success_if(errors == 0))
}
