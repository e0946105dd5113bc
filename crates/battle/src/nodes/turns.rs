//! The nodes that a battle's turns are made of.

use cardwave_runtime::{Category, Control, Entity, Field, Flow, Halt, NodeDecl, Reach, Trigger, Type};

use super::subjects::Subjects;
use super::{Build, Node};
use crate::definition::DecayTime;
use crate::rules::abilities::links;
use crate::rules::subjects::for_living;
use crate::rules::{Task, Wave, outcome, statuses, turns};
use crate::state::signal::Signal;
use crate::state::{Outcome, Phase};
use crate::tables::names::UNIT;

pub(super) fn all() -> Vec<Node> {
    vec![
        hook(
            Signal::BattleBegins,
            "when_battle_begins",
            "When the Battle Begins",
            "The units and decks are in place.",
        ),
        hook(
            Signal::TurnBegins,
            "when_turn_begins",
            "When a Turn Begins",
            "A Start Turn node has had its way.",
        ),
        hook(
            Signal::TurnEnds,
            "when_turn_ends",
            "When a Turn Ends",
            "The player, or an End Turn node, has ended the turn.",
        ),
        announce(),
        start_turn(),
        for_units(
            Task::Plan,
            "plan_moves",
            "Plan Moves",
            "Has each unit pick its intent, through its On Plan.",
        ),
        for_units(
            Task::Act,
            "take_moves",
            "Take Moves",
            "Has each living unit in turn act on its intent and pick the next.",
        ),
        age_statuses(),
        end_turn(),
        extra_turn(),
        end_battle(),
    ]
}

fn hook(signal: Signal, id: &'static str, title: &'static str, help: &'static str) -> Node {
    NodeDecl::entry(id, title, help)
        .category(Category::Rules)
        .only_in(&["rules"])
        .context("unit", Field::Source, UNIT, "Whose turn it is. It is the run's source.")
        .context("opponent", Field::Target, UNIT, "The leader of the other side.")
        .advanced()
        .compiled(move |node: &mut Build<'_>| {
            let mut trigger = Trigger::new(signal.channel(), Reach::Called);
            trigger.essential = true;
            if node.graph() == node.content().rules {
                let rules = node.graph();
                node.content_mut().tables.hooks[signal.hook()] = rules;
            }
            node.listen(trigger);
        })
}

fn rule(id: &'static str, title: &'static str, help: &'static str) -> NodeDecl {
    // Each ends its path once the battle is decided.
    NodeDecl::action(id, title, help).category(Category::Rules).control(Control::MayStop)
}

/// Like an action, but the path ends here once the battle is decided.
fn unless_decided(
    node: &mut Build<'_>,
    action: impl Fn(&mut Wave<'_>) -> Result<(), Halt> + Send + Sync + 'static,
) {
    let out = node.exit("out");
    node.step(move |wave| match wave.world().turn.outcome {
        None => {
            action(wave)?;
            Ok(Flow::Go(out))
        }
        Some(_) => Ok(Flow::Go(cardwave_runtime::Exit::STOP)),
    });
}

fn announce() -> Node {
    rule(
        "announce",
        "Announce Phase",
        "Marks a boundary: runs its triggers and all that they queue, then the delayed \
         bodies that are due.",
    )
    .only_in(&["rules", "function"])
    .options::<Phase>("phase", "Which boundary.")
    .compiled(|node: &mut Build<'_>| {
        let phase = node.option("phase");
        unless_decided(node, move |wave| {
            turns::announce(wave, phase);
            Ok(())
        });
    })
}

fn start_turn() -> Node {
    rule("start_turn", "Start Turn", "Starts the next turn, once everything else in this wave has run.")
        .only_in(&["rules", "function"])
        .input("unit", UNIT, "Whose. Every unit of its side may play cards in it.")
        .unwired("the source")
        .compiled(|node: &mut Build<'_>| {
            let unit = node.entity_or("unit", Field::Source);
            unless_decided(node, move |wave| {
                let unit: Entity = wave.get(&unit)?;
                turns::request_turn(wave.world_mut(), unit);
                Ok(())
            });
        })
}

