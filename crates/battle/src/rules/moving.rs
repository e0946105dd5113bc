//! Moving cards one at a time, with all that reacts to it.

use cardwave_runtime::{Entity, Field, GraphId, Name, World};

use super::abilities::causes;
use super::{Eval, Wave, bonds, control, deaths, last_known, past, pending, renewal, statuses};
use crate::definition::{DefinitionKind, Ruling};
use crate::state::signal::{Signal, context};
use crate::state::{
    ActionKind, BattleState, CardMove, Deed, EntityData, GameEvent, Mark, MoveMode, PendingAction, Spot,
    Tally, args, place_in,
};
use crate::tables::Tables;
use crate::tables::names::{FIELD, REMOVED};

/// What came of asking for a move.
pub(crate) enum MoveResult {
    /// Whether the card moved.
    Done(bool),
    /// Replacements run first; then pass this to [`complete`].
    Offered(u32),
}

/// Moves a card to a zone of `unit`, or out of play for no zone, unless a replacement steps in.
#[inline]
pub(crate) fn request(
    wave: &mut Wave<'_>,
    card: Entity,
    unit: Entity,
    to: Name,
    mode: MoveMode,
) -> MoveResult {
    if mode.silent || !wave.is_heard(Signal::BeforeMove.channel()) {
        return MoveResult::Done(put(wave, card, unit, to, mode));
    }
    MoveResult::Offered(pending::propose(wave, pending_move(wave.world(), card, unit, to, mode)))
}

pub(crate) fn pending_move(
    state: &BattleState,
    card: Entity,
    unit: Entity,
    to: Name,
    mode: MoveMode,
) -> PendingAction {
    // The move counter tells whether a replacement has moved the card itself.
    let asked =
        PendingAction::new(ActionKind::Move(mode), Entity::NONE, card, state.entity(card).moves.into());
    PendingAction { target: unit, name: to, ..asked }
}

/// The detail of a Before Move node that may send the card elsewhere.
pub(crate) const DIVERTS: u32 = 1;

/// Whether a replacement that is in plain sight may divert a card that pays a cost.
#[cold]
pub(crate) fn may_be_diverted(eval: &mut Eval<'_>, card: Entity, to: Name) -> bool {
    let state = eval.world();
    let tables = eval.content();
    if !tables.follows(Ruling::AnyMoveCanBeReplaced) {
        return false;
    }
    let unit = state.home_of(card, to);
    let asked =
        args::PendingMove { moves: state.entity(card).moves.into(), to, from: state.entity(card).zone };
    let payer = state.side(eval.field(Field::Host));
    let mut is_diverted = false;
    eval.ask(
        Signal::BeforeMove.channel(),
        [unit, card],
        &context(unit, Entity::NONE, card, asked),
        |answer| {
            // A refusal must not give a hidden card away.
            let is_known = match state.anchor(answer.host) {
                own if own == card => state.sees(tables, payer, card),
                other => !state.is_secret(tables, other),
            };
            is_diverted |= answer.detail == DIVERTS && is_known;
        },
    );
    is_diverted
}

/// Carries out an offered move. Returns the card if it moved.
pub(crate) fn complete(wave: &mut Wave<'_>, ticket: u32) -> Option<Entity> {
    let state = wave.world_mut();
    let action = state.take_pending(ticket)?;
    let ActionKind::Move(mode) = action.action_kind else { return None };
    if action.cancelled || action.is_overtaken(state) {
        return None;
    }
    let PendingAction { card, target, name, .. } = action;
    let moved = put(wave, card, target, name, mode);
    moved.then_some(card)
}

/// Whether a card is in play and could lie in a unit's zone without overflowing it.
pub(super) fn has_room(state: &BattleState, tables: &Tables, card: Entity, unit: Entity, zone: Name) -> bool {
    state.is_living(card, DefinitionKind::Card)
        && state.unit(unit).is_some()
        && !is_full(state, tables, card, unit, zone)
}

#[inline(always)]
fn is_full(state: &BattleState, tables: &Tables, card: Entity, unit: Entity, zone: Name) -> bool {
    let capacity = tables.zones.get(zone.index()).map_or(usize::MAX, |zone| zone.capacity);
    let is_there = || (unit, zone) == (state.entity(card).controller(), state.entity(card).zone);
    capacity != usize::MAX && !is_there() && state.pile(unit, zone).len() >= capacity
}

