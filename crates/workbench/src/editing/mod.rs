//! A project that is open for editing. Every change goes through one place, so all of them can be undone.

mod analysis;
mod clipboard;
mod collapse;
mod definitions;
mod disk;
mod document;
mod export;
mod graph;

pub mod layout;
mod mentions;
mod moment_link;
mod palette;
mod patch;
mod playtest;
mod recovery;
mod references;
mod search;
mod templates;
mod test_run;
mod undo;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, Project};
use slotmap::SlotMap;

pub use analysis::{Analysis, Compiled, Compiler};
pub(crate) use clipboard::merge;
pub use clipboard::{copy_nodes, read_nodes};
pub(crate) use definitions::home_of;
pub use definitions::id_from_name;
pub use disk::{Conflict, SaveError};
pub use document::{Body, DocId, Document, Version};
pub use export::{BundleFormat, Export, ExportError, Exported};
pub use graph::{Alignment, GraphEdit, Point};

pub use moment_link::{LinkError, MomentLink, OpenedLink, is_link, is_link_home};
pub use palette::{Offer, likeness, offered_elsewhere, offers};
pub use patch::{Consequence, Patch, PatchError};
pub use playtest::{PlaytestError, write_playtest};
pub use recovery::{Recovery, RecoveryFile};
pub use references::{Rename, Usage, rename_in};
pub use search::{Query, QueryError};
pub use templates::{Template, templates};
pub use test_run::TestRun;
pub use undo::Gesture;

use crate::platform::{Platform, Stamp, Store};
use crate::project::{Home, ProjectFiles};

/// An edit that was not made. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refused(pub String);

pub struct Workspace {
    platform: Platform,
    home: Home,
    /// In the order that they were added, since none is ever removed.
    documents: SlotMap<DocId, Document>,
    settings_id: DocId,
    undo: undo::Stacks,
    /// Counts every change.
    revision: u64,
    /// Counts those that can alter a check or a battle, which moving a node cannot.
    logic_revision: u64,
    /// Counts the edits that can alter what the scenarios find, including those to scenarios.
    test_revision: u64,
    /// The files that are checked without being documents, such as pictures, as they were last seen.
    other_stamps: BTreeMap<PathBuf, Option<Stamp>>,
    /// Counts the changes to those.
    folder_revision: u64,
    cache: analysis::Cache,
    /// Whether a save changes only the edited lines of a hand-written file, where it can.
    pub amends_files: bool,
}

impl Workspace {
    pub fn new(files: ProjectFiles) -> Self {
        let mut workspace = Self {
            home: files.home.clone(),
            platform: files.platform.clone(),
            documents: SlotMap::with_key(),
            settings_id: DocId::default(),
            undo: undo::Stacks::default(),
            revision: 0,
            logic_revision: 0,
            test_revision: 0,
            other_stamps: BTreeMap::new(),
            folder_revision: 0,
            cache: analysis::Cache::default(),
            amends_files: false,
        };
        workspace.take_in(files);
        workspace
    }

    pub fn platform(&self) -> &Platform {
        &self.platform
    }

    pub fn store(&self) -> &dyn Store {
        &*self.platform.store
    }

    /// The document of `project.ron`.
    pub fn settings_id(&self) -> DocId {
        self.settings_id
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn logic_revision(&self) -> u64 {
        self.logic_revision
    }

    pub fn test_revision(&self) -> u64 {
        self.test_revision
    }

    /// The documents that have not been deleted.
    pub fn documents(&self) -> impl Iterator<Item = (DocId, &Version)> {
        self.documents.iter().filter_map(|(id, document)| Some((id, document.now.as_ref()?)))
    }

    pub fn definitions(&self) -> impl Iterator<Item = (DocId, &Arc<Definition>)> {
        self.documents().filter_map(|(id, version)| Some((id, version.body.definition()?)))
    }

    pub fn version(&self, id: DocId) -> Option<&Version> {
        self.documents.get(id)?.now.as_ref()
    }

    pub fn definition(&self, id: DocId) -> Option<&Arc<Definition>> {
        self.version(id)?.body.definition()
    }

    pub fn find(&self, kind: DefinitionKind, id: &str) -> Option<DocId> {
        self.definitions()
            .find(|(_, definition)| definition.kind() == kind && definition.id() == id)
            .map(|found| found.0)
    }

    /// The project's settings; blank ones while their file is broken.
    pub fn settings(&self) -> Arc<Project> {
        match self.version(self.settings_id).map(|version| &version.body) {
            Some(Body::Settings(settings)) => settings.clone(),
            _ => Arc::new(Project::new("")),
        }
    }

    pub fn saved_settings(&self) -> Arc<Project> {
        match self.documents.get(self.settings_id).and_then(|it| it.saved.as_ref()).map(|it| &it.version.body)
        {
            Some(Body::Settings(settings)) => settings.clone(),
            _ => self.settings(),
        }
    }

    /// `None` if it has no file.
    pub fn saved_body(&self, id: DocId) -> Option<&Body> {
        Some(&self.documents.get(id)?.saved.as_ref()?.version.body)
    }

    /// The definitions as they were last saved.
    pub fn saved_definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.documents.values().filter_map(|document| document.saved.as_ref()?.version.body.definition())
    }

