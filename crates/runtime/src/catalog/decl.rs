use serde::{Deserialize, Serialize};

use super::port::Label;
use super::{Class, Field, Meaning, NodeKind, Options, Port, PortRole};
use crate::compile::Build;
use crate::graph::{FLOW_IN, FLOW_OUT, Literal};
use crate::value::{Kind, Type};
use crate::world::World;

/// Everything about a kind of node but its behaviour. Its id, port names and defaults are permanent.
///
/// Begin with [`entry`](Self::entry), [`action`](Self::action), [`flow`](Self::flow), [`value`](Self::value) or
/// [`answer`](Self::answer), add ports and its [`Meaning`], and end with [`compiled`](Self::compiled).
/// Files use the `id` and the ports'
/// names, which have letters, digits and underscores only. Designers read the `title` and each `help`.
///
/// ```
/// use cardwave_runtime::{Build, Catalog, Flow, Names, NodeDecl, Type};
/// # use cardwave_runtime::{Entity, GraphId, Halt, Listening, Wave, World};
/// # struct Shop { coins: i64 }
/// # impl World for Shop {
/// #     type Content = ();
/// #     type Task = ();
/// #     type Event = ();
/// #     const ENTITY_KINDS: &'static [&'static str] = &["ware"];
/// #     const PHASES: &'static [&'static str] = &["dawn"];
/// #     fn is_alive(&self, _: Entity) -> bool { false }
/// #     fn moves(&self, _: Entity) -> u32 { 0 }
/// #     fn graph_of(&self, _: Entity) -> Option<GraphId> { None }
/// #     fn label(&self, _: &(), _: Entity) -> String { String::new() }
/// #     fn listeners(&self, _: &()) -> Vec<Listening> { Vec::new() }
/// #     fn run_task(_: &mut Wave<'_, Self>, _: ()) -> Result<(), Halt> { Ok(()) }
/// # }
///
/// let coins = NodeDecl::value("coins", "Coins", "What the player has.")
///     .output("coins", Type::Int, "How many.")
///     .compiled(|node: &mut Build<'_, Shop>| node.value("coins", |eval| eval.world().coins));
///
/// let pay = NodeDecl::flow("pay", "Pay", "Spends coins, if there are enough.")
///     .input("price", Type::Int, "How many.")
///     .default(1)
///     .exit("paid", "Runs if they were spent.")
///     .exit("short", "Runs if there were too few.")
///     .compiled(|node: &mut Build<'_, Shop>| {
///         // Ports are looked up once, when the bundle is compiled.
///         let price = node.input::<i64>("price");
///         let paid = node.exit("paid");
///         let short = node.exit("short");
///         node.step(move |wave| {
///             let price = wave.get(&price)?.max(0);
///             if price > wave.world().coins {
///                 return Ok(Flow::Go(short));
///             }
///             wave.world_mut().coins -= price;
///             Ok(Flow::Go(paid))
///         });
///     });
///
/// let catalogue = Catalog::try_new([coins, pay], ())?.export("shop", &Names::default());
/// assert!(catalogue.contains("Spends coins"));
/// # Ok::<(), cardwave_runtime::CatalogError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NodeDecl {
    /// What files call the kind.
    pub id: Label,
    /// What designers call it.
    pub title: Label,
    /// What it does, in a sentence or two.
    pub help: Label,
    /// How it takes part in a graph.
    pub role: NodeRole,
    /// Where it stands in the palette.
    pub category: Category,
    /// Other words that a designer may search for.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub synonyms: Vec<Label>,
    /// In the order that they are shown.
    pub ports: Vec<Port>,
    /// What [`Type::Any`] may stand for, and what it is until something decides.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub inferred: Option<(Class, Type)>,
    /// The kinds of definition that may hold the node. Empty for all.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub only_in: Vec<Kind>,
    /// What the node can do, under any of its settings.
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub meaning: Meaning,
    /// How it reads in a card's text. See [`phrase`](Self::phrase).
    #[serde(default, skip_serializing_if = "crate::format::is_default")]
    pub phrases: Vec<Label>,
}

