//! Playing many battles with a bot.

mod bot;
mod summary;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use cardwave_battle::{Battle, Setup, SetupError};

pub use bot::{Deed, Ending, MOST_INPUTS, MOST_TURNS, Played, RandomBot};
pub use summary::{Report, Summary};

/// Battles that a thread takes at a time.
const BATCH: u64 = 256;

/// What to simulate. Battle `i` has the seed `seed + i`, so any one can be played again alone.
#[derive(Clone, Debug)]
pub struct Plan {
    pub setup: Setup,
    pub battles: u64,
    pub seed: u64,
    pub threads: usize,
}

/// Lets another thread follow a simulation, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    pub done: AtomicU64,
    pub cancelled: AtomicBool,
}

/// The result is the same for any number of threads.
pub fn simulate(plan: &Plan, progress: &Progress) -> Result<Summary, SetupError> {
    let next = AtomicU64::new(0);
    let work = || {
        let (mut battle, mut bot, mut summary) =
            (Battle::start(&plan.setup, 0)?, RandomBot::default(), Summary::default());
        while !progress.cancelled.load(Ordering::Relaxed) {
            let first = next.fetch_add(BATCH, Ordering::Relaxed);
            let batch = first..first.saturating_add(BATCH).min(plan.battles);
            if batch.is_empty() {
                break;
            }
            for index in batch.clone() {
                let seed = plan.seed.wrapping_add(index);
                battle.restart(&plan.setup, seed)?;
                summary.add(seed, &bot.play_out(&mut battle, seed));
            }
            progress.done.fetch_add(batch.end - batch.start, Ordering::Relaxed);
        }
        Ok(summary)
    };
    std::thread::scope(|scope| {
        let spare = (1..plan.threads as u64).take_while(|thread| thread * BATCH < plan.battles);
        // A thread that cannot be started only makes the others do more.
        let helpers: Vec<_> =
            spare.filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        helpers.into_iter().fold(work(), |total, helper| {
            let part = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(total?.merged(&part?))
        })
    })
}
