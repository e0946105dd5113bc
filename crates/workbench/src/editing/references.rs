//! Finding where a definition is used. Renaming is the same walk, with the changed copies kept.

use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition};
use cardwave_runtime::graph::Literal;
use cardwave_runtime::{Graph, Type};
use indexmap::IndexMap;

use super::{Body, DocId, Version, Workspace};
use crate::scenario::{Command, Expectation, Pick, parse_line};

/// One place that names a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    pub document: DocId,
    pub node: Option<String>,
    /// The node's title, the field, or the line.
    pub place: String,
}

struct Walk<'a> {
    /// The kind of name.
    kind: &'a str,
    old: &'a str,
    new: &'a str,
    document: DocId,
    found: Vec<Usage>,
}

impl Workspace {
    pub fn usages(&self, id: DocId) -> Vec<Usage> {
        self.definition(id).map_or(Vec::new(), |used| self.walk(used.kind(), used.id(), used.id()).0)
    }

    /// Every document that names `old`, naming `new` instead.
    pub(super) fn redirected(
        &self,
        kind: DefinitionKind,
        old: &str,
        new: &str,
    ) -> Vec<(DocId, Option<Version>)> {
        self.walk(kind, old, new).1
    }

    fn walk(
        &self,
        kind: DefinitionKind,
        old: &str,
        new: &str,
    ) -> (Vec<Usage>, Vec<(DocId, Option<Version>)>) {
        let checker = self.checker();
        let mut changes = Vec::new();
        let mut walk = Walk { kind: kind.as_str(), old, new, document: DocId::default(), found: Vec::new() };
        for (id, version) in self.documents() {
            let mut body = version.body.clone();
            let known = walk.found.len();
            walk.document = id;
            match &mut body {
                Body::Definition(definition) => walk.definition(&checker, Arc::make_mut(definition)),
                Body::Settings(settings) => {
                    walk.field(DefinitionKind::Rules, "rules", [&mut Arc::make_mut(settings).rules])
                }
                Body::Scenario(text) => *text = walk.scenario(text).into(),
                Body::Broken { .. } => {}
            }
            changes.extend(
                (walk.found.len() > known).then(|| (id, Some(Version { path: version.path.clone(), body }))),
            );
        }
        (walk.found, changes)
    }
}

/// Makes a definition's nodes and text follow a new name for one of its own numbers, moves or variables.
pub fn rename_part(
    definition: &mut Definition,
    checked: &cardwave_runtime::Checked,
    kind: &str,
    old: &str,
    new: &str,
) {
    Walk { kind, old, new, document: DocId::default(), found: Vec::new() }
        .graph(checked, definition.graph_mut());
    if kind == "number" {
        let text = definition.words_mut().1;
        *text = text.replace(&format!("{{{old}}}"), &format!("{{{new}}}"));
    }
}

