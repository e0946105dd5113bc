//! The words of an action line, however they were spaced or capitalised.

use std::collections::VecDeque;

use cardwave_runtime::Options;
use cardwave_runtime::tooling::script::{Operator, Term};

use super::action::End;
use super::{Fault, fault};

pub(super) struct Words {
    rest: VecDeque<String>,
    /// How the action is written, for when it is not.
    pub(super) forms: &'static str,
}

impl Words {
    pub(super) fn new(line: &str) -> Self {
        let spaced = line.to_lowercase().replace('−', "-").replace(',', " ").replace(")", ") ");
        let mut line = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
        // A variable must be one word, and a sign must be part of its number.
        for (loose, tight) in
            [("var (", "var("), ("v [", "v["), ("( ", "("), (" )", ")"), ("[ ", "["), (" ]", "]")]
        {
            line = line.replace(loose, tight);
        }
        for (loose, tight) in [("mod+", "mod +"), ("mod-", "mod -"), (" + ", " +"), (" - ", " -")] {
            line = line.replace(loose, tight);
        }
        let mut rest = VecDeque::<String>::new();
        for word in line.trim_end_matches(['.', ';']).split_whitespace() {
            // "Draw 2 cards" is "Draw 2".
            let is_noun = matches!(word, "card" | "cards")
                && rest.back().is_some_and(|last| {
                    number(last).is_some() || matches!(&**last, "all" | "this" | "selected")
                });
            if !is_noun {
                rest.push_back(word.to_owned());
            }
        }
        // A last "cards" says nothing either, unless it is the name of a type.
        if rest.len() > 2 && rest[rest.len() - 2] != "type" {
            rest.pop_back_if(|last| matches!(&**last, "card" | "cards"));
        }
        Self { rest, forms: "" }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn peek(&self) -> &str {
        self.rest.front().map_or("", String::as_str)
    }

    pub(super) fn take(&mut self, word: &str) -> bool {
        self.rest.pop_front_if(|first| first == word).is_some()
    }

    /// Takes a keyword and the word after it, from anywhere in the line.
    pub(super) fn extract(&mut self, keyword: &str) -> Option<String> {
        let place = (0..self.rest.len().saturating_sub(1))
            .find(|&place| self.rest[place] == keyword && (place == 0 || self.rest[place - 1] != "type"))?;
        self.rest.drain(place..place + 2).next_back()
    }

    pub(super) fn unexpected<T>(&self, wanted: &str) -> Result<T, Fault> {
        let message = match self.peek() {
            "" => format!("the line ends where {wanted} should be"),
            word => format!("{word:?} stands where {wanted} should be"),
        };
        fault(message, format!("write it as {}", self.forms))
    }

    pub(super) fn expect(&mut self, word: &str) -> Result<(), Fault> {
        if self.take(word) { Ok(()) } else { self.unexpected(&format!("{word:?}")) }
    }

    pub(super) fn word(&mut self, wanted: &str) -> Result<String, Fault> {
        self.rest.pop_front().map_or_else(|| self.unexpected(wanted), Ok)
    }

    pub(super) fn zone(&mut self) -> Result<String, Fault> {
        self.take("the");
        let zone = self.word("a zone")?;
        self.take("pile");
        Ok(zone)
    }

    pub(super) fn number(&mut self) -> Result<Term, Fault> {
        let Some(term) = number(self.peek()) else { return self.unexpected("a whole number or \\v[n]") };
        self.rest.pop_front();
        Ok(term)
    }

    pub(super) fn end(&mut self) -> Option<End> {
        let end = End::parse(self.peek())?;
        self.rest.pop_front();
        Some(end)
    }

    /// `Top` and its like, at the end of the line.
    pub(super) fn last_end(&mut self) -> Option<End> {
        let before = self.rest.get(self.rest.len().checked_sub(2)?)?;
        // A type may be called Top.
        if before == "type" {
            return None;
        }
        let end = End::parse(self.rest.back()?)?;
        self.rest.pop_back();
        Some(end)
    }

    /// `Type` and a name of any length, if they come next.
    pub(super) fn tag(&mut self) -> Result<Option<String>, Fault> {
        if !self.take("type") {
            return Ok(None);
        }
        let mut name = self.word("a card type")?;
        while let Some(word) = self.rest.pop_front_if(|word| !matches!(&**word, "from" | "to")) {
            name = format!("{name} {word}");
        }
        Ok(Some(name.trim_end_matches(" cards").to_owned()))
    }
}

pub(super) fn number(word: &str) -> Option<Term> {
    let inside = |open: &str, close: char| {
        word.strip_prefix(open)?.strip_suffix(close)?.parse().ok().map(|index| vec![Term::Int(index)])
    };
    if let Ok(value) = word.parse() {
        return Some(Term::Int(value));
    }
    match word.split_at_checked(1) {
        Some(("+", rest)) if !rest.starts_with(['+', '-']) => number(rest),
        Some(("-", rest)) if !rest.starts_with(['+', '-']) => {
            Some(Term::Apply(Operator::Negate, vec![number(rest)?]))
        }
        _ => match inside("\\v[", ']').or_else(|| inside("\\\\v[", ']')) {
            Some(index) => Some(Term::Call("v".to_owned(), index)),
            None => Some(Term::Call("Var".to_owned(), inside("var(", ')')?)),
        },
    }
}
