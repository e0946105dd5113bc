//! The Ability node: its declaration, and compiling it with the nodes around it.

use cardwave_runtime::{
    Category, Class, Code, Control, Field, List, Name, NodeDecl, Reach, SetTest, Trigger, Type,
};

use cardwave_runtime::tooling::secrets::{self, KnownTo};

use super::ability_requests::AbilityNode;
use super::wiring::Wiring;
use super::{Build, Node, TAG, ZONE, categories, costs, hearing, marks};
use crate::rules::Input;
use crate::rules::abilities::code::{
    AbilityCode, Admits, Aim, CategoryPart, Keyword, Playing, Sharing, Span, UseLimit,
};
use crate::rules::abilities::short_bill;
use crate::state::signal::Signal;
use crate::tables::names::{self, ABILITY, CARD, CATEGORY, UNIT};
use crate::tables::{AbilityId, Amount};

pub(super) fn all() -> Vec<Node> {
    vec![ability(), on_activate(), super::ask_to_pay::node()]
}

fn on_activate() -> Node {
    NodeDecl::entry(
        "on_activate",
        "On Activate",
        "The player activates the Ability that this leads to, without playing a card.",
    )
    .marked(marks::ON_ACTIVATE)
    .category(Category::Abilities)
    .synonyms(&["use", "tap", "ignition"])
    .only_in(&["card", "unit", "status"])
    .setting("from", ZONE.list(), "For a card, or a status on one: the zones that it can be activated from.")
    .default("field")
    .context("source", Field::Source, UNIT, "The unit that has the ability, or whose card has.")
    .context("card", Field::Card, CARD, "The card that has it, or that its unit stands for.")
    .compiled(|node| node.listen(Trigger::new(Signal::Activate.channel(), Reach::Called)))
}

cardwave_runtime::options! { enum CountsAs { Effect = "effect", Battle = "battle" } }

