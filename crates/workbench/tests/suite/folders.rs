//! A project's folder as other programs, other disks and accidents leave it.

use std::path::Path;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::Definition;
use cardwave_workbench::editing::{RecoveryFile, SaveError, Workspace};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{Home, ProjectFiles, write_starter};
use tempfile::TempDir;

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    native().store.write(path, contents.as_ref()).expect("a file");
}

fn open(folder: &Path) -> Workspace {
    Workspace::new(ProjectFiles::open(native(), folder).expect("a project"))
}

/// A desk with the starter in `game`, and an unsaved edit to its Strike.
fn edited() -> (TempDir, Workspace) {
    let desk = tempfile::tempdir().expect("a folder");
    write_starter(&*native().store, &desk.path().join("game")).expect("a copy");
    let mut workspace = open(&desk.path().join("game"));
    let strike = workspace.find(DefinitionKind::Card, "strike").expect("a card");
    workspace.rename(strike, "strike", "Smite").expect("a name");
    (desk, workspace)
}

fn has_the_edit(folder: &Path) -> bool {
    std::fs::read_to_string(folder.join("cards/strike.ron")).is_ok_and(|text| text.contains("Smite"))
}

#[test]
fn a_folder_that_has_gone_is_not_made_again_and_can_be_followed() {
    let (desk, mut workspace) = edited();
    let at = |name: &str| desk.path().join(name);
    std::fs::rename(at("game"), at("moved")).unwrap();
    assert!(matches!(workspace.save(), Err(SaveError::FolderGone(_))));
    assert!(!at("game").exists() && workspace.has_unsaved());

    // Nor is the project taken for emptied when something else makes a folder of its name.
    write(&at("game/cards.bundle.ron"), "Bundle()");
    assert_eq!(workspace.look_at_disk(), 0);
    assert!(matches!(workspace.save(), Err(SaveError::FolderGone(_))));

    write(&at("other/project.ron"), "Project(format: 1)");
    assert!(matches!(workspace.relocate(&at("other")), Err(SaveError::AnotherProject(_))));
    workspace.relocate(&at("moved")).unwrap();
    workspace.save().unwrap();
    assert!(has_the_edit(&at("moved")));
}

#[test]
fn a_project_whose_folder_was_deleted_is_saved_elsewhere_whole() {
    let (desk, mut workspace) = edited();
    std::fs::remove_dir_all(desk.path().join("game")).unwrap();
    workspace.save_as(&desk.path().join("copy")).unwrap();
    assert!(has_the_edit(&desk.path().join("copy")));
    assert_eq!(open(&desk.path().join("copy")).documents().count(), workspace.documents().count());
}

#[test]
fn a_recovery_file_is_found_only_once_its_editor_has_gone() {
    let (desk, workspace) = edited();
    let folder = desk.path().join("recovery");
    let first = RecoveryFile::create(&native().store, &folder, workspace.home()).unwrap();
    first.write(&workspace.recovery()).unwrap();
    RecoveryFile::create(&native().store, &folder, workspace.home()).unwrap().remove().unwrap();
    assert!(RecoveryFile::abandoned(&native().store, &folder).is_empty());

    drop(first);
    RecoveryFile::create(&native().store, &folder, workspace.home()).unwrap().remove().unwrap();
    let [found] = &RecoveryFile::abandoned(&native().store, &folder)[..] else { panic!("one file") };
    assert!(found.is_of(workspace.home()) && !found.is_of(&Home::BuiltIn));
    assert_eq!(found.read().unwrap(), workspace.recovery());

    std::fs::rename(desk.path().join("game"), desk.path().join("moved")).unwrap();
    assert!(open(&desk.path().join("moved")).is_moved_home_of(&found.read().unwrap()));
    assert!(!open(&crate::in_repository("graphs/duel")).is_moved_home_of(&found.read().unwrap()));
}

#[test]
fn a_recovery_file_of_the_first_release_opens() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("built-in.ron"), include_str!("../recovery/format-1.ron"));
    let [found] = &RecoveryFile::abandoned(&native().store, folder.path())[..] else { panic!("one file") };
    assert!(found.is_of(&Home::BuiltIn));
    let mut workspace = Workspace::new(ProjectFiles::starter(native()));
    workspace.recover(&found.read().unwrap());
    assert!(workspace.find(DefinitionKind::Card, "spark").is_some());
}

#[test]
fn a_new_card_goes_into_the_folder_as_the_disk_spells_it() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("project.ron"), "Project(format: 1)");
    std::fs::create_dir(folder.path().join("Cards")).unwrap();
    let mut workspace = open(folder.path());
    let card = workspace.create(Definition::new(DefinitionKind::Card, "spark")).unwrap();
    workspace.save().unwrap();
    assert_eq!(workspace.version(card).unwrap().path, Path::new("Cards/spark.ron"));
    assert_eq!(workspace.look_at_disk(), 0);
}

