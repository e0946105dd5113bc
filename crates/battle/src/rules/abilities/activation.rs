//! What happens to one link while its ability is activated: it waits as a trigger, gathers picks, pays, and is aimed.

use cardwave_runtime::{Context, Entity, Field, Halt, List, Name};

use super::bill::{Bill, NextPick};
use super::{bill, chain, fights, links, short_bill};
use crate::definition::Ruling;
use crate::rules::{Eval, Wave, modifiers, past, units};
use crate::state::args::{self, Args};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, Deed, Link, LinkStage, LinkTarget, Negation, Pick};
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
        && wave.content().ability(ability).graph == wave.world().entity(host).graph
    {
        return chain::add_played(wave, ability, host);
    }
    let card = wave.world().context_of(host).card;
    let about = context(unit, Entity::NONE, card, args::TriggerCount { base: 1, keyword });
    let times =
        wave.query(|eval| modifiers::modified(eval, 1, Signal::ModifyTriggers, [unit, card], &about))?;
    let host_moves = wave.world().moves_of(host);
    let behind = wave.world().chain.holding_link();
    let former_card = match wave.world().chain.links.last().copied() {
        // An Ability inside another's operation knows what that one does.
        Some(outer)
            if !outer.former_card.is_none()
                && outer.host == host
                && wave.query(|eval| links::is_running(eval, &outer))? =>
        {
            outer.former_card
        }
        _ => Entity::NONE,
    };
    for _ in 0..times {
        let link = Link {
            host_moves,
            former_card,
            behind,
            ..wave.world_mut().chain.link(ability, host, player, LinkStage::Waiting)
        };
        wave.park(link.ticket)?;
        wave.world_mut().chain.triggers.push(link);
    }
    Ok(())
}

/// If nobody is asked for the picks of the link whose run this is: the target that it prefers, or none.
#[inline]
pub(crate) fn unasked_target(wave: &mut Wave<'_>, link: &Link) -> Option<Entity> {
    if link.finishes {
        return wave.world_mut().play_of(link.host)?.unasked;
    }
    args::is_set_off_unasked(wave.field(args::TICKET)).then_some(Entity::NONE)
}

/// What the last link has yet to pick for the cost at this place.
pub(crate) fn next_pick(wave: &mut Wave<'_>, link: &Link, cost: usize) -> Result<NextPick, Halt> {
    let code = wave.content().ability(link.ability);
    wave.query(|eval| {
        if let Some(named) = short_bill::lone_payer(eval, code, link.host, cost) {
            return NextPick::Forced(named);
        }
        eval.reusing(|eval, bill: &mut Bill| {
            bill.add_costs(eval, code, link.host, link.plays);
            bill.next_pick(eval, code, cost)
        })
    })
}

#[inline]
pub(crate) fn add_picks(wave: &mut Wave<'_>, cost: usize, picked: List) {
    for place in 0..picked.len() {
        let entity = wave.item(picked, place);
        let chain = &mut wave.world_mut().chain;
        chain.picks.push(Pick { link: chain.top(), cost, entity });
    }
}

/// Pays for the last link, and announces it.
pub(crate) fn pay(wave: &mut Wave<'_>, link: &Link) -> Result<(), Halt> {
    let has_consequences = wave.reusing(|wave, bill: &mut Bill| {
        wave.query(|eval| bill.add_costs(eval, eval.content().ability(link.ability), link.host, link.plays))?;
        // The events of paying give `cost` as their reason.
        wave.world_mut().chain.progress.is_paying = true;
        let has_consequences = bill.pay(wave, link);
        wave.world_mut().chain.progress.is_paying = false;
        Ok::<_, Halt>(has_consequences)
    })?;
    if link.plays || wave.content().ability(link.ability).is_secret {
        let moves = wave.world().moves_of(link.host);
        if let Some(link) = wave.world_mut().chain.links.last_mut() {
            link.host_moves = moves;
        }
    }
    past::note_link(wave, Deed::Activated, link, wave.world().anchor(link.host));
    if !wave.content().ability(link.ability).is_unanswerable {
        let mut about = wave.world().context_of(link.host);
        args::Activation { link: wave.world().chain.links.len() as i64, id: link.id }.store(&mut about);
        wave.raise(Signal::Activate.channel(), [about.source, about.card], || about);
    }
    if has_consequences {
        units::after_action(wave);
    }
    Ok(())
}

