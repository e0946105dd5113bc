//! Why each event of the wave happened.

use cardwave_runtime::Entity;

use crate::tables::AbilityId;

cardwave_runtime::options! {
    pub(crate) enum Reason { Rule = "rule", Effect = "effect", Cost = "cost", Battle = "battle" }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cause {
    pub(crate) reason: Reason,
    /// The card, unit or status whose graph did it.
    pub(crate) effect: Entity,
    pub(crate) player: Entity,
    /// The Ability whose cost or operation did it, if any.
    pub(crate) ability: Option<AbilityId>,
    /// The card or unit that it happened to.
    pub(crate) subject: Entity,
    /// The subject is a card that was destroyed, or whose unit died.
    pub(crate) is_destruction: bool,
    /// The card as it was in `field`, if leaving has made it a new one and some graph asks.
    pub(crate) former: Entity,
    /// The event's amount, if some graph adds those up.
    pub(crate) amount: i64,
    pub(crate) group: CauseGroup,
}

/// Shared by the events of one kind that one action raised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CauseGroup {
    pub(crate) action: u32,
    pub(crate) channel: u16,
}

#[derive(Debug, Default)]
pub(crate) struct Causes {
    pub(crate) all: Vec<Cause>,
    /// The step that last raised an event.
    pub(crate) step: u64,
    /// The number of that step's action.
    pub(crate) action: u32,
    /// How many actions have been numbered.
    pub(crate) actions: u32,
    /// Why each unit at 0 HP is, since its death may be settled later, and why each destroyed card is to move.
    pub(crate) downed: Vec<Cause>,
}

cardwave_runtime::clone_by_fields!(impl for Causes { step, action, actions; all, downed });

impl Causes {
    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.downed.clear();
        self.step = 0;
        self.action = 0;
        self.actions = 0;
    }
}
