//! The parts of a cost. As steps they only gather picks; the Ability then pays for them all together.

use std::collections::BTreeSet;

use cardwave_runtime::{
    Category, ChoiceRequest, Class, Code, Entity, Field, Flow, List, Literal, Name, NodeDecl, SetTest,
    Shaper, Type,
};

use super::wiring::Wiring;
use super::{Build, Node, STAT, STATUS_NAME, TAG, ZONE, marks};
use crate::definition::Cost;
use crate::rules::abilities::bill::NextPick;
use crate::rules::abilities::code::{
    Among, ChosenAmount, CostCode, Own, Payment, Playing, Resource, Sacrifice, Spending,
};
use crate::rules::abilities::{activation, amounts, bill, links, target_groups};
use crate::rules::{Input, Wave};
use crate::state::{Link, Spot};
use crate::tables::AbilityId;
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    let stat = cost("pay_stat", "Cost: Pay", "Spends energy, HP or another stat.")
        .marked(marks::SPENDS_STAT)
        .synonyms(&["mana", "life", "energy"])
        .setting("stat", STAT, "Which stat.")
        .default("energy")
        .required()
        .input("amount", Type::Int, "How much.")
        .default(1)
        .input("of", Type::ENTITY, "Whose.")
        .unwired("the player")
        .advanced()
        .options::<Spending>(
            "how",
            "`spend` never takes the last HP. `gain` adds the amount instead, as far as max HP allows.",
        )
        .advanced()
        .setting(
            "or_from",
            STAT.list(),
            "Other stats that make up what it lacks, in this order, once the other costs have had theirs.",
        )
        .unwired("none")
        .advanced()
        .setting(
            "card_cost",
            Type::Bool,
            "The amount is the card's own cost, with Modify Cost applied, and that takes no energy.",
        )
        .advanced();
    let stacks = cost("pay_stacks", "Cost: Spend Stacks", "Takes stacks of a status.")
        .marked(marks::SPENDS_STACKS)
        .synonyms(&["counter", "charge"])
        .setting("status", STATUS_NAME, "Which status.")
        .required()
        .input("amount", Type::Int, "How many.")
        .default(1)
        .input("of", Type::ENTITY, "From which unit or card.")
        .unwired("this")
        .advanced()
        .setting(
            "gain",
            Type::Bool,
            "It gets the stacks instead, as for a restriction that starts on activation.",
        )
        .advanced();
    let cards = cost("pay_cards", "Cost: Move Cards", "Moves cards to a zone.")
        .marked(marks::PAYS_BY_MOVING)
        .synonyms(&["discard", "banish"])
        .setting("to", ZONE, "Where they go.")
        .default("discard")
        .required()
        .options::<Spot>("spot", "Where in that zone.")
        .advanced()
        .setting(
            "ordered",
            Type::Bool,
            "With a `count`: they go in the order picked, so the player picks even if all must go.",
        )
        .advanced()
        .setting(
            "must_arrive",
            Type::Bool,
            "A card cannot pay if Protect keeps it from moving, or a replacement that both sides see would redirect it.",
        )
        .advanced();
    let sacrifice = cost("pay_destroy", "Cost: Destroy", "Kills units, or takes cards out of play.")
        .synonyms(&["sacrifice", "tribute"])
        .setting(
            "replaceable",
            Type::Bool,
            "Before Death hears of it. The cost counts as paid whatever that does.",
        )
        .advanced()
        .setting(
            "to",
            ZONE,
            "They are not destroyed: their cards go to this zone, and a token just leaves, as for materials.",
        )
        .unwired("they are destroyed")
        .advanced()
        .setting(
            "keep_attachments",
            Type::Bool,
            "What is attached to them stays where it lies, for Attach to pass on.",
        )
        .advanced()
        .inferred(Class::Item, UNIT);
    let reveal =
        cost("pay_reveal", "Cost: Reveal", "Shows cards to everyone, until they move or are shuffled.")
            .marked(marks::PAYS_BY_SHOWING)
            .synonyms(&["show", "turn face up"]);
    let tag = cost(
        "pay_tag",
        "Cost: Set Tag",
        "Gives a tag to those that lack it, or takes it from those that have it.",
    )
    .marked(marks::GIVES_NAMES)
    .marked(marks::PAYS_BY_TAGGING)
    .synonyms(&["rest", "tap", "exhaust"])
    .inferred(Class::Item, UNIT)
    .setting("tag", TAG, "Which tag.")
    .required()
    .setting("has", Type::Bool, "Whether they have it afterwards.")
    .default(true)
    .setting(
        "reusable",
        Type::Bool,
        "Other costs may take the same ones, as when what is rested is also given up.",
    )
    .advanced()
    .setting(
        "card_cost",
        Type::Bool,
        "The count is the card's own cost, with Modify Cost applied, and that takes no energy.",
    )
    .advanced();
    let owed = |decl: NodeDecl| {
        decl.input("when", Type::Bool, "It is owed only if this holds.")
            .default(true)
            .advanced()
            .setting(
                "waivable",
                Type::Bool,
                "It is part of the card's price, which is waived when the card is played for free.",
            )
            .advanced()
    };
    let amounts = [stat, stacks].map(|decl| {
        owed(choosable(decl)).compiled(gather_amount).shaped(|shape| {
            let is_fixed = shape.literal("up_to") != Some(&Literal::Bool(true));
            let has_fallbacks = shape.meaning_mut().is_marked(marks::SPENDS_STAT)
                && shape.set_value("or_from").is_some_and(|stats| !stats.items().is_empty());
            if has_fallbacks && shape.text("how") != "spend" {
                shape.report(
                    Code::BadValue,
                    "or_from",
                    "this works only with `spend`",
                    "set `how` to `spend`",
                );
            }
            if shape.meaning_mut().is_marked(marks::SPENDS_STAT) {
                shape_price(shape, "amount");
            }
            shape.hide_if(is_fixed, "prompt");
            shape.hide_if(is_fixed, "paid");
            match shape.set_value("each").and_then(Literal::as_int) {
                Some(each) if each < 1 => {
                    shape.report(Code::BadValue, "each", "this is at least 1", "raise it")
                }
                Some(each) if each > 1 && is_fixed => {
                    shape.report(
                        Code::BadValue,
                        "each",
                        "this has no effect without `up_to`",
                        "change `amount` instead",
                    );
                }
                _ => shape.hide_if(is_fixed, "each"),
            }
        })
    });
    let picks = [
        owed(picking(cards, CARD)).compiled(gather),
        owed(picking(sacrifice, Type::Any)).compiled(gather).shaped(|shape| {
            let is_replaceable = shape.literal("replaceable") == Some(&Literal::Bool(true));
            if is_replaceable && shape.literal("keep_attachments") == Some(&Literal::Bool(true)) {
                let message = "a unit that is saved would lose its attachments";
                shape.report(Code::BadValue, "keep_attachments", message, "turn off this or `replaceable`");
            }
            if shape.set_value("to").is_some() && is_replaceable {
                shape.report(
                    Code::BadValue,
                    "replaceable",
                    "nothing dies, since `to` is set",
                    "clear one of the two",
                );
            }
        }),
        owed(picking(tag, Type::Any)).compiled(gather).shaped(|shape| shape_price(shape, "count")),
        owed(picking(reveal, CARD)).compiled(gather),
    ];
    amounts.into_iter().chain(picks).chain([more_targets(), super::modes::node()]).collect()
}

