use cardwave_battle::DefinitionKind;
use cardwave_example_game::play_campaign;
use egui::Key;

use crate::driver::*;

#[test]
fn potions_are_used_and_relics_moved_with_the_mouse() {
    let mut editor = Editor::new();
    editor.console("stage dummy dummy relics=iron_bell,tally_cord potions=fire_flask").expect("50 gold");
    editor.click("Potion Fire Flask").click("Unit enemy2").expect("enemy2 has 80 HP");
    editor.right_click("Relic Tally Cord  0").click("Move Left");
    assert_eq!(Vec::from_iter(editor.battle().relics().map(|relic| relic.id())), ["tally_cord", "iron_bell"]);
    editor
        .right_click("Unit player")
        .click("Add Relic")
        .enter("ox_heart")
        .key(PLAIN, Key::Escape)
        .expect("player has 90 HP");
}

#[test]
fn a_campaign_is_played_in_the_sandbox() {
    let mut editor = Editor::new();
    editor.console("campaign first_road deck=comet_drop relics=grindstone").expect("In camp");
    editor.click("Option comet_drop").expect("Fight 1, turn 1");
    editor.console("status player strength 500").click("Card comet_drop+").expect("After 1 fight");
    editor.expect("Choose a card for your deck.").click("Skip").expect("Fight 2, turn 1");
}

#[test]
fn a_renamed_variable_is_followed_everywhere_and_keeps_its_former_name() {
    let mut editor = Editor::new();
    editor
        .go("Player")
        .scroll_to("Name of gold")
        .fill("Name of gold", "coins")
        .settle()
        .expect("No problems");
    editor
        .go("Tally Cord")
        .scroll_to("Name of attacks")
        .fill("Name of attacks", "blows")
        .settle()
        .expect("No problems");
    let relic = editor.definition(DefinitionKind::Relic, "tally_cord").unwrap();
    assert!(relic.text().ends_with("{blows}."));
    assert_eq!(relic.former_names()["attacks"], "blows");
    editor.go("Save").settle();
    assert!(editor.desk.read("game/units/player.ron").contains(r#"former_names: {"gold": "coins"}"#));
    assert!(editor.desk.read("game/scenarios/units/cutpurse.scenario").contains("expect var coins 20"));
}

#[test]
fn the_example_game_plays_the_campaign_from_a_patch_with_a_save_in_the_middle() {
    let mut editor = Editor::new();
    editor.go("Export for a Game").enter_path("first.ron");
    editor.go("Project Settings").scroll_to("Innate cards come first").click("Innate cards come first");
    editor.go("Export a Patch").enter_path("first.ron").enter_path("second.ron");
    editor.expect("The patch is exported").expect("The setting InnateCards has changed");
    let bundle = editor.desk.read("second.ron");
    let straight = play_campaign(&bundle, "first_road", 0, None).unwrap();
    let mut broken = play_campaign(&bundle, "first_road", 0, Some(3)).unwrap();
    let saved_at = broken.story.iter().position(|line| line == "Saved and loaded").unwrap();
    broken.story.remove(saved_at);
    assert_eq!(broken, straight);
    assert!(broken.story[saved_at..].iter().any(|line| line.starts_with("Fight 4")));
}
