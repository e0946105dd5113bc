use crate::catalog::{Class, Control, Field, NodeDecl, NodeKind};
use crate::compile::Menu;
use crate::compile::{Build, ChoiceCode, Offers, Op};
use crate::eval::Input;
use crate::graph::Literal;
use crate::value::{List, Type, Word};
use crate::world::World;
use crate::{ChoiceRequest, Exit, Flow};

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![choice(), choose_mode(), step()]
}

crate::options! {
    enum Amount { Exactly = "exactly", UpTo = "up_to" }
}

fn with_prompt(decl: NodeDecl) -> NodeDecl {
    decl.pauses()
        .input("prompt", Type::Text, "What the player is asked.")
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

fn step<W: World>() -> NodeKind<W> {
    NodeDecl::flow(
        "step",
        "Step",
        "One part of an effect: picks its targets, runs its effect on them, then goes on to the next step.",
    )
    .synonyms(&["you may", "up to", "if you do", "then"])
    .control(Control::Nests)
    .pauses()
    .inferred(Class::Item, Type::entity(W::ENTITY_KINDS[0]))
    .input("candidates", Type::Any.list(), "What may be targeted.")
    .unwired("no target")
    .input("count", Type::Int, "How many targets. With no more candidates than this, nobody is asked.")
    .default(1)
    .setting("up_to", Type::Bool, "Fewer will do, and so will none.")
    .setting("optional", Type::Bool, "The player may decline the step.")
    .setting(
        "required",
        Type::Bool,
        "Required to continue: if it is declined or has no target, the later steps do not run.",
    )
    .input("prompt", Type::Text, "What the player is asked.")
    .input("chooser", Type::ENTITY, "Who decides.")
    .unwired("the source")
    .advanced()
    .exit("effect", "Runs once, to its end, unless the step was declined or has no target.")
    .exit("next", "The next step.")
    .output("targets", Type::Any.list(), "What was picked. Later steps can read it too.")
    .compiled(compile_step)
    .shaped(|shape| {
        let is_on = |setting| shape.literal(setting) == Some(&Literal::Bool(true));
        let has_targets = shape.is_wired("candidates") || shape.set_value("candidates").is_some();
        let pauses = has_targets || is_on("optional");
        let control = if is_on("required") { Control::MayStop } else { Control::Nests };
        shape.meaning_mut().pauses = pauses;
        shape.meaning_mut().control = control;
    })
}

fn compile_step<W: World>(node: &mut Build<'_, W>) {
    let has_targets = node.is_given("candidates");
    let ty = node.type_of("candidates").item().clone();
    // With no target, the question is whether to go ahead, and its one option is whoever's step it is.
    let candidates = if has_targets {
        node.input("candidates")
    } else {
        Input::computed(|eval| eval.list_of([eval.field::<Word>(Field::Host)]))
    };
    let is_entity = has_targets && matches!(ty, Type::Entity(_));
    let count = node.input::<i64>("count");
    let prompt = node.input("prompt");
    let chooser = node.entity_or("chooser", Field::Source);
    let up_to = node.setting::<bool>("up_to");
    let optional = node.setting::<bool>("optional");
    let required = node.setting::<bool>("required");
    let question = node.question("pick", if has_targets { ty } else { Type::ENTITY });
    let targets = node.result::<List>("targets");
    let has_run = node.progress::<bool>("has_run", &Type::Bool);
    let effect = node.exit("effect");
    let next = node.exit("next");
    node.step(move |wave| {
        // The node is called up to three times: on arrival, with the answer, and after its effect.
        let picked = if !wave.is_resumed() {
            wave.set(has_run, false);
            let all = wave.get(&candidates)?;
            let most = usize::try_from(wave.get(&count)?).unwrap_or(0);
            let options = wave.query(|eval| {
                eval.filter(all, |eval, item: Word| {
                    !is_entity || eval.world().is_alive(crate::AsWord::from_word(item))
                })
            })?;
            let can_skip = optional || (up_to && has_targets);
            if most > 0 && (can_skip || options.len() > most) {
                let request = ChoiceRequest {
                    options,
                    fewest: if up_to { 1 } else { most },
                    most,
                    can_skip,
                    prompt: wave.get(&prompt)?,
                    chooser: wave.get(&chooser)?,
                };
                return Ok(wave.ask(question, request));
            }
            options.slice(0, most)
        } else if wave.read(has_run) {
            return Ok(Flow::Go(next));
        } else {
            wave.answer_to(question)
        };
        wave.set(targets, if has_targets { picked } else { List::default() });
        wave.set(has_run, true);
        Ok(match picked.is_empty() {
            false => Flow::Nest(effect),
            true if required => Flow::Go(Exit::STOP),
            true => Flow::Go(next),
        })
    });
}
