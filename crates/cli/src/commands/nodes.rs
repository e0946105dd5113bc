use std::path::PathBuf;

use cardwave_battle::authoring::{Checker, Project};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::project::reference;

use crate::exit::Exit;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave nodes\n  cardwave nodes my-game > nodes.md")]
pub struct Args {
    /// A project with a catalogue, whose game's nodes are listed in place of the battle's.
    project: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let files = args.project.as_deref().map(|path| ProjectFiles::open(native(), path)).transpose()?;
    let checker =
        Checker::new(&Project::new(""), &files.as_ref().map(ProjectFiles::readable).unwrap_or_default());
    let decls = checker.catalog().decls().filter(|decl| !checker.is_sandbox_only(&decl.id));
    crate::output::out!("{}", reference::markdown(decls));
    Ok(Exit::Success)
}
