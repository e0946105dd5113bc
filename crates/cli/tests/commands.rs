//! The `cardwave` binary, run as its users run it.

use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A folder with the starter in `game`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().expect("a folder"));
        desk.run("new game", 0);
        desk
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::write(self.0.path().join(path), text).expect("a file");
    }

    /// Standard output and standard error, once the exit status has been checked.
    fn pipe(&self, line: &str, input: &str, status: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cardwave"));
        command
            .args(line.split(' '))
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().expect("the binary");
        child.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("room in the pipe");
        let output = child.wait_with_output().expect("an exit");
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "cardwave {line}\n{out}\n{errors}");
        (out, errors)
    }

    fn run(&self, line: &str, status: i32) -> String {
        self.pipe(line, "", status).0
    }
}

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
fn a_list_of_weapons_is_refused_even_with_overwrite() {
    let desk = Desk::new();
    desk.write("Skills.json", r#"[null, {"id": 1, "name": "Jab"}]"#);
    desk.write("Gear.json", r#"[null, {"id": 1, "name": "Pike", "wtypeId": 2}]"#);
    desk.run("import Skills.json --into game", 0);
    let (_, errors) = desk.pipe("import Gear.json --into game --overwrite", "", 1);
    assert!(errors.contains("list of weapons") && !errors.contains("--overwrite"), "{errors}");
    assert!(desk.run("import Skills.json --into game", 0).contains("1 unchanged"));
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

#[cfg(unix)]
mod ctrl_c {
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    use super::*;

    fn temporary_files(folder: &Path) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(".cardwave-") {
                found.push(entry.path());
            } else if entry.path().is_dir() {
                found.extend(temporary_files(&entry.path()));
            }
        }
        found
    }

    /// Interrupts a command once it is seen writing. Its exit status is 0 if it was too quick for that.
    fn interrupt(desk: &Desk, line: &str) -> Option<i32> {
        let script = std::fs::File::open(desk.0.path().join("saves.scenario")).expect("a script");
        let mut command = Command::new(env!("CARGO_BIN_EXE_cardwave"));
        command.args(line.split(' ')).current_dir(&desk.0).stdin(script).stdout(Stdio::null());
        let mut child = command.spawn().expect("the binary");
        while child.try_wait().expect("a status").is_none() {
            if !temporary_files(desk.0.path()).is_empty() {
                let kill = format!("kill -INT {}", child.id());
                assert!(Command::new("sh").args(["-c", &kill]).status().expect("a shell").success());
                break;
            }
            std::thread::sleep(Duration::from_micros(100));
        }
        child.wait().expect("an exit").code()
    }

    #[test]
    fn a_command_that_is_writing_leaves_no_temporary_file() {
        let skills: Vec<_> =
            (1..=1_500).map(|id| format!(r#"{{"id": {id}, "name": "Skill {id}"}}"#)).collect();
        for line in [
            "import Skills.json --into game",
            "import Skills.json --into fresh",
            "play game",
            "test game saves.scenario",
        ] {
            // On a busy machine the command can end before the signal comes.
            let was_interrupted = (0..5).any(|_| {
                let desk = Desk::new();
                desk.write("Skills.json", &format!("[{}]", skills.join(",")));
                desk.write("saves.scenario", &format!("stage dummy\n{}", "save battle.save\n".repeat(5_000)));
                let status = interrupt(&desk, line);
                assert!(matches!(status, Some(0 | 130)), "cardwave {line}: {status:?}");
                assert_eq!(temporary_files(desk.0.path()), [] as [PathBuf; 0], "cardwave {line}");
                desk.run("check game", 0);
                status == Some(130)
            });
            assert!(was_interrupted, "cardwave {line}");
        }
    }
}

#[test]
fn campaigns_are_simulated_and_played() {
    let desk = Desk::new();
    let line = "sim game --campaign first_road --battles 50";
    let json: serde_json::Value = serde_json::from_str(&desk.run(&format!("{line} --json"), 0)).unwrap();
    assert_eq!(json["battles"], 50);
    assert_eq!(json["win_rate"], json["wins"].as_f64().unwrap() / 50.0);
    assert_eq!(json["campaign"]["fights"][0]["reached"], 50);
    assert!(desk.run(line, 0).contains("HP going in"));
    assert!(desk.run(&format!("{line} --csv"), 0).contains(",relic,ox_heart,Ox Heart,"));
    assert!(desk.pipe("sim game --campaign first_raod", "", 2).1.contains("did you mean \"first_road\""));
    let (out, _) = desk.pipe("play game", "campaign first_road relics=grindstone\n", 0);
    assert!(out.contains("relics: grindstone") && out.contains("carrying: 50 gold"), "{out}");
}

#[test]
fn a_patch_is_exported_over_its_release_and_names_what_it_changes() {
    let desk = Desk::new();
    desk.run("export game -o cards.ron", 0);
    desk.pipe("play cards.ron", "stage zealot\nend\nsave old.save\n", 0);
    let zealot = std::fs::read_to_string(desk.0.path().join("game/units/zealot.ron")).unwrap();
    desk.write("game/units/zealot.ron", &zealot.replace("stab", "thrust"));
    let (_, warnings) = desk.pipe("export game -o cards.ron --after cards.ron", "", 0);
    assert!(warnings.contains("has lost its move \"stab\""), "{warnings}");
    desk.pipe("play cards.ron", "load old.save\nend\nexpect player hp 74\n", 0);
    assert!(
        desk.pipe("export game -o new.ron --after old.save", "", 2).1.contains("old.save is not a bundle")
    );
}

#[test]
fn a_folder_gets_the_bundle_and_the_pictures_that_it_names() {
    let desk = Desk::new();
    let picture = include_bytes!("../../../assets/icon.png");
    std::fs::create_dir(desk.0.path().join("game/pictures")).expect("a folder");
    std::fs::write(desk.0.path().join("game/pictures/wave.png"), picture).expect("a file");
    desk.write("game/cards/a.ron", r#"Card(format: 1, id: "a", art: "pictures/wave.png", graph: ())"#);
    desk.write("game/cards/b.ron", r#"Card(format: 1, id: "b", art: "pictures/lost.png", graph: ())"#);
    let (out, warnings) = desk.pipe("export game -o shipped/", "", 0);
    let shipped = desk.0.path().join("game/art");
    let own = ["cards", "statuses", "units", "relics", "potions"]
        .map(|kind| std::fs::read_dir(shipped.join(kind)).unwrap().count());
    assert!(
        out.contains(&format!("with {} pictures", own.iter().sum::<usize>() + 1))
            && warnings.contains("left out: pictures/lost.png"),
        "{out}{warnings}"
    );
    assert_eq!(std::fs::read(desk.0.path().join("shipped/pictures/wave.png")).expect("a copy"), picture);
    desk.run("export game -o patched/ --after shipped", 0);
    desk.run("check patched/cards.ron", 0);
}

#[test]
fn a_watched_project_is_exported_on_each_save_and_errors_leave_the_last_bundle() {
    let desk = Desk::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cardwave"));
    command.args("export game -o game/out.ron --watch".split(' ')).current_dir(&desk.0);
    let (reader, writer) = std::io::pipe().expect("a pipe");
    let mut child =
        command.stdout(writer.try_clone().expect("a pipe")).stderr(writer).spawn().expect("the binary");
    drop(command);
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(reader)).map(|line| line.expect("text"));
    let mut await_line = |words: &str| assert!(lines.any(|line| line.contains(words)), "{words}");
    let bundle = || std::fs::read_to_string(desk.0.path().join("game/out.ron")).expect("a bundle");
    await_line("exported");
    desk.write("game/cards/a.ron", r#"Card(format: 1, id: "newcomer", graph: ())"#);
    await_line("exported");
    assert!(bundle().contains("newcomer"));
    desk.write(
        "game/cards/a.ron",
        r#"Card(format: 1, id: "broken", graph: (nodes: {"a": (kind: "nothing")}))"#,
    );
    await_line("is left as it was");
    assert!(bundle().contains("newcomer"));
    child.kill().expect("a running program");
    child.wait().expect("an exit");
}

#[test]
fn texts_are_listed_translated_and_taken_from_a_sheet() {
    let desk = Desk::new();
    let listed: serde_json::Value = serde_json::from_str(&desk.run("text game --json", 0)).unwrap();
    let strike = listed.as_array().unwrap().iter().find(|it| it["id"] == "strike").unwrap();
    assert_eq!(
        [&strike["kind"], &strike["text"], &strike["draft"]],
        ["card", "Deal {damage} damage.", "Deal {damage} damage."]
    );

    assert!(desk.run("strings game --language ja", 0).contains("ja.po: 0 translated"));
    assert!(desk.run("check game", 0).contains("warning[missing-translation]"));
    desk.run("strings game --language ../up", 2);

    let path = desk.0.path().join("game/cards/strike.ron");
    let by_hand = format!("// The first card.\n{}", std::fs::read_to_string(&path).unwrap());
    desk.write("game/cards/strike.ron", &by_hand);
    desk.write("cards.csv", "id,name,cost\nstrike,Strike,2\ndefend,Defend,two\n");
    assert!(desk.pipe("table game --from cards.csv", "", 1).1.contains("cell C3"));
    desk.write("cards.csv", "id,name,cost\nstrike,Strike,2\n");
    desk.run("table game --from cards.csv --dry-run", 0);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), by_hand);
    assert_eq!(desk.run("table game --from cards.csv", 0), "Strike: cost 1 → 2\n1 definition changed\n");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), by_hand.replace("cost: 1", "cost: 2"));
}

impl Desk {
    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).expect("a file")
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} has no {old}");
        self.write(path, &self.read(path).replacen(old, new, 1));
    }

    /// Whether it succeeded.
    fn git(&self, line: &str) -> bool {
        let identity =
            ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        Command::new("git")
            .args(identity)
            .args(line.split(' '))
            .current_dir(&self.0)
            .output()
            .expect("git")
            .status
            .success()
    }
}

