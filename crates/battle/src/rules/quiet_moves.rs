//! Moving cards when nothing could react. They go in one stroke, and end just as they would one at a time.

use cardwave_runtime::{Entity, Name, rarely};

use super::Wave;
use crate::state::signal::Signal;
use crate::state::{BattleState, GameEvent, Tally};
use crate::tables::names::{DISCARD, FIELD, HAND, REMOVED};

/// How full a zone may get by moves from another that nothing hears of. 0 if something would.
#[inline(always)]
pub(crate) fn capacity(wave: &mut Wave<'_>, (from, to): (Name, Name)) -> usize {
    use Signal::*;
    // One test of a few bits rules out most battles, before zones are compared.
    let signals = [BeforeMove, ZoneLeft, ZoneEntered, ZoneEmptied, Drawn, ModifyMaxHp, GrantStatus];
    if (wave.is_any_heard(signals.map(Signal::channel)) && is_heard(wave.reborrow(), from, to))
        || wave.world().turn.has_auras
        || !wave.world().dying.is_empty()
        || from == FIELD
    {
        return rarely(0);
    }
    wave.content().zones.get(to.index()).map_or(0, |zone| zone.quiet_capacity)
}

#[inline(never)]
fn is_heard(wave: Wave<'_>, from: Name, to: Name) -> bool {
    use Signal::*;
    wave.is_any_heard([ModifyMaxHp, GrantStatus].map(Signal::channel))
        || wave.is_heard_on(ZoneLeft.channel(), from)
        || wave.is_heard_on(ZoneEmptied.channel(), from)
        || wave.is_heard_on(ZoneEntered.channel(), to)
        || wave.is_heard_on(BeforeMove.channel(), to)
        || (to == HAND && wave.is_heard_on(Drawn.channel(), to))
}

/// Moves up to `most` cards from the top of a unit's zone, until the other has its [`capacity`]. Returns how many.
#[inline(always)]
pub(crate) fn move_top(
    wave: &mut Wave<'_>,
    unit: Entity,
    zones: (Name, Name),
    (most, capacity): (usize, usize),
    drawn: bool,
) -> usize {
    if wave.is_watched() {
        emit_moves(&mut wave.reborrow(), unit, zones, most, capacity);
    }
    let state = wave.world_mut();
    let place = state.entity(unit).unit;
    let count = state.transfer(place, zones, most, capacity);
    add_to_tally(state, place, tally_of(zones, drawn), count);
    count
}

/// Moves one card to another zone of its owner. False, with nothing done, if that would not be quiet.
#[inline(always)]
pub(crate) fn move_one(wave: &mut Wave<'_>, card: Entity, controller: Entity, zones: (Name, Name)) -> bool {
    let capacity = capacity(wave, zones);
    let state = wave.world_mut();
    let place = state.entity(controller).unit;
    if !state.transfer_card(place, zones, card, capacity) {
        return false;
    }
    if wave.is_watched() {
        std::hint::cold_path();
        super::moving::report_move(&mut wave.reborrow(), card, (controller, zones.0));
    }
    add_to_tally(wave.world_mut(), place, tally_of(zones, false), 1);
    true
}

#[inline(always)]
fn add_to_tally(state: &mut BattleState, unit: u32, tally: Option<Tally>, count: usize) {
    if let Some(tally) = tally
        && let Some(unit) = state.units.get_mut(unit as usize)
    {
        unit.tallies.add_each(tally, count);
    }
}

/// The same for a card that has just been made, and is in no zone yet.
#[inline(always)]
pub(crate) fn bring_in(wave: &mut Wave<'_>, card: Entity, owner: Entity, to: Name) -> bool {
    let zones = (Name::NONE, to);
    let has_room = match capacity(wave, zones) {
        usize::MAX => true,
        capacity => wave.world().pile(owner, to).len() < capacity,
    };
    let is_quiet = has_room && tally_of(zones, false).is_none();
    if !is_quiet || !wave.world_mut().add_card(owner, to, card) {
        return false;
    }
    if wave.is_watched() {
        super::moving::report_move(wave, card, (owner, Name::NONE));
    }
    true
}

/// What a move counts as in its unit's history.
#[inline(always)]
pub(super) fn tally_of(zones: (Name, Name), drawn: bool) -> Option<Tally> {
    match zones {
        (_, HAND) if drawn => Some(Tally::Drawn),
        (HAND, DISCARD) => Some(Tally::Discarded),
        (_, REMOVED) => Some(Tally::Removed),
        _ => None,
    }
}

/// Call it before they move.
#[cold]
fn emit_moves(wave: &mut Wave<'_>, unit: Entity, (from, to): (Name, Name), most: usize, capacity: usize) {
    let tables = wave.content();
    let count = if from == to { 0 } else { most.min(wave.world().pile(unit, from).len()) };
    let name = |zone| Some(tables.zone_name(zone).to_owned());
    for (place, old_place) in (wave.world().pile(unit, to).len()..capacity).zip(0..count) {
        let card = wave.world().pile(unit, from)[old_place];
        wave.emit(|| GameEvent::CardMoved {
            card,
            from: name(from),
            to: name(to),
            from_unit: unit,
            unit,
            place: Some(place),
        });
    }
}
