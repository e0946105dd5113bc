//! Questions that take many battles to answer. Each is worked a step at a time, and has its findings at any step.

mod changes;
mod hunt;
mod odds;
mod ranking;
mod tuning;

use cardwave_battle::{Battle, Content, DefinitionKind, Setup, SetupError};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use changes::{ChangeReport, ChangeStudy};
pub use hunt::{Find, Flaw, Hunt, HuntReport};
pub use odds::{OddsReport, OddsStudy, Point};
pub use ranking::{Pair, RankStudy, Ranking, Worth};
pub use tuning::{NumberRange, TuneStudy, Tuning};

use super::moments::Moments;
use super::{Bots, Ending, Played, SweepError};
use crate::platform::Tasks;
use crate::scenario::{Command, Lineup, Roster, lookup};

pub trait Study: Send {
    /// Does a short stretch of work. True once there is no more. The findings do not depend on the crew.
    fn step(&mut self, crew: Crew<'_>) -> bool;

    /// From 0 to 1.
    fn progress(&self) -> f64;

    /// All that is known so far.
    fn findings(&self) -> Findings;
}

/// The threads that a study may use.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    pub tasks: &'a dyn Tasks,
    /// One for each core, if none.
    pub threads: Option<usize>,
}

impl Crew<'_> {
    fn map<T: Sync, U: Send>(self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
        self.tasks.map(self.threads.unwrap_or_else(|| self.tasks.cores()), items, work)
    }
}

/// How many battles give each figure, and who plays them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Effort {
    pub bots: Bots,
    pub battles: u64,
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Number(#[from] SweepError),
    #[error("a number is varied as in strike.damage=4..9, with its lowest value first")]
    Range,
    #[error("vary from 1 to {} different numbers", tuning::MOST_NUMBERS)]
    Numbers,
    #[error("the win rate must be from 0 to 100")]
    WinRate,
    #[error("the project has no cards")]
    NoCards,
    #[error("no battle has begun")]
    NoBattle,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Findings {
    Ranking(Ranking),
    Hunt(HuntReport),
    Changes(ChangeReport),
    Tuning(Tuning),
    Odds(OddsReport),
}

/// Figures for a person to read.
pub struct Table {
    pub title: &'static str,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    fn new(title: &'static str, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            title,
            columns: columns.iter().map(|&it| it.to_owned()).collect(),
            rows: rows.into_iter().collect(),
        }
    }
}

impl Findings {
    /// What was found, and how hard it looked, in a sentence or two.
    pub fn summary(&self) -> String {
        match self {
            Self::Ranking(it) => it.summary(),
            Self::Hunt(it) => it.summary(),
            Self::Changes(it) => it.summary(),
            Self::Tuning(it) => it.summary(),
            Self::Odds(it) => it.summary(),
        }
    }

    pub fn tables(&self) -> Vec<Table> {
        let tables = match self {
            Self::Ranking(it) => it.tables(),
            Self::Tuning(it) => vec![it.table()],
            Self::Odds(it) => vec![it.table()],
            Self::Hunt(_) | Self::Changes(_) => Vec::new(),
        };
        tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
    }

    /// Each with a title.
    pub fn scenarios(&self) -> Vec<(String, &str)> {
        match self {
            Self::Hunt(it) => it.finds.iter().map(|find| (find.title(), &*find.scenario)).collect(),
            Self::Changes(it) => Vec::from_iter(it.difference.clone().zip(it.scenario.as_deref())),
            _ => Vec::new(),
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// A row for each item of the findings' lists, with the columns of the JSON.
    pub fn csv(&self) -> String {
        let rows = match self {
            Self::Ranking(it) => [cells_of(&it.worths), cells_of(&it.pairs)].concat(),
            Self::Hunt(it) => cells_of(&it.finds),
            Self::Changes(it) => cells_of(&[it]),
            Self::Tuning(it) => cells_of(&it.candidates),
            Self::Odds(it) => cells_of(&it.points),
        };
        let mut columns: Vec<&String> = Vec::new();
        for (name, _) in rows.iter().flatten() {
            if !columns.contains(&name) {
                columns.push(name);
            }
        }
        let mut out = csv::Writer::from_writer(Vec::new());
        // Writing to memory cannot fail.
        if !columns.is_empty() {
            out.write_record(&columns).ok();
        }
        for row in &rows {
            let cell = |column: &&String| row.iter().find(|(name, _)| name == *column).map_or("", |it| &it.1);
            out.write_record(columns.iter().map(cell)).ok();
        }
        String::from_utf8_lossy(&out.into_inner().unwrap_or_default()).into_owned()
    }
}

type Cells = Vec<(String, String)>;

fn cells_of(items: &[impl Serialize]) -> Vec<Cells> {
    let of_item = |item| {
        let mut cells = Vec::new();
        // By way of text, since a `Value` would sort the fields.
        let fields =
            serde_json::to_string(item).and_then(|text| serde_json::from_str::<IndexMap<_, _>>(&text));
        add_cells(&fields.unwrap_or_default(), &mut cells);
        cells
    };
    items.iter().map(of_item).collect()
}

fn add_cells<'a>(fields: impl IntoIterator<Item = (&'a String, &'a Value)>, cells: &mut Cells) {
    let plain = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(words) => super::output::text(words),
        other => other.to_string(),
    };
    for (name, value) in fields {
        match (value, name.strip_suffix("_interval")) {
            (Value::Object(inner), _) => add_cells(inner, cells),
            (Value::Array(ends), Some(stem)) => {
                cells.extend(
                    ["low", "high"].iter().zip(ends).map(|(end, it)| (format!("{stem}_{end}"), plain(it))),
                );
            }
            (Value::Array(items), None) => {
                cells.push((name.clone(), Vec::from_iter(items.iter().map(plain)).join(", ")))
            }
            _ => cells.push((name.clone(), plain(value))),
        }
    }
}

