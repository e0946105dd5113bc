//! Playing many battles with a bot.

mod battle;
mod campaigns;
mod cards;
mod greedy;
mod moments;
mod output;
pub mod studies;

mod summary;
mod sweep;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use cardwave_battle::{Battle, Setup, SetupError};

pub use battle::{
    Bot, Bots, Ending, MOST_INPUTS, MOST_TURNS, Played, Player, best_move, command_of, recorded,
};
pub use campaigns::{CampaignFigures, EncounterFigures, FightFigures, GainFigures};
pub use cards::CardFigures;
pub use output::{binned, csv, json, with_margin};

use summary::Summary;
pub use summary::{Difference, Report, warning};
pub use sweep::{MOST_VALUES, Parameter, Sweep, SweepError, Version};

use crate::platform::Tasks;

/// Battles that a thread takes at a time.
const BATCH: u64 = 128;

/// One deck and one version of the content.
#[derive(Clone, Debug)]
pub struct Variant {
    pub label: String,
    pub setup: Setup,
}

/// What to simulate. Battle `i` of every variant has the seed `seed + i`, so any one can be played again alone.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Each later one is compared with the first.
    pub variants: Vec<Variant>,
    pub battles: u64,
    pub seed: u64,
    /// One for each core, if none.
    pub threads: Option<usize>,
    pub bots: Bots,
    pub per_card: bool,
}

impl Plan {
    pub fn new(setup: Setup, battles: u64, seed: u64) -> Self {
        Self {
            variants: vec![Variant { label: String::new(), setup }],
            battles,
            seed,
            threads: None,
            bots: Bots::default(),
            per_card: false,
        }
    }
}

/// Lets another thread follow a simulation, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    /// Seeds that every variant has played.
    pub done: AtomicU64,
    pub cancelled: AtomicBool,
}

/// A report for each variant. They are the same for any number of threads.
pub fn simulate(tasks: &dyn Tasks, plan: &Plan, progress: &Progress) -> Result<Vec<Report>, SetupError> {
    let mut simulation = Simulation::new(plan.clone());
    simulation.advance(tasks, progress, Duration::MAX)?;
    Ok(simulation.reports())
}

/// A simulation that is played a stretch at a time. How it is divided makes no difference to its reports.
pub struct Simulation {
    plan: Plan,
    /// The first battle that no thread has taken.
    next: AtomicU64,
    summaries: Vec<Summary>,
}

impl Simulation {
    pub fn new(plan: Plan) -> Self {
        Self { summaries: vec![Summary::default(); plan.variants.len()], next: AtomicU64::new(0), plan }
    }

    /// Plays on for about this long. True once it is finished or cancelled.
    pub fn advance(
        &mut self,
        tasks: &dyn Tasks,
        progress: &Progress,
        time: Duration,
    ) -> Result<bool, SetupError> {
        let deadline = tasks.now().saturating_add(time);
        let batches = usize::try_from(self.plan.battles.div_ceil(self.batch())).unwrap_or(usize::MAX);
        let threads = self.plan.threads.unwrap_or_else(|| tasks.cores()).min(batches);
        let parts = Mutex::new(Vec::new());
        tasks.together(threads, &|| {
            let part = self.play_batches(progress, || tasks.now() < deadline);
            if let Ok(mut parts) = parts.lock() {
                parts.push(part);
            }
        });
        for part in parts.into_inner().unwrap_or_default() {
            let totals = std::mem::take(&mut self.summaries);
            self.summaries = totals.into_iter().zip(part?).map(|(total, part)| total.merged(part)).collect();
        }
        Ok(*self.next.get_mut() >= self.plan.battles || progress.cancelled.load(Ordering::Relaxed))
    }

    pub fn reports(&self) -> Vec<Report> {
        let labelled = self.summaries.iter().zip(&self.plan.variants);
        labelled.map(|(summary, variant)| summary.report(&variant.label)).collect()
    }

    /// A look-ahead is so much slower that it needs no batch to be worth a thread.
    fn batch(&self) -> u64 {
        if self.plan.bots.look_ahead() { 1 } else { BATCH }
    }

    /// One thread's share.
    fn play_batches(
        &self,
        progress: &Progress,
        has_time: impl Fn() -> bool,
    ) -> Result<Vec<Summary>, SetupError> {
        let plan = &self.plan;
        // One battle for each variant, which is restarted for every seed.
        let battles = plan.variants.iter().map(|variant| Battle::start(&variant.setup, 0));
        let mut battles = battles.collect::<Result<Vec<_>, _>>()?;
        let mut summaries = vec![Summary::default(); battles.len()];
        let mut player = Player::new(plan.bots);
        loop {
            let first = self.next.fetch_add(self.batch(), Ordering::Relaxed).min(plan.battles);
            let end = first.saturating_add(self.batch()).min(plan.battles);
            for index in first..end {
                if progress.cancelled.load(Ordering::Relaxed) {
                    return Ok(summaries);
                }
                let seed = plan.seed.wrapping_add(index);
                let mut baseline = None;
                for ((variant, battle), summary) in plan.variants.iter().zip(&mut battles).zip(&mut summaries)
                {
                    battle.restart(&variant.setup, seed)?;
                    let played = if battle.campaign().is_some() {
                        summary.campaigns.watch(&mut player, battle, seed)
                    } else if plan.per_card {
                        summary.cards.watch(&mut player, battle, seed)
                    } else {
                        player.play_out(battle, seed)
                    };
                    summary.add(seed, &played, baseline.as_ref());
                    if baseline.is_none() {
                        baseline = Some(played);
                    }
                }
            }
            progress.done.fetch_add(end - first, Ordering::Relaxed);
            // Time is checked only between batches, since no other thread would finish one that was taken.
            if end == plan.battles || !has_time() {
                return Ok(summaries);
            }
        }
    }
}
