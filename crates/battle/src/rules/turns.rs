//! The hooks that a Rules graph hangs a battle's turns on.

use cardwave_runtime::{Context, Entity, Sequel};

use super::abilities::code::Span;
use super::abilities::{chain, uses};
use super::arrivals::Arrivals;
use super::{Task, Wave, innate, units};

use crate::state::signal::{Signal, context};
use crate::state::{BattleState, GameEvent, Phase};

/// Ends the present task.
#[inline(always)]
fn call_rules(wave: &mut Wave<'_>, signal: Signal) {
    let state = wave.world();
    if state.turn.outcome.is_none() {
        let active = state.turn.active;
        let context = Context {
            host: Entity::NONE,
            ..context(active, state.leader(state.side(active).other()), Entity::NONE, ())
        };
        wave.end_with_call(wave.content().hooks[signal.hook()], signal.channel(), &context, Sequel::Nothing);
    }
}

#[inline(never)]
pub(super) fn begin_battle(wave: &mut Wave<'_>) {
    units::after_action(wave);
    units::announce_first_arrivals(wave);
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
    let state = wave.world_mut();
    state.pending.clear();
    state.turn.tickets = 0;
    if !state.turn.ending && state.turn.starting.is_none() {
        return;
    }
    let silenced = wave.is_silenced();
    let state = wave.world_mut();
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
    let unit = if state.turn.extra == [0; 2] { unit } else { unless_extra_turn(state, unit) };
    let turn = state.turn.number.saturating_add(1);
    state.turn.number = turn;
    state.turn.active = unit;
    state.played_this_turn.clear();
    for unit in &mut state.units {
        unit.tallies.before_turn = unit.tallies.battle;
    }
    wave.reset_turn_variables();
    uses::renew_uses(wave, Span::Turn);
    wave.emit(move || GameEvent::TurnStarted { turn, unit });
    if wave.world().turn.has_innate && turn == 1 {
        innate::draw_surplus(wave, unit);
    }
    call_rules(wave, Signal::TurnBegins);
}

/// Whose turn really starts. A side that has an extra turn coming keeps the turn.
#[cold]
fn unless_extra_turn(state: &mut BattleState, next: Entity) -> Entity {
    let active = state.turn.active;
    let side = state.side(active);
    let is_handed_over = state.turn.number > 0 && state.side(next) != side;
    if !is_handed_over || state.turn.extra[side as usize] == 0 || !state.entity(active).alive {
        return next;
    }
    state.turn.extra[side as usize] -= 1;
    active
}

/// A boundary: its triggers, all that they queue, and then the delayed bodies that are due.
#[inline(always)]
pub(crate) fn announce(wave: &mut Wave<'_>, phase: Phase) {
    wave.world_mut().turn.phase = Some(phase);
    // Most boundaries have nothing to set off and nobody to tell.
    if wave.is_heard(phase.channel())
        || wave.is_watched()
        || !wave.is_settled()
        || !(wave.content().abilities.is_empty() || wave.world().chain.is_idle())
    {
        raise_phase(wave.reborrow(), phase);
    }
}

#[cold]
#[inline(never)]
fn raise_phase(mut wave: Wave<'_>, phase: Phase) {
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

/// Has a unit's turn start when the wave is quiet. If it has gone, its side's leader takes the turn.
#[inline]
pub(crate) fn request_turn(state: &mut BattleState, unit: Entity) {
    state.turn.starting = Some(if state.entity(unit).alive { unit } else { state.leader(state.side(unit)) });
}
