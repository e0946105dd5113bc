//! Actions that change or play cards where they are.

use cardwave_runtime::{Entity, Field, Flow, Halt, List, Name, NodeDecl, Type};

use super::wiring::Wiring;
use super::{Build, CARD_NAME, Node, ZONE, marks, secrecy};
use crate::definition::DefinitionKind;
use crate::rules::protection::{self, Harm};
use crate::rules::subjects::for_living;
use crate::rules::{Wave, cards, playing, units};
use crate::state::Play;
use crate::state::sight::Trace;
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![
        upgrade(),
        if_upgraded(),
        transform(),
        reveal(),
        turn_face_down(),
        play_card(),
        replay_card(),
        set_destination(),
    ]
}

fn on_cards(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    NodeDecl::action(id, title, help).input("cards", CARD.list(), "Which cards.").unwired("the run's card")
}

/// Compiles an action that reads its other inputs once and then handles each card. Those for which `each` is true are its result.
fn each_card<T>(
    node: &mut Build<'_>,
    result: Option<&str>,
    read: impl Fn(&mut Wave<'_>) -> Result<T, Halt> + Send + Sync + 'static,
    each: impl Fn(&mut Wave<'_>, Entity, &T) -> bool + Send + Sync + 'static,
) {
    let cards = super::cards_or_own(node);
    let result = result.map(|result| node.result::<List>(result));
    node.action(move |wave| {
        let cards = wave.get(&cards)?;
        let inputs = read(wave)?;
        if let Some(result) = result {
            wave.clear(result);
        }
        for_living(wave, cards, |wave, card| {
            if wave.world().entity(card).kind == DefinitionKind::Card
                && each(wave, card, &inputs)
                && let Some(result) = result
            {
                wave.append(result, card);
            }
            Ok(())
        })?;
        units::after_action(wave);
        Ok(())
    });
}

fn upgrade() -> Node {
    on_cards("upgrade", "Upgrade", "Upgrades these copies for the rest of the battle, as far as each allows.")
        .marked(marks::UPGRADES_CARDS)
        .synonyms(&["improve", "smith", "downgrade"])
        .input("times", Type::Int, "How often; negative to undo upgrades.")
        .default(1)
        .advanced()
        .output("upgraded", CARD.list(), "The cards that really changed.")
        .advanced()
        .compiled(|node| {
            secrecy::mark_trace(node, Trace::Upgrades);
            let times = node.input::<i64>("times");
            each_card(
                node,
                Some("upgraded"),
                move |wave| wave.get(&times),
                |wave, card, &times| cards::upgrade(wave, card, times),
            );
        })
}

fn if_upgraded() -> Node {
    NodeDecl::flow(
        "if_upgraded",
        "If Upgraded",
        "Goes one way if a card has been upgraded, and the other way if not.",
    )
    .synonyms(&["branch", "plus", "is upgraded"])
    .input("card", CARD, "Which card.")
    .unwired("this, or else the run's card")
    .advanced()
    .exit("yes", "Runs for an upgraded card.")
    .exit("no", "Runs otherwise.")
    .compiled(|node: &mut Build<'_>| {
        let is_own = !node.is_given("card");
        let card = super::card_or_own(node, "card");
        let yes = node.exit("yes");
        let no = node.exit("no");
        node.step(move |wave| {
            let own = super::acting_card(wave);
            let card = if is_own && !own.is_none() { own } else { wave.get(&card)? };
            Ok(Flow::Go(if wave.world().entity(card).upgrades() > 0 { yes } else { no }))
        });
    })
}

fn transform() -> Node {
    on_cards(
        "transform",
        "Transform",
        "Turns cards into another where they lie. They keep their variables and \
         statuses, but not their upgrades.",
    )
    .marked(marks::UPGRADES_CARDS)
    .synonyms(&["become", "polymorph"])
    .input("into", CARD_NAME, "What they become.")
    .required()
    .output("transformed", CARD.list(), "The cards that changed.")
    .advanced()
    .compiled(|node| {
        secrecy::mark_trace(node, Trace::Transformations);
        let into = node.input::<Name>("into");
        each_card(
            node,
            Some("transformed"),
            move |wave| wave.get(&into),
            |wave, card, &into| {
                let is_open =
                    wave.query(|eval| protection::allows(eval, card, Harm::Transforming, Name::NONE));
                is_open == Ok(true) && cards::transform(wave, card, into)
            },
        );
    })
}

fn reveal() -> Node {
    on_cards("reveal", "Reveal", "Shows cards to everyone, until they move or are shuffled.")
        .synonyms(&["show", "peek", "look"])
        .input("only_to", UNIT, "Shows them to this unit's side alone.")
        .unwired("everyone")
        .advanced()
        .compiled(|node| {
            let viewer = node.input::<Entity>("only_to");
            each_card(
                node,
                None,
                move |wave| wave.get(&viewer),
                |wave, card, &viewer| {
                    cards::reveal(wave, card, wave.world().unit(viewer).map(|unit| unit.side));
                    true
                },
            );
        })
}

fn turn_face_down() -> Node {
    on_cards(
        "turn_face_down",
        "Turn Face Down",
        "Hides cards from the other side, until they are revealed or used, or move anywhere but `field`.",
    )
    .marked(marks::CONCEALS)
    .synonyms(&["set", "conceal", "morph", "flip", "hide"])
    .compiled(|node| {
        each_card(
            node,
            None,
            |_| Ok(()),
            |wave, card, ()| {
                cards::turn_face_down(wave, card);
                true
            },
        );
    })
}

fn play_card() -> Node {
    on_cards(
        "play_card",
        "Play Card",
        "Plays cards from wherever they are, each to its end, before this path goes on. One that is played \
         through an Ability waits for the next chain instead.",
    )
    .marked(marks::PLAYS_CARDS)
    .rolls_dice()
    .synonyms(&["cast", "autoplay", "free"])
    .input("target", UNIT, "Whom to aim them at.")
    .unwired("at random")
    .setting("free", Type::Bool, "Whether they cost nothing. An X card still counts its owner's energy.")
    .default(true)
    .input("price", Type::Int, "With `free`: they cost this instead, and Modify Cost applies to it. With 0, a surcharge is still owed.")
    .unwired("nothing at all")
    .advanced()
    .setting("any_target", Type::Bool, "Aims them at `target` even if they could not usually pick it.")
    .advanced()
    .setting(
        "unasked",
        Type::Bool,
        "An Ability's targets are not asked for: it takes `target` if it may, and the rest at random.",
    )
    .advanced()
    .setting(
        "pick_ability",
        Type::Bool,
        "If it can be played in several ways, its player picks one. Otherwise it takes the first.",
    )
    .advanced()
    .input("destination", ZONE, "Where they end, even if they cannot be played.")
    .unwired("as usual")
    .compiled(|node| {
        let target = node.input("target");
        let free = node.setting("free");
        let destination = node.input::<Name>("destination");
        let any_target = node.setting("any_target");
        let picks_ability = node.setting("pick_ability");
        let is_unasked = node.setting::<bool>("unasked");
        let price = node.is_given("price").then(|| node.input::<i64>("price"));
        let read = move |wave: &mut Wave<'_>| {
            let price = price.as_ref().map(|price| wave.get(price)).transpose()?;
            let price = price.map(|price| u16::try_from(price.max(0)).unwrap_or(u16::MAX));
            Ok((wave.get(&target)?, Some(wave.get(&destination)?).filter(|zone| !zone.is_none()), price))
        };
        each_card(node, None, read, move |wave, card, &(target, destination, price)| {
            playing::nest(
                wave,
                Play {
                    free,
                    price,
                    any_target,
                    picks_ability,
                    unasked: is_unasked.then_some(target),
                    destination,
                    ..Play::new(card, target)
                },
            );
            true
        });
    })
    .shaped(|shape| {
        let has_price = shape.is_wired("price") || shape.set_value("price").is_some();
        if has_price && shape.literal("free") == Some(&false.into()) {
            let message = "this takes the place of the card's own cost, which only `free` waives";
            shape.report(cardwave_runtime::Code::BadValue, "price", message, "turn `free` on");
        }
    })
}

