//! Where units stand. A unit that has gone keeps its rank, so the gap that it left can be found again.

use cardwave_runtime::Entity;

use super::{Wave, outcome};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, GameEvent, Side};
use crate::tables::Tables;

/// Where a unit is to stand in a line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Placement {
    End,
    /// Just after this unit, or in its gap if it has gone.
    After(Entity),
    /// From 1, or from -1 at the far end.
    At(i64),
}

/// How many more units a side may have.
pub(crate) fn room(state: &BattleState, tables: &Tables, side: Side) -> usize {
    let Some(most) = tables.units_a_side else { return usize::MAX };
    most.saturating_sub(state.living(side).filter(|&unit| !state.is_vital(unit)).count())
}

#[inline]
pub(super) fn step_out(state: &mut BattleState, unit: Entity) {
    let line = &mut state.lines[state.entity(unit).side as usize];
    if let Some(place) = line.iter().rposition(|&other| other == unit) {
        line.remove(place);
    }
}

/// Puts a unit that is in no line into its side's, by its rank. Returns its position, from 1.
pub(super) fn step_in(state: &mut BattleState, unit: Entity) -> usize {
    let side = state.side(unit) as usize;
    let place = state.lines[side].partition_point(|&other| rank(state, other) < rank(state, unit));
    state.lines[side].insert(place, unit);
    place + 1
}

/// Gives a unit that is in no line the rank of a place in its side's.
pub(super) fn rank_at(state: &mut BattleState, unit: Entity, placement: Placement) {
    let side = state.side(unit);
    let line = &state.lines[side as usize];
    let from = rank(state, unit);
    let last = state.units.len() as u32 - 1;
    let to = match placement {
        Placement::After(other) if other == unit => from,
        Placement::After(other) if state.unit(other).is_some_and(|other| other.side == side) => {
            rank(state, other) + u32::from(rank(state, other) < from)
        }
        Placement::At(position) if position != 0 => {
            let place = if position > 0 {
                position - 1
            } else {
                (line.len() as i64 + 1).saturating_add(position).max(0)
            };
            let next = usize::try_from(place).ok().and_then(|place| line.get(place));
            next.map_or(last, |&next| rank(state, next) - u32::from(rank(state, next) > from))
        }
        _ => last,
    };
    if to == from {
        return;
    }
    for other in &mut state.units {
        if other.id == unit {
            other.rank = to;
        } else if (from..=to).contains(&other.rank) {
            other.rank -= 1;
        } else if (to..from).contains(&other.rank) {
            other.rank += 1;
        }
    }
}

fn rank(state: &BattleState, unit: Entity) -> u32 {
    state.unit(unit).map_or(0, |unit| unit.rank)
}

/// Moves a living unit along its line, or across to the other with all that belongs to it.
pub(crate) fn move_unit(wave: &mut Wave<'_>, unit: Entity, side: Side, placement: Placement) {
    let state = wave.world_mut();
    let old_side = state.side(unit);
    let old_position = state.whereabouts(unit).position as usize;
    step_out(state, unit);
    if side != old_side {
        set_side(state, unit, side);
    }
    rank_at(state, unit, placement);
    let position = step_in(state, unit);
    if side != old_side || position != old_position {
        wave.emit(|| GameEvent::UnitMoved { unit, side, position });
    }
    if side != old_side {
        super::abilities::fights::note_side_change(wave, unit);
        let card = wave.world().card_of(unit);
        wave.raise(Signal::SideChanged.channel(), [unit, card], || context(unit, Entity::NONE, card, ()));
    }
    outcome::check(wave);
}

/// Gives a unit that is in no line a place at the end of another side's.
pub(super) fn change_side(state: &mut BattleState, unit: Entity, side: Side) {
    if state.side(unit) != side {
        set_side(state, unit, side);
        rank_at(state, unit, Placement::End);
    }
}

fn set_side(state: &mut BattleState, id: Entity, side: Side) {
    if let Some(unit) = state.unit_mut(id) {
        unit.side = side;
    }
    // Those that have gone change too, since a save works each side out from its unit.
    for entity in (0..state.entities.len()).map(Entity::from_index) {
        if state.unit_of(entity) == id {
            state.change(entity, |data| data.side = side);
        }
    }
}
