//! The parts of a cost. As steps they only gather picks; the Ability then pays for them all together.

use cardwave_runtime::{Category, ChoiceRequest, Class, Field, Flow, List, Name, NodeDecl, SetTest, Type};

use super::wiring::Wiring;
use super::{Build, Node, STAT, STATUS_NAME, TAG, ZONE, marks};
use crate::rules::Input;
use crate::rules::abilities::bill::NextPick;
use crate::rules::abilities::code::{CostCode, Payment, Resource, Spending};
use crate::rules::abilities::{activation, bill};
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
        .options::<Spending>("how", "`spend` never takes the last HP. `gain` adds the amount instead.")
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
        .advanced();
    let cards = cost("pay_cards", "Cost: Move Cards", "Moves cards to a zone.")
        .marked(marks::PAYS_BY_MOVING)
        .synonyms(&["discard", "banish"])
        .setting("to", ZONE, "Where they go.")
        .default("discard")
        .required();
    let sacrifice = cost("pay_destroy", "Cost: Destroy", "Kills units, or takes cards out of play.")
        .synonyms(&["sacrifice", "tribute"])
        .inferred(Class::Item, UNIT);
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
    .default(true);
    [stat, stacks, picking(cards, CARD), picking(sacrifice, Type::Any), picking(tag, Type::Any)]
        .map(|decl| decl.input("when", Type::Bool, "It is owed only if this holds.").default(true).advanced())
        .map(|decl| decl.compiled(gather))
        .into()
}

fn cost(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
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

/// The code of one cost of `ability`. `decides_targets` is that ability, if its candidates depend on this cost.
pub(super) fn code(
    node: &mut Build<'_>,
    wiring: &Wiring<'_>,
    ability: &str,
    decides_targets: Option<AbilityId>,
) -> CostCode {
    let this = Input::computed(|eval| eval.world().anchor(eval.field(Field::Host)));
    let amount = |node: &mut Build<'_>, resource, unwired| CostCode::Amount {
        of: if node.is_given("of") { node.input("of") } else { unwired },
        resource,
        amount: node.input("amount"),
        how: if node.has_port("how") { node.option("how") } else { Spending::Spend },
    };
    if node.is_marked(marks::SPENDS_STAT) {
        let stat = node.setting("stat");
        let player = Input::computed(|eval| eval.world().controller_of(eval.field(Field::Host)));
        return amount(node, Resource::Stat(stat), player);
    }
    if node.is_marked(marks::SPENDS_STACKS) {
        let status = node.setting::<Name>("status");
        return amount(node, Resource::Stacks(node.content().status_named(status)), this);
    }
    let payment = if node.is_marked(marks::PAYS_BY_MOVING) {
        Payment::Move(node.setting("to"))
    } else if node.is_marked(marks::PAYS_BY_TAGGING) {
        Payment::Tag(node.setting("tag"), node.setting("has"))
    } else {
        Payment::Destroy
    };
    // A tag matters to the targets only if their filter mentions it, or may do so inside a function.
    let mentions_tag = |id: &str| {
        wiring.callee(id).is_some()
            || wiring.graph.nodes[id].set.values().any(|value| Some(value) == node.literal("tag"))
    };
    let uses_up = !matches!(payment, Payment::Tag(..))
        || wiring.upstream(ability, "candidates", |_| false).into_iter().any(mentions_tag);
    let own = if matches!(payment, Payment::Move(_)) {
        Input::computed(|eval| eval.world().context_of(eval.field(Field::Host)).card)
    } else {
        this
    };
    let mut test = SetTest::new(node, "paid");
    if let Some(ability) = decides_targets {
        let leaves_targets = test.picks().look_up(move |eval, paid| {
            bill::has_targets_after(
                eval,
                eval.content().ability(ability),
                paid,
                !matches!(payment, Payment::Tag(..)),
            )
        });
        test = test.and_enough(leaves_targets);
    }
    CostCode::Entities {
        up_to: node.setting("up_to"),
        test,
        among: if node.is_given("among") { node.input("among") } else { own.listed() },
        count: node.is_given("count").then(|| node.input("count")),
        payment,
        uses_up,
    }
}

fn gather(node: &mut Build<'_>) {
    // A cost that is an amount picks nothing, so it has no prompt and no result.
    let prompt =
        if node.has_port("prompt") { node.input("prompt") } else { Input::constant(Default::default()) };
    let question = node.question("pick", Type::ENTITY);
    let out = node.exit("out");
    let paid = if node.has_port("paid") { Some(node.result::<List>("paid")) } else { None };
    node.step(move |wave| {
        let is_resumed = wave.is_resumed();
        let Some(link) = wave.world_mut().chain.links.last_mut() else { return Ok(Flow::Go(out)) };
        // Coming back with an answer is not reaching another cost.
        link.costs_reached += usize::from(!is_resumed || link.costs_reached == 0);
        let link = *link;
        let cost = link.costs_reached - 1;
        let answer = if is_resumed { wave.answer_to(question) } else { List::default() };
        activation::add_picks(wave, cost, answer);
        let has_stopped = is_resumed && answer.is_empty();
        match activation::next_pick(wave, &link, cost)? {
            NextPick::Ask { can_stop: true, .. } if has_stopped => {}
            NextPick::Forced(rest) => activation::add_picks(wave, cost, rest),
            NextPick::Ask { options, count, can_stop } => {
                let prompt = wave.get(&prompt)?;
                let prompt = super::offers::prompt_or(wave, prompt, link.host, "Choose what to pay for")?;
                return Ok(wave.ask(
                    question,
                    ChoiceRequest::new(options, prompt, link.player).picks(count, count).can_skip(can_stop),
                ));
            }
        }
        let picked = wave.query(|eval| {
            let chain = &eval.world().chain;
            eval.list_of(
                chain.picks_of(chain.top()).iter().filter(|pick| pick.cost == cost).map(|pick| pick.entity),
            )
        })?;
        if let Some(paid) = paid {
            wave.set(paid, picked);
        }
        wave.park(link.ticket)?;
        Ok(Flow::Go(out))
    });
}
