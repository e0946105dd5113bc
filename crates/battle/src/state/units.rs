//! What only units have, and the lines that they stand in.

use cardwave_runtime::{Context, Entity, Name};
use serde::{Deserialize, Serialize};

use super::signal::context;
use super::{BattleState, Link, LinkStage, Tallies, Tally};
use crate::definition::DefinitionKind;
use crate::tables::names::FIELD;

/// One of a battle's two sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// The player and its allies.
    #[default]
    Player,
    /// Their opponents, whether graphs or a second player lead them.
    Enemy,
}

impl Side {
    /// The side that it fights.
    #[inline]
    pub fn other(self) -> Self {
        if self == Self::Player { Self::Enemy } else { Self::Player }
    }
}

/// What only a unit has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct UnitState {
    pub(crate) id: Entity,
    pub(crate) side: Side,
    /// The side that it arrived on, which its label goes by.
    pub(crate) first_side: Side,
    /// Its place in an order of all units, present or gone, that both lines follow.
    pub(crate) rank: u32,
    pub(crate) last_seen: LastSeen,
    pub(crate) vital: bool,
    pub(crate) hp: i64,
    pub(crate) block: i64,
    pub(crate) energy: i64,
    /// These three are before modifiers.
    pub(crate) max_hp: i64,
    pub(crate) max_energy: i64,
    pub(crate) draw: i64,
    /// The max HP, with modifiers, that `hp` was last brought in line with.
    pub(crate) full_hp: i64,
    pub(crate) intent: Name,
    pub(crate) intent_target: Entity,
    pub(crate) last_move: Name,
    /// How many times running it has made `last_move`.
    pub(crate) streak: i64,
    /// How many moves it has made.
    pub(crate) moves_made: u32,
    /// The card that a summon stands for.
    pub(crate) card: Entity,
    pub(crate) tallies: Tallies,
}

/// Where a unit was when it left its line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LastSeen {
    /// From 1.
    pub(crate) position: u32,
    pub(crate) neighbours: [Entity; 2],
    /// Of its card, if it had one.
    pub(crate) controller: Entity,
    /// Whether that card's graph was switched off.
    pub(crate) was_suppressed: bool,
}

/// A unit at 0 HP whose death is not settled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dying {
    pub(crate) unit: Entity,
    pub(crate) killer: Entity,
    /// The card that did it, if any.
    pub(crate) card: Entity,
    /// If it was destroyed, the HP that it had. No healing can save it then.
    pub(crate) destroyed_at: Option<i64>,
    /// Where wounds stay: how far below 0 HP it would be.
    pub(crate) excess: i64,
}

impl Dying {
    #[inline(always)]
    pub(crate) fn is_destroyed(&self) -> bool {
        self.destroyed_at.is_some()
    }
}

impl BattleState {
    #[inline(always)]
    pub(crate) fn unit(&self, entity: Entity) -> Option<&UnitState> {
        self.units.get(self.entity(entity).unit as usize)
    }

    #[inline(always)]
    pub(crate) fn unit_mut(&mut self, entity: Entity) -> Option<&mut UnitState> {
        let index = self.entity(entity).unit as usize;
        self.units.get_mut(index)
    }

    #[inline]
    pub(crate) fn living(&self, side: Side) -> impl Iterator<Item = Entity> + Clone {
        self.lines[side as usize].iter().copied()
    }

    /// The first vital unit of a side, or else its first.
    #[inline(always)]
    pub(crate) fn leader(&self, side: Side) -> Entity {
        match self.lines[side as usize][..] {
            [] => Entity::NONE,
            [only] => only,
            [first, ..] if side == Side::Enemy && !self.turn.may_have_vital_enemy => first,
            [first, ..] if self.is_vital(first) => first,
            [first, ..] => self.first_vital(side).unwrap_or(first),
        }
    }

    #[inline(never)]
    fn first_vital(&self, side: Side) -> Option<Entity> {
        self.living(side).find(|&unit| self.unit(unit).is_some_and(|unit| unit.vital))
    }

    #[inline(always)]
    pub(crate) fn tally(&mut self, unit: Entity, tally: Tally, amount: i64) {
        if let Some(unit) = self.unit_mut(unit) {
            unit.tallies.add(tally, amount);
        }
    }

