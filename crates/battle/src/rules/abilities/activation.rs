//! What happens to one link while its ability is activated: it waits as a trigger, gathers picks, pays, and is aimed.

use cardwave_runtime::{Entity, Field, Halt, List, Name};

use super::bill::{Bill, NextPick};
use super::chain;
use crate::rules::{Eval, Wave, modifiers, units};
use crate::state::args::{self, Args};
use crate::state::signal::{Signal, context};
use crate::state::{Link, LinkStage, LinkTarget, Pick};
use crate::tables::AbilityId;

/// Sets the present run aside for the next chain, as many times as modifiers say.
pub(crate) fn trigger(wave: &mut Wave<'_>, ability: AbilityId, keyword: Name) -> Result<(), Halt> {
    let host = wave.field(Field::Host);
    let unit = wave.world().unit_of(host);
    let player = wave.world().controller_of(host);
    // On Play has led here because an effect is playing the card.
    if wave.content().ability(ability).played.is_some()
        && wave.field::<Entity>(Field::Card) == host
        && wave.world_mut().play_of(host).is_some()
    {
        return chain::add_played(wave, ability, host);
    }
    let card = wave.world().context_of(host).card;
    let about = context(unit, Entity::NONE, card, args::TriggerCount { base: 1, keyword });
    let times =
        wave.query(|eval| modifiers::modified(eval, 1, Signal::ModifyTriggers, [unit, card], &about))?;
    for _ in 0..times {
        let link = wave.world_mut().chain.link(ability, host, player, LinkStage::Waiting);
        wave.park(link.ticket)?;
        wave.world_mut().chain.triggers.push(link);
    }
    Ok(())
}

/// What the last link has yet to pick for the cost at this place.
pub(crate) fn next_pick(wave: &mut Wave<'_>, link: &Link, cost: usize) -> Result<NextPick, Halt> {
    wave.query(|eval| {
        eval.reusing(|eval, bill: &mut Bill| {
            bill.prepare(eval, eval.content().ability(link.ability), link.host, link.plays);
            bill.next_pick(eval, cost)
        })
    })
}

pub(crate) fn add_picks(wave: &mut Wave<'_>, cost: usize, picked: List) {
    for place in 0..picked.len() {
        let entity = wave.item(picked, place);
        let chain = &mut wave.world_mut().chain;
        chain.picks.push(Pick { link: chain.top(), cost, entity });
    }
}

/// Pays for the last link, and announces it.
pub(crate) fn pay(wave: &mut Wave<'_>, link: &Link) -> Result<(), Halt> {
    wave.reusing(|wave, bill: &mut Bill| {
        wave.query(|eval| bill.prepare(eval, eval.content().ability(link.ability), link.host, link.plays))?;
        // The events of paying give `cost` as their reason.
        wave.world_mut().chain.progress.is_paying = true;
        bill.pay(wave, link.host, link.plays);
        wave.world_mut().chain.progress.is_paying = false;
        Ok::<(), Halt>(())
    })?;
    let mut about = wave.world().context_of(link.host);
    args::Activation { link: wave.world().chain.links.len() as i64 }.store(&mut about);
    wave.raise(Signal::Activate.channel(), [about.source, about.card], || about);
    units::after_action(wave);
    Ok(())
}

/// Gives the last link its targets.
pub(crate) fn set_targets(wave: &mut Wave<'_>, picked: List) {
    let chain = &mut wave.world_mut().chain;
    let top = chain.top();
    chain.targets.truncate(chain.target_places(top).start);
    for place in 0..picked.len() {
        let entity = wave.item(picked, place);
        let state = wave.world_mut();
        state.chain.targets.push(LinkTarget { link: top, entity, moves: state.entity(entity).moves });
    }
    if !picked.is_empty() {
        chain::announce_targets(wave, top);
    }
}

/// The last link's targets, less any that have died or moved since they were picked.
pub(crate) fn remaining_targets(eval: &mut Eval<'_>) -> List {
    let state = eval.world();
    let is_there = |target: &&LinkTarget| {
        let data = state.entity(target.entity);
        data.alive && data.moves == target.moves
    };
    eval.list_of(
        state.chain.targets_of(state.chain.top()).iter().filter(is_there).map(|target| target.entity),
    )
}
