use egui::{Key, vec2};

use crate::driver::*;

fn staged(commands: &str) -> Editor {
    let mut editor = Editor::new();
    editor.console(&format!("stage dummy; {commands}"));
    editor
}

#[test]
fn a_breakpoint_in_a_status_reaction_stops_there_in_both_directions() {
    let mut editor = staged("status enemy1 thorns 3; add hand double_cut");
    editor.go("Thorns").click("Node prick").key(PLAIN, Key::F9).go("Strike").click("Card double_cut");
    editor
        .expect("Stopped before Damage in Thorns")
        .expect("player has 80 HP")
        .click("Wave tab")
        .expect("Run Thorns › On Attacked");
    assert_eq!(editor.app().focused_id(), Some("thorns"));
    editor.key(PLAIN, Key::F5).expect("player has 77 HP").key(PLAIN, Key::F5).expect("player has 74 HP");
    editor
        .key(SHIFT, Key::F7)
        .expect("player has 77 HP")
        .key(SHIFT, Key::F11)
        .expect("Stopped before Loop in Double Cut");
}

#[test]
fn stepping_goes_into_or_over_a_reaction() {
    let mut editor = staged("status enemy1 thorns 3; add hand double_cut");
    editor
        .click("Stop at first node")
        .click("Card double_cut")
        .key(PLAIN, Key::F11)
        .expect("Stopped before Damage in Double Cut");
    editor.key(PLAIN, Key::F11).expect("in Thorns").key(PLAIN, Key::F7);
    editor.key(PLAIN, Key::F10).expect("Stopped before Loop in Double Cut").expect("player has 77 HP");
    editor.key(PLAIN, Key::F8).expect("in Thorns").key(SHIFT, Key::F8).expect("player has 74 HP");
}

#[test]
fn an_event_breakpoint_waits_for_its_condition() {
    let mut editor = staged("status enemy1 thorns 3; add hand flurry");
    editor
        .click("Watch tab")
        .click("Stop on an Event")
        .fill("Condition", "player hp < 75")
        .fill("New watch", "player hp");
    editor.click("Card flurry").expect("player hp is 74");
}

#[test]
fn stepping_back_across_a_choice_lets_it_be_answered_differently() {
    let mut editor = staged("add hand bargain strike defend");
    editor.click("Card bargain").click("Option defend").expect("Card strike");
    while editor.battle().choice().is_none() {
        editor.key(PLAIN, Key::F7);
    }
    editor.click("Option strike").expect("Card defend").expect("Dismiss comparison");
    assert!(!editor.shows("Card strike"));
    editor.click("Wave tab");
    editor.click(editor.rect("Timeline").left_center() + vec2(2.0, 0.0));
    assert!(!editor.shows("Card defend"));
}

#[test]
fn six_plus_strength_times_weak_times_vulnerable_is_explained_as_ten() {
    let mut editor =
        staged("status player strength 3; status player weak 1; status enemy1 vulnerable 1; add hand strike");
    editor.click("Card strike").click("Log tab").click("Dummy takes 10 (attack)");
    for term in
        ["Base 6", "+ 3", "Source Strength", "× 0.75", "Source Weak", "× 1.5", "Source Vulnerable", "= 10"]
    {
        editor.expect(term);
    }
    assert_eq!(editor.click("Source Weak").app().focused_id(), Some("weak"));
}

#[test]
fn a_silent_trigger_says_why() {
    let mut editor = staged("add hand strike strike");
    editor
        .click("Card strike")
        .go("Thorns")
        .click("Node attacked")
        .expect("nothing in the battle is listening with it");
    editor.console("status enemy1 thorns 1; play strike").expect("It fired in the last wave.");
}