/// The warnings of a project whose one card has this `art`, as `code: message`.
fn warnings(art: &str, prepare: impl FnOnce(&Path)) -> Vec<String> {
    let desk = tempfile::tempdir().expect("a folder");
    let folder = desk.path().join("game");
    write(&folder.join("project.ron"), "Project(format: 1)");
    write(&folder.join("a/a.ron"), format!(r#"Card(format: 1, id: "a", art: {art:?}, graph: ())"#));
    prepare(&folder);
    let verdict = ProjectFiles::open(native(), &folder).expect("a project").check();
    assert!(verdict.content.is_some());
    verdict
        .diagnostics
        .iter()
        .map(|it| format!("{}: {}", it.problem.code.as_str(), it.problem.message))
        .collect()
}

/// The chunks of a PNG, with no pixels to speak of.
fn png(width: u32, height: u32) -> Vec<u8> {
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, 2, 0, 0, 0]].concat();
    let chunk = |name: &[u8], data: &[u8]| [&(data.len() as u32).to_be_bytes(), name, data, &[0; 4]].concat();
    [b"\x89PNG\r\n\x1a\n".to_vec(), chunk(b"IHDR", &header), chunk(b"IDAT", &[7; 40]), chunk(b"IEND", &[])]
        .concat()
}

/// The segments of a JPEG. The first holds a thumbnail's end marker.
const JPEG: &[u8] = b"\xff\xd8\xff\xe1\x00\x04\xff\xd9\xff\xc0\x00\x0b\x08\x00\x10\x00\x10\x01\x01\x11\x00\
    \xff\xda\x00\x02pixels\xff\x00pixels\xff\xd9";

#[test]
fn a_picture_that_cannot_be_shown_gets_a_warning() {
    let of = |bytes: &[u8]| warnings("a.png", |folder| write(&folder.join("a.png"), bytes)).concat();
    for whole in [png(8_192, 8_192), JPEG.to_vec()] {
        assert_eq!(of(&whole), "");
        assert_eq!(of(&[&whole[..], b"what a camera adds"].concat()), "");
        for length in [0, 6, whole.len() / 2, whole.len() - 1] {
            assert_eq!(of(&whole[..length]), r#"bad-art: "a.png" is damaged or cut short"#, "at {length}");
        }
    }
    assert!(of(&png(10, 8_193)).contains("10 × 8193 pixels"));
    assert!(
        of(b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
            .contains("Git LFS pointer")
    );
    assert!(of(b"GIF89a and so on").contains("not a PNG or JPEG"));
}

#[test]
fn a_path_that_depends_on_ignoring_case_gets_a_warning() {
    let picture = |folder: &Path| write(&folder.join("Art/a.png"), png(1, 1));
    assert!(warnings("./Art/a.png", picture).is_empty());
    assert!(
        warnings("art/a.png", picture).concat().starts_with(r#"unportable: the file is spelt "Art/a.png""#)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn files_that_differ_only_in_case_get_a_warning() {
    let twins = |folder: &Path| {
        write(&folder.join("notes.txt"), "");
        write(&folder.join("Notes.txt"), "");
    };
    assert_eq!(
        warnings("", twins),
        ["unportable: Notes.txt and notes.txt are one file on Windows and macOS"]
    );
}

#[cfg(unix)]
#[test]
fn a_linked_folder_that_is_left_unread_gets_a_warning() {
    let linked_to = |target: &str| {
        let link = |folder: &Path| {
            write(&folder.join("../outside/b.ron"), "");
            write(&folder.join(".hidden/b.ron"), "");
            std::os::unix::fs::symlink(target, folder.join("cards")).unwrap();
        };
        warnings("", link).concat()
    };
    assert!(linked_to("../outside").starts_with("not-read: cards is a link to a folder"));
    assert!(linked_to(".hidden").starts_with("not-read: cards is a link to a folder"));
    assert!(linked_to("nowhere").starts_with("not-read: cards is a link to something that is not there"));
    assert_eq!(linked_to("a"), "");
}

#[cfg(unix)]
#[test]
fn an_unread_folder_is_reported_before_the_problems_that_it_may_cause() {
    let link = |folder: &Path| std::os::unix::fs::symlink("nowhere", folder.join("art")).unwrap();
    let warnings = warnings("art/a.png", link);
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert!(warnings[0].starts_with("not-read"), "{warnings:?}");
}
