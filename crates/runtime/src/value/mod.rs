//! Types, and the two forms of a value: words while a battle plays, [`Value`] for hosts and saves.

mod decimal;
mod names;
pub(crate) mod stored;
mod types;
mod word;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use decimal::Decimal;
pub use names::Names;
pub use types::{Kind, Type};
pub use word::{AsWord, Entity, List, Name, Text, Word};
pub(crate) use word::{DEFAULT_WORD, string_of, words_of};

/// A value that stands on its own, outside any program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// Of a [`Type::Bool`].
    Bool(bool),
    /// Of a [`Type::Int`].
    Int(i64),
    /// Of a [`Type::Float`]. Saved as whole millionths.
    Float(Decimal),
    /// Of a [`Type::Text`].
    Text(String),
    /// It may be none, or have gone since.
    Entity(Entity),
    /// A definition, zone or other named thing. Empty for none.
    Name(String),
    /// Its items all have one type.
    List(Vec<Value>),
}

impl Value {
    /// The value as a designer reads it, with `entity` naming each entity.
    pub fn describe(&self, entity: &dyn Fn(Entity) -> String) -> String {
        match self {
            Self::Bool(value) => value.to_string(),
            Self::Int(value) => value.to_string(),
            Self::Float(value) => value.to_string(),
            Self::Text(text) => text.clone(),
            Self::Entity(Entity::NONE) => "none".to_owned(),
            Self::Entity(id) => entity(*id),
            Self::Name(name) if name.is_empty() => "none".to_owned(),
            Self::Name(name) => name.clone(),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(|item| item.describe(entity)).collect();
                format!("[{}]", items.join(" "))
            }
        }
    }

    /// Decodes a word of a type that is neither a list nor a text.
    pub(crate) fn of_scalar(word: Word, ty: &Type, names: &Names) -> Self {
        match ty {
            Type::Bool => Self::Bool(word != 0),
            Type::Float => Self::Float(Decimal::from_word(word)),
            Type::Entity(_) => Self::Entity(Entity::from_word(word)),
            Type::Name(kind) => Self::Name(names.text(kind, Name::from_word(word)).to_owned()),
            _ => Self::Int(word),
        }
    }

    /// Decodes the items of a list or the characters of a text.
    pub(crate) fn of_sequence(words: &[Word], ty: &Type, names: &Names) -> Self {
        match ty {
            Type::List(item) => {
                Self::List(words.iter().map(|&word| Self::of_scalar(word, item, names)).collect())
            }
            _ => Self::Text(word::string_of(words)),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&|entity| entity.to_string()))
    }
}
