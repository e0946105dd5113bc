use serde::{Deserialize, Serialize};

use super::port::Label;
use super::{Class, Field, NodeKind, Options, Port, PortRole};
use crate::compile::Build;
use crate::graph::{FLOW_IN, Literal};
use crate::value::{Kind, Type};
use crate::world::World;

/// Everything about a kind of node but its behaviour. Its id, port names and defaults are permanent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NodeDecl {
    #[doc(hidden)]
    pub id: Label,
    #[doc(hidden)]
    pub title: Label,
    #[doc(hidden)]
    pub help: Label,
    #[doc(hidden)]
    pub role: NodeRole,
    #[doc(hidden)]
    pub category: Category,
    /// Other words that a designer may search for.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub synonyms: Vec<Label>,
    #[doc(hidden)]
    pub ports: Vec<Port>,
    /// What [`Type::Any`] may stand for, and what it is until something decides.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub inferred: Option<(Class, Type)>,
    /// The kinds of definition that may hold the node. Empty for all.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub only_in: Vec<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NodeRole {
    /// Starts a run.
    Entry,
    /// Answers a question from the game, without a run: a modifier or a permission.
    Answer,
    /// Takes a step when control reaches it.
    Control,
    /// Is computed whenever it is read.
    Value,
}

/// Where a node stands in the palette, and its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Category {
    Triggers,
    Actions,
    Flow,
    Values,
    Maths,
    Logic,
    Lists,
    Text,
    Random,
    Variables,
    Functions,
    Modifiers,
    Replacements,
    Abilities,
    Rules,
}

impl NodeDecl {
    fn new(
        role: NodeRole,
        category: Category,
        id: &'static str,
        title: &'static str,
        help: &'static str,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            help: help.into(),
            role,
            category,
            synonyms: Vec::new(),
            ports: Vec::new(),
            inferred: None,
            only_in: Vec::new(),
        }
    }

    /// A node that starts a run through its `out`.
    pub fn entry(id: &'static str, title: &'static str, help: &'static str) -> Self {
        Self::new(NodeRole::Entry, Category::Triggers, id, title, help).exit("out", "Runs when this happens.")
    }

    pub fn answer(id: &'static str, title: &'static str, help: &'static str) -> Self {
        Self::new(NodeRole::Answer, Category::Modifiers, id, title, help)
    }

    /// A control node with an `in` and no exit yet.
    pub fn flow(id: &'static str, title: &'static str, help: &'static str) -> Self {
        Self::new(NodeRole::Control, Category::Flow, id, title, help).port(
            FLOW_IN,
            PortRole::FlowIn,
            Type::Flow,
            "Runs this node.",
        )
    }

    /// A control node with an `in` and an `out`.
    pub fn action(id: &'static str, title: &'static str, help: &'static str) -> Self {
        Self::flow(id, title, help).category(Category::Actions).exit("out", "Runs next.")
    }

    pub fn value(id: &'static str, title: &'static str, help: &'static str) -> Self {
        Self::new(NodeRole::Value, Category::Values, id, title, help)
    }

    pub fn category(mut self, category: Category) -> Self {
        self.category = category;
        self
    }

    pub fn synonyms(mut self, words: &[&'static str]) -> Self {
        self.synonyms.extend(words.iter().map(|&word| word.into()));
        self
    }

    pub fn only_in(mut self, kinds: &[&'static str]) -> Self {
        self.only_in.extend(kinds.iter().map(|&kind| kind.into()));
        self
    }

    /// Lets ports use [`Type::Any`].
    #[doc(hidden)]
    pub fn inferred(mut self, class: Class, until_wired: Type) -> Self {
        self.inferred = Some((class, until_wired));
        self
    }

    #[doc(hidden)]
    pub fn port(mut self, name: &'static str, role: PortRole, ty: Type, help: &'static str) -> Self {
        let default = Literal::default_for(&ty).filter(|_| role.takes_value());
        self.ports.push(Port { default, ..Port::new(name, role, ty, help) });
        self
    }

    pub fn exit(self, name: &'static str, help: &'static str) -> Self {
        self.port(name, PortRole::FlowOut, Type::Flow, help)
    }

    pub fn input(self, name: &'static str, ty: Type, help: &'static str) -> Self {
        self.port(name, PortRole::Input, ty, help)
    }

    pub fn setting(self, name: &'static str, ty: Type, help: &'static str) -> Self {
        self.port(name, PortRole::Setting, ty, help)
    }

    pub fn output(self, name: &'static str, ty: Type, help: &'static str) -> Self {
        self.port(name, PortRole::Output, ty, help)
    }

    pub fn context(self, name: &'static str, field: Field, ty: Type, help: &'static str) -> Self {
        self.port(name, PortRole::Context(field), ty, help)
    }

    /// A setting that is one of an enum's options.
    pub fn options<T: Options>(self, name: &'static str, help: &'static str) -> Self {
        self.one_of(name, T::NAMES, help)
    }

    /// A setting that is one of some texts; the first is the default.
    pub fn one_of(self, name: &'static str, options: &[&'static str], help: &'static str) -> Self {
        self.setting(name, Type::Text, help).last(|port| {
            port.default = options.first().map(|&first| first.into());
            port.options = options.iter().map(|&option| option.into()).collect();
        })
    }

    /// Sets the default of the port just added.
    pub fn default(self, value: impl Into<Literal>) -> Self {
        self.last(|port| port.default = Some(value.into()))
    }

    /// Says what the input just added means when it is neither wired nor set.
    pub fn unwired(self, meaning: &'static str) -> Self {
        self.last(|port| port.unwired = Some(meaning.into()))
    }

    /// The port just added must be wired or set.
    pub fn required(self) -> Self {
        self.last(|port| port.required = true)
    }

    /// The port just added is rarely needed.
    pub fn advanced(self) -> Self {
        self.last(|port| port.advanced = true)
    }

    /// Adds the behaviour. `compile` is called once for each such node in a checked graph.
    pub fn compiled<W: World>(
        self,
        compile: impl Fn(&mut Build<'_, W>) + Send + Sync + 'static,
    ) -> NodeKind<W> {
        NodeKind { decl: self.into(), shape: None, compile: Box::new(compile) }
    }

    fn last(mut self, change: impl FnOnce(&mut Port)) -> Self {
        self.ports.last_mut().map(change);
        self
    }
}