fn ability() -> Node {
    NodeDecl::flow(
        "ability",
        "Ability",
        "An effect that goes on a chain, where it can be answered. Wire it from On Play, \
         On Activate or any trigger.",
    )
    .marked(marks::ABILITY)
    .marked(marks::GIVES_NAMES)
    .category(Category::Abilities)
    .synonyms(&["chain", "respond", "stack", "spell", "once per turn"])
    .only_in(&["card", "unit", "status"])
    .inferred(Class::Item, UNIT)
    .setting(
        "name",
        Type::Text,
        "What players and scenarios call it. Abilities of one definition and name share a use limit.",
    )
    .unwired("its id")
    .advanced()
    .setting("speed", Type::Int, "A response needs 2 or more, and at least the last link's.")
    .default(1)
    .input("condition", Type::Bool, "Must hold to activate it. It is not checked again.")
    .default(true)
    .input("candidates", Type::Any.list(), "Its legal targets. They are picked once the cost is paid.")
    .unwired("no target")
    .input("count", Type::Int, "How many targets it needs.")
    .default(1)
    .advanced()
    .setting("up_to", Type::Bool, "Fewer targets will do, and so will none.")
    .advanced()
    .setting("at_least", Type::Int, "With `up_to`: it needs this many all the same, as in \"one or two\".")
    .advanced()
    .set_test()
    .input("prompt", Type::Text, "What the player is asked about targets.")
    .for_players()
    .advanced()
    .input(
        "requires",
        Type::Bool,
        "What the operation needs in order to do anything, such as cards to draw. \
         It is checked before the cost is paid.",
    )
    .default(true)
    .advanced()
    .input("parameter", Type::Int, "A number that is worked out on activation, and kept on the link.")
    .advanced()
    .setting("optional", Type::Bool, "After a trigger: its player may decline it.")
    .advanced()
    .setting(
        "only_if_last",
        Type::Bool,
        "After a trigger: it is lost if a link resolves, a card moves or is played, or a unit comes or goes \
         before it can go on a chain.",
    )
    .advanced()
    .setting(
        "at_once",
        Type::Bool,
        "It resolves as soon as it is paid for, and nothing can answer or negate it. After a Before node, it does so before the action goes on.",
    )
    .advanced()
    .setting(
        "secretly",
        Type::Bool,
        "Using it does not show its card, as when that is set face down. It resolves at once, \
         unless a trigger negates it.",
    )
    .advanced()
    .options::<Playing>(
        "plays_card",
        "After On Activate or a trigger: whether this plays its card from where it lies, as for a trap.",
    )
    .advanced()
    .setting("price", Type::Int, "Playing its card this way costs this, before Modify Cost.")
    .unwired("the card's cost")
    .advanced()
    .setting("ends_in", ZONE, "Where playing it puts its card, even if it is negated.")
    .unwired("as usual")
    .advanced()
    .setting("limit", Type::Int, "How many uses it has.")
    .unwired("no limit")
    .input("more_uses", Type::Int, "With a `limit`: so many more, worked out in play, as for \"can attack twice\".")
    .advanced()
    .options::<Span>("per", "When uses come back. With `window`, once the open Response Window has closed.")
    .advanced()
    .options::<Sharing>("counted", "`by_name`: all of one player's copies count together.")
    .advanced()
    .setting(
        "shared_as",
        Type::Text,
        "A word that it has in common with others of this graph, whose uses then count together. With `by_name`, that holds across a card and its unit.",
    )
    .unwired("none")
    .advanced()
    .setting("oath", Type::Bool, "A use whose activation is negated does not count, and stacks that its cost gave are taken back.")
    .advanced()
    .setting("categories", Type::name(CATEGORY).list(), "What it does, for responses to ask about.")
    .unwired("inferred")
    .advanced()
    .setting("more_categories", Type::name(CATEGORY).list(), "Words of your own, which it has besides those.")
    .unwired("none")
    .advanced()
    .input("amount", Type::Int, "The amount of each of its stated `categories`.")
    .unwired("inferred")
    .advanced()
    .setting("keyword", TAG, "What Modify Trigger Count and Trigger Abilities know it by.")
    .unwired("none")
    .advanced()
    .options::<CountsAs>("counts_as", "The reason that events in its operation give.")
    .advanced()
    .setting(
        "pays_by_effect",
        Type::Bool,
        "What its costs do has the reason `effect`, and Cost: Destroy heeds a Protect from `destroy`, or with `to` from `moves`, as for a fusion spell.",
    )
    .advanced()
    .exit("cost", "A line of cost nodes. All of it is paid, or the ability cannot be activated.")
    .exit("operation", "Runs when the link resolves, unless it was negated.")
    .exit("negated", "Runs instead if its effect was negated, but not its activation, as for a card that stays in play.")
    .advanced()
    .output("targets", Type::Any.list(), "Its targets, less any that have since died or changed zone.")
    .output("target", Type::Any, "The first of them.")
    .output("value", Type::Int, "The parameter.")
    .advanced()
    .compiled(compile)
    .shaped(|shape| {
        let has_more = shape.is_wired("more_uses") || shape.set_value("more_uses").is_some();
        if has_more && shape.set_value("limit").is_none() {
            shape.report(Code::BadValue, "more_uses", "this has no effect without a `limit`", "set one, or clear this");
        }
    })
}

