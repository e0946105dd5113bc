//! Reading an exported bundle in a game that has its own world.

mod reader;

use indexmap::IndexMap;
use serde::Deserialize;

pub use reader::Reader;

use crate::format::record::Record;
use crate::format::unique_map;
use crate::graph::{Graph, Literal, Variables};
use crate::nodes::number::{Figure, NUMBER};
use crate::words::{Keyword, Translation};
use crate::{
    Catalog, Code, CompileError, Declarations, FUNCTION, GraphId, Lifetime, Names, Place, Problem, Program,
    Schema, Signature, Source, World, check,
};

/// The version of the bundle format that this build reads.
const FORMAT: u32 = 1;

/// The graphs of an exported bundle, with the fields that concern the runtime.
///
/// ```
/// # use cardwave_runtime::Bundle;
/// let text = r#"Bundle(format: 1, project: (format: 1), definitions: [
///     Card(format: 1, id: "rain", name: "Rain", cost: 2, graph: ()),
/// ])"#;
/// #[derive(serde::Deserialize)]
/// struct Price { cost: u32 }
///
/// let bundle = Bundle::read(text, &["card"])?;
/// assert_eq!(bundle.entries[0].fields::<Price>()?.cost, 2);
/// # Ok::<(), cardwave_runtime::BundleError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bundle {
    /// The place of each is its [`GraphId`].
    pub entries: Vec<Entry>,
    settings: CommonFields,
    /// What the designers were told of the game's nodes.
    declared: Declarations,
}

/// One definition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Such as `card`, `status` or `function`.
    pub kind: String,
    /// Unique within its kind.
    pub id: String,
    /// What players see. Empty if the definition gives none.
    pub name: String,
    common: CommonFields,
    record: Record,
}

/// Any other field is the game's own business.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct CommonFields {
    id: String,
    name: String,
    text: String,
    upgraded_text: String,
    numbers: IndexMap<String, Figure>,
    fields: IndexMap<String, Literal>,
    language: String,
    keywords: IndexMap<String, Keyword>,
    translations: IndexMap<String, Translation>,
    former_ids: Vec<String>,
    former_names: IndexMap<String, String>,
    pure: bool,
    guard: Option<u64>,
    graph: Graph,
    declares: Declarations,
    #[serde(deserialize_with = "unique_map")]
    inputs: Variables,
    #[serde(deserialize_with = "unique_map")]
    outputs: Variables,
    #[serde(deserialize_with = "unique_map")]
    own_variables: Variables,
    #[serde(deserialize_with = "unique_map")]
    battle_variables: Variables,
    #[serde(deserialize_with = "unique_map")]
    turn_variables: Variables,
}

/// A bundle that cannot be read, or does not fit the game's nodes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{definition}: {problem}")]
#[non_exhaustive]
pub struct BundleError {
    /// Such as `card "rain"`.
    pub definition: String,
    /// The first error that was found.
    pub problem: Box<Problem>,
}

fn blame(definition: &str) -> impl Fn(Box<Problem>) -> BundleError {
    move |problem| BundleError { definition: definition.to_owned(), problem }
}

fn unfit(message: String, advice: &str) -> BundleError {
    blame("the bundle")(Problem::new(Code::BadValue, Place::field(&[]), message, advice).into())
}

impl Entry {
    /// Reads any of the definition's fields into a type of the game's own.
    pub fn fields<'a, T: Deserialize<'a>>(&'a self) -> Result<T, BundleError> {
        self.record.read_part().map_err(blame(&self.label()))
    }

    /// Its value for a custom field that the project declares, such as `rarity`.
    pub fn custom_field(&self, field: &str) -> Option<&str> {
        self.common.fields.get(field)?.as_text()
    }

    /// One of a card's numbers after so many upgrades. `None` if it has no such number, or that has a formula, which
    /// only the card battle can work out.
    pub fn number(&self, name: &str, upgrades: i64) -> Option<i64> {
        self.common
            .numbers
            .get(name)
            .filter(|figure| figure.formula.is_empty())
            .map(|figure| figure.at(upgrades))
    }

    fn signature(&self) -> Signature {
        Signature {
            title: self.id.clone(),
            inputs: self.common.inputs.clone(),
            outputs: self.common.outputs.clone(),
            pure: self.common.pure,
        }
    }

    fn label(&self) -> String {
        format!("{} {:?}", self.kind, self.id)
    }
}

