//! Actions that are about to happen, which replacements may cancel, edit or redirect.

use cardwave_runtime::{AsWord, Entity, Name};
use serde::{Deserialize, Serialize};

use super::modifiers::DamageKind;
use super::moving::Manner;
use super::{Task, Wave, statuses};
use crate::arena::Arena;
use crate::arena::signal::{Signal, context};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Deed {
    Damage(DamageKind),
    Heal,
    Block,
    Status,
    Move(Manner),
    Death,
}

impl Deed {
    #[inline]
    pub(crate) fn signal(self) -> Signal {
        match self {
            Self::Damage(_) => Signal::BeforeDamage,
            Self::Heal => Signal::BeforeHeal,
            Self::Block => Signal::BeforeBlock,
            Self::Status => Signal::BeforeStatus,
            Self::Move(_) => Signal::BeforeMove,
            Self::Death => Signal::BeforeDeath,
        }
    }
}

/// One action on one target. `N` is the form of its name: an index in play, a text in a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pending<N = Name> {
    pub(crate) deed: Deed,
    pub(crate) ticket: u32,
    /// Shared by the targets of one action.
    pub(crate) batch: u32,
    pub(crate) source: Entity,
    /// For a move, the unit whose zone the card goes to.
    pub(crate) target: Entity,
    pub(crate) card: Entity,
    pub(crate) amount: i64,
    /// The status, or the zone moved to.
    pub(crate) name: N,
    pub(crate) cancelled: bool,
}

impl Pending {
    #[inline]
    pub(crate) fn new(deed: Deed, source: Entity, card: Entity, amount: i64) -> Self {
        Self {
            deed,
            ticket: 0,
            batch: 0,
            source,
            target: Entity::NONE,
            card,
            amount,
            name: Name::NONE,
            cancelled: false,
        }
    }
}

impl<N> Pending<N> {
    pub(crate) fn renamed<M>(&self, name: M) -> Pending<M> {
        let Self { deed, ticket, batch, source, target, card, amount, cancelled, .. } = *self;
        Pending { deed, ticket, batch, source, target, card, amount, name, cancelled }
    }
}

impl Arena {
    #[inline]
    pub(crate) fn next_ticket(&mut self) -> u32 {
        self.turn.tickets = self.turn.tickets.wrapping_add(1).max(1);
        self.turn.tickets
    }

    pub(crate) fn pending_mut(&mut self, ticket: u32) -> Option<&mut Pending> {
        self.pending.iter_mut().rfind(|pending| pending.ticket == ticket)
    }

    #[inline]
    pub(crate) fn drop_pending(&mut self, places: std::ops::Range<usize>) {
        if places.end == self.pending.len() {
            self.pending.truncate(places.start);
        } else {
            self.pending.drain(places);
        }
    }

    /// Where the actions of a batch stand. They are together, and almost always last.
    #[inline]
    pub(crate) fn batch(&self, batch: u32) -> std::ops::Range<usize> {
        let end = self.pending.iter().rposition(|pending| pending.batch == batch).map_or(0, |last| last + 1);
        self.pending[..end].iter().rposition(|pending| pending.batch != batch).map_or(0, |before| before + 1)
            ..end
    }
}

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
    let arena = wave.world();
    let tables = wave.content();
    if pending.deed == Deed::Death && !arena.is_down(pending.target) {
        return wave.close_offer(ticket);
    }
    let (what, extra, subject) = match pending.deed {
        Deed::Damage(kind) => (kind as i64, 0, Entity::NONE),
        Deed::Status => (
            pending.name.to_word(),
            statuses::is_debuff(tables, pending.name, pending.amount).to_word(),
            pending.target,
        ),
        Deed::Move(_) => (pending.name.to_word(), arena.thing(pending.card).zone.to_word(), pending.card),
        Deed::Heal | Deed::Block | Deed::Death => (0, 0, Entity::NONE),
    };
    let unit = arena.unit_of(pending.target);
    let mut context = context(unit, pending.source, pending.card, [pending.amount, what, extra]);
    context.args[4] = ticket.into();
    if wave.offer(ticket, pending.deed.signal().channel(), [unit, subject], &context) {
        wave.then(Task::Replace(ticket));
    }
}
