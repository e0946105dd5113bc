//! Modifiers that give or take tags, statuses and abilities for as long as they apply.

use cardwave_runtime::{AsWord, Code, Entity, Field, Name, NodeDecl, Options, Shaper, Type};

use super::by_category::CategoryFilter;
use super::hearing::{
    About, Filter, Hearing, Whose, always, hear, in_category, matching, tagged, unless_protected,
};
use super::{Build, Node, STATUS_NAME, TAG, marks};
use crate::definition::DefinitionKind;
use crate::rules::permissions::Way;
use crate::rules::protection::{Doer, Harm, Protection};
use crate::rules::{Input, grants};
use crate::state::args;
use crate::state::signal::Signal;
use crate::tables::AbilityId;
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![modify_tag(), grant_status(), suppress(), forbid_activate(), protect()]
}

cardwave_runtime::options! {
    enum AppliesTo { Units = "units", Cards = "cards" }
}

/// Adds the settings that say which units or cards a node applies to.
fn to_subjects(decl: NodeDecl) -> NodeDecl {
    decl.options::<AppliesTo>(
        "applies_to",
        "Whether it is for the units that `whose` names, or for their cards.",
    )
    .setting("with_tag", TAG, "Only for those with this tag.")
    .unwired("any")
    .unit("The unit, or the one whose card it is.")
    .advanced()
    .context("card", Field::Card, CARD, "The card, or the one that the unit stands for.")
    .advanced()
    .hearing(Whose::Own)
}

/// With `self` or `bearer` there is only one subject, so its kind need not be said.
fn hide_kind_if_plain(shape: &mut Shaper<'_>) {
    shape.hide_if(matches!(shape.text("whose"), "self" | "bearer"), "applies_to");
}

fn of_its_kind(node: &Build<'_>) -> Filter {
    let wants_units = node.option::<AppliesTo>("applies_to") == AppliesTo::Units;
    Filter::when(move |eval| {
        (eval.field::<Entity>(args::Grant::SUBJECT) == eval.field(args::UNIT)) == wants_units
    })
}

fn subjects(node: &mut Build<'_>) -> Filter {
    let is_its_own = |own: fn(&crate::state::BattleState, Entity) -> Entity| {
        Filter::when(move |eval| {
            let state = eval.world();
            let own = own(state, state.anchor(eval.field(Field::Host)));
            own == eval.field(args::Grant::SUBJECT) || own == eval.field(Field::Card)
        })
    };
    let which = match node.option("whose") {
        Whose::Own => is_its_own(|_, anchor| anchor),
        Whose::Bearer => is_its_own(|state, anchor| state.bearer_of(anchor)),
        _ => of_its_kind(node),
    };
    match node.setting::<Name>("with_tag") {
        Name::NONE => which,
        tag => {
            which.and(Filter::when(move |eval| grants::has_tag(eval, eval.field(args::Grant::SUBJECT), tag)))
        }
    }
}

/// The subjects, less any that is protected from the node.
fn reached(node: &mut Build<'_>) -> Filter {
    subjects(node).and(unless_protected(node, args::Grant::SUBJECT))
}

fn modify_tag() -> Node {
    let decl = NodeDecl::answer(
        "modify_tag",
        "Modify Tag",
        "Gives a tag, or takes it away, for as long as it applies. The highest priority \
             decides, then the newest.",
    )
    .marked(marks::GIVES_NAMES)
    .synonyms(&["keyword", "counts as", "grant", "loses", "type"])
    .setting("tag", TAG, "Which tag.")
    .required()
    .input("has", Type::Bool, "Whether they have it.")
    .default(true);
    to_subjects(decl)
        .compiled(|node: &mut Build<'_>| {
            let tag = node.setting("tag");
            node.content_mut().modified_tags.insert(tag);
            let filter = matching(node, "tag", args::Grant::TAG).and(reached(node));
            let mut trigger = hear(node, Signal::ModifyTag.channel(), About::Card, filter);
            trigger.value = node.input("has");
            node.listen(trigger);
        })
        .shaped(hide_kind_if_plain)
}

