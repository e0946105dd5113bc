//! Actions that are about to happen, which replacements may cancel, edit or redirect.

use std::ops::Range;

use cardwave_runtime::{Entity, Field, Halt, List, Name};

use super::{Eval, Task, Wave, outcome, protection, replacement_order, statuses};
use crate::definition::Ruling;
use crate::state::signal::{Signal, context};
use crate::state::{ActionKind, BattleState, GameEvent, Note, PendingAction, args};
use crate::tables::names::HAND;

/// Offers each action of a batch to its replacements. Their runs come before anything else that the step raises.
pub(crate) fn offer_batch(wave: &mut Wave<'_>, batch: u32) {
    let places = wave.world().batch(batch);
    for place in places.clone() {
        let ticket = wave.world_mut().next_ticket();
        wave.world_mut().pending[place].ticket = ticket;
        // With several targets, each is judged only once the replacements of those before it have run.
        if places.len() == 1 { offer(wave, ticket) } else { wave.then(Task::Replace(ticket)) }
    }
}

/// Offers a single action to its replacements, and returns its ticket.
pub(crate) fn propose(wave: &mut Wave<'_>, action: PendingAction) -> u32 {
    let ticket = wave.world_mut().add_pending(action);
    offer(wave, ticket);
    ticket
}

/// Starts the next replacement that applies, judged by the action as it now stands.
pub(super) fn offer(wave: &mut Wave<'_>, ticket: u32) {
    let Some(&mut pending) = wave.world_mut().pending_mut(ticket).filter(|pending| !pending.cancelled) else {
        return wave.close_offer(ticket);
    };
    let state = wave.world();
    let tables = wave.content();
    let is_averted = pending.action_kind.is_death() && !state.is_down(pending.target);
    if is_averted || (pending.is_unstoppable && pending.is_overtaken(state)) {
        return wave.close_offer(ticket);
    }
    let PendingAction { source, target, card, amount, name, .. } = pending;
    let about @ [unit, _] = pending.about(state);
    let mut context = match pending.action_kind {
        ActionKind::Damage(kind) => context(unit, source, card, args::Damage { amount, kind }),
        ActionKind::Status => {
            let is_debuff = statuses::is_debuff(tables, name, amount);
            context(unit, source, card, args::StatusChange { stacks: amount, status: name, is_debuff })
        }
        ActionKind::Move(_) => {
            let from = state.entity(card).zone;
            context(unit, source, card, args::PendingMove { moves: amount, to: name, from })
        }
        ActionKind::FatalDeath | ActionKind::Defeat => {
            let by_death = pending.action_kind == ActionKind::FatalDeath;
            context(unit, source, Entity::NONE, args::Defeat { by_death })
        }
        ActionKind::Negation(what) => {
            context(unit, source, card, args::Negating { what: what as i64, id: amount })
        }
        ActionKind::Heal | ActionKind::Block | ActionKind::Death | ActionKind::Gathering => {
            context(unit, source, card, args::Gain { amount })
        }
    };
    args::set_ticket(&mut context, ticket);
    let is_taken = if tables.follows(Ruling::PlayersOrderReplacements) {
        replacement_order::offer(wave, &pending, &mut context)
    } else {
        wave.offer(ticket, pending.action_kind.signal().channel(), about, &context)
    };
    if is_taken {
        wave.then(Task::Replace(ticket));
    } else if pending.action_kind == ActionKind::Death
        && wave.is_heard(Signal::BeforeDefeat.channel())
        && outcome::hangs_on(wave.world(), target)
    {
        if let Some(death) = wave.world_mut().pending_mut(ticket) {
            death.action_kind = ActionKind::FatalDeath;
        }
        offer(wave, ticket);
    }
}

/// Changes the action that this run is a replacement for, if it is one.
fn change(wave: &mut Wave<'_>, change: impl FnOnce(&mut PendingAction)) {
    change_at(wave, wave.field::<i64>(args::TICKET) as u32, change);
}

