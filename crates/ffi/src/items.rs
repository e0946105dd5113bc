//! What a player does with relics and potions.

use cardwave_host::shapes::{ActionKind, EntityId};

use crate::CwBattle;
use crate::boundary::{CwStatus, refused, with_battle};
use crate::inputs::{CwEntity, aimed};

/// Uses a potion from the belt. `target` may be 0 if the potion takes none, or only one is legal.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_use_potion(
    battle: Option<&mut CwBattle>,
    potion: CwEntity,
    target: CwEntity,
) -> CwStatus {
    with_battle(battle, |it| it.game.act(aimed(ActionKind::UsePotion, potion, target)).map_err(refused))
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
        it.game.act_as(EntityId(player), aimed(ActionKind::UsePotion, potion, target)).map_err(refused)
    })
}

/// Throws a potion away, at any time.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_discard_potion(battle: Option<&mut CwBattle>, potion: CwEntity) -> CwStatus {
    with_battle(battle, |it| it.game.discard_potion(EntityId(potion)).map_err(refused))
}

/// Moves a relic or potion to a place among its like, from 0, at any time. Relics react in this order.
#[unsafe(no_mangle)]
pub extern "C" fn cw_battle_move_item(battle: Option<&mut CwBattle>, item: CwEntity, place: u32) -> CwStatus {
    with_battle(battle, |it| it.game.move_item(EntityId(item), place as usize).map_err(refused))
}
