//! Finds the whole values of some numbers that bring a win rate nearest to a target.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwave_battle::authoring::{Definition, Project};
use cardwave_battle::{Battle, Dice, Setup, Stream};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{
    Crew, Effort, Findings, Study, StudyError, Table, Tally, fights, percent, rate_with_interval,
    spoiled_warning,
};
use crate::lab::{Parameter, Player, Version};
use crate::scenario::Lineup;

pub(super) const MOST_NUMBERS: usize = 6;
/// Each round has so many candidates, and plays this part of the full number of battles. The last is on fresh seeds.
const ROUNDS: [(usize, u64); 6] = [(128, 64), (24, 16), (16, 16), (12, 8), (8, 2), (3, 1)];
/// The rounds before this also try the neighbours of their best few.
const SETTLED: usize = 4;
const NEIGHBOURED: usize = 3;
/// Win rates this near the target count as meeting it, and the smaller change wins.
const TOLERANCE: f64 = 0.005;
const CANDIDATES_A_STEP: usize = 8;

/// A number and the values that it may take, as in `strike.damage=4..9`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct NumberRange {
    pub name: String,
    pub low: i64,
    pub high: i64,
}

impl std::str::FromStr for NumberRange {
    type Err = StudyError;

    fn from_str(text: &str) -> Result<Self, StudyError> {
        let (name, range) = text.split_once('=').ok_or(StudyError::Range)?;
        let (low, high) = range.split_once("..").ok_or(StudyError::Range)?;
        let parse = |end: &str| end.trim_start_matches('=').trim().parse().map_err(|_| StudyError::Range);
        Ok(Self { name: name.trim().to_owned(), low: parse(low)?, high: parse(high)? })
    }
}

impl NumberRange {
    fn size(&self) -> usize {
        usize::try_from(self.high.abs_diff(self.low)).unwrap_or(usize::MAX).saturating_add(1)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    pub target: f64,
    /// The values that the project has.
    pub present: IndexMap<String, i64>,
    pub tried: usize,
    /// False if all of them won as often.
    pub has_effect: bool,
    /// Whether the candidates' figures are from seeds that had no part in picking them.
    pub is_confirmed: bool,
    /// The nearest first.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub values: IndexMap<String, i64>,
    pub battles: u64,
    /// Those that met a limit or did not end.
    pub spoiled: u64,
    pub win_rate: f64,
    pub win_rate_interval: [f64; 2],
}

impl Tuning {
    pub(super) fn summary(&self) -> String {
        let Some(best) = self.candidates.first() else {
            return "The project has errors with all the values that were tried.".to_owned();
        };
        let change = |(name, value): (&String, &i64)| format!("{name}={value} (now {})", self.present[name]);
        let values = Vec::from_iter(best.values.iter().map(change)).join(", ");
        let seeds = if self.is_confirmed { "on fresh seeds" } else { "so far" };
        let nearest = format!(
            "Nearest to {}, of {} tried: {values}. That wins {} {seeds}.",
            percent(self.target),
            self.tried,
            percent(best.win_rate)
        );
        let nearest = nearest + &spoiled_warning(best.spoiled);
        let [low, high] = best.win_rate_interval;
        if self.is_confirmed && !self.has_effect {
            return format!(
                "{nearest} The win rate was the same for all, so check that these numbers take part in this fight."
            );
        }
        if self.is_confirmed && !(low - 0.02..=high + 0.02).contains(&self.target) {
            return format!("{nearest} To come nearer, widen the ranges or add a number with finer steps.");
        }
        nearest
    }