fn grant_status() -> Node {
    let decl = NodeDecl::answer(
        "grant_status",
        "Grant Status",
        "Gives a status, with all its abilities, for as long as it applies. Until then it \
             cannot be removed or decay.",
    )
    .synonyms(&["aura", "gains ability", "have", "lord"])
    .setting("status", STATUS_NAME, "Which status.")
    .required()
    .input("stacks", Type::Int, "How many.")
    .default(1);
    to_subjects(decl).compiled(|node: &mut Build<'_>| {
        let status = node.setting("status");
        node.content_mut().grants_to_cards |= node.option::<AppliesTo>("applies_to") == AppliesTo::Cards;
        // A unit and its card must not both get it, or its triggers would fire twice.
        let filter = of_its_kind(node).and(reached(node));
        let mut trigger = hear(node, Signal::GrantStatus.channel(), About::Card, filter);
        trigger.detail = node.content().status_named(status).index() as u32;
        trigger.value = node.input("stacks");
        node.listen(trigger);
    })
}

fn suppress() -> Node {
    let decl = NodeDecl::answer(
        "suppress",
        "Suppress Abilities",
        "Switches off the triggers, modifiers and activated abilities in the graph of a unit or card, \
         for as long as it applies.",
    )
    .marked(marks::SUPPRESSES)
    .synonyms(&["silence", "loses all abilities", "negate effects", "blank"])
    .setting("status_tag", TAG, "Also switches off the statuses on it that have this tag.")
    .unwired("no status")
    .setting("spares_later", Type::Bool, "Statuses that come after this one keep their abilities.")
    .advanced()
    .setting(
        "can_activate",
        Type::Bool,
        "Its Abilities still go on the chain and are paid for, and are negated as they resolve.",
    )
    .advanced()
    .setting(
        "at_activation",
        Type::Bool,
        "With `can_activate`: they are negated as they are activated, so leaving does not help.",
    )
    .advanced();
    to_subjects(decl)
        .compiled(|node: &mut Build<'_>| {
            let status_tag = node.setting::<Name>("status_tag");
            let spares_later = node.setting::<bool>("spares_later");
            let reaches_asker = Filter::when(move |eval| {
                let asker: Entity = eval.field(args::Suppression::ASKER);
                let state = eval.world();
                let is_spared =
                    spares_later && state.modifier_date(asker) > state.modifier_date(eval.field(Field::Host));
                eval.world().entity(asker).kind != DefinitionKind::Status
                    || (!status_tag.is_none()
                        && !is_spared
                        && eval.world().has_tag(eval.content(), asker, status_tag))
            });
            let is_status = node.content().info(node.graph()).kind == DefinitionKind::Status;
            let asked =
                if is_status { always() } else { Filter::slot(args::Suppression::BY_STATUSES_ONLY, false) };
            let filter = asked.and(reaches_asker).and(reached(node));
            let mut trigger = hear(node, Signal::Suppress.channel(), About::Card, filter);
            trigger.value = Input::constant(node.setting::<bool>("can_activate").to_word());
            trigger.detail = node.setting::<bool>("at_activation").into();
            node.listen(trigger);
        })
        .shaped(hide_kind_if_plain)
}

