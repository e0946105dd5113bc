//! Every scenario of the samples and of `tests/projects`, however its waves are sliced.

use cardwave_battle::Content;
use cardwave_battle::authoring::Bundle;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, bundle_text};
use cardwave_workbench::scenario::SaveFolder;
use cardwave_workbench::scenario::{Session, Slicing, run_scenario};

use crate::{in_repository, playable};

pub fn projects() -> Vec<ProjectFiles> {
    let inside =
        |folder| in_repository(folder).read_dir().expect("a folder").flatten().map(|entry| entry.path());
    let folders = inside("graphs")
        .chain(inside("crates/workbench/tests/projects"))
        .filter(|path| path.join("project.ron").exists());
    folders.map(|folder| ProjectFiles::open(native(), &folder).expect("a project")).collect()
}

fn all_pass(slicing: Slicing, content_of: fn(&ProjectFiles) -> Content) {
    let mut failures = Vec::new();
    let mut count = 0;
    for project in projects() {
        let content = content_of(&project);
        for path in project.scenarios.iter().map(|path| project.full_path(path)) {
            let mut session = Session::new(content.clone());
            let saves = tempfile::tempdir().expect("a folder");
            session.slicing = slicing;
            session.saves = SaveFolder::new(&native().store, saves.path());
            count += 1;
            if let Err(failure) =
                run_scenario(&mut session, &native().store.read_text(&path).expect("a scenario"), |_, _| {})
            {
                failures.push(format!("{}:{}: {}", path.display(), failure.line, failure.error));
            }
        }
    }
    assert!(count > 100 && failures.is_empty(), "of {count} scenarios:\n{}", failures.join("\n"));
}

#[test]
fn pass_when_run_whole() {
    all_pass(Slicing::Whole, playable);
}

#[test]
fn pass_with_a_fuel_of_one() {
    all_pass(Slicing::StepByStep, playable);
}

#[test]
fn pass_with_a_reload_after_every_step() {
    all_pass(Slicing::Reloading, playable);
}

#[test]
fn pass_from_an_exported_bundle() {
    all_pass(Slicing::Whole, |project| Content::from_bundle(&playable(project).bundle().to_ron()).unwrap());
}

#[test]
fn a_bundle_is_the_same_as_json() {
    for project in projects() {
        let bundle =
            Bundle::from_text(&bundle_text(project.settings.read.as_ref().unwrap(), &project.readable()))
                .unwrap();
        assert_eq!(Bundle::from_text(&bundle.to_json()).unwrap().to_ron(), bundle.to_ron());
    }
}

#[test]
fn samples_are_tidy_laid_out_and_commented() {
    for project in projects()
        .into_iter()
        .filter(|project| !project.full_path("".as_ref()).to_string_lossy().contains("tests"))
    {
        assert_eq!(project.check().diagnostics.len(), 0);
        for file in &project.definitions {
            let definition = file.read.as_ref().unwrap();
            let path = file.path.display();
            let graph = definition.graph();
            assert_eq!(definition.to_ron(), *file.text, "{path}");
            assert_eq!(graph.layout.positions.len(), graph.nodes.len(), "{path}");
            assert!(graph.nodes.is_empty() || !graph.layout.comments.is_empty(), "{path}");
        }
    }
}

#[test]
fn the_starter_cards_use_every_flow_node() {
    let starter = ProjectFiles::starter(native());
    let cards =
        starter.readable().into_iter().filter(|it| it.kind() == cardwave_battle::DefinitionKind::Card);
    let kinds: Vec<_> =
        cards.flat_map(|card| card.graph().nodes.values()).map(|node| node.kind.as_str()).collect();
    for kind in [
        "sequence",
        "branch",
        "switch",
        "gate",
        "loop",
        "foreach",
        "while",
        "wait",
        "delayed_trigger",
        "choice",
    ] {
        assert!(kinds.contains(&kind), "{kind}");
    }
}
