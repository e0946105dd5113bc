use cardwave_workbench::scenario::parse_units;
use std::num::{NonZeroU16, NonZeroU64};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstream::println;
use anyhow::ensure;
use cardwave_workbench::scenario::{Lineup, parse_roster};
use cardwave_workbench::sim::{MOST_TURNS, Plan, Progress, Report, Summary, simulate};
use indicatif::ProgressBar;

use super::open_playable;
use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// The player's cards, as in strike:5,defend:4,crack+. The player's own deck, if left out.
    #[arg(long, value_name = "CARDS")]
    deck: Option<String>,
    /// The enemies, as in pylon,pylon or pylon:2.
    #[arg(long, value_name = "UNITS", required_unless_present = "encounter")]
    enemies: Option<String>,
    /// Units beside the player.
    #[arg(long, value_name = "UNITS")]
    allies: Option<String>,
    /// A ready-made battle of the project.
    #[arg(long, value_name = "ID")]
    encounter: Option<String>,
    /// The player's starting HP.
    #[arg(long)]
    hp: Option<i64>,
    /// The player's starting statuses, as in strength:2,ward.
    #[arg(long, alias = "status")]
    statuses: Option<String>,
    #[arg(long, value_enum, default_value_t = Bot::Random)]
    bot: Bot,
    #[arg(long, value_name = "N", default_value = "10000")]
    battles: NonZeroU64,
    /// Battle i has the seed S + i, so `--battles 1` can play any one again.
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// One for each core, if left out. Results do not depend on it.
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroU16>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bot {
    /// Any playable card at any legal target, until none is playable.
    Random,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((_, content)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let plan = Plan {
        setup: lineup(args)?.setup(&content)?,
        battles: args.battles.get(),
        seed: args.seed,
        threads: args.threads.map_or_else(cores, |threads| threads.get().into()),
    };
    let report = with_progress_bar(&plan)?.report();
    if args.json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    } else {
        print_table(&report);
    }
    Ok(Exit::Success)
}

fn lineup(args: &Args) -> anyhow::Result<Lineup> {
    let roster = |list: &Option<String>| list.as_deref().map(parse_roster).transpose();
    let units = |list: &Option<String>| parse_units(list.as_deref().unwrap_or_default());
    let deck = roster(&args.deck)?;
    ensure!(deck.iter().flatten().all(|(_, count)| *count >= 0), "a card's count cannot be below 0");
    Ok(Lineup {
        enemies: units(&args.enemies)?,
        allies: units(&args.allies)?,
        encounter: args.encounter.clone(),
        deck,
        hp: args.hp,
        statuses: roster(&args.statuses)?.unwrap_or_default(),
        seed: args.seed,
    })
}

fn with_progress_bar(plan: &Plan) -> anyhow::Result<Summary> {
    let (progress, bar) = (&Progress::default(), &ProgressBar::new(plan.battles));
    let (finished, is_finished) = mpsc::channel::<()>();
    let summary = std::thread::scope(|scope| {
        if !bar.is_hidden() {
            scope.spawn(move || {
                while is_finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                    bar.set_position(progress.done.load(Ordering::Relaxed));
                }
            });
        }
        let summary = simulate(plan, progress);
        drop(finished);
        summary
    });
    bar.finish_and_clear();
    Ok(summary?)
}

fn print_table(report: &Report) {
    let [low, high] = report.win_rate_interval.map(|bound| 100.0 * bound);
    println!("battles   {}", report.battles);
    println!("win rate  {:.2}%  (95% interval {low:.2} to {high:.2})", 100.0 * report.win_rate);
    println!("HP left   {:.2}  (sd {:.1}; 0 for a loss)", report.mean_hp, report.sd_hp);
    println!("turns     {:.3}", report.mean_turns);
    println!("plays     {:.2}", report.mean_plays);
    let unfinished = format!("did not end within {MOST_TURNS} turns");
    for (trouble, what) in [(&report.unfinished, unfinished.as_str()), (&report.faulted, "met the guard")] {
        if trouble.battles > 0 {
            println!("{} {what}; first seeds: {:?}", trouble.battles, trouble.seeds);
        }
    }
}
