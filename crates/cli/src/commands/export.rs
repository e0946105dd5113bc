use std::path::PathBuf;

use anstream::println;
use anyhow::ensure;
use cardwave_workbench::files;
use cardwave_workbench::project::{Home, bundle_text};

use super::{counted, open_playable};
use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// The bundle to write.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((project, _)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let Ok(settings) = &project.settings.read else { return Ok(Exit::Failure) };
    if matches!(project.home, Home::Folder(_)) && args.output.is_file() {
        let mut sources = project.definitions.iter().map(|file| &file.path).chain([&project.settings.path]);
        let is_source = sources.any(|path| files::is_inside(&args.output, &project.full_path(path)));
        ensure!(!is_source, "{} is one of the project's own files", args.output.display());
    }
    let definitions = project.readable();
    files::write_whole(&args.output, bundle_text(settings, &definitions).as_bytes())?;
    println!("exported {} to {}", counted(definitions.len(), "definition"), args.output.display());
    Ok(Exit::Success)
}
