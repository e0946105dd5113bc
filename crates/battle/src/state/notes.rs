//! What a traced wave tells a debugger about its figures.

use cardwave_runtime::{Decimal, Entity, NodeId};

use crate::definition::DecayTime;

cardwave_runtime::options! {
    /// What a modifier does, in the order that they apply.
    #[non_exhaustive]
    pub enum Stage {
        Add = "add",
        Multiply = "multiply",
        Set = "set",
        AtMost = "at_most",
        AtLeast = "at_least",
        /// This one applies before all the others.
        Base = "base",
        /// As `Base`, and what older statuses add or multiply no longer counts.
        Becomes = "becomes",
    }
}

/// A figure, its base, and each modifier on the way, in the order of their stages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    pub base: i64,
    pub modifiers: Vec<Modifier>,
    pub result: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modifier {
    pub stage: Stage,
    pub value: Decimal,
    /// The status, card or unit whose graph holds it; none for the rules.
    pub host: Entity,
    pub node: NodeId,
}

/// How a damage, block, healing or status action came to its figure. `action` is the same in all notes on one target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    Weighed {
        action: usize,
        explanation: Box<Explanation>,
    },
    /// The step that is running cancelled, edited or redirected it.
    Replaced {
        action: usize,
        host: Entity,
        amount: i64,
        target: Entity,
        cancelled: bool,
    },
    /// The next event is its result.
    Landing {
        action: usize,
    },
}

/// One reason that a unit or card is as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Influence {
    pub effect: Effect,
    /// The status, card or unit that it comes from; none for the rules.
    pub by: Entity,
    pub node: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    Stat {
        stat: String,
        stage: Stage,
        value: Decimal,
    },
    Tag {
        tag: String,
        has: bool,
    },
    /// The id of a status that is granted.
    Status(String),
    Suppressed,
    /// What it is protected from, as the Protect node has it.
    Protected(String),
    Controlled(Lasting),
    Away(Lasting),
    Attached,
}

/// When control or an absence ends. With neither, it lasts for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lasting {
    /// A moment, and how often it has yet to come.
    pub until: Option<(DecayTime, i64)>,
    /// It ends when this leaves.
    pub anchor: Option<Entity>,
}
