use cardwave_battle::DefinitionKind;
use egui::{Event, Key, vec2};

use crate::driver::*;

/// A new card: On Play, then Loop, then Damage.
fn three_nodes() -> Editor {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::N).enter("Draft").add_after("play.out", "loop").add_after("loop.body", "damage");
    editor
}

fn below(editor: &Editor, node: &str) -> egui::Pos2 {
    editor.rect(&format!("Node {node}")).left_bottom() + vec2(10.0, 40.0)
}

fn on_wire(editor: &Editor, from: &str, to: &str) -> egui::Pos2 {
    editor.rect(&format!("Output {from}")).center().lerp(editor.rect(&format!("Input {to}")).center(), 0.5)
}

fn positions(editor: &Editor) -> Vec<(i32, i32)> {
    editor.graph().layout.positions.values().copied().collect()
}

#[test]
fn the_palette_knows_synonyms_and_offers_only_what_fits_a_dropped_wire() {
    let mut editor = three_nodes();
    editor.right_click(below(&editor, "loop")).enter("if");
    assert_eq!(editor.graph().nodes["branch"].kind, "branch");

    editor.drag("Input branch.condition", below(&editor, "play")).write("o").expect("Add Or");
    assert!(!editor.shows("Add Loop"));
    editor.click("Add Or");
    assert!(editor.is_wired("or.result", "branch.condition"));
}

#[test]
fn a_wire_of_the_wrong_type_is_refused_with_the_reason() {
    let mut editor = three_nodes();
    editor
        .pull("Output play.card", "Input loop.count")
        .expect("Count takes: whole number. Card gives: card.")
        .release();
    assert_eq!(editor.graph().wires.len(), 2);
    editor.drag("Output loop.index", "Input damage.amount");
    assert!(editor.is_wired("loop.index", "damage.amount"));
}

#[test]
fn boxed_nodes_travel_through_the_clipboard_to_another_graph() {
    let mut editor = three_nodes();
    editor.drag(below(&editor, "loop"), "Node damage").send(Event::Copy);
    let copied = editor.clipboard.clone();
    editor.key(CTRL, Key::D);
    assert!(editor.is_wired("loop_2.body", "damage_2.in") && editor.graph().wires.len() == 3);
    editor.send(Event::Cut).settle();
    assert_eq!(editor.graph().nodes.len(), 3);

    editor.go("Defend").send(Event::Paste(copied)).settle();
    assert!(editor.is_wired("loop.body", "damage.in"));
    editor
        .send(Event::Paste("a shopping list".to_owned()))
        .settle()
        .expect("clipboard holds neither nodes nor Card Actions");
}

#[test]
fn a_wire_takes_a_node_and_reroute_points() {
    let mut editor = three_nodes();
    editor.double_click(on_wire(&editor, "loop.body", "damage.in"));
    let bend = editor.graph().layout.bends["loop.body"][0];
    editor.drag_by("Reroute point", vec2(0.0, 60.0));
    assert!(editor.graph().layout.bends["loop.body"][0].1 > bend.1 + 50);

    editor.right_click(below(&editor, "play")).enter("shuffle");
    editor.drag("Node shuffle", on_wire(&editor, "play.out", "loop.in"));
    assert!(editor.is_wired("play.out", "shuffle.in") && editor.is_wired("shuffle.out", "loop.in"));
}

#[test]
fn a_comment_carries_its_nodes_in_one_undo_step() {
    let mut editor = three_nodes();
    editor.drag(below(&editor, "loop"), "Node damage").key(PLAIN, Key::C).enter("Hits");
    let before = positions(&editor);
    editor.drag_by("Comment Hits", vec2(30.0, 40.0));
    let moved = |(x, y)| (x + 30, y + 40);
    assert_eq!(positions(&editor), [before[0], moved(before[1]), moved(before[2])]);
    assert_eq!(positions(editor.key(CTRL, Key::Z)), before);
}