#[test]
fn an_edit_replays_the_same_inputs_and_shows_what_changed() {
    let mut editor = staged("add hand strike strike; play strike; play strike");
    editor.go("Strike").fill("Base damage", "9").expect("Dummy 82 HP (was 88)");
    editor.expect("First difference: Dummy takes 9 (attack) (was: Dummy takes 6 (attack))");
    editor.fill("Cost", "2").expect("The replay stopped at `play strike`").expect("enemy1 has 91 HP");
}

#[test]
fn a_battle_becomes_a_test_whose_failure_opens_in_the_debugger() {
    let mut editor = staged("add hand ram; set player block 7; play ram");
    editor
        .go("Ram")
        .go("Save as Test")
        .enter("Ram: block/damage")
        .go("Run Tests")
        .expect("81 passed")
        .expect("THAT NO SCENARIO REACHES");
    editor.console("battle zealot").go("Ram").fill("Cost", "3").go("Run Tests").expect("failed, ");
    editor.click("Debug ram_block_damage").expect("energy");
    assert_eq!(editor.battle().units().last().unwrap().id(), "dummy");
}

#[test]
fn saves_and_recordings_open_again_and_one_that_does_not_fit_is_refused() {
    let mut editor = staged("add hand bargain strike defend; play bargain");
    let at_choice = editor.battle().save();
    editor.go("Save Snapshot").enter_path("a.save").go("Save Recording").enter_path("a.scenario");
    for file in ["a.save", "a.scenario"] {
        editor.console("stage brute").go("Open Snapshot").enter_path(file);
        assert_eq!(editor.battle().save(), at_choice);

        let foreign = editor.desk.read(file).replace("defend", "parry");
        editor.desk.write(file, foreign);
        editor.frames(300).go("Open Snapshot").enter_path(file).expect("was not opened").expect("\"parry\"");
        assert_eq!(editor.battle().save(), at_choice);
    }
}

#[test]
fn a_breakpoint_opens_its_graph_at_a_battles_start_and_survives_a_rename() {
    let mut editor = Editor::new();
    editor
        .console("battle brute")
        .go("Brute")
        .click("Node after")
        .key(PLAIN, Key::F9)
        .go("Strike")
        .key(CTRL, Key::R);
    assert_eq!(editor.expect("Stopped before Switch in Brute").app().focused_id(), Some("brute"));
    let empty = editor.rect("Node plan").left_top() - egui::vec2(8.0, 0.0);
    editor.key(PLAIN, Key::F5).click(empty).key(PLAIN, Key::F2).enter("Ogre");
    assert!(!editor.shows("The replay stopped"));
    editor.key(CTRL, Key::R).expect("Stopped before Switch in Ogre");
}

#[test]
fn a_run_of_edits_is_compared_with_the_battle_as_it_was_played() {
    let mut editor = Editor::new();
    editor.console("stage dummy; add hand strike; play strike").go("Strike");
    editor.fill("Base damage", "1").fill("Base damage", "12").expect("88 HP (was 94)");
    assert!(!editor.fill("Base damage", "6").shows("(was"));
}

#[test]
fn an_edit_in_mid_wave_is_compared_moment_by_moment() {
    let mut editor = staged("add hand double_cut strike");
    editor.click("Stop at first node").click("Card double_cut");
    editor.key(PLAIN, Key::F11).key(PLAIN, Key::F11).key(PLAIN, Key::F7).fill("Base damage", "9");
    editor.expect("everyone's HP is as before").expect("First difference: Dummy takes 9");
    editor.key(PLAIN, Key::F11).expect("Dummy 91 HP (was 95)");
    editor.key(PLAIN, Key::F5).expect("Dummy 82 HP (was 90)");
    assert!(!editor.click("Card strike").shows("(was"));
}

#[test]
fn test_results_go_out_of_date_with_an_edit() {
    let mut editor = Editor::new();
    assert!(!editor.go("Strike").go("Run Tests").expect(" passed").key(CTRL, Key::S).shows("Out of date"));
    editor.fill("Cost", "2").expect("Out of date");
    assert!(!editor.go("Run Tests").expect("failed, ").shows("Out of date"));
}
