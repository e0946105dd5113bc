//! Reading and changing the links of a chain.

use cardwave_runtime::{AsWord, Category, Entity, Field, Flow, List, Name, NodeDecl, Type};

use super::{Build, Node, ZONE, marks, secrecy};
use crate::definition::DefinitionKind;
use crate::rules::abilities::links::Started;
use crate::rules::abilities::{copies, links, negation, uses};
use crate::rules::subjects::for_living;
use crate::rules::{Eval, Input, statuses};
use crate::state::{Link, Negation, args};
use crate::tables::names::{CARD, CATEGORY, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![
        chain_link(),
        on_the_chain(),
        negate(),
        redirect_link(),
        copy_link(),
        super::keywords::trigger_abilities(),
        super::keywords::with_ability(),
        restore_uses(),
        super::window::node(),
        super::event_info::node(),
    ]
}

fn of_a_link(decl: NodeDecl) -> NodeDecl {
    decl.category(Category::Abilities)
        .input("link", Type::Int, "Which link: its id, or its place from 1.")
        .unwired("the one answered")
        .advanced()
        .input(
            "of",
            Type::ENTITY,
            "In place of `link`: the link that plays this card, or else its latest, or this unit's.",
        )
        .advanced()
        .options::<Started>("started", "With `of`: only a link that plays the card, or only another.")
        .advanced()
}

/// The link's place in the chain, or a place that no link has.
fn place(node: &mut Build<'_>, unwired: fn(&mut Eval<'_>) -> i64) -> Input<i64> {
    if node.is_given("of") {
        let holder = node.input("of");
        let started = node.option("started");
        return Input::computed(move |eval| {
            let holder = eval.get(&holder);
            links::latest_of(eval, holder, started).map_or(-1, |place| place as i64)
        });
    }
    if !node.is_given("link") {
        return Input::computed(unwired);
    }
    let given = node.input::<i64>("link");
    let from = node.wired_from("link").filter(|from| from.port == "link");
    let is_activation = from.and_then(|from| node.visit(&from.node, |it| it.is_marked(marks::ON_ACTIVATION)));
    Input::computed(move |eval| {
        let mut link = eval.get(&given);
        // That place may be another link's by now, so the id goes for it. Runs from older saves have none.
        if is_activation == Some(true) && link != 0 {
            let id = eval.field(args::Activation::ID);
            if id != 0 {
                link = id;
            }
        }
        eval.world().chain.find(link).map_or(-1, |place| place as i64)
    })
}