/// How a node takes part in a graph.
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
    /// Nodes that start a run. The default for an entry node.
    Triggers,
    /// Nodes that change the world. The default for an action.
    Actions,
    /// Branches, loops and pauses. The default for a flow node.
    Flow,
    /// Nodes that read the world. The default for a value node.
    Values,
    /// Arithmetic and formulas.
    Maths,
    /// Comparisons and conditions.
    Logic,
    /// Nodes that build, search or reorder lists.
    Lists,
    /// Nodes that build texts or write the log.
    Text,
    /// Nodes that use the game's dice.
    Random,
    /// Nodes that read or write a variable.
    Variables,
    /// Calls, and the two ends of a function.
    Functions,
    /// Nodes that change a figure or forbid something. The default for an answer node.
    Modifiers,
    /// Nodes that cancel or alter an action before it happens.
    Replacements,
    /// Activations, their costs, and the chain.
    Abilities,
    /// The parts of a turn.
    Rules,
    /// What happens between battles, and what lasts from one to the next.
    Campaign,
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
            meaning: Meaning::default(),
            phrases: Vec::new(),
        }
    }

    /// A node that starts a run through its `out`.
    pub fn entry(id: &'static str, title: &'static str, help: &'static str) -> Self {
        Self::new(NodeRole::Entry, Category::Triggers, id, title, help)
            .exit(FLOW_OUT, "Runs when this happens.")
    }

    /// A node that gives a value when the game [asks](crate::Eval::ask), and starts no run: a modifier or a permission.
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
        Self::flow(id, title, help).category(Category::Actions).exit(FLOW_OUT, "Runs next.")
    }

    /// A node with no control ports. It changes nothing, and is computed afresh at every reading.
    pub fn value(id: &'static str, title: &'static str, help: &'static str) -> Self {
        Self::new(NodeRole::Value, Category::Values, id, title, help)
    }

    /// Moves the node to another part of the palette.
    pub fn category(mut self, category: Category) -> Self {
        self.category = category;
        self
    }

    /// Adds words that find the node in the palette's search.
    pub fn synonyms(mut self, words: &[&'static str]) -> Self {
        self.synonyms.extend(words.iter().map(|&word| word.into()));
        self
    }

    /// Makes the node an error in any definition but these kinds, such as `card`.
    pub fn only_in(mut self, kinds: &[&'static str]) -> Self {
        self.only_in.extend(kinds.iter().map(|&kind| kind.into()));
        self
    }

    /// Lets ports use [`Type::Any`]. They all take one type of `class`, from what is wired or typed in.
    pub fn inferred(mut self, class: Class, until_wired: Type) -> Self {
        self.inferred = Some((class, until_wired));
        self
    }

    /// Adds a port of any role, with its type's default.
    pub fn port(mut self, name: &'static str, role: PortRole, ty: Type, help: &'static str) -> Self {
        let default = Literal::default_for(&ty).filter(|_| role.takes_value());
        self.ports.push(Port { default, ..Port::new(name, role, ty, help) });
        self
    }

    /// Adds a control output. [`Build::exit`] tells where it leads.
    pub fn exit(self, name: &'static str, help: &'static str) -> Self {
        self.port(name, PortRole::FlowOut, Type::Flow, help)
    }

    /// Adds a port that takes a wire or a typed-in value. Read it with [`Build::input`].
    pub fn input(self, name: &'static str, ty: Type, help: &'static str) -> Self {
        self.port(name, PortRole::Input, ty, help)
    }

    /// Adds a port that takes a typed-in value only. Read it with [`Build::setting`].
    pub fn setting(self, name: &'static str, ty: Type, help: &'static str) -> Self {
        self.port(name, PortRole::Setting, ty, help)
    }

    /// Adds a data output. A control node fills it by [`Build::result`], and a value node by [`Build::value`].
    pub fn output(self, name: &'static str, ty: Type, help: &'static str) -> Self {
        self.port(name, PortRole::Output, ty, help)
    }

    /// Gives an entry or answer node an output that shows one slot of the event's context. It cannot be a list.
    pub fn context(self, name: &'static str, field: Field, ty: Type, help: &'static str) -> Self {
        self.port(name, PortRole::Context(field), ty, help)
    }

    /// Adds a setting that is one of an enum's options. Read it with [`Build::option`].
    pub fn options<T: Options>(self, name: &'static str, help: &'static str) -> Self {
        self.one_of(name, T::NAMES, help)
    }

    /// Adds a setting that is one of some texts; the first is the default.
    pub fn one_of(self, name: &'static str, options: &[&'static str], help: &'static str) -> Self {
        self.setting(name, Type::Text, help).change_last_port(|port| {
            port.default = options.first().map(|&first| first.into());
            port.options = options.iter().map(|&option| option.into()).collect();
        })
    }

    /// Sets the default of the port just added.
    pub fn default(self, value: impl Into<Literal>) -> Self {
        self.change_last_port(|port| port.default = Some(value.into()))
    }

    /// Tells designers what the input just added means when it is neither wired nor set.
    /// The behaviour must make it so, as with [`Build::entity_or`].
    pub fn unwired(self, meaning: &'static str) -> Self {
        self.change_last_port(|port| port.unwired = Some(meaning.into()))
    }

    /// The port just added must be wired or set.
    pub fn required(self) -> Self {
        self.change_last_port(|port| port.required = true)
    }

    /// Leaves the port just added off the canvas until it is wired or set.
    pub fn advanced(self) -> Self {
        self.change_last_port(|port| port.advanced = true)
    }

    /// Players read the text of the port just added, so translators are given it.
    pub fn for_players(self) -> Self {
        self.change_last_port(|port| port.for_players = true)
    }

    /// Adds a way for the node to read in a card's text, such as `grow {plant} by {by}`. For one of its outputs, that
    /// is `height -> its height`. Of several, the first that leaves out nothing which is wired or set is used.
    pub fn phrase(mut self, phrase: &'static str) -> Self {
        self.phrases.push(phrase.into());
        self
    }

    /// Adds the behaviour. `compile` is called once for each such node in a checked graph.
    pub fn compiled<W: World>(
        self,
        compile: impl Fn(&mut Build<'_, W>) + Send + Sync + 'static,
    ) -> NodeKind<W> {
        NodeKind { decl: self.into(), shape: None, compile: Box::new(compile) }
    }

    fn change_last_port(mut self, change: impl FnOnce(&mut Port)) -> Self {
        if let Some(port) = self.ports.last_mut() {
            change(port);
        }
        self
    }
}
