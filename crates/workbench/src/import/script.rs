//! JavaScript expressions as Formula nodes, with a value node for each thing that they read.

use cardwave_runtime::tooling::script::{Operator, Rounding, Term};
use cardwave_runtime::{Formula, Options, Type, suggest};
use indexmap::IndexMap;

use super::known::game_variable;
use super::sketch::{Given, Sketch};
use super::{Fault, fault};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sort {
    Number,
    Truth,
    Text,
}

/// A part of a formula, and how tightly it binds.
#[derive(Clone)]
struct Phrase {
    text: String,
    sort: Sort,
    power: u8,
}

const CHOICE: u8 = 0;
const COMPARISON: u8 = 5;
const ATOM: u8 = 10;

const STATS: [(&str, &str); 4] = [("hp", "hp"), ("mhp", "max_hp"), ("mp", "energy"), ("mmp", "max_energy")];
const SIZES: [(&str, &str); 3] =
    [("handSize", "hand"), ("discardSize", "discard"), ("currentDeckSize", "deck")];
const FUNCTIONS: [&str; 6] = ["floor", "ceil", "round", "abs", "min", "max"];

impl Phrase {
    fn atom(text: impl ToString, sort: Sort) -> Self {
        Self { text: text.to_string(), sort, power: ATOM }
    }

    fn within(&self, power: u8) -> String {
        if self.power < power { format!("({})", self.text) } else { self.text.clone() }
    }

    fn infix(self, symbol: &str, other: &Self, power: u8, sort: Sort) -> Self {
        Self { text: format!("{} {symbol} {}", self.within(power), other.within(power + 1)), sort, power }
    }

    fn either(self, yes: &Self, no: &Self) -> Self {
        Self {
            text: format!("{} ? {} : {}", self.within(1), yes.within(1), no.text),
            sort: yes.sort,
            power: CHOICE,
        }
    }

    /// Converts as JavaScript does, but for texts that would have to be read as numbers.
    fn to(self, sort: Sort) -> Result<Self, Fault> {
        let number = |value| Self::atom(value, Sort::Number);
        Ok(match (self.sort, sort) {
            (from, to) if from == to => self,
            (Sort::Number, Sort::Truth) => self.infix("!=", &number(0), COMPARISON, sort),
            (Sort::Text, Sort::Truth) => self.infix("!=", &Self::atom("\"\"", Sort::Text), COMPARISON, sort),
            (Sort::Truth, Sort::Number) => self.either(&number(1), &number(0)),
            _ => {
                return fault(
                    "this mixes a text with numbers",
                    "keep texts and numbers in different variables, and join texts with a Join Text node",
                );
            }
        })
    }
}

struct Writer<'s, 'a> {
    sketch: &'s mut Sketch<'a>,
    inputs: IndexMap<String, Given>,
}

impl Sketch<'_> {
    /// A whole number, rounded down.
    pub(super) fn number(&mut self, term: &Term) -> Result<Given, Fault> {
        self.expression(term, Sort::Number, Rounding::Down)
    }

    pub(super) fn expression(&mut self, term: &Term, sort: Sort, rounding: Rounding) -> Result<Given, Fault> {
        match (term, sort) {
            (Term::Int(value), Sort::Number) => return Ok((*value).into()),
            (Term::Bool(value), Sort::Truth) => return Ok((*value).into()),
            (Term::Text(value), Sort::Text) => return Ok(value.as_str().into()),
            _ => {}
        }
        let mut writer = Writer { sketch: self, inputs: IndexMap::new() };
        let text = writer.phrase(term)?.to(sort)?.text;
        let mut inputs = writer.inputs;
        if let Some(only) = inputs.swap_remove(&text) {
            return Ok(only);
        }
        Formula::parse(&text).or_else(|error| fault(error.message, error.advice))?;
        let settings = [("formula", text.as_str().into()), ("rounding", rounding.name().into())];
        Ok(self
            .add(
                "formula",
                settings.into_iter().chain(inputs.iter().map(|(name, given)| (&**name, given.clone()))),
            )
            .out("result"))
    }

    pub(super) fn statement(&mut self, term: &Term) -> Result<(), Fault> {
        let ((name, sort), value) = match term {
            Term::Call(name, arguments) => match (&**name, &arguments[..]) {
                ("$gameVariables.setValue", [Term::Int(index), value]) => (self.game_variable(*index), value),
                ("$gameSwitches.setValue", [Term::Int(index), value]) => (self.switch(*index), value),
                _ => return unknown(name),
            },
            _ => {
                return fault(
                    "this script changes nothing",
                    "use $gameVariables.setValue or $gameSwitches.setValue",
                );
            }
        };
        let value = self.expression(value, sort, Rounding::Down)?;
        self.act("set_var", [("name", name.as_str().into()), ("value", value)]);
        Ok(())
    }

    pub(super) fn game_variable(&mut self, index: i64) -> (String, Sort) {
        let start = if self.known.texts.contains(&index) { "".into() } else { 0.into() };
        sorted(self.battle_variable(format!("v{index}"), start))
    }

    fn switch(&mut self, index: i64) -> (String, Sort) {
        sorted(self.battle_variable(format!("s{index}"), false.into()))
    }
}

