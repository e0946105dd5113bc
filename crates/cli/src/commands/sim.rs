use std::num::{NonZeroU16, NonZeroU64};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstream::eprintln;
use anyhow::{Context, ensure};
use cardwave_battle::{Battle, SetupError};
use cardwave_workbench::lab::{self, Plan, Progress, Report, Sweep, Variant, simulate};
use cardwave_workbench::platform::native;
use indicatif::ProgressBar;

use super::open_playable;
use crate::exit::Exit;
use crate::lab_options::{Bot, BotArgs, LineupArgs};
use crate::output::out;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardwave sim my-game --deck strike:5,defend:4,crack --enemies brute --cards
  cardwave sim my-game --enemies brute --against-deck strike:6,defend:4 --bot greedy
  cardwave sim my-game --enemies brute --sweep strike.damage=4..9 --csv
  cardwave sim my-game --campaign first_road --bot greedy --battles 500
  cardwave sim my-duel --bot search --enemy-bot greedy --battles 100")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    #[command(flatten)]
    lineup: LineupArgs,
    #[arg(long, value_enum, default_value_t = Bot::Random)]
    bot: Bot,
    #[command(flatten)]
    rival: BotArgs,
    /// How many battles, or campaigns.
    #[arg(long, value_name = "N", default_value = "10000")]
    battles: NonZeroU64,
    /// Battle i has the seed S + i, so `--battles 1` can play any one again.
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// One for each core, if left out. Results do not depend on it.
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroU16>,
    /// Also play this deck, on the same seeds, and show the difference.
    #[arg(long, value_name = "CARDS")]
    against_deck: Vec<String>,
    /// Also play another version of the project, or a bundle of one, on the same seeds.
    #[arg(long, value_name = "PROJECT")]
    against: Vec<PathBuf>,
    /// Also play with each value of one number, as in strike.damage=4..9, brute.hp=70,90 or strike.cost=0..2.
    #[arg(long, value_name = "NUMBER=VALUES")]
    sweep: Option<Sweep>,
    /// Add figures for each card.
    #[arg(long, conflicts_with = "campaign")]
    cards: bool,
    /// Write the battle of the first seed as a scenario, which the editor's debugger opens.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print a table for a spreadsheet.
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((files, content)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let lineup = args.lineup.lineup(args.seed)?;
    let setup = lineup.setup(&content)?;
    let is_unopposed = matches!(Battle::start(&setup, 0), Err(SetupError::NoEnemies));
    ensure!(!is_unopposed, "{}; give --enemies or --encounter", SetupError::NoEnemies);
    let mut plan = Plan::new(setup, args.battles.get(), args.seed);
    plan.threads = args.threads.map(|threads| threads.get().into());
    plan.per_card = args.cards;
    plan.bots = args.rival.with_player(args.bot);
    for deck in &args.against_deck {
        plan.variants.push(Variant {
            label: deck.clone(),
            setup: args.lineup.with_deck(Some(deck), args.seed)?.setup(&content)?,
        });
    }
    for project in &args.against {
        let Some((_, other)) = open_playable(project)? else { return Ok(Exit::Failure) };
        let label = project.display().to_string();
        plan.variants
            .push(Variant { setup: lineup.setup(&other).with_context(|| format!("in {label}"))?, label });
    }
    if let (Some(sweep), Ok(settings)) = (&args.sweep, &files.settings.read) {
        for (label, version) in sweep.versions(settings, &files.readable())? {
            plan.variants.push(Variant { label, setup: lineup.setup(&version)? });
        }
    }
    if plan.variants.len() > 1 {
        plan.variants[0].label = "as it is".to_owned();
    }
    if let Some(path) = &args.record {
        lab::recorded(&content, &lineup, plan.bots)?.write_recording(&*native().store, path, false)?;
    }
    let progress = Arc::new(Progress::default());
    crate::interrupt::stop_first(progress.clone());
    let reports = with_progress_bar(&plan, &progress)?;
    match (args.json, args.csv) {
        (true, _) => out!("{}", lab::json(&reports)),
        (_, true) => out!("{}", lab::csv(&reports)),
        _ => crate::tables::print(&reports),
    }
    let is_whole = reports.iter().all(|report| report.battles == plan.battles);
    if !is_whole {
        eprintln!("stopped early; the figures are of the battles played so far");
    }
    Ok(Exit::success_if(is_whole))
}

fn with_progress_bar(plan: &Plan, progress: &Progress) -> anyhow::Result<Vec<Report>> {
    let bar = &ProgressBar::new(plan.battles);
    let (finished, is_finished) = mpsc::channel::<()>();
    let summary = std::thread::scope(|scope| {
        if !bar.is_hidden() {
            scope.spawn(move || {
                while is_finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                    bar.set_position(progress.done.load(Ordering::Relaxed));
                }
            });
        }
        let summary = simulate(&*native().tasks, plan, progress);
        drop(finished);
        summary
    });
    bar.finish_and_clear();
    Ok(summary?)
}
