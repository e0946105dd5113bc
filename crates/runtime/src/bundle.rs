//! Reading an exported bundle in a game that has its own world.

use ron::value::RawValue;
use serde::Deserialize;

use crate::format::{self, unique_map};
use crate::graph::{Graph, Variables};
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
    text: String,
}

/// Any other field is the game's own business.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct CommonFields {
    id: String,
    name: String,
    former_ids: Vec<String>,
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

/// The word before a record's brackets, and the rest.
fn split(record: &RawValue) -> (String, &str) {
    let text = record.trim().get_ron();
    let (kind, fields) = text.split_at(text.find('(').unwrap_or(0));
    (kind.trim().to_lowercase(), fields)
}

impl Entry {
    /// Reads any of the definition's fields into a type of the game's own.
    pub fn fields<'a, T: Deserialize<'a>>(&'a self) -> Result<T, BundleError> {
        format::read_fragment(&self.text).map_err(blame(&self.label()))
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
    /// Reads a RON bundle's definitions of some kinds, such as `card`, and all its functions.
    pub fn read(text: &str, kinds: &[&str]) -> Result<Self, BundleError> {
        #[derive(Deserialize)]
        #[serde(rename = "Bundle")]
        struct Outline<'a> {
            #[serde(borrow)]
            project: &'a RawValue,
            definitions: Vec<&'a RawValue>,
        }
        // JSON would fail as RON too, but with a message that does not say why.
        if text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']).starts_with('{') {
            return Err(unfit("it is JSON".to_owned(), "export it as RON"));
        }
        let outline: Outline<'_> = format::read(text, FORMAT).map_err(blame("the bundle"))?;
        let catalogue =
            outline.definitions.iter().map(|record| split(record)).find(|(kind, _)| kind == "catalogue");
        let catalogue: Option<CommonFields> =
            catalogue.map(|(kind, text)| format::read(text, FORMAT).map_err(blame(&kind))).transpose()?;
        let wanted = outline
            .definitions
            .into_iter()
            .map(split)
            .filter(|(kind, _)| kind == FUNCTION || kinds.contains(&&**kind));
        let entries = wanted.map(|(kind, text)| {
            let common: CommonFields = format::read(text, FORMAT).map_err(blame(&kind))?;
            Ok(Entry {
                kind,
                id: common.id.clone(),
                name: common.name.clone(),
                common,
                text: text.to_owned(),
            })
        });
        Ok(Self {
            declared: catalogue.unwrap_or_default().declares,
            entries: entries.collect::<Result<_, _>>()?,
            settings: format::read(split(outline.project).1, FORMAT).map_err(blame("the project"))?,
        })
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
        let schema = self.schema(catalog, names);
        let mut sources = Vec::new();
        let shared = [&self.settings.battle_variables, &self.settings.turn_variables];
        let shared_problems =
            shared.map(|variables| schema.check_variables::<W>("variables", variables)).concat();
        for entry in &self.entries {
            let mut source = Source::new("", &entry.id, &entry.common.graph);
            // `Source::new` takes only a kind that is known when the game is built.
            source.kind = entry.kind.clone().into();
            source.former_ids = &entry.common.former_ids;
            source.own_variables = Some(&entry.common.own_variables);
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
