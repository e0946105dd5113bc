//! A small pure function is compiled into its caller, and gives what a call would.

use std::sync::Arc;

use cardwave_runtime::{Bundle, Engine, Event, Limit, Names};
use proptest::prelude::*;

use crate::world::{self, Lighthouse, Task};

/// A function from `a` and `b` to `result`. With a list in it, it is never inlined.
fn function(id: &str, body: &str, is_called: bool) -> String {
    let list = if is_called { "unused = lamps;" } else { "" };
    let graph = world::graph_fields(&format!("start = function_start; end = return; {body}; {list}"));
    format!(
        r#"Function(format: 1, id: "{id}", pure: true, inputs: {{"a": 0, "b": 0}}, outputs: {{"result": 0}}, graph: ({graph}))"#
    )
}

/// A formula in `a` and `b`.
fn formula(text: &str) -> String {
    let wires = ["a", "b"]
        .map(|name| if text.contains(name) { format!("start.{name} > f.{name};") } else { String::new() });
    format!(r#"f = formula {{"formula": "{text}"}}; {} f.result > end.result"#, wires.concat())
}

fn call(id: &str, function: &str) -> String {
    format!(r#"{id} = call {{"function": "{function}", "a": 6, "b": 7}};"#)
}

fn press(panel: &str, functions: &[String]) -> Vec<Event<()>> {
    let panel = world::graph_fields(&format!("press = on_press; {panel}"));
    let text = format!(
        r#"Bundle(format: 1, project: (format: 1), definitions: [Panel(format: 1, id: "front", graph: ({panel})), {}])"#,
        functions.join(",")
    );
    let bundle = Bundle::read(&text, &["panel"]).expect("a bundle");
    let program = bundle.compile(world::catalog(), Names::default(), ()).expect("a program");
    let mut engine = Engine::new(Arc::new(program), Lighthouse::default());
    engine.start(Task::Press).expect("an idle engine");
    world::finish(&mut engine, u64::MAX, false)
}

#[test]
fn constants_fold_through_functions_inside_functions() {
    let outer = call("inner", "product") + "start.a > inner.b; inner.result > end.result";
    let panel = call("f", "outer")
        + "folded = is_folded; f.result > folded.value; one = log; two = log; press > one; one > two;
           f.result > one.value; folded.result > two.value";
    for (is_called, expected) in [(false, "36, true"), (true, "36, false")] {
        let functions =
            [function("outer", &outer, false), function("product", &formula("a > 0 ? a * b : 0"), is_called)];
        assert_eq!(world::log(&press(&panel, &functions)), expected);
    }
}

/// Each calls the next twice, so copying them all in would never end, and neither would running them uncounted.
#[test]
fn functions_that_double_the_work_meet_the_limit() {
    let twice = |level: usize| {
        let next = format!("f{}", level + 1);
        call("one", &next)
            + &call("two", &next)
            + "sum = add; start.a > one.a; start.a > two.a; one.result > sum.a; two.result > sum.b; sum.result > end.result"
    };
    let mut functions: Vec<_> =
        (0..60).map(|level| function(&format!("f{level}"), &twice(level), false)).collect();
    functions.push(function("f60", &formula("a"), false));
    let events = press(&(call("f", "f0") + "say = log; press > say; f.result > say.value"), &functions);
    assert!(matches!(&events[0], Event::Fault(fault) if fault.limit == Limit::Work), "{events:?}");
}

fn any_formula() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(&["a", "b", "0", "3", "(0 - 5)", "1.5"][..]).prop_map(str::to_owned);
    leaf.prop_recursive(3, 8, 3, |inner| {
        let operator = prop::sample::select(&["+", "-", "*", "/", "%"][..]);
        prop_oneof![
            (inner.clone(), operator, inner.clone())
                .prop_map(|(x, operator, y)| format!("({x} {operator} {y})")),
            (inner.clone(), inner.clone(), inner).prop_map(|(x, y, z)| format!("({x} < 2 ? {y} : {z})")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The inputs are a constant, a stored value, a computed one and a list's item.
    #[test]
    fn inlining_changes_no_result(inner in any_formula(), outer in any_formula()) {
        let nested = format!(
            "{}{} start.b > g.a; g.result > add.a; f.result > add.b; add = add; add.result > end.result",
            formula(&outer).trim_end_matches("f.result > end.result"),
            call("g", "inner"),
        );
        let panel = call("direct", "outer") + &call("each", "outer") + r#"
            passes = loop {"count": 4}; twice = multiply {"b": 2}; numbers = range {"from": -2, "to": 2}; total = sum;
            one = log; two = log; press > passes; passes.body > one; one > two;
            passes.index > twice.a; passes.index > direct.a; twice.result > direct.b; direct.result > one.value;
            numbers.list > total.list; total.item > each.a; each.result > total.of; total.total > two.value"#;
        let [inlined, called] = [false, true].map(|is_called| {
            let functions = [function("inner", &formula(&inner), is_called), function("outer", &nested, is_called)];
            world::log(&press(&panel, &functions))
        });
        prop_assert_eq!(called.split(", ").count(), 8);
        prop_assert_eq!(inlined, called);
    }
}
