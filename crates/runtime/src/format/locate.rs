//! Finds where a field, node or wire stands in a file, which serde does not say for valid values.

use std::ops::Range;

use crate::problem::{Code, Place, Problem};

/// Brackets inside one another. Real files need about eight.
const NESTING: usize = 40;

/// The bytes of `text` that `place` refers to, or the nearest thing around it that can be found.
///
/// `within` leads to the definition, for a file that holds several. A list item is named by its index.
pub fn locate(text: &str, within: &[String], place: &Place) -> Range<usize> {
    let index;
    let mut path: Vec<&str> = within.iter().map(String::as_str).collect();
    match place {
        Place::Offset(offset) => {
            let start = text.floor_char_boundary(*offset);
            return Tokens { text, at: start }
                .next()
                .filter(|token| token.start == start)
                .unwrap_or(start..start);
        }
        Place::Field(fields) => path.extend(fields.iter().map(String::as_str)),
        Place::Node { node, port } => {
            path.extend(["graph", "nodes", node]);
            if let Some(port) = port {
                path.extend(["set", port]);
            }
        }
        Place::Wire { index: wire, .. } => {
            index = wire.to_string();
            path.extend(["graph", "wires", &index]);
        }
    }
    let mut tokens = Tokens { text, at: 0 };
    let mut found = tokens.clone().next().unwrap_or(0..0);
    for (depth, step) in path.iter().enumerate() {
        let Some(item) = tokens.enter(step) else { break };
        // A port that the node does not set is best shown as the node, not as its `set`.
        if *step != "set" || depth + 2 != path.len() {
            found = item;
        }
    }
    let line_end = text[found.start..].find(['\r', '\n']).map_or(text.len(), |end| found.start + end);
    found.start..found.end.min(line_end)
}

/// The line, counted from 1, that holds a byte offset.
pub fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Whether the file has `//` or `/* */` comments, which saving it would drop.
pub fn has_comments(text: &str) -> bool {
    let mut end = 0;
    let mut tokens = Tokens { text, at: 0 };
    // Only space and comments lie between tokens, so a slash there begins a comment.
    tokens.any(|token| text[std::mem::replace(&mut end, token.end)..token.start].contains('/'))
        || text[end..].contains('/')
}

/// The text of a one-token field of the outermost value.
pub(super) fn top_field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut tokens = Tokens { text, at: 0 };
    tokens.enter(name)?;
    tokens.next().map(|token| &text[token])
}

/// Where the first text starts that runs over a line's end and straight into a word, as one whose closing quote is missing does.
pub(super) fn runaway_quote(text: &str) -> Option<usize> {
    let runs_away = |token: &Range<usize>| {
        let quoted = &text[token.clone()];
        let after = &text[token.end..];
        quoted.starts_with('"')
            && quoted.contains('\n')
            && !after.trim_start().starts_with([',', ':', ')', ']', '}'])
    };
    Tokens { text, at: 0 }.find(runs_away).map(|token| token.start)
}

/// Where the first value stands that is written like `0,75`. After a colon that is never valid.
pub(super) fn decimal_comma(text: &str) -> Option<usize> {
    let is_digits = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let mut tokens = Tokens { text, at: 0 };
    loop {
        tokens.find(|token| &text[token.clone()] == ":")?;
        let value = tokens.clone().next()?;
        let is_whole = is_digits(text[value.clone()].trim_start_matches(['-', '+']));
        let fraction = text[value.end..].strip_prefix(',');
        if is_whole && fraction.is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit())) {
            return Some(value.start);
        }
    }
}

/// Where the field that starts at `start` ends, with its comma.
pub(super) fn field_end(text: &str, start: usize) -> usize {
    let mut tokens = Tokens { text, at: start };
    let (end, has_comma) = tokens.skip_item();
    if has_comma { tokens.at } else { end }
}

