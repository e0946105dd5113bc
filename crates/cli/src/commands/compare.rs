use std::num::NonZeroU64;
use std::path::PathBuf;

use cardwave_workbench::lab::Bots;
use cardwave_workbench::lab::studies::{Effort, Findings};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Output, write_output};
use cardwave_workbench::versions::study_changes;

use super::diff::Versions;
use crate::exit::Exit;
use crate::study::StudyArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardwave compare HEAD my-game
  cardwave compare before.ron my-game --record changed.scenario

The exit status is 1 if they play differently.")]
pub struct Args {
    #[command(flatten)]
    versions: Versions,
    /// How many to play on both.
    #[arg(long, value_name = "N", default_value = "2000")]
    battles: NonZeroU64,
    /// Write the difference as a scenario, which the editor's debugger opens.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let [old, new] = args.versions.open()?;
    let effort = Effort { bots: Bots::default(), battles: args.battles.get(), seed: args.study.seed };
    let (findings, exit) = args.study.run(study_changes(&old, &new, effort)?)?;
    let Some(&(_, scenario)) = findings.scenarios().first() else {
        let has_played = matches!(&findings, Findings::Changes(report) if report.battles > 0);
        return Ok(if has_played { exit } else { Exit::Failure });
    };
    if let Some(path) = &args.record {
        write_output(&*native().store, path, Output::Recording, scenario)?;
    }
    Ok(Exit::Failure)
}
