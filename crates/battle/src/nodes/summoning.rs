//! Actions that bring units into the battle, turn them into others, and move them along their line.

use cardwave_runtime::{Code, Entity, Field, Flow, Halt, List, Name, NodeDecl, Shaper, Type};

use super::subjects::open_to;
use super::{Build, CARD_NAME, Node, STATUS_NAME, TAG, UNIT_NAME, amount, marks};
use crate::definition::DefinitionKind;
use crate::rules::abilities::links;
use crate::rules::lines::{self, Placement};
use crate::rules::protection::Harm;
use crate::rules::subjects::for_living;
use crate::rules::units::{self, Summoning};
use crate::rules::{Input, Wave, entry_statuses, making, moving, reshaping};
use crate::state::MoveMode;
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![summon(), copy_units(), transform_units(), move_unit()]
}

cardwave_runtime::options! {
    enum Allegiance { Own = "own", Opposing = "opposing" }
}

fn placed(decl: NodeDecl) -> NodeDecl {
    decl.input("beside", UNIT, "They stand just after this living unit.")
        .unwired("at the end")
        .advanced()
        .input("in_place_of", UNIT, "They stand in the gap that this unit has left.")
        .advanced()
        .input("position", Type::Int, "They stand at this place, from 1, or from -1 at the far end.")
        .unwired("at the end")
        .advanced()
}

/// The inputs that `placed` declared. The first of them that says anything decides.
struct Place {
    in_place_of: Input<Entity>,
    beside: Input<Entity>,
    position: Input<i64>,
}

impl Place {
    fn of(node: &mut Build<'_>) -> Self {
        Self {
            in_place_of: node.input("in_place_of"),
            beside: node.input("beside"),
            position: node.input("position"),
        }
    }

    fn read(&self, wave: &mut Wave<'_>) -> Result<Placement, Halt> {
        let gap = wave.get(&self.in_place_of)?;
        let beside = wave.get(&self.beside)?;
        Ok(match wave.get(&self.position)? {
            _ if !gap.is_none() => Placement::After(gap),
            _ if wave.world().entity(beside).alive => Placement::After(beside),
            0 => Placement::End,
            position => Placement::At(position),
        })
    }
}

fn arriving(decl: NodeDecl) -> NodeDecl {
    decl.response("summon", Some("count"))
        .rolls_dice()
        .input("count", Type::Int, "How many of each.")
        .default(1)
        .options::<Allegiance>("side", "Which side they join, as the source sees it.")
        .input("player", UNIT, "In place of `side`: they join this unit's side.")
        .advanced()
        .marked(marks::GIVES_NAMES)
        .input("with_tags", TAG.list(), "They have these from the start, as for \"arrives rested\". On Tag Changed does not hear of that.")
        .advanced()
        .input("with_status", STATUS_NAME, "They get this before On Summoned hears of them, as for \"arrives with two counters\". Protect and Before Status have a say, but On Status Applied does not hear of it.")
        .advanced()
        .input("with_stacks", Type::Int, "How many stacks of that.")
        .default(1)
        .advanced()
        .setting("silently", Type::Bool, "On Summoned, On Arrival and Past Events do not hear of them, as when a card in play comes alive.")
        .advanced()
}