impl Bundle {
    /// Reads a bundle's definitions of some kinds, such as `card`, and all its functions. It is RON, or with the
    /// `json` feature may be JSON.
    pub fn read(text: &str, kinds: &[&str]) -> Result<Self, BundleError> {
        let (project, definitions) = Record::all_of(text, FORMAT).map_err(blame("the bundle"))?;
        let settings = project.read(FORMAT).map_err(blame("the project"))?;
        let mut bundle = Self { entries: Vec::new(), settings, declared: Declarations::default() };
        for (kind, record) in definitions {
            let read = || record.read::<CommonFields>(FORMAT).map_err(blame(&kind));
            if kind == "catalogue" {
                bundle.declared = read()?.declares;
            }
            if kind == FUNCTION || kinds.contains(&&*kind) {
                let common = read()?;
                bundle.entries.push(Entry {
                    id: common.id.clone(),
                    name: common.name.clone(),
                    kind,
                    common,
                    record,
                });
            }
        }
        Ok(bundle)
    }

    /// The graph of a definition that was read, by its present id.
    pub fn find(&self, kind: &str, id: &str) -> Option<GraphId> {
        self.entries.iter().position(|entry| entry.kind == kind && entry.id == id).map(GraphId::new)
    }

    /// Checks and compiles every graph. `names` are the game's own; each definition's id is added under its kind.
    pub fn compile<W: World>(
        &self,
        catalog: &Catalog<W>,
        names: Names,
        content: W::Content,
    ) -> Result<Program<W>, BundleError> {
        if let Some(port) = self.declared.changed_default(catalog) {
            let advice = "export the catalogue again, and then the bundle";
            return Err(unfit(format!("it was made when {port} had another default"), advice));
        }
        let reads_numbers =
            catalog.decl(NUMBER).is_some_and(|decl| decl.meaning.is_marked(crate::nodes::LENT));
        let mut schema = self.schema(catalog, names);
        for name in
            self.entries.iter().flat_map(|entry| entry.common.numbers.keys()).filter(|_| reads_numbers)
        {
            schema.names.add(NUMBER, name);
        }
        let mut sources = Vec::new();
        let shared = [&self.settings.battle_variables, &self.settings.turn_variables];
        let shared_problems =
            shared.map(|variables| schema.check_variables::<W>("variables", variables)).concat();
        for entry in &self.entries {
            let mut source = Source::new("", &entry.id, &entry.common.graph);
            // `Source::new` takes only a kind that is known when the game is built.
            source.kind = entry.kind.clone().into();
            source.former_ids = &entry.common.former_ids;
            source.former_names = Some(&entry.common.former_names);
            source.own_variables = Some(&entry.common.own_variables);
            source.numbers = Some(&entry.common.numbers);
            if reads_numbers {
                let plain = entry.common.numbers.keys().filter(|name| entry.number(name, 0).is_some());
                source.local_names.push((NUMBER.into(), plain.map(String::as_str).collect()));
            }
            let checked = check(catalog, &schema, &source);
            let own_problems = schema.check_variables::<W>("variables", &entry.common.battle_variables);
            let mut problems = shared_problems.iter().chain(&own_problems).chain(checked.problems());
            if let Some(problem) = problems.find(|problem| problem.is_error()) {
                return Err(blame(&entry.label())(problem.clone().into()));
            }
            sources.push((source, checked));
        }
        let program = Program::compile(catalog, &schema, &sources, content);
        let program = program.map_err(|error| {
            let advice = match error {
                CompileError::HasErrors { .. } => "export it again",
                CompileError::UndeclaredPort(_) => "fix that node in the game",
            };
            unfit(error.to_string(), advice)
        })?;
        Ok(program.with_step_limit(self.settings.guard.unwrap_or(crate::limits::DEFAULT_STEP_LIMIT)))
    }

    fn schema<W: World>(&self, catalog: &Catalog<W>, names: Names) -> Schema {
        let mut schema = Schema::default();
        schema.names = names;
        for common in [&self.settings].into_iter().chain(self.entries.iter().map(|entry| &entry.common)) {
            let all = [
                (Lifetime::Battle, &common.battle_variables),
                (Lifetime::Turn, &common.turn_variables),
                (Lifetime::Entity, &common.own_variables),
            ];
            for (lifetime, variables) in all {
                for (name, variable) in variables {
                    schema.add_variable(name, lifetime, variable);
                }
            }
        }
        for common in [&self.settings].into_iter().chain(self.entries.iter().map(|entry| &entry.common)) {
            let is_renamed = |(former, now): &(&String, &String)| {
                schema.find_variable(former).is_none() && schema.find_variable(now).is_some()
            };
            let renamed = Vec::from_iter(common.former_names.iter().filter(is_renamed));
            schema
                .former_variables
                .extend(renamed.into_iter().map(|(former, now)| (former.clone(), now.clone())));
        }
        for entry in &self.entries {
            let name = schema.names.add(&entry.kind, &entry.id);
            for former in &entry.common.former_ids {
                schema.names.add_former(&entry.kind, former, name);
            }
        }
        let functions = self.entries.iter().filter(|entry| entry.kind == FUNCTION);
        schema.set_functions(
            catalog,
            functions.map(|entry| (&*entry.id, entry.signature(), &entry.common.graph)),
        );
        schema
    }
}
