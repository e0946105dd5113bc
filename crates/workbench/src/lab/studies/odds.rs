//! The player's chance to win after each input of a battle.

use std::sync::{Mutex, PoisonError};

use cardwave_battle::Battle;
use serde::{Deserialize, Serialize};

use super::{
    Crew, Effort, Findings, Study, StudyError, Table, Tally, percent, rate_with_interval, spoiled_warning,
};
use crate::debugger::{History, Moment};
use crate::lab::Player;

/// A longer battle is judged at evenly spaced inputs.
const MOST_POINTS: usize = 200;
const POINTS_A_STEP: usize = 16;
/// Of each point, before the next is come to, so that the whole curve is soon there in the rough.
const BATTLES_A_ROUND: u64 = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OddsReport {
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The line that led here.
    pub input: String,
    pub turn: i64,
    #[serde(skip)]
    pub moment: Moment,
    pub battles: u64,
    /// Those that met a limit or did not end.
    pub spoiled: u64,
    pub win_rate: f64,
    pub win_rate_interval: [f64; 2],
}

impl OddsReport {
    /// The point that the chance fell furthest to, with the one before it. `None` if every fall may be noise.
    pub fn worst_fall(&self) -> Option<[&Point; 2]> {
        let fall = |[before, after]: &[&Point; 2]| before.win_rate - after.win_rate;
        let pairs = self.points.array_windows().map(|[before, after]| [before, after]);
        let is_clear =
            |[before, after]: &[&Point; 2]| before.win_rate_interval[0] > after.win_rate_interval[1];
        pairs.filter(is_clear).max_by(|a, b| fall(a).total_cmp(&fall(b)))
    }

    pub(super) fn summary(&self) -> String {
        self.verdict() + &spoiled_warning(self.points.iter().map(|it| it.spoiled).sum())
    }

    fn verdict(&self) -> String {
        let Some([before, after]) = self.worst_fall() else {
            return "No one input clearly lowers the chance to win.".to_owned();
        };
        let [from, to] = [before.win_rate, after.win_rate].map(percent);
        format!(
            "The chance to win falls most at `{}` in turn {}, from {from} to {to}.",
            after.input, before.turn
        )
    }

    pub(super) fn table(&self) -> Table {
        let row = |it: &Point| {
            let bar = "█".repeat((20.0 * it.win_rate).round() as usize);
            vec![
                it.input.chars().take(40).collect(),
                it.turn.to_string(),
                rate_with_interval(it.win_rate, it.win_rate_interval),
                bar,
            ]
        };
        Table::new(
            "After each input",
            &["Input", "Turn", "Chance (95% interval)", ""],
            self.points.iter().map(row),
        )
    }
}

struct Position {
    input: String,
    moment: Moment,
    turn: i64,
    /// A battle is for one thread at a time.
    battle: Mutex<Battle>,
    tally: Tally,
}

pub struct OddsStudy {
    effort: Effort,
    positions: Vec<Position>,
    next: usize,
}

impl OddsStudy {
    pub fn new(mut history: History, effort: Effort) -> Result<Self, StudyError> {
        let inputs = history.inputs().to_vec();
        let stride = inputs.len().div_ceil(MOST_POINTS);
        let mut positions = Vec::new();
        for (place, recorded) in inputs.iter().enumerate() {
            let next = inputs.get(place + 1);
            if place % stride == 0 || next.is_none() {
                let moment = next.map_or(history.end(), |next| next.moment.before());
                history.seek(moment);
                let input = recorded.input.to_string();
                positions.extend(history.battle().cloned().map(|battle| Position {
                    input,
                    moment,
                    turn: battle.turn(),
                    battle: battle.into(),
                    tally: Tally::default(),
                }));
            }
        }
        if positions.is_empty() { Err(StudyError::NoBattle) } else { Ok(Self { effort, positions, next: 0 }) }
    }

    /// Each battle goes on from a copy that knows only what the player did.
    fn play(&self, position: &Position) -> Tally {
        let mut tally = position.tally;
        let mut player = Player::new(self.effort.bots);
        let start = position.battle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut battle = start.clone();
        for index in tally.wins.count
            ..(tally.wins.count + BATTLES_A_ROUND.min(self.effort.bots.batch())).min(self.effort.battles)
        {
            let seed = self.effort.seed.wrapping_add(index);
            battle.clone_from(&start);
            battle.forget_all_secrets(battle.player(), seed);
            // The bot's dice must not be those that dealt.
            tally.add(player.play_out(&mut battle, seed.rotate_left(32) ^ 1));
        }
        tally
    }
}

impl Study for OddsStudy {
    fn step(&mut self, crew: Crew<'_>) -> bool {
        let places = self.next..(self.next + POINTS_A_STEP).min(self.positions.len());
        let results = crew.map(&self.positions[places.clone()], |position| self.play(position));
        self.next = places.end % self.positions.len();
        for (position, tally) in self.positions[places].iter_mut().zip(results) {
            position.tally = tally;
        }
        self.positions.iter().all(|position| position.tally.wins.count >= self.effort.battles)
    }

    fn progress(&self) -> f64 {
        let played: u64 = self.positions.iter().map(|position| position.tally.wins.count).sum();
        played as f64 / self.effort.battles as f64 / self.positions.len() as f64
    }

    fn findings(&self) -> Findings {
        let point = |it: &Position| Point {
            input: it.input.clone(),
            turn: it.turn,
            moment: it.moment,
            battles: it.tally.wins.count,
            spoiled: it.tally.spoiled,
            win_rate: it.tally.wins.mean(),
            win_rate_interval: it.tally.wins.rate_interval(),
        };
        Findings::Odds(OddsReport {
            points: self.positions.iter().filter(|it| it.tally.wins.count > 0).map(point).collect(),
        })
    }
}
