//! A language's file beside the project's texts: bringing it up to date, and what is missing, stale or broken in it.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_battle::authoring::{Definition, Message, Project, messages};
use cardwave_runtime::tooling::words::{
    KEYWORD, Leaf, MESSAGE, Piece, Template, Translation, context_of, plural_forms,
};
use cardwave_runtime::{Code, Place, Problem};

use super::po::Entry;

/// A new language has hundreds, which would bury every other problem.
const MOST_EMPTY_LISTED: usize = 10;

/// All that a project's players can read.
pub struct Strings<'a> {
    project: &'a Project,
    definitions: BTreeMap<(&'static str, &'a str), &'a Definition>,
    /// The present id for each kind and former id.
    renamed: BTreeMap<(&'static str, &'a str), &'a str>,
    messages: Vec<Message>,
}

/// How far a language has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub translated: usize,
    pub fuzzy: usize,
    pub missing: usize,
}

impl Progress {
    pub fn of(entries: &[Entry]) -> Self {
        let mut progress = Self::default();
        for entry in entries.iter().filter(|it| !it.is_header() && !it.is_obsolete) {
            match entry {
                _ if entry.translation.is_empty() => progress.missing += 1,
                _ if entry.is_fuzzy() => progress.fuzzy += 1,
                _ => progress.translated += 1,
            }
        }
        progress
    }
}

impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} translated, {} fuzzy, {} missing", self.translated, self.fuzzy, self.missing)
    }
}

