use std::path::PathBuf;

use anyhow::ensure;
use cardwave_battle::authoring::Bundle;
use cardwave_workbench::editing::ExportError;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Home, Output, bundle_text, is_json, write_output};

use super::{counted, open_playable};
use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cardwave export my-game -o cards.ron\n  cardwave export my-game --format json -o cards.json"
)]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// The bundle to write.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// RON, unless the file's name ends in .json.
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Ron,
    Json,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((project, _)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let Ok(settings) = &project.settings.read else { return Ok(Exit::Failure) };
    let warnings = project.check().diagnostics;
    if warnings.iter().any(|found| found.problem.code == cardwave_runtime::Code::SandboxOnly) {
        eprintln!("{}", ExportError::SandboxOnly);
        return Ok(Exit::Failure);
    }
    if matches!(project.home, Home::Folder(_)) && args.output.is_file() {
        let mut sources = project.definitions.iter().map(|file| &file.path).chain([&project.settings.path]);
        let is_source = sources.any(|path| native().store.is_inside(&args.output, &project.full_path(path)));
        ensure!(!is_source, "{} is one of the project's own files", args.output.display());
    }
    let definitions = project.readable();
    let is_json = args.format.map_or(is_json(&args.output), |format| format == Format::Json);
    let text = if is_json {
        Bundle::new(settings, &definitions).to_json()
    } else {
        bundle_text(settings, &definitions)
    };
    write_output(&*native().store, &args.output, Output::Bundle, &text)?;
    outln!("exported {} to {}", counted(definitions.len(), "definition"), args.output.display());
    if !warnings.is_empty() {
        eprintln!("the project has {}; `cardwave check` lists them", counted(warnings.len(), "warning"));
    }
    Ok(Exit::Success)
}
