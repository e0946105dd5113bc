//! How well the search bot plays, and what its decisions cost.

use std::hint::black_box;

use anyhow::{Context, Result};
use cardwave_battle::moves::{Moves, run_to_decision};
use cardwave_battle::{Battle, Search, Setup};
use cardwave_workbench::lab::{Bot, Bots, MOST_TURNS, Plan, Progress, Report, best_move, simulate};
use cardwave_workbench::platform::native;

use crate::battles::{ROWS, duel_setup, setup, work};
use crate::meter::{fastest, sampler};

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

/// Every fifth decision of five of its battles. One with a single move costs nothing, and does not count.
fn positions(row: usize) -> Result<Vec<Battle>> {
    let setup = setup(row, 0)?;
    let mut all = Vec::new();
    for seed in 0..5 {
        let mut battle = Battle::start(&setup, seed)?;
        while run_to_decision(&mut battle, MOST_TURNS).is_some() {
            if Moves::default().list(&battle).len() > 1 {
                all.push(battle.clone());
            }
            battle.make(&best_move(&battle, Search::BUDGET).context("no move")?)?;
        }
    }
    Ok(all.into_iter().step_by(5).collect())
}

pub fn cost() -> Result<()> {
    for (row, it) in ROWS.iter().enumerate() {
        let positions = positions(row)?;
        let decide_all = |_| {
            for battle in &positions {
                black_box(best_move(battle, Search::BUDGET));
            }
            Ok(())
        };
        let [all, battle] = fastest([&mut sampler(decide_all)?, &mut sampler(work(row, 0)?)?])?;
        let decision = all / positions.len() as f64;
        println!(
            "{:7}{:18}{:.1} ms, or {:.0} random battles",
            it.deck.name,
            it.enemies,
            decision / 1e6,
            decision / battle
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
