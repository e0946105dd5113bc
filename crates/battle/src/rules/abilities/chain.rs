//! The procedure of a chain: triggers in their order, responses until two passes, then last in, first out.

use cardwave_runtime::{Entity, Halt, World};

use super::bill::{self, Bill};
use super::code::{Admits, Span};
use super::listing::{self, Sought};
use super::negation::negate_if;
use super::uses::{renew_uses, spend_use};
use super::{activation, legality};
use crate::definition::{Cost, Deaths, DecayTime, DefinitionKind, Ruling};
use crate::rules::{Eval, Rulebook, Task, Wave, deaths, grants, modifiers, playing, statuses};
use crate::state::args::{self, Args};
use crate::state::signal::Signal;
use crate::state::{Chain, ChainRequest, GameEvent, Link, LinkStage, Mark, Negation, Side, SpentCard};
use crate::tables::{AbilityId, Tables};

/// A turn of the procedure may take no step, so only the limit on work can end one that goes nowhere.
const ADVANCE_WORK: u64 = 100;

/// Sets the procedure going, unless there is nothing for it to do or it is going already.
#[inline(always)]
pub(crate) fn drive(wave: &mut Wave<'_>) {
    let chain = &mut wave.world_mut().chain;
    if !chain.is_idle() && !std::mem::replace(&mut chain.progress.is_driven, true) {
        wave.then(Task::AdvanceChain);
    }
}

/// Turns that set nothing off follow each other at once, each with the limits of a task of its own.
pub(crate) fn advance(wave: &mut Wave<'_>) -> Result<(), Halt> {
    loop {
        wave.world_mut().chain.progress.request = ChainRequest::None;
        let moved = take_turn(wave);
        if wave.world().chain.is_idle() {
            stop_driving(wave);
            return moved;
        }
        wait_for_turn(wave);
        if wave.is_interrupted() || moved.is_err() {
            wave.then(Task::AdvanceChain);
            return moved;
        }
        wave.renew_allowance();
    }
}

fn stop_driving(wave: &mut Wave<'_>) {
    let progress = &mut wave.world_mut().chain.progress;
    progress.is_driven = false;
    progress.tickets = 0;
    // The deaths that the last link caused are still to be settled.
    let were_held = queue_held_deaths(wave);
    if were_held || (wave.content().follows(Ruling::LinksEndBeforeDeaths) && wave.world().turn.deaths_queued)
    {
        wave.settle();
        wave.then(Task::OpenChain);
    }
}

/// Whether deaths must wait, since a link has yet to resolve above the latest window.
#[inline(always)]
pub(crate) fn holds_deaths(wave: &Wave<'_>) -> bool {
    let tables = wave.content();
    tables.follows(Ruling::DeathsWaitForTriggers) && tables.deaths != Deaths::AtOnce && has_more_to_come(wave)
}

#[cold]
fn has_more_to_come(wave: &Wave<'_>) -> bool {
    let chain = &wave.world().chain;
    let window = chain.latest_window();
    let held_until = held_until(wave.content(), chain);
    let can_come =
        |trigger: &Link| trigger.id > held_until && trigger.behind.is_none_or(|link| link > window);
    let mut above = chain.links.iter().rev().take_while(|link| link.outer.is_none());
    above.any(|link| link.stage != LinkStage::Resolving) || chain.triggers.iter().any(can_come)
}

/// False if there are none.
#[inline(always)]
fn queue_held_deaths(wave: &mut Wave<'_>) -> bool {
    let has_any = !wave.world().dying.is_empty() && wave.content().follows(Ruling::DeathsWaitForTriggers);
    if has_any {
        deaths::queue_unless_held(wave);
    }
    has_any
}

/// Holds the procedure's next turn until what this one has set off is over.
pub(super) fn wait_for_turn(wave: &mut Wave<'_>) {
    queue_held_deaths(wave);
    let is_resolving = wave.world().chain.progress.request == ChainRequest::Resolve;
    if is_resolving && wave.content().follows(Ruling::LinksEndBeforeDeaths) {
        wave.after_pauses();
    } else {
        wave.settle();
    }
}

