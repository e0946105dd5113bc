//! A card's way through play: pay, move to `resolving`, run, replay, leave.

use cardwave_runtime::{Context, Entity, GraphId, Name, Sequel, limits};

use super::abilities::code::{AbilityCode, Playing};
use super::moving::MoveResult;
use super::{Task, Wave, grants, moving, past, permissions, quiet_moves, stats, units};
use crate::definition::{Cost, DefinitionKind, Ruling, Target};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, Deed, GameEvent, MoveMode, Play, Tally, args};
use crate::tables::names::{DISCARD, HAND, RESOLVING};

/// The host has already checked that the play is legal.
#[inline(never)]
pub(super) fn play_from_hand(mut wave: Wave<'_>, card: Entity, target: Entity) {
    pay_and_run(&mut wave, Play::new(card, target), true);
}

/// Begins the play of a card whose Ability is paying for it. The chain runs its graph, and then finishes the play.
pub(crate) fn begin_by_ability(wave: &mut Wave<'_>, card: Entity, cost: Cost, code: &AbilityCode) {
    let destination = code.ends_in;
    let state = wave.world_mut();
    let mut play = Play { destination, ..Play::new(card, Entity::NONE) };
    let controller = state.entity(card).controller();
    play.energy = match (cost, state.unit_mut(controller)) {
        (Cost::Energy(paid), _) => paid,
        (_, Some(unit)) => std::mem::take(&mut unit.energy),
        _ => 0,
    };
    state.tally(controller, Tally::Played, play.energy);
    state.plays.push(play);
    if state.played_this_turn.len() < limits::LIST {
        state.played_this_turn.push(card);
    }
    past::note(wave, Deed::Played, card);
    wave.emit(|| GameEvent::CardPlayed { card, target: Entity::NONE, replay: false, energy: play.energy });
    // Everyone sees into `resolving`, so a card that is played secretly passes it by.
    if let Some(zone) = if code.is_secret { destination } else { Some(RESOLVING) } {
        let before = *wave.world().entity(card);
        moving::put(wave, card, controller, zone, MoveMode::PLAIN);
        if code.plays != Playing::No && before.zone != HAND && zone == RESOLVING {
            stay_targeted(wave.world_mut(), card, before.moves);
        }
    }
    let context = context_of(wave.world(), &play);
    wave.raise(Signal::CardPlayed.channel(), [controller, card], || context);
}

/// A card that is played from where it lies, as a trap is, does not escape the links that are aimed at it.
#[cold]
fn stay_targeted(state: &mut BattleState, card: Entity, moves_before: u32) {
    let moves = state.entity(card).moves;
    for target in state.chain.targets.iter_mut().filter(|it| it.entity == card && it.moves == moves_before) {
        target.moves = moves;
    }
}

/// A card that was played secretly has gone straight to its place, which a negation takes from it.
pub(crate) fn fail_secret_play(wave: &mut Wave<'_>, card: Entity) {
    let zone = wave.world().entity(card).zone;
    if zone != DISCARD {
        moving::put(wave, card, wave.world().home_of(card, DISCARD), DISCARD, MoveMode::PLAIN);
    }
}

/// Whether a card that is being played is to end in the discard pile, as far as can be told yet.
pub(crate) fn is_bound_for_discard(wave: &mut Wave<'_>, card: Entity) -> bool {
    let destination = wave.world_mut().play_of(card).and_then(|play| play.destination);
    destination.unwrap_or_else(|| destination_by_tags(wave, card)) == DISCARD
}

/// Has an effect play a card, nested in the present action. One that is being played already is replayed.
pub(crate) fn nest(wave: &mut Wave<'_>, play: Play) {
    let data = *wave.world().entity(play.card);
    // Only a card in `resolving` is put away, and this one must reach its destination even if it cannot be played.
    if play.destination.is_some() && data.zone != RESOLVING && wave.world_mut().play_of(play.card).is_none() {
        moving::put(wave, play.card, data.controller(), RESOLVING, MoveMode::PLAIN);
    }
    if add_replay(wave, play.card) {
        return;
    }
    if wave.world().is_living(play.card, DefinitionKind::Card) {
        wave.world_mut().plays.push(play);
        wave.after_pauses();
        wave.then(Task::StartPlay(play.card));
    }
}

