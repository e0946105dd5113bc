use serde::Serialize;

use super::{Ending, Played};

/// Seeds that are kept of each kind of trouble.
const LISTED_SEEDS: usize = 20;

/// Whole-number totals, so that the order in which battles are added makes no difference.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    battles: u64,
    wins: u64,
    hp: u128,
    hp_squared: u128,
    turns: u128,
    plays: u128,
    unfinished: Trouble,
    faulted: Trouble,
}

/// How many battles had one kind of trouble, and the lowest of their seeds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Trouble {
    pub battles: u64,
    pub seeds: Vec<u64>,
}

impl Trouble {
    fn add(&mut self, battles: u64, seeds: &[u64]) {
        self.battles += battles;
        self.seeds.extend(seeds);
        self.seeds.sort_unstable();
        self.seeds.truncate(LISTED_SEEDS);
    }
}

/// The figures of a simulation. Unfinished battles count as neither won nor lost, and with 0 HP.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub battles: u64,
    pub wins: u64,
    pub losses: u64,
    pub win_rate: f64,
    /// Wilson's interval, at 95%.
    pub win_rate_interval: [f64; 2],
    pub mean_hp: f64,
    pub sd_hp: f64,
    pub mean_turns: f64,
    pub mean_plays: f64,
    pub unfinished: Trouble,
    pub faulted: Trouble,
}

impl Summary {
    pub(super) fn add(&mut self, seed: u64, played: &Played) {
        let hp = u128::from(played.hp.unsigned_abs());
        self.battles += 1;
        self.wins += u64::from(played.ending == Ending::Win);
        self.hp += hp;
        self.hp_squared = self.hp_squared.saturating_add(hp * hp);
        self.turns += u128::from(played.turns.unsigned_abs());
        self.plays += u128::from(played.plays);
        if played.ending == Ending::Unfinished {
            self.unfinished.add(1, &[seed]);
        }
        if played.faulted {
            self.faulted.add(1, &[seed]);
        }
    }

    pub(super) fn merged(mut self, other: &Self) -> Self {
        self.battles += other.battles;
        self.wins += other.wins;
        self.hp += other.hp;
        self.hp_squared = self.hp_squared.saturating_add(other.hp_squared);
        self.turns += other.turns;
        self.plays += other.plays;
        self.unfinished.add(other.unfinished.battles, &other.unfinished.seeds);
        self.faulted.add(other.faulted.battles, &other.faulted.seeds);
        self
    }

    pub fn report(&self) -> Report {
        const Z: f64 = 1.96;
        let count = self.battles.max(1) as f64;
        let mean = |total: u128| total as f64 / count;
        let (rate, hp) = (mean(self.wins.into()), mean(self.hp));
        let spread = Z * (rate * (1.0 - rate) / count + Z * Z / (4.0 * count * count)).sqrt();
        let bound =
            |spread: f64| ((rate + Z * Z / (2.0 * count) + spread) / (1.0 + Z * Z / count)).clamp(0.0, 1.0);
        Report {
            battles: self.battles,
            wins: self.wins,
            losses: self.battles - self.wins - self.unfinished.battles,
            win_rate: rate,
            win_rate_interval: [bound(-spread).min(rate), bound(spread).max(rate)],
            mean_hp: hp,
            sd_hp: (mean(self.hp_squared) - hp * hp).max(0.0).sqrt(),
            mean_turns: mean(self.turns),
            mean_plays: mean(self.plays),
            unfinished: self.unfinished.clone(),
            faulted: self.faulted.clone(),
        }
    }
}
