//! Moving cards one at a time, with all that reacts to it.

use cardwave_runtime::{Entity, GraphId, Name};

use super::{Wave, deaths, pending, statuses};
use crate::definition::DefinitionKind;
use crate::state::signal::{Signal, context};
use crate::state::{ActionKind, EntityData, GameEvent, Mark, MoveMode, PendingAction, Spot, Tally, args};
use crate::tables::names::FIELD;

/// What came of asking for a move.
pub(crate) enum MoveResult {
    /// Whether the card moved.
    Done(bool),
    /// Replacements run first; then pass this to [`complete`].
    Offered(u32),
}

/// Moves a card to a zone of `new_owner`, or out of play for no zone, unless a replacement steps in.
#[inline]
pub(crate) fn request(
    wave: &mut Wave<'_>,
    card: Entity,
    new_owner: Entity,
    to: Name,
    mode: MoveMode,
) -> MoveResult {
    if mode.silent || !wave.is_heard(Signal::BeforeMove.channel()) {
        return MoveResult::Done(put(wave, card, new_owner, to, mode));
    }
    let state = wave.world_mut();
    let ticket = state.next_ticket();
    // The move counter tells whether a replacement has moved the card itself.
    let asked =
        PendingAction::new(ActionKind::Move(mode), Entity::NONE, card, state.entity(card).moves.into());
    state.pending.push(PendingAction { ticket, batch: ticket, target: new_owner, name: to, ..asked });
    pending::offer(wave, ticket);
    MoveResult::Offered(ticket)
}

/// Carries out an offered move. Returns the card if it moved.
pub(crate) fn complete(wave: &mut Wave<'_>, ticket: u32) -> Option<Entity> {
    let state = wave.world_mut();
    let PendingAction { action_kind, card, target, name, amount, cancelled, .. } =
        state.pending.remove(state.batch(ticket).next()?);
    let ActionKind::Move(mode) = action_kind else { return None };
    if cancelled || amount != i64::from(state.entity(card).moves) {
        return None;
    }
    let moved = put(wave, card, target, name, mode);
    moved.then_some(card)
}

/// Moves a card now. False if it is gone, or has nowhere to go.
#[inline]
pub(crate) fn put(
    wave: &mut Wave<'_>,
    card: Entity,
    new_owner: Entity,
    mut to: Name,
    mode: MoveMode,
) -> bool {
    let tables = wave.content();
    let state = wave.world_mut();
    let EntityData { kind, alive, zone: from, graph, .. } = *state.entity(card);
    let owner = state.entity(card).owner();
    if !alive || kind != DefinitionKind::Card || state.unit(new_owner).is_none() {
        return false;
    }
    let is_full = |zone: Name| {
        let capacity = tables.zones.get(zone.index()).map_or(usize::MAX, |zone| zone.capacity);
        capacity != usize::MAX
            && (new_owner, zone) != (owner, from)
            && state.pile(new_owner, zone).len() >= capacity
    };
    if is_full(to) {
        to = tables.zones[to.index()].overflow;
        if to.is_none() || is_full(to) {
            return false;
        }
    }
    let mut emptied = false;
    if let Some(pile) = state.pile_mut(owner, from) {
        pile.take(card);
        emptied = pile.is_empty() && (new_owner, to) != (owner, from);
    }
    // Rolled before the pile is borrowed.
    let depth = if mode.spot == Spot::Random {
        let places = state.pile(new_owner, to).len() + 1;
        state.dice.shuffles.below(places)
    } else {
        0
    };
    if let Some(pile) = state.pile_mut(new_owner, to) {
        match mode.spot {
            Spot::Bottom => pile.push(card),
            Spot::Top | Spot::Random => pile.insert(depth, card),
            Spot::Middle => pile.insert(pile.len() / 2, card),
        }
    }
    state.change(card, |data| {
        data.zone = to;
        data.set_owner(new_owner);
        data.moves = data.moves.wrapping_add(1);
        data.mark = Mark::None;
    });
    wave.emit(|| {
        let name = |zone: Name| (!zone.is_none()).then(|| tables.zone_name(zone).to_owned());
        GameEvent::CardMoved { card, from: name(from), to: name(to) }
    });
    if new_owner != owner {
        listen_again(wave, card, graph);
    }
    if !mode.silent {
        announce(wave, card, (owner, from), (new_owner, to), mode.drawn, emptied);
    }
    // Only now does a card that goes out of play stop listening, so it has heard of its own going.
    if to.is_none() {
        wave.world_mut().change(card, |data| data.alive = false);
        wave.stop_listening(card, graph);
        statuses::drop_all(wave, card);
    }
    if from == FIELD && to != FIELD {
        deaths::dismiss_summon_of(wave, card);
    }
    true
}

#[inline]
fn announce(
    wave: &mut Wave<'_>,
    card: Entity,
    (owner, from): (Entity, Name),
    (new_owner, to): (Entity, Name),
    drawn: bool,
    emptied: bool,
) {
    let about = |unit, zone: Name, other: Name| {
        context(unit, Entity::NONE, card, args::ZoneChange { zone, other_zone: other })
    };
    if !from.is_none() {
        wave.raise(Signal::ZoneLeft.channel(), [owner, card], || about(owner, from, to));
    }
    if !to.is_none() {
        wave.raise(Signal::ZoneEntered.channel(), [new_owner, card], || about(new_owner, to, from));
    }
    let tally = super::quiet_moves::tally_of((from, to), drawn);
    if let Some(tally) = tally {
        wave.world_mut().tally(new_owner, tally, 1);
    }
    if tally == Some(Tally::Drawn) {
        wave.raise(Signal::Drawn.channel(), [new_owner, card], || about(new_owner, to, from));
    }
    if emptied {
        wave.raise(Signal::ZoneEmptied.channel(), [owner, Entity::NONE], || about(owner, from, to));
    }
}

/// Registers a card and its statuses again, after its owner or its definition, once `old`, has changed.
pub(crate) fn listen_again(wave: &mut Wave<'_>, card: Entity, old: GraphId) {
    let side = wave.world().side(wave.world().entity(card).owner());
    wave.world_mut().change(card, |data| data.side = side);
    wave.stop_listening(card, old);
    wave.listen(wave.world().listening(card));
    let mut status = wave.world().entity(card).first_status;
    while !status.is_none() {
        wave.world_mut().change(status, |data| data.side = side);
        wave.stop_listening(status, wave.world().entity(status).graph);
        wave.listen(wave.world().listening(status));
        status = wave.world().entity(status).next_status;
    }
}
