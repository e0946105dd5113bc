//! A project's names and texts in one of its languages.

use std::collections::BTreeMap;

use cardwave_runtime::tooling::words::{
    KEYWORD, Leaf, Reference, Template, Translation, context_of, find_language, pieces_of,
};

use super::Content;
use super::pseudo::{self, PSEUDO};
use super::texts::UPGRADED;
use crate::definition::{Card, DefinitionKind};
use crate::rules::Rulebook;
use crate::tables::{Info, names};

const UNIT: &str = DefinitionKind::Unit.as_str();

/// A language that the content does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no language {wanted:?}; there is {}", known.join(", "))]
#[non_exhaustive]
pub struct UnknownLanguage {
    pub wanted: String,
    pub known: Vec<String>,
}

/// A keyword or a status that a text names, with its explanation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeywordView<'a> {
    pub id: &'a str,
    /// Whether it is a status, and no entry of the glossary.
    pub is_status: bool,
    pub name: &'a str,
    /// A status's has X for its stacks.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Language {
    #[default]
    Source,
    Pseudo,
    /// By its place among the project's translations.
    Translated(u32),
}

/// Names and texts in one language. What has no translation is given as it was written.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    tables: &'a Rulebook,
    pub(crate) language: Language,
}

impl Content {
    /// The tags of its languages, such as `pl`. The one that it is written in comes first.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        let project = &self.bundle().project;
        std::iter::once(project.source_language()).chain(project.translations.keys().map(String::as_str))
    }

    /// An empty tag is for the language that it is written in.
    #[doc(hidden)]
    pub fn words(&self, language: &str) -> Result<Words<'_>, UnknownLanguage> {
        let known = || Vec::from_iter(self.languages());
        let found = match language {
            "" => Language::Source,
            PSEUDO => Language::Pseudo,
            _ => match find_language(language, &known()) {
                Some(0) => Language::Source,
                Some(place) => Language::Translated(place as u32 - 1),
                None => {
                    let known = known().into_iter().chain([PSEUDO]).map(str::to_owned).collect();
                    return Err(UnknownLanguage { wanted: language.to_owned(), known });
                }
            },
        };
        Ok(Words::new(self.tables(), found))
    }
}

impl<'a> Words<'a> {
    pub(crate) fn new(tables: &'a Rulebook, language: Language) -> Self {
        Self { tables, language }
    }

    fn translation(self) -> Option<(&'a str, &'a Translation)> {
        let source = &self.tables.source;
        match self.language {
            Language::Source => None,
            Language::Pseudo => {
                Some((PSEUDO, self.tables.pseudo.get_or_init(|| pseudo::translation(source))))
            }
            Language::Translated(place) => source
                .project
                .translations
                .get_index(place as usize)
                .map(|(tag, words)| (tag.as_str(), words)),
        }
    }

