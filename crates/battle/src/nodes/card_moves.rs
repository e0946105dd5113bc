//! Actions that bring cards into zones one at a time, so that each card's reactions run before the next moves.

use cardwave_runtime::{AsWord, Entity, Field, Flow, Halt, Kept, List, Name, NodeDecl, Type};

use super::subjects::{Subjects, unprotected_from};
use super::whole_zone::WholeZone;
use super::{Build, CARD_NAME, Node, ZONE, amount, secrecy};
use crate::definition::{DefinitionKind, Ruling};
use crate::rules::arrivals::{self, Arrivals, Landing};
use crate::rules::moving::{self, MoveResult};
use crate::rules::protection::Harm;
use crate::rules::subjects::for_living;
use crate::rules::{Input, Wave, cards, deaths, making};
use crate::state::sight::Trace;
use crate::state::signal::Signal;
use crate::state::{BattleState, MoveMode, Spot};
use crate::tables::names::{CARD, UNIT};

/// More cards than this are offered to replacements one by one, since a batch costs the square of its size.
const LARGEST_BATCH: usize = 1_000;

pub(super) fn all() -> Vec<Node> {
    vec![super::draw::draw(), move_cards(), create_cards(), copy_cards(), shuffle()]
}

pub(super) fn arrivals(node: &mut Build<'_>, result: &str) -> Arrivals {
    Arrivals {
        arrived: node.optional_result(result),
        ticket: node.progress("ticket", &Type::Int),
        action: node.progress("action", &Type::Int),
    }
}

fn landing(decl: NodeDecl, zone: &'static str, owner: &'static str) -> NodeDecl {
    decl.input("to", ZONE, "Where they go. If it is full, its overflow rule decides.")
        .default(zone)
        .options::<Spot>("spot", "Where in that zone.")
        .advanced()
        .input("owner", UNIT, "Whose zone. They are that unit's from then on.")
        .unwired(owner)
        .advanced()
        .setting("silently", Type::Bool, "Fires no trigger and no replacement.")
        .advanced()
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
    let arrivals = arrivals(node, result);
    let out = node.exit("out");
    let mode = MoveMode {
        spot: node.option("spot"),
        drawn: node.has_port("as_draw") && node.setting("as_draw"),
        silent: node.setting("silently"),
        together: node.content().follows(Ruling::CardsMoveTogether),
    };
    let takes_units = node.has_port("units") && node.is_given("units");
    let is_plain_move = kept_count.is_none() && mode == MoveMode::PLAIN && !takes_units;
    let is_joint_move = kept_count.is_none() && mode.together && !mode.silent;
    let kept_batch = is_joint_move.then(|| node.progress::<i64>("batch", &Type::Int));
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
            Arrivals::finish(wave);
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
    let from_list = move |wave: &mut Wave<'_>| {
        if let Some(kept_batch) = kept_batch.filter(|&batch| wave.is_resumed() && wave.read(batch) != 0) {
            let batch = wave.read(kept_batch) as u32;
            wave.set(kept_batch, 0);
            arrivals.land_together(wave, batch);
            return Ok(Flow::Go(out));
        }
        let mut cards = wave.kept(&listed)?;
        if takes_units && !wave.is_resumed() {
            cards = deaths::dismiss_tokens(wave, cards)?;
        }
        if cards.is_empty() {
            wave.clear(arrivals.arrived);
            return Ok(Flow::Go(out));
        }
        let landing = Landing { to: wave.kept(&zone)?, owner: wave.kept(&new_owner)?, mode };
        if let Some(kept_batch) = kept_batch
            && (2..=LARGEST_BATCH).contains(&cards.len())
            && !wave.is_resumed()
            && !landing.to.is_none()
            && wave.is_heard(Signal::BeforeMove.channel())
        {
            wave.charge(cards.len() as u64)?;
            let batch = arrivals.offer_together(wave, cards, landing);
            wave.set(kept_batch, batch.into());
            return Ok(arrivals.wait(wave));
        }
        let moved = if is_plain_move && !wave.is_resumed() {
            arrivals::move_quietly(wave, cards, landing, &arrivals)
        } else {
            0
        };
        if moved == cards.len() {
            Ok(Flow::Go(out))
        } else {
            singly(&mut wave.reborrow(), cards, landing, moved)
        }
    };
    let whole_zone = if is_plain_move { WholeZone::of(node) } else { None };
    let Some(whole_zone) = whole_zone else { return node.step(from_list) };
    let from_list: Box<FromList> = Box::new(from_list);
    node.step(move |wave| {
        let is_done = !wave.is_resumed() && whole_zone.try_move(wave, &arrivals)?;
        if is_done { Ok(Flow::Go(out)) } else { from_list(&mut wave.reborrow()) }
    });
}

