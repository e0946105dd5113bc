//! Whole battles with the random bot, set-up included.

use std::hint::black_box;

use anyhow::Result;
use cardwave_battle::{Battle, Content, Setup};
use cardwave_workbench::lab::{Plan, Player, Progress, simulate};
use cardwave_workbench::platform::native;
use cardwave_workbench::scenario::{Lineup, parse_roster};

use crate::content::released_bundle;
use crate::meter::{Meter, Work, Workload, fastest, timed};

pub struct Deck {
    pub name: &'static str,
    cards: &'static str,
}

const BASIC: Deck = Deck { name: "basic", cards: "strike:5,defend:4,crack" };
const ENGINE: Deck = Deck {
    name: "engine",
    cards: "strike:5,defend:4,crack,stoke,double_cut,quick_jab,brace,ash_guard,purge,cyclone,momentum,echo,haymaker",
};

pub struct Row {
    pub deck: Deck,
    pub enemies: &'static str,
    /// The instructions that sts_lightspeed takes for such a battle.
    reference: f64,
}

pub const ROWS: [Row; 8] = [
    Row { deck: BASIC, enemies: "zealot", reference: 38_800.0 },
    Row { deck: BASIC, enemies: "burrower", reference: 42_400.0 },
    Row { deck: BASIC, enemies: "brute", reference: 51_500.0 },
    Row { deck: BASIC, enemies: "pylon,pylon,pylon", reference: 100_300.0 },
    Row { deck: ENGINE, enemies: "zealot", reference: 37_100.0 },
    Row { deck: ENGINE, enemies: "burrower", reference: 37_000.0 },
    Row { deck: ENGINE, enemies: "brute", reference: 52_900.0 },
    Row { deck: ENGINE, enemies: "pylon,pylon,pylon", reference: 83_300.0 },
];

/// The engine deck against the brute, for benchmarks that need only one battle.
pub const TYPICAL: usize = 6;

pub fn setup(row: usize, unused_cards: usize) -> Result<Setup> {
    let deck = ROWS[row].deck.cards;
    let enemies = ROWS[row].enemies.split(',').map(str::to_owned).collect();
    let lineup = Lineup { enemies, deck: Some(parse_roster(deck)?), ..Lineup::default() };
    Ok(lineup.setup(&Content::from_bundle(&released_bundle("starter", unused_cards)?)?)?)
}

pub fn work(row: usize, unused_cards: usize) -> Result<Work> {
    playing(setup(row, unused_cards)?)
}

pub fn duel_setup() -> Result<Setup> {
    Ok(Lineup::default().setup(&Content::from_bundle(&released_bundle("duel", 0)?)?)?)
}

pub fn duel_work() -> Result<Work> {
    playing(duel_setup()?)
}

fn playing(setup: Setup) -> Result<Work> {
    let mut battle = Battle::start(&setup, 0)?;
    let mut bot = Player::default();
    Ok(Box::new(move |seed| {
        // Restarting keeps the buffers, as a simulation does.
        battle.restart(&setup, seed)?;
        black_box(bot.play_out(&mut battle, seed));
        Ok(())
    }))
}

pub fn reference(meter: Meter) -> Result<()> {
    let mut product = 1.0;
    for (row, Row { deck, enemies, reference }) in ROWS.into_iter().enumerate() {
        let ours = meter.measure(Workload::Battle { row, unused_cards: 0 })?;
        let ratio =
            if meter == Meter::Instructions { format!("  {:.2}×", ours / reference) } else { String::new() };
        println!("{:7}{enemies:18}{ours:8.0} {}{ratio}", deck.name, meter.unit());
        product *= ours / reference;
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
        let plan = Plan { threads: Some(threads), ..plan.clone() };
        move || {
            let (time, reports) = timed(|| simulate(&*native().tasks, &plan, &Progress::default()));
            Ok(reports.map(|_| time.as_secs_f64() * 1e3)?)
        }
    };
    let [one, two] = fastest([&mut on(1), &mut on(2)])?;
    println!("20,000 battles: {one:.0} ms on one thread, {two:.0} ms on two: {:.2}×", one / two);
    Ok(())
}
