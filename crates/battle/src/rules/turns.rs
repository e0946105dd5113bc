//! The hooks that a Rules graph hangs a battle's turns on, and enemies' turns at acting.

use cardwave_runtime::{Context, Entity, Name};

use super::abilities::chain;
use super::abilities::code::Span;
use super::arrivals::Arrivals;
use super::{Task, Wave, units};
use crate::definition::Move;
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, GameEvent, Phase, Side, args};
use crate::tables::Tables;

#[inline(always)]
fn call_rules(wave: &mut Wave<'_>, signal: Signal) {
    let state = wave.world();
    if state.turn.outcome.is_none() {
        let active = state.turn.active;
        let context = Context {
            host: Entity::NONE,
            ..context(active, state.leader(state.side(active).other()), Entity::NONE, ())
        };
        wave.call(wave.content().hooks[signal.hook()], signal.channel(), &context);
    }
}

#[inline(never)]
pub(super) fn begin_battle(wave: &mut Wave<'_>) {
    units::after_action(wave);
    call_rules(wave, Signal::BattleBegins);
}

#[inline(never)]
pub(super) fn end_turn(wave: &mut Wave<'_>) {
    wave.world_mut().turn.ending = false;
    call_rules(wave, Signal::TurnEnds);
}

/// When nothing is left to run: settles what is unsettled, and starts or ends a turn if that was asked for.
#[inline(always)]
pub(crate) fn when_quiet(wave: &mut Wave<'_>) {
    // A fault may have cut an action short after some of its moves.
    Arrivals::finish(wave);
    units::after_action(wave);
    if wave.is_interrupted() || wave.world().turn.deaths_queued {
        return;
    }
    if !wave.world().chain.is_idle() {
        return chain::drive(wave);
    }
    // A delayed body may still ask why its event happened.
    if wave.content().keeps_causes && !wave.has_delayed() {
        wave.world_mut().causes.clear();
    }
    let silenced = wave.is_silenced();
    let state = wave.world_mut();
    state.pending.clear();

    state.turn.tickets = 0;
    let ending = std::mem::take(&mut state.turn.ending);
    match state.turn.starting.take() {
        Some(unit) if state.turn.outcome.is_none() => start_turn(wave, unit),
        _ if ending && !silenced => end_turn(wave),
        _ => {}
    }
}

#[inline(never)]
fn start_turn(wave: &mut Wave<'_>, unit: Entity) {
    let state = wave.world_mut();
    let turn = state.turn.number.saturating_add(1);
    state.turn.number = turn;
    state.turn.active = unit;
    state.played_this_turn.clear();
    for unit in &mut state.units {
        unit.tallies.before_turn = unit.tallies.battle;
    }
    wave.reset_turn_variables();
    if !wave.world().chain.uses.is_empty() {
        chain::renew_uses(wave, Span::Turn);
    }
    wave.emit(move || GameEvent::TurnStarted { turn, unit });
    call_rules(wave, Signal::TurnBegins);
}

/// A boundary: its triggers, all that they queue, and then the delayed bodies that are due.
#[inline(always)]
pub(crate) fn announce(wave: &mut Wave<'_>, phase: Phase) {
    wave.world_mut().turn.phase = Some(phase);
    // Most boundaries have nothing to set off and nobody to tell.
    if wave.is_heard(phase.channel())
        || wave.is_watched()
        || !wave.is_settled()
        || !wave.content().abilities.is_empty()
    {
        raise_phase(&mut wave.reborrow(), phase);
    }
}

#[inline(never)]
fn raise_phase(wave: &mut Wave<'_>, phase: Phase) {
    let active = wave.world().turn.active;
    wave.emit(move || GameEvent::Phase(phase));
    wave.count_boundary(phase as usize);
    wave.raise(phase.channel(), [active, Entity::NONE], || context(active, Entity::NONE, Entity::NONE, ()));
    wave.run_due(phase as usize);
    wave.settle();
    if !wave.content().abilities.is_empty() {
        wave.then(Task::OpenChain);
    }
}

pub(super) fn plan_all(wave: &mut Wave<'_>) {
    for place in 0..wave.world().lines[Side::Enemy as usize].len() {
        wave.then(Task::Plan(wave.world().lines[Side::Enemy as usize][place]));
    }
}

#[inline(never)]
pub(super) fn plan(wave: &mut Wave<'_>, unit: Entity) {
    let state = wave.world();
    let context = context(unit, state.leader(state.side(unit).other()), Entity::NONE, ());
    wave.call(state.entity(unit).graph, Signal::Plan.channel(), &context);
}

/// The move that a unit intends, if it has one of that name.
pub(crate) fn intent_of<'a>(state: &BattleState, tables: &'a Tables, unit: Entity) -> Option<&'a Move> {
    let intent = state.unit(unit)?.intent;
    tables
        .info(state.entity(unit).graph)
        .unit
        .moves
        .iter()
        .find(|(name, _)| *name == intent)
        .map(|(_, shown)| shown)
}

/// Whom a unit's intent is aimed at.
#[inline(always)]
pub(crate) fn aim_of(state: &BattleState, unit: Entity) -> Entity {
    let chosen = state.unit(unit).map(|unit| unit.intent_target).filter(|&target| state.entity(target).alive);
    chosen.unwrap_or_else(|| state.leader(state.side(unit).other()))
}

/// A unit acts on its intent, all that this queues runs, and it picks the next.
pub(super) fn act(wave: &mut Wave<'_>, id: Entity) {
    let silenced = wave.is_silenced();
    let state = wave.world_mut();
    let data = *state.entity(id);
    let target = aim_of(state, id);
    let going = data.alive && !silenced && state.turn.outcome.is_none();
    let Some(unit) = state.unit_mut(id).filter(|_| going) else { return };
    let intent = unit.intent;
    if !intent.is_none() {
        unit.streak = if unit.last_move == intent { unit.streak.saturating_add(1) } else { 1 };
        unit.last_move = intent;
        let (damage, hits) =
            intent_of(wave.world(), wave.content(), id).map_or((0, 0), |shown| (shown.damage, shown.hits));
        wave.emit(move || GameEvent::Acted { unit: id });
        wave.call(
            data.graph,
            Signal::Move.channel(),
            &context(id, target, Entity::NONE, args::UnitMove { damage, name: intent, hits }),
        );
        wave.settle();
    }
    wave.then(Task::Plan(id));
}

#[inline]
pub(crate) fn set_intent(wave: &mut Wave<'_>, id: Entity, intent: Name, target: Entity) {
    if let Some(unit) = wave.world_mut().unit_mut(id) {
        unit.intent = intent;
        unit.intent_target = target;
    }
    wave.emit(|| GameEvent::IntentChanged { unit: id });
}

/// Has a unit's turn start when the wave is quiet. If it has gone, its side's leader takes the turn.
#[inline]
pub(crate) fn request_turn(state: &mut BattleState, unit: Entity) {
    state.turn.starting = Some(if state.entity(unit).alive { unit } else { state.leader(state.side(unit)) });
}
