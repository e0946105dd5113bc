//! Turning a unit into another, and copying one.

use cardwave_runtime::{Entity, GraphId, Halt, Name};

use super::units::{self, Summoning};
use super::{Task, Wave, cards, deaths, making, moving, statuses, tag_changes};
use crate::state::{GameEvent, MoveMode, UnitState};

/// Makes a unit one of another definition, where it stands. Its card, if it has one, becomes `card`.
///
/// With `keeps_changes` its wounds, statuses, tags and variables stay.
pub(crate) fn transform(
    wave: &mut Wave<'_>,
    id: Entity,
    graph: GraphId,
    card: Name,
    keeps_changes: bool,
) -> Result<bool, Halt> {
    let tables = wave.content();
    let state = wave.world();
    let Some(&before) = state.unit(id).filter(|_| tables.has(graph) && !state.is_destroyed(id)) else {
        return Ok(false);
    };
    let old = &tables.info(state.entity(id).graph).unit;
    let new = &tables.info(graph).unit;
    deaths::stop_listening(wave, id);
    if keeps_changes {
        tag_changes::pin(wave, id);
        wave.pin_variables(id);
    } else {
        wave.reset_variables(id);
        tag_changes::forget_all_else(wave, id);
        wave.world_mut().chain.uses.retain(|uses| uses.user != id);
    }
    // The statuses that a unit starts with are part of what it is.
    statuses::clear(wave, id, |status| !keeps_changes || old.statuses.iter().any(|own| own.0 == status));

    let state = wave.world_mut();
    state.change(id, |data| data.graph = graph);
    let max_hp = units::starting_hp(state, new);
    let wounds = if keeps_changes { before.full_hp - before.hp } else { 0 };
    // Auras on max HP are applied afresh after the action.
    let aura = if keeps_changes { before.full_hp.saturating_sub(before.max_hp).max(0) } else { 0 };
    let full_hp = max_hp.saturating_add(aura);
    if let Some(unit) = state.unit_mut(id) {
        *unit = UnitState {
            max_hp,
            full_hp,
            hp: (full_hp - wounds).max(0),
            block: if keeps_changes { before.block } else { 0 },
            intent: Name::NONE,
            moves_made: 0,
            ..before
        };
    }
    deaths::note_if_dying(state, id, Entity::NONE, Entity::NONE);
    wave.listen(wave.world().listening(id));
    wave.emit(|| GameEvent::UnitChanged { unit: id });
    for &(status, stacks) in &new.statuses {
        statuses::attach(wave, id, status, stacks)?;
    }
    if !before.card.is_none() {
        cards::transform(wave, before.card, card);
    }
    wave.then(Task::Plan(id));
    Ok(true)
}

/// Summons a unit like another. Returns none if there is no room.
///
/// Unless it is `as_printed`, it has the original's figures, wounds, tags, variables and statuses.
pub(crate) fn copy(
    wave: &mut Wave<'_>,
    original: Entity,
    summoning: &Summoning,
    with_card: bool,
    as_printed: bool,
) -> Result<Entity, Halt> {
    let state = wave.world();
    let graph = state.entity(original).graph;
    if state.unit(original).is_none() || !wave.content().has(graph) {
        return Ok(Entity::NONE);
    }
    let own = *state.entity(state.card_of(original));
    let player = units::player_for(state, summoning);
    let card = if with_card { making::make(wave, own.graph, own.upgrades(), player)? } else { Entity::NONE };
    let like = if as_printed { Entity::NONE } else { original };
    let unit = units::summon(wave, graph, &Summoning { card, like, ..*summoning })?;
    if unit.is_none() && !card.is_none() {
        moving::put(wave, card, player, Name::NONE, MoveMode::SILENT);
    }
    Ok(unit)
}

/// Gives a unit that has just been transformed the state of another, if there is one.
pub(crate) fn become_like(wave: &mut Wave<'_>, copy: Entity, original: Entity) -> Result<(), Halt> {
    if wave.world().unit(original).is_some() {
        statuses::clear(wave, copy, |_| true);
    }
    take_after(wave, copy, original)
}

/// Gives a unit with no statuses the state of another. A copy of one that is dead or dying has all its HP.
pub(super) fn take_after(wave: &mut Wave<'_>, copy: Entity, original: Entity) -> Result<(), Halt> {
    let state = wave.world_mut();
    let Some(&from) = state.unit(original) else { return Ok(()) };
    state.overrides.inherit(original, copy);
    state.turn.has_auras = true;
    if let Some(unit) = state.unit_mut(copy) {
        unit.max_hp = from.max_hp;
        unit.full_hp = from.full_hp;
        unit.hp = if from.hp > 0 { from.hp } else { from.full_hp };
        unit.block = from.block;
    }
    wave.copy_variables(original, copy);

    making::copy_statuses(wave, original, copy)
}
