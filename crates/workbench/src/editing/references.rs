//! Finding where something is used. Renaming is the same walk, with the changed copies kept.

use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, FormerNames, note_rename};
use cardwave_runtime::graph::Literal;
use cardwave_runtime::tooling::words::KEYWORD;
use cardwave_runtime::{Graph, VARIABLE};

use super::mentions::{FIELD, Mention, Mentions, NUMBER, ZONE, declares};
use super::{Body, DocId, Version, Workspace};
use crate::scenario::{Command, parse_line};

/// One place that names a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    pub document: DocId,
    pub node: Option<String>,
    /// The node's title, the field, or the line.
    pub place: String,
}

/// A new name for a definition, or for a part of one such as a move or a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    pub kind: &'static str,
    pub old: String,
    pub new: String,
}

impl Rename {
    fn of_definition(kind: DefinitionKind, old: &str, new: &str) -> Self {
        Self { kind: kind.as_str(), old: old.to_owned(), new: new.to_owned() }
    }

    /// Changes each mention that `walk` shows it, and tells where they were.
    fn apply(&self, document: DocId, walk: impl FnOnce(&mut Mentions<'_>)) -> Vec<Usage> {
        let mut found = Vec::new();
        walk(&mut Mentions(&mut |mention: &Mention<'_>, name: &mut String| {
            if mention.kind == self.kind && *name == self.old {
                name.clone_from(&self.new);
                found.push(Usage {
                    document,
                    node: mention.node.map(str::to_owned),
                    place: mention.place.to_owned(),
                });
            }
        }));
        found.dedup();
        found
    }

    fn in_body(&self, checker: &Checker, document: DocId, body: &mut Body) -> Vec<Usage> {
        match body {
            Body::Definition(definition) => {
                let definition = Arc::make_mut(definition);
                // Checking is what takes the time.
                let checked = self.may_be_in(definition.graph()).then(|| checker.check_graph(definition));
                self.apply(document, |mentions| {
                    if let Some(checked) = &checked {
                        mentions.in_graph(checked, definition.graph_mut());
                    }
                    mentions.in_fields(definition);
                })
            }
            Body::Settings(settings) => {
                self.apply(document, |mentions| mentions.in_settings(Arc::make_mut(settings)))
            }
            Body::Scenario(text) => self.in_scenario(document, text),
            Body::Broken { .. } => Vec::new(),
        }
    }

    fn may_be_in(&self, graph: &Graph) -> bool {
        let mut values = graph.nodes.values().flat_map(|node| node.set.values()).flat_map(Literal::items);
        let is_hidden = self.kind == VARIABLE && graph.variables.contains_key(&self.old);
        !is_hidden && values.any(|value| value.as_text().is_some_and(|text| text.starts_with(&self.old)))
    }

    fn in_scenario(&self, document: DocId, text: &mut Arc<str>) -> Vec<Usage> {
        let mut all = Vec::new();
        let line = |(number, line): (usize, &str)| {
            let Ok(Some(mut command)) = parse_line(line) else { return line.to_owned() };
            let found =
                self.apply(document, |mentions| mentions.in_command(&format!("line {number}"), &mut command));
            if found.is_empty() {
                return line.to_owned();
            }
            all.extend(found);
            let code = line.split('#').next().unwrap_or(line).trim_end();
            format!("{command}{}", &line[code.len()..])
        };
        *text = String::from_iter((1..).zip(text.split_inclusive('\n')).map(line)).into();
        all
    }

    /// Only a name that has been on disk can be in a player's save.
    fn remember(&self, former_names: &mut FormerNames, was_saved: bool) {
        note_rename(former_names, &self.old, &self.new);
        if !was_saved {
            former_names.shift_remove(&self.old);
        }
        // A rename that has been taken back leaves nothing to remember.
        if former_names.iter().all(|(former, now)| *now != self.new || *former == self.new) {
            former_names.retain(|former, now| former != now);
        }
    }