/// A card or a relic.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Piece {
    kind: DefinitionKind,
    id: String,
    name: String,
    can_upgrade: bool,
}

impl Piece {
    fn all(content: &Content) -> Result<Vec<Self>, StudyError> {
        let mut pieces = Vec::new();
        for kind in [DefinitionKind::Card, DefinitionKind::Relic] {
            for id in content.ids(kind) {
                pieces.push(Self {
                    kind,
                    id: id.to_owned(),
                    name: content.title(kind, id).unwrap_or(id).to_owned(),
                    can_upgrade: kind == DefinitionKind::Card && can_upgrade(content, id),
                });
            }
        }
        if pieces.is_empty() { Err(StudyError::NoCards) } else { Ok(pieces) }
    }

    fn is_card(&self) -> bool {
        self.kind == DefinitionKind::Card
    }
}

/// The lineup itself if it says whom to fight, and otherwise one for each encounter, or for the dummy.
fn fights(content: &Content, lineup: &Lineup) -> Vec<Lineup> {
    if lineup.encounter.is_some() || lineup.campaign.is_some() || !lineup.enemies.is_empty() {
        return vec![lineup.clone()];
    }
    let against = |id: &str| Lineup { encounter: Some(id.to_owned()), ..lineup.clone() };
    let all = Vec::from_iter(content.ids(DefinitionKind::Encounter).map(against));
    if all.is_empty() { vec![against_dummy(lineup.clone())] } else { all }
}

fn can_upgrade(content: &Content, card: &str) -> bool {
    Setup::new(content).add_cards(&format!("{card}+"), 1).is_ok()
}

fn against_dummy(lineup: Lineup) -> Lineup {
    Lineup { enemies: vec!["dummy".to_owned()], ..lineup }
}

/// The cards that the player starts a lineup with.
fn deck_of(content: &Content, lineup: &Lineup) -> Result<Roster, SetupError> {
    let battle = Battle::start(&lineup.setup(content)?, 0)?;
    let cards = battle.unit(battle.player()).and_then(|player| player.zone("deck")).unwrap_or_default();
    let mut roster = Roster::new();
    for label in lookup::labels(&battle, cards) {
        match roster.last_mut().filter(|(last, _)| *last == label) {
            Some((_, count)) => *count += 1,
            None => roster.push((label, 1)),
        }
    }
    Ok(roster)
}

fn lines(commands: &[Command]) -> String {
    commands.iter().map(|command| format!("{command}\n")).collect()
}

/// A comment of a scenario, which a name with a line break in it must not leave.
fn comment(words: &str) -> String {
    format!("# {}\n", words.replace(['\r', '\n'], " "))
}

/// How many battles were won, and how many were spoiled.
#[derive(Clone, Copy, Default)]
struct Tally {
    wins: Moments,
    spoiled: u64,
}

impl Tally {
    fn add(&mut self, played: Played) {
        self.wins.add((played.ending == Ending::Win).into());
        self.spoiled += u64::from(played.is_spoiled());
    }
}

/// A sentence to add to a summary, if there were any.
fn spoiled_warning(battles: u64) -> String {
    if battles == 0 {
        String::new()
    } else {
        format!(" {battles} of the battles met a limit or did not end.")
    }
}

fn percent(rate: f64) -> String {
    format!("{:.1}%", 100.0 * rate)
}

fn rate_with_interval(rate: f64, [low, high]: [f64; 2]) -> String {
    format!("{} ({:.1} to {:.1})", percent(rate), 100.0 * low, 100.0 * high)
}
