//! Many cards and several people: finding, organising, comparing, merging, and room to work.

use cardwave_battle::DefinitionKind::{self, Card};
use cardwave_battle::authoring::Project;
use egui::{Event, Key};
use egui_kittest::Harness;

use crate::driver::*;

fn file_of(editor: &Editor, kind: DefinitionKind, id: &str) -> String {
    editor.definition(kind, id).expect("a definition").to_ron()
}

#[test]
fn a_search_jumps_to_its_hits_and_replaces_them_as_one_undo() {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::F).write("node:draw tag:attack").click("Quick Jab › Draw");
    assert_eq!(editor.app().focused_id(), Some("quick_jab"));
    editor
        .fill("Find in project", "status:vulnerable")
        .fill("Replace with", "weak")
        .click("Replace All")
        .expect("0 hits");
    assert!(file_of(&editor, Card, "crack").contains("{status:weak}"));
    assert!(!editor.key(CTRL, Key::Z).app().workspace().has_unsaved());
}

#[test]
fn the_palettes_understand_how_people_ask() {
    let mut editor = Editor::new();
    editor.go("new status").expect("New Status").enter("Glow");
    editor.key(PLAIN, Key::Space).write("pattern").expect("Move Pattern is for the graph of a unit");
    editor.key(CTRL, Key::A).enter("whenever you gain block");
    assert!(editor.graph().nodes.values().any(|node| node.kind == "on_block_gained"));
    editor.go("all cards").expect("Sort by Cost");
}

#[test]
fn the_project_has_its_folders_filters_and_gallery() {
    let mut editor = Editor::new();
    editor.right_click("Open Brace").click("Move to a Folder…").enter("cards/walls").key(CTRL, Key::S);
    assert!(editor.desk.has("game/cards/walls/brace.ron") && !editor.desk.has("game/cards/brace.ron"));
    editor.click("Search project").write("brace").expect("Walls").key(CTRL, Key::A).key(PLAIN, Key::Delete);
    editor.click("Filters of Search project").click("Only rarity: rare");
    assert!(!editor.shows("Open Brace"));
    editor.click("Gallery tab").fill("Filter the gallery", "node:heal").click("Show Harvest");
    assert_eq!(editor.app().focused_id(), Some("harvest"));
}

#[test]
fn an_unfinished_card_does_not_freeze_the_sandbox() {
    let mut editor = Editor::new();
    editor
        .key(CTRL, Key::N)
        .enter("Half")
        .scroll_to("Notes")
        .click("Unfinished")
        .click("Notes")
        .write("Needs a status");
    editor.add_after("play.out", "apply status").expect("1 warning");
    editor
        .go("Strike")
        .fill("Base damage", "9")
        .console("stage dummy; add hand strike; play strike")
        .expect("enemy1 has 91 HP");
    editor.key(CTRL, Key::E).enter_path("cards.ron").expect("without 1 unfinished");
    assert!(
        file_of(&editor, Card, "half").contains("Needs a status")
            && !editor.desk.read("cards.ron").contains("\"half\"")
    );
}

#[test]
fn a_table_edits_many_rows_takes_pasted_cells_and_has_every_kind() {
    let mut editor = Editor::new();
    editor.click("Table tab").click("Tick Brace").click("Tick Crack").fill("Crack cost", "+=2");
    assert!(
        file_of(&editor, Card, "crack").contains("cost: 4")
            && file_of(&editor, Card, "brace").contains("cost: 3")
    );
    editor.fill("Crack cost", "dear").expect("Cost of brace is \"dear\"");
    editor.key(CTRL, Key::Z).click("Ash Guard cost").send(Event::Paste("7\r\n8\r\n".to_owned())).settle();
    editor.expect("Bargain: cost").click("Import");
    assert!(file_of(&editor, Card, "bargain").contains("cost: 8"));
    editor.click("Columns").click("Column name").key(PLAIN, Key::Escape).fill("Bargain name", "Deal");
    assert!(file_of(&editor, Card, "bargain").contains("name: \"Deal\""));
    editor.click("Kind in the table").click("List Units").fill("Brute hp", "70");
    assert!(file_of(&editor, DefinitionKind::Unit, "brute").contains("hp: 70"));
    editor.click("Kind in the table").click("List Encounters").expect("Lone Zealot text");
}

#[test]
fn a_deck_is_built_by_clicking_cards() {
    let mut editor = Editor::new();
    editor
        .go("Lone Zealot")
        .click("Build Enemy deck")
        .click("Take Brace")
        .click("Take Brace")
        .click("Take Bargain");
    editor.click("One Bargain fewer").expect("2 cards").click("Use This Deck");
    assert!(file_of(&editor, DefinitionKind::Encounter, "lone_zealot").contains("\"brace\": 2"));
}

