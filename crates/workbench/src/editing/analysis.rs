//! What checking tells the editor: about one graph at once, and about the whole project on another thread.

use std::cell::RefCell;

use std::sync::Arc;
use std::time::Duration;

use cardwave_battle::Content;
use cardwave_battle::authoring::{Checker, Definition};
use cardwave_runtime::{Checked, Code, Graph, Place, Problem};

use super::layout;
use super::{Body, DocId, Point, Workspace};
use crate::platform::{Panicked, Store, Task};
use crate::project::{Home, stand_in};
use crate::words::{self, Compilation, Draft, Drafter, LanguageProblem};

/// One definition, checked and ready to draw.
#[derive(Debug)]
pub struct Analysis {
    pub definition: Arc<Definition>,
    pub checked: Arc<Checked>,
    /// Of every node, in the graph's order, also of those that the file gives none.
    pub positions: Vec<Point>,
}

impl Analysis {
    pub fn graph(&self) -> &Graph {
        self.definition.graph()
    }

    /// A copy in which every node has its position, to be rearranged.
    pub(super) fn pinned(&self) -> Definition {
        let mut definition = Definition::clone(&self.definition);
        for (id, &position) in self.graph().nodes.keys().zip(&self.positions) {
            definition.graph_mut().layout.positions.entry(id.clone()).or_insert(position);
        }
        definition
    }
}

#[derive(Default)]
pub(super) struct Cache {
    checker: RefCell<Option<(u64, Arc<Checker>)>>,
    draft: RefCell<Option<(u64, DocId, Option<Draft>)>>,
    analyses: RefCell<slotmap::SecondaryMap<DocId, (u64, Arc<Analysis>)>>,
}

impl Cache {
    pub(super) fn checker(&self, workspace: &Workspace) -> Arc<Checker> {
        let mut known = self.checker.borrow_mut();
        known.take_if(|(revision, _)| *revision != workspace.logic_revision);
        let build = || {
            let all = workspace.playable();
            let definitions: Vec<_> = all.iter().map(|(_, definition)| &**definition).collect();
            (workspace.logic_revision, Arc::new(Checker::new(&workspace.settings(), &definitions)))
        };
        known.get_or_insert_with(build).1.clone()
    }

    pub(super) fn analysis(&self, workspace: &Workspace, id: DocId) -> Option<Arc<Analysis>> {
        let definition = workspace.definition(id)?.clone();
        let old = self.analyses.borrow().get(id).cloned();
        let current =
            old.as_ref().filter(|(revision, _)| *revision == workspace.logic_revision).map(|(_, old)| old);
        if let Some(current) = current.filter(|current| Arc::ptr_eq(&current.definition, &definition)) {
            return Some(current.clone());
        }
        let checked = current.map_or_else(
            || Arc::new(self.checker(workspace).check_graph(&definition)),
            |it| it.checked.clone(),
        );
        let positions = positions(definition.graph(), &checked, old.as_ref().map(|(_, old)| &**old));
        let analysis = Arc::new(Analysis { definition, checked, positions });
        self.analyses.borrow_mut().insert(id, (workspace.logic_revision, analysis.clone()));
        Some(analysis)
    }
}

/// A node without a position stays where it was last drawn, so that editing a value does not move it.
fn positions(graph: &Graph, checked: &Checked, old: Option<&Analysis>) -> Vec<Point> {
    let read = |graph: &Graph| {
        graph.nodes.keys().map(|id| graph.layout.positions.get(id).copied()).collect::<Option<_>>()
    };
    read(graph).unwrap_or_else(|| {
        let mut graph = graph.clone();
        for (id, &position) in old.iter().flat_map(|old| old.graph().nodes.keys().zip(&old.positions)) {
            if old.is_some_and(|old| !old.graph().layout.positions.contains_key(id)) {
                graph.layout.positions.entry(id.clone()).or_insert(position);
            }
        }
        layout::place_missing(&mut graph, checked);
        read(&graph).unwrap_or_default()
    })
}

