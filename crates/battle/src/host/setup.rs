//! Who is in a battle, and starting one.

use cardwave_runtime::{Engine, GraphId, Halt, Name, limits, suggest};

use super::Battle;
use crate::content::{Content, MOST_UNITS};
use crate::definition::{DefinitionKind, split_upgrades};
use crate::rules::{Task, Wave, statuses, units};
use crate::state::{BattleState, Side, UnitState};
use crate::tables::{DeckEntry, NO_GRAPH, Tables};

/// Something that a battle cannot be set up with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The content has no such name. `mend` suggests what may have been meant.
    #[error("there is no {kind} called {name:?}{}", mend.as_ref().map(|mend| format!("; {mend}")).unwrap_or_default())]
    Unknown { kind: &'static str, name: String, mend: Option<String> },
    /// The card with this id was named with more upgrades than it allows.
    #[error("{0} cannot be upgraded that often")]
    TooUpgraded(String),
    /// The setup has no unit on the enemy's side.
    #[error("a battle needs at least one enemy")]
    NoEnemies,
    /// The starting HP was 0 or less.
    #[error("a unit starts with at least 1 HP")]
    NoHp,
    /// The battle would have more units, cards and statuses than it can hold.
    #[error(
        "a battle holds at most {} units, cards and statuses, and starts with at most half that",
        limits::ENTITIES
    )]
    TooMany,
    /// A side would start with more than 10,000 units.
    #[error("a side starts with at most {MOST_UNITS} units")]
    TooManyUnits,
    /// The entity is not in the battle, or cannot hold what it was given.
    #[error("that is not in the battle")]
    Gone,
    /// The variable with this name has another type, or is not a turn or battle variable.
    #[error(
        "the variable {0:?} does not hold a value of that type, or each entity has its own; decimals take a point"
    )]
    WrongVariable(String),
}

impl From<Halt> for SetupError {
    fn from(_: Halt) -> Self {
        Self::TooMany
    }
}

impl Tables {
    pub(super) fn find(&self, kind: &'static str, name: &str) -> Result<Name, SetupError> {
        let unknown =
            || SetupError::Unknown { kind, name: name.to_owned(), mend: suggest(name, self.names.all(kind)) };
        self.names.find(kind, name).ok_or_else(unknown)
    }

    pub(super) fn find_graph(&self, kind: DefinitionKind, id: &str) -> Result<GraphId, SetupError> {
        Ok(self.named(kind, self.find(kind.as_str(), id)?))
    }

    /// Finds `strike` or `strike+`.
    pub(super) fn find_card(&self, card: &str) -> Result<(GraphId, i64), SetupError> {
        let (id, upgrades) = split_upgrades(card);
        let graph = self.find_graph(DefinitionKind::Card, id)?;
        if upgrades > self.info(graph).card.max_upgrades {
            Err(SetupError::TooUpgraded(id.to_owned()))
        } else {
            Ok((graph, upgrades))
        }
    }
}

/// The units and cards that battles start with. Names are looked up once, so starting many is cheap.
///
/// ```
/// # use cardwave_battle::{Battle, Content, Setup, Side};
/// # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
/// #     Card(format: 1, id: "jab", target: Enemy, graph: (
/// #         nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 4})},
/// #         wires: [("play.out", "hit.in")],
/// #     )),
/// # ])"#)?;
/// let mut setup = Setup::new(&content);
/// setup.add_enemy("dummy")?.add_enemy("dummy")?.add_cards("jab", 10)?.set_hp(40)?;
/// assert!(setup.add_enemy("dumy").is_err());
///
/// let mut battle = Battle::start(&setup, 7)?;
/// battle.run_unwatched();
/// assert_eq!(battle.living(Side::Enemy).len(), 2);
/// assert_eq!(battle.unit(battle.player()).map(|player| player.hp()), Some(40));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    content: Content,
    encounter: GraphId,
    /// Allies and enemies.
    sides: [Vec<GraphId>; 2],
    /// Of each side's leader, in place of its own.
    decks: [Option<Vec<DeckEntry>>; 2],
    hp: Option<i64>,
    statuses: Vec<(GraphId, i64)>,
}

impl Setup {
    /// The player alone, with the deck of that unit's definition.
    pub fn new(content: &Content) -> Self {
        Self {
            content: content.clone(),
            encounter: NO_GRAPH,
            sides: Default::default(),
            decks: Default::default(),
            hp: None,
            statuses: Vec::new(),
        }
    }

    /// The units, deck and graph of an `Encounter`.
    pub fn encounter(content: &Content, id: &str) -> Result<Self, SetupError> {
        let encounter = content.tables().find_graph(DefinitionKind::Encounter, id)?;
        let info = content.tables().info(encounter);
        let decks = [&info.deck, &info.enemy_deck].map(|deck| (!deck.is_empty()).then(|| deck.clone()));
        Ok(Self { encounter, sides: info.sides.clone(), decks, ..Self::new(content) })
    }

    /// Puts a unit at the end of the enemy's line. A battle needs at least one.
    pub fn add_enemy(&mut self, id: &str) -> Result<&mut Self, SetupError> {
        self.add_unit(Side::Enemy, id)
    }

    /// Puts a unit at the end of the player's line.
    pub fn add_ally(&mut self, id: &str) -> Result<&mut Self, SetupError> {
        self.add_unit(Side::Player, id)
    }

