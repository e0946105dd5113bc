//! A project's files: reading them, checking them together, and writing copies and bundles.

pub mod archive;
mod diagnostic;
mod folder;
mod languages;
mod open;
mod output;
pub mod picture;
pub mod reference;
mod write;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use cardwave_battle::authoring::{Definition, Project};
use cardwave_battle::{Content, DefinitionKind};
use cardwave_runtime::format::locate;
use cardwave_runtime::{Code, Place, Problem};

pub use diagnostic::Diagnostic;
pub(crate) use folder::Survey;
pub(crate) use languages::is_language_file;
pub use languages::{LanguageUpdate, StringsError};
pub use open::OpenError;
pub(crate) use open::{list_files, read_inside};
pub use output::{Output, write_output};
pub use write::{CopyError, bundle_text, ensure_empty, is_json, write_new, write_starter};

use crate::platform::{Platform, Store};
use crate::words::{self, Compilation};

/// The file that makes a folder a project.
pub const SETTINGS_FILE: &str = "project.ron";

/// Problems of one file that are looked up in its text, which takes a pass over it for each.
const MOST_LOCATED: usize = 100;

/// Where a project came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    Folder(PathBuf),
    Bundle(PathBuf),
    /// The starter that the tools carry.
    BuiltIn,
}

impl Home {
    /// What a user gives to open it.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Folder(path) | Self::Bundle(path) => Some(path),
            Self::BuiltIn => None,
        }
    }

    pub(crate) fn survey<'a>(&'a self, store: &'a dyn Store) -> Option<Survey<'a>> {
        match self {
            Self::Folder(folder) => Survey::of(store, folder),
            Self::Bundle(_) | Self::BuiltIn => None,
        }
    }

    /// The folder that the project's paths start from.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Bundle(file) => file.parent(),
            Self::BuiltIn => None,
        }
    }
}

/// One file, or one part of a bundle, and what came of reading it.
#[derive(Clone, Debug)]
pub struct SourceFile<T> {
    /// From the project's folder.
    pub path: PathBuf,
    pub text: std::sync::Arc<str>,
    /// The way to this part of a bundle.
    pub within: Vec<String>,
    pub read: Result<T, Box<Problem>>,
}

/// A project as it was read. A broken file does not keep the others from being read.
#[derive(Clone, Debug)]
pub struct ProjectFiles {
    pub platform: Platform,
    pub home: Home,
    pub settings: SourceFile<Project>,
    pub definitions: Vec<SourceFile<Definition>>,
    /// From the project's folder.
    pub scenarios: Vec<PathBuf>,
}

/// What checking a whole project found.
#[derive(Debug)]
pub struct Verdict {
    /// `None` if there is any error.
    pub content: Option<Content>,
    /// The same, with the unfinished definitions that can be played.
    pub trial: Option<Content>,
    pub diagnostics: Vec<Diagnostic>,
}

