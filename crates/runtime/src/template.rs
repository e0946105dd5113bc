//! A text with names in curly brackets.

/// A part of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// To be shown as they are.
    Words(&'a str),
    /// What stood between curly brackets.
    Number(&'a str),
}

/// Splits a text at each `{name}`. `{{` is a plain bracket, and so is one around anything but a name.
pub fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        if let Some(rest) = text.strip_prefix("{{") {
            text = rest;
            return Some(Piece::Words("{"));
        }
        if let Some(rest) = text.strip_prefix('{') {
            let (name, after) =
                rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
            if let Some(after) = after.strip_prefix('}').filter(|_| !name.is_empty()) {
                text = after;
                return Some(Piece::Number(name));
            }
        }
        let first = text.chars().next()?.len_utf8();
        let (words, rest) = text.split_at(text[first..].find('{').map_or(text.len(), |at| first + at));
        text = rest;
        Some(Piece::Words(words))
    })
}
