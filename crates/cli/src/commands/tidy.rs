use std::path::PathBuf;

use anstream::eprintln;
use anyhow::ensure;
use cardwave_battle::authoring::{Checker, Project};
use cardwave_runtime::tooling::has_comments;
use cardwave_workbench::editing::layout;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Home, ProjectFiles};

use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardwave tidy my-game --lay-out")]
pub struct Args {
    /// A project's folder.
    project: PathBuf,
    /// Lay every graph out afresh, and not only the nodes that have no position.
    #[arg(long)]
    lay_out: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let project = ProjectFiles::open(native(), &args.project)?;
    ensure!(matches!(project.home, Home::Folder(_)), "a bundle cannot be tidied; give a project's folder");
    let settings = project.settings.read.clone().unwrap_or_else(|_| Project::new(""));
    let checker = Checker::new(&settings, &project.readable());
    let mut exit = Exit::Success;
    for file in &project.definitions {
        let path = project.full_path(&file.path);
        let Ok(mut definition) = file.read.clone() else {
            eprintln!("left {} alone: it cannot be read; see `cardwave check`", path.display());
            exit = Exit::Failure;
            continue;
        };
        let checked = checker.check_graph(&definition);
        if args.lay_out {
            layout::lay_out(definition.graph_mut(), &checked);
        } else {
            layout::place_missing(definition.graph_mut(), &checked);
        }
        let text = definition.to_ron();
        if has_comments(&file.text) {
            eprintln!("left {} alone: rewriting it would drop its // comments", path.display());
        } else if text != *file.text {
            project.platform.store.write(&path, text.as_bytes())?;
            outln!("{}", path.display());
        }
    }
    Ok(exit)
}