#[test]
fn a_start_is_quick() {
    let mut editor = Editor::new();
    editor.go("Welcome Screen").expect("A duel").expect("Reopen /desk/game").key(PLAIN, Key::Escape);
    // Five clicks.
    editor
        .click("New")
        .click("New Unit")
        .write("Ogre")
        .click("Enemy with three moves")
        .click("Create")
        .click("Try This Enemy");
    editor.expect("Intent 9  Attack").expect("No problems");
}

#[test]
fn a_node_shows_that_it_has_more_pins_and_a_dropped_wire_finds_them() {
    let mut editor = Editor::new();
    editor.go("Strike").expect("hidden pins of hit");
    assert!(!editor.shows("Input hit.source"));
    let header = editor.rect("Node hit").center_top() + egui::vec2(0.0, 12.0);
    editor.drag("Output play.target", header).click("Wire to Source");
    assert!(editor.is_wired("play.target", "hit.source"));
}

#[test]
fn changes_are_listed_marked_on_the_canvas_and_shown_in_a_conflict() {
    let mut editor = Editor::new();
    editor.go("Strike").fill("Base damage", "9").add_after("hit.out", "draw");
    editor.click("Changes tab").click("Version to compare with").click("Since the last save");
    editor.expect("Strike: damage 6 → 9").expect("draw: New").click("Copy as Patch Notes");
    assert_eq!(editor.clipboard, "Cards\n- Strike: damage 6 → 9\n- Strike: adds Draw\n");
    editor.desk.write(
        "game/cards/strike.ron",
        editor.desk.read("game/cards/strike.ron").replace("base: 6", "base: 4"),
    );
    editor.key(CTRL, Key::S).expect("A file changed while you edited it").expect("Damage 4 → 9");
}

#[test]
fn a_merge_conflict_is_settled_point_by_point() {
    let conflict = |desk: &Desk| {
        let base = desk.read("game/cards/strike.ron");
        let with = |damage: &str, cost: &str| base.replace("base: 6", damage).replace("cost: 1", cost);
        let merged = cardwave_workbench::versions::merge(
            &base,
            &with("base: 7", "cost: 2"),
            &with("base: 8", "cost: 3"),
            (&Project::new(""), &[]),
        );
        desk.write("game/cards/strike.ron", merged.text);
    };
    let mut editor = Editor::prepared(Harness::builder(), conflict);
    editor
        .click("Open strike.ron")
        .click("Ours: cost 2")
        .click("Theirs: damage 8")
        .click("Settle")
        .expect("No problems");
    let strike = editor.key(CTRL, Key::S).desk.read("game/cards/strike.ron");
    assert!(strike.contains("cost: 2") && strike.contains("base: 8"), "{strike}");
}

#[test]
fn new_figures_are_seen_and_accepted() {
    let one_test = |desk: &Desk| {
        desk.write(
            "game/scenarios/a.scenario",
            "stage dummy\nadd hand crack\nplay crack\nexpect enemy1 hp 92\n",
        )
    };
    let mut editor = Editor::prepared(Harness::builder(), one_test);
    editor.go("Crack").fill("Base damage", "9").go("Run Tests").expect("Line 4, enemy1 hp: 92 → 91");
    editor.click("Accept All New Figures").key(CTRL, Key::S);
    assert!(editor.desk.read("game/scenarios/a.scenario").ends_with("hp 91\n") && !editor.shows("failed"));
}

#[test]
fn layouts_and_a_key_make_room() {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::Num1).expect("Node play");
    assert!(!editor.shows("End Turn"));
    editor.key(CTRL, Key::Num3).expect("Sort by Cost").expect("Simulate");
    editor.key(CTRL, Key::Num2).hover("End Turn").key(CTRL, Key::M).expect("End Turn");
    assert!(!editor.shows("Inspector tab"));
    editor.click("Show All Panels").expect("Inspector tab");
}

#[test]
fn the_log_opens_on_what_matters_and_calls_things_by_name() {
    let mut editor = Editor::new();
    editor
        .console("stage mite mite; add hand strike; play strike enemy2")
        .click("Log tab")
        .expect("Mite 2 takes 6");
    assert!(!editor.shows("goes from"));
    editor.click("Card moves and stats too").expect("Strike goes from");
}

#[test]
fn a_card_is_seen_large_and_its_picture_cropped() {
    let mut editor = Editor::new();
    editor.go("Strike").click("Preview: Deal 6 damage.").click("Zoom of the picture").click("Close");
    assert!(file_of(&editor, Card, "strike").contains("crop: (x: 50, y: 50, zoom: "));
}

#[test]
fn a_duel_has_two_facing_sides_and_its_steps_say_what_they_are() {
    let mut editor = Editor::on_sample(Harness::builder(), "duel");
    editor.expect("in the hand of Leader 2").expect("Pile deck of Leader 2");
    assert!(editor.rect("Unit enemy1").bottom() < editor.rect("Unit player").top());
    editor
        .console(DUEL)
        .click("Card signal_flare")
        .click("Unit enemy2")
        .click("Wave tab")
        .expect(": paying, and picking targets");
}
