//! Value nodes that tell about one entity, or about the turn.

use cardwave_runtime::tooling::secrets::{self, KnownTo};
use cardwave_runtime::{AsWord, Entity, Field, GraphId, List, Name, NodeDecl, Type, World};

use super::wiring::Wiring;
use super::{Build, CARD_NAME, MOVE, Node, STAT, STATUS_NAME, TAG, UNIT_NAME, ZONE, marks, secrecy};
use crate::definition::{Cost, DefinitionKind, Look};
use crate::rules::abilities::code::MOST_COSTS;
use crate::rules::abilities::links;
use crate::rules::{
    Eval, Input, drawing, grants, intents, permissions, protection, renewal, stats, statuses,
};
use crate::state::BattleState;
use crate::state::{Count, Phase, Tally, UnitState};
use crate::tables::names::{self, CARD, DRAW, HP, MAX_ENERGY, STATUS, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![
        number(),
        this(),
        stat(),
        stacks(),
        has_tag(),
        card_info(),
        unit_info(),
        status_info(),
        turn_info(),
        history(),
    ]
}

/// Gives the node an output that is computed from the entity on its input `of`.
fn about<T: AsWord>(
    node: &mut Build<'_>,
    of: &Input<Entity>,
    port: &str,
    read: impl Fn(&mut Eval<'_>, Entity) -> T + Send + Sync + 'static,
) {
    node.forward(port, of.clone().look_up(read));
}

fn number() -> Node {
    NodeDecl::value(
        "number",
        "Card Number",
        "One of this card's numbers, with its upgrades and formula. The action then applies modifiers.",
    )
    .marked(marks::READS_NUMBER)
    .preset("name", "Number")
    .synonyms(&["damage", "block", "printed", "amount"])
    .only_in(&["card"])
    .setting("name", Type::name(names::NUMBER), "Which number.")
    .required()
    .output("value", Type::Int, "Its figure for this copy.")
    .compiled(|node: &mut Build<'_>| {
        let name = node.setting::<Name>("name");
        let graph = node.graph();
        let numbers = node.content().numbers(graph);
        let Some(place) = numbers.iter().position(|number| number.name == name) else { return };
        match numbers[place].printed() {
            Some((base, 0)) => node.forward("value", Input::constant(base)),
            Some((base, upgrade)) => node.value("value", move |eval| {
                Printed { base, upgrade }.value(eval.world(), eval.field(Field::Host))
            }),
            None => {
                // Its formula may read a variable that holds a secret.
                secrets::mark_output(node, "value", KnownTo::Nobody);
                node.value("value", move |eval| {
                    eval.content().numbers(graph)[place].value(eval, eval.field(Field::Host))
                });
            }
        }
    })
}

/// A card's number that only upgrades change. An action that it is wired into can read it with no call.
#[derive(Clone, Copy)]
pub(super) struct Printed {
    base: i64,
    upgrade: i64,
}

impl Printed {
    pub(super) fn wired_into(node: &mut Build<'_>, port: &str) -> Option<Self> {
        let from = node.wired_from(port)?;
        let printed = node.visit(&from.node, |source| {
            if !source.is_marked(marks::READS_NUMBER) {
                return None;
            }
            let name = source.setting::<Name>("name");
            let number =
                source.content().numbers(source.graph()).iter().find(|number| number.name == name)?;
            number.printed().map(|(base, upgrade)| Self { base, upgrade })
        })??;
        cardwave_runtime::tooling::note_fused(node, &from.node);
        Some(printed)
    }

    #[inline(always)]
    pub(super) fn value(self, state: &BattleState, card: Entity) -> i64 {
        match state.entity(card).upgrades() {
            0 => self.base,
            upgrades => self.base.saturating_add(self.upgrade.saturating_mul(upgrades)),
        }
    }
}

