//! Finds the plugin's tags in a note, and leaves other plugins' alone.

use std::collections::BTreeSet;

use super::action::Line;
use super::parse::parse;
use super::{Fault, Options, fault};

/// Action lines in one note.
const MOST_LINES: usize = 1_000;

#[derive(Debug, Default)]
pub(super) struct Note {
    pub(super) types: Vec<String>,
    pub(super) actions: Vec<Line>,
    pub(super) target_actions: Vec<Line>,
    /// Lines outside any tag that read as actions.
    pub(super) strays: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Actions,
    TargetActions,
    Types,
}

struct Tag {
    block: Block,
    /// In lower case, with no spaces and no final s.
    stem: &'static str,
    name: &'static str,
}

const TAGS: [Tag; 3] = [
    Tag { block: Block::Actions, stem: "cardaction", name: "Card Actions" },
    Tag { block: Block::TargetActions, stem: "cardtargetaction", name: "Card Target Actions" },
    Tag { block: Block::Types, stem: "cardtype", name: "Card Types" },
];

enum Piece<'a> {
    Open(Block),
    Close(Block),
    Type(&'a str),
    /// A typo for the tag of this name.
    Misspelt(&'static str),
    /// Another plugin's, by its bare name.
    Other(String),
    Words,
}

/// A piece, with its text and the number of its line.
struct Located<'a> {
    number: usize,
    text: &'a str,
    piece: Piece<'a>,
}

struct OpenBlock {
    block: Block,
    /// What to report if it is never closed.
    error: Line,
}

fn classify(inner: &str) -> Piece<'_> {
    let (name, value) = inner.split_once(':').map_or((inner, None), |(name, value)| (name, Some(value)));
    let name = name.to_lowercase().replace(char::is_whitespace, "");
    let stem = name.trim_start_matches('/').trim_end_matches('s');
    let block = TAGS.iter().find(|tag| tag.stem == stem).map(|tag| tag.block);
    let is_near = |tag: &&Tag| {
        // Only a type can be given after a colon.
        stem.len() < 30
            && (value.is_none() || tag.block == Block::Types)
            && strsim::damerau_levenshtein(tag.stem, stem) <= 1
    };
    match (block, value) {
        (Some(Block::Types), Some(value)) => Piece::Type(value),
        (Some(block), None) if name.starts_with('/') => Piece::Close(block),
        (Some(block), None) => Piece::Open(block),
        _ => match TAGS.iter().find(is_near) {
            Some(tag) => Piece::Misspelt(tag.name),
            None => Piece::Other(name),
        },
    }
}

/// Splits a line at the plugin's tags. Another's counts only at the start, since a script may have `<` and `>`.
fn pieces(line: &str) -> Vec<(&str, Piece<'_>)> {
    const LONGEST_TAG: usize = 300;
    let mut found = Vec::new();
    let mut start = 0;
    for (open, _) in line.match_indices('<') {
        // This one is inside the tag that was just taken.
        if open < start {
            continue;
        }
        let Some(length) = line[open..].bytes().take(LONGEST_TAG).position(|byte| byte == b'>') else {
            continue;
        };
        let before = line[start..open].trim();
        let piece = classify(&line[open + 1..open + length]);
        if before.is_empty() || !matches!(piece, Piece::Other(_)) {
            found.extend([(before, Piece::Words), (&line[open..=open + length], piece)]);
            start = open + length + 1;
        }
    }
    found.push((line[start..].trim(), Piece::Words));
    found.retain(|(text, _)| !text.is_empty());
    found
}

/// `place` names a line by its number. With `may_be_bare`, a note with no list of actions is itself the list.
pub(super) fn read(text: &str, place: &str, may_be_bare: bool, options: &Options) -> Note {
    // A line may end in LF, CRLF or CR.
    let lines =
        (1..).zip(text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')));
    let mut all = Vec::new();
    for (number, line) in lines {
        for (text, piece) in pieces(line.trim_start_matches('\u{feff}')) {
            all.push(Located { number, text, piece });
        }
    }
    let has_list =
        all.iter().any(|it| matches!(it.piece, Piece::Open(Block::Actions | Block::TargetActions)));
    let is_bare = may_be_bare && !has_list;
    // Another plugin's tag begins a block only if the note also closes it.
    let closers: BTreeSet<_> = all
        .iter()
        .filter_map(|it| if let Piece::Other(name) = &it.piece { name.strip_prefix('/') } else { None })
        .collect();
    let mut note = Note::default();
    let mut open: Option<OpenBlock> = None;
    let mut is_foreign = false;
    for Located { number, text, piece } in &all {
        let line = |action| Line { place: format!("{place} {number}"), text: (*text).to_owned(), action };
        match (piece, open.as_ref().map(|open| open.block)) {
            (Piece::Open(block), _) => {
                if let Some(earlier) = open {
                    note.actions.push(earlier.error);
                }
                open = Some(OpenBlock { block: *block, error: line(unclosed(*block)) });
            }
            (Piece::Close(block), inside) if inside == Some(*block) => open = None,
            (Piece::Close(_), _) => note.actions.push(line(fault(
                "this closes a tag that is not open",
                "add its opening tag, or correct it",
            ))),
            (Piece::Misspelt(name), _) => {
                note.actions.push(line(fault("there is no such tag", format!("did you mean <{name}>?"))))
            }
            (Piece::Type(names), _) => note.add_types(names),
            (Piece::Other(name), None) => {
                is_foreign = closers.contains(&**name) || (is_foreign && !name.starts_with('/'))
            }
            (_, Some(Block::Types)) => note.add_types(text),
            (Piece::Words, _) if text.starts_with("//") => {}
            (_, Some(Block::TargetActions)) => note.target_actions.push(line(parse(text, options))),
            (Piece::Words, None) if is_foreign => {}
            (Piece::Words, None) if begins_a_tag(text) => {
                note.actions.push(line(fault("this tag has no >", "end it with one, as in <Card Actions>")));
            }
            (Piece::Words, None) if !is_bare => {
                // Most such lines are prose, so only one that reads as an action is reported.
                if let Ok(action) = parse(text, options) {
                    note.strays.push(line(Ok(action)));
                }
            }
            _ => note.actions.push(line(parse(text, options))),
        }
        if note.actions.len() + note.target_actions.len() > MOST_LINES {
            let too_long = line(fault(format!("a card has at most {MOST_LINES} action lines"), "split it"));
            return Note { actions: vec![too_long], ..Note::default() };
        }
    }
    if let Some(open) = open {
        note.actions.insert(0, open.error);
    }
    note
}

fn begins_a_tag(text: &str) -> bool {
    let text = text.to_lowercase().replace(' ', "");
    text.strip_prefix('<').is_some_and(|rest| TAGS.iter().any(|tag| rest.starts_with(tag.stem)))
}

fn unclosed<T>(block: Block) -> Result<T, Fault> {
    let name = TAGS.iter().find(|tag| tag.block == block).map_or("", |tag| tag.name);
    fault("this tag is never closed", format!("add </{name}> after its last line"))
}

impl Note {
    fn add_types(&mut self, names: &str) {
        for name in names.split(',').map(tag_of).filter(|name| !name.is_empty()) {
            if !self.types.contains(&name) {
                self.types.push(name);
            }
        }
    }
}

/// Card types ignore case, and tags do not.
pub(super) fn tag_of(card_type: &str) -> String {
    card_type.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}
