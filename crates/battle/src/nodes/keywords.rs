//! The nodes that go by the `keyword` of other graphs' Abilities.

use cardwave_runtime::tooling::secrets::{self, KnownTo};
use cardwave_runtime::{Category, Class, Entity, Field, List, NodeDecl, Type};

use super::{Build, Node, TAG, marks};
use crate::rules::abilities::keywords::{self, Calling};
use crate::tables::names::{CARD, UNIT};

fn by_keyword(decl: NodeDecl) -> NodeDecl {
    decl.category(Category::Abilities)
        .setting("keyword", TAG, "The `keyword` of those Abilities.")
        .required()
        .input("card", CARD, "A card to pass along. Their runs have it as the `card` of This.")
        .unwired("their own")
        .advanced()
        .input(
            "user",
            Type::ENTITY,
            "A unit or card that uses them as its own, with its own variables and stacks. A card then lends its own and its unit's even if they are suppressed, or with no unit, those of the unit that has its id.",
        )
        .unwired("whoever has them")
        .advanced()
}

pub(super) fn trigger_abilities() -> Node {
    let decl = NodeDecl::action(
        "trigger_abilities",
        "Trigger Abilities",
        "Runs the triggers that lead to Abilities with a keyword, as if their event had come.",
    )
    .marked(marks::PLAYS_CARDS)
    .marked(marks::REACHES_TARGET)
    .synonyms(&["trigger deathrattle", "repeat battlecry", "activate effect"])
    .input(
        "targets",
        Type::ENTITY.list(),
        "The units or cards. A unit, its card and their statuses count as one.",
    )
    .unwired("the target");
    by_keyword(decl)
        .setting("unasked", Type::Bool, "They take as many modes and targets as they can, at random.")
        .advanced()
        .compiled(|node: &mut Build<'_>| {
            let user = node.input::<Entity>("user");
            let is_unasked = node.setting("unasked");
            let targets = node.entities_or("targets", Field::Target);
            let keyword = node.setting("keyword");
            let card = node.input::<Entity>("card");
            node.action(move |wave| {
                let targets = wave.get(&targets)?;
                let calling = Calling { keyword, card: wave.get(&card)?, user: wave.get(&user)?, is_unasked };
                for place in 0..targets.len() {
                    wave.charge(wave.world().units.len() as u64)?;
                    keywords::set_off(wave, wave.item(targets, place), calling)?;
                }
                Ok(())
            });
        })
}

pub(super) fn with_ability() -> Node {
    let decl = NodeDecl::value(
        "with_ability",
        "With Ability",
        "The units or cards of a list that have an Ability with a keyword, and have not lost it.",
    )
    .synonyms(&["has deathrattle", "can be fused", "could trigger", "has keyword"])
    .inferred(Class::Item, UNIT)
    .input("list", Type::Any.list(), "The units or cards. A unit, its card and their statuses count as one.")
    .required();
    by_keyword(decl)
        .output("kept", Type::Any.list(), "Those that have one.")
        .output(
            "usable",
            Type::Any.list(),
            "Those with one that would be legal now, if Trigger Abilities set it off.",
        )
        .compiled(|node: &mut Build<'_>| {
            // Their conditions may read any card.
            secrets::mark_output(node, "usable", KnownTo::Nobody);
            let keyword = node.setting("keyword");
            for (port, must_be_legal) in [("kept", false), ("usable", true)] {
                let list = node.input::<List>("list");
                let card = node.input::<Entity>("card");
                let user = node.input::<Entity>("user");
                node.value(port, move |eval| {
                    let list = eval.get(&list);
                    let calling =
                        Calling { keyword, card: eval.get(&card), user: eval.get(&user), is_unasked: false };
                    eval.filter(list, |eval, holder| keywords::has_any(eval, holder, calling, must_be_legal))
                });
            }
        })
}
