//! Units, cards and statuses. Any id can be looked up: one that names nothing gives a dead blank.

use cardwave_runtime::{Entity, GraphId, Halt, Limit, Listening, Name, limits, rarely};

use super::{BattleState, Side};
use crate::definition::DefinitionKind;
use crate::tables::{NO_GRAPH, Tables};

/// The one passing fact that an entity of each kind can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    None,
    /// A card that has been shown since it last moved.
    Revealed,
    /// A card that only this side has been shown since it last moved, or saw go out of play.
    ShownTo(Side),
    /// A card that only its controller's side may see, until it is shown or moves anywhere but `field`.
    FaceDown,
    /// A card that went out of play with nobody seeing it.
    Unseen,
    /// A status that skips its next decay.
    SkipsDecay,
    /// A status that a Grant Status node keeps there, or did until its holder went.
    Granted,
    /// These three are kept as statuses of the player, but not among its others.
    Relic,
    /// One whose On Pickup has yet to run.
    NewRelic,
    Potion,
    /// A unit whose death is among the pending actions.
    DeathPending,
}

/// A unit, card or status. A field that is not for its kind stays blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EntityData {
    pub(crate) kind: DefinitionKind,
    pub(crate) alive: bool,
    /// That of the unit which it is or belongs to.
    pub(crate) side: Side,
    pub(crate) mark: Mark,
    pub(crate) graph: GraphId,
    /// What it belongs to: a card's controller, or a status's holder.
    parent: Entity,
    pub(crate) zone: Name,
    pub(crate) moves: u32,
    /// A card's upgrades or a status's stacks. Sharing it keeps an entity at a size that is quick to index.
    count: i64,
    pub(crate) first_status: Entity,
    pub(crate) next_status: Entity,
    /// A unit's place in the table of units.
    pub(crate) unit: u32,
}

impl EntityData {
    const BLANK: Self = Self { alive: false, ..Self::new(DefinitionKind::Rules, NO_GRAPH, Entity::NONE) };

    const fn new(kind: DefinitionKind, graph: GraphId, parent: Entity) -> Self {
        Self {
            kind,
            alive: true,
            side: Side::Player,
            mark: Mark::None,
            graph,
            parent,
            zone: Name::NONE,
            moves: 0,
            count: 0,
            first_status: Entity::NONE,
            next_status: Entity::NONE,
            unit: u32::MAX,
        }
    }

    pub(crate) fn new_card(graph: GraphId, owner: Entity, upgrades: i64) -> Self {
        Self { count: upgrades, ..Self::new(DefinitionKind::Card, graph, owner) }
    }

    pub(crate) fn new_status(graph: GraphId, holder: Entity, stacks: i64) -> Self {
        Self { count: stacks, ..Self::new(DefinitionKind::Status, graph, holder) }
    }

    pub(crate) fn new_item(kind: DefinitionKind, graph: GraphId, player: Entity) -> Self {
        let mark = if kind == DefinitionKind::Potion { Mark::Potion } else { Mark::Relic };
        Self { mark, ..Self::new_status(graph, player, 1) }
    }

    /// Its `kind`, but with relics and potions told from statuses.
    pub(crate) fn definition_kind(&self) -> DefinitionKind {
        match self.mark {
            Mark::Relic | Mark::NewRelic => DefinitionKind::Relic,
            Mark::Potion => DefinitionKind::Potion,
            _ => self.kind,
        }
    }

    pub(crate) fn is_item(&self) -> bool {
        self.definition_kind() != self.kind
    }

    pub(crate) fn new_unit(graph: GraphId, side: Side, place: u32) -> Self {
        Self { side, unit: place, ..Self::new(DefinitionKind::Unit, graph, Entity::NONE) }
    }

    /// The unit whose zones hold a card.
    #[inline]
    pub(crate) fn controller(&self) -> Entity {
        self.parent
    }

    #[inline]
    pub(crate) fn set_controller(&mut self, controller: Entity) {
        self.parent = controller;
    }

    /// The unit or card that a status is on.
    #[inline]
    pub(crate) fn holder(&self) -> Entity {
        self.parent
    }

    /// How often a card has been upgraded.
    #[inline]
    pub(crate) fn upgrades(&self) -> i64 {
        if self.kind == DefinitionKind::Card { self.count } else { 0 }
    }

    /// For what is known to be a card.
    #[inline]
    pub(crate) fn is_upgraded(&self) -> bool {
        self.count > 0
    }

    #[inline]
    pub(crate) fn set_upgrades(&mut self, upgrades: i64) {
        self.count = upgrades;
    }

    /// A status's stacks.
    #[inline]
    pub(crate) fn stacks(&self) -> i64 {
        if self.kind == DefinitionKind::Status { self.count } else { 0 }
    }

    /// A status with no stacks has gone.
    #[inline]
    pub(crate) fn set_stacks(&mut self, stacks: i64) {
        self.count = stacks;
        self.alive = stacks != 0;
    }
}

