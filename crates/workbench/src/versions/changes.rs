//! What has changed from one version of a project to another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, Project, built_ins};

use super::renaming::follow_new_ids;
use super::tree::{Tree, differing_paths};
use super::wording::Wording;
use crate::editing::Workspace;
use crate::platform::git::{self, GitError};
use crate::platform::{FileError, MemoryStore, Platform};
use crate::project::{OpenError, ProjectFiles, SETTINGS_FILE};
use crate::words::{Drafter, finished, with_drafts};

/// Fields that keep the books, and that neither a player nor a battle sees.
const BOOKKEEPING: [&str; 9] = [
    "format",
    "id",
    "former_ids",
    "former_names",
    "notes",
    "follows_draft",
    "unchecked_text",
    "translations",
    "earlier",
];

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("{} cannot be read: {}", .0.display(), .1)]
    Unreadable(PathBuf, String),
    #[error("{0} has {1} projects here, and one is needed")]
    Projects(String, usize),
}

/// A project's settings and definitions at one time.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub settings: Arc<Project>,
    pub definitions: Vec<Arc<Definition>>,
}

impl Snapshot {
    /// It may have errors, but each file must be readable: one that is not would seem to have been deleted.
    pub fn of(files: &ProjectFiles) -> Result<Self, SnapshotError> {
        let unreadable =
            |path: &Path, message: &str| SnapshotError::Unreadable(path.to_owned(), message.to_owned());
        let settings =
            files.settings.read.as_ref().map_err(|it| unreadable(&files.settings.path, &it.message))?;
        let mut definitions = Vec::new();
        for file in &files.definitions {
            definitions
                .push(file.read.as_ref().map_err(|it| unreadable(&file.path, &it.message))?.clone().into());
        }
        Ok(Self { settings: settings.clone().into(), definitions })
    }

    /// The project that is in a folder at a git revision, or else the only one below it.
    pub fn at_revision(folder: &Path, revision: &str) -> Result<Self, SnapshotError> {
        let files = git::ron_files_at(folder, revision)?;
        let homes = files
            .iter()
            .filter(|(path, _)| path.ends_with(SETTINGS_FILE))
            .filter_map(|(path, _)| path.parent());
        let homes = Vec::from_iter(homes);
        let home = match homes[..] {
            _ if homes.contains(&Path::new("")) => Path::new(""),
            [only] => only,
            _ => return Err(SnapshotError::Projects(revision.to_owned(), homes.len())),
        };
        let platform = Platform::in_memory(Arc::new(MemoryStore::default()));
        let root = Path::new("/revision");
        for (path, bytes) in files.iter().filter(|(path, _)| path.starts_with(home)) {
            platform.store.write(&root.join(path), bytes)?;
        }
        Self::of(&ProjectFiles::open(&platform, &root.join(home))?)
    }

    pub fn as_edited(workspace: &Workspace) -> Self {
        Self {
            settings: workspace.settings(),
            definitions: workspace.definitions().map(|(_, it)| it.clone()).collect(),
        }
    }

    pub fn as_saved(workspace: &Workspace) -> Self {
        Self {
            settings: workspace.saved_settings(),
            definitions: workspace.saved_definitions().cloned().collect(),
        }
    }

    /// The one that a definition was, under its id or a former one.
    pub fn forerunner(&self, definition: &Definition) -> Option<&Arc<Definition>> {
        let find =
            |id: &str| self.definitions.iter().find(|it| it.kind() == definition.kind() && it.id() == id);
        find(definition.id()).or_else(|| definition.former_ids().iter().rev().find_map(|id| find(id)))
    }