/// Whether a card is within reach, and a zone or its overflow has room for it.
#[inline]
pub(super) fn can_move(state: &BattleState, tables: &Tables, card: Entity, unit: Entity, to: Name) -> bool {
    let is_out_of_reach = state.entity(card).zone == REMOVED && state.is_out_of_reach(card);
    let can_overflow = || {
        let overflow = tables.zones[to.index()].overflow;
        !overflow.is_none() && !is_full(state, tables, card, unit, overflow)
    };
    !is_out_of_reach && (!is_full(state, tables, card, unit, to) || can_overflow())
}

/// Moves a card now. False if it is gone, or has nowhere to go.
#[inline]
pub(crate) fn put(wave: &mut Wave<'_>, card: Entity, unit: Entity, mut to: Name, mode: MoveMode) -> bool {
    let tables = wave.content();
    let state = wave.world();
    let EntityData { kind, alive, zone: from, graph, .. } = *state.entity(card);
    let from_unit = state.entity(card).controller();
    if !alive || kind != DefinitionKind::Card || state.unit(unit).is_none() {
        return false;
    }
    if from == REMOVED && state.is_out_of_reach(card) {
        return false;
    }
    if is_full(state, tables, card, unit, to) {
        to = tables.zones[to.index()].overflow;
        if to.is_none() || is_full(state, tables, card, unit, to) {
            return false;
        }
    }
    if from == FIELD && !ready_summons(wave, card, unit, to) {
        return false;
    }

    let state = wave.world_mut();
    let mark = match to {
        Name::NONE => state.parting_mark(tables, card),
        FIELD if state.is_face_down(card) => Mark::FaceDown,
        _ => Mark::None,
    };
    let emptied = shift(wave, card, unit, to, mode.spot);
    wave.world_mut().change(card, |data| {
        data.moves = data.moves.wrapping_add(1);
        data.mark = mark;
    });
    let mut bearer = Entity::NONE;
    if !wave.world().bonds.is_empty() {
        bearer = wave.world().bearer_of(card);
        bonds::card_moved(wave, card, unit != from_unit, from, to);
    }
    if tables.follows_either(Ruling::NewObjects, Ruling::BecomesEndsAuras) {
        if tables.follows(Ruling::NewObjects) {
            renewal::renew(wave, card, (from, to), bearer, mode.silent);
        }
        if to != from {
            wave.world_mut().note_arrival(card);
        }
    }
    let is_deferred = mode.together && !mode.silent && !to.is_none();
    if from == FIELD && to == FIELD {
        control::follow_card(wave, card);
    } else if from == FIELD && !is_deferred {
        dismiss_summons(wave, std::iter::once(card));
    }

    let moved = CardMove { card, from_unit, from, unit, to, drawn: mode.drawn, emptied };
    if is_deferred {
        wave.world_mut().unannounced.push(moved);
    } else if !mode.silent {
        announce(wave, &moved);
    }
    // Only now does a card that goes out of play stop listening, so it has heard of its own going.
    if to.is_none() {
        wave.world_mut().change(card, |data| data.alive = false);
        wave.stop_listening(card, graph);
        statuses::drop_all(wave, card);
    }
    true
}

/// Puts a card in another zone or other hands without its counting as a move: nothing hears of it, and it is still
/// the same card to whatever has targeted it.
pub(super) fn relocate(wave: &mut Wave<'_>, card: Entity, unit: Entity, to: Name) {
    let data = wave.world().entity(card);
    if (data.controller(), data.zone) != (unit, to) {
        shift(wave, card, unit, to, Spot::Bottom);
    }
}

/// Takes a card from its pile to another, and tells the host. True if that emptied the first.
#[inline(always)]
fn shift(wave: &mut Wave<'_>, card: Entity, unit: Entity, to: Name, spot: Spot) -> bool {
    let state = wave.world_mut();
    let EntityData { zone: from, graph, .. } = *state.entity(card);
    let from_unit = state.entity(card).controller();
    let mut emptied = false;
    if let Some(pile) = state.pile_mut(from_unit, from) {
        pile.take(card);
        emptied = pile.is_empty() && (unit, to) != (from_unit, from);
    }
    // Rolled before the pile is borrowed.
    let depth = if spot == Spot::Random {
        let places = state.pile(unit, to).len() + 1;
        state.dice.shuffles.below(places)
    } else {
        0
    };
    if let Some(pile) = state.pile_mut(unit, to) {
        match spot {
            Spot::Bottom => pile.push(card),
            Spot::Top | Spot::Random => pile.insert(depth, card),
            Spot::Middle => pile.insert(pile.len() / 2, card),
        }
    }
    state.change(card, |data| {
        data.zone = to;
        data.set_controller(unit);
    });
    if wave.is_watched() {
        report_move(wave, card, (from_unit, from));
    }
    if unit != from_unit {
        listen_again(wave, card, graph);
    }
    emptied
}

