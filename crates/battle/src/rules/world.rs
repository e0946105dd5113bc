//! What the runtime asks of the battle.

use cardwave_runtime::{
    CardWorld, Channel, Context, Dice, Entity, Field, GraphId, Halt, Listening, Options, Report, VariableId,
    World,
};

use super::abilities::causes;
use super::{Eval, Rulebook, Task, Wave, lasting, outcome, permissions, tasks, turns};
use crate::definition::{DefinitionKind, Ruling};
use crate::state::signal::Signal;
use crate::state::{BattleState, GameEvent, Mark, Outcome, Phase, Side};
use crate::tables::NO_GRAPH;

impl World for BattleState {
    type Content = Rulebook;
    type Task = Task;
    type Event = GameEvent;

    const ENTITY_KINDS: &'static [&'static str] = &["unit", "card", "status", "item"];
    const CHOICE_KIND: &'static str = "card";
    const PHASES: &'static [&'static str] = Phase::NAMES.split_at(Phase::COUNTED).0;

    #[inline]
    fn is_alive(&self, entity: Entity) -> bool {
        self.entity(entity).alive
    }

    fn moves(&self, entity: Entity) -> u32 {
        self.entity(entity).moves
    }

    #[inline]
    fn graph_of(&self, entity: Entity) -> Option<GraphId> {
        Some(self.entity(entity).graph).filter(|&graph| graph != NO_GRAPH)
    }

    /// A unit that stands for a card has no mind of its own.
    fn decider(&self, entity: Entity) -> Entity {
        if self.card_of(entity).is_none() { entity } else { self.controller_of(entity) }
    }

    #[inline(always)]
    fn precedence(&self, host: Entity) -> u64 {
        BattleState::precedence(self, host)
    }

    fn variable_written(wave: &mut Wave<'_>, variable: VariableId, holder: Entity) {
        lasting::report(wave, variable, holder);
    }

    fn may_target(eval: &mut Eval<'_>, entity: Entity) -> bool {
        let host: Entity = eval.field(Field::Host);
        let running = eval.world().chain.links.last().filter(|link| link.host == host);
        host.is_none()
            || permissions::may_aim_with(eval, host, running.map(|link| link.ability), entity).is_ok()
    }

    fn is_secret(&self, tables: &Rulebook, entity: Entity) -> bool {
        !self.sees(tables, Side::Player, entity) || !self.sees(tables, Side::Enemy, entity)
    }

    fn always_asks(tables: &Rulebook) -> bool {
        tables.follows(Ruling::AlwaysAsk)
    }

    fn note_report(&mut self, tables: &Rulebook, report: Report<'_, GameEvent>) {
        self.note_sightings(tables, &report);
    }

    /// The words that a scenario uses: `player`, `ally1`, `enemy2`, `strike+`.
    fn label(&self, tables: &Rulebook, entity: Entity) -> String {
        let data = self.entity(entity);
        let Some(unit) = self.unit(entity) else {
            let upgrades = if data.kind == DefinitionKind::Card { data.upgrades().clamp(0, 20) } else { 0 };
            return tables.info(data.graph).id.clone() + &"+".repeat(upgrades as usize);
        };
        let before = self.units[..data.unit as usize]
            .iter()
            .filter(|other| other.first_side == unit.first_side)
            .count();
        match unit.first_side {
            Side::Player if before == 0 => "player".to_owned(),
            Side::Player => format!("ally{before}"),
            Side::Enemy => format!("enemy{}", before + 1),
        }
    }

    fn listeners(&self, tables: &Rulebook) -> Vec<Listening> {
        // An item that is only for sale is alive, and hears nothing.
        let is_in_play = |&entity: &Entity| self.is_alive(entity) && !self.entity(entity).is_item();
        let held = self.items.iter().copied().filter(|&item| self.entity(item).mark != Mark::NewRelic);
        let hosts = (0..self.entities.len()).map(Entity::from_index).filter(is_in_play).chain(held);
        let global = self.global_listeners(tables).into_iter().chain(self.campaign_listener());
        global.chain(hosts.map(|host| self.listening(host))).collect()
    }

    #[inline]
    fn run_task(wave: &mut Wave<'_>, task: Task) -> Result<(), Halt> {
        tasks::run_task(wave, task)
    }

    #[inline]
    fn wave_quiet(wave: &mut Wave<'_>) {
        turns::when_quiet(wave);
    }

    #[inline(always)]
    fn complete_event(wave: &mut Wave<'_>, channel: Channel, context: &mut Context) {
        if wave.content().keeps_causes && channel != Signal::OfGame.channel() {
            causes::note(wave, channel, context);
        }
    }

    fn rules_ran_away(wave: &mut Wave<'_>) {
        outcome::conclude(wave, Outcome::Fault);
    }
}

impl CardWorld for BattleState {
    #[inline]
    fn dice(&mut self, host: Entity) -> &mut Dice {
        self.dice_for(host)
    }

    fn upgrades(&self, card: Entity) -> i64 {
        self.entity(card).upgrades()
    }
}
