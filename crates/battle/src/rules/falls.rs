//! Cards that leave play because they were destroyed, or their unit or bearer has gone.

use cardwave_runtime::{Entity, Name};

use super::abilities::causes;
use super::arrivals::Arrivals;
use super::{Task, Wave, moving, pending, units};
use crate::definition::Ruling;
use crate::state::{BattleState, BondKind, MoveMode, PendingAction};
use crate::tables::names::{DISCARD, FIELD};

/// Call before a unit's going is announced. An offered move is a job, and must come before the triggers that look for
/// the card. Attachments stay attached for now, to hear of the going.
#[inline(always)]
pub(super) fn before_triggers(wave: &mut Wave<'_>, unit: Entity) {
    if are_offered(wave) {
        drop_card(wave, unit);
        drop_attachments(wave, unit);
    }
}

/// Call it once that has been done for all who go together.
#[inline(always)]
pub(super) fn finish_offering(wave: &mut Wave<'_>) {
    if are_offered(wave) && wave.content().follows(Ruling::CardsMoveTogether) {
        wave.then(Task::AnnounceMoves);
    }
}

fn mode(wave: &Wave<'_>) -> MoveMode {
    MoveMode { together: wave.content().follows(Ruling::CardsMoveTogether), ..MoveMode::PLAIN }
}

/// Offers a destroyed card's move to its owner's discard pile, in a batch that the first card starts.
/// Follow the last with [`Task::DiscardDestroyed`].
pub(crate) fn discard_destroyed(wave: &mut Wave<'_>, card: Entity, batch: &mut Option<u32>) {
    if wave.world().entity(card).zone == DISCARD {
        return;
    }
    causes::note_destroyed(wave, card);
    let state = wave.world();
    let discarding = moving::pending_move(state, card, state.home_of(card, DISCARD), DISCARD, mode(wave));
    let ticket = wave.world_mut().add_to_batch(discarding, batch);
    wave.then(Task::Replace(ticket));
}

/// Carries those out. Unlike a fall each can be cancelled, since its card has a place to stay.
pub(super) fn complete_discarding(wave: &mut Wave<'_>, batch: u32) {
    while let Some(place) = wave.world().batch(batch).next() {
        let card = wave.world().pending[place].card;
        if moving::complete(wave, batch).is_none() {
            causes::forget_card(wave.world_mut(), card);
        }
    }
    Arrivals::finish(wave);
    units::after_action(wave);
}

/// Call after that announcement. A move that nothing can replace is made now.
#[inline(always)]
pub(super) fn after_triggers(wave: &mut Wave<'_>, unit: Entity) {
    if !are_offered(wave) {
        drop_card(wave, unit);
    }
}

#[inline(always)]
fn drop_card(wave: &mut Wave<'_>, unit: Entity) {
    let card = wave.world().card_of(unit);
    if !card.is_none() && wave.world().entity(card).zone == FIELD {
        fall(wave, card, DISCARD);
    }
}

fn drop_attachments(wave: &mut Wave<'_>, unit: Entity) {
    for place in 0..wave.world().bonds.len() {
        let bond = wave.world().bonds[place];
        if let BondKind::Attachment { bearer, falls_to } = bond.kind
            && bearer == unit
            && has_somewhere_to_fall(wave.world(), bond.subject, falls_to)
        {
            fall(wave, bond.subject, falls_to);
        }
    }
}

pub(super) fn has_somewhere_to_fall(state: &BattleState, card: Entity, falls_to: Name) -> bool {
    !falls_to.is_none() && falls_to != state.entity(card).zone
}

/// Whether a replacement may step in when a card falls. If that hung on there being one, the order of events would
/// give a hidden card away.
#[inline]
fn are_offered(wave: &Wave<'_>) -> bool {
    wave.content().follows(Ruling::AnyMoveCanBeReplaced) && !wave.world().turn.is_by_hand
}

/// Sends a card to its owner's zone, because the unit or bearer that kept it in play has gone.
pub(super) fn fall(wave: &mut Wave<'_>, card: Entity, to: Name) {
    let home = wave.world().home_of(card, to);
    if !are_offered(wave) {
        moving::put(wave, card, home, to, MoveMode::PLAIN);
        return;
    }
    let falling = moving::pending_move(wave.world(), card, home, to, mode(wave));
    let ticket = wave.world_mut().add_pending(falling);
    // Several may fall in one step, and a replacement takes one action at a time.
    wave.then(Task::OfferFall(ticket));
    wave.then(Task::Fall(ticket));
}

/// Whether a card has not moved since its fall was noted, and nothing has taken it up again.
fn is_still_falling(state: &BattleState, fall: &PendingAction) -> bool {
    let is_held =
        [state.summon_of(fall.card), state.bearer_of(fall.card)].iter().any(|&by| state.entity(by).alive);
    !fall.is_overtaken(state) && !is_held
}

/// A card may be noted twice, as that of two units is. Only the first of its falls is offered.
pub(super) fn offer(wave: &mut Wave<'_>, ticket: u32) {
    let Some(&mut fall) = wave.world_mut().pending_mut(ticket) else { return };
    if is_still_falling(wave.world(), &fall) {
        pending::offer(wave, ticket);
    }
}

/// Carries out an offered fall. A card that has gone nowhere is discarded, since nothing keeps it in play.
pub(super) fn complete(wave: &mut Wave<'_>, ticket: u32) {
    let Some(fall) = wave.world_mut().take_pending(ticket) else { return };
    let mode = mode(wave);
    if !is_still_falling(wave.world(), &fall) {
        causes::forget_card(wave.world_mut(), fall.card);
    } else if !fall.cancelled {
        moving::put(wave, fall.card, fall.target, fall.name, mode);
    }
    if is_still_falling(wave.world(), &fall) {
        moving::put(wave, fall.card, wave.world().home_of(fall.card, DISCARD), DISCARD, mode);
    }
    units::after_action(wave);
}
