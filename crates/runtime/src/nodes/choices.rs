use crate::catalog::{Class, Field, NodeDecl, NodeKind};
use crate::compile::{Build, ChoiceCode, Menu, Offers, Op};
use crate::eval::Input;
use crate::graph::Literal;
use crate::value::{List, Type, Word};
use crate::world::World;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![choice(), choose_mode(), super::step::step()]
}

crate::options! {
    enum Amount { Exactly = "exactly", UpTo = "up_to" }
}

fn with_prompt(decl: NodeDecl) -> NodeDecl {
    decl.pauses()
        .input("prompt", Type::Text, "What the player is asked.")
        .for_players()
        .input("chooser", Type::ENTITY, "Who decides.")
        .unwired("the source")
        .advanced()
        .setting("allow_skip", Type::Bool, "Lets the player pick nothing.")
        .exit(
            "skipped",
            "Runs if nothing was picked: the player skipped, there was nothing to pick, or nobody to ask.",
        )
}

fn choice<W: World>() -> NodeKind<W> {
    let decl = NodeDecl::flow("choice", "Choice", "Pauses the wave while the player picks from a list.")
        .synonyms(&["choose", "select", "pick", "ask", "discover"])
        .inferred(Class::Item, Type::entity(W::CHOICE_KIND))
        .input(
            "options",
            Type::Any.list(),
            "What may be picked. Any that die or change zone before the Choice opens are dropped.",
        )
        .input("count", Type::Int, "How many to pick: at least 1, and no more than there are.")
        .default(1)
        .options::<Amount>("mode", "Whether fewer will do.")
        .exit("on_chosen", "Runs once the player has picked.");
    with_prompt(decl).output("chosen", Type::Any.list(), "What was picked, in the order picked.").compiled(
        |node| {
            let ty = node.type_of("options").item().clone();
            let chosen = node.result::<List>("chosen").slot;
            let options = node.input("options");
            let count = node.input("count");
            let offers = Offers::Items { ty, chosen, on_chosen: node.exit("on_chosen") };
            let amount = node.option("mode");
            ask(node, options, count, amount, offers);
        },
    )
}

fn choose_mode<W: World>() -> NodeKind<W> {
    let decl = NodeDecl::flow(
        "choose_mode",
        "Choose One",
        "Pauses the wave while the player picks one of several labelled effects.",
    )
    .synonyms(&["modal", "mode", "option", "either"])
    .setting("modes", Type::Text.list(), "The label of each output: `mode1`, `mode2` and so on.")
    .for_players()
    .exit_list("modes", "mode", None);
    with_prompt(decl)
        .compiled(|node| {
            let labels = node.literal("modes").map_or(&[][..], Literal::items).iter().map(Literal::plain);
            let modes: Box<[_]> = labels.zip(node.exits()).collect();
            let count = modes.len() as Word;
            ask(
                node,
                Input::computed(move |eval| eval.list_of(0..count)),
                Input::constant(1),
                Amount::Exactly,
                Offers::Modes(modes),
            );
        })
        .shaped(|shape| {
            for index in 0..shape.port_count("modes") {
                let label =
                    shape.literal("modes").and_then(|modes| modes.items().get(index)).map(Literal::plain);
                shape.add_listed_exit(index, label, "Runs if the player picks this.");
            }
        })
}

fn ask<W: World>(
    node: &mut Build<'_, W>,
    options: Input<W, List>,
    count: Input<W, i64>,
    amount: Amount,
    offers: Offers,
) {
    let option = if let Offers::Items { ty, .. } = &offers { ty.clone() } else { Type::Int };
    let menu =
        Menu { kept: node.kept_choice("options", option), offers, skipped: Some(node.exit("skipped")) };
    let code = ChoiceCode {
        options,
        count,
        prompt: node.input("prompt"),
        chooser: node.entity_or("chooser", Field::Source),
        up_to: amount == Amount::UpTo,
        allow_skip: node.setting("allow_skip"),
        menu,
    };
    node.op(Op::Choice(Box::new(code)));
}
