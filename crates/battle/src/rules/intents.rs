//! What units intend, and their turns at acting on it.

use cardwave_runtime::{Entity, GraphId, Halt, Name, Sequel};

use super::{Eval, Task, Wave, units};
use crate::definition::Move;
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, GameEvent, Side, args};
use crate::tables::Tables;

pub(super) fn plan_all(wave: &mut Wave<'_>) {
    units::announce_first_arrivals(wave);
    for place in 0..wave.world().lines[Side::Enemy as usize].len() {
        wave.then(Task::Plan(wave.world().lines[Side::Enemy as usize][place]));
    }
}

#[inline(never)]
pub(super) fn plan(mut wave: Wave<'_>, unit: Entity) {
    let state = wave.world();
    let context = context(unit, state.leader(state.side(unit).other()), Entity::NONE, ());
    wave.end_with_call(state.entity(unit).graph, Signal::Plan.channel(), &context, Sequel::Nothing);
}

/// The move that a unit intends, if it has one of that name.
pub(crate) fn intent_of<'a>(state: &BattleState, tables: &'a Tables, unit: Entity) -> Option<&'a Move> {
    let (graph, place) = find_intent(state, tables, unit)?;
    Some(&tables.info(graph).unit.moves[place].1)
}

/// The graph that has that move, and its place there. A move that a patch has removed is in a retired graph.
fn find_intent(state: &BattleState, tables: &Tables, unit: Entity) -> Option<(GraphId, usize)> {
    let intent = state.unit(unit)?.intent;
    let own = state.entity(unit).graph;
    let retired = tables.info(own).unit.retired_moves.iter().filter(|it| it.0 == intent).map(|it| it.1);
    std::iter::once(own)
        .chain(retired)
        .find_map(|graph| Some((graph, tables.info(graph).unit.moves.iter().position(|it| it.0 == intent)?)))
}

/// A unit's intent as it stands now, before modifiers.
#[derive(Clone, Copy)]
pub(crate) struct Figures {
    graph: GraphId,
    pub(crate) damage: i64,
    pub(crate) hits: i64,
}

/// What is shown and what is dealt both come from here.
#[inline(never)]
pub(crate) fn figures(eval: &mut Eval<'_>, unit: Entity) -> Figures {
    let rulebook = eval.content();
    let Some((graph, place)) = find_intent(eval.world(), rulebook, unit) else {
        return Figures { graph: eval.world().entity(unit).graph, damage: 0, hits: 0 };
    };
    let [damage, hits] =
        [2 * place, 2 * place + 1].map(|number| rulebook.numbers(graph)[number].value(eval, unit));
    Figures { graph, damage, hits }
}

#[inline(always)]
fn figures_now(wave: &mut Wave<'_>, unit: Entity, graph: GraphId, intent: Name) -> Result<Figures, Halt> {
    match wave.content().info(graph).unit.moves.iter().find(|it| it.0 == intent) {
        Some((_, shown)) if !shown.is_computed() => {
            Ok(Figures { graph, damage: shown.damage, hits: shown.hits })
        }
        _ => wave.reborrow().query(|eval| figures(eval, unit)),
    }
}

/// Whom a unit's intent is aimed at.
#[inline(always)]
pub(crate) fn aim_of(state: &BattleState, unit: Entity) -> Entity {
    let chosen = state.unit(unit).map(|unit| unit.intent_target).filter(|&target| state.entity(target).alive);
    chosen.unwrap_or_else(|| state.leader(state.side(unit).other()))
}

/// A unit acts on its intent, all that this queues runs, and it picks the next.
#[inline(never)]
pub(super) fn act(mut wave: Wave<'_>, id: Entity) {
    let wave = &mut wave;
    let silenced = wave.is_silenced();
    let state = wave.world_mut();
    let data = *state.entity(id);
    let target = aim_of(state, id);
    let going = data.alive && !silenced && state.turn.outcome.is_none();
    let Some(unit) = state.unit_mut(id).filter(|_| going) else { return };
    let intent = unit.intent;
    if intent.is_none() {
        return wave.then(Task::Plan(id));
    }
    unit.streak = if unit.last_move == intent { unit.streak.saturating_add(1) } else { 1 };
    unit.last_move = intent;
    unit.moves_made = unit.moves_made.wrapping_add(1);
    // A formula that meets a limit stops the wave when this task returns.
    let Ok(Figures { graph, damage, hits }) = figures_now(wave, id, data.graph, intent) else { return };
    wave.emit(move || GameEvent::Acted { unit: id });
    let about = context(id, target, Entity::NONE, args::UnitMove { damage, name: intent, hits });
    wave.end_with_call(graph, Signal::Move.channel(), &about, Sequel::TaskOnceSettled(Task::Plan(id)));
}

#[inline]
pub(crate) fn set_intent(wave: &mut Wave<'_>, id: Entity, intent: Name, target: Entity) {
    if let Some(unit) = wave.world_mut().unit_mut(id) {
        unit.intent = intent;
        unit.intent_target = target;
    }
    wave.emit(move || GameEvent::IntentChanged { unit: id });
}
