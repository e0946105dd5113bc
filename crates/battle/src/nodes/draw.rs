//! The Draw node, which keeps its inputs and its progress while it waits for reactions.

use cardwave_runtime::{Entity, Field, Flow, Halt, Name, NodeDecl, Type};

use super::{Node, ZONE, amount, card_moves, marks, secrecy};
use crate::definition::Ruling;
use crate::rules::Wave;
use crate::rules::arrivals::Arrivals;
use crate::rules::drawing::{self, DrawMode, Drawing};
use crate::rules::subjects::Entities;
use crate::state::{MoveMode, Spot};
use crate::tables::names::{CARD, DECK, HAND, UNIT};

/// One unit's draw from its deck, of which the quiet part is done.
#[derive(Clone, Copy)]
struct Begun {
    unit: Entity,
    count: i64,
    taken: i64,
}

type InGeneral = dyn Fn(&mut Wave<'_>, Option<Begun>) -> Result<Flow, Halt> + Send + Sync;

pub(super) fn draw() -> Node {
    NodeDecl::action(
        "draw",
        "Draw",
        "Takes cards off the top, one at a time. An empty zone gets a chance to refill; \
         a full one ends the draw, unless the project has the ruling `FullHandsOverflow`.",
    )
    .response("draw", Some("count"))
    .marked(marks::DRAWS)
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
        let arrivals = card_moves::arrivals(node, "cards");
        let out = node.exit("out");
        let to_constant = node.input::<Name>("to").as_constant();
        secrecy::mark_zone_outputs(node, &["cards"], to_constant, "units");
        let together = node.content().follows(Ruling::CardsMoveTogether) && to_constant != Some(HAND);
        let mode =
            MoveMode { spot: node.option("spot"), drawn: true, silent: node.setting("silently"), together };
        let draw_mode = Some(DrawMode { take: node.option("take"), tag: node.setting("tag"), arrival: mode })
            .filter(|draw_mode| *draw_mode != DrawMode::PLAIN);
        let is_usual = draw_mode.is_none() && to_constant == Some(HAND);
        let from_deck = node.input::<Name>("from").as_constant() == Some(DECK);
        let usual_unit = single.clone().filter(|_| is_usual && from_deck);
        let usual_count = node.input::<i64>("count");
        let in_general = move |wave: &mut Wave<'_>, begun: Option<Begun>| {
            let units = match (begun, &single) {
                (Some(begun), _) => Entities::One(begun.unit),
                (_, Some(unit)) if !wave.is_resumed() => Entities::One(wave.get(unit)?),
                _ => Entities::Many(wave.kept(&kept_units)?),
            };
            let count = begun.map_or_else(|| wave.kept(&kept_count), |begun| Ok(begun.count))?;
            let zones = (wave.kept(&from)?, wave.kept(&to)?);
            let mut at = Drawing { taken: begun.map_or(0, |begun| begun.taken), ..Drawing::default() };
            if wave.is_resumed() {
                at = Drawing {
                    unit: amount(wave.read(unit)),
                    taken: wave.read(taken),
                    refilled: wave.read(refilled),
                };
            }
            if (begun.is_some() || !arrivals.begin(wave))
                && drawing::draw(wave, units, count, zones, (&arrivals, &draw_mode), &mut at)?
            {
                if together {
                    Arrivals::finish(wave);
                }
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
        };
        let Some(usual_unit) = usual_unit else { return node.step(move |wave| in_general(wave, None)) };
        // Boxed, to keep it out of the usual way below.
        let in_general: Box<InGeneral> = Box::new(in_general);
        node.step(move |wave| {
            if wave.is_resumed() {
                return in_general(&mut wave.reborrow(), None);
            }
            let unit = wave.get(&usual_unit)?;
            let count = wave.get(&usual_count)?;
            wave.clear(arrivals.arrived);
            let taken = drawing::draw_quietly(wave, unit, count, (DECK, HAND), &arrivals);
            if taken >= count {
                return Ok(Flow::Go(out));
            }
            in_general(&mut wave.reborrow(), Some(Begun { unit, count, taken }))
        });
    })
    .shaped(super::categories::settle_draw)
}
