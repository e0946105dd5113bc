//! Taking cards from a zone that may run out and be refilled on the way.

use cardwave_runtime::{AsWord, Entity, Field, Flow, Halt, Name, NodeDecl, Type};

use super::card_moves::Arrivals;
use super::subjects::Entities;
use super::{Node, ZONE, amount};
use crate::rules::{Wave, moving, permissions, quiet_moves};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, GameEvent, MoveMode, Spot};
use crate::tables::names::{CARD, HAND, UNIT};

/// How far a draw has come.
#[derive(Clone, Copy, Default)]
struct Drawing {
    unit: usize,
    taken: i64,
    /// The zone has had its chance to refill since the last card.
    refilled: bool,
}

pub(super) fn draw() -> Node {
    NodeDecl::action(
        "draw",
        "Draw",
        "Takes cards off the top, one at a time. An empty zone gets a chance to refill; \
         a full one ends the draw.",
    )
    .response("draw", Some("count"))
    .rolls_dice()
    .synonyms(&["mill", "top card"])
    .input("count", Type::Int, "How many each unit draws.")
    .default(1)
    .input("units", UNIT.list(), "Who draws.")
    .unwired("the source")
    .advanced()
    .input("from", ZONE, "Where from.")
    .default("deck")
    .advanced()
    .input("to", ZONE, "Where to. Only cards that go to the hand count as drawn.")
    .default("hand")
    .advanced()
    .options::<Spot>("take", "From where in that zone.")
    .default("top")
    .advanced()
    .setting("tag", super::TAG, "Takes only cards with this tag.")
    .unwired("any")
    .advanced()
    .options::<Spot>("spot", "Where they land.")
    .advanced()
    .setting("silently", Type::Bool, "Fires no trigger and no replacement, so an empty zone is not refilled.")
    .advanced()
    .output("cards", CARD.list(), "The cards that really moved.")
    .compiled(|node| {
        let single = node.single_or("units", Field::Source);
        let units = node.entities_or("units", Field::Source);
        let kept_units = node.keep("units", units);
        let kept_count = node.kept::<i64>("count");
        let from = node.kept::<Name>("from");
        let to = node.kept("to");
        let unit = node.progress::<i64>("unit", &Type::Int);
        let taken = node.progress("taken", &Type::Int);
        let refilled = node.progress("refilled", &Type::Bool);
        let arrivals = Arrivals::new(node, "cards");
        let out = node.exit("out");
        let mode = MoveMode { spot: node.option("spot"), drawn: true, silent: node.setting("silently") };
        let way = Some(Way { take: node.option("take"), tag: node.setting("tag"), mode })
            .filter(|way| *way != Way::PLAIN);
        node.step(move |wave| {
            let units = match &single {
                Some(unit) if !wave.is_resumed() => Entities::One(wave.get(unit)?),
                _ => Entities::Many(wave.kept(&kept_units)?),
            };
            let count = wave.kept(&kept_count)?;
            let zones = (wave.kept(&from)?, wave.kept(&to)?);
            let mut at = Drawing::default();
            if wave.is_resumed() {
                at = Drawing {
                    unit: amount(wave.read(unit)),
                    taken: wave.read(taken),
                    refilled: wave.read(refilled),
                };
            }
            if !arrivals.begin(wave) && draw_on(wave, units, count, zones, (arrivals, &way), &mut at)? {
                return Ok(Flow::Go(out));
            }
            let units = units.listed(wave)?;
            wave.keep(&kept_units, units);
            wave.keep(&kept_count, count);
            wave.keep(&from, zones.0);
            wave.keep(&to, zones.1);
            wave.set(unit, at.unit as i64);
            wave.set(taken, at.taken);
            wave.set(refilled, at.refilled);
            Ok(arrivals.wait(wave))
        });
    })
    .shaped(super::categories::settle_draw)
}

/// Draws until it is done (true) or must wait.
#[inline]
fn draw_on(
    wave: &mut Wave<'_>,
    units: Entities,
    count: i64,
    (from, to): (Name, Name),
    (arrivals, way): (Arrivals, &Option<Way>),
    at: &mut Drawing,
) -> Result<bool, Halt> {
    let Some(capacity) =
        wave.content().zones.get(to.index()).map(|zone| zone.capacity).filter(|_| from != to)
    else {
        return Ok(true);
    };
    while at.unit < units.len() {
        let unit = units.item(wave, at.unit);
        if way.is_none() && wave.world().entity(unit).alive && !wave.is_heard(Signal::ForbidDraw.channel()) {
            let lying = wave.world().pile(unit, from).len();
            let quiet = quiet_moves::room(wave, unit, (from, to))
                .min(lying)
                .min(amount(count.saturating_sub(at.taken)));
            arrivals.move_many(wave, unit, (from, to), quiet, true);
            at.taken += quiet as i64;
            at.refilled = at.refilled && quiet == 0;
        }
        while at.taken < count
            && wave.world().entity(unit).alive
            && wave.world().pile(unit, to).len() < capacity
        {
            if to == HAND
                && let Err(objection) = wave.query(|eval| permissions::may_draw(eval, unit))?
            {
                wave.emit_with(|eval| GameEvent::DrawForbidden { unit, reason: objection.text(eval) });
                break;
            }
            let way = way.as_ref().unwrap_or(&Way::PLAIN);
            let Some(card) = way.next_card(wave, unit, from)? else {
                if !way.mode.silent
                    && wave.world().pile(unit, from).is_empty()
                    && !std::mem::replace(&mut at.refilled, true)
                {
                    let empty = context(unit, Entity::NONE, Entity::NONE, [at.taken, from.to_word(), 0]);
                    wave.raise_nested(Signal::OutOfCards.channel(), [unit, Entity::NONE], &empty);
                }
                if wave.is_interrupted() {
                    return Ok(false);
                }
                break;
            };
            at.taken += 1;
            at.refilled = false;
            let requested = moving::request(wave, card, unit, to, way.mode);
            if arrivals.record(wave, card, requested) {
                return Ok(false);
            }
        }
        *at = Drawing { unit: at.unit + 1, ..Drawing::default() };
    }
    Ok(true)
}

/// Which cards a draw takes, and how they land.
#[derive(Clone, Copy, PartialEq)]
struct Way {
    take: Spot,
    tag: Name,
    mode: MoveMode,
}

impl Way {
    const PLAIN: Self =
        Self { take: Spot::Top, tag: Name::NONE, mode: MoveMode { drawn: true, ..MoveMode::PLAIN } };

    fn next_card(&self, wave: &mut Wave<'_>, unit: Entity, zone: Name) -> Result<Option<Entity>, Halt> {
        if (self.take, self.tag) == (Spot::Top, Name::NONE) {
            return Ok(wave.world().pile(unit, zone).first().copied());
        }
        wave.charge(wave.world().pile(unit, zone).len() as u64)?;
        let tables = wave.content();
        let state = wave.world_mut();
        let fits =
            |state: &BattleState, card: Entity| self.tag.is_none() || state.has_tag(tables, card, self.tag);
        let fitting = || state.pile(unit, zone).iter().copied().filter(|&card| fits(state, card));
        let place = match self.take {
            Spot::Top => return Ok(fitting().next()),
            Spot::Bottom => return Ok(fitting().next_back()),
            Spot::Middle => fitting().count() / 2,
            Spot::Random => {
                let count = fitting().count();
                state.dice.shuffles.below(count)
            }
        };
        Ok(state.pile(unit, zone).iter().copied().filter(|&card| fits(state, card)).nth(place))
    }
}
