//! The Event Info node.

use cardwave_runtime::{Category, Field, NodeDecl, Options, Type};

use super::by_category::CategoryFilter;
use super::{Build, Node, marks};
use crate::rules::abilities::causes;
use crate::rules::{Input, pending, renewal};
use crate::state::{Reason, args};
use crate::tables::names::{CARD, UNIT};

pub(super) fn node() -> Node {
    let decl = NodeDecl::value(
        "event_info",
        "Event Info",
        "What the event that began this run was about, and why it happened.",
    )
    .marked(marks::READS_EVENT)
    .category(Category::Abilities)
    .synonyms(&["reason", "cause", "by an effect", "by battle"])
    .options::<Reason>("reason", "What to ask about.");
    CategoryFilter::declare(
        decl,
        "For `has_category`: the Ability whose cost or operation did it has one of these.",
    )
    .output("has_reason", Type::Bool, "Whether the event had that reason.")
    .output(
        "has_category",
        Type::Bool,
        "Whether that holds, as for \"by a special summon\" or \"used as material\".",
    )
    .advanced()
    .output("player", UNIT, "The player whose event it is.")
    .output("group", Type::ENTITY.list(), "Every card or unit that the same action did this to, so far.")
    .output("value", Type::Int, "Its amount, if it has one.")
    .output("is_first", Type::Bool, "Whether it is the first of that group, as for \"when one or more\".")
    .advanced()
    .output("is_first_for_it", Type::Bool, "Whether it is the first of that group about this unit or card, which one action can hit twice.")
    .advanced()
    .output("total", Type::Int, "The amounts of this action's events about this unit or card, added up. For On Damage Dealt and On Attacked, a blow counts in full. Read it in the run, since `when` comes too early.")
    .advanced()
    .output("reason_effect", Type::ENTITY, "The card or unit that caused it; none for the rules.")
    .output("reason_player", UNIT, "The player who caused it; for the rules, the one whose turn it is.")
    .output(
        "was_destroyed",
        Type::Bool,
        "Whether its card moves because that was destroyed, or its unit died.",
    )
    .advanced()
    .output(
        "former_card",
        CARD,
        "For a card that has left `field`, even as its own cost: it as it was there, with its own stats, tags, \
         stacks and variables.",
    )
    .advanced()
    .output(
        "threatened",
        Type::ENTITY.list(),
        "In a replacement: all that the same action is about to reach. Draw offers one card at a time.",
    )
    .advanced()
    .output("reason_text", Type::Text, "The reason in a word.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        node.content_mut().keeps_causes = true;
        let wanted = node.option::<Reason>("reason");
        node.value("has_reason", move |eval| causes::cause(eval).is_some_and(|cause| cause.reason == wanted));
        let categories = CategoryFilter::new(node);
        node.value("has_category", move |eval| {
            causes::cause(eval).is_some_and(|cause| categories.admits(eval.content(), cause.ability))
        });
        node.value("player", |eval| eval.world().controller_of(eval.field(args::UNIT)));
        node.value("was_destroyed", |eval| causes::cause(eval).is_some_and(|cause| cause.is_destruction));
        let id = node.node_id();
        let wires = &node.source_graph().wires;
        let is_read = |port: &str| wires.iter().any(|wire| wire.from.node == id && wire.from.port == port);
        node.content_mut().keeps_former_cards |= is_read("former_card");
        node.content_mut().totals_events |= is_read("total");
        node.value("total", causes::total);
        node.value("is_first_for_it", causes::is_first_for_subject);
        node.value("former_card", |eval| {
            let former = causes::cause(eval).map(|cause| cause.former).filter(|former| !former.is_none());
            let card = eval.field(Field::Card);
            former.or_else(|| renewal::before_paying(eval, card)).unwrap_or(card)
        });
        node.value("threatened", pending::threatened);
        node.value("group", causes::group);
        node.value("is_first", causes::is_first);
        node.forward("value", Input::<i64>::context(args::ANY_AMOUNT));
        node.value("reason_effect", |eval| causes::cause(eval).map(|cause| cause.effect).unwrap_or_default());
        node.value("reason_player", |eval| causes::cause(eval).map(|cause| cause.player).unwrap_or_default());
        node.value("reason_text", |eval| {
            eval.text_of(causes::cause(eval).map_or("", |cause| cause.reason.name()))
        });
    })
}
