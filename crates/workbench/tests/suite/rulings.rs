//! Each disputed rule, on and off.
//!
//! A folder of `tests/rulings` is named for a setting, and holds scenarios for the project `duel_rules`, or for
//! `deck_builder` if it is of that preset. A line that begins with `on:` or `off:` counts only with that setting on, or only with it off.

use std::collections::BTreeSet;

use cardwave_battle::Content;
use cardwave_battle::authoring::{DeathOrder, Deaths, Preset, Project, Ruling};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, write_new};
use cardwave_workbench::scenario::{Session, Slicing, run_scenario};

use crate::in_repository;

pub fn duel_rules() -> ProjectFiles {
    ProjectFiles::open(native(), &in_repository("crates/workbench/tests/projects/duel_rules"))
        .expect("a project")
}

pub fn changed(files: &ProjectFiles, change: impl FnOnce(&mut Project)) -> Content {
    let mut project = Project::clone(files.settings.read.as_ref().expect("settings"));
    change(&mut project);
    Content::compile(&project, &files.readable()).0.expect("content")
}

fn turn_on(project: &mut Project, setting: &str) {
    if let Some(&ruling) = Ruling::ALL.iter().find(|it| format!("{it:?}") == setting) {
        project.rulings.insert(ruling);
    } else if let Some(&order) = DeathOrder::ALL.iter().find(|it| format!("{it:?}") == setting) {
        project.death_order = order;
    } else {
        assert_eq!(setting, "AtOnce");
        project.deaths = Deaths::AtOnce;
    }
}

fn lines_for(text: &str, state: &str) -> String {
    let line = |line| match str::split_once(line, ": ") {
        Some((prefix @ ("on" | "off"), rest)) => {
            if prefix == state {
                rest
            } else {
                ""
            }
        }
        _ => line,
    };
    Vec::from_iter(text.lines().map(line)).join("\n")
}

#[test]
fn each_setting_changes_what_it_says_and_only_when_on() {
    let deck_builder = crate::campaigns::deck_builder();
    let duel_rules = duel_rules();
    let mut preset = Project::new("");
    Preset::DeckBuilder.apply(&mut preset);
    let entries =
        |folder: std::path::PathBuf| folder.read_dir().expect("a folder").flatten().map(|entry| entry.path());

    let mut failures = Vec::new();
    let mut tested = BTreeSet::new();
    for folder in entries(in_repository("crates/workbench/tests/rulings")) {
        let setting = folder.file_name().unwrap().to_string_lossy().into_owned();
        let is_of_preset = preset.rulings.iter().any(|ruling| format!("{ruling:?}") == setting);
        let files = if is_of_preset { &deck_builder } else { &duel_rules };
        let needed = |project: &mut Project| {
            if setting == "DrawnCardsStayTheSame" {
                project.rulings.insert(Ruling::NewObjects);
            }
        };
        let off = changed(files, needed);
        let on = changed(files, |project| {
            needed(project);
            turn_on(project, &setting);
        });
        for path in entries(folder) {
            let text = std::fs::read_to_string(&path).unwrap();
            for (state, content) in [("on", &on), ("off", &off)] {
                for slicing in [Slicing::Whole, Slicing::StepByStep, Slicing::Reloading] {
                    let mut session = Session::new(content.clone());
                    session.slicing = slicing;
                    if let Err(failure) = run_scenario(&mut session, &lines_for(&text, state), |_, _| {}) {
                        failures.push(format!(
                            "{}:{} {state}, {slicing:?}: {}",
                            path.display(),
                            failure.line,
                            failure.error
                        ));
                    }
                }
            }
        }
        tested.insert(setting);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    // No scenario reads a card's number, so that one is among the tests of secrets.
    for ruling in Ruling::ALL.iter().filter(|&&ruling| ruling != Ruling::SecretNumbers) {
        assert!(tested.contains(&format!("{ruling:?}")), "{ruling:?}");
    }
}

#[test]
fn no_mechanic_takes_more_than_twelve_nodes() {
    let files = duel_rules();
    let mechanics =
        Vec::from_iter(files.definitions.iter().filter(|file| file.path.starts_with("mechanics")));
    assert!(mechanics.len() > 20);
    for file in mechanics {
        assert!(file.read.as_ref().unwrap().graph().nodes.len() <= 12, "{}", file.path.display());
    }
}

#[test]
fn a_new_project_has_its_preset_and_no_problem() {
    for &preset in Preset::ALL {
        let folder = tempfile::tempdir().unwrap();
        write_new(&*native().store, folder.path(), preset).unwrap();
        let files = ProjectFiles::open(native(), folder.path()).unwrap();
        assert_eq!(Preset::of(files.settings.read.as_ref().unwrap()), Some(preset));
        assert_eq!(files.check().diagnostics.len(), 0, "{preset:?}");
    }
}

#[test]
fn the_manual_explains_every_setting() {
    let pages = ["docs/duels.md", "docs/campaigns.md"];
    let manual = pages.map(|page| std::fs::read_to_string(in_repository(page)).unwrap()).concat();
    let rulings = Ruling::ALL.iter().map(|it| format!("`{it:?}`"));
    for name in rulings.chain(DeathOrder::ALL.iter().map(|it| format!("`{it:?}`"))) {
        assert!(manual.contains(&name), "{name}");
    }
}

#[test]
fn what_a_triggered_attack_sets_off_comes_before_its_blow() {
    let content = changed(&duel_rules(), |project| Preset::BlockAndCounter.apply(project));
    let scenario = "stage leader\nsummon player eager_raider\nadd hand both_shores\nplay both_shores\n\
                    expect log side 1, side 1, side 2, rests, hits";
    run_scenario(&mut Session::new(content), scenario, |_, _| {}).unwrap();
}
