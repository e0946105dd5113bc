//! Starting a battle from its setup.

use cardwave_runtime::{Engine, Entity, GraphId, Halt};

use super::{Battle, Setup, SetupError};
use crate::content::Content;
use crate::rules::lasting::Kit;
use crate::rules::{Task, Wave, statuses, units};
use crate::state::{BattleState, Side, UnitState};
use crate::tables::names::DECK;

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
        let task = match setup.kit {
            _ if setup.is_campaign() => Task::BeginCampaign,
            Some(_) => Task::Equip { is_staged: false },
            None => Task::BeginBattle,
        };
        self.engine.start(task).map_err(|_| SetupError::Gone)
    }

    /// A battle for trying things out: the player's first turn, with full energy and every zone empty.
    /// The wave that it begins only lets the units arrive and the enemies pick their intents.
    pub fn stage(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        if setup.is_campaign() {
            return Err(SetupError::NotForCampaign);
        }
        let mut battle = Self::empty(&setup.content);
        battle.arrange(setup, seed, false)?;
        let state = battle.engine.world_mut();
        state.turn.number = 1;
        for unit in state.units.iter_mut().filter(|unit| unit.side == Side::Player) {
            unit.energy = unit.max_energy;
        }
        let task = if setup.kit.is_some() { Task::Equip { is_staged: true } } else { Task::PlanAll };
        battle.engine.start(task).map_err(|_| SetupError::Gone)?;
        Ok(battle)
    }

    pub(super) fn empty(content: &Content) -> Self {
        Self {
            engine: Engine::new(content.program.clone(), BattleState::new(content.tables())),
            backstage: None,
            language: Default::default(),
        }
    }

    fn arrange(&mut self, setup: &Setup, seed: u64, with_decks: bool) -> Result<(), SetupError> {
        let has_enemies =
            || !setup.content.tables().info(setup.encounter).random_enemies.is_empty() || setup.is_campaign();
        if setup.sides[Side::Enemy as usize].is_empty() && !has_enemies() {
            return Err(SetupError::NoEnemies);
        }
        if !std::sync::Arc::ptr_eq(self.engine.program(), &setup.content.program) {
            *self = Self::empty(&setup.content);
        }
        if setup.course.is_some() || self.backstage.is_some() {
            self.arrange_backstage(setup)?;
        }
        self.engine.clear();
        self.engine.edit(|wave| Ok(setup.populate(wave, seed, with_decks)))?
    }

    #[cold]
    fn arrange_backstage(&mut self, setup: &Setup) -> Result<(), SetupError> {
        if !setup.is_campaign() {
            self.backstage = None;
        } else if !setup.sides.iter().all(Vec::is_empty)
            || !setup.statuses.is_empty()
            || setup.decks[Side::Enemy as usize].is_some()
        {
            return Err(SetupError::NotForCampaign);
        } else if self.backstage.is_none() {
            self.backstage = Some(Box::new(Self::empty(&setup.content).engine));
        }
        Ok(())
    }

    pub(super) fn player_graph(&self) -> GraphId {
        self.state().entity(self.player()).graph
    }

    /// The max HP that the player would start with under a kit's own modifiers.
    pub(super) fn full_hp_with(&self, kit: &Kit) -> Result<i64, Halt> {
        let mut trial = Self::empty(&self.content());
        trial.engine.edit(|wave| {
            let player = units::spawn(wave, self.player_graph(), Side::Player, None)?;
            kit.equip(wave)?;
            kit.set_health(wave, None)?;
            Ok(wave.world().unit(player).map_or(0, |unit| unit.full_hp))
        })
    }
}

impl Setup {
    fn populate(&self, wave: &mut Wave<'_>, seed: u64, with_decks: bool) -> Result<(), SetupError> {
        let tables = wave.content();
        wave.world_mut().reset(tables, seed, self.encounter);
        wave.world_mut().course = self.course;
        for listener in wave.world().global_listeners(tables) {
            wave.listen(listener);
        }
        let player = units::spawn(wave, self.player, Side::Player, None)?;
        wave.world_mut().turn.active = player;
        if let (Some(hp), None, Some(unit)) = (self.hp, &self.kit, wave.world_mut().unit_mut(player)) {
            unit.hp = hp;
            unit.max_hp = unit.max_hp.max(hp);
            unit.full_hp = unit.full_hp.max(hp);
        }
        for &(status, stacks) in &self.statuses {
            statuses::put(wave, player, status, stacks)?;
        }
        if let Some(kit) = &self.kit {
            self.equip(wave, kit, player)?;
        }
        for side in [Side::Player, Side::Enemy] {
            for &graph in &self.sides[side as usize] {
                units::spawn(wave, graph, side, None)?;
            }
        }
        let picks = &tables.info(self.encounter).random_enemies;
        if !picks.is_empty() {
            units::spawn_picked(wave, picks)?;
        }
        if with_decks {
            self.deal_decks(wave)?;
        }
        let state = wave.world_mut();
        state.turn.first_made = state.entities.len() as u32;
        Ok(())
    }

    #[inline(never)]
    fn equip(&self, wave: &mut Wave<'_>, kit: &Kit, player: Entity) -> Result<(), SetupError> {
        if let Some(listener) = wave.world().campaign_listener() {
            wave.listen(listener);
        }
        kit.equip(wave)?;
        kit.set_health(wave, self.hp)?;
        // What a campaign carries into its own fights needs no check.
        if wave.world().campaign_listener().is_some() {
            return Ok(());
        }
        let max_hp = wave.world().unit(player).map_or(0, |unit| unit.full_hp.max(unit.max_hp));
        if let Some(hp) = self.hp.filter(|&hp| hp > max_hp) {
            return Err(SetupError::HpOverMax { hp, max_hp });
        }
        Ok(())
    }

    #[inline(always)]
    fn deal_decks(&self, wave: &mut Wave<'_>) -> Result<(), Halt> {
        for place in 0..wave.world().units.len() {
            let state = wave.world();
            let UnitState { id, side, .. } = state.units[place];
            let given = self.decks[side as usize].as_ref().filter(|_| id == state.leader(side));
            let deck = given.unwrap_or(&wave.content().info(state.entity(id).graph).deck);
            if !deck.is_empty() {
                units::deal_deck(wave, id, deck)?;
            }
        }
        if let Some(kit) = &self.kit {
            kit.mark_deck(wave);
        }
        for (place, kept) in self.enemy_kept.iter().enumerate() {
            let state = wave.world();
            if let Some(&card) = state.pile(state.leader(Side::Enemy), DECK).get(place) {
                kept.give_to(wave, card);
            }
        }
        Ok(())
    }
}
