use std::fmt;

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use crate::format::inline;
use crate::value::{Decimal, Type};

/// A plain value typed into a file: a setting, an unwired input or a variable's start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Literal {
    /// Written `true` or `false`.
    Bool(bool),
    /// Written without a point.
    Int(i64),
    /// Written with a point, and kept to six places.
    Float(Decimal),
    /// Written in quotes. Names and options are texts too.
    Text(String),
    /// Written in square brackets.
    List(Vec<Literal>),
}

impl Literal {
    /// The type that the literal has when nothing else decides.
    pub fn natural_type(&self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Text(_) => Type::Text,
            Self::List(items) => {
                let types = items.iter().map(Self::natural_type);
                types.reduce(|a, b| a.widen(&b).unwrap_or(a)).unwrap_or(Type::Int).list()
            }
        }
    }

    /// The literal for a type's default, if the type can be typed in at all.
    pub fn default_for(ty: &Type) -> Option<Self> {
        match ty {
            Type::Bool => Some(false.into()),
            Type::Int => Some(0.into()),
            Type::Float => Some(Decimal::ZERO.into()),
            Type::Text | Type::Name(_) => Some("".into()),
            Type::List(item) if !matches!(**item, Type::Entity(_)) => Some(Self::List(Vec::new())),
            _ => None,
        }
    }

    /// A whole number, also when it was typed as `2.0`.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Float(value) => Some(value.floor()).filter(|&whole| Decimal::from_int(whole) == *value),
            _ => None,
        }
    }

    /// Either kind of number. `None` for anything else.
    pub fn as_decimal(&self) -> Option<Decimal> {
        match self {
            Self::Int(value) => Some(Decimal::from_int(*value)),
            Self::Float(value) => Some(*value),
            _ => None,
        }
    }

    /// `None` for anything but a text; a number is not spelt out.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A list's items. Any other literal reads as a list of one.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            one => std::slice::from_ref(one),
        }
    }

    /// The literal without quotes.
    pub fn plain(&self) -> String {
        self.as_text().map_or_else(|| self.to_string(), str::to_owned)
    }
}

impl From<bool> for Literal {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Literal {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<Decimal> for Literal {
    fn from(value: Decimal) -> Self {
        Self::Float(value)
    }
}

impl From<&str> for Literal {
    fn from(value: &str) -> Self {
        Self::Text(value.to_owned())
    }
}

/// As it is written in a file.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&inline(self))
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => value.serialize(serializer),
            Self::Int(value) => value.serialize(serializer),
            Self::Float(value) => value.to_f64().serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LiteralVisitor)
    }
}

struct LiteralVisitor;

impl<'de> Visitor<'de> for LiteralVisitor {
    type Value = Literal;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, true, false, a \"text\" or a [list]")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Literal, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Literal, E> {
        Ok(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Literal, E> {
        i64::try_from(value)
            .map(Literal::Int)
            .map_err(|_| E::custom(format!("{value} is too large a number")))
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Literal, E> {
        Err(E::custom(format!("{value} is too large a number")))
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Literal, E> {
        Err(E::custom(format!("{value} is too large a number")))
    }

    fn visit_f32<E: de::Error>(self, value: f32) -> Result<Literal, E> {
        self.visit_f64(value.into())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Literal, E> {
        let fits = value.abs() < (i64::MAX / Decimal::SCALE) as f64;
        let decimal = Decimal::from_f64(value).filter(|_| fits);
        decimal.map(Literal::Float).ok_or_else(|| E::custom(format!("{value} is not a usable number")))
    }

    fn visit_str<E>(self, value: &str) -> Result<Literal, E> {
        Ok(value.into())
    }

    fn visit_unit<E: de::Error>(self) -> Result<Literal, E> {
        Err(E::custom(
            "a word needs quotes here, and a choice among options is snake_case, such as \"up_to\"",
        ))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Literal, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element()? {
            items.push(item);
        }
        Ok(Literal::List(items))
    }
}
