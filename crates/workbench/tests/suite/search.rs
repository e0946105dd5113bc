//! Finding and replacing, unfinished definitions, tables and new results.

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Definition;
use cardwave_runtime::Code;
use cardwave_workbench::editing::{Query, Workspace, templates};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Session, accept, run_scenario};
use cardwave_workbench::words::compile;

fn starter() -> Workspace {
    Workspace::new(ProjectFiles::starter(native()))
}

fn found(workspace: &Workspace, typed: &str) -> String {
    let hits = Query::new(workspace, typed).map(|query| workspace.search(&query));
    let hit = |hit: &cardwave_workbench::editing::Usage| {
        format!("{} › {}", workspace.definition(hit.document).expect("a hit").id(), hit.place)
    };
    hits.map_or_else(|error| error.to_string(), |hits| Vec::from_iter(hits.iter().map(hit)).join("; "))
}

#[test]
fn each_sort_of_term_finds_its_own() {
    let workspace = starter();
    for (typed, wanted, unwanted) in [
        ("node:draw", "quick_jab › Draw", "strike"),
        ("node:\"Gain Block\" kind:relic", "iron_bell › Gain Block", "defend"),
        ("status:Vulnerable", "crack › Apply Status: status vulnerable", "strike"),
        ("tag:attack node:draw", "quick_jab", "trance"),
        ("node:gain_block value:8", "iron_bell › Gain Block: amount 8", "crack"),
        ("node:gain_status value:1", "mite_swarm › Gain Status: stacks 1", "stoke"),
        ("value:8.0", "crack › damage 8", "strike"),
        ("text: \"ALL enemies\"", "harvest › text:", "strike"),
        ("card:crack", "player › deck", "strike"),
        ("field:rarity=common", "stoke › card", "strike"),
        ("node:drow", "there is no node \"drow\"; did you mean \"draw\"?", "›"),
        ("colour:red", "there is no way to search by \"colour\"", "›"),
    ] {
        let hits = found(&workspace, typed);
        assert!(hits.contains(wanted) && !hits.contains(unwanted), "{typed}: {hits}");
    }
}

#[test]
fn replacing_is_one_undo_and_refuses_what_would_lose_something() {
    let mut workspace = starter();
    let replace = |workspace: &mut Workspace, typed, new| {
        let query = Query::new(workspace, typed).expect("a query");
        workspace.replace_found(&query, new).map_err(|error| error.to_string())
    };
    assert!(replace(&mut workspace, "status:vulnerable", "Frail").unwrap() > 1);
    assert_eq!(found(&workspace, "status:vulnerable"), "");
    assert!(found(&workspace, "status:frail").contains("crack › text"));
    workspace.undo();
    assert!(!workspace.has_unsaved());

    replace(&mut workspace, "kind:card text:damage", "harm").unwrap();
    assert!(found(&workspace, "text:harm").contains("strike › text: Deal {damage} harm."));
    workspace.undo();
    let strike = workspace.find(DefinitionKind::Card, "strike").unwrap();
    let mut plural = Definition::clone(workspace.definition(strike).unwrap());
    *plural.words_mut().1 = "One {damage, plural, one {# one} other {#}}".to_owned();
    workspace.set_definition("Edit", None, strike, plural);
    replace(&mut workspace, "text:one", "two").unwrap();
    assert_eq!(workspace.definition(strike).unwrap().text(), "Two {damage, plural, one {# two} other {#}}");
    workspace.undo();
    workspace.undo();
    assert!(replace(&mut workspace, "status:weak", "wek").unwrap_err().contains("did you mean"));
    assert!(replace(&mut workspace, "value:8", "many").unwrap_err().contains("cannot stand where"));
    assert!(
        replace(&mut workspace, "card:crack", "strike")
            .unwrap_err()
            .contains("has an entry for strike already")
    );
    assert!(!workspace.has_unsaved());
}

