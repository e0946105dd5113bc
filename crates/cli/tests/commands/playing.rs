//! Playing a battle, and what its narration and traces say.

use crate::Desk;

#[test]
fn a_question_that_meets_a_limit_is_a_warning_in_play_and_test() {
    let desk = Desk::new();
    desk.write(
        "game/vast.ron",
        r#"Card(format: 1, id: "vast", graph: (
            nodes: {"all": (kind: "range", set: {"to": 100001}), "size": (kind: "count"), "dearer": (kind: "modify_cost")},
            wires: [("all.list", "size.list"), ("size.count", "dearer.value")],
        ))"#,
    );
    let script = "stage dummy\nadd hand vast\nexpect @1 cost 0\n";
    desk.write("game/vast.scenario", script);
    for (_, errors) in [desk.pipe("play game", script, 0), desk.pipe("test game vast.scenario", "", 0)] {
        assert!(errors.contains("warning: ") && errors.contains(r#"in card "vast" at dearer"#), "{errors}");
    }
}

#[test]
fn battles_that_the_step_limit_stopped_are_listed_with_a_way_to_see_them() {
    let desk = Desk::new();
    desk.write(
        "game/spin.ron",
        r#"Card(format: 1, id: "spin", graph: (
            nodes: {"play": (kind: "on_play"), "again": (kind: "while", set: {"condition": true}), "wall": (kind: "gain_block")},
            wires: [("play.out", "again.in"), ("again.body", "wall.in")],
        ))"#,
    );
    let sim = |more| desk.run(&format!("sim game --enemies brute --seed 7 {more}"), 0);
    let listed = "2 faulted: a limit stopped a wave or a question; first seeds: [7, 8]";
    let alone = sim("--battles 2 --deck spin,strike:4 --hp 1");
    assert!(alone.contains(listed) && alone.contains("--record"), "{alone}");
    let second = sim("--battles 2 --deck strike:5 --against-deck spin,strike:4 --hp 1");
    assert!(second.contains(listed) && second.contains("alone") && !second.contains("--record"), "{second}");
    assert!(!sim("--battles 2 --deck strike:5").contains("To look into"));
}

#[test]
fn play_follows_a_piped_script() {
    let (out, _) = Desk::new().pipe("play game", "stage dummy\nadd hand strike\nplay strike\n", 0);
    assert!(out.contains("enemy1 takes 6") && out.contains("94/100 HP"), "{out}");
}

#[test]
fn play_says_how_to_get_past_an_open_choice() {
    let desk = Desk::new();
    desk.write(
        "game/fork.ron",
        r#"Card(format: 1, id: "fork", graph: (
            nodes: {"play": (kind: "on_play"), "ask": (kind: "choose_mode", set: {"modes": ["Left", "Right"]})},
            wires: [("play.out", "ask.in")],
        ))"#,
    );
    let (_, errors) = desk.pipe("play game", "stage dummy\nadd hand fork\nplay fork\nend\n", 1);
    assert!(errors.contains("`choose` or `pass`"), "{errors}");
}

#[test]
fn play_tells_nothing_of_a_copy_that_finds_no_room() {
    let desk = Desk::new();
    desk.write(
        "game/rules.ron",
        r#"Rules(format: 1, id: "narrow", extends_default: true, units_a_side: 1, graph: ())"#,
    );
    desk.write(
        "game/double.ron",
        r#"Card(format: 1, id: "double", cost: 0, graph: (
            nodes: {"play": (kind: "on_play"), "summon": (kind: "summon", set: {"unit": ["dummy"]}), "copy": (kind: "copy_units")},
            wires: [("play.out", "summon.in"), ("play.card", "summon.stands_for"), ("summon.out", "copy.in"), ("summon.summoned", "copy.units")],
        ))"#,
    );
    let (out, _) = desk.pipe("play game", "stage dummy\nadd hand double\nplay double\n", 0);
    assert_eq!(out.matches("arrives").count(), 1, "{out}");
    assert!(!out.contains("leaves play"), "{out}");
}

