//! From definitions to something that can be played.

mod abilities;
mod built_in;
mod checker;
mod custom_fields;
mod dead_ends;
mod fields;
mod former_ids;
mod game_nodes;
mod held_damage;
mod intents;
mod lasting;
mod lints;
mod messages;
mod numbers;
mod portability;
mod pseudo;
mod reading;
#[cfg(feature = "stand-ins")]
mod stand_ins;
mod texts;
mod words;

use crate::nodes::marks;
use crate::nodes::wiring::Wiring;
use std::fmt;
use std::sync::Arc;

use cardwave_runtime::format::{line_of, locate};
use cardwave_runtime::tooling::stable_hash;
use cardwave_runtime::{Code, NodeDecl, NodeId, NodeName, Place, Problem, Program, limits};

use crate::definition::{Bundle, DecayTime, Definition, DefinitionKind, Project, Retired};
use crate::nodes::categories;
use crate::rules::Rulebook;
use crate::state::BattleState;
use crate::tables::{Tables, names};
pub use built_in::built_ins;
use built_in::{with_built_ins, with_retired};
pub use checker::Checker;
pub(crate) use fields::MOST_UNITS;
pub use fields::id_fault;
pub use messages::{Message, ability_title, decl_among, game_decls, in_words, messages};
pub use pseudo::PSEUDO;
pub(crate) use texts::UPGRADED;
pub use texts::own_figures;
pub use words::{KeywordView, UnknownLanguage, Words};
pub(crate) use words::{Language, Text};

/// A checked and compiled project. Cheap to clone, and shared by all its battles.
#[derive(Clone)]
pub struct Content {
    pub(crate) program: Arc<Program<BattleState>>,
}

/// A problem, and the definition that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Its place among the definitions given. `None` for the project's own settings.
    pub definition: Option<usize>,
    pub problem: Problem,
}

impl Finding {
    pub fn new(definition: usize, problem: Problem) -> Self {
        Self { definition: Some(definition), problem }
    }
}

/// A bundle that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct BundleError {
    /// Up to 100 errors, each with its line in the bundle.
    pub problems: Vec<(usize, Problem)>,
}

impl fmt::Display for BundleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the bundle cannot be played")?;
        for (line, problem) in &self.problems {
            write!(f, "\nline {line}: {problem}")?;
        }
        Ok(())
    }
}

impl Content {
    /// Checks and compiles the text of an exported bundle. It is RON, or with the `json` feature may be JSON.
    pub fn from_bundle(text: &str) -> Result<Self, BundleError> {
        let located = |within: &[String], problem: Problem| {
            (line_of(text, locate(text, within, &problem.place).start), problem)
        };
        let bundle = Bundle::from_text(text)
            .map_err(|problem| BundleError { problems: vec![located(&[], *problem)] })?;
        let (content, findings) =
            Self::compile(&bundle.project, &bundle.definitions.iter().collect::<Vec<_>>());
        content.ok_or_else(|| {
            let errors = findings.into_iter().filter(|finding| finding.problem.is_error()).take(100);
            BundleError {
                problems: errors
                    .map(|finding| located(&Bundle::path_to(finding.definition), finding.problem))
                    .collect(),
            }
        })
    }

    /// The project's name.
    pub fn name(&self) -> &str {
        &self.tables().project_name
    }

    /// The ids of all definitions of a kind, built-in ones included.
    pub fn ids(&self, kind: DefinitionKind) -> impl Iterator<Item = &str> {
        self.tables().present(kind).map(|info| info.id.as_str())
    }

    /// What players call a definition: its name, or its id if it has none.
    pub fn title(&self, kind: DefinitionKind, id: &str) -> Option<&str> {
        let tables = self.tables();
        Some(&tables.info(tables.named(kind, tables.names.find(kind.as_str(), id)?)).title)
    }

    /// The name of every zone that the rules have.
    pub fn zones(&self) -> impl Iterator<Item = &str> {
        self.program.names().all(names::ZONE)
    }

    /// The name of every stat, built-in ones included.
    pub fn stats(&self) -> impl Iterator<Item = &str> {
        self.program.names().all(names::STAT)
    }

    pub(crate) fn tables(&self) -> &Rulebook {
        self.program.content()
    }
}

/// For the tools.
#[doc(hidden)]
impl Content {
    /// Checks a project and, unless it has errors, compiles it. Reports all problems, warnings too.
    pub fn compile(project: &Project, definitions: &[&Definition]) -> (Option<Self>, Vec<Finding>) {
        let checker = Checker::new(project, definitions);
        let all = with_built_ins(definitions);
        let mut findings = fields::check_project(&checker, project, &all);
        findings.extend(former_ids::check(&all));
        findings.extend(portability::check_case(definitions));
        let mut sources = Vec::new();
        for (index, definition) in all.iter().enumerate() {
            let source = checker::source_of(definition);
            let checked = checker.check_graph(definition);
            let problems =
                checker.check_fields(definition).into_iter().chain(checked.problems().iter().cloned());
            findings.extend(problems.map(|problem| Finding { definition: Some(index), problem }));
            sources.push((source, checked));
        }
        for retired in &project.earlier.retired {
            let definition = &retired.definition;
            let mut source = checker::source_of(definition);
            source.retired = retired.is_replaced().then(|| (retired.own_id(), retired.until));
            let checked = checker.check_graph(definition);
            let errors = checked.problems().iter().filter(|problem| problem.is_error());
            findings.extend(
                errors.map(|error| Finding { definition: None, problem: about_retired(retired, error) }),
            );
            sources.push((source, checked));
        }
        // A built-in definition has no file, so its problems are blamed on the project.
        for finding in &mut findings {
            finding.definition = finding.definition.filter(|&index| index < definitions.len());
        }
        if findings.iter().any(|finding| finding.problem.is_error()) {
            return (None, findings);
        }
        let mut tables = rulebook(project, &with_retired(project, definitions), &checker);
        tables.source = Bundle::new(project, definitions);
        let step_limit = project.guard.unwrap_or(limits::DEFAULT_STEP_LIMIT);
        match Program::compile(checker.catalog(), checker.schema(), &sources, tables) {
            Ok(program) => {
                let program = program.with_step_limit(step_limit).with_edition(project.earlier.edition);
                (Some(Self { program: Arc::new(program) }), findings)
            }
            Err(error) => {
                let fix = "report this as a bug in Cardwave";
                let problem = Problem::new(Code::Internal, Place::field(&[]), error.to_string(), fix);
                findings.push(Finding { definition: None, problem });
                (None, findings)
            }
        }
    }

