//! The lab's studies, on planted content.

mod hunt;

use cardwave_battle::Content;
use cardwave_battle::authoring::Definition;
use cardwave_workbench::debugger::History;
use cardwave_workbench::lab::studies::{
    ChangeReport, Crew, Effort, Findings, OddsStudy, RankStudy, Study, TuneStudy,
};
use cardwave_workbench::lab::{Bot, Plan, Progress, Sweep, simulate};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Lineup, Session, run_scenario};
use cardwave_workbench::versions::{Snapshot, study_changes};

fn on_threads(mut study: impl Study, threads: usize) -> Findings {
    while !study.step(Crew { tasks: &*native().tasks, threads: Some(threads) }) {}
    study.findings()
}

fn finished(study: impl Study) -> Findings {
    on_threads(study, 2)
}

fn effort(battles: u64) -> Effort {
    Effort { bots: Bot::Random.into(), battles, seed: 0 }
}

fn assert_passes(content: &Content, scenario: &str) {
    let result = run_scenario(&mut Session::new(content.clone()), scenario, |_, _| {});
    result.unwrap_or_else(|failure| panic!("{scenario}\n{failure:?}"));
}

fn starter() -> Snapshot {
    Snapshot::of(&ProjectFiles::starter(native())).expect("the starter")
}

/// The starter, with some words of one file replaced.
fn edited(id: &str, replacements: &[(&str, &str)]) -> Snapshot {
    let mut snapshot = starter();
    let definition = snapshot.definitions.iter_mut().find(|it| it.id() == id).expect("a definition");
    let mut text = definition.to_ron();
    for (old, new) in replacements {
        assert!(text.contains(old), "{text}");
        text = text.replace(old, new);
    }
    *definition = Definition::from_ron(&text).expect("a readable edit").into();
    snapshot
}

fn brute() -> Lineup {
    Lineup { enemies: vec!["brute".to_owned()], ..Lineup::default() }
}

#[test]
fn a_card_at_twice_its_strength_ranks_first_for_its_cost() {
    let rank_of = |snapshot: Snapshot| {
        let study =
            RankStudy::new(&snapshot.playable("").unwrap(), &Lineup::default(), effort(400), false).unwrap();
        let Findings::Ranking(ranking) = finished(study) else { panic!() };
        assert_eq!((ranking.encounters, ranking.worths.len()), (8, 54));
        ranking.worths.into_iter().find(|it| it.id == "quick_jab").unwrap()
    };
    assert!(rank_of(starter()).rank_for_cost > 1);
    let planted = rank_of(edited("quick_jab", &[("base: 9", "base: 18")]));
    assert!(planted.rank_for_cost == 1 && planted.is_outlier && planted.hp_interval[0] > 0.0, "{planted:?}");
}

#[test]
fn a_planted_pair_is_confirmed_on_any_number_of_threads() {
    let mut snapshot = starter();
    let definitions = [
        hunt::card("fuse", 0, &[r#"kind: "gain_status", set: {"status": "lit"}"#]),
        r#"Status(format: 1, id: "lit", graph: (nodes: {}, wires: []))"#.to_owned(),
        r#"Card(format: 1, id: "keg", target: Enemy, graph: (nodes: {
            "play": (kind: "on_play"), "lit": (kind: "stacks", set: {"status": "lit"}), "times": (kind: "multiply", set: {"b": 20}), "hit": (kind: "damage"),
        }, wires: [("play.out", "hit.in"), ("lit.stacks", "times.a"), ("times.result", "hit.amount")]))"#.to_owned(),
    ];
    snapshot.definitions.extend(definitions.iter().map(|it| Definition::from_ron(it).unwrap().into()));
    let study = || RankStudy::new(&snapshot.playable("").unwrap(), &brute(), effort(48), true).unwrap();
    let findings = on_threads(study(), 3);
    let Findings::Ranking(ranking) = &findings else { panic!() };
    let mut best = ranking.pairs[0].clone();
    best.ids.sort();
    assert!(best.is_confirmed && best.ids == ["fuse", "keg"], "{best:?}");
    assert_eq!(findings, on_threads(study(), 1));
}

fn compared(new: &Snapshot) -> ChangeReport {
    let Findings::Changes(report) =
        finished(study_changes(&starter(), new, effort(96)).expect("two versions"))
    else {
        panic!()
    };
    report
}

#[test]
fn an_edit_is_shrunk_to_a_few_lines_that_pass_on_the_new_version_alone() {
    let new = edited("quick_jab", &[("base: 9", "base: 10")]);
    let report = compared(&new);
    let scenario = report.scenario.unwrap();
    assert!(report.battles_changed > 48 && scenario.lines().count() == 5, "{scenario}");
    assert!(scenario.contains("play quick_jab"), "{scenario}");
    assert_passes(&new.playable("").unwrap(), &scenario);
    assert!(run_scenario(&mut Session::new(crate::starter()), &scenario, |_, _| {}).is_err());
}