/// Adds the card `spin`, which logs for ever, and lowers the step limit to keep the tests short.
fn with_endless_loop(desk: &Desk) {
    desk.write("game/project.ron", "Project(format: 1, guard: 10000)");
    desk.write(
        "game/spin.ron",
        r#"Card(format: 1, id: "spin", graph: (
            nodes: {"play": (kind: "on_play"), "again": (kind: "while", set: {"condition": true}), "say": (kind: "log", set: {"text": "round"})},
            wires: [("play.out", "again.in"), ("again.body", "say.in")],
        ))"#,
    );
}

/// Checks that a short output has the fault, and accounts for every line of the full one.
fn assert_abridges(short: &str, full: &str, most_lines: usize) {
    let notes: Vec<usize> =
        short.lines().filter_map(|line| line.strip_prefix("… ")?.split(' ').next()?.parse().ok()).collect();
    let printed = short.lines().count() - notes.len();
    assert!(printed < most_lines && short.contains("fault: the wave was stopped"), "{short}");
    assert_eq!(printed + notes.iter().sum::<usize>(), full.lines().count());
    assert_eq!(short.lines().last(), full.lines().last());
}

#[test]
fn an_endless_loop_is_shortened_in_play_in_a_trace_and_in_a_failure() {
    let desk = Desk::new();
    with_endless_loop(&desk);
    let script = "stage dummy\nadd hand spin\nplay spin\nexpect faults 1\n";
    assert_abridges(&desk.pipe("play game", script, 0).0, &desk.pipe("play game --full", script, 0).0, 250);

    desk.write("spin.scenario", script);
    let trace = |more| desk.run(&format!("test game spin.scenario --trace{more}"), 0);
    assert_abridges(&trace(""), &trace(" --full"), 1_100);

    desk.write("spin.scenario", &format!("{script}expect log round, square"));
    let failure = desk.run("test game spin.scenario", 1);
    assert!(failure.len() < 1_000 && failure.contains("characters left out"), "{failure}");
}

#[test]
fn a_trace_keeps_its_first_thousand_lines_and_its_last_twenty() {
    let desk = Desk::new();
    let trace = |logs: usize| {
        let card = format!(
            r#"Card(format: 1, id: "chant", graph: (
                nodes: {{"play": (kind: "on_play"), "all": (kind: "loop", set: {{"count": {logs}}}), "say": (kind: "log")}},
                wires: [("play.out", "all.in"), ("all.body", "say.in")],
            ))"#
        );
        desk.write("game/cards/chant.ron", &card);
        desk.write("chant.scenario", "stage dummy\nadd hand chant\nplay chant");
        desk.run("test game chant.scenario --trace", 0)
    };
    // What comes before the last command's trace, and after it, is the same in all.
    let first_cut = (330..345).find(|&logs| trace(logs).contains("left out")).unwrap();
    let cut = trace(first_cut);
    let lines = cut.lines().skip_while(|line| !line.contains("play chant")).skip(1);
    let lines: Vec<_> = lines.take_while(|line| line.starts_with([' ', '…'])).collect();
    assert!(lines[1_000].contains("left out"), "{cut}");
    assert_eq!(lines.len(), 1_021);
}

#[test]
fn a_trace_nests_a_reaction_under_its_cause() {
    let desk = Desk::new();
    desk.write("thorns.scenario", "stage dummy\nstatus enemy1 thorns 3\nadd hand strike\nplay strike");
    let trace = desk.run("test game thorns.scenario --trace", 0);
    let indent = |words| trace.lines().find_map(|line| line.find(words)).unwrap_or_else(|| panic!("{trace}"));
    assert!(indent("status thorns") > indent("card strike"), "{trace}");
}

#[test]
fn saves_and_recordings_replace_no_other_file() {
    let desk = Desk::new();
    desk.write("game/notes.txt", "Ideas");
    for path in ["notes.txt", "cards/../project.ron", ".git/config", "../made/../x.save"] {
        desk.write("game/greedy.scenario", &format!("stage dummy\nsave {path}"));
        assert!(desk.run("test game greedy.scenario", 1).contains("greedy.scenario:2"));
    }
    desk.run("sim game --enemies brute --battles 1 --record game/project.ron", 2);
    assert_eq!(std::fs::read_to_string(desk.0.path().join("game/notes.txt")).unwrap(), "Ideas");
    assert!(!desk.0.path().join("made").exists() && desk.run("check game", 0).ends_with("no problems\n"));
}
