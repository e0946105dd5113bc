//! Changing the player's deck for good.

use cardwave_runtime::{Entity, GraphId, Halt, Name};

use super::{Wave, cards, making, moving};
use crate::definition::DefinitionKind;
use crate::state::{Entry, GameEvent, MoveMode};
use crate::tables::names::DECK;

/// Adds a new card. In a battle, it is first dealt in the next.
pub(crate) fn add_new(wave: &mut Wave<'_>, graph: GraphId, upgrades: i64) -> Result<Entity, Halt> {
    let card = making::make(wave, graph, upgrades, wave.world().player())?;
    if !card.is_none() {
        take_in(wave, card);
    }
    Ok(card)
}

/// Adds a card that is in no zone, or that was only on offer.
pub(crate) fn take_in(wave: &mut Wave<'_>, card: Entity) {
    add(wave, card);
    if !wave.world().is_camp() {
        moving::put(wave, card, wave.world().player(), Name::NONE, MoveMode::SILENT);
    }
}

/// Adds a card as it is now. False if it is in the deck already.
pub(crate) fn add(wave: &mut Wave<'_>, card: Entity) -> bool {
    let state = wave.world_mut();
    if state.entry_of(card).is_some() {
        return false;
    }
    state.record_deck();
    state.entries.push(state.entry_like(card));
    if state.is_camp() {
        moving::put(wave, card, wave.world().player(), DECK, MoveMode::PLAIN);
    }
    wave.emit(|| GameEvent::DeckChanged { card });
    true
}

/// In a battle, the card itself stays where it is. False if it is not in the deck.
pub(crate) fn remove(wave: &mut Wave<'_>, card: Entity) -> bool {
    if !change(wave, card, |entry| entry.is_removed = true) {
        return false;
    }
    if wave.world().is_camp() {
        moving::put(wave, card, wave.world().player(), Name::NONE, MoveMode::PLAIN);
    }
    true
}

/// Upgrades an entry and its card. False if it is not in the deck, or can go no further.
pub(crate) fn upgrade(wave: &mut Wave<'_>, card: Entity) -> bool {
    let is_allowed = wave.world().entry_of(card).is_some_and(|entry| entry.can_upgrade(wave.content()));
    if is_allowed {
        change(wave, card, |entry| entry.upgrades += 1);
        cards::upgrade(wave, card, 1);
    }
    is_allowed
}

/// Turns an entry and its card into another. False if it is not in the deck, or there is no such card.
pub(crate) fn transform(wave: &mut Wave<'_>, card: Entity, into: Name) -> bool {
    let graph = wave.content().named(DefinitionKind::Card, into);
    let is_changed = wave.content().has(graph)
        && change(wave, card, |entry| *entry = Entry { graph, upgrades: 0, ..*entry });
    if is_changed && wave.world().entity(card).alive {
        cards::transform(wave, card, into);
        wave.reset_variables(card);
        wave.world_mut().overrides.forget(card);
    }
    is_changed
}

/// False if the card has no entry.
fn change(wave: &mut Wave<'_>, card: Entity, change: impl FnOnce(&mut Entry)) -> bool {
    if wave.world().entry_of(card).is_none() {
        return false;
    }
    let state = wave.world_mut();
    state.record_deck();
    if let Some(entry) = state.entries.iter_mut().find(|entry| entry.card == card && !entry.is_removed) {
        change(entry);
    }
    wave.emit(|| GameEvent::DeckChanged { card });
    true
}
