//! Arrangements that last: who owns and controls what, who sits out, what is attached, and what has been granted.

use cardwave_runtime::{Entity, Name};

use super::BattleState;
use crate::definition::DecayTime;
use crate::tables::names::{FIELD, RESOLVING};

/// What a tie says of its `subject`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TieKind {
    /// It belongs to `other`, though someone else may control it.
    Ownership,
    /// `other` has taken control of it. The latest such tie counts.
    Control,
    /// It is a unit that sits out. `other` is its card, if it has one.
    Absence,
    /// It is a card that is attached to `other`. When that leaves, it goes to this zone, if any.
    Attachment(Name),
    /// It is a status that the graph of `other` has granted.
    Grant,
}

/// How long a tie lasts. The default is for good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Term {
    /// It ends when this moment has come so many times.
    pub(crate) until: Option<(DecayTime, i64)>,
    /// It ends when this entity goes, or no longer has this move counter.
    pub(crate) anchor: Option<(Entity, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tie {
    pub(crate) kind: TieKind,
    pub(crate) subject: Entity,
    pub(crate) other: Entity,
    pub(crate) term: Term,
}

impl BattleState {
    pub(crate) fn add_tie(&mut self, kind: TieKind, subject: Entity, other: Entity, term: Term) {
        self.ties.push(Tie { kind, subject, other, term });
        self.turn.has_auras = true;
    }

    /// The latest of its kind.
    pub(crate) fn tie(&self, kind: TieKind, subject: Entity) -> Option<&Tie> {
        self.ties.iter().rfind(|tie| tie.subject == subject && tie.kind == kind)
    }

    /// Whose a card or unit is, whoever controls it.
    pub(crate) fn owner_of(&self, entity: Entity) -> Entity {
        let card = self.card_of(entity);
        let subject = if card.is_none() { entity } else { card };
        self.tie(TieKind::Ownership, subject).map_or_else(|| self.controller_of(subject), |tie| tie.other)
    }

    /// Whose zone a card goes to, if nothing says. One that is borrowed goes home when it leaves play.
    #[inline]
    pub(crate) fn home_of(&self, card: Entity, to: Name) -> Entity {
        let data = self.entity(card);
        if self.ties.is_empty() || [FIELD, RESOLVING, data.zone].contains(&to) {
            return data.controller();
        }
        self.owner_of(card)
    }

    pub(crate) fn is_away(&self, unit: Entity) -> bool {
        self.tie(TieKind::Absence, unit).is_some()
    }

    #[inline]
    pub(crate) fn is_granted(&self, status: Entity) -> bool {
        !self.ties.is_empty() && self.tie(TieKind::Grant, status).is_some()
    }

    pub(crate) fn attachments(&self) -> impl Iterator<Item = &Tie> {
        self.ties.iter().filter(|tie| matches!(tie.kind, TieKind::Attachment(_)))
    }

    /// What a card is attached to, or none.
    pub(crate) fn bearer_of(&self, card: Entity) -> Entity {
        self.attachments().find(|tie| tie.subject == card).map(|tie| tie.other).unwrap_or_default()
    }

    /// The cards that are attached to a unit or card, oldest first.
    pub(crate) fn attached_to(&self, bearer: Entity) -> impl Iterator<Item = Entity> {
        let is_it = move |other| other == bearer || (!bearer.is_none() && self.card_of(other) == bearer);
        self.attachments().filter(move |tie| is_it(tie.other)).map(|tie| tie.subject)
    }
}
