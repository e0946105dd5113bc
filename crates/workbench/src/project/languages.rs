//! The files of a project's `languages` folder.

use std::path::{Path, PathBuf};

use cardwave_battle::authoring::{Definition, Project};
use cardwave_runtime::tooling::words::is_language;

use super::{Home, read_inside};
use crate::grid::{self, Grid, GridError};
use crate::platform::{FileError, Store, decode, has_extension};
use crate::words::po::{self, Entry, PoError};
use crate::words::{Drafter, LanguageFile, Progress, Strings, exchange, with_drafts};

const FOLDER: &str = "languages";

/// Why a language's file was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum StringsError {
    #[error("{0:?} is no language's tag; use one such as pl or pt-BR")]
    Tag(String),
    #[error("{0} is the language that the project is written in")]
    Source(String),
    #[error("{}, {}", .0.display(), .1)]
    Po(PathBuf, PoError),
    #[error("{} cannot be read: {}", .0.display(), .1)]
    Unreadable(PathBuf, String),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Grid(#[from] GridError),
}

/// Whether a path from the project's folder is one of them.
pub(crate) fn is_language_file(path: &Path) -> bool {
    let is_inside = path.parent().is_some_and(|folder| folder.as_os_str().eq_ignore_ascii_case(FOLDER));
    is_inside && ["po", "csv", "xlsx"].iter().any(|extension| has_extension(path, extension))
}

impl Home {
    /// A bundle has its translations in its settings, and so has no such files.
    pub fn language_files(&self, store: &dyn Store) -> Vec<LanguageFile> {
        let file =
            |path: PathBuf, text: Result<String, String>| LanguageFile { path, text: text.map(Into::into) };
        match self {
            Self::Bundle(_) => Vec::new(),
            Self::BuiltIn => {
                let files =
                    cardwave_samples::starter().into_iter().filter(|(path, _)| is_language_file(path));
                files
                    .map(|(path, bytes)| file(path.into(), decode(bytes).map_err(|it| it.to_string())))
                    .collect()
            }
            Self::Folder(folder) => {
                let inner = store.as_spelt(folder, Path::new(FOLDER));
                let entries = store.list(&folder.join(&inner)).unwrap_or_default();
                let shown = entries.iter().filter(|entry| !super::open::is_hidden(entry));
                let mut paths = Vec::from_iter(
                    shown.map(|entry| inner.join(&entry.name)).filter(|path| is_language_file(path)),
                );
                paths.sort();
                // A sheet that is out with a translator may lie beside its language's own file.
                paths.retain(|path| {
                    has_extension(path, "po") || !store.exists(&folder.join(path).with_extension("po"))
                });
                paths.into_iter().map(|path| file(path.clone(), read_inside(store, folder, &path))).collect()
            }
        }
    }
}

/// One language of a project, brought up to date with its texts.
pub struct LanguageUpdate<'a> {
    store: &'a dyn Store,
    pub path: PathBuf,
    language: String,
    entries: Vec<Entry>,
    project: Project,
    definitions: Vec<Definition>,
}

impl<'a> LanguageUpdate<'a> {
    pub fn new(
        store: &'a dyn Store,
        folder: &Path,
        (project, definitions): (&Project, &[&Definition]),
        language: &str,
    ) -> Result<Self, StringsError> {
        let is_same = |other: &str| exchange::is_same_language(other, language);
        if !is_language(language) {
            return Err(StringsError::Tag(language.to_owned()));
        }
        if is_same(project.source_language()) {
            return Err(StringsError::Source(language.to_owned()));
        }
        let files = Home::Folder(folder.to_owned()).language_files(store);
        let is_own = |it: &LanguageFile| {
            has_extension(&it.path, "po")
                && is_same(&it.path.file_stem().unwrap_or_default().to_string_lossy())
        };
        let (path, old) = match files.into_iter().find(is_own) {
            Some(LanguageFile { path, text }) => {
                let path = folder.join(path);
                let text = text.map_err(|cause| StringsError::Unreadable(path.clone(), cause))?;
                (path.clone(), po::read(&text).map_err(|error| StringsError::Po(path, error))?)
            }
            None => {
                let carried = project.translations.iter().find(|(tag, _)| is_same(tag));
                let path =
                    folder.join(store.as_spelt(folder, Path::new(FOLDER))).join(format!("{language}.po"));
                (path, carried.map(|(_, translation)| entries_of(translation)).unwrap_or_default())
            }
        };
        let definitions = &crate::words::finished(definitions);
        let worded = with_drafts(&Drafter::new(project, definitions), definitions);
        let entries =
            Strings::new(project, &Vec::from_iter(worded.iter().map(|it| &**it))).merged(language, old);
        let definitions = worded.into_iter().map(std::borrow::Cow::into_owned).collect();
        Ok(Self {
            store,
            path,
            language: language.to_owned(),
            entries,
            project: project.clone(),
            definitions,
        })
    }

    pub fn progress(&self) -> Progress {
        Progress::of(&self.entries)
    }

    pub fn take_sheet(&mut self, sheet: &Path) -> Result<exchange::Taken, StringsError> {
        let grid = Grid::read(self.store, sheet, exchange::KEY_COLUMN, SHEET)?;
        let strings = Strings::new(&self.project, &Vec::from_iter(&self.definitions));
        Ok(exchange::take_rows(&mut self.entries, &grid, &strings, &self.language)?)
    }

    pub fn write_sheet(&self, sheet: &Path) -> Result<(), StringsError> {
        Ok(grid::write(self.store, sheet, SHEET, &exchange::to_rows(&self.entries, &self.language))?)
    }

    pub fn save(&self) -> Result<(), StringsError> {
        Ok(self.store.write(&self.path, po::write(&self.entries).as_bytes())?)
    }
}

const SHEET: &str = "Strings";

/// A project that was saved from a bundle has its translations in its settings.
fn entries_of(translation: &cardwave_runtime::tooling::words::Translation) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (context, texts) in &translation.0 {
        for (source, translated) in texts {
            entries.push(Entry {
                context: context.clone(),
                source: source.clone(),
                translation: translated.clone(),
                ..Entry::default()
            });
        }
    }
    entries
}
