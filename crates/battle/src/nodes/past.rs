//! The Past Events node.

use cardwave_runtime::{Code, Entity, List, Name, NodeDecl, Options, Shaper, Type};

use super::by_category::CategoryFilter;
use super::lookups::by_tags;
use super::{Build, Node, ZONE, marks, secrecy};
use crate::definition::DefinitionKind;
use crate::rules::abilities::links;
use crate::rules::past::Topic;
use crate::rules::{Eval, Input, grants};
use crate::state::{Deed, PastEvent, Reason, Side};
use crate::tables::names::{CARD, UNIT};

cardwave_runtime::options! { enum Whose { Own = "own", Enemy = "enemy", Anyone = "anyone" } }
impl Whose {
    fn covers(self, side: Side, own: Side) -> bool {
        self == Self::Anyone || (side == own) == (self == Self::Own)
    }
}

cardwave_runtime::options! { enum Span { Turn = "turn", Battle = "battle" } }

pub(super) fn node() -> Node {
    let decl = NodeDecl::value(
        "past_events",
        "Past Events",
        "The units or cards that something has happened to, oldest first and once for each time. A card that is \
         made later still knows.",
    )
    .marked(marks::FOLLOWS_BLOWS)
    .synonyms(&["died this turn", "played this game", "last turn", "has attacked", "graveyard", "so far", "history"])
    .options::<Topic>("event", "What happened. `left` includes dying, `played` is by a player, `activated` is any Ability, and `damaged` leaves out `hp_loss`.")
    .setting("from", ZONE, "Only moves from this zone.")
    .unwired("any")
    .setting("to", ZONE, "Only moves to this zone.")
    .unwired("any")
    .options::<Whose>("whose", "The side that the unit or card was on at the time.")
    .options::<Whose>("by", "The side that made it happen.")
    .default("anyone")
    .advanced()
    .one_of("reason", &["any", "effect", "cost", "battle", "rule"], "Why it happened, as Event Info has it.")
    .advanced()
    .options::<Span>("span", "In one turn, or in the whole battle.")
    .input("turns_ago", Type::Int, "Which turn: 0 is this one, and 1 the one before, whoever's it was.")
    .advanced()
    .input("of", Type::ENTITY, "Only this unit or card, whatever its side. A unit and its card count as one.")
    .unwired("any")
    .advanced()
    .input("caused_by", Type::ENTITY, "Only what this unit or card did: its damage, its fights, its aim or its effects.")
    .unwired("any")
    .advanced();
    let decl = CategoryFilter::declare(
        decl,
        "Only if the Ability that was activated, or that did it, has one of these, such as `attack`.",
    );
    by_tags(decl, true)
        .output("count", Type::Int, "How many times it happened.")
        .output("any", Type::Bool, "Whether it happened at all.")
        .output("units", UNIT.list(), "The units. Those that have gone read as they last were.")
        .output("cards", CARD.list(), "The cards, or those that the units stood for.")
        .compiled(compile)
        .shaped(shape)
}

fn shape(shape: &mut Shaper<'_>) {
    let needs = [("from", "event", "moved"), ("to", "event", "moved"), ("turns_ago", "span", "turn")];
    for (port, setting, needed) in needs {
        let applies = shape.text(setting) == needed;
        if !applies && (shape.is_wired(port) || shape.set_value(port).is_some()) {
            let message = format!("this has no effect unless `{setting}` is `{needed}`");
            shape.report(Code::BadValue, port, &message, "clear it");
        } else {
            shape.hide_if(!applies, port);
        }
    }
}

struct Query {
    topic: Topic,
    from: Name,
    to: Name,
    categories: CategoryFilter,
    caused_by: Option<Input<Entity>>,
    whose: Whose,
    by: Whose,
    reason: Option<Reason>,
    /// `None` for the whole battle.
    turns_ago: Option<Input<i64>>,
    of: Option<Input<Entity>>,
    tag: Name,
    without_tag: Name,
}

