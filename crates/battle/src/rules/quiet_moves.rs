//! Moving cards when nothing could react. They go in one stroke, and end just as they would one at a time.

use cardwave_runtime::{Entity, Name};

use super::Wave;
use crate::state::signal::Signal;
use crate::state::{GameEvent, Tally};
use crate::tables::names::{DISCARD, FIELD, HAND, REMOVED};

/// How many cards can go from one zone of a unit to another with nothing to hear of it and no overflow.
#[inline(always)]
pub(crate) fn room(wave: &Wave<'_>, unit: Entity, (from, to): (Name, Name)) -> usize {
    use Signal::*;
    let state = wave.world();
    // One test of a few bits rules out most battles, before zones are compared.
    let signals = [BeforeMove, ZoneLeft, ZoneEntered, ZoneEmptied, Drawn, ModifyMaxHp, GrantStatus];
    if (wave.is_any_heard(signals.map(Signal::channel)) && is_heard(wave, from, to))
        || state.turn.has_auras
        || !state.dying.is_empty()
        || from == to
        || from == FIELD
    {
        return 0;
    }
    match wave.content().zones.get(to.index()).map_or(0, |zone| zone.quiet_capacity) {
        usize::MAX => usize::MAX,
        capacity => capacity.saturating_sub(state.pile(unit, to).len()),
    }
}

#[inline(never)]
fn is_heard(wave: &Wave<'_>, from: Name, to: Name) -> bool {
    use Signal::*;
    wave.is_any_heard([ModifyMaxHp, GrantStatus].map(Signal::channel))
        || wave.is_heard_on(ZoneLeft.channel(), from)
        || wave.is_heard_on(ZoneEmptied.channel(), from)
        || wave.is_heard_on(ZoneEntered.channel(), to)
        || wave.is_heard_on(BeforeMove.channel(), to)
        || (to == HAND && wave.is_heard_on(Drawn.channel(), to))
}

/// Moves `count` cards from `first` on, for which there is [`room`].
#[inline(always)]
pub(crate) fn move_many(
    wave: &mut Wave<'_>,
    unit: Entity,
    zones: (Name, Name),
    first: usize,
    count: usize,
    drawn: bool,
) {
    if count == 0 {
        return;
    }
    if wave.is_watched() {
        emit_moves(wave, unit, zones, first..first + count);
    }
    let state = wave.world_mut();
    state.transfer(unit, zones, first, count);
    if let Some(tally) = tally_of(zones, drawn)
        && let Some(unit) = state.unit_mut(unit)
    {
        unit.tallies.add_each(tally, count);
    }
}

/// Moves one card to another zone of its owner. False, with nothing done, if that would not be quiet.
#[inline(always)]
pub(crate) fn move_one(wave: &mut Wave<'_>, card: Entity, controller: Entity, zones: (Name, Name)) -> bool {
    if room(wave, controller, zones) == 0 || !wave.world_mut().transfer_card(controller, zones, card) {
        return false;
    }
    if wave.is_watched() {
        super::moving::report_move(wave, card, (controller, zones.0));
    }
    if let Some(tally) = tally_of(zones, false)
        && let Some(unit) = wave.world_mut().unit_mut(controller)
    {
        unit.tallies.add_each(tally, 1);
    }
    true
}

/// The same for a card that has just been made, and is in no zone yet.
#[inline(always)]
pub(crate) fn bring_in(wave: &mut Wave<'_>, card: Entity, owner: Entity, to: Name) -> bool {
    let zones = (Name::NONE, to);
    let is_quiet = tally_of(zones, false).is_none() && room(wave, owner, zones) > 0;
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
fn emit_moves(wave: &mut Wave<'_>, unit: Entity, (from, to): (Name, Name), places: std::ops::Range<usize>) {
    let tables = wave.content();
    let name = |zone| Some(tables.zone_name(zone).to_owned());
    for (place, old_place) in (wave.world().pile(unit, to).len()..).zip(places) {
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
