//! One module a subcommand.

pub mod check;
pub mod compare;
pub mod diff;
pub mod export;
pub mod find;
pub mod hunt;
pub mod import;
pub mod merge;
pub mod new;
pub mod nodes;
pub mod odds;
pub mod play;
pub mod playtest;
pub mod rank;
pub mod sim;
pub mod strings;
pub mod table;
pub mod test;
pub mod text;
pub mod tidy;
pub mod tune;

use std::path::Path;

use anstream::eprintln;
use cardwave_battle::Content;
use cardwave_runtime::Code;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::{ProjectFiles, Verdict};

use crate::output::counted;

/// Opens a project to be played, and shows what keeps all or part of it from that. `None` if it has errors.
fn open_playable(path: &Path) -> anyhow::Result<Option<(ProjectFiles, Content)>> {
    let files = ProjectFiles::open(native(), path)?;
    let content = playable(path, &files.check());
    Ok(content.map(|content| (files, content)))
}

fn playable(path: &Path, verdict: &Verdict) -> Option<Content> {
    let errors: Vec<_> = verdict.diagnostics.iter().filter(|found| found.problem.is_error()).collect();
    let unread = verdict.diagnostics.iter().filter(|found| found.problem.code == Code::NotRead);
    for found in errors.iter().copied().chain(unread) {
        eprintln!("{}\n", found.render(true));
    }
    if verdict.content.is_none() {
        eprintln!("{} has {}", path.display(), counted(errors.len(), "error"));
    }
    verdict.content.clone()
}
