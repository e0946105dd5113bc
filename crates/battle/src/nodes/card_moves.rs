//! Actions that bring cards into zones one at a time, so that each card's reactions run before the next moves.

use cardwave_runtime::{AsWord, Entity, Field, Flow, Halt, Kept, List, Name, NodeDecl, Output, Type};

use super::subjects::{Subjects, for_living};
use super::{Build, CARD_NAME, Node, ZONE, amount};
use crate::definition::DefinitionKind;
use crate::rules::abilities::causes;
use crate::rules::moving::{self, MoveResult};
use crate::rules::{Wave, quiet_moves, units};
use crate::state::signal::{Signal, context};
use crate::state::{BattleState, GameEvent, MoveMode, Spot};
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![super::draw::draw(), move_cards(), create_cards(), copy_cards(), shuffle()]
}

/// The part of such an action's progress that they all share.
#[derive(Clone, Copy)]
pub(super) struct Arrivals {
    arrived: Output<List>,
    ticket: Output<i64>,
    /// Keeps its events in one group.
    action: Output<i64>,
}

impl Arrivals {
    pub(super) fn new(node: &mut Build<'_>, result: &str) -> Self {
        Self {
            arrived: node.result(result),
            ticket: node.progress("ticket", &Type::Int),
            action: node.progress("action", &Type::Int),
        }
    }

    /// Starts the action, or finishes the move that it was interrupted in. True if that raised more to wait for.
    #[inline(always)]
    pub(super) fn begin(self, wave: &mut Wave<'_>) -> bool {
        if !wave.is_resumed() {
            wave.clear(self.arrived);
            return false;
        }
        if wave.content().keeps_causes {
            let action = wave.read(self.action) as u32;
            causes::action(wave, Some(action));
        }
        let ticket = wave.read(self.ticket) as u32;
        wave.set(self.ticket, 0);
        let card = (ticket != 0).then(|| moving::complete(wave, ticket)).flatten();
        card.is_some_and(|card| self.record(wave, card, MoveResult::Done(true)))
    }

    /// Moves the top cards of a zone, for which there is quiet room.
    #[inline(always)]
    pub(super) fn move_many(
        self,
        wave: &mut Wave<'_>,
        unit: Entity,
        zones: (Name, Name),
        count: usize,
        drawn: bool,
    ) {
        wave.append_from(self.arrived, |state| &state.pile(unit, zones.0)[..count]);
        quiet_moves::move_many(wave, unit, zones, 0, count, drawn);
    }

    pub(super) fn wait(self, wave: &mut Wave<'_>) -> Flow {
        if wave.content().keeps_causes {
            let action = causes::action(wave, None);
            wave.set(self.action, action.into());
        }
        Flow::Again
    }

    /// Notes what came of one card. True if the action must wait before the next.
    #[inline]
    pub(super) fn record(self, wave: &mut Wave<'_>, card: Entity, requested: MoveResult) -> bool {
        match requested {
            MoveResult::Offered(ticket) => {
                wave.set(self.ticket, ticket.into());
                return true;
            }
            MoveResult::Done(true) => wave.append(self.arrived, card),
            MoveResult::Done(false) => {}
        }
        units::after_action(wave);
        wave.is_interrupted()
    }
}

fn landing(decl: NodeDecl, zone: &'static str, owner: &'static str) -> NodeDecl {
    decl.input("to", ZONE, "Where they go. If it is full, its overflow rule decides.")
        .default(zone)
        .options::<Spot>("spot", "Where in that zone.")
        .advanced()
        .input("owner", UNIT, "Whose zone.")
        .unwired(owner)
        .advanced()
        .setting("silently", Type::Bool, "Fires no trigger and no replacement.")
        .advanced()
}

/// Where the cards of one action go.
#[derive(Clone, Copy)]
struct Landing {
    to: Name,
    owner: Entity,
    mode: MoveMode,
}

