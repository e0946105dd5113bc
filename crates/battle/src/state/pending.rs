//! Actions that are about to happen.

use cardwave_runtime::{Entity, Name, Word};
use serde::{Deserialize, Serialize};

use super::signal::Signal;
use super::{BattleState, Negation};

cardwave_runtime::options! {
    /// A way of doing damage.
    #[derive(Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum DamageKind {
        /// Block absorbs it, and attack modifiers and triggers apply.
        Attack = "attack",
        /// Block absorbs it, but attack modifiers and triggers ignore it.
        Plain = "plain",
        /// Skips block too.
        HpLoss = "hp_loss",
    }
}

impl DamageKind {
    /// As a context holds it.
    #[inline]
    pub(crate) fn to_word(self) -> Word {
        self as Word
    }
}

cardwave_runtime::options! {
    /// Where in a zone a card arrives.
    pub(crate) enum Spot { Bottom = "bottom", Top = "top", Middle = "middle", Random = "random" }
}

/// How a card moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveMode {
    pub(crate) spot: Spot,
    pub(crate) drawn: bool,
    /// Fires no trigger and no replacement.
    pub(crate) silent: bool,
    /// Nothing hears of it until its action has moved all its cards.
    pub(crate) together: bool,
}

impl MoveMode {
    pub(crate) const PLAIN: Self = Self { spot: Spot::Bottom, drawn: false, silent: false, together: false };
    pub(crate) const SILENT: Self = Self { silent: true, ..Self::PLAIN };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ActionKind {
    Damage(DamageKind),
    Heal,
    Block,
    Status,
    Move(MoveMode),
    Death,
    /// A death that nothing has prevented, and that would lose the battle.
    FatalDeath,
    /// A side's losing by an effect or a rule.
    Defeat,
    /// Its amount is the link's id.
    Negation(Negation),
    /// No action, but the head of a batch that Damage adds to until Damage Together lands it.
    Gathering,
}

/// A move that has happened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CardMove {
    pub(crate) card: Entity,
    pub(crate) from_unit: Entity,
    pub(crate) from: Name,
    pub(crate) unit: Entity,
    pub(crate) to: Name,
    pub(crate) drawn: bool,
    /// It took the last card of its zone.
    pub(crate) emptied: bool,
}

impl ActionKind {
    pub(crate) fn is_death(self) -> bool {
        matches!(self, Self::Death | Self::FatalDeath)
    }

    /// A move, a death or a negation keeps something else in its place.
    pub(crate) fn has_amount(self) -> bool {
        !self.is_death() && !matches!(self, Self::Move(_) | Self::Negation(_) | Self::Gathering)
    }

    #[inline]
    pub(crate) fn signal(self) -> Signal {
        match self {
            Self::Damage(_) | Self::Gathering => Signal::BeforeDamage,
            Self::Heal => Signal::BeforeHeal,
            Self::Block => Signal::BeforeBlock,
            Self::Status => Signal::BeforeStatus,
            Self::Move(_) => Signal::BeforeMove,
            Self::Death => Signal::BeforeDeath,
            Self::FatalDeath | Self::Defeat => Signal::BeforeDefeat,
            Self::Negation(_) => Signal::BeforeNegation,
        }
    }
}

/// One action on one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PendingAction {
    pub(crate) action_kind: ActionKind,
    pub(crate) ticket: u32,
    /// Shared by the targets of one action.
    pub(crate) batch: u32,
    pub(crate) source: Entity,
    /// For a move, the unit whose zone the card goes to.
    pub(crate) target: Entity,
    pub(crate) card: Entity,
    /// What a replacement reads as the action's amount. For a move, that is the card's move counter, and for a
    /// death, the HP that a destroyed unit had.
    pub(crate) amount: i64,
    /// The status, or the zone moved to.
    pub(crate) name: Name,
    pub(crate) cancelled: bool,
    /// Protect has no say, and a replacement can neither cancel nor lower it.
    pub(crate) is_unstoppable: bool,
    /// A player is to pick the replacement that goes next.
    pub(crate) is_disputed: bool,
}

impl PendingAction {
    #[inline]
    pub(crate) fn new(action_kind: ActionKind, source: Entity, card: Entity, amount: i64) -> Self {
        Self {
            action_kind,
            ticket: 0,
            batch: 0,
            source,
            target: Entity::NONE,
            card,
            amount,
            name: Name::NONE,
            cancelled: false,
            is_unstoppable: false,
            is_disputed: false,
        }
    }

    /// The unit that it concerns, and what else a replacement's `self` can mean.
    #[inline]
    pub(crate) fn about(&self, state: &BattleState) -> [Entity; 2] {
        let other = match self.action_kind {
            ActionKind::Status => self.target,
            ActionKind::Move(_) | ActionKind::Negation(_) => self.card,
            _ => Entity::NONE,
        };
        [state.unit_of(self.target), other]
    }

    /// Whether it is a move whose card has gone elsewhere since it was asked for.
    #[inline]
    pub(crate) fn is_overtaken(&self, state: &BattleState) -> bool {
        matches!(self.action_kind, ActionKind::Move(_))
            && i64::from(state.entity(self.card).moves) != self.amount
    }

    /// The unit or card that it happens to.
    pub(crate) fn subject(&self) -> Entity {
        if matches!(self.action_kind, ActionKind::Move(_)) { self.card } else { self.target }
    }
}

impl BattleState {
    #[inline]
    pub(crate) fn next_ticket(&mut self) -> u32 {
        self.turn.tickets = self.turn.tickets.wrapping_add(1).max(1);
        self.turn.tickets
    }

    /// Adds an action that is a batch of its own, and returns its ticket.
    pub(crate) fn add_pending(&mut self, action: PendingAction) -> u32 {
        let ticket = self.next_ticket();
        self.pending.push(PendingAction { ticket, batch: ticket, ..action });
        ticket
    }

    /// The same, but the action joins a batch, or starts it if there is none yet.
    pub(crate) fn add_to_batch(&mut self, action: PendingAction, batch: &mut Option<u32>) -> u32 {
        let ticket = self.next_ticket();
        self.pending.push(PendingAction { ticket, batch: *batch.get_or_insert(ticket), ..action });
        ticket
    }

    pub(crate) fn take_pending(&mut self, ticket: u32) -> Option<PendingAction> {
        let place = self.batch(ticket).next()?;
        Some(self.pending.remove(place))
    }

    pub(crate) fn pending_mut(&mut self, ticket: u32) -> Option<&mut PendingAction> {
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
        let start = self.pending[..end]
            .iter()
            .rposition(|pending| pending.batch != batch)
            .map_or(0, |before| before + 1);
        start..end
    }
}
