//! Damage that waits, so that several blows land at the same moment.

use super::{Wave, pending};
use crate::state::{ActionKind, BattleState, PendingAction};

/// The batch that Damage adds to now, if any.
pub(crate) fn open_batch(state: &BattleState) -> Option<u32> {
    state.pending.iter().rfind(|head| head.action_kind == ActionKind::Gathering).map(|head| head.batch)
}

/// Starts a batch, and returns it.
pub(crate) fn open(state: &mut BattleState) -> u32 {
    let head = PendingAction::new(ActionKind::Gathering, Default::default(), Default::default(), 0);
    state.add_pending(PendingAction { cancelled: true, ..head })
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
    // It stays, cancelled, since a trace knows the blows by their places.
    state.pending[head].action_kind = ActionKind::Heal;
    pending::offer_batch(wave, batch);
}