fn compile(node: &mut Build<'_>) {
    let id = node.node_id();
    let wiring = Wiring::new(node.source_graph());
    let own = AbilityId(node.content().abilities.len() as u32);
    let title = node
        .literal("name")
        .map(|name| name.plain())
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| id.to_owned());
    let name = node.name(ABILITY, &title);
    let definition = node.graph();
    let entry = |mark: &str| {
        wiring
            .wires_into(id)
            .map(|wire| &*wire.from.node)
            .find(|from| wiring.is_marked(from, mark) && wiring.next(from, "out") == Some(id))
    };
    // Abilities of one name share the use counter of the first that has a limit.
    let pool = node.literal("shared_as").map(|name| name.plain()).filter(|name| !name.is_empty());
    let is_for_both_halves = pool.is_some() && node.option::<Sharing>("counted") == Sharing::Name;
    let pool = pool.map_or(name, |pool| node.name(ABILITY, &pool));
    let tables = node.content();
    let of_other_half = tables.info(tables.other_half(definition)).abilities.iter().filter_map(|&twin| {
        let limit =
            tables.ability(twin).limit.filter(|limit| is_for_both_halves && limit.is_for_both_halves)?;
        Some(limit.counter)
    });
    let mut twins = of_other_half.chain(tables.info(definition).abilities.iter().copied());
    let counter = twins
        .find(|&twin| node.content().ability(twin).limit.is_some_and(|limit| limit.pool == pool))
        .unwrap_or(own);
    let read_cost = wiring.costs_read_by_targets(id).first().copied();
    let is_amount =
        |cost| wiring.is_marked(cost, marks::SPENDS_STAT) || wiring.is_marked(cost, marks::SPENDS_STACKS);
    let paid_cost = read_cost.filter(|&(_, cost)| !is_amount(cost)).map(|(place, _)| place);
    let chosen_cost = read_cost.filter(|&(_, cost)| is_amount(cost)).map(|(place, _)| place);
    let reads_amounts = wiring
        .upstream(id, "candidates", |_| false)
        .into_iter()
        .any(|source| wiring.is_marked(source, marks::READS_AMOUNTS) || wiring.callee(source).is_some());
    if node.setting("secretly") {
        for from in wiring.leading_to(id) {
            node.visit(from, |from| secrets::mark_entry(from, KnownTo::Source));
        }
    }
    let parameter = node.is_wired("parameter").then(|| node.result("value"));
    if let Some(parameter) = parameter {
        secrets::mark_kept_input(node, parameter);
    }
    let mut code = AbilityCode {
        id: own,
        graph: definition,
        node: id.to_owned(),
        name,
        title,
        played: entry(marks::ON_PLAY).and_then(|entry| node.visit(entry, |entry| entry.entry_point())?),
        activated: entry(marks::ON_ACTIVATE).and_then(|entry| {
            node.visit(entry, |entry| Some((entry.entry_point()?, entry.setting_items("from"))))?
        }),
        keyword: keyword_of(node, &wiring, id),
        plays: node.option("plays_card"),
        price: node.is_given("price").then(|| node.setting("price")),
        ends_in: node.is_given("ends_in").then(|| node.setting("ends_in")),
        is_immediate: node.setting("at_once") || node.setting("secretly"),
        is_unanswerable: node.setting("at_once"),
        replaces: node.setting("at_once") && wiring.is_replacement(id),
        has_negated_exit: wiring.next(id, "negated").is_some(),
        can_miss_timing: node.setting("only_if_last"),
        is_secret: node.setting("secretly"),
        admits: Admits::All,
        speed: node.setting("speed"),
        is_optional: node.setting("optional"),
        is_battle: node.option::<CountsAs>("counts_as") == CountsAs::Battle,
        pays_by_effect: node.setting("pays_by_effect"),
        is_oath: node.setting("oath"),
        limit: node.is_given("limit").then(|| UseLimit {
            span: node.option("per"),
            sharing: node.option("counted"),
            pool,
            is_for_both_halves,
            counter,
        }),
        most_uses: most_uses(node),
        condition: node.input("condition"),
        costs: wiring
            .costs(id)
            .enumerate()
            .filter_map(|(place, cost)| {
                let decides_targets = paid_cost == Some(place);
                node.visit(cost, |cost| costs::code(cost, &wiring, (id, own), decides_targets))
            })
            .collect(),
        has_price_node: wiring.costs(id).any(|cost| node.visit(cost, costs::pays_price) == Some(true)),
        discounting_cost: wiring.costs(id).position(|cost| node.visit(cost, costs::discounts) == Some(true)),
        cost_conditions: wiring
            .costs(id)
            .filter_map(|cost| node.visit(cost, |cost| costs::is_owed(cost, own)))
            .collect(),
        aim: node.is_given("candidates").then(|| Aim {
            candidates: node.input("candidates"),
            first_candidate: node.first_item("candidates"),
            count: node.input("count"),
            up_to: node.setting("up_to"),
            at_least: super::amount(node.setting("at_least")),
            test: SetTest::new(node, "targets"),
            paid_cost,
            chosen_cost,
        }),
        reads_amounts,
        has_short_bill: false,
        requires: node.input("requires"),
        parameter: parameter.map(Input::of_result),
        categories: categories_of(node, &wiring, id),
        sources: sources_of(node, &wiring, id),
    };
    code.has_short_bill = short_bill::suits(&code);
    if code.can_miss_timing {
        node.content_mut().recall.times_triggers = true;
        node.content_mut().forgo_quiet_moves();
    }
    node.content_mut().add_ability(code);
    let requests = AbilityNode::new(node, own);
    node.step(move |wave| requests.run(wave));
}