#[test]
fn what_is_unfinished_stays_out_and_holds_nothing_up() {
    let files = ProjectFiles::starter(native());
    let read = |text| Definition::from_ron(text).unwrap();
    let broken = read(
        r#"Card(format: 1, id: "half", unfinished: true, graph: (nodes: {"play": (kind: "on_play"), "x": (kind: "apply_status")}, wires: [("play.out", "x.in")]))"#,
    );
    let sound = read(r#"Card(format: 1, id: "nearly", unfinished: true, graph: ())"#);
    let noted = read(r#"Card(format: 1, id: "noted", notes: "Too strong?", graph: ())"#);
    let all = [vec![&broken, &sound, &noted], files.readable()].concat();
    let settings = files.settings.read.as_ref().unwrap();
    let compiled = compile(settings, &all, &[]);
    assert_eq!(
        Vec::from_iter(compiled.findings.iter().map(|it| (it.definition, it.problem.code))),
        [(Some(0), Code::Unfinished)]
    );
    let shipped = compiled.content.unwrap().bundle().to_ron();
    assert!(
        shipped.contains("noted")
            && ["\"half\"", "\"nearly\"", "Too strong"].iter().all(|it| !shipped.contains(it))
    );
    let tried = compiled.trial.unwrap().bundle().to_ron();
    assert!(tried.contains("\"nearly\"") && !tried.contains("\"half\""));

    let user = read(r#"Encounter(format: 1, id: "user", enemies: ["dummy"], deck: {"nearly": 1})"#);
    let compiled = compile(settings, &[all, vec![&user]].concat(), &[]);
    assert!(
        compiled.content.is_none()
            && compiled.findings.iter().any(|it| it.problem.mend.contains("marked as unfinished"))
    );
}

#[test]
fn every_template_plays_at_once_and_its_text_agrees() {
    let files = ProjectFiles::starter(native());
    for (kind, script) in [
        (DefinitionKind::Card, "battle dummy\nadd hand new"),
        (DefinitionKind::Status, "battle brute\nstatus player new 2\nend\nend"),
        (DefinitionKind::Relic, "battle brute\ngain new\nend"),
        (DefinitionKind::Potion, "battle brute\ngain new\nuse new"),
        (DefinitionKind::Unit, "battle new\nend\nend\nend"),
    ] {
        for template in templates(kind) {
            let new = template.instance("new", "New");
            let compiled =
                compile(files.settings.read.as_ref().unwrap(), &[vec![&new], files.readable()].concat(), &[]);
            assert_eq!(compiled.findings, [], "{}", template.title());
            // A counter has to wait for something to answer.
            let is_played = kind == DefinitionKind::Card && template.title() != "Duel: a counter";
            let script = format!("{script}\n{}", if is_played { "play new" } else { "" });
            let outcome = run_scenario(&mut Session::new(compiled.content.unwrap()), &script, |_, _| {});
            assert!(outcome.is_ok(), "{}: {outcome:?}", template.title());
        }
    }
}

#[test]
fn accepting_changes_figures_alone_and_stops_at_any_other_failure() {
    let content = crate::playable(&ProjectFiles::starter(native()));
    let scenario = |[hp, text, late]: [i32; 3]| {
        format!(
            "\u{feff}stage dummy\r\nadd hand strike strike\r\nexpect text strike Deal {text} damage.\r\nplay strike\r\n  expect  enemy1 hp {hp}   # was 91\r\n\
            expect outcome win\r\nexpect enemy1 hp {late}"
        )
    };
    let accepted = accept(&mut Session::new(content), &scenario([91, 9, 1]));
    assert_eq!(accepted.text, scenario([94, 6, 1]));
    assert_eq!(accepted.results[1].to_string(), "enemy1 hp: 91 → 94");
}

#[test]
fn accepting_never_changes_which_card_is_meant() {
    let content = crate::playable(&ProjectFiles::starter(native()));
    let scenario =
        |cost| format!("stage dummy\nadd hand crack crack\nset crack@2 cost 1\nexpect crack@2 cost {cost}\n");
    assert_eq!(accept(&mut Session::new(content), &scenario(2)).text, scenario(1));
}

#[test]
fn copied_cells_keep_their_empty_rows() {
    let cells =
        cardwave_workbench::grid::copied_cells("A\r\n\r\nSay \"hi\"\r\n\"two\r\nlines\"\r\n").unwrap();
    assert_eq!(cells, [["A"], [""], ["Say \"hi\""], ["two\nlines"]]);
}
