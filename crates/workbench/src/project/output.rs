//! Writing files that are no part of a project.

use std::io;
use std::path::Path;

use super::open::{DEFINITION_WORDS, first_word};
use crate::platform::{FileError, Store, has_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Bundle,
    Save,
    Recording,
    Figures,
}

/// Writes a file that is no part of a project, and over none that is.
pub fn write_output(store: &dyn Store, path: &Path, kind: Output, text: &str) -> Result<(), FileError> {
    let refuse = |cause| Err(FileError::Write { path: path.to_owned(), cause: io::Error::other(cause) });
    if store.is_file(path) {
        let old = store.read_text(path).ok();
        let old_word = old.as_deref().map(first_word);
        if old_word.is_some_and(|word| is_source(path, word, kind)) {
            return refuse("it is one of a project's own files");
        }
        // A scenario names this file, and nobody is asked.
        if kind == Output::Save && !matches!(old_word, Some("" | "Save")) {
            return refuse("there is a file of that name, and it is no save");
        }
    }
    store.write(path, text.as_bytes())
}

/// Whether a file that begins with this word belongs to a project, rather than being an earlier output of this kind.
fn is_source(path: &Path, first_word: &str, kind: Output) -> bool {
    let is_earlier_output = kind == Output::Recording || first_word == format!("{kind:?}");
    first_word == "Project"
        || (first_word == "Bundle" && kind != Output::Bundle)
        || DEFINITION_WORDS.contains(&first_word)
        || (!is_earlier_output && has_extension(path, "scenario"))
}
