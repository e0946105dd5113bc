//! A bundle's names and texts, in one of its languages.

use super::{Bundle, Entry};
use crate::words::{KEYWORD, Leaf, Reference, Translation, context_of, find_language, pieces_of};

/// A bundle's names and texts in one language. What has no translation is given as it was written.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    bundle: &'a Bundle,
    language: &'a str,
    translation: Option<&'a Translation>,
}

impl Bundle {
    /// In the language that it was written in.
    pub fn reader(&self) -> Reader<'_> {
        Reader { bundle: self, language: &self.settings.language, translation: None }
    }

    /// In a language such as `pl`. `None` if the bundle does not have it.
    pub fn reader_in(&self, language: &str) -> Option<Reader<'_>> {
        let mut readers = vec![self.reader()];
        for (language, translation) in &self.settings.translations {
            readers.push(Reader { bundle: self, language, translation: Some(translation) });
        }
        let known = Vec::from_iter(readers.iter().map(|reader| reader.language));
        Some(readers[find_language(language, &known)?])
    }
}

impl<'a> Reader<'a> {
    /// Its name, or its id if it has none.
    pub fn name(self, entry: &'a Entry) -> &'a str {
        self.part(&entry.kind, &entry.id, "name", if entry.name.is_empty() { &entry.id } else { &entry.name })
    }

    /// Its text after so many upgrades, with its numbers and the names of other things filled in.
    pub fn text(self, entry: &'a Entry, upgrades: i64) -> String {
        let common = &entry.common;
        let is_reworded = upgrades > 0 && !common.upgraded_text.is_empty();
        let (part, source) =
            if is_reworded { ("upgraded_text", &common.upgraded_text) } else { ("text", &common.text) };
        let value_of = |name| match entry.number(name, upgrades) {
            None if name == "upgraded" => Some((upgrades > 0).to_string()),
            figure => figure.map(|figure| figure.to_string()),
        };
        let show = |leaf| match leaf {
            Leaf::Words(words) => words.to_owned(),
            Leaf::Number { name, offset } => entry
                .number(name, upgrades)
                .map_or_else(|| format!("{{{name}}}"), |figure| figure.saturating_sub(offset).to_string()),
            Leaf::Reference(reference) => self.referred(reference).unwrap_or(reference.written).to_owned(),
        };
        let text = self.part(&entry.kind, &entry.id, part, source);
        pieces_of(text, self.language, &value_of).into_iter().map(show).collect()
    }

    /// A prompt, a label, or another text from a port that is [for players](crate::NodeDecl::for_players).
    pub fn translate(self, message: &str) -> String {
        self.translation
            .and_then(|it| it.message(self.language, message))
            .unwrap_or_else(|| message.to_owned())
    }

    fn referred(self, Reference { kind, id, words, .. }: Reference<'a>) -> Option<&'a str> {
        let name = if kind == KEYWORD {
            self.part(kind, id, "name", self.bundle.settings.keywords.get(id)?.title(id))
        } else {
            self.name(self.bundle.entries.iter().find(|entry| entry.kind == kind && entry.id == id)?)
        };
        Some(words.unwrap_or(name))
    }

    fn part(self, kind: &str, id: &str, part: &str, source: &'a str) -> &'a str {
        self.translation.and_then(|it| it.get(&context_of(kind, id, part), source)).unwrap_or(source)
    }
}
