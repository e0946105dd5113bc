//! Every place where a definition or a scenario names something. Finding uses, renaming and patching all walk these.

use cardwave_battle::DefinitionKind::{self, Campaign, Card, Encounter, Potion, Relic, Status, Unit};
use cardwave_battle::authoring::{Definition, Project};
use cardwave_runtime::graph::Literal;
use cardwave_runtime::{Checked, Graph, Type, VARIABLE};
use indexmap::IndexMap;

use crate::scenario::{Command, Expectation, Lineup};
use crate::words::rename_in_text;

pub(super) const STAT: &str = "stat";
pub(super) const MOVE: &str = "move";
pub(super) const NUMBER: &str = "number";
pub(super) const ZONE: &str = "zone";
pub(super) const TAG: &str = "tag";
/// A custom field. Graphs name it with a value, as in `rarity: rare`.
pub(super) const FIELD: &str = "field";

/// Where a name stands. A word that could be of several kinds is mentioned as each.
pub(super) struct Mention<'a> {
    pub(super) kind: &'a str,
    pub(super) node: Option<&'a str>,
    /// The node's title, or the field.
    pub(super) place: &'a str,
}

/// Shows each name to a function that may change it. A card's name comes without its pluses, and a field's
/// without its value.
pub(super) struct Mentions<'a>(pub(super) &'a mut dyn FnMut(&Mention<'_>, &mut String));

impl Mentions<'_> {
    fn one(&mut self, mention: &Mention<'_>, name: &mut String) {
        let end = if mention.kind == FIELD { name.find(':') } else { Some(name.trim_end_matches('+').len()) };
        let rest = name.split_off(end.unwrap_or(name.len()));
        (self.0)(mention, name);
        name.push_str(&rest);
    }

    fn field<'n>(&mut self, kind: &str, place: &str, names: impl IntoIterator<Item = &'n mut String>) {
        for name in names {
            self.one(&Mention { kind, node: None, place }, name);
        }
    }

    fn ids<'n>(&mut self, kind: DefinitionKind, place: &str, ids: impl IntoIterator<Item = &'n mut String>) {
        self.field(kind.as_str(), place, ids);
    }

    pub(super) fn keys<T>(&mut self, kind: &str, place: &str, map: &mut IndexMap<String, T>) {
        let mut entries: Vec<_> = std::mem::take(map).into_iter().collect();
        self.field(kind, place, entries.iter_mut().map(|entry| &mut entry.0));
        *map = entries.into_iter().collect();
    }

    fn formula(&mut self, owner: &str, formula: &mut String) {
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let characters: Vec<_> = formula.chars().collect();
        let mut words =
            Vec::from_iter(characters.chunk_by(|a, b| is_word(*a) && is_word(*b)).map(String::from_iter));
        for kind in [Status.as_str(), VARIABLE, STAT] {
            self.field(kind, &format!("the formula of {owner}"), &mut words);
        }
        *formula = words.concat();
    }

    /// What a text refers to, and its figures, which are of `figure_kind`.
    fn text(&mut self, figure_kind: &str, text: &mut String) {
        *text = rename_in_text(text, &mut |kind, name| {
            let mut name = name.to_owned();
            self.field(kind.unwrap_or(figure_kind), "text", [&mut name]);
            name
        });
    }

    /// Those outside its graph.
    pub(super) fn in_fields(&mut self, definition: &mut Definition) {
        self.field(VARIABLE, "lasting", definition.lasting_mut());
        self.field(STAT, "lasting", definition.lasting_mut());
        self.keys(FIELD, "fields", definition.fields_mut());
        match definition {
            Definition::Card(card) => {
                self.text(NUMBER, &mut card.text);
                self.text(NUMBER, &mut card.upgraded_text);
                self.field(TAG, "tags", card.tags.iter_mut().chain(card.upgraded_tags.iter_mut().flatten()));
                for (name, number) in &mut card.numbers {
                    self.formula(name, &mut number.formula);
                }
            }
            Definition::Status(status) => self.text(VARIABLE, &mut status.text),
            Definition::Potion(potion) => self.text(VARIABLE, &mut potion.text),
            Definition::Relic(relic) => {
                self.text(VARIABLE, &mut relic.text);
                self.field(VARIABLE, "counter", [&mut relic.counter]);
            }
            Definition::Unit(unit) => {
                self.text(VARIABLE, &mut unit.text);
                self.keys(Status.as_str(), "starting statuses", &mut unit.statuses);
                self.keys(Card.as_str(), "deck", &mut unit.deck);
                for (name, shown) in &mut unit.moves {
                    self.text(NUMBER, &mut shown.text);
                    self.formula(name, &mut shown.damage_formula);
                    self.formula(name, &mut shown.hits_formula);
                }
            }
            Definition::Encounter(encounter) => {
                let groups = encounter.random_enemies.iter_mut().flat_map(|pick| &mut pick.from);
                self.ids(Unit, "enemies", &mut encounter.enemies);
                self.ids(Unit, "random enemies", groups.flat_map(|group| &mut group.units));
                self.ids(Unit, "player", [&mut encounter.player]);
                self.ids(Unit, "allies", &mut encounter.allies);
                self.keys(Card.as_str(), "deck", &mut encounter.deck);
                self.keys(Card.as_str(), "enemy deck", &mut encounter.enemy_deck);
            }
            Definition::Rules(rules) => {
                let overflows = rules.zones.values_mut().map(|zone| &mut zone.overflow);
                self.field(ZONE, "zones", overflows.chain(rules.destinations.values_mut()));
                self.ids(Unit, "player", [&mut rules.player]);
            }
            _ => {}
        }
    }

    pub(super) fn in_settings(&mut self, settings: &mut Project) {
        self.ids(DefinitionKind::Rules, "rules", [&mut settings.rules]);
        self.field(VARIABLE, "lasting", &mut settings.lasting);
        for keyword in settings.keywords.values_mut() {
            self.text(NUMBER, &mut keyword.text);
        }
    }

    /// The variables and stats that it declares, other than those of its runs.
    pub(super) fn in_declarations(&mut self, definition: &mut Definition) {
        self.keys(VARIABLE, "battle variables", definition.battle_variables_mut());
        if let Some((_, stats, own_variables)) = definition.entity_fields_mut() {
            self.keys(STAT, "stats", stats);
            self.keys(VARIABLE, "own variables", own_variables);
        }
    }

    pub(super) fn in_graph(&mut self, checked: &Checked, graph: &mut Graph) {
        for (index, (id, node)) in graph.nodes.iter_mut().enumerate() {
            let Some(shape) = checked.shape(index) else { continue };
            for (port, value) in &mut node.set {
                let Some(Type::Name(kind)) = shape.port(port).map(|port| shape.item_type(port)) else {
                    continue;
                };
                let items = match value {
                    Literal::List(items) => items.as_mut_slice(),
                    one => std::slice::from_mut(one),
                };
                for item in items {
                    if let Literal::Text(name) = item {
                        self.one(&Mention { kind, node: Some(id), place: &shape.title }, name);
                    }
                }
            }
        }
    }

    /// Names that may be of a card, a relic or a potion, each perhaps with `:` and more after it.
    fn things<'n>(&mut self, place: &str, names: impl IntoIterator<Item = &'n mut String>) {
        for name in names {
            let rest = name.split_off(name.find(':').unwrap_or(name.len()));
            for kind in [Card, Relic, Potion] {
                self.ids(kind, place, [&mut *name]);
            }
            name.push_str(&rest);
        }
    }

    fn in_lineup(&mut self, place: &str, lineup: &mut Lineup) {
        let cards = lineup.deck.iter_mut().chain(&mut lineup.enemy_deck).flatten();
        self.ids(Card, place, cards.map(|entry| &mut entry.0));
        self.ids(Unit, place, lineup.enemies.iter_mut().chain(&mut lineup.allies).chain(&mut lineup.player));
        self.ids(Status, place, lineup.statuses.iter_mut().map(|entry| &mut entry.0));
        self.ids(Encounter, place, &mut lineup.encounter);
        self.ids(Campaign, place, &mut lineup.campaign);
        self.ids(Relic, place, &mut lineup.relics);
        self.ids(Potion, place, &mut lineup.potions);
    }

    pub(super) fn in_command(&mut self, place: &str, command: &mut Command) {
        match command {
            Command::Battle(lineup) | Command::Stage(lineup) | Command::Next(lineup) => {
                self.in_lineup(place, lineup);
            }
            Command::Add { cards, .. } => self.ids(Card, place, cards),
            Command::Gain(id) => self.things(place, [id]),
            Command::Status { subject, status, .. } => {
                self.things(place, [&mut subject.name]);
                self.ids(Status, place, [status]);
            }
            Command::Set { subject, stat, .. } => {
                self.things(place, [&mut subject.name]);
                self.field(STAT, place, [stat]);
            }
            Command::Var { name, .. } => self.field(VARIABLE, place, [name]),
            Command::Raise { subject: Some(subject), .. }
            | Command::Activate { subject, .. }
            | Command::Tag { subject, .. }
            | Command::Use { potion: subject, .. }
            | Command::Drop(subject)
            | Command::Arrange { item: subject, .. } => self.things(place, [&mut subject.name]),
            Command::Play { card, .. } => self.ids(Card, place, [&mut card.name]),
            Command::Summon { unit, card, .. } => {
                self.ids(Unit, place, [unit]);
                self.ids(Card, place, card);
            }
            Command::As { input, .. } => self.in_command(place, input),
            Command::Choose(picks) => self.things(place, picks.iter_mut().map(|pick| &mut pick.name)),
            Command::Expect(expectation) => self.in_expectation(place, expectation),
            _ => {}
        }
    }

    fn in_expectation(&mut self, place: &str, expectation: &mut Expectation) {
        match expectation {
            Expectation::Zone { cards, .. }
            | Expectation::Sees { cards, .. }
            | Expectation::Attached { cards, .. }
            | Expectation::Deck(cards) => self.ids(Card, place, cards),
            Expectation::Chain(names)
            | Expectation::Actions(names)
            | Expectation::Options(names)
            | Expectation::Wares(names) => self.things(place, names),
            Expectation::Relics(relics) => self.ids(Relic, place, relics),
            Expectation::Potions(potions) => self.ids(Potion, place, potions),
            Expectation::Fight(encounter) => self.ids(Encounter, place, encounter),
            Expectation::Amount { subject, name, .. } => {
                self.things(place, [&mut subject.name]);
                for kind in [Status.as_str(), STAT, VARIABLE] {
                    self.field(kind, place, [&mut *name]);
                }
            }
            Expectation::Text { card: subject, .. } => {
                self.things(place, [&mut subject.name]);
                if let Some(dot) = subject.name.find('.') {
                    let mut status = subject.name.split_off(dot + 1);
                    self.ids(Status, place, [&mut status]);
                    subject.name.push_str(&status);
                }
            }
            Expectation::Tag { subject, .. } => self.things(place, [&mut subject.name]),
            Expectation::Var { name, .. } => self.field(VARIABLE, place, [name]),
            Expectation::Intent { intent, .. } => self.field(MOVE, place, [intent]),
            Expectation::Refused(command) => self.in_command(place, command),
            _ => {}
        }
    }
}

/// Whether a definition declares a part of this kind, such as a move, under this name.
pub(super) fn declares(definition: &Definition, kind: &str, name: &str) -> bool {
    let entity_fields = definition.entity_fields();
    match (kind, definition) {
        (VARIABLE, _) => {
            definition.battle_variables().contains_key(name)
                || entity_fields.is_some_and(|fields| fields.own_variables.contains_key(name))
        }
        (STAT, _) => entity_fields.is_some_and(|fields| fields.stats.contains_key(name)),
        (MOVE, Definition::Unit(unit)) => unit.moves.contains_key(name),
        (NUMBER, Definition::Card(card)) => card.numbers.contains_key(name),
        (ZONE, Definition::Rules(rules)) => rules.zones.contains_key(name),
        _ => false,
    }
}
