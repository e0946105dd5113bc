//! Putting the figures that a battle now gives into the scenario that expected others.

use std::ops::Range;

use super::{Command, CommandError, Expectation, Session, parse_line};

/// One `expect` line whose figures have changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewResult {
    /// From 1.
    pub line: usize,
    pub what: String,
    pub old: String,
    pub new: String,
}

impl std::fmt::Display for NewResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} → {}", self.what, self.old, self.new)
    }
}

/// A scenario with its figures brought up to date, as far as its first failure of any other sort.
#[derive(Clone, Debug, Default)]
pub struct Accepted {
    pub text: String,
    pub results: Vec<NewResult>,
}

pub fn accept(session: &mut Session, scenario: &str) -> Accepted {
    let mut accepted = Accepted::default();
    let mut is_stuck = false;
    let expects_faults =
        |line: &str| matches!(parse_line(line), Ok(Some(Command::Expect(Expectation::Faults(_)))));
    let last_to_expect_faults =
        (1..).zip(scenario.lines()).filter(|(_, line)| expects_faults(line)).last().map_or(0, |it| it.0);
    for (number, line) in (1..).zip(scenario.split_inclusive('\n')) {
        let mut line = line.to_owned();
        is_stuck |= !session.faults.is_empty() && number > last_to_expect_faults;
        while !is_stuck && let Err(error) = play(session, &line) {
            match error.and_then(|error| mended(session, number, &line, error)) {
                Some((new_line, result)) => {
                    line = new_line;
                    accepted.results.push(result);
                }
                None => is_stuck = true,
            }
        }
        accepted.text += &line;
    }
    accepted
}

/// The error is `None` unless it is one that new figures may mend.
fn play(session: &mut Session, line: &str) -> Result<(), Option<CommandError>> {
    let Some(command) = parse_line(line.trim_end()).map_err(|_| None)? else { return Ok(()) };
    // A new fault is never a result to get used to.
    let has_results = matches!(&command, Command::Expect(it) if !matches!(it, Expectation::Faults(_) | Expectation::Refused(_)));
    let outcome = session.execute(&command);
    session.events.clear();
    outcome.map_err(|error| has_results.then_some(error))
}

fn mended(
    session: &mut Session,
    number: usize,
    line: &str,
    error: CommandError,
) -> Option<(String, NewResult)> {
    let CommandError::Unmet { what, expected, found } = error else { return None };
    let old = texts_of(&expected, &figures(&expected));
    let new = texts_of(&found, &figures(&found));
    if old.is_empty() || old.len() != new.len() || with_figures(&expected, &figures(&expected), &new) != found
    {
        return None;
    }
    // The line may have the same figure in several places, so each is tried.
    let places = figures(line);
    let candidates = places.windows(old.len()).filter(|window| texts_of(line, window) == old);
    let mut is_met = |line: &str, is_first: bool| match play(session, line) {
        Ok(()) => true,
        // An intent has two figures, and the second may have changed too.
        Err(error) => {
            is_first && matches!(error, Some(CommandError::Unmet { what: other, .. }) if other != what)
        }
    };
    let candidates = Vec::from_iter(candidates.map(|window| with_figures(line, window, &new)));
    let whole = candidates.iter().find(|it| is_met(it, false));
    let new_line = whole.or_else(|| candidates.first().filter(|it| is_met(it, true)))?.clone();
    Some((new_line, NewResult { line: number, what, old: expected, new: found }))
}

/// Where each whole number stands, other than in a name such as `enemy1` or `strike@2`.
fn figures(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    for word in text.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"_-@".contains(letter)) {
        let bare = word.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        if bare.parse::<i64>().is_ok() {
            found.push(start..start + bare.len());
        }
        start += word.len();
    }
    found
}

fn texts_of<'a>(text: &'a str, places: &[Range<usize>]) -> Vec<&'a str> {
    places.iter().map(|place| &text[place.clone()]).collect()
}

fn with_figures(text: &str, places: &[Range<usize>], new: &[&str]) -> String {
    let mut text = text.to_owned();
    for (place, figure) in places.iter().zip(new).rev() {
        text.replace_range(place.clone(), figure);
    }
    text
}
