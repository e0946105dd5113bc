//! Cards that start in the hand, in projects that say so.

use cardwave_runtime::Entity;

use super::{Wave, moving, stats};
use crate::state::{BattleState, MoveMode};
use crate::tables::Tables;
use crate::tables::names::{DECK, DRAW, HAND};

fn is_innate(state: &BattleState, tables: &Tables, card: Entity) -> bool {
    let data = state.entity(card);
    tables.info(data.graph).has_tag_at(data.upgrades(), tables.innate)
}

/// Brings a deck's innate cards to its top, in the order that they lie.
#[cold]
pub(super) fn raise_to_top(wave: &mut Wave<'_>, unit: Entity) {
    wave.reusing(|wave, sorted: &mut Vec<Entity>| {
        let state = wave.world();
        sorted.clear();
        for wanted in [true, false] {
            sorted.extend(
                state
                    .pile(unit, DECK)
                    .iter()
                    .filter(|&&card| is_innate(state, wave.content(), card) == wanted),
            );
        }
        if let Some(deck) = wave.world_mut().pile_mut(unit, DECK) {
            deck[..].copy_from_slice(sorted);
        }
    });
}

/// Draws as many innate cards as the first turn's own draw would leave behind, while the hand has room for both.
#[cold]
pub(super) fn draw_surplus(wave: &mut Wave<'_>, unit: Entity) {
    let Ok(draw) = wave.query(|eval| stats::value(eval, unit, DRAW)) else { return };
    let state = wave.world();
    let tables = wave.content();
    let innate = state.pile(unit, DECK).iter().take_while(|&&card| is_innate(state, tables, card)).count();
    let room = tables.zones[HAND.index()].capacity.saturating_sub(state.pile(unit, HAND).len());
    for _ in usize::try_from(draw).unwrap_or(0)..innate.min(room) {
        let card = wave.world().pile(unit, DECK)[0];
        moving::put(wave, card, unit, HAND, MoveMode { drawn: true, ..MoveMode::PLAIN });
    }
}