fn for_units(
    task: impl Fn(Entity) -> Task + Copy + Send + Sync + 'static,
    id: &'static str,
    title: &'static str,
    help: &'static str,
) -> Node {
    rule(id, title, help).input("units", UNIT.list(), "Which units.").required().compiled(
        move |node: &mut Build<'_>| {
            let units = Subjects::new(node, "units", Field::Source);
            unless_decided(node, move |wave| {
                let units = units.read(wave)?;
                wave.after_pauses();
                for_living(wave, units, |wave, unit| {
                    wave.then(task(unit));
                    Ok(())
                })
            });
        },
    )
}

cardwave_runtime::options! {
    enum When { RoundEnd = "round_end", TurnStart = "turn_start", TurnEnd = "turn_end", AttackEnd = "attack_end" }
}

fn age_statuses() -> Node {
    rule(
        "age_statuses",
        "Age Statuses",
        "Lets the statuses that decay or expire at this moment do so, and ends what lasts until it.",
    )
    .synonyms(&["decay", "expire", "tick"])
    .options::<When>("moment", "Which moment it is.")
    .compiled(|node: &mut Build<'_>| {
        let moment = match node.option("moment") {
            When::RoundEnd => DecayTime::RoundEnd,
            When::TurnStart => DecayTime::TurnStart,
            When::TurnEnd => DecayTime::TurnEnd,
            When::AttackEnd => DecayTime::AttackEnd,
        };
        unless_decided(node, move |wave| {
            // `|` and not `||`, so that the two take one branch.
            if wave.world().ageing.len() | wave.world().bonds.len() != 0 {
                statuses::age_all(&mut wave.reborrow(), moment);
            }
            Ok(())
        });
    })
}

fn extra_turn() -> Node {
    NodeDecl::action(
        "extra_turn",
        "Extra Turn",
        "In a duel: a player keeps the turn, the next time that the rules would hand it from them to the other side.",
    )
    .synonyms(&["another turn", "skip turn", "go again"])
    .input("player", UNIT, "Who gets it. To skip a player's turn, give it to their opponent.")
    .unwired("this one's player")
    .input("count", Type::Int, "How many.")
    .default(1)
    .compiled(|node: &mut Build<'_>| {
        let player = super::player_or_own(node, "player");
        let count = node.input::<i64>("count");
        node.action(move |wave| {
            let player = wave.get(&player)?;
            let count = u32::try_from(wave.get(&count)?.max(0)).unwrap_or(u32::MAX);
            let state = wave.world_mut();
            if let Some(side) = state.unit(player).map(|unit| unit.side as usize) {
                state.turn.extra[side] = state.turn.extra[side].saturating_add(count);
            }
            Ok(())
        });
    })
}

fn end_turn() -> Node {
    NodeDecl::action(
        "end_turn",
        "End Turn",
        "Ends the turn once everything else in this wave has run. Does nothing if it is ending already.",
    )
    .synonyms(&["pass"])
    .compiled(|node: &mut Build<'_>| {
        node.action(|wave| {
            wave.world_mut().turn.ending = true;
            Ok(())
        });
    })
}

cardwave_runtime::options! {
    enum Verdict { Win = "win", Loss = "loss", Draw = "draw" }
}

fn end_battle() -> Node {
    NodeDecl::action("end_battle", "End Battle", "Decides the battle, unless it is decided already.")
        .synonyms(&["win", "lose", "victory", "escape", "draw"])
        .options::<Verdict>("outcome", "How it ends for the source's side.")
        .compiled(|node: &mut Build<'_>| {
            let verdict = node.option::<Verdict>("outcome");
            node.action(move |wave| {
                let own = wave.query(links::own_side)?;
                match verdict {
                    Verdict::Win => outcome::defeat(wave, own.other()),
                    Verdict::Loss => outcome::defeat(wave, own),
                    Verdict::Draw => outcome::declare(wave, Outcome::Draw),
                }
                Ok(())
            });
        })
}
