//! Ids and paths that work on one system and break on another. Ids name files.

use std::collections::BTreeMap;

use cardwave_runtime::{Code, Place, Problem};

use super::Finding;
use crate::definition::Definition;

/// The problems of one definition's id and art.
pub(super) fn check(definition: &Definition) -> Vec<Problem> {
    let mut problems = Vec::new();
    let id = definition.id();
    if is_reserved(id) {
        let message =
            format!("Windows reserves the name {id:?}, so a file named after this id cannot exist there");
        let fix = "give it and its file another name";
        problems.push(Problem::new(Code::Unportable, Place::field(&["id"]), message, fix));
    }
    let art = definition.entity_fields().map_or("", |entity_fields| entity_fields.art);
    let mut report_art = |message: String, fix: String| {
        problems.push(Problem::new(Code::Unportable, Place::field(&["art"]), message, fix));
    };
    if art.contains('\\') {
        report_art(
            "this path has backslashes, which only Windows takes for folders".to_owned(),
            format!("write {:?}", art.replace('\\', "/")),
        );
    }
    if let Some(part) = art.split(['/', '\\']).find(|part| is_refused_by_windows(part)) {
        report_art(format!("Windows allows no file or folder called {part:?}"), "rename it".to_owned());
    }
    problems
}

/// Blames the later of two definitions whose ids would name one file on a disk that ignores case.
pub(super) fn check_case(definitions: &[&Definition]) -> Vec<Finding> {
    let mut first_spellings = BTreeMap::new();
    let mut findings = Vec::new();
    for (index, definition) in definitions.iter().enumerate() {
        let kind = definition.kind();
        let id = definition.id();
        let first = *first_spellings.entry((kind, id.to_lowercase())).or_insert(id);
        if first != id {
            let message = format!(
                "this id differs only in case from the {kind} {first:?}, so on Windows and macOS their files collide"
            );
            let problem =
                Problem::new(Code::Unportable, Place::field(&["id"]), message, "rename one of the two");
            findings.push(Finding { definition: Some(index), problem });
        }
    }
    findings
}

/// Windows takes these for devices, in any case and whatever follows a dot.
fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    matches!(stem.as_str(), "con" | "prn" | "aux" | "nul")
        || port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number))
}

fn is_refused_by_windows(name: &str) -> bool {
    let ends_badly = name.ends_with(['.', ' ']) && !matches!(name, "." | "..");
    is_reserved(name) || ends_badly || name.contains(['<', '>', '"', '|', '?', '*'])
}
