//! The limits that the manual states, at the limit and one past it.

use cardwave_battle::authoring::{Definition, Project};
use cardwave_battle::{Awaiting, Battle, Content, Decimal, DefinitionKind, Event, Setup};
use cardwave_runtime::{Code, Limit};
use cardwave_workbench::debugger::{History, Moment};
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::import::{Options, translate};
use cardwave_workbench::lab::{Bot, Ending, Player, Sweep, recorded};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Lineup, Session, Slicing, parse_line, run_scenario};

/// `attempt` must succeed with `most`, and fail in the given way with one more.
#[track_caller]
fn assert_limit<E: PartialEq + std::fmt::Debug>(
    most: usize,
    failure: E,
    attempt: impl Fn(usize) -> Result<(), E>,
) {
    assert_eq!([attempt(most), attempt(most + 1)], [Ok(()), Err(failure)], "at {most}, and one past it");
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn bundle(settings: &str, definitions: &str) -> String {
    format!("Bundle(format: 1, project: (format: 1, {settings}), definitions: [{definitions}])")
}

/// The code of the first error, if there is one.
fn load(bundle: &str) -> Result<(), Code> {
    Content::from_bundle(bundle).map(drop).map_err(|error| error.problems[0].1.code)
}

fn check(definitions: &str) -> Result<(), Code> {
    load(&bundle("", definitions))
}

/// The card `it`, whose On Play is `play`.
fn card(nodes: &str, wires: &str) -> String {
    format!(
        r#"Card(format: 1, id: "it", graph: (nodes: {{"play": (kind: "on_play"), {nodes}}}, wires: [{wires}])),"#
    )
}

/// A card that does `first` and whatever that leads to, `count` times, and then gives a cue.
fn looping(count: usize, nodes: &str, wires: &str) -> String {
    card(
        &format!(r#""loop": (kind: "loop", set: {{"count": {count}}}), "done": (kind: "cue"), {nodes}"#),
        &format!(r#"("play.out", "loop.in"), ("loop.body", "first.in"), ("loop.done", "done.in"), {wires}"#),
    )
}

/// The nodes and wires of `count` Adds in a row, from `add0` to `last`.
fn chain(count: usize) -> (String, String) {
    let name = |place: usize| if place + 1 == count { "last".to_owned() } else { format!("add{place}") };
    let nodes = repeated(count, |n| format!(r#""{}": (kind: "add", set: {{"b": 1}}),"#, name(n)));
    let wires = repeated(count - 1, |n| format!(r#"("{}.result", "{}.a"),"#, name(n), name(n + 1)));
    (nodes, wires)
}

/// A card that logs one output.
fn logging(output: &str, nodes: &str, wires: &str) -> String {
    card(
        &format!(r#""say": (kind: "log"), {nodes}"#),
        &format!(r#"("play.out", "say.in"), ("{output}", "say.value"), {wires}"#),
    )
}

fn formula(text: &str) -> Result<(), Code> {
    check(&card(&format!(r#""sum": (kind: "formula", set: {{"formula": "{text}"}})"#), ""))
}

fn staged(bundle: &str) -> Battle {
    let content = Content::from_bundle(bundle).expect("a bundle");
    let mut battle =
        Battle::stage(Setup::new(&content).add_enemy("dummy").expect("a unit"), 1).expect("a battle");
    battle.run_unwatched();
    battle
}

/// Plays the card `it` up to its first cue or pause. Gives the limit that stopped it, if any.
fn play_with(settings: &str, definitions: &str) -> Result<(), Limit> {
    let mut battle = staged(&bundle(settings, definitions));
    let card = battle.add_card(battle.player(), "hand", "it").expect("a card");
    battle.play(card, None).expect("a play");
    let mut events = Vec::new();
    battle.run(&mut events);
    let fault =
        events.iter().find_map(|event| if let Event::Fault(fault) = event { Some(fault) } else { None });
    fault.map_or(Ok(()), |fault| Err(fault.limit))
}

fn play(definitions: &str) -> Result<(), Limit> {
    play_with("", definitions)
}

// Checked before play.

#[test]
fn bytes_in_a_file() {
    let padded = |text: String, size: usize| format!("{text}//{}\n", "x".repeat(size - text.len() - 3));
    assert_limit(64 << 20, Code::TooLarge, |size| load(&padded(bundle("", ""), size)));
    let battle = staged(&bundle("", ""));
    assert_limit(64 << 20, true, |size| {
        let loaded = Battle::load(&battle.content(), &padded(battle.save(), size));
        loaded.map(drop).map_err(|error| error.to_string().contains("64 MB"))
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_limit(64 << 20, true, |size| {
        std::fs::write(file.path(), "x".repeat(size)).unwrap();
        native().store.read_text(file.path()).map(drop).map_err(|error| error.to_string().contains("64 MB"))
    });
}

#[test]
fn nodes_in_a_graph() {
    assert_limit(20_000, Code::TooLarge, |count| {
        check(&card(&repeated(count - 1, |n| format!(r#""n{n}": (kind: "not"),"#)), ""))
    });
}

#[test]
fn ports_of_a_node() {
    let node =
        |kind: &str, set: String| check(&card(&format!(r#""n": (kind: "{kind}", set: {{{set}}})"#), ""));
    assert_limit(1_000, Code::TooLarge, |count| node("sequence", format!(r#""outputs": {count}"#)));
    assert_limit(1_000, Code::TooLarge, |count| node("make_list", format!(r#""items": {count}"#)));
    assert_limit(1_000, Code::TooLarge, |count| {
        node("switch", format!(r#""on": 1, "cases": [{}]"#, repeated(count, |n| format!("{n},"))))
    });
}

#[test]
fn cost_nodes_of_an_ability() {
    assert_limit(16, Code::TooLarge, |count| {
        let nodes = repeated(count, |n| format!(r#""pay{n}": (kind: "pay_stat"),"#));
        let wires = repeated(count - 1, |n| format!(r#"("pay{n}.out", "pay{}.in"),"#, n + 1));
        check(&card(
            &format!(r#""ability": (kind: "ability"), {nodes}"#),
            &format!(r#"("play.out", "ability.in"), ("ability.cost", "pay0.in"), {wires}"#),
        ))
    });
}

#[test]
fn inputs_of_a_pure_function() {
    assert_limit(16, Code::TooLarge, |count| {
        let inputs = repeated(count, |n| format!(r#""x{n}": 0,"#));
        check(&format!(
            r#"Function(format: 1, id: "f", pure: true, inputs: {{{inputs}}}, graph: (nodes: {{"end": (kind: "return")}}))"#
        ))
    });
}

#[test]
fn value_nodes_in_a_chain() {
    let chained = |count| {
        let (nodes, wires) = chain(count);
        logging("last.result", &nodes, &wires)
    };
    assert_limit(500, Code::TooLarge, |count| check(&chained(count)));
    assert_eq!(play(&chained(500)), Ok(()));
}

/// Value nodes that count as exactly `cost`, and end in the node `cost{cost}`. Each reads the last once or twice.
fn costing(cost: usize) -> (String, String) {
    let mut nodes = String::new();
    let mut wires = String::new();
    let mut left = cost;
    while left > 1 {
        let is_twice = left % 2 == 1;
        let next = if is_twice { left / 2 } else { left - 1 };
        nodes += &format!(r#""cost{left}": (kind: "add"),"#);
        wires += &format!(r#"("cost{next}.result", "cost{left}.a"),"#);
        if is_twice {
            wires += &format!(r#"("cost{next}.result", "cost{left}.b"),"#);
        }
        left = next;
    }
    (nodes + r#""cost1": (kind: "add", set: {"a": 1}),"#, wires)
}

#[test]
fn value_nodes_for_one_input() {
    assert_limit(100_000, Code::TooLarge, |cost| {
        let (nodes, wires) = costing(cost);
        check(&logging(&format!("cost{cost}.result"), &nodes, &wires))
    });
}

#[test]
fn cards_in_a_starting_deck() {
    assert_limit(50_000, Code::TooLarge, |count| {
        check(&format!(r#"{} Unit(format: 1, id: "u", deck: {{"it": {count}}}, graph: ())"#, card("", "")))
    });
    let content = Content::from_bundle(&bundle("", &card("", ""))).unwrap();
    assert_limit(50_000, (), |count| Setup::new(&content).add_cards("it", count).map(drop).map_err(drop));
}

#[test]
fn starting_enemies_and_allies() {
    let encounter = |enemies: usize, allies: usize| {
        let [enemies, allies] = [enemies, allies].map(|count| r#""dummy","#.repeat(count));
        check(&format!(r#"Encounter(format: 1, id: "e", enemies: [{enemies}], allies: [{allies}])"#))
    };
    assert_limit(10_000, Code::TooLarge, |count| encounter(count, 0));
    assert_limit(10_000, Code::TooLarge, |count| encounter(1, count));
    let content = Content::from_bundle(&bundle("", "")).unwrap();
    assert_limit(10_000, (), |count| {
        let mut setup = Setup::new(&content);
        (0..count).try_for_each(|_| setup.add_enemy("dummy").map(drop)).map_err(drop)
    });
}

#[test]
fn zones_in_a_set_of_rules() {
    assert_limit(100, Code::TooLarge, |count| {
        let zones = repeated(count, |n| format!(r#""zone{n}": (),"#));
        check(&format!(r#"Rules(format: 1, id: "r", zones: {{{zones}}}, graph: ())"#))
    });
}

#[test]
fn brackets_in_a_file() {
    assert_limit(40, Code::TooLarge, |depth| {
        // The card and its map of variables are two.
        let list = "[".repeat(depth - 2) + &"]".repeat(depth - 2);
        let text = format!(r#"Card(format: 1, id: "it", own_variables: {{"x": {list}}}, graph: ())"#);
        Definition::from_ron(&text).map(drop).map_err(|problem| problem.code)
    });
}

#[test]
fn terms_brackets_and_characters_in_a_formula() {
    assert_limit(200, Code::BadFormula, |terms| formula(&vec!["x"; terms].join("+")));
    assert_limit(199, Code::BadFormula, |pairs| {
        formula(&format!("{}x{}", "(".repeat(pairs), ")".repeat(pairs)))
    });
    assert_limit(4_000, Code::BadFormula, |length| formula(&"é".repeat(length)));
}

#[test]
fn characters_in_an_id_and_a_typed_text() {
    assert_limit(100, Code::BadId, |length| {
        check(&format!(r#"Card(format: 1, id: "{}", graph: ())"#, "é".repeat(length)))
    });
    assert_limit(100_000, Code::TooLarge, |length| {
        check(&card(&format!(r#""say": (kind: "log", set: {{"text": "{}"}})"#, "é".repeat(length)), ""))
    });
}

#[test]
fn the_range_of_the_step_limit() {
    let with_guard = |steps: usize| load(&bundle(&format!("guard: {steps}"), ""));
    assert_limit(1_000_000_000, Code::BadValue, with_guard);
    assert_eq!([with_guard(1), with_guard(0)], [Ok(()), Err(Code::BadValue)]);
}

#[test]
fn problems_that_are_listed_and_looked_up() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for count in [100, 101] {
        let text =
            bundle("", &repeated(count, |n| format!(r#"Card(format: 1, id: "c{n}", cost: -1, graph: ()),"#)));
        assert_eq!(Content::from_bundle(&text).unwrap_err().problems.len(), 100);
        std::fs::write(file.path(), text).unwrap();
        let found = ProjectFiles::open(native(), file.path()).unwrap().check().diagnostics;
        assert_eq!(found.len(), count);
        assert_eq!(found.iter().filter(|it| it.line > 0).count(), 100);
    }
}

// Met during play.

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

// Stated on other pages.

#[test]
fn seconds_at_a_gate() {
    let nodes = r#""pause": (kind: "wait", set: {"mode": "animation", "animation_id": "swing"})"#;
    assert_limit(4_999_999, Awaiting::Input, |millionths| {
        let mut battle = staged(&bundle("", &card(nodes, r#"("play.out", "pause.in")"#)));
        let card = battle.add_card(battle.player(), "hand", "it").unwrap();
        battle.hold("swing");
        battle.play(card, None).unwrap();
        battle.run_unwatched();
        battle.tick(Decimal::from_millionths(millionths as i64));
        match battle.run_unwatched() {
            Awaiting::Gate => Ok(()),
            other => Err(other),
        }
    });
}

#[test]
fn values_in_a_sweep() {
    assert_limit(50, (), |count| format!("it.damage=1..{count}").parse::<Sweep>().map(drop).map_err(drop));
}

#[test]
fn turns_of_a_simulated_battle() {
    assert_limit(1_000, Ending::Unfinished, |turns| {
        // It loses 1 HP as each turn ends.
        let enemy = format!(
            r#"Unit(format: 1, id: "candle", hp: {turns}, graph: (
                nodes: {{
                    "end": (kind: "on_phase", set: {{"phase": "player_turn_end"}}), "this": (kind: "context"),
                    "burn": (kind: "damage", set: {{"amount": 1, "kind": "hp_loss"}}),
                }},
                wires: [("end.out", "burn.in"), ("this.source", "burn.targets")],
            ))"#
        );
        let content = Content::from_bundle(&bundle("", &enemy)).unwrap();
        let mut battle = Battle::start(Setup::new(&content).add_enemy("candle").unwrap(), 1).unwrap();
        match Player::default().play_out(&mut battle, 1).ending {
            Ending::Win => Ok(()),
            other => Err(other),
        }
    });
}

/// Has the unit `asker`, which asks so many times and loses 1 HP of as many at each answer.
fn asking(inputs: usize) -> Content {
    let enemy = format!(
        r#"Unit(format: 1, id: "asker", hp: {inputs}, graph: (
                nodes: {{
                    "start": (kind: "on_phase", set: {{"phase": "after_draw"}}), "this": (kind: "context"),
                    "again": (kind: "loop", set: {{"count": {inputs}}}), "ask": (kind: "choice"),
                    "burn": (kind: "damage", set: {{"amount": 1, "kind": "hp_loss"}}),
                }},
                wires: [
                    ("start.out", "again.in"), ("again.body", "ask.in"), ("this.source", "ask.options"),
                    ("ask.on_chosen", "burn.in"), ("this.source", "burn.targets"),
                ],
            ))"#
    );
    Content::from_bundle(&bundle("guard: 1000000000", &enemy)).expect("a bundle")
}

#[test]
fn inputs_of_a_simulated_battle() {
    assert_limit(100_000, Ending::Unfinished, |inputs| {
        let mut battle = Battle::start(Setup::new(&asking(inputs)).add_enemy("asker").unwrap(), 1).unwrap();
        match Player::default().play_out(&mut battle, 1).ending {
            Ending::Win => Ok(()),
            other => Err(other),
        }
    });
}

#[test]
fn inputs_of_a_recording() {
    assert_limit(5_000, (), |inputs| {
        let lineup = Lineup { enemies: vec!["asker".to_owned()], ..Lineup::default() };
        let history = recorded(&asking(inputs), &lineup, Bot::Random).unwrap();
        history.battle().unwrap().outcome().map(drop).ok_or(())
    });
}

#[test]
fn a_simulated_battle_whose_question_meets_a_limit_is_faulted() {
    assert_limit(100_000, (), |items| {
        // It is asked about in the hand and never played, so no wave meets the limit.
        let nodes = format!(
            r#""all": (kind: "range", set: {{"to": {items}}}), "size": (kind: "count"), "no": (kind: "forbid_play")"#
        );
        let wires = r#"("all.list", "size.list"), ("size.any", "no.when")"#;
        let ender = r#"Unit(format: 1, id: "ender", graph: (
                nodes: {"end": (kind: "on_phase", set: {"phase": "player_turn_end"}), "stop": (kind: "end_battle")},
                wires: [("end.out", "stop.in")],
            ))"#;
        let content = Content::from_bundle(&bundle("", &(card(&nodes, wires) + ender))).unwrap();
        let mut setup = Setup::new(&content);
        setup.add_enemy("ender").unwrap().add_cards("it", 1).unwrap();
        let mut battle = Battle::start(&setup, 1).unwrap();
        let played = Player::default().play_out(&mut battle, 1);
        assert_eq!(battle.faults(), 0);
        if played.faulted { Err(()) } else { Ok(()) }
    });
}

#[test]
fn events_that_the_debugger_keeps() {
    let kept = |lines: usize| {
        let logs = looping(lines, r#""first": (kind: "log")"#, "");
        let content = Content::from_bundle(&bundle("", &logs)).unwrap();
        let mut history = History::new(content, Default::default());
        for line in ["stage dummy", "add hand it", "play it"] {
            history.execute(parse_line(line).unwrap().unwrap()).unwrap();
            while history.forward() {}
        }
        history.events(Moment(0), history.now()).count()
    };
    let others = kept(1) - 1;
    assert_limit(300_000, 300_000, |events| match kept(events - others) {
        all if all == events => Ok(()),
        fewer => Err(fewer),
    });
}

#[test]
fn steps_after_each_of_which_a_test_reloads() {
    let reloads = |passes: usize| {
        let content =
            Content::from_bundle(&bundle("", &looping(passes, r#""first": (kind: "log")"#, ""))).unwrap();
        let mut session = Session::new(content);
        run_scenario(&mut session, "stage dummy\nadd hand it", |_, _| {}).unwrap();
        session.slicing = Slicing::Reloading;
        let mut slices = 0;
        session.execute_watched(&parse_line("play it").unwrap().unwrap(), |_| slices += 1).unwrap();
        slices
    };
    // A pass is two steps, and so is what surrounds the loop. From step 2,001 the next reload is at 2,048.
    let slices = [998, 999, 1_000, 1_001].map(reloads);
    assert_eq!(slices.map(|count| count - slices[0]), [0, 2, 3, 3]);
}

#[test]
fn lines_and_bytes_of_an_imported_card() {
    let import = |text: String| {
        let imported =
            translate(&*native().tasks, "it.txt", &text, &Options::default(), &Project::new(""), None)
                .unwrap();
        imported.remarks.first().map_or(Ok(()), |remark| Err(remark.is_error))
    };
    assert_limit(1_000, true, |lines| import("Draw 1\n".repeat(lines)));
    assert_limit(4_000, true, |bytes| import(format!("Battle Log: {}", "x".repeat(bytes - 12))));
}

#[test]
fn edits_that_can_be_undone() {
    assert_limit(2_000, 2_000, |edits| {
        let mut workspace = Workspace::new(ProjectFiles::starter(native()));
        let id = workspace.find(DefinitionKind::Card, "strike").unwrap();
        for edit in 0..edits {
            let mut card = Definition::clone(workspace.definition(id).unwrap());
            *card.words_mut().0 = format!("Strike {edit}");
            workspace.set_definition("Rename", None, id, card);
        }
        let undone = std::iter::from_fn(|| workspace.undo()).count();
        if undone == edits { Ok(()) } else { Err(undone) }
    });
}
