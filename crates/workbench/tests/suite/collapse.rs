//! Each way in which a call could play differently from the nodes that it replaces.

use cardwave_battle::authoring::Definition;
use cardwave_battle::{Content, DefinitionKind};
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Session, run_scenario};

/// The starter with one more card, `trial`. Nodes are `id kind {settings}`, and wires `from to`.
fn with_card(nodes: &[&str], wires: &[&str]) -> Workspace {
    let node = |line: &&str| {
        let mut words = line.splitn(3, ' ');
        let mut word = || words.next().unwrap_or("{}");
        format!("{:?}: (kind: {:?}, set: {}),", word(), word(), word())
    };
    let wire = |line: &&str| format!("{:?},", line.split_once(' ').expect("two pins"));
    let text = format!(
        r#"Card(format: 1, id: "trial", target: Enemy,
            numbers: {{"plain": (base: 5, upgrade: 2), "live": (base: 1, formula: "base + block")}},
            graph: (nodes: {{"play": (kind: "on_play"), {}}}, wires: [{}], variables: {{"n": 0}}))"#,
        nodes.iter().map(node).collect::<String>(),
        wires.iter().map(wire).collect::<String>(),
    );
    let mut workspace = Workspace::new(ProjectFiles::starter(native()));
    workspace.create(Definition::from_ron(&text).expect("a card")).expect("a free id");
    workspace
}

fn collapse(workspace: &mut Workspace, selection: &str) -> Result<(), String> {
    let card = workspace.find(DefinitionKind::Card, "trial").expect("a card");
    let selection: Vec<_> = selection.split(' ').map(str::to_owned).collect();
    workspace.collapse(card, &selection, "Part").map(drop).map_err(|refused| refused.0)
}

#[track_caller]
fn assert_plays(workspace: &Workspace, expectation: &str) {
    let definitions: Vec<_> = workspace.definitions().map(|(_, definition)| &**definition).collect();
    let content = Content::compile(&workspace.settings(), &definitions).0.expect("no errors");
    let scenario = format!("stage dummy\nadd hand trial\nplay trial\nexpect {expectation}");
    run_scenario(&mut Session::new(content), &scenario, |_, _| {}).expect("the same outcome");
}

#[track_caller]
fn assert_kept(mut workspace: Workspace, selection: &str, expectation: &str) {
    assert_plays(&workspace, expectation);
    assert_eq!(collapse(&mut workspace, selection), Ok(()));
    assert_plays(&workspace, expectation);
}

#[track_caller]
fn assert_refused(mut workspace: Workspace, selection: &str, words: &str) {
    let revision = workspace.revision();
    let why = collapse(&mut workspace, selection).expect_err("a refusal");
    assert!(why.contains(words), "{why}");
    assert_eq!(workspace.revision(), revision);
}

const THRICE: &str = r#"loop loop {"count": 3}"#;
const GUARD: &str = r#"guard gain_block {"amount": 2}"#;
const BLOCK: &str = r#"block stat {"stat": "block"}"#;

#[test]
fn a_value_from_outside_is_still_read_each_time() {
    let wires = [
        "play.out loop.in",
        "loop.body guard.in",
        "guard.out hit.in",
        "play.source block.of",
        "block.value hit.amount",
    ];
    assert_kept(with_card(&[THRICE, GUARD, BLOCK, "hit damage"], &wires), "loop guard hit", "enemy1 hp 88");
}

#[test]
fn a_selected_value_is_still_read_when_a_later_node_needs_it() {
    let nodes = [GUARD, BLOCK, "early damage", "late damage"];
    let wires = [
        "play.out early.in",
        "early.out guard.in",
        "guard.out late.in",
        "play.source block.of",
        "block.value early.amount",
        "block.value late.amount",
    ];
    assert_kept(with_card(&nodes, &wires), "early block", "enemy1 hp 98");
}

#[test]
fn a_card_number_is_passed_in_only_if_it_cannot_change() {
    let card = |number: &str| {
        let number = format!(r#"number number {{"name": "{number}"}}"#);
        let wires = ["play.out loop.in", "loop.body hit.in", "number.value hit.amount"];
        with_card(&[THRICE, "hit damage", &number], &wires)
    };
    assert_kept(card("plain"), "loop hit number", "enemy1 hp 85");
    assert_kept(card("live"), "hit", "enemy1 hp 97");
    assert_refused(card("live"), "loop hit", "has a formula");

    let nodes =
        ["steps sequence", "wait wait", "hit damage", r#"number number {"name": "plain"}"#, "better upgrade"];
    let wires = [
        "play.out steps.in",
        "steps.step0 wait.in",
        "wait.out hit.in",
        "number.value hit.amount",
        "steps.step1 better.in",
    ];
    assert_refused(with_card(&nodes, &wires), "wait hit", "may be upgraded meanwhile");
}

#[test]
fn control_that_a_call_cannot_copy_is_refused() {
    let body = ["play.out loop.in", "loop.body guard.in", "guard.out last.in"];
    assert_refused(
        with_card(&[THRICE, GUARD, "last damage"], &body),
        "loop guard",
        "Loop decides whether or when Damage runs",
    );
    assert_refused(with_card(&[THRICE, GUARD, "last break"], &body), "guard last", "select the loop too");
    let gated = ["play.out gate.in", "gate.out hit.in"];
    assert_refused(with_card(&["gate gate", "hit damage"], &gated), "gate", "Gate decides");
    let steps = ["play.out steps.in", "steps.step0 wait.in", "steps.step1 hit.in"];
    assert_refused(
        with_card(&["steps sequence", "wait wait", "hit damage"], &steps),
        "steps wait hit",
        "Wait can pause",
    );
}

#[test]
fn a_variable_that_outlasts_a_pass_stays_with_its_loop() {
    let nodes = [THRICE, r#"grow change_var {"name": "n"}"#, r#"read get_var {"name": "n"}"#, "hit damage"];
    let wires = ["play.out loop.in", "loop.body grow.in", "grow.out hit.in", "read.value hit.amount"];
    assert_refused(with_card(&nodes, &wires), "grow hit read", "starts afresh");
    assert_refused(with_card(&nodes, &wires), "grow", "used outside");
    assert_kept(with_card(&nodes, &wires), "hit read", "enemy1 hp 94");
    assert_kept(with_card(&nodes, &wires), "loop grow hit", "enemy1 hp 94");
}