fn most_uses(node: &mut Build<'_>) -> Input<i64> {
    let limit = node.setting::<i64>("limit");
    node.input("more_uses").map(move |more: i64| limit.saturating_add(more))
}

fn keyword_of(node: &mut Build<'_>, wiring: &Wiring<'_>, id: &str) -> Option<Keyword> {
    let word = Some(node.setting::<Name>("keyword")).filter(|word| !word.is_none())?;
    let of_entry = |from: &mut Build<'_>| {
        Some(Keyword { word, entry: from.entry_point()?, is_always_on: hearing::is_always_on(from) })
    };
    wiring.leading_to(id).into_iter().find_map(|from| node.visit(from, of_entry)?)
}

/// Amounts are known for the operation's own nodes, and not for those inside a function.
fn categories_of(node: &mut Build<'_>, wiring: &Wiring<'_>, id: &str) -> Vec<CategoryPart> {
    let mut found = Vec::new();
    let modal = super::modes::modal_parts(node, wiring, id);
    for part in wiring.downstream(wiring.next(id, "operation")) {
        let of_part =
            |category, amount| CategoryPart { category, amount, is_picked: modal.get(part).cloned() };
        if let Some((category, port)) = categories::of_node(wiring, part) {
            let amount = match port {
                Some(port) => amount_of(node, wiring, part, port),
                None => Some(Input::constant(0)),
            };
            found.extend(amount.map(|amount| of_part(node.name(CATEGORY, category), amount)));
        }
        let callee =
            wiring.callee(part).and_then(|callee| node.content().function_categories.get(callee)).cloned();
        for (category, _, amount) in callee.into_iter().flatten() {
            let amount = match amount {
                Amount::Fixed(amount) => Some(Input::constant(amount)),
                Amount::Input(port) => node.visit(part, |call| call.input(&port)),
            };
            found.extend(amount.map(|amount| of_part(node.name(CATEGORY, category), amount)));
        }
    }
    if node.is_given("categories") {
        let stated: Vec<Name> = node.setting_items("categories");
        let is_stated = node.is_given("amount");
        let amount = node.input("amount");
        found.retain(|part| !is_stated && stated.contains(&part.category));
        found.extend(stated.into_iter().map(|category| CategoryPart::new(category, amount.clone())));
    }
    let more = node.setting_items::<Name>("more_categories");
    found.extend(more.into_iter().map(|category| CategoryPart::new(category, Input::constant(0))));
    found
}

/// Each category of the operation's nodes and functions, with a zone that it takes cards from.
fn sources_of(node: &mut Build<'_>, wiring: &Wiring<'_>, id: &str) -> Vec<(CategoryPart, Name)> {
    let mut found = Vec::new();
    let modal = super::modes::modal_parts(node, wiring, id);
    for part in wiring.downstream(wiring.next(id, "operation")) {
        let mut sources = categories::sources_of(wiring, part);
        let of_callee = wiring.callee(part).and_then(|callee| node.content().function_sources.get(callee));
        sources.extend(of_callee.into_iter().flatten().cloned());
        for (category, zone) in sources {
            let mut source = CategoryPart::new(node.name(CATEGORY, category), Input::constant(0));
            source.is_picked = modal.get(part).cloned();
            found.push((source, node.name(names::ZONE, &zone)));
        }
    }
    found
}

/// What an input of one of the operation's nodes comes to. A list counts its items.
fn amount_of(node: &mut Build<'_>, wiring: &Wiring<'_>, part: &str, port: &str) -> Option<Input<i64>> {
    // A Step has not picked yet, so its count stands for its targets.
    let is_step = |id: &str| wiring.decl(id).is_some_and(|decl| decl.meaning.control == Control::Nests);
    let step = wiring
        .wires_into(part)
        .find(|wire| wire.to.port == port && wire.from.port == "targets" && is_step(&wire.from.node));
    let (counter, port) = step.map_or((part, port), |wire| (&*wire.from.node, "count"));
    node.visit(counter, |part| {
        if part.type_of(port).is_list() {
            part.entities_or(port, Field::Host).map(|list: List| list.len() as i64)
        } else {
            part.input(port)
        }
    })
}
