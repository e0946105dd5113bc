//! However a wave is sliced, saved and loaded, it comes out the same.

use cardwave_runtime::{Engine, Event};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::world::{self, Lighthouse, Task};

/// A node, its exits, and the wires into its inputs, where `@` is its id.
const PARTS: &[(&str, &[&str], &str)] = &[
    (r#"sequence {"outputs": 3}"#, &["step0", "step1", "step2"], ""),
    ("sequence", &["step0", "step1"], ""),
    (r#"sequence {"wait_for_steps": true}"#, &["step0", "step1"], ""),
    ("branch", &["true", "false"], "low.result > @.condition"),
    (r#"switch {"cases": [0, 2]}"#, &["case1", "case2", "default"], "x.value > @.on"),
    ("gate", &["out"], "low.result > @.allow"),
    (r#"loop {"count": 2}"#, &["body", "done"], ""),
    ("foreach", &["body", "done"], "lamps.lamps > @.collection"),
    ("while", &["body", "done"], "low.result > @.condition"),
    ("wait", &["out"], ""),
    ("wait", &["out"], ""),
    (r#"wait {"mode": "animation"}"#, &["out"], ""),
    ("delayed_trigger", &["body", "done"], ""),
    (r#"choice {"count": 2}"#, &["on_chosen", "skipped"], "lamps.lamps > @.options"),
    ("break", &[], ""),
    ("flip", &["out"], ""),
    (r#"change_var {"name": "x"}"#, &["out"], ""),
    (r#"change_var {"name": "x", "by": 2}"#, &["out"], ""),
];

const SHARED: &str = r#"x = get_var {"name": "x"}; low = compare {"op": "<", "b": 3}; x.value > low.a; lamps = lamps;
    press = on_press; press > n0; now = on_flip; queued = on_flip {"timing": "queued"};"#;

/// A leap of this or more leaves its exit unwired.
const DEAD_END: u8 = 26;

/// Each exit logs itself and `x`, then leads a few nodes on, nowhere, or rarely back.
fn graph(nodes: &[(usize, [u8; 3])], reactions: [usize; 2]) -> String {
    let mut text = SHARED.to_owned();
    for (entry, start) in
        ["now", "queued"].into_iter().zip(reactions).filter(|(_, start)| *start < nodes.len())
    {
        text += &format!("{entry} > n{start};");
    }
    for (index, &(part, leaps)) in nodes.iter().enumerate() {
        let (node, exits, wires) = PARTS[part];
        text += &format!("n{index} = {node}; {};", wires.replace('@', &format!("n{index}")));
        for (exit, leap) in exits.iter().zip(leaps) {
            let log = format!("log{index}{exit}");
            text += &format!(
                r#"{log} = log {{"text": "{log}"}}; x.value > {log}.value; n{index}.{exit} > {log};"#
            );
            let next = if leap == 0 { index / 2 } else { index + 1 + usize::from(leap % 4) };
            if leap < DEAD_END && next < nodes.len() {
                text += &format!("{log} > n{next};");
            }
        }
    }
    text
}

fn story(text: &str, fuel: u64, reloads: bool) -> (Vec<Event<()>>, String) {
    let mut engine = Engine::new(world::program(&world::graph(text), 150), Lighthouse::default());
    let mut events = Vec::new();
    for task in [Task::Press, Task::Dawn] {
        engine.hold("Flow Wait");
        engine.start(task).expect("input is open");
        events.extend(world::finish(&mut engine, fuel, reloads));
    }
    (events, world::saved(&engine))
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn fuel_and_reloads_change_nothing(
        nodes in prop::collection::vec((0..PARTS.len(), [0..30_u8, 0..30, 0..30]), 1..14),
        reactions in [0..24_usize, 0..24],
        fuel in 2..9_u64,
    ) {
        let text = graph(&nodes, reactions);
        let whole = story(&text, u64::MAX, false);
        prop_assert_eq!(&story(&text, 1, false), &whole);
        prop_assert_eq!(&story(&text, fuel, false), &whole);
        prop_assert_eq!(&story(&text, 1, true), &whole);
    }
}
