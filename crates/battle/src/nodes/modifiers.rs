//! Modifiers and permissions: the nodes that answer a question.

use cardwave_runtime::{Code, Entity, Field, Name, NodeDecl, Type};

use super::hearing::{
    About, Filter, Hearing, Whose, always, hear, in_category, matching, of_kind, tagged, unless_protected,
};
use super::{Build, MOVE, Node, STAT, ZONE, marks};
use crate::rules::allowances::Allowance;
use crate::rules::showing::ShownTo;
use crate::rules::{Input, stats};
use crate::state::signal::Signal;
use crate::state::{Stage, args};
use crate::tables::names::{BUILT_IN_STATS, CARD, HAND, UNIT, bit_of};

pub(super) fn all() -> Vec<Node> {
    vec![
        damage_dealt(),
        damage_taken(),
        block(),
        healing(),
        cost(),
        stat(),
        hp_loss(),
        stat_change(),
        x(),
        trigger_count(),
        allow_play(),
        forbid_play(),
        forbid_draw(),
        forbid_target(),
        forbid_preventing(),
        hide_intent(),
        show_cards(),
    ]
}

fn staged(decl: NodeDecl) -> NodeDecl {
    decl.options::<Stage>(
        "stage",
        "A new `base` comes first, then all additions, then multipliers, then `set`, then the limits. The \
         result is rounded down once. `becomes` is a base that also ends older statuses' additions and multipliers.",
    )
    .input("value", Type::Float, "What to add, multiply by, set to or limit to.")
    .context("base", args::ANY_AMOUNT, Type::Int, "The figure before any modifier.")
    .advanced()
    .hearing(Whose::Own)
}

fn answer(node: &mut Build<'_>, signal: Signal, about: About, filter: Filter, value: &str) {
    let mut trigger = hear(node, signal.channel(), about, filter);
    trigger.value = node.input(value);
    // A permission has no stage.
    if node.has_port("stage") {
        trigger.detail = node.option::<Stage>("stage") as u32;
    }
    node.listen(trigger);
}