fn change_at(wave: &mut Wave<'_>, ticket: u32, change: impl FnOnce(&mut PendingAction)) {
    if let Some(pending) = wave.world_mut().pending_mut(ticket).filter(|_| ticket != 0) {
        change(pending);
        let PendingAction { amount, target, cancelled, .. } = *pending;
        wave.annotate(|eval| {
            let action =
                eval.world().pending.iter().rposition(|pending| pending.ticket == ticket).unwrap_or_default();
            GameEvent::Note(Note::Replaced {
                action,
                host: eval.field(Field::Host),
                amount,
                target,
                cancelled,
            })
        });
    }
}

/// False if the action cannot be stopped.
pub(crate) fn cancel(wave: &mut Wave<'_>) -> bool {
    call_off(wave, wave.field::<i64>(args::TICKET) as u32)
}

fn call_off(wave: &mut Wave<'_>, ticket: u32) -> bool {
    let can_stop = can_stop(wave, ticket);
    change_at(wave, ticket, |pending| pending.cancelled |= can_stop);
    can_stop
}

fn can_stop(wave: &mut Wave<'_>, ticket: u32) -> bool {
    let Some(&pending) = on_offer(wave.world(), ticket.into()) else { return false };
    !protection::is_unstoppable(wave, &pending)
}

/// Cancels the action for those of its targets that are in a list. False if it is stopped for none.
pub(crate) fn cancel_for(wave: &mut Wave<'_>, spared: List) -> Result<bool, Halt> {
    let mut is_stopped = false;
    for place in own_batch(wave.world(), wave.field(args::TICKET)) {
        wave.charge(spared.len() as u64)?;
        let pending = wave.world().pending[place];
        if wave.items(spared).any(|it| wave.world().are_one(it, pending.subject())) {
            is_stopped |= call_off(wave, pending.ticket);
        }
    }
    Ok(is_stopped)
}

/// All that the action which this run is a replacement for has yet to reach.
pub(crate) fn threatened(eval: &mut Eval<'_>) -> List {
    let state = eval.world();
    let batch = &state.pending[own_batch(state, eval.field(args::TICKET))];
    eval.list_of(batch.iter().filter(|pending| !pending.cancelled).map(PendingAction::subject))
}

/// Whether the action that is on offer is a draw.
pub(crate) fn is_draw(eval: &Eval<'_>) -> bool {
    let own = on_offer(eval.world(), eval.field(args::TICKET));
    own.is_some_and(|own| matches!(own.action_kind, ActionKind::Move(mode) if mode.drawn) && own.name == HAND)
}

/// The action that this run is a replacement for, if it waits for a player to pick among several.
pub(crate) fn disputed(wave: &Wave<'_>) -> Option<PendingAction> {
    on_offer(wave.world(), wave.field(args::TICKET)).copied().filter(|action| action.is_disputed)
}

/// The action whose ticket is in this word of a context.
fn on_offer(state: &BattleState, word: i64) -> Option<&PendingAction> {
    let ticket = word as u32;
    state.pending.iter().rfind(|pending| pending.ticket == ticket && ticket != 0)
}

/// The places of the actions that share a batch with that one.
fn own_batch(state: &BattleState, word: i64) -> Range<usize> {
    on_offer(state, word).map_or(0..0, |own| state.batch(own.batch))
}

pub(crate) fn edit(wave: &mut Wave<'_>, amount: i64) {
    let can_lower = can_stop(wave, wave.field::<i64>(args::TICKET) as u32);
    change(wave, |pending| {
        if pending.action_kind.has_amount() && (amount > pending.amount || can_lower) {
            pending.amount = amount;
        }
    });
}

/// Either may be none, which leaves it as it is. A death cannot be passed on.
pub(crate) fn redirect(wave: &mut Wave<'_>, unit: Entity, zone: Name) {
    change(wave, |pending| {
        if !unit.is_none() && !pending.action_kind.is_death() {
            pending.target = unit;
        }
        if !zone.is_none() && matches!(pending.action_kind, ActionKind::Move(_)) {
            pending.name = zone;
        }
    });
}
