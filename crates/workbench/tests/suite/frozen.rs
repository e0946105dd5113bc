//! Files as each released format wrote them. They are never edited, and every later version must open them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cardwave_workbench::debugger::History;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::SaveFolder;
use cardwave_workbench::scenario::{Session, run_scenario};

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
    for release in releases().into_iter().flat_map(|release| [release.join("own-world"), release]) {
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