fn modifier(decl: NodeDecl, signal: Signal, about: About, filter: fn(&mut Build<'_>) -> Filter) -> Node {
    staged(decl).compiled(move |node| {
        let filter = filter(node);
        answer(node, signal, about, filter, "value");
    })
}

trait Subject {
    /// Adds the unit and card concerned, which only a condition or an aura needs.
    fn subject(self, unit: &'static str, card: &'static str) -> Self;
}

impl Subject for NodeDecl {
    fn subject(self, unit: &'static str, card: &'static str) -> Self {
        self.unit(unit).advanced().context("card", Field::Card, CARD, card).advanced()
    }
}

fn damage_dealt() -> Node {
    let decl = NodeDecl::answer(
        "modify_damage_dealt",
        "Modify Damage Dealt",
        "Changes the damage that a unit or card deals.",
    )
    .synonyms(&["strength", "weak", "bonus damage"])
    .kind_filter("attack")
    .tag_filter()
    .advanced()
    .subject("Who deals it.", "The card that deals it, if any.")
    .context("target", Field::Target, UNIT, "Who takes it.")
    .advanced();
    modifier(decl, Signal::ModifyDealt, About::Card, |node| {
        of_kind(node, args::Damage::KIND).and(tagged(node))
    })
}

fn damage_taken() -> Node {
    let decl = NodeDecl::answer(
        "modify_damage_taken",
        "Modify Damage Taken",
        "Changes the damage that a unit takes, before block.",
    )
    .synonyms(&["vulnerable", "armour", "resist"])
    .kind_filter("attack")
    .subject("Who takes it.", "The card that deals it, if any.")
    .context("attacker", Field::Target, UNIT, "Who deals it.")
    .advanced();
    modifier(decl, Signal::ModifyTaken, About::Unit, |node| of_kind(node, args::Damage::KIND))
}

fn block() -> Node {
    let decl = NodeDecl::answer(
        "modify_block",
        "Modify Block Gained",
        "Changes the block that is printed on cards.",
    )
    .synonyms(&["dexterity", "frail"])
    .subject("Who gains it.", "The card that gives it.");
    modifier(decl, Signal::ModifyBlock, About::Card, |_| always())
}

fn healing() -> Node {
    let decl = NodeDecl::answer("modify_healing", "Modify Healing", "Changes the healing that a unit gets.")
        .subject("Who gets it.", "The card that gives it, if any.");
    modifier(decl, Signal::ModifyHealing, About::Card, |_| always())
}

fn cost() -> Node {
    let decl = NodeDecl::answer(
        "modify_cost",
        "Modify Cost",
        "Changes what cards cost, never to below 0. X costs stay as they are.",
    )
    .synonyms(&["discount", "free", "cheaper"])
    .tag_filter()
    .subject("The card's owner.", "The card.");
    modifier(decl, Signal::ModifyCost, About::Card, tagged)
}

cardwave_runtime::options! {
    enum Holders { Any = "any", Units = "units", Cards = "cards" }
}

fn stat() -> Node {
    let decl = NodeDecl::answer(
        "modify_stat",
        "Modify Stat",
        "Changes a stat for as long as it applies. With `whose` wider than `self`, it is an aura.",
    )
    .synonyms(&["aura", "draw count", "max hp", "buff"])
    .setting("stat", STAT, "Which stat. `draw` is the cards drawn each turn.")
    .required()
    .options::<Holders>("applies_to", "Whether it is for the units that `whose` names, their cards, or both.")
    .advanced()
    .subject("The unit that has the stat, or whose card has.", "The card, if it is a card's stat.");
    staged(decl)
        .compiled(|node: &mut Build<'_>| {
            let signal = stats::signal(node.setting("stat"));
            let can_cross = matches!(node.option("whose"), Whose::Enemy | Whose::Anyone | Whose::Bearer);
            node.content_mut().max_hp_auras_cross_sides |= can_cross && signal == Some(Signal::ModifyMaxHp);
            let of_its_kind = match node.option("applies_to") {
                // A bearer's other cards, such as those in a leader's hand, are not meant.
                Holders::Any if node.option::<Whose>("whose") == Whose::Bearer => Filter::when(|eval| {
                    let state = eval.world();
                    let card: Entity = eval.field(Field::Card);
                    card.is_none()
                        || state.are_one(card, state.bearer_of(state.anchor(eval.field(Field::Host))))
                }),
                Holders::Any => always(),
                Holders::Units => Filter::slot(Field::Card, Entity::NONE),
                Holders::Cards => Filter::when(|eval| !eval.field::<Entity>(Field::Card).is_none()),
            };
            let filter = matching(node, "stat", args::StatValue::STAT)
                .and(of_its_kind)
                .and(unless_protected(node, Field::Card));
            answer(node, signal.unwrap_or(Signal::ModifyStat), About::Card, filter, "value");
        })
        .shaped(|shape| {
            let built_in =
                BUILT_IN_STATS.iter().position(|&stat| stat == shape.text("stat")).map(Name::from_index);
            if built_in.is_some_and(|stat| stats::signal(stat).is_none()) {
                shape.report(
                    Code::BadValue,
                    "stat",
                    "this is an amount that gets spent, so it has no modifiers",
                    "use Change Stat, or modify its maximum",
                );
            }
        })
}

fn hp_loss() -> Node {
    let decl = NodeDecl::answer(
        "modify_hp_loss",
        "Modify HP Loss",
        "Changes the damage that gets past a unit's block, if any does.",
    )
    .synonyms(&["unblocked", "after block", "buffer"])
    .kind_filter("any")
    .subject("Who takes it.", "The card that deals it, if any.")
    .context("attacker", Field::Target, UNIT, "Who deals it.")
    .advanced();
    modifier(decl, Signal::ModifyHpLoss, About::Unit, |node| of_kind(node, args::Damage::KIND))
}

fn stat_change() -> Node {
    let decl = NodeDecl::answer(
        "modify_reset",
        "Modify Reset",
        "Changes the figure that the rules set a stat to, as when block drops to 0 or energy refills.",
    )
    .synonyms(&["keep block", "retain energy", "carry over"])
    .setting("stat", STAT, "Which stat.")
    .default("block")
    .required()
    .unit("Whose.")
    .advanced()
    .context("before", args::StatReset::BEFORE, Type::Int, "The stat as it stands.");
    modifier(decl, Signal::ModifyChange, About::Unit, |node| matching(node, "stat", args::StatReset::STAT))
}