fn chain_link() -> Node {
    fn about<T: AsWord + Default>(
        node: &mut Build<'_>,
        port: &str,
        read: impl Fn(&mut Eval<'_>, &Link) -> T + Send + Sync + 'static,
    ) {
        let place = place(node, links::answered);
        node.value(port, move |eval| {
            let place = eval.get(&place);
            links::link_at(eval, place).map(|link| read(eval, link)).unwrap_or_default()
        });
    }
    fn only(eval: &mut Eval<'_>, all: List, kind: DefinitionKind) -> List {
        eval.filter(all, |eval, it| eval.world().entity(it).kind == kind)
    }
    of_a_link(NodeDecl::value(
        "chain_link",
        "Chain Link",
        "Facts about a link of the chain. All are none, 0 or false if there is no such link.",
    ))
    .synonyms(&["stack", "respond", "would draw", "attacker"])
    .setting("categories", Type::name(CATEGORY).list(), "What to ask about.")
    .unwired("any")
    .setting("from", ZONE, "For `matches`: a node of such a category must take its cards from this zone.")
    .unwired("any")
    .advanced()
    .output("matches", Type::Bool, "Whether there is such a link, with one of those categories.")
    .output(
        "amount",
        Type::Int,
        "Its amounts in those categories, added up. Nodes in a loop count once, and one \
         that a function works out counts as 0.",
    )
    .advanced()
    .output("is_hostile", Type::Bool, "Whether it is the other side's.")
    .output("player", UNIT, "Who activated it.")
    .advanced()
    .output("unit", UNIT, "The unit that has the ability, if it is not a card's.")
    .output("card", CARD, "The card that has it, or that its unit stands for.")
    .advanced()
    .output(
        "unmoved_card",
        CARD,
        "The same, unless it has moved since, as for \"negate it and destroy that card\".",
    )
    .advanced()
    .output("is_negated", Type::Bool, "Whether its effect or its activation has been negated.")
    .advanced()
    .output("speed", Type::Int, "Its speed.")
    .advanced()
    .output(
        "is_played",
        Type::Bool,
        "Whether it is a card being played or a copy of one, and not an activated or triggered ability.",
    )
    .advanced()
    .output("energy", Type::Int, "The energy that its card was played for.")
    .advanced()
    .output("parameter", Type::Int, "The number that it was activated with, once its targets are picked.")
    .advanced()
    .output("paid", Type::ENTITY.list(), "The units and cards that its costs took.")
    .advanced()
    .output("id", Type::Int, "What names it for as long as it lasts, and never another.")
    .advanced()
    .output("number", Type::Int, "Its place in the chain, from 1.")
    .advanced()
    .output("units", UNIT.list(), "The units that it targets.")
    .output("cards", CARD.list(), "The cards that it targets.")
    .advanced()
    .output("legal_units", UNIT.list(), "The units that it could target now, by its own test.")
    .advanced()
    .output("legal_cards", CARD.list(), "The cards that it could target now.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let wanted: Vec<Name> = node.setting_items("categories");
        let is_wanted = move |category: &Name| wanted.is_empty() || wanted.contains(category);
        let counts = is_wanted.clone();
        let is_any = !node.is_given("categories");
        let from = node.setting::<Name>("from");
        secrecy::mark_open_outputs(node, &["card", "unmoved_card", "cards", "legal_cards"]);
        secrecy::mark_zone_outputs(node, &["paid"], None, "link");
        about(node, "matches", move |eval, link| {
            let code = eval.content().ability(link.ability);
            match from {
                Name::NONE => is_any || links::has_category(eval, link, &is_wanted),
                _ => code.sources.iter().any(|(part, zone)| {
                    *zone == from && is_wanted(&part.category) && links::counts(eval, link, part)
                }),
            }
        });
        about(node, "amount", move |eval, link| {
            let parts =
                eval.content().ability(link.ability).categories.iter().filter(|it| counts(&it.category));
            links::inside(eval, link, parts.clone().count(), |eval| {
                parts.fold(0_i64, |sum, part| {
                    if links::counts(eval, link, part) {
                        sum.saturating_add(eval.get(&part.amount))
                    } else {
                        sum
                    }
                })
            })
        });
        about(node, "is_hostile", |eval, link| eval.world().side(link.player) != links::own_side(eval));
        about(node, "is_played", |eval, link| links::is_played(eval.content(), link));
        about(node, "id", |_, link| link.id);
        about(node, "energy", |eval, link| {
            let play = eval.world().plays.iter().rfind(|play| play.card == link.host);
            play.filter(|_| Started::Played.admits(eval.content(), link)).map_or(0, |play| play.energy)
        });
        about(node, "parameter", |_, link| link.parameter);
        about(node, "paid", |eval, link| {
            let picks = eval.world().chain.picks_of(links::place_of(eval, link));
            eval.list_of(picks.iter().map(|pick| pick.entity))
        });
        about(node, "player", |_, link| link.player);
        about(node, "unit", |eval, link| {
            eval.world().unit(eval.world().anchor(link.host)).map(|unit| unit.id).unwrap_or_default()
        });
        about(node, "card", |eval, link| eval.world().context_of(link.host).card);
        about(node, "unmoved_card", |eval, link| {
            let state = eval.world();
            let is_there = state.moves_of(link.host) == link.host_moves;
            if is_there { state.context_of(link.host).card } else { Entity::NONE }
        });
        about(node, "is_negated", |_, link| link.negated.is_some());
        about(node, "speed", |eval, link| eval.content().ability(link.ability).speed);
        about(node, "number", |eval, link| links::place_of(eval, link) as i64 + 1);
        for (port, kind) in [("units", DefinitionKind::Unit), ("cards", DefinitionKind::Card)] {
            about(node, port, move |eval, link| {
                let targets = eval.world().chain.targets_of(links::place_of(eval, link));
                let all = eval.list_of(targets.iter().map(|it| it.entity));
                only(eval, all, kind)
            });
            about(node, &format!("legal_{port}"), move |eval, link| {
                let legal = links::legal_targets(eval, link);
                only(eval, legal, kind)
            });
        }
    })
}