    pub(super) fn table(&self) -> Table {
        let columns = Vec::from_iter(
            self.present.keys().map(String::as_str).chain(["Win rate (95% interval)", "Battles"]),
        );
        let row = |it: &Candidate| {
            let figures = [rate_with_interval(it.win_rate, it.win_rate_interval), it.battles.to_string()];
            it.values.values().map(i64::to_string).chain(figures).collect()
        };
        Table::new("Nearest first", &columns, self.candidates.iter().map(row))
    }
}

type Values = Vec<i64>;

pub struct TuneStudy {
    project: Arc<Project>,
    definitions: Vec<Arc<Definition>>,
    lineup: Lineup,
    effort: Effort,
    target: f64,
    ranges: Vec<NumberRange>,
    parameters: Vec<Parameter>,
    round: usize,
    has_effect: bool,
    /// Those of this round that have yet to be played.
    waiting: Vec<Values>,
    /// The wins of each that could be played, on the first so many seeds.
    wins: BTreeMap<Values, Tally>,
    confirmed: BTreeMap<Values, Tally>,
}

impl TuneStudy {
    /// `target` is from 0 to 1, over every encounter unless the lineup names its enemies.
    pub fn new(
        project: Arc<Project>,
        definitions: Vec<Arc<Definition>>,
        lineup: &Lineup,
        ranges: Vec<NumberRange>,
        target: f64,
        effort: Effort,
    ) -> Result<Self, StudyError> {
        let is_repeated = |place: usize| ranges[..place].iter().any(|it| it.name == ranges[place].name);
        if !(1..=MOST_NUMBERS).contains(&ranges.len()) || (0..ranges.len()).any(is_repeated) {
            return Err(StudyError::Numbers);
        }
        if ranges.iter().any(|range| range.low > range.high) {
            return Err(StudyError::Range);
        }
        if !(0.0..=1.0).contains(&target) {
            return Err(StudyError::WinRate);
        }
        let borrowed = Vec::from_iter(definitions.iter().map(|it| &**it));
        let version = Version { project: &project, definitions: &borrowed };
        let parameters: Vec<_> =
            ranges.iter().map(|range| version.parameter(&range.name)).collect::<Result<_, _>>()?;
        let content = version.with(&[])?;
        for fight in fights(&content, lineup) {
            Battle::start(&fight.setup(&content)?, 0)?;
        }
        let waiting = first_candidates(&ranges, &parameters);
        let lineup = lineup.clone();
        Ok(Self {
            project,
            definitions,
            lineup,
            effort,
            target,
            ranges,
            parameters,
            round: 0,
            has_effect: true,
            waiting,
            wins: BTreeMap::new(),
            confirmed: BTreeMap::new(),
        })
    }

    fn is_confirming(&self) -> bool {
        self.round + 1 >= ROUNDS.len()
    }

    fn battles(&self) -> u64 {
        self.effort.battles.div_ceil(ROUNDS[self.round.min(ROUNDS.len() - 1)].1)
    }

    fn tally_of(&self, values: &Values) -> Tally {
        let all = if self.is_confirming() { &self.confirmed } else { &self.wins };
        all.get(values).copied().unwrap_or_default()
    }

    /// Plays a stretch towards this round's number of battles. `None` if the project has errors with these values.
    fn play(&self, values: &Values) -> Option<Tally> {
        let borrowed = Vec::from_iter(self.definitions.iter().map(|it| &**it));
        let version = Version { project: &self.project, definitions: &borrowed };
        let content =
            version.with(&Vec::from_iter(self.parameters.iter().zip(values.iter().copied()))).ok()?;
        let setups: Vec<Setup> =
            fights(&content, &self.lineup).iter().map(|it| it.setup(&content).ok()).collect::<Option<_>>()?;
        let mut tally = self.tally_of(values);
        let fresh = if self.is_confirming() { self.effort.battles } else { 0 };
        let mut battle = Battle::start(&setups[0], 0).ok()?;
        let mut player = Player::new(self.effort.bots);
        for index in tally.wins.count..self.battles().min(tally.wins.count + self.effort.bots.batch()) {
            let seed = self.effort.seed.wrapping_add(fresh).wrapping_add(index);
            battle.restart(&setups[(index % setups.len() as u64) as usize], seed).ok()?;
            tally.add(player.play_out(&mut battle, seed));
        }
        Some(tally)
    }

    fn nearest_first<'a>(&self, wins: &'a BTreeMap<Values, Tally>) -> Vec<(&'a Values, Tally)> {
        let miss = |tally: Tally| (tally.wins.mean() - self.target).abs().max(TOLERANCE);
        let change = |values: &Values| -> f64 {
            let all = values.iter().zip(&self.parameters).zip(&self.ranges);
            all.map(|((value, parameter), range)| {
                value.abs_diff(parameter.value) as f64 / range.size() as f64
            })
            .sum()
        };
        let mut all = Vec::from_iter(wins.iter().map(|(values, wins)| (values, *wins)));
        all.sort_by(|a, b| miss(a.1).total_cmp(&miss(b.1)).then(change(a.0).total_cmp(&change(b.0))));
        all
    }

    fn next_round(&mut self) {
        let battles = self.battles();
        if self.round == 0 && self.wins.len() > 1 {
            // Only in this round have all played the same seeds.
            self.has_effect = have_different_wins(&self.wins);
        }
        self.round += 1;
        let Some(&(count, _)) = ROUNDS.get(self.round) else { return };
        // Near the end, one that only looked good on a few battles is no longer in the running.
        let is_running = |(_, tally): &(&Values, Tally)| self.round <= SETTLED || tally.wins.count >= battles;
        let best = self.nearest_first(&self.wins).into_iter().filter(is_running).take(count);
        let mut waiting = Vec::from_iter(best.map(|(values, _)| values.clone()));
        if self.round < SETTLED {
            let near = waiting.iter().take(NEIGHBOURED).flat_map(|values| self.neighbours(values));
            waiting.extend(Vec::from_iter(near));
            waiting.sort();
            waiting.dedup();
        }
        self.waiting = waiting;
    }