/// One turn of the procedure.
#[inline(always)]
pub(super) fn take_turn(wave: &mut Wave<'_>) -> Result<(), Halt> {
    if wave.world().turn.outcome.is_some() || wave.is_silenced() {
        abandon(wave);
        return Ok(());
    }
    wave.charge(ADVANCE_WORK + wave.world().chain.triggers.len() as u64)?;
    take_next_action(wave)
}

#[inline(always)]
fn take_next_action(wave: &mut Wave<'_>) -> Result<(), Halt> {
    let tables = wave.content();
    let state = wave.world_mut();
    if tables.follows(Ruling::TriggersJoinChain) {
        state.chain.call_triggers(held_until(tables, &state.chain));
    }
    let is_immediate =
        |chain: &Chain| chain.links.last().is_some_and(|link| tables.ability(link.ability).is_immediate);
    match state.chain.links.last().map(|link| (link.stage, link.player)) {
        Some((LinkStage::Gathering, _)) => {
            if let Some(link) = state.chain.links.last_mut() {
                link.stage = LinkStage::Paying;
            }
            send(wave, ChainRequest::Pay, None);
        }
        Some((LinkStage::Paying, _)) if is_immediate(&state.chain) => resolve(wave),
        Some((LinkStage::Paying, player)) => {
            if let Some(link) = state.chain.links.last_mut() {
                link.stage = LinkStage::Ready;
            }
            state.chain.progress.responder = first_responder(tables, state.side(player));
            state.chain.progress.passes = 0;
        }
        Some((LinkStage::Resolving, _)) => {
            if wave.is_heard(Signal::AbilityFinished.channel()) {
                activation::announce_finish(wave);
            }
            finish_link(wave);
        }
        _ if state.chain.triggers.iter().any(|link| link.stage == LinkStage::Due) => next_trigger(wave)?,
        Some(_) if state.chain.progress.passes < 2 => {
            // A side with nothing to add passes without being asked.
            let is_closed = state
                .chain
                .links
                .last()
                .is_some_and(|link| tables.ability(link.ability).admits == Admits::Triggers);
            if is_closed || (!tables.follows(Ruling::AlwaysAsk) && !wave.query(has_response)?) {
                pass(wave);
            } else {
                send(wave, ChainRequest::Respond, None);
            }
        }
        Some(_) => resolve(wave),
        // The chain is empty, so the triggers that waited start the next.
        None => state.chain.call_triggers(0),
    }
    Ok(())
}

/// The id of the latest window that keeps earlier triggers waiting, or 0.
pub(super) fn held_until(tables: &Rulebook, chain: &Chain) -> i64 {
    let holds = |link: &&Link| {
        link.outer.is_some()
            && matches!(tables.ability(link.ability).admits, Admits::Responses | Admits::AtOnce)
    };
    chain.links.iter().rfind(holds).map_or(0, |link| link.id)
}

fn first_responder(tables: &Tables, activator: Side) -> Side {
    if tables.follows(Ruling::ActivatorRespondsFirst) { activator } else { activator.other() }
}

/// Takes up the run of the last link, or of a trigger.
#[inline(always)]
fn send(wave: &mut Wave<'_>, request: ChainRequest, ticket: Option<u32>) {
    let chain = &mut wave.world_mut().chain;
    chain.progress.request = request;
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
    let mut context = wave.world().context_of(host);
    let way = wave.query(|eval| legality::entry_point_of(eval, tables.ability(ability), &context));
    let Ok(Some((entry_point, plays))) = way else { return };
    let state = wave.world();
    let player = state.controller_of(host);
    if plays {
        let have = state.unit(player).map_or(0, |unit| unit.energy);
        // An X card counts the energy that the ability's other costs leave.
        let energy = match wave.query(|eval| bill::own_cost(eval, tables.ability(ability), host)) {
            Ok(Cost::Energy(cost)) => cost,
            _ => {
                let bill = |eval: &mut Eval<'_>| {
                    eval.reusing(|eval, bill: &mut Bill| {
                        bill.add_costs(eval, tables.ability(ability), host, true);
                        bill.energy_from(player)
                    })
                };
                let rest =
                    have - wave.query(|eval| eval.within_entry(entry_point, &context, bill)).unwrap_or(0);
                wave.query(|eval| modifiers::x(eval, rest, host)).unwrap_or(rest)
            }
        };
        args::CardPlay { energy, is_replay: false }.store(&mut context);
    }
    let state = wave.world_mut();
    // Triggers that do not join the chain wait anyway.
    let holds_triggers =
        tables.follows(Ruling::TriggersJoinChain) && comes_before_its_triggers(tables, ability);
    let link =
        Link { plays, holds_triggers, ..state.chain.link(ability, host, player, LinkStage::Gathering) };
    state.chain.progress.request = ChainRequest::Gather;
    // One that resolves at once leaves its player to respond, but is no pass.
    state.chain.progress.passes = 0;
    add(wave, link);
    wave.enter(entry_point, &context);
    drive(wave);
}

