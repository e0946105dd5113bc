//! The procedure of a chain: triggers in their order, responses until two passes, then last in, first out.

use super::bill::Bill;
use crate::Cost;
use crate::mechanics::stats;
use cardwave_runtime::{Entity, Halt};

use super::code::Span;
use super::{AbilityId, Errand, Link, LinkStage, Negation, legality};
use crate::host::GameEvent;
use crate::mechanics::{Eval, Task, Wave};

/// A turn of the procedure may take no step, so only the limit on work can end one that goes nowhere.
const TURN_WORK: u64 = 100;

/// Sets the procedure going, unless there is nothing for it to do or it is going already.
#[inline(always)]
pub(crate) fn drive(wave: &mut Wave<'_>) {
    let chain = &mut wave.world_mut().chain;
    if !chain.is_idle() && !std::mem::replace(&mut chain.turn.is_driven, true) {
        wave.then(Task::AdvanceChain);
    }
}

pub(crate) fn advance(wave: &mut Wave<'_>) -> Result<(), Halt> {
    wave.world_mut().chain.turn.errand = Errand::None;
    let moved = if wave.world().turn.outcome.is_some() || wave.is_silenced() {
        abandon(wave);
        Ok(())
    } else {
        wave.charge(TURN_WORK + wave.world().chain.triggers.len() as u64).and_then(|()| take_turn(wave))
    };
    if wave.world().chain.is_idle() {
        let turn = &mut wave.world_mut().chain.turn;
        turn.is_driven = false;
        turn.tickets = 0;
    } else {
        wave.settle();
        wave.then(Task::AdvanceChain);
    }
    moved
}

fn take_turn(wave: &mut Wave<'_>) -> Result<(), Halt> {
    let arena = wave.world_mut();
    match arena.chain.links.last().map(|link| (link.stage, arena.side(link.player))) {
        Some((LinkStage::Gathering, _)) => {
            if let Some(link) = arena.chain.links.last_mut() {
                link.stage = LinkStage::Paying;
            }
            send(wave, Errand::Pay, None);
        }
        Some((LinkStage::Paying, side)) => {
            if let Some(link) = arena.chain.links.last_mut() {
                link.stage = LinkStage::Ready;
            }
            arena.chain.turn.responder = side.other();
            arena.chain.turn.passes = 0;
        }
        Some((LinkStage::Resolving, _)) => finish_link(wave),
        _ if arena.chain.triggers.iter().any(|link| link.stage == LinkStage::Due) => next_trigger(wave)?,
        Some(_) if arena.chain.turn.passes < 2 => {
            match wave.query(|eval| responses(eval).next().is_none())? {
                true => pass(wave),
                false => send(wave, Errand::Window, None),
            }
        }
        Some(_) => resolve(wave),
        None => {
            for link in &mut arena.chain.triggers {
                link.stage = LinkStage::Due;
            }
        }
    }
    Ok(())
}

/// Takes up the run of the last link, or of a trigger.
fn send(wave: &mut Wave<'_>, errand: Errand, ticket: Option<u32>) {
    let chain = &mut wave.world_mut().chain;
    chain.turn.errand = errand;
    let Some(ticket) = ticket.or(chain.links.last().map(|link| link.ticket)) else { return };
    // Only a damaged save has a link without its run.
    if wave.query(|eval| eval.within_parked(ticket, |_| ())) == Ok(None) {
        abandon(wave)
    } else {
        wave.resume_parked(ticket)
    }
}

