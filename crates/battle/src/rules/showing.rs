//! Cards that a Show Cards node keeps in sight.

use cardwave_runtime::{Entity, Halt, Name, World};

use super::{Eval, Wave, cards};
use crate::state::signal::{Signal, context};
use crate::state::{Side, args};

cardwave_runtime::options! {
    pub(crate) enum ShownTo { Everyone = "everyone", OwnSide = "own_side" }
}

/// Reveals those that are not in sight yet. What has been seen stays so, until it moves or is shuffled.
#[inline(always)]
pub(super) fn follow_if_heard(wave: &mut Wave<'_>) {
    // Before the first turn, the decks may have yet to be shuffled.
    if wave.is_heard(Signal::ShowCards.channel()) && wave.world().turn.number > 0 {
        // A limit that is met here is met again by the wave's next step.
        _ = follow(wave);
    }
}

#[cold]
fn follow(wave: &mut Wave<'_>) -> Result<(), Halt> {
    wave.reusing(|wave, wanted: &mut Vec<(Entity, Option<Side>)>| {
        wave.query(|eval| list_wanted(eval, wanted))?;
        for &(card, only_to) in wanted.iter() {
            let is_seen = match only_to {
                Some(side) => wave.world().sees(wave.content(), side, card),
                None => !wave.world().is_secret(wave.content(), card),
            };
            if !is_seen {
                cards::reveal(wave, card, only_to);
            }
        }
        Ok(())
    })
}

fn list_wanted(eval: &mut Eval<'_>, wanted: &mut Vec<(Entity, Option<Side>)>) {
    let state = eval.world();
    wanted.clear();
    for &unit in state.lines.iter().flatten() {
        for zone in (0..state.piles_of(unit).len()).map(Name::from_index) {
            let pile = state.pile(unit, zone);
            if pile.is_empty() || !eval.charge(pile.len() as u64) {
                continue;
            }
            let about = context(unit, Entity::NONE, Entity::NONE, args::Shuffle { zone });
            eval.ask(Signal::ShowCards.channel(), [unit, Entity::NONE], &about, |answer| {
                let viewer = if answer.host.is_none() { unit } else { state.anchor(answer.host) };
                let only_to = (answer.detail == ShownTo::OwnSide as u32).then(|| state.side(viewer));
                let count = usize::try_from(answer.value::<i64>()).unwrap_or(0);
                wanted.extend(pile.iter().take(count).map(|&card| (card, only_to)));
            });
        }
    }
}
