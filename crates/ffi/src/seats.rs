//! Inputs that name the player who makes them. Each is refused if it is another's to make.

use cardwave_battle::Refusal;

use crate::CwBattle;
use crate::boundary::{CwStatus, because, with_battle};
use crate::inputs::{CwEntity, ability_at, entity, optional_entity, read_picks};

/// `cw_battle_play`, refused unless the card is `player`'s.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_play_as(
    battle: Option<&mut CwBattle>,
    player: CwEntity,
    card: CwEntity,
    target: CwEntity,
) -> CwStatus {
    with_battle(battle, |it| {
        it.battle
            .seat(entity(player))
            .play(entity(card), optional_entity(target))
            .map_err(because(CwStatus::Refused))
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
        if !it.battle.decides_for(entity(player), entity(holder)) {
            return Err(because(CwStatus::Refused)(Refusal::NotYours));
        }
        let (host, id) = ability_at(&it.battle, holder, ability)?;
        it.battle.seat(entity(player)).activate(host, id).map_err(because(CwStatus::Refused))
    })
}

/// `cw_battle_end_turn`, refused unless it is `player`'s turn.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_end_turn_as(battle: Option<&mut CwBattle>, player: CwEntity) -> CwStatus {
    with_battle(battle, |it| it.battle.seat(entity(player)).end_turn().map_err(because(CwStatus::Refused)))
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
        it.battle.seat(entity(player)).choose(&picks).map_err(because(CwStatus::Refused))
    })
}

/// Gives up for `player`'s side, at any time. Call `cw_battle_run` next.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_concede(battle: Option<&mut CwBattle>, player: CwEntity) -> CwStatus {
    with_battle(battle, |it| it.battle.seat(entity(player)).concede().map_err(because(CwStatus::Refused)))
}
