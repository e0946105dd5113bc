//! Value nodes that list what is in the battle.

use cardwave_runtime::{Category, Class, Entity, Field, List, Name, NodeDecl, Type};

use super::subjects::Line;
use super::{Build, CARD_NAME, Node, STATUS_NAME, TAG, ZONE, marks, secrecy};
use crate::definition::DefinitionKind;
use crate::rules::abilities::links;
use crate::rules::statuses::{self, Polarity};
use crate::rules::{Eval, Input, Wave, grants};
use crate::state::signal::Signal;
use crate::state::{BattleState, Side};
use crate::tables::Tables;
use crate::tables::names::{CARD, SHARED_BIT, STATUS, UNIT, bit_of};

pub(super) fn all() -> Vec<Node> {
    vec![
        cards_in(),
        units(),
        statuses_on(),
        with_tag(),
        tags(),
        numbered_card(),
        units_and_cards(),
        super::past::node(),
    ]
}

pub(super) fn by_tags(decl: NodeDecl, rarely: bool) -> NodeDecl {
    let mark = |decl: NodeDecl| if rarely { decl.advanced() } else { decl };
    let decl = mark(decl.setting("tag", TAG, "Only those with this tag.").unwired("any"));
    mark(decl.setting("without_tag", TAG, "Only those without this tag.").unwired("no such limit"))
}

/// The settings that `by_tags` declared.
#[derive(Clone, Copy)]
struct Tags {
    with: Name,
    without: Name,
    /// Unless either tag shares its bit with others.
    bits: Option<BitTest>,
}

/// Both settings as one test on a definition's tag bits.
#[derive(Clone, Copy)]
pub(super) struct BitTest {
    mask: u64,
    wanted: u64,
}

impl BitTest {
    /// `None` if the node's settings cannot be tested so.
    pub(super) fn of(node: &mut Build<'_>) -> Option<Self> {
        let tags = Tags::of(node);
        let admits_all = tags.with.is_none() && tags.without.is_none();
        if admits_all { Some(Self { mask: 0, wanted: 0 }) } else { tags.bits }
    }

    /// How many cards pass. `None` if any one's tags may not be as printed.
    #[inline(always)]
    pub(super) fn count(self, wave: &Wave<'_>, cards: &[Entity]) -> Option<usize> {
        let state = wave.world();
        if self.mask == 0 {
            return Some(cards.len());
        }
        if !state.overrides.is_empty() || wave.is_heard(Signal::ModifyTag.channel()) {
            return None;
        }
        if state.turn.card_tags & self.mask != 0 {
            return Some(self.count_one_by_one(state, wave.content(), cards));
        }
        // No card in this battle has either tag.
        let count = if self.wanted == 0 { cards.len() } else { 0 };
        debug_assert_eq!(count, self.count_one_by_one(state, wave.content(), cards));
        Some(count)
    }

    #[inline(never)]
    fn count_one_by_one(self, state: &BattleState, tables: &Tables, cards: &[Entity]) -> usize {
        cards.iter().filter(|&&card| self.admits(state, tables, card)).count()
    }

    #[inline(always)]
    fn admits(self, state: &BattleState, tables: &Tables, entity: Entity) -> bool {
        tables.info(state.entity(entity).graph).tag_bits & self.mask == self.wanted
    }
}

impl Tags {
    fn of(node: &mut Build<'_>) -> Self {
        let with: Name = node.setting("tag");
        let without: Name = node.setting("without_tag");
        let bit = |tag: Name| if tag.is_none() { 0 } else { bit_of(tag) };
        let test = BitTest { mask: bit(with) | bit(without), wanted: bit(with) };
        Self { with, without, bits: (with != without && test.mask & SHARED_BIT == 0).then_some(test) }
    }

    fn admit(self, eval: &mut Eval<'_>, entity: Entity) -> bool {
        (self.with.is_none() || grants::has_tag(eval, entity, self.with))
            && (self.without.is_none() || !grants::has_tag(eval, entity, self.without))
    }

    /// The same, while nothing modifies a tag.
    #[inline(always)]
    fn admit_unmodified(self, state: &BattleState, tables: &Tables, entity: Entity) -> bool {
        (self.with.is_none() || state.has_tag(tables, entity, self.with))
            && (self.without.is_none() || !state.has_tag(tables, entity, self.without))
    }

