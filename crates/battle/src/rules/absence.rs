//! Units that sit out of play. Their cards wait in `removed`.

use cardwave_runtime::Entity;

use super::{Wave, deaths, lines, moving, outcome, statuses};
use crate::definition::DefinitionKind;
use crate::state::{Bond, BondKind, GameEvent, Term};
use crate::tables::names::{FIELD, REMOVED};

/// False for a unit that is vital, dying or not there.
pub(crate) fn sit_out(wave: &mut Wave<'_>, unit: Entity, term: Term) -> bool {
    let state = wave.world_mut();
    if !state.is_living(unit, DefinitionKind::Unit) || state.is_vital(unit) || state.is_down(unit) {
        return false;
    }
    let card = state.card_of(unit);
    let whereabouts = state.whereabouts(unit);
    if let Some(unit) = state.unit_mut(unit) {
        unit.last_seen = whereabouts;
    }
    deaths::remove_from_line(state, unit);
    state.add_bond(BondKind::Absence { card }, unit, term);
    wave.emit(|| GameEvent::SatOut { unit });
    statuses::with_each(wave, unit, deaths::stop_listening);
    deaths::for_possessions(wave, unit, deaths::stop_listening);
    wave.note_deaths();
    if !card.is_none() && wave.world().summon_of(card).is_none() {
        moving::relocate(wave, card, whereabouts.controller, REMOVED);
    }
    true
}

/// Ends an absence early. False if the unit was not away, or has no room to come back to.
pub(crate) fn bring_back(wave: &mut Wave<'_>, unit: Entity) -> bool {
    wave.world_mut().drop_bonds(unit, Bond::is_absence) && end(wave, unit)
}

/// Follows the end of an Absence bond. A unit with no room to come back to has left for good.
pub(super) fn end(wave: &mut Wave<'_>, unit: Entity) -> bool {
    let state = wave.world();
    let card = state.card_of(unit);
    let controller = state.entity(card).controller();
    let card_fits = card.is_none() || moving::has_room(state, wave.content(), card, controller, FIELD);
    if !card_fits || lines::room(state, wave.content(), state.side(unit)) == 0 {
        leave_for_good(wave, unit);
        return false;
    }
    if !card.is_none() {
        moving::relocate(wave, card, controller, FIELD);
    }
    let state = wave.world_mut();
    state.change(unit, |data| data.alive = true);
    let position = lines::step_in(state, unit);
    let side = state.side(unit);
    let listen = |wave: &mut Wave<'_>, host| wave.listen(wave.world().listening(host));
    statuses::with_each(wave, unit, listen);
    deaths::for_possessions(wave, unit, listen);
    wave.emit(|| GameEvent::Returned { unit, side, position });
    true
}

pub(super) fn leave_for_good(wave: &mut Wave<'_>, unit: Entity) {
    wave.emit(|| GameEvent::Left { unit });
    deaths::raise_departure(wave, unit, false);
    statuses::drop_all(wave, unit);
    outcome::check(wave);
}
