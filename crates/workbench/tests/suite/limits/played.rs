//! Limits that are met during play.

use cardwave_battle::Content;
use cardwave_runtime::Limit;
use cardwave_workbench::scenario::{Session, run_scenario};

use super::{
    assert_limit, bundle, card, chain, costing, logging, looping, play, play_with, repeated, staged,
};

#[test]
fn steps_in_a_wave() {
    assert_limit(300, Limit::Steps, |steps| {
        let nodes = repeated(steps, |n| format!(r#""n{n}": (kind: "gain_block"),"#));
        let wires = repeated(steps - 1, |n| format!(r#"("n{n}.out", "n{}.in"),"#, n + 1));
        play_with("guard: 300", &card(&nodes, &format!(r#"("play.out", "n0.in"), {wires}"#)))
    });
    // A Loop takes a step to start, and one after each pass.
    assert_limit(1_000_000, Limit::Steps, |steps| {
        let nodes = format!(r#""loop": (kind: "loop", set: {{"count": {}}})"#, steps - 1);
        play(&card(&nodes, r#"("play.out", "loop.in")"#))
    });
}

/// A card that starts `depth` calls inside one another, each with these run variables.
fn recursion(depth: usize, variables: &str) -> String {
    let function = format!(
        r#"Function(format: 1, id: "f", inputs: {{"left": 0}}, graph: (
            variables: {{{variables}}},
            nodes: {{
                "start": (kind: "function_start"), "more": (kind: "compare", set: {{"op": ">", "b": 1}}),
                "if_more": (kind: "gate"), "fewer": (kind: "subtract", set: {{"b": 1}}),
                "again": (kind: "call", set: {{"function": "f"}}),
            }},
            wires: [
                ("start.out", "if_more.in"), ("start.left", "more.a"), ("more.result", "if_more.allow"),
                ("if_more.out", "again.in"), ("start.left", "fewer.a"), ("fewer.result", "again.left"),
            ],
        )),"#
    );
    let call = format!(r#""call": (kind: "call", set: {{"function": "f", "left": {depth}}})"#);
    function + &card(&call, r#"("play.out", "call.in")"#)
}

#[test]
fn calls_inside_one_another() {
    assert_limit(20_000, Limit::Depth, |depth| play(&recursion(depth, "")));
}

#[test]
fn memory_for_views() {
    // Each view is just over 800,000 bytes, so it is the 168th that passes 128 MB, and none may follow that.
    let variables = format!(r#""text": "{}""#, "x".repeat(100_000));
    assert_limit(168, Limit::Depth, |depth| play(&recursion(depth, &variables)));
}

#[test]
fn paused_paths() {
    assert_limit(20_000, Limit::Waiting, |paths| {
        // 200 times 100 paths, and then the rest. A last step of each Sequence leaves every pause behind.
        let rest = paths - 20_000;
        let sequence =
            |id: &str, steps: usize| format!(r#""{id}": (kind: "sequence", set: {{"outputs": {steps}}}),"#);
        let nodes = sequence("outer", 201 + rest) + &sequence("inner", 101);
        let mut wires = repeated(200, |n| format!(r#"("outer.step{n}", "inner.in"),"#));
        wires += &repeated(100, |n| format!(r#"("inner.step{n}", "pause.in"),"#));
        wires += &repeated(rest, |n| format!(r#"("outer.step{}", "pause.in"),"#, 200 + n));
        wires += &format!(r#"("inner.step100", "end.in"), ("outer.step{}", "end.in"),"#, 200 + rest);
        play(&card(
            &(nodes + r#""pause": (kind: "wait"), "end": (kind: "gate")"#),
            &(wires + r#"("play.out", "outer.in")"#),
        ))
    });
}

const EMIT: &str = r#""first": (kind: "emit_event", set: {"event": "ping"}),"#;

#[test]
fn queued_runs() {
    let hear = r#""hear": (kind: "on_event", set: {"event": "ping", "timing": "queued"}), "act": (kind: "gain_block")"#;
    assert_limit(20_000, Limit::Waiting, |count| {
        play(&looping(count, &[EMIT, hear].concat(), r#"("hear.out", "act.in")"#))
    });
}

#[test]
fn delayed_triggers() {
    let nodes = r#""first": (kind: "delayed_trigger"), "act": (kind: "gain_block")"#;
    assert_limit(20_000, Limit::Waiting, |count| play(&looping(count, nodes, r#"("first.body", "act.in")"#)));
}

#[test]
fn triggered_abilities() {
    let hear = r#""hear": (kind: "on_event", set: {"event": "ping"}), "ability": (kind: "ability")"#;
    assert_limit(20_000, Limit::Waiting, |count| {
        play(&looping(count, &[EMIT, hear].concat(), r#"("hear.out", "ability.in")"#))
    });
}

#[test]
fn items_in_a_list_and_characters_in_a_text() {
    assert_limit(100_000, Limit::List, |count| {
        let nodes = format!(r#""all": (kind: "range", set: {{"to": {count}}}), "size": (kind: "count")"#);
        play(&logging("size.count", &nodes, r#"("all.list", "size.list")"#))
    });
    assert_limit(100_000, Limit::List, |length| {
        let nodes = format!(
            r#""join": (kind: "join_text", set: {{"text": "{}", "after": "x"}})"#,
            "é".repeat(length - 1)
        );
        play(&logging("join.result", &nodes, ""))
    });
}

#[test]
fn entities_in_a_battle() {
    assert_limit(100_000, Limit::Entities, |count| {
        // The player, the dummy and the card itself are three.
        let nodes = format!(
            r#""make": (kind: "create_cards", set: {{"cards": ["blank"], "count": {}, "to": "removed"}})"#,
            count - 3
        );
        play(&(card(&nodes, r#"("play.out", "make.in")"#) + r#"Card(format: 1, id: "blank", graph: ())"#))
    });
}

/// A pure function whose result is a chain of `length` value nodes, the first of them `first`.
fn pure_chain(id: &str, length: usize, first: &str, output: &str) -> String {
    let (nodes, wires) = chain(length - 1);
    format!(
        r#"Function(format: 1, id: "{id}", pure: true, outputs: {{"result": 0}}, graph: (
            nodes: {{"first": {first}, "end": (kind: "return"), {nodes}}},
            wires: [("first.{output}", "add0.a"), ("last.result", "end.result"), {wires}],
        )),"#
    )
}

#[test]
fn value_nodes_in_a_chain_through_functions() {
    let call = |id: &str| format!(r#"(kind: "call", set: {{"function": "{id}"}})"#);
    assert_limit(1_500, Limit::Depth, |length| {
        // Each of the three functions counts as 5 more.
        let functions = [
            pure_chain("f", length - 1_005, &call("g"), "result"),
            pure_chain("g", 495, &call("h"), "result"),
            pure_chain("h", 495, r#"(kind: "stat")"#, "value"),
        ];
        play(&(functions.concat() + &logging("call.result", &format!(r#""call": {}"#, call("f")), "")))
    });
}

/// The nodes and wires of a value, `total.result`, that takes exactly `work`, from 2,900,092 to 3,000,091.
fn working(work: usize) -> (String, String) {
    // 31 lists with a Count each, and 30 Adds, are 92 nodes.
    let items = work - 92;
    let name = |place: usize| if place == 30 { "total".to_owned() } else { format!("sum{place}") };
    let mut nodes = String::new();
    let mut wires = String::new();
    for place in 0..=30 {
        let size = items.saturating_sub(place * 100_000).min(100_000);
        nodes += &format!(
            r#""list{place}": (kind: "range", set: {{"to": {size}}}), "size{place}": (kind: "count"),"#
        );
        wires += &format!(r#"("list{place}.list", "size{place}.list"),"#);
        if place > 0 {
            let before =
                if place == 1 { "size0.count".to_owned() } else { format!("{}.result", name(place - 1)) };
            nodes += &format!(r#""{}": (kind: "add"),"#, name(place));
            wires += &format!(r#"("{before}", "{0}.a"), ("size{place}.count", "{0}.b"),"#, name(place));
        }
    }
    (nodes, wires)
}

#[test]
fn work_in_a_step() {
    assert_limit(3_000_000, Limit::Work, |work| {
        let (nodes, wires) = working(work);
        play(&logging("total.result", &nodes, &wires))
    });
}

#[test]
fn each_sides_responses_are_judged_with_a_steps_work() {
    let (nodes, wires) = working(2_950_000);
    let units = format!(
        r#"Unit(format: 1, id: "wary", graph: (
            nodes: {{
                "use": (kind: "on_activate"), "answer": (kind: "ability", set: {{"speed": 2}}),
                "never": (kind: "compare"), {nodes}
            }},
            wires: [("use.out", "answer.in"), ("total.result", "never.a"), ("never.result", "answer.condition"), {wires}],
        )),
        Unit(format: 1, id: "actor", graph: (
            nodes: {{
                "use": (kind: "on_activate"), "act": (kind: "ability"), "gain": (kind: "gain_block", set: {{"amount": 3}}),
            }},
            wires: [("use.out", "act.in"), ("act.operation", "gain.in")],
        ))"#
    );
    let mut session = Session::new(Content::from_bundle(&bundle("", &units)).unwrap());
    let scenario =
        "stage wary\nsummon player actor\nsummon player wary\nactivate ally1\nexpect ally1 block 3";
    run_scenario(&mut session, scenario, |_, _| {}).unwrap();
}

#[test]
fn work_in_a_wave() {
    // Each pass counts as 100,000, and costs little: the constants are folded.
    let (nodes, wires) = costing(99_998);
    let nodes = nodes + r#""first": (kind: "gate"), "hp": (kind: "stat"), "same": (kind: "compare")"#;
    let wires =
        wires + r#"("cost99998.result", "same.a"), ("hp.value", "same.b"), ("same.result", "first.allow")"#;
    assert_limit(3_000, Limit::Work, |passes| play(&looping(passes, &nodes, &wires)));
}

/// A card whose cost depends on the size of a list of so many items.
fn priced_by_a_list(items: usize) -> String {
    let nodes = format!(
        r#""all": (kind: "range", set: {{"to": {items}}}), "size": (kind: "count"), "dearer": (kind: "modify_cost")"#
    );
    bundle("", &card(&nodes, r#"("all.list", "size.list"), ("size.count", "dearer.value")"#))
}

#[test]
fn a_question_that_meets_a_limit_tells_the_host_and_changes_nothing() {
    assert_limit(100_000, Limit::List, |items| {
        let mut battle = staged(&priced_by_a_list(items));
        battle.add_card(battle.player(), "hand", "it").unwrap();
        let before = battle.save();
        battle.playable(&mut Vec::new());
        let fault = battle.take_question_fault();
        assert_eq!(battle.take_question_fault(), None);
        assert_eq!(battle.save(), before);
        fault.map_or(Ok(()), |fault| {
            assert!(fault.in_question && fault.to_string().ends_with(r#"in card "it" at dearer"#), "{fault}");
            Err(fault.limit)
        })
    });
}

#[test]
fn a_scenario_hears_of_a_question_that_meets_a_limit() {
    let content = Content::from_bundle(&priced_by_a_list(100_001)).unwrap();
    let left_over = |more: &str| {
        let mut session = Session::new(content.clone());
        run_scenario(&mut session, &format!("stage dummy\nadd hand it\nexpect @1 cost 0\n{more}"), |_, _| {})
            .unwrap();
        session.take_question_fault()
    };
    assert!(left_over("stage dummy").is_some_and(|fault| fault.contains("grew past 100000")));
    assert_eq!(left_over("expect reason grew past 100000"), None);
}
