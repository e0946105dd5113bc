//! What has happened in the battle, as far as the project's graphs ask.

use cardwave_runtime::{Entity, Name};

use super::{Reason, Side};
use crate::tables::AbilityId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deed {
    Died,
    /// A unit left without dying.
    Left,
    Summoned,
    Played,
    PlayedByEffect,
    Drawn,
    Moved {
        from: Name,
        to: Name,
    },
    Activated,
    Damaged,
    Targeted,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PastEvent {
    pub(crate) deed: Deed,
    /// The unit or card that did it, or that it happened to.
    pub(crate) subject: Entity,
    /// The subject's side at the time.
    pub(crate) side: Side,
    pub(crate) turn: i64,
    /// The side of whoever made it happen.
    pub(crate) by: Side,
    pub(crate) reason: Reason,
    /// The unit that dealt the damage, or won the fight. Otherwise the card or unit whose effect it was.
    pub(crate) doer: Entity,
    /// The one that was activated, or that did it.
    pub(crate) ability: Option<AbilityId>,
}
