//! Actions that are about to happen, which replacements may cancel, edit or redirect.

use cardwave_runtime::{AsWord, Entity};

use super::{Task, Wave, statuses};
use crate::state::ActionKind;
use crate::state::signal::context;

/// Offers each action of a batch to its replacements. Their runs come before anything else that the step raises.
pub(crate) fn offer_batch(wave: &mut Wave<'_>, batch: u32) {
    let places = wave.world().batch(batch);
    for place in places.clone() {
        let ticket = wave.world_mut().next_ticket();
        wave.world_mut().pending[place].ticket = ticket;
        if places.len() == 1 { offer(wave, ticket) } else { wave.then(Task::Replace(ticket)) }
    }
}

/// Starts the next replacement that applies, judged by the action as it now stands.
pub(super) fn offer(wave: &mut Wave<'_>, ticket: u32) {
    let Some(&mut pending) = wave.world_mut().pending_mut(ticket).filter(|pending| !pending.cancelled) else {
        return wave.close_offer(ticket);
    };
    let state = wave.world();
    let tables = wave.content();
    if pending.action_kind == ActionKind::Death && !state.is_down(pending.target) {
        return wave.close_offer(ticket);
    }
    let (what, extra, subject) = match pending.action_kind {
        ActionKind::Damage(kind) => (kind as i64, 0, Entity::NONE),
        ActionKind::Status => (
            pending.name.to_word(),
            statuses::is_debuff(tables, pending.name, pending.amount).to_word(),
            pending.target,
        ),
        ActionKind::Move(_) => {
            (pending.name.to_word(), state.entity(pending.card).zone.to_word(), pending.card)
        }
        ActionKind::Heal | ActionKind::Block | ActionKind::Death => (0, 0, Entity::NONE),
    };
    let unit = state.unit_of(pending.target);
    let mut context = context(unit, pending.source, pending.card, [pending.amount, what, extra]);
    context.args[4] = ticket.into();
    if wave.offer(ticket, pending.action_kind.signal().channel(), [unit, subject], &context) {
        wave.then(Task::Replace(ticket));
    }
}
