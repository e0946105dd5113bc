use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::format::{Writer, inline, unique_map};

/// Positions and comments, kept apart so that moving a node never touches a line of logic.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Layout {
    /// The top left corner of each node.
    #[serde(deserialize_with = "unique_map")]
    pub positions: IndexMap<String, (i32, i32)>,
    /// In the file's order.
    pub comments: Vec<Comment>,
    /// Points that a wire is led through, by the end that only it can have. See [`Wire::sole_end`](super::Wire::sole_end).
    #[serde(deserialize_with = "unique_map")]
    pub bends: IndexMap<String, Vec<(i32, i32)>>,
}

/// A titled box behind some nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Comment {
    /// What it says.
    pub text: String,
    /// The nodes that the box fits itself around.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub around: Vec<String>,
    /// The top left corner of a comment that is around no node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<(i32, i32)>,
}

impl Layout {
    pub(super) fn write(&self, out: &mut Writer) {
        if *self != Self::default() {
            out.block("layout", "(", ")", |out| {
                out.map("positions", &self.positions, inline);
                out.map("bends", &self.bends, inline);
                out.list("comments", &self.comments, inline);
            });
        }
    }
}
