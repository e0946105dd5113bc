use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use cardwave_workbench::debugger::History;
use cardwave_workbench::lab::studies::{Effort, OddsStudy};
use cardwave_workbench::platform::native;
use cardwave_workbench::scenario::SaveFolder;

use super::open_playable;
use crate::exit::Exit;
use crate::lab_options::{Bot, BotArgs};
use crate::study::StudyArgs;

#[derive(clap::Args)]
#[command(after_help = "Example:
  cardwave sim my-game --enemies brute --seed 1 --battles 1 --record lost.scenario
  cardwave odds my-game lost.scenario")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// A scenario or a recording.
    scenario: PathBuf,
    /// Who plays on from each input.
    #[arg(long, value_enum, default_value_t = Bot::Greedy)]
    bot: Bot,
    #[command(flatten)]
    rival: BotArgs,
    /// From each input.
    #[arg(long, value_name = "N", default_value = "200")]
    battles: NonZeroU64,
    #[command(flatten)]
    study: StudyArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((_, content)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let store = &native().store;
    let saves = SaveFolder::new(store, args.scenario.parent().unwrap_or(Path::new("")));
    let history = History::open(content, saves, &store.read_text(&args.scenario)?)
        .map_err(|it| anyhow!("{}:{}: {}", args.scenario.display(), it.failure.line, it.failure.error))?;
    let effort =
        Effort { bots: args.rival.with_player(args.bot), battles: args.battles.get(), seed: args.study.seed };
    Ok(args.study.run(OddsStudy::new(history, effort)?)?.1)
}