/// False if the card is not being played.
pub(crate) fn add_replay(wave: &mut Wave<'_>, card: Entity) -> bool {
    let Some(play) = wave.world_mut().play_of(card) else { return false };
    play.replays = play.replays.saturating_add(1);
    true
}

/// False if the card is not being played.
pub(crate) fn set_destination(wave: &mut Wave<'_>, card: Entity, zone: Name) -> bool {
    let Some(play) = wave.world_mut().play_of(card) else { return false };
    play.destination = Some(zone);
    true
}

/// Plays a card for an effect if it can be played, at a random target if it needs one and has none.
pub(super) fn start(wave: &mut Wave<'_>, card: Entity) {
    let Some(&mut mut play) = wave.world_mut().play_of(card) else { return };
    let going = wave.world().turn.outcome.is_none() && wave.world().entity(card).alive && !wave.is_silenced();
    let tables = wave.content();
    let mut abilities = tables.played_abilities(wave.world().entity(card).graph).peekable();
    // It takes no energy if each of its Abilities pays its cost by a node.
    let pays_by_node =
        abilities.peek().is_some() && abilities.all(|ability| tables.ability(ability).has_price_node);
    let is_free = play.free || pays_by_node;
    let is_allowed = |eval: &mut super::Eval<'_>| {
        permissions::check_card(eval, card, is_free).is_ok() && !permissions::has_no_way_left(eval, card)
    };
    if !going || wave.query(is_allowed) != Ok(true) {
        return end_play(wave, card);
    }
    if let Some(price) = play.price.take_if(|_| !pays_by_node) {
        let Some(cost) = affordable(wave, card, price) else { return end_play(wave, card) };
        play.energy = cost;
    }
    // Either the target, or how many there are to roll among.
    let aim = wave.query(|eval| match permissions::target_kind(eval, card) {
        _ if play.any_target && !play.target.is_none() => Ok(play.target),
        Target::None => Ok(Entity::NONE),
        _ if permissions::check_target(eval, card, play.target).is_ok() => Ok(play.target),
        _ => Err(permissions::targets(eval, card).count()),
    });
    let target = aim.unwrap_or(Ok(Entity::NONE)).unwrap_or_else(|count| {
        let pick = wave.world_mut().dice.effects.below(count);
        wave.query(|eval| permissions::targets(eval, card).nth(pick)).ok().flatten().unwrap_or_default()
    });
    pay_and_run(wave, Play { target, free: is_free, ..play }, false);
    if let Some(begun) = wave.world_mut().play_of(card) {
        begun.free = play.free;
    }
}

/// What a card costs at this price, if its player has that much energy.
#[cold]
fn affordable(wave: &mut Wave<'_>, card: Entity, price: u16) -> Option<i64> {
    let cost = wave.query(|eval| stats::cost_from(eval, card, price.into())).ok()?;
    let player = wave.world().unit(wave.world().entity(card).controller())?;
    (cost <= player.energy).then_some(cost)
}

