//! Moving, making and unmaking cards, one at a time.

use cardwave_runtime::{AsWord, Entity, GraphId, Halt, Name};
use serde::{Deserialize, Serialize};

use super::pending::{self, Deed, Pending};
use super::{Wave, statuses};
use crate::arena::names::FIELD;
use crate::arena::signal::{Signal, context};
use crate::arena::{Tally, Thing};
use crate::definition::DefinitionKind;
use crate::host::GameEvent;

cardwave_runtime::options! {
    /// Where in a zone a card arrives.
    #[derive(Serialize, Deserialize)]
    pub(crate) enum Spot { Bottom = "bottom", Top = "top", Middle = "middle", Random = "random" }
}

/// How a card moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Manner {
    pub(crate) spot: Spot,
    pub(crate) drawn: bool,
    /// Fires no trigger and no replacement.
    pub(crate) silent: bool,
}

impl Manner {
    pub(crate) const PLAIN: Self = Self { spot: Spot::Bottom, drawn: false, silent: false };
    pub(crate) const SILENT: Self = Self { silent: true, ..Self::PLAIN };
}

/// What came of asking for a move.
pub(crate) enum Requested {
    /// Whether the card moved.
    Done(bool),
    /// Replacements run first; then pass this to [`complete`].
    Offered(u32),
}

/// Moves a card to a zone of `holder`, or out of play for no zone, unless a replacement steps in.
#[inline]
pub(crate) fn request(
    wave: &mut Wave<'_>,
    card: Entity,
    holder: Entity,
    to: Name,
    manner: Manner,
) -> Requested {
    if manner.silent || !wave.is_heard(Signal::BeforeMove.channel()) {
        return Requested::Done(put(wave, card, holder, to, manner));
    }
    let arena = wave.world_mut();
    let ticket = arena.next_ticket();
    // The move counter tells whether a replacement has moved the card itself.
    let asked = Pending::new(Deed::Move(manner), Entity::NONE, card, arena.thing(card).moves.into());
    arena.pending.push(Pending { ticket, batch: ticket, target: holder, name: to, ..asked });
    pending::offer(wave, ticket);
    Requested::Offered(ticket)
}

/// Carries out an offered move. Returns the card if it moved.
pub(crate) fn complete(wave: &mut Wave<'_>, ticket: u32) -> Option<Entity> {
    let arena = wave.world_mut();
    let Pending { deed, card, target, name, amount, cancelled, .. } =
        arena.pending.remove(arena.batch(ticket).next()?);
    let Deed::Move(manner) = deed else { return None };
    (!cancelled && amount == i64::from(arena.thing(card).moves) && put(wave, card, target, name, manner))
        .then_some(card)
}

/// Moves a card now. False if it is gone, or has nowhere to go.
#[inline]
pub(crate) fn put(wave: &mut Wave<'_>, card: Entity, holder: Entity, mut to: Name, manner: Manner) -> bool {
    let tables = wave.content();
    let arena = wave.world_mut();
    let Thing { kind, alive, owner, zone: from, graph, .. } = *arena.thing(card);
    if !alive || kind != DefinitionKind::Card || arena.unit(holder).is_none() {
        return false;
    }
    let is_full = |zone: Name| {
        let capacity = tables.zones.get(zone.index()).map_or(usize::MAX, |zone| zone.capacity);
        capacity != usize::MAX
            && (holder, zone) != (owner, from)
            && arena.pile(holder, zone).len() >= capacity
    };
    if is_full(to) {
        to = tables.zones[to.index()].overflow;
        if to.is_none() || is_full(to) {
            return false;
        }
    }
    let mut emptied = false;
    if let Some(pile) = arena.pile_mut(owner, from) {
        pile.take(card);
        emptied = pile.is_empty() && (holder, to) != (owner, from);
    }
    let roll = (manner.spot == Spot::Random).then(|| {
        let places = arena.pile(holder, to).len() + 1;
        arena.dice.shuffles.below(places)
    });
    if let Some(pile) = arena.pile_mut(holder, to) {
        match manner.spot {
            Spot::Bottom => pile.push(card),
            Spot::Top | Spot::Random => pile.insert(roll.unwrap_or(0), card),
            Spot::Middle => pile.insert(pile.len() / 2, card),
        }
    }
    arena.change(card, |thing| {
        thing.zone = to;
        thing.owner = holder;
        thing.moves = thing.moves.wrapping_add(1);
        thing.marked = false;
    });
    wave.emit(|| {
        let name = |zone: Name| (!zone.is_none()).then(|| tables.zone_name(zone).to_owned());
        GameEvent::CardMoved { card, from: name(from), to: name(to) }
    });
    if holder != owner {
        listen_afresh(wave, card, graph);
    }
    if !manner.silent {
        announce(wave, card, (owner, from), (holder, to), manner.drawn, emptied);
    }
    if to.is_none() {
        wave.world_mut().change(card, |thing| thing.alive = false);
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
    (holder, to): (Entity, Name),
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
        wave.raise(Signal::ZoneEntered.channel(), [holder, card], || about(holder, to, from));
    }
    let tally = super::quiet_moves::tally_of((from, to), drawn);
    tally.inspect(|&tally| wave.world_mut().tally(holder, tally, 1));
    if tally == Some(Tally::Drawn) {
        wave.raise(Signal::Drawn.channel(), [holder, card], || about(holder, to, from));
    }
    if emptied {
        wave.raise(Signal::ZoneEmptied.channel(), [owner, Entity::NONE], || about(owner, from, to));
    }
}

