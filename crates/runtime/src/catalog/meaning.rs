//! What a node does, as far as a tool must know it without running the node.

use serde::{Deserialize, Serialize};

use super::NodeDecl;
use super::port::Label;
use crate::format::is_default;
use crate::graph::Node;

/// What a node does, beyond having ports. Tools ask this, and never compare a kind's id.
///
/// [`NodeDecl::meaning`] holds what the kind can do, and [`NodeShape::meaning`](crate::NodeShape::meaning) what one
/// node does under its settings. The default is a node that leaves by one exit and does nothing else of note.
/// A meaning only describes: the node's behaviour must make it so.
///
/// ```
/// use cardwave_runtime::{Control, NodeDecl, Type};
///
/// let sprout = NodeDecl::flow("sprout", "Sprout", "Goes on only if the seed comes up.")
///     .input("percent", Type::Int, "The odds, out of 100.")
///     .exit("out", "Runs if it does.")
///     .control(Control::MayStop)
///     .rolls_dice();
/// assert!(sprout.meaning.rolls_dice && !sprout.meaning.pauses);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Meaning {
    /// How control goes through it.
    #[serde(skip_serializing_if = "is_default")]
    pub control: Control,
    /// It can stop its path for time or for an answer.
    #[serde(skip_serializing_if = "is_default")]
    pub pauses: bool,
    /// It reads its inputs again after control has left it, as a While does.
    #[serde(skip_serializing_if = "is_default")]
    pub rereads_inputs: bool,
    /// It can draw on the game's random numbers.
    #[serde(skip_serializing_if = "is_default")]
    pub rolls_dice: bool,
    /// The variable that it reads or writes.
    #[serde(skip_serializing_if = "is_default")]
    pub variable: Option<VariableAccess>,
    /// The setting that names the function that it calls.
    #[serde(skip_serializing_if = "is_default")]
    pub calls: Option<Label>,
    /// It is where a function begins, and its outputs are the function's inputs.
    #[serde(skip_serializing_if = "is_default")]
    pub starts_function: bool,
    /// The input that names the animation gate that it waits at.
    #[serde(skip_serializing_if = "is_default")]
    pub gate: Option<Label>,
    /// What a response can learn of it.
    #[serde(skip_serializing_if = "is_default")]
    pub response: Option<Response>,
    /// The list setting that has an exit for each item.
    #[serde(skip_serializing_if = "is_default")]
    pub exit_list: Option<ExitList>,
    /// How the palette offers it already set to each name.
    #[serde(skip_serializing_if = "is_default")]
    pub preset: Option<Preset>,
    /// Words of the game's own, for what only its own checks and tools ask.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<Label>,
}

/// How control goes through a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// It leaves by exactly one exit.
    #[default]
    Continues,
    /// It leaves by one exit or by none.
    MayStop,
    /// It runs its first exit any number of times, and then leaves by its last.
    Loops,
    /// It runs its first exit to the end, at most once, and then leaves by its last.
    Nests,
    /// It saves its first exit for a later run, and leaves by its last at once.
    Defers,
    /// It starts each exit in turn.
    Sequence {
        /// The later exits do not wait for one that pauses.
        overtakes: bool,
    },
    /// It ends its path, and the innermost loop with it.
    Breaks,
    /// It ends its path, and its inputs are the function's outputs.
    Returns,
}

/// A node's use of a variable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VariableAccess {
    /// The setting that names the variable.
    pub setting: Label,
    /// What the node does depends on the variable's value.
    pub reads: bool,
    /// The node changes that value.
    pub writes: bool,
}

/// What a node does, in a word, for an effect that answers it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Response {
    /// Such as `draw` or `damage`.
    pub category: Label,
    /// The input that says how much: a whole number, or a list whose items count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: Option<Label>,
}

/// A list setting with one exit for each item, numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExitList {
    /// The list.
    pub setting: Label,
    /// What each exit's name has before its number.
    pub prefix: Label,
    /// The input that the items are cases of. They take its type, and one more exit serves when none matches.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cases_of: Option<Label>,
}

/// Palette entries such as "Get score": one for each name that a setting can hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Preset {
    /// A setting of a [`Type::Name`](crate::Type::Name).
    pub setting: Label,
    /// The word before the name.
    pub verb: Label,
}

impl Meaning {
    /// Whether it has one of the game's own [`marks`](Self::marks).
    pub fn is_marked(&self, mark: &str) -> bool {
        self.marks.iter().any(|own| own == mark)
    }

