//! The save file: its own types, the conversions to and from a live battle, and its migrations.
//!
//! The types in `shapes`, `actions`, `chain`, `causes`, `bonds`, `belongings` and `tasks` are the format. Add optional fields to them, and never
//! change the ones that are there.

mod actions;
mod belongings;
mod bonds;
mod causes;
mod chain;
mod migrations;
mod past;
mod read;
mod renames;
mod shapes;
mod tasks;
mod write;

use cardwave_runtime::{Problem, SnapshotError};
pub(crate) use read::{Loaded, read};
pub(crate) use write::write;

/// Why a save cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The text is not a save, or is in a newer format.
    #[error("this is not a save that can be read: line {line}: {problem}")]
    Unreadable { line: usize, problem: Box<Problem> },
    /// It does not fit the content, or is damaged.
    #[error(transparent)]
    Unfit(#[from] SnapshotError),
}