    fn is_declared_in(&self, body: &Body) -> bool {
        match body {
            Body::Definition(definition) => declares(definition, self.kind, &self.old),
            Body::Settings(settings) if self.kind == VARIABLE => {
                settings.battle_variables.contains_key(&self.old)
                    || settings.turn_variables.contains_key(&self.old)
            }
            Body::Settings(settings) if self.kind == KEYWORD => settings.keywords.contains_key(&self.old),
            _ => false,
        }
    }

    /// Whether it is of something that only this definition's graph can name.
    fn is_local_to(&self, definition: &Definition) -> bool {
        self.kind == NUMBER || !declares(definition, self.kind, &self.old)
    }
}

impl Workspace {
    pub fn usages(&self, id: DocId) -> Vec<Usage> {
        let Some(used) = self.definition(id) else { return Vec::new() };
        self.walk(&Rename::of_definition(used.kind(), used.id(), used.id())).0
    }

    /// Every document that names `old`, naming `new` instead.
    pub(super) fn redirected(
        &self,
        kind: DefinitionKind,
        old: &str,
        new: &str,
    ) -> Vec<(DocId, Option<Version>)> {
        let changes = self.walk(&Rename::of_definition(kind, old, new)).1;
        changes.into_iter().map(|(id, version)| (id, Some(version))).collect()
    }

    /// Makes a document follow the new name of one of its parts, which `edited` already declares, and remember the
    /// old one for saves. Returns the other documents that must change with it.
    pub fn rename_part(&self, document: DocId, edited: &mut Body, rename: &Rename) -> Vec<(DocId, Body)> {
        let saved =
            self.documents.get(document).and_then(|it| it.saved.as_ref()).map(|saved| &saved.version.body);
        let is_run_variable =
            |body: &Body| body.definition().is_some_and(|it| it.graph().variables.contains_key(&rename.old));
        let was_saved = rename.kind != ZONE
            && saved.is_some_and(|saved| rename.is_declared_in(saved) || is_run_variable(saved));
        match (edited, self.analysis(document)) {
            (Body::Definition(definition), Some(before)) => {
                let definition = Arc::make_mut(definition);
                rename.apply(document, |mentions| {
                    mentions.in_graph(&before.checked, definition.graph_mut());
                    mentions.in_fields(definition);
                });
                rename.remember(definition.former_names_mut(), was_saved);
                if rename.is_local_to(&before.definition) {
                    return Vec::new();
                }
            }
            (Body::Settings(settings), _) if [VARIABLE, KEYWORD].contains(&rename.kind) => {
                let settings = Arc::make_mut(settings);
                rename.apply(document, |mentions| mentions.in_settings(settings));
                rename.remember(&mut settings.former_names, was_saved);
            }
            (Body::Settings(_), _) if rename.kind == FIELD => {}
            _ => return Vec::new(),
        }
        // While another declares the old name too, the rest of the project may mean that one.
        if self.documents().any(|(id, other)| id != document && rename.is_declared_in(&other.body)) {
            return Vec::new();
        }
        let others = self.walk(rename).1.into_iter().filter(|(id, _)| *id != document);
        others.map(|(id, version)| (id, version.body)).collect()
    }

    fn walk(&self, rename: &Rename) -> (Vec<Usage>, Vec<(DocId, Version)>) {
        let checker = self.checker();
        let mut usages = Vec::new();
        let mut changes = Vec::new();
        for (id, version) in self.documents() {
            let mut changed = version.clone();
            let found = rename.in_body(&checker, id, &mut changed.body);
            if !found.is_empty() {
                usages.extend(found);
                changes.push((id, changed));
            }
        }
        (usages, changes)
    }
}

/// Makes a command name a definition by its new id.
pub fn rename_in(command: &mut Command, kind: DefinitionKind, old: &str, new: &str) {
    Rename::of_definition(kind, old, new)
        .apply(DocId::default(), |mentions| mentions.in_command("", command));
}
