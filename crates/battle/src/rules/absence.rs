//! Units and cards that sit out of play. The cards wait in `removed`.

use cardwave_runtime::{Entity, Halt, List, Name};

use super::subjects::for_living;
use super::{
    Task, Wave, bonds, control, deaths, last_known, lines, moving, outcome, past, renewal, reshaping,
    statuses, units,
};
use crate::definition::{DefinitionKind, Ruling};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, Bond, BondKind, Deed, GameEvent, Mark, MoveMode, Term};
use crate::tables::names::{FIELD, REMOVED};

/// False for a unit that is vital or dying, and for what is not there. A card that has a unit goes with it.
pub(crate) fn sit_out(wave: &mut Wave<'_>, subject: Entity, term: Term, as_new: bool) -> bool {
    let state = wave.world();
    let data = *state.entity(subject);
    match state.summon_of(subject) {
        _ if data.kind != DefinitionKind::Card => send_away(wave, subject, term, as_new),
        Entity::NONE => {
            data.zone != REMOVED && control::take(wave, subject, data.controller(), REMOVED, term)
        }
        unit => send_away(wave, unit, term, as_new),
    }
}

/// Offers Before Move the cards that would go, all at once. Gives their batch, if anything may step in.
pub(crate) fn offer(wave: &mut Wave<'_>, subjects: List, as_new: bool) -> Result<Option<u32>, Halt> {
    let mut batch = None;
    if !wave.is_heard(Signal::BeforeMove.channel()) {
        return Ok(None);
    }
    for_living(wave, subjects, |wave, subject| {
        wave.charge(wave.world().pending.len() as u64)?;
        let state = wave.world_mut();
        let card = state.context_of(subject).card;
        // A unit and its card may both be listed.
        let is_offered = state.pending.iter().any(|it| Some(it.batch) == batch && it.card == card);
        let data = *state.entity(card);
        // A unit that will come back as it was does not leave, as far as others can tell.
        let unit = state.summon_of(card);
        let is_seen_to_go = unit.is_none() || (as_new && can_sit_out(state, unit));
        if is_seen_to_go && !is_offered && data.alive && data.zone != REMOVED {
            let going =
                moving::pending_move(state, card, state.home_of(card, REMOVED), REMOVED, MoveMode::PLAIN);
            let ticket = state.add_to_batch(going, &mut batch);
            wave.then(Task::Replace(ticket));
        }
        Ok(())
    })?;
    Ok(batch)
}

/// Those of `subjects` whose cards the replacements have left alone. The others stay, or go where they were sent.
pub(crate) fn after_offer(wave: &mut Wave<'_>, subjects: List, batch: u32) -> Result<List, Halt> {
    wave.reusing(|wave, spared: &mut Vec<Entity>| {
        spared.clear();
        while let Some(place) = wave.world().batch(batch).next() {
            let state = wave.world();
            let going = state.pending[place];
            let is_stopped = going.cancelled || going.is_overtaken(state);
            let is_redirected = going.name != REMOVED;
            if is_stopped || is_redirected {
                spared.push(going.card);
                moving::complete(wave, batch);
            } else {
                wave.world_mut().take_pending(batch);
            }
        }
        spared.sort_unstable();
        wave.query(|eval| {
            eval.filter(subjects, |eval, it: Entity| {
                spared.binary_search(&eval.world().context_of(it).card).is_err()
            })
        })
    })
}

fn can_sit_out(state: &BattleState, unit: Entity) -> bool {
    // A Before Death node may still send it away, which saves it.
    let is_doomed = state.is_down(unit) && state.entity(unit).mark != Mark::DeathPending;
    state.is_living(unit, DefinitionKind::Unit) && !state.is_vital(unit) && !is_doomed
}

fn send_away(wave: &mut Wave<'_>, unit: Entity, term: Term, as_new: bool) -> bool {
    let state = wave.world();
    if !can_sit_out(state, unit) {
        return false;
    }
    let card = state.card_of(unit);
    if as_new {
        last_known::remember(wave, unit);
    }
    let state = wave.world_mut();
    let whereabouts = state.whereabouts(unit);
    if let Some(unit) = state.unit_mut(unit) {
        unit.last_seen = whereabouts;
        unit.hp = unit.hp.max(1);
    }
    deaths::remove_from_line(state, unit);
    state.add_bond(BondKind::Absence { card, as_new }, unit, term);
    wave.emit(|| GameEvent::SatOut { unit });
    if as_new {
        let is_borrowed = |bond: &Bond| bond.is_control() && [unit, card].contains(&bond.subject);
        bonds::cut_short(wave.world_mut(), |bond| bond.bearer() == Some(unit) || is_borrowed(bond));
        deaths::raise_departure(wave, unit, None);
    }
    statuses::with_each(wave, unit, deaths::stop_listening);
    deaths::for_possessions(wave, unit, deaths::stop_listening);
    wave.note_deaths();
    if as_new {
        renewal::lose_track_of(wave, unit);
    }
    if !card.is_none() && wave.world().summon_of(card).is_none() {
        moving::relocate(wave, card, whereabouts.controller, REMOVED);
    }
    true
}

/// Ends the absence of a unit or card early, once the present action is followed up.
pub(crate) fn bring_back(wave: &mut Wave<'_>, subject: Entity) {
    let is_removed = wave.world().entity(subject).zone == REMOVED;
    bonds::cut_short(wave.world_mut(), |bond| match bond.kind {
        BondKind::Absence { card, .. } => [bond.subject, card].contains(&subject) && !subject.is_none(),
        BondKind::Control { origin, .. } => bond.subject == subject && is_removed && origin.is_some(),
        _ => false,
    });
}

/// Follows the end of an Absence bond. A unit with no room to come back to has left for good.
pub(super) fn end(wave: &mut Wave<'_>, unit: Entity, as_new: bool) {
    let state = wave.world();
    let card = state.card_of(unit);
    let controller = state.entity(card).controller();
    let card_fits = card.is_none() || moving::has_room(state, wave.content(), card, controller, FIELD);
    if !card_fits || lines::room(state, wave.content(), state.side(unit)) == 0 {
        return leave_for_good(wave, unit);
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
    if as_new {
        arrive_afresh(wave, unit, card);
    }
}

fn arrive_afresh(wave: &mut Wave<'_>, unit: Entity, card: Entity) {
    if wave.content().follows_either(Ruling::NewObjects, Ruling::BecomesEndsAuras) {
        wave.world_mut().note_arrival(card);
        wave.world_mut().note_arrival(unit);
    }
    // At the limit on entities it keeps what statuses it got, and the wave's next step meets that limit too.
    if reshaping::transform(wave, unit, wave.world().entity(unit).graph, Name::NONE, false).is_ok() {
        past::note(wave, Deed::Summoned, unit);
        units::announce_arrival(wave, unit);
        wave.raise(Signal::Summoned.channel(), [unit, Entity::NONE], || context(unit, unit, card, ()));
    }
}

pub(super) fn leave_for_good(wave: &mut Wave<'_>, unit: Entity) {
    wave.emit(|| GameEvent::Left { unit });
    deaths::raise_departure(wave, unit, None);
    statuses::drop_all(wave, unit);
    outcome::check(wave);
}