impl BattleState {
    #[inline(always)]
    pub(crate) fn entity(&self, entity: Entity) -> &EntityData {
        self.entities.get(entity.index()).unwrap_or_else(|| rarely(&EntityData::BLANK))
    }

    #[inline]
    pub(crate) fn change(&mut self, entity: Entity, change: impl FnOnce(&mut EntityData)) {
        if let Some(data) = self.entities.get_mut(entity.index()) {
            change(data);
        }
    }

    #[inline(always)]
    pub(crate) fn create(&mut self, data: EntityData) -> Result<Entity, Halt> {
        if self.entities.len() >= limits::ENTITIES {
            return Err(Halt(Limit::Entities));
        }
        let side = if data.parent.is_none() { data.side } else { self.side(data.parent) };
        self.entities.push(EntityData { side, ..data });
        Ok(Entity::from_index(self.entities.len() - 1))
    }

    #[inline]
    pub(crate) fn is_living(&self, entity: Entity, kind: DefinitionKind) -> bool {
        let data = self.entity(entity);
        data.alive && data.kind == kind
    }

    /// The unit that an entity is, belongs to, or is attached to.
    #[inline(always)]
    pub(crate) fn unit_of(&self, entity: Entity) -> Entity {
        if self.entity(entity).kind == DefinitionKind::Unit {
            return entity;
        }
        let parent = self.entity(entity).parent;
        // Only a status on a card is two steps from its unit.
        if self.entity(parent).kind == DefinitionKind::Unit { parent } else { self.entity(parent).parent }
    }

    /// The side of an entity; the player's for none, so that the rules see enemies as the player does.
    #[inline(always)]
    pub(crate) fn side(&self, entity: Entity) -> Side {
        self.entity(entity).side
    }

    /// The statuses on a unit or card, oldest first.
    #[inline]
    pub(crate) fn statuses(&self, holder: Entity) -> impl Iterator<Item = Entity> {
        let some = |status: Entity| (!status.is_none()).then_some(status);
        std::iter::successors(some(self.entity(holder).first_status), move |&status| {
            some(self.entity(status).next_status)
        })
    }

    #[inline]
    pub(crate) fn stacks(&self, holder: Entity, status: GraphId) -> i64 {
        let copies =
            self.statuses(holder).map(|status| self.entity(status)).filter(|data| data.graph == status);
        copies.fold(0, |stacks, data| stacks.saturating_add(data.stacks()))
    }

    /// Attaches a new status behind its holder's others, and returns how many those are.
    pub(crate) fn attach(&mut self, status: Entity, ages: bool) -> u64 {
        if ages {
            self.ageing.push(status);
        }
        let holder = self.entity(status).holder();
        let mut last = None;
        let mut others = 0;
        for other in self.statuses(holder) {
            last = Some(other);
            others += 1;
        }
        match last {
            Some(last) => self.change(last, |data| data.next_status = status),
            None => self.change(holder, |data| data.first_status = status),
        }
        others
    }

    pub(crate) fn detach(&mut self, status: Entity) {
        let EntityData { parent: holder, next_status, .. } = *self.entity(status);
        let before = self.statuses(holder).find(|&other| self.entity(other).next_status == status);
        match before {
            Some(before) => self.change(before, |data| data.next_status = next_status),
            None => self.change(holder, |data| data.first_status = next_status),
        }
    }

    #[inline(always)]
    pub(crate) fn has_tag(&self, tables: &Tables, entity: Entity, tag: Name) -> bool {
        if let Some(has) = self.overrides.tag(entity, tag) {
            return has;
        }
        let data = self.entity(entity);
        tables.info(data.graph).has_tag_at(data.upgrades(), tag)
    }

    /// False only if an entity has none of the tags with these bits.
    #[inline(always)]
    pub(crate) fn may_have_any_tag(&self, tables: &Tables, entity: Entity, bits: u64) -> bool {
        let data = self.entity(entity);
        (tables.info(data.graph).tag_bits | self.overrides.tag_bits(entity)) & bits != 0
            || data.upgrades() > 0
    }

    /// Call it once a card has upgrades, since the short cuts for cards that are as printed do not look at those.
    pub(crate) fn note_upgraded(&mut self, tables: &Tables, card: Entity) {
        let data = self.entity(card);
        if data.upgrades() > 0 && tables.info(data.graph).is_reshaped_by_upgrade() {
            self.overrides.assume_some();
        }
    }

    /// The cards of a unit that has gone hear nothing.
    #[inline]
    pub(crate) fn listening(&self, host: Entity) -> Listening {
        let owner = self.unit_of(host);
        Listening {
            graph: if self.entity(owner).alive { self.entity(host).graph } else { NO_GRAPH },
            host,
            anchor: self.anchor(host),
            owner,
        }
    }

    /// What a graph means by "self": a status speaks for what it is attached to.
    #[inline]
    pub(crate) fn anchor(&self, host: Entity) -> Entity {
        let data = self.entity(host);
        if data.kind == DefinitionKind::Status { data.holder() } else { host }
    }
}
