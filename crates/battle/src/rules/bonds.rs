//! Ending bonds when their time is up, or when what they hang on has gone.

use cardwave_runtime::{Entity, Name};

use super::{Wave, absence, attachments, control};
use crate::definition::DecayTime;
use crate::state::{BattleState, Bond, BondKind};
use crate::tables::names::{FIELD, RESOLVING};

/// Counts a moment for the bonds that wait for it.
pub(crate) fn age(state: &mut BattleState, moment: DecayTime) {
    for bond in &mut state.bonds {
        if let Some((_, left)) = bond.term.until.as_mut().filter(|(until, _)| *until == moment) {
            *left = left.saturating_sub(1);
        }
    }
}

/// Has some bonds end when the present action is followed up.
pub(super) fn cut_short(state: &mut BattleState, is_cut: impl Fn(&Bond) -> bool) {
    for bond in state.bonds.iter_mut().filter(|bond| is_cut(bond)) {
        bond.term.until = Some((DecayTime::TurnEnd, 0));
    }
}

/// Ends each bond that is over. That can end others.
pub(super) fn follow(wave: &mut Wave<'_>) {
    loop {
        let state = wave.world();
        let work = state.bonds.len() as u64;
        let Some(place) = state.bonds.iter().position(|bond| is_over(state, bond)) else { return };
        if wave.charge(work).is_err() {
            return;
        }
        let bond = wave.world_mut().bonds.remove(place);
        let is_there = !has_gone(wave.world(), bond.subject);
        match bond.kind {
            BondKind::Absence { as_new, .. } => absence::end(wave, bond.subject, as_new),
            BondKind::Control { origin, .. } if is_there => control::give_back(wave, bond.subject, origin),
            BondKind::Timed => _ = super::statuses::set_stacks(wave, bond.subject, 0),
            BondKind::Attachment { falls_to, .. } if is_there => {
                attachments::fall_off(wave, bond.subject, falls_to)
            }
            _ => {}
        }
    }
}

fn has_gone(state: &BattleState, entity: Entity) -> bool {
    !state.entity(entity).alive && !state.is_away(entity)
}

fn is_over(state: &BattleState, bond: &Bond) -> bool {
    let is_gone = |entity| has_gone(state, entity);
    let has_left = |(anchor, moves)| !state.entity(anchor).alive || state.entity(anchor).moves != moves;
    let has_run_out =
        || bond.term.until.is_some_and(|(_, left)| left <= 0) || bond.term.anchor.is_some_and(has_left);
    match bond.kind {
        BondKind::Absence { .. } => has_run_out(),
        BondKind::Grant { .. } => !state.entity(bond.subject).alive,
        BondKind::Attachment { bearer, .. } => is_gone(bond.subject) || is_gone(bearer) || has_run_out(),
        BondKind::Control { .. } | BondKind::Timed => is_gone(bond.subject) || has_run_out(),
        BondKind::Ownership { .. } => is_gone(bond.subject),
    }
}

/// What lasts while a played card stays goes on as that card takes its place in the field.
fn follow_into_play(state: &mut BattleState, card: Entity) {
    let moves = state.entity(card).moves;
    for bond in &mut state.bonds {
        if bond.term.anchor == Some((card, moves.wrapping_sub(1))) {
            bond.term.anchor = Some((card, moves));
        }
    }
}

/// Ends the bonds that a card's move breaks.
#[cold]
pub(super) fn card_moved(wave: &mut Wave<'_>, card: Entity, changes_hands: bool, from: Name, to: Name) {
    if to != from {
        attachments::detach(wave, card);
    }
    let state = wave.world_mut();
    if (from, to) == (RESOLVING, FIELD) {
        follow_into_play(state, card);
    }
    let is_home = state.entity(card).controller() == state.owner_of(card);
    if changes_hands || (is_home && ![FIELD, RESOLVING, from].contains(&to)) {
        control::make_own(state, card);
    }
    loop {
        let Some(unit) = wave.world().absentees(card).next() else { return };
        wave.world_mut().drop_bonds(unit, Bond::is_absence);
        absence::leave_for_good(wave, unit);
    }
}