/// Adds the link of an ability that a player starts, which has been found legal.
pub(crate) fn activate(wave: &mut Wave<'_>, host: Entity, ability: AbilityId) {
    let tables = wave.content();
    let arena = wave.world();
    let Some((entry_point, plays)) = legality::way_in(arena, tables.ability(ability), host) else { return };
    let mut context = arena.context_of(host);
    let player = arena.player_of(host);
    if plays {
        let have = arena.unit(player).map_or(0, |unit| unit.energy);
        context.args[1] = match wave.query(|eval| stats::cost(eval, host)) {
            Ok(Cost::Energy(cost)) => cost,
            _ => {
                let bill = |eval: &mut Eval<'_>| {
                    eval.reusing(|eval, bill: &mut Bill| {
                        bill.draw_up(eval, tables.ability(ability), host, true);
                        bill.energy_from(player)
                    })
                };
                let rest =
                    have - wave.query(|eval| eval.within_entry(entry_point, &context, bill)).unwrap_or(0);
                wave.query(|eval| crate::mechanics::modifiers::x(eval, rest, host)).unwrap_or(rest)
            }
        };
    }
    let arena = wave.world_mut();
    let link = Link { plays, ..arena.chain.link(ability, host, player, LinkStage::Gathering) };
    arena.chain.turn.errand = Errand::Gather;
    add(wave, link);
    wave.enter(entry_point, &context);
    drive(wave);
}

/// Adds the link of a trigger that is due.
pub(crate) fn activate_trigger(wave: &mut Wave<'_>, ticket: u32) {
    if let Some(link) = wave.world_mut().chain.take_trigger(ticket) {
        add(wave, Link { stage: LinkStage::Gathering, ..link });
        send(wave, Errand::Gather, None);
    }
}

fn add(wave: &mut Wave<'_>, link: Link) {
    let code = wave.content().ability(link.ability);
    let host = link.host;
    spend_use(wave, &link, 1);
    let holder = wave.world().anchor(host);
    if !link.plays
        && wave.world().is_living(holder, crate::DefinitionKind::Card)
        && !wave.world().thing(holder).marked
    {
        wave.world_mut().change(holder, |card| card.marked = true);
    }
    wave.world_mut().chain.links.push(link);
    let link = wave.world().chain.links.len();
    wave.emit(|| GameEvent::LinkAdded { link, host, ability: code.title.clone() });
}

pub(crate) fn announce_targets(wave: &mut Wave<'_>, place: usize) {
    wave.emit_with(|eval| GameEvent::LinkAimed {
        link: place + 1,
        targets: eval.world().chain.targets_of(place).iter().map(|it| it.entity).collect(),
    });
}

fn spend_use(wave: &mut Wave<'_>, link: &Link, by: i64) {
    let code = wave.content().ability(link.ability);
    let arena = wave.world_mut();
    if let Some((counter, holder, used)) = arena.uses_of(code, link.host, link.player) {
        arena.chain.uses.retain(|it| (it.0, it.1) != (counter, holder));
        arena.chain.uses.push((counter, holder, used.saturating_add(by)));
    }
}

/// Gives back the uses that are counted over this span.
pub(crate) fn renew_uses(wave: &mut Wave<'_>, span: Span) {
    let tables = wave.content();
    wave.world_mut()
        .chain
        .uses
        .retain(|it| tables.ability(it.0).limit.is_some_and(|limit| limit.span != span));
}

/// The due triggers that go first: the turn's side before the other, and mandatory before optional.
pub(crate) fn first_triggers<'a>(eval: &Eval<'a>) -> impl Iterator<Item = &'a Link> + Clone + use<'a> {
    let arena = eval.world();
    let tables = eval.content();
    let rank = move |link: &Link| {
        (tables.ability(link.ability).is_optional, arena.side(link.player) != arena.side(arena.turn.active))
    };
    let due = || arena.chain.triggers.iter().filter(|link| link.stage == LinkStage::Due);
    let first = due().map(rank).min();
    due().filter(move |link| Some(rank(link)) == first)
}

fn next_trigger(wave: &mut Wave<'_>) -> Result<(), Halt> {
    let (illegal, first, needs_asking) = wave.query(|eval| {
        let mut all = first_triggers(eval);
        let first = all.clone().next();
        let tickets = eval.list_of(all.clone().map(|link| i64::from(link.ticket)));
        let needs_asking = all.clone().any(|link| {
            eval.content().ability(link.ability).is_optional
                || first.is_some_and(|first| (link.host, link.ability) != (first.host, first.ability))
        });
        let illegal = eval.filter(tickets, |eval, _: i64| {
            all.next().is_some_and(|link| !legality::holds_for_trigger(eval, link))
        });
        (illegal, first.map(|link| link.ticket), needs_asking)
    })?;
    match first {
        Some(first) if illegal.is_empty() && needs_asking => send(wave, Errand::Order, Some(first)),
        Some(first) if illegal.is_empty() => activate_trigger(wave, first),
        _ => {
            for place in 0..illegal.len() {
                drop_trigger(wave, wave.item::<i64>(illegal, place) as u32);
            }
        }
    }
    Ok(())
}