    /// As players get them, so that a folder and its bundle do not differ.
    fn shipped(&self) -> Vec<Definition> {
        let definitions = finished(&Vec::from_iter(self.definitions.iter().map(|it| &**it)));
        let worded = with_drafts(&Drafter::new(&self.settings, &definitions), &definitions);
        worded.into_iter().map(std::borrow::Cow::into_owned).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The kind and the id of its definition. `None` for the settings.
    pub subject: Option<(DefinitionKind, String)>,
    pub title: String,
    /// Such as `damage 6 → 9`.
    pub words: String,
    pub node: Option<String>,
}

fn between(checker: &Checker, old: &Tree, new: &Tree) -> Vec<(Option<String>, String)> {
    let wording = Wording { checker, old, new };
    let paths = differing_paths(old, new)
        .into_iter()
        .filter(|path| path.first().is_some_and(|it| !BOOKKEEPING.contains(&&**it)));
    let difference = |path: Vec<String>| {
        let node = path.get(2).filter(|_| path[..2] == super::tree::NODES).cloned();
        Some((node, wording.sentence(&path)?))
    };
    let mut found = Vec::from_iter(paths.filter_map(difference));
    // The first of these that fits a card counts.
    let [old, new] = [old, new].map(|tree| tree.get(&["destinations"]).and_then(Tree::branches));
    if old.zip(new).is_some_and(|(old, new)| !new.keys().filter_map(|key| old.get_index_of(key)).is_sorted())
    {
        found.push((None, "its destinations are in another order".to_owned()));
    }
    found
}

/// Each with the node that it is in, if any.
pub fn differences(checker: &Checker, old: &Definition, new: &Definition) -> Vec<(Option<String>, String)> {
    if old == new {
        return Vec::new();
    }
    let [mut old, mut new] = [old.clone(), new.clone()];
    old.tidy();
    new.tidy();
    follow_new_ids(old.graph_mut(), new.graph());
    let found = Tree::of_definition(&old)
        .zip(Tree::of_definition(&new))
        .map(|(old, new)| between(checker, &old, &new));
    found.unwrap_or_else(|| vec![(None, "has changed".to_owned())])
}

/// By kind and name, with the settings first.
pub fn changes(checker: &Checker, old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let mut all = Vec::new();
    if let (Some(old), Some(new)) = (Tree::of_settings(&old.settings), Tree::of_settings(&new.settings)) {
        let change = |(_, words)| Change { subject: None, title: "Project".to_owned(), words, node: None };
        all.extend(between(checker, &old, &new).into_iter().map(change));
    }
    let mut note = |definition: &Definition, (node, words)| {
        let subject = Some((definition.kind(), definition.id().to_owned()));
        all.push(Change { subject, title: definition.title().replace(char::is_control, " "), words, node });
    };
    // A bundle carries the built-in ones that it needs.
    let built_in = |definition: &Definition| {
        built_ins().iter().find(|it| (it.kind(), it.id()) == (definition.kind(), definition.id()))
    };
    let old = old.shipped();
    let mut left = BTreeMap::from_iter(old.iter().map(|it| ((it.kind(), it.id().to_owned()), it)));
    let new = new.shipped();
    let namesakes = Vec::from_iter(new.iter().map(|it| left.remove(&(it.kind(), it.id().to_owned()))));
    for (definition, namesake) in new.iter().zip(namesakes) {
        let renamed = || {
            definition.former_ids().iter().rev().find_map(|id| left.remove(&(definition.kind(), id.clone())))
        };
        let found = match namesake.or_else(renamed).or_else(|| built_in(definition)) {
            Some(before) => differences(checker, before, definition),
            None => vec![(None, format!("a new {}", definition.kind()))],
        };
        found.into_iter().for_each(|it| note(definition, it));
    }
    for definition in left.into_values() {
        let found = built_in(definition)
            .map_or_else(|| vec![(None, "removed".to_owned())], |now| differences(checker, definition, now));
        found.into_iter().for_each(|it| note(definition, it));
    }
    all.sort_by_cached_key(|it| (it.subject.as_ref().map(|it| it.0), it.title.to_lowercase()));
    all
}

/// A list under a heading for each kind.
pub fn patch_notes(changes: &[Change]) -> String {
    let kind_of = |change: &Change| change.subject.as_ref().map(|it| it.0);
    let section = |changes: &[Change]| {
        let heading = match kind_of(&changes[0]) {
            None => "Settings".to_owned(),
            Some(DefinitionKind::Status) => "Statuses".to_owned(),
            Some(DefinitionKind::Rules) => "Rules".to_owned(),
            Some(kind) => format!("{kind:?}s"),
        };
        String::from_iter(
            [format!("{heading}\n")]
                .into_iter()
                .chain(changes.iter().map(|it| format!("- {}: {}\n", it.title, it.words))),
        )
    };
    Vec::from_iter(changes.chunk_by(|a, b| kind_of(a) == kind_of(b)).map(section)).join("\n")
}