fn this() -> Node {
    NodeDecl::value("context", "This", "What the run or the modifier is about.")
        .marked(marks::READS_CONTEXT)
        .synonyms(&["self", "me", "owner", "source", "target", "player"])
        .output(
            "this",
            Type::ENTITY,
            "The card, status or unit whose graph this is; in a function, the caller's.",
        )
        .output("source", UNIT, "Who is acting: the unit that `this` is or belongs to.")
        .output("target", UNIT, "The other party: a card's target, or the attacker in a trigger.")
        .output("card", CARD, "The card concerned, if any.")
        .output("player", UNIT, "Who decides for `this`: whoever controls a card or a summon.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            for (port, field) in [
                ("this", Field::Host),
                ("source", Field::Source),
                ("target", Field::Target),
                ("card", Field::Card),
            ] {
                node.forward(port, Input::<Entity>::context(field));
            }
            node.value("player", |eval| links::acting_player(eval, eval.field(Field::Host)));
        })
        .shaped(|shape| shape.retype("this", &shape.host()))
}

fn stat() -> Node {
    NodeDecl::value("stat", "Stat", "A stat of a unit, card or status; 0 if it has no such stat.")
        .marked(marks::READS_AMOUNTS)
        .synonyms(&["hp", "health", "block", "energy", "cost"])
        .input("of", Type::ENTITY, "Whose.")
        .unwired("the source")
        .setting("stat", STAT, "Which stat.")
        .default("hp")
        .required()
        .setting("of_unit", Type::Bool, "For a card: the stat of its unit, or with none, as printed on the unit that has its id.")
        .advanced()
        .output(
            "value",
            Type::Int,
            "With modifiers. A modifier that asks for what it modifies gets the base.",
        )
        .output("base", Type::Int, "Without modifiers.")
        .advanced()
        .output("rebased", Type::Int, "With only the modifiers of the stage `base`, as for \"base power\". A unit that has gone has none.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let of = node.entity_or("of", Field::Source);
            let stat = node.setting("stat");
            if node.setting("of_unit") {
                return stat_of_unit(node, &of, stat);
            }
            // The commonest get code of their own, with no lookup.
            match stat {
                HP => about(node, &of, "value", |eval, of| stats::value(eval, of, HP)),
                DRAW => about(node, &of, "value", |eval, of| stats::value(eval, of, DRAW)),
                MAX_ENERGY => about(node, &of, "value", |eval, of| stats::value(eval, of, MAX_ENERGY)),
                _ => about(node, &of, "value", move |eval, of| stats::known_value(eval, of, stat)),
            }
            about(node, &of, "rebased", move |eval, of| stats::rebased(eval, of, stat));
            about(node, &of, "base", move |eval, of| stats::base(eval.world(), eval.content(), of, stat));
        })
}

fn stat_of_unit(node: &mut Build<'_>, of: &Input<Entity>, stat: Name) {
    type Reader = fn(&mut Eval<'_>, Entity, Name) -> i64;
    let readers: [(&str, Reader); 3] = [
        ("value", stats::known_value),
        ("rebased", stats::rebased),
        ("base", |eval, unit, stat| stats::base(eval.world(), eval.content(), unit, stat)),
    ];
    for (port, read) in readers {
        about(node, of, port, move |eval, of| {
            let data = eval.world().entity(of);
            match eval.world().summon_of(of) {
                Entity::NONE if data.kind == DefinitionKind::Card => {
                    stats::printed_on_unit(eval.content(), data.graph, stat)
                }
                Entity::NONE => read(eval, of, stat),
                unit => read(eval, unit, stat),
            }
        });
    }
}

fn stacks() -> Node {
    NodeDecl::value("stacks", "Stacks", "How many stacks of a status there are; 0 if it is absent.")
        .marked(marks::READS_AMOUNTS)
        .synonyms(&["status amount", "has status", "charges"])
        .input("status", STATUS_NAME, "Which status.")
        .unwired("this one")
        .input("of", Type::ENTITY, "On which unit or card.")
        .unwired("the source")
        .advanced()
        .output("stacks", Type::Int, "The stacks, of all copies together.")
        .compiled(|node: &mut Build<'_>| {
            let status = node.input::<Name>("status");
            let of = node.entity_or("of", Field::Source);
            match (node.is_given("status"), node.is_given("of")) {
                (false, false) => {
                    node.value("stacks", |eval| eval.world().entity(eval.field(Field::Host)).stacks())
                }
                (false, true) => about(node, &of, "stacks", |eval, of| {
                    eval.world().stacks(of, eval.world().entity(eval.field(Field::Host)).graph)
                }),
                (true, _) => about(node, &of, "stacks", move |eval, of| {
                    eval.world().stacks(of, eval.content().status_named(eval.get(&status)))
                }),
            }
        })
        .shaped(|shape| {
            let has_own = shape.host() == STATUS || shape.host() == Type::ENTITY;
            shape.change("status", |status| status.required = !has_own);
        })
}

