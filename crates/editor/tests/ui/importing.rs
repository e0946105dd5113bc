use cardwave_battle::DefinitionKind;
use egui::{Event, Key};

use crate::driver::{CTRL, Editor};

#[test]
fn a_database_is_imported_through_the_dialog_and_undone_in_one_step() {
    let mut editor = Editor::new();
    let skills = r#"[null, {"id": 1, "name": "Study", "note": "<Card Actions>\nDraw 2\n</Card Actions>"},
        {"id": 2, "name": "Slip", "note": "<Card Actions>\nDarw 2\n</Card Actions>"}]"#;
    editor.desk.write("Skills.json", skills);
    editor
        .key(CTRL, Key::I)
        .enter_path("Skills.json")
        .click("Import")
        .expect("Imported 2 definitions")
        .expect("did you mean \"draw\"?");
    editor.click("Close").expect("1 error").expect("Node draw");
    assert!(editor.key(CTRL, Key::Z).definition(DefinitionKind::Card, "skill_1").is_none());
}

#[test]
fn action_lines_are_pasted_as_nodes() {
    let mut editor = Editor::new();
    editor
        .key(CTRL, Key::N)
        .enter("Pasted")
        .send(Event::Paste("Draw \\v[4]\r\nBattle Log: drew".to_owned()))
        .settle();
    editor.drag("Output play.out", "Input draw.in").expect("No problems");
    assert_eq!(
        editor.graph().layout.comments.last().unwrap().text,
        "Card Actions\nDraw \\v[4]\nBattle Log: drew"
    );
    editor.console("stage dummy; add deck strike defend strike; add hand pasted; var v4 2; play pasted; expect zone hand strike defend").expect("That holds");
}
