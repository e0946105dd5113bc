//! What one round of some work costs. The figures are wanted as ratios and in instructions, which Criterion does not give.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::{battles, effects, piles, scaling, state};

/// Does one round, and is told which.
pub type Work = Box<dyn FnMut(u64) -> Result<()>>;

/// Names some work, so that another process can do it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Workload {
    Battle { row: usize, unused_cards: usize },
    Checking(crate::checking::Many, usize),
    Duel,
    Effect(effects::Effect),
    State(state::Operation),
    Scaled(scaling::Dimension, usize),
    Plays(piles::Plays, usize),
}

impl Workload {
    fn prepare(self) -> Result<Work> {
        match self {
            Self::Battle { row, unused_cards } => battles::work(row, unused_cards),
            Self::Checking(many, size) => crate::checking::work(many, size),
            Self::Duel => battles::duel_work(),
            Self::Effect(effect) => effects::work(effect),
            Self::State(operation) => state::work(operation),
            Self::Scaled(dimension, size) => scaling::work(dimension, size),
            Self::Plays(plays, count) => piles::work(plays, count),
        }
    }

    /// The two runs whose difference is counted.
    fn rounds(self) -> [u64; 2] {
        match self {
            Self::State(state::Operation::LoadBundle) => [2, 22],
            Self::Plays(..) => [0, 1],
            Self::Duel
            | Self::Effect(_)
            | Self::State(state::Operation::Save | state::Operation::Load)
            | Self::Scaled(_, 100..) => [20, 220],
            Self::Checking(..) => [1, 2],
            _ => [1_000, 5_000],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meter {
    Time,
    Instructions,
}

impl Meter {
    pub fn unit(self) -> &'static str {
        if self == Self::Time { "ns" } else { "instructions" }
    }

    pub fn measure(self, workload: Workload) -> Result<f64> {
        if self == Self::Time {
            return Ok(fastest([&mut sampler(workload.prepare()?)?])?[0]);
        }
        // Both runs start up and prepare alike, so their difference is the rounds alone.
        let [few, many] = workload.rounds();
        std::thread::scope(|scope| {
            let short = scope.spawn(|| instructions(workload, few));
            let long = instructions(workload, many)?;
            let short = short.join().ok().context("the count failed")??;
            Ok((long - short) / (many - few) as f64)
        })
    }
}

/// Enough that some fall where nothing else on the host is in the way.
const SAMPLES: usize = 101;

/// Takes samples of at least 20 ms, and gives each as nanoseconds a round.
pub fn sampler(mut work: impl FnMut(u64) -> Result<()>) -> Result<impl FnMut() -> Result<f64>> {
    let mut sample = move |rounds: u64| {
        let start = Instant::now();
        for round in 0..rounds {
            work(round)?;
        }
        anyhow::Ok(start.elapsed())
    };
    let mut rounds = 1;
    while sample(rounds)? < Duration::from_millis(20) {
        rounds *= 2;
    }
    Ok(move || Ok(sample(rounds)?.as_nanos() as f64 / rounds as f64))
}

/// The fastest sample of each. They take turns, so that a slow spell of the host falls on all alike.
pub fn fastest<const N: usize>(mut samplers: [&mut dyn FnMut() -> Result<f64>; N]) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..SAMPLES {
        for (best, sample) in best.iter_mut().zip(&mut samplers) {
            *best = best.min(sample()?);
        }
    }
    Ok(best)
}

pub fn median(mut samples: Vec<Duration>) -> Duration {
    samples.sort();
    samples[samples.len() / 2]
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

pub fn repeat(workload: &str, times: u64) -> Result<()> {
    let mut work = serde_json::from_str::<Workload>(workload)?.prepare()?;
    for round in 0..times {
        work(round)?;
    }
    Ok(())
}

fn instructions(workload: Workload, times: u64) -> Result<f64> {
    let profile = tempfile::NamedTempFile::new()?;
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", &format!("--callgrind-out-file={}", profile.path().display())])
        .arg(std::env::current_exe()?)
        .args(["repeat", &serde_json::to_string(&workload)?, &times.to_string()])
        .output()
        .context("cannot run valgrind")?;
    let log = String::from_utf8_lossy(&output.stderr);
    let count = log.lines().find_map(|line| line.split_once("Collected :")?.1.trim().parse().ok());
    count.filter(|_| output.status.success()).with_context(|| format!("callgrind said:\n{log}"))
}
