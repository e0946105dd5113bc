//! What a graph can see beyond its own nodes.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use indexmap::IndexMap;

use crate::catalog::Catalog;
use crate::compile::VariableId;
use crate::graph::{Graph, Variable, Variables};
use crate::nodes::VARIABLE;
use crate::speller::Speller;
use crate::value::{Kind, Names, Type};
use crate::world::World;

/// The kind of definition, and of name, that a function is.
pub const FUNCTION: &str = "function";

/// The names, shared variables and functions of a whole project.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Schema {
    /// All that a [`Type::Name`] port may hold.
    pub names: Names,
    /// Kinds of entity besides the world's own.
    pub entity_kinds: Vec<String>,
    /// Variables that have been renamed: each former name with the present one, oldest first.
    pub former_variables: IndexMap<String, String>,
    pub(crate) variables: IndexMap<String, (Lifetime, Variable)>,
    pub(crate) functions: IndexMap<String, Signature>,
    pausing: BTreeSet<String>,
    /// Built when a variable is first misspelt.
    variable_speller: OnceLock<Speller>,
}

/// What a variable that outlives a run belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lifetime {
    /// Each entity has its own.
    Entity,
    /// All graphs share it, until [`Wave::reset_turn_variables`](crate::Wave::reset_turn_variables).
    Turn,
    /// All graphs share it, for as long as the engine lasts.
    Battle,
}

/// How a function is called.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Signature {
    /// What a call to it is titled.
    pub title: String,
    /// What a call passes, with the defaults.
    pub inputs: Variables,
    /// What a call gets back.
    pub outputs: Variables,
    /// A pure function only computes values, so a call to it needs no control wire.
    pub pure: bool,
}

impl Schema {
    /// Declares a variable that every graph can name. The first declaration of a name stands.
    pub fn add_variable(&mut self, name: &str, lifetime: Lifetime, variable: &Variable) {
        // The index of spellings no longer has every name.
        self.variable_speller.take();
        self.variables.entry(name.to_owned()).or_insert_with(|| (lifetime, variable.clone()));
    }

    /// The declaration that stands for a turn, battle or entity variable.
    pub fn declaration(&self, name: &str) -> Option<(Lifetime, &Variable)> {
        self.variables.get(name).map(|(lifetime, variable)| (*lifetime, variable))
    }

    /// The variables that an unknown name may be a typo for.
    pub fn variable_candidates(&self, unknown: &str) -> Vec<&str> {
        let build = || Speller::new(self.variables.keys().map(String::as_str));
        self.variable_speller.get_or_init(build).candidates(unknown)
    }

    /// Every turn, battle and entity variable, in the order declared.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Lifetime, &Variable)> {
        self.variables.iter().map(|(name, (lifetime, variable))| (name.as_str(), *lifetime, variable))
    }

    /// Finds a turn, battle or entity variable.
    pub fn find_variable(&self, name: &str) -> Option<(VariableId, Lifetime, Type)> {
        let (index, _, (lifetime, variable)) = self.variables.get_full(name)?;
        Some((VariableId(index as u32), *lifetime, variable.ty()))
    }

    /// Declares all of a project's functions.
    pub fn set_functions<'a, W: World>(
        &mut self,
        catalog: &Catalog<W>,
        functions: impl IntoIterator<Item = (&'a str, Signature, &'a Graph)>,
    ) {
        let mut callers: Vec<(&str, &str)> = Vec::new();
        let mut pausing = Vec::new();
        for (id, signature, graph) in functions {
            self.names.add(FUNCTION, id);
            self.functions.entry(id.to_owned()).or_insert(signature);
            for node in graph.nodes.values() {
                let Some(decl) = catalog.decl(&node.kind) else { continue };
                if decl.meaning.pauses {
                    pausing.push(id);
                }
                if let Some(callee) = decl.meaning.callee_of(node) {
                    callers.push((callee, id));
                }
            }
        }
        // Whatever calls a function that pauses can pause too. Sorted by callee, its callers stand together.
        callers.sort_unstable();
        while let Some(id) = pausing.pop() {
            if self.pausing.insert(id.to_owned()) {
                let first = callers.partition_point(|call| call.0 < id);
                pausing.extend(callers[first..].iter().take_while(|call| call.0 == id).map(|call| call.1));
            }
        }
    }

    /// Every function by its id, in the order declared.
    pub fn functions(&self) -> impl Iterator<Item = (&str, &Signature)> {
        self.functions.iter().map(|(id, signature)| (id.as_str(), signature))
    }

    pub(crate) fn may_pause(&self, function: &str) -> bool {
        self.pausing.contains(function)
    }
}

