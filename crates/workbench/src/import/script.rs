//! JavaScript expressions as Formula nodes, with a value node for each thing that they read.

use cardwave_runtime::tooling::script::{Operator, Rounding, Term};
use cardwave_runtime::{Formula, Literal, Options, Type, suggest};
use indexmap::IndexMap;

use super::builder::{GraphBuilder, Input};
use super::known::game_variable;
use super::{Fault, fault};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ValueType {
    Number,
    Bool,
    Text,
}

/// A part of a formula, and how tightly it binds.
#[derive(Clone)]
struct Expression {
    text: String,
    ty: ValueType,
    precedence: u8,
}

// Precedences, from the loosest.
const CONDITIONAL: u8 = 0;
const OR: u8 = 2;
const AND: u8 = 3;
const NOT: u8 = 4;
const COMPARISON: u8 = 5;
const SUM: u8 = 7;
const PRODUCT: u8 = 8;
const NEGATION: u8 = 9;
const ATOM: u8 = 10;

const STATS: [(&str, &str); 4] = [("hp", "hp"), ("mhp", "max_hp"), ("mp", "energy"), ("mmp", "max_energy")];
const SIZES: [(&str, &str); 3] =
    [("handSize", "hand"), ("discardSize", "discard"), ("currentDeckSize", "deck")];
const FUNCTIONS: [&str; 6] = ["floor", "ceil", "round", "abs", "min", "max"];

impl Expression {
    fn atom(text: impl ToString, ty: ValueType) -> Self {
        Self { text: text.to_string(), ty, precedence: ATOM }
    }

    /// Its text, in brackets if it binds more loosely than this.
    fn within(&self, precedence: u8) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text.clone() }
    }

    fn infix(self, symbol: &str, other: &Self, precedence: u8, ty: ValueType) -> Self {
        Self {
            text: format!("{} {symbol} {}", self.within(precedence), other.within(precedence + 1)),
            ty,
            precedence,
        }
    }

    fn conditional(self, yes: &Self, no: &Self) -> Self {
        Self {
            text: format!("{} ? {} : {}", self.within(CONDITIONAL + 1), yes.within(CONDITIONAL + 1), no.text),
            ty: yes.ty,
            precedence: CONDITIONAL,
        }
    }

    /// Converts as JavaScript does, but for texts that would have to be read as numbers.
    fn to(self, ty: ValueType) -> Result<Self, Fault> {
        let number = |value| Self::atom(value, ValueType::Number);
        Ok(match (self.ty, ty) {
            (from, to) if from == to => self,
            (ValueType::Number, ValueType::Bool) => self.infix("!=", &number(0), COMPARISON, ty),
            (ValueType::Text, ValueType::Bool) => {
                self.infix("!=", &Self::atom("\"\"", ValueType::Text), COMPARISON, ty)
            }
            (ValueType::Bool, ValueType::Number) => self.conditional(&number(1), &number(0)),
            _ => {
                return fault(
                    "this mixes a text with numbers",
                    "keep texts and numbers in different variables, and join texts with a Join Text node",
                );
            }
        })
    }
}

/// A variable of the project that stands for a game variable, a switch or a `Var()`.
pub(super) struct Variable {
    pub(super) name: String,
    ty: ValueType,
}

struct Writer<'s, 'a> {
    builder: &'s mut GraphBuilder<'a>,
    inputs: IndexMap<String, Input>,
}

