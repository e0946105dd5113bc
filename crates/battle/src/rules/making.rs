//! Making cards, and copying them.

use cardwave_runtime::{Entity, GraphId, Halt, Name};

use super::{Wave, moving, quiet_moves, statuses};
use crate::definition::DefinitionKind;
use crate::state::{EntityData, MoveMode};

/// Makes a card that is in no zone yet. None if there is no such definition or unit.
#[inline(always)]
pub(crate) fn make(
    wave: &mut Wave<'_>,
    graph: GraphId,
    upgrades: i64,
    owner: Entity,
) -> Result<Entity, Halt> {
    if !wave.content().has(graph) || !wave.world().is_living(owner, DefinitionKind::Unit) {
        return Ok(Entity::NONE);
    }
    let info = wave.content().info(graph);
    let upgrades = upgrades.clamp(0, info.card.max_upgrades);
    wave.world_mut().turn.card_tags |= info.tag_bits;
    let card = wave.world_mut().create(EntityData::new_card(graph, owner, upgrades))?;
    if upgrades > 0 {
        let tables = wave.content();
        wave.world_mut().note_upgraded(tables, card);
    }
    wave.listen(cardwave_runtime::Listening { graph, host: card, anchor: card, owner });
    Ok(card)
}

/// Makes a card like another: its upgrades, stats, tags, variables and statuses.
pub(crate) fn duplicate(wave: &mut Wave<'_>, original: Entity, owner: Entity) -> Result<Entity, Halt> {
    let EntityData { kind, alive, graph, .. } = *wave.world().entity(original);
    let upgrades = wave.world().entity(original).upgrades();
    // A card such as a power has left play by being played, and has not been destroyed.
    let is_there =
        kind == DefinitionKind::Card && (alive || wave.content().info(graph).card.destination.is_none());
    let card = if is_there { make(wave, graph, upgrades, owner)? } else { Entity::NONE };
    if card.is_none() {
        return Ok(card);
    }
    inherit(wave, original, card);
    if alive {
        copy_statuses(wave, original, card)?;
    }
    Ok(card)
}

/// Gives `holder` a copy of each status that was put on `original`. Granted ones follow their own rule.
pub(super) fn copy_statuses(wave: &mut Wave<'_>, original: Entity, holder: Entity) -> Result<(), Halt> {
    let mut status = wave.world().entity(original).first_status;
    while !status.is_none() {
        let data = *wave.world().entity(status);
        if !wave.world().is_granted(status) {
            let copy = statuses::attach(wave, holder, data.graph, data.stacks())?;
            if !copy.is_none() {
                inherit(wave, status, copy);
                if let Some(term) = wave.world().term_of(status) {
                    wave.world_mut().add_bond(crate::state::BondKind::Timed, copy, term);
                }
            }
        }
        status = data.next_status;
    }
    Ok(())
}

/// Gives the newest entity another's variables, stats and tags.
fn inherit(wave: &mut Wave<'_>, original: Entity, copy: Entity) {
    wave.copy_variables(original, copy);
    wave.world_mut().overrides.inherit(original, copy);
}

/// Puts a card that was just made into a zone. If there is no room, it is gone.
#[inline(always)]
pub(crate) fn deliver(wave: &mut Wave<'_>, card: Entity, to: Name, mode: MoveMode) -> bool {
    let owner = wave.world().entity(card).controller();
    if mode == MoveMode::PLAIN && quiet_moves::bring_in(wave, card, owner, to) {
        return true;
    }
    let arrived = !to.is_none() && moving::put(wave, card, owner, to, mode);
    if !arrived {
        moving::put(wave, card, owner, Name::NONE, MoveMode::SILENT);
    }
    arrived
}

/// Adds a new card at the bottom of a zone, whatever its capacity, firing nothing.
#[inline(always)]
pub(crate) fn add_silently(
    wave: &mut Wave<'_>,
    graph: GraphId,
    upgrades: i64,
    owner: Entity,
    zone: Name,
) -> Result<Entity, Halt> {
    let card = make(wave, graph, upgrades, owner)?;
    let state = wave.world_mut();
    if let Some(pile) = state.pile_mut(owner, zone).filter(|_| !card.is_none()) {
        pile.push(card);
        state.change(card, |data| data.zone = zone);
    }
    Ok(card)
}
