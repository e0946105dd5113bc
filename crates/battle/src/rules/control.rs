//! Taking control of a unit or card, and giving it back. A unit and its card go together.

use cardwave_runtime::{Entity, Name};

use super::lines::{self, Placement};
use super::{Wave, deaths, moving, outcome};
use crate::definition::DefinitionKind;
use crate::state::{BattleState, Bond, BondKind, MoveMode, Side, Term};
use crate::tables::names::DISCARD;

/// Takes control of a unit or card. A unit and its card go together.
///
/// `zone` is for a card that no unit stands for; none keeps it in a zone of the same
/// name. False, with nothing changed, if it is vital, sits out, or has no room.
pub(crate) fn take(wave: &mut Wave<'_>, target: Entity, taker: Entity, zone: Name, term: Term) -> bool {
    let state = wave.world();
    let card = state.card_of(target);
    let subject = if card.is_none() { target } else { card };
    let owner = state.owner_of(subject);
    let from = state.entity(subject).zone;
    if state.absentees(subject).next().is_some() || !hand_over(wave, subject, taker, zone) {
        return false;
    }
    let now = wave.world().entity(subject);
    let origin = (now.zone != from).then_some((from, now.moves));
    record(wave.world_mut(), subject, owner, BondKind::Control { taker, origin }, term);
    true
}

/// Notes that someone has come to control what `owner` owns.
pub(super) fn record(state: &mut BattleState, subject: Entity, owner: Entity, control: BondKind, term: Term) {
    if term == Term::default() {
        state.drop_bonds(subject, Bond::is_control);
    }
    if !state.bonds_of(subject).any(Bond::is_ownership) {
        state.add_bond(BondKind::Ownership { owner }, subject, Term::default());
    }
    state.add_bond(control, subject, term);
}

/// Makes a borrowed card its controller's own.
pub(crate) fn make_own(state: &mut BattleState, card: Entity) {
    state.drop_bonds(card, |bond| bond.is_control() || bond.is_ownership());
}

/// Gives a card, a token, or the card that a unit stands for, a new owner.
pub(crate) fn set_owner(state: &mut BattleState, target: Entity, owner: Entity) {
    let card = state.card_of(target);
    let subject = if card.is_none() { target } else { card };
    state.drop_bonds(subject, Bond::is_ownership);
    state.add_bond(BondKind::Ownership { owner }, subject, Term::default());
}

/// Follows the end of one Control bond. What has no room where it returns is lost.
pub(super) fn give_back(wave: &mut Wave<'_>, subject: Entity, origin: Option<(Name, u32)>) {
    let state = wave.world();
    let still_taken = state.taker_of(subject);
    let controller = still_taken.unwrap_or_else(|| state.owner_of(subject));
    let token_side = state
        .unit(subject)
        .filter(|_| still_taken.is_none() && !state.is_vital(controller))
        .map(|unit| unit.first_side);
    let side = token_side.unwrap_or(state.side(controller));
    // A card that has moved on since it was taken stays in a zone of that name.
    let zone = origin
        .filter(|&(_, moves)| moves == state.entity(subject).moves)
        .map_or(Name::NONE, |(zone, _)| zone);

    if state.absentees(subject).next().is_some() {
        hand_over_absentees(wave, subject, controller, side);
    } else if state.unit(subject).is_some() {
        if !cross_over(wave, subject, side) {
            deaths::kill(wave.world_mut(), subject, Entity::NONE, Entity::NONE);
        }
        return;
    } else if !hand_over(wave, subject, controller, zone) {
        return lose(wave, subject);
    }
    if still_taken.is_none() && wave.world().unit(subject).is_none() {
        make_own(wave.world_mut(), subject);
    }
}

fn lose(wave: &mut Wave<'_>, card: Entity) {
    if wave.world().summon_of(card).is_none() {
        moving::put(wave, card, wave.world().owner_of(card), DISCARD, MoveMode::PLAIN);
    }
    for nth in 0.. {
        let Some(unit) = wave.world().summons_of(card).nth(nth) else { break };
        deaths::kill(wave.world_mut(), unit, Entity::NONE, Entity::NONE);
    }
}

/// They need no room until they come back.
fn hand_over_absentees(wave: &mut Wave<'_>, subject: Entity, controller: Entity, side: Side) {
    for nth in 0.. {
        let Some(id) = wave.world().absentees(subject).nth(nth) else { break };
        lines::change_side(wave.world_mut(), id, side);
        if let Some(unit) = wave.world_mut().unit_mut(id).filter(|unit| !unit.card.is_none()) {
            unit.last_seen.controller = controller;
        }
    }
    if wave.world().unit(subject).is_none() {
        moving::relocate(wave, subject, controller, wave.world().entity(subject).zone);
        follow_card(wave, subject);
    }
    outcome::check(wave);
}

fn hand_over(wave: &mut Wave<'_>, subject: Entity, taker: Entity, zone: Name) -> bool {
    let state = wave.world();
    let data = *state.entity(subject);
    let side = state.side(taker);
    match data.kind {
        _ if !data.alive || !state.is_living(taker, DefinitionKind::Unit) => false,
        DefinitionKind::Unit => cross_over(wave, subject, side),
        DefinitionKind::Card => {
            let zone = if zone.is_none() || !state.summon_of(subject).is_none() { data.zone } else { zone };
            if !moving::has_room(state, wave.content(), subject, taker, zone)
                || !may_follow(wave, subject, side)
            {
                return false;
            }
            if zone != data.zone {
                return moving::put(wave, subject, taker, zone, MoveMode::PLAIN);
            }
            moving::relocate(wave, subject, taker, zone);
            follow_card(wave, subject);
            true
        }
        _ => false,
    }
}

/// Whether all the units that stand for a card can be on a side.
pub(super) fn may_follow(wave: &Wave<'_>, card: Entity, side: Side) -> bool {
    let state = wave.world();
    let crossing = || state.summons_of(card).filter(|&unit| state.side(unit) != side);
    crossing().all(|unit| !state.is_vital(unit))
        && crossing().count() <= lines::room(state, wave.content(), side)
}

/// Brings the units that stand for a card to its side.
pub(super) fn follow_card(wave: &mut Wave<'_>, card: Entity) {
    let side = wave.world().side(card);
    loop {
        let state = wave.world();
        let Some(unit) = state.summons_of(card).find(|&unit| state.side(unit) != side) else { return };
        lines::move_unit(wave, unit, side, Placement::End);
    }
}

/// Brings a token to the end of a side's line, unless it is on that side already. False if it cannot go.
fn cross_over(wave: &mut Wave<'_>, unit: Entity, side: Side) -> bool {
    let state = wave.world();
    if state.side(unit) == side {
        return true;
    }
    let may_cross = !state.is_vital(unit) && lines::room(state, wave.content(), side) > 0;
    if may_cross {
        lines::move_unit(wave, unit, side, Placement::End);
    }
    may_cross
}