impl GraphBuilder<'_> {
    /// A whole number, rounded down.
    pub(super) fn number(&mut self, term: &Term) -> Result<Input, Fault> {
        self.expression(term, ValueType::Number, Rounding::Down)
    }

    pub(super) fn expression(
        &mut self,
        term: &Term,
        ty: ValueType,
        rounding: Rounding,
    ) -> Result<Input, Fault> {
        match (term, ty) {
            (Term::Int(value), ValueType::Number) => return Ok((*value).into()),
            (Term::Bool(value), ValueType::Bool) => return Ok((*value).into()),
            (Term::Text(value), ValueType::Text) => return Ok(value.as_str().into()),
            _ => {}
        }
        let mut writer = Writer { builder: self, inputs: IndexMap::new() };
        let text = writer.translate(term)?.to(ty)?.text;
        let mut inputs = writer.inputs;
        // A formula that is only one input needs no Formula node.
        if let Some(only) = inputs.swap_remove(&text) {
            return Ok(only);
        }
        if let Err(error) = Formula::parse(&text) {
            return fault(error.message, error.advice);
        }
        let settings = [("formula", text.as_str().into()), ("rounding", rounding.name().into())];
        Ok(self
            .add(
                "formula",
                settings.into_iter().chain(inputs.iter().map(|(name, input)| (&**name, input.clone()))),
            )
            .out("result"))
    }

    pub(super) fn statement(&mut self, term: &Term) -> Result<(), Fault> {
        let Term::Call(function, arguments) = term else {
            return fault(
                "this script changes nothing",
                "use $gameVariables.setValue or $gameSwitches.setValue",
            );
        };
        let [Term::Int(index), value] = &arguments[..] else { return unknown(function) };
        let variable = match &**function {
            "$gameVariables.setValue" => self.game_variable(*index),
            "$gameSwitches.setValue" => self.switch(*index),
            _ => return unknown(function),
        };
        let value = self.expression(value, variable.ty, Rounding::Down)?;
        self.add_action("set_var", [("name", variable.name.as_str().into()), ("value", value)]);
        Ok(())
    }

    pub(super) fn game_variable(&mut self, index: i64) -> Variable {
        let start = if self.known.text_variables.contains(&index) { "".into() } else { 0.into() };
        self.variable(format!("v{index}"), start)
    }

    fn switch(&mut self, index: i64) -> Variable {
        self.variable(format!("s{index}"), false.into())
    }

    fn variable(&mut self, name: String, start: Literal) -> Variable {
        let ty = match self.battle_variable(&name, start) {
            Type::Bool => ValueType::Bool,
            Type::Text => ValueType::Text,
            _ => ValueType::Number,
        };
        Variable { name, ty }
    }
}

fn unknown<T>(name: &str) -> Result<T, Fault> {
    let mut known: Vec<_> = STATS.iter().chain(&SIZES).map(|(name, _)| format!("user.{name}")).collect();
    known.extend(FUNCTIONS.map(|function| format!("Math.{function}")));
    known.extend(
        ["$gameVariables", "$gameSwitches"]
            .into_iter()
            .flat_map(|list| [format!("{list}.value"), format!("{list}.setValue")]),
    );
    known.push("user.cardsInZoneOfType".to_owned());
    // These names share long prefixes, so only a very close one is worth suggesting.
    let is_near = |known: &&String| {
        strsim::normalized_damerau_levenshtein(&known.to_lowercase(), &name.to_lowercase()) > 0.8
    };
    match suggest(name, known.iter().filter(is_near).map(String::as_str)) {
        _ if known.iter().any(|known| known == name) => fault(
            format!("`{name}` is not translated in this form"),
            "give it its usual arguments, with a fixed number for a variable",
        ),
        likely => fault(
            format!("`{name}` is not among the JavaScript that is translated"),
            likely.unwrap_or("build this from nodes".to_owned()),
        ),
    }
}