fn compile(node: &mut Build<'_>) {
    let topic = node.option("event");
    let by = node.option("by");
    let reason = node.literal("reason").and_then(|reason| Reason::parse(reason.as_text()?));
    let categories = CategoryFilter::new(node);
    let caused_by = node.is_given("caused_by").then(|| node.input("caused_by"));
    let rulebook = node.content_mut();
    // A death that is settled later must still know what brought the unit down.
    rulebook.keeps_causes |=
        by != Whose::Anyone || reason.is_some() || caused_by.is_some() || !categories.admits_all();
    if !rulebook.recall.topics.contains(&topic) {
        rulebook.recall.topics.push(topic);
    }
    if matches!(topic, Topic::Moved | Topic::Drawn) {
        rulebook.forgo_quiet_moves();
        secrecy::mark_zone_outputs(node, &["count", "any", "cards"], None, "of");
    } else if topic == Topic::Targeted {
        secrecy::mark_zone_outputs(node, &["count", "any", "cards"], None, "of");
    } else if node.is_given("tag") || node.is_given("without_tag") || !categories.admits_all() {
        secrecy::mark_open_outputs(node, &["count", "any", "cards"]);
    } else {
        secrecy::mark_open_outputs(node, &["cards"]);
    }
    let query = Query {
        topic,
        from: node.setting("from"),
        to: node.setting("to"),
        categories,
        caused_by,
        whose: node.option("whose"),
        by,
        reason,
        turns_ago: (node.option::<Span>("span") == Span::Turn).then(|| node.input("turns_ago")),
        of: node.is_given("of").then(|| node.input("of")),
        tag: node.setting("tag"),
        without_tag: node.setting("without_tag"),
    };
    let subjects = Input::computed(move |eval| query.subjects(eval));
    node.forward("count", subjects.clone().map(|all: List| all.len() as i64));
    node.forward("any", subjects.clone().map(|all: List| !all.is_empty()));
    let for_units = subjects.clone();
    node.value("units", move |eval| {
        let all = eval.get(&for_units);
        eval.filter(all, |eval, it| eval.world().entity(it).kind == DefinitionKind::Unit)
    });
    node.value("cards", move |eval| {
        let all = eval.get(&subjects);
        let start = eval.start_list();
        for place in 0..all.len() {
            let card = eval.world().context_of(eval.item(all, place)).card;
            if !card.is_none() {
                eval.push(card);
            }
        }
        eval.finish_list(start)
    });
}

impl Query {
    fn subjects(&self, eval: &mut Eval<'_>) -> List {
        let state = eval.world();
        let own = links::own_side(eval);
        let turn = self.turns_ago.as_ref().map(|ago| state.turn.number.saturating_sub(eval.get(ago)));
        let of = self.of.as_ref().map(|of| eval.get(of));
        let is_about_them = |event: &PastEvent| match of {
            Some(of) => state.are_one(of, event.subject),
            None => self.whose.covers(event.side, own),
        };
        let doer = self.caused_by.as_ref().map(|doer| eval.get(doer));
        let rulebook = eval.content();
        let has_cause = |event: &PastEvent| {
            self.by.covers(event.by, own)
                && self.reason.is_none_or(|reason| reason == event.reason)
                && doer.is_none_or(|doer| state.are_one(doer, event.doer))
                && self.categories.admits(rulebook, event.ability)
        };
        // Turns only go up, so those before the one that is wanted need not be looked at.
        let first = turn.map_or(0, |turn| state.past.partition_point(|event| event.turn < turn));
        if !eval.charge((state.past.len() - first) as u64) {
            return List::default();
        }
        let found = state.past.range(first..).filter(|event| {
            turn.is_none_or(|turn| event.turn == turn)
                && self.is_about(event.deed)
                && is_about_them(event)
                && has_cause(event)
        });
        let subjects = eval.list_of(found.map(|event| event.subject));
        eval.filter(subjects, |eval, subject| {
            (self.tag.is_none() || grants::has_tag(eval, subject, self.tag))
                && (self.without_tag.is_none() || !grants::has_tag(eval, subject, self.without_tag))
        })
    }

    fn is_about(&self, deed: Deed) -> bool {
        let fits = |wanted: Name, zone| wanted.is_none() || wanted == zone;
        self.topic.covers(deed)
            && match deed {
                Deed::Moved { from, to } => fits(self.from, from) && fits(self.to, to),
                _ => true,
            }
    }
}
