//! Taking cards from a zone that may run out and be refilled on the way.

use cardwave_runtime::{Entity, Halt, Name};

use super::arrivals::Arrivals;
use super::subjects::Entities;
use super::{Eval, Wave, grants, moving, permissions, quiet_moves};
use crate::state::signal::{Signal, context};
use crate::state::{GameEvent, MoveMode, Spot, args};
use crate::tables::names::{DECK, HAND};

/// How far a draw has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drawing {
    pub(crate) unit: usize,
    pub(crate) taken: i64,
    /// The zone has had its chance to refill since the last card.
    pub(crate) refilled: bool,
}

/// Draws until it is done (true) or must wait.
#[inline]
pub(crate) fn draw(
    wave: &mut Wave<'_>,
    units: Entities,
    count: i64,
    (from, to): (Name, Name),
    (arrivals, draw_mode): (&Arrivals, &Option<DrawMode>),
    at: &mut Drawing,
) -> Result<bool, Halt> {
    let Some(capacity) =
        wave.content().zones.get(to.index()).map(|zone| zone.draw_capacity).filter(|_| from != to)
    else {
        return Ok(true);
    };
    while at.unit < units.len() {
        let unit = units.item(wave, at.unit);
        if draw_mode.is_none() && !wave.world().pile(unit, from).is_empty() {
            let quiet = draw_quietly(wave, unit, count.saturating_sub(at.taken), (from, to), arrivals);
            at.taken += quiet;
            at.refilled = at.refilled && quiet == 0;
        }
        while at.taken < count
            && wave.world().entity(unit).alive
            && wave.world().pile(unit, to).len() < capacity
        {
            if to == HAND
                && let Err(objection) = wave.query(|eval| permissions::may_draw(eval, unit))?
            {
                wave.with_mentions(|wave| {
                    wave.query(|eval| eval.mention(objection.by))?;
                    wave.emit_with(|eval| GameEvent::DrawForbidden { unit, reason: objection.text(eval) });
                    Ok(())
                })?;
                break;
            }
            let draw_mode = draw_mode.as_ref().unwrap_or(&DrawMode::PLAIN);
            let Some(card) = draw_mode.next_card(wave, unit, from)? else {
                // An empty zone gets one chance to refill before the draw gives up.
                if !draw_mode.arrival.silent
                    && wave.world().pile(unit, from).is_empty()
                    && !std::mem::replace(&mut at.refilled, true)
                {
                    let empty = context(
                        unit,
                        Entity::NONE,
                        Entity::NONE,
                        args::OutOfCards { taken: at.taken, zone: from },
                    );
                    wave.raise_nested(Signal::OutOfCards.channel(), [unit, Entity::NONE], &empty);
                }
                if wave.is_interrupted() {
                    return Ok(false);
                }
                break;
            };
            at.taken += 1;
            at.refilled = false;
            if wave.world().pile(unit, to).len() >= wave.content().zones[to.index()].capacity {
                // The overflow may lead back to where the card came from.
                wave.charge(1)?;
            }
            if !moving::can_move(wave.world(), wave.content(), card, unit, to) {
                break;
            }
            let requested = moving::request(wave, card, unit, to, draw_mode.arrival);
            if arrivals.record(wave, card, requested) {
                return Ok(false);
            }
        }
        *at = Drawing { unit: at.unit + 1, ..Drawing::default() };
    }
    Ok(true)
}

/// Draws in one stroke as many as nothing could react to. Returns how many.
#[inline(always)]
pub(crate) fn draw_quietly(
    wave: &mut Wave<'_>,
    unit: Entity,
    count: i64,
    zones: (Name, Name),
    arrivals: &Arrivals,
) -> i64 {
    if !wave.world().entity(unit).alive || wave.is_heard(Signal::ForbidDraw.channel()) {
        return 0;
    }
    let most = usize::try_from(count.max(0)).unwrap_or(usize::MAX);
    let capacity = quiet_moves::capacity(wave, zones);
    arrivals.move_top(wave, unit, zones, (most, capacity), true) as i64
}

/// Which cards a draw takes, and how they land.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DrawMode {
    pub(crate) take: Spot,
    pub(crate) tag: Name,
    pub(crate) arrival: MoveMode,
}

impl DrawMode {
    pub(crate) const PLAIN: Self =
        Self { take: Spot::Top, tag: Name::NONE, arrival: MoveMode { drawn: true, ..MoveMode::PLAIN } };

    fn next_card(&self, wave: &mut Wave<'_>, unit: Entity, zone: Name) -> Result<Option<Entity>, Halt> {
        let pile = wave.world().pile(unit, zone);
        match self.take {
            Spot::Top if self.tag.is_none() => return Ok(pile.first().copied()),
            Spot::Bottom if self.tag.is_none() => return Ok(pile.last().copied()),
            _ => {}
        }
        wave.charge(wave.world().pile(unit, zone).len() as u64)?;
        let fitting = wave.query(|eval| {
            let all = eval.list_of(eval.world().pile(unit, zone).iter().copied());
            eval.filter(all, |eval, card| self.tag.is_none() || grants::has_tag(eval, card, self.tag))
        })?;
        let place = match self.take {
            Spot::Top => 0,
            Spot::Bottom => fitting.len().saturating_sub(1),
            Spot::Middle => fitting.len() / 2,
            Spot::Random => wave.world_mut().dice.shuffles.below(fitting.len()),
        };
        Ok((place < fitting.len()).then(|| wave.item(fitting, place)))
    }
}

/// How many cards a unit could draw now, with no reshuffle.
pub(crate) fn drawable(eval: &mut Eval<'_>, unit: Entity) -> i64 {
    let state = eval.world();
    let room = eval.content().zones[HAND.index()].capacity.saturating_sub(state.pile(unit, HAND).len());
    let most = state.pile(unit, DECK).len().min(room);
    permissions::may_draw(eval, unit).map_or(0, |()| most as i64)
}
