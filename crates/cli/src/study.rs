//! Running one of the lab's studies, and printing what it finds.

use std::num::NonZeroU16;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anstream::eprintln;
use cardwave_workbench::lab::Progress;
use cardwave_workbench::lab::studies::{Crew, Findings, Study, Table};
use cardwave_workbench::platform::native;
use indicatif::{ProgressBar, ProgressStyle};

use crate::exit::Exit;
use crate::output::{out, outln};

const BAR_STEPS: f64 = 1_000.0;

#[derive(clap::Args)]
pub struct StudyArgs {
    /// The first battle's seed.
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// One for each core, if left out. Results do not depend on it.
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroU16>,
    /// Print a table for a spreadsheet.
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

impl StudyArgs {
    /// It fails if Ctrl+C stopped it early.
    pub fn run(&self, mut study: impl Study) -> anyhow::Result<(Findings, Exit)> {
        let progress = Arc::new(Progress::default());
        crate::interrupt::stop_first(progress.clone());
        let crew =
            Crew { tasks: &*native().tasks, threads: self.threads.map(|threads| threads.get().into()) };
        let bar = ProgressBar::new(BAR_STEPS as u64)
            .with_style(ProgressStyle::with_template("{wide_bar} {percent}%")?);
        let mut is_whole = false;
        while !is_whole && !progress.cancelled.load(Ordering::Relaxed) {
            is_whole = study.step(crew);
            bar.set_position((BAR_STEPS * study.progress()) as u64);
        }
        bar.finish_and_clear();
        let findings = study.findings();
        match (self.json, self.csv) {
            (true, _) => out!("{}", findings.json()),
            (_, true) => out!("{}", findings.csv()),
            _ => print(&findings),
        }
        if !is_whole {
            eprintln!("stopped early; this is what it had found so far");
        }
        Ok((findings, Exit::success_if(is_whole)))
    }
}

fn print(findings: &Findings) {
    for table in &findings.tables() {
        print_table(table);
    }
    for (_, scenario) in findings.scenarios() {
        outln!("{scenario}");
    }
    outln!("{}", findings.summary());
}

fn print_table(table: &Table) {
    let rows = || [&table.columns].into_iter().chain(&table.rows);
    let width = |column: usize| rows().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..table.columns.len()).map(width));
    outln!("{}", table.title);
    for row in rows() {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$}"));
        outln!("{}", String::from_iter(cells).trim_end());
    }
    outln!("");
}
