use std::path::PathBuf;

use cardwave_workbench::lab::studies::{Findings, Hunt};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Output, write_output};
use cardwave_workbench::scenario::{Lineup, parse_units};

use super::open_playable;
use crate::exit::Exit;
use crate::study::StudyArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardwave hunt my-game
  cardwave hunt my-game --encounter brute_at_the_gate --record finds

The exit status is 1 if anything is found.")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// What a first-turn kill must beat. If left out, the encounter whose HP is in the middle.
    #[arg(long, value_name = "ID")]
    encounter: Option<String>,
    /// Or these enemies, as in pylon:2.
    #[arg(long, value_name = "UNITS")]
    enemies: Option<String>,
    /// Write each find into this folder as a scenario, which the editor's debugger opens.
    #[arg(long, value_name = "FOLDER")]
    record: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((_, content)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let enemies = parse_units(args.enemies.as_deref().unwrap_or_default())?;
    let lineup =
        Lineup { encounter: args.encounter.clone(), enemies, seed: args.study.seed, ..Lineup::default() };
    let (Findings::Hunt(report), exit) = args.study.run(Hunt::new(&content, &lineup)?)? else {
        return Ok(Exit::Failure);
    };
    if let Some(folder) = &args.record {
        for find in &report.finds {
            let path = folder.join(format!("{}.scenario", find.ids.join("-")));
            write_output(&*native().store, &path, Output::Recording, &find.scenario)?;
        }
    }
    Ok(if report.finds.is_empty() { exit } else { Exit::Failure })
}