#[test]
fn an_enemys_edit_and_a_new_cost_are_found() {
    assert!(compared(&edited("brute", &[("damage: 14", "damage: 15")])).battles_changed > 0);
    assert!(compared(&edited("purge", &[("cost: 1", "cost: 2")])).scenario.unwrap().contains("purge"));
}

#[test]
fn a_refactoring_changes_nothing_and_says_how_hard_it_looked() {
    let report = compared(&edited("quick_jab", &[("\"play", "\"begin"), ("Quick Jab", "Swift Jab")]));
    assert_eq!(
        (report.battles, report.battles_changed, report.scenario, report.not_played),
        (96, 0, None, Vec::new())
    );
    assert!(report.moves > 1_000);
}

#[test]
fn each_version_has_its_own_decks_and_ids() {
    assert!(compared(&edited("pylon_line", &[("\"crack\": 1", "\"crack\": 9")])).battles_changed > 0);
    let mut new = edited("strike", &[(r#"id: "strike","#, r#"id: "strike", former_ids: ["FORMER"],"#)]);
    for definition in &mut new.definitions {
        let text = definition.to_ron().replace("\"strike\"", "\"smite\"").replace("FORMER", "strike");
        *definition = Definition::from_ron(&text).unwrap().into();
    }
    let renamed = compared(&new);
    assert_eq!((renamed.battles, renamed.battles_changed, renamed.not_played), (96, 0, Vec::new()));
}

#[test]
fn an_edit_that_no_battle_can_reach_is_named() {
    let mut new = starter();
    new.definitions.push(Definition::from_ron(&hunt::card("fresh", 0, &[])).unwrap().into());
    assert_eq!(compared(&new).not_played, ["fresh"]);
}

#[test]
fn two_numbers_are_tuned_to_within_two_points() {
    let Snapshot { settings, definitions } = starter();
    let ranges = ["brute.hp=50..120", "brute.rush=10..18"].map(|it| it.parse().unwrap());
    let study = |ranges: &[_]| {
        TuneStudy::new(settings.clone(), definitions.clone(), &brute(), ranges.to_vec(), 0.6, effort(3_000))
    };
    let Findings::Tuning(tuning) = finished(study(&ranges).unwrap()) else { panic!() };
    assert!(tuning.is_confirmed);
    // The values are played again here, by other code and on other seeds.
    let values = &tuning.candidates[0].values;
    let tuned = edited("brute", &[("damage: 14", &format!("damage: {}", values["brute.rush"]))]);
    let sweep = Sweep { parameter: "brute.hp".to_owned(), values: vec![values["brute.hp"]] };
    let (_, content) = sweep
        .versions(&settings, &Vec::from_iter(tuned.definitions.iter().map(|it| &**it)))
        .unwrap()
        .remove(0);
    let plan = Plan::new(brute().setup(&content).unwrap(), 10_000, 1 << 40);
    let win_rate = simulate(&*native().tasks, &plan, &Progress::default()).unwrap()[0].win_rate;
    assert!((win_rate - 0.6).abs() < 0.02, "{win_rate}");
    let refusal = |range: &str| study(&[range.parse().unwrap()]).err().unwrap().to_string();
    let tuned = |range: &str| match finished(study(&[range.parse().unwrap()]).unwrap()) {
        Findings::Tuning(tuning) => tuning,
        other => panic!("{other:?}"),
    };
    assert!((tuned("brute.hp=1..1000000").candidates[0].win_rate - 0.6).abs() < 0.05);
    assert!(!tuned("zealot.hp=10..20").has_effect);
    assert!(refusal("brute.hpp=1..2").contains("brute.hp"));
    assert!(refusal("brute.hp=9..1").contains("lowest value first"));
}

#[test]
fn the_chance_to_win_falls_where_a_kill_is_passed_up() {
    let scenario =
        "stage burrower\nadd hand strike defend\nset enemy1 hp 6\nset player hp 1\nplay defend\nend\n";
    let history = History::open(crate::starter(), Default::default(), scenario).unwrap();
    let effort = Effort { bots: Bot::Greedy.into(), ..effort(20) };
    let findings = finished(OddsStudy::new(history, effort).unwrap());
    let Findings::Odds(report) = &findings else { panic!() };
    let [before, after] = report.worst_fall().unwrap();
    assert_eq!((before.win_rate, &*before.input, &*after.input), (1.0, "play defend", "end"));
    assert!(findings.csv().lines().count() == 7 && findings.csv().contains("win_rate_low"));
}
