use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A kind of entity, definition or name that a world defines, such as `unit` or `zone`.
pub type Kind = Cow<'static, str>;

/// What a pin carries.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Type {
    /// Control: the order in which things happen.
    Flow,
    /// Read as a `bool`.
    Bool,
    /// Read as an `i64`.
    Int,
    /// Read as a [`Decimal`](super::Decimal).
    Float,
    /// Read as a [`Text`](super::Text).
    Text,
    /// Something in the world, or none. Read as an [`Entity`](super::Entity).
    Entity(Kind),
    /// One of a set of names known before play, such as a zone or a card's definition; or none.
    /// Read as a [`Name`](super::Name).
    Name(Kind),
    /// Numbers, entities or names, all of one type. Read as a [`List`](super::List).
    List(Box<Type>),
    /// In a node's declaration: whichever type is inferred from its wires.
    Any,
}

impl Type {
    /// An entity of any kind.
    pub const ENTITY: Self = Self::entity("entity");

    /// An entity of one of [`World::ENTITY_KINDS`](crate::World::ENTITY_KINDS).
    pub const fn entity(kind: &'static str) -> Self {
        Self::Entity(Cow::Borrowed(kind))
    }

    /// A name of a kind in the game's [`Names`](super::Names), or the id of a definition of that kind.
    pub const fn name(kind: &'static str) -> Self {
        Self::Name(Cow::Borrowed(kind))
    }

    /// A list of this type.
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// The type of a list's items; any other type is its own item.
    pub fn item(&self) -> &Self {
        match self {
            Self::List(item) => item,
            other => other,
        }
    }

    /// Whether it is a [`List`](Self::List).
    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    /// Whether an output of this type may be wired into an input of type `input`.
    pub fn fits(&self, input: &Self) -> bool {
        match (self, input) {
            (Self::Int, Self::Float) => true,
            (Self::Entity(_), Self::Entity(_)) => self == input || *input == Self::ENTITY,
            // A whole number is converted to fit a decimal, but the items of a list are not.
            (Self::List(from), Self::List(to)) => **from != Self::Int && from.fits(to) || from == to,
            (Self::Entity(_) | Self::Name(_), Self::List(item)) => self.fits(item),
            _ => self == input,
        }
    }

    /// Whether a list can hold it.
    pub(crate) fn is_item(&self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Entity(_) | Self::Name(_))
    }

    /// Whether a value takes a run of words rather than one.
    pub(crate) fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Text)
    }

    /// The narrowest type that both fit.
    pub(crate) fn widen(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if other.fits(self) => Some(self.clone()),
            _ if self.fits(other) => Some(other.clone()),
            (Self::Entity(_), Self::Entity(_)) => Some(Self::ENTITY),
            _ => None,
        }
    }
}

/// The designer's word for the type.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flow => f.write_str("control"),
            Self::Bool => f.write_str("true or false"),
            Self::Int => f.write_str("whole number"),
            Self::Float => f.write_str("decimal number"),
            Self::Text => f.write_str("text"),
            Self::Entity(kind) => f.write_str(kind),
            Self::Name(kind) => write!(f, "{kind} name"),
            Self::List(item) if **item == Self::Any => f.write_str("list"),
            Self::List(item) => write!(f, "{item} list"),
            Self::Any => f.write_str("any"),
        }
    }
}
