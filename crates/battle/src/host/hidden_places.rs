//! The places of the cards that a player cannot see, and the cards that a bot's copy has there instead.

use std::cell::RefCell;

use cardwave_runtime::{Entity, Name};

use crate::state::{BattleState, Dice, Mark, Stream};

/// A hidden card, where it lies, and the card that is to lie there instead.
pub(super) struct Place {
    pub(super) unit: Entity,
    pub(super) zone: Name,
    pub(super) index: usize,
    /// It lies face down in a zone that the viewer sees into, so they can follow it.
    pub(super) is_in_sight: bool,
    pub(super) old: Entity,
    pub(super) new: Entity,
}

pub(super) fn lay_out(state: &mut BattleState, places: &[Place]) {
    // What lies face down stays so, and keeps any unit that stands for it.
    let face_down = Vec::from_iter(places.iter().filter(|place| state.is_face_down(place.old)));
    for place in &face_down {
        state.show(place.old, Mark::None);
    }
    for place in &face_down {
        state.show(place.new, Mark::FaceDown);
    }
    for summon in &mut state.units {
        if let Some(place) = face_down.iter().find(|place| place.old == summon.card) {
            summon.card = place.new;
        }
    }
    for place in places {
        if let Some(pile) = state.pile_mut(place.unit, place.zone) {
            pile[place.index] = place.new;
        }
        state.change(place.new, |data| data.zone = place.zone);
    }
}

/// The card that stands in for each hidden one that something holds. It tells neither what that is nor where it lies.
pub(super) struct StandIns<'a> {
    places: &'a [Place],
    /// Each card so far with its stand-in, and the dice for the next.
    picked: RefCell<(Vec<(Entity, Entity)>, cardwave_runtime::Dice)>,
}

impl<'a> StandIns<'a> {
    pub(super) fn new(places: &'a [Place], seed: u64) -> Self {
        Self { places, picked: RefCell::new((Vec::new(), Dice::new(seed, Stream::Shuffles).0)) }
    }

    /// `None` unless it is a hidden card.
    pub(super) fn of(&self, card: Entity) -> Option<Entity> {
        let own = self.places.iter().find(|place| place.old == card)?;
        if own.is_in_sight {
            return Some(own.new);
        }
        let (picked, dice) = &mut *self.picked.borrow_mut();
        if let Some(&(_, known)) = picked.iter().find(|(earlier, _)| *earlier == card) {
            return Some(known);
        }
        // From a random place on, the first of that unit's that no other has taken.
        let start = dice.below(self.places.len());
        let is_free = |place: &&Place| {
            place.unit == own.unit
                && !place.is_in_sight
                && picked.iter().all(|&(_, taken)| taken != place.new)
        };
        let stand_in = self.places[start..].iter().chain(&self.places[..start]).find(is_free)?.new;
        picked.push((card, stand_in));
        Some(stand_in)
    }
}
