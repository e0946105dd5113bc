//! All that panels can read.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::mem::{Discriminant, discriminant};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Card, Definition, Words, built_ins};
use cardwave_runtime::NodeName;
use cardwave_workbench::editing::{Analysis, Compiler, DocId, Workspace};
use cardwave_workbench::live::Listing;
use cardwave_workbench::project::ProjectFiles;

use crate::action::FilePurpose;
use crate::sandbox::Sandbox;
use crate::widgets::Gallery;

/// What a tab in the middle shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Document(DocId),
    /// By its place among the built-in definitions. It can be stepped through, but not edited.
    BuiltIn(usize),
}

impl Subject {
    pub fn document(self) -> Option<DocId> {
        if let Self::Document(id) = self { Some(id) } else { None }
    }
}

pub struct Model {
    pub workspace: Workspace,
    pub compiler: Compiler,
    pub sandbox: Sandbox,
    pub gallery: Gallery,
    /// The tab that was last in front, which the inspector and the commands are about.
    pub focus: Option<Subject>,
    /// Those that are running with their link open.
    pub games: Vec<Listing>,
    pub exports_on_save: bool,
    /// That of previews and the sandbox, unless it is the project's own.
    pub language: Option<String>,
    last_paths: HashMap<Discriminant<FilePurpose>, PathBuf>,
    built_in: RefCell<BTreeMap<usize, Arc<Analysis>>>,
}

impl Model {
    pub fn new(files: ProjectFiles) -> Self {
        let workspace = Workspace::new(files);
        Self {
            sandbox: Sandbox::new(&workspace),
            workspace,
            compiler: Compiler::default(),
            gallery: Gallery::default(),
            focus: None,
            games: Vec::new(),
            exports_on_save: false,
            language: None,
            last_paths: HashMap::new(),
            built_in: RefCell::default(),
        }
    }

    /// The file that the designer last named for this purpose.
    pub fn last_path(&self, purpose: FilePurpose) -> Option<&Path> {
        self.last_paths.get(&discriminant(&purpose)).map(PathBuf::as_path)
    }

    pub fn remember_path(&mut self, purpose: FilePurpose, path: &Path) {
        self.last_paths
            .insert(discriminant(&purpose), std::path::absolute(path).unwrap_or_else(|_| path.into()));
    }

    pub fn analysis(&self, subject: Subject) -> Option<Arc<Analysis>> {
        match subject {
            Subject::Document(id) => self.workspace.analysis(id),
            Subject::BuiltIn(place) => {
                let definition = built_ins().get(place)?;
                let mut known = self.built_in.borrow_mut();
                Some(known.entry(place).or_insert_with(|| self.workspace.analyse(definition).into()).clone())
            }
        }
    }

    pub fn definition(&self, subject: Subject) -> Option<&Definition> {
        match subject {
            Subject::Document(id) => self.workspace.definition(id).map(|definition| &**definition),
            Subject::BuiltIn(place) => built_ins().get(place),
        }
    }

    pub fn find(&self, kind: DefinitionKind, id: &str) -> Option<Subject> {
        let built_in = || built_ins().iter().position(|it| it.kind() == kind && it.id() == id);
        self.workspace.find(kind, id).map(Subject::Document).or_else(|| built_in().map(Subject::BuiltIn))
    }

    pub fn subject_of(&self, node: &NodeName) -> Option<Subject> {
        self.find(*DefinitionKind::ALL.iter().find(|kind| kind.as_str() == node.kind)?, &node.definition)
    }

    /// A node as a designer knows it: its definition's name, and its own title.
    pub fn titles(&self, node: &NodeName) -> (String, String) {
        let found = self.subject_of(node).and_then(|subject| self.analysis(subject)).and_then(|analysis| {
            let shape = analysis.checked.shape(analysis.graph().nodes.get_index_of(&node.node)?)?;
            Some((analysis.definition.title().to_owned(), shape.title.to_string()))
        });
        found.unwrap_or_else(|| (node.definition.clone(), node.node.clone()))
    }

    /// Names and texts as they were when the project last had no errors.
    pub fn words(&self) -> Option<Words<'_>> {
        let content = self.sandbox.content()?;
        content.words(self.language.as_deref().unwrap_or("")).or_else(|_| content.words("")).ok()
    }

    /// A card's text, with each number at its printed value.
    pub fn printed_text(&self, card: &Card, upgrades: i64) -> String {
        self.words().map_or_else(|| card.text.clone(), |words| words.printed(card, upgrades))
    }

    /// A prompt, label or refusal of the sandbox's battle.
    pub fn translate(&self, message: &dyn ToString) -> String {
        let message = message.to_string();
        self.sandbox.battle().map(|battle| battle.translate(&message)).unwrap_or(message)
    }

    pub fn focused_document(&self) -> Option<DocId> {
        self.focus?.document()
    }

    /// The ids of all definitions of a kind, built-in ones included.
    pub fn names(&self, kind: &str) -> Vec<String> {
        self.workspace.checker().schema().names.all(kind).map(str::to_owned).collect()
    }
}

pub fn node_name(definition: &Definition, node: &str) -> NodeName {
    NodeName {
        kind: definition.kind().to_string(),
        definition: definition.id().to_owned(),
        node: node.to_owned(),
    }
}

pub fn is_in(node: &NodeName, definition: &Definition) -> bool {
    node.definition == definition.id() && node.kind == definition.kind().as_str()
}
