//! The settings that triggers, replacements, modifiers and permissions share: whose, when and where.

use cardwave_runtime::{AsWord, Channel, Entity, Field, Name, NodeDecl, Options, Reach, Trigger, Type, Word};

use super::by_category::CategoryFilter;
use super::wiring::Wiring;
use super::{Build, TAG, ZONE, marks, secrecy};
use crate::definition::DefinitionKind;
use crate::rules::{Eval, Input, grants, protection};
use crate::state::signal::Signal;
use crate::state::{BattleState, DamageKind, args};
use crate::tables::{AbilityId, names};

cardwave_runtime::options! {
    pub(super) enum Whose {
        Own = "self",
        Owner = "owner",
        Ally = "ally",
        OtherAlly = "other_ally",
        Enemy = "enemy",
        Anyone = "anyone",
        Bearer = "bearer",
    }
}

/// Whether an event is about a card as well as a unit, so that a card's `self` can mean that card alone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum About {
    Unit,
    Card,
}

pub(super) trait Hearing {
    fn unit(self, help: &'static str) -> Self;
    fn tag_filter(self) -> Self;
    fn category_filter(self) -> Self;
    fn kind_filter(self, default: &'static str) -> Self;
    fn hearing(self, whose: Whose) -> Self;
}

impl Hearing for NodeDecl {
    fn unit(self, help: &'static str) -> Self {
        self.context("unit", args::UNIT, names::UNIT, help)
    }

    fn tag_filter(self) -> Self {
        self.setting("tag", TAG, "Only for cards with this tag.").unwired("any")
    }

    fn category_filter(self) -> Self {
        let categories = || Type::name(names::CATEGORY).list();
        self.setting("categories", categories(), "Only for Abilities with one of these categories.")
            .unwired("any")
            .setting("except", categories(), "But not for those with one of these.")
            .unwired("none")
            .advanced()
    }

    fn kind_filter(self, default: &'static str) -> Self {
        self.one_of("kind", &["any", "attack", "plain", "hp_loss"], "Only for this kind of damage.")
            .default(default)
    }

    fn hearing(self, whose: Whose) -> Self {
        self.options::<Whose>(
            "whose",
            "Whose it must be. `self` is this unit or card, or what this status is on; \
             `owner` is the unit behind it; `bearer` is what this card is attached to.",
        )
        .default(whose.name())
        .input("when", Type::Bool, "A further condition.")
        .default(true)
        .advanced()
        .setting("active_in", ZONE.list(), "For a card, or a status on one: the zones in which this applies.")
        .unwired("any zone")
        .advanced()
        .setting(
            "priority",
            Type::Int,
            "Higher goes first. In a tie, the older entity does, or the replacement that a player picks.",
        )
        .advanced()
        .setting("always_on", Type::Bool, "Suppress Abilities does not switch this node off.")
        .advanced()
    }
}

/// Compiles the settings that `hearing` declared, with the node's own `filter`.
pub(super) fn hear(
    node: &mut Build<'_>,
    channel: Channel,
    about: About,
    filter: Filter,
) -> Trigger<BattleState> {
    let whose = node.option("whose");
    let reach = match whose {
        Whose::Own if about == About::Card => Reach::Anchor,
        Whose::Own | Whose::Owner => Reach::Owner,
        _ => Reach::Everyone,
    };
    let zones: Vec<Name> = node.setting_items("active_in");
    let heard = secrecy::Heard {
        channel,
        zone: filter.topic.map(Name::from_word),
        is_own: matches!(whose, Whose::Own | Whose::Owner | Whose::Ally | Whose::OtherAlly),
        is_about_itself: reach == Reach::Anchor,
        active_in: &zones,
    };
    secrecy::mark_trigger(node, &heard);
    let in_zone = match zones.is_empty() {
        true => Input::constant(true),
        false if channel == Signal::BeforeMove.channel() => Input::computed(move |eval| {
            let zone = zone_for_replacing(eval);
            zone.is_none() || zones.contains(&zone)
        }),
        false => Input::computed(move |eval| {
            let zone = zone_for_hearing(eval);
            zone.is_none() || zones.contains(&zone)
        }),
    };
    let mut trigger = Trigger::new(channel, reach);
    trigger.topic = filter.topic;
    let rest = filter.rest.and(in_zone).and(is_switched_on(node)).and(node.input("when"));
    trigger.when = if_concerned(whose, filter.tag, rest);
    trigger.priority = node.setting("priority");
    trigger
}

/// Puts the two commonest conditions before the rest, with no call of their own. Auras test them after every action.
fn if_concerned(whose: Whose, tag: Name, rest: Input<bool>) -> Input<bool> {
    let rest = match tag {
        Name::NONE => rest,
        _ => Input::computed(move |eval| {
            grants::has_tag(eval, eval.field(Field::Card), tag) && eval.get(&rest)
        }),
    };
    match whose {
        Whose::Own | Whose::Owner | Whose::Anyone => rest,
        Whose::Ally | Whose::OtherAlly | Whose::Enemy => Input::computed(move |eval| {
            let owner: Entity = eval.field(Field::Source);
            let unit: Entity = eval.field(args::UNIT);
            let together = eval.world().side(owner) == eval.world().side(unit);
            together != (whose == Whose::Enemy)
                && !(whose == Whose::OtherAlly && owner == unit)
                && eval.get(&rest)
        }),
        Whose::Bearer => Input::computed(move |eval| {
            let state = eval.world();
            let bearer = state.bearer_of(state.anchor(eval.field(Field::Host)));
            let is_about_it = bearer == eval.field(args::UNIT) || bearer == eval.field(Field::Card);
            !bearer.is_none() && is_about_it && eval.get(&rest)
        }),
    }
}

/// Where the listening card lies. Among cards that move together, each hears of the others from where it was.
fn zone_for_hearing(eval: &Eval<'_>) -> Name {
    let state = eval.world();
    let card = state.anchor(eval.field(Field::Host));
    match state.origins.binary_search_by_key(&card, |origin| origin.0) {
        Ok(place) if card != eval.field(Field::Card) => state.origins[place].1,
        _ => state.entity(card).zone,
    }
}

/// The same while those cards are still on their way.
fn zone_for_replacing(eval: &mut Eval<'_>) -> Name {
    let state = eval.world();
    let card = state.anchor(eval.field(Field::Host));
    eval.charge(state.unannounced.len() as u64);
    let moved = state.unannounced.iter().find(|moved| moved.card == card);
    moved.map_or(state.entity(card).zone, |moved| moved.from)
}

/// False for an entry with no such setting, such as On Play.
pub(super) fn is_always_on(node: &mut Build<'_>) -> bool {
    node.is_given("always_on") && node.setting("always_on")
}

/// Holds unless the graph is suppressed. It costs nothing in a project where none can be.
fn is_switched_on(node: &mut Build<'_>) -> Input<bool> {
    let kind = node.content().info(node.graph()).kind;
    // So that two cannot switch each other off, only a status can silence one that suppresses.
    let by_statuses_only = node.is_marked(marks::SUPPRESSES);
    let can_be_suppressed = match kind {
        DefinitionKind::Card | DefinitionKind::Unit => true,
        DefinitionKind::Status => !by_statuses_only,
        _ => false,
    };
    if !node.content().suppresses || !can_be_suppressed || is_always_on(node) {
        return Input::constant(true);
    }
    let wiring = Wiring::new(node.source_graph());
    if wiring.next(node.node_id(), "out").is_some_and(|next| wiring.is_marked(next, marks::ABILITY)) {
        return Input::computed(|eval| !grants::is_locked(eval, eval.field(Field::Host)));
    }
    Input::computed(move |eval| !grants::is_suppressed(eval, eval.field(Field::Host), by_statuses_only))
}

/// A node's own conditions on its event.
pub(super) struct Filter {
    pub(super) topic: Option<Word>,
    /// What its card must have, or none.
    tag: Name,
    rest: Input<bool>,
}

impl Filter {
    pub(super) fn slot(field: Field, wanted: impl AsWord) -> Self {
        match (field, wanted.to_word()) {
            (Field::TOPIC, topic) => Self { topic: Some(topic), ..always() },
            (_, wanted) => Self::when(move |eval| eval.field::<Word>(field) == wanted),
        }
    }

    pub(super) fn when(holds: impl Fn(&mut Eval<'_>) -> bool + Send + Sync + 'static) -> Self {
        Self { rest: Input::computed(holds), ..always() }
    }

    /// At most one of the two has a topic, and at most one a tag.
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            topic: self.topic.or(other.topic),
            tag: self.tag.max(other.tag),
            rest: self.rest.and(other.rest),
        }
    }
}

pub(super) fn always() -> Filter {
    Filter { topic: None, tag: Name::NONE, rest: Input::constant(true) }
}

/// Holds if a name setting is empty, or is what the event has in `field`.
pub(super) fn matching(node: &mut Build<'_>, port: &str, field: Field) -> Filter {
    match node.setting::<Name>(port) {
        Name::NONE => always(),
        wanted => Filter::slot(field, wanted),
    }
}

pub(super) fn tagged(node: &mut Build<'_>) -> Filter {
    Filter { tag: node.setting("tag"), ..always() }
}

pub(super) fn of_kind(node: &Build<'_>, field: Field) -> Filter {
    node.literal("kind")
        .and_then(|kind| DamageKind::parse(kind.as_text()?))
        .map_or_else(always, |kind| Filter::slot(field, kind.to_word()))
}

/// Compiles what `category_filter` declared. `field` holds the ability, or -1 for an effect that has none.
pub(super) fn in_category(node: &mut Build<'_>, field: Field) -> Filter {
    let filter = CategoryFilter::new(node);
    if filter.admits_all() {
        return always();
    }
    Filter::when(move |eval| {
        let ability = u32::try_from(eval.field::<i64>(field)).ok().map(AbilityId);
        filter.admits(eval.content(), ability)
    })
}

/// Holds unless the unit or card in `subject` is protected from this modifier. If there is none, the unit is meant.
pub(super) fn unless_protected(node: &Build<'_>, subject: Field) -> Filter {
    if !node.content().protects {
        return always();
    }
    let suppresses = node.is_marked(marks::SUPPRESSES);
    Filter::when(move |eval| {
        let subject: Entity = eval.field(subject);
        let subject = if subject.is_none() { eval.field(args::UNIT) } else { subject };
        protection::allows_modifying(eval, subject, suppresses)
    })
}