    /// What it was compiled from.
    pub fn bundle(&self) -> &Bundle {
        &self.program.content().source
    }

    /// Whether the two are one compilation.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program)
    }

    /// A hash of all that decides how a new battle plays. A project and its bundles have the same.
    pub fn fingerprint(&self) -> u64 {
        let Bundle { project, definitions, .. } = self.bundle();
        let mut project = project.clone();
        project.earlier = Default::default();
        project.former_names.clear();
        project.language.clear();
        project.keywords.clear();
        project.translations.clear();
        let hashes = definitions.iter().map(|definition| {
            let mut plain = definition.without_words();
            plain.set_id(definition.id(), false);
            plain.former_names_mut().clear();
            stable_hash(&[&plain.to_ron()])
        });
        hashes.fold(stable_hash(&[&project.to_ron()]), u64::wrapping_add)
    }

    /// The compiled form of a definition's graph.
    pub fn listing(&self, kind: DefinitionKind, id: &str) -> Option<String> {
        Some(cardwave_runtime::tooling::listing(&self.program, self.program.find_graph(kind.as_str(), id)?))
    }

    pub fn name_of(&self, node: NodeId) -> Option<NodeName> {
        self.program.name_of(node)
    }

    pub fn find_node(&self, name: &NodeName) -> Option<NodeId> {
        self.program.find_node(name)
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Content").field(&self.name()).finish()
    }
}

fn about_retired(retired: &Retired, error: &Problem) -> Problem {
    let kind = retired.definition.kind();
    let message =
        format!("old saves need the {kind} {:?} as it was, but {}", retired.own_id(), error.message);
    let fix = "undo that change, or make it under a new name";
    Problem::new(error.code, Place::field(&["earlier"]), message, fix)
}

/// `all` has passed the checker, and a definition's place in it is its graph's id.
fn rulebook(project: &Project, all: &[&Definition], checker: &Checker) -> Rulebook {
    let schema = checker.schema();
    let numbers_of = |definition: &&Definition| match definition {
        Definition::Card(card) => {
            card.numbers.iter().map(|(name, number)| numbers::compile(schema, name, number)).collect()
        }
        Definition::Unit(unit) => {
            let numbers = unit.moves.values().flat_map(|shown| shown.numbers());
            numbers.map(|number| numbers::compile(schema, "", &number)).collect()
        }
        _ => Vec::new(),
    };

    let is_used = |mark| all.iter().any(|it| Wiring::new(it.graph()).marked(mark).next().is_some());
    let plays_secretly = |definition: &&Definition| {
        let graph = definition.graph();
        let is_secret = |id: &str| graph.nodes[id].set.get("secretly") == Some(&true.into());
        Wiring::new(graph).marked(marks::ABILITY).any(is_secret)
    };
    let keeps_amount = |definition: &&Definition| {
        let wiring = Wiring::new(definition.graph());
        let replaces = |decl: &NodeDecl| decl.meaning.is_marked(marks::REPLACES);
        let writes = |id: &str| wiring.decl(id).is_some_and(|it| it.meaning.variable.is_some());
        wiring.after(replaces).into_iter().any(|id| writes(id) || wiring.callee(id).is_some())
    };
    let ends_with_attack = |definition: &&Definition| matches!(definition, Definition::Status(it) if [it.decays, it.expires].contains(&Some(DecayTime::AttackEnd)));

    Rulebook {
        has_attack_ends: all.iter().any(ends_with_attack),
        numbers: all.iter().map(numbers_of).collect(),
        function_categories: categories::of_functions(all),
        game_events: checker.game_events().to_vec(),
        suppresses: is_used(marks::SUPPRESSES),
        protects: is_used(marks::PROTECTS),
        keeps_amounts: all.iter().any(keeps_amount),
        function_sources: categories::sources_of_functions(all),
        forbids_preventing: is_used(marks::FORBIDS_PREVENTING),
        holds_blows: is_used(marks::HOLDS_BLOWS),
        follows_blows: is_used(marks::FOLLOWS_BLOWS),
        conceals: is_used(marks::CONCEALS) || all.iter().any(plays_secretly),
        hides_intents: is_used(marks::HIDES_INTENTS),
        has_abilities: is_used(marks::ABILITY),
        ..Rulebook::new(Tables::new(project, all, schema))
    }
}
