//! Keeping the dates of cards and units that arrive anew.

use cardwave_runtime::Entity;

use super::Wave;
use crate::definition::Ruling;
use crate::state::Property;

/// Makes a card that has changed zone, or a unit that has come back as new, the youngest of all.
#[cold]
pub(super) fn note_arrival(wave: &mut Wave<'_>, host: Entity) {
    let rulebook = wave.content();
    let state = wave.world_mut();
    let is_renewed = rulebook.follows_either(Ruling::NewObjects, Ruling::BecomesEndsAuras);
    // Only what listens is ever put in order.
    if is_renewed && rulebook.listening_graphs.contains(&state.entity(host).graph) {
        let date = state.next_date();
        state.overrides.set(host, Property::Arrival, date);
    }
}
