//! A card's named numbers, and what the names in their formulas mean.

use cardwave_runtime::tooling::decimal_comma;
use cardwave_runtime::{
    Code, Entity, Field, Formula, Lifetime, Name, Place, Problem, Schema, Type, VariableId,
};

use crate::definition::{Number, Stats};
use crate::rules::{Eval, Input, NumberCode, stats};
use crate::tables::names;

enum Meaning {
    Base,
    Upgrades,
    Variable(VariableId, Lifetime),
    Stat(Name),
    Stacks(Name),
}

fn meaning(schema: &Schema, name: &str) -> Option<Meaning> {
    match (name, schema.find_variable(name)) {
        ("base", _) => Some(Meaning::Base),
        ("upgrades", _) => Some(Meaning::Upgrades),
        (_, Some((variable, lifetime, Type::Int))) => Some(Meaning::Variable(variable, lifetime)),
        _ => schema
            .names
            .find(names::STAT, name)
            .map(Meaning::Stat)
            .or(schema.names.find("status", name).map(Meaning::Stacks)),
    }
}

/// `card_stats` are those of the card that has the number, if a card has.
pub(super) fn check(schema: &Schema, card_stats: &Stats, path: &[&str], number: &Number) -> Vec<Problem> {
    let place = || Place::field(path);
    let formula =
        match Formula::parse(&number.formula).and_then(|formula| formula.check_number().map(|()| formula)) {
            _ if number.formula.is_empty() => return Vec::new(),
            Err(error) => return vec![Problem::new(Code::BadFormula, place(), error.message, error.advice)],
            Ok(formula) => formula,
        };
    let mut problems = Vec::new();
    if let Some(doubt) = decimal_comma(&number.formula) {
        problems.push(Problem::new(Code::DecimalComma, place(), doubt.message, doubt.advice));
    }
    for name in formula.names() {
        match meaning(schema, name) {
            None => {
                let what = "whole-number variable, stat or status";
                problems.push(Problem::unknown(place(), what, name, candidates(schema, name)));
            }
            Some(Meaning::Stat(_)) if card_stats.contains_key(name) => problems.push(Problem::new(
                Code::OwnerStat,
                place(),
                format!(
                    "{name:?} here is the stat of the card's owner, not the card's own stat of that name"
                ),
                "keep the figure in one of the card's own variables, or read it in the graph \
             with a Stat node",
            )),
            Some(_) => {}
        }
    }
    problems
}

/// The names that a formula can use, and that an unknown one may be a slip for.
fn candidates<'a>(schema: &'a Schema, unknown: &str) -> Vec<&'a str> {
    let is_whole =
        |name: &&str| schema.declaration(name).is_some_and(|(_, variable)| variable.ty() == Type::Int);
    let mut candidates = vec!["base", "upgrades"];
    candidates.extend(schema.variable_candidates(unknown).into_iter().filter(is_whole));
    candidates.extend(schema.names.candidates(names::STAT, unknown));
    candidates.extend(schema.names.candidates("status", unknown));
    candidates
}

pub(super) fn compile(schema: &Schema, name: &str, number: &Number) -> NumberCode {
    let card = |eval: &Eval<'_>| eval.field::<Entity>(Field::Host);
    let owner = |eval: &Eval<'_>| eval.field(Field::Source);
    let read = |name: &str| -> Input<i64> {
        match meaning(schema, name) {
            Some(Meaning::Base) | None => Input::context(Field::Arg(0)),
            Some(Meaning::Upgrades) => {
                Input::computed(move |eval| eval.world().entity(card(eval)).upgrades())
            }
            Some(Meaning::Variable(variable, Lifetime::Entity)) => {
                Input::computed(move |eval| eval.variable(variable, card(eval)))
            }
            Some(Meaning::Variable(variable, _)) => {
                Input::computed(move |eval| eval.variable(variable, Entity::NONE))
            }
            Some(Meaning::Stat(stat)) => Input::computed(move |eval| stats::value(eval, owner(eval), stat)),
            Some(Meaning::Stacks(status)) => Input::computed(move |eval| {
                eval.world().stacks(owner(eval), eval.content().status_named(status))
            }),
        }
    };
    NumberCode {
        name: schema.names.find(names::NUMBER, name).unwrap_or_default(),
        role: number.role,
        number: number.clone(),
        formula: Formula::parse(&number.formula).ok().map(|formula| formula.compile_number(read)),
    }
}
