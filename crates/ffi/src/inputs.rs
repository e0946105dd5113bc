//! What the game tells a battle. An input only begins a wave; `cw_battle_run` does the work.

use std::ffi::c_char;

use cardwave_battle::{Battle, Decimal};
use cardwave_host::shapes::{Action, ActionKind, Awaiting, EntityId};

use crate::CwBattle;
use crate::boundary::{CwStatus, Out, Outcome, bad_argument, refused, text, with_battle};

/// A unit, card, status, relic or potion of one battle. 0 is none.
pub type CwEntity = u32;

pub(crate) fn aimed(kind: ActionKind, subject: CwEntity, target: CwEntity) -> Action {
    Action::new(kind, EntityId(subject)).at(EntityId(target))
}

/// What a battle needs next.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CwAwaiting {
    /// A play, an activation or the end of the turn, unless the battle is over.
    Input = 0,
    /// Another call to `cw_battle_run`.
    Steps = 1,
    /// `cw_battle_choose`.
    Choice = 2,
    /// `cw_battle_tick`.
    Timer = 3,
    /// `cw_battle_release`, or `cw_battle_tick` until the gate times out.
    Gate = 4,
}

fn awaiting_of(awaiting: Awaiting) -> CwAwaiting {
    match awaiting {
        Awaiting::Input => CwAwaiting::Input,
        Awaiting::Choice => CwAwaiting::Choice,
        Awaiting::Timer => CwAwaiting::Timer,
        Awaiting::Gate => CwAwaiting::Gate,
        _ => CwAwaiting::Steps,
    }
}

/// Runs until the wave ends or needs something, or for at most `steps` steps if that is not 0.
/// After a cue it awaits steps, so that the game can hold a gate before it calls again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_run(
    battle: Option<&mut CwBattle>,
    steps: u32,
    awaiting: *mut CwAwaiting,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let out = unsafe { Out::new(awaiting) }?;
        let steps = if steps == 0 { u64::MAX } else { steps.into() };
        let next = it.game.run(steps);
        out.put(awaiting_of(next));
        Ok(())
    })
}

/// Plays a card from the hand. `target` may be 0 if the card takes none, or only one is legal.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_play(
    battle: Option<&mut CwBattle>,
    card: CwEntity,
    target: CwEntity,
) -> CwStatus {
    with_battle(battle, |it| it.game.act(aimed(ActionKind::Play, card, target)).map_err(refused))
}

/// Activates an ability of a card or unit, by its place among that one's "abilities" in the state.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_activate(
    battle: Option<&mut CwBattle>,
    holder: CwEntity,
    ability: u32,
) -> CwStatus {
    with_battle(battle, |it| {
        let action = activation(it.game.battle(), holder, ability)?;
        it.game.act(action).map_err(refused)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_end_turn(battle: Option<&mut CwBattle>) -> CwStatus {
    with_battle(battle, |it| it.game.act(aimed(ActionKind::EndTurn, 0, 0)).map_err(refused))
}

/// Answers the open Choice with places among its options, from 0. With a count of 0 it skips, and `picks` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_choose(
    battle: Option<&mut CwBattle>,
    picks: *const u32,
    count: usize,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let picks = unsafe { read_picks(picks, count) }?;
        it.game.choose(&picks).map_err(refused)
    })
}

/// Lets time pass for the timer or gate that the wave is at, if any.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_tick(battle: Option<&mut CwBattle>, seconds: f64) -> CwStatus {
    let seconds = Decimal::from_f64(seconds).filter(|&seconds| seconds >= Decimal::ZERO);
    with_battle(battle, |it| {
        let seconds = seconds.ok_or_else(|| bad_argument("the seconds must be a number from 0 up"))?;
        it.game.tick(seconds);
        Ok(())
    })
}

/// Holds an animation gate, so that a Wait on it pauses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_hold(battle: Option<&mut CwBattle>, gate: *const c_char) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let gate = unsafe { text(gate, "the gate") }?;
        it.game.hold(gate);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_release(battle: Option<&mut CwBattle>, gate: *const c_char) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let gate = unsafe { text(gate, "the gate") }?;
        it.game.release(gate);
        Ok(())
    })
}

/// Says whether anyone can answer a Choice. Without a presenter, each is skipped.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_set_presenter(battle: Option<&mut CwBattle>, present: bool) -> CwStatus {
    with_battle(battle, |it| {
        it.game.set_presenter(present);
        Ok(())
    })
}

pub(crate) fn activation(battle: &Battle, holder: CwEntity, place: u32) -> Outcome<Action> {
    let mut abilities = battle.abilities(EntityId(holder).entity());
    abilities.nth(place as usize).ok_or_else(|| bad_argument("there is no such ability"))?;
    Ok(Action::activation(EntityId(holder), place))
}

pub(crate) unsafe fn read_picks(picks: *const u32, count: usize) -> Outcome<Vec<usize>> {
    // No Choice has more options than a list holds, so a wild count is refused before any memory is read.
    if count > cardwave_runtime::limits::LIST || (count > 0 && picks.is_null()) {
        return Err(bad_argument("the picks are null, or too many"));
    }
    // SAFETY: the caller's contract.
    Ok((0..count).map(|place| unsafe { picks.add(place).read() } as usize).collect())
}
