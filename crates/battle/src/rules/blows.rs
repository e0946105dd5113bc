//! Damage that waits, so that several blows land at the same moment.

use cardwave_runtime::Entity;

use super::{Wave, pending};
use crate::state::{ActionKind, BattleState, PendingAction};

/// The id of the last link, or 0.
fn top_link(state: &BattleState) -> i64 {
    state.chain.links.last().map_or(0, |link| link.id)
}

/// Whether an action is the head of a batch that Damage can still add to. Its amount is the link that opened it.
pub(crate) fn is_open(head: &PendingAction) -> bool {
    head.action_kind == ActionKind::Gathering && !head.cancelled
}

/// The batch that Damage adds to now, if any. A link that resolves meanwhile, as in a window, is no part of it.
pub(crate) fn open_batch(state: &BattleState) -> Option<u32> {
    state.pending.iter().rfind(|head| is_open(head) && head.amount == top_link(state)).map(|head| head.batch)
}

/// Starts a batch, and returns it.
pub(crate) fn open(state: &mut BattleState) -> u32 {
    state.add_pending(PendingAction::new(ActionKind::Gathering, Entity::NONE, Entity::NONE, top_link(state)))
}

/// Moves the pending actions from this place on into the open batch.
pub(super) fn hold(state: &mut BattleState, first: usize) {
    let Some(batch) = open_batch(state) else { return };
    let end = state.batch(batch).end;
    for blow in &mut state.pending[first..] {
        blow.batch = batch;
    }
    // Other actions may be waiting in between, and a batch must lie together.
    state.pending[end..].rotate_left(first - end);
}

/// Lets no more join a batch, and offers its blows to their replacements.
pub(crate) fn close(wave: &mut Wave<'_>, batch: u32) {
    let state = wave.world_mut();
    let Some(head) = state.batch(batch).next() else { return };
    // It stays, since a trace knows the blows by their places.
    state.pending[head].cancelled = true;
    pending::offer_batch(wave, batch);
}
