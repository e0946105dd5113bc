use crate::catalog::{Class, Field, NodeDecl, NodeKind};
use crate::compile::{Build, ChoiceCode, KeptChoice, Offers, Op};
use crate::eval::Input;
use crate::graph::Literal;
use crate::value::{List, Type, Word};
use crate::world::World;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![choice(), choose_mode()]
}

crate::options! {
    enum Amount { Exactly = "exactly", UpTo = "up_to" }
}

fn asking(decl: NodeDecl) -> NodeDecl {
    decl.input("prompt", Type::Text, "What the player is asked.")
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
    asking(decl)
        .output("chosen", Type::Any.list(), "What was picked, in the order picked.")
        .compiled(|node| {
            let (ty, chosen) = (node.type_of("options").item().clone(), node.result::<List>("chosen").slot);
            let (options, count) = (node.input("options"), node.input("count"));
            let offers = Offers::Items { ty, chosen, on_chosen: node.exit("on_chosen") };
            ask(node, options, count, offers);
        })
        .shaped(|shape| shape.shape.may_pause = true)
}

fn choose_mode<W: World>() -> NodeKind<W> {
    let decl = NodeDecl::flow(
        "choose_mode",
        "Choose One",
        "Pauses the wave while the player picks one of several labelled effects.",
    )
    .synonyms(&["modal", "mode", "option", "either"])
    .setting("modes", Type::Text.list(), "The label of each output: `mode1`, `mode2` and so on.");
    asking(decl)
        .compiled(|node| {
            let labels = node.literal("modes").map_or(&[][..], Literal::items).iter().map(Literal::plain);
            let modes: Box<[_]> = labels.zip(node.exits()).collect();
            let count = modes.len() as Word;
            ask(
                node,
                Input::computed(move |eval| eval.list_of(0..count)),
                Input::constant(1),
                Offers::Modes(modes),
            );
        })
        .shaped(|shape| {
            shape.shape.may_pause = true;
            for index in 0..shape.port_count("modes") {
                let label =
                    shape.literal("modes").and_then(|modes| modes.items().get(index)).map(Literal::plain);
                shape.add_exit(format!("mode{}", index + 1), label, "Runs if the player picks this.");
            }
        })
}

fn ask<W: World>(node: &mut Build<'_, W>, options: Input<W, List>, count: Input<W, i64>, offers: Offers) {
    let option = if let Offers::Items { ty, .. } = &offers { ty.clone() } else { Type::Int };
    let mut slot = |name, ty: Type| node.progress::<Word>(name, &ty).slot;
    let kept = KeptChoice {
        options: slot("options", option.list()),
        moves: slot("moves", Type::Int.list()),
        count: slot("count", Type::Int),
        prompt: slot("prompt", Type::Text),
        chooser: slot("chooser", Type::ENTITY),
    };
    let code = ChoiceCode {
        options,
        count,
        prompt: node.input("prompt"),
        chooser: node.entity_or("chooser", Field::Source),
        up_to: node.option::<Amount>("mode") == Amount::UpTo,
        allow_skip: node.setting("allow_skip"),
        offers,
        kept,
        skipped: node.exit("skipped"),
    };
    node.op(Op::Choice(Box::new(code)));
}
