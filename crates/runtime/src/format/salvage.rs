//! Reads on past misspelt fields, so that they do not hide the rest of a file's problems.

use serde::de::DeserializeOwned;

use super::{locate, options, read};
use crate::problem::{Code, Place, Problem, closest};

/// Each takes a few more passes over the text.
const MOST_UNKNOWN: usize = 20;

/// What can still be made of a file that [`read`] refused.
#[derive(Clone, Debug)]
pub struct Salvage<T> {
    /// With each unknown field read as the likeliest known one, or left out. Check it, but never save or play it.
    pub value: Option<T>,
    /// Those after the one that `read` gave.
    pub problems: Vec<Problem>,
}

impl<T> Default for Salvage<T> {
    fn default() -> Self {
        Self { value: None, problems: Vec::new() }
    }
}

/// Gives nothing unless the file's first problem is an unknown field.
pub fn salvage<T: DeserializeOwned>(original: &str, newest: u32) -> Salvage<T> {
    let mut salvage = Salvage::default();
    let mut text = original.to_owned();
    for repairs in 0..=MOST_UNKNOWN {
        let mut problem = match read(&text, newest) {
            Ok(value) => return Salvage { value: Some(value), ..salvage },
            Err(problem) => *problem,
        };
        let Place::Offset(offset) = problem.place else { break };
        let code = problem.code;
        // A field that stands twice may be the result of a wrong guess.
        if repairs > 0 && code != Code::Duplicate {
            // Repairs lie before the problem, so it is as far from the end as it was.
            problem.place = Place::Offset(original.len().saturating_sub(text.len() - offset));
            salvage.problems.push(problem);
        }
        if code != Code::UnknownField {
            break;
        }
        let Some(repaired) = repair::<T>(&text, offset, newest) else { break };
        text = repaired;
    }
    salvage
}

/// The text with the unknown field at `start` renamed, if its value suits the likeliest name, or else removed.
fn repair<T: DeserializeOwned>(text: &str, start: usize, newest: u32) -> Option<String> {
    let error = options().from_str::<T>(text.trim_start_matches('\u{feff}')).err()?;
    let ron::Error::NoSuchStructField { expected, found, .. } = error.code else { return None };
    let (before, field) = text.split_at(start);
    let after_name = field.strip_prefix(found.as_str())?;
    let after_field = &text[locate::field_end(text, start)..];
    let renamed = closest(&found, expected.iter().copied()).map(|name| [before, name, after_name].concat());
    let suits = |renamed: &String| {
        let Err(problem) = read::<T>(renamed, newest) else { return true };
        let field_end = renamed.len() - after_field.len();
        let is_later = matches!(problem.place, Place::Offset(offset) if offset >= field_end);
        problem.code == Code::UnknownField || (is_later && problem.code != Code::Duplicate)
    };
    Some(renamed.filter(suits).unwrap_or_else(|| [before, after_field].concat()))
}