fn more_targets() -> Node {
    let help =
        "Gives an Ability another group of targets, with candidates of its own. It stands among the costs.";
    cost("more_targets", "More Targets", help)
        .marked(marks::AIMS)
        .synonyms(&["second target", "another target", "target group"])
        .inferred(Class::Item, UNIT)
        .input("among", Type::Any.list(), "The candidates. One may be in other groups too.")
        .required()
        .input("count", Type::Int, "How many the player picks.")
        .default(1)
        .setting("up_to", Type::Bool, "Fewer will do, and so will none.")
        .set_test()
        .input("prompt", Type::Text, "What the player is asked.")
        .for_players()
        .advanced()
        .input("when", Type::Bool, "They are picked only if this holds.")
        .default(true)
        .advanced()
        .output("targets", Type::Any.list(), "Its targets, less any that have since died or changed zone.")
        .compiled(gather)
}

/// The output that holds a node's picks.
fn picks_port(node: &Build<'_>) -> &'static str {
    if node.is_marked(marks::AIMS) { "targets" } else { "paid" }
}

/// `figure` is the input that `card_cost` takes the place of.
fn shape_price(shape: &mut Shaper<'_>, figure: &str) {
    if shape.literal("card_cost") != Some(&Literal::Bool(true)) {
        return;
    }
    for port in [figure, "up_to"].into_iter().chain((figure == "count").then_some("discounts")) {
        if shape.is_wired(port) || shape.set_value(port).is_some() {
            shape.report(
                Code::BadValue,
                port,
                "this has no effect beside `card_cost`",
                "clear one of the two",
            );
        } else {
            shape.hide_if(true, port);
        }
    }
}

fn choosable(decl: NodeDecl) -> NodeDecl {
    let paid = "With `up_to`, what was picked. The operation can read it, and so can the Ability's `candidates` \
                and `count`.";
    decl.setting("up_to", Type::Bool, "The player picks how much, from 0 to `amount`, as in \"pay X\".")
        .advanced()
        .setting(
            "each",
            Type::Int,
            "With `up_to`: what each point that is picked costs. It is 2 for \"pay X twice\".",
        )
        .default(1)
        .advanced()
        .input("prompt", Type::Text, "What the player is asked.")
        .for_players()
        .advanced()
        .output("paid", Type::Int, paid)
}

pub(super) fn cost(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    NodeDecl::action(id, title, help)
        .marked(marks::COST)
        .category(Category::Abilities)
        .only_in(&["card", "unit", "status"])
}

fn picking(decl: NodeDecl, ty: Type) -> NodeDecl {
    decl.input(
        "among",
        ty.clone().list(),
        "What pays, or what the player picks from. The card being played is never offered.",
    )
    .unwired("this")
    .input("count", Type::Int, "How many the player picks.")
    .unwired("all of them")
    .setting("up_to", Type::Bool, "Fewer will do, and so will none.")
    .advanced()
    .setting(
        "discounts",
        Type::Bool,
        "The player picks any number, or up to `count`, and each takes 1 off the card's cost.",
    )
    .advanced()
    .set_test()
    .input("prompt", Type::Text, "What the player is asked.")
    .for_players()
    .advanced()
    .output(
        "paid",
        ty.list(),
        "What was paid. The operation can read it, and so can the Ability's `candidates`.",
    )
}

fn spending(node: &mut Build<'_>) -> Spending {
    if node.has_port("how") {
        node.option("how")
    } else if node.setting("gain") {
        Spending::Gain
    } else {
        Spending::Spend
    }
}

/// The stats in `or_from`, each once, and without the node's own `stat`.
pub(super) fn fallbacks(node: &mut Build<'_>) -> Vec<Name> {
    let mut seen = BTreeSet::from([node.setting::<Name>("stat")]);
    node.setting_items("or_from").into_iter().filter(|&stat| seen.insert(stat)).collect()
}

/// Whether a cost has to be paid.
pub(super) fn is_owed(node: &mut Build<'_>, ability: AbilityId) -> Input<bool> {
    let when = if node.has_port("when") { node.input("when") } else { Input::constant(true) };
    if !node.has_port("waivable") || !node.setting::<bool>("waivable") {
        return when;
    }
    when.and(Input::computed(move |eval| {
        let card: Entity = eval.field(Field::Host);
        let is_played_free = eval.world().plays.iter().any(|play| play.card == card && play.free);
        let playing = eval.content().ability(ability).playing(eval, card);
        !is_played_free && playing != Playing::Free
    }))
}

/// Whether it pays the card's own cost.
pub(super) fn pays_price(node: &mut Build<'_>) -> bool {
    node.has_port("card_cost") && node.setting("card_cost")
}

/// Whether its picks lower the card's own cost.
pub(super) fn discounts(node: &mut Build<'_>) -> bool {
    node.has_port("discounts") && node.setting("discounts")
}

fn price(ability: AbilityId) -> Input<i64> {
    Input::computed(move |eval| {
        let card: Entity = eval.field(Field::Host);
        // An effect that plays it may have named another, waived it, or paid it in energy.
        if let Some(price) =
            eval.world().plays.iter().rfind(|play| play.card == card).and_then(|play| play.price)
        {
            return crate::rules::stats::cost_from(eval, card, price.into());
        }
        let is_settled =
            eval.world().plays.iter().any(|play| play.card == card && (play.free || play.energy > 0));
        match bill::price(eval, eval.content().ability(ability), card) {
            Cost::Energy(amount) if !is_settled => amount,
            _ => 0,
        }
    })
}

/// The code of one cost of an Ability, which is given by its node and its id.
pub(super) fn code(
    node: &mut Build<'_>,
    wiring: &Wiring<'_>,
    (ability_node, ability): (&str, AbilityId),
    decides_targets: bool,
) -> CostCode {
    let amount = |node: &mut Build<'_>, resource, unwired| CostCode::Amount {
        of: if node.is_given("of") { node.input("of") } else { unwired },
        resource,
        amount: if node.setting("up_to") {
            let each = node.setting::<i64>("each").max(1);
            Input::of_result(node.result("paid")).map(move |picked: i64| picked.saturating_mul(each))
        } else if pays_price(node) {
            price(ability)
        } else {
            node.input("amount")
        },
        chosen: node.setting::<bool>("up_to").then(|| ChosenAmount {
            most: node.input("amount"),
            each: node.setting::<i64>("each").max(1),
            paid: node.result("paid"),
        }),
        fallbacks: if node.has_port("or_from") { fallbacks(node) } else { Vec::new() },
        how: spending(node),
        is_price: pays_price(node),
    };
    if node.is_marked(marks::PICKS_MODES) {
        return CostCode::Modes(super::modes::code(node));
    }
    if node.is_marked(marks::SPENDS_STAT) {
        let stat = node.setting("stat");
        let player = Input::computed(|eval| links::acting_player(eval, eval.field(Field::Host)));
        return amount(node, Resource::Stat(stat), player);
    }
    if node.is_marked(marks::SPENDS_STACKS) {
        let status = node.setting::<Name>("status");
        let this = Input::computed(|eval| eval.world().anchor(eval.field(Field::Host)));
        return amount(node, Resource::Stacks(node.content().status_named(status)), this);
    }
    let payment = if node.is_marked(marks::PAYS_BY_MOVING) {
        Payment::Move {
            to: node.setting("to"),
            spot: node.option("spot"),
            is_strict: node.setting("must_arrive"),
            sacrifice: None,
        }
    } else if node.is_marked(marks::AIMS) {
        Payment::Aim(ability)
    } else if node.is_marked(marks::PAYS_BY_SHOWING) {
        Payment::Reveal
    } else if node.is_marked(marks::PAYS_BY_TAGGING) {
        Payment::Tag(node.setting("tag"), node.setting("has"))
    } else {
        let kills = !node.is_given("to");
        let sacrifice = Sacrifice { ability, kills, keeps_attachments: node.setting("keep_attachments") };
        if !kills {
            Payment::Move {
                to: node.setting("to"),
                spot: Spot::Bottom,
                is_strict: false,
                sacrifice: Some(sacrifice),
            }
        } else {
            Payment::Destroy { is_replaceable: node.setting("replaceable"), sacrifice }
        }
    };
    // A tag matters to the targets only if their filter mentions it, or may do so inside a function.
    let mentions_tag = |id: &str| {
        wiring.callee(id).is_some()
            || wiring.graph.nodes[id].set.values().any(|value| Some(value) == node.literal("tag"))
    };
    let uses_up = match payment {
        Payment::Tag(..) => {
            wiring.upstream(ability_node, "candidates", |_| false).into_iter().any(mentions_tag)
        }
        Payment::Reveal | Payment::Aim(_) => false,
        Payment::Move { .. } | Payment::Destroy { .. } => true,
    };
    let is_in_cards = matches!(payment, Payment::Move { sacrifice: None, .. } | Payment::Reveal);
    let own = if is_in_cards { Own::Card } else { Own::Holder };
    let mut test = SetTest::new(node, picks_port(node));
    if decides_targets {
        let leaves_targets = test.picks().look_up(move |eval, paid| {
            bill::has_targets_after(
                eval,
                eval.content().ability(ability),
                paid,
                !matches!(payment, Payment::Tag(..) | Payment::Reveal | Payment::Aim(_)),
            )
        });
        test = test.and_enough(leaves_targets);
    }
    let count = if pays_price(node) {
        Some(price(ability))
    } else if node.is_given("count") || node.is_marked(marks::AIMS) {
        Some(node.input("count"))
    } else {
        discounts(node).then(|| price(ability))
    };
    CostCode::Entities {
        up_to: node.setting::<bool>("up_to") || discounts(node),
        is_ordered: node.has_port("ordered") && node.setting("ordered"),
        test,
        among: if node.is_given("among") { Among::Many(node.input("among")) } else { Among::One(own) },
        count,
        is_reusable: node.is_marked(marks::AIMS) || (node.has_port("reusable") && node.setting("reusable")),
        payment,
        uses_up,
    }
}