impl Walk<'_> {
    /// Replaces a name, keeping the pluses of an upgraded card. True if it was the one sought.
    fn swap(&self, name: &mut String) -> bool {
        let matches = name.trim_end_matches('+') == self.old;
        if matches {
            name.replace_range(..self.old.len(), self.new);
        }
        matches
    }

    fn note(&mut self, node: Option<&str>, place: &str) {
        self.found.push(Usage {
            document: self.document,
            node: node.map(str::to_owned),
            place: place.to_owned(),
        });
    }

    fn field<'n>(
        &mut self,
        kind: DefinitionKind,
        place: &str,
        names: impl IntoIterator<Item = &'n mut String>,
    ) {
        if kind.as_str() == self.kind
            && names.into_iter().map(|name| self.swap(name)).filter(|&swapped| swapped).count() > 0
        {
            self.note(None, place);
        }
    }

    fn keys<T>(&mut self, kind: DefinitionKind, place: &str, map: &mut IndexMap<String, T>) {
        let mut entries: Vec<_> = std::mem::take(map).into_iter().collect();
        self.field(kind, place, entries.iter_mut().map(|entry| &mut entry.0));
        *map = entries.into_iter().collect();
    }

    fn definition(&mut self, checker: &Checker, definition: &mut Definition) {
        let mentions = |graph: &Graph| {
            let mut values = graph.nodes.values().flat_map(|node| node.set.values()).flat_map(Literal::items);
            values.any(|value| value.as_text() == Some(self.old))
        };
        if mentions(definition.graph()) {
            self.graph(&checker.check_graph(definition), definition.graph_mut());
        }
        match definition {
            Definition::Card(card) => {
                for (name, number) in &mut card.numbers {
                    let is_word = |character: char| character.is_alphanumeric() || character == '_';
                    let characters: Vec<_> = number.formula.chars().collect();
                    let mut words: Vec<String> = characters
                        .chunk_by(|a, b| is_word(*a) && is_word(*b))
                        .map(String::from_iter)
                        .collect();
                    self.field(DefinitionKind::Status, &format!("the formula of {name}"), &mut words);
                    number.formula = words.concat();
                }
            }
            Definition::Unit(unit) => {
                self.keys(DefinitionKind::Status, "starting statuses", &mut unit.statuses);
                self.keys(DefinitionKind::Card, "deck", &mut unit.deck);
            }
            Definition::Encounter(encounter) => {
                self.field(DefinitionKind::Unit, "enemies", &mut encounter.enemies);
                self.field(DefinitionKind::Unit, "allies", &mut encounter.allies);
                self.keys(DefinitionKind::Card, "deck", &mut encounter.deck);
                self.keys(DefinitionKind::Card, "enemy deck", &mut encounter.enemy_deck);
            }
            Definition::Rules(rules) => self.field(DefinitionKind::Unit, "player", [&mut rules.player]),
            _ => {}
        }
    }

    fn graph(&mut self, checked: &cardwave_runtime::Checked, graph: &mut Graph) {
        let wanted = Type::Name(self.kind.to_owned().into());
        for (index, (id, node)) in graph.nodes.iter_mut().enumerate() {
            let Some(shape) = checked.shape(index) else { continue };
            let names_it = |port: &str| shape.port(port).is_some_and(|port| *shape.item_type(port) == wanted);
            let values =
                node.set.iter_mut().filter(|(port, _)| names_it(port)).flat_map(|(_, value)| match value {
                    Literal::List(items) => items.as_mut_slice(),
                    one => std::slice::from_mut(one),
                });
            let mut is_used = false;
            for value in values {
                if let Literal::Text(name) = value {
                    is_used |= self.swap(name);
                }
            }
            if is_used {
                self.note(Some(id), &shape.title);
            }
        }
    }

    fn scenario(&mut self, text: &str) -> String {
        let line = |(number, line): (usize, &str)| {
            let known = self.found.len();
            let Ok(Some(mut command)) = parse_line(line) else { return line.to_owned() };
            self.command(&format!("line {number}"), &mut command);
            if self.found.len() == known {
                return line.to_owned();
            }
            self.found.truncate(known + 1);
            let code = line.split('#').next().unwrap_or(line).trim_end();
            format!("{command}{}", &line[code.len()..])
        };
        (1..).zip(text.split_inclusive('\n')).map(line).collect()
    }

    fn command(&mut self, place: &str, command: &mut Command) {
        use DefinitionKind::{Card, Encounter, Status, Unit};
        fn names(picks: &mut [Pick]) -> impl Iterator<Item = &mut String> {
            picks.iter_mut().map(|pick| &mut pick.name)
        }
        match command {
            Command::Battle(lineup) | Command::Stage(lineup) => {
                self.field(Unit, place, lineup.enemies.iter_mut().chain(&mut lineup.allies));
                self.field(
                    Card,
                    place,
                    lineup.deck.iter_mut().chain(&mut lineup.enemy_deck).flatten().map(|entry| &mut entry.0),
                );
                self.field(Status, place, lineup.statuses.iter_mut().map(|entry| &mut entry.0));
                self.field(Encounter, place, &mut lineup.encounter);
            }
            Command::Add { cards, .. }
            | Command::Expect(
                Expectation::Zone { cards, .. }
                | Expectation::Sees { cards, .. }
                | Expectation::Attached { cards, .. }
                | Expectation::Chain(cards)
                | Expectation::Actions(cards)
                | Expectation::Options(cards),
            ) => {
                self.field(Card, place, cards);
            }
            Command::Status { subject, status: name, .. }
            | Command::Expect(Expectation::Amount { subject, name, .. }) => {
                self.field(Card, place, [&mut subject.name]);
                self.field(Status, place, [name]);
            }
            Command::Set { subject: card, .. }
            | Command::Raise { subject: Some(card), .. }
            | Command::Activate { subject: card, .. }
            | Command::Tag { subject: card, .. }
            | Command::Play { card, .. }
            | Command::Expect(Expectation::Text { card, .. }) => {
                self.field(Card, place, [&mut card.name]);
            }
            Command::Summon { unit, card, .. } => {
                self.field(Unit, place, [unit]);
                self.field(Card, place, card);
            }
            Command::As { input, .. } => self.command(place, input),
            Command::Choose(picks) => self.field(Card, place, names(picks)),
            Command::Expect(Expectation::Refused(command)) => self.command(place, command),
            _ => {}
        }
    }
}

/// Makes a command name a definition by its new id.
pub fn rename_in(command: &mut Command, kind: DefinitionKind, old: &str, new: &str) {
    Walk { kind: kind.as_str(), old, new, document: DocId::default(), found: Vec::new() }
        .command("", command);
}
