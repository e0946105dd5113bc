//! Card Actions, the line-based effects of an RPG Maker card plugin, as graphs.
//!
//! A file gives entries, whose notes give lines, which parse to actions, which are sketched as nodes.

mod action;
mod builder;
mod card;
mod database;
mod flow;
mod known;
mod lists;
mod moves;
mod parse;
mod paste;
mod project;
mod script;
mod selection;
mod source;
mod tags;
mod words;

use std::fmt;

use cardwave_battle::authoring::{Checker, Definition, Project};

use crate::editing::layout;
use crate::platform::Tasks;
use known::Known;
pub use lists::List;
pub use paste::paste;
pub use project::{ImportFailure, ImportReport, import_file, import_into};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The file is one of the rules' lists, and no card.
    pub list: Option<List>,
    /// `Discard X Type Y` and `Remove X Type Y` take the deck's first matches, and do not choose from the hand.
    pub typed_from_deck: bool,
    pub overwrite: bool,
}

/// A file from which nothing can be imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct ImportError {
    pub file: String,
    pub cause: String,
}

/// Why a line cannot be translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub message: String,
    pub fix: String,
}

fn fault<T>(message: impl Into<String>, fix: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { message: message.into(), fix: fix.into() })
}

/// Something that the designer must know about one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub definition: String,
    /// Such as `line 3`, `note line 3` or `damage formula`.
    pub place: String,
    pub text: String,
    pub fault: Fault,
    /// A placeholder stands for the line. Otherwise the remark is only a warning.
    pub is_error: bool,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { definition, place, text, fault: Fault { message, fix }, .. } = self;
        write!(f, "{definition}, {place}: `{text}`: {message}; {fix}")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// Laid out. They may have the ids of existing ones.
    pub definitions: Vec<Definition>,
    pub remarks: Vec<Remark>,
}

/// Translates a file for a project. A new project also gets the plugin's rules.
pub fn translate(
    tasks: &dyn Tasks,
    file: &str,
    text: &str,
    options: &Options,
    project: &Project,
    existing: Option<&[&Definition]>,
) -> Result<Imported, ImportError> {
    let refuse = |cause| ImportError { file: file.to_owned(), cause };
    let entries = source::read(file, text, options).map_err(refuse)?;
    let own = existing.unwrap_or_default();
    let known = Known::new(&Checker::new(project, own), own, &entries);
    let mut imported = Imported::default();
    if existing.is_none() {
        imported.definitions = lists::stock();
    }
    match (&options.list, &entries[..]) {
        (Some(list), [entry]) => {
            lists::import(list, entry, &known, (project, own), &mut imported).map_err(refuse)?
        }
        _ => {
            for (card, remarks) in tasks.map(tasks.cores(), &entries, |entry| card::build(entry, &known)) {
                imported.definitions.push(card);
                imported.remarks.extend(remarks);
            }
        }
    }
    let checker =
        Checker::new(project, &imported.definitions.iter().chain(own.iter().copied()).collect::<Vec<_>>());
    imported.definitions = tasks.map(tasks.cores(), &imported.definitions, |definition| {
        let mut definition = definition.clone();
        definition.tidy();
        let checked = checker.check_graph(&definition);
        layout::place_missing(definition.graph_mut(), &checked);
        definition
    });
    Ok(imported)
}