    /// Adds those that pass to the list being built.
    #[inline(always)]
    fn gather(self, eval: &mut Eval<'_>, entities: &[Entity]) {
        if self.with.is_none() && self.without.is_none() {
            for &entity in entities {
                eval.push(entity);
            }
            return;
        }
        let state = eval.world();
        let tables = eval.content();
        let is_modified = eval.is_heard(Signal::ModifyTag.channel());
        if let Some(bits) = self.bits.filter(|_| state.overrides.is_empty() && !is_modified) {
            for &entity in entities {
                if bits.admits(state, tables, entity) {
                    eval.push(entity);
                }
            }
            return;
        }
        if !is_modified {
            for &entity in entities {
                if self.admit_unmodified(state, tables, entity) {
                    eval.push(entity);
                }
            }
            return;
        }
        for &entity in entities {
            if eval.dropping_lists(|eval| self.admit(eval, entity)) {
                eval.push(entity);
            }
        }
    }
}

fn cards_in() -> Node {
    let decl = NodeDecl::value("cards_in", "Cards In", "The cards in a zone, top first.")
        .marked(marks::LISTS_ZONE)
        .synonyms(&["hand", "deck", "discard pile", "zone"])
        .input("zone", ZONE, "Which zone.")
        .default("hand")
        .input("of", UNIT.list(), "Whose.")
        .unwired("the source")
        .advanced()
        .setting("every_zone", Type::Bool, "Looks in all the zones, and not in one.")
        .advanced()
        .input("copies_of", CARD_NAME.list(), "Only copies of these cards.")
        .unwired("any")
        .advanced();
    by_tags(decl, true)
        .output("cards", CARD.list(), "The cards.")
        .output("count", Type::Int, "How many there are.")
        .compiled(|node: &mut Build<'_>| {
            let zone = node.input::<Name>("zone");
            let units = node.entities_or("of", Field::Source);
            let single = node.single_or("of", Field::Source);
            let tags = Tags::of(node);
            let is_whole_pile = !["tag", "without_tag", "copies_of"].iter().any(|port| node.is_given(port))
                && !node.setting::<bool>("every_zone");
            let looked_in = zone.as_constant().filter(|_| !node.setting::<bool>("every_zone"));
            // How many cards a zone has is no secret.
            let telling: &[_] = if is_whole_pile { &["cards"] } else { &["cards", "count"] };
            secrecy::mark_zone_outputs(node, telling, looked_in, "of");
            let size = single.clone().filter(|_| is_whole_pile).map(|unit| pile_size(unit, zone.clone()));
            let of_line = Line::wired_into(node, "of").zip(zone.as_constant()).map(|(line, zone)| {
                Input::computed(move |eval| {
                    let state = eval.world();
                    let start = eval.start_list();
                    for &unit in line.units(state, eval.field(Field::Source)) {
                        let pile = state.pile(unit, zone);
                        if eval.charge(pile.len() as u64) {
                            tags.gather(eval, pile);
                        }
                    }
                    eval.finish_list(start)
                })
            });
            let cards = Input::computed(move |eval| {
                let state = eval.world();
                let zone = eval.get(&zone);
                let units = match &single {
                    Some(unit) => Err(eval.get(unit)),
                    None => Ok(eval.get(&units)),
                };
                let start = eval.start_list();
                for index in 0..units.map_or(1, List::len) {
                    let pile =
                        state.pile(units.map_or_else(|unit| unit, |units| eval.item(units, index)), zone);
                    if eval.charge(pile.len() as u64) {
                        tags.gather(eval, pile);
                    }
                }
                eval.finish_list(start)
            });
            let cards = if node.setting("every_zone") {
                in_every_zone(node.entities_or("of", Field::Source), tags)
            } else {
                of_line.unwrap_or(cards)
            };
            let cards =
                if node.is_given("copies_of") { only_copies(cards, node.input("copies_of")) } else { cards };
            node.forward("count", size.unwrap_or_else(|| cards.clone().map(|cards| cards.len() as i64)));
            node.forward("cards", cards);
        })
        .shaped(|shape| {
            shape.hide_if(shape.literal("every_zone") == Some(&true.into()), "zone");
            if shape.text("zone") == "deck" {
                shape.meaning_mut().marks.push(marks::LISTS_DECK.into());
            }
        })
}

