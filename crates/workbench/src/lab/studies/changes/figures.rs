//! All that a player could notice of a battle, without ids, so that a rename is no difference.

use cardwave_battle::{Battle, Entity, Outcome, Value};

use crate::scenario::{Expectation, Pick, ZoneRef, describe_value, display_name, lookup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Subject {
    Outcome,
    Faults,
    Turn,
    Units,
    Stat(Entity, &'static str),
    /// By its place among the definition's own.
    OwnStat(Entity, usize),
    Statuses(Entity),
    Intent(Entity),
    /// By its place among the content's.
    Zone(Entity, usize),
    Options,
    Actions,
    Items,
    /// By its place among those that last.
    Variable(usize),
}

/// Each subject with its figures, in an order that puts causes before their effects.
#[derive(Default, PartialEq)]
struct Figures {
    subjects: Vec<(Subject, usize)>,
    values: Vec<i64>,
}

fn number(entity: Entity) -> i64 {
    entity.index() as i64
}

fn of_value(value: &Value) -> i64 {
    match value {
        Value::Int(value) => *value,
        Value::Bool(value) => (*value).into(),
        Value::Float(value) => value.millionths(),
        Value::Entity(entity) => number(*entity),
        Value::List(items) => items.len() as i64,
        _ => 0,
    }
}

impl Figures {
    fn add(&mut self, subject: Subject, values: impl IntoIterator<Item = i64>) {
        self.values.extend(values);
        self.subjects.push((subject, self.values.len()));
    }

    fn of(battle: &Battle) -> Self {
        let mut all = Self::default();
        let zones = battle.content();
        all.add(Subject::Faults, [battle.faults() as i64]);
        all.add(Subject::Units, battle.units().map(|unit| unit.side() as i64));
        for unit in battle.units() {
            let entity = unit.entity();
            for (stat, value) in [
                ("hp", unit.hp()),
                ("max_hp", unit.max_hp()),
                ("block", unit.block()),
                ("energy", unit.energy()),
            ] {
                all.add(Subject::Stat(entity, stat), [value]);
            }
            for (place, (_, value)) in unit.own_stats().enumerate() {
                all.add(Subject::OwnStat(entity, place), [value]);
            }
            all.add(Subject::Statuses(entity), battle.statuses(entity).map(|status| status.stacks()));
            all.add(
                Subject::Intent(entity),
                unit.intent().iter().flat_map(|it| [it.damage.unwrap_or(0), it.hits]),
            );
            for (place, zone) in zones.zones().enumerate() {
                let cards = unit.zone(zone).unwrap_or_default().iter().filter_map(|&card| battle.card(card));
                all.add(
                    Subject::Zone(entity, place),
                    cards.flat_map(|card| [number(card.entity()), card.upgrades()]),
                );
            }
        }
        let items = battle.relics().chain(battle.potions());
        all.add(Subject::Items, items.map(|item| item.counter().unwrap_or(-1)));
        let lasting = battle.variables(None).into_iter().filter(|it| it.is_lasting);
        for (place, variable) in lasting.enumerate() {
            all.add(Subject::Variable(place), [of_value(&variable.value)]);
        }
        all.add(Subject::Outcome, battle.outcome().map(|outcome| outcome as i64));
        all.add(Subject::Turn, [battle.turn()]);
        all.add(
            Subject::Options,
            battle.choice().iter().flat_map(|choice| choice.options()).map(|it| of_value(&it)),
        );
        let mut cards = Vec::new();
        let mut abilities = Vec::new();
        battle.playable(&mut cards);
        battle.activatable(&mut abilities);
        all.add(Subject::Actions, cards.into_iter().chain(abilities.into_iter().map(|it| it.0)).map(number));
        all
    }

    fn each(&self) -> impl Iterator<Item = (Subject, &[i64])> {
        let starts = [0].into_iter().chain(self.subjects.iter().map(|it| it.1));
        self.subjects.iter().zip(starts).map(|(&(subject, end), start)| (subject, &self.values[start..end]))
    }
}

/// The first thing that differs between two battles.
pub(super) struct Difference {
    /// Such as "Brute's hp is 74, and was 76".
    pub(super) words: String,
    /// What holds in the new one.
    pub(super) expectation: Option<Expectation>,
}

impl Difference {
    pub(super) fn between(old: &Battle, new: &Battle) -> Option<Self> {
        let figures = [old, new].map(Figures::of);
        let ((subject, _), _) = figures[0].each().zip(figures[1].each()).find(|(a, b)| a != b)?;
        let (what, now, expectation) = tell(new, subject);
        let (_, before, was_expected) = tell(old, subject);
        let change = match (&was_expected, &expectation) {
            (Some(Expectation::Zone { cards: old, .. }), Some(Expectation::Zone { cards: new, .. })) => {
                exchange(old, new)
            }
            _ => None,
        };
        let change = change.unwrap_or_else(|| format!("{now}, and was {before}"));
        Some(Self { words: format!("{what}: {change}"), expectation })
    }
}

/// The cards that a zone has and did not have, and the other way round. `None` if only their order differs.
fn exchange(old: &[String], new: &[String]) -> Option<String> {
    let mut lost = old.to_vec();
    let mut gained = Vec::new();
    for card in new {
        match lost.iter().position(|old| old == card) {
            Some(place) => _ = lost.remove(place),
            None => gained.push(card.clone()),
        }
    }
    match (&gained[..], &lost[..]) {
        ([], []) => None,
        (_, []) => Some(format!("now also has {}", gained.join(", "))),
        ([], _) => Some(format!("no longer has {}", lost.join(", "))),
        _ => Some(format!("has {} in place of {}", gained.join(", "), lost.join(", "))),
    }
}

fn listed(items: &[String]) -> String {
    if items.is_empty() { "none".to_owned() } else { items.join(" ") }
}

/// What a subject is called, how it stands, and the line that expects that.
fn tell(battle: &Battle, subject: Subject) -> (String, String, Option<Expectation>) {
    let of = |unit, what: &str| {
        format!("{}'s {}", display_name(battle, unit), what.replace("hp", "HP").replace('_', " "))
    };
    let amount = |unit, name: &str, value: i64| {
        let subject = Pick::named(&battle.label(unit));
        (
            of(unit, name),
            value.to_string(),
            Some(Expectation::Amount { subject, name: name.to_owned(), value }),
        )
    };
    let plain = |what: &str, now: String, expectation| (what.to_owned(), now, expectation);
    match subject {
        Subject::Stat(unit, stat) => {
            amount(unit, stat, battle.unit(unit).and_then(|it| it.stat(stat)).unwrap_or(0))
        }
        Subject::OwnStat(unit, place) => {
            let (name, value) =
                battle.unit(unit).and_then(|it| it.own_stats().nth(place)).unwrap_or(("stats", 0));
            amount(unit, name, value)
        }
        Subject::Statuses(unit) => {
            let all = Vec::from_iter(battle.statuses(unit).map(|it| format!("{}:{}", it.id(), it.stacks())));
            let last = battle.statuses(unit).last().map(|it| it.id());
            let expectation =
                last.and_then(|id| amount(unit, id, crate::scenario::amount(battle, unit, id).ok()?).2);
            (of(unit, "statuses"), listed(&all), expectation)
        }
        Subject::Intent(unit) => {
            let intent = battle.unit(unit).and_then(|it| it.intent());
            let now = intent
                .as_ref()
                .map_or("none".to_owned(), |it| format!("{} × {}", it.damage.unwrap_or(0), it.hits));
            let label = battle.label(unit);
            let expectation = intent.map(|it| Expectation::Intent {
                unit: label,
                intent: it.id.to_owned(),
                damage: it.damage,
                hits: it.damage.map(|_| it.hits),
            });
            (of(unit, "intent"), now, expectation)
        }
        Subject::Zone(unit, place) => {
            let zone = battle.content().zones().nth(place).unwrap_or_default().to_owned();
            let cards =
                lookup::labels(battle, battle.unit(unit).and_then(|it| it.zone(&zone)).unwrap_or_default());
            let place = ZoneRef { unit: Some(battle.label(unit)), zone };
            (of(unit, &place.zone), listed(&cards), Some(Expectation::Zone { place, cards }))
        }
        Subject::Outcome => {
            let word = |outcome: Outcome| format!("{outcome:?}").to_lowercase();
            plain(
                "The outcome",
                battle.outcome().map_or("undecided".to_owned(), word),
                Some(Expectation::Outcome(battle.outcome())),
            )
        }
        Subject::Faults => plain("Faults", battle.faults().to_string(), None),
        Subject::Turn => plain("The turn", battle.turn().to_string(), Some(Expectation::Turn(battle.turn()))),
        Subject::Units => plain("The units", battle.units().count().to_string(), None),
        Subject::Options => {
            let choice = battle.choice();
            let options = choice.iter().flat_map(|choice| choice.options());
            plain("The options", listed(&Vec::from_iter(options.map(|it| describe_value(battle, &it)))), None)
        }
        Subject::Actions => {
            let actions = lookup::actions(battle);
            plain("What can be played", listed(&actions), Some(Expectation::Actions(actions)))
        }
        Subject::Items => {
            let item =
                |it: cardwave_battle::ItemView<'_>| format!("{}:{}", it.id(), it.counter().unwrap_or(0));
            plain(
                "Relics and potions",
                listed(&Vec::from_iter(battle.relics().chain(battle.potions()).map(item))),
                None,
            )
        }
        Subject::Variable(place) => {
            let variable = battle.variables(None).into_iter().filter(|it| it.is_lasting).nth(place);
            let name = variable.as_ref().map_or("A variable", |it| it.name).to_owned();
            let value = variable.map_or("none".to_owned(), |it| describe_value(battle, &it.value));
            (name.clone(), value.clone(), Some(Expectation::Var { name, value }))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_changed_zone_is_told_by_the_cards_that_moved() {
        let cards = |labels: &str| Vec::from_iter(labels.split_whitespace().map(str::to_owned));
        let exchange = |old, new| super::exchange(&cards(old), &cards(new));
        assert_eq!(exchange("a b", "b a a").unwrap(), "now also has a");
        assert_eq!(exchange("a b", "").unwrap(), "no longer has a, b");
        assert_eq!(exchange("a b", "a b+").unwrap(), "has b+ in place of b");
        assert_eq!(exchange("a b", "b a"), None);
    }
}
