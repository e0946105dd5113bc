//! Problems that take several files, or more than a marked line, to show.

use std::time::Duration;

use cardwave_battle::authoring::{Definition, Project};
use cardwave_battle::{Content, DefinitionKind};
use cardwave_runtime::{Code, Problem};
use cardwave_workbench::editing::{Body, Compiler, Workspace, templates};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Session, parse_line, run_scenario};

use crate::host::played;

/// Each problem, with the place of its definition. They must all be warnings.
fn warnings(definitions: &[String]) -> Vec<(Option<usize>, Problem)> {
    let read: Vec<_> =
        definitions.iter().map(|text| Definition::from_ron(text).expect("a definition")).collect();
    let (content, findings) = Content::compile(&Project::new(""), &read.iter().collect::<Vec<_>>());
    assert!(content.is_some(), "{findings:?}");
    findings.into_iter().map(|finding| (finding.definition, finding.problem)).collect()
}

fn codes(definitions: &[String]) -> Vec<(Option<usize>, Code)> {
    warnings(definitions).into_iter().map(|(place, problem)| (place, problem.code)).collect()
}

fn card(id: &str, fields: &str) -> String {
    format!("Card(format: 1, id: {id:?}, {fields} graph: ())")
}

fn status(id: &str) -> String {
    format!("Status(format: 1, id: {id:?}, graph: ())")
}

fn project_of(files: &[(&str, &str)]) -> (tempfile::TempDir, ProjectFiles) {
    let folder = tempfile::tempdir().expect("a folder");
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).expect("a file");
    }
    let project = ProjectFiles::open(native(), folder.path()).expect("a project");
    (folder, project)
}

#[test]
fn ids_that_windows_reserves_are_unportable() {
    for id in ["con", "AUX", "Nul", "prn", "com1", "lpt9", "com²", "con.x"] {
        assert_eq!(codes(&[card(id, "")]), [(Some(0), Code::Unportable)], "{id}");
    }
    for id in ["icon", "cone", "com", "com10", "com12", "x.con", "con_x"] {
        assert_eq!(codes(&[card(id, "")]), [], "{id}");
    }
}

#[test]
fn ids_of_a_kind_that_differ_only_in_case_are_unportable() {
    assert_eq!(codes(&[card("épée", ""), card("Épée", "")]), [(Some(1), Code::Unportable)]);
    assert_eq!(codes(&[card("burn", ""), status("Burn")]), []);
}

#[test]
fn art_paths_that_only_some_systems_take_are_unportable() {
    let with_art = |art: &str| [card("it", &format!("art: {art:?},"))];
    assert_eq!(warnings(&with_art(r"art\cards\it.png"))[0].1.mend, r#"write "art/cards/it.png""#);
    for art in [r"art\it.png", "aux/it.png", "art/con.png", "art/what?.png", "art./it.png"] {
        assert_eq!(codes(&with_art(art)), [(Some(0), Code::Unportable)], "{art}");
    }
    assert_eq!(codes(&with_art("./art/my icon.png")), []);
}

#[test]
fn a_former_id_that_leads_elsewhere_is_warned_of() {
    let was_bargain = |id| card(id, r#"former_ids: ["bargain"],"#);
    assert_eq!(codes(&[was_bargain("deal"), card("bargain", "")]), [(Some(0), Code::ReusedId)]);
    assert_eq!(codes(&[was_bargain("deal"), was_bargain("trade")]), [(Some(0), Code::ReusedId)]);
    let hero = r#"Unit(format: 1, id: "hero", former_ids: ["player"], graph: ())"#.to_owned();
    assert_eq!(codes(&[hero]), [(Some(0), Code::ReusedId)], "the built-in player has come back");
    assert_eq!(codes(&[was_bargain("deal"), status("bargain")]), []);
    assert_eq!(codes(&[was_bargain("bargain")]), [], "it was renamed back");
}

#[test]
fn a_new_unit_deals_what_its_intent_shows() {
    let Definition::Unit(mut unit) = templates(DefinitionKind::Unit)[0].instance("new", "New") else {
        panic!("not a unit");
    };
    unit.moves["attack"].hits = 3;
    let (content, findings) = Content::compile(&Project::new(""), &[&Definition::Unit(unit)]);
    assert_eq!(findings, []);
    let script = "battle new hp=50; expect intent enemy1 attack 6; end; expect player hp 32";
    played(content.unwrap(), script);
}

#[test]
fn a_file_with_a_misspelt_field_is_checked_but_never_played_or_rewritten() {
    let text = r#"Card(format: 1, id: "it", cots: 2, nmae: "It", max_upgrades: -1, graph: ())"#;
    let (_folder, project) = project_of(&[("project.ron", "Project(format: 1)"), ("it.ron", text)]);
    assert!(project.check().content.is_none());
    let workspace = Workspace::new(project);
    let (_, version) = workspace.documents().find(|(_, version)| version.path.ends_with("it.ron")).unwrap();
    assert!(matches!(version.body, Body::Broken { .. }));
    assert_eq!(version.body.text(), text);

    assert_eq!(errors_in_the_editor(&workspace), [Code::BadValue, Code::UnknownField, Code::UnknownField]);
}

fn errors_in_the_editor(workspace: &Workspace) -> Vec<Code> {
    let mut compiler = Compiler::default();
    compiler.poll(workspace, Duration::from_secs(600));
    assert!(compiler.latest.content.is_none());
    compiler.latest.problems.iter().map(|(_, problem)| problem.code).collect()
}

#[test]
fn a_misspelt_setting_neither_hides_problems_nor_causes_any() {
    let settings = r#"Project(format: 1, batle_variables: {"gold": 0}, guard: 0)"#;
    let user =
        r#"Card(format: 1, id: "it", graph: (nodes: {"gold": (kind: "get_var", set: {"name": "gold"})}))"#;
    let (_folder, project) = project_of(&[("project.ron", settings), ("it.ron", user)]);
    let found: Vec<_> = project.check().diagnostics.iter().map(|it| it.problem.code).collect();
    assert_eq!(found, [Code::UnknownField, Code::BadValue]);
    assert_eq!(errors_in_the_editor(&Workspace::new(project)), [Code::BadValue, Code::UnknownField]);
}

#[test]
fn a_scenario_is_told_that_decimals_take_a_point() {
    assert!(parse_line("tick 0,75").unwrap_err().to_string().contains("with a point"));
    let content = Content::from_bundle(
        r#"Bundle(format: 1, project: (format: 1, battle_variables: {"rate": 0.5}), definitions: [])"#,
    );
    let failure = run_scenario(&mut Session::new(content.unwrap()), "stage dummy\nvar rate 0,75", |_, _| {});
    assert!(failure.unwrap_err().error.to_string().contains("decimals take a point"));
}

#[test]
fn each_of_many_unknown_names_gets_its_own_suggestion() {
    let maker = |number: usize| {
        let text = format!(
            r#"Card(format: 1, id: "card_{number}", graph: (
                nodes: {{"make": (kind: "create_cards", set: {{"cards": ["crad_{number}"]}})}},
            ))"#
        );
        Definition::from_ron(&text).expect("a definition")
    };
    let cards: Vec<_> = (0..300).map(maker).collect();
    let (_, findings) = Content::compile(&Project::new(""), &cards.iter().collect::<Vec<_>>());
    let advice: Vec<_> = findings.into_iter().map(|finding| finding.problem.mend).collect();
    let expected: Vec<_> = (0..300).map(|number| format!(r#"did you mean "card_{number}"?"#)).collect();
    assert_eq!(advice, expected);
}
