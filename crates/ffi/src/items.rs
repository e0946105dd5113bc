//! What a player does with relics and potions.

use crate::CwBattle;
use crate::boundary::{CwStatus, because, with_battle};
use crate::inputs::{CwEntity, entity, optional_entity};

/// Uses a potion from the belt. `target` may be 0 if the potion takes none, or only one is legal.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_use_potion(
    battle: Option<&mut CwBattle>,
    potion: CwEntity,
    target: CwEntity,
) -> CwStatus {
    with_battle(battle, |it| {
        it.battle.use_potion(entity(potion), optional_entity(target)).map_err(because(CwStatus::Refused))
    })
}

/// `cw_battle_use_potion`, refused unless the potion is `player`'s.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_use_potion_as(
    battle: Option<&mut CwBattle>,
    player: CwEntity,
    potion: CwEntity,
    target: CwEntity,
) -> CwStatus {
    with_battle(battle, |it| {
        let mut seat = it.battle.seat(entity(player));
        seat.use_potion(entity(potion), optional_entity(target)).map_err(because(CwStatus::Refused))
    })
}

/// Throws a potion away, at any time.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_discard_potion(battle: Option<&mut CwBattle>, potion: CwEntity) -> CwStatus {
    with_battle(battle, |it| it.battle.discard_potion(entity(potion)).map_err(because(CwStatus::Refused)))
}

/// Moves a relic or potion to a place among its like, from 0, at any time. Relics react in this order.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_move_item(battle: Option<&mut CwBattle>, item: CwEntity, place: u32) -> CwStatus {
    with_battle(battle, |it| {
        it.battle.move_item(entity(item), place as usize).map_err(because(CwStatus::Refused))
    })
}
