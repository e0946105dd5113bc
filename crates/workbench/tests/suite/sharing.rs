//! Zips, links to a moment, and the lab's work in a worker.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use cardwave_battle::DefinitionKind;
use cardwave_workbench::debugger::{History, Moment};
use cardwave_workbench::editing::{Body, LinkError, MomentLink, Workspace};
use cardwave_workbench::platform::{Platform, native};
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::project::archive::{ArchiveError, files_below, unzip_project, zip};
use cardwave_workbench::scenario::SaveFolder;
use zip::write::SimpleFileOptions;

use crate::{in_repository, playable};

const SETTINGS: &[u8] = b"Project(format: 1)";

fn in_memory() -> Platform {
    Platform::in_memory(Arc::default())
}

fn zip_of(names: &[&str]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        archive.start_file(name, SimpleFileOptions::DEFAULT).expect("a zip");
        archive.write_all(SETTINGS).expect("a zip");
    }
    archive.finish().expect("a zip").into_inner()
}

fn paths_in(zip: &[u8]) -> Vec<PathBuf> {
    unzip_project(zip).expect("a zip").into_iter().map(|(path, _)| path).collect()
}

#[test]
fn a_zip_has_the_very_files_of_its_project_and_its_unsaved_edits() {
    let platform = in_memory();
    let files = files_below(&*native().store, &in_repository("graphs/starter")).unwrap();
    platform.store.write(Path::new("/in.zip"), &zip(&files).unwrap()).unwrap();
    let mut workspace = Workspace::new(ProjectFiles::open(&platform, Path::new("/in.zip")).unwrap());
    let exported = |workspace: &Workspace| {
        workspace.export_zip(Path::new("/out.zip")).unwrap();
        let mut files = unzip_project(&platform.store.read(Path::new("/out.zip")).unwrap()).unwrap();
        files.sort();
        files
    };
    assert!(exported(&workspace) == files);

    workspace.add("Add", "scenarios/new.scenario".into(), Body::Scenario("stage dummy\n".into()));
    let added = Vec::from_iter(exported(&workspace).into_iter().filter(|file| !files.contains(file)));
    assert_eq!(added, [("scenarios/new.scenario".into(), b"stage dummy\n".to_vec())]);
}

#[test]
fn a_zip_is_read_as_other_systems_write_it() {
    let expected = ["project.ron", "cards/a.ron"].map(PathBuf::from);
    assert_eq!(
        paths_in(&zip_of(&["game/project.ron", "game/cards/a.ron", "__MACOSX/game/._project.ron"])),
        expected
    );
    assert_eq!(paths_in(&zip_of(&["game\\project.ron", "game\\cards\\a.ron"])), expected);
    assert_eq!(paths_in(&zip_of(&["./project.ron", "./cards/a.ron"])), expected);
}

#[test]
fn a_zip_cannot_name_a_path_outside_itself() {
    for name in
        ["../a.ron", "cards/../../a.ron", "/etc/a.ron", "..\\a.ron", "C:\\a.ron", "C:a.ron", ".. /a.ron"]
    {
        let refusal = unzip_project(&zip_of(&["project.ron", name])).unwrap_err();
        assert!(matches!(refusal, ArchiveError::Outside(_)), "{name}: {refusal}");
    }
    let mut archive = zip::ZipWriter::new_append(Cursor::new(zip_of(&["project.ron"]))).unwrap();
    archive.add_symlink("a.ron", "/etc/hosts", SimpleFileOptions::DEFAULT).unwrap();
    assert!(matches!(unzip_project(archive.finish().unwrap().get_ref()), Err(ArchiveError::Link(_))));
}

