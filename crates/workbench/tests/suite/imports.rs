//! Each folder of `tests/imports` is imported into a new project, and its scenarios are run there.
//!
//! A file's name may end in `.typed-from-deck` or `.as-LIST`. `remarks.expected` lists what must be reported.

use std::path::{Path, PathBuf};

use cardwave_runtime::Code;
use cardwave_workbench::editing::import_into;
use cardwave_workbench::files::read_text;
use cardwave_workbench::import::Options;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Pace, Session, run_scenario};

use crate::in_repository;

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let all = folder.read_dir().expect("a folder").flatten().map(|entry| entry.path());
    let mut files: Vec<_> = all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    files.sort();
    files
}

fn failures_of(case: &Path) -> Vec<String> {
    let (project, mut remarks) = (tempfile::tempdir().expect("a folder"), String::new());
    for file in [files_in(case, "json"), files_in(case, "txt")].concat() {
        let (name, stem) = (
            file.file_name().unwrap_or_default().display(),
            file.file_stem().unwrap_or_default().to_string_lossy(),
        );
        let list = stem.split_once(".as-").map(|(_, list)| list.parse().expect("a list"));
        let options = Options { list, typed_from_deck: stem.ends_with(".typed-from-deck"), overwrite: false };
        for remark in import_into(project.path(), &file, &options).expect("an import").remarks {
            remarks += &format!("{}: {name}: {remark}\n", if remark.is_error { "error" } else { "warning" });
        }
    }
    for file in files_in(case, "ron") {
        std::fs::copy(&file, project.path().join(file.file_name().unwrap_or_default())).expect("a copy");
    }
    assert_eq!(remarks, read_text(&case.join("remarks.expected")).unwrap_or_default(), "{}", case.display());
    let verdict = ProjectFiles::open(project.path()).expect("a project").check();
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
    for (scenario, pace) in
        files_in(case, "scenario").iter().flat_map(|path| [(path, Pace::Whole), (path, Pace::Reloading)])
    {
        let mut session =
            Session::for_test(verdict.content.clone().expect("playable content"), None, scenario);
        session.pace = pace;
        let failure = run_scenario(&mut session, &read_text(scenario).expect("a scenario"), |_, _| {}).err();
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
    let (sample, project) = (in_repository("graphs/imported"), tempfile::tempdir().unwrap());
    import_into(project.path(), &sample.join("source/Skills.json"), &Options::default()).unwrap();
    for file in ProjectFiles::open(project.path()).unwrap().definitions {
        assert_eq!(*file.text, read_text(&sample.join(&file.path)).unwrap());
    }
}

#[test]
fn nothing_is_replaced_unasked() {
    let desk = tempfile::tempdir().unwrap();
    let (project, file) = (desk.path().join("game"), desk.path().join("strike.txt"));
    cardwave_workbench::project::write_starter(&project).unwrap();
    let texts = || {
        ProjectFiles::open(&project)
            .map(|it| {
                (it.settings.text, it.definitions.into_iter().map(|file| file.text).collect::<Vec<_>>())
            })
            .unwrap()
    };
    let before = texts();
    std::fs::write(&file, "Draw \\v[4]").unwrap();
    assert_eq!(import_into(&project, &file, &Options::default()).unwrap().kept, ["card strike"]);
    assert_eq!(texts(), before);

    assert!(
        import_into(&project, &file, &Options { overwrite: true, ..Options::default() }).unwrap().is_clean()
    );
    let after = texts();
    assert_eq!(
        (after.0, after.1.iter().zip(&before.1).filter(|(new, old)| new != old).count()),
        (before.0, 1)
    );
    assert_eq!(import_into(&project, &file, &Options::default()).unwrap().unchanged, 1);
}