fn has_tag() -> Node {
    NodeDecl::value("has_tag", "Has Tag", "Whether a card, unit or status has a tag.")
        .synonyms(&["type", "is attack", "keyword"])
        .input("of", Type::ENTITY, "Which.")
        .unwired("the run's card")
        .input("tag", TAG, "The tag.")
        .required()
        .output("result", Type::Bool, "The answer.")
        .compiled(|node: &mut Build<'_>| {
            let tag = node.input::<Name>("tag");
            let of = node.is_given("of").then(|| node.input("of"));
            if let (Some(of), Some(tag)) = (&of, tag.as_constant()) {
                return about(
                    node,
                    of,
                    "result",
                    #[inline(always)]
                    move |eval, of| grants::has_tag(eval, of, tag),
                );
            }
            // Modifiers ask this for every hit, so it is one closure and not two.
            node.value("result", move |eval| {
                let of = match &of {
                    Some(of) => eval.get(of),
                    None => super::run_card(eval),
                };
                let tag = eval.get(&tag);
                grants::has_tag(eval, of, tag)
            });
        })
}

fn name_of(eval: &mut Eval<'_>, entity: Entity, kind: DefinitionKind) -> Name {
    eval.mention(entity);
    let data = eval.world().entity(entity);
    if data.kind == kind { eval.content().info(data.graph).name } else { Name::NONE }
}

fn known_bearer(eval: &Eval<'_>, card: Entity) -> Entity {
    let state = eval.world();
    match (state.known_bearer_of(card), renewal::before_paying(eval, card)) {
        (Entity::NONE, Some(former)) => state.known_bearer_of(former),
        (bearer, _) => bearer,
    }
}

fn attachments(eval: &mut Eval<'_>, bearer: Entity) -> List {
    let state = eval.world();
    if state.unit(bearer).is_some() && !state.entity(bearer).alive && !state.is_away(bearer) {
        return eval
            .list_of(state.overrides.last_attachments(bearer).filter(|&card| state.entity(card).alive));
    }
    eval.charge(state.bonds.len() as u64);
    eval.list_of(state.attached_to(bearer))
}

