use crate::Build;
use crate::catalog::{Category, Control, Field, NodeDecl, NodeKind, Options};
use crate::compile::Op;
use crate::graph::Literal;
use crate::value::{Decimal, Text, Type};
use crate::wave::{Event, Wave};
use crate::world::World;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![wait(), delayed_trigger(), cue()]
}

crate::options! {
    enum WaitMode { Seconds = "seconds", Animation = "animation" }
}

fn wait<W: World>() -> NodeKind<W> {
    NodeDecl::flow(
        "wait",
        "Wait",
        "Pauses the wave for a time, or until the game releases an animation gate.",
    )
    .synonyms(&["pause", "delay", "sleep", "animation"])
    .options::<WaitMode>("mode", "What to wait for.")
    .input("seconds", Type::Float, "How long. At 0 or less there is no pause.")
    .default(Decimal::from_millionths(Decimal::SCALE / 2))
    .input(
        "animation_id",
        Type::Text,
        "The gate; `Flow Wait` if empty. No pause unless it is held, and five seconds at most.",
    )
    .exit("out", "Runs after the wait.")
    .pauses()
    .waits_at_gate("animation_id")
    .compiled(|node| {
        let out = node.exit("out");
        let op = match node.option("mode") {
            WaitMode::Seconds => Op::Timer { seconds: node.input("seconds"), out },
            WaitMode::Animation => {
                let kept_name = node.progress::<Text>("animation_id", &Type::Text).slot;
                Op::AwaitGate { name: node.input("animation_id"), kept_name, out }
            }
        };
        node.op(op);
    })
    .shaped(|shape| {
        let on_gate = shape.text("mode") == WaitMode::Animation.name();
        let lasts = shape.is_wired("seconds")
            || shape.literal("seconds").and_then(Literal::as_decimal) > Some(Decimal::ZERO);
        shape.hide_if(on_gate, "seconds");
        shape.hide_if(!on_gate, "animation_id");
        shape.meaning_mut().pauses = on_gate || lasts;
    })
}

fn delayed_trigger<W: World>() -> NodeKind<W> {
    NodeDecl::flow(
        "delayed_trigger",
        "Delayed Trigger",
        "Saves its body for a later turn, with a copy of all that the run knows now.",
    )
    .synonyms(&["later", "next turn", "countdown", "schedule"])
    .setting(
        "delay_turns",
        Type::Int,
        "How many of those boundaries to wait for. At 0 or less the body never runs.",
    )
    .default(1)
    .one_of("fire_at", W::PHASES, "The boundary that counts down and fires it.")
    .setting("cancel_if_source_dies", Type::Bool, "Drops the body if the source is dead now or dies first.")
    .exit("body", "Runs later, as a run of its own.")
    .exit("done", "Runs at once.")
    .control(Control::Defers)
    .compiled(|node| {
        let at = node.literal("fire_at").and_then(Literal::as_text);
        // The sandbox offers another game's phases, and counts those that it lacks as its first.
        let phase = W::PHASES.iter().position(|&phase| Some(phase) == at).unwrap_or(0);
        let turns = node.setting("delay_turns");
        let needs_source = node.setting("cancel_if_source_dies");
        node.op(Op::Delay { turns, phase, needs_source, body: node.exit("body"), done: node.exit("done") });
    })
}

fn cue<W: World>() -> NodeKind<W> {
    let help = "Tells the game to start an animation or a sound. The game can hold a gate before the next node runs.";
    NodeDecl::action("cue", "Cue", help)
        .category(Category::Flow)
        .synonyms(&["animation", "sound", "effect", "vfx"])
        .input("name", Type::Text, "What to start.")
        .input("at", Type::ENTITY, "Where.")
        .unwired("the target")
        .compiled(|node| {
            let name = node.input::<Text>("name");
            let at = node.entity_or("at", Field::Target);
            let gate = gate_after(node).unwrap_or_default().to_owned();
            let cue = move |wave: &mut Wave<'_, W>| {
                let name = wave.get(&name)?;
                let at = wave.get(&at)?;
                if wave.is_watched() {
                    let name = wave.eval().string(name);
                    wave.reborrow().report(Event::Cue { name, at }, &gate);
                    // Hands control back, so that the host can hold a gate before the next node.
                    wave.state.limiter.set_fuel(0);
                }
                Ok(())
            };
            node.action(move |wave| wave.with_mentions(&cue));
        })
}

/// The gate of the first Wait on the straight line of control that follows a cue, unless another cue comes first.
fn gate_after<'a, W: World>(cue: &Build<'a, W>) -> Option<&'a str> {
    const MOST_NODES_BETWEEN: usize = 8;
    let graph = cue.source_graph();
    let mut id = cue.node_id();
    let own_kind = &graph.nodes.get(id)?.kind;
    for _ in 0..=MOST_NODES_BETWEEN {
        id = &graph.wires.iter().find(|wire| wire.from.node == id && wire.from.port == "out")?.to.node;
        let (index, _, node) = graph.nodes.get_full(id).filter(|(_, _, node)| node.kind != *own_kind)?;
        if let Some(gate) = cue.checked.shape(index)?.meaning.gate_of(node) {
            return Some(gate);
        }
    }
    None
}
