//! The places of the cards that a player cannot see, and the cards that a bot's copy has there instead.

use cardwave_runtime::{Entity, Name};

use crate::host::Battle;
use crate::state::{BattleState, Dice, Mark, Stream, Streams};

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

impl Battle {
    pub(super) fn deal_again(&mut self, viewer: Entity, known: &[Entity], seed: u64) -> Vec<Place> {
        let mut dice = Dice::new(seed, Stream::Bots).0;
        let side = self.state().side(viewer);
        let mut places = Vec::new();
        let mut cards = Vec::new();
        for unit in self.state().units.iter().map(|unit| unit.id) {
            let first = places.len();
            for zone in (0..self.tables().zones.len()).map(Name::from_index) {
                for (index, &old) in self.state().pile(unit, zone).iter().enumerate() {
                    if !self.can_see(viewer, old) && !known.contains(&old) {
                        let is_in_sight = self.state().zone_shows(self.tables(), side, unit, zone);
                        places.push(Place { unit, zone, index, is_in_sight, old, new: old });
                    }
                }
            }
            cards.clear();
            cards.extend(places[first..].iter().map(|place| place.old));
            // Sorted first, so that the new order says nothing about the true one.
            cards.sort_unstable();
            dice.shuffle(&mut cards);
            for (place, &card) in places[first..].iter_mut().zip(&cards) {
                place.new = card;
            }
        }
        let state = self.engine.world_mut();
        lay_out(state, &places);
        state.dice = Streams::new(seed);
        places
    }
}

fn lay_out(state: &mut BattleState, places: &[Place]) {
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
        // Its date would tell whether it was really drawn.
        state.dates.forget(place.new);
    }
}