/// Whether the triggers that a link sets off wait for it. Those that join an attack come before its blow.
#[inline(always)]
fn comes_before_its_triggers(tables: &Rulebook, ability: AbilityId) -> bool {
    tables.follows(Ruling::TriggersOneAtATime)
        && !(tables.follows(Ruling::TriggersJoinChain) && tables.ability(ability).is_battle)
}

/// Adds the link of a trigger that is due.
pub(crate) fn activate_trigger(wave: &mut Wave<'_>, ticket: u32) {
    let tables = wave.content();
    let chain = &mut wave.world_mut().chain;
    if let Some(mut link) = chain.take_trigger(ticket) {
        if tables.follows(Ruling::TriggersOneAtATime) {
            link.holds_triggers = comes_before_its_triggers(tables, link.ability);
            chain.hold_triggers_behind(link.id);
        }
        let code = tables.ability(link.ability);
        let covers = tables.follows(Ruling::TriggersJoinChain) && !code.is_immediate;
        if let Some(last) = chain.links.last_mut() {
            last.is_covered |= covers && chain.progress.passes == 0;
        }
        if link.finishes {
            drop_other_ways(wave, link.host);
        }
        add_trigger(wave, link);
    }
}

/// A card that an effect plays is played in one way only.
fn drop_other_ways(wave: &mut Wave<'_>, card: Entity) {
    while let Some(ticket) = wave.world().chain.way_to_play(card).map(|link| link.ticket) {
        wave.world_mut().chain.take_trigger(ticket);
        wave.drop_parked(ticket);
    }
}

pub(super) fn add_trigger(wave: &mut Wave<'_>, link: Link) {
    let plays = legality::trigger_plays(wave.world(), wave.content().ability(link.ability), &link);
    add(wave, Link { stage: LinkStage::Gathering, plays, ..link });
    send(wave, ChainRequest::Gather, None);
}

fn add(wave: &mut Wave<'_>, link: Link) {
    let code = wave.content().ability(link.ability);
    let host = link.host;
    if !link.is_copy {
        spend_use(wave, &link, 1);
    }
    if !link.plays && !link.is_copy && !code.is_secret {
        reveal_holder(wave, host);
    }
    let host_moves = wave.world().moves_of(host);
    wave.world_mut().chain.links.push(Link { host_moves, ..link });
    let link = wave.world().chain.links.len();
    wave.emit(|| GameEvent::LinkAdded { link, host, ability: code.title.clone() });
    if wave.is_heard(Signal::Suppress.channel()) {
        negate_if(wave, grants::is_nullified_at_once);
    }
}

/// A link shows the card that it comes from.
pub(super) fn reveal_holder(wave: &mut Wave<'_>, host: Entity) {
    let holder = wave.world().anchor(host);
    if wave.world().is_living(holder, DefinitionKind::Card) {
        wave.world_mut().show(holder, Mark::Revealed);
    }
}

pub(crate) fn announce_targets(wave: &mut Wave<'_>, place: usize) {
    wave.emit_with(|eval| GameEvent::LinkAimed {
        link: place + 1,
        targets: eval.world().chain.targets_of(place).iter().map(|it| it.entity).collect(),
    });
}

