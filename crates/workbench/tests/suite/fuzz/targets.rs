//! Each kind of text that the product reads. What is accepted is also played.

use std::path::Path;

use cardwave_battle::authoring::{Bundle, Definition, Project};
use cardwave_battle::{Battle, Content, Dice};
use cardwave_workbench::import::{Options, translate};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, bundle_text};
use cardwave_workbench::scenario::SaveFolder;
use cardwave_workbench::scenario::{Session, Slicing, parse_line, run_scenario};

use super::fuzz;
use super::parsers::{self, exercise};
use crate::scenarios::projects;
use crate::{in_repository, playable};

fn try_out(content: Option<Content>, card: Option<&str>, dice: &mut Dice) -> bool {
    content.inspect(|content| parsers::try_out(content, card, dice)).is_some()
}

/// Each file is an input that once made a parser panic or hang, in a folder named after that parser.
#[test]
fn what_the_guided_fuzzer_found() {
    let mut count = 0;
    for file in walkdir::WalkDir::new(in_repository("crates/workbench/tests/found")).min_depth(2) {
        let file = file.unwrap().into_path();
        let folder = file.parent().unwrap();
        let (_, parser) = parsers::PARSERS.iter().find(|(name, _)| folder.ends_with(name)).unwrap();
        println!("{}", file.display());
        parser(&std::fs::read(&file).unwrap());
        count += 1;
    }
    assert!(count > 0);
}

fn scenario_texts(project: &ProjectFiles) -> impl Iterator<Item = String> {
    project
        .scenarios
        .iter()
        .map(|path| native().store.read_text(&project.full_path(path)).expect("a scenario"))
}

fn all_scenarios() -> Vec<(Content, String)> {
    let of_project = |project: &ProjectFiles| {
        let content = playable(project);
        scenario_texts(project).map(move |text| (content.clone(), text)).collect::<Vec<_>>()
    };
    // Those that run away on purpose are slow.
    projects().iter().flat_map(of_project).filter(|(_, text)| !text.contains("expect faults")).collect()
}

fn session_in(folder: &Path, content: &Content) -> Session {
    let mut session = Session::new(content.clone());
    session.slicing = Slicing::Whole;
    session.saves = SaveFolder::new(&native().store, folder).fenced(folder);
    session
}

#[test]
fn scenarios() {
    fuzz("scenario", 1_500, &all_scenarios(), |content, text, _| {
        let folder = tempfile::tempdir().unwrap();
        for command in text.lines().filter_map(|line| parse_line(line).ok()?) {
            _ = parse_line(&command.to_string());
        }
        run_scenario(&mut session_in(folder.path(), content), text, |_, _| {}).is_ok()
    });
}

#[test]
fn snapshots() {
    let folder = tempfile::tempdir().unwrap();
    let mut corpus = Vec::new();
    for (content, text) in all_scenarios() {
        let mut session = session_in(folder.path(), &content);
        for command in text.lines().filter_map(|line| parse_line(line).ok()?).take(40) {
            _ = session.begin(&command);
            for step in 0..50 {
                if !session.step() {
                    break;
                }
                corpus.extend(
                    session.battle().filter(|_| step % 3 == 0).map(|it| (content.clone(), it.save())),
                );
            }
        }
    }
    fuzz("save", 5_000, &corpus, |content, text, dice| {
        Battle::load(content, text).map(|battle| exercise(battle, dice)).is_ok()
    });
}

#[test]
fn graphs() {
    let projects: Vec<_> = projects().into_iter().filter(|project| project.definitions.len() < 130).collect();
    let files =
        projects.iter().flat_map(|project| project.definitions.iter().map(move |file| (project, file)));
    let corpus: Vec<_> =
        files.map(|(project, file)| ((project, &file.path), file.text.to_string())).collect();
    fuzz("graph", 800, &corpus, |&(project, path), text, dice| {
        let mut project = project.clone();
        let read = Definition::from_ron(text);
        let Some(id) = read.as_ref().ok().map(|it| it.id().to_owned()) else { return false };
        let file = project.definitions.iter_mut().find(|file| file.path == *path).unwrap();
        file.text = text.into();
        file.read = read;
        let written = file.read.as_ref().unwrap().to_ron();
        assert_eq!(Definition::from_ron(&written).unwrap().to_ron(), written);
        let verdict = project.check();
        for found in verdict.diagnostics.iter() {
            _ = found.render(false);
        }
        try_out(verdict.content, Some(&id), dice)
    });
}

#[test]
fn bundles() {
    let both_ways = |project: &ProjectFiles| {
        let ron = bundle_text(project.settings.read.as_ref().unwrap(), &project.readable());
        [((), Bundle::from_text(&ron).unwrap().to_json()), ((), ron)]
    };
    let corpus: Vec<_> =
        projects().iter().filter(|it| it.definitions.len() < 20).flat_map(both_ways).collect();
    fuzz("bundle", 800, &corpus, |(), text, dice| try_out(Content::from_bundle(text).ok(), None, dice));
}

#[test]
fn formulas() {
    let corpus = [
        "2 * block + 3 - -hp / 4 % 5",
        "max(0, min(10, abs(hp - 7))) * 1.5",
        "hp > 3 and not (block == 0 or hp <= 1) ? floor(hp / 3) : ceil(block * 0.25)",
        "round(rem(hp, 3) / (block - 2)) != 9223372036854775807 * 2 ? 1 : 0",
    ];
    fuzz("formula", 1_500, &corpus.map(|it| ((), it.to_owned())), |(), text, dice| {
        let card = format!(
            r#"Card(format: 1, id: "sum", text: "{{n}}", numbers: {{"n": (base: 3, formula: {text:?})}},
                own_variables: {{"hp": 5, "block": 2}}, graph: (
                nodes: {{"play": (kind: "on_play"), "n": (kind: "number", set: {{"name": "n"}}), "guard": (kind: "gain_block")}},
                wires: [("play.out", "guard.in"), ("n.value", "guard.amount")],
            ))"#
        );
        let bundle = format!("Bundle(format: 1, project: (format: 1), definitions: [{}])", card);
        try_out(Content::from_bundle(&bundle).ok(), None, dice)
    });
}

#[test]
fn card_actions() {
    let files = walkdir::WalkDir::new(in_repository("crates/workbench/tests/imports")).sort_by_file_name();
    let sources = files
        .into_iter()
        .flatten()
        .filter(|it| it.path().extension().is_some_and(|it| it == "json" || it == "txt"));
    let corpus: Vec<_> = sources
        .map(|it| {
            (it.file_name().to_string_lossy().into_owned(), native().store.read_text(it.path()).unwrap())
        })
        .collect();
    fuzz("actions", 300, &corpus, |name, text, dice| {
        let project = Project::new("imported");
        let Ok(imported) = translate(&*native().tasks, name, text, &Options::default(), &project, None)
        else {
            return false;
        };
        let content = Content::compile(&project, &imported.definitions.iter().collect::<Vec<_>>()).0;
        try_out(content, None, dice)
    });
}