const STRIKE: &str = "game/cards/strike.ron";

#[test]
fn git_merges_through_the_driver_and_diff_reads_its_revisions() {
    let desk = Desk::new();
    assert!(desk.git("init -b main"));
    desk.run("merge --set-up game", 0);
    assert!(desk.git("add -A") && desk.git("commit -m base") && desk.git("tag base"));
    let branch = |name: &str, old: &str, new: &str| {
        assert!(desk.git(&format!("checkout -b {name} base")));
        desk.replace(STRIKE, old, new);
        assert!(desk.git("commit -am edit"));
    };
    // These are on one line, which git alone could not merge.
    branch("stronger", "base: 6", "base: 9");
    branch("weaker", "base: 6", "base: 5");
    branch("steeper", "upgrade: 3", "upgrade: 4");
    assert!(desk.git("merge stronger --no-edit"));
    let notes = "Cards\n- Strike: damage 6 → 9\n- Strike: damage upgrade 3 → 4\n";
    for line in ["diff base game", "diff base HEAD", "diff base:game HEAD --project game"] {
        assert_eq!(desk.run(line, 0), notes, "{line}");
    }
    desk.run("export game -o now.ron", 0);
    assert_eq!(desk.run("diff now.ron game", 0), "No changes\n");
    assert!(desk.pipe("diff nowhere game", "", 2).1.contains("nowhere is no folder or file"));

    assert!(!desk.git("merge weaker --no-edit"));
    assert!(
        ["base: 9, upgrade: 4", "base: 5, upgrade: 4", "<<<<<<<"]
            .iter()
            .all(|it| desk.read(STRIKE).contains(it))
    );
    desk.run("check game", 1);
}