    /// The variable that this node is set to read or write.
    pub fn variable_of<'a>(&self, node: &'a Node) -> Option<&'a str> {
        node.set.get(&*self.variable.as_ref()?.setting)?.as_text()
    }

    /// The function that this node is set to call.
    pub fn callee_of<'a>(&self, node: &'a Node) -> Option<&'a str> {
        node.set.get(self.calls.as_deref()?)?.as_text()
    }

    /// The animation gate that is typed into this node.
    pub fn gate_of<'a>(&self, node: &'a Node) -> Option<&'a str> {
        node.set.get(self.gate.as_deref()?)?.as_text()
    }

    /// The inputs and settings that it speaks of, which the node must have.
    pub(crate) fn named_ports(&self) -> impl Iterator<Item = &str> {
        let ports = [
            self.variable.as_ref().map(|variable| &*variable.setting),
            self.calls.as_deref(),
            self.gate.as_deref(),
            self.response.as_ref().and_then(|response| response.amount.as_deref()),
            self.exit_list.as_ref().map(|list| &*list.setting),
            self.exit_list.as_ref().and_then(|list| list.cases_of.as_deref()),
            self.preset.as_ref().map(|preset| &*preset.setting),
        ];
        ports.into_iter().flatten()
    }
}

impl Response {
    /// A category, and the input that is its amount if it has one.
    pub fn new(category: &'static str, amount: Option<&'static str>) -> Self {
        Self { category: category.into(), amount: amount.map(Label::from) }
    }
}

impl ExitList {
    /// The name of the exit for the item at this place, counted from 0.
    pub fn exit_name(&self, index: usize) -> String {
        format!("{}{}", self.prefix, index + 1)
    }

    /// The place of the item that an exit stands for. `None` for any other port.
    pub fn index_of(&self, exit: &str) -> Option<usize> {
        exit.strip_prefix(&*self.prefix)?.parse::<usize>().ok()?.checked_sub(1)
    }
}

/// Declaring a node's [`Meaning`].
impl NodeDecl {
    /// Says how control goes through the node, if it does not simply leave by one exit.
    pub fn control(mut self, control: Control) -> Self {
        self.meaning.control = control;
        self
    }

    /// The node can stop its path for time or for an answer.
    pub fn pauses(mut self) -> Self {
        self.meaning.pauses = true;
        self
    }

    /// The node reads its inputs again after control has left it.
    pub fn rereads_inputs(mut self) -> Self {
        self.meaning.rereads_inputs = true;
        self
    }

    /// The node can draw on the game's random numbers.
    pub fn rolls_dice(mut self) -> Self {
        self.meaning.rolls_dice = true;
        self
    }

    /// The node reads the variable that a setting names.
    pub fn reads_variable(mut self, setting: &'static str) -> Self {
        let variable = self.meaning.variable.get_or_insert_default();
        variable.setting = setting.into();
        variable.reads = true;
        self
    }

    /// The node writes the variable that a setting names.
    pub fn writes_variable(mut self, setting: &'static str) -> Self {
        let variable = self.meaning.variable.get_or_insert_default();
        variable.setting = setting.into();
        variable.writes = true;
        self
    }

    /// The node calls the function that a setting names.
    pub fn calls(mut self, setting: &'static str) -> Self {
        self.meaning.calls = Some(setting.into());
        self
    }

    /// Gives the node a category for responses, and names the input that is its amount.
    pub fn response(mut self, category: &'static str, amount: Option<&'static str>) -> Self {
        self.meaning.response = Some(Response::new(category, amount));
        self
    }

    /// Has the palette offer the node once more for each name that a setting can hold, as "`verb` name".
    pub fn preset(mut self, setting: &'static str, verb: &'static str) -> Self {
        self.meaning.preset = Some(Preset { setting: setting.into(), verb: verb.into() });
        self
    }

    /// Adds one of the game's own [`marks`](Meaning::marks).
    pub fn marked(mut self, mark: &'static str) -> Self {
        self.meaning.marks.push(mark.into());
        self
    }

    /// Says that a list setting has an exit for each item. [`Shaper::add_listed_exit`](crate::Shaper::add_listed_exit)
    /// makes them.
    pub fn exit_list(
        mut self,
        setting: &'static str,
        prefix: &'static str,
        cases_of: Option<&'static str>,
    ) -> Self {
        let cases_of = cases_of.map(Label::from);
        self.meaning.exit_list = Some(ExitList { setting: setting.into(), prefix: prefix.into(), cases_of });
        self
    }

    // Only the runtime's own nodes can wait at a gate or begin a function.

    pub(crate) fn waits_at_gate(mut self, input: &'static str) -> Self {
        self.meaning.gate = Some(input.into());
        self
    }

    pub(crate) fn starts_function(mut self) -> Self {
        self.meaning.starts_function = true;
        self
    }
}
