use cardwave_battle::Awaiting;
use egui::Key;

use crate::driver::*;

#[test]
fn cards_are_played_by_a_click_or_a_drag() {
    let mut editor = Editor::new();
    editor.console("stage dummy dummy; add hand strike strike defend strike");
    editor.click("Card strike").click("Unit enemy2").expect("enemy2 has 94 HP");
    editor.drag("Card strike", "Unit enemy1").expect("enemy1 has 94 HP").expect("−6");
    editor.click("Card defend").expect("player has 5 block").expect("0 energy");
    editor.click("Card strike").expect("It costs 1 energy, and there is only 0");
    editor.click("Pile discard").expect("Defend in discard");
}

#[test]
fn a_figure_that_met_a_limit_is_flagged_while_it_is_shown() {
    let mut editor = Editor::prepared(egui_kittest::Harness::builder(), |desk| {
        let card = r#"Card(format: 1, id: "vast", graph: (
            nodes: {"all": (kind: "range", set: {"to": 100001}), "size": (kind: "count"), "dearer": (kind: "modify_cost")},
            wires: [("all.list", "size.list"), ("size.count", "dearer.value")],
        ))"#;
        desk.write("game/vast.ron", card);
    });
    editor.console("stage dummy; add hand vast").frames(2);
    editor.expect("may be wrong because a list or text grew past 100000 items").expect("at dearer");
    assert!(!editor.console("stage dummy; add hand strike").frames(2).shows("may be wrong"));
}

#[test]
fn any_state_is_set_by_hand() {
    let mut editor = Editor::new();
    editor.console("stage brute").right_click("Unit enemy1").fill("Set HP", "30").expect("enemy1 has 30 HP");
    editor.click("Add Status").enter("thorns").key(PLAIN, Key::Escape);
    editor.hover("Status 1 Thorns").frames(30).expect("Click to open its graph.");
    editor.right_click("Unit player").click("Add Card to Hand").enter("strike+").expect("Card strike+");
    let intent = editor.battle().units().last().unwrap().intent().unwrap().name.to_owned();
    editor
        .key(PLAIN, Key::Escape)
        .hover(&*format!("Intent {intent}"))
        .frames(30)
        .expect(&format!("Intends {intent}"));
}

#[test]
fn a_choice_is_answered_by_clicking_an_option() {
    let mut editor = Editor::new();
    editor
        .console("stage dummy; add hand bargain strike defend")
        .click("Card bargain")
        .click("Option defend");
    editor.click("Pile removed").expect("Defend in removed");
}

#[test]
fn a_held_gate_stops_the_wave_until_it_is_released() {
    let mut editor = Editor::new();
    editor
        .console("stage dummy; add hand comet_drop")
        .click("Animation gates")
        .click("Hold comet")
        .key(PLAIN, Key::Escape);
    editor.tap("Card comet_drop").frames(30).expect("Waiting at the gate");
    assert_eq!(editor.battle().awaiting(), Awaiting::Gate);
    assert_eq!(editor.click("Release").battle().awaiting(), Awaiting::Input);
}

#[test]
fn a_status_and_an_enemy_are_tried_in_one_click() {
    let mut editor = Editor::new();
    editor.go("Thorns").click("Try This Status").expect("Status 2 Thorns");
    editor.go("Ooze").click("Try This Enemy");
    assert_eq!(editor.battle().units().last().unwrap().id(), "ooze");
}

#[test]
fn the_log_uses_names_and_tells_namesakes_apart() {
    let mut editor = Editor::new();
    editor
        .console("stage pylon pylon brute; add hand strike+ strike; play strike+ enemy2; play strike enemy3");
    editor.click("Log tab").expect("Strike+ is played at Pylon 2").expect("Brute takes 6");
}

#[test]
fn the_log_tells_of_the_present_battle_only() {
    let mut editor = Editor::new();
    editor.console("stage dummy; add hand strike; play strike; stage brute; add hand defend; play defend");
    assert!(!editor.click("Log tab").expect("Defend is played").shows("takes 6"));
}

#[test]
fn a_duel_shows_both_fields_the_chain_and_who_may_respond() {
    let mut editor = Editor::on_sample(egui_kittest::Harness::builder(), "duel");
    editor
        .console(DUEL)
        .click("Card signal_flare")
        .click("Unit enemy2")
        .expect("Leader 2: Respond to Signal Flare");
    editor.click("Option false_beacon").click("Unit enemy3").expect("Leader 1: Respond to False Beacon");
    editor.expect("Link 1  Signal Flare: At Lantern Wisp").expect("Link 2  False Beacon: At Old Leviathan");
    assert_eq!(editor.battle().chain().len(), 2);
    editor.click("Pass").expect("enemy2 has 3 HP").expect("enemy3 has 4 HP");
}

#[test]
fn a_unit_says_why_it_is_as_it_is() {
    let mut editor = Editor::on_sample(egui_kittest::Harness::builder(), "duel");
    editor
        .console(
            "stage leader; summon enemy1 flag_captain flag_captain; summon enemy1 dock_runner dock_runner",
        )
        .right_click("Unit enemy3")
        .click("Why Is It Like This?")
        .expect("Power + 1000")
        .expect("Max hp + 1");
}