/// Compiles an action that brings `count` units for each item of a list. `prepare` reads its own inputs.
fn arrivals(
    node: &mut Build<'_>,
    items: Input<List>,
    result: &str,
    prepare: impl Fn(&mut Wave<'_>, &mut Summoning) -> Result<(), Halt> + Send + Sync + 'static,
    bring: impl Fn(&mut Wave<'_>, List, usize, &Summoning) -> Result<Entity, Halt> + Send + Sync + 'static,
) {
    let count = node.input("count");
    let side = node.option::<Allegiance>("side");
    let player = node.input::<Entity>("player");
    let place = Place::of(node);
    let arrived = node.result(result);
    let tags = node.input("with_tags");
    let status = node.input("with_status");
    let stacks = node.input("with_stacks");
    let is_silent = node.setting("silently");
    let is_together = node.has_port("cards") && (node.is_given("cards") || node.is_given("new_cards"));
    let kept_batch = node.is_given("with_status").then(|| node.progress::<i64>("batch", &Type::Int));
    let is_announced_later = is_together || kept_batch.is_some();
    let out = node.exit("out");
    let finish = move |wave: &mut Wave<'_>| {
        if is_announced_later {
            let all: List = wave.read(arrived);
            let by = wave.field(Field::Source);
            for place in 0..all.len() {
                let unit = wave.item(all, place);
                // A replacement may have done away with it.
                if wave.world().entity(unit).alive {
                    units::announce_summon(wave, unit, by, is_silent);
                }
            }
        }
        units::after_action(wave);
        Ok(Flow::Go(out))
    };
    node.step(move |wave| {
        if let Some(kept_batch) = kept_batch.filter(|_| wave.is_resumed()) {
            let batch = wave.read(kept_batch) as u32;
            entry_statuses::give(wave, batch)?;
            return finish(wave);
        }
        let items = wave.get(&items)?;
        let count = amount(wave.get(&count)?);
        let by = wave.field(Field::Source);
        let own = wave.query(links::own_side)?;
        let player = wave.get(&player)?;
        let side = match side {
            _ if !player.is_none() => wave.world().side(player),
            Allegiance::Own => own,
            Allegiance::Opposing => own.other(),
        };
        let mut summoning = Summoning {
            by,
            side,
            hp: None,
            placement: place.read(wave)?,
            card: Entity::NONE,
            like: Entity::NONE,
            takes_statuses: false,
            tags: wave.get(&tags)?,
            is_silent,
            is_announced_later,
        };
        let status = wave.get(&status)?;
        let stacks = wave.get(&stacks)?;
        prepare(wave, &mut summoning)?;
        wave.clear(arrived);
        // Nothing joins a battle that is decided.
        let items = if wave.world().turn.outcome.is_none() { items } else { List::default() };
        for index in 0..items.len() {
            for _ in 0..count {
                let unit = bring(wave, items, index, &summoning)?;
                if unit.is_none() {
                    break;
                }
                wave.append(arrived, unit);
                if summoning.placement != Placement::End {
                    wave.charge(wave.world().units.len() as u64)?;
                    summoning.placement = Placement::After(unit);
                }
            }
        }
        let all = wave.read(arrived);
        // It waits even if nothing listens, or the order of events would give a hidden replacement away.
        if let Some(kept_batch) = kept_batch
            && let Some(batch) = entry_statuses::offer(wave, all, status, stacks)?
        {
            wave.set(kept_batch, batch.into());
            return Ok(Flow::Again);
        }
        finish(wave)
    });
}

fn summon() -> Node {
    let decl = NodeDecl::action(
        "summon",
        "Summon",
        "Brings new units into the battle, as far as there is room. Each picks an \
             intent at once.",
    )
    .marked(marks::SUMMONS)
    .synonyms(&["spawn", "minion", "split", "creature"])
    .input("unit", UNIT_NAME.list(), "What to summon.")
    .required();
    let decl = arriving(decl).input("hp", Type::Int, "Their HP and max HP.").unwired("their own").advanced();
    placed(decl)
        .input(
            "stands_for",
            CARD,
            "A card that lies in `field` while the unit lives. They arrive and leave together, \
             or not at all.",
        )
        .advanced()
        .input(
            "cards",
            CARD.list(),
            "In place of `unit` and `stands_for`: each card brings the unit that has its id. All \
             arrive before any trigger hears of it.",
        )
        .advanced()
        .input(
            "new_cards",
            CARD_NAME.list(),
            "The same for cards that it makes, as from a Card Pool. None is made without room.",
        )
        .advanced()
        .setting(
            "with_statuses",
            Type::Bool,
            "The statuses on each card pass to its unit, as for a boost given in the hand.",
        )
        .advanced()
        .output("summoned", UNIT.list(), "The new units.")
        .compiled(|node: &mut Build<'_>| {
            let kinds = node.input("unit");
            let hp = node.is_given("hp").then(|| node.input::<i64>("hp"));
            let card = node.input("stands_for");
            let takes_statuses = node.setting("with_statuses");
            let prepare = move |wave: &mut Wave<'_>, summoning: &mut Summoning| {
                summoning.hp = hp.as_ref().map(|hp| wave.get(hp)).transpose()?.map(|hp| hp.max(1));
                summoning.takes_statuses = takes_statuses;
                let card = wave.get(&card)?;
                // A card that is out of play has no `field` to lie in, so its unit is a token.
                summoning.card = if wave.world().entity(card).alive { card } else { Entity::NONE };
                Ok(())
            };
            if node.is_given("cards") {
                let cards = node.input("cards");
                return arrivals(node, cards, "summoned", prepare, summon_own_unit);
            }
            if node.is_given("new_cards") {
                let names = node.input("new_cards");
                return arrivals(node, names, "summoned", prepare, summon_new_card);
            }
            arrivals(node, kinds, "summoned", prepare, |wave, kinds, index, summoning| {
                let graph = wave.content().named(DefinitionKind::Unit, wave.item(kinds, index));
                if wave.content().has(graph) {
                    units::summon(wave, graph, summoning)
                } else {
                    Ok(Entity::NONE)
                }
            });
        })
        .shaped(|shape| {
            let is_given =
                |shape: &Shaper<'_>, port: &str| shape.is_wired(port) || shape.set_value(port).is_some();
            let by_cards = ["cards", "new_cards"]
                .into_iter()
                .find(|&port| shape.is_wired(port) || (port == "new_cards" && is_given(shape, port)));
            shape.change("unit", |port| port.required = by_cards.is_none());
            let Some(used) = by_cards else { return };
            for port in ["unit", "stands_for", "new_cards"].into_iter().filter(|&port| port != used) {
                if is_given(shape, port) {
                    let message = format!("this has no effect beside `{used}`");
                    shape.report(Code::BadValue, port, &message, "clear one of the two");
                } else {
                    shape.hide_if(true, port);
                }
            }
        })
}