/// A free play's `energy` is what it costs all the same.
#[inline(always)]
fn pay_and_run(wave: &mut Wave<'_>, mut play: Play, is_new: bool) {
    let card = play.card;
    let data = *wave.world().entity(card);
    let controller = data.controller();
    // Most battles have nothing that changes a cost, and then need no query.
    let is_modified = wave.is_any_heard([Signal::ModifyCost, Signal::AllowPlay].map(Signal::channel));
    let cost = if is_modified || !wave.world().overrides.is_empty() {
        modified_cost(wave.reborrow(), card)
    } else {
        wave.content().info(data.graph).card.cost_if(data.is_upgraded())
    };
    let mut paid = 0;
    if let Some(unit) = wave.world_mut().unit_mut(controller) {
        let price = play.energy;
        play.energy = match cost {
            Cost::X => unit.energy - price,
            Cost::Energy(cost) if !play.free => cost.min(unit.energy),
            _ => price,
        };
        paid = if play.free { price } else { play.energy };
        unit.energy -= paid;
        unit.tallies.add(Tally::Played, paid);
    }
    if cost == Cost::X {
        play.energy = modified_x(wave.reborrow(), card, play.energy);
    }
    let state = wave.world_mut();
    if is_new {
        state.plays.push(play);
    } else if let Some(listed) = state.play_of(card) {
        *listed = play;
    }
    if state.played_this_turn.len() < cardwave_runtime::limits::LIST {
        state.played_this_turn.push(card);
    }
    past::note(wave, if is_new { Deed::Played } else { Deed::PlayedByEffect }, card);
    wave.emit(move || GameEvent::CardPlayed { card, target: play.target, replay: false, energy: paid });
    if data.zone == HAND && quiet_moves::move_one(wave, card, controller, (HAND, RESOLVING)) {
        run_graph(wave, &play, data.graph, controller);
    } else {
        move_and_run(wave.reborrow(), card);
    }
}

#[inline(never)]
fn modified_cost(mut wave: Wave<'_>, card: Entity) -> Cost {
    wave.query(|eval| stats::cost(eval, card)).unwrap_or_default()
}

#[cold]
fn modified_x(mut wave: Wave<'_>, card: Entity, energy: i64) -> i64 {
    wave.query(|eval| super::modifiers::x(eval, energy, card)).unwrap_or(energy)
}

/// For a card that is played from elsewhere than a hand, or whose move something may hear.
#[inline(never)]
fn move_and_run(mut wave: Wave<'_>, card: Entity) {
    let Some(&mut play) = wave.world_mut().play_of(card) else { return };
    let data = *wave.world().entity(card);
    let controller = data.controller();
    if data.zone != RESOLVING && !quiet_moves::move_one(&mut wave, card, controller, (data.zone, RESOLVING)) {
        moving::put(&mut wave, card, controller, RESOLVING, MoveMode::PLAIN);
        units::after_action(&mut wave);
    }
    run(&mut wave, &play);
}

#[inline(always)]
fn context_of(state: &BattleState, play: &Play) -> Context {
    context_for(play, state.entity(play.card).controller())
}

#[inline(always)]
fn context_for(play: &Play, controller: Entity) -> Context {
    let args = args::CardPlay { energy: play.energy, is_replay: play.is_replay };
    Context { host: play.card, ..context(controller, play.target, play.card, args) }
}

/// Ends the present task.
fn run(wave: &mut Wave<'_>, play: &Play) {
    let data = *wave.world().entity(play.card);
    run_graph(wave, play, data.graph, data.controller());
}

#[inline(always)]
fn run_graph(wave: &mut Wave<'_>, play: &Play, graph: GraphId, controller: Entity) {
    let context = context_for(play, controller);
    wave.raise(Signal::CardPlayed.channel(), [controller, play.card], || context);
    wave.end_with_call(graph, Signal::Play.channel(), &context, Sequel::Task(Task::FinishPlay(play.card)));
}

#[inline(never)]
pub(super) fn finish(mut wave: Wave<'_>, card: Entity) {
    // A task begins with nothing raised.
    if wave.world().chain.triggers.is_empty() && !wave.is_heard(Signal::CardFinished.channel()) {
        leave(&mut wave, card);
    } else {
        announce_finish(&mut wave.reborrow(), card);
    }
}

#[inline(never)]
fn announce_finish(wave: &mut Wave<'_>, card: Entity) {
    // The chain finishes this play again, once the card's link has resolved.
    if wave.world().chain.awaits(card) {
        return;
    }
    if wave.is_heard(Signal::CardFinished.channel())
        && let Some(&mut play) = wave.world_mut().play_of(card)
    {
        let context = context_of(wave.world(), &play);
        wave.raise(Signal::CardFinished.channel(), [context.source, card], || context);
    }
    if wave.is_interrupted() { wave.then(Task::LeavePlay(card)) } else { leave(wave, card) }
}

