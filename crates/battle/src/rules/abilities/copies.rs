//! Copies of links. Each waits as a trigger does, and then picks its targets afresh.

use cardwave_runtime::{Entity, Halt};

use super::links;
use crate::definition::DefinitionKind;
use crate::rules::{Wave, renewal};
use crate::state::{Link, LinkStage};

/// False if there is no such link, or it is not waiting to resolve.
pub(crate) fn copy(wave: &mut Wave<'_>, place: i64, player: Entity) -> Result<bool, Halt> {
    let is_ready = |link: &&Link| link.stage == LinkStage::Ready && link.outer.is_none();
    let Some(original) = wave.query(|eval| links::link_at(eval, place).filter(is_ready).copied())? else {
        return Ok(false);
    };
    let chain = &mut wave.world_mut().chain;
    let link = chain.link(original.ability, original.host, player, LinkStage::Waiting);
    // A card's run has its player as the source, whereas a unit's ability stays that unit's.
    let unit = wave.world().unit(wave.world().anchor(original.host));
    wave.copy_parked(original.ticket, link.ticket, unit.map_or(player, |unit| unit.id))?;
    // It has no card of its own, and must not move the original's.
    if wave.world().entity(original.host).kind == DefinitionKind::Card {
        wave.replace_in_parked(link.ticket, original.host, |wave| {
            renewal::card_for_copy(wave, &original, player)
        });
    }
    wave.world_mut().chain.triggers.push(Link { is_copy: true, former_card: original.former_card, ..link });
    Ok(true)
}
