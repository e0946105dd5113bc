//! What a bundle keeps of the bundles that it was made after, so that their saves go on.

use cardwave_runtime::format::{Writer, unique_map};
use cardwave_runtime::graph::Variables;
use serde::{Deserialize, Serialize};

use super::Definition;

/// No id that a designer gives can have this in it.
const VERSION_MARK: char = '~';

/// An export writes this, and nobody else should.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Earlier {
    /// How many bundles came before this one.
    pub edition: u32,
    /// The battle variables that have since been removed.
    #[serde(deserialize_with = "unique_map")]
    pub variables: Variables,
    #[serde(deserialize_with = "unique_map")]
    pub turn_variables: Variables,
    pub retired: Vec<Retired>,
}

/// A definition as earlier editions had it. One that was replaced has an id such as `strike~2`, and one that was
/// deleted keeps its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Retired {
    /// The last edition in which it stood for its id.
    pub until: u32,
    pub definition: Definition,
}

impl Retired {
    /// One that nothing has replaced.
    pub fn deleted(definition: Definition, until: u32) -> Self {
        Self { until, definition }
    }

    /// One whose id goes to another.
    pub fn replaced(mut definition: Definition, until: u32) -> Self {
        definition.set_id(&Self::id_of(definition.id(), until), false);
        Self { until, definition }
    }

    /// The id that a definition gets when it is replaced.
    pub fn id_of(own_id: &str, until: u32) -> String {
        format!("{own_id}{VERSION_MARK}{until}")
    }

    pub fn is_replaced(&self) -> bool {
        self.definition.id().contains(VERSION_MARK)
    }

    /// The id that it had.
    pub fn own_id(&self) -> &str {
        let id = self.definition.id();
        id.split_once(VERSION_MARK).map_or(id, |(own, _)| own)
    }
}

impl Earlier {
    pub(super) fn write(&self, out: &mut Writer) {
        out.field("edition", &self.edition);
        out.map("variables", &self.variables, ToString::to_string);
        out.map("turn_variables", &self.turn_variables, ToString::to_string);
        out.block("retired", "[", "]", |out| {
            for retired in &self.retired {
                out.record("", |out| {
                    out.field("until", &retired.until);
                    retired.definition.write_after("definition: ", out);
                });
            }
        });
    }
}
