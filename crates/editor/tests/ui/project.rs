use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Preset;
use egui::Key;

use crate::driver::*;

fn text_of(editor: &Editor, kind: DefinitionKind, id: &str) -> String {
    editor.definition(kind, id).expect("a definition").to_ron()
}

#[test]
fn projects_are_made_opened_and_remembered() {
    let mut editor = Editor::new();
    editor.go("New Project").click("Next").enter_path("second").expect("second");
    editor.click("File").click("Open Recent");
    let first = Desk::path("game");
    let second = Desk::path("second");
    editor.click(&*first.to_string_lossy());
    assert_eq!(editor.app().workspace().home().folder(), Some(&*first));
    assert_eq!(
        editor.key(CTRL, Key::O).enter_path("second").app().workspace().home().folder(),
        Some(&*second)
    );
    editor.key(CTRL, Key::O).enter_path("").expect("is not a project");
}

#[test]
fn every_kind_of_definition_is_created_duplicated_renamed_and_deleted() {
    let mut editor = Editor::new();
    editor.click("Search project").write("zzz");
    for &kind in DefinitionKind::ALL.iter().filter(|&&kind| kind != DefinitionKind::Catalogue) {
        editor.click("New").click(&*format!("New {kind:?}")).enter("Zzz");
        editor.right_click("Open Zzz").click("Duplicate").key(PLAIN, Key::F2).enter("Zzz Two");
        assert!(
            editor.definition(kind, "zzz").is_some() && editor.definition(kind, "zzz_two").is_some(),
            "{kind}"
        );
        for name in ["Open Zzz Two", "Open Zzz"] {
            editor.right_click(name).click("Delete");
            if editor.shows("Delete Anyway") {
                editor.click("Delete Anyway");
            }
        }
        assert!(editor.definition(kind, "zzz").is_none() && !editor.shows("Zzz tab"), "{kind}");
    }
}

