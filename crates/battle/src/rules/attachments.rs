//! Cards that are attached to a unit or to another card.

use cardwave_runtime::{Entity, Name};

use super::{Wave, falls, last_known, moving};
use crate::definition::DefinitionKind;
use crate::state::{BondKind, GameEvent, MoveMode, Term};

/// Attaches a card, which moves to `zone` if it is not there. `falls_to` is where it goes when its bearer leaves.
/// False, with nothing changed, if the bearer has gone, the zone is full, or the card was taken away as it was played.
pub(crate) fn attach(wave: &mut Wave<'_>, card: Entity, to: Entity, zone: Name, falls_to: Name) -> bool {
    let state = wave.world();
    let summon = state.summon_of(to);
    let bearer = if summon.is_none() { to } else { summon };
    let held = *state.entity(bearer);
    let data = *state.entity(card);
    let can_bear =
        held.alive && held.kind != DefinitionKind::Status && bearer != card && state.card_of(bearer) != card;
    let zone = if zone.is_none() { data.zone } else { zone };
    if !can_bear
        || state.has_strayed(card, zone)
        || !moving::has_room(state, wave.content(), card, data.controller(), zone)
    {
        return false;
    }
    if zone != data.zone && !moving::put(wave, card, data.controller(), zone, MoveMode::PLAIN) {
        return false;
    }
    let anchor = (held.kind == DefinitionKind::Card).then_some((bearer, held.moves));
    unbind(wave, card);
    wave.world_mut().add_bond(BondKind::Attachment { bearer, falls_to }, card, Term { until: None, anchor });
    wave.emit(|| GameEvent::Attached { card, bearer });
    true
}

/// Leaves a card where it is, attached to nothing. False if it was not attached.
pub(crate) fn detach(wave: &mut Wave<'_>, card: Entity) -> bool {
    let was_attached = unbind(wave, card);
    if was_attached {
        wave.emit(|| GameEvent::Attached { card, bearer: Entity::NONE });
    }
    was_attached
}

/// Detaches all from a unit or card that is about to go. A unit is still remembered with them.
#[cold]
pub(crate) fn leave_behind(wave: &mut Wave<'_>, bearer: Entity) {
    let unit = wave.world().summon_of(bearer);
    last_known::remember_attachments(wave, if unit.is_none() { bearer } else { unit });
    loop {
        let Some(card) = wave.world().attached_to(bearer).next() else { return };
        detach(wave, card);
    }
}

fn unbind(wave: &mut Wave<'_>, card: Entity) -> bool {
    wave.world_mut().drop_bonds(card, |bond| bond.bearer().is_some())
}

/// Follows the end of an Attachment bond whose bearer has left.
pub(super) fn fall_off(wave: &mut Wave<'_>, card: Entity, falls_to: Name) {
    wave.emit(|| GameEvent::Attached { card, bearer: Entity::NONE });
    if falls::has_somewhere_to_fall(wave.world(), card, falls_to) {
        falls::fall(wave, card, falls_to);
        falls::finish_offering(wave);
    }
}
