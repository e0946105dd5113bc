//! The measurements behind docs/performance.md.

mod battles;
mod bots;
mod checking;
mod content;
#[cfg(feature = "editor")]
mod editor;
mod effects;
mod link;
#[cfg(any(feature = "lua54", feature = "luajit"))]
mod lua;
mod meter;
mod piles;
mod scaling;
mod state;
mod tools;

use clap::{Parser, Subcommand};
use meter::Meter;

#[derive(Parser)]
struct Args {
    /// Count instructions with callgrind, where the benchmark can, and not time.
    #[arg(long, global = true)]
    instructions: bool,
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(Subcommand)]
enum Benchmark {
    /// The eight reference battles.
    Battles,
    /// A random duel, with abilities and chains.
    Duel,
    /// The search bot's HP in the eight reference battles.
    Strength {
        #[arg(default_value_t = 500)]
        battles: u64,
        #[arg(default_value_t = 0)]
        seed: u64,
    },
    /// The time of its decisions there.
    Decisions,
    /// Its duels against the greedy bot.
    Rivals {
        #[arg(default_value_t = 1_000)]
        duels: u64,
    },
    /// The graphs that `lua` compares, by themselves.
    Effects,
    /// A battle with and without 2,000 cards that it never uses.
    Unused,
    /// Copying, saving and loading a battle, beside playing a card.
    State,
    /// Ten times the units, statuses, multipliers, nodes and cards in a pile.
    Scaling,
    /// Checking ten times the definitions, and ten times the problems.
    Checking,
    /// Two threads against one.
    Threads,
    /// Jumps in a history of 100,000 steps.
    History,
    /// Importing 2,000 skills.
    Import,
    /// A saved edit reaching a running game.
    Link,
    /// Effects as graphs and as Lua.
    #[cfg(any(feature = "lua54", feature = "luajit"))]
    Lua,
    /// The editor's frames on 1,000 nodes, and opening 2,000 cards.
    #[cfg(feature = "editor")]
    Editor,
    /// What callgrind is given to run.
    #[command(hide = true)]
    Repeat { workload: String, times: u64 },
}

fn main() -> anyhow::Result<()> {
    let Args { instructions, benchmark } = Args::parse();
    let meter = if instructions { Meter::Instructions } else { Meter::Time };
    match benchmark {
        Benchmark::Battles => battles::reference(meter),
        Benchmark::Duel => battles::duel(meter),
        Benchmark::Strength { battles, seed } => bots::strength(battles, seed),
        Benchmark::Decisions => bots::cost(),
        Benchmark::Rivals { duels } => bots::duels(duels),
        Benchmark::Effects => effects::report(meter),
        Benchmark::Unused => battles::unused(meter),
        Benchmark::State => state::report(meter),
        Benchmark::Scaling => scaling::report(meter),
        Benchmark::Checking => checking::report(meter),
        Benchmark::Threads => battles::threads(),
        Benchmark::History => tools::history(),
        Benchmark::Link => link::report(),
        Benchmark::Import => tools::import(),
        #[cfg(any(feature = "lua54", feature = "luajit"))]
        Benchmark::Lua => lua::report(),
        #[cfg(feature = "editor")]
        Benchmark::Editor => editor::report(),
        Benchmark::Repeat { workload, times } => meter::repeat(&workload, times),
    }
}
