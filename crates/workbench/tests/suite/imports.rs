//! Each folder of `tests/imports` is imported into a new project, and its scenarios are run there.
//!
//! A file's name may end in `.typed-from-deck` or `.as-LIST`. `remarks.expected` lists what must be reported.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cardwave_battle::{DefinitionKind, Event, GameEvent};
use cardwave_runtime::Code;
use cardwave_workbench::import::Options;
use cardwave_workbench::import::{ImportFailure, ImportReport, import_into};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::SaveFolder;
use cardwave_workbench::scenario::{Session, Slicing, run_scenario};

use crate::in_repository;

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let all = folder.read_dir().expect("a folder").flatten().map(|entry| entry.path());
    let mut files: Vec<_> = all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    files.sort();
    files
}

fn failures_of(case: &Path) -> Vec<String> {
    let project = tempfile::tempdir().expect("a folder");
    let mut remarks = String::new();
    for file in [files_in(case, "json"), files_in(case, "txt")].concat() {
        let name = file.file_name().unwrap_or_default().display();
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let list = stem.split_once(".as-").map(|(_, list)| list.parse().expect("a list"));
        let options = Options { list, typed_from_deck: stem.ends_with(".typed-from-deck"), overwrite: false };
        for remark in import_into(native(), project.path(), &file, &options).expect("an import").remarks {
            remarks += &format!("{}: {name}: {remark}\n", if remark.is_error { "error" } else { "warning" });
        }
    }
    for file in files_in(case, "ron") {
        std::fs::copy(&file, project.path().join(file.file_name().unwrap_or_default())).expect("a copy");
    }
    assert_eq!(
        remarks,
        native().store.read_text(&case.join("remarks.expected")).unwrap_or_default(),
        "{}",
        case.display()
    );
    let verdict = ProjectFiles::open(native(), project.path()).expect("a project").check();
    let errors: Vec<_> = verdict
        .diagnostics
        .iter()
        .filter(|found| found.problem.is_error())
        .map(|found| found.problem.code)
        .collect();
    assert_eq!(
        errors,
        vec![Code::Placeholder; remarks.lines().filter(|line| line.starts_with("error")).count()],
        "{}",
        case.display()
    );
    let mut failures = Vec::new();
    for (scenario, slicing) in files_in(case, "scenario")
        .iter()
        .flat_map(|path| [(path, Slicing::Whole), (path, Slicing::Reloading)])
    {
        let mut session = Session::for_test(
            verdict.content.clone().expect("playable content"),
            SaveFolder::beside(&native().store, scenario),
        );
        session.slicing = slicing;
        let failure =
            run_scenario(&mut session, &native().store.read_text(scenario).expect("a scenario"), |_, _| {})
                .err();
        failures.extend(
            failure.map(|failure| format!("{}:{}: {}", scenario.display(), failure.line, failure.error)),
        );
    }
    failures
}

