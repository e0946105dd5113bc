use cardwave_runtime::Problem;
use cardwave_runtime::format::{self, Writer};
use serde::Deserialize;

use super::{Definition, FORMAT, Project};

/// A whole project in one file, for a game to load.
#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Bundle {
    pub format: u32,
    pub project: Project,
    pub definitions: Vec<Definition>,
}

impl Bundle {
    /// Gathers a project, with the built-in rules and units that it relies on and without its layouts.
    pub fn new(project: &Project, definitions: &[&Definition]) -> Self {
        let mut definitions: Vec<_> =
            crate::content::with_built_ins(definitions).into_iter().cloned().collect();
        for definition in &mut definitions {
            definition.graph_mut().layout = Default::default();
        }
        Self { format: FORMAT, project: project.clone(), definitions }
    }

    /// With the `json` feature, this also reads what [`to_json`](Self::to_json) wrote.
    pub fn from_text(text: &str) -> Result<Self, Box<Problem>> {
        let mut bundle: Self = match text {
            #[cfg(feature = "json")]
            _ if super::json::is_json(text) => super::json::read(text)?,
            _ => format::read(text, FORMAT)?,
        };
        bundle.definitions.iter_mut().for_each(Definition::tidy);
        Ok(bundle)
    }

    pub fn to_ron(&self) -> String {
        let mut out = Writer::default();
        out.record("Bundle", |out| {
            out.field("format", &self.format);
            out.block("project", "Project(", ")", |out| self.project.write_fields(out));
            out.block("definitions", "[", "]", |out| {
                for definition in &self.definitions {
                    definition.write(out);
                }
            });
        });
        out.finish()
    }

    /// The path in a bundle's text to one of its definitions, or to its project, for [`format::locate`].
    pub fn path_to(definition: Option<usize>) -> Vec<String> {
        definition
            .map_or(vec!["project".to_owned()], |index| vec!["definitions".to_owned(), index.to_string()])
    }
}
