//! Actions that bond a unit or card to something for a while: control, absence and attachment.

use cardwave_runtime::{Code, Entity, Field, Flow, List, Name, NodeDecl, Type};

use super::subjects::{open_to, unprotected};
use super::terms::{Lasting, check_times, lasting};
use super::{Build, Node, ZONE, secrecy};
use crate::definition::DefinitionKind;
use crate::rules::protection::Harm;
use crate::rules::subjects::for_living;
use crate::rules::{absence, attachments, control, units};
use crate::state::sight::Trace;
use crate::tables::names::{CARD, UNIT};

pub(super) fn all() -> Vec<Node> {
    vec![take_control(), sit_out(), bring_back(), attach()]
}

fn take_control() -> Node {
    let decl = NodeDecl::action(
        "take_control",
        "Take Control",
        "Brings units, with their cards, or cards alone under another player's control. Their \
             owner stays the same.",
    )
    .response("control", Some("targets"))
    .marked(super::marks::REACHES_TARGET)
    .synonyms(&["steal", "mind control", "borrow", "change sides", "give"])
    .input("targets", Type::ENTITY.list(), "The units or cards. One that is vital, or has no room, stays.")
    .unwired("the target")
    .input("player", UNIT, "Who gets them.")
    .unwired("this one's player")
    .advanced()
    .input("zone", ZONE, "Where a card goes, if no unit stands for it.")
    .unwired("the same zone")
    .advanced()
    .setting("becomes_owner", Type::Bool, "They are that player's own from then on, for good.")
    .advanced();
    lasting(decl, false)
        .output("taken", Type::ENTITY.list(), "Those that it took.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            secrecy::mark_changer(node, "targets", Trace::Exchanges);
            let targets = open_to(node, "targets", Field::Target, Harm::Control);
            let player = super::player_or_own(node, "player");
            let zone = node.input::<Name>("zone");
            let lasting = Lasting::of(node);
            let becomes_owner = node.setting::<bool>("becomes_owner");
            let taken = node.result::<List>("taken");
            node.action(move |wave| {
                let targets = wave.get(&targets)?;
                let player = wave.get(&player)?;
                let zone = wave.get(&zone)?;
                wave.clear(taken);
                let Some(term) = lasting.read(wave)? else { return Ok(()) };
                for_living(wave, targets, |wave, target| {
                    wave.charge(wave.world().entities.len() as u64)?;
                    if control::take(wave, target, player, zone, term) {
                        wave.append(taken, target);
                        if becomes_owner {
                            control::set_owner(wave.world_mut(), target, player);
                        }
                    }
                    Ok(())
                })?;
                units::after_action(wave);
                Ok(())
            });
        })
        .shaped(|shape| {
            check_times(shape);
            let is_for_good = shape.text("until") == "for_good" && !shape.is_wired("while");
            if !is_for_good && shape.literal("becomes_owner") == Some(&true.into()) {
                let message = "what has a new owner cannot go back";
                shape.report(
                    Code::BadValue,
                    "becomes_owner",
                    message,
                    "turn this off, or clear `until` and `while`",
                );
            }
        })
}