/// The link that is being activated, and the place of the cost that it has reached.
#[inline(always)]
pub(super) fn reach_cost(wave: &mut Wave<'_>) -> Option<(Link, usize)> {
    let is_resumed = wave.is_resumed();
    let link = wave.world_mut().chain.links.last_mut()?;
    // Coming back with an answer is not reaching another cost.
    link.costs_reached += usize::from(!is_resumed || link.costs_reached == 0);
    Some((*link, link.costs_reached - 1))
}

fn gather_amount(node: &mut Build<'_>) {
    let out = node.exit("out");
    if !node.setting::<bool>("up_to") {
        return node.step(move |wave| {
            reach_cost(wave);
            Ok(Flow::Go(out))
        });
    }
    let prompt = node.input("prompt");
    let question = node.question("amount", Type::Int);
    let paid = node.result::<i64>("paid");
    node.step(move |wave| {
        let Some((link, cost)) = reach_cost(wave).filter(|(link, _)| !link.is_copy) else {
            return Ok(Flow::Go(out));
        };
        let code = wave.content().ability(link.ability);
        let mut amounts = if wave.is_resumed() { wave.answer_to(question) } else { List::default() };
        // With nobody to answer, the least is paid.
        if amounts.is_empty() {
            amounts = wave.query(|eval| amounts::on_offer(eval, code, cost, link.host, link.plays))?;
        }
        if amounts.len() > 1 && !wave.is_resumed() {
            let prompt = wave.get(&prompt)?;
            let prompt = super::offers::prompt_or(wave, prompt, link.host, "Choose how much to pay for")?;
            return Ok(wave.ask(question, ChoiceRequest::new(amounts, prompt, link.player)));
        }
        wave.set(paid, wave.item(amounts, 0));
        wave.park(link.ticket)?;
        Ok(Flow::Go(out))
    });
}

