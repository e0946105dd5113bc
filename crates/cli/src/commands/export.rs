use std::path::PathBuf;

use anyhow::ensure;
use cardwave_battle::authoring::Bundle;
use cardwave_workbench::editing::{Consequence, ExportError, Patch, PatchError};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Home, Output, is_json, write_output};

use super::{counted, open_playable};
use crate::exit::Exit;
use crate::output::outln;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cardwave export my-game -o cards.ron\n  cardwave export my-game --format json -o cards.json\n  cardwave export my-game -o cards-1.1.ron --after cards-1.0.ron"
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
    /// The bundle that players have. Its saves, and those of the bundles before it, go on in the new one.
    #[arg(long, value_name = "OLD")]
    after: Option<PathBuf>,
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
    let patch = match Patch::of(&*native().store, Bundle::new(settings, &definitions), args.after.as_deref())
    {
        Err(PatchError::BreaksSaves(causes)) => {
            report("error", &causes);
            eprintln!("nothing was exported, since old saves would not load");
            return Ok(Exit::Failure);
        }
        other => other?,
    };
    report("warning", &patch.warnings);
    let text = if is_json { patch.bundle.to_json() } else { patch.bundle.to_ron() };
    write_output(&*native().store, &args.output, Output::Bundle, &text)?;
    outln!("exported {} to {}", counted(definitions.len(), "definition"), args.output.display());
    if !warnings.is_empty() {
        eprintln!("the project has {}; `cardwave check` lists them", counted(warnings.len(), "warning"));
    }
    Ok(Exit::Success)
}

fn report(level: &str, consequences: &[Consequence]) {
    for Consequence { message, fix } in consequences {
        eprintln!("{level}: {message}\n  help: {fix}");
    }
}
