//! What is known of each op without running it, for the passes that look at a whole program.

use super::{Build, Channel, Exit, KnownTo, Slot, SlotKey, VariableId};
use crate::catalog::{Category, Control, Port, PortRole};
use crate::check::{Checked, Pin, Resolved, Scope};
use crate::value::Word;
use crate::world::World;

pub(crate) struct Wiring {
    /// In the order of its ports.
    pub(crate) exits: Box<[Exit]>,
    pub(crate) touches: Touches,
    /// Whether its second exit runs after its first.
    pub(crate) nests: bool,
    /// If its inputs come from hidden cards.
    pub(crate) looks: Option<KnownTo>,
    pub(crate) feeds: super::looks::Feeds,
    /// Whether a wire reads any of its results.
    pub(crate) is_read: bool,
    /// A result in which it keeps an input that the world does not show.
    pub(crate) kept_input: Option<Slot>,
    /// The channels and topics by which it passes values on, in an event or to hidden cards.
    pub(crate) tells: Vec<(Channel, Word)>,
    /// The place in its graph of a value node whose work it does itself, where it can.
    pub(crate) fused_input: Option<u32>,
}

/// What a step changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touches {
    /// It only picks an exit.
    Nothing,
    /// The dice, and its own results.
    Dice,
    RunVariable(Slot),
    Variable(VariableId),
    World,
}

impl<W: World> Build<'_, W> {
    pub(super) fn wiring(&self) -> Wiring {
        Wiring {
            exits: self.exits().into(),
            touches: self.touches().unwrap_or(Touches::World),
            nests: self.checked.shape(self.node).is_some_and(|shape| shape.meaning.control == Control::Nests),
            looks: None,
            feeds: super::looks::Feeds::default(),
            is_read: self.has_read_result(),
            kept_input: self.draft.kept_inputs.get(&self.node).copied(),
            tells: self.draft.tells.get(&self.node).cloned().unwrap_or_default(),
            fused_input: self.pc().and_then(|node| self.draft.fused_inputs.get(&node).copied()),
        }
    }

    fn has_read_result(&self) -> bool {
        let is_read = |(port, declared): (usize, &Port)| {
            declared.role == PortRole::Output && self.draft.wired.contains(&Pin { node: self.node, port })
        };
        self.checked.ports(self.node).iter().enumerate().any(is_read)
    }

    fn touches(&self) -> Option<Touches> {
        let shape = self.checked.shape(self.node)?;
        let meaning = &shape.meaning;
        if meaning.variable.as_ref().is_some_and(|variable| variable.writes) {
            let name = meaning.variable_of(&self.source_graph().nodes[self.node])?;
            return Some(match self.scope.variable(name)?.0 {
                Resolved::Shared(variable, _) => Touches::Variable(variable),
                Resolved::Run => {
                    Touches::RunVariable(self.draft.slots.get(&SlotKey::Variable(name.to_owned()))?.0)
                }
            });
        }
        match shape.decl.category {
            _ if meaning.pauses => None,
            Category::Random if meaning.rolls_dice => Some(Touches::Dice),
            Category::Flow if matches!(meaning.control, Control::Continues | Control::MayStop) => {
                Some(Touches::Nothing)
            }
            _ => None,
        }
    }
}

pub(super) fn variables_read(scope: &Scope<'_>, checked: &Checked) -> Vec<VariableId> {
    let read_by = |(place, node)| {
        let meaning = &checked.shape(place)?.meaning;
        // Adding to a variable tells nothing of it to anything else.
        meaning.variable.as_ref().filter(|access| !access.writes)?;
        match scope.variable(meaning.variable_of(node)?)?.0 {
            Resolved::Shared(variable, _) => Some(variable),
            Resolved::Run => None,
        }
    };
    scope.source.graph.nodes.values().enumerate().filter_map(read_by).collect()
}
