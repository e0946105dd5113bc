//! Nothing is ever lost.

use cardwave_battle::DefinitionKind;
use cardwave_workbench::platform::Store;
use egui::{Event, Key};
use egui_kittest::Harness;

use crate::driver::*;

const STRIKE: &str = "game/cards/strike.ron";

fn with_an_edit() -> Editor {
    let mut editor = Editor::new();
    editor.go("Strike").fill("Cost", "2").expect("Unsaved edits");
    editor
}

fn on_disk(editor: &Editor) -> String {
    editor.desk.read(STRIKE)
}

fn in_editor(editor: &Editor) -> String {
    editor.definition(DefinitionKind::Card, "strike").expect("a card").to_ron()
}

fn change_on_disk(editor: &mut Editor, old: &str, new: &str) {
    editor.desk.write(STRIKE, on_disk(editor).replacen(old, new, 1));
    editor.frames(15).settle();
}

#[test]
fn closing_asks_first_and_can_save() {
    let mut editor = with_an_edit();
    editor
        .harness
        .input_mut()
        .viewports
        .entry(egui::ViewportId::ROOT)
        .or_default()
        .events
        .push(egui::ViewportEvent::Close);
    editor.settle().expect("Save your edits?").click("Cancel");
    assert!(on_disk(&editor).contains("cost: 1"));
    assert!(on_disk(editor.key(CTRL, Key::Q).click("Save")).contains("cost: 2"));
}

#[test]
fn edits_are_offered_again_after_a_crash() {
    let mut editor = with_an_edit();
    editor.frames(40);
    let mut editor = editor.crash_and_open(Some("game"));
    editor.expect("cards/strike.ron").click("Recover");
    assert!(in_editor(&editor).contains("cost: 2") && on_disk(&editor).contains("cost: 1"));
    editor.key(CTRL, Key::S).frames(40);
    assert!(!editor.crash_and_open(Some("game")).shows("Recover"));
}

#[test]
fn a_changed_file_is_reloaded_and_a_conflict_is_a_question() {
    let mut editor = Editor::new();
    change_on_disk(&mut editor, "cost: 1", "cost: 3");
    assert!(in_editor(&editor).contains("cost: 3"));

    editor.go("Strike").fill("Cost", "2");
    change_on_disk(&mut editor, "cost: 3", "cost: 14");
    assert!(in_editor(editor.click("Take the Disk's")).contains("cost: 14"));
    editor.key(CTRL, Key::Z);
    change_on_disk(&mut editor, "cost: 14", "cost: 5");
    assert!(on_disk(editor.click("Keep Mine").key(CTRL, Key::S)).contains("cost: 2"));
}

#[test]
fn a_save_warns_before_it_drops_a_typed_comment() {
    let mut editor = Editor::new();
    change_on_disk(&mut editor, "Card(", "// Keep this cheap.\nCard(");
    editor.go("Strike").fill("Cost", "2").key(CTRL, Key::S).expect("Saving drops some comments");
    assert!(on_disk(editor.click("Cancel")).contains("Keep this cheap"));
    assert!(on_disk(editor.key(CTRL, Key::S).click("Save Anyway")).contains("cost: 2"));
}

#[test]
fn a_broken_file_is_listed_and_fixed_as_text_while_the_rest_opens() {
    let break_one = |desk: &Desk| desk.write("game/half.ron", "Card(format: 1, id: \"half\"");
    let mut editor = Editor::prepared(Harness::builder(), break_one);
    editor.expect("1 error").click("Open half.ron").expect("Line 1 of this file cannot be read");
    editor.click("File text").key(CTRL, Key::End).write(", graph: ())").expect("No problems");
    assert!(editor.definition(DefinitionKind::Card, "half").is_some());
}

#[test]
fn a_file_stays_text_until_the_typing_is_done() {
    let break_one =
        |desk: &Desk| desk.write("game/half.ron", "Card(format: 1, id: \"half\", graph: (), cost: )");
    let mut editor = Editor::prepared(Harness::builder(), break_one);
    editor.click("Open half.ron").click("File text").key(CTRL, Key::End).key(PLAIN, Key::ArrowLeft);
    editor.write("1").expect("This file can be read now").write("2").key(PLAIN, Key::Escape);
    assert!(!editor.shows("File text"));
    assert!(editor.definition(DefinitionKind::Card, "half").unwrap().to_ron().contains("cost: 12"));
}

#[test]
fn a_failed_save_says_so_and_keeps_the_edits() {
    let mut editor = with_an_edit();
    editor.desk.0.set_read_only(&Desk::path(STRIKE));
    editor.key(CTRL, Key::S).expect("the file is read-only").expect("Unsaved edits");
    assert!(in_editor(&editor).contains("cost: 2") && on_disk(&editor).contains("cost: 1"));
}

#[test]
fn the_built_in_starter_is_saved_as_a_copy() {
    let mut editor = Editor::new().crash_and_open(None);
    editor.go("Strike").fill("Cost", "2").key(CTRL, Key::S).enter_path("mine");
    assert!(editor.desk.read("mine/cards/strike.ron").contains("cost: 2"));
    assert!(editor.desk.has("mine/project.ron") && !editor.shows("Unsaved edits"));
}

#[test]
fn a_file_in_another_encoding_cannot_be_typed_over() {
    let damage = |desk: &Desk| desk.write("game/odd.ron", b"Card(name: \"caf\xe9\")");
    let mut editor = Editor::prepared(egui_kittest::Harness::builder(), damage);
    assert!(!editor.click("Open odd.ron").expect("other than UTF-8").shows("File text"));
}