impl ProjectFiles {
    /// A number that changes with the settings, any definition, any picture that one names, or a language.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.settings.text.hash(&mut hasher);
        for file in &self.definitions {
            file.text.hash(&mut hasher);
        }
        for file in self.home.language_files(&*self.platform.store) {
            (file.path, file.text).hash(&mut hasher);
        }
        for fields in self.readable().into_iter().filter_map(Definition::entity_fields) {
            self.platform
                .store
                .stamp(&self.full_path(Path::new(fields.art)))
                .filter(|_| !fields.art.is_empty())
                .hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Finds every problem and, if none is an error, compiles the project.
    pub fn check(&self) -> Verdict {
        let mut diagnostics = Vec::new();
        diagnostics
            .extend(self.settings.read.as_ref().err().map(|problem| self.located(&self.settings, problem)));
        let mut salvaged_settings = None;
        if self.settings.read.is_err() {
            let salvage = Project::salvage(&self.settings.text);
            diagnostics.extend(salvage.problems.iter().map(|problem| self.located(&self.settings, problem)));
            salvaged_settings = salvage.value;
        }
        let stand_ins: Vec<_> = self
            .definitions
            .iter()
            .map(|file| file.read.as_ref().err().and_then(|_| stand_in(&file.text)))
            .collect();
        let mut files = Vec::new();
        let mut definitions = Vec::new();
        for (file, stand_in) in self.definitions.iter().zip(&stand_ins) {
            if let Err(problem) = &file.read {
                diagnostics.push(self.located(file, problem));
                let further = Definition::salvage(&file.text).problems;
                diagnostics.extend(further.iter().map(|problem| self.located(file, problem)));
            }
            if let Some(definition) = file.read.as_ref().ok().or(stand_in.as_ref()) {
                files.push(file);
                definitions.push(definition);
            }
        }
        let all_read = diagnostics.is_empty();
        let fallback = salvaged_settings.unwrap_or_else(|| Project::new(""));
        let languages = self.home.language_files(&*self.platform.store);
        let Compilation { content, trial, findings, language_problems } =
            words::compile(self.settings.read.as_ref().unwrap_or(&fallback), &definitions, &languages);
        // While a file is unread, its texts would seem to have gone.
        diagnostics.extend(self.of_languages(language_problems).into_iter().filter(|_| all_read));
        let mut first_paths = BTreeMap::new();
        for (file, definition) in files.iter().zip(&definitions) {
            first_paths.entry((definition.kind(), definition.id())).or_insert(file.path.as_path());
        }
        // By path, since all the definitions of a bundle are in one file.
        let mut counts = BTreeMap::<&Path, usize>::new();
        for finding in findings {
            let Some(index) = finding.definition else {
                diagnostics.push(self.located(&self.settings, &finding.problem));
                continue;
            };
            let file = files[index];
            let definition = definitions[index];
            if file.read.is_err() && is_blank(definition) {
                continue;
            }
            let first_path = first_paths[&(definition.kind(), definition.id())];
            let problem = naming_the_twin(finding.problem, &file.path, first_path);
            let count = counts.entry(&file.path).or_default();
            *count += 1;
            diagnostics.push(if *count > MOST_LOCATED {
                Diagnostic::unplaced(self.full_path(&file.path), problem)
            } else {
                self.located(file, &problem)
            });
        }
        if let Some(survey) = self.home.survey(&*self.platform.store) {
            diagnostics.extend(survey.problems().iter().map(|problem| self.located(&self.settings, problem)));
            for file in &self.definitions {
                let problem = file.read.as_ref().ok().and_then(|definition| survey.art_problem(definition));
                diagnostics.extend(problem.map(|problem| self.located(file, &problem)));
            }
        }
        diagnostics.sort_by(|a, b| (&a.path, a.span.start).cmp(&(&b.path, b.span.start)));
        // What was not read comes first, as it explains the names that are then unknown.
        diagnostics.sort_by_key(|diagnostic| diagnostic.problem.code != Code::NotRead);
        Verdict { content: content.filter(|_| all_read), trial: trial.filter(|_| all_read), diagnostics }
    }

    /// The definitions that could be read.
    pub fn readable(&self) -> Vec<&Definition> {
        self.definitions.iter().filter_map(|file| file.read.as_ref().ok()).collect()
    }

    /// A path of the project as the user can find it.
    pub fn full_path(&self, path: &Path) -> PathBuf {
        self.home.folder().map_or_else(|| path.to_owned(), |folder| folder.join(path))
    }

    fn of_languages(&self, problems: Vec<words::LanguageProblem>) -> Vec<Diagnostic> {
        let mut line_starts = BTreeMap::new();
        let located = |words::LanguageProblem { file, line, problem }| {
            let text = file.text.unwrap_or_default();
            let starts: &Vec<usize> = line_starts.entry(file.path.clone()).or_insert_with(|| {
                std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
            });
            let start = starts.get(line.saturating_sub(1)).copied().unwrap_or(0);
            Diagnostic::on_line(self.full_path(&file.path), text, line, start, problem)
        };
        problems.into_iter().map(located).collect()
    }

    fn located<T>(&self, file: &SourceFile<T>, problem: &Problem) -> Diagnostic {
        Diagnostic::new(self.full_path(&file.path), file.text.clone(), &file.within, problem.clone())
    }
}

/// An empty definition with a broken file's kind and id, so that its users are not blamed too.
/// If its only faults are misspelt fields, it is the rest of the file instead, which is worth checking.
pub(crate) fn stand_in(text: &str) -> Option<Definition> {
    if let Some(salvaged) = Definition::salvage(text).value {
        return Some(salvaged);
    }
    let found = |place: Place| &text[locate(text, &[], &place)];
    let word = found(Place::field(&[]));
    let kind = DefinitionKind::ALL.iter().find(|kind| word.eq_ignore_ascii_case(kind.as_str()))?;
    // The fault may stand before the id, where the fields cannot be followed.
    let id = text.match_indices("id").find_map(|(at, _)| {
        let value = text[at + 2..].trim_start_matches([' ', ':', '\t']).strip_prefix('"')?;
        value
            .split('"')
            .next()
            .filter(|_| text[..at].ends_with(|before: char| before.is_whitespace() || "(,".contains(before)))
    })?;
    (*kind != DefinitionKind::Function).then(|| Definition::new(*kind, id))
}

/// Whether a stand-in holds nothing of its file, so that its problems are not that file's.
pub(crate) fn is_blank(stand_in: &Definition) -> bool {
    *stand_in == Definition::new(stand_in.kind(), stand_in.id())
}

/// Says in which other file a repeated id first stands.
fn naming_the_twin(mut problem: Problem, own_path: &Path, first_path: &Path) -> Problem {
    if problem.code == Code::Duplicate && problem.place == Place::field(&["id"]) && first_path != own_path {
        problem.message += &format!(", in {}", first_path.display());
    }
    problem
}
