//! A card that changes zone becomes a new object, in projects that say so.

use cardwave_runtime::{Entity, Name};

use super::lasting::Kept;
use super::{Wave, statuses};
use crate::state::EntityData;
use crate::tables::NO_GRAPH;
use crate::tables::names::{FIELD, RESOLVING};

#[cold]
pub(super) fn renew(wave: &mut Wave<'_>, card: Entity, from: Name, to: Name) {
    // A card is the same from the hand, through being played, to the field.
    let is_being_played = to == RESOLVING || (from, to) == (RESOLVING, FIELD);
    if from.is_none() || to.is_none() || from == to || is_being_played {
        return;
    }
    // An effect can still find its own card where playing it has put it.
    if from != RESOLVING {
        wave.replace_in_delayed(card, |wave| former_self(wave, card));
    }
    statuses::clear(wave, card, |_| true);
    // A card that has been transformed for this battle still holds what lasts of its deck entry.
    let entry = wave.world().entry_of(card).map(|entry| entry.graph);
    let graphs = [wave.world().entity(card).graph, entry.unwrap_or(NO_GRAPH)];
    let kept = graphs.map(|graph| {
        wave.query(|eval| Kept::of(eval, card, &eval.content().info(graph).lasting)).unwrap_or_default()
    });
    wave.reset_variables(card);
    let state = wave.world_mut();
    state.overrides.forget(card);
    state.chain.uses.retain(|uses| uses.user != card);
    for kept in kept {
        kept.give_to(wave, card);
    }
}

/// A card that has gone, and reads as this one did.
fn former_self(wave: &mut Wave<'_>, card: Entity) -> Entity {
    let tables = wave.content();
    let state = wave.world_mut();
    let data = *state.entity(card);
    let mut former = EntityData::new_card(data.graph, data.controller(), data.upgrades());
    former.alive = false;
    former.mark = state.parting_mark(tables, card);
    let Ok(former) = state.create(former) else { return Entity::NONE };
    state.overrides.inherit(card, former);
    wave.copy_variables(card, former);
    former
}
