//! What Allow Playing adds to where and when a card can be played.

use cardwave_runtime::{AsWord, Entity};

use super::Eval;
use crate::definition::DefinitionKind;
use crate::state::Side;
use crate::state::signal::{Signal, context};
use crate::tables::names::{HAND, RESOLVING};

/// Keeps these questions apart from those about stats and tags.
const QUESTION: u64 = 1 << 58;

/// What an Allow Playing node answers with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Allowance {
    /// The cost of an unplayable card.
    Cost,
    /// The speed at which a card may be played from where it lies.
    Speed,
}

/// Whether a card is in the hand, or may be played as if it were.
#[inline(always)]
pub(crate) fn is_at_hand(eval: &mut Eval<'_>, card: Entity) -> bool {
    eval.world().entity(card).zone == HAND || speed(eval, card).is_some()
}

/// The highest speed at which a card is allowed to be played from where it lies, if at any.
#[inline(always)]
pub(crate) fn speed(eval: &mut Eval<'_>, card: Entity) -> Option<i64> {
    if eval.is_heard(Signal::AllowPlay.channel()) { ask(eval, card) } else { None }
}

#[inline(never)]
fn ask(eval: &mut Eval<'_>, card: Entity) -> Option<i64> {
    let state = eval.world();
    let data = state.entity(card);
    let is_lying = state.is_living(card, DefinitionKind::Card) && data.zone != RESOLVING;
    // Offering a card that its player cannot see would give it away.
    if !is_lying || !state.sees(eval.content(), data.side, card) {
        return None;
    }
    let unit = data.controller();
    let mut highest = None;
    eval.unless_asking(QUESTION | card.to_word() as u64, |eval| {
        eval.ask(
            Signal::AllowPlay.channel(),
            [unit, card],
            &context(unit, Entity::NONE, card, ()),
            |answer| {
                if answer.detail == Allowance::Speed as u32 {
                    highest = highest.max(Some(answer.value::<i64>()));
                }
            },
        );
    });
    highest
}

/// Adds the cards of a side that may be played from outside the hand, oldest first.
pub(crate) fn list_beside_hand(eval: &mut Eval<'_>, side: Side, cards: &mut Vec<Entity>) {
    if !eval.is_heard(Signal::AllowPlay.channel()) {
        return;
    }
    for (index, data) in eval.world().entities.iter().enumerate() {
        let card = Entity::from_index(index);
        if data.side == side && data.zone != HAND && ask(eval, card).is_some() {
            cards.push(card);
        }
    }
}