/// The due triggers that go first: the turn's side before the other, and mandatory before optional. Rulings
/// can put the side, or age, before the rest.
pub(crate) fn first_triggers<'a>(eval: &Eval<'a>) -> impl Iterator<Item = &'a Link> + Clone + use<'a> {
    let state = eval.world();
    let tables = eval.content();
    let rank = move |link: &Link| {
        let age = if tables.follows(Ruling::TriggersGoByAge) { link.id } else { 0 };
        let is_optional = tables.ability(link.ability).is_optional;
        let goes_second = state.side(link.player) != state.side(state.turn.active);
        // A card that an effect has played lies beneath the triggers that join it.
        let is_above = !(link.finishes && joins_in_turn(tables));
        let is_by_side =
            tables.follows(Ruling::TriggersOneAtATime) || tables.follows(Ruling::TriggersJoinChain);
        let goes_last =
            tables.follows(Ruling::HiddenTriggersGoLast) && state.is_secret(tables, state.anchor(link.host));
        (is_above, goes_last, age, is_optional && !is_by_side, goes_second)
    };
    let due = || state.chain.triggers.iter().filter(|link| link.stage == LinkStage::Due);
    let first = due().map(rank).min();
    due().filter(move |link| Some(rank(link)) == first)
}

/// Whether triggers pile up on the open chain.
fn joins_in_turn(tables: &Tables) -> bool {
    tables.follows(Ruling::TriggersJoinChain) && !tables.follows(Ruling::TriggersOneAtATime)
}

#[inline(never)]
fn next_trigger(wave: &mut Wave<'_>) -> Result<(), Halt> {
    let tables = wave.content();
    if tables.follows(Ruling::TriggersStayPut) {
        hand_over_triggers(wave)?;
    }
    // An optional trigger that is not legal must look like one that is declined.
    let is_asked_anyway =
        |link: &Link| tables.follows(Ruling::AlwaysAsk) && tables.ability(link.ability).is_optional;
    let (illegal, first, needs_asking) = wave.query(|eval| {
        let mut all = first_triggers(eval);
        let is_automatic = |link: &&Link| {
            let code = tables.ability(link.ability);
            code.is_immediate && !code.is_optional && !all.clone().any(|other| other.is_other_way_of(link))
        };
        // Nothing can come between those that resolve at once, so nobody is asked their order.
        let automatic = all.clone().find(is_automatic);
        let first = automatic.or(all.clone().next());
        let tickets = eval.list_of(all.clone().map(|link| i64::from(link.ticket)));
        let needs_asking = automatic.is_none()
            && all.clone().any(|link| {
                (eval.content().ability(link.ability).is_optional && !link.is_copy)
                    || first.is_some_and(|first| (link.host, link.ability) != (first.host, first.ability))
            });
        let illegal = eval.filter(tickets, |eval, _: i64| {
            all.next().is_some_and(|link| !is_asked_anyway(link) && !legality::holds_for_trigger(eval, link))
        });
        (illegal, first.map(|link| link.ticket), needs_asking)
    })?;
    match first {
        Some(first) if illegal.is_empty() && needs_asking => send(wave, ChainRequest::Order, Some(first)),
        Some(first) if illegal.is_empty() => activate_trigger(wave, first),
        _ => {
            for place in 0..illegal.len() {
                drop_trigger(wave, wave.item::<i64>(illegal, place) as u32);
            }
        }
    }
    Ok(())
}

/// Gives the waiting triggers of what has changed sides to its new controller.
fn hand_over_triggers(wave: &mut Wave<'_>) -> Result<(), Halt> {
    for place in 0..wave.world().chain.triggers.len() {
        let state = wave.world_mut();
        let link = state.chain.triggers[place];
        let player = state.controller_of(link.host);
        if link.is_copy || state.side(player) == state.side(link.player) {
            continue;
        }
        // A card's run has its player as the source, which only a new copy of the run can change.
        let source = state.context_of(link.host).source;
        let ticket = state.chain.next_ticket();
        wave.copy_parked(link.ticket, ticket, source)?;
        wave.drop_parked(link.ticket);
        wave.world_mut().chain.triggers[place] = Link { player, ticket, ..link };
    }
    Ok(())
}

