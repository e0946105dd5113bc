use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::battle::{Ending, Played};
use super::campaigns::{CampaignFigures, Campaigns};
use super::cards::{CardFigures, Cards};
use super::moments::Moments;

/// Seeds that are kept of each kind.
const LISTED_SEEDS: usize = 20;

/// Whole-number totals, so that the order in which battles are added makes no difference.
#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    wins: Moments,
    hp: Moments,
    /// Against the first variant, seed by seed.
    more_wins: Moments,
    more_hp: Moments,
    changed: u64,
    plays: u128,
    hp_counts: BTreeMap<i64, u64>,
    turn_counts: BTreeMap<i64, u64>,
    lost: Seeds,
    drawn: Seeds,
    unfinished: Seeds,
    faulted: Seeds,
    pub(super) cards: Cards,
    pub(super) campaigns: Campaigns,
}

/// How many battles were of one kind, and the lowest of their seeds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seeds {
    pub battles: u64,
    pub seeds: Vec<u64>,
}

impl Seeds {
    fn add(&mut self, battles: u64, seeds: &[u64]) {
        self.battles += battles;
        // Both lists are sorted, so a full one changes only for a seed below its last.
        if self.seeds.len() < LISTED_SEEDS || seeds.first() < self.seeds.last() {
            self.seeds.extend(seeds);
            self.seeds.sort_unstable();
            self.seeds.truncate(LISTED_SEEDS);
        }
    }
}

/// The figures of one variant. Drawn and unfinished battles count as neither won nor lost, and with 0 HP.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    pub battles: u64,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub win_rate: f64,
    /// Wilson's interval, at 95%.
    pub win_rate_interval: [f64; 2],
    pub mean_hp: f64,
    pub sd_hp: f64,
    pub mean_turns: f64,
    pub mean_plays: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    /// Battles by the HP left. From 1,000 up, HP is rounded down to three digits.
    pub hp_histogram: BTreeMap<i64, u64>,
    pub turn_histogram: BTreeMap<i64, u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cards: Vec<CardFigures>,
    /// Only if what was played were campaigns. Each then counts as one battle above.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub campaign: Option<CampaignFigures>,
    pub lost: Seeds,
    pub drawn: Seeds,
    pub unfinished: Seeds,
    pub faulted: Seeds,
}

/// A variant less the first, on the same seeds, with 95% intervals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub win_rate: f64,
    pub win_rate_interval: [f64; 2],
    pub mean_hp: f64,
    pub mean_hp_interval: [f64; 2],
    /// Those whose ending, HP, turns or plays differ.
    pub battles_changed: u64,
}

/// What to tell a designer whose comparison changed no battle at all.
pub fn warning(reports: &[Report]) -> Option<&'static str> {
    let mut changes = reports.iter().filter_map(|report| report.difference.as_ref()).peekable();
    let is_comparison = changes.peek().is_some();
    if !is_comparison || changes.any(|it| it.battles_changed > 0) {
        return None;
    }
    Some(
        "No battle came out differently. Check that what differs takes part in this fight, and that the set-up does not override it.",
    )
}

impl Summary {
    pub(super) fn add(&mut self, seed: u64, played: &Played, baseline: Option<&Played>) {
        let won = |played: &Played| i64::from(played.ending == Ending::Win);
        self.wins.add(won(played));
        self.hp.add(played.hp);
        if let Some(baseline) = baseline {
            self.more_wins.add(won(played) - won(baseline));
            self.more_hp.add(played.hp - baseline.hp);
            self.changed += u64::from(played != baseline);
        }
        self.plays += u128::from(played.plays);
        let step = if played.hp < 1_000 { 1 } else { 10_i64.pow(played.hp.ilog10() - 2) };
        *self.hp_counts.entry(played.hp / step * step).or_default() += 1;
        *self.turn_counts.entry(played.turns).or_default() += 1;
        match played.ending {
            Ending::Win => {}
            Ending::Loss => self.lost.add(1, &[seed]),
            Ending::Draw => self.drawn.add(1, &[seed]),
            Ending::Unfinished => self.unfinished.add(1, &[seed]),
        }
        if played.faulted {
            self.faulted.add(1, &[seed]);
        }
    }

    pub(super) fn merged(mut self, other: Self) -> Self {
        self.wins.merge(other.wins);
        self.hp.merge(other.hp);
        self.more_wins.merge(other.more_wins);
        self.more_hp.merge(other.more_hp);
        for (hp, battles) in other.hp_counts {
            *self.hp_counts.entry(hp).or_default() += battles;
        }
        for (turns, battles) in other.turn_counts {
            *self.turn_counts.entry(turns).or_default() += battles;
        }
        self.lost.add(other.lost.battles, &other.lost.seeds);
        self.drawn.add(other.drawn.battles, &other.drawn.seeds);
        self.unfinished.add(other.unfinished.battles, &other.unfinished.seeds);
        self.faulted.add(other.faulted.battles, &other.faulted.seeds);
        self.plays += other.plays;
        self.changed += other.changed;
        self.cards.merge(&other.cards);
        self.campaigns.merge(other.campaigns);
        self
    }

    /// `None` for the first variant, which has no baseline.
    fn difference(&self) -> Option<Difference> {
        if self.more_wins.count == 0 {
            return None;
        }
        Some(Difference {
            win_rate: self.more_wins.mean(),
            win_rate_interval: self.more_wins.paired_rate_interval(),
            mean_hp: self.more_hp.mean(),
            mean_hp_interval: self.more_hp.mean_interval(),
            battles_changed: self.changed,
        })
    }

    pub(super) fn report(&self, label: &str) -> Report {
        let count = self.wins.count.max(1) as f64;
        let rate = self.wins.mean();

        let turns: i128 =
            self.turn_counts.iter().map(|(&turns, &battles)| i128::from(turns) * i128::from(battles)).sum();
        Report {
            label: label.to_owned(),
            battles: self.wins.count,
            wins: self.wins.sum as u64,
            losses: self.lost.battles,
            draws: self.drawn.battles,
            win_rate: rate,
            win_rate_interval: self.wins.rate_interval(),
            mean_hp: self.hp.mean(),
            sd_hp: self.hp.deviation(),
            mean_turns: turns as f64 / count,
            mean_plays: self.plays as f64 / count,
            difference: self.difference(),
            hp_histogram: self.hp_counts.clone(),
            turn_histogram: self.turn_counts.clone(),
            cards: self.cards.figures(count),
            campaign: self.campaigns.figures(),
            lost: self.lost.clone(),
            drawn: self.drawn.clone(),
            unfinished: self.unfinished.clone(),
            faulted: self.faulted.clone(),
        }
    }
}
