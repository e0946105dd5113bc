//! Finds the plugin's tags in a note, and leaves other plugins' alone.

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

const BLOCKS: [(&str, Block, &str); 3] = [
    ("cardaction", Block::Actions, "Card Actions"),
    ("cardtargetaction", Block::TargetActions, "Card Target Actions"),
    ("cardtype", Block::Types, "Card Types"),
];

enum Piece<'a> {
    Open(Block),
    Close(Block),
    Type(&'a str),
    /// A slip for the tag of this name.
    Misspelt(&'static str),
    /// Another plugin's, by its bare name.
    Other(String),
    Words,
}

fn classify(inner: &str) -> Piece<'_> {
    let (name, value) = inner.split_once(':').map_or((inner, None), |(name, value)| (name, Some(value)));
    let name = name.to_lowercase().replace(char::is_whitespace, "");
    let stem = name.trim_start_matches('/').trim_end_matches('s');
    match (BLOCKS.iter().find(|block| block.0 == stem), value) {
        (Some((_, Block::Types, _)), Some(value)) => Piece::Type(value),
        (Some(&(_, block, _)), None) if name.starts_with('/') => Piece::Close(block),
        (Some(&(_, block, _)), None) => Piece::Open(block),
        _ => match BLOCKS.iter().find(|block| {
            stem.len() < 30
                && (value.is_none() || block.1 == Block::Types)
                && strsim::damerau_levenshtein(block.0, stem) <= 1
        }) {
            Some(block) => Piece::Misspelt(block.2),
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
        let Some(length) =
            line[open..].bytes().take(LONGEST_TAG).position(|byte| byte == b'>').filter(|_| open >= start)
        else {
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
    let lines =
        (1..).zip(text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')));
    let all: Vec<_> = lines
        .flat_map(|(number, line)| {
            pieces(line.trim_start_matches('\u{feff}')).into_iter().map(move |piece| (number, piece))
        })
        .collect();
    let is_bare = may_be_bare
        && !all
            .iter()
            .any(|(_, (_, piece))| matches!(piece, Piece::Open(Block::Actions | Block::TargetActions)));
    let closers: std::collections::BTreeSet<_> = all
        .iter()
        .filter_map(
            |(_, (_, piece))| if let Piece::Other(name) = piece { name.strip_prefix('/') } else { None },
        )
        .collect();
    let mut note = Note::default();
    let mut open = None;
    let mut is_foreign = false;
    for (number, (text, piece)) in &all {
        let line = |action| Line { place: format!("{place} {number}"), text: (*text).to_owned(), action };
        match (piece, open.as_ref().map(|(block, _)| *block)) {
            (Piece::Open(block), _) => {
                note.actions.extend(open.replace((*block, line(unclosed(*block)))).map(|it| it.1))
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
            (Piece::Words, None)
                if BLOCKS.iter().any(|block| {
                    text.to_lowercase()
                        .replace(' ', "")
                        .strip_prefix('<')
                        .is_some_and(|rest| rest.starts_with(block.0))
                }) =>
            {
                note.actions.push(line(fault("this tag has no >", "end it with one, as in <Card Actions>")));
            }
            (Piece::Words, None) if !is_bare => {
                note.strays.extend(parse(text, options).ok().map(|action| line(Ok(action))))
            }
            _ => note.actions.push(line(parse(text, options))),
        }
        if note.actions.len() + note.target_actions.len() > MOST_LINES {
            let too_long = line(fault(format!("a card has at most {MOST_LINES} action lines"), "split it"));
            return Note { actions: vec![too_long], ..Note::default() };
        }
    }
    note.actions.splice(0..0, open.map(|it| it.1));
    note
}

fn unclosed<T>(block: Block) -> Result<T, Fault> {
    let name = BLOCKS.iter().find(|known| known.1 == block).map_or("", |known| known.2);
    fault("this tag is never closed", format!("add </{name}> after its last line"))
}

impl Note {
    fn add_types(&mut self, names: &str) {
        for name in names.split(',').map(tag_of).filter(|name| !name.is_empty()) {
            self.types.extend((!self.types.contains(&name)).then_some(name));
        }
    }
}

/// Card types ignore case, and tags do not.
pub(super) fn tag_of(card_type: &str) -> String {
    card_type.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}
