//! Files as each released format wrote them. They are never edited, and every later version must open them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cardwave_battle::Content;
use cardwave_workbench::debugger::History;
use cardwave_workbench::editing::{MomentLink, Workspace};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{LanguageUpdate, ProjectFiles};
use cardwave_workbench::scenario::SaveFolder;
use cardwave_workbench::scenario::{Session, run_scenario};
use cardwave_workbench::sheets::SheetPlan;

use crate::{in_repository, playable};

fn releases() -> Vec<PathBuf> {
    let folders = in_repository("crates/workbench/tests/frozen").read_dir().expect("a folder");
    let releases: Vec<_> = folders.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

/// The recordings load the saves, and play on from them.
#[test]
fn projects_and_bundles_play_their_recordings_and_continue_their_saves() {
    let duels = releases().into_iter().map(|release| release.join("duel")).filter(|duel| duel.is_dir());
    for release in
        releases().into_iter().flat_map(|release| [release.join("own-world"), release]).chain(duels)
    {
        let project = ProjectFiles::open(native(), &release.join("project")).unwrap();
        assert!(!project.scenarios.is_empty());
        for source in ["project", "bundle.ron", "bundle.json"] {
            let files = ProjectFiles::open(native(), &release.join(source)).unwrap();
            let content = playable(&files);
            for path in project.scenarios.iter().map(|path| project.full_path(path)) {
                let text = native().store.read_text(&path).unwrap();
                let saves = SaveFolder::beside(&native().store, &path);
                let mut session = Session::new(content.clone());
                session.saves = saves.clone();
                let failure = run_scenario(&mut session, &text, |_, _| {}).err();
                let failure = failure
                    .or(History::open(content.clone(), saves, &text).err().map(|it| it.failure.into()));
                assert!(failure.is_none(), "{source}, {}: {failure:?}", path.display());
            }
        }
    }
}

fn in_1_1(path: &str) -> PathBuf {
    in_repository("crates/workbench/tests/frozen/format-1.1").join(path)
}

fn opened(path: &str) -> ProjectFiles {
    ProjectFiles::open(native(), &in_1_1(path)).expect("a project")
}

fn passes(content: Content, scenario: &str) {
    let mut session = Session::new(content);
    session.saves = SaveFolder::new(&native().store, &in_1_1("duel/project/scenarios/saves"));
    let failure = run_scenario(&mut session, scenario, |_, _| {}).err();
    assert!(failure.is_none(), "{failure:?}");
}

#[test]
fn a_patch_finishes_a_saved_card_as_it_was_and_plays_the_next_as_it_is() {
    let patched = playable(&opened("duel/patched.ron"));
    passes(patched.clone(), "load broadside.save\nchoose dead_calm\nexpect enemy1 hp 15");
    passes(
        patched,
        "stage leader\nset player energy 9\nadd hand broadside\nplay broadside\nexpect enemy1 hp 11",
    );
}

#[test]
fn a_link_and_a_zip_open() {
    let link = MomentLink::parse(&native().store.read_text(&in_1_1("moment.link")).unwrap()).unwrap();
    let mut history = link.open(native()).unwrap().history;
    let hp = |history: &History| {
        let battle = history.battle().unwrap();
        battle.units().find(|unit| unit.entity() == battle.player()).unwrap().hp()
    };
    assert_eq!(hp(&history), 80);
    while history.forward() {}
    assert_eq!(hp(&history), 74);

    let zipped = opened("project.zip");
    assert!(zipped.check().diagnostics.iter().all(|found| !found.problem.is_error()));
    passes(playable(&zipped), "stage brute\nadd hand double_cut\nplay double_cut\nexpect enemy1 hp 73");
}

#[test]
fn sheets_and_translations_read_as_they_were_written() {
    for source in ["project", "bundle.ron", "bundle.json"] {
        passes(
            playable(&opened(source)),
            "language pl\nstage brute\nadd hand strike\nexpect text strike Zadaj 6 obrażeń.",
        );
    }
    let workspace = Workspace::new(opened("project"));
    for sheet in ["cards.csv", "cards.xlsx"] {
        let plan = SheetPlan::read(&workspace, &in_1_1(sheet), None).unwrap();
        assert!(plan.changes.is_empty() && plan.unread.is_empty(), "{plan:?}");
    }
    let files = opened("project");
    let project = (files.settings.read.as_ref().unwrap(), &files.readable()[..]);
    let mut update = LanguageUpdate::new(&*native().store, &in_1_1("project"), project, "pl").unwrap();
    let before = format!("{:?}", update.progress());
    update.take_sheet(&in_1_1("pl.csv")).unwrap();
    assert_eq!(format!("{:?}", update.progress()), before);
}

/// A line for each port of the node reference, and for each option of a setting.
fn ports(reference: &str) -> BTreeSet<String> {
    let of_node = |section: &str| {
        let node = section.lines().next().unwrap_or_default().to_owned();
        let rows = section.lines().filter(|line| line.starts_with("| `")).flat_map(|row| {
            let [_, port, role, types, default, ..] = row.split('|').map(str::trim).collect::<Vec<_>>()[..]
            else {
                return Vec::new();
            };
            // A default in words describes what an unwired input does, and may be reworded.
            let port = port.trim_end_matches([' ', '†']);
            let default = if default.starts_with('`') { default } else { "" };
            types
                .split(", ")
                .map(|kind| format!("{node} {port} {role} {kind} {default}").replace('`', ""))
                .collect()
        });
        rows.map(|line| line.trim().to_owned()).chain([node.clone()]).collect::<Vec<_>>()
    };
    reference.split("\n### ").skip(1).flat_map(of_node).collect()
}

#[test]
fn every_node_keeps_its_ports_options_and_defaults() {
    let now = ports(&native().store.read_text(&in_repository("docs/nodes.md")).unwrap());
    // This is the file to freeze with a release.
    let listing: String = now.iter().map(|line| format!("{line}\n")).collect();
    std::fs::write(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("ports.txt"), listing).unwrap();
    for release in releases() {
        let frozen = native().store.read_text(&release.join("ports.txt")).unwrap();
        let lost: Vec<_> = frozen.lines().filter(|line| !now.contains(*line)).collect();
        assert!(frozen.lines().count() > 500 && lost.is_empty(), "{lost:#?}");
    }
}