#[inline(always)]
pub(super) fn leave(wave: &mut Wave<'_>, card: Entity) {
    // The usual case: the innermost play, with no replay to come.
    match wave.world_mut().plays.pop_if(|play| play.card == card && play.replays == 0) {
        Some(play) => put_away(wave, card, play.destination),
        None => replay_or_leave(&mut wave.reborrow(), card),
    }
}

#[inline(never)]
fn replay_or_leave(wave: &mut Wave<'_>, card: Entity) {
    if wave.content().follows(Ruling::TriggersBeforeReplay)
        && wave.world_mut().play_of(card).is_some_and(|play| play.replays > 0)
    {
        wave.settle();
        if wave.is_interrupted() {
            return wave.then(Task::LeavePlay(card));
        }
    }
    let silenced = wave.is_silenced();
    let state = wave.world_mut();
    let Some(&mut play) = state.play_of(card) else { return };
    let standing = |entity: Entity| state.entity(entity).alive;
    if play.replays == 0
        || silenced
        || state.turn.outcome.is_some()
        || !standing(card)
        || !(play.target.is_none() || standing(play.target))
    {
        return end_play(wave, card);
    }
    let replay = Play { replays: play.replays - 1, is_replay: true, ..play };
    if let Some(play) = state.play_of(card) {
        *play = replay;
    }
    wave.emit(move || GameEvent::CardPlayed { card, target: play.target, replay: true, energy: 0 });
    run(wave, &replay);
}

/// Ends a play. A card that its own effect has moved stays where it is.
#[inline(never)]
fn end_play(wave: &mut Wave<'_>, card: Entity) {
    let plays = &mut wave.world_mut().plays;
    if let Some(place) = plays.iter().rposition(|play| play.card == card) {
        let play = plays.remove(place);
        put_away(wave, card, play.destination);
    }
}

#[inline(always)]
fn put_away(wave: &mut Wave<'_>, card: Entity, destination: Option<Name>) {
    let tables = wave.content();
    let state = wave.world();
    let controller = state.entity(card).controller();
    let zone = state.entity(card).zone;
    if zone == RESOLVING {
        let to = match destination {
            Some(to) => to,
            None if state.overrides.is_empty() && !wave.is_heard(Signal::ModifyTag.channel()) => {
                tables.info(state.entity(card).graph).card.destination
            }
            None => destination_by_tags(&mut wave.reborrow(), card),
        };
        if quiet_moves::move_one(wave, card, controller, (RESOLVING, to)) {
            return;
        }
        request_leaving(&mut wave.reborrow(), card, to);
    }
}

#[inline(never)]
fn request_leaving(wave: &mut Wave<'_>, card: Entity, to: Name) {
    let home = wave.world().home_of(card, to);
    if let MoveResult::Offered(ticket) = moving::request(wave, card, home, to, MoveMode::PLAIN) {
        return wave.then(Task::Move(ticket));
    }
    discard_if_stuck(wave, card);
}

#[inline(never)]
fn destination_by_tags(wave: &mut Wave<'_>, card: Entity) -> Name {
    let tables = wave.content();
    wave.query(|eval| tables.destination(|tag| grants::has_tag(eval, card, tag))).unwrap_or(DISCARD)
}

/// Discards a finished card that could not go where it was sent, so that none is left in `resolving`.
#[inline]
fn discard_if_stuck(wave: &mut Wave<'_>, card: Entity) {
    let data = *wave.world().entity(card);
    if data.zone == RESOLVING {
        moving::put(wave, card, wave.world().home_of(card, DISCARD), DISCARD, MoveMode::PLAIN);
    }
    units::after_action(wave);
}

/// Carries out the offered move of a finished card.
pub(super) fn complete_leaving(wave: &mut Wave<'_>, ticket: u32) {
    let card = wave.world_mut().pending_mut(ticket).map(|pending| pending.card).unwrap_or_default();
    moving::complete(wave, ticket);
    discard_if_stuck(wave, card);
}
