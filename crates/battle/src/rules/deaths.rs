//! Units dying or leaving, and the end of the battle.

use cardwave_runtime::{Entity, Name};

use super::abilities::causes;
use super::{Task, Wave, moving, pending, stats, statuses};
use crate::definition::{Deaths, DefinitionKind};
use crate::state::signal::{Signal, context};
use crate::state::{
    ActionKind, BattleState, Dying, GameEvent, Mark, MoveMode, Outcome, PendingAction, Side, args,
};
use crate::tables::names::{DISCARD, FIELD};

/// A summon leaves when its card leaves `field`.
pub(super) fn dismiss_summon_of(wave: &mut Wave<'_>, card: Entity) {
    while let Some(unit) = wave
        .world()
        .lines
        .iter()
        .flatten()
        .copied()
        .find(|&unit| wave.world().unit(unit).is_some_and(|unit| unit.card == card))
    {
        dismiss(wave, unit);
    }
}

/// Takes a unit out of the battle without its dying.
pub(crate) fn dismiss(wave: &mut Wave<'_>, unit: Entity) {
    remove_from_line(wave.world_mut(), unit);
    wave.emit(|| GameEvent::Left { unit });
    remove_belongings(wave, unit);
    check_outcome(wave);
}

/// Takes all of a unit's HP, without its being damage.
pub(crate) fn kill(state: &mut BattleState, id: Entity, killer: Entity, card: Entity) {
    if let Some(unit) = state.unit_mut(id) {
        unit.hp = 0;
        state.dying.push(Dying { unit: id, killer, card });
    }
}

#[inline]
pub(crate) fn note_if_dying(state: &mut BattleState, unit: Entity, killer: Entity, card: Entity) {
    if state.unit(unit).is_some_and(|unit| unit.hp == 0) {
        state.dying.push(Dying { unit, killer, card });
    }
}

#[inline(never)]
pub(super) fn follow_deaths(wave: &mut Wave<'_>) {
    if wave.content().keeps_causes {
        causes::note_downed(wave);
    }
    match wave.content().deaths {
        Deaths::AtOnce => settle_deaths(wave),
        Deaths::AfterEffect if !std::mem::replace(&mut wave.world_mut().turn.deaths_queued, true) => {
            wave.queue(Task::SettleDeaths)
        }
        Deaths::AfterEffect => {}
    }
}

pub(super) fn settle_deaths(wave: &mut Wave<'_>) {
    wave.world_mut().turn.deaths_queued = false;
    settle(wave, true);
}

/// Follows up a cost, or a change made by hand. No replacement gets a say in those.
pub(crate) fn settle_without_replacements(wave: &mut Wave<'_>) {
    stats::follow_auras(wave);
    settle(wave, false);
}

fn settle(wave: &mut Wave<'_>, replaceable: bool) {
    // A death can end an aura, and that can be the death of another.
    while !wave.world().dying.is_empty() {
        let state = wave.world_mut();
        let batch = state.next_ticket();
        // The buffer is only borrowed, so that settling allocates nothing.
        let mut dying = std::mem::take(&mut state.dying);
        for Dying { unit, killer, card } in dying.drain(..) {
            if state.is_down(unit) && state.entity(unit).mark != Mark::DeathPending {
                state.change(unit, |data| data.mark = Mark::DeathPending);
                state.pending.push(PendingAction {
                    batch,
                    target: unit,
                    ..PendingAction::new(ActionKind::Death, killer, card, 0)
                });
            }
        }
        state.dying = dying;
        if replaceable && wave.is_heard(Signal::BeforeDeath.channel()) {
            pending::offer_batch(wave, batch);
            return wave.then(Task::Bury(batch));
        }
        finish_deaths(wave, batch);
    }
}

pub(super) fn finish_deaths_unless_saved(wave: &mut Wave<'_>, batch: u32) {
    finish_deaths(wave, batch);
    settle(wave, true);
}

