use std::num::NonZeroU64;
use std::path::PathBuf;

use cardwave_workbench::lab::studies::{Effort, RankStudy};

use super::open_playable;
use crate::exit::Exit;
use crate::lab_options::{Bot, BotArgs, LineupArgs};
use crate::study::StudyArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardwave rank my-game
  cardwave rank my-game --deck strike:5,defend:5 --encounter brute_at_the_gate --no-pairs --csv")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    #[command(flatten)]
    lineup: LineupArgs,
    #[arg(long, value_enum, default_value_t = Bot::Greedy)]
    bot: Bot,
    #[command(flatten)]
    rival: BotArgs,
    /// For each card and relic, shared among the encounters.
    #[arg(long, value_name = "N", default_value = "1200")]
    battles: NonZeroU64,
    /// Do not look for pairs that are worth more together.
    #[arg(long)]
    no_pairs: bool,
    #[command(flatten)]
    study: StudyArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((_, content)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let effort =
        Effort { bots: args.rival.with_player(args.bot), battles: args.battles.get(), seed: args.study.seed };
    let study = RankStudy::new(&content, &args.lineup.lineup(effort.seed)?, effort, !args.no_pairs)?;
    Ok(args.study.run(study)?.1)
}
