//! Changing cards where they lie.

use cardwave_runtime::{Entity, Halt, Name};

use super::{Wave, innate, moving};
use crate::definition::DefinitionKind;
use crate::state::signal::{Signal, context};
use crate::state::{GameEvent, Mark, Side, args};
use crate::tables::names::DECK;

/// Upgrades a card as far as it allows, or undoes upgrades. False if it stays as it is.
pub(crate) fn upgrade(wave: &mut Wave<'_>, card: Entity, times: i64) -> bool {
    let data = wave.world().entity(card);
    let most = wave.content().info(data.graph).card.max_upgrades;
    let upgrades = data.upgrades().saturating_add(times).clamp(0, most);
    if upgrades == data.upgrades() {
        return false;
    }
    let tables = wave.content();
    let state = wave.world_mut();
    state.record_deck();
    state.change(card, |data| data.set_upgrades(upgrades));
    state.note_upgraded(tables, card);
    wave.emit(|| GameEvent::CardChanged { card });
    true
}

/// False if there is no such card to become.
pub(crate) fn transform(wave: &mut Wave<'_>, card: Entity, into: Name) -> bool {
    let old = wave.world().entity(card).graph;
    let new = wave.content().named(DefinitionKind::Card, into);
    if !wave.content().has(new) {
        return false;
    }
    // Variables that were never set would otherwise start from the new definition's values.
    wave.pin_variables(card);
    wave.world_mut().record_deck();
    wave.world_mut().turn.card_tags = u64::MAX;
    wave.world_mut().change(card, |data| {
        data.graph = new;
        data.set_upgrades(0);
    });
    moving::listen_again(wave, card, old);
    wave.emit(|| GameEvent::CardChanged { card });
    true
}

/// Shows a card to one side, or with none to both.
pub(crate) fn reveal(wave: &mut Wave<'_>, card: Entity, only_to: Option<Side>) {
    let before = wave.world().entity(card).mark;
    let mark = match only_to.map(Mark::ShownTo) {
        Some(_) if before == Mark::FaceDown && only_to == Some(wave.world().side(card)) => return,
        Some(shown) if before == Mark::None || before == shown => shown,
        _ => Mark::Revealed,
    };
    wave.world_mut().show(card, mark);
    wave.emit(|| GameEvent::Revealed { card });
}

/// Hides a card from all but its controller's side.
pub(crate) fn turn_face_down(wave: &mut Wave<'_>, card: Entity) {
    let state = wave.world();
    let was_seen = state.sees(wave.content(), state.side(card).other(), card);
    wave.world_mut().show(card, Mark::FaceDown);
    if was_seen {
        wave.emit(|| GameEvent::TurnedFaceDown { card });
    }
}

/// An empty zone is not shuffled, so nothing hears of it.
#[inline]
pub(crate) fn shuffle(wave: &mut Wave<'_>, unit: Entity, zone: Name) -> Result<(), Halt> {
    let tables = wave.content();
    let size = wave.world().pile(unit, zone).len();
    wave.charge(size as u64)?;
    if size > 0 {
        wave.world_mut().shuffle(unit, zone);
        if wave.world().turn.has_innate && wave.world().turn.number == 0 && zone == DECK {
            innate::raise_to_top(wave, unit);
        }
        wave.emit(|| GameEvent::Shuffled { unit, zone: tables.zone_name(zone).to_owned() });
        super::showing::follow_if_heard(wave);
        wave.raise(Signal::Shuffled.channel(), [unit, Entity::NONE], || {
            context(unit, Entity::NONE, Entity::NONE, args::Shuffle { zone })
        });
    }
    Ok(())
}