fn protect() -> Node {
    let decl = NodeDecl::answer(
        "protect",
        "Protect",
        "Makes actions, or modifiers, pass over a unit or card. It can still be targeted.",
    )
    .marked(marks::PROTECTS)
    .synonyms(&[
        "indestructible",
        "cannot be destroyed",
        "unaffected",
        "immune",
        "does not untap",
        "cannot be moved",
    ])
    .options::<Harm>("from", "What cannot be done to it. Lethal damage is not `destroy`. For a player, `summoning` means that nothing is summoned for them. `sacrifice` is a Cost: Destroy, which `anything` leaves out.")
    .setting("tag", TAG, "Only this tag cannot be gained or lost.")
    .unwired("any")
    .setting("to", super::ZONE, "Only Move Cards to this zone, or a cost that `must_arrive` there.")
    .unwired("any")
    .options::<Doer>("by", "By what. `other_effect` is any effect but its own.")
    .context(
        "effect",
        args::Threat::EFFECT,
        Type::ENTITY,
        "The card or unit that would do it; none for the rules.",
    )
    .advanced()
    .context("player", Field::Target, UNIT, "The player who would do it.")
    .advanced();
    let decl = CategoryFilter::declare(decl, "Only from an Ability with one of these.");
    to_subjects(decl)
        .compiled(|node: &mut Build<'_>| {
            let filter = subjects(node).and(in_category(node, args::Threat::ABILITY));
            let mut trigger = hear(node, Signal::Protect.channel(), About::Card, filter);
            trigger.detail = Protection { from: node.option("from"), by: node.option("by") }.detail();
            let which = if node.is_given("to") { "to" } else { "tag" };
            trigger.value = Input::constant(node.setting::<Name>(which).to_word());
            node.listen(trigger);
        })
        .shaped(|shape| {
            hide_kind_if_plain(shape);
            let is_about_moves = shape.text("from") == "moves";
            if !is_about_moves && shape.set_value("to").is_some() {
                shape.report(Code::BadValue, "to", "`to` is only for `moves`", "clear it");
            } else {
                shape.hide_if(!is_about_moves, "to");
            }
            let is_about_tags = matches!(shape.text("from"), "gaining_tag" | "losing_tag");
            if !is_about_tags && shape.set_value("tag").is_some() {
                let message = "`tag` is only for `gaining_tag` and `losing_tag`";
                shape.report(
                    Code::BadValue,
                    "tag",
                    message,
                    "clear it, or use `with_tag` for whom it protects",
                );
            } else {
                shape.hide_if(!is_about_tags, "tag");
            }
        })
}

fn forbid_activate() -> Node {
    NodeDecl::answer("forbid_activate", "Forbid Activating", "Stops Abilities from going on a chain.")
        .synonyms(&["cannot attack", "cannot activate", "lock", "freeze"])
        .one_of(
            "way",
            &["played_or_activated", "played", "activated", "triggered", "any"],
            "Only abilities that are started in this way.",
        )
        .category_filter()
        .setting("up_to_speed", Type::Int, "Only abilities of this speed or less.")
        .unwired("any")
        .advanced()
        .tag_filter()
        .unit("The unit that has the ability, or whose card has.")
        .advanced()
        .context("card", Field::Card, CARD, "The card that has it, or that its unit stands for.")
        .advanced()
        .input("reason", Type::Text, "What the player is told.")
        .for_players()
        .hearing(Whose::Own)
        .compiled(|node: &mut Build<'_>| {
            let way = node.literal("way").map(|way| way.plain()).unwrap_or_default();
            let in_that_way = match Way::parse(&way) {
                Some(way) => Filter::slot(args::Attempt::WAY, way as i64),
                None if way == "any" => always(),
                None => Filter::when(|eval| eval.field::<i64>(args::Attempt::WAY) != Way::Triggered as i64),
            };
            let filter = in_that_way
                .and(is_slow_enough(node))
                .and(in_category(node, args::Attempt::ABILITY))
                .and(tagged(node))
                .and(unless_protected(node, Field::Card));
            let mut trigger = hear(node, Signal::ForbidActivate.channel(), About::Card, filter);
            trigger.value = node.input("reason");
            node.listen(trigger);
        })
}

fn is_slow_enough(node: &mut Build<'_>) -> Filter {
    if !node.is_given("up_to_speed") {
        return always();
    }
    let most = node.setting::<i64>("up_to_speed");
    Filter::when(move |eval| {
        let ability = u32::try_from(eval.field::<i64>(args::Attempt::ABILITY)).ok();
        ability.is_some_and(|ability| eval.content().ability(AbilityId(ability)).speed <= most)
    })
}
