//! Making, checking and testing a project, and wrong calls.

use std::process::Command;

use crate::Desk;

#[test]
fn a_new_project_checks_tests_and_exports_and_its_bundle_plays_the_same() {
    let desk = Desk::new();
    assert!(desk.run("check game", 0).ends_with("no problems\n"));
    assert!(desk.run("test game --reload-every-step", 0).ends_with(" 0 failed\n"));
    desk.run("export game -o cards.ron", 0);
    let sim = |project| {
        desk.run(&format!("sim {project} --deck strike+:5,defend --enemies pylon,pylon --hp 60 --statuses strength:2 --bot random --battles 50 --seed 3 --json"), 0)
    };
    assert_eq!(sim("game"), sim("cards.ron"));
    let report: serde_json::Value = serde_json::from_str(&sim("game")).unwrap();
    assert_eq!(report["battles"], 50);
    assert!(
        ["win_rate", "mean_hp", "mean_turns", "mean_plays"]
            .iter()
            .all(|key| report[key].as_f64() > Some(0.0)),
        "{report}"
    );
}

#[test]
fn check_prints_a_compiled_graph_and_refuses_an_unknown_one() {
    let desk = Desk::new();
    assert!(desk.run("check game --compiled strike", 0).contains("\ncard strike\nplay: entry -> hit\n"));
    assert!(desk.pipe("check game --compiled strik", "", 2).1.contains("\"strik\""));
}

#[test]
fn broken_content_exits_with_one_and_names_file_line_and_mend() {
    let desk = Desk::new();
    desk.write(
        "game/bad.ron",
        "Card(format: 1, id: \"bad\", graph: (nodes: {\n\"hit\": (kind: \"damge\"),\n}))",
    );
    let report = desk.run("check game", 1);
    assert!(report.contains("bad.ron:2") && report.contains("did you mean \"damage\"?"), "{report}");
    let (out, errors) = desk.pipe("export game -o cards.ron", "", 1);
    assert!(out.is_empty() && errors.contains("bad.ron:2") && !desk.0.path().join("cards.ron").exists());
}

#[test]
fn a_failed_scenario_exits_with_one_and_names_its_line() {
    let desk = Desk::new();
    desk.write("wrong.scenario", "stage dummy\nexpect enemy1 hp 99");
    let report = desk.run("test game wrong.scenario", 1);
    assert!(
        report.contains("wrong.scenario:2") && report.contains("enemy1 hp is 100, and not 99"),
        "{report}"
    );
}

#[test]
fn a_wrong_call_exits_with_two_and_overwrites_nothing() {
    let desk = Desk::new();
    for line in [
        "new game",
        "check nowhere",
        "test game none.scenario",
        "export game -o game/cards/strike.ron",
        "sim game --enemies brut",
        "fly",
    ] {
        let (out, errors) = desk.pipe(line, "", 2);
        assert!(out.is_empty() && errors.starts_with("error"), "{line}: {out}{errors}");
    }
    desk.run("check game", 0);
}

#[test]
fn a_list_of_weapons_is_refused_even_with_overwrite() {
    let desk = Desk::new();
    desk.write("Skills.json", r#"[null, {"id": 1, "name": "Jab"}]"#);
    desk.write("Gear.json", r#"[null, {"id": 1, "name": "Pike", "wtypeId": 2}]"#);
    desk.run("import Skills.json --into game", 0);
    let (_, errors) = desk.pipe("import Gear.json --into game --overwrite", "", 1);
    assert!(errors.contains("list of weapons") && !errors.contains("--overwrite"), "{errors}");
    assert!(desk.run("import Skills.json --into game", 0).contains("1 unchanged"));
}

#[cfg(target_os = "linux")]
#[test]
fn output_to_a_full_disk_is_an_error_and_no_panic() {
    let desk = Desk::new();
    for line in ["check game", "nodes", "completions bash", "sim game --enemies brute --battles 1 --csv"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_cardwave"));
        let output = command.args(line.split(' ')).current_dir(&desk.0).stdout(full).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && errors.contains("No space left"), "{line}: {errors}");
    }
}
