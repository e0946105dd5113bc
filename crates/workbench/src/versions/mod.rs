//! Two or three versions of a project: what differs between them, and merging them.

mod changes;
mod dispute;
mod merge;
mod playing;
mod remarks;
mod renaming;
mod tree;
mod wording;

pub use changes::{Change, Snapshot, SnapshotError, changes, differences, patch_notes};
pub use dispute::{Dispute, Point, Side};
pub use merge::{Merged, merge};
pub use playing::{Unplayable, study_changes};