fn replay_card() -> Node {
    on_cards(
        "replay_card",
        "Replay Card",
        "Plays a card again once it has finished: same copy, target and X, free. Dropped \
         if its target has died.",
    )
    .marked(marks::PLAYS_CARDS)
    .synonyms(&["echo", "twice", "repeat"])
    .compiled(|node| {
        secrecy::mark_trace(node, Trace::Plays);
        each_card(node, None, |_| Ok(()), |wave, card, ()| playing::add_replay(wave, card));
    })
}

fn set_destination() -> Node {
    on_cards("set_destination", "Set Destination", "Says where a card that is being played ends. After an Ability that plays its own card, that is the one.")
        .synonyms(&["exhaust", "return to hand", "after play"])
        .input("zone", ZONE, "The zone; none for out of play.")
        .default("removed")
        .compiled(|node| {
            secrecy::mark_trace(node, Trace::Plays);
            let zone = node.input::<Name>("zone");
            if !node.is_given("cards") && follows_own_play(node) {
                return node.action(move |wave| {
                    let zone = wave.get(&zone)?;
                    playing::set_destination(wave, wave.field(Field::Host), zone);
                    Ok(())
                });
            }
            each_card(
                node,
                None,
                move |wave| wave.get(&zone),
                |wave, card, &zone| playing::set_destination(wave, card, zone),
            );
        })
}

/// Whether an Ability that plays its own card leads to a node. After a trigger, the run's card is another.
fn follows_own_play(node: &Build<'_>) -> bool {
    let wiring = Wiring::new(node.source_graph());
    let plays = |id: &str| wiring.graph.nodes[id].set.get("plays_card").is_some_and(|it| it.plain() != "no");
    wiring.leading_to(node.node_id()).into_iter().any(plays)
}
