//! Actions on units.

use cardwave_runtime::tooling::secrets;
use cardwave_runtime::{AsWord, Code, Entity, Field, Halt, List, Name, NodeDecl, Output, Type};

use super::subjects::open_to;
use super::targeted::with_source;
use super::{Build, EVENT, Node, TAG, acting_card, damage, marks, targeted};
use crate::definition::{DefinitionKind, Ruling};
use crate::rules::protection::{self, Harm};
use crate::rules::subjects::for_living;
use crate::rules::targeted::Targeted;
use crate::rules::units;
use crate::rules::{Task, Wave, custom_events, deaths, falls, health, modifiers};
use crate::state::sight::Trace;
use crate::state::signal::Signal;
use crate::state::{ActionKind, PendingAction, Property, args};
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![
        damage::damage(),
        damage::together(),
        gain_block(),
        heal(),
        super::change_stat::node(),
        set_tag(),
        destroy(),
        emit(),
    ]
}

struct Block {
    modified: bool,
    gained: Output<i64>,
}

impl Targeted for Block {
    const SIGNAL: Signal = Signal::BeforeBlock;
    type Totals = i64;

    #[inline]
    fn amount(&self, wave: &mut Wave<'_>, gain: &PendingAction) -> Result<i64, Halt> {
        match self.modified && !gain.card.is_none() {
            false => Ok(gain.amount),
            true if !wave.is_heard(Signal::ModifyBlock.channel()) => Ok(gain.amount.max(0)),
            true => wave.query(|eval| modifiers::block(eval, gain.amount, gain.target, gain.card)),
        }
    }

    #[inline]
    fn store(&self, wave: &mut Wave<'_>, gained: i64) {
        wave.set_all(&[self.gained], [gained]);
    }

    #[inline]
    fn carry_out(&self, wave: &mut Wave<'_>, pending: &PendingAction, gained: &mut i64) -> Result<(), Halt> {
        *gained = gained.saturating_add(health::gain_block(wave, pending));
        Ok(())
    }
}

fn gain_block() -> Node {
    let decl = NodeDecl::action(
        "gain_block",
        "Gain Block",
        "Gives units block. Block modifiers apply only when a card gives it.",
    )
    .response("block", Some("amount"))
    .synonyms(&["defend", "shield", "armour"])
    .input("targets", UNIT.list(), "Who gains it.")
    .unwired("the source")
    .input("amount", Type::Int, "How much, before modifiers.")
    .setting("ignore_modifiers", Type::Bool, "Gives exactly this much, even from a card.")
    .advanced();
    with_source(decl)
        .output("gained", Type::Int, "The block that all targets really gained.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let action = Block {
                modified: !node.setting::<bool>("ignore_modifiers"),
                gained: node.optional_result("gained"),
            };
            targeted::compile(node, ActionKind::Block, Field::Source, "amount", action);
        })
}

struct Heal(Output<i64>);

impl Targeted for Heal {
    const SIGNAL: Signal = Signal::BeforeHeal;
    type Totals = i64;

    fn amount(&self, wave: &mut Wave<'_>, heal: &PendingAction) -> Result<i64, Halt> {
        wave.query(|eval| modifiers::healing(eval, heal.amount, heal.target, heal.card))
    }

    fn store(&self, wave: &mut Wave<'_>, healed: i64) {
        wave.set(self.0, healed);
    }

    fn carry_out(&self, wave: &mut Wave<'_>, pending: &PendingAction, healed: &mut i64) -> Result<(), Halt> {
        *healed = healed.saturating_add(health::heal(wave, pending));
        Ok(())
    }
}

fn heal() -> Node {
    let decl = NodeDecl::action("heal", "Heal", "Gives units HP back, up to their max HP.")
        .response("heal", Some("amount"))
        .synonyms(&["restore", "recover", "regenerate"])
        .input("targets", UNIT.list(), "Who is healed.")
        .unwired("the source")
        .input("amount", Type::Int, "How much, before modifiers.");
    with_source(decl)
        .output("healed", Type::Int, "The HP that all targets really gained.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let action = Heal(node.result("healed"));
            targeted::compile(node, ActionKind::Heal, Field::Source, "amount", action);
        })
}

fn set_tag() -> Node {
    NodeDecl::action("set_tag", "Set Tag", "Gives a tag to these copies alone, or takes it away.")
        .marked(marks::GIVES_NAMES)
        .synonyms(&["keyword", "retain", "mark"])
        .input("targets", Type::ENTITY.list(), "The units, cards or statuses.")
        .unwired("this")
        .input("tag", TAG, "Which tag.")
        .required()
        .input("has", Type::Bool, "Whether they have it from now on.")
        .default(true)
        .setting("silently", Type::Bool, "On Tag Changed does not hear of it.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let targets = node.entities_or("targets", Field::Host);
            super::secrecy::mark_changer(node, "targets", Trace::Changes);
            let tag = node.input("tag");
            let has = node.input::<bool>("has");
            let is_silent = node.setting::<bool>("silently");
            node.action(move |wave| {
                let targets = wave.get(&targets)?;
                let tag = wave.get::<Name>(&tag)?;
                let has = wave.get(&has)?;
                let targets = match tag {
                    Name::NONE => List::default(),
                    _ if !wave.content().protects => targets,
                    _ => wave.query(|eval| {
                        eval.filter(targets, |eval, it| {
                            protection::allows(eval, it, protection::of_tagging(has), tag)
                        })
                    })?,
                };
                for_living(wave, targets, |wave, target| {
                    if is_silent {
                        crate::rules::tag_changes::set_unheard(wave, target, tag, has);
                    } else {
                        wave.world_mut().overrides.set(target, Property::Tag(tag), has.to_word());
                    }
                    Ok(())
                })?;
                units::after_action(wave);
                Ok(())
            });
        })
}