#[test]
fn nodes_are_aligned_laid_out_and_found_again() {
    let mut editor = three_nodes();
    editor.key(CTRL, Key::A).key(SHIFT, Key::A);
    assert!(positions(&editor).iter().all(|at| at.0 == positions(&editor)[0].0));
    assert!(positions(editor.key(PLAIN, Key::L)).is_sorted_by(|a, b| a.0 < b.0));

    editor.go("Ooze").key(PLAIN, Key::F);
    assert!(!editor.shows("Minimap"));
    editor.hover("Ooze tab".on(&editor) + vec2(0.0, 200.0)).send(Event::Zoom(3.0)).settle();
    let seen = editor.app().to_screen(egui::Pos2::ZERO);
    editor.click(editor.rect("Minimap").max - vec2(9.0, 9.0));
    assert_ne!(editor.app().to_screen(egui::Pos2::ZERO), seen);
}

#[test]
fn a_breakpoint_goes_with_its_node_into_a_function_and_back() {
    let mut editor = three_nodes();
    editor.click("Node damage").key(PLAIN, Key::F9);
    editor.drag(below(&editor, "loop"), "Node damage").key(CTRL, Key::G).enter("Pummel");
    editor
        .console("stage dummy; add hand draft")
        .click("Card draft")
        .expect("Stopped before Damage in Pummel");
    editor.console("stage dummy; add hand draft").go("Undo");
    editor.click("Card draft").expect("Stopped before Damage in Draft");
}

#[test]
fn a_selection_collapses_into_a_function_that_does_the_same() {
    let mut editor = three_nodes();
    editor.fill("damage amount", "7");
    editor.drag(below(&editor, "loop"), "Node damage").key(CTRL, Key::G).enter("Pummel");
    assert!(
        editor.is_wired("play.out", "call.in")
            && editor.definition(DefinitionKind::Function, "pummel").is_some()
    );
    editor.console("stage dummy; add hand draft; play draft").expect("enemy1 has 93 HP");
    assert_eq!(editor.double_click("Node call").app().focused_id(), Some("pummel"));
}

#[test]
fn nodes_and_pins_explain_themselves() {
    let mut editor = three_nodes();
    editor.hover("Node loop").frames(30).expect("Runs its body a number of times.");
    editor.hover("Output loop.index").frames(30).expect("Which pass this is, from 0.");
}

#[test]
fn a_problem_shows_as_it_is_made_and_its_line_jumps_to_the_node() {
    let mut editor = three_nodes();
    editor.add_after("damage.out", "apply status").expect("1 error");
    editor.go("Strike").click("Problems tab").click("Go to Draft › apply_status");
    assert_eq!(editor.app().focused_id(), Some("draft"));
    editor.click("apply_status status").enter("weak").expect("No problems");
}

#[test]
fn undo_brings_back_the_wires_of_a_node_and_of_a_switch_case() {
    let mut editor = three_nodes();
    let before = editor.graph().clone();
    assert_eq!(editor.click("Node loop").key(PLAIN, Key::Delete).graph().wires, []);
    assert_eq!(*editor.key(CTRL, Key::Z).graph(), before);

    editor
        .drag("Output loop.done", below(&editor, "damage"))
        .enter("switch")
        .drag("Output loop.index", "Input switch.on");
    editor.click("switch cases").fill("Cases, with Default", "3");
    assert_eq!(editor.graph().nodes["switch"].set["cases"].items().len(), 2, "the count includes Default");
    editor
        .key(PLAIN, Key::Escape)
        .add_after("switch.case2", "heal")
        .click("switch cases")
        .click("Remove item 1");
    assert!(editor.is_wired("switch.case1", "heal.in"));
    assert!(!editor.click("Remove item 1").is_wired("switch.case1", "heal.in"));
    assert!(editor.key(CTRL, Key::Z).key(CTRL, Key::Z).is_wired("switch.case2", "heal.in"));
    assert!(editor.key(CTRL | SHIFT, Key::Z).is_wired("switch.case1", "heal.in"));
}

#[test]
fn a_name_that_is_set_can_be_picked_anew_and_reset() {
    let mut editor = Editor::new();
    editor.go("Crack").click("expose status").enter("weak");
    assert_eq!(editor.graph().nodes["expose"].set["status"].plain(), "weak");
    editor.go("Thorns").right_click("prick kind").click("Reset to the default");
    assert!(editor.graph().nodes["prick"].set.is_empty());
}
