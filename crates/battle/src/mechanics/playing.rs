//! A card's way through play: pay, move to `resolving`, run, replay, leave.

use super::quiet_moves;
use cardwave_runtime::{AsWord, Context, Entity, Name};
use serde::{Deserialize, Serialize};

use super::moving::{self, Manner, Requested};
use super::{Task, Wave, permissions, stats, units};
use crate::arena::names::RESOLVING;
use crate::arena::signal::{Signal, context};
use crate::arena::{Arena, Tally};
use crate::definition::{Cost, DefinitionKind, Target};
use crate::host::GameEvent;

/// A card that is being played. `N` is the form of a zone: an index in play, a text in a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Play<N = Name> {
    pub(crate) card: Entity,
    pub(crate) target: Entity,
    pub(crate) free: bool,
    #[serde(default)]
    pub(crate) any_target: bool,
    /// The energy that an X card counts, or that another card cost.
    pub(crate) energy: i64,
    pub(crate) is_replay: bool,
    /// Replays still to come.
    pub(crate) replays: u32,
    /// Where it ends, if not where its tags send it.
    pub(crate) destination: Option<N>,
}

impl Play {
    #[inline]
    pub(crate) fn new(card: Entity, target: Entity) -> Self {
        Self {
            card,
            target,
            free: false,
            any_target: false,
            energy: 0,
            is_replay: false,
            replays: 0,
            destination: None,
        }
    }
}

impl<N> Play<N> {
    pub(crate) fn bound_for<M>(&self, destination: Option<M>) -> Play<M> {
        let Self { card, target, free, any_target, energy, is_replay, replays, .. } = *self;
        Play { card, target, free, any_target, energy, is_replay, replays, destination }
    }
}

impl Arena {
    #[inline]
    pub(crate) fn play_of(&mut self, card: Entity) -> Option<&mut Play> {
        self.plays.iter_mut().rfind(|play| play.card == card)
    }
}

/// The host has already checked that the play is legal.
#[inline(never)]
pub(super) fn play_from_hand(wave: &mut Wave<'_>, card: Entity, target: Entity) {
    pay_and_run(wave, Play::new(card, target), true);
}

/// Begins the play of a card whose Ability is paying for it. The chain runs its graph, and then finishes the play.
pub(crate) fn announce_linked(wave: &mut Wave<'_>, card: Entity, cost: Cost) {
    let arena = wave.world_mut();
    let mut play = Play::new(card, Entity::NONE);
    let owner = arena.thing(card).owner;
    play.energy = match (cost, arena.unit_mut(owner)) {
        (Cost::Energy(paid), _) => paid,
        (_, Some(unit)) => std::mem::take(&mut unit.energy),
        _ => 0,
    };
    arena.tally(owner, Tally::Played, play.energy);
    arena.plays.push(play);
    arena
        .played_this_turn
        .extend((arena.played_this_turn.len() < cardwave_runtime::limits::LIST).then_some(card));
    wave.emit(|| GameEvent::CardPlayed { card, target: Entity::NONE, replay: false });
    moving::put(wave, card, owner, RESOLVING, Manner::PLAIN);
    let context = context_of(wave.world(), &play);
    wave.raise(Signal::CardPlayed.channel(), [owner, card], || context);
}

/// Has an effect play a card, nested in the present action. One that is being played already is replayed.
pub(crate) fn nest(wave: &mut Wave<'_>, play: Play) {
    if let Some(running) = wave.world_mut().play_of(play.card) {
        running.replays = running.replays.saturating_add(1);
    } else if wave.world().is_living(play.card, DefinitionKind::Card) {
        wave.world_mut().plays.push(play);
        wave.after_pauses();
        wave.then(Task::StartPlay(play.card));
    }
}

/// Plays a card for an effect if it can be played, at a random target if it needs one and has none.
pub(super) fn start(wave: &mut Wave<'_>, card: Entity) {
    let Some(&mut play) = wave.world_mut().play_of(card) else { return };
    let going = wave.world().turn.outcome.is_none() && wave.world().thing(card).alive && !wave.is_silenced();
    if !going || wave.query(|eval| permissions::check_card(eval, card, play.free).is_ok()) != Ok(true) {
        return send_off(wave, card);
    }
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
    pay_and_run(wave, Play { target, ..play }, false);
}