fn card_info() -> Node {
    NodeDecl::value("card_info", "Card Info", "Facts about one card.")
        .synonyms(&["zone of", "upgraded", "playable"])
        .input("card", CARD, "Which card.")
        .unwired("the run's card")
        .output("definition", CARD_NAME, "What it is.")
        .output("zone", ZONE, "Where it is.")
        .output("owner", UNIT, "Whose it is, whoever controls it.")
        .output("controller", UNIT, "Whose zone it lies in.")
        .advanced()
        .output("bearer", UNIT, "The unit that it is attached to, if any.")
        .advanced()
        .output("bearer_card", CARD, "The card that it is attached to, or that its bearer stands for.")
        .advanced()
        .output("attachments", CARD.list(), "The cards that are attached to it, or to its unit.")
        .advanced()
        .output("upgrades", Type::Int, "How often it has been upgraded.")
        .output("can_upgrade", Type::Bool, "Whether it can be upgraded further.")
        .output("is_x", Type::Bool, "Whether its cost is X.")
        .advanced()
        .output("is_unplayable", Type::Bool, "Whether its printed cost is Unplayable.")
        .advanced()
        .output("is_shown", Type::Bool, "Whether both sides can see it: it is face up, or has been revealed.")
        .advanced()
        .output("was_created", Type::Bool, "Whether it was made during the battle, and did not start in a deck.")
        .advanced()
        .output("summon", UNIT, "The living unit that stands for it, if any.")
        .advanced()
        .output("unit_definition", UNIT_NAME, "The unit that has the same id, if any, for Summon.")
        .advanced()
        .output("can_be_summoned", Type::Bool, "Whether it has a unit, and no Protect keeps this one's player from summoning it. Room is not counted.")
        .advanced()
        .output("can_play", Type::Bool, "Whether its owner could pay for it and play it, wherever it lies.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let of = super::card_or_own(node, "card");
            secrecy::mark_open_outputs(node, &["bearer_card", "attachments"]);
            secrecy::mark_zone_outputs(node, &["zone"], Some(names::HAND), "card");
            about(node, &of, "definition", |eval, card| name_of(eval, card, DefinitionKind::Card));
            about(node, &of, "zone", |eval, card| eval.world().entity(card).zone);
            about(
                node,
                &of,
                "owner",
                |eval, card| if card.is_none() { card } else { eval.world().owner_of(card) },
            );
            about(node, &of, "controller", |eval, card| eval.world().entity(card).controller());
            about(node, &of, "bearer", |eval, card| {
                eval.world().unit(known_bearer(eval, card)).map(|unit| unit.id).unwrap_or_default()
            });
            about(node, &of, "bearer_card", |eval, card| {
                eval.world().context_of(known_bearer(eval, card)).card
            });
            about(node, &of, "attachments", attachments);
            for (port, cost) in [("is_x", Cost::X), ("is_unplayable", Cost::Unplayable)] {
                about(node, &of, port, move |eval, card| {
                    stats::printed_cost(eval.world(), eval.content(), card) == cost
                });
            }
            about(node, &of, "is_shown", |eval, card| {
                !card.is_none() && !eval.world().is_secret(eval.content(), card)
            });
            about(node, &of, "was_created", |eval, card| {
                !card.is_none() && card.index() >= eval.world().turn.first_made as usize
            });
            about(node, &of, "summon", |eval, card| eval.world().summon_of(card));
            about(node, &of, "unit_definition", |eval, card| {
                eval.mention(card);
                eval.content().unit_of_card(eval.world().entity(card).graph)
            });
            let asker = ability_asking(node, "can_be_summoned");
            about(node, &of, "can_be_summoned", move |eval, card| {
                let player = links::acting_player(eval, eval.field(Field::Host));
                let ability = asker.as_ref().and_then(|(graph, id)| eval.content().ability_at(*graph, id));
                !eval.content().unit_of_card(eval.world().entity(card).graph).is_none()
                    && protection::would_allow_summoning(eval, card, player, ability)
            });
            about(node, &of, "upgrades", |eval, card| eval.world().entity(card).upgrades());
            about(node, &of, "can_upgrade", |eval, card| {
                let data = eval.world().entity(card);
                data.upgrades() < eval.content().info(data.graph).card.max_upgrades
            });
            about(node, &of, "can_play", permissions::could_play);
        })
}

