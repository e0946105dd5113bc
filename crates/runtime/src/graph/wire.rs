use std::fmt;

use serde::{Deserialize, Serialize};

use super::FLOW_IN;
use crate::format::inline;

/// One port of one node, written `node.port`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct PinRef {
    /// The node's id.
    pub node: String,
    /// The port's name. It is empty if the file names none.
    pub port: String,
}

impl PinRef {
    /// A node's port, whether or not there is one.
    pub fn new(node: &str, port: &str) -> Self {
        Self { node: node.to_owned(), port: port.to_owned() }
    }
}

impl From<String> for PinRef {
    fn from(text: String) -> Self {
        let (node, port) = text.rsplit_once('.').unwrap_or((&text, ""));
        Self::new(node, port)
    }
}

impl From<PinRef> for String {
    fn from(pin: PinRef) -> Self {
        pin.to_string()
    }
}

impl fmt::Display for PinRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.port.is_empty() { f.write_str(&self.node) } else { write!(f, "{}.{}", self.node, self.port) }
    }
}

/// A wire from an output to an input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "(PinRef, PinRef)")]
pub struct Wire {
    /// The output.
    pub from: PinRef,
    /// The input.
    pub to: PinRef,
}

impl Wire {
    /// Whether it carries control rather than a value.
    pub fn is_flow(&self) -> bool {
        self.to.port == FLOW_IN
    }

    /// The end that takes one wire only: a control output, or a data input.
    pub fn sole_end(&self) -> &PinRef {
        if self.is_flow() { &self.from } else { &self.to }
    }
}

impl From<(PinRef, PinRef)> for Wire {
    fn from((from, to): (PinRef, PinRef)) -> Self {
        Self { from, to }
    }
}

/// As it is written in a file.
impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&inline(&(&self.from, &self.to)))
    }
}

impl Serialize for Wire {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.from, &self.to).serialize(serializer)
    }
}