fn x() -> Node {
    let decl = NodeDecl::answer(
        "modify_x",
        "Modify X",
        "Changes what an X card counts, and not the energy that it spends.",
    )
    .tag_filter()
    .subject("The card's owner.", "The card.");
    modifier(decl, Signal::ModifyX, About::Card, tagged)
}

fn allow_play() -> Node {
    let help = "Lets cards whose cost is Unplayable be played. With `from` or `speed`, it instead lets cards be played \
                from other zones, or as responses.";
    let decl = NodeDecl::answer("allow_play", "Allow Playing", help)
        .synonyms(&["curse", "unplayable", "play from discard", "flash", "as though"])
        .tag_filter()
        .subject("The card's owner.", "The card.")
        .input("cost", Type::Int, "What they then cost. The lowest counts.")
        .setting(
            "from",
            ZONE.list(),
            "The zones that they may be played from, if their player can see them there.",
        )
        .unwired("the hand")
        .setting(
            "speed",
            Type::Int,
            "They may respond as if their Ability had this speed. A card without one cannot.",
        )
        .unwired("their own");
    decl.hearing(Whose::Own)
        .compiled(|node| {
            let filter = tagged(node);
            let zones: Vec<Name> = node.setting_items("from");
            if zones.is_empty() && !node.is_given("speed") {
                return answer(node, Signal::AllowPlay, About::Card, filter, "cost");
            }
            let zones = if zones.is_empty() { vec![HAND] } else { zones };
            let lies_there =
                Filter::when(move |eval| zones.contains(&eval.world().entity(eval.field(Field::Card)).zone));
            let mut trigger = hear(node, Signal::AllowPlay.channel(), About::Card, lies_there.and(filter));
            trigger.value = Input::constant(node.setting("speed"));
            trigger.detail = Allowance::Speed as u32;
            node.listen(trigger);
        })
        .shaped(|shape| {
            let has_zones = shape.set_value("from").is_some_and(|zones| !zones.items().is_empty());
            let widens = has_zones || shape.set_value("speed").is_some();
            if widens && (shape.is_wired("cost") || shape.set_value("cost").is_some()) {
                let message =
                    "`cost` is only for unplayable cards, and does nothing beside `from` or `speed`";
                shape.report(Code::BadValue, "cost", message, "clear it, and add a Modify Cost");
            } else {
                shape.hide_if(widens, "cost");
            }
        })
}

fn trigger_count() -> Node {
    let decl = NodeDecl::answer(
        "modify_trigger_count",
        "Modify Trigger Count",
        "Changes how many times a triggered Ability goes on the chain.",
    )
    .synonyms(&["double", "twice", "silence"])
    .setting("keyword", super::TAG, "Only for abilities with this keyword.")
    .unwired("any")
    .subject(
        "The unit that has the ability, or whose card has.",
        "The card that has it, or that its unit stands for.",
    );
    modifier(decl, Signal::ModifyTriggers, About::Card, |node| {
        matching(node, "keyword", args::TriggerCount::KEYWORD)
    })
}

fn permission(decl: NodeDecl, signal: Signal, about: About, filter: fn(&mut Build<'_>) -> Filter) -> Node {
    let decl = decl
        .synonyms(&["cannot", "prevent", "restrict"])
        .input("reason", Type::Text, "What the player is told.")
        .for_players();
    decl.hearing(Whose::Own).compiled(move |node| {
        let filter = filter(node);
        answer(node, signal, about, filter, "reason");
    })
}

fn forbid_play() -> Node {
    let decl = NodeDecl::answer("forbid_play", "Forbid Playing", "Stops cards from being played.")
        .tag_filter()
        .subject("The card's owner.", "The card.");
    permission(decl, Signal::ForbidPlay, About::Card, |node| {
        match node.setting("tag") {
            Name::NONE => node.content_mut().forbids_any_card = true,
            tag => node.content_mut().forbidden_tags |= bit_of(tag),
        }
        tagged(node)
    })
}

fn forbid_draw() -> Node {
    let decl = NodeDecl::answer("forbid_draw", "Forbid Drawing", "Stops a unit from drawing.")
        .unit("Who would draw.")
        .advanced();
    permission(decl, Signal::ForbidDraw, About::Unit, |_| always())
}

fn forbid_preventing() -> Node {
    NodeDecl::answer("forbid_preventing", "Forbid Preventing", "Makes all Damage to a unit `unstoppable`.")
        .marked(marks::FORBIDS_PREVENTING)
        .marked(marks::FOLLOWS_BLOWS)
        .synonyms(&["cannot be prevented", "ignore shields"])
        .kind_filter("any")
        .unit("Who takes it.")
        .advanced()
        .context("attacker", Field::Target, UNIT, "Who deals it.")
        .advanced()
        .hearing(Whose::Own)
        .compiled(|node: &mut Build<'_>| {
            let filter = of_kind(node, args::Damage::KIND);
            let trigger = hear(node, Signal::ForbidPreventing.channel(), About::Unit, filter);
            node.listen(trigger);
        })
}

