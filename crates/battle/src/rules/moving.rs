//! Moving, making and unmaking cards, one at a time.

use cardwave_runtime::{AsWord, Entity, GraphId, Halt, Name};

use super::{Wave, pending, statuses};
use crate::definition::DefinitionKind;
use crate::state::signal::{Signal, context};
use crate::state::{ActionKind, EntityData, GameEvent, Mark, MoveMode, PendingAction, Spot, Tally};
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
    (!cancelled && amount == i64::from(state.entity(card).moves) && put(wave, card, target, name, mode))
        .then_some(card)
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
    let roll = (mode.spot == Spot::Random).then(|| {
        let places = state.pile(new_owner, to).len() + 1;
        state.dice.shuffles.below(places)
    });
    if let Some(pile) = state.pile_mut(new_owner, to) {
        match mode.spot {
            Spot::Bottom => pile.push(card),
            Spot::Top | Spot::Random => pile.insert(roll.unwrap_or(0), card),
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
    if to.is_none() {
        wave.world_mut().change(card, |data| data.alive = false);
        wave.stop_listening(card, graph);
        statuses::drop_all(wave, card);
    }
    if from == FIELD && to != FIELD {
        super::units::dismiss_summon_of(wave, card);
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
        context(unit, Entity::NONE, card, [0, zone.to_word(), other.to_word()])
    };
    if !from.is_none() {
        wave.raise(Signal::ZoneLeft.channel(), [owner, card], || about(owner, from, to));
    }
    if !to.is_none() {
        wave.raise(Signal::ZoneEntered.channel(), [new_owner, card], || about(new_owner, to, from));
    }
    let tally = super::quiet_moves::tally_of((from, to), drawn);
    tally.inspect(|&tally| wave.world_mut().tally(new_owner, tally, 1));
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

/// Makes a card that is in no zone yet. None if there is no such definition or unit.
#[inline(always)]
pub(crate) fn make(
    wave: &mut Wave<'_>,
    graph: GraphId,
    upgrades: i64,
    owner: Entity,
) -> Result<Entity, Halt> {
    if !wave.content().has(graph) || !wave.world().is_living(owner, DefinitionKind::Unit) {
        return Ok(Entity::NONE);
    }
    let upgrades = upgrades.clamp(0, wave.content().info(graph).card.max_upgrades);
    let card = wave.world_mut().create(EntityData::new_card(graph, owner, upgrades))?;
    wave.listen(cardwave_runtime::Listening { graph, host: card, anchor: card, owner });
    Ok(card)
}

/// Makes a card like another: its upgrades, stats, tags, variables and statuses.
pub(crate) fn duplicate(wave: &mut Wave<'_>, original: Entity, owner: Entity) -> Result<Entity, Halt> {
    let EntityData { kind, alive, graph, first_status, .. } = *wave.world().entity(original);
    let upgrades = wave.world().entity(original).upgrades();
    // A card such as a power has left play by being played, and has not been destroyed.
    let is_there =
        kind == DefinitionKind::Card && (alive || wave.content().info(graph).card.destination.is_none());
    let card = if is_there { make(wave, graph, upgrades, owner)? } else { Entity::NONE };
    if card.is_none() {
        return Ok(card);
    }
    inherit(wave, original, card);
    let mut status = first_status;
    while wave.world().entity(status).alive {
        let data = *wave.world().entity(status);
        let copy = statuses::attach(wave, card, data.graph, data.stacks())?;
        if !copy.is_none() {
            inherit(wave, status, copy);
        }
        status = data.next_status;
    }
    Ok(card)
}

/// Gives the newest entity another's variables, stats and tags.
fn inherit(wave: &mut Wave<'_>, original: Entity, copy: Entity) {
    wave.copy_variables(original, copy);
    wave.world_mut().overrides.inherit(original, copy);
}

/// Puts a card that was just made into a zone. If there is no room, it is gone.
pub(crate) fn deliver(wave: &mut Wave<'_>, card: Entity, to: Name, mode: MoveMode) -> bool {
    let owner = wave.world().entity(card).owner();
    let arrived = !to.is_none() && put(wave, card, owner, to, mode);
    if !arrived {
        put(wave, card, owner, Name::NONE, MoveMode::SILENT);
    }
    arrived
}

/// Adds a new card at the bottom of a zone, whatever its capacity, firing nothing.
#[inline(always)]
pub(crate) fn add_silently(
    wave: &mut Wave<'_>,
    graph: GraphId,
    upgrades: i64,
    owner: Entity,
    zone: Name,
) -> Result<Entity, Halt> {
    let card = make(wave, graph, upgrades, owner)?;
    let state = wave.world_mut();
    if let Some(pile) = state.pile_mut(owner, zone).filter(|_| !card.is_none()) {
        pile.push(card);
        state.change(card, |data| data.zone = zone);
    }
    Ok(card)
}
