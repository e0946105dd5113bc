//! All that panels can read.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::mem::{Discriminant, discriminant};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Card, Definition, Words, built_ins, marks};
use cardwave_runtime::NodeName;
use cardwave_workbench::editing::{Analysis, Compiler, DocId, Workspace};
use cardwave_workbench::live::Listing;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::versions::Snapshot;

use crate::action::FilePurpose;
use crate::sandbox::Sandbox;
use crate::theme::icon;
use crate::widgets::Pictures;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum PanelKind {
    Browser,
    Find,
    Changes,
    Table,
    Gallery,
    Lab,
    Inspector,
    Sandbox,
    Wave,
    Log,
    Problems,
    Watch,
    Console,
    Tests,
}

impl PanelKind {
    pub const ALL: [Self; 14] = [
        Self::Browser,
        Self::Find,
        Self::Changes,
        Self::Table,
        Self::Gallery,
        Self::Lab,
        Self::Inspector,
        Self::Sandbox,
        Self::Wave,
        Self::Log,
        Self::Problems,
        Self::Watch,
        Self::Console,
        Self::Tests,
    ];

    pub fn title(self, model: &Model) -> String {
        match (self, model.compiler.latest.problems.len()) {
            (Self::Browser, _) => "Project".to_owned(),
            (Self::Table, _) => format!("{}  Tables", icon::TABLE),
            (Self::Gallery, _) => format!("{}  Gallery", icon::SQUARES_FOUR),
            (Self::Lab, _) => format!("{}  Lab", icon::CHART_BAR),
            (Self::Problems, count @ 1..) => format!("Problems ({count})"),
            _ => format!("{self:?}"),
        }
    }
}

/// The version that the canvas and the Changes panel compare with.
#[derive(Clone)]
pub enum Baseline {
    Saved,
    Commit(Arc<Snapshot>),
}

/// Each definition's name by its kind and id. One that two have is told apart by the id.
type Titles = BTreeMap<&'static str, BTreeMap<String, String>>;

pub struct Model {
    pub workspace: Workspace,
    pub compiler: Compiler,
    pub sandbox: Sandbox,
    pub pictures: Pictures,
    /// The tab that was last in front, which the inspector and the commands are about.
    pub focus: Option<Subject>,
    /// Those that are running with their link open.
    pub games: Vec<Listing>,
    pub exports_on_save: bool,
    /// That of previews and the sandbox, unless it is the project's own.
    pub language: Option<String>,
    pub baseline: Option<Baseline>,
    /// With the workspace's revision that they are of.
    known_titles: RefCell<Option<(u64, Arc<Titles>)>>,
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
            pictures: Pictures::default(),
            focus: None,
            games: Vec::new(),
            exports_on_save: false,
            language: None,
            baseline: None,
            known_titles: RefCell::default(),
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

    /// A document as the baseline has it. The outer `None` is for no baseline, and the inner for a new definition.
    pub fn earlier(&self, id: DocId) -> Option<Option<Arc<Definition>>> {
        Some(match self.baseline.as_ref()? {
            Baseline::Saved => self.workspace.saved_body(id).and_then(|it| it.definition()).cloned(),
            Baseline::Commit(snapshot) => snapshot.forerunner(self.workspace.definition(id)?).cloned(),
        })
    }

    fn all_titles(&self) -> Arc<Titles> {
        let revision = self.workspace.logic_revision();
        let mut known = self.known_titles.borrow_mut();
        known.take_if(|(of, _)| *of != revision);
        let list = || {
            let mut titles = Titles::new();
            let mut taken = std::collections::BTreeSet::new();
            for definition in self.workspace.definitions().map(|(_, it)| &**it).chain(built_ins()) {
                let (id, title) = (definition.id(), definition.title());
                let is_free = taken.insert((definition.kind(), title));
                let title = if is_free { title.to_owned() } else { format!("{title} ({id})") };
                titles.entry(definition.kind().as_str()).or_default().entry(id.to_owned()).or_insert(title);
            }
            (revision, Arc::new(titles))
        };
        known.get_or_insert_with(list).1.clone()
    }

    /// What a designer calls a thing of some kind. A card keeps its pluses, and what is no definition its id.
    pub fn title(&self, kind: &str, id: &str) -> String {
        let bare = id.trim_end_matches('+');
        let titles = self.all_titles();
        titles
            .get(kind)
            .and_then(|it| it.get(bare))
            .map_or_else(|| id.to_owned(), |title| format!("{title}{}", &id[bare.len()..]))
    }

    pub fn titled(&self, kind: &str, ids: impl IntoIterator<Item = String>) -> Vec<String> {
        ids.into_iter().map(|id| self.title(kind, &id)).collect()
    }

    /// The reverse of [`title`](Self::title).
    pub fn id_of(&self, kind: &str, title: &str) -> String {
        let bare = title.trim_end_matches('+');
        let titles = self.all_titles();
        let find = |wanted: &str| Some(titles.get(kind)?.iter().find(|(_, it)| *it == wanted)?.0.clone());
        find(title).or_else(|| Some(find(bare)? + &title[bare.len()..])).unwrap_or_else(|| title.to_owned())
    }

    /// The [names](Self::names) of a kind, with each card's upgrade too.
    pub fn choices(&self, kind: &str) -> Vec<String> {
        let names = self.names(kind);
        if kind == "card" {
            names.into_iter().flat_map(|card| [card.clone(), card + "+"]).collect()
        } else {
            names
        }
    }

    /// The ids of all definitions of a kind, built-in ones included.
    pub fn names(&self, kind: &str) -> Vec<String> {
        self.workspace.checker().schema().names.all(kind).map(str::to_owned).collect()
    }
}

/// What an Ability that is about to take a step will do in it, since it takes several for each link.
pub fn chain_step(model: &Model, node: &NodeName) -> Option<&'static str> {
    let analysis = model.analysis(model.subject_of(node)?)?;
    let shape = analysis.checked.shape(analysis.graph().nodes.get_index_of(&node.node)?)?;
    model
        .sandbox
        .battle()
        .filter(|_| shape.meaning.is_marked(marks::ABILITY))
        .map(|battle| battle.chain_step())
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
