//! Inputs that name the player who makes them. Each is refused if it is another's to make.

use cardwave_battle::Refusal;
use cardwave_host::shapes::{ActionKind, EntityId};

use crate::CwBattle;
use crate::boundary::{CwStatus, refused, with_battle};
use crate::inputs::{CwEntity, activation, aimed, read_picks};

/// `cw_battle_play`, refused unless the card is `player`'s.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_play_as(
    battle: Option<&mut CwBattle>,
    player: CwEntity,
    card: CwEntity,
    target: CwEntity,
) -> CwStatus {
    with_battle(battle, |it| {
        it.game.act_as(EntityId(player), aimed(ActionKind::Play, card, target)).map_err(refused)
    })
}

/// `cw_battle_activate`, refused unless the card or unit is `player`'s.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_activate_as(
    battle: Option<&mut CwBattle>,
    player: CwEntity,
    holder: CwEntity,
    ability: u32,
) -> CwStatus {
    with_battle(battle, |it| {
        // First, since whether another's hidden card has an ability is a secret.
        if !it.game.battle().decides_for(EntityId(player).entity(), EntityId(holder).entity()) {
            return Err(refused(Refusal::NotYours));
        }
        let action = activation(it.game.battle(), holder, ability)?;
        it.game.act(action).map_err(refused)
    })
}

/// `cw_battle_end_turn`, refused unless it is `player`'s turn.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_end_turn_as(battle: Option<&mut CwBattle>, player: CwEntity) -> CwStatus {
    with_battle(battle, |it| {
        it.game.act_as(EntityId(player), aimed(ActionKind::EndTurn, 0, 0)).map_err(refused)
    })
}

/// `cw_battle_choose`, refused unless the Choice is `player`'s.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_battle_choose_as(
    battle: Option<&mut CwBattle>,
    player: CwEntity,
    picks: *const u32,
    count: usize,
) -> CwStatus {
    with_battle(battle, |it| {
        // SAFETY: the caller's contract.
        let picks = unsafe { read_picks(picks, count) }?;
        it.game.choose_as(EntityId(player), &picks).map_err(refused)
    })
}

/// Gives up for `player`'s side, at any time. Call `cw_battle_run` next.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_concede(battle: Option<&mut CwBattle>, player: CwEntity) -> CwStatus {
    with_battle(battle, |it| it.game.concede(EntityId(player)).map_err(refused))
}
