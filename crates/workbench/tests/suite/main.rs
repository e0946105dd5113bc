//! One test binary, to keep builds short.

mod allocations;
mod bots;
mod broken;
mod campaigns;
mod checking;
mod collapse;
mod duels;
mod editing;
mod fairness;
mod figures;
mod folders;
mod frozen;
mod fusion;
mod fuzz;
mod held_rolls;
mod history;
mod host;
mod imports;
mod lab;
mod languages;
mod layers;
mod limits;
mod look_alikes;
mod patches;
mod reference;
mod rulings;
mod scenarios;
mod screens;
mod search;
mod secrets;
mod sharing;
mod sheets;
mod studies;
mod texts;
mod versions;

use std::path::{Path, PathBuf};

use cardwave_battle::Content;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn playable(files: &ProjectFiles) -> Content {
    let verdict = files.check();
    let report: Vec<_> = verdict.diagnostics.iter().map(|found| found.render(false)).collect();
    verdict.content.unwrap_or_else(|| panic!("{}", report.join("\n")))
}

/// Property tests give the same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

fn starter() -> Content {
    playable(&ProjectFiles::starter(native()))
}

fn bundle_of(definitions: &[String]) -> String {
    format!("Bundle(format: 1, project: (format: 1), definitions: [{}])", definitions.join(",\n"))
}
