//! Turns ron's errors into words for a designer.

use ron::Error;
use ron::error::SpannedError;

use crate::problem::{Code, Place, Problem, suggest};

pub(super) const STANDS_TWICE: &str = "stands twice";

/// A problem that has no place yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ReadError {
    code: Code,
    pub(crate) message: String,
    advice: String,
}

impl ReadError {
    pub(crate) fn of(error: &Error) -> Self {
        let syntax = |message: &str, advice: &str| (Code::Syntax, message.to_owned(), advice.to_owned());
        let among = |found: &str, expected: &[&'static str]| {
            suggest(found, expected.iter().copied()).unwrap_or_else(|| "remove it".to_owned())
        };
        let (code, message, advice) = match error {
            Error::NoSuchStructField { expected, found, .. } => {
                (Code::UnknownField, format!("there is no field called {found:?}"), among(found, expected))
            }
            Error::NoSuchEnumVariant { expected, found, .. } => (
                Code::BadValue,
                format!("{found} is not one of the choices here"),
                among(found, expected).replace('"', ""),
            ),
            Error::MissingStructField { field, .. } => {
                (Code::MissingField, format!("the field {field:?} is missing"), format!("add `{field}: …`"))
            }
            Error::DuplicateStructField { field, .. } => {
                (Code::Duplicate, format!("the field {field:?} {STANDS_TWICE}"), "remove one".to_owned())
            }
            Error::Message(message) if message.ends_with(STANDS_TWICE) => {
                (Code::Duplicate, message.clone(), "rename or remove one of the two".to_owned())
            }
            Error::Message(message) if message.contains("is missing") => {
                (Code::MissingField, message.clone(), "add it".to_owned())
            }
            Error::ExpectedDifferentLength { .. } => syntax(
                "there should be two things in these brackets",
                "a wire looks like (\"play.out\", \"hit.in\"), and a position like (10, 20)",
            ),
            Error::Message(message) => (Code::BadValue, message.clone(), "change this value".to_owned()),
            Error::InvalidValueForType { expected, found } => {
                (Code::BadValue, format!("{found} cannot go here"), format!("write {expected}"))
            }
            Error::IntegerOutOfBounds => (
                Code::BadValue,
                "this number is out of range".to_owned(),
                "use a smaller one, 0 or more".to_owned(),
            ),
            Error::Eof => syntax("the file ends too early", "close every bracket and quote"),
            Error::ExpectedComma => syntax("a comma is missing", "end the item before this with a comma"),
            Error::ExpectedMapColon => {
                syntax("a colon is missing", "put a colon between the name and its value")
            }
            Error::ExpectedString => syntax("a text belongs here", "put it in \"double quotes\""),
            Error::ExpectedStringEnd => syntax("this text never ends", "close it with a double quote"),
            Error::InvalidEscape(_) => syntax(
                "a backslash cannot stand alone in a text",
                "use / in a path, and \\\\ for a backslash itself",
            ),
            Error::ExpectedInteger => syntax("a whole number belongs here", "write digits, without quotes"),
            Error::ExpectedBoolean => {
                syntax("true or false belongs here", "write it in lower case, without quotes")
            }
            Error::ExpectedIdentifier => {
                syntax("a name belongs here", "write it without quotes, and check the brackets before it")
            }
            Error::ExpectedArray => syntax("a list belongs here", "put it in [square brackets]"),
            Error::ExpectedMap => syntax("a map belongs here", "put it in {curly brackets}"),
            Error::TrailingCharacters => syntax(
                "there is more after the definition's end",
                "keep one definition a file, and check its brackets",
            ),
            other => syntax(&other.to_string(), "check the brackets, commas and quotes here"),
        };
        Self { code, message, advice }
    }

    /// Names the cause when the text at fault is something that editors and merges leave behind.
    pub(super) fn with_hint(mut self, rest: &str) -> Self {
        let rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        let (message, advice) = match rest.chars().next() {
            _ if self.code != Code::Syntax => return self,
            Some(')' | ']' | '}') if !self.message.contains("comma") => return self,
            Some('“' | '”' | '„' | '‘' | '’') => {
                ("this is a curly quote", "use straight \"double quotes\"")
            }
            Some('\u{a0}' | '\u{3000}') => {
                ("this is a special kind of space", "replace it with a plain space")
            }
            Some(')' | ']' | '}') => (
                "this bracket does not match the one that is open",
                "close brackets in the order that they were opened",
            ),
            Some('#') => ("# does not start a comment here", "use // for comments"),
            Some('<') if rest.starts_with("<<<<<<<") => {
                ("a merge conflict was left here", "keep one side of it")
            }
            _ => return self,
        };
        self.message = message.to_owned();
        self.advice = advice.to_owned();
        self
    }

    pub(crate) fn at(&self, place: Place) -> Problem {
        Problem::new(self.code, place, &self.message, &self.advice)
    }
}

/// The byte offset of what an error is about.
pub(super) fn offset_of(text: &str, error: &SpannedError) -> usize {
    let offset = |position: ron::error::Position| {
        let line: usize =
            text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
        line + text[line..].chars().take(position.col.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
    };
    let start = offset(error.span.start);
    let end = offset(error.span.end);
    // The span is the last thing read. When that is only space, the fault is what comes next.
    let read = text.get(start..end).unwrap_or_default();
    if read.trim().is_empty() || read.contains('\n') { end } else { end - read.trim_start().len() }
}