#[test]
fn every_case_imports_and_plays_as_stated() {
    let cases: Vec<_> =
        in_repository("crates/workbench/tests/imports").read_dir().unwrap().flatten().collect();
    let failures: Vec<_> = cases.iter().flat_map(|case| failures_of(&case.path())).collect();
    assert!(cases.len() > 3 && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_sample_is_what_its_source_imports_as() {
    let sample = in_repository("graphs/imported");
    let project = tempfile::tempdir().unwrap();
    import_into(native(), project.path(), &sample.join("source/Skills.json"), &Options::default()).unwrap();
    for file in ProjectFiles::open(native(), project.path()).unwrap().definitions {
        let kept = native().store.read_text(&sample.join(&file.path)).unwrap();
        // A source has no pictures, so the sample was given its own.
        let without_picture = kept.split_inclusive('\n').filter(|line| !line.starts_with("    art: "));
        assert_eq!(*file.text, String::from_iter(without_picture));
    }
}

#[test]
fn nothing_is_replaced_unasked() {
    let desk = tempfile::tempdir().unwrap();
    let project = desk.path().join("game");
    let file = desk.path().join("strike.txt");
    cardwave_workbench::project::write_starter(&*native().store, &project).unwrap();
    let texts = || {
        ProjectFiles::open(native(), &project)
            .map(|it| {
                (it.settings.text, it.definitions.into_iter().map(|file| file.text).collect::<Vec<_>>())
            })
            .unwrap()
    };
    let before = texts();
    std::fs::write(&file, "Draw \\v[4]").unwrap();
    assert_eq!(import_into(native(), &project, &file, &Options::default()).unwrap().kept, ["card strike"]);
    assert_eq!(texts(), before);

    assert!(
        import_into(native(), &project, &file, &Options { overwrite: true, ..Options::default() })
            .unwrap()
            .is_clean()
    );
    let after = texts();
    assert_eq!(
        (after.0, after.1.iter().zip(&before.1).filter(|(new, old)| new != old).count()),
        (before.0, 1)
    );
    assert_eq!(import_into(native(), &project, &file, &Options::default()).unwrap().unchanged, 1);
}

/// Imports one entry, which has these fields besides its id and name, over whatever the project has.
fn import_entry(desk: &Path, file: &str, name: &str, fields: &str) -> Result<ImportReport, ImportFailure> {
    let file = desk.join(file);
    std::fs::write(&file, format!(r#"[null, {{"id": 1, "name": "{name}" {fields}}}]"#)).expect("a file");
    import_into(native(), &desk.join("game"), &file, &Options { overwrite: true, ..Options::default() })
}

#[test]
fn the_other_database_files_are_refused_and_named() {
    let desk = tempfile::tempdir().unwrap();
    for (file, fields, kind) in [
        ("Weapons", r#", "wtypeId": 1, "etypeId": 1, "params": [0, 0, 10], "price": 500"#, "weapons"),
        ("Armors", r#", "atypeId": 5, "etypeId": 2, "traits": []"#, "armors"),
        ("Enemies", r#", "battlerName": "Bat", "params": [200], "exp": 3, "actions": []"#, "enemies"),
        ("Actors", r#", "battlerName": "Hero", "classId": 1, "traits": []"#, "actors"),
        ("Classes", r#", "expParams": [30, 20], "learnings": []"#, "classes"),
        ("States", r#", "restriction": 4, "priority": 100"#, "states"),
        ("Troops", r#", "members": [], "pages": []"#, "troops"),
        ("Animations", r#", "frames": [], "timings": []"#, "animations"),
        ("CommonEvents", r#", "list": [], "switchId": 1, "trigger": 0"#, "common events"),
        ("Tilesets", r#", "flags": [], "tilesetNames": []"#, "tilesets"),
        ("MapInfos", r#", "order": 1, "parentId": 0"#, "maps"),
    ] {
        // By its contents under any name, and by its name if it has nothing else to go by.
        for (file, fields) in [(file, fields), ("Skills", fields), (file, "")] {
            let error = import_entry(desk.path(), &format!("{file}.json"), "Thing", fields).unwrap_err();
            assert!(error.to_string().contains(&format!("list of {kind},")), "{file}: {error}");
        }
    }
    let mixed =
        import_entry(desk.path(), "All.json", "Jab", r#", "stypeId": 1}, {"name": "Tea", "itypeId": 1"#);
    assert!(mixed.unwrap_err().to_string().contains("mixes skills and items"));
    assert!(!desk.path().join("game").exists());
}

#[test]
fn skills_and_items_never_take_each_others_ids() {
    for (file, fields, id) in [
        ("Skills.json", r#", "itypeId": 1"#, "item_1"),
        ("Items.json", r#", "stype_id": 1"#, "skill_1"),
        ("Weapons.json", r#", "stypeId": 1"#, "skill_1"),
        ("potions.json", r#", "consumable": true"#, "item_1"),
        ("Items (2).json", "", "item_1"),
        ("cards.json", r#", "mpCost": 1, "price": 40, "gold": 2"#, "skill_1"),
    ] {
        let desk = tempfile::tempdir().unwrap();
        import_entry(desk.path(), file, "Thing", fields).unwrap();
        let project = ProjectFiles::open(native(), &desk.path().join("game")).unwrap();
        let content = crate::playable(&project);
        assert_eq!(content.ids(DefinitionKind::Card).collect::<Vec<_>>(), [id], "{file}");
    }
}

#[test]
fn replacing_a_card_by_one_of_another_name_is_reported() {
    let desk = tempfile::tempdir().unwrap();
    import_entry(desk.path(), "Skills.json", "Jab", "").unwrap();
    assert_eq!(import_entry(desk.path(), "Skills.json", "Jab", r#", "mpCost": 2"#).unwrap().remarks, []);
    let remarks = import_entry(desk.path(), "more.json", "Tea", "").unwrap().remarks;
    assert!(remarks[0].to_string().contains(r#"`Tea`: in the project, this id was the card "Jab""#));
}

/// The units that an imported skill hits among three dummies, in order, with each of 40 seeds.
fn hits_of(fields: &str, preparation: &str) -> Vec<Vec<String>> {
    let desk = tempfile::tempdir().expect("a folder");
    import_entry(desk.path(), "Skills.json", "Jab", &format!(r#", "damage": {{"formula": "1"}}, {fields}"#))
        .expect("an import");
    let content =
        crate::playable(&ProjectFiles::open(native(), &desk.path().join("game")).expect("a project"));
    let play = |seed| {
        let mut hit = Vec::new();
        let scenario =
            format!("stage dummy dummy dummy seed={seed}\n{preparation}\nadd hand skill_1\nplay skill_1");
        let watch = |_: Option<&_>, session: &mut Session| {
            for event in &session.events {
                if let Event::Game(GameEvent::Damaged { target, .. }) = event {
                    hit.push(session.battle().expect("a battle").label(*target));
                }
            }
        };
        run_scenario(&mut Session::new(content.clone()), &scenario, watch).expect("a play");
        hit
    };
    (0..40).map(play).collect()
}

#[test]
fn each_target_takes_all_its_repeats_in_a_row() {
    for (scope, targets) in [(3, 1), (4, 2), (5, 3), (6, 4)] {
        let plays = hits_of(&format!(r#""scope": {scope}, "repeats": 3"#), "");
        for hit in &plays {
            assert_eq!(hit.len(), 3 * targets);
            assert!(hit.chunks(3).all(|row| row[0] == row[1] && row[1] == row[2]), "{hit:?}");
        }
        assert!(plays.iter().any(|hit| hit[0] != plays[0][0]), "the target is not random");
        assert!(targets == 1 || plays.iter().any(|hit| hit[0] != hit[3]), "the picks are not separate");
    }
    let enemies = ["enemy1", "enemy1", "enemy2", "enemy2", "enemy3", "enemy3"];
    assert_eq!(hits_of(r#""scope": 2, "repeats": 2"#, "")[0], enemies);
    assert_eq!(hits_of(r#""scope": 14, "repeats": 2"#, "")[0], [&enemies[..], &["player"; 2]].concat());
}

#[test]
fn a_random_target_that_has_died_is_not_picked_anew() {
    let frail = "set enemy1 hp 1\nset enemy2 hp 1\nset enemy3 hp 1";
    assert!(hits_of(r#""scope": 3, "repeats": 3"#, frail).iter().all(|hit| hit.len() == 1));
    // Both picks are made before the first hit, so they sometimes fall on the same enemy.
    let counts: BTreeSet<_> = hits_of(r#""scope": 4"#, frail).iter().map(Vec::len).collect();
    assert_eq!(counts, BTreeSet::from([1, 2]));
}
