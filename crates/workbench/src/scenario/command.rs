//! Commands as data. Each prints as the line that reads back as it.

use std::fmt;

use cardwave_battle::{Awaiting, Decimal, Outcome};
use cardwave_host::naming::{Pick, Quoted, rest};
use cardwave_runtime::graph::Literal;

use super::{Lineup, Roster};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Battle(Lineup),
    Stage(Lineup),
    /// A battle with all that lasts from this one.
    Next(Lineup),
    /// A battle from a setup in JSON, as a game gives it.
    Setup {
        seed: u64,
        json: String,
    },
    /// The text of a save.
    Restore(String),
    /// The fingerprint of the content that a recording was made with.
    Content(u64),
    /// A relic or a potion, by its id.
    Gain(String),
    Use {
        potion: Pick,
        target: Option<String>,
    },
    Drop(Pick),
    /// `place` counts from 1.
    Arrange {
        item: Pick,
        place: usize,
    },
    Add {
        place: ZoneRef,
        cards: Vec<String>,
    },
    Set {
        subject: Pick,
        stat: String,
        value: i64,
    },
    Status {
        subject: Pick,
        status: String,
        stacks: i64,
    },
    Var {
        name: String,
        value: Literal,
    },
    Play {
        card: Pick,
        target: Option<String>,
    },
    Activate {
        subject: Pick,
        ability: Option<String>,
    },
    Summon {
        owner: String,
        unit: String,
        card: Option<String>,
    },
    Tag {
        subject: Pick,
        tag: String,
        has: bool,
    },
    /// An event of a game's catalogue.
    Raise {
        event: String,
        subject: Option<Pick>,
    },
    /// The unit whose side a bot plays, if any.
    Bot(Option<String>),
    End,
    /// A play, an activation, the end of a turn or an answer, which is refused unless it is this unit's to make.
    As {
        unit: String,
        input: Box<Command>,
    },
    Concede(String),
    /// With no picks, a skip.
    Choose(Vec<Pick>),
    Clock {
        manual: bool,
    },
    Tick(Decimal),
    /// While on, a command stops before its wave's first step.
    Stepping(bool),
    Step(u64),
    Hold(String),
    Release(String),
    Presenter(bool),
    Language(String),
    Save(String),
    Load(String),
    Expect(Expectation),
}

impl Command {
    /// Whether it puts a new battle in the place of any that there is.
    pub fn begins_a_battle(&self) -> bool {
        matches!(
            self,
            Self::Battle(_) | Self::Stage(_) | Self::Next(_) | Self::Setup { .. } | Self::Restore(_)
        )
    }

    /// Whether it sets a wave going, in a battle that has begun.
    pub fn begins_a_wave(&self) -> bool {
        match self {
            Self::As { input, .. } => input.begins_a_wave(),
            Self::Play { .. }
            | Self::Use { .. }
            | Self::Activate { .. }
            | Self::Raise { .. }
            | Self::End
            | Self::Concede(_) => true,
            _ => false,
        }
    }

    /// Whether it is something that a player does, and not a change made by hand.
    pub fn is_move(&self) -> bool {
        self.begins_a_wave() || matches!(self, Self::Choose(_) | Self::As { .. })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// A stat, or else a status.
    Amount {
        subject: Pick,
        name: String,
        value: i64,
    },
    Zone {
        place: ZoneRef,
        cards: Vec<String>,
    },
    Count {
        place: ZoneRef,
        count: i64,
    },
    Log(String),
    Waiting(Awaiting),
    Outcome(Option<Outcome>),
    /// A unit of the side that has won, if either has.
    Winner(Option<String>),
    /// The cards that are attached to a unit.
    Attached {
        bearer: String,
        cards: Vec<String>,
    },
    Faults(i64),
    Refused(Box<Command>),
    Var {
        name: String,
        value: String,
    },
    Turn(i64),
    Text {
        card: Pick,
        text: String,
    },
    Intent {
        unit: String,
        intent: String,
        damage: Option<i64>,
        hits: Option<i64>,
    },
    Relics(Vec<String>),
    Potions(Vec<String>),
    /// The deck that lasts.
    Deck(Vec<String>),
    /// What is for sale, each as `id:price`.
    Wares(Vec<String>),
    /// The encounter that a campaign is at, or none in camp.
    Fight(Option<String>),
    Living(Vec<String>),
    Options(Vec<String>),
    Prompt(String),
    Delayed(i64),
    /// The holder of each link, first to last.
    Chain(Vec<String>),
    Chooser(String),
    /// Every legal play and activation.
    Actions(Vec<String>),
    Tag {
        subject: Pick,
        tag: String,
        has: bool,
    },
    /// A zone, with `?` for each card that is hidden from a unit.
    Sees {
        viewer: String,
        place: ZoneRef,
        cards: Vec<String>,
    },
    /// Words that the last refusal or fault had in it.
    Reason(String),
}

/// A zone: `hand`, or another unit's as `ally1.hand`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ZoneRef {
    pub unit: Option<String>,
    pub zone: String,
}