#[test]
fn a_zip_that_is_no_project_or_too_large_is_refused() {
    let refusal = |zip: &[u8]| unzip_project(zip).unwrap_err();
    assert!(matches!(refusal(&zip_of(&["a.ron"])), ArchiveError::NoProject));
    assert!(matches!(refusal(&zip_of(&[&"a/a".repeat(200)])), ArchiveError::LongPath));
    assert!(matches!(refusal(&zip_of(&["a/project.ron", "b/project.ron"])), ArchiveError::SeveralProjects));
    assert!(matches!(refusal(&zip_of(&["project.ron"])[..60]), ArchiveError::Damaged(_)));

    // Only the table of contents is changed, since that is all that may be read before the refusal.
    let stating = |size: u32, count: usize| {
        let names = Vec::from_iter((0..count).map(|number| format!("{number}.ron")));
        let mut zip = zip_of(&Vec::from_iter(names.iter().map(String::as_str)));
        let entries = Vec::from_iter((0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02")));
        for entry in entries {
            zip[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        }
        zip
    };
    assert!(matches!(refusal(&stating((64 << 20) + 1, 1)), ArchiveError::LargeFile(_)));
    assert!(matches!(refusal(&stating(64 << 20, 9)), ArchiveError::TooLarge));
    assert!(matches!(refusal(&stating(3, 1)), ArchiveError::Damaged(_)));
}

/// A link to some steps before the end of a recording, and the save of that moment.
fn link_to(sample: &str, recording: &str, steps_back: u64) -> (String, String) {
    let files = ProjectFiles::open(native(), &in_repository("graphs").join(sample)).expect("a project");
    let saves = SaveFolder::new(&in_memory().store, Path::new("/"));
    let mut history =
        History::open(playable(&files), saves, recording).unwrap_or_else(|it| panic!("{:?}", it.failure));
    history.seek(Moment(history.end().0 - steps_back));
    let link = Workspace::new(files).link_to(&mut history, None).expect("a link");
    (
        link.address("https://example.org/editor/#old").expect("a link"),
        history.battle().expect("a link").save(),
    )
}

const DOUBLE_CUT: &str = "stage brute\nstatus enemy1 thorns 3\nadd hand double_cut\nplay double_cut enemy1\n";

#[test]
fn a_link_opens_at_its_step_in_any_kind_of_battle() {
    let battles = [
        ("starter", DOUBLE_CUT, 2),
        ("starter", "campaign first_road seed=3\n", 0),
        ("duel", "battle encounter=duel seed=5\n", 1),
    ];
    for (sample, recording, steps_back) in battles {
        let (address, save) = link_to(sample, recording, steps_back);
        assert!(address.starts_with("https://example.org/editor/#link="));
        let opened = MomentLink::parse(&address).unwrap().open(&in_memory()).unwrap();
        assert_eq!(opened.history.battle().unwrap().save(), save, "{recording}");
        assert_eq!(opened.history.can_go_forward(), steps_back > 0);
    }
}

#[test]
fn a_link_holds_only_what_it_needs_and_writes_nothing() {
    let platform = in_memory();
    let opened = MomentLink::parse(&link_to("starter", DOUBLE_CUT, 2).0).unwrap().open(&platform).unwrap();
    let mut workspace = Workspace::new(opened.files);
    assert!(workspace.find(DefinitionKind::Status, "thorns").is_some());
    assert!(workspace.find(DefinitionKind::Card, "bargain").is_none());
    workspace.add("Add", "new.scenario".into(), Body::Scenario("stage dummy\n".into()));
    assert!(workspace.save().is_err());
    assert!(platform.store.kind(Path::new("/")).is_none());
}

#[test]
fn a_link_is_read_as_people_paste_it_and_a_bad_one_says_why() {
    let (address, _) = link_to("starter", DOUBLE_CUT, 2);
    let (head, tail) = address.split_at(100);
    assert_eq!(
        MomentLink::parse(&format!(" <{head}\r\n  {tail}>.\n")).unwrap(),
        MomentLink::parse(&address).unwrap()
    );

    let holding = |json: &[u8]| {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
        packer.write_all(json).unwrap();
        let code = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packer.finish().unwrap());
        MomentLink::parse(&format!("#link={code}"))
    };
    assert!(matches!(MomentLink::parse(head), Err(LinkError::Damaged)));
    assert!(matches!(MomentLink::parse(&address[..address.len() - 4]), Err(LinkError::Damaged)));
    assert!(matches!(MomentLink::parse("https://example.org/"), Err(LinkError::NoLink)));
    assert!(matches!(MomentLink::parse(&format!("#link={}", "A".repeat(200_000))), Err(LinkError::TooLarge)));
    assert!(matches!(holding(&vec![b' '; 9 << 20]), Err(LinkError::TooLarge)));
    assert!(matches!(holding(br#"{"format": 2}"#), Err(LinkError::Newer)));

    let opening = |files: &str, battle: &str| {
        let json = format!(
            r#"{{"format": 1, "files": {{"project.ron": "Project(format: 1)"{files}}}, "battle": "{battle}", "step": 0}}"#
        );
        holding(json.as_bytes()).unwrap().open(&in_memory()).err()
    };
    assert!(opening("", "stage dummy").is_none());
    assert!(matches!(opening("", &"stage dummy\\n".repeat(51)), Some(LinkError::LongBattle)));
    let long_battle = format!("stage dummy\\n{}", "end\\n".repeat(10_000));
    assert!(matches!(opening("", &long_battle), Some(LinkError::LongBattle)));
    assert!(matches!(opening(r#", "../a.ron": """#, "stage dummy"), Some(LinkError::Damaged)));
    assert!(matches!(opening("", "load ../mine.save"), Some(LinkError::Stopped(..))));
}