impl Workspace {
    /// The same as [`analysis`](Self::analysis), for a built-in definition.
    pub fn analyse(&self, definition: &Definition) -> Analysis {
        let checked = Arc::new(self.checker().check_graph(definition));
        let positions = positions(definition.graph(), &checked, None);
        Analysis { definition: Arc::new(definition.clone()), checked, positions }
    }

    /// A definition's text as its graph gives it.
    pub fn draft(&self, id: DocId) -> Option<Draft> {
        let mut known = self.cache.draft.borrow_mut();
        known.take_if(|(revision, of, _)| (*revision, *of) != (self.logic_revision, id));
        let draft = || {
            let definition = self
                .definition(id)
                .filter(|_| self.analysis(id).is_some_and(|it| !it.checked.has_errors()))?;
            Drafter::new(&self.settings(), &Vec::from_iter(self.definitions().map(|(_, it)| &**it)))
                .draft(definition)
        };
        known.get_or_insert_with(|| (self.logic_revision, id, draft())).2.clone()
    }

    /// The definitions, with a stand-in for each broken one whose id can be made out.
    fn playable(&self) -> Vec<(DocId, Arc<Definition>)> {
        let definition = |body: &Body| match body {
            Body::Broken { text, .. } => stand_in(text).map(Arc::new),
            other => other.definition().cloned(),
        };
        self.documents().filter_map(|(id, version)| Some((id, definition(&version.body)?))).collect()
    }
}

/// The whole project at one revision.
#[derive(Debug, Default)]
pub struct Compiled {
    /// `None` if there is any error.
    pub content: Option<Content>,
    /// The same, with the unfinished definitions that can be played.
    pub trial: Option<Content>,
    /// Errors first.
    pub problems: Vec<(DocId, Problem)>,
    /// Translations that are missing or stale, as some always are while a designer works.
    pub untranslated: Vec<Problem>,
}

impl Compiled {
    fn failed(settings_id: DocId, panic: &Panicked) -> Self {
        let message = format!("the project could not be checked, because {panic}");
        let fix = "undo the last edit, and report this with a copy of the project";
        let problem = Problem::new(Code::Internal, Place::field(&[]), message, fix);
        Self { content: None, problems: vec![(settings_id, problem)], ..Self::default() }
    }
}

/// All that a compile depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Revisions {
    logic: u64,
    folder: u64,
}

impl Revisions {
    fn of(workspace: &Workspace) -> Self {
        Self { logic: workspace.logic_revision, folder: workspace.folder_revision }
    }
}

/// Keeps a [`Compiled`] up to date without holding up the editor.
#[derive(Default)]
pub struct Compiler {
    pub latest: Arc<Compiled>,
    asked_for: Option<Revisions>,
    /// The logic revision that `latest` is of.
    answered: Option<u64>,
    running: Option<Task<Compiled>>,
}

impl Compiler {
    /// Starts a compile if one is due, and waits at most `patience` for it. True if `latest` may now play differently.
    pub fn poll(&mut self, workspace: &Workspace, patience: Duration) -> bool {
        if self.running.is_none() && !self.is_current(workspace) {
            self.asked_for = Some(Revisions::of(workspace));
            self.running = Some(start(workspace));
        }
        let Some(result) = Task::finish(&mut self.running, patience) else { return false };
        self.latest =
            Arc::new(result.unwrap_or_else(|panic| Compiled::failed(workspace.settings_id, &panic)));
        let logic = self.asked_for.map(|revisions| revisions.logic);
        std::mem::replace(&mut self.answered, logic) != logic
    }

    pub fn is_current(&self, workspace: &Workspace) -> bool {
        self.running.is_none() && self.asked_for == Some(Revisions::of(workspace))
    }