fn summon_own_unit(
    wave: &mut Wave<'_>,
    cards: List,
    index: usize,
    summoning: &Summoning,
) -> Result<Entity, Halt> {
    summon_for(wave, wave.item(cards, index), summoning)
}

fn summon_new_card(
    wave: &mut Wave<'_>,
    names: List,
    index: usize,
    summoning: &Summoning,
) -> Result<Entity, Halt> {
    let graph = wave.content().named(DefinitionKind::Card, wave.item(names, index));
    let player = units::player_for(wave.world(), summoning);
    let card = making::make(wave, graph, 0, player)?;
    if card.is_none() {
        return Ok(card);
    }
    let unit = summon_for(wave, card, summoning)?;
    if unit.is_none() {
        moving::put(wave, card, player, Name::NONE, MoveMode::SILENT);
    }
    Ok(unit)
}

/// Brings the unit that has a card's id.
fn summon_for(wave: &mut Wave<'_>, card: Entity, summoning: &Summoning) -> Result<Entity, Halt> {
    let tables = wave.content();
    let graph = tables.named(DefinitionKind::Unit, tables.unit_of_card(wave.world().entity(card).graph));
    if !tables.has(graph) || !wave.world().summon_of(card).is_none() {
        return Ok(Entity::NONE);
    }
    units::summon_unannounced(wave, graph, &Summoning { card, ..*summoning })
}

fn copy_units() -> Node {
    let decl = NodeDecl::action(
        "copy_units",
        "Copy Units",
        "Summons copies of units, with their stats, wounds, tags, variables and statuses.",
    )
    .synonyms(&["clone", "duplicate", "mirror", "token"])
    .input("units", UNIT.list(), "What to copy. One that has gone is copied as it last was, with all its HP.")
    .unwired("the target");
    placed(arriving(decl))
        .setting("as_printed", Type::Bool, "They start as their definition does.")
        .setting("as_tokens", Type::Bool, "They stand for no card, even if the original does.")
        .advanced()
        .output("copies", UNIT.list(), "The new units.")
        .compiled(|node: &mut Build<'_>| {
            let originals = node.entities_or("units", Field::Target);
            let as_printed = node.setting("as_printed");
            let with_card = !node.setting::<bool>("as_tokens");
            arrivals(
                node,
                originals,
                "copies",
                |_, _| Ok(()),
                move |wave, originals, index, summoning| {
                    reshaping::copy(wave, wave.item(originals, index), summoning, with_card, as_printed)
                },
            );
        })
}

