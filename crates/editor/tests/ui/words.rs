use cardwave_battle::DefinitionKind;
use egui::Key;

use crate::driver::*;

fn text_of(editor: &Editor, card: &str) -> String {
    editor.definition(DefinitionKind::Card, card).expect("a card").text().to_owned()
}

#[test]
fn the_draft_follows_the_wiring_and_is_taken_with_a_click() {
    let mut editor = Editor::new();
    editor.go("Strike").expect("Draft: Deal {damage} damage.");
    editor.add_after("hit.out", "draw").expect("Draft: Deal {damage} damage. Draw 1.").expect("1 warning");
    editor.click("Use as Text").expect("No problems");
    assert_eq!(text_of(&editor, "strike"), "Deal {damage} damage. Draw 1.");
}

#[test]
fn what_waits_for_a_translator_is_listed_apart() {
    let mut editor = Editor::new();
    editor.key(CTRL, Key::N).enter("Jab").expect("No problems");
    editor.click("Problems tab").click("For translators (1)").expect("this file lacks \"Jab\"");
}

#[test]
fn the_text_field_completes_names() {
    let mut editor = Editor::new();
    editor
        .go("Strike")
        .click("Text")
        .key(CTRL, Key::A)
        .write("Apply 1 {vuln")
        .key(PLAIN, Key::Enter)
        .write(". {ex");
    editor.click("{keyword:exhaust}").write(".");
    assert_eq!(text_of(&editor, "strike"), "Apply 1 {status:vulnerable}. {keyword:exhaust}.");
    editor.expect("Preview: Apply 1 Vulnerable. Exhaust.");
}

#[test]
fn previews_and_the_sandbox_switch_language() {
    let mut editor = Editor::new();
    editor.go("Strike").click("Language of previews").click("Show in pl").expect("Preview: Zadaj 6 obrażeń.");
    editor
        .console("stage dummy")
        .console("add hand bargain strike defend")
        .console("play bargain")
        .expect("Wybierz kartę");
    editor.click("Language of previews").click("Show in pseudo").expect("[Chóósé á çárd");
}

#[test]
fn a_sheet_shows_its_changes_first_and_is_one_undo() {
    let mut editor = Editor::new();
    let cost = |editor: &Editor| {
        editor.definition(DefinitionKind::Card, "strike").expect("a card").to_ron().contains("cost: 2")
    };
    editor.go("Export a Spreadsheet").click("Next").enter_path("cards.csv");
    editor.desk.write(
        "cards.csv",
        editor.desk.read("cards.csv").replace("strike,Strike,1", "strike,Strike,2") + "jab,Jab,0\n",
    );
    editor
        .go("Import a Spreadsheet")
        .enter_path("cards.csv")
        .expect("Strike: cost 1 → 2")
        .expect("Jab: a new card");
    assert!(!cost(&editor));
    editor.click("Import");
    assert!(cost(&editor));
    editor.key(CTRL, Key::Z);
    assert!(!cost(&editor) && editor.definition(DefinitionKind::Card, "jab").is_none());
}