/// All of a batch are dead before any hears of it, so none reacts to another's death.
fn finish_deaths(wave: &mut Wave<'_>, batch: u32) {
    let places = wave.world().batch(batch);
    // Decide who really dies: a replacement may have healed a unit, or cancelled its death.
    for place in places.clone() {
        let state = wave.world_mut();
        let PendingAction { target, cancelled, .. } = state.pending[place];
        let down = state.is_down(target);
        state.change(target, |data| data.mark = Mark::None);
        state.pending[place].cancelled = cancelled || !down;
        match state.unit_mut(target).filter(|_| down) {
            Some(spared) if cancelled => spared.hp = spared.full_hp.min(1),
            Some(_) => remove_from_line(state, target),
            None => {}
        }
    }
    let mut each_dead = |follow_up: fn(&mut Wave<'_>, PendingAction)| {
        for place in places.clone() {
            if let Some(&death) = wave.world().pending.get(place).filter(|death| !death.cancelled) {
                follow_up(wave, death);
            }
        }
    };
    each_dead(|wave, PendingAction { source, target: unit, card, .. }| {
        wave.emit(|| GameEvent::Died { unit });
        wave.raise(Signal::Died.channel(), [unit, Entity::NONE], || context(unit, source, card, ()));
    });
    each_dead(|wave, death| remove_belongings(wave, death.target));
    wave.world_mut().drop_pending(places);
    check_outcome(wave);
    stats::follow_auras(wave);
}

fn remove_from_line(state: &mut BattleState, unit: Entity) {
    state.change(unit, |data| {
        data.alive = false;
        data.moves = data.moves.wrapping_add(1);
    });
    let side = state.side(unit) as usize;
    state.lines[side].retain(|&other| other != unit);
    state.turn.fallen[side] |= state.unit(unit).is_some_and(|unit| unit.vital);
}

/// Silences what belonged to a unit that has gone, and discards the card that it stood for.
fn remove_belongings(wave: &mut Wave<'_>, unit: Entity) {
    wave.stop_listening(unit, wave.world().entity(unit).graph);
    statuses::drop_all(wave, unit);
    for zone in (0..wave.content().zones.len()).map(Name::from_index) {
        for place in 0..wave.world().pile(unit, zone).len() {
            let card = wave.world().pile(unit, zone)[place];
            wave.stop_listening(card, wave.world().entity(card).graph);
            let mut status = wave.world().entity(card).first_status;
            while !status.is_none() {
                wave.stop_listening(status, wave.world().entity(status).graph);
                status = wave.world().entity(status).next_status;
            }
        }
    }
    let card = wave.world().unit(unit).map(|unit| unit.card).unwrap_or_default();
    let owner = wave.world().entity(card).owner();
    let zone = wave.world().entity(card).zone;
    if zone == FIELD {
        moving::put(wave, card, owner, DISCARD, MoveMode::PLAIN);
    }
    wave.note_deaths();
}

/// A loss wins a tie.
fn check_outcome(wave: &mut Wave<'_>) {
    let state = wave.world();
    let beaten = |side: Side| state.turn.fallen[side as usize] || state.lines[side as usize].is_empty();
    if beaten(Side::Player) {
        conclude(wave, Outcome::Loss);
    } else if beaten(Side::Enemy) {
        conclude(wave, Outcome::Win);
    }
}

/// Fixes the outcome, unless it is fixed already.
pub(crate) fn conclude(wave: &mut Wave<'_>, outcome: Outcome) {
    if wave.world().turn.outcome.is_none() {
        wave.world_mut().turn.outcome = Some(outcome);
        wave.emit(|| GameEvent::Ended(outcome));
        wave.end_battle();
        if outcome != Outcome::Fault {
            wave.raise(Signal::BattleEnded.channel(), [Entity::NONE; 2], || {
                context(
                    Entity::NONE,
                    Entity::NONE,
                    Entity::NONE,
                    args::BattleEnd { player_won: outcome == Outcome::Win },
                )
            });
        }
    }
}

/// Kills a unit, takes a card out of play, or removes a status. With `silent`, a unit leaves and a card fires no trigger.
pub(crate) fn destroy(wave: &mut Wave<'_>, target: Entity, killer: Entity, card: Entity, silent: bool) {
    let data = *wave.world().entity(target);
    match data.kind {
        DefinitionKind::Card => {
            moving::put(wave, target, data.owner(), Name::NONE, MoveMode { silent, ..MoveMode::PLAIN });
        }
        DefinitionKind::Status => {
            statuses::set_stacks(wave, target, 0);
        }
        _ if silent => dismiss(wave, target),
        _ => kill(wave.world_mut(), target, killer, card),
    }
}