/// Registers a card and its statuses again, after its owner or its definition, once `old`, has changed.
pub(crate) fn listen_afresh(wave: &mut Wave<'_>, card: Entity, old: GraphId) {
    let side = wave.world().side(wave.world().thing(card).owner);
    wave.world_mut().change(card, |thing| thing.side = side);
    wave.stop_listening(card, old);
    wave.listen(wave.world().listening(card));
    let mut status = wave.world().thing(card).first_status;
    while !status.is_none() {
        wave.world_mut().change(status, |thing| thing.side = side);
        wave.stop_listening(status, wave.world().thing(status).graph);
        wave.listen(wave.world().listening(status));
        status = wave.world().thing(status).next_status;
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
    let amount = upgrades.clamp(0, wave.content().info(graph).card.max_upgrades);
    let card = wave.world_mut().create(Thing { amount, ..Thing::new(DefinitionKind::Card, graph, owner) })?;
    wave.listen(cardwave_runtime::Listening { graph, host: card, anchor: card, owner });
    Ok(card)
}

/// Makes a card like another: its upgrades, stats, tags, variables and statuses.
pub(crate) fn duplicate(wave: &mut Wave<'_>, original: Entity, owner: Entity) -> Result<Entity, Halt> {
    let Thing { graph, amount, first_status, .. } = *wave.world().thing(original);
    // A card such as a power has left play by being played, and has not been destroyed.
    let Thing { kind, alive, .. } = *wave.world().thing(original);
    let is_there =
        kind == DefinitionKind::Card && (alive || wave.content().info(graph).card.destination.is_none());
    let card = if is_there { make(wave, graph, amount, owner)? } else { Entity::NONE };
    if card.is_none() {
        return Ok(card);
    }
    inherit(wave, original, card);
    let mut status = first_status;
    while wave.world().thing(status).alive {
        let Thing { graph, amount, next_status, .. } = *wave.world().thing(status);
        let copy = statuses::attach(wave, card, graph, amount)?;
        if !copy.is_none() {
            inherit(wave, status, copy);
        }
        status = next_status;
    }
    Ok(card)
}

/// Gives the newest entity another's variables, stats and tags.
fn inherit(wave: &mut Wave<'_>, original: Entity, copy: Entity) {
    wave.copy_variables(original, copy);
    wave.world_mut().traits.inherit(original, copy);
}

/// Puts a card that was just made into a zone. If there is no room, it is gone.
pub(crate) fn deliver(wave: &mut Wave<'_>, card: Entity, to: Name, manner: Manner) -> bool {
    let owner = wave.world().thing(card).owner;
    let arrived = !to.is_none() && put(wave, card, owner, to, manner);
    if !arrived {
        put(wave, card, owner, Name::NONE, Manner::SILENT);
    }
    arrived
}

/// Adds a new card at the bottom of a zone, whatever its capacity, firing nothing.
#[inline(always)]
pub(crate) fn stock(
    wave: &mut Wave<'_>,
    graph: GraphId,
    upgrades: i64,
    owner: Entity,
    zone: Name,
) -> Result<Entity, Halt> {
    let card = make(wave, graph, upgrades, owner)?;
    let arena = wave.world_mut();
    if let Some(pile) = arena.pile_mut(owner, zone).filter(|_| !card.is_none()) {
        pile.push(card);
        arena.change(card, |thing| thing.zone = zone);
    }
    Ok(card)
}