    /// Whether `latest` plays as the workspace does, whatever has become of its pictures.
    pub fn plays_like(&self, workspace: &Workspace) -> bool {
        self.answered == Some(workspace.logic_revision)
    }

    /// False until the first check is done, when an empty list of problems means nothing.
    pub fn has_checked(&self) -> bool {
        self.answered.is_some()
    }
}

fn start(workspace: &Workspace) -> Task<Compiled> {
    let mut broken = Vec::new();
    let mut settings = workspace.settings();
    for (id, version) in workspace.documents() {
        let Body::Broken { text, problem } = &version.body else { continue };
        let further = if id == workspace.settings_id {
            let salvage = cardwave_battle::authoring::Project::salvage(text);
            settings = salvage.value.map_or(settings, Arc::new);
            salvage.problems
        } else {
            Definition::salvage(text).problems
        };
        broken.push((id, Problem::clone(problem)));
        broken.extend(further.into_iter().map(|problem| (id, problem)));
    }
    let all = workspace.playable();
    let home = workspace.home.clone();
    let settings_id = workspace.settings_id;
    let store = workspace.platform.store.clone();
    Task::spawn(
        &workspace.platform.tasks,
        move || compile(&*store, &home, settings_id, &settings, &all, broken),
        || {},
    )
}

fn compile(
    store: &dyn Store,
    home: &Home,
    settings_id: DocId,
    settings: &cardwave_battle::authoring::Project,
    all: &[(DocId, Arc<Definition>)],
    broken: Vec<(DocId, Problem)>,
) -> Compiled {
    let definitions = Vec::from_iter(all.iter().map(|(_, it)| &**it));
    let Compilation { content, trial, findings, language_problems } =
        words::compile(settings, &definitions, &home.language_files(store));
    let is_broken = |id: DocId| broken.iter().any(|(other, _)| *other == id);
    let is_empty_stand_in = |index: usize| crate::project::is_blank(&all[index].1) && is_broken(all[index].0);
    let found = findings
        .into_iter()
        .filter(|it| !it.definition.is_some_and(is_empty_stand_in))
        .map(|it| (it.definition.map_or(settings_id, |index| all[index].0), it.problem));
    let mut problems: Vec<_> = found.collect();
    let content = content.filter(|_| broken.is_empty());
    let language_problems = language_problems.into_iter().filter(|_| broken.is_empty()).map(with_its_file);
    let (bad, untranslated): (Vec<_>, _) = language_problems.partition(|it| it.code == Code::BadTranslation);
    problems.extend(bad.into_iter().map(|problem| (settings_id, problem)));
    problems.extend(broken);
    if let Some(survey) = home.survey(store) {
        problems.extend(survey.problems().into_iter().map(|problem| (settings_id, problem)));
        problems
            .extend(all.iter().filter_map(|(id, definition)| Some((*id, survey.art_problem(definition)?))));
    }
    problems.sort_by_key(|(id, problem)| (problem.code.severity(), *id));
    Compiled { trial: trial.filter(|_| content.is_some()), content, problems, untranslated }
}

/// A language's file is no document, so each problem names it.
fn with_its_file(LanguageProblem { file, line, mut problem }: LanguageProblem) -> Problem {
    problem.message = format!("in {}, line {line}: {}", file.path.display(), problem.message);
    problem
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::native;
    use crate::project::ProjectFiles;

    #[test]
    fn a_panic_while_compiling_is_an_error() {
        let workspace = Workspace::new(ProjectFiles::starter(native()));
        let mut compiler = Compiler {
            running: Some(Task::spawn(&native().tasks, || panic!("out of bounds"), || {})),
            ..Compiler::default()
        };
        compiler.poll(&workspace, Duration::from_secs(600));
        let [(_, problem)] = &compiler.latest.problems[..] else { panic!("{:?}", compiler.latest.problems) };
        assert!(problem.is_error() && problem.message.contains("out of bounds"));
        assert!(compiler.latest.content.is_none());
    }
}
