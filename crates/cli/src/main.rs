//! The `cardwave` command.

mod commands;
mod excerpt;
mod exit;
mod interrupt;
mod lab_options;
mod output;
mod study;
mod tables;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{
    check, compare, diff, export, find, hunt, import, merge, new, nodes, odds, play, playtest, rank, sim,
    strings, table, test, text, tidy, tune,
};

const EXAMPLES: &str = "Examples:
  cardwave new my-game
  cardwave test my-game --reload-every-step
  cardwave sim my-game --deck strike:5,defend:4,crack --enemies brute
  cardwave export my-game -o cards.ron

Exit status: 0 success, 1 the content has problems or a test failed, 2 the call is wrong, 130 Ctrl+C.";

/// Check, test, play, simulate and export Cardwave projects.
#[derive(Parser)]
#[command(name = "cardwave", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a copy of the starter project.
    New(new::Args),
    /// Report every problem in a project.
    Check(check::Args),
    /// Run scenarios.
    Test(test::Args),
    /// Play a battle at a prompt, in the scenario language.
    Play(play::Args),
    /// Write one checked bundle for a game to load.
    Export(export::Args),
    /// Write a folder that plays the project in a browser.
    Playtest(playtest::Args),
    /// Turn RPG Maker Card Actions into graphs.
    Import(import::Args),
    /// Play many battles with a bot.
    Sim(Box<sim::Args>),
    /// Rank every card and relic by what it adds to a deck.
    Rank(Box<rank::Args>),
    /// Look for endless loops, first-turn kills and faults.
    Hunt(hunt::Args),
    /// Find the battles that an edit changes, and shrink one.
    Compare(compare::Args),
    /// Find the values of some numbers that give a win rate.
    Tune(Box<tune::Args>),
    /// Show the chance to win after each input of a scenario.
    Odds(odds::Args),
    /// List each text beside the draft that its graph gives.
    Text(text::Args),
    /// Write or update a language's file for translators.
    Strings(strings::Args),
    /// Write cards as a spreadsheet, or take changes from one.
    Table(table::Args),
    /// Search the definitions and their graphs, and replace what is found.
    Find(find::Args),
    /// Say what has changed between two folders, bundles or git revisions.
    Diff(diff::Args),
    /// Merge two versions of a file, as a git merge driver.
    Merge(merge::Args),
    /// Rewrite a project's files as the editor saves them.
    Tidy(tidy::Args),
    /// Print the node reference.
    Nodes(nodes::Args),
    /// Print a script that completes this command in a shell.
    #[command(
        after_help = "Example:\n  cardwave completions bash > ~/.local/share/bash-completion/completions/cardwave"
    )]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Scenarios can `save`, so `test` and `play` count.
    fn can_write(&self) -> bool {
        !matches!(
            self,
            Self::Check(_) | Self::Diff(_) | Self::Text(_) | Self::Nodes(_) | Self::Completions { .. }
        )
    }
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    if command.can_write() {
        interrupt::handle();
    }
    exit::finish(match command {
        Command::New(args) => new::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Playtest(args) => playtest::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Sim(args) => sim::run(&args),
        Command::Rank(args) => rank::run(&args),
        Command::Hunt(args) => hunt::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Odds(args) => odds::run(&args),
        Command::Text(args) => text::run(&args),
        Command::Strings(args) => strings::run(&args),
        Command::Table(args) => table::run(&args),
        Command::Find(args) => find::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Tidy(args) => tidy::run(&args),
        Command::Nodes(args) => nodes::run(&args),
        Command::Completions { shell } => completions(shell),
    })
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<exit::Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut <Cli as clap::CommandFactory>::command(), "cardwave", &mut script);
    output::out!("{}", String::from_utf8_lossy(&script));
    Ok(exit::Exit::Success)
}