impl Writer<'_, '_> {
    fn translate(&mut self, term: &Term) -> Result<Expression, Fault> {
        Ok(match term {
            Term::Int(value) if *value < 0 => {
                Expression { precedence: NEGATION, ..Expression::atom(value, ValueType::Number) }
            }
            Term::Int(value) => Expression::atom(value, ValueType::Number),
            Term::Decimal(value) => Expression::atom(value, ValueType::Number),
            Term::Bool(value) => Expression::atom(value, ValueType::Bool),
            Term::Text(text) if text.contains('"') => Expression::atom(format!("'{text}'"), ValueType::Text),
            Term::Text(text) => Expression::atom(format!("\"{text}\""), ValueType::Text),
            Term::Name(name) => self.property(name, None)?,
            Term::Call(name, arguments) => self.call(term, name, arguments)?,
            Term::Apply(operator, terms) => {
                let parts = terms.iter().map(|term| self.translate(term)).collect::<Result<Vec<_>, _>>()?;
                let expression = apply(*operator, parts)?;
                // `a || b` names its first part twice, so nesting could double the text again and again.
                if expression.text.len() > 4_000 {
                    return fault(
                        "this expression is too long",
                        "split it, with a variable between the parts",
                    );
                }
                expression
            }
        })
    }

    /// Names an input, and adds the node that feeds it unless that is there already.
    fn input(
        &mut self,
        name: &str,
        ty: ValueType,
        kind: &'static str,
        inputs: &[(&str, Input)],
        output: &str,
    ) -> Expression {
        if !self.inputs.contains_key(name) {
            self.inputs.insert(name.to_owned(), self.builder.add(kind, inputs.iter().cloned()).out(output));
        }
        Expression::atom(name, ty)
    }

    fn variable(&mut self, Variable { name, ty }: Variable) -> Expression {
        self.input(&name, ty, "get_var", &[("name", name.as_str().into())], "value")
    }

    fn call(&mut self, term: &Term, name: &str, arguments: &[Term]) -> Result<Expression, Fault> {
        let variable = match (name, arguments, game_variable(term)) {
            (.., Some(index)) => self.builder.game_variable(index),
            ("$gameSwitches.value", [Term::Int(index)], _) => self.builder.switch(*index),
            ("Var" | "var", [Term::Int(index)], _) => {
                self.builder.require_card()?;
                Variable { name: self.builder.own_variable(*index)?, ty: ValueType::Number }
            }
            ("Math.floor" | "Math.ceil" | "Math.round" | "Math.abs", [_], _)
            | ("Math.min" | "Math.max", [_, ..], _) => {
                let parts = arguments
                    .iter()
                    .map(|term| Ok(self.translate(term)?.to(ValueType::Number)?.text))
                    .collect::<Result<Vec<_>, _>>()?;
                return Ok(Expression::atom(
                    format!("{}({})", name.trim_start_matches("Math."), parts.join(", ")),
                    ValueType::Number,
                ));
            }
            _ => return self.property(name, Some(arguments)),
        };
        Ok(self.variable(variable))
    }