fn destroy() -> Node {
    let help = "Kills units, whatever heals them afterwards, and removes statuses, relics and potions. A card \
                leaves play altogether, unless the project has the ruling `DestroyedCardsAreDiscarded`.";
    NodeDecl::action("destroy", "Destroy", help)
        .response("destroy", Some("targets"))
        .marked(marks::REACHES_TARGET)
        .synonyms(&["kill", "execute", "flee", "delete", "sacrifice"])
        .input("targets", Type::ENTITY.list(), "What to destroy.")
        .unwired("the target")
        .setting("silently", Type::Bool, "A unit leaves without dying, and a card fires no trigger.")
        .setting("unstoppable", Type::Bool, "Protect has no say, as when a unit is sacrificed.")
        .advanced()
        .setting(
            "keep_card",
            Type::Bool,
            "With `silently`: a unit's card stays in `field`, as when a land stops being a creature.",
        )
        .advanced()
        .output("destroyed", Type::Int, "How many were there to destroy.")
        .advanced()
        .compiled(compile_destroy)
        .shaped(|shape| {
            let is_on = |port| shape.literal(port) == Some(&true.into());
            if is_on("keep_card") && !is_on("silently") {
                shape.report(
                    Code::BadValue,
                    "keep_card",
                    "a unit that dies takes its card with it",
                    "turn on `silently`",
                );
            }
        })
}

fn compile_destroy(node: &mut Build<'_>) {
    let silent: bool = node.setting("silently");
    let targets = if node.setting("unstoppable") {
        node.entities_or("targets", Field::Target)
    } else {
        open_to(node, "targets", Field::Target, if silent { Harm::Moves } else { Harm::Destroy })
    };
    let keeps_card = node.setting::<bool>("keep_card");
    let result = node.result("destroyed");
    node.action(move |wave| {
        let targets = wave.get(&targets)?;
        let source = wave.field(Field::Source);
        let card = acting_card(wave);
        let mut count = 0;
        if keeps_card {
            for_living(wave, targets, |wave, target| {
                if let Some(unit) = wave.world_mut().unit_mut(target) {
                    unit.card = Entity::NONE;
                }
                Ok(())
            })?;
        }
        // If both leaders go at once, that must be seen as a tie.
        if silent && wave.content().follows(Ruling::TiesAreDraws) {
            let units = wave.query(|eval| eval.distinct(targets))?;
            wave.reusing(|wave, leaving: &mut Vec<Entity>| {
                leaving.clear();
                leaving
                    .extend(wave.items(units).filter(|&it| wave.world().is_living(it, DefinitionKind::Unit)));
                deaths::dismiss(wave, leaving);
                count = leaving.len() as i64;
            });
        }
        let mut discards = None;
        for_living(wave, targets, |wave, target| {
            if !silent && deaths::is_discarded_if_destroyed(wave, target) {
                falls::discard_destroyed(wave, target, &mut discards);
            } else {
                deaths::destroy(wave, target, source, card, silent);
            }
            count += 1;
            Ok(())
        })?;
        if let Some(batch) = discards {
            wave.then(Task::DiscardDestroyed(batch));
        }
        wave.set(result, count);
        units::after_action(wave);
        Ok(())
    });
}

fn emit() -> Node {
    NodeDecl::action(
        "emit_event",
        "Emit Event",
        "Raises an event of your own naming, for On Custom Event nodes and the game to hear.",
    )
    .marked(marks::GIVES_NAMES)
    .synonyms(&["signal", "keyword", "broadcast", "orb", "joker", "send"])
    .setting("event", EVENT, "Its name.")
    .required()
    .input("units", UNIT.list(), "Whose event it is. It is raised once for each.")
    .unwired("the source")
    .advanced()
    .input(
        "to",
        Type::ENTITY.list(),
        "In place of `units`: only these cards, relics or statuses hear it, in this order.",
    )
    .unwired("all that listen")
    .advanced()
    .input("value", Type::Int, "A number to pass along.")
    .input("target", UNIT, "A unit to pass along.")
    .unwired("the target")
    .advanced()
    .input("card", CARD, "A card to pass along.")
    .unwired("the event's card")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let event = node.setting::<Name>("event");
        secrets::mark_emitter(node, Signal::Custom.channel(), event.to_word());
        let units = node.entities_or("units", Field::Source);
        let value = node.input("value");
        let target = node.entity_or("target", Field::Target);
        // Never the emitter's own card, which would become the run's card of every listener.
        let card = node.entity_or("card", Field::Card);
        let name = node.literal("event").map(|name| name.plain()).unwrap_or_default();
        if node.is_given("to") {
            let listeners = node.input::<List>("to");
            let card = node.is_given("card").then_some(card);
            return node.action(move |wave| {
                let listeners = wave.get(&listeners)?;
                let value = wave.get(&value)?;
                let target = wave.get(&target)?;
                wave.charge(listeners.len() as u64)?;
                let card = card.as_ref().map(|card| wave.get(card)).transpose()?;
                custom_events::send(wave, &name, listeners, target, card, args::Custom { value, event });
                Ok(())
            });
        }
        node.action(move |wave| {
            let units = wave.get(&units)?;
            let value = wave.get(&value)?;
            let target = wave.get(&target)?;
            let card = wave.get(&card)?;
            // The rules have no source, and can still raise an event.
            for index in 0..units.len().max(wave.field::<Entity>(Field::Source).is_none().into()) {
                let unit = wave.item(units, index);
                custom_events::raise(wave, &name, unit, target, card, args::Custom { value, event });
            }
            Ok(())
        });
    })
}
