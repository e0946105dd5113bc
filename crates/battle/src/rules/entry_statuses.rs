//! The status that a summoned unit arrives with.
//!
//! The unit has it from the first, so that it cannot die for want of it. Replacements then put the stacks right, before
//! the summon is announced.

use cardwave_runtime::{Entity, Field, Halt, List, Name};

use super::{Wave, pending, protection, statuses};
use crate::state::signal::Signal;
use crate::state::{ActionKind, PendingAction};

pub(super) fn give(wave: &mut Wave<'_>, unit: Entity, (status, stacks): (Name, i64)) -> Result<(), Halt> {
    if !status.is_none() && is_open_to_statuses(wave, unit)? {
        statuses::add_unheard(wave, unit, status, stacks)?;
    }
    Ok(())
}

fn is_open_to_statuses(wave: &mut Wave<'_>, unit: Entity) -> Result<bool, Halt> {
    let harm = protection::of_action(ActionKind::Status);
    wave.query(|eval| protection::allows(eval, unit, harm, Name::NONE))
}

/// Gives the batch, if any replacement may step in.
pub(crate) fn offer(
    wave: &mut Wave<'_>,
    units: List,
    (status, stacks): (Name, i64),
) -> Result<Option<u32>, Halt> {
    if status.is_none() || stacks == 0 || !wave.is_heard(Signal::BeforeStatus.channel()) {
        return Ok(None);
    }
    let draft =
        PendingAction::new(ActionKind::Status, wave.field(Field::Source), wave.field(Field::Card), stacks);
    let mut batch = None;
    for place in 0..units.len() {
        let target = wave.item(units, place);
        if is_open_to_statuses(wave, target)? {
            wave.world_mut().add_to_batch(PendingAction { target, name: status, ..draft }, &mut batch);
        }
    }
    if let Some(batch) = batch {
        pending::offer_batch(wave, batch);
    }
    Ok(batch)
}

/// Makes each unit's stacks what the replacements have left of those that it was `given`. They cannot be redirected.
pub(crate) fn settle(wave: &mut Wave<'_>, units: List, batch: u32, given: i64) -> Result<(), Halt> {
    while let Some(action) = wave.world_mut().take_pending(batch) {
        let is_its_own = wave.items::<Entity>(units).any(|unit| unit == action.target);
        wave.charge(units.len() as u64)?;
        if is_its_own {
            let left = if action.cancelled { 0 } else { action.amount };
            statuses::correct_unheard(wave, action.target, action.name, left.saturating_sub(given));
        }
    }
    Ok(())
}