    /// Something about the user or the target.
    fn property(&mut self, path: &str, arguments: Option<&[Term]>) -> Result<Expression, Fault> {
        let (owner, name) = path.split_once('.').unwrap_or(("user", path));
        let is_target = match owner {
            "user" | "a" => false,
            "target" | "b" => true,
            _ => return unknown(path),
        };
        if is_target && self.builder.target == Input::Nothing {
            return fault(
                format!("`{path}` has no single target here"),
                "read it in the damage formula, or give the skill one target",
            );
        }
        let unit = if is_target { self.builder.target.clone() } else { self.builder.user.clone() };
        let prefix = if is_target { "target_" } else { "" };
        let find = |table: &[(&str, &'static str)]| {
            table.iter().find(|(theirs, _)| *theirs == name).map(|&(_, ours)| ours)
        };
        let own_stat = self
            .builder
            .known
            .stats
            .iter()
            .map(String::as_str)
            .find(|stat| *stat == name && path.contains('.'));
        match (find(&SIZES), find(&STATS).or(own_stat), arguments) {
            (Some(zone), _, None | Some([])) => Ok(self.input(
                &format!("{prefix}{zone}"),
                ValueType::Number,
                "cards_in",
                &[("zone", zone.into()), ("of", unit)],
                "count",
            )),
            (_, Some(stat), None) => Ok(self.input(
                &format!("{prefix}{stat}"),
                ValueType::Number,
                "stat",
                &[("stat", stat.into()), ("of", unit)],
                "value",
            )),
            (.., Some([Term::Text(zone), Term::Text(card_type)])) if name == "cardsInZoneOfType" => {
                let tag = super::tags::tag_of(card_type);
                let inputs = [("zone", self.builder.zone(zone)?), ("tag", tag.as_str().into()), ("of", unit)];
                // A type may have any characters, and the name of a formula's input may not.
                let spelt = |character: char| {
                    if character.is_alphanumeric() {
                        character.to_string()
                    } else if character == ' ' {
                        "_".to_owned()
                    } else {
                        format!("_{}", u32::from(character))
                    }
                };
                let name: String = format!("{prefix}{} {tag}", zone.to_lowercase())
                    .replace('_', " ")
                    .chars()
                    .map(spelt)
                    .collect();
                Ok(self.input(&name, ValueType::Number, "cards_in", &inputs, "count"))
            }
            (.., None) if ["atk", "def", "mat", "mdf", "agi", "luk", "level", "tp"].contains(&name) => fault(
                format!("the project has no stat called {name:?}"),
                "give a unit that stat and import again, replacing this card, or use a plain number",
            ),
            _ => unknown(path),
        }
    }
}

fn apply(operator: Operator, parts: Vec<Expression>) -> Result<Expression, Fault> {
    let part = |place: usize, ty| parts[place].clone().to(ty);
    let arithmetic = |symbol, precedence| {
        Ok(part(0, ValueType::Number)?.infix(
            symbol,
            &part(1, ValueType::Number)?,
            precedence,
            ValueType::Number,
        ))
    };
    let common =
        |a: usize, b: usize| if parts[a].ty == parts[b].ty { parts[a].ty } else { ValueType::Number };
    match operator {
        Operator::Add => arithmetic("+", SUM),
        Operator::Subtract => arithmetic("-", SUM),
        Operator::Multiply => arithmetic("*", PRODUCT),
        Operator::Divide => arithmetic("/", PRODUCT),
        Operator::Remainder => Ok(Expression::atom(
            format!("rem({}, {})", part(0, ValueType::Number)?.text, part(1, ValueType::Number)?.text),
            ValueType::Number,
        )),
        Operator::Negate => Ok(Expression {
            text: format!("-{}", part(0, ValueType::Number)?.within(ATOM)),
            ty: ValueType::Number,
            precedence: NEGATION,
        }),
        Operator::Not => Ok(Expression {
            text: format!("not {}", part(0, ValueType::Bool)?.within(ATOM)),
            ty: ValueType::Bool,
            precedence: NOT,
        }),
        Operator::Compare(comparison) => {
            let ty = if comparison.needs_order() { ValueType::Number } else { common(0, 1) };
            let left = Expression::atom(part(0, ty)?.within(SUM), ty);
            Ok(left.infix(
                comparison.name(),
                &Expression::atom(part(1, ty)?.within(SUM), ty),
                COMPARISON,
                ValueType::Bool,
            ))
        }
        Operator::If => {
            Ok(part(0, ValueType::Bool)?.conditional(&part(1, common(1, 2))?, &part(2, common(1, 2))?))
        }
        // Between two numbers, these give one of the numbers.
        Operator::And | Operator::Or
            if parts[1].ty != ValueType::Bool
                && (parts[0].ty == parts[1].ty || parts[1].ty == ValueType::Number) =>
        {
            let first = part(0, parts[1].ty)?;
            let second = &parts[1];
            Ok(if operator == Operator::And {
                part(0, ValueType::Bool)?.conditional(second, &first)
            } else {
                part(0, ValueType::Bool)?.conditional(&first, second)
            })
        }
        Operator::And => {
            Ok(part(0, ValueType::Bool)?.infix("and", &part(1, ValueType::Bool)?, AND, ValueType::Bool))
        }
        _ => Ok(part(0, ValueType::Bool)?.infix("or", &part(1, ValueType::Bool)?, OR, ValueType::Bool)),
    }
}
