//! Checks the declarations of variables and of a function's inputs and outputs.

use super::{Checked, Lifetime, Scope, literals};
use crate::graph::{FLOW_IN, Variable, Variables};
use crate::nodes::function::{MOST_PURE_INPUTS, RESERVED_PORTS};
use crate::problem::{Code, Place, Problem};
use crate::value::Type;

pub(super) fn check(scope: &Scope<'_>, checked: &mut Checked) {
    checked.problems.extend(declarations(scope, &["graph", "variables"], &scope.source.graph.variables));
    for (name, variable) in scope.source.own_variables.into_iter().flatten() {
        let place = Place::field(&["own_variables", name]);
        checked.problems.extend(declaration(scope, variable, place.clone()));
        let message = match scope.schema.variables.get(name) {
            Some((Lifetime::Entity, first)) if first.ty() == variable.ty() => continue,
            Some((Lifetime::Entity, first)) => format!("another definition has {name:?} as {}", first.ty()),
            _ => format!("{name:?} is already a turn or battle variable"),
        };
        checked.report(Code::Duplicate, place, message, "give this one another name");
    }
    let Some(signature) = scope.signature() else { return };
    for (field, ports) in [("inputs", &signature.inputs), ("outputs", &signature.outputs)] {
        checked.problems.extend(declarations(scope, &[field], ports));
        let unusable = |name: &str| {
            name == FLOW_IN || RESERVED_PORTS.contains(&name) || name.is_empty() || name.contains('.')
        };
        for name in ports.keys().filter(|name| unusable(name)) {
            let message = format!("{name:?} cannot be the name of a function's port");
            checked.report(Code::BadId, Place::field(&[field, name]), message, "rename it, without dots");
        }
    }
    if signature.pure && signature.inputs.len() > MOST_PURE_INPUTS {
        let message = format!("a pure function takes at most {MOST_PURE_INPUTS} inputs");
        checked.report(
            Code::TooLarge,
            Place::field(&["inputs"]),
            message,
            "pass a list, or split the function",
        );
    }
}

fn declarations(scope: &Scope<'_>, path: &[&str], variables: &Variables) -> Vec<Problem> {
    let place = |name: &str| Place::field(&[path, &[name]].concat());
    variables.iter().filter_map(|(name, variable)| declaration(scope, variable, place(name))).collect()
}

fn declaration(scope: &Scope<'_>, variable: &Variable, place: Place) -> Option<Problem> {
    let ty = variable.ty();
    let advice = match ty.item() {
        item if ty.is_list() && !item.is_item() => "a list holds numbers, names or things in the battle",
        Type::Flow | Type::Any => "use a starting value, or a type such as Entity(\"unit\")",
        Type::Entity(kind)
            if *ty.item() != Type::ENTITY
                && !scope.entity_kinds.contains(&&**kind)
                && scope.schema.entity_kinds.iter().all(|other| other != kind) =>
        {
            return Some(Problem::unknown(place, "kind of entity", kind, scope.entity_kinds.iter().copied()));
        }
        _ => return literals::mismatch(scope, &ty, variable.start()?, place),
    };
    Some(Problem::new(Code::WrongType, place, format!("a variable cannot be of the type {variable}"), advice))
}

impl super::Schema {
    /// The problems of variables that are declared outside any graph, in the field `field`.
    pub fn check_variables<W: crate::World>(&self, field: &str, variables: &Variables) -> Vec<Problem> {
        let graph = crate::graph::Graph::default();
        let source = super::Source::new("", "", &graph);
        declarations(
            &Scope { schema: self, source: &source, entity_kinds: W::ENTITY_KINDS },
            &[field],
            variables,
        )
    }
}