    pub fn tag(self) -> &'a str {
        self.translation().map_or(self.tables.source.project.source_language(), |(tag, _)| tag)
    }

    /// One part of a definition, and the language whose plurals it has.
    fn part(self, kind: &str, id: &str, part: &str, source: &'a str) -> (&'a str, &'a str) {
        let own = self.tables.source.project.source_language();
        match self
            .translation()
            .and_then(|(tag, it)| Some((it.get(&context_of(kind, id, part), source)?, tag)))
        {
            Some((text, PSEUDO)) => (text, own),
            found => found.unwrap_or((source, own)),
        }
    }

    pub(crate) fn part_of(self, info: &'a Info, part: &str, source: &'a str) -> &'a str {
        self.part(info.kind.as_str(), &info.id, part, source).0
    }

    fn info(self, kind: DefinitionKind, id: &str) -> Option<&'a Info> {
        Some(self.tables.info(self.tables.named(kind, self.tables.names.find(kind.as_str(), id)?)))
    }

    pub fn title(self, kind: DefinitionKind, id: &str) -> Option<&'a str> {
        self.info(kind, id).map(|info| self.part_of(info, "name", &info.title))
    }

    /// What a reference reads as. `None` if there is no such thing.
    pub(crate) fn referred(self, Reference { kind, id, words, .. }: Reference<'a>) -> Option<&'a str> {
        let name = if kind == KEYWORD {
            self.part(kind, id, "name", self.tables.source.project.keywords.get(id)?.title(id)).0
        } else {
            self.title(DefinitionKind::NAMED_IN_TEXTS.into_iter().find(|it| it.as_str() == kind)?, id)?
        };
        Some(words.unwrap_or(name))
    }

    /// A prompt, a label or a refusal.
    pub fn translate(self, message: &str) -> String {
        self.translation()
            .and_then(|(tag, it)| it.message(tag, message))
            .unwrap_or_else(|| message.to_owned())
    }

    /// A text with its choices made.
    pub(crate) fn leaves(
        self,
        text: Text<'a>,
        value_of: &dyn Fn(&'a str) -> Option<String>,
    ) -> Vec<Leaf<'a>> {
        let (translated, language) = self.part(text.kind, text.id, text.part, text.source);
        pieces_of(translated, language, value_of)
    }

    /// A figure that `value_of` does not know stays in its brackets.
    pub(crate) fn filled_in(self, text: Text<'a>, value_of: &dyn Fn(&'a str) -> Option<String>) -> String {
        let show = |leaf| match leaf {
            Leaf::Words(words) => words.to_owned(),
            Leaf::Number { name, offset } => match value_of(name) {
                Some(value) => value.parse().map_or(value, |it: i64| it.saturating_sub(offset).to_string()),
                None => format!("{{{name}}}"),
            },
            Leaf::Reference(reference) => self.referred(reference).unwrap_or(reference.written).to_owned(),
        };
        self.leaves(text, value_of).into_iter().map(show).collect()
    }

    /// The text of a card as it is being edited, with each number at its printed value.
    pub fn printed(self, card: &'a Card, upgrades: i64) -> String {
        let value_of = |name| match card.numbers.get(name) {
            Some(number) => Some(number.at(upgrades).to_string()),
            None => (name == UPGRADED).then(|| (upgrades > 0).to_string()),
        };
        self.filled_in(self.text_of_card(card, upgrades), &value_of)
    }

    /// The keywords of such a card.
    pub fn printed_keywords(self, card: &'a Card, upgrades: i64) -> Vec<KeywordView<'a>> {
        let tags = card.upgraded_tags.as_ref().filter(|_| upgrades > 0).unwrap_or(&card.tags);
        self.keywords(self.text_of_card(card, upgrades).source, tags.iter().map(String::as_str))
    }

    fn text_of_card(self, card: &'a Card, upgrades: i64) -> Text<'a> {
        // The draft that it follows was put in when the project was compiled.
        match self.info(DefinitionKind::Card, &card.id).filter(|_| card.follows_draft && card.text.is_empty())
        {
            Some(info) => Text::of(info, upgrades),
            None => Text::new(DefinitionKind::Card, &card.id, [&card.text, &card.upgraded_text], upgrades),
        }
    }

    /// A text that belongs to no definition yet, such as a draft, with the names of other things filled in.
    pub fn with_names(self, source: &'a str) -> String {
        self.filled_in(Text { kind: "", id: "", part: "", source }, &|_| None)
    }

    /// What a unit's move does. An intent only lends its text, so one that names something is worked out once and kept.
    pub(crate) fn of_move(self, unit: &'a Info, id: &str, source: &'a str) -> &'a str {
        let kept = source.contains('{').then(|| self.tables.move_texts.get_or_init(|| self.all_move_texts()));
        let resolved =
            kept.and_then(|kept| kept.get(&(self.tag().to_owned(), context_of(UNIT, &unit.id, id))));
        match resolved {
            Some(text) => text,
            None if self.language == Language::Source => source,
            None => self.part_of(unit, &format!("{id}/text"), source),
        }
    }

    fn all_move_texts(self) -> BTreeMap<(String, String), String> {
        let translated = (0..self.tables.source.project.translations.len() as u32).map(Language::Translated);
        let mut texts = BTreeMap::new();
        for words in
            translated.chain([Language::Source, Language::Pseudo]).map(|language| Self { language, ..self })
        {
            for unit in self.tables.present(DefinitionKind::Unit) {
                for (name, shown) in &unit.unit.moves {
                    let id = self.tables.names.text(names::MOVE, *name);
                    if Template::new(&shown.text).references().next().is_some() {
                        let text = words.with_names(words.part_of(unit, &format!("{id}/text"), &shown.text));
                        texts.insert((words.tag().to_owned(), context_of(UNIT, &unit.id, id)), text);
                    }
                }
            }
        }
        texts
    }

    /// Those that a text names or that are among some tags, and then those that their explanations name.
    pub(crate) fn keywords(
        self,
        source: &'a str,
        tags: impl Iterator<Item = &'a str>,
    ) -> Vec<KeywordView<'a>> {
        let named =
            |text: &'a str| Vec::from_iter(Template::new(text).references().map(|it| (it.kind, it.id)));
        let mut wanted = indexmap::IndexSet::<_>::from_iter(named(source));
        wanted.extend(tags.map(|tag| (KEYWORD, tag)));
        let mut found = Vec::new();
        let mut done = 0;
        while let Some(&(kind, id)) = wanted.get_index(done) {
            done += 1;
            let is_status = kind == DefinitionKind::Status.as_str();
            let explanation = if is_status {
                self.info(DefinitionKind::Status, id).map(|info| &info.text)
            } else {
                self.tables.source.project.keywords.get(id).filter(|_| kind == KEYWORD).map(|it| &it.text)
            };
            let name = self.referred(Reference { kind, id, words: None, written: "" });
            let Some((source, name)) = explanation.zip(name) else { continue };
            wanted.extend(named(source));
            let text = self.filled_in(Text { kind, id, part: "text", source }, &|_| Some("X".to_owned()));
            found.push(KeywordView { id, is_status, name, text });
        }
        found
    }
}

/// One text of a definition, as it was written.
#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    kind: &'a str,
    id: &'a str,
    part: &'a str,
    pub(crate) source: &'a str,
}

impl<'a> Text<'a> {
    pub(crate) fn of(info: &'a Info, upgrades: i64) -> Self {
        Self::new(info.kind, &info.id, [&info.text, &info.card.upgraded_text], upgrades)
    }

    fn new(kind: DefinitionKind, id: &'a str, [plain, upgraded]: [&'a str; 2], upgrades: i64) -> Self {
        let (part, source) =
            if upgrades > 0 && !upgraded.is_empty() { ("upgraded_text", upgraded) } else { ("text", plain) };
        Self { kind: kind.as_str(), id, part, source }
    }
}
