//! Each top-level folder of a crate uses only those below it.

use std::path::{Path, PathBuf};

/// From the bottom up. Folders that stand in one string may use each other.
const BATTLE: &[&str] =
    &["definition", "tables", "state", "rules", "nodes", "content", "save", "host", "search"];
const WORKBENCH: &[&str] = &[
    "platform", "grid", "words", "project", "scenario", "debugger", "lab", "editing", "versions", "inquiry",
    "sheets", "import", "live",
];

const CLI: &[&str] =
    &["exit", "interrupt", "output", "excerpt", "tables", "lab_options", "study", "commands"];
const EDITOR: &[&str] = &[
    "platform",
    "theme",
    "model action command job sandbox widgets dialogs",
    "canvas",
    "panels",
    "app",
    "web",
];

/// What only the platform layer may name.
const MACHINE: &[&str] = &["std::fs", "std::thread", "Instant::now", "SystemTime", ".exists()", ".is_dir()"];

fn sources(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.expect("a file").into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(|path| {
        let text = std::fs::read_to_string(&path).expect("a source file");
        let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
        (path, code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    })
}

/// The first word after each path to the crate's root, in a file that is `depth` modules below it.
///
/// A group, as in `crate::{a, b}`, gives an empty word, which is no layer.
fn roots_named(code: &str, depth: usize) -> Vec<&str> {
    let word =
        |rest| str::split(rest, |it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
    let mut words = Vec::new();
    for prefix in ["crate::".to_owned(), "super::".repeat(depth)] {
        words.extend(code.match_indices(&prefix).map(|(at, _)| word(&code[at + prefix.len()..])));
    }
    words
}

fn uses_from_above(package: &str, layers: &[&str]) -> Vec<String> {
    let root = crate::in_repository("crates").join(package).join("src");
    let mut faults = Vec::new();
    for (path, code) in
        sources(&root).filter(|(path, _)| !path.ends_with("src/lib.rs") && !path.ends_with("src/main.rs"))
    {
        let inner = path.strip_prefix(&root).expect("a path inside");
        let module = inner.with_extension("");
        let Some(level) =
            layers.iter().position(|layer| layer.split(' ').any(|name| module.starts_with(name)))
        else {
            faults.push(format!("{} is in no layer", inner.display()));
            continue;
        };
        let depth = inner.iter().count() - usize::from(inner.ends_with("mod.rs"));
        let allowed: Vec<_> = layers[..=level].iter().flat_map(|layer| layer.split(' ')).collect();
        // What lib.rs re-exports could come from any layer, so naming that is a fault too.
        for name in roots_named(&code, depth).into_iter().filter(|name| !allowed.contains(name)) {
            faults.push(format!("{} uses crate::{name}", inner.display()));
        }
    }
    faults
}

#[test]
fn the_battle_is_in_layers() {
    assert_eq!(uses_from_above("battle", BATTLE), [""; 0]);
}

#[test]
fn the_workbench_is_in_layers() {
    assert_eq!(uses_from_above("workbench", WORKBENCH), [""; 0]);
}

#[test]
fn the_command_line_and_the_editor_are_in_layers() {
    assert_eq!(uses_from_above("cli", CLI), [""; 0]);
    assert_eq!(uses_from_above("editor", EDITOR), [""; 0]);
}

#[test]
fn a_use_from_above_is_noticed() {
    let upside_down: Vec<_> = WORKBENCH.iter().rev().copied().collect();
    assert!(
        uses_from_above("workbench", &upside_down)
            .iter()
            .any(|fault| fault.ends_with("uses crate::platform"))
    );
    assert_eq!(roots_named("use super::super::host::A; use super::b; use crate::{c};", 2), ["", "host"]);
}

#[test]
fn files_threads_and_time_go_through_the_platform() {
    let mut faults = Vec::new();
    for folder in ["workbench/src", "editor/src"] {
        let root = crate::in_repository("crates").join(folder);
        for (path, code) in sources(&root).filter(|(path, _)| !path.starts_with(root.join("platform"))) {
            faults.extend(
                MACHINE.iter().filter(|it| code.contains(**it)).map(|it| format!("{}: {it}", path.display())),
            );
        }
    }
    assert_eq!(faults, [""; 0]);
}