fn transform_units() -> Node {
    NodeDecl::action(
        "transform_units",
        "Transform Units",
        "Turns units into another where they stand, and their cards with them. They neither \
             die nor arrive.",
    )
    .response("transform", Some("targets"))
    .marked(marks::REACHES_TARGET)
    .marked(marks::UPGRADES_CARDS)
    .rolls_dice()
    .synonyms(&["polymorph", "become", "evolve", "hex"])
    .input("targets", UNIT.list(), "Which units.")
    .unwired("the target")
    .input("into", UNIT_NAME, "What they become.")
    .required()
    .input(
        "like",
        UNIT,
        "In place of `into`: they become copies of this unit, with its stats, wounds, tags, \
             variables and statuses.",
    )
    .advanced()
    .input(
        "card",
        CARD_NAME,
        "What their cards become. Without `into`, they become the unit that has its id.",
    )
    .unwired("the card with that unit's id, if any")
    .advanced()
    .setting("keep_changes", Type::Bool, "Their wounds, statuses, tags and variables stay.")
    .setting(
        "keep_card",
        Type::Bool,
        "Their cards stay as they are, so each is itself again once its unit has gone.",
    )
    .advanced()
    .output("transformed", UNIT.list(), "The units that changed.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let targets = open_to(node, "targets", Field::Target, Harm::Transforming);
        let into = node.input::<Name>("into");
        let like = node.input::<Entity>("like");
        let card = node.input::<Name>("card");
        let is_by_card = !node.is_given("into");
        let keeps_changes = node.setting("keep_changes");
        let keeps_card = node.setting::<bool>("keep_card");
        let transformed = node.result::<List>("transformed");
        node.action(move |wave| {
            let tables = wave.content();
            let targets = wave.get(&targets)?;
            let like = wave.get(&like)?;
            let into = wave.get(&into)?;
            let card = wave.get(&card)?;
            let graph = match wave.world().unit(like) {
                Some(_) => wave.world().entity(like).graph,
                None if is_by_card => {
                    let unit = tables.unit_of_card(tables.named(DefinitionKind::Card, card));
                    tables.named(DefinitionKind::Unit, unit)
                }
                None => tables.named(DefinitionKind::Unit, into),
            };
            let card = match card {
                _ if keeps_card => Name::NONE,
                Name::NONE => tables
                    .names
                    .find(DefinitionKind::Card.as_str(), &tables.info(graph).id)
                    .unwrap_or_default(),
                card => card,
            };
            wave.clear(transformed);
            for_living(wave, targets, |wave, unit| {
                if unit != like && reshaping::transform(wave, unit, graph, card, keeps_changes)? {
                    if !keeps_changes {
                        reshaping::become_like(wave, unit, like)?;
                    }
                    wave.append(transformed, unit);
                }
                Ok(())
            })?;
            units::after_action(wave);
            Ok(())
        });
    })
    .shaped(|shape| {
        let is_copy = shape.is_wired("like");
        let is_by_card = shape.is_wired("card") || shape.set_value("card").is_some();
        shape.change("into", |port| port.required = !is_copy && !is_by_card);
        shape.hide_if(is_copy, "into");
    })
}

fn move_unit() -> Node {
    let decl =
        NodeDecl::action("move_units", "Move Units", "Moves units to another place in their own line.")
            .synonyms(&["reposition", "swap", "push", "front", "rearrange"])
            .input("units", UNIT.list(), "Which units. They end side by side, in this order.")
            .unwired("the source");
    placed(decl).compiled(|node: &mut Build<'_>| {
        let movers = open_to(node, "units", Field::Source, Harm::Moves);
        let place = Place::of(node);
        node.action(move |wave| {
            let movers = wave.get(&movers)?;
            let mut placements = [place.read(wave)?; 2];
            for_living(wave, movers, |wave, unit| {
                wave.charge(wave.world().units.len() as u64)?;
                if let Some(side) = wave.world().unit(unit).map(|unit| unit.side) {
                    lines::move_unit(wave, unit, side, placements[side as usize]);
                    placements[side as usize] = Placement::After(unit);
                }
                Ok(())
            })?;
            units::after_action(wave);
            Ok(())
        });
    })
}