/// Refuses deep nesting up front: ron takes quadratic time to find it.
pub(super) fn check_nesting(text: &str) -> Result<(), Box<Problem>> {
    let mut depth = 0_usize;
    for token in (Tokens { text, at: 0 }) {
        match &text[token.clone()] {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > NESTING {
            let message = format!("brackets are nested more than {NESTING} deep");
            return Err(Problem::new(
                Code::TooLarge,
                Place::Offset(token.start),
                message,
                "close the open ones",
            )
            .into());
        }
    }
    Ok(())
}

/// The tokens of RON text, skipping space, comments and attributes. Never fails.
#[derive(Clone)]
struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl Tokens<'_> {
    /// From before a bracketed value, moves to before the value of its item `key`, and returns that whole item.
    fn enter(&mut self, key: &str) -> Option<Range<usize>> {
        let text = self.text;
        self.by_ref().take(2).find(|token| matches!(&text[token.clone()], "(" | "[" | "{"))?;
        for index in 0_usize.. {
            let mut value = self.clone();
            let mut ahead = self.clone();
            let first = ahead.next()?;
            let keyed = ahead.next().is_some_and(|token| &text[token] == ":");
            if keyed {
                value = ahead;
            }
            let (end, more) = self.skip_item();
            let name = text[first.clone()].trim_matches('"');
            let is_wanted = if keyed { name == key } else { key.parse() == Ok(index) };
            if is_wanted {
                *self = value;
                return Some(first.start..end.max(first.end));
            }
            if !more {
                break;
            }
        }
        None
    }

    /// Moves past one item and its comma. Returns where the item ends, and whether another may follow.
    fn skip_item(&mut self) -> (usize, bool) {
        let text = self.text;
        let mut depth = 0;
        let mut end = self.at;
        for token in self.by_ref() {
            match &text[token.clone()] {
                "," if depth == 0 => return (end, true),
                ")" | "]" | "}" if depth == 0 => break,
                ")" | "]" | "}" => depth -= 1,
                "(" | "[" | "{" => depth += 1,
                _ => {}
            }
            end = token.end;
        }
        (end, false)
    }
}

impl Iterator for Tokens<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let rest =
                self.text[self.at..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            let start = self.text.len() - rest.len();
            let past = |end: &str, from: usize| {
                rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
            };
            let is_word = |c: char| c.is_alphanumeric() || "_.+-".contains(c);
            let (length, skipped) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (past("\n", 2), true),
                [b'/', b'*', ..] => (past("*/", 2), true),
                [b'#', b'!', ..] => (past("]", 2), true),
                [b'"', ..] => (string_length(rest), false),
                [b'r', b'"', ..] => (past("\"", 2), false),
                [b'r', b'#', b'"', ..] => (past("\"#", 3), false),
                _ if rest.starts_with(is_word) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), false),
                _ => (rest.ceil_char_boundary(1), false),
            };
            self.at = start + length;
            if !skipped {
                return Some(start..self.at);
            }
        }
    }
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map_or(text.len(), |end| end + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "// a (note\nCard(\n  id: \"a, \\\" b\",\n  graph: (\n    nodes: {\n      \"x\": (kind: \"log\", set: {\"text\": \"é\"}),\n    },\n    wires: [(\"a.b\", \"c.d\"), /* ] */ (\"e.f\", \"g.h\")],\n  ),\n)";

    fn shown(place: &Place) -> &'static str {
        &FILE[locate(FILE, &[], place)]
    }

    #[test]
    fn finds_fields_ports_and_wires() {
        assert_eq!(shown(&Place::field(&["id"])), "id: \"a, \\\" b\"");
        assert_eq!(shown(&Place::port("x", "text")), "\"text\": \"é\"");
        assert_eq!(
            shown(&Place::Wire { index: 1, node: String::new(), port: String::new() }),
            "(\"e.f\", \"g.h\")"
        );
    }

    #[test]
    fn falls_back_to_what_is_around() {
        assert!(shown(&Place::port("x", "value")).starts_with("\"x\": (kind"));
        assert_eq!(shown(&Place::field(&["cost"])), "Card");
    }

    #[test]
    fn slashes_in_text_are_not_comments() {
        assert!(has_comments(FILE));
        assert!(!has_comments("Card(art: \"art//a.png\")"));
    }
}