/// Compiles an action that handles each item of `cards`, `count` times over.
fn one_by_one(
    node: &mut Build<'_>,
    (kept_cards, owner): (Kept<BattleState, List>, Kept<BattleState, Entity>),
    result: &str,
    each: impl Fn(&mut Wave<'_>, i64, Landing) -> Result<(Entity, MoveResult), Halt> + Send + Sync + 'static,
) {
    let kept_count = if node.has_port("count") { Some(node.kept::<i64>("count")) } else { None };
    let to = node.kept("to");
    let done = node.progress::<i64>("done", &Type::Int);
    let arrivals = Arrivals::new(node, result);
    let out = node.exit("out");
    let mode = MoveMode {
        spot: node.option("spot"),
        drawn: node.has_port("as_draw") && node.setting("as_draw"),
        silent: node.setting("silently"),
    };
    let is_plain_move = kept_count.is_none() && mode == MoveMode::PLAIN;
    let listed = kept_cards.clone();
    let zone = to.clone();
    let new_owner = owner.clone();
    let singly = move |wave: &mut Wave<'_>, cards: List, landing: Landing, moved: usize| {
        let wanted = kept_count.as_ref().map_or(Ok(1), |count| wave.kept(count))?;
        let mut index = if wave.is_resumed() { amount(wave.read(done)) } else { moved };
        // No more can be made than this, and a larger count must not take longer to find that out.
        let count = amount(wanted).min(cardwave_runtime::limits::ENTITIES);
        let total = if landing.to.is_none() { 0 } else { cards.len().saturating_mul(count) };
        let mut must_wait = moved == 0 && arrivals.begin(wave);

        while !must_wait && index < total {
            wave.charge(1)?;
            let (card, requested) =
                each(wave, wave.item(cards, if count == 1 { index } else { index / count }), landing)?;
            let offered = matches!(requested, MoveResult::Offered(_));
            index += 1;
            must_wait = arrivals.record(wave, card, requested) && (offered || index < total);
        }
        if !must_wait {
            return Ok(Flow::Go(out));
        }
        wave.keep(&kept_cards, cards);
        wave.keep(&to, landing.to);
        wave.keep(&owner, landing.owner);
        if let Some(count) = &kept_count {
            wave.keep(count, wanted);
        }
        wave.set(done, index as i64);
        Ok(arrivals.wait(wave))
    };
    // Boxed, to keep it out of the usual way below.
    let singly: Box<Singly> = Box::new(singly);
    node.step(move |wave| {
        let cards = wave.kept(&listed)?;
        if cards.is_empty() {
            wave.clear(arrivals.arrived);
            return Ok(Flow::Go(out));
        }
        let landing = Landing { to: wave.kept(&zone)?, owner: wave.kept(&new_owner)?, mode };
        let moved = if is_plain_move && !wave.is_resumed() {
            move_quietly(wave, cards, landing, arrivals)
        } else {
            0
        };
        if moved == cards.len() {
            Ok(Flow::Go(out))
        } else {
            singly(&mut wave.reborrow(), cards, landing, moved)
        }
    });
}

