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
use cardwave_workbench::scenario::{Lineup, parse_roster, parse_units};
use indicatif::ProgressBar;

use super::open_playable;
use crate::exit::Exit;
use crate::output::out;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardwave sim my-game --deck strike:5,defend:4,crack --enemies brute --cards
  cardwave sim my-game --enemies brute --against-deck strike:6,defend:4 --bot greedy
  cardwave sim my-game --enemies brute --sweep strike.damage=4..9 --csv
  cardwave sim my-game --campaign first_road --bot greedy --battles 500")]
pub struct Args {
    /// A project's folder, or a bundle.
    project: PathBuf,
    /// The player's cards, as in strike:5,defend:4,crack+. The player's own deck, if left out.
    #[arg(long, value_name = "CARDS")]
    deck: Option<String>,
    /// The cards of the enemies' leader, in the same form.
    #[arg(long, value_name = "CARDS")]
    enemy_deck: Option<String>,
    /// The enemies, as in pylon,pylon or pylon:2. The project's only encounter, if left out.
    #[arg(long, value_name = "UNITS")]
    enemies: Option<String>,
    /// Units beside the player.
    #[arg(long, value_name = "UNITS")]
    allies: Option<String>,
    /// A ready-made battle of the project.
    #[arg(long, value_name = "ID")]
    encounter: Option<String>,
    /// Play whole campaigns. --battles then counts those.
    #[arg(long, value_name = "ID", conflicts_with_all = ["encounter", "enemies", "allies", "enemy_deck", "statuses", "cards"])]
    campaign: Option<String>,
    /// Relics that the player has just picked up.
    #[arg(long, value_name = "IDS")]
    relics: Option<String>,
    /// Potions on the player's belt.
    #[arg(long, value_name = "IDS")]
    potions: Option<String>,
    /// The player's max HP, before relics.
    #[arg(long)]
    max_hp: Option<i64>,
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
    #[arg(long)]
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bot {
    /// Any playable card at any legal target, until none is playable.
    Random,
    /// Whatever stands best a turn later. It cannot see hidden cards or future rolls.
    Greedy,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some((files, content)) = open_playable(&args.project)? else { return Ok(Exit::Failure) };
    let lineup = lineup(args, args.deck.as_ref())?;
    let setup = lineup.setup(&content)?;
    let is_unopposed = matches!(Battle::start(&setup, 0), Err(SetupError::NoEnemies));
    ensure!(!is_unopposed, "{}; give --enemies or --encounter", SetupError::NoEnemies);
    let mut plan = Plan::new(setup, args.battles.get(), args.seed);
    plan.threads = args.threads.map(|threads| threads.get().into());
    plan.per_card = args.cards;
    plan.bot = match args.bot {
        Bot::Random => lab::Bot::Random,
        Bot::Greedy => lab::Bot::Greedy,
    };
    for deck in &args.against_deck {
        plan.variants
            .push(Variant { label: deck.clone(), setup: self::lineup(args, Some(deck))?.setup(&content)? });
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
        lab::recorded(&content, &lineup, plan.bot)?.write_recording(&*native().store, path, false)?;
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

fn lineup(args: &Args, deck: Option<&String>) -> anyhow::Result<Lineup> {
    let roster = |list: &Option<String>| list.as_deref().map(parse_roster).transpose();
    let units = |list: &Option<String>| parse_units(list.as_deref().unwrap_or_default());
    let deck = roster(&deck.cloned())?;
    let enemy_deck = roster(&args.enemy_deck)?;
    ensure!(
        deck.iter().chain(&enemy_deck).flatten().all(|(_, count)| *count >= 0),
        "a card's count cannot be below 0"
    );
    Ok(Lineup {
        enemies: units(&args.enemies)?,
        allies: units(&args.allies)?,
        encounter: args.encounter.clone(),
        deck,
        enemy_deck,
        campaign: args.campaign.clone(),
        relics: units(&args.relics)?,
        potions: units(&args.potions)?,
        max_hp: args.max_hp,
        hp: args.hp,
        statuses: roster(&args.statuses)?.unwrap_or_default(),
        seed: args.seed,
    })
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
