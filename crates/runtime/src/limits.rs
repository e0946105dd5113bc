//! The stated limits. They are the same in every build profile, and far above real use.
//! A later release may raise them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Steps that one wave may take, unless the project sets another figure.
pub const DEFAULT_STEP_LIMIT: u64 = 1_000_000;
/// Bytes in one file.
pub const FILE_BYTES: usize = 64 << 20;
/// Nodes in one graph.
pub const NODES: usize = 20_000;
/// Steps of a Sequence, cases of a Switch, items of a Make List.
pub const PORTS: usize = 1_000;
/// Value nodes in one chain.
pub const VALUE_DEPTH: u32 = 500;
/// Value nodes computed for one input, counting a node each time it is read.
pub const VALUE_COST: u64 = 100_000;
/// Loops, calls and reactions inside one another.
pub const DEPTH: usize = 20_000;
/// Paused paths; also queued runs; also delayed bodies.
pub const WAITING: usize = 20_000;
/// Items in a list, and characters in a text.
pub const LIST: usize = 100_000;
/// Units, cards and statuses that a battle may ever make.
pub const ENTITIES: usize = 100_000;

/// Frames of one path: those of [`DEPTH`], and the one beneath them that runs the wave's own jobs.
pub(crate) const FRAMES: usize = DEPTH + 1;
/// Value nodes in a chain that passes through pure functions and modifiers. Bounds the native stack.
pub(crate) const PURE_DEPTH: u32 = 1_500;
/// Value nodes computed and list items built by one step, or by one question from the host.
pub(crate) const STEP_WORK: u64 = 3_000_000;
/// The same for a whole wave.
pub(crate) const WAVE_WORK: u64 = 300_000_000;
/// Words in the views of one path, and in the copies that one wave keeps waiting.
pub(crate) const VIEW_WORDS: usize = 16 << 20;

/// The limit that stopped a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
// As wide as an entity or an exit, so that a `Result` of one needs no packing.
#[repr(u32)]
pub enum Limit {
    /// The step limit: too many steps in one wave.
    Steps,
    /// Too many loops, calls or reactions inside one another.
    Depth,
    /// Too many paused paths, queued runs or delayed bodies.
    Waiting,
    /// A list or a text grew too long.
    List,
    /// Too many units, cards and statuses.
    Entities,
    /// Values took too much work to compute.
    Work,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Steps => write!(f, "it took more steps than the step limit allows"),
            Self::Depth => write!(f, "loops, functions or reactions were nested too deeply"),
            Self::Waiting => write!(f, "more than {WAITING} paths, runs or delayed bodies were waiting"),
            Self::List => write!(f, "a list or text grew past {LIST} items"),
            Self::Entities => write!(f, "the battle made more than {ENTITIES} units, cards and statuses"),
            Self::Work => write!(f, "its values took too much work to compute"),
        }
    }
}