    /// Empties the player's deck, so that it holds only what is added from now on.
    pub fn clear_deck(&mut self) -> &mut Self {
        self.clear_deck_of(Side::Player)
    }

    /// The same for either side's leader.
    pub fn clear_deck_of(&mut self, side: Side) -> &mut Self {
        self.decks[side as usize] = Some(Vec::new());
        self
    }

    /// Adds to the player's deck, which from the first call replaces the unit's own. `strike+` is upgraded.
    pub fn add_cards(&mut self, card: &str, count: usize) -> Result<&mut Self, SetupError> {
        self.add_cards_of(Side::Player, card, count)
    }

    /// The same for either side's leader. Whether a deck is legal is for the game to say.
    pub fn add_cards_of(&mut self, side: Side, card: &str, count: usize) -> Result<&mut Self, SetupError> {
        let (graph, upgrades) = self.content.tables().find_card(card)?;
        let deck = &mut self.decks[side as usize];
        if deck.iter().flatten().fold(count, |size, cards| size.saturating_add(cards.count))
            > limits::ENTITIES / 2
        {
            return Err(SetupError::TooMany);
        }
        deck.get_or_insert_default().push(DeckEntry { graph, upgrades, count });
        Ok(self)
    }

    /// Sets the player's starting HP, raising max HP if need be.
    pub fn set_hp(&mut self, hp: i64) -> Result<&mut Self, SetupError> {
        if hp <= 0 {
            return Err(SetupError::NoHp);
        }
        self.hp = Some(hp);
        Ok(self)
    }

    /// Gives the player a status to start with.
    pub fn add_status(&mut self, id: &str, stacks: i64) -> Result<&mut Self, SetupError> {
        self.statuses.push((self.content.tables().find_graph(DefinitionKind::Status, id)?, stacks));
        Ok(self)
    }

    fn add_unit(&mut self, side: Side, id: &str) -> Result<&mut Self, SetupError> {
        if self.sides[side as usize].len() >= MOST_UNITS {
            return Err(SetupError::TooManyUnits);
        }
        self.sides[side as usize].push(self.content.tables().find_graph(DefinitionKind::Unit, id)?);
        Ok(self)
    }

    fn populate(&self, wave: &mut Wave<'_>, seed: u64, with_decks: bool) -> Result<(), Halt> {
        let tables = wave.content();
        wave.world_mut().reset(tables, seed, self.encounter);
        for listener in wave.world().global_listeners(tables) {
            wave.listen(listener);
        }
        let player = units::spawn(wave, tables.player, Side::Player, None)?;
        wave.world_mut().turn.active = player;
        if let (Some(hp), Some(unit)) = (self.hp, wave.world_mut().unit_mut(player)) {
            unit.hp = hp;
            unit.max_hp = unit.max_hp.max(hp);
            unit.full_hp = unit.full_hp.max(hp);
        }
        for &(status, stacks) in &self.statuses {
            statuses::put(wave, player, status, stacks)?;
        }
        for side in [Side::Player, Side::Enemy] {
            for &graph in &self.sides[side as usize] {
                units::spawn(wave, graph, side, None)?;
            }
        }
        if !with_decks {
            return Ok(());
        }
        for place in 0..wave.world().units.len() {
            let state = wave.world();
            let UnitState { id, side, .. } = state.units[place];
            let given = self.decks[side as usize].as_ref().filter(|_| id == state.leader(side));
            let deck = given.unwrap_or(&tables.info(state.entity(id).graph).deck);
            if !deck.is_empty() {
                units::deal_deck(wave, id, deck)?;
            }
        }
        Ok(())
    }
}

impl Battle {
    /// Begins a battle's first wave, which by the default rules runs to the player's first turn.
    pub fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        let mut battle = Self::empty(&setup.content);
        battle.restart(setup, seed)?;
        Ok(battle)
    }

    /// Like [`start`](Self::start), but reuses this battle's buffers.
    pub fn restart(&mut self, setup: &Setup, seed: u64) -> Result<(), SetupError> {
        self.arrange(setup, seed, true)?;
        self.engine.start(Task::BeginBattle).map_err(|_| SetupError::Gone)
    }

    /// A battle for trying things out: the player's first turn, with full energy and every zone empty.
    /// The wave that it begins only lets the enemies pick their intents.
    pub fn stage(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        let mut battle = Self::empty(&setup.content);
        battle.arrange(setup, seed, false)?;
        battle.engine.edit(|wave| {
            let state = wave.world_mut();
            state.turn.number = 1;
            for unit in state.units.iter_mut().filter(|unit| unit.side == Side::Player) {
                unit.energy = unit.max_energy;
            }
            Ok(())
        })?;
        battle.engine.start(Task::PlanAll).map_err(|_| SetupError::Gone)?;
        Ok(battle)
    }

    fn empty(content: &Content) -> Self {
        Self { engine: Engine::new(content.program.clone(), BattleState::new(content.tables())) }
    }

    fn arrange(&mut self, setup: &Setup, seed: u64, with_decks: bool) -> Result<(), SetupError> {
        if setup.sides[Side::Enemy as usize].is_empty() {
            return Err(SetupError::NoEnemies);
        }
        if !std::sync::Arc::ptr_eq(self.engine.program(), &setup.content.program) {
            *self = Self::empty(&setup.content);
        }
        self.engine.clear();
        Ok(self.engine.edit(|wave| setup.populate(wave, seed, with_decks))?)
    }
}