impl<'a> Strings<'a> {
    /// The definitions have the drafts that they follow put in.
    pub fn new(project: &'a Project, definitions: &[&'a Definition]) -> Self {
        let mut renamed = BTreeMap::new();
        for definition in definitions {
            let kind = definition.kind().as_str();
            renamed.extend(
                definition.former_ids().iter().map(|former| ((kind, former.as_str()), definition.id())),
            );
        }
        let keywords = project.former_names.iter().filter(|(_, now)| project.keywords.contains_key(*now));
        renamed.extend(keywords.map(|(former, now)| ((KEYWORD, former.as_str()), now.as_str())));
        let mut strings = Self {
            project,
            definitions: definitions.iter().map(|&it| ((it.kind().as_str(), it.id()), it)).collect(),
            renamed: BTreeMap::new(),
            messages: messages(project, definitions),
        };
        renamed.retain(|(kind, former), _| strings.title(kind, former).is_none());
        strings.renamed = renamed;
        strings
    }

    fn definition(&self, kind: &str, id: &str) -> Option<&'a Definition> {
        let kind = cardwave_battle::DefinitionKind::ALL.iter().find(|it| it.as_str() == kind)?;
        self.definitions.get(&(kind.as_str(), id)).copied()
    }

    fn title(&self, kind: &str, id: &str) -> Option<&'a str> {
        let keyword = self.project.keywords.get_key_value(id).filter(|_| kind == KEYWORD);
        keyword.map(|(id, it)| it.title(id)).or_else(|| Some(self.definition(kind, id)?.title()))
    }

    fn present<'t>(&'t self, kind: &'t str, id: &'t str) -> &'t str {
        let renamed: &BTreeMap<(&str, &str), &str> = &self.renamed;
        renamed.get(&(kind, id)).copied().unwrap_or(id)
    }

    /// An entry as it would be had it been written after the project's renames.
    pub(super) fn follow_renames(&self, entry: &mut Entry) {
        let mut owner = None;
        if let [kind, id, part] = entry.context.splitn(3, '/').collect::<Vec<_>>()[..] {
            let id = self.present(kind, id);
            owner = self.definition(kind, id);
            entry.context = context_of(kind, id, part);
        }
        let former_names =
            owner.map(Definition::former_names).into_iter().flatten().chain(&self.project.former_names);
        let renamed_figures =
            BTreeMap::from_iter(former_names.map(|(former, now)| (former.as_str(), now.as_str())));
        let own = owner.map(cardwave_battle::authoring::own_figures).unwrap_or_default();
        for text in [&mut entry.source, &mut entry.translation] {
            *text = super::rename_in_text(text, &mut |kind, name| match kind {
                None if own.contains(&name) || owner.is_none() => name.to_owned(),
                None => renamed_figures.get(name).copied().unwrap_or(name).to_owned(),
                Some(kind) => self.present(kind, name).to_owned(),
            });
        }
    }

    /// The file for a language, with all that it had, and an entry for each of the project's texts.
    pub fn merged(&self, language: &str, mut old: Vec<Entry>) -> Vec<Entry> {
        let header = old.iter().position(Entry::is_header).map(|place| old.remove(place));
        for entry in &mut old {
            self.follow_renames(entry);
        }
        // Of two with one key the later counts, unless it has nothing to give.
        old.sort_by_key(|entry| (!entry.translation.is_empty(), !entry.is_obsolete));
        let mut old =
            BTreeMap::from_iter(old.into_iter().map(|it| ((it.context.clone(), it.source.clone()), it)));
        let key = |message: &Message| (message.context.clone(), message.source.clone());
        let exact = Vec::from_iter(self.messages.iter().map(|message| old.remove(&key(message))));
        let spot = |context: &str, place: &str| {
            if context == MESSAGE { place.to_owned() } else { context.to_owned() }
        };
        let mut left = Vec::from_iter(old.into_values().filter(|it| !it.translation.is_empty()).map(Some));
        left.sort_by_key(|entry| entry.as_ref().map(|it| !it.is_obsolete));
        let by_spot =
            left.iter().flatten().enumerate().map(|(place, it)| (spot(&it.context, &it.place), place));
        let by_spot = BTreeMap::from_iter(by_spot.filter(|(spot, _)| !spot.is_empty()));

        let mut entries = vec![header.unwrap_or_else(|| self.header(language))];
        for (message, exact) in self.messages.iter().zip(exact) {
            let mut entry = exact.unwrap_or_else(|| {
                let changed = by_spot
                    .get(&spot(&message.context, &message.place))
                    .and_then(|&place| left[place].take());
                let mut entry = changed.unwrap_or_default();
                if entry.previous.is_empty() || !entry.is_fuzzy() {
                    entry.previous = entry.source.clone();
                }
                // A change that has been taken back needs no second look.
                entry.set_fuzzy(!entry.translation.is_empty() && entry.previous != message.source);
                entry
            });
            if !entry.is_fuzzy() {
                entry.previous.clear();
            }
            entry.notes = self.notes(message, language);
            entry.context.clone_from(&message.context);
            entry.source.clone_from(&message.source);
            entry.place.clone_from(&message.place);
            entry.is_obsolete = false;
            entries.push(entry);
        }
        let obsolete = |entry| Entry { is_obsolete: true, notes: Vec::new(), ..entry };
        let mut left = Vec::from_iter(left.into_iter().flatten().map(obsolete));
        left.sort_by(|a, b| (&a.context, &a.source).cmp(&(&b.context, &b.source)));
        entries.extend(left);
        entries
    }

    fn header(&self, language: &str) -> Entry {
        let name = self.project.name.replace(char::is_control, " ");
        // It has no date of its own, so that writing it again changes nothing.
        let translation = format!(
            "Project-Id-Version: {name}\nPO-Revision-Date: \nLast-Translator: \nLanguage-Team: \nLanguage: {}\n\
             MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n",
            language.replace('-', "_")
        );
        Entry { translation, ..Entry::default() }
    }

    fn notes(&self, message: &Message, language: &str) -> Vec<String> {
        let mut notes = vec![message.note.clone()];
        let template = Template::new(&message.source);
        let names = BTreeSet::from_iter(template.names());
        if let Some(first) = names.first() {
            let kept = Vec::from_iter(names.iter().map(|name| format!("{{{name}}}"))).join(", ");
            let forms =
                Vec::from_iter(plural_forms(language).iter().map(|form| format!("{form} {{# …}}"))).join(" ");
            notes.push(format!("Keep {kept}. A plural is written {{{first}, plural, {forms}}}"));
        }
        for (kind, id) in BTreeSet::from_iter(template.references().map(|it| (it.kind, it.id))) {
            let note = |title| {
                format!(
                    "{{{kind}:{id}}} shows your name for {title}; {{{kind}:{id}|…}} shows another form of it."
                )
            };
            notes.extend(self.title(kind, id).map(note));
        }
        notes
    }

    /// The translations that can be used, and the problems of the rest, each with its line or else 0.
    pub fn check(&self, language: &str, entries: Vec<Entry>) -> (Translation, Vec<(usize, Problem)>) {
        let mut translation = Translation::default();
        let mut problems = Vec::new();
        let mut report = |line, code, message: String, fix: &str| {
            problems.push((line, Problem::new(code, Place::field(&[]), message, fix)));
        };
        let update = format!(
            "run `cardwave strings PROJECT --language {language}`, or Update Translations in the editor"
        );
        let mut seen = BTreeSet::new();
        for entry in entries.iter().filter(|it| !it.is_obsolete && !seen.insert((&it.context, &it.source))) {
            report(
                entry.line,
                Code::BadTranslation,
                format!("{:?} stands twice", entry.source),
                "keep one of the two",
            );
        }
        let mut absent = Vec::new();
        let mut empty = Vec::new();
        for (message, entry) in self.messages.iter().zip(self.merged(language, entries).into_iter().skip(1)) {
            let what = format!("{:?} ({})", message.source, message.context);
            if entry.line == 0 {
                absent.push(what);
            } else if entry.translation.trim().is_empty() {
                empty.push((entry.line, what));
            } else if entry.is_fuzzy() {
                let fix = format!("{update}; then check its msgstr, and take off its fuzzy mark");
                report(
                    entry.line,
                    Code::StaleTranslation,
                    format!("the translation of {what} is out of date, and is not used"),
                    &fix,
                );
            } else if let Some(fault) = self.fault(message, &entry.translation) {
                report(
                    entry.line,
                    Code::BadTranslation,
                    format!("the translation of {what} is not used: {fault}"),
                    "correct its msgstr",
                );
            } else {
                if let Some((form, count)) = missing_form(&entry.translation, language) {
                    let message =
                        format!("the translation of {what} has no plural form `{form}`, which {count} takes");
                    report(entry.line, Code::BadTranslation, message, "add it; until then `other` is shown");
                }
                translation.insert(&entry.context, &entry.source, entry.translation);
            }
        }
        for (place, (line, what)) in empty.iter().enumerate().take(MOST_EMPTY_LISTED) {
            let unlisted = empty.len() - place - 1;
            let stands_for_the_rest = place + 1 == MOST_EMPTY_LISTED && unlisted > 0;
            let others =
                if stands_for_the_rest { format!(", nor are {unlisted} more") } else { String::new() };
            report(
                *line,
                Code::MissingTranslation,
                format!("{what} is not translated{others}"),
                "fill in its msgstr",
            );
        }
        if let [first, others @ ..] = &absent[..] {
            let others =
                if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            let fix = format!("{update}; or delete the file, if you need no such language");
            report(1, Code::MissingTranslation, format!("this file lacks {first}{others}"), &fix);
        }
        (translation, problems)
    }

    fn fault(&self, message: &Message, translation: &str) -> Option<String> {
        let source = Template::new(&message.source);
        let translated = Template::new(translation);
        let is_known =
            |name: &&str| source.names().any(|it| it == *name) || message.figures.iter().any(|it| it == name);
        let stranger = translated.names().find(|name| !is_known(name));
        let shown = source.all().into_iter().filter_map(|piece| match piece {
            Piece::Leaf(Leaf::Number { name, .. }) => Some(*name),
            _ => None,
        });
        let lost = shown.into_iter().find(|name| translated.names().all(|it| it != *name));
        let unknown = translated
            .references()
            .find(|it| self.title(it.kind, it.id).is_none() && !message.source.contains(it.written));
        (translated.faults.first().cloned())
            .or(stranger.map(|name| format!("there is no {{{name}}} here")))
            .or(lost.map(|name| format!("it lacks {{{name}}}")))
            .or(unknown.map(|it| format!("there is no {}", it.written)))
    }
}

fn missing_form(translation: &str, language: &str) -> Option<(&'static str, i64)> {
    Template::new(translation).all().into_iter().find_map(|piece| match piece {
        Piece::Choice(choice) => choice.missing_form(language),
        Piece::Leaf(_) => None,
    })
}
