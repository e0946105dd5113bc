//! Whole battles with the random bot, set-up included.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, Result};
use cardwave_battle::{Battle, Content, Setup};
use cardwave_workbench::lab::{Plan, Player, Progress, simulate};
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Lineup, parse_roster};

use crate::content::starter_bundle;
use crate::meter::{Meter, Work, Workload, fastest, timed};

const BASIC: (&str, &str) = ("basic", "strike:5,defend:4,crack");
const ENGINE: (&str, &str) = (
    "engine",
    "strike:5,defend:4,crack,stoke,double_cut,quick_jab,brace,ash_guard,purge,cyclone,momentum,echo,haymaker",
);

/// Deck, enemies, and the instructions that sts_lightspeed takes for such a battle.
const ROWS: [((&str, &str), &str, f64); 8] = [
    (BASIC, "zealot", 38_800.0),
    (BASIC, "burrower", 42_400.0),
    (BASIC, "brute", 51_500.0),
    (BASIC, "pylon,pylon,pylon", 100_300.0),
    (ENGINE, "zealot", 37_100.0),
    (ENGINE, "burrower", 37_000.0),
    (ENGINE, "brute", 52_900.0),
    (ENGINE, "pylon,pylon,pylon", 83_300.0),
];

/// The engine deck against the brute, for benchmarks that need only one battle.
pub const TYPICAL: usize = 6;

pub fn setup(row: usize, unused_cards: usize) -> Result<Setup> {
    let ((_, deck), enemies, _) = ROWS[row];
    let enemies = enemies.split(',').map(str::to_owned).collect();
    let lineup = Lineup { enemies, deck: Some(parse_roster(deck)?), ..Lineup::default() };
    Ok(lineup.setup(&Content::from_bundle(&starter_bundle(unused_cards)?)?)?)
}

pub fn work(row: usize, unused_cards: usize) -> Result<Work> {
    playing(setup(row, unused_cards)?)
}

pub fn duel_work() -> Result<Work> {
    let files = ProjectFiles::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs/duel"))?;
    playing(Lineup::default().setup(&files.check().content.context("the duel has errors")?)?)
}

fn playing(setup: Setup) -> Result<Work> {
    let mut battle = Battle::start(&setup, 0)?;
    let mut bot = Player::default();
    Ok(Box::new(move |seed| {
        battle.restart(&setup, seed)?;
        black_box(bot.play_out(&mut battle, seed));
        Ok(())
    }))
}

pub fn reference(meter: Meter) -> Result<()> {
    let mut product = 1.0;
    for (row, ((deck, _), enemies, theirs)) in ROWS.into_iter().enumerate() {
        let ours = meter.measure(Workload::Battle { row, unused_cards: 0 })?;
        let ratio =
            if meter == Meter::Instructions { format!("  {:.2}×", ours / theirs) } else { String::new() };
        println!("{deck:7}{enemies:18}{ours:8.0} {}{ratio}", meter.unit());
        product *= ours / theirs;
    }
    if meter == Meter::Instructions {
        println!("geometric mean {:.3}×", product.powf(1.0 / ROWS.len() as f64));
    }
    Ok(())
}

pub fn duel(meter: Meter) -> Result<()> {
    println!("{:.0} {}", meter.measure(Workload::Duel)?, meter.unit());
    Ok(())
}

pub fn unused(meter: Meter) -> Result<()> {
    for unused_cards in [0, 2_000] {
        let cost = meter.measure(Workload::Battle { row: TYPICAL, unused_cards })?;
        println!("{unused_cards:5} unused cards {cost:8.0} {}", meter.unit());
    }
    Ok(())
}

pub fn threads() -> Result<()> {
    let plan = Plan::new(setup(TYPICAL, 0)?, 20_000, 1);
    let on = |threads| {
        let plan = Plan { threads, ..plan.clone() };
        move || {
            let (time, reports) = timed(|| simulate(&plan, &Progress::default()));
            Ok(reports.map(|_| time.as_secs_f64() * 1e3)?)
        }
    };
    let [one, two] = fastest([&mut on(1), &mut on(2)])?;
    println!("20,000 battles: {one:.0} ms on one thread, {two:.0} ms on two: {:.2}×", one / two);
    Ok(())
}
