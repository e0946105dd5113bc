//! Value nodes that list the project's definitions, to pick from.

use std::collections::BTreeMap;

use cardwave_runtime::{List, Name, NodeDecl, Type};

use super::lookups::by_tags;
use super::{Build, CARD_NAME, Node, POTION_NAME, RELIC_NAME};
use crate::definition::{Cost, DefinitionKind};
use crate::rules::{Eval, Input};
use crate::tables::{Info, names};

pub(super) fn all() -> Vec<Node> {
    vec![card_pool(), relic_pool(), potion_pool()]
}

fn filtered(decl: NodeDecl, name: Type) -> NodeDecl {
    by_tags(decl, false)
        .input(
            "fields",
            Type::name(names::FIELD_VALUE).list(),
            "Only those with these custom fields, such as `rarity: rare`. Of several values of one \
             field, any will do.",
        )
        .unwired("any")
        .output("pool", name.list(), "Those that match.")
}

/// The definitions that pass the settings that `filtered` declared, of `listed` or else of all.
fn pool(
    node: &mut Build<'_>,
    kind: DefinitionKind,
    mut listed: Vec<Name>,
    is_wanted: impl Fn(&Info) -> bool,
) -> Input<List> {
    let with = node.setting::<Name>("tag");
    let without = node.setting("without_tag");
    let tables = node.content();
    if listed.is_empty() {
        // By id, so that moving or adding a file does not change what a seed picks from among the rest.
        listed.extend(tables.present(kind).map(|info| info.name));
        listed.sort_by_key(|&name| tables.names.text(kind.as_str(), name));
    }
    listed.retain(|&name| {
        let info = tables.info(tables.named(kind, name));
        let has_tags = (with.is_none() || info.tags.contains(&with)) && !info.tags.contains(&without);
        has_tags && is_wanted(info) && !info.is_retired
    });
    if !node.is_given("fields") {
        return Input::computed(move |eval| eval.list_of(listed.iter().copied()));
    }
    let fields = node.input("fields");
    Input::computed(move |eval| {
        let tables = eval.content();
        let fields = eval.get(&fields);
        let wanted = values_by_field(eval, fields);
        let has_fields = |name: &Name| {
            let own = &tables.info(tables.named(kind, *name)).fields;
            wanted
                .iter()
                .all(|(&field, values)| own.get(field).is_some_and(|value| values.contains(&value.as_str())))
        };
        eval.charge((listed.len() * fields.len()) as u64);
        eval.list_of(listed.iter().copied().filter(has_fields))
    })
}

fn values_by_field<'a>(eval: &Eval<'a>, fields: List) -> BTreeMap<&'a str, Vec<&'a str>> {
    let mut wanted = BTreeMap::<_, Vec<_>>::new();
    for place in 0..fields.len() {
        let (field, value) =
            names::split_field_value(eval.names().text(names::FIELD_VALUE, eval.item(fields, place)));
        wanted.entry(field).or_default().push(value);
    }
    wanted
}

fn card_pool() -> Node {
    let decl = NodeDecl::value("card_pool", "Card Pool", "Cards of the project, to pick from and create.")
        .synonyms(&["discover", "random card", "definitions", "rarity"])
        .setting("cards", CARD_NAME.list(), "Which cards.")
        .unwired("all")
        .setting("costs", Type::Int.list(), "Only those with one of these printed costs.")
        .unwired("any")
        .advanced()
        .input("cost", Type::Int, "Only those with this printed cost, which can be worked out in play.")
        .unwired("any")
        .advanced();
    filtered(decl, CARD_NAME).compiled(|node: &mut Build<'_>| {
        let listed = node.setting_items("cards");
        let costs: Vec<i64> = node.setting_items("costs");
        let has_cost =
            |info: &Info| costs.is_empty() || costs.iter().any(|&cost| info.card.cost == Cost::Energy(cost));
        let pool = pool(node, DefinitionKind::Card, listed, has_cost);
        if !node.is_given("cost") {
            return node.forward("pool", pool);
        }
        let cost = node.input("cost");
        node.value("pool", move |eval| {
            let tables = eval.content();
            let cost = Cost::Energy(eval.get(&cost));
            let pool = eval.get(&pool);
            eval.filter(pool, |_, name| {
                tables.info(tables.named(DefinitionKind::Card, name)).card.cost == cost
            })
        });
    })
}

fn relic_pool() -> Node {
    let decl =
        NodeDecl::value("relic_pool", "Relic Pool", "Relics of the project that the player does not hold.")
            .synonyms(&["random relic", "treasure"])
            .setting("held_too", Type::Bool, "Also those that the player holds.")
            .advanced();
    filtered(decl, RELIC_NAME).compiled(|node: &mut Build<'_>| {
        let held_too = node.setting::<bool>("held_too");
        let pool = pool(node, DefinitionKind::Relic, Vec::new(), |_| true);
        node.value("pool", move |eval| {
            let pool = eval.get(&pool);
            eval.filter(pool, |eval, name| {
                let state = eval.world();
                let graph = eval.content().named(DefinitionKind::Relic, name);
                held_too || state.items.iter().all(|&item| state.entity(item).graph != graph)
            })
        });
    })
}

fn potion_pool() -> Node {
    let decl =
        NodeDecl::value("potion_pool", "Potion Pool", "Potions of the project.").synonyms(&["random potion"]);
    filtered(decl, POTION_NAME).compiled(|node: &mut Build<'_>| {
        let pool = pool(node, DefinitionKind::Potion, Vec::new(), |_| true);
        node.forward("pool", pool);
    })
}