/// Sets aside, for the next chain, the first legal ability of a card that an effect is playing, or each for its
/// player to pick from.
pub(crate) fn add_played(wave: &mut Wave<'_>, ability: AbilityId, card: Entity) -> Result<(), Halt> {
    let state = wave.world_mut();
    let first = state.chain.way_to_play(card).map(|link| link.id);
    if first.is_some() && state.play_of(card).is_none_or(|play| !play.picks_ability) {
        return Ok(());
    }
    let player = state.controller_of(card);
    let mut link = Link { finishes: true, ..state.chain.link(ability, card, player, LinkStage::Waiting) };
    // All are of one age, and only one will go on the chain.
    link.id = first.unwrap_or(link.id);
    wave.park(link.ticket)?;
    if wave.query(|eval| legality::holds_for_trigger(eval, &link))? {
        wave.world_mut().chain.triggers.push(link);
    } else {
        wave.drop_parked(link.ticket);
    }
    Ok(())
}

/// Drops all the triggers that were offered together.
pub(crate) fn decline_triggers(wave: &mut Wave<'_>) -> Result<(), Halt> {
    let tickets = wave.query(|eval| eval.list_of(first_triggers(eval).map(|link| i64::from(link.ticket))))?;
    for place in 0..tickets.len() {
        drop_trigger(wave, wave.item::<i64>(tickets, place) as u32);
    }
    Ok(())
}

/// Drops the waiting triggers that need their event to be the last thing that happened.
pub(crate) fn drop_missed(wave: &mut Wave<'_>) {
    let tables = wave.content();
    let has_missed = |link: &&Link| {
        link.stage == LinkStage::Waiting
            && link.behind.is_none()
            && !link.is_copy
            && tables.ability(link.ability).can_miss_timing
    };
    while let Some(ticket) = wave.world().chain.triggers.iter().find(has_missed).map(|link| link.ticket) {
        drop_trigger(wave, ticket);
    }
}

fn drop_trigger(wave: &mut Wave<'_>, ticket: u32) {
    if let Some(link) = wave.world_mut().chain.take_trigger(ticket) {
        release(wave, &link);
    }
}

fn release(wave: &mut Wave<'_>, link: &Link) {
    wave.drop_parked(link.ticket);
    if link.plays || (link.finishes && !wave.world().chain.awaits(link.host)) {
        let is_negated = link.negated.is_some();
        let is_secret = wave.content().ability(link.ability).is_secret;
        if is_negated && is_secret && wave.world().moves_of(link.host) == link.host_moves {
            playing::fail_secret_play(wave, link.host);
        }
        let is_cut_short = is_negated || link.has_fizzled;
        let is_mid_chain = wave.world().chain.links.last().is_some_and(|below| below.outer.is_none());
        if wave.content().follows(Ruling::CardsWaitForTheChain)
            && is_mid_chain
            && playing::is_bound_for_discard(wave, link.host)
        {
            let chain = &mut wave.world_mut().chain;
            chain.spent.push(SpentCard { card: link.host, is_cut_short, window: chain.latest_window() });
        } else {
            finish_play(wave, link.host, is_cut_short);
        }
    }
}

fn finish_play(wave: &mut Wave<'_>, card: Entity, is_cut_short: bool) {
    let goes_unheard = is_cut_short && wave.content().follows(Ruling::NegatedCardsDoNotFinish);
    wave.then(if goes_unheard { Task::LeavePlay(card) } else { Task::FinishPlay(card) });
}

/// Puts away the cards that have waited, if their chain has ended.
#[cold]
fn finish_spent(wave: &mut Wave<'_>) {
    let chain = &wave.world().chain;
    if chain.links.last().is_some_and(|below| below.outer.is_none()) {
        return;
    }
    // Those beneath an open window belong to a chain that goes on.
    let first = chain.spent.iter().take_while(|spent| spent.window < chain.latest_window()).count();
    for place in first..chain.spent.len() {
        let spent = wave.world().chain.spent[place];
        finish_play(wave, spent.card, spent.is_cut_short);
    }
    wave.world_mut().chain.spent.truncate(first);
}

