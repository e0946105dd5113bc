//! The status that a summoned unit gets before its summon is announced.

use cardwave_runtime::{Field, Halt, List, Name};

use super::{Wave, pending, protection, statuses};
use crate::state::signal::Signal;
use crate::state::{ActionKind, PendingAction};

/// Offers it to the replacements, for each unit that is not protected. Gives the batch, unless there is nothing to give.
pub(crate) fn offer(
    wave: &mut Wave<'_>,
    units: List,
    status: Name,
    stacks: i64,
) -> Result<Option<u32>, Halt> {
    if status.is_none() || stacks == 0 {
        return Ok(None);
    }
    let source = wave.field(Field::Source);
    let draft = PendingAction::new(ActionKind::Status, source, wave.field(Field::Card), stacks);
    let mut batch = None;
    for place in 0..units.len() {
        let action = PendingAction { target: wave.item(units, place), name: status, ..draft };
        if is_unprotected(wave, &action)? {
            wave.world_mut().add_to_batch(action, &mut batch);
        }
    }
    if let Some(batch) = batch.filter(|_| wave.is_heard(Signal::BeforeStatus.channel())) {
        pending::offer_batch(wave, batch);
    }
    Ok(batch)
}

/// Gives what the replacements have left of that batch. On Status Applied does not hear of it.
pub(crate) fn give(wave: &mut Wave<'_>, batch: u32) -> Result<(), Halt> {
    while let Some(action) = wave.world_mut().take_pending(batch) {
        if !action.cancelled && wave.world().entity(action.target).alive && is_unprotected(wave, &action)? {
            statuses::add_unheard(wave, action.target, action.name, action.amount)?;
        }
    }
    Ok(())
}

fn is_unprotected(wave: &mut Wave<'_>, action: &PendingAction) -> Result<bool, Halt> {
    let harm = protection::of_action(action.action_kind);
    wave.query(|eval| protection::allows(eval, action.target, harm, Name::NONE))
}