/// Tells the host of a card that has just arrived where it is.
#[cold]
pub(super) fn report_move(wave: &mut Wave<'_>, card: Entity, (from_unit, from): (Entity, Name)) {
    let tables = wave.content();
    let name = |zone: Name| (!zone.is_none()).then(|| tables.zone_name(zone).to_owned());
    let data = *wave.world().entity(card);
    let unit = data.controller();
    let place = place_in(wave.world().pile(unit, data.zone), card);
    wave.emit(|| GameEvent::CardMoved {
        card,
        from: name(from),
        to: name(data.zone),
        from_unit,
        unit,
        place,
    });
}

/// Before a card leaves a `field`. False if it is bound for another, and its unit cannot follow.
#[inline(never)]
fn ready_summons(wave: &mut Wave<'_>, card: Entity, unit: Entity, to: Name) -> bool {
    if to == FIELD {
        return control::may_follow(wave, card, wave.world().side(unit));
    }
    for nth in 0.. {
        let Some(summon) = wave.world().summons_of(card).nth(nth) else { break };
        last_known::remember(wave, summon);
    }
    true
}

/// The units of cards that have left `field` leave the battle.
#[inline(never)]
fn dismiss_summons(wave: &mut Wave<'_>, cards: impl Iterator<Item = Entity>) {
    wave.reusing(|wave, units: &mut Vec<Entity>| {
        let state = wave.world();
        units.clear();
        units.extend(
            cards.filter(|&card| state.entity(card).zone != FIELD).flat_map(|card| state.summons_of(card)),
        );
        deaths::dismiss_remembered(wave, units);
    });
}

/// Announces the moves that have waited for the rest of their action's.
#[cold]
pub(crate) fn announce_together(wave: &mut Wave<'_>) {
    let state = wave.world_mut();
    let mut moves = std::mem::take(&mut state.unannounced);
    state.origins.extend(moves.iter().map(|moved| (moved.card, moved.from)));
    state.origins.sort_unstable();
    dismiss_summons(wave, moves.iter().filter(|moved| moved.from == FIELD).map(|moved| moved.card));
    for moved in moves.drain(..) {
        announce(wave, &moved);
    }
    let state = wave.world_mut();
    state.origins.clear();
    state.unannounced = moves;
}

#[inline]
fn announce(wave: &mut Wave<'_>, &CardMove { card, from_unit, from, unit, to, drawn, emptied }: &CardMove) {
    let about = |unit, zone: Name, other: Name| {
        context(unit, Entity::NONE, card, args::ZoneChange { zone, other_zone: other })
    };
    past::note(wave, Deed::Moved { from, to }, card);
    if !from.is_none() {
        wave.raise(Signal::ZoneLeft.channel(), [from_unit, card], || about(from_unit, from, to));
    }
    if !to.is_none() {
        wave.raise(Signal::ZoneEntered.channel(), [unit, card], || about(unit, to, from));
    }
    causes::forget_card(wave.world_mut(), card);
    let tally = super::quiet_moves::tally_of((from, to), drawn);
    if let Some(tally) = tally {
        wave.world_mut().tally(unit, tally, 1);
    }
    if tally == Some(Tally::Drawn) {
        past::note(wave, Deed::Drawn, card);
        wave.raise(Signal::Drawn.channel(), [unit, card], || about(unit, to, from));
    }
    if emptied {
        wave.raise(Signal::ZoneEmptied.channel(), [from_unit, Entity::NONE], || about(from_unit, from, to));
    }
}

/// Registers a card and its statuses again, after its controller or its definition, once `old`, has changed.
pub(crate) fn listen_again(wave: &mut Wave<'_>, card: Entity, old: GraphId) {
    let side = wave.world().side(wave.world().entity(card).controller());
    wave.stop_listening(card, old);
    statuses::with_each(wave, card, |wave, host| {
        wave.world_mut().change(host, |data| data.side = side);
        deaths::stop_listening(wave, host);
        wave.listen(wave.world().listening(host));
    });
}
