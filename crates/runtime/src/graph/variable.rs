use std::fmt;

use indexmap::IndexMap;
use ron::value::RawValue;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::Literal;
use crate::format::{inline, options};
use crate::value::Type;

/// Variables by name, in the file's order.
pub type Variables = IndexMap<String, Variable>;

/// A variable, or an input or output of a function.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Variable {
    /// Typed by its starting value: `0`, `1.5`, `false`, `"idle"`, `[1, 2]`.
    Starting(Literal),
    /// Starts as none or empty: `Entity("unit")`, `List(Entity("card"))`, `Name("zone")`.
    Empty(Type),
}

impl Variable {
    /// The type that it holds.
    pub fn ty(&self) -> Type {
        match self {
            Self::Starting(literal) => literal.natural_type(),
            Self::Empty(ty) => ty.clone(),
        }
    }

    /// `None` if it starts as its type's default.
    pub fn start(&self) -> Option<&Literal> {
        match self {
            Self::Starting(literal) => Some(literal),
            Self::Empty(_) => None,
        }
    }
}

/// As it is written in a file.
impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Starting(literal) => literal.fmt(f),
            Self::Empty(ty) => f.write_str(&inline(ty)),
        }
    }
}

impl<'de> Deserialize<'de> for Variable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !crate::format::is_ron(&deserializer) {
            return Plain::deserialize(deserializer).map(|plain| match plain {
                Plain::Starting(literal) => Self::Starting(literal),
                Plain::Empty { r#type } => Self::Empty(r#type),
            });
        }
        let raw = <&RawValue>::deserialize(deserializer)?.trim().get_ron();
        // A type begins with a capital, and no literal does.
        let read = if raw.starts_with(char::is_uppercase) {
            options().from_str(raw).map(Self::Empty)
        } else {
            options().from_str(raw).map(Self::Starting)
        };
        read.map_err(|_| {
            D::Error::custom(
                "a variable is a starting value such as 0 or \"idle\", or a type such as List(Entity(\"card\"))",
            )
        })
    }
}

/// The form of a variable outside RON.
#[derive(serde::Serialize, Deserialize)]
#[serde(untagged, expecting = "a variable is a starting value, or an object with a `type`")]
enum Plain {
    Empty { r#type: Type },
    Starting(Literal),
}

impl serde::Serialize for Variable {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.start()
            .cloned()
            .map_or_else(|| Plain::Empty { r#type: self.ty() }, Plain::Starting)
            .serialize(serializer)
    }
}
