//! One language's words, as a bundle carries them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::template::{Leaf, Piece, Template, pieces_of};
use crate::format::is_default;

/// The kind of a glossary's entries, in references and contexts.
pub const KEYWORD: &str = "keyword";

/// The context of prompts, labels and refusals. A battle gives only their words, so equal ones share a translation.
pub const MESSAGE: &str = "message";

/// That of one part of a definition, such as `card/strike/text`.
pub fn context_of(kind: &str, id: &str, part: &str) -> String {
    format!("{kind}/{id}/{part}")
}

/// An entry of a project's glossary.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keyword {
    /// Its id, if empty.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// What it means.
    pub text: String,
}

impl Keyword {
    /// What players call it.
    pub fn title<'a>(&'a self, id: &'a str) -> &'a str {
        if self.name.is_empty() { id } else { &self.name }
    }
}

/// By context and then by source text, so that a text which has changed is never given an old translation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Translation(pub BTreeMap<String, BTreeMap<String, String>>);

impl Translation {
    /// It replaces any that the source had.
    pub fn insert(&mut self, context: &str, source: &str, translated: String) {
        self.0.entry(context.to_owned()).or_default().insert(source.to_owned(), translated);
    }

    /// `None` if it has not been translated.
    pub fn get(&self, context: &str, source: &str) -> Option<&str> {
        self.0.get(context)?.get(source).map(String::as_str)
    }

    /// A prompt, label or refusal. Its source may have had `{gaps}`, which the battle has filled.
    pub fn message(&self, language: &str, said: &str) -> Option<String> {
        if let Some(translated) = self.get(MESSAGE, said) {
            return Some(translated.to_owned());
        }
        let patterns = self.0.get(MESSAGE)?.iter().filter(|(source, _)| source.contains('{'));
        let fitting = patterns.filter_map(|(source, translated)| Some((fillings(source, said)?, translated)));
        // The pattern that explains the most of it.
        let (fillings, translated) =
            fitting.min_by_key(|(fillings, _)| fillings.values().map(|words| words.len()).sum::<usize>())?;
        let value_of = |name| fillings.get(name).map(|&words| self.name(words).to_owned());
        let show = |leaf| match leaf {
            Leaf::Words(words) => words.to_owned(),
            Leaf::Number { name, .. } => value_of(name).unwrap_or_default(),
            Leaf::Reference(reference) => reference.written.to_owned(),
        };
        Some(pieces_of(translated, language, &value_of).into_iter().map(show).collect())
    }

    /// What fills a gap may be the name of a card or a unit.
    fn name<'a>(&'a self, words: &'a str) -> &'a str {
        let mut names =
            self.0.iter().filter(|(context, _)| context.ends_with("/name") || *context == MESSAGE);
        names.find_map(|(_, sources)| sources.get(words)).map_or(words, String::as_str)
    }
}

/// What stands in each gap of a pattern. `None` unless the words fit it.
fn fillings<'p, 'w>(pattern: &'p str, mut said: &'w str) -> Option<BTreeMap<&'p str, &'w str>> {
    let mut fillings = BTreeMap::new();
    let mut gap = None;
    let pieces = Template::new(pattern).pieces;
    for (place, piece) in pieces.iter().enumerate() {
        match (piece, gap.take()) {
            (Piece::Leaf(Leaf::Number { name, .. }), None) => gap = Some(*name),
            (Piece::Leaf(Leaf::Words(words)), None) => said = said.strip_prefix(words)?,
            (Piece::Leaf(Leaf::Words(words)), Some(name)) => {
                let is_last = place + 1 == pieces.len();
                let (filling, rest) =
                    if is_last { said.rsplit_once(words)? } else { said.split_once(words)? };
                fillings.insert(name, filling);
                said = rest;
            }
            _ => return None,
        }
    }
    match gap {
        Some(name) => _ = fillings.insert(name, said),
        None if !said.is_empty() => return None,
        None => {}
    }
    Some(fillings)
}
