//! One test binary, to keep builds short.

mod broken;
mod figures;
mod reference;
mod scenarios;

use std::path::{Path, PathBuf};

use cardwave_battle::Content;
use cardwave_workbench::project::ProjectFiles;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn playable(files: &ProjectFiles) -> Content {
    let verdict = files.check();
    let report: Vec<_> = verdict.diagnostics.iter().map(|found| found.render(false)).collect();
    verdict.content.unwrap_or_else(|| panic!("{}", report.join("\n")))
}

fn starter() -> Content {
    playable(&ProjectFiles::starter())
}