fn sit_out() -> Node {
    let decl = NodeDecl::action(
        "sit_out",
        "Sit Out",
        "Takes units or cards out of play for a while. A unit does not die, and comes back to its own place.",
    )
    .response("remove", Some("targets"))
    .marked(super::marks::REACHES_TARGET)
    .synonyms(&["phase out", "banish until", "dormant", "exile until", "hide", "blink", "flicker"])
    .input("targets", Type::ENTITY.list(), "The units or cards. A unit that is vital or dying stays.")
    .unwired("the target")
    .setting(
        "as_new",
        Type::Bool,
        "A unit is heard to leave, and comes back to its owner as if newly summoned.",
    );
    lasting(decl, false)
        .output("away", Type::ENTITY.list(), "Those that went.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            node.content_mut().plays_as_printed = false;
            let targets = open_to(node, "targets", Field::Target, Harm::Moves);
            let lasting = Lasting::of(node);
            let as_new = node.setting("as_new");
            let away = node.result::<List>("away");
            let offered = node.progress::<List>("offered", &Type::ENTITY.list());
            let kept_batch = node.progress::<i64>("batch", &Type::Int);
            let kept_moves = node.progress::<i64>("while_moves", &Type::Int);
            let out = node.exit("out");
            node.step(move |wave| {
                wave.clear(away);
                let mut term = lasting.read(wave)?;
                let anchor_moves = term.and_then(|term| term.anchor).map_or(0, |(_, moves)| i64::from(moves));
                let going = if wave.is_resumed() {
                    // A replacement may have moved what it was to last for.
                    term = term.filter(|_| anchor_moves == wave.read(kept_moves));
                    let offered = wave.read(offered);
                    let batch = wave.read(kept_batch) as u32;
                    absence::after_offer(wave, offered, batch)?
                } else {
                    let targets = wave.get(&targets)?;
                    if term.is_some()
                        && let Some(batch) = absence::offer(wave, targets, as_new)?
                    {
                        wave.set(offered, targets);
                        wave.set(kept_batch, batch.into());
                        wave.set(kept_moves, anchor_moves);
                        return Ok(Flow::Again);
                    }
                    targets
                };
                for_living(wave, going, |wave, unit| {
                    if term.is_some_and(|term| absence::sit_out(wave, unit, term, as_new)) {
                        wave.append(away, unit);
                    }
                    Ok(())
                })?;
                units::after_action(wave);
                Ok(Flow::Go(out))
            });
        })
        .shaped(check_times)
}

fn bring_back() -> Node {
    NodeDecl::action(
        "bring_back",
        "Bring Back",
        "Ends the absence of units or cards that sit out. One with no room is lost.",
    )
    .synonyms(&["phase in", "awaken", "return"])
    .input("units", Type::ENTITY.list(), "The units or cards.")
    .required()
    .compiled(|node: &mut Build<'_>| {
        let absent = node.input::<List>("units");
        node.action(move |wave| {
            let absent = wave.get(&absent)?;
            for place in 0..absent.len() {
                wave.charge(wave.world().bonds.len() as u64)?;
                absence::bring_back(wave, wave.item(absent, place));
            }
            units::after_action(wave);
            Ok(())
        });
    })
}

fn attach() -> Node {
    NodeDecl::action(
        "attach",
        "Attach",
        "Attaches cards to a unit or card. Their triggers and modifiers reach it with `whose` \
             set to `bearer`.",
    )
    .response("attach", Some("cards"))
    .synonyms(&["equip", "enchant", "material", "unequip", "detach"])
    .input("cards", CARD.list(), "Which cards.")
    .unwired("the run's card")
    .input("to", Type::ENTITY, "The bearer.")
    .unwired("nothing: it detaches")
    .setting("zone", ZONE, "Where they lie meanwhile. One that moves from there is attached no longer.")
    .default("field")
    .advanced()
    .setting("falls_to", ZONE, "Where they go when the bearer leaves. With none, they stay.")
    .default("discard")
    .advanced()
    .output("attached", CARD.list(), "The cards that were attached, or detached.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let cards = super::cards_or_own(node);
        let cards = unprotected(node, cards, Harm::Moves);
        let bearer = node.is_given("to").then(|| node.input::<Entity>("to"));
        let zone = node.setting("zone");
        let falls_to = node.setting("falls_to");
        let attached = node.result::<List>("attached");
        node.action(move |wave| {
            let cards = wave.get(&cards)?;
            let bearer = bearer.as_ref().map(|bearer| wave.get(bearer)).transpose()?;
            wave.clear(attached);
            for_living(wave, cards, |wave, card| {
                wave.charge(wave.world().bonds.len() as u64)?;
                let has_changed = wave.world().entity(card).kind == DefinitionKind::Card
                    && match bearer {
                        Some(bearer) => attachments::attach(wave, card, bearer, zone, falls_to),
                        None => attachments::detach(wave, card),
                    };
                if has_changed {
                    wave.append(attached, card);
                }
                Ok(())
            })?;
            units::after_action(wave);
            Ok(())
        });
    })
}