/// Sets aside, for the next chain, the first legal ability of a card that an effect is playing.
pub(crate) fn add_played(wave: &mut Wave<'_>, ability: AbilityId, card: Entity) -> Result<(), Halt> {
    let arena = wave.world_mut();
    if arena.chain.awaits(card) {
        return Ok(());
    }
    let player = arena.player_of(card);
    let link = Link { finishes: true, ..arena.chain.link(ability, card, player, LinkStage::Waiting) };
    wave.park(link.ticket)?;
    if wave.query(|eval| legality::holds_for_trigger(eval, &link))? {
        wave.world_mut().chain.triggers.push(link);
    } else {
        wave.drop_parked(link.ticket);
    }
    Ok(())
}

pub(crate) fn drop_trigger(wave: &mut Wave<'_>, ticket: u32) {
    if let Some(link) = wave.world_mut().chain.take_trigger(ticket) {
        let_go(wave, &link);
    }
}

fn let_go(wave: &mut Wave<'_>, link: &Link) {
    wave.drop_parked(link.ticket);
    if link.plays || link.finishes {
        wave.then(Task::FinishPlay(link.host));
    }
}

/// What the side whose turn it is to respond could add.
pub(crate) fn responses<'e, 'a>(
    eval: &'e mut Eval<'a>,
) -> impl Iterator<Item = (Entity, AbilityId)> + use<'e, 'a> {
    let chain = &eval.world().chain;
    let speed = chain.links.last().map_or(0, |link| eval.content().ability(link.ability).speed).max(2);
    legality::offered(eval, chain.turn.responder, speed)
}

pub(crate) fn pass(wave: &mut Wave<'_>) {
    let turn = &mut wave.world_mut().chain.turn;
    turn.responder = turn.responder.other();
    turn.passes = turn.passes.saturating_add(1);
}

fn resolve(wave: &mut Wave<'_>) {
    let links = &mut wave.world_mut().chain.links;
    let (link, Some(last)) = (links.len(), links.last_mut()) else { return };
    last.stage = LinkStage::Resolving;
    if last.negated.is_none() {
        let host = last.host;
        wave.emit(|| GameEvent::LinkResolving { link, host });
        send(wave, Errand::Resolve, None);
    }
}

fn finish_link(wave: &mut Wave<'_>) {
    let Some(link) = wave.world_mut().chain.pop() else { return };
    let_go(wave, &link);
    if wave.world().chain.links.is_empty() {
        renew_uses(wave, Span::Chain);
    }
}

/// False if there is no such link, or it has been negated already.
pub(crate) fn negate(wave: &mut Wave<'_>, place: usize, negation: Negation) -> bool {
    let Some(link) =
        wave.world_mut().chain.links.get_mut(place).filter(|link| link.stage == LinkStage::Ready)
    else {
        return false;
    };
    if link.negated == Some(Negation::Activation) || link.negated == Some(negation) {
        return false;
    }
    link.negated = Some(negation);
    let link = *link;
    if negation == Negation::Activation
        && wave.content().ability(link.ability).limit.is_some_and(|limit| limit.is_oath)
    {
        spend_use(wave, &link, -1);
    }
    wave.emit(|| GameEvent::LinkNegated { link: place + 1, host: link.host, negation });
    true
}

/// The battle is over, or the guard has stopped all effects. Played cards still reach their zones.
fn abandon(wave: &mut Wave<'_>) {
    while let Some(trigger) = wave.world_mut().chain.triggers.pop() {
        let_go(wave, &trigger);
    }
    while !wave.world().chain.links.is_empty() {
        finish_link(wave);
    }
}
