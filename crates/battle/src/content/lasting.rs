//! Checks what is marked as lasting, former names, and what a shop is paid in.

use cardwave_runtime::graph::Literal;
use cardwave_runtime::{Code, Lifetime, Place, Problem, Schema, Type};

use crate::definition::{Definition, DefinitionKind, FormerNames, Project};
use crate::nodes::marks;
use crate::nodes::wiring::Wiring;
use crate::tables::names;

/// These two always last, and these two are refilled by the rules.
const NOT_TO_MARK: [&str; 4] = ["hp", "max_hp", "block", "energy"];

pub(super) fn check_project(schema: &Schema, project: &Project) -> Vec<Problem> {
    let mut problems = check_marks(schema, &project.lasting, false);
    problems.extend(check_former_names(&project.former_names, |name| schema.declaration(name).is_some()));
    problems
}

pub(super) fn check(schema: &Schema, definition: &Definition) -> Vec<Problem> {
    use DefinitionKind::{Card, Potion, Relic, Unit};
    let mut problems =
        check_marks(schema, definition.lasting(), matches!(definition.kind(), Card | Unit | Relic | Potion));
    let has = |name: &str| {
        let fields = definition.entity_fields();
        fields.is_some_and(|it| it.own_variables.contains_key(name) || it.stats.contains_key(name))
            || definition.battle_variables().contains_key(name)
            || definition.graph().variables.contains_key(name)
            || matches!(definition, Definition::Unit(unit) if unit.moves.contains_key(name))
            || matches!(definition, Definition::Card(card) if card.numbers.contains_key(name))
    };
    problems.extend(check_former_names(definition.former_names(), has));
    problems
}

/// `is_carried` says whether the definition is of a kind that goes from one battle to the next.
fn check_marks(schema: &Schema, lasting: &[String], is_carried: bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, name) in lasting.iter().enumerate() {
        let place = Place::field(&["lasting", &index.to_string()]);
        let is_stat = schema.names.find(names::STAT, name).is_some();
        let (message, fix) = match schema.declaration(name) {
            Some((_, variable)) if matches!(variable.ty().item(), Type::Entity(_)) => (
                "a unit or card belongs to one battle, so a variable that holds one cannot last",
                "keep its name instead",
            ),
            Some((Lifetime::Battle, _)) => continue,
            Some((Lifetime::Turn, _)) => ("a turn variable cannot last", "make it a battle variable"),
            None if !is_stat => {
                let known = schema
                    .variable_candidates(name)
                    .into_iter()
                    .chain(schema.names.candidates(names::STAT, name));
                problems.push(Problem::unknown(place, "variable or stat", name, known));
                continue;
            }
            None if NOT_TO_MARK.contains(&name.as_str()) => {
                ("HP and max HP always last, and block and energy never do", "take it off the list")
            }
            _ if is_carried => continue,
            _ => (
                "only the player, the deck's cards, relics and potions keep their own variables and stats",
                "mark it in one of those, or use a battle variable",
            ),
        };
        problems.push(Problem::new(Code::BadValue, place, message, fix));
    }
    problems
}

fn check_former_names(former_names: &FormerNames, has: impl Fn(&str) -> bool) -> Vec<Problem> {
    let reused = former_names.iter().filter(|(former, now)| former != now && has(former) && has(now));
    let problem = |(former, now): (&String, &String)| {
        Problem::new(
            Code::ReusedId,
            Place::field(&["former_names", former]),
            format!(
                "{now:?} was once {former:?}, but something else now has that name, so old saves get that instead"
            ),
            "give that one a name that was never used; or, if no save needs it, remove it from `former_names`",
        )
    };
    reused.map(problem).collect()
}

pub(super) fn check_currency(schema: &Schema, definition: &Definition) -> Vec<Problem> {
    let graph = definition.graph();
    let mut problems = Vec::new();
    for id in Wiring::new(graph).marked(marks::SPENDS_CURRENCY) {
        let Some(name) = graph.nodes[id].set.get("currency").and_then(Literal::as_text) else { continue };
        let place = Place::Node { node: id.to_owned(), port: Some("currency".to_owned()) };
        match schema.declaration(name) {
            Some((Lifetime::Battle, variable)) if variable.ty() == Type::Int => {}
            None if !graph.variables.contains_key(name) => {
                problems.push(Problem::unknown(
                    place,
                    "battle variable",
                    name,
                    schema.variable_candidates(name),
                ));
            }
            _ => problems.push(Problem::new(
                Code::WrongType,
                place,
                "a shop is paid from a battle variable that holds a whole number",
                "declare one in Project Settings, and mark it as lasting",
            )),
        }
    }
    problems
}
