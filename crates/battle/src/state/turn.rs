//! Where the battle stands.

use cardwave_runtime::Entity;
use serde::{Deserialize, Serialize};

use super::{Phase, Side};

/// How a battle ended, from the player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// The enemy's side has lost a vital unit, or all its units.
    Win,
    /// The same for the player's side. If both fall at once, the player loses, unless ties are draws.
    Loss,
    /// The rules themselves met the step limit.
    Fault,
    /// Neither side won.
    Draw,
}

impl Outcome {
    /// The side that won, if either did.
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::Win => Some(Side::Player),
            Self::Loss => Some(Side::Enemy),
            Self::Fault | Self::Draw => None,
        }
    }

    pub(crate) fn defeat_of(side: Side) -> Self {
        if side == Side::Player { Self::Loss } else { Self::Win }
    }
}

/// The turn, and what is to happen when the wave is quiet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turn {
    pub(crate) number: i64,
    /// Whose turn it is.
    pub(crate) active: Entity,
    /// The last one announced.
    pub(crate) phase: Option<Phase>,
    pub(crate) outcome: Option<Outcome>,
    /// Whose turn starts when the wave is quiet.
    pub(crate) starting: Option<Entity>,
    /// The extra turns that each side has coming.
    pub(crate) extra: [u32; 2],
    /// An effect has asked for the turn to end.
    pub(crate) ending: bool,
    /// The last ticket given to a pending action in this wave.
    pub(crate) tickets: u32,
    /// Some unit's max HP is being modified, or there are bonds to keep.
    pub(crate) has_auras: bool,
    pub(crate) deaths_queued: bool,
    /// How many entities the battle began with. Any later card was made in play.
    pub(crate) first_made: u32,
    /// Some deck was dealt an innate card.
    pub(crate) has_innate: bool,
    /// The bits of the tags that are printed on any card that the battle has had.
    /// This and the next two only spare a search, and a loaded battle assumes the worst.
    pub(crate) card_tags: u64,
    pub(crate) may_have_shown_cards: bool,
    pub(crate) may_have_vital_enemy: bool,
    /// Only while a game's event is being raised: its place in the tables, and whom it is for.
    pub(crate) raising: (u32, Entity),
    /// Only while a change made by hand is followed up. Nothing that is scheduled then will run.
    pub(crate) is_by_hand: bool,
    /// Whether each side has lost a vital unit, or is to lose by End Battle.
    pub(crate) fallen: [bool; 2],
}
