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
    /// The bundle as it is written, with any values that equal their defaults.
    pub(crate) fn parse(text: &str) -> Result<Self, Box<Problem>> {
        #[cfg(feature = "json")]
        if cardwave_runtime::tooling::is_json(text) {
            return cardwave_runtime::tooling::read_json(text, FORMAT);
        }
        format::read(text, FORMAT)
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