fn unit_info() -> Node {
    fn field<T: Default>(read: fn(&UnitState) -> T) -> impl Fn(&mut Eval<'_>, Entity) -> T {
        move |eval, unit| eval.world().unit(unit).map(read).unwrap_or_default()
    }
    NodeDecl::value(
        "unit_info",
        "Unit Info",
        "Facts about one unit, and its latest moves. One that has gone reads as it last was.",
    )
    .synonyms(&["intent", "last move", "position", "history", "adjacent"])
    .input("unit", UNIT, "Which unit.")
    .unwired("the source")
    .output("last_move", MOVE, "What it did last; none before its first move.")
    .output("in_a_row", Type::Int, "How many times running it has done that.")
    .output("position", Type::Int, "Its place among the living of its side, from 1.")
    .output("neighbours", UNIT.list(), "The units on either side of it, less any that is vital.")
    .output(
        "arrival",
        Type::Int,
        "Its place in the order that units entered the battle, from 1. Sort by it for oldest first.",
    )
    .advanced()
    .output("side", Type::Int, "1 on the player's side, and 2 on the other.")
    .advanced()
    .output("controller", UNIT, "The player who decides for it.")
    .advanced()
    .output("owner", UNIT, "The player whose it is, whoever controls it.")
    .advanced()
    .output("attachments", CARD.list(), "The cards that are attached to it.")
    .advanced()
    .output("is_away", Type::Bool, "Whether it is sitting out.")
    .advanced()
    .output("can_draw", Type::Int, "The cards that it could draw now, with no reshuffle.")
    .advanced()
    .output("intent", MOVE, "What it will do next.")
    .advanced()
    .output("intends_attack", Type::Bool, "Whether that is an attack.")
    .advanced()
    .output("definition", UNIT_NAME, "What it is.")
    .advanced()
    .output("card", CARD, "The card that it stands for, if any.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let of = node.entity_or("unit", Field::Source);
        secrecy::mark_open_outputs(node, &["card", "attachments"]);
        secrecy::mark_intent_outputs(node, &["intent", "intends_attack"], "unit");
        about(node, &of, "side", field(|unit| unit.side as i64 + 1));
        about(node, &of, "can_draw", drawing::drawable);
        about(node, &of, "last_move", field(|unit| unit.last_move));
        about(node, &of, "in_a_row", field(|unit| unit.streak));
        about(node, &of, "intent", field(|unit| unit.intent));
        about(node, &of, "card", field(|unit| unit.card));
        about(node, &of, "definition", |eval, unit| name_of(eval, unit, DefinitionKind::Unit));
        about(node, &of, "position", |eval, unit| i64::from(eval.world().whereabouts(unit).position));
        about(node, &of, "arrival", |eval, unit| {
            eval.world().unit(unit).map_or(0, |_| i64::from(eval.world().entity(unit).unit) + 1)
        });
        about(node, &of, "neighbours", |eval, unit| {
            let state = eval.world();
            let both = state.whereabouts(unit).neighbours;
            eval.list_of(both.into_iter().filter(|&other| !other.is_none() && !state.is_vital(other)))
        });
        about(
            node,
            &of,
            "controller",
            |eval, unit| if unit.is_none() { unit } else { eval.world().controller_of(unit) },
        );
        about(
            node,
            &of,
            "owner",
            |eval, unit| if unit.is_none() { unit } else { eval.world().owner_of(unit) },
        );
        about(node, &of, "attachments", attachments);
        about(node, &of, "is_away", |eval, unit| eval.world().is_away(unit));
        about(node, &of, "intends_attack", |eval, unit| {
            intents::intent_of(eval.world(), eval.content(), unit)
                .is_some_and(|intent| intent.look == Look::Attack)
        });
    })
}