fn sorted((name, ty): (String, Type)) -> (String, Sort) {
    let sort = match ty {
        Type::Bool => Sort::Truth,
        Type::Text => Sort::Text,
        _ => Sort::Number,
    };
    (name, sort)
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
    fn phrase(&mut self, term: &Term) -> Result<Phrase, Fault> {
        Ok(match term {
            Term::Int(value) if *value < 0 => Phrase { power: 9, ..Phrase::atom(value, Sort::Number) },
            Term::Int(value) => Phrase::atom(value, Sort::Number),
            Term::Decimal(value) => Phrase::atom(value, Sort::Number),
            Term::Bool(value) => Phrase::atom(value, Sort::Truth),
            Term::Text(text) if text.contains('"') => Phrase::atom(format!("'{text}'"), Sort::Text),
            Term::Text(text) => Phrase::atom(format!("\"{text}\""), Sort::Text),
            Term::Name(name) => self.property(name, None)?,
            Term::Call(name, arguments) => self.call(term, name, arguments)?,
            Term::Apply(operator, terms) => {
                let parts = terms.iter().map(|term| self.phrase(term)).collect::<Result<Vec<_>, _>>()?;
                let phrase = apply(*operator, parts)?;
                // `a || b` names its first part twice, so nesting could double the text again and again.
                if phrase.text.len() > 4_000 {
                    return fault(
                        "this expression is too long",
                        "split it, with a variable between the parts",
                    );
                }
                phrase
            }
        })
    }

    /// Names an input, and adds the node that feeds it unless that is there already.
    fn input(
        &mut self,
        name: &str,
        sort: Sort,
        kind: &'static str,
        inputs: &[(&str, Given)],
        output: &str,
    ) -> Phrase {
        if !self.inputs.contains_key(name) {
            self.inputs.insert(name.to_owned(), self.sketch.add(kind, inputs.iter().cloned()).out(output));
        }
        Phrase::atom(name, sort)
    }

    fn variable(&mut self, (name, sort): (String, Sort)) -> Phrase {
        self.input(&name, sort, "get_var", &[("name", name.as_str().into())], "value")
    }

    fn call(&mut self, term: &Term, name: &str, arguments: &[Term]) -> Result<Phrase, Fault> {
        let variable = match (name, arguments, game_variable(term)) {
            (.., Some(index)) => self.sketch.game_variable(index),
            ("$gameSwitches.value", [Term::Int(index)], _) => self.sketch.switch(*index),
            ("Var" | "var", [Term::Int(index)], _) => {
                (self.sketch.require_card().and_then(|()| self.sketch.own_variable(*index))?, Sort::Number)
            }
            ("Math.floor" | "Math.ceil" | "Math.round" | "Math.abs", [_], _)
            | ("Math.min" | "Math.max", [_, ..], _) => {
                let parts = arguments
                    .iter()
                    .map(|term| Ok(self.phrase(term)?.to(Sort::Number)?.text))
                    .collect::<Result<Vec<_>, _>>()?;
                return Ok(Phrase::atom(
                    format!("{}({})", name.trim_start_matches("Math."), parts.join(", ")),
                    Sort::Number,
                ));
            }
            _ => return self.property(name, Some(arguments)),
        };
        Ok(self.variable(variable))
    }

    /// Something about the user or the target.
    fn property(&mut self, path: &str, arguments: Option<&[Term]>) -> Result<Phrase, Fault> {
        let (unit, prefix, name) = match path.split_once('.') {
            Some(("user" | "a", name)) => (self.sketch.user.clone(), "", name),
            Some(("target" | "b", name)) if self.sketch.target != Given::Nothing => {
                (self.sketch.target.clone(), "target_", name)
            }
            Some(("target" | "b", _)) => {
                return fault(
                    format!("`{path}` has no single target here"),
                    "read it in the damage formula, or give the skill one target",
                );
            }
            Some(_) => return unknown(path),
            None => (self.sketch.user.clone(), "", path),
        };
        let find = |table: &[(&str, &'static str)]| table.iter().find(|row| row.0 == name).map(|row| row.1);
        let own_stat = self
            .sketch
            .known
            .stats
            .iter()
            .map(String::as_str)
            .find(|stat| *stat == name && path.contains('.'));
        match (find(&SIZES), find(&STATS).or(own_stat), arguments) {
            (Some(zone), _, None | Some([])) => Ok(self.input(
                &format!("{prefix}{zone}"),
                Sort::Number,
                "cards_in",
                &[("zone", zone.into()), ("of", unit)],
                "count",
            )),
            (_, Some(stat), None) => Ok(self.input(
                &format!("{prefix}{stat}"),
                Sort::Number,
                "stat",
                &[("stat", stat.into()), ("of", unit)],
                "value",
            )),
            (.., Some([Term::Text(zone), Term::Text(card_type)])) if name == "cardsInZoneOfType" => {
                let tag = super::tags::tag_of(card_type);
                let inputs = [("zone", self.sketch.zone(zone)?), ("tag", tag.as_str().into()), ("of", unit)];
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
                Ok(self.input(&name, Sort::Number, "cards_in", &inputs, "count"))
            }
            (.., None) if ["atk", "def", "mat", "mdf", "agi", "luk", "level", "tp"].contains(&name) => fault(
                format!("the project has no stat called {name:?}"),
                "give a unit that stat and import again, or use a plain number",
            ),
            _ => unknown(path),
        }
    }
}

fn apply(operator: Operator, parts: Vec<Phrase>) -> Result<Phrase, Fault> {
    let part = |place: usize, sort| parts[place].clone().to(sort);
    let arithmetic = |symbol, power| {
        Ok(part(0, Sort::Number)?.infix(symbol, &part(1, Sort::Number)?, power, Sort::Number))
    };
    let common =
        |a: usize, b: usize| if parts[a].sort == parts[b].sort { parts[a].sort } else { Sort::Number };
    match operator {
        Operator::Add => arithmetic("+", 7),
        Operator::Subtract => arithmetic("-", 7),
        Operator::Multiply => arithmetic("*", 8),
        Operator::Divide => arithmetic("/", 8),
        Operator::Remainder => Ok(Phrase::atom(
            format!("rem({}, {})", part(0, Sort::Number)?.text, part(1, Sort::Number)?.text),
            Sort::Number,
        )),
        Operator::Negate => Ok(Phrase {
            text: format!("-{}", part(0, Sort::Number)?.within(ATOM)),
            sort: Sort::Number,
            power: 9,
        }),
        Operator::Not => Ok(Phrase {
            text: format!("not {}", part(0, Sort::Truth)?.within(ATOM)),
            sort: Sort::Truth,
            power: 4,
        }),
        Operator::Compare(comparison) => {
            let sort = if comparison.needs_order() { Sort::Number } else { common(0, 1) };
            let left = Phrase::atom(part(0, sort)?.within(7), sort);
            Ok(left.infix(
                comparison.name(),
                &Phrase::atom(part(1, sort)?.within(7), sort),
                COMPARISON,
                Sort::Truth,
            ))
        }
        Operator::If => Ok(part(0, Sort::Truth)?.either(&part(1, common(1, 2))?, &part(2, common(1, 2))?)),
        // Between two numbers, these give one of the numbers.
        Operator::And | Operator::Or
            if parts[1].sort != Sort::Truth
                && (parts[0].sort == parts[1].sort || parts[1].sort == Sort::Number) =>
        {
            let first = part(0, parts[1].sort)?;
            let second = &parts[1];
            Ok(if operator == Operator::And {
                part(0, Sort::Truth)?.either(second, &first)
            } else {
                part(0, Sort::Truth)?.either(&first, second)
            })
        }
        Operator::And => Ok(part(0, Sort::Truth)?.infix("and", &part(1, Sort::Truth)?, 3, Sort::Truth)),
        _ => Ok(part(0, Sort::Truth)?.infix("or", &part(1, Sort::Truth)?, 2, Sort::Truth)),
    }
}
