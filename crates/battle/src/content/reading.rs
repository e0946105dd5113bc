//! Reading and gathering definitions. That needs the nodes' defaults and the built-in definitions, which the
//! file types themselves do not know.

use cardwave_runtime::tooling::Salvage;
use cardwave_runtime::{Problem, format, tooling};

use super::with_built_ins;
use crate::definition::{Bundle, Definition, FORMAT, Project};

impl Definition {
    pub fn from_ron(text: &str) -> Result<Self, Box<Problem>> {
        let mut definition: Self = format::read(text, FORMAT)?;
        definition.tidy();
        Ok(definition)
    }

    /// What can still be checked in a text that [`from_ron`](Self::from_ron) refused for a misspelt field.
    pub fn salvage(text: &str) -> Salvage<Self> {
        let mut salvage = tooling::salvage::<Self>(text, FORMAT);
        if let Some(definition) = &mut salvage.value {
            definition.tidy();
        }
        salvage
    }

    /// Drops values that equal their defaults, as saving does.
    pub fn tidy(&mut self) {
        crate::nodes::catalog().tidy(self.graph_mut());
    }
}

impl Bundle {
    /// Gathers a project, with the built-in rules and units that it relies on and without its layouts and notes.
    pub fn new(project: &Project, definitions: &[&Definition]) -> Self {
        let mut definitions: Vec<_> = with_built_ins(definitions).into_iter().cloned().collect();
        for definition in &mut definitions {
            definition.graph_mut().layout = Default::default();
            definition.notes_mut().clear();
        }
        Self { format: FORMAT, project: project.clone(), definitions }
    }

    /// With the `json` feature, this also reads what [`to_json`](Self::to_json) wrote.
    pub fn from_text(text: &str) -> Result<Self, Box<Problem>> {
        let mut bundle = Self::parse(text)?;
        for definition in &mut bundle.definitions {
            definition.tidy();
        }
        Ok(bundle)
    }
}
