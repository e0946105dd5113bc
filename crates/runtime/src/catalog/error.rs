//! Mistakes in a game's own nodes.

use std::fmt;

/// A port that a kind of node asks for and did not declare.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("the node {kind:?} asks for the {sort} {port:?}, which it does not declare")]
#[non_exhaustive]
pub struct UndeclaredPort {
    /// The id of the kind of node.
    pub kind: String,
    /// The name that it asked for.
    pub port: String,
    sort: PortSort,
}

/// What sort of port was asked for. A port of that name and another sort does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PortSort {
    InputOrSetting,
    Output,
    Exit,
    Any,
}

impl UndeclaredPort {
    pub(crate) fn new(kind: &str, port: &str, sort: PortSort) -> Self {
        Self { kind: kind.to_owned(), port: port.to_owned(), sort }
    }
}

impl PortSort {
    pub(crate) fn admits(self, role: super::PortRole) -> bool {
        let is_exit = role == super::PortRole::FlowOut;
        match self {
            Self::InputOrSetting => role.takes_value(),
            Self::Output => role.is_output() && !is_exit,
            Self::Exit => is_exit,
            Self::Any => true,
        }
    }
}

impl fmt::Display for PortSort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InputOrSetting => "input or setting",
            Self::Output => "output",
            Self::Exit => "exit",
            Self::Any => "port",
        })
    }
}

/// Why [`Catalog::try_new`](crate::Catalog::try_new) refused a game's nodes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", one_a_line(.undeclared))]
#[non_exhaustive]
pub struct CatalogError {
    /// All that were found, by kind and then by port.
    pub undeclared: Vec<UndeclaredPort>,
}

fn one_a_line(ports: &[UndeclaredPort]) -> String {
    ports.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}
