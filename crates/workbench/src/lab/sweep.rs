//! Versions of a project that differ in one number.

use std::borrow::Cow;

use cardwave_battle::authoring::{Checker, Definition, Project};
use cardwave_battle::{Content, Cost};
use cardwave_runtime::{Type, suggest};

pub const MOST_VALUES: usize = 50;

/// A number of one definition: `strike.damage`, `strike.cost`, `brute.hp`, `brute.rush`, or a node's as in `thorns.prick.amount`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub value: i64,
    definition: usize,
    part: Part,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Cost,
    Hp,
    Energy,
    Draw,
    Number(String),
    Move(String),
    Stat(String),
    Port { node: String, port: String },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sweep {
    pub parameter: String,
    pub values: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SweepError {
    #[error(
        "a sweep is written as strike.damage=4..9 or strike.damage=6,8, with at most {MOST_VALUES} values"
    )]
    Syntax,
    #[error("the project has no number called {name:?}; {fix}")]
    Unknown { name: String, fix: String },
    #[error("with {label}, {cause}")]
    Unplayable { label: String, cause: String },
}

impl std::str::FromStr for Sweep {
    type Err = SweepError;

    fn from_str(text: &str) -> Result<Self, SweepError> {
        let (parameter, list) = text.split_once('=').ok_or(SweepError::Syntax)?;
        let mut values = Vec::new();
        for part in list.split(',') {
            let (low, high) = part.split_once("..").unwrap_or((part, part));
            let parse = |end: &str| end.trim().parse::<i64>().map_err(|_| SweepError::Syntax);
            let low = parse(low)?;
            let high = parse(high.trim_start_matches('='))?;
            // One more than the limit is enough to refuse a range, however wide it is.
            values.extend((low..=high).take(MOST_VALUES + 1));
            if low > high || values.len() > MOST_VALUES {
                return Err(SweepError::Syntax);
            }
        }
        Ok(Self { parameter: parameter.trim().to_owned(), values })
    }
}

impl Parameter {
    pub fn all(checker: &Checker, definitions: &[&Definition]) -> Vec<Self> {
        let mut all = Vec::new();
        for (place, definition) in definitions.iter().enumerate() {
            let mut add = |name: &str, value, part| {
                all.push(Self { name: format!("{}.{name}", definition.id()), value, definition: place, part })
            };
            match definition {
                Definition::Card(card) => {
                    for (name, number) in card.numbers.iter() {
                        add(name, number.base, Part::Number(name.clone()));
                    }
                    if let Cost::Energy(cost) = card.cost {
                        add("cost", cost, Part::Cost);
                    }
                }
                Definition::Unit(unit) => {
                    add("hp", unit.hp, Part::Hp);
                    for (name, it) in unit.moves.iter().filter(|(_, it)| it.damage > 0) {
                        add(name, it.damage, Part::Move(name.clone()));
                    }
                    add("energy", unit.energy, Part::Energy);
                    add("draw", unit.draw, Part::Draw);
                }
                _ => {}
            }
            for (name, &value) in definition.entity_fields().into_iter().flat_map(|it| it.stats) {
                add(name, value, Part::Stat(name.clone()));
            }
            let graph = definition.graph();
            for (id, node) in &graph.nodes {
                let Some(decl) = checker.catalog().decl(&node.kind) else { continue };
                for port in decl.ports.iter() {
                    if !port.role.is_input() || !matches!(port.ty, Type::Int | Type::Any) {
                        continue;
                    }
                    // A rarely needed port is offered only once the designer has set it.
                    let default = if port.advanced { None } else { port.default.as_ref() };
                    let literal = node.set.get(&*port.name).or(default);
                    let Some(value) = literal.and_then(|it| it.as_int()) else { continue };
                    let is_wired =
                        graph.wires.iter().any(|wire| wire.to.node == *id && wire.to.port == port.name);
                    if !is_wired {
                        let part = Part::Port { node: id.clone(), port: port.name.to_string() };
                        add(&format!("{id}.{}", port.name), value, part);
                    }
                }
            }
        }
        all
    }

    fn set(&self, definition: &mut Definition, value: i64) {
        match (&self.part, definition) {
            (Part::Cost, Definition::Card(card)) => card.cost = Cost::Energy(value),
            (Part::Number(name), Definition::Card(card)) => card.numbers[name].base = value,
            (Part::Hp, Definition::Unit(unit)) => {
                // A roll keeps its spread.
                unit.hp_up_to = unit.hp_up_to.map(|most| value.saturating_add(most - unit.hp));
                unit.hp = value;
            }
            (Part::Energy, Definition::Unit(unit)) => unit.energy = value,
            (Part::Draw, Definition::Unit(unit)) => unit.draw = value,
            (Part::Move(name), Definition::Unit(unit)) => unit.moves[name].damage = value,
            (Part::Stat(name), definition) => {
                if let Some((_, stats, _)) = definition.entity_fields_mut() {
                    stats[name] = value;
                }
            }
            (Part::Port { node, port }, definition) => {
                definition.graph_mut().nodes[node].set.insert(port.clone(), value.into());
            }
            _ => {}
        }
    }
}

/// A project's settings and definitions, which the lab can compile with other numbers.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub project: &'a Project,
    pub definitions: &'a [&'a Definition],
}

impl Version<'_> {
    pub(super) fn parameter(self, name: &str) -> Result<Parameter, SweepError> {
        let parameters = Parameter::all(&Checker::new(self.project, self.definitions), self.definitions);
        if let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) {
            return Ok(parameter.clone());
        }
        let names = || parameters.iter().map(|parameter| &*parameter.name);
        let own = names().filter(|other| other.split('.').next() == name.split('.').next());
        let fix = suggest(name, own).or_else(|| suggest(name, names())).unwrap_or_default();
        Err(SweepError::Unknown { name: name.to_owned(), fix })
    }

    pub(super) fn with(self, values: &[(&Parameter, i64)]) -> Result<Content, SweepError> {
        let mut all = Vec::from_iter(self.definitions.iter().map(|&it| Cow::Borrowed(it)));
        for (parameter, value) in values {
            parameter.set(all[parameter.definition].to_mut(), *value);
        }
        let compiled = crate::words::compile(self.project, &Vec::from_iter(all.iter().map(|it| &**it)), &[]);
        compiled.trial.ok_or_else(|| {
            let error = compiled.findings.into_iter().find(|it| it.problem.is_error());
            SweepError::Unplayable {
                label: label(values),
                cause: error.map(|it| it.problem.message).unwrap_or_default(),
            }
        })
    }
}

fn label(values: &[(&Parameter, i64)]) -> String {
    Vec::from_iter(values.iter().map(|(parameter, value)| format!("{}={value}", parameter.name))).join(" ")
}

impl Sweep {
    /// The project with each value, and a label for it.
    pub fn versions(
        &self,
        project: &Project,
        definitions: &[&Definition],
    ) -> Result<Vec<(String, Content)>, SweepError> {
        let version = Version { project, definitions };
        let parameter = version.parameter(&self.parameter)?;
        let with = |&value: &i64| {
            let values = [(&parameter, value)];
            Ok((label(&values), version.with(&values)?))
        };
        self.values.iter().map(with).collect()
    }
}
