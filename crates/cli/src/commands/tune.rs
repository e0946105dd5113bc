use std::num::NonZeroU64;
use std::path::PathBuf;

use cardwave_workbench::lab::studies::{Effort, Findings, NumberRange, TuneStudy};
use cardwave_workbench::versions::Snapshot;

use super::open_playable;
use crate::exit::Exit;
use crate::lab_options::{Bot, BotArgs, LineupArgs};
use crate::study::StudyArgs;

#[derive(clap::Args)]
#[command(after_help = "Example:
  cardwave tune my-game --enemies brute --vary brute.hp=60..120 --vary brute.rush=10..18 --win-rate 50")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// A number and its range, as in strike.damage=4..9. It may be repeated.
    #[arg(long, value_name = "NUMBER=LOW..HIGH", required = true)]
    vary: Vec<NumberRange>,
    /// The target, in percent.
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    win_rate: f64,
    #[command(flatten)]
    lineup: LineupArgs,
    #[arg(long, value_enum, default_value_t = Bot::Random)]
    bot: Bot,
    #[command(flatten)]
    rival: BotArgs,
    /// For each of the best few, on fresh seeds. The whole search plays some 15 times as many.
    #[arg(long, value_name = "N", default_value = "10000")]
    battles: NonZeroU64,
    #[command(flatten)]
    study: StudyArgs,
}

fn percent(text: &str) -> Result<f64, std::num::ParseFloatError> {
    Ok(text.trim_end_matches('%').trim().parse::<f64>()? / 100.0)
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((files, _)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let Snapshot { settings, definitions } = Snapshot::of(&files)?;
    let effort =
        Effort { bots: args.rival.with_player(args.bot), battles: args.battles.get(), seed: args.study.seed };
    let lineup = args.lineup.lineup(effort.seed)?;
    let study = TuneStudy::new(settings, definitions, &lineup, args.vary.clone(), args.win_rate, effort)?;
    let (findings, exit) = args.study.run(study)?;
    let has_answer = matches!(findings, Findings::Tuning(tuning) if !tuning.candidates.is_empty());
    Ok(if has_answer { exit } else { Exit::Failure })
}
