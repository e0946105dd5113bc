use std::fmt;

use indexmap::IndexMap;
use ron::value::RawValue;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::Literal;
use crate::format::{ReadError, inline, options, unique_map};

/// One node: its kind, with its settings and the values of its unwired inputs.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Node {
    /// The id of its kind.
    pub kind: String,
    /// The values typed into its ports, by name.
    pub set: IndexMap<String, Literal>,
    /// The file's own text, kept while this build may not understand all of it.
    #[serde(skip)]
    verbatim: Option<Box<str>>,
    #[serde(skip)]
    unreadable: Option<Box<ReadError>>,
}

impl Node {
    /// A node with nothing set.
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.to_owned(), ..Self::default() }
    }

    /// The node with one more value set.
    pub fn with(mut self, port: &str, value: impl Into<Literal>) -> Self {
        self.set.insert(port.to_owned(), value.into());
        self
    }

    /// Whether the node is saved as it was read, so that edits to it would be lost.
    pub fn is_verbatim(&self) -> bool {
        self.verbatim.is_some()
    }

    pub(crate) fn unreadable(&self) -> Option<&ReadError> {
        self.unreadable.as_deref()
    }

    /// Saves the node from its fields from now on, if they hold all of it.
    pub(crate) fn recognise(&mut self) {
        if self.unreadable.is_none() {
            self.verbatim = None;
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.set == other.set && self.unreadable == other.unreadable
    }
}

/// As it is written in a file.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.verbatim {
            Some(text) => f.write_str(text),
            None if self.set.is_empty() => write!(f, "(kind: {})", inline(&self.kind)),
            None => write!(f, "(kind: {}, set: {})", inline(&self.kind), inline(&self.set)),
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "Node", deny_unknown_fields)]
        struct Whole {
            kind: String,
            #[serde(default, deserialize_with = "unique_map")]
            set: IndexMap<String, Literal>,
        }
        #[derive(Deserialize)]
        #[serde(rename = "Node")]
        struct KindOnly {
            kind: String,
        }

        if !crate::format::is_ron(&deserializer) {
            return Whole::deserialize(deserializer).map(|Whole { kind, set }| Self {
                kind,
                set,
                ..Self::default()
            });
        }
        let raw = <&RawValue>::deserialize(deserializer)?.trim().get_ron();
        let verbatim = Some(raw.into());
        match options().from_str::<Whole>(raw) {
            Ok(Whole { kind, set }) => Ok(Self { kind, set, verbatim, unreadable: None }),
            Err(error) => {
                // The node is kept as text and reported by the checker, so that the rest of the file still opens.
                let complaint = ReadError::of(&error.code);
                let KindOnly { kind } = options().from_str(raw).map_err(|_| {
                    D::Error::custom(format!("{}; a node looks like (kind: \"log\")", complaint.message))
                })?;
                Ok(Self { kind, set: IndexMap::new(), verbatim, unreadable: Some(Box::new(complaint)) })
            }
        }
    }
}
