use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::graph::Literal;
use crate::value::Type;

pub(crate) type Label = Cow<'static, str>;

/// An input, output or setting of a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Port {
    /// What files and the node's behaviour call it.
    pub name: Label,
    /// Which way it faces, and what it takes.
    pub role: PortRole,
    /// What it carries.
    pub ty: Type,
    /// What it is for, in a sentence.
    pub help: Label,
    /// The value when none is set or wired. Without one, the type's default.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub default: Option<Literal>,
    /// What an unwired input means, when that is not a plain value: "the target".
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub unwired: Option<Label>,
    /// The only texts that a setting may have, if there is such a list.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub options: Vec<Label>,
    /// For an input whose type is inferred, the types it can take.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub class: Option<Class>,
    /// It must be wired or set.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub required: bool,
    /// Left off the canvas, to keep nodes small, until it is set or wired.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub advanced: bool,
    /// Has no effect under the node's present settings.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub hidden: bool,
    /// What to show instead of the name.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub caption: Option<String>,
    /// Players read its text, so translators are given it.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub for_players: bool,
}

/// Which way a port faces, and what it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PortRole {
    /// Takes control.
    FlowIn,
    /// Passes control on: an exit.
    FlowOut,
    /// Takes a wire or a typed-in value.
    Input,
    /// An input read once for each item, which may depend on the node's own [`Item`](Self::Item).
    EachInput,
    /// Takes a typed-in value only.
    Setting,
    /// Gives a value.
    Output,
    /// The item that a list node is looking at.
    Item,
    /// An entry node's view of what started the run.
    Context(Field),
}

impl PortRole {
    /// Whether a wire can end here.
    pub fn is_input(self) -> bool {
        matches!(self, Self::FlowIn | Self::Input | Self::EachInput)
    }

    /// Whether a wire can start here.
    pub fn is_output(self) -> bool {
        !self.is_input() && self != Self::Setting
    }

    /// Whether `set` may give it a value.
    pub fn takes_value(self) -> bool {
        matches!(self, Self::Input | Self::EachInput | Self::Setting)
    }
}

/// One slot of a run's [`Context`](crate::Context).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Field {
    /// The entity whose graph is running.
    Host,
    /// Who is acting. For a reaction, the listener's owner.
    Source,
    /// The entity that the run is aimed at.
    Target,
    /// The card that the run is about.
    Card,
    /// One of the event's arguments, from 0 to 4. It holds no list or built text.
    Arg(u8),
}

impl Field {
    /// The argument that listeners are indexed by. See [`Trigger::topic`](crate::Trigger::topic).
    pub const TOPIC: Self = Self::Arg(2);
}

/// The types that an inferred port can take. For a list port, the types of its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Class {
    /// Whole and decimal numbers.
    Number,
    /// Numbers, entities and names.
    Item,
    /// Whole numbers, texts and names.
    Case,
    /// Anything but a list.
    Single,
    /// What a formula computes with: numbers, texts, true and false.
    Plain,
    /// Any value, lists included.
    Anything,
}

impl Class {
    pub(crate) fn admits(self, ty: &Type) -> bool {
        match self {
            Self::Number => matches!(ty, Type::Int | Type::Float),
            Self::Item => ty.is_item(),
            Self::Case => matches!(ty, Type::Int | Type::Text | Type::Name(_)),
            Self::Single => !ty.is_list() && *ty != Type::Flow,
            Self::Plain => matches!(ty, Type::Int | Type::Float | Type::Bool | Type::Text),
            Self::Anything => *ty != Type::Flow,
        }
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Item => "numbers, names or things in the battle",
            Self::Case => "a whole number, a text or a name",
            Self::Single => "a single value",
            Self::Plain => "a number, a text, or true or false",
            Self::Anything => "any value",
        }
    }
}

impl Port {
    /// A port with no default, for a [`Shaper`](crate::Shaper) to add.
    pub fn new(name: impl Into<Label>, role: PortRole, ty: Type, help: &'static str) -> Self {
        Self {
            name: name.into(),
            role,
            ty,
            help: help.into(),
            default: None,
            unwired: None,
            options: Vec::new(),
            class: None,
            required: false,
            advanced: false,
            hidden: false,
            caption: None,
            for_players: false,
        }
    }

    /// Whether an output of type `ty` could be wired here, changing the inferred type if need be.
    pub fn accepts(&self, ty: &Type) -> bool {
        self.role.is_input()
            && match self.class {
                // A single entity or name will do for a list of them.
                Some(Class::Item) if self.ty.is_list() => {
                    ty.fits(&ty.item().clone().list()) && ty.item().is_item()
                }
                Some(class) if self.ty.is_list() && class != Class::Anything => {
                    ty.is_list() && class.admits(ty.item())
                }
                Some(class) => class.admits(ty),
                None => ty.fits(&self.ty),
            }
    }

    /// What the port takes, in a designer's words.
    pub fn wants(&self) -> String {
        match self.class {
            Some(Class::Number) if self.ty.is_list() => "a list of numbers".to_owned(),
            Some(class @ Class::Item) if self.ty.is_list() => format!("a list of {}", class.describe()),
            Some(class) => class.describe().to_owned(),
            None => self.ty.to_string(),
        }
    }
}
