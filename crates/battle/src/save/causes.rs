//! The causes of events, as a save holds them.

use cardwave_runtime::format::is_default;
use cardwave_runtime::{Entity, Program};
use serde::{Deserialize, Serialize};

use super::chain::{AbilityName, ability_name, find_ability};
use crate::rules::Rulebook;
use crate::state::{BattleState, Cause, CauseGroup, Causes, Reason};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SavedCauses {
    all: Vec<SavedCause>,
    /// The step that last raised an event, and the number of its action.
    action: (u64, u32),
    actions: u32,
    downed: Vec<SavedCause>,
}

impl SavedCauses {
    pub(super) fn of(causes: &Causes, rulebook: &Rulebook) -> Self {
        let saved = |cause| SavedCause::of(cause, rulebook);
        Self {
            all: causes.all.iter().map(saved).collect(),
            action: (causes.step, causes.action),
            actions: causes.actions,
            downed: causes.downed.iter().map(saved).collect(),
        }
    }

    pub(super) fn restore(&self, program: &Program<BattleState>) -> Causes {
        let restore = |cause: &SavedCause| cause.restore(program);
        let (step, action) = self.action;
        Causes {
            all: self.all.iter().map(restore).collect(),
            step,
            action,
            actions: self.actions,
            downed: self.downed.iter().map(restore).collect(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedCause {
    reason: SavedReason,
    effect: Entity,
    player: Entity,
    subject: Entity,
    /// The number of the action, and the event's channel.
    group: (u32, u16),
    #[serde(default, skip_serializing_if = "is_default")]
    destroyed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    former: Entity,
    #[serde(default, skip_serializing_if = "is_default")]
    amount: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    ability: Option<AbilityName>,
}

impl SavedCause {
    fn of(cause: &Cause, rulebook: &Rulebook) -> Self {
        Self {
            ability: cause.ability.map(|ability| ability_name(rulebook, ability)),
            reason: SavedReason::of(cause.reason),
            effect: cause.effect,
            player: cause.player,
            subject: cause.subject,
            former: cause.former,
            amount: cause.amount,
            destroyed: cause.is_destruction,
            group: (cause.group.action, cause.group.channel),
        }
    }

    /// An Ability that has been deleted since has no categories to ask about.
    fn restore(&self, program: &Program<BattleState>) -> Cause {
        let (action, channel) = self.group;
        Cause {
            ability: self.ability.as_ref().and_then(|name| find_ability(program, name).ok()),
            reason: self.reason.restore(),
            effect: self.effect,
            player: self.player,
            subject: self.subject,
            former: self.former,
            amount: self.amount,
            is_destruction: self.destroyed,
            group: CauseGroup { action, channel },
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum SavedReason {
    Rule,
    Effect,
    Cost,
    Battle,
}

impl SavedReason {
    pub(super) fn of(live: Reason) -> Self {
        match live {
            Reason::Rule => Self::Rule,
            Reason::Effect => Self::Effect,
            Reason::Cost => Self::Cost,
            Reason::Battle => Self::Battle,
        }
    }

    pub(super) fn restore(self) -> Reason {
        match self {
            Self::Rule => Reason::Rule,
            Self::Effect => Reason::Effect,
            Self::Cost => Reason::Cost,
            Self::Battle => Reason::Battle,
        }
    }
}