type FromList = dyn Fn(&mut Wave<'_>) -> Result<Flow, Halt> + Send + Sync;

/// Goes on with the cards after so many.
type Singly = dyn Fn(&mut Wave<'_>, List, Landing, usize) -> Result<Flow, Halt> + Send + Sync;

fn kept_cards(
    node: &mut Build<'_>,
    cards: Input<List>,
) -> (Kept<BattleState, List>, Kept<BattleState, Entity>) {
    (node.keep("cards", cards), node.kept("owner"))
}

fn reversed(cards: Input<List>) -> Input<List> {
    Input::computed(move |eval| {
        let cards = eval.get(&cards);
        let start = eval.start_list();
        for place in (0..cards.len()).rev() {
            eval.push(eval.item::<Entity>(cards, place));
        }
        eval.finish_list(start)
    })
}

/// The `cards`, and then each of the `units`: its card, or else itself.
fn with_units(node: &mut Build<'_>) -> Input<List> {
    let lists: [Input<List>; 2] = [node.input("cards"), node.input("units")];
    Input::computed(move |eval| {
        let lists = lists.each_ref().map(|list| eval.get(list));
        let start = eval.start_list();
        for list in lists {
            for place in 0..list.len() {
                let subject = eval.item(list, place);
                let card = eval.world().card_of(subject);
                eval.push(if card.is_none() { subject } else { card });
            }
        }
        let all = eval.finish_list(start);
        eval.distinct(all)
    })
}

fn move_cards() -> Node {
    let decl = NodeDecl::action("move_cards", "Move Cards", "Moves cards to a zone, one at a time.")
        .response("discard", Some("cards"))
        .rolls_dice()
        .synonyms(&["discard", "exhaust", "remove", "return", "steal"])
        .input("cards", CARD.list(), "Which cards.")
        .unwired("the run's card")
        .input(
            "units",
            UNIT.list(),
            "In place of those, or as well: these units' cards. A token just leaves, without dying.",
        )
        .advanced();
    landing(decl, "discard", "their own")
        .setting("as_draw", Type::Bool, "Those that go to a hand count as drawn.")
        .advanced()
        .setting(
            "keep_order",
            Type::Bool,
            "With the spot `top`: the first card ends on top, and not the last.",
        )
        .advanced()
        .setting("unstoppable", Type::Bool, "Protect has no say, as when a player is made to move them.")
        .advanced()
        .output("moved", CARD.list(), "The cards that really moved.")
        .compiled(|node| {
            if node.is_given("owner") {
                secrecy::mark_trace(node, Trace::Exchanges);
            }
            let cards = if node.is_given("units") { with_units(node) } else { super::cards_or_own(node) };
            let to = node.input("to");
            let cards = if node.setting("unstoppable") {
                cards
            } else {
                unprotected_from(node, cards, Harm::Moves, to)
            };
            let is_last_first = node.setting("keep_order") && node.option::<Spot>("spot") == Spot::Top;
            let inputs = kept_cards(node, if is_last_first { reversed(cards) } else { cards });
            one_by_one(node, inputs, "moved", |wave, card, landing| {
                let card = Entity::from_word(card);
                let holder = landing.holder_of(wave.world_mut(), card);
                Ok((card, moving::request(wave, card, holder, landing.to, landing.mode)))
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
        secrecy::mark_maker(node);
        let owner = node.entity_or("owner", Field::Source);
        let upgrades = node.setting("upgrades");
        let inputs = (node.kept("cards"), node.keep("owner", owner));
        one_by_one(node, inputs, "created", move |wave, name, Landing { to, owner, mode }| {
            let card = making::make(
                wave,
                wave.content().named(DefinitionKind::Card, Name::from_word(name)),
                upgrades,
                owner,
            )?;
            Ok((card, MoveResult::Done(making::deliver(wave, card, to, mode))))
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
        secrecy::mark_maker(node);
        let cards = super::cards_or_own(node);
        let inputs = kept_cards(node, cards);
        one_by_one(node, inputs, "copies", |wave, original, Landing { to, owner, mode }| {
            let original = Entity::from_word(original);
            let card = making::duplicate(
                wave,
                original,
                if owner.is_none() { wave.world().entity(original).controller() } else { owner },
            )?;
            Ok((card, MoveResult::Done(making::deliver(wave, card, to, mode))))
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
                for_living(wave, units, |wave, unit| cards::shuffle(wave, unit, zone))
            });
        })
}