fn forbid_target() -> Node {
    let decl = NodeDecl::answer(
        "forbid_target",
        "Forbid Targeting",
        "Stops a unit from being picked as a card's target. In a card, `self` means by this card.",
    )
    .synonyms(&["taunt", "stealth", "hexproof", "cannot be attacked"])
    .tag_filter()
    .category_filter()
    .subject("Who would be picked.", "The card being aimed.")
    .context("player", Field::Target, UNIT, "The unit that aims, such as an attacker, or whose card does.")
    .advanced()
    .setting(
        "with_cards",
        Type::Bool,
        "It also guards the card that a unit stands for, and a player's other cards. In a card, `self` then \
         means this card and its unit.",
    )
    .advanced()
    .context("subject", args::Aiming::SUBJECT, Type::ENTITY, "The unit or card that would be picked.")
    .advanced();
    permission(decl, Signal::ForbidTarget, About::Card, |node| {
        let with_cards = node.setting::<bool>("with_cards");
        node.content_mut().guards_cards |= with_cards;
        let is_asked = Filter::slot(args::Aiming::WITH_CARDS, with_cards);
        is_asked.and(in_category(node, args::Aiming::ABILITY)).and(tagged(node))
    })
}

fn hide_intent() -> Node {
    let decl = NodeDecl::answer("hide_intent", "Hide Intent", "Keeps what a unit intends from the player.")
        .marked(super::marks::HIDES_INTENTS)
        .synonyms(&["unknown intent", "secret move", "blind"])
        .setting("move", MOVE, "Only this move.")
        .unwired("any")
        .unit("Whose intent.")
        .advanced();
    decl.hearing(Whose::Own).compiled(|node| {
        let filter = match node.setting::<Name>("move") {
            Name::NONE => always(),
            wanted => Filter::when(move |eval| {
                eval.world().unit(eval.field(args::UNIT)).is_some_and(|unit| unit.intent == wanted)
            }),
        };
        let trigger = hear(node, Signal::HideIntent.channel(), About::Unit, filter);
        node.listen(trigger);
    })
}

fn show_cards() -> Node {
    let help = "Reveals the cards of a zone, and any that come there, for as long as it applies. Those that were shown stay so until \
                they move or are shuffled.";
    NodeDecl::answer("show_cards", "Show Cards", help)
        .synonyms(&["play with the top card revealed", "hand revealed", "look at any time"])
        .setting("zone", ZONE, "Which zone.")
        .default("deck")
        .required()
        .input("top", Type::Int, "Only so many, from the top.")
        .unwired("all")
        .options::<ShownTo>(
            "to",
            "Who sees them. `own_side` is that of this node, or in the rules, of whoever has the cards.",
        )
        .unit("Whose zone.")
        .advanced()
        .hearing(Whose::Ally)
        .compiled(|node: &mut Build<'_>| {
            node.content_mut().forgo_quiet_moves();
            let filter = matching(node, "zone", args::Shuffle::ZONE);
            let mut trigger = hear(node, Signal::ShowCards.channel(), About::Unit, filter);
            trigger.value = if node.is_given("top") { node.input("top") } else { Input::constant(i64::MAX) };
            trigger.detail = node.option::<ShownTo>("to") as u32;
            node.listen(trigger);
        })
}
