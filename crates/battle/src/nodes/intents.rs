//! The nodes with which a unit picks its next move.

use cardwave_runtime::{Entity, Field, Halt, List, Name, NodeDecl, Type};

use super::subjects::Subjects;
use super::{Build, MOVE, Node, marks};
use crate::rules::subjects::for_living;
use crate::rules::{Input, Wave, intents};
use crate::state::UnitState;
use crate::tables::names::UNIT;

pub(super) fn all() -> Vec<Node> {
    vec![set_intent(), move_pattern()]
}

fn set_intent() -> Node {
    NodeDecl::action(
        "set_intent",
        "Set Intent",
        "Sets what units will do when they next act. From several moves, each picks one at random.",
    )
    .marked(marks::SETS_INTENT)
    .rolls_dice()
    .synonyms(&["plan", "stun", "ai"])
    .input("move", MOVE.list(), "The move, or those to pick from. With none, the units do nothing.")
    .input("weights", Type::Int.list(), "The odds of each move.")
    .unwired("even")
    .advanced()
    .input("units", UNIT.list(), "Whose intent.")
    .unwired("the source")
    .advanced()
    .input("target", UNIT, "Whom the move is aimed at.")
    .unwired("the player")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let moves = node.input::<List>("move");
        let weights = node.input::<List>("weights");
        let units = Subjects::new(node, "units", Field::Source);
        let target = node.input::<Entity>("target");
        let only = node
            .literal("move")
            .filter(|moves| moves.items().len() == 1 && !node.is_wired("move") && !node.is_given("weights"));
        let only = only.and_then(|_| node.setting_items::<Name>("move").pop());
        // Most say only "I will do this".
        if let Some(intent) = only.filter(|_| !node.is_given("units") && !node.is_given("target")) {
            return node.action(move |wave| {
                let unit = wave.field(Field::Source);
                if wave.world().entity(unit).alive {
                    intents::set_intent(wave, unit, intent, Entity::NONE);
                }
                Ok(())
            });
        }
        node.action(move |wave| {
            let moves = if only.is_some() { List::default() } else { wave.get(&moves)? };
            let weights = wave.get(&weights)?;
            let units = units.read(wave)?;
            let target = wave.get(&target)?;
            for_living(wave, units, |wave, id| {
                let intent = match only {
                    Some(intent) => intent,
                    None => {
                        let pick = wave.weighted_place(moves.len(), weights);
                        pick.map_or(Name::NONE, |pick| wave.item(moves, pick))
                    }
                };
                intents::set_intent(wave, id, intent, target);
                Ok(())
            })
        });
    })
}

cardwave_runtime::options! { enum Order { InOrder = "in_order", Random = "random" } }

fn move_pattern() -> Node {
    NodeDecl::action(
        "move_pattern",
        "Move Pattern",
        "Picks this unit's next move: in order or by the odds, and never the same one too often running.",
    )
    .marked(marks::SETS_INTENT)
    .rolls_dice()
    .synonyms(&["pattern", "cycle", "rotation", "ai", "behaviour", "weighted moves"])
    .only_in(&["unit"])
    .input("move", MOVE.list(), "The moves. In order, one may stand more than once.")
    .required()
    .options::<Order>(
        "order",
        "`in_order` goes round and round. A turn on which it makes no move does not count.",
    )
    .input("opening", MOVE.list(), "Moves that it makes first, once each.")
    .input("weights", Type::Int.list(), "The odds of each move.")
    .unwired("even")
    .input(
        "most_in_a_row",
        Type::Int.list(),
        "How many times running it may make each move. One figure is for all.",
    )
    .unwired("no limit")
    .compiled(|node: &mut Build<'_>| {
        let pattern = Pattern {
            moves: node.input("move"),
            opening: node.input("opening"),
            odds: (node.option::<Order>("order") == Order::Random)
                .then(|| (node.input("weights"), node.input("most_in_a_row"))),
        };
        node.action(move |wave| {
            let Some(&unit) = wave.world().unit(wave.field(Field::Source)) else { return Ok(()) };
            let intent = pattern.next(wave, &unit)?;
            intents::set_intent(wave, unit.id, intent, Entity::NONE);
            Ok(())
        });
    })
    .shaped(|shape| {
        let is_in_order = shape.text("order") != "random";
        shape.hide_if(is_in_order, "weights");
        shape.hide_if(is_in_order, "most_in_a_row");
    })
}

struct Pattern {
    moves: Input<List>,
    opening: Input<List>,
    /// The weights and the limits, unless it goes in order.
    odds: Option<(Input<List>, Input<List>)>,
}

impl Pattern {
    fn next(&self, wave: &mut Wave<'_>, unit: &UnitState) -> Result<Name, Halt> {
        let opening = wave.get(&self.opening)?;
        let Some(made) = (unit.moves_made as usize).checked_sub(opening.len()) else {
            return Ok(wave.item(opening, unit.moves_made as usize));
        };
        let moves = wave.get(&self.moves)?;
        let Some((weights, limits)) = &self.odds else {
            return Ok(wave.item(moves, made % moves.len().max(1)));
        };
        let weights = wave.get(weights)?;
        let limits = wave.get(limits)?;
        let odds = wave.query(|eval| {
            let start = eval.start_list();
            for place in 0..moves.len() {
                let limit = eval.item::<i64>(limits, if limits.len() == 1 { 0 } else { place });
                let is_overused =
                    eval.item::<Name>(moves, place) == unit.last_move && (1..=unit.streak).contains(&limit);
                let weight = if weights.is_empty() { 1 } else { eval.item::<i64>(weights, place) };
                eval.push(if is_overused { 0 } else { weight });
            }
            eval.finish_list(start)
        })?;
        // If the limits leave nothing, repeating a move is better than making none.
        let has_chance = wave.items::<i64>(odds).any(|weight| weight > 0);
        let pick = wave.weighted_place(moves.len(), if has_chance { odds } else { weights });
        Ok(pick.map_or(Name::NONE, |pick| wave.item(moves, pick)))
    }
}