#[test]
fn recovered_edits_to_a_file_that_has_changed_since_are_a_conflict() {
    let mut editor = Editor::new();
    editor.go("Strike").fill("Cost", "3").frames(60);
    editor.desk.write(STRIKE, on_disk(&editor).replace("\"Strike\"", "\"Smite\""));
    let mut editor = editor.crash_and_open(Some("game"));
    editor.click("Recover").key(PLAIN, Key::Enter).expect("A file changed while you edited it");
}

#[test]
fn a_save_after_the_folder_has_gone_offers_to_find_it_or_save_elsewhere() {
    for (answer, folder) in [("Find It…", "moved"), ("Save Elsewhere…", "copy")] {
        let mut editor = with_an_edit();
        editor.desk.0.rename(&Desk::path("game"), &Desk::path("moved"));
        editor.key(CTRL, Key::S).expect("The project's folder has gone").expect("Unsaved edits");
        editor.click(answer).enter_path(folder).expect("Saved");
        let saved = editor.desk.read(format!("{folder}/cards/strike.ron"));
        assert!(saved.contains("cost: 2") && !editor.desk.has("game"));
    }
}

#[test]
fn a_second_editor_leaves_the_first_ones_recovery_alone() {
    let mut first = with_an_edit();
    first.frames(40);
    let mut second = first.open_another();
    assert!(!second.shows("Recover"));
    second.go("Defend").fill("Cost", "2").frames(40).key(CTRL, Key::Q).click("Discard");
    drop(second);
    assert!(in_editor(first.crash_and_open(Some("game")).click("Recover")).contains("cost: 2"));
}

#[test]
fn the_edits_of_two_crashed_editors_are_both_offered() {
    let mut first = with_an_edit();
    first.frames(40).open_another().go("Defend").fill("Cost", "3").frames(40);
    let mut editor = first.crash_and_open(Some("game"));
    assert!(in_editor(editor.click("Recover").click("Recover")).contains("cost: 2"));
    assert!(editor.definition(DefinitionKind::Card, "defend").unwrap().to_ron().contains("cost: 3"));
}

#[test]
fn a_crashed_project_is_opened_again_with_no_preferences_to_go_by() {
    let mut editor = with_an_edit();
    editor.frames(40);
    // Recovered edits outlast a second crash that follows at once.
    let mut editor = editor.crash_and_open(None);
    editor.click("Recover");
    let mut editor = editor.crash_and_open(None);
    assert!(on_disk(editor.click("Recover").key(CTRL, Key::S)).contains("cost: 2"));
}

#[test]
fn enter_confirms_nothing_that_destroys() {
    let mut editor = Editor::new();
    editor
        .right_click("Open Bargain")
        .click("Delete")
        .key(PLAIN, Key::Enter)
        .expect("Delete Anyway")
        .click("Cancel");
    assert!(editor.definition(DefinitionKind::Card, "bargain").is_some());

    editor.desk.write("notes.txt", "mine");
    editor.key(CTRL, Key::E).enter_path("notes.txt").expect("Replace").click("Cancel");
    assert_eq!(editor.desk.read("notes.txt"), "mine");

    change_on_disk(&mut editor, "Card(", "// Keep this cheap.\nCard(");
    editor.go("Strike").fill("Cost", "2").key(CTRL, Key::S).key(PLAIN, Key::Enter);
    assert!(on_disk(&editor).contains("Keep this cheap"));
}

#[test]
fn a_conflict_waits_until_the_typing_is_done() {
    let mut editor = Editor::new();
    editor.go("Strike").type_into("Name", "ab");
    change_on_disk(&mut editor, "cost: 1", "cost: 3");
    assert!(in_editor(editor.write("cd")).contains("abcd"));
    editor.key(PLAIN, Key::Enter).expect("A file changed while you edited it");
}

#[test]
fn the_sandbox_follows_the_project_into_its_copy() {
    let mut editor = Editor::new();
    editor.go("Save a Copy").enter_path("copy").key(PLAIN, Key::F7).console("save here.save");
    assert!(editor.desk.has("copy/here.save") && !editor.desk.has("game/here.save"));
}

#[test]
fn a_battle_is_kept_until_another_has_started() {
    let unit = r#"Unit(format: 1, id: "ogre", graph: ())"#;
    let mut editor = Editor::prepared(Harness::builder(), |desk| desk.write("game/ogre.ron", unit));
    editor.console("stage ogre; set enemy1 hp 7");
    editor.desk.0.remove(&Desk::path("game/ogre.ron")).unwrap();
    editor.send(Event::WindowFocused(true)).frames(15).settle().expect("no unit").expect("enemy1 has 7 HP");
    assert!(!editor.key(CTRL, Key::R).key(CTRL, Key::Z).expect("enemy1 has 7 HP").shows("no unit"));
}

#[test]
fn edits_that_are_passed_over_are_offered_again() {
    let mut editor = with_an_edit();
    editor.frames(40).desk.0.rename(&Desk::path("game"), &Desk::path("moved"));
    let mut editor = editor.crash_and_open(Some("moved"));
    assert!(!editor.expect("which has gone since").click("Not Now").shows("Recover"));
    assert!(in_editor(editor.crash_and_open(Some("moved")).click("Recover")).contains("cost: 2"));
}

#[test]
fn a_conflict_that_was_not_settled_outlasts_a_crash() {
    let mut editor = with_an_edit();
    change_on_disk(&mut editor, "cost: 1", "cost: 3");
    editor.frames(40);
    editor.crash_and_open(Some("game")).click("Recover").expect("A file changed while you edited it");
}