fn spaced<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!(" {item}")).collect()
}

fn words(items: &[String]) -> String {
    spaced(items.iter().map(|item| Quoted(item)))
}

impl fmt::Display for ZoneRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(unit) = &self.unit {
            write!(f, "{unit}.")?;
        }
        f.write_str(&self.zone)
    }
}

impl fmt::Display for Lineup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let roster = |roster: &Roster| {
            let entries = roster.iter().map(|(id, n)| if *n == 1 { id.clone() } else { format!("{id}:{n}") });
            entries.collect::<Vec<_>>().join(",")
        };
        f.write_str(&words(&self.enemies))?;
        if let Some(id) = &self.encounter {
            write!(f, " encounter={id}")?;
        }
        if let Some(id) = &self.player {
            write!(f, " player={id}")?;
        }
        if !self.allies.is_empty() {
            write!(f, " allies={}", self.allies.join(","))?;
        }
        if let Some(deck) = &self.deck {
            write!(f, " deck={}", roster(deck))?;
        }
        if let Some(deck) = &self.enemy_deck {
            write!(f, " enemy_deck={}", roster(deck))?;
        }
        if let Some(hp) = self.hp {
            write!(f, " hp={hp}")?;
        }
        if let Some(max_hp) = self.max_hp {
            write!(f, " max_hp={max_hp}")?;
        }
        for (option, ids) in [("relics", &self.relics), ("potions", &self.potions)] {
            if !ids.is_empty() {
                write!(f, " {option}={}", ids.join(","))?;
            }
        }
        if !self.statuses.is_empty() {
            write!(f, " statuses={}", roster(&self.statuses))?;
        }
        if self.seed != 0 {
            write!(f, " seed={}", self.seed)?;
        }
        Ok(())
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Battle(lineup @ Lineup { campaign: Some(id), .. }) => {
                write!(f, "campaign {}{lineup}", Quoted(id))
            }
            Self::Battle(lineup) => write!(f, "battle{lineup}"),
            Self::Next(lineup) => write!(f, "next{lineup}"),
            Self::Setup { seed, json } => write!(f, "setup {seed} {json}"),
            Self::Restore(save) => write!(f, "restore {}", Quoted(save)),
            Self::Content(fingerprint) => write!(f, "content {fingerprint}"),
            Self::Gain(id) => write!(f, "gain {}", Quoted(id)),
            Self::Use { potion, target } => write!(f, "use {potion}{}", spaced(target)),
            Self::Drop(potion) => write!(f, "drop {potion}"),
            Self::Arrange { item, place } => write!(f, "arrange {item} {place}"),
            Self::Stage(lineup) => write!(f, "stage{lineup}"),
            Self::Add { place, cards } => write!(f, "add {place}{}", words(cards)),
            Self::Set { subject, stat, value } => write!(f, "set {subject} {stat} {value}"),
            Self::Status { subject, status, stacks } => write!(f, "status {subject} {status} {stacks}"),
            Self::Var { name, value } => write!(f, "var {} {value}", Quoted(name)),
            Self::Play { card, target } => write!(f, "play {card}{}", spaced(target)),
            Self::Activate { subject, ability } => {
                write!(f, "activate {subject}{}", words(ability.as_slice()))
            }
            Self::Summon { owner, unit, card } => write!(f, "summon {owner} {unit}{}", spaced(card)),
            Self::Tag { subject, tag, has } => {
                write!(f, "tag {subject} {} {}", Quoted(tag), word_for(SWITCH, has))
            }
            Self::Raise { event, subject } => write!(f, "raise {event}{}", spaced(subject)),
            Self::Bot(unit) => write!(f, "bot {}", unit.as_deref().unwrap_or("off")),
            Self::End => write!(f, "end"),
            Self::As { unit, input } => write!(f, "as {unit} {input}"),
            Self::Concede(unit) => write!(f, "concede {unit}"),
            Self::Choose(picks) if picks.is_empty() => write!(f, "skip"),
            Self::Choose(picks) => write!(f, "choose{}", spaced(picks)),
            Self::Clock { manual } => write!(f, "clock {}", if *manual { "manual" } else { "auto" }),
            Self::Stepping(on) => write!(f, "stepping {}", if *on { "on" } else { "off" }),
            Self::Step(steps) => write!(f, "step {steps}"),
            Self::Tick(seconds) => write!(f, "tick {seconds}"),
            Self::Hold(gate) => write!(f, "hold{}", rest(gate)),
            Self::Release(gate) => write!(f, "release{}", rest(gate)),
            Self::Presenter(on) => write!(f, "presenter {}", if *on { "on" } else { "off" }),
            Self::Language(tag) => write!(f, "language {tag}"),
            Self::Save(file) => write!(f, "save{}", rest(file)),
            Self::Load(file) => write!(f, "load{}", rest(file)),
            Self::Expect(expectation) => write!(f, "expect {expectation}"),
        }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Amount { subject, name, value } => write!(f, "{subject} {name} {value}"),
            Self::Zone { place, cards } => write!(f, "zone {place}{}", words(cards)),
            Self::Count { place, count } => write!(f, "count {place} {count}"),
            Self::Log(lines) => write!(f, "log{}", rest(lines)),
            Self::Waiting(awaiting) => write!(f, "waiting {}", word_for(WAITS, awaiting)),
            Self::Outcome(outcome) => write!(f, "outcome {}", word_for(OUTCOMES, outcome)),
            Self::Winner(unit) => write!(f, "winner {}", unit.as_deref().unwrap_or("none")),
            Self::Attached { bearer, cards } => write!(f, "attached {bearer}{}", words(cards)),
            Self::Faults(count) => write!(f, "faults {count}"),
            Self::Refused(command) => write!(f, "refused {command}"),
            Self::Var { name, value } => write!(f, "var {}{}", Quoted(name), rest(value)),
            Self::Turn(turn) => write!(f, "turn {turn}"),
            Self::Text { card, text } => write!(f, "text {card}{}", rest(text)),
            Self::Intent { unit, intent, damage, hits } => {
                write!(f, "intent {unit} {intent}{}{}", spaced(damage), spaced(hits))
            }
            Self::Relics(relics) => write!(f, "relics{}", words(relics)),
            Self::Potions(potions) => write!(f, "potions{}", words(potions)),
            Self::Deck(cards) => write!(f, "deck{}", words(cards)),
            Self::Wares(wares) => write!(f, "wares{}", words(wares)),
            Self::Fight(encounter) => write!(f, "fight {}", encounter.as_deref().unwrap_or("none")),
            Self::Living(units) => write!(f, "living{}", words(units)),
            Self::Options(options) => write!(f, "options{}", words(options)),
            Self::Prompt(prompt) => write!(f, "prompt{}", rest(prompt)),
            Self::Chain(holders) => write!(f, "chain{}", words(holders)),
            Self::Chooser(unit) => write!(f, "chooser {unit}"),
            Self::Actions(actions) => write!(f, "actions{}", words(actions)),
            Self::Tag { subject, tag, has } => {
                write!(f, "tag {subject} {} {}", Quoted(tag), word_for(SWITCH, has))
            }
            Self::Sees { viewer, place, cards } => write!(f, "sees {viewer} {place}{}", words(cards)),
            Self::Delayed(count) => write!(f, "delayed {count}"),
            Self::Reason(text) => write!(f, "reason{}", rest(text)),
        }
    }
}

pub(super) const SWITCH: &[(&str, bool)] = &[("on", true), ("off", false)];

pub(super) const WAITS: &[(&str, Awaiting)] = &[
    ("nothing", Awaiting::Input),
    ("choice", Awaiting::Choice),
    ("timer", Awaiting::Timer),
    ("gate", Awaiting::Gate),
    ("step", Awaiting::Steps),
];

pub(super) const OUTCOMES: &[(&str, Option<Outcome>)] = &[
    ("none", None),
    ("win", Some(Outcome::Win)),
    ("loss", Some(Outcome::Loss)),
    ("draw", Some(Outcome::Draw)),
    ("fault", Some(Outcome::Fault)),
];

pub(super) fn word_for<T: PartialEq>(words: &[(&'static str, T)], value: &T) -> &'static str {
    words.iter().find(|(_, meaning)| meaning == value).map_or("unknown", |(word, _)| word)
}