    /// Whether the document's file has `//` comments, which writing it anew would drop.
    pub(crate) fn has_typed_comments(&self, id: DocId) -> bool {
        let saved = self.documents.get(id).and_then(|document| document.saved.as_ref());
        saved.is_some_and(|saved| cardwave_runtime::tooling::has_comments(&saved.text))
    }

    pub fn is_dirty(&self, id: DocId) -> bool {
        self.documents.get(id).is_some_and(Document::is_dirty)
    }

    pub fn has_unsaved(&self) -> bool {
        self.documents.values().any(Document::is_dirty)
    }

    pub fn checker(&self) -> Arc<Checker> {
        self.cache.checker(self)
    }

    /// A definition's problems, and the ports and geometry of its nodes.
    pub fn analysis(&self, id: DocId) -> Option<Arc<Analysis>> {
        self.cache.analysis(self, id)
    }

    /// Replaces a document's contents where it is.
    pub fn replace(&mut self, label: &str, gesture: Option<Gesture>, id: DocId, body: Body) {
        if let Some(path) = self.version(id).map(|version| version.path.clone()) {
            self.commit(label, gesture, vec![(id, Some(Version { path, body }))]);
        }
    }

    /// The same for several, as one step.
    pub fn replace_all(&mut self, label: &str, bodies: impl IntoIterator<Item = (DocId, Body)>) {
        let change = |(id, body)| Some((id, Some(Version { path: self.version(id)?.path.clone(), body })));
        let changes = bodies.into_iter().filter_map(change).collect();
        self.commit(label, None, changes);
    }

    /// Gives a document's file another folder of the project, such as `cards/fire`.
    pub fn move_to(&mut self, id: DocId, folder: &str) -> Result<(), Refused> {
        let Some(version) = self.version(id).filter(|_| id != self.settings_id).cloned() else {
            return Ok(());
        };
        let names = Vec::from_iter(folder.split(['/', '\\']).map(str::trim).filter(|name| !name.is_empty()));
        let is_unfit = |name: &&&str| {
            name.starts_with('.')
                || name.ends_with('.')
                || name.contains(|it: char| it.is_control() || "<>:\"|?*".contains(it))
        };
        if let Some(name) = names.iter().find(is_unfit) {
            return Err(Refused(format!("{name:?} cannot be a folder's name on every system")));
        }
        let wanted = PathBuf::from_iter(names).join(version.path.file_name().unwrap_or_default());
        if wanted != version.path {
            let path = self.free_path(wanted);
            self.commit("Move", None, vec![(id, Some(Version { path, ..version }))]);
        }
        Ok(())
    }

    pub fn set_definition(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        id: DocId,
        mut definition: Definition,
    ) {
        definition.tidy();
        self.replace(label, gesture, id, Body::Definition(Arc::new(definition)));
    }

    /// Adds a document, at a path near `wanted` that no other has.
    pub fn add(&mut self, label: &str, wanted: PathBuf, body: Body) -> DocId {
        let id = self.reserve();
        let path = self.free_path(wanted);
        self.commit(label, None, vec![(id, Some(Version { path, body }))]);
        id
    }

    /// An id for a document that a commit is about to add.
    pub(crate) fn reserve(&mut self) -> DocId {
        self.documents.insert(Document::default())
    }

    /// File systems that ignore case must not take two documents for one.
    fn free_path(&self, wanted: PathBuf) -> PathBuf {
        self.path_finder()(wanted)
    }

    /// Gives each path out once.
    pub(crate) fn path_finder(&self) -> impl FnMut(PathBuf) -> PathBuf + use<> {
        let key = |path: &PathBuf| path.to_string_lossy().to_lowercase();
        let paths = self
            .documents
            .values()
            .flat_map(|document| document.now.iter().chain(document.saved.as_ref().map(|it| &it.version)));
        let mut taken: std::collections::BTreeSet<_> = paths.map(|version| key(&version.path)).collect();
        let folder = self.home.folder().map(PathBuf::from);
        let store = self.platform.store.clone();
        let mut spellings = BTreeMap::<PathBuf, PathBuf>::new();
        move |mut wanted| {
            if let (Some(folder), Some(parent), Some(name)) = (&folder, wanted.parent(), wanted.file_name()) {
                let spelt =
                    spellings.entry(parent.to_owned()).or_insert_with(|| store.as_spelt(folder, parent));
                wanted = spelt.join(name);
            }
            let stem = wanted.file_stem().unwrap_or_default().display();
            let extension = wanted.extension().unwrap_or_default().display();
            let numbered = (2..).map(|number| wanted.with_file_name(format!("{stem}_{number}.{extension}")));
            let is_free = |path: &PathBuf| {
                folder.as_ref().is_none_or(|folder| !store.exists(&folder.join(path)))
                    && taken.insert(key(path))
            };
            std::iter::once(wanted.clone()).chain(numbered).find(is_free).unwrap_or_default()
        }
    }

    fn put(&mut self, id: DocId, version: Option<Version>) {
        let Some(document) = self.documents.get_mut(id) else { return };
        let old = std::mem::replace(&mut document.now, version);
        let bodies = old.as_ref().map(|old| &old.body).zip(document.now.as_ref().map(|new| &new.body));
        let is_layout = bodies.is_some_and(|(old, new)| old.differs_only_in_layout(new));
        let is_scenario = matches!(bodies, Some((Body::Scenario(_), Body::Scenario(_))));
        self.revision += 1;
        self.test_revision += u64::from(!is_layout);
        self.logic_revision += u64::from(!is_layout && !is_scenario);
    }
}
