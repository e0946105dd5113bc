//! Units, cards and statuses. Any id can be looked up: one that names nothing gives a dead blank.

use cardwave_runtime::rarely;
use cardwave_runtime::{Entity, GraphId, Halt, Limit, Listening, Name, limits};
use serde::{Deserialize, Serialize};

use super::{Arena, History, Tally, Trait};
use crate::content::{NO_GRAPH, Tables};
use crate::definition::DefinitionKind;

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

/// What every entity has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thing {
    pub(crate) kind: DefinitionKind,
    pub(crate) alive: bool,
    /// That of the unit which it is or belongs to.
    pub(crate) side: Side,
    /// A status that skips its next decay; a card that has been shown since it last moved; a unit whose death is pending.
    pub(crate) marked: bool,
    pub(crate) graph: GraphId,
    /// A card's unit, or what a status is attached to.
    pub(crate) owner: Entity,
    pub(crate) zone: Name,
    pub(crate) moves: u32,
    /// A status's stacks, or a card's upgrades.
    pub(crate) amount: i64,
    pub(crate) first_status: Entity,
    pub(crate) next_status: Entity,
    /// A unit's place in the arena's table of units.
    pub(crate) unit: u32,
}

impl Thing {
    const BLANK: Self = Self { alive: false, ..Self::new(DefinitionKind::Rules, NO_GRAPH, Entity::NONE) };

    pub(crate) const fn new(kind: DefinitionKind, graph: GraphId, owner: Entity) -> Self {
        let none = Entity::NONE;
        Self {
            kind,
            alive: true,
            side: Side::Player,
            marked: false,
            graph,
            owner,
            zone: Name::NONE,
            moves: 0,
            amount: 0,
            first_status: none,
            next_status: none,
            unit: u32::MAX,
        }
    }
}

/// What only a unit has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct UnitState {
    pub(crate) id: Entity,
    pub(crate) side: Side,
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
    /// The card that a summon stands for.
    pub(crate) card: Entity,
    pub(crate) history: History,
}

impl Arena {
    #[inline(always)]
    pub(crate) fn thing(&self, entity: Entity) -> &Thing {
        self.things.get(entity.index()).unwrap_or_else(|| rarely(&Thing::BLANK))
    }

    #[inline]
    pub(crate) fn change(&mut self, entity: Entity, change: impl FnOnce(&mut Thing)) {
        if let Some(thing) = self.things.get_mut(entity.index()) {
            change(thing);
        }
    }

    #[inline(always)]
    pub(crate) fn create(&mut self, thing: Thing) -> Result<Entity, Halt> {
        if self.things.len() >= limits::ENTITIES {
            return Err(Halt(Limit::Entities));
        }
        let side = if thing.owner.is_none() { thing.side } else { self.side(thing.owner) };
        self.things.push(Thing { side, ..thing });
        Ok(Entity::from_index(self.things.len() - 1))
    }

    #[inline]
    pub(crate) fn is_living(&self, entity: Entity, kind: DefinitionKind) -> bool {
        let thing = self.thing(entity);
        thing.alive && thing.kind == kind
    }

    #[inline(always)]
    pub(crate) fn unit(&self, entity: Entity) -> Option<&UnitState> {
        self.units.get(self.thing(entity).unit as usize)
    }

    #[inline(always)]
    pub(crate) fn unit_mut(&mut self, entity: Entity) -> Option<&mut UnitState> {
        let index = self.thing(entity).unit as usize;
        self.units.get_mut(index)
    }

    /// The unit that an entity is, belongs to, or is attached to.
    #[inline(always)]
    pub(crate) fn unit_of(&self, entity: Entity) -> Entity {
        if self.thing(entity).kind == DefinitionKind::Unit {
            return entity;
        }
        let up = |entity| {
            if self.thing(entity).kind == DefinitionKind::Unit { entity } else { self.thing(entity).owner }
        };
        up(self.thing(entity).owner)
    }

    /// The side of an entity; the player's for none, so that the rules see enemies as the player does.
    #[inline(always)]
    pub(crate) fn side(&self, entity: Entity) -> Side {
        self.thing(entity).side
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
            unit.history.add(tally, amount);
        }
    }

    /// The statuses on a unit or card, oldest first.
    #[inline]
    pub(crate) fn statuses(&self, holder: Entity) -> impl Iterator<Item = Entity> {
        let some = |status: Entity| (!status.is_none()).then_some(status);
        std::iter::successors(some(self.thing(holder).first_status), move |&status| {
            some(self.thing(status).next_status)
        })
    }

    #[inline]
    pub(crate) fn stacks(&self, holder: Entity, status: GraphId) -> i64 {
        let copies =
            self.statuses(holder).map(|status| self.thing(status)).filter(|thing| thing.graph == status);
        copies.fold(0, |stacks, thing| stacks.saturating_add(thing.amount))
    }

    /// Attaches a new status behind its holder's others, and returns how many those are.
    pub(crate) fn attach(&mut self, status: Entity, ages: bool) -> u64 {
        self.ageing.extend(ages.then_some(status));
        let holder = self.thing(status).owner;
        let (last, others) =
            self.statuses(holder).fold((None, 0), |(_, count), other| (Some(other), count + 1));
        match last {
            Some(last) => self.change(last, |thing| thing.next_status = status),
            None => self.change(holder, |thing| thing.first_status = status),
        }
        others
    }

    pub(crate) fn detach(&mut self, status: Entity) {
        let Thing { owner, next_status, .. } = *self.thing(status);
        let before = self.statuses(owner).find(|&other| self.thing(other).next_status == status);
        match before {
            Some(before) => self.change(before, |thing| thing.next_status = next_status),
            None => self.change(owner, |thing| thing.first_status = next_status),
        }
    }

    #[inline(always)]
    pub(crate) fn has_tag(&self, tables: &Tables, entity: Entity, tag: Name) -> bool {
        self.traits
            .get(entity, Trait::Tag(tag))
            .map_or_else(|| tables.info(self.thing(entity).graph).has_tag(tag), |own| own != 0)
    }

    /// The cards of a unit that has gone hear nothing.
    #[inline]
    pub(crate) fn listening(&self, host: Entity) -> Listening {
        let owner = self.unit_of(host);
        Listening {
            graph: if self.thing(owner).alive { self.thing(host).graph } else { NO_GRAPH },
            host,
            anchor: self.anchor(host),
            owner,
        }
    }

    /// What a graph means by "self": a status speaks for what it is attached to.
    #[inline]
    pub(crate) fn anchor(&self, host: Entity) -> Entity {
        let thing = self.thing(host);
        if thing.kind == DefinitionKind::Status { thing.owner } else { host }
    }
}