/// One definition's graph, with what the checker and compiler need to know about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source<'a> {
    /// The kind of definition, such as `card`. Ids are unique within a kind.
    pub kind: Kind,
    /// The definition's id.
    pub id: &'a str,
    /// Its nodes and wires.
    pub graph: &'a Graph,
    /// Ids that saves may still use for it.
    pub former_ids: &'a [String],
    /// Names in it that saves may still know by another: each former name with the present one, oldest first.
    pub former_names: Option<&'a IndexMap<String, String>>,
    /// If it is kept only for saves: the id that it had, and the last [edition](crate::Program::edition) that had it.
    pub retired: Option<(&'a str, u32)>,
    pub(crate) numbers: Option<&'a IndexMap<String, crate::nodes::number::Figure>>,
    /// The type of the entity that the graph runs on.
    pub host: Type,
    /// The starting values of that entity's variables, which the [`Schema`] declares too.
    pub own_variables: Option<&'a Variables>,
    /// Kinds of name for which this graph may use only the ones listed.
    pub local_names: Vec<(Kind, Vec<&'a str>)>,
    /// For the run variables, and for each of `local_names`. Built when one is first misspelt.
    variable_speller: OnceLock<Speller>,
    local_spellers: OnceLock<Vec<Speller>>,
}

impl<'a> Source<'a> {
    /// A graph with no former ids, own variables or local names, that runs on an entity of any kind.
    pub fn new(kind: &'static str, id: &'a str, graph: &'a Graph) -> Self {
        Self {
            kind: kind.into(),
            id,
            graph,
            former_ids: &[],
            former_names: None,
            retired: None,
            numbers: None,
            host: Type::ENTITY,
            own_variables: None,
            local_names: Vec::new(),
            variable_speller: OnceLock::new(),
            local_spellers: OnceLock::new(),
        }
    }

    /// The names of a kind that this graph may use.
    pub fn names<'s>(&'s self, schema: &'s Schema, kind: &str) -> Vec<&'s str> {
        if kind == VARIABLE {
            return self.graph.variables.keys().chain(schema.variables.keys()).map(String::as_str).collect();
        }
        self.local(kind).map_or_else(|| schema.names.all(kind).collect(), <[_]>::to_vec)
    }

    fn local(&self, kind: &str) -> Option<&[&'a str]> {
        self.local_names.iter().find(|(local, _)| local == kind).map(|(_, names)| names.as_slice())
    }
}

/// A graph in its project.
pub(crate) struct Scope<'a> {
    pub(crate) schema: &'a Schema,
    pub(crate) source: &'a Source<'a>,
    pub(crate) entity_kinds: &'static [&'static str],
}

/// Which variable a name means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolved {
    Run,
    Shared(VariableId, Lifetime),
}

impl<'a> Scope<'a> {
    pub(crate) fn variable(&self, name: &str) -> Option<(Resolved, Type)> {
        // A graph's own variable hides a shared one of the same name.
        if let Some(variable) = self.source.graph.variables.get(name) {
            return Some((Resolved::Run, variable.ty()));
        }
        self.schema.find_variable(name).map(|(id, lifetime, ty)| (Resolved::Shared(id, lifetime), ty))
    }

    /// What a name was before any rename.
    pub(crate) fn first_name<'n>(&'n self, kind: &str, name: &'n str) -> &'n str {
        let oldest = |renames: &'n IndexMap<String, String>| {
            renames.iter().find(|(_, now)| *now == name).map(|(former, _)| former.as_str())
        };
        let source = self.source;
        let is_own = source.graph.variables.contains_key(name)
            || source.own_variables.is_some_and(|own| own.contains_key(name));
        let is_shared_variable = kind == VARIABLE && !is_own;
        let former = source.former_names.and_then(oldest);
        let former = former.or_else(|| oldest(&self.schema.former_variables).filter(|_| is_shared_variable));
        self.schema.names.first_id(kind, former.unwrap_or(name))
    }

    /// The signature of this graph, if it is a function.
    pub(crate) fn signature(&self) -> Option<&'a Signature> {
        self.schema.functions.get(self.source.id).filter(|_| self.source.kind == FUNCTION)
    }

    /// The names of a kind that this graph may use, and that an unknown one may be a typo for.
    pub(crate) fn candidates(&self, kind: &str, unknown: &str) -> Vec<&'a str> {
        let source = self.source;
        if kind == VARIABLE {
            let build = || Speller::new(source.graph.variables.keys().map(String::as_str));
            let mut candidates = source.variable_speller.get_or_init(build).candidates(unknown);
            candidates.extend(self.schema.variable_candidates(unknown));
            return candidates;
        }
        let Some(place) = source.local_names.iter().position(|(local, _)| local == kind) else {
            return self.schema.names.candidates(kind, unknown);
        };
        let build =
            || source.local_names.iter().map(|(_, names)| Speller::new(names.iter().copied())).collect();
        source.local_spellers.get_or_init(build)[place].candidates(unknown)
    }

    pub(crate) fn knows(&self, kind: &str, name: &str) -> bool {
        match self.source.local(kind) {
            Some(names) => names.contains(&name),
            // Variable nodes resolve their own names.
            None if kind == VARIABLE => true,
            None => self.schema.names.is_open(kind) || self.schema.names.find(kind, name).is_some(),
        }
    }
}
