//! What lines may refer to: the project's names, and those that the same file brings.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_battle::authoring::{Checker, Definition};
use cardwave_runtime::Type;
use cardwave_runtime::graph::Literal;
use cardwave_runtime::tooling::script::{Operator, Term};

use super::action::Action;
use super::source::Entry;

#[derive(Debug)]
pub(super) struct Known {
    pub(super) cards: BTreeSet<String>,
    /// The file is the list of skills, so a number that it lacks will not turn up later.
    pub(super) has_all_skills: bool,
    /// Ids by their cards' names in lower case.
    pub(super) by_name: BTreeMap<String, Vec<String>>,
    pub(super) tags: BTreeSet<String>,
    /// The skills that find their own targets.
    pub(super) wide_skills: BTreeMap<String, WideSkill>,
    pub(super) zones: Vec<String>,
    pub(super) stats: Vec<String>,
    /// Those in the project's settings or other definitions.
    pub(super) variables: BTreeMap<String, Type>,
    /// Those of them that no definition brings as a plain battle variable.
    pub(super) declared_otherwise: BTreeSet<String>,
    /// Game variables that the file uses for texts.
    pub(super) text_variables: BTreeSet<i64>,
}

#[derive(Debug)]
pub(super) struct WideSkill {
    pub(super) damage_type: i64,
    pub(super) formula: String,
    pub(super) repeats: i64,
}

impl Known {
    pub(super) fn new(checker: &Checker, existing: &[&Definition], entries: &[Entry]) -> Self {
        let schema = checker.schema();
        let cards = existing
            .iter()
            .filter(|it| matches!(it, Definition::Card(_)))
            .map(|card| (card.id(), card.title()));
        let mut known = Self {
            cards: BTreeSet::new(),
            has_all_skills: entries.len() > 1 && entries[0].id.starts_with("skill_"),
            by_name: BTreeMap::new(),
            tags: schema
                .names
                .all("tag")
                .map(str::to_owned)
                .chain(entries.iter().flat_map(|entry| entry.note.types.clone()))
                .collect(),
            wide_skills: entries
                .iter()
                // Scopes 1, 7 and 12 have one chosen target.
                .filter(|it| it.damage_type != 0 && !matches!(it.scope, 1 | 7 | 12))
                .map(|it| {
                    (
                        it.id.clone(),
                        WideSkill {
                            damage_type: it.damage_type,
                            formula: it.formula.clone(),
                            repeats: it.repeats,
                        },
                    )
                })
                .collect(),
            zones: schema.names.all("zone").map(str::to_owned).collect(),
            stats: schema.names.all("stat").map(str::to_owned).collect(),
            variables: schema
                .variables()
                .map(|(name, _, variable)| (name.to_owned(), variable.ty()))
                .collect(),
            text_variables: BTreeSet::new(),
            declared_otherwise: BTreeSet::new(),
        };
        let brought: BTreeSet<_> =
            existing.iter().flat_map(|it| it.battle_variables().keys()).map(String::as_str).collect();
        for (name, _, variable) in schema.variables() {
            let is_plain =
                brought.contains(name) && variable.start() == Literal::default_for(&variable.ty()).as_ref();
            if !is_plain {
                known.declared_otherwise.insert(name.to_owned());
            }
        }
        // The file's entries come first, because they replace the cards that have their ids.
        for (id, name) in entries.iter().map(|entry| (&*entry.id, &*entry.name)).chain(cards) {
            if known.cards.insert(id.to_owned()) {
                known.by_name.entry(super::tags::tag_of(name)).or_default().push(id.to_owned());
            }
        }
        for line in
            entries.iter().flat_map(|entry| entry.note.actions.iter().chain(&entry.note.target_actions))
        {
            match &line.action {
                Ok(Action::If(term)) => known.find_text_variables(term),
                Ok(Action::Eval(terms)) => {
                    for term in terms {
                        known.find_text_variables(term);
                    }
                }
                _ => {}
            }
        }
        known
    }

    /// JavaScript declares no types, so a variable counts as a text if it is set to one or compared with one.
    fn find_text_variables(&mut self, term: &Term) {
        let (Term::Apply(_, parts) | Term::Call(_, parts)) = term else { return };
        for part in parts {
            self.find_text_variables(part);
        }
        let index = match (term, &parts[..]) {
            (Term::Call(name, _), [Term::Int(index), value])
                if name == "$gameVariables.setValue" && is_text(value) =>
            {
                Some(*index)
            }
            (Term::Apply(Operator::Compare(_), _), [Term::Text(_), other] | [other, Term::Text(_)]) => {
                game_variable(other)
            }
            _ => None,
        };
        if let Some(index) = index {
            self.text_variables.insert(index);
        }
    }
}

fn is_text(term: &Term) -> bool {
    matches!(term, Term::Text(_)) || matches!(term, Term::Apply(Operator::If, parts) if is_text(&parts[1]))
}

/// The number of the game variable that a term reads.
pub(super) fn game_variable(term: &Term) -> Option<i64> {
    let Term::Call(name, arguments) = term else { return None };
    match (&**name, &arguments[..]) {
        ("v" | "$gameVariables.value", [Term::Int(index)]) => Some(*index),
        _ => None,
    }
}