#[inline(always)]
fn pay_and_run(wave: &mut Wave<'_>, mut play: Play, is_new: bool) {
    let card = play.card;
    let is_modified = wave.is_any_heard([Signal::ModifyCost, Signal::AllowPlay].map(Signal::channel));
    let cost = if is_modified || !wave.world().traits.is_empty() {
        wave.query(|eval| stats::cost(eval, card)).unwrap_or_default()
    } else {
        stats::printed_cost(wave.world(), wave.content(), card)
    };
    let arena = wave.world_mut();
    let owner = arena.thing(card).owner;
    let zone = arena.thing(card).zone;
    if let Some(unit) = arena.unit_mut(owner) {
        play.energy = match cost {
            Cost::X => unit.energy,
            Cost::Energy(cost) if !play.free => cost.min(unit.energy),
            _ => 0,
        };
        let paid = if play.free { 0 } else { play.energy };
        unit.energy -= paid;
        unit.history.add(Tally::Played, paid);
    }
    if cost == Cost::X {
        play.energy = wave.query(|eval| super::modifiers::x(eval, play.energy, card)).unwrap_or(play.energy);
    }
    let arena = wave.world_mut();
    if is_new {
        arena.plays.push(play);
    } else if let Some(listed) = arena.play_of(card) {
        *listed = play;
    }
    if arena.played_this_turn.len() < cardwave_runtime::limits::LIST {
        arena.played_this_turn.push(card);
    }
    wave.emit(move || GameEvent::CardPlayed { card, target: play.target, replay: false });
    if zone != RESOLVING && !quiet_moves::slide(wave, card, owner, (zone, RESOLVING)) {
        moving::put(wave, card, owner, RESOLVING, Manner::PLAIN);
        units::after_action(wave);
    }
    run(wave, &play);
}

#[inline(always)]
fn context_of(arena: &Arena, play: &Play) -> Context {
    Context {
        host: play.card,
        ..context(
            arena.thing(play.card).owner,
            play.target,
            play.card,
            [play.energy, play.is_replay.to_word(), 0],
        )
    }
}

#[inline(always)]
fn run(wave: &mut Wave<'_>, play: &Play) {
    let context = context_of(wave.world(), play);
    wave.raise(Signal::CardPlayed.channel(), [context.source, play.card], || context);
    wave.call(wave.world().thing(play.card).graph, Signal::Play.channel(), &context);
    wave.then(Task::FinishPlay(play.card));
}

#[inline(never)]
pub(super) fn finish(wave: &mut Wave<'_>, card: Entity) {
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
    if let Some(play) = wave.world_mut().plays.pop_if(|play| play.card == card && play.replays == 0) {
        return put_away(wave, card, play.destination);
    }
    let silenced = wave.is_silenced();
    let arena = wave.world_mut();
    let Some(&mut play) = arena.play_of(card) else { return };
    let standing = |entity: Entity| arena.thing(entity).alive;
    if play.replays == 0
        || silenced
        || arena.turn.outcome.is_some()
        || !standing(card)
        || !(play.target.is_none() || standing(play.target))
    {
        return send_off(wave, card);
    }
    let replay = Play { replays: play.replays - 1, is_replay: true, ..play };
    if let Some(play) = arena.play_of(card) {
        *play = replay;
    }
    wave.emit(move || GameEvent::CardPlayed { card, target: play.target, replay: true });
    run(wave, &replay);
}

/// Ends a play. A card that its own effect has moved stays where it is.
#[inline(never)]
fn send_off(wave: &mut Wave<'_>, card: Entity) {
    let plays = &mut wave.world_mut().plays;
    if let Some(play) = plays.iter().rposition(|play| play.card == card).map(|place| plays.remove(place)) {
        put_away(wave, card, play.destination);
    }
}

#[inline(always)]
fn put_away(wave: &mut Wave<'_>, card: Entity, destination: Option<Name>) {
    let tables = wave.content();
    let arena = wave.world();
    let owner = arena.thing(card).owner;
    let zone = arena.thing(card).zone;
    if zone == RESOLVING {
        let to = match destination {
            Some(to) => to,
            None if arena.traits.is_empty() => tables.info(arena.thing(card).graph).card.destination,
            None => destination_by_tags(wave, card),
        };
        if quiet_moves::slide(wave, card, owner, (RESOLVING, to)) {
            return;
        }
        if let Requested::Offered(ticket) = moving::request(wave, card, owner, to, Manner::PLAIN) {
            return wave.then(Task::Move(ticket));
        }
        unstick(wave, card);
    }
}

#[inline(never)]
fn destination_by_tags(wave: &Wave<'_>, card: Entity) -> Name {
    let tables = wave.content();
    let arena = wave.world();
    tables.destination(|tag| arena.has_tag(tables, card, tag))
}

/// Discards a finished card that could not go where it was sent, so that none is left in `resolving`.
#[inline]
fn unstick(wave: &mut Wave<'_>, card: Entity) {
    let thing = *wave.world().thing(card);
    if thing.zone == RESOLVING {
        moving::put(wave, card, thing.owner, crate::arena::names::DISCARD, Manner::PLAIN);
    }
    units::after_action(wave);
}

/// Carries out the offered move of a finished card.
pub(super) fn complete_leaving(wave: &mut Wave<'_>, ticket: u32) {
    let card = wave.world_mut().pending_mut(ticket).map(|pending| pending.card).unwrap_or_default();
    moving::complete(wave, ticket);
    unstick(wave, card);
}