/// Gives the last link its targets. Any redirects that came first take the place of its first picks.
pub(crate) fn set_targets(wave: &mut Wave<'_>, picked: List) {
    let chain = &mut wave.world_mut().chain;
    let top = chain.top();
    let Some(last) = chain.links.last_mut() else { return };
    last.is_aimed = true;
    if picked.is_empty() && chain.targets.is_empty() {
        return;
    }
    let link = *last;
    let first = chain.target_places(top).start;
    let redirects = (chain.targets.len() - first).min(picked.len());
    chain.targets.truncate(first + redirects);
    let is_redirect = |state: &BattleState, entity| {
        state.chain.targets[first..first + redirects].iter().any(|it| it.entity == entity)
    };
    let mut to_replace = redirects - wave.items(picked).filter(|&it| is_redirect(wave.world(), it)).count();
    for place in 0..picked.len() {
        let entity = wave.item(picked, place);
        let state = wave.world_mut();
        if is_redirect(state, entity) {
            continue;
        }
        if to_replace > 0 {
            to_replace -= 1;
        } else {
            state.chain.targets.push(LinkTarget {
                link: top,
                entity,
                moves: state.entity(entity).moves,
                group: None,
            });
        }
    }
    if picked.is_empty() {
        return;
    }
    announce(wave, &link, first);
}

/// Announces the last link's targets. Those from this place on are new.
#[inline(always)]
pub(super) fn announce(wave: &mut Wave<'_>, link: &Link, first: usize) {
    chain::announce_targets(wave, wave.world().chain.top());
    if !wave.is_heard(Signal::Targeted.channel()) && wave.content().recall.topics.is_empty() {
        return;
    }
    // One that was stopped before it was aimed has targeted nothing.
    if link.negated == Some(Negation::Activation) {
        return;
    }
    for place in first..wave.world().chain.targets.len() {
        let target = wave.world().chain.targets[place].entity;
        past::note_link(wave, Deed::Targeted, link, target);
        let Context { source: unit, card, .. } = wave.world().context_of(target);
        wave.raise(Signal::Targeted.channel(), [unit, card], || {
            context(unit, link.player, card, args::AboutLink { id: link.id })
        });
    }
}

/// The targets that the last link resolves with, or `None` if it does nothing for want of them.
pub(crate) fn final_targets(eval: &mut Eval<'_>, link: &Link) -> Option<List> {
    let tables = eval.content();
    let chain = &eval.world().chain;
    if fights::is_called_off(eval.world(), tables, link) {
        return None;
    }
    let mut targets = remaining_targets(eval);
    if tables.follows(Ruling::RecheckTargets) && !targets.is_empty() {
        let legal = bill::legal_targets(eval, tables.ability(link.ability), link.host);
        targets = eval.filter(targets, |eval, it: Entity| bill::is_among(eval, legal, it));
    }
    let has_lost_all = targets.is_empty() && !chain.targets_of(chain.top()).is_empty();
    (!has_lost_all || !tables.follows(Ruling::FizzleWithoutTargets)).then_some(targets)
}

/// The last link's targets, less any that have died or moved since they were picked.
#[inline]
pub(crate) fn remaining_targets(eval: &mut Eval<'_>) -> List {
    let state = eval.world();
    if state.chain.targets.is_empty() {
        return List::default();
    }
    let is_there = |target: &&LinkTarget| target.group.is_none() && state.still_has(target);
    let start = eval.start_list();
    for target in state.chain.targets_of(state.chain.top()).iter().filter(is_there) {
        eval.push(target.entity);
    }
    eval.finish_list(start)
}

/// Tells of the last link, which is about to leave the chain.
#[cold]
pub(super) fn announce_finish(wave: &mut Wave<'_>) {
    let state = wave.world();
    let is_heard = |link: &&Link| {
        link.negated.is_none() && link.outer.is_none() && !wave.content().ability(link.ability).is_secret
    };
    let Some(link) = state.chain.links.last().filter(is_heard) else { return };
    let mut targets = state.chain.targets_of(state.chain.top()).iter().map(|it| it.entity);
    let target = targets.find(|&it| state.unit(it).is_some()).unwrap_or_default();
    let Context { source: unit, card, .. } = state.context_of(link.host);
    let about = context(unit, target, card, args::Finish { ability: link.ability.0.into() });
    wave.raise(Signal::AbilityFinished.channel(), [unit, card], || about);
}