cardwave_runtime::options! { enum Whose { Anyone = "anyone", Enemy = "enemy", Own = "own" } }

fn on_the_chain() -> Node {
    NodeDecl::value(
        "on_the_chain",
        "On the Chain",
        "The cards and units whose links wait to resolve, latest first. Target one, and give \
             it to Negate's `of`.",
    )
    .category(Category::Abilities)
    .synonyms(&["target spell", "target link", "stack", "counterspell"])
    .options::<Started>("started", "`played`: only cards being played. `not_played`: only other abilities.")
    .options::<Whose>("whose", "Whose links.")
    .setting(
        "categories",
        Type::name(CATEGORY).list(),
        "Only links with one of these. Response Windows then count too.",
    )
    .unwired("any")
    .input("of", Type::ENTITY, "Only the links of this card or unit, with their copies.")
    .unwired("any")
    .advanced()
    .output("cards", CARD.list(), "The cards that have such links.")
    .output("units", UNIT.list(), "The units that have such links.")
    .output(
        "numbers",
        Type::Int.list(),
        "Their places in the chain, for a pick among the links of one card or unit.",
    )
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        secrecy::mark_open_outputs(node, &["cards"]);
        for (port, kind) in [("cards", DefinitionKind::Card), ("units", DefinitionKind::Unit)] {
            let filter = LinkFilter::of(node);
            node.value(port, move |eval| {
                let state = eval.world();
                let mut links = state.chain.links.iter().rev();
                let holders = eval.list_of(links.clone().map(|link| state.anchor(link.host)));
                let holders = eval.filter(holders, |eval, holder| {
                    links.next().is_some_and(|link| filter.admits(eval, link))
                        && state.entity(holder).kind == kind
                });
                eval.distinct(holders)
            });
        }
        let filter = LinkFilter::of(node);
        node.value("numbers", move |eval| {
            let links = &eval.world().chain.links;
            let numbers = eval.list_of((0..links.len()).rev().map(|place| place as i64 + 1));
            eval.filter(numbers, |eval, number: i64| filter.admits(eval, &links[number as usize - 1]))
        });
    })
}

/// Which links On the Chain lists.
struct LinkFilter {
    started: Started,
    whose: Whose,
    categories: Vec<Name>,
    holder: Option<Input<Entity>>,
}

impl LinkFilter {
    fn of(node: &mut Build<'_>) -> Self {
        Self {
            started: node.option("started"),
            whose: node.option("whose"),
            categories: node.setting_items("categories"),
            holder: node.is_given("of").then(|| node.input("of")),
        }
    }

    fn admits(&self, eval: &mut Eval<'_>, link: &Link) -> bool {
        let state = eval.world();
        let takes_any_category = self.categories.is_empty();
        let is_open = links::is_waiting(eval, link) || (links::is_open_window(link) && !takes_any_category);
        let is_own = state.side(link.player) == links::own_side(eval);
        is_open
            && self.started.admits(eval.content(), link)
            && (self.whose == Whose::Anyone || is_own == (self.whose == Whose::Own))
            && (takes_any_category || links::has_category(eval, link, |it| self.categories.contains(it)))
            && self.holder.as_ref().is_none_or(|holder| eval.get(holder) == state.anchor(link.host))
    }
}