#[test]
fn references_follow_a_rename_and_one_undo_takes_it_all_back() {
    let mut editor = Editor::new();
    editor.go("Vulnerable").key(SHIFT, Key::F12).click("Crack: Apply Status");
    assert_eq!(editor.app().focused_id(), Some("crack"));
    editor.click("Vulnerable tab").key(PLAIN, Key::F2).enter("Exposed").expect("No problems");
    assert!(text_of(&editor, DefinitionKind::Card, "crack").contains(r#""status": "exposed""#));
    assert!(!editor.key(CTRL, Key::Z).app().workspace().has_unsaved());
}

#[test]
fn forms_edit_each_kind_and_the_preview_follows() {
    let mut editor = Editor::new();
    editor
        .key(CTRL, Key::N)
        .click("Attack")
        .fill("New name", "Удар")
        .fill("Cost", "2")
        .fill("Base damage", "11");
    editor.expect("Preview: Deal 11 damage.");
    assert!(text_of(&editor, DefinitionKind::Card, "удар").contains("cost: 2"));
    editor.go("Crack").hover("Preview: Deal 8 damage. Apply 2 Vulnerable.").frames(30).expect("50%");

    editor.go("Thorns").click("Decays").click("Turn end").click("Debuff");
    assert!(
        text_of(&editor, DefinitionKind::Status, "thorns").contains("debuff: true,\n    decays: TurnEnd")
    );
    editor.go("Mite").fill("HP", "12");
    assert!(text_of(&editor, DefinitionKind::Unit, "mite").contains("hp: 12"));
    editor.go("Lone Zealot").click("Add to Enemies").enter("mite");
    assert!(text_of(&editor, DefinitionKind::Encounter, "lone_zealot").contains(r#"["zealot", "mite"]"#));
    editor
        .click("New")
        .click("New Rules")
        .enter("House")
        .click("Add to Zones")
        .fill("Name of zone1", "shelf");
    assert!(text_of(&editor, DefinitionKind::Rules, "house").contains("\"shelf\""));
    editor.go("Project Settings").scroll_to("Deaths").click("Deaths").click("After the effect");
    assert!(editor.app().workspace().settings().to_ron().contains("AfterEffect"));
}

#[test]
fn a_picture_from_elsewhere_is_copied_into_the_project() {
    let mut editor = Editor::new();
    editor.desk.write("sun.png", cardwave_assets::ICON_PNG);
    editor.go("Strike").scroll_to("Choose a picture").click("Choose a picture").enter_path("sun.png");
    assert!(
        editor.desk.has("game/art/sun.png")
            && text_of(&editor, DefinitionKind::Card, "strike").contains("art/sun.png")
    );
}

#[test]
fn the_card_table_sorts_and_edits_in_place() {
    let mut editor = Editor::new();
    editor.click("Table tab").click("Sort by Cost").click("Sort by Cost");
    assert!(editor.rect("Grudge cost").top() < editor.rect("Crack cost").top());
    editor.fill("Grudge cost", "5").fill("Grudge damage", "21");
    let grudge = text_of(&editor, DefinitionKind::Card, "grudge");
    assert!(grudge.contains("cost: 5") && grudge.contains("base: 21"), "{grudge}");
}

#[test]
fn themes_scale_and_the_sheet_of_shortcuts_are_a_key_away() {
    let mut editor = Editor::new();
    assert_eq!(editor.go("dark and light").harness.ctx.theme(), egui::Theme::Light);
    assert_eq!(editor.key(CTRL, Key::Equals).harness.ctx.zoom_factor(), 1.1);
    editor.key(PLAIN, Key::F1).expect("Ctrl+Shift+Z");
}

#[test]
fn a_docked_panel_is_where_it_was_left_in_the_next_run() {
    #[derive(Default)]
    struct Kept(std::collections::BTreeMap<String, String>);

    impl eframe::Storage for Kept {
        fn get_string(&self, key: &str) -> Option<String> {
            self.0.get(key).cloned()
        }
        fn set_string(&mut self, key: &str, value: String) {
            self.0.insert(key.to_owned(), value);
        }
        fn remove_string(&mut self, key: &str) {
            self.0.remove(key);
        }
        fn flush(&mut self) {}
    }

    let mut editor = Editor::new();
    let mut kept = Kept::default();
    let docked = editor.drag("Log tab", "Inspector tab").rect("Log tab");
    assert_eq!(docked.top(), editor.rect("Inspector tab").top());
    eframe::App::save(editor.harness.state_mut(), &mut kept);
    let platform = cardwave_workbench::platform::Platform::in_memory(editor.desk.0.clone());
    let launch = cardwave_editor::Launch::plain(platform);
    *editor.harness.state_mut() = cardwave_editor::App::new(&editor.harness.ctx, Some(&kept), launch);
    assert_eq!(editor.settle().rect("Log tab"), docked);
}

#[test]
fn an_idle_editor_does_not_repaint() {
    let mut editor = Editor::new();
    editor.go("Strike").fill("Cost", "2").click("Try This Card").click("Card strike").frames(150);
    assert!(
        editor
            .harness
            .output()
            .viewport_output
            .values()
            .all(|it| it.repaint_delay == std::time::Duration::MAX)
    );
}

#[test]
fn the_editor_goes_on_behind_the_desktops_file_dialog() {
    let requests = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
    let answer = std::rc::Rc::new(std::cell::Cell::new(None));
    let seen = requests.clone();
    let given = answer.clone();
    let mut editor = Editor::with_dialog(std::rc::Rc::new(move |request| {
        seen.borrow_mut().push(request.wanted);
        let given = given.clone();
        Box::pin(std::future::poll_fn(move |_| {
            given.take().map_or(std::task::Poll::Pending, std::task::Poll::Ready)
        }))
    }));
    editor.key(CTRL, Key::E).frames(10).expect("Choose in the window");
    answer.set(Some(Some(Desk::path("cards.ron"))));
    assert!(editor.settle().expect("Wrote").desk.has("cards.ron"));

    editor.key(CTRL, Key::E).expect("Choose in the window");
    answer.set(Some(None));
    assert!(!editor.settle().shows("Choose in the window"));
    assert_eq!(requests.borrow()[1], cardwave_editor::Wanted::NewName("cards.ron".to_owned()));

    editor.key(CTRL, Key::E).click("Type a Path Instead").enter_path("typed.ron");
    assert!(editor.desk.has("typed.ron"));
}

#[test]
fn a_preset_is_picked_for_a_new_project_and_changed_later() {
    let preset_of = |editor: &Editor| Preset::of(&editor.app().workspace().settings());
    let mut editor = Editor::new();
    editor.go("New Project").click("Stack duel").click("Next").enter_path("second");
    assert_eq!(preset_of(&editor), Some(Preset::StackDuel));
    editor.go("Project Settings").click("Preset").click("Board battler");
    assert_eq!(preset_of(&editor), Some(Preset::BoardBattler));
    editor.scroll_to("Wounds stay").expect("HP falls as much").click("Wounds stay");
    assert_eq!(preset_of(&editor), None);
}

#[test]
fn a_project_can_be_exported_on_each_save_and_errors_leave_the_last_bundle() {
    let mut editor = Editor::new();
    editor.go("Export on Each Save").enter_path("shipped").expect("Exports on save");
    editor.go("Strike").fill("Base damage", "41").key(CTRL, Key::S);
    assert!(editor.desk.read("shipped/cards.ron").contains("base: 41"));
    editor.fill("Base damage", "42");
    editor.desk.write("game/cards/broken.ron", "Card(");
    editor
        .send(egui::Event::WindowFocused(true))
        .frames(20)
        .key(CTRL, Key::S)
        .expect("keeps its last good cards");
    assert!(editor.desk.read("shipped/cards.ron").contains("base: 41"));
}