#[test]
fn a_balance_change_is_found_made_and_accepted() {
    let desk = Desk::new();
    assert!(
        desk.run("find game node:draw tag:attack", 0)
            .contains("cards/quick_jab.ron: Quick Jab › Draw (draw)")
    );
    desk.run("find game node:drow", 2);
    let before = desk.read(STRIKE);
    assert!(desk.run("find game strike kind:card value:6 --replace 7", 0).ends_with("changed\n"));
    assert_eq!(desk.read(STRIKE), before.replace("base: 6", "base: 7"));

    desk.write(
        "game/mine.scenario",
        "stage dummy\nadd hand strike\nplay strike\nexpect enemy1 hp 94 # 100 - 6\n",
    );
    desk.run("test game mine.scenario", 1);
    assert!(desk.run("test game mine.scenario --accept", 0).contains("enemy1 hp: 94 → 93"));
    assert!(desk.read("game/mine.scenario").ends_with("expect enemy1 hp 93 # 100 - 6\n"));

    desk.write("game/half.ron", r#"Card(format: 1, id: "half", unfinished: true, graph: ())"#);
    desk.write("game/mine.scenario", "stage dummy\nadd hand half\n");
    assert!(
        desk.run("test game mine.scenario", 0)
            .ends_with("half is unfinished\n0 passed, 0 failed, 1 skipped\n")
    );
}

#[test]
fn the_studies_print_and_record_what_they_find() {
    let desk = Desk::new();
    desk.run("export game -o before.ron", 0);
    assert!(
        desk.run("compare before.ron game --battles 20", 0)
            .starts_with("No difference was found in 20 battles")
    );
    let strike = desk.0.path().join("game/cards/strike.ron");
    desk.write(
        "game/cards/strike.ron",
        &std::fs::read_to_string(strike).unwrap().replace("base: 6", "base: 7"),
    );
    assert!(
        desk.run("compare before.ron game --battles 20 --record changed.scenario", 1).contains("play strike")
    );
    desk.run("test game changed.scenario", 0);
    desk.run("compare before.ron game --battles 20 --record before.ron", 2);
    assert!(desk.run("odds game changed.scenario --battles 2 --csv", 0).contains("play strike"));
    assert!(
        desk.run("rank game --battles 8 --bot random --no-pairs --json", 0).contains(r#""rank_for_cost": 1"#)
    );
    assert!(
        desk.run("tune game --enemies brute --vary strike.damage=4..9 --win-rate 63% --battles 640", 0)
            .contains("strike.damage=8 (now 7)")
    );
    assert!(
        desk.run("sim game --enemies brute --bot search --budget 200 --battles 2", 0).contains("100.00%")
    );
}

#[test]
fn a_playtest_is_the_player_with_the_game_beside_it_and_replaces_only_a_playtest() {
    let desk = Desk::new();
    let has = |path: &str| desk.0.path().join(path).is_file();
    assert!(
        desk.pipe("playtest game -o site --player player", "", 2).1.contains("is not the playtest player")
    );

    std::fs::create_dir(desk.0.path().join("player")).unwrap();
    desk.write("player/files.txt", "index.html\n");
    desk.write("player/index.html", "<!doctype html>");
    desk.run("playtest game -o site --player player", 0);
    assert!(has("site/index.html") && has("site/game/art/cards/strike.png"));
    desk.run("check site/game/cards.json", 0);
    desk.run("playtest game -o site --player player", 0);
    desk.run("playtest game -o game --player player", 2);
    assert!(!has("game/index.html"));

    desk.write("game/broken.ron", "Card(");
    desk.run("playtest game -o other --player player", 1);
    assert!(!has("other/index.html"));
}