fn gather(node: &mut Build<'_>) {
    let prompt = node.input("prompt");
    let question = node.question("pick", Type::ENTITY);
    let out = node.exit("out");
    let port = picks_port(node);
    let paid = node.optional_result::<List>(port);
    if *node.type_of(port).item() != UNIT {
        super::secrecy::mark_picks(node, port);
    }
    let aims = node.is_marked(marks::AIMS);
    let usual_prompt = if aims { "Choose a target for" } else { "Choose what to pay for" };
    node.step(move |wave| {
        let is_resumed = wave.is_resumed();
        // A copy keeps what was paid for its original, and picks only its targets.
        let Some((link, cost)) = reach_cost(wave).filter(|(link, _)| aims || !link.is_copy) else {
            return Ok(Flow::Go(out));
        };
        let answer = if is_resumed { wave.answer_to(question) } else { List::default() };
        activation::add_picks(wave, cost, answer);
        let has_stopped = is_resumed && answer.is_empty();
        if aims {
            target_groups::pick_unasked(wave, &link, cost)?;
        }
        match activation::next_pick(wave, &link, cost)? {
            NextPick::Ask { can_stop: true, .. } if has_stopped => {}
            NextPick::Forced(rest) => activation::add_picks(wave, cost, rest),
            NextPick::Ask { options, count, can_stop } => {
                let prompt = wave.get(&prompt)?;
                let prompt = super::offers::prompt_or(wave, prompt, link.host, usual_prompt)?;
                return Ok(wave.ask(
                    question,
                    ChoiceRequest::new(options, prompt, link.player).picks(count, count).can_skip(can_stop),
                ));
            }
        }
        // Most costs leave nothing for the operation to read, so the parked run will do as it is.
        if is_resumed || wave.is_wanted(paid) {
            wave.clear(paid);
            for place in 0..wave.world().chain.picks.len() {
                let pick = wave.world().chain.picks[place];
                if pick.link == wave.world().chain.top() && pick.cost == cost {
                    wave.append(paid, pick.entity);
                }
            }
            wave.park(link.ticket)?;
        }
        Ok(Flow::Go(out))
    });
}
