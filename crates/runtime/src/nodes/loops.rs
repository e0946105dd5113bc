use crate::catalog::{Class, Control, NodeDecl, NodeKind};
use crate::compile::Op;
use crate::value::{List, Type, Word};
use crate::wave::Flow;
use crate::world::World;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![counted_loop(), foreach(), while_loop(), break_loop()]
}

fn with_passes(decl: NodeDecl) -> NodeDecl {
    decl.control(Control::Loops)
        .exit("body", "Runs once a pass. A pass ends, pauses included, before the next begins.")
        .exit("done", "Runs once, after the last pass, or at once if there is none.")
}

fn counted_loop<W: World>() -> NodeKind<W> {
    with_passes(NodeDecl::flow("loop", "Loop", "Runs its body a number of times."))
        .synonyms(&["repeat", "times", "for", "twice"])
        .input("count", Type::Int, "How many passes. Read once, on arrival.")
        .default(1)
        .output("index", Type::Int, "Which pass this is, from 0.")
        .compiled(|node| {
            let count = node.input("count");
            let index = node.result::<Word>("index").slot;
            node.op(Op::Loop {
                count,
                index,
                body: node.exit("body"),
                done: node.exit("done"),
                fused: Box::default(),
            });
        })
}

fn foreach<W: World>() -> NodeKind<W> {
    with_passes(NodeDecl::flow(
        "foreach",
        "Foreach",
        "Runs its body for each item that a list has on arrival.",
    ))
    .synonyms(&["for each", "every", "all", "iterate"])
    .inferred(Class::Item, Type::entity(W::ENTITY_KINDS[0]))
    .input("collection", Type::Any.list(), "The items. Later changes to the list make no difference.")
    .output("element", Type::Any, "The item of this pass, which may be none.")
    .output("index", Type::Int, "Which pass this is, from 0.")
    .compiled(|node| {
        let element = node.result::<Word>("element").slot;
        let index = node.result::<Word>("index").slot;
        let collection = node.input::<List>("collection");
        let body = node.exit("body");
        let done = node.exit("done");
        let Some(pc) = node.pc() else { return };
        let op = Op::Foreach { collection: collection.clone(), element, index, body, done };
        let only = node.only_item_of("collection");
        node.stepping_op(op, move |wave| {
            let only = wave.get(&only)?;
            let items = if only.is_none() {
                wave.get(&collection)?
            } else {
                // As for listing it, so that the limits do not move.
                wave.charge(1)?;
                List::default()
            };
            let first = wave.enter_foreach(pc, only, items, done)?;
            let Some(first) = first else { return Ok(Flow::Go(done)) };
            wave.state.path.update::<2>(|place| [element, index][place], |place, _| [first, 0][place]);
            Ok(Flow::Go(body))
        });
    })
}

fn while_loop<W: World>() -> NodeKind<W> {
    with_passes(NodeDecl::flow(
        "while",
        "While",
        "Runs its body for as long as a condition holds. The step limit stops one that never ends.",
    ))
    .synonyms(&["until", "repeat"])
    .input("condition", Type::Bool, "Read again before every pass.")
    .rereads_inputs()
    .compiled(|node| {
        let condition = node.input("condition");
        node.op(Op::While { condition, body: node.exit("body"), done: node.exit("done") });
    })
}

fn break_loop<W: World>() -> NodeKind<W> {
    let help = "Ends this path and makes this pass of the innermost loop its last. \
                Paths that have split off still finish.";
    NodeDecl::flow("break", "Break", help)
        .control(Control::Breaks)
        .synonyms(&["stop", "exit loop"])
        .compiled(|node| node.op(Op::Break))
}