    /// One step from it in each number, and a longer one that shrinks round by round.
    fn neighbours(&self, values: &Values) -> Vec<Values> {
        let mut all = Vec::new();
        for (place, range) in self.ranges.iter().enumerate() {
            let long = (range.size() >> (2 * self.round + 3)) as i64;
            for step in [-long, -1, 1, long] {
                let mut near = values.clone();
                near[place] = near[place].saturating_add(step).clamp(range.low, range.high);
                all.push(near);
            }
        }
        all
    }
}

/// All of them if they are few. Otherwise two far corners, a scattering, and as many at all distances from today's values.
fn first_candidates(ranges: &[NumberRange], parameters: &[Parameter]) -> Vec<Values> {
    let most = ROUNDS[0].0;
    let count = ranges.iter().fold(1_usize, |count, range| count.saturating_mul(range.size()));
    let mut dice = Dice::new(0, Stream::Bots);
    let candidate = |nth: usize| {
        let mut rest = nth;
        let value = |(range, parameter): (&NumberRange, &Parameter)| {
            let from_low = |offset: usize| range.low.wrapping_add_unsigned(offset as u64);
            let digit = rest % range.size();
            rest /= range.size();
            match nth {
                _ if count <= most => from_low(digit),
                0 => range.low,
                1 => range.high,
                _ if nth.is_multiple_of(2) => from_low(dice.below(range.size())),
                _ => {
                    let reach = (range.size() / 2) >> dice.below(range.size().ilog2().max(1) as usize);
                    let step = dice.below(2 * reach + 1) as i128 - reach as i128;
                    (i128::from(parameter.value) + step).clamp(range.low.into(), range.high.into()) as i64
                }
            }
        };
        ranges.iter().zip(parameters).map(value).collect()
    };
    let mut all = Vec::from_iter((0..count.min(most)).map(candidate));
    all.sort();
    all.dedup();
    all
}

fn have_different_wins(tallies: &BTreeMap<Values, Tally>) -> bool {
    let mut wins = tallies.values().map(|tally| tally.wins.sum);
    let first = wins.next();
    wins.any(|other| Some(other) != first)
}

impl Study for TuneStudy {
    fn step(&mut self, crew: Crew<'_>) -> bool {
        let batch = self.waiting.split_off(self.waiting.len().saturating_sub(CANDIDATES_A_STEP));
        let results = crew.map(&batch, |values| self.play(values));
        for (values, tally) in batch.into_iter().zip(results) {
            let Some(tally) = tally else { continue };
            if tally.wins.count < self.battles() {
                self.waiting.push(values.clone());
            }
            let totals = if self.is_confirming() { &mut self.confirmed } else { &mut self.wins };
            totals.insert(values, tally);
        }
        if self.waiting.is_empty() && self.round < ROUNDS.len() {
            self.next_round();
        }
        self.round == ROUNDS.len()
    }

    fn progress(&self) -> f64 {
        let left =
            ROUNDS.get(self.round).map_or(1.0, |round| (self.waiting.len() as f64 / round.0 as f64).min(1.0));
        (self.round as f64 + 1.0 - left) / ROUNDS.len() as f64
    }

    fn findings(&self) -> Findings {
        let named = |values: &Values| {
            self.ranges.iter().map(|it| it.name.clone()).zip(values.iter().copied()).collect()
        };
        let is_confirmed = !self.confirmed.is_empty();
        let best = self.nearest_first(if is_confirmed { &self.confirmed } else { &self.wins });
        let candidate = |(values, tally): (&Values, Tally)| Candidate {
            values: named(values),
            battles: tally.wins.count,
            spoiled: tally.spoiled,
            win_rate: tally.wins.mean(),
            win_rate_interval: tally.wins.rate_interval(),
        };
        Findings::Tuning(Tuning {
            target: self.target,
            present: named(&self.parameters.iter().map(|it| it.value).collect()),
            tried: self.wins.len(),
            has_effect: self.has_effect || have_different_wins(&self.confirmed),
            is_confirmed,
            candidates: best.into_iter().take(NEIGHBOURED).map(candidate).collect(),
        })
    }
}
