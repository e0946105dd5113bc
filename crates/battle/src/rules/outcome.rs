//! The end of the battle.

use cardwave_runtime::Entity;

use super::{Task, Wave, deaths, pending};
use crate::definition::{Deaths, Ruling};
use crate::state::signal::{Signal, context};
use crate::state::{ActionKind, BattleState, GameEvent, Outcome, PendingAction, Side, args};

#[inline]
fn is_beaten(state: &BattleState, side: Side) -> bool {
    state.turn.fallen[side as usize] || (state.lines[side as usize].is_empty() && !has_absentee(state, side))
}

fn has_absentee(state: &BattleState, side: Side) -> bool {
    state.bonds.iter().any(|bond| bond.is_absence() && state.side(bond.subject) == side)
}

/// Whether a side would be beaten if this unit of it died, with the others that are about to.
pub(super) fn hangs_on(state: &BattleState, unit: Entity) -> bool {
    let side = state.side(unit);
    let dies = |other| {
        let is_its_death =
            |it: &PendingAction| it.action_kind.is_death() && it.target == other && !it.cancelled;
        state.is_down(other) && state.pending.iter().any(is_its_death)
    };
    state.is_vital(unit) || (state.living(side).all(dies) && !has_absentee(state, side))
}

pub(super) fn check(wave: &mut Wave<'_>) {
    let outcome = match [Side::Player, Side::Enemy].map(|side| is_beaten(wave.world(), side)) {
        [false, false] => return,
        // A camp has no enemies to beat.
        [false, _] if wave.world().is_camp() => return,
        [true, _] if wave.world().is_camp() => Outcome::Loss,
        [true, true] if wave.content().follows(Ruling::TiesAreDraws) => Outcome::Draw,
        [true, _] => Outcome::Loss,
        [false, true] => Outcome::Win,
    };
    conclude(wave, outcome);
}

/// Makes a side lose, unless a replacement steps in.
pub(crate) fn defeat(wave: &mut Wave<'_>, side: Side) {
    let target = wave.world().leader(side);
    if !wave.is_heard(Signal::BeforeDefeat.channel())
        || target.is_none()
        || wave.world().turn.outcome.is_some()
    {
        return lose(wave, side);
    }
    let defeat = PendingAction::new(ActionKind::Defeat, Entity::NONE, Entity::NONE, 0);
    let ticket = pending::propose(wave, PendingAction { target, ..defeat });
    wave.then(Task::Defeat(ticket));
}

pub(super) fn defeat_unless_cancelled(wave: &mut Wave<'_>, ticket: u32) {
    if let Some(defeat) = wave.world_mut().take_pending(ticket).filter(|defeat| !defeat.cancelled) {
        lose(wave, wave.world().side(defeat.target));
    }
}

/// Where ties are draws, a loss waits as a death does, since the same effect may yet beat the other side.
fn lose(wave: &mut Wave<'_>, side: Side) {
    let tables = wave.content();
    let can_tie = tables.follows(Ruling::TiesAreDraws) && tables.deaths == Deaths::AfterEffect;
    if !can_tie || wave.world().turn.outcome.is_some() {
        return conclude(wave, Outcome::defeat_of(side));
    }
    wave.world_mut().turn.fallen[side as usize] = true;
    deaths::queue_settling(wave);
}

pub(super) fn concede(wave: &mut Wave<'_>, side: Side) {
    wave.emit(|| GameEvent::Conceded { side });

    declare(wave, Outcome::defeat_of(side));
}

/// Ends the battle at once. A loss that is waiting came first, and stands.
pub(crate) fn declare(wave: &mut Wave<'_>, outcome: Outcome) {
    if wave.world().turn.fallen.contains(&true) {
        check(wave);
    }
    conclude(wave, outcome);
}

/// Fixes the outcome, unless it is fixed already.
pub(super) fn conclude(wave: &mut Wave<'_>, outcome: Outcome) {
    if wave.world().turn.outcome.is_some() {
        return;
    }
    wave.world_mut().turn.outcome = Some(outcome);
    wave.emit(|| GameEvent::Ended(outcome));
    wave.end_battle();
    if outcome == Outcome::Fault || wave.world().is_camp() {
        return;
    }
    if wave.content().follows(Ruling::LastTriggersFire) && wave.is_heard(Signal::BattleEnded.channel()) {
        wave.queue(Task::WindUp);
    } else {
        announce_end(wave);
    }
}

pub(super) fn wind_up(wave: &mut Wave<'_>) {
    wave.settle();
    wave.then(Task::AnnounceEnd);
}

#[inline]
pub(super) fn announce_end(wave: &mut Wave<'_>) {
    if let Some(outcome) = wave.world().turn.outcome {
        let end = args::BattleEnd { player_won: outcome == Outcome::Win, is_draw: outcome == Outcome::Draw };
        wave.raise(Signal::BattleEnded.channel(), [Entity::NONE; 2], || {
            context(Entity::NONE, Entity::NONE, Entity::NONE, end)
        });
    }
}
