//! Each file in `tests/broken` marks the lines that must be blamed with `//~ CODE WORDS`.

use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;

use crate::in_repository;

#[test]
fn broken_files_get_exactly_the_marked_problems() {
    let mut wrong = Vec::new();
    let mut count = 0;
    for path in
        in_repository("crates/workbench/tests/broken").read_dir().unwrap().map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("project.ron"), "Project(format: 1)").unwrap();
        std::fs::write(folder.path().join("broken.ron"), &text).unwrap();
        if let Ok(catalogue) =
            std::fs::read(path.with_file_name("with_a_game").join(path.file_name().unwrap()))
        {
            std::fs::write(folder.path().join("game.ron"), catalogue).unwrap();
        }
        let mut found = ProjectFiles::open(native(), folder.path()).unwrap().check().diagnostics;
        for (line, marker) in (1..)
            .zip(text.lines())
            .flat_map(|(line, text)| text.split("//~").skip(1).map(move |it| (line, it)))
        {
            let (code, words) = marker.trim().split_once(' ').unwrap_or((marker.trim(), ""));
            let place = found.iter().position(|it| {
                (it.line, it.problem.code.as_str()) == (line, code)
                    && [&it.problem.message, &it.problem.mend].iter().any(|text| text.contains(words))
            });
            match place.map(|place| found.remove(place)) {
                Some(it) => assert!(
                    it.render(false).contains(&format!("broken.ron:{line}")) && !it.problem.mend.is_empty(),
                    "{it:?}"
                ),
                None => wrong.push(format!("{}:{line}: no{marker}", path.display())),
            }
            count += 1;
        }
        wrong.extend(
            found.iter().map(|it| format!("{}:{}: unexpected {}", path.display(), it.line, it.problem)),
        );
    }
    assert!(count > 80 && wrong.is_empty(), "of {count} markers:\n{}", wrong.join("\n"));
}
