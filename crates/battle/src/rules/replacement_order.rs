//! Letting the affected player say which of several replacements goes next, under `PlayersOrderReplacements`.
//!
//! Only a node can ask. So an action with rivals is marked as disputed and offered to the first of them, whose Before
//! node gives that turn back, asks, and passes the action to the one that is picked.

use cardwave_runtime::{Contender, Context, Entity, Halt, List, World};

use super::Wave;
use crate::state::{BattleState, PendingAction, Side};

/// As [`Wave::offer`], but rivals do not go by age. True if the action is to be offered again.
pub(super) fn offer(wave: &mut Wave<'_>, action: &PendingAction, context: &mut Context) -> bool {
    // A question that waited behind another path would bar that path from the replacements that have had their turn.
    if wave.has_split() && has_contender_in_sight(wave, action, context) {
        wave.after_pauses();
        return true;
    }
    BattleState::complete_event(wave, action.action_kind.signal().channel(), context);
    wave.reusing(|wave, rivals| {
        list_rivals(wave, action, context, rivals);
        let Some(&first) = rivals.first() else {
            wave.close_offer(action.ticket);
            return false;
        };
        set_disputed(wave, action.ticket, rivals.len() > 1);
        wave.offer_to(action.ticket, first, context);
        true
    })
}

/// Takes back the present run's turn, and lists the units, cards and statuses that the player picks among.
pub(crate) fn open_dispute(wave: &mut Wave<'_>, action: &PendingAction) -> Result<List, Halt> {
    wave.withdraw_offer(action.ticket);
    let context = wave.context();
    wave.reusing(|wave, rivals| {
        list_rivals(wave, action, &context, rivals);
        wave.query(|eval| eval.list_of(rivals.iter().map(Contender::host)))
    })
}

/// If what was picked no longer applies, nothing runs, and the action is offered afresh.
pub(crate) fn settle_dispute(wave: &mut Wave<'_>, action: &PendingAction, picked: Entity) {
    set_disputed(wave, action.ticket, false);
    let context = wave.context();
    let channel = action.action_kind.signal().channel();
    let about = action.about(wave.world());
    let winner = wave.contenders(channel, about, &context).find(|contender| contender.host() == picked);
    if let Some(winner) = winner {
        wave.offer_to(action.ticket, winner, &context);
    }
}

/// A hidden card must not show itself by changing the order of events.
fn has_contender_in_sight(wave: &mut Wave<'_>, action: &PendingAction, context: &Context) -> bool {
    let about = action.about(wave.world());
    let contenders = Vec::from_iter(wave.contenders(action.action_kind.signal().channel(), about, context));
    contenders.iter().any(|contender| !wave.world().is_secret(wave.content(), contender.host()))
}

fn set_disputed(wave: &mut Wave<'_>, ticket: u32, is_disputed: bool) {
    if let Some(action) = wave.world_mut().pending_mut(ticket) {
        action.is_disputed = is_disputed;
    }
}

/// Those that may go next: one for each host in plain sight at the highest priority, or else a single one.
fn list_rivals(wave: &mut Wave<'_>, action: &PendingAction, context: &Context, rivals: &mut Vec<Contender>) {
    let about = action.about(wave.world());
    rivals.clear();
    rivals.extend(wave.contenders(action.action_kind.signal().channel(), about, context));
    let Some(&first) = rivals.first() else { return };
    rivals.retain(|rival| rival.priority() == first.priority());
    // One in the rules has no host to offer, so it goes first.
    if let Some(&rule) = rivals.iter().find(|rival| rival.host().is_none()) {
        rivals.clear();
        rivals.push(rule);
        return;
    }
    // A question that named a hidden card, or was asked because of one, would give it away.
    rivals.retain(|rival| !wave.world().is_secret(wave.content(), rival.host()));
    rivals.dedup_by_key(|rival| rival.host());
    if rivals.is_empty() {
        rivals.push(first);
    }
    // Nobody plays a side of monsters.
    let state = wave.world();
    let side = state.side(action.subject());
    if side == Side::Enemy && !state.is_vital(state.leader(side)) {
        rivals.truncate(1);
    }
}