/// Goes on with the cards after so many.
type Singly = dyn Fn(&mut Wave<'_>, List, Landing, usize) -> Result<Flow, Halt> + Send + Sync;

/// Moves the first cards of a list at once, as far as they lie in that order on top of one zone. Returns how many.
#[inline(always)]
fn move_quietly(wave: &mut Wave<'_>, cards: List, landing: Landing, arrivals: Arrivals) -> usize {
    let first = wave.world().entity(wave.item(cards, 0));
    let unit = first.owner();
    let zones = (first.zone, landing.to);
    let room = if landing.owner.is_none() || landing.owner == unit {
        quiet_moves::room(wave, unit, zones)
    } else {
        0
    };
    let pairs = wave.world().pile(unit, zones.0).iter().zip(wave.items::<Entity>(cards));
    let count = pairs.take_while(|(lying, listed)| **lying == *listed).count().min(room);
    wave.clear(arrivals.arrived);
    arrivals.move_many(wave, unit, zones, count, false);
    count
}

fn kept_cards(node: &mut Build<'_>) -> (Kept<BattleState, List>, Kept<BattleState, Entity>) {
    let cards = super::cards_or_own(node);
    (node.keep("cards", cards), node.kept("owner"))
}

fn move_cards() -> Node {
    let decl = NodeDecl::action("move_cards", "Move Cards", "Moves cards to a zone, one at a time.")
        .response("discard", Some("cards"))
        .rolls_dice()
        .synonyms(&["discard", "exhaust", "remove", "return", "steal"])
        .input("cards", CARD.list(), "Which cards.")
        .unwired("the run's card");
    landing(decl, "discard", "their own")
        .setting("as_draw", Type::Bool, "Those that go to a hand count as drawn.")
        .advanced()
        .output("moved", CARD.list(), "The cards that really moved.")
        .compiled(|node| {
            let inputs = kept_cards(node);
            one_by_one(node, inputs, "moved", |wave, card, Landing { to, owner, mode }| {
                let card = Entity::from_word(card);
                let owner = if owner.is_none() { wave.world().entity(card).owner() } else { owner };
                Ok((card, moving::request(wave, card, owner, to, mode)))
            });
        })
        .shaped(super::categories::settle_move)
}

fn create_cards() -> Node {
    let decl = NodeDecl::action("create_cards", "Create Cards", "Makes new cards in a zone, one at a time.")
        .response("create", Some("count"))
        .rolls_dice()
        .synonyms(&["add card", "generate", "token", "curse"])
        .input("cards", CARD_NAME.list(), "What to make.")
        .required()
        .input("count", Type::Int, "How many of each.")
        .default(1)
        .setting("upgrades", Type::Int, "How often they are upgraded.")
        .advanced();
    landing(decl, "hand", "the source").output("created", CARD.list(), "The new cards.").compiled(|node| {
        let owner = node.entity_or("owner", Field::Source);
        let upgrades = node.setting("upgrades");
        let inputs = (node.kept("cards"), node.keep("owner", owner));
        one_by_one(node, inputs, "created", move |wave, name, Landing { to, owner, mode }| {
            let card = moving::make(
                wave,
                wave.content().named(DefinitionKind::Card, Name::from_word(name)),
                upgrades,
                owner,
            )?;
            Ok((card, MoveResult::Done(moving::deliver(wave, card, to, mode))))
        });
    })
}

fn copy_cards() -> Node {
    let decl = NodeDecl::action(
        "copy_cards",
        "Copy Cards",
        "Makes copies of cards, with their upgrades, stats, tags, variables and statuses.",
    )
    .response("create", Some("count"))
    .rolls_dice()
    .synonyms(&["duplicate", "clone"])
    .input("cards", CARD.list(), "What to copy.")
    .unwired("the run's card")
    .input("count", Type::Int, "How many of each.")
    .default(1);
    landing(decl, "hand", "their own").output("copies", CARD.list(), "The new cards.").compiled(|node| {
        let inputs = kept_cards(node);
        one_by_one(node, inputs, "copies", |wave, original, Landing { to, owner, mode }| {
            let original = Entity::from_word(original);
            let card = moving::duplicate(
                wave,
                original,
                if owner.is_none() { wave.world().entity(original).owner() } else { owner },
            )?;
            Ok((card, MoveResult::Done(moving::deliver(wave, card, to, mode))))
        });
    })
}

fn shuffle() -> Node {
    NodeDecl::action("shuffle", "Shuffle", "Puts a zone in random order.")
        .rolls_dice()
        .input("zone", ZONE, "Which zone.")
        .default("deck")
        .input("units", UNIT.list(), "Whose.")
        .unwired("the source")
        .advanced()
        .compiled(|node| {
            let zone = node.input::<Name>("zone");
            let units = Subjects::new(node, "units", Field::Source);
            node.action(move |wave| {
                let zone = wave.get(&zone)?;
                let units = units.read(wave)?;
                let tables = wave.content();
                for_living(wave, units, |wave, unit| {
                    let size = wave.world().pile(unit, zone).len();
                    wave.charge(size as u64)?;
                    if size > 0 {
                        wave.world_mut().shuffle(unit, zone);
                        wave.emit(|| GameEvent::Shuffled { unit, zone: tables.zone_name(zone).to_owned() });
                        wave.raise(Signal::Shuffled.channel(), [unit, Entity::NONE], || {
                            context(unit, Entity::NONE, Entity::NONE, [0, zone.to_word(), 0])
                        });
                    }
                    Ok(())
                })
            });
        })
}