/// Counts a pile without listing it. The work is charged as for the list, so that the limits do not move.
fn pile_size(unit: Input<Entity>, zone: Input<Name>) -> Input<i64> {
    Input::computed(move |eval| {
        let zone = eval.get(&zone);
        let unit = eval.get(&unit);
        let size = eval.world().pile(unit, zone).len() as u64;
        if eval.charge(2 * size) { size as i64 } else { 0 }
    })
}

fn in_every_zone(units: Input<List>, tags: Tags) -> Input<List> {
    Input::computed(move |eval| {
        let state = eval.world();
        let units = eval.get(&units);
        let start = eval.start_list();
        for index in 0..units.len() {
            for zone in (0..eval.content().zones.len()).map(Name::from_index) {
                let pile = state.pile(eval.item(units, index), zone);
                if eval.charge(pile.len() as u64) {
                    tags.gather(eval, pile);
                }
            }
        }
        eval.finish_list(start)
    })
}

fn only_copies(cards: Input<List>, wanted: Input<List>) -> Input<List> {
    Input::computed(move |eval| {
        let cards = eval.get(&cards);
        let wanted = eval.get(&wanted);
        eval.filter(cards, |eval, card| {
            let name = eval.content().info(eval.world().entity(card).graph).name;
            eval.charge(wanted.len() as u64)
                && (0..wanted.len()).any(|index| eval.item::<Name>(wanted, index) == name)
        })
    })
}

cardwave_runtime::options! {
    pub(super) enum Group { Enemies = "enemies", Allies = "allies", OtherAllies = "other_allies", All = "all" }
}

fn units() -> Node {
    let decl = NodeDecl::value("units", "Units", "The living units of a side, in the order that they stand.")
        .synonyms(&["all enemies", "everyone", "party", "player"])
        .marked(marks::LISTS_UNITS)
        .options::<Group>("side", "Which, as `of` sees it. `allies` includes that unit.")
        .input("of", UNIT, "From whose point of view.")
        .unwired("the source")
        .advanced();
    by_tags(decl, true)
        .output("units", UNIT.list(), "The units.")
        .output("leader", UNIT, "The side's first vital unit, such as the player, or else its first.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let group = node.option::<Group>("side");
            let is_own = !node.is_given("of");
            let of = (!is_own).then(|| node.input::<Entity>("of"));
            let viewer = of.clone();
            let tags = Tags::of(node);
            let units = Input::computed(move |eval| {
                let state = eval.world();
                let viewer = viewer_of(eval, &viewer);
                let own = state.side(viewer);
                let start = eval.start_list();
                let line = |side: Side| &state.lines[side as usize][..];
                match group {
                    Group::Enemies => tags.gather(eval, line(own.other())),
                    Group::Allies => tags.gather(eval, line(own)),
                    Group::OtherAllies => {
                        let left_out = if is_own { eval.field(Field::Source) } else { viewer };
                        for part in line(own).split(|&unit| unit == left_out) {
                            tags.gather(eval, part);
                        }
                    }
                    Group::All => {
                        for side in [own, own.other()] {
                            tags.gather(eval, line(side));
                        }
                    }
                }
                eval.finish_list(start)
            });
            // The usual case, which every turn's rules ask for several times.
            match Line::of(node) {
                Some(line) => line.compile(node),
                None => node.forward("units", units),
            }
            node.value("leader", move |eval| {
                let own = eval.world().side(viewer_of(eval, &of));
                eval.world().leader(if group == Group::Enemies { own.other() } else { own })
            });
        })
}

#[inline(always)]
fn viewer_of(eval: &mut Eval<'_>, given: &Option<Input<Entity>>) -> Entity {
    match given {
        Some(viewer) => eval.get(viewer),
        None => links::viewpoint(eval),
    }
}

fn statuses_on() -> Node {
    NodeDecl::value("statuses_on", "Statuses On", "The statuses on a unit or card, oldest first.")
        .marked(marks::READS_AMOUNTS)
        .synonyms(&["debuffs", "buffs"])
        .input("of", Type::ENTITY, "The unit or card.")
        .unwired("the source")
        .setting("status", STATUS_NAME, "Only this status.")
        .unwired("any")
        .options::<Polarity>("only", "Only debuffs, or only the rest.")
        .output("statuses", STATUS.list(), "The statuses.")
        .compiled(|node: &mut Build<'_>| {
            let of = node.entity_or("of", Field::Source);
            let name = node.setting("status");
            let only = node.option("only");
            node.value("statuses", move |eval| {
                let state = eval.world();
                let tables = eval.content();
                let of = eval.get(&of);
                eval.list_of(state.statuses(of).filter(|&status| {
                    state.entity(status).alive && statuses::is_sought(state, tables, status, name, only)
                }))
            });
        })
}

