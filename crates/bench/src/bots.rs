//! How well the search bot plays, and what its decisions cost.

use std::time::Duration;

use anyhow::Result;
use cardwave_battle::moves::{Moves, run_to_decision};
use cardwave_battle::{Battle, Search, Setup};
use cardwave_workbench::lab::{Bot, Bots, MOST_TURNS, Plan, Progress, Report, best_move, simulate};
use cardwave_workbench::platform::native;

use crate::battles::{ROWS, duel_setup, setup};
use crate::meter::{Meter, Workload, timed};

fn report(setup: Setup, bots: Bots, battles: u64, seed: u64) -> Result<Report> {
    let plan = Plan { bots, ..Plan::new(setup, battles, seed) };
    Ok(simulate(&*native().tasks, &plan, &Progress::default())?.remove(0))
}

pub fn strength(battles: u64, seed: u64) -> Result<()> {
    let mut total = 0.0;
    let mut variance = 0.0;
    for (row, it) in ROWS.iter().enumerate() {
        let report = report(setup(row, 0)?, Bot::Search.into(), battles, seed)?;
        let error = report.sd_hp / (battles as f64).sqrt();
        println!("{:7}{:18}{:6.2} HP, standard error {error:.2}", it.deck.name, it.enemies, report.mean_hp);
        total += report.mean_hp;
        variance += error * error;
    }
    let rows = ROWS.len() as f64;
    println!("mean {:.2} HP, standard error {:.2}", total / rows, variance.sqrt() / rows);
    Ok(())
}

/// Only decisions with more than one move count, since the rest cost nothing.
pub fn cost() -> Result<()> {
    const BATTLES: u64 = 10;
    for (row, it) in ROWS.iter().enumerate() {
        let setup = setup(row, 0)?;
        let mut spent = Duration::ZERO;
        let mut decisions = 0;
        for seed in 0..BATTLES {
            let mut battle = Battle::start(&setup, seed)?;
            while run_to_decision(&mut battle, MOST_TURNS).is_some() {
                decisions += u32::from(Moves::default().list(&battle).len() > 1);
                let (time, best) = timed(|| best_move(&battle, Search::BUDGET));
                spent += time;
                let Some(best) = best else { break };
                battle.make(&best)?;
            }
        }
        let decision = spent / decisions;
        let battles =
            decision.as_nanos() as f64 / Meter::Time.measure(Workload::Battle { row, unused_cards: 0 })?;
        println!(
            "{:7}{:18}{decision:6.1?} a decision, or {battles:.0} random battles",
            it.deck.name, it.enemies
        );
    }
    Ok(())
}

/// Half of them in each seat.
pub fn duels(duels: u64) -> Result<()> {
    let bots = |player, enemy| Bots { player, enemy, ..Bots::default() };
    let first = report(duel_setup()?, bots(Bot::Search, Bot::Greedy), duels / 2, 0)?;
    let second = report(duel_setup()?, bots(Bot::Greedy, Bot::Search), duels / 2, 0)?;
    let won = first.wins + second.losses;
    println!(
        "search beat greedy in {won} of {duels}: {} going first, {} going second",
        first.wins, second.losses
    );
    Ok(())
}