    /// Whether a unit is at 0 HP and has not died yet.
    pub(crate) fn is_down(&self, unit: Entity) -> bool {
        self.entity(unit).alive && self.unit(unit).is_some_and(|unit| unit.hp == 0)
    }

    pub(crate) fn is_destroyed(&self, unit: Entity) -> bool {
        self.dying.iter().any(|dying| dying.is_destroyed() && dying.unit == unit)
    }

    #[inline]
    pub(crate) fn is_vital(&self, unit: Entity) -> bool {
        self.unit(unit).is_some_and(|unit| unit.vital)
    }

    /// The card that a unit stands for, or none.
    pub(crate) fn card_of(&self, unit: Entity) -> Entity {
        self.unit(unit).map(|unit| unit.card).unwrap_or_default()
    }

    /// Whether two entities are the same, or a unit and its card.
    pub(crate) fn are_one(&self, one: Entity, other: Entity) -> bool {
        !one.is_none()
            && !other.is_none()
            && (one == other || self.card_of(one) == other || self.card_of(other) == one)
    }

    /// The living unit that stands for a card, or none.
    pub(crate) fn summon_of(&self, card: Entity) -> Entity {
        if self.entity(card).zone != FIELD {
            return Entity::NONE;
        }
        self.summons_of(card).next().unwrap_or_default()
    }

    /// Every living unit that stands for a card, wherever that lies.
    pub(crate) fn summons_of(&self, card: Entity) -> impl Iterator<Item = Entity> {
        self.living(Side::Player)
            .chain(self.living(Side::Enemy))
            .filter(move |&unit| !card.is_none() && self.card_of(unit) == card)
    }

    /// Whether the last unit to stand for a card has gone, and had that card's graph switched off then.
    pub(crate) fn went_suppressed(&self, card: Entity) -> bool {
        let last = self.units.iter().rfind(|unit| unit.card == card);
        last.is_some_and(|unit| unit.last_seen.was_suppressed && !self.entity(unit.id).alive)
    }

    /// Where a unit stands, or last stood.
    #[inline]
    pub(crate) fn whereabouts(&self, id: Entity) -> LastSeen {
        let Some(unit) = self.unit(id) else { return LastSeen::default() };
        let line = &self.lines[unit.side as usize];
        let Some(place) = line.iter().position(|&other| other == id) else { return unit.last_seen };
        let at = |place: usize| line.get(place).copied().unwrap_or_default();
        LastSeen {
            position: place as u32 + 1,
            neighbours: [at(place.wrapping_sub(1)), at(place + 1)],
            controller: if unit.card.is_none() { Entity::NONE } else { self.entity(unit.card).controller() },
            was_suppressed: false,
        }
    }

    /// Who decides and pays for an entity's abilities. A summon's are its summoner's.
    pub(crate) fn controller_of(&self, host: Entity) -> Entity {
        let unit = self.anchor(host);
        match self.unit(unit) {
            Some(own) if own.vital => unit,
            Some(own) if !self.entity(unit).alive && !own.last_seen.controller.is_none() => {
                own.last_seen.controller
            }
            Some(own) if !own.card.is_none() => self.entity(own.card).controller(),
            None if self.entity(unit).kind == DefinitionKind::Card => self.entity(unit).controller(),
            _ => self.leader(self.side(unit)),
        }
    }

    /// Changes whenever what has a graph moves or dies, and so does the card that it stands for.
    pub(crate) fn moves_of(&self, host: Entity) -> u32 {
        let anchor = self.anchor(host);
        self.entity(anchor).moves.wrapping_add(self.entity(self.card_of(anchor)).moves)
    }

    /// The link that a host is running, if the host has changed sides since that was activated.
    #[inline(always)]
    pub(crate) fn stolen_link(&self, host: Entity) -> Option<&Link> {
        let link =
            self.chain.links.last().filter(|link| link.host == host && link.stage != LinkStage::Ready)?;
        (self.side(link.player) != self.side(self.unit_of(host))).then_some(link)
    }

    /// The context that a played or activated ability starts with.
    #[inline(always)]
    pub(crate) fn context_of(&self, host: Entity) -> Context {
        let anchor = self.anchor(host);
        let (unit, card) = match self.unit(anchor) {
            Some(unit) => (anchor, unit.card),
            None => (self.entity(anchor).controller(), anchor),
        };
        Context { host, ..context(unit, Entity::NONE, card, ()) }
    }
}
