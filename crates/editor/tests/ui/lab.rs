use egui::Key;

use crate::driver::{CTRL, Editor};

fn lab(lineup: &str) -> Editor {
    let mut editor = Editor::new();
    editor.console(&format!("battle {lineup}")).click("Lab tab").fill("Battles", "200").click("Simulate");
    editor
}

#[test]
fn the_figures_follow_an_edit() {
    let mut editor = lab("dummy deck=strike:5");
    editor.expect("Win rate 100.0%").expect("Cards played 17.0");
    editor
        .go("Strike")
        .fill("Base damage", "10")
        .settle()
        .expect("Cards played 10.0")
        .expect("Cards played changed by -7.0");
    editor.click("Comparison").click("Compare with the saved version").expect("As last saved");
}

#[test]
fn the_headline_of_a_comparison_is_the_edit_and_its_difference() {
    let mut editor = lab("dummy deck=strike:5");
    editor.click("Comparison").click("Compare with the saved version");
    editor.expect("There are no unsaved edits").expect("Cards played unchanged");
    editor.go("Strike").fill("Base damage", "10").settle();
    editor.expect("With your edits, compared with the saved version");
    editor.expect("Cards played 10.0").expect("Cards played changed by -7.0");
    // A second edit is measured from the saved version too, and not from the first edit.
    editor
        .fill("Base damage", "20")
        .settle()
        .expect("Cards played 5.0")
        .expect("Cards played changed by -12.0");
    editor.key(CTRL, Key::S).settle().expect("Cards played 5.0").expect("Cards played unchanged");
}

#[test]
fn the_headline_names_the_deck_or_the_swept_value_that_it_shows() {
    let mut editor = lab("dummy deck=strike:5");
    editor.click("Comparison").click("Compare with another deck").click("Other deck");
    editor.click("Take upgraded ones").fill("Find a card", "strike").click("Take Strike");
    for _ in 1..5 {
        editor.click("One Strike+ more");
    }
    editor.click("Use This Deck");
    editor.expect("The other deck, compared with the first deck");
    editor.expect("Cards played 12.0").expect("Cards played changed by -5.0");

    editor.click("Comparison").click("Sweep a number").click("Swept number").enter("strike.damage");
    editor.expect("Cards played 17.0").scroll_to("strike.damage=5").click("strike.damage=5");
    editor
        .expect("strike.damage=5, compared with the project as it is")
        .expect("Cards played changed by +3.0");
    editor.fill("Sweep from", "4").settle().expect("strike.damage=5, compared with the project as it is");
}

#[test]
fn figures_that_an_edit_has_overtaken_say_so() {
    let mut editor = lab("dummy deck=strike:5");
    editor.click("Follow edits");
    assert!(!editor.shows("Out of date"));
    editor.go("Strike").fill("Base damage", "10").settle();
    editor.expect("Cards played 17.0").expect("Out of date: press Simulate");
    editor
        .click("Simulate")
        .expect("Cards played 10.0")
        .expect("As it is, compared with before the last edit");
    assert!(!editor.shows("Out of date"));
    editor.fill("Battles", "100").expect("Out of date: press Simulate");

    editor.click("Simulate").click("Deck").click("Take Brace").click("Use This Deck").expect("Out of date");
    editor.click("Follow edits");
    assert!(!editor.shows("Out of date"));
    editor.add_after("play.out", "to do").settle().expect("Out of date: the project has errors");
}

#[test]
fn a_number_is_swept_and_the_figures_are_saved() {
    let mut editor = lab("dummy deck=strike:5");
    editor
        .click("Comparison")
        .click("Sweep a number")
        .click("Swept number")
        .enter("strike.damage")
        .expect("WIN RATE BY STRIKE.DAMAGE");
    editor.scroll_to("Save the Figures…").click("Save the Figures…").enter_path("figures.csv");
    assert!(editor.desk.read("figures.csv").contains("\nstrike.damage=9,200,1,"));
}

#[test]
fn a_lost_battle_opens_in_the_debugger_with_one_click() {
    let mut editor = lab("brute deck=defend:5 seed=3");
    editor.expect("200 lost").scroll_to("Open seed 4").click("Open seed 4").expect("Defeat");
    assert!(editor.key(egui::Modifiers::NONE, Key::F7).battle().turn() > 1);
}

#[test]
fn a_battle_that_the_step_limit_stopped_opens_with_its_fault_named() {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::N).enter("Spin").add_after("play.out", "while").click("while condition").settle();
    editor.console("battle brute deck=spin hp=1 seed=3").click("Lab tab").fill("Battles", "1");
    editor.click("Simulate").expect("1 met a limit").scroll_to("Open seed 3");
    assert!(!editor.shows("more steps than the step limit allows"));
    editor.click("Open seed 3").expect("more steps than the step limit allows, in card \"spin\" at while");
}

#[test]
fn a_long_simulation_can_be_stopped() {
    let mut editor = Editor::new();
    editor.click("Lab tab").fill("Battles", "100000000").harness.key_press_modifiers(CTRL, Key::L);
    editor.frames(5).click("Stop").expect("Win rate");
    assert!(!editor.shows("over 100000000 battles"));
}

fn on_page(lineup: &str, page: &str) -> Editor {
    let mut editor = Editor::new();
    editor.console(&format!("battle {lineup}")).click("Lab tab").click(page);
    editor
}

#[test]
fn cards_are_ranked_and_the_figures_saved() {
    let mut editor = on_page("brute", "Card worth");
    editor.click("Bot").click("Random bot").fill("Battles for each card", "8").click("Rank").settle();
    editor.expect("over 8 battles against 8 encounters").expect("Ox Heart");
    editor.click("Save the Figures…").enter_path("worth.csv");
    assert!(editor.desk.read("worth.csv").contains("quick_jab"));
    editor.go("Strike").fill("Base damage", "10").settle().expect("Out of date");
}

#[test]
fn what_an_edit_did_opens_in_the_debugger() {
    let mut editor = on_page("dummy", "What did my edit do?");
    editor.go("Strike").fill("Base damage", "10").settle().click("Compare").settle();
    editor.expect("battles went differently").expect("play strike");
    editor.click("Open find 1");
    assert!(editor.battle().units().any(|unit| unit.max_hp() - unit.hp() >= 10));
}

#[test]
fn a_number_is_tuned() {
    let mut editor = on_page("brute", "Tune to a target");
    editor.click("Tune").settle().expect("Vary from 1 to 6");
    editor.click("Tuned number").enter("strike.damage").fill("Target win rate", "40").click("Tune").settle();
    editor.expect("strike.damage=7 (now 6)");
}

#[test]
fn the_bot_gives_a_hint_and_the_timeline_a_curve() {
    let mut editor = Editor::new();
    editor.console(
        "stage brute; add hand defend strike; set enemy1 hp 6; set player hp 1; set player energy 1",
    );
    editor
        .click("What would the bot play?")
        .settle()
        .expect("Play Strike at Brute")
        .click("Do That")
        .settle();
    assert!(editor.battle().outcome().is_some() && !editor.shows("The bot would"));
    editor.console("stage burrower; add hand strike; set enemy1 hp 6; set player hp 1; end");
    editor.click("Wave tab").click("Where was it lost?").settle().expect("falls most at `end`");
}
