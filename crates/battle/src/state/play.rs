//! The cards that are being played.

use cardwave_runtime::{Entity, Name};

use super::BattleState;
use crate::tables::names::RESOLVING;

/// A card that is being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Play {
    pub(crate) card: Entity,
    pub(crate) target: Entity,
    pub(crate) free: bool,
    /// For a free play: what it costs all the same, before modifiers, unless that has been paid.
    pub(crate) price: Option<u16>,
    pub(crate) any_target: bool,
    /// If nobody is asked for its Ability's targets: the one that it prefers, or none.
    pub(crate) unasked: Option<Entity>,
    /// Whether its player picks among its legal Abilities.
    pub(crate) picks_ability: bool,
    /// The energy that an X card counts, or that another card cost.
    pub(crate) energy: i64,
    pub(crate) is_replay: bool,
    /// Replays still to come.
    pub(crate) replays: u32,
    /// Where it ends, if not where its tags send it.
    pub(crate) destination: Option<Name>,
}

impl Play {
    #[inline]
    pub(crate) fn new(card: Entity, target: Entity) -> Self {
        Self {
            card,
            target,
            free: false,
            price: None,
            any_target: false,
            unasked: None,
            picks_ability: false,
            energy: 0,
            is_replay: false,
            replays: 0,
            destination: None,
        }
    }
}

impl BattleState {
    #[inline]
    pub(crate) fn play_of(&mut self, card: Entity) -> Option<&mut Play> {
        self.plays.iter_mut().rfind(|play| play.card == card)
    }

    /// Whether a card is being played, but something has taken it out of `resolving`, and not to `bound_for`.
    pub(crate) fn has_strayed(&self, card: Entity, bound_for: Name) -> bool {
        let zone = self.entity(card).zone;
        // One that is played secretly never went there.
        let has_stayed =
            |link: &super::Link| link.plays && link.host == card && link.host_moves == self.moves_of(card);
        zone != RESOLVING
            && zone != bound_for
            && self.plays.iter().any(|play| play.card == card)
            && !self.chain.links.iter().any(has_stayed)
    }
}
