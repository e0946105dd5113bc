//! Taking control of a unit or card, and giving it back. A unit and its card go together.

use cardwave_runtime::{Entity, Name};

use super::lines::{self, Placement};
use super::{Wave, deaths, moving};
use crate::definition::DefinitionKind;
use crate::state::{BattleState, MoveMode, Side, Term, TieKind};
use crate::tables::names::DISCARD;

/// `zone` is for a card that no unit stands for; none keeps it in a zone of the same name.
/// False, with nothing changed, if it is vital or there is no room for it.
pub(crate) fn take(wave: &mut Wave<'_>, target: Entity, taker: Entity, zone: Name, term: Term) -> bool {
    let state = wave.world();
    let card = state.card_of(target);
    let subject = if card.is_none() { target } else { card };
    let owner = state.owner_of(subject);
    if !hand_over(wave, subject, taker, zone) {
        return false;
    }
    record(wave.world_mut(), subject, owner, taker, term);
    true
}

/// Notes that `taker` has come to control what `owner` owns.
pub(super) fn record(state: &mut BattleState, subject: Entity, owner: Entity, taker: Entity, term: Term) {
    if term == Term::default() {
        state.ties.retain(|tie| tie.subject != subject || tie.kind != TieKind::Control);
    }
    if state.tie(TieKind::Ownership, subject).is_none() {
        state.add_tie(TieKind::Ownership, subject, owner, Term::default());
    }
    state.add_tie(TieKind::Control, subject, taker, term);
}

/// Follows the end of one Control tie. What has no room where it returns is lost.
pub(super) fn give_back(wave: &mut Wave<'_>, subject: Entity) {
    let state = wave.world_mut();
    let still_taken = state.tie(TieKind::Control, subject).map(|tie| tie.other);
    let controller = still_taken.unwrap_or_else(|| state.owner_of(subject));
    if let Some(unit) = state.unit(subject) {
        let side = still_taken.map_or(unit.first_side, |taker| state.side(taker));
        if !cross_over(wave, subject, side) {
            deaths::kill(wave.world_mut(), subject, Entity::NONE, Entity::NONE);
        }
    } else if !hand_over(wave, subject, controller, Name::NONE) {
        let unit = wave.world().summon_of(subject);
        if unit.is_none() {
            moving::put(wave, subject, wave.world().owner_of(subject), DISCARD, MoveMode::PLAIN);
        } else {
            deaths::kill(wave.world_mut(), unit, Entity::NONE, Entity::NONE);
        }
    } else if still_taken.is_none() {
        wave.world_mut().ties.retain(|tie| tie.subject != subject || tie.kind != TieKind::Ownership);
    }
}

fn hand_over(wave: &mut Wave<'_>, subject: Entity, taker: Entity, zone: Name) -> bool {
    let state = wave.world();
    let data = *state.entity(subject);
    let side = state.side(taker);
    match data.kind {
        _ if !data.alive || !state.is_living(taker, DefinitionKind::Unit) => false,
        DefinitionKind::Unit => cross_over(wave, subject, side),
        DefinitionKind::Card => {
            let unit = state.summon_of(subject);
            let zone = if zone.is_none() || !unit.is_none() { data.zone } else { zone };
            if !moving::has_room(state, wave.content(), subject, taker, zone) || !may_cross(wave, unit, side)
            {
                return false;
            }
            moving::relocate(wave, subject, taker, zone);
            unit.is_none() || cross_over(wave, unit, side)
        }
        _ => false,
    }
}

/// True for none.
pub(super) fn may_cross(wave: &Wave<'_>, unit: Entity, side: Side) -> bool {
    let state = wave.world();
    unit.is_none()
        || state.side(unit) == side
        || (!state.is_vital(unit) && lines::has_room(state, wave.content(), side))
}

/// Brings a unit to the end of a side's line, unless it is on that side already. False if it cannot go.
pub(super) fn cross_over(wave: &mut Wave<'_>, unit: Entity, side: Side) -> bool {
    let may = may_cross(wave, unit, side);
    if may && wave.world().side(unit) != side {
        lines::move_unit(wave, unit, side, Placement::End);
    }
    may
}