fn with_tag() -> Node {
    let decl = NodeDecl::value(
        "with_tag",
        "With Tag",
        "The cards, units or statuses of a list that have or lack a tag.",
    )
    .category(Category::Lists)
    .synonyms(&["filter", "type"])
    .inferred(Class::Item, CARD)
    .input("list", Type::Any.list(), "The list.");
    by_tags(decl, false).output("kept", Type::Any.list(), "Those that match, in order.").compiled(
        |node: &mut Build<'_>| {
            let list = if matches!(node.type_of("list").item(), Type::Entity(_)) {
                node.input("list")
            } else {
                Input::constant(List::default())
            };
            let tags = Tags::of(node);
            node.value("kept", move |eval| {
                let list = eval.get(&list);
                eval.filter(list, |eval, entity| tags.admit(eval, entity))
            });
        },
    )
}

fn tags() -> Node {
    NodeDecl::value(
        "tags",
        "Tags",
        "Some tags as a list, to choose among, or those of them that some units or cards have.",
    )
    .category(Category::Lists)
    .synonyms(&["creature types", "colours", "shares a type", "choose a type", "attributes"])
    .input("among", TAG.list(), "The tags.")
    .required()
    .input("of", Type::ENTITY.list(), "Only those that any of these has.")
    .unwired("all of them")
    .output("tags", TAG.list(), "In the order given.")
    .compiled(|node: &mut Build<'_>| {
        let among = node.input::<List>("among");
        if !node.is_given("of") {
            return node.forward("tags", among);
        }
        let of = node.input::<List>("of");
        node.value("tags", move |eval| {
            let among = eval.get(&among);
            let of = eval.get(&of);
            eval.filter(among, |eval, tag: Name| {
                eval.charge(of.len() as u64)
                    && (0..of.len()).any(|place| grants::has_tag(eval, eval.item(of, place), tag))
            })
        });
    })
}

fn numbered_card() -> Node {
    NodeDecl::value(
        "numbered_card",
        "Card by Number",
        "The card whose id is some letters and a number, such as `skill_7`; none if there is none.",
    )
    .synonyms(&["skill id", "lookup"])
    .setting("prefix", Type::Text, "What comes before the number.")
    .input("number", Type::Int, "The number.")
    .output("card", CARD_NAME, "That card.")
    .compiled(|node: &mut Build<'_>| {
        let prefix = node.literal("prefix").map(|prefix| prefix.plain()).unwrap_or_default();
        let all = node.content().present(DefinitionKind::Card);
        let cards: std::collections::BTreeMap<i64, Name> =
            all.filter_map(|card| Some((card.id.strip_prefix(&prefix)?.parse().ok()?, card.name))).collect();
        let card = node.input("number").map(move |number| cards.get(&number).copied().unwrap_or_default());
        node.forward("card", card);
    })
}

fn units_and_cards() -> Node {
    NodeDecl::value(
        "units_and_cards",
        "Units and Cards",
        "Reads a mixed list as cards, or as units. A creature is both.",
    )
    .synonyms(&["as card", "as unit", "permanent", "convert", "cards of units"])
    .input("of", Type::ENTITY.list(), "Units and cards.")
    .required()
    .output("cards", CARD.list(), "The cards, and those that the units stand for.")
    .output("units", UNIT.list(), "The units, and those that stand for the cards.")
    .compiled(|node: &mut Build<'_>| {
        secrecy::mark_open_outputs(node, &["cards"]);
        for (port, kind) in [("cards", DefinitionKind::Card), ("units", DefinitionKind::Unit)] {
            let all = node.input::<List>("of");
            node.value(port, move |eval| {
                let state = eval.world();
                let all = eval.get(&all);
                if !eval.charge((all.len() * state.units.len()) as u64) {
                    return List::default();
                }
                let start = eval.start_list();
                for place in 0..all.len() {
                    let entity = eval.item(all, place);
                    let halves = [entity, state.card_of(entity), state.summon_of(entity)];
                    if let Some(half) = halves.into_iter().find(|&half| state.entity(half).kind == kind) {
                        eval.push(half);
                    }
                }
                let found = eval.finish_list(start);
                eval.distinct(found)
            });
        }
    })
}
