//! Arrangements that last: who owns and controls what, who sits out, what is attached, and what has been granted.

use cardwave_runtime::{Entity, Name};

use super::{BattleState, Mark, Property};
use crate::definition::DecayTime;
use crate::tables::names::{FIELD, RESOLVING};

/// What a bond says of its `subject`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BondKind {
    /// It belongs to `owner`, though someone else may control it.
    Ownership { owner: Entity },
    /// The latest such bond counts.
    Control {
        taker: Entity,
        /// The zone that it was taken from, and its move counter after that.
        origin: Option<(Name, u32)>,
    },
    /// It is a unit that sits out. `card` is none for a token. With `as_new`, it comes back as if newly summoned.
    Absence { card: Entity, as_new: bool },
    /// It is a card. When its bearer leaves, it goes to `falls_to`, if that is a zone.
    Attachment { bearer: Entity, falls_to: Name },
    /// It is a status that the graph of `granter` keeps there.
    Grant { granter: Entity },
    /// It is a status that goes when the term is over.
    Timed,
}

/// How long a bond lasts. The default is for good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Term {
    /// It ends when this moment has come so many times.
    pub(crate) until: Option<(DecayTime, i64)>,
    /// It ends when this entity goes, or no longer has this move counter.
    pub(crate) anchor: Option<(Entity, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bond {
    pub(crate) kind: BondKind,
    pub(crate) subject: Entity,

    pub(crate) term: Term,
}

impl Bond {
    pub(crate) fn is_control(&self) -> bool {
        matches!(self.kind, BondKind::Control { .. })
    }

    pub(crate) fn is_ownership(&self) -> bool {
        matches!(self.kind, BondKind::Ownership { .. })
    }

    pub(crate) fn is_absence(&self) -> bool {
        matches!(self.kind, BondKind::Absence { .. })
    }

    pub(crate) fn bearer(&self) -> Option<Entity> {
        if let BondKind::Attachment { bearer, .. } = self.kind { Some(bearer) } else { None }
    }
}

impl BattleState {
    pub(crate) fn add_bond(&mut self, kind: BondKind, subject: Entity, term: Term) {
        self.bonds.push(Bond { kind, subject, term });
        self.turn.has_auras = true;
    }

    /// Drops some of an entity's bonds, with nothing to follow. False if it had none of those.
    pub(crate) fn drop_bonds(&mut self, subject: Entity, is_dropped: impl Fn(&Bond) -> bool) -> bool {
        let before = self.bonds.len();
        self.bonds.retain(|bond| bond.subject != subject || !is_dropped(bond));
        self.bonds.len() < before
    }

    /// Latest first.
    pub(crate) fn bonds_of(&self, subject: Entity) -> impl Iterator<Item = &Bond> {
        self.bonds.iter().rev().filter(move |bond| bond.subject == subject)
    }

    /// Whose a card or unit is, whoever controls it.
    pub(crate) fn owner_of(&self, entity: Entity) -> Entity {
        let card = self.card_of(entity);
        let subject = if card.is_none() { entity } else { card };
        let owner = self.bonds_of(subject).find_map(|bond| match bond.kind {
            BondKind::Ownership { owner } => Some(owner),
            _ => None,
        });
        owner.unwrap_or_else(|| self.controller_of(subject))
    }

    /// Who has last taken control of a card or token, of those whose control still lasts.
    pub(crate) fn taker_of(&self, subject: Entity) -> Option<Entity> {
        self.bonds_of(subject).find_map(|bond| match bond.kind {
            BondKind::Control { taker, .. } => Some(taker),
            _ => None,
        })
    }

    /// Whose zone a card goes to, if nothing says. One that is borrowed goes home when it leaves play.
    #[inline]
    pub(crate) fn home_of(&self, card: Entity, to: Name) -> Entity {
        let data = self.entity(card);
        if self.bonds.is_empty() || [FIELD, RESOLVING, data.zone].contains(&to) {
            return data.controller();
        }
        self.owner_of(card)
    }

    pub(crate) fn is_away(&self, unit: Entity) -> bool {
        self.bonds_of(unit).any(Bond::is_absence)
    }

    /// Whether a card's unit sits out, and is to come back as it was.
    pub(crate) fn is_out_of_reach(&self, card: Entity) -> bool {
        self.bonds.iter().any(|bond| bond.kind == BondKind::Absence { card, as_new: false })
    }

    /// The units that sit out and are `subject`, or stand for it.
    pub(crate) fn absentees(&self, subject: Entity) -> impl Iterator<Item = Entity> {
        let is_it = move |bond: &&Bond| matches!(bond.kind, BondKind::Absence { card, .. } if card == subject || bond.subject == subject);
        self.bonds.iter().filter(is_it).map(|bond| bond.subject)
    }

    #[inline]
    pub(crate) fn is_granted(&self, status: Entity) -> bool {
        self.entity(status).mark == Mark::Granted
    }

    pub(crate) fn term_of(&self, status: Entity) -> Option<Term> {
        self.bonds_of(status).find(|bond| bond.kind == BondKind::Timed).map(|bond| bond.term)
    }

    /// Whether a status takes no stacks from later ones.
    #[inline(always)]
    pub(crate) fn is_kept_apart(&self, status: Entity) -> bool {
        !self.bonds.is_empty() && (self.is_granted(status) || self.term_of(status).is_some())
    }

    /// What a card is attached to, or none.
    pub(crate) fn bearer_of(&self, card: Entity) -> Entity {
        self.bonds_of(card).find_map(Bond::bearer).unwrap_or_default()
    }

    /// The same, but for a card's former self, what that was attached to.
    pub(crate) fn known_bearer_of(&self, card: Entity) -> Entity {
        if self.entity(card).alive {
            return self.bearer_of(card);
        }
        let held = self.overrides.all().iter().find(|it| it.1 == Property::LastAttachment(card));
        held.map(|it| it.0).unwrap_or_default()
    }

    /// The cards that are attached to a unit or card, oldest first.
    pub(crate) fn attached_to(&self, bearer: Entity) -> impl Iterator<Item = Entity> {
        let is_it = move |other| other == bearer || (!bearer.is_none() && self.card_of(other) == bearer);
        self.bonds.iter().filter(move |bond| bond.bearer().is_some_and(is_it)).map(|bond| bond.subject)
    }
}
