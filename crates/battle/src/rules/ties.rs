//! Ending ties when their time is up, or when what they hang on has gone.

use cardwave_runtime::{Entity, Name};

use super::{Wave, absence, attachments, control};
use crate::definition::DecayTime;
use crate::state::{BattleState, Tie, TieKind};
use crate::tables::names::{FIELD, RESOLVING};

/// Counts a moment for the ties that wait for it.
pub(crate) fn age(state: &mut BattleState, moment: DecayTime) {
    for tie in &mut state.ties {
        if let Some((_, left)) = tie.term.until.as_mut().filter(|(until, _)| *until == moment) {
            *left = left.saturating_sub(1);
        }
    }
}

/// Ends each tie that is over. That can end others.
pub(super) fn follow(wave: &mut Wave<'_>) {
    loop {
        let state = wave.world();
        let work = state.ties.len() as u64;
        let Some(place) = state.ties.iter().position(|tie| is_over(state, tie)) else { return };
        if wave.charge(work).is_err() {
            return;
        }
        let tie = wave.world_mut().ties.remove(place);
        let is_there = wave.world().entity(tie.subject).alive;
        match tie.kind {
            TieKind::Absence => {
                absence::end(wave, &tie);
            }
            TieKind::Control if is_there => control::give_back(wave, tie.subject),
            TieKind::Attachment(fate) if is_there => attachments::fall_off(wave, tie.subject, fate),
            _ => {}
        }
    }
}

fn is_over(state: &BattleState, tie: &Tie) -> bool {
    let has_gone = |entity| !state.entity(entity).alive && !state.is_away(entity);
    let has_left = |(anchor, moves)| !state.entity(anchor).alive || state.entity(anchor).moves != moves;
    let has_run_out =
        || tie.term.until.is_some_and(|(_, left)| left <= 0) || tie.term.anchor.is_some_and(has_left);
    match tie.kind {
        TieKind::Absence => has_run_out(),
        TieKind::Grant => !state.entity(tie.subject).alive,
        TieKind::Attachment(_) => has_gone(tie.subject) || has_gone(tie.other) || has_run_out(),
        // A unit that sits out changes sides once it is back.
        TieKind::Control if has_run_out() => {
            let is_its_absence =
                |it: &Tie| it.kind == TieKind::Absence && [it.subject, it.other].contains(&tie.subject);
            !state.ties.iter().any(is_its_absence)
        }
        TieKind::Control | TieKind::Ownership => has_gone(tie.subject),
    }
}

/// Ends the ties that a card's move breaks.
#[cold]
pub(super) fn card_moved(wave: &mut Wave<'_>, card: Entity, changes_hands: bool, from: Name, to: Name) {
    if to != from {
        attachments::detach(wave, card);
    }
    let ties = &mut wave.world_mut().ties;
    if changes_hands || ![FIELD, RESOLVING, from].contains(&to) {
        ties.retain(|tie| tie.subject != card || !matches!(tie.kind, TieKind::Control | TieKind::Ownership));
    }
    if let Some(place) = ties.iter().position(|tie| tie.kind == TieKind::Absence && tie.other == card) {
        let unit = ties.remove(place).subject;
        absence::leave_for_good(wave, unit);
    }
}
