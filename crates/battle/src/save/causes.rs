//! The causes of events, as a save holds them.

use cardwave_runtime::Entity;
use cardwave_runtime::format::is_default;
use serde::{Deserialize, Serialize};

use crate::state::{Cause, CauseGroup, Causes, Reason};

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
    pub(super) fn of(causes: &Causes) -> Self {
        Self {
            all: causes.all.iter().map(SavedCause::of).collect(),
            action: (causes.step, causes.action),
            actions: causes.actions,
            downed: causes.downed.iter().map(SavedCause::of).collect(),
        }
    }

    pub(super) fn restore(&self) -> Causes {
        let (step, action) = self.action;
        Causes {
            all: self.all.iter().map(SavedCause::restore).collect(),
            step,
            action,
            actions: self.actions,
            downed: self.downed.iter().map(SavedCause::restore).collect(),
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
}

impl SavedCause {
    fn of(cause: &Cause) -> Self {
        Self {
            reason: SavedReason::of(cause.reason),
            effect: cause.effect,
            player: cause.player,
            subject: cause.subject,
            former: cause.former,
            destroyed: cause.is_destruction,
            group: (cause.group.action, cause.group.channel),
        }
    }

    fn restore(&self) -> Cause {
        let (action, channel) = self.group;
        Cause {
            reason: self.reason.restore(),
            effect: self.effect,
            player: self.player,
            subject: self.subject,
            former: self.former,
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