/// Lists what the side whose turn it is to respond could add.
pub(crate) fn list_responses(eval: &mut Eval<'_>, all: &mut Vec<(Entity, AbilityId)>) {
    listing::list(eval, eval.world().chain.progress.responder, responses(eval), all);
}

fn has_response(eval: &mut Eval<'_>) -> bool {
    listing::any(eval, eval.world().chain.progress.responder, responses(eval))
}

fn responses(eval: &Eval<'_>) -> Sought {
    match eval.world().chain.links.last().map(|link| eval.content().ability(link.ability)) {
        Some(last) if last.admits == Admits::AtOnce => Sought::AtOnce,
        last => Sought::Responses(last.map_or(0, |last| last.speed).max(2)),
    }
}

pub(crate) fn pass(wave: &mut Wave<'_>) {
    let progress = &mut wave.world_mut().chain.progress;
    progress.responder = progress.responder.other();
    progress.passes = progress.passes.saturating_add(1);
}

fn resolve(wave: &mut Wave<'_>) {
    if wave.content().recall.times_triggers {
        drop_missed_unless_immediate(wave);
    }
    if wave.is_heard(Signal::Suppress.channel()) {
        negate_if(wave, grants::is_nullified);
    }
    let tables = wave.content();
    let links = &mut wave.world_mut().chain.links;
    let link = links.len();
    let Some(last) = links.last_mut() else { return };
    last.stage = LinkStage::Resolving;
    if last.negated.is_none() && last.outer.is_none() {
        let host = last.host;
        wave.emit(|| GameEvent::LinkResolving { link, host });
        send(wave, ChainRequest::Resolve, None);
    } else if last.negated == Some(Negation::Effect) && tables.ability(last.ability).has_negated_exit {
        send(wave, ChainRequest::Resolve, None);
    }
}

#[cold]
fn drop_missed_unless_immediate(wave: &mut Wave<'_>) {
    let link = wave.world().chain.links.last();
    if link.is_some_and(|link| !wave.content().ability(link.ability).is_immediate) {
        drop_missed(wave);
    }
}

fn finish_link(wave: &mut Wave<'_>) {
    let Some(link) = wave.world_mut().chain.pop() else { return };
    if !wave.world().chain.spent.is_empty() {
        finish_spent(wave);
    }
    wave.world_mut().chain.call_triggers_behind(link.id);
    release(wave, &link);
    if wave.content().has_attack_ends && wave.content().ability(link.ability).is_battle {
        statuses::age_all(wave, DecayTime::AttackEnd);
    }
    let state = wave.world();
    let Some(&next) = state.chain.links.last() else {
        renew_uses(wave, Span::Window);
        return renew_uses(wave, Span::Chain);
    };
    if wave.content().ability(link.ability).is_immediate {
        return;
    }
    let first = match next.outer {
        Some(window) => window.first,
        None if next.negated.is_some() => return,
        None if next.is_covered => first_responder(wave.content(), state.side(next.player)),
        None if wave.content().follows(Ruling::PriorityAfterEachLink) => state.side(state.turn.active),
        None => return,
    };
    if next.outer.is_some() {
        renew_uses(wave, Span::Chain);
    }
    let is_closed = wave.content().ability(next.ability).admits == Admits::OneChain;
    let chain = &mut wave.world_mut().chain;
    chain.progress.responder = first;
    chain.progress.passes = if is_closed { 2 } else { 0 };
    if let Some(next) = chain.links.last_mut() {
        next.is_covered = false;
    }
}

/// The battle is over, or the step limit has stopped all effects. Played cards still reach their zones.
fn abandon(wave: &mut Wave<'_>) {
    while let Some(trigger) = wave.world_mut().chain.triggers.pop() {
        release(wave, &trigger);
    }
    while !wave.world().chain.links.is_empty() {
        finish_link(wave);
    }
}