fn status_info() -> Node {
    NodeDecl::value("status_info", "Status Info", "Facts about one status that is in play.")
        .marked(marks::READS_AMOUNTS)
        .input("status", STATUS, "Which.")
        .unwired("this")
        .output("definition", STATUS_NAME, "What it is.")
        .output("stacks", Type::Int, "Its own stacks.")
        .output("is_debuff", Type::Bool, "Whether it is a debuff.")
        .output("unit", UNIT, "The unit that has it, or whose card has.")
        .output("card", CARD, "The card that has it, if it is on one.")
        .compiled(|node: &mut Build<'_>| {
            let of = node.entity_or("status", Field::Host);
            secrecy::mark_open_outputs(node, &["card"]);
            let name = |eval: &mut Eval<'_>, status| name_of(eval, status, DefinitionKind::Status);
            about(node, &of, "definition", name);
            about(node, &of, "stacks", |eval, status| eval.world().entity(status).stacks());
            about(node, &of, "is_debuff", move |eval, status| {
                statuses::is_debuff(eval.content(), name(eval, status), eval.world().entity(status).stacks())
            });
            about(node, &of, "unit", |eval, status| eval.world().unit_of(status));
            about(node, &of, "card", |eval, status| {
                let holder = eval.world().entity(status).holder();
                if eval.world().unit(holder).is_none() { holder } else { Entity::NONE }
            });
        })
}

fn turn_info() -> Node {
    NodeDecl::value("turn_info", "Turn Info", "Facts about this turn.")
        .synonyms(&["round", "cards played", "whose turn"])
        .output("turn", Type::Int, "Its number, from 1.")
        .output("active", UNIT, "Whose turn it is.")
        .output("enemy_phase", Type::Bool, "Whether the enemies are acting.")
        .output("cards_played", CARD.list(), "The cards played in it so far, without replays.")
        .compiled(|node: &mut Build<'_>| {
            secrecy::mark_open_outputs(node, &["cards_played"]);
            node.value("turn", |eval| eval.world().turn.number);
            node.value("active", |eval| eval.world().turn.active);
            node.value("enemy_phase", |eval| eval.world().turn.phase == Some(Phase::EnemyPhaseStart));
            node.value("cards_played", |eval| eval.list_of(eval.world().played_this_turn.iter().copied()));
        })
}

cardwave_runtime::options! {
    enum Span { Battle = "battle", Turn = "turn" }
}

fn history() -> Node {
    NodeDecl::value(
        "history",
        "History",
        "How often something has happened to a unit. It is counted all along, so a card \
         made later still knows.",
    )
    .synonyms(&["times", "so far", "this turn", "counter"])
    .input("unit", UNIT, "To whom.")
    .unwired("the source")
    .options::<Tally>("event", "What to count.")
    .options::<Span>("span", "In this battle, or since this turn started.")
    .output("times", Type::Int, "How many times.")
    .output("total", Type::Int, "The HP, damage, block or energy of all those times.")
    .compiled(|node: &mut Build<'_>| {
        let of = node.entity_or("unit", Field::Source);
        let tally = node.option::<Tally>("event");
        let span = node.option::<Span>("span");
        let count = move |eval: &mut Eval<'_>, unit| {
            let Some(unit) = eval.world().unit(unit) else { return Count::default() };
            match span {
                Span::Turn => unit.tallies.this_turn(tally),
                Span::Battle => unit.tallies.battle[tally as usize],
            }
        };
        about(node, &of, "times", move |eval, unit| count(eval, unit).times);
        about(node, &of, "total", move |eval, unit| count(eval, unit).total);
    })
}

/// The Ability node whose condition, targets or costs read an output, before it runs.
fn ability_asking(node: &Build<'_>, port: &str) -> Option<(GraphId, String)> {
    let graph = node.source_graph();
    let own = node.node_id();
    graph.wires.iter().find(|wire| wire.from.node == own && wire.from.port == port)?;
    let wiring = Wiring::new(graph);
    let reads = |reader: &str| {
        wiring
            .wires_into(reader)
            .any(|wire| !wire.is_flow() && wiring.upstream(reader, &wire.to.port, |_| false).contains(own))
    };
    let asker =
        wiring.marked(marks::ABILITY).find(|id| reads(id) || wiring.costs(id).take(MOST_COSTS).any(reads))?;
    Some((node.graph(), asker.to_owned()))
}
