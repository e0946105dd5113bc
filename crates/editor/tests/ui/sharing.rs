use egui::Key;

use crate::driver::{CTRL, Editor, PLAIN};

#[test]
fn a_link_opens_at_its_step_in_another_editor_and_leaves_that_ones_project_alone() {
    let mut sender = Editor::new();
    sender.go("Double Cut").fill("Base damage", "7").click("Try This Card").click("Stop at first node");
    sender.click("Card double_cut").key(PLAIN, Key::F11).key(PLAIN, Key::F11).expect("enemy1 has 76 HP");
    sender.go("Copy a Link").key(CTRL, Key::A).write("https://example.org/cards/").click("Copy");
    assert!(sender.clipboard.starts_with("https://example.org/cards/#link="));

    let mut visitor = Editor::new();
    let own_card = visitor.desk.read("game/cards/double_cut.ron");
    visitor.go("Open a Link").enter(&sender.clipboard[..200]).expect("The link is damaged or cut short");
    visitor.key(PLAIN, Key::Escape).go("Open a Link").enter(&sender.clipboard).expect("enemy1 has 76 HP");
    assert_eq!(visitor.app().focused_id(), Some("double_cut"));
    visitor.key(PLAIN, Key::F5).expect("enemy1 has 69 HP");
    visitor.fill("Base damage", "9").key(CTRL, Key::S).enter_path("copy");
    assert!(visitor.desk.read("copy/cards/double_cut.ron").contains("base: 9"));
    assert_eq!(visitor.desk.read("game/cards/double_cut.ron"), own_card);
}

#[test]
fn a_zip_is_exported_with_its_edits_and_opened_again() {
    let mut editor = Editor::new();
    editor.go("Strike").fill("Base damage", "11").go("Export the Project as a Zip").enter_path("game.zip");
    let mut editor = editor.crash_and_open(Some("game.zip"));
    editor.go("Strike").expect("Deal 11 damage");
}
