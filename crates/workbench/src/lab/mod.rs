//! Playing many battles with a bot.

mod battle;
mod cards;
mod greedy;
mod moments;
mod output;
mod random;
mod summary;
mod sweep;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use cardwave_battle::{Battle, Setup, SetupError};

pub use battle::{Bot, Ending, MOST_INPUTS, MOST_TURNS, Played, Player, recorded};
pub use cards::CardFigures;
pub use output::{binned, csv, json, with_margin};
pub use random::{Deed, RandomBot};
use summary::Summary;
pub use summary::{Difference, Report, warning};
pub use sweep::{Knob, MOST_VALUES, Sweep, SweepError};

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
    pub threads: usize,
    pub bot: Bot,
    pub per_card: bool,
}

impl Plan {
    pub fn new(setup: Setup, battles: u64, seed: u64) -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            variants: vec![Variant { label: String::new(), setup }],
            battles,
            seed,
            threads,
            bot: Bot::Random,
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
pub fn simulate(plan: &Plan, progress: &Progress) -> Result<Vec<Report>, SetupError> {
    let next = &AtomicU64::new(0);
    // A look-ahead is so much slower that it needs no batch to be worth a thread.
    let batch = if plan.bot == Bot::Greedy { 1 } else { BATCH };
    let work = move || play_batches(plan, progress, next, batch);
    let summaries = std::thread::scope(|scope| {
        let spare = (1..plan.threads as u64).take_while(|thread| thread * batch < plan.battles);
        // A thread that cannot be started only makes the others do more.
        let helpers: Vec<_> =
            spare.filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        helpers.into_iter().fold(work(), |total, helper| {
            let part = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(total?.into_iter().zip(part?).map(|(total, part)| total.merged(part)).collect())
        })
    })?;
    Ok(summaries
        .iter()
        .zip(&plan.variants)
        .map(|(summary, variant)| summary.report(&variant.label))
        .collect())
}

fn play_batches(
    plan: &Plan,
    progress: &Progress,
    next: &AtomicU64,
    size: u64,
) -> Result<Vec<Summary>, SetupError> {
    let mut battles = plan
        .variants
        .iter()
        .map(|variant| Battle::start(&variant.setup, 0))
        .collect::<Result<Vec<_>, _>>()?;
    let mut summaries = vec![Summary::default(); battles.len()];
    let mut player = Player::new(plan.bot);
    loop {
        let first = next.fetch_add(size, Ordering::Relaxed);
        for index in first..first.saturating_add(size).min(plan.battles) {
            if progress.cancelled.load(Ordering::Relaxed) {
                return Ok(summaries);
            }
            let seed = plan.seed.wrapping_add(index);
            let mut baseline = None;
            for ((variant, battle), summary) in plan.variants.iter().zip(&mut battles).zip(&mut summaries) {
                battle.restart(&variant.setup, seed)?;
                let played = if plan.per_card {
                    summary.cards.watch(&mut player, battle, seed)
                } else {
                    player.play_out(battle, seed)
                };
                summary.add(seed, &played, baseline.as_ref());
                baseline.get_or_insert(played);
            }
        }
        if first >= plan.battles {
            return Ok(summaries);
        }
        progress.done.fetch_add(size.min(plan.battles - first), Ordering::Relaxed);
    }
}