fn negate() -> Node {
    of_a_link(
        NodeDecl::action("negate", "Negate", "Makes a link skip its operation. Its cost stays paid.")
            .response("negate", None),
    )
    .synonyms(&["counter", "cancel"])
    .options::<Negation>("what", "Negating the `activation` also gives an oath's use back.")
    .setting(
        "unstoppable",
        Type::Bool,
        "Protect and Before Negation have no say, as when a card is taken off the chain.",
    )
    .advanced()
    .output("negated", Type::Bool, "Whether it negated a link.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let place = place(node, links::opposed);
        let what = node.option("what");
        let is_unstoppable = node.setting::<bool>("unstoppable");
        let result = node.result("negated");
        let ticket = node.progress::<i64>("ticket", &Type::Int);
        let out = node.exit("out");
        node.step(move |wave| {
            let place = if wave.is_resumed() {
                let ticket = wave.read(ticket) as u32;
                let negation = wave.world_mut().take_pending(ticket).filter(|negation| !negation.cancelled);
                negation.and_then(|negation| wave.world().chain.find(negation.amount))
            } else {
                let mut place = usize::try_from(wave.get(&place)?).ok();
                if !is_unstoppable && wave.content().protects {
                    place = wave.query(|eval| place.filter(|&place| !negation::is_protected(eval, place)))?;
                }
                if what == Negation::Effect && wave.content().suppresses {
                    place =
                        wave.query(|eval| place.filter(|&place| !negation::is_suppressed(eval, place)))?;
                }
                let offered = place.filter(|_| !is_unstoppable);
                if let Some(proposed) =
                    offered.and_then(|place| negation::propose_negation(wave, place, what))
                {
                    wave.set(ticket, proposed.into());
                    return Ok(Flow::Again);
                }
                place
            };
            let negated = place.is_some_and(|place| negation::negate(wave, place, what));
            wave.set(result, negated);
            Ok(Flow::Go(out))
        });
    })
}

fn redirect_link() -> Node {
    of_a_link(
        NodeDecl::action(
            "redirect_link",
            "Redirect Link",
            "Gives a link other targets, in place of its first. Any that it could not target are ignored.",
        )
        .response("redirect", Some("targets")),
    )
    .synonyms(&["change target", "deflect"])
    .input("targets", Type::ENTITY.list(), "The new targets.")
    .required()
    .output("redirected", Type::Bool, "Whether any target changed.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let place = place(node, links::opposed);
        let targets = node.input::<List>("targets");
        let result = node.result("redirected");
        node.action(move |wave| {
            let place = wave.get(&place)?;
            let wanted = wave.get(&targets)?;
            let redirected = links::redirect(wave, place, wanted)?;
            wave.set(result, redirected);
            Ok(())
        });
    })
}

fn copy_link() -> Node {
    let help = "Adds a copy of a link when a trigger would go on the chain. Nothing is paid or played, and it picks new targets.";
    of_a_link(NodeDecl::action("copy_link", "Copy Link", help))
        .synonyms(&["copy spell", "fork", "twice", "storm"])
        .input("player", UNIT, "Who gets the copy.")
        .unwired("this one's player")
        .advanced()
        .output(
            "copied",
            Type::Bool,
            "Whether there was such a link, with its targets picked and yet to resolve.",
        )
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let place = place(node, links::answered);
            let player = super::player_or_own(node, "player");
            let result = node.result("copied");
            node.action(move |wave| {
                let place = wave.get(&place)?;
                let player = wave.get(&player)?;
                let copied = copies::copy(wave, place, wave.world().controller_of(player))?;
                wave.set(result, copied);
                Ok(())
            });
        })
}

fn restore_uses() -> Node {
    NodeDecl::action("restore_uses", "Restore Uses", "Gives limited Abilities their spent uses back.")
        .category(Category::Abilities)
        .synonyms(&["refresh", "use again", "attack again", "reset limit"])
        .input(
            "targets",
            Type::ENTITY.list(),
            "The units or cards that have them, themselves or in their statuses.",
        )
        .unwired("the source")
        .setting("categories", Type::name(CATEGORY).list(), "Only Abilities with one of these.")
        .unwired("any")
        .compiled(|node: &mut Build<'_>| {
            let targets = node.entities_or("targets", Field::Source);
            let categories: Vec<Name> = node.setting_items("categories");
            node.action(move |wave| {
                let targets = wave.get(&targets)?;
                for_living(wave, targets, |wave, holder| {
                    wave.charge(wave.world().chain.uses.len() as u64)?;
                    statuses::with_each(wave, holder, |wave, host| {
                        uses::restore_uses(wave, host, &categories)
                    });
                    Ok(())
                })
            });
        })
}
