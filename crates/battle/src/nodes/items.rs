//! The nodes of relics and potions.

use cardwave_runtime::{Category, Field, List, NodeDecl, Reach, Trigger, Type};

use super::{Build, Node, POTION_NAME, RELIC_NAME, marks};
use crate::definition::DefinitionKind;
use crate::rules::items;
use crate::state::signal::Signal;
use crate::tables::names::{ITEM, UNIT};

pub(super) fn all() -> Vec<Node> {
    let relic = NodeDecl::action(
        "gain_relic",
        "Gain Relic",
        "Gives the player relics, and runs the On Pickup of each.",
    )
    .marked(marks::UPGRADES_CARDS)
    .synonyms(&["treasure", "obtain", "artifact"])
    .input("relics", RELIC_NAME.list(), "Which.");
    let potion = NodeDecl::action(
        "gain_potion",
        "Gain Potion",
        "Puts potions on the player's belt, as far as there is room.",
    )
    .synonyms(&["brew", "obtain"])
    .input("potions", POTION_NAME.list(), "Which.");
    vec![
        on_pickup(),
        on_use(),
        gain(relic, DefinitionKind::Relic, "relics"),
        gain(potion, DefinitionKind::Potion, "potions"),
        held(),
    ]
}

fn on_pickup() -> Node {
    NodeDecl::entry(
        "on_pickup",
        "On Pickup",
        "The player gets this relic. It does not run again in later battles.",
    )
    .marked(marks::ON_BEGINNING)
    .synonyms(&["obtained", "gained", "bought"])
    .only_in(&["relic"])
    .context("player", Field::Source, UNIT, "The player.")
    .compiled(|node| {
        let mut trigger = Trigger::new(Signal::Pickup.channel(), Reach::Called);
        // A prize for the battle is picked up after it has been decided.
        trigger.outlives_battle = true;
        node.listen(trigger);
    })
}

fn on_use() -> Node {
    NodeDecl::entry("on_use", "On Use", "The player uses this potion.")
        .marked(marks::ON_USE)
        .synonyms(&["drink", "throw", "start"])
        .only_in(&["potion"])
        .context("source", Field::Source, UNIT, "The player.")
        .context("target", Field::Target, UNIT, "The unit picked, if the potion has a target.")
        .compiled(|node| node.listen(Trigger::new(Signal::UsePotion.channel(), Reach::Called)))
}

fn gain(decl: NodeDecl, kind: DefinitionKind, port: &'static str) -> Node {
    decl.required()
        .category(Category::Campaign)
        .output("gained", ITEM.list(), "Those that the player got.")
        .advanced()
        .compiled(move |node: &mut Build<'_>| {
            let names = node.input::<List>(port);
            let gained = node.result::<List>("gained");
            node.action(move |wave| {
                let names = wave.get(&names)?;
                wave.clear(gained);
                for place in 0..names.len() {
                    wave.charge(wave.world().items.len() as u64)?;
                    let graph = wave.content().named(kind, wave.item(names, place));
                    if wave.content().has(graph) && wave.query(|eval| items::has_room(eval, kind))? {
                        let item = items::make(wave, graph)?;
                        items::gain(wave, item);
                        wave.append(gained, item);
                    }
                }
                Ok(())
            });
        })
}

fn held() -> Node {
    NodeDecl::value(
        "held_items",
        "Relics and Potions",
        "What the player holds, in order. Destroy takes one away.",
    )
    .category(Category::Campaign)
    .synonyms(&["belt", "jokers", "has relic", "inventory"])
    .setting("relic", RELIC_NAME, "Only this relic.")
    .unwired("any")
    .advanced()
    .output("relics", ITEM.list(), "The relics.")
    .output("potions", ITEM.list(), "The potions.")
    .output("has_room", Type::Bool, "Whether the belt has room for another potion.")
    .advanced()
    .compiled(|node: &mut Build<'_>| {
        let name = node.setting("relic");
        let wanted = node.is_given("relic").then(|| node.content().named(DefinitionKind::Relic, name));
        node.value("relics", move |eval| {
            let state = eval.world();
            let is_wanted = |&relic: &_| wanted.is_none_or(|wanted| state.entity(relic).graph == wanted);
            eval.list_of(state.held(DefinitionKind::Relic).filter(is_wanted))
        });
        node.value("potions", |eval| eval.list_of(eval.world().held(DefinitionKind::Potion)));
        node.value("has_room", |eval| items::has_room(eval, DefinitionKind::Potion));
    })
}
