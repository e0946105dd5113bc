use egui::Key;

use crate::driver::*;

#[test]
fn a_card_is_wired_stepped_through_and_played_by_a_game() {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::N).enter("Twin Jab");
    editor.add_after("play.out", "loop").fill("loop count", "2");
    editor.add_after("loop.body", "damage").fill("damage amount", "5");
    editor.drag("Output play.target", "Input damage.targets").expect("No problems");

    editor.click("Encounter").enter("dummy").click("Try This Card").click("Stop at first node");
    editor.click("Card twin_jab").expect("Stopped before Loop").expect("play.target is Dummy");
    editor.key(PLAIN, Key::F11).expect("Stopped before Damage").expect("enemy1 has 100 HP");
    editor.key(PLAIN, Key::F11).expect("enemy1 has 95 HP");
    editor.key(PLAIN, Key::F11).expect("loop.index is 1");
    editor.key(PLAIN, Key::F5).expect("enemy1 has 90 HP");

    editor.key(CTRL, Key::E).enter_path("cards.ron");
    let bundle = editor.desk.read("cards.ron");
    assert_eq!(cardwave_example_game::play(&bundle, "twin_jab", "dummy").unwrap().enemy_hp, 90);
}

#[test]
fn an_endless_while_is_stopped_and_named_while_the_editor_answers() {
    let mut editor = Editor::new();
    editor
        .key(CTRL, Key::N)
        .enter("Spin")
        .add_after("play.out", "while")
        .click("while condition")
        .click("Try This Card");
    editor.tap("Card spin").frames(1).tap("Log tab");
    assert!(editor.app().is_busy() && editor.shows("Spin is played"), "panels answer while the wave runs");
    editor.settle().expect("more steps than the step limit allows, in card \"spin\" at while");
    editor.click("End Turn").expect("Turn 2");
}

#[test]
fn a_warning_that_comes_up_while_typing_neither_moves_the_field_nor_takes_the_focus() {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::N).enter("Twin Jab").click("Add to Numbers").fill("Name of number1", "damage");
    editor.type_into("Text", "Deal {damage} damage twice.").expect("2 warnings");
    let card = editor.definition(cardwave_battle::DefinitionKind::Card, "twin_jab").unwrap();
    assert_eq!(card.text(), "Deal {damage} damage twice.");
    editor.key(PLAIN, Key::Escape).expect("Card Number");
}

#[test]
fn a_formula_stays_put_while_it_gains_pins_and_errors() {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::N).enter("Sum").key(PLAIN, Key::Space).enter("formula").click("Node formula");
    editor.type_into("Setting formula", " + (a * b)").key(PLAIN, Key::Escape);
    editor.type_into("formula formula", " + a_very_long_name");
    assert!(editor.graph().nodes["formula"].set["formula"].plain().contains("a_very_long_name"));
}

#[test]
fn export_remembers_its_path() {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::E).enter_path("out/cards.ron").go("Strike").fill("Base damage", "77");
    editor.key(CTRL, Key::E).key(PLAIN, Key::Enter);
    assert!(editor.desk.read("out/cards.ron").contains("base: 77"));
}
