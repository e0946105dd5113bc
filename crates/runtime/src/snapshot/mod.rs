//! Saving an engine at any step, in terms that outlive the compiler: ids, never offsets.

mod fit;
mod load;
mod load_view;
mod save;
mod shape;
mod variables;

pub use shape::Snapshot;

/// Why a snapshot does not fit a program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// A graph with paused or delayed work has had a node, wire or setting changed.
    #[error(
        "the save has paused or delayed work in {kind} {id:?}, whose nodes, wires or settings have changed since"
    )]
    GraphChanged {
        /// Such as `card`.
        kind: String,
        /// Its id in the save.
        id: String,
    },
    /// The save uses a definition or name that has been deleted.
    #[error("the save needs {kind} {id:?}, which the content does not have")]
    Missing {
        /// Such as `card`.
        kind: String,
        /// Its id in the save.
        id: String,
    },
    /// A saved value, such as a variable, has another type now.
    #[error("the save holds {name} as another type than the content does")]
    TypeChanged {
        /// Which value, in words.
        name: String,
    },
    /// The save contradicts itself. The text says how.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// A saved name has gone, and something of its sort has come, so it may have been renamed.
    #[error(
        "the save has the {kind} {name:?}, which has gone; if that is now called {now:?}, put \
         `former_names: {{{name:?}: {now:?}}}` where it is declared, and if not, export with `--after`"
    )]
    Renamed {
        /// Such as `variable`.
        kind: String,
        /// Its name in the save.
        name: String,
        /// What it may be called now.
        now: String,
    },
}

impl SnapshotError {
    pub(crate) fn damaged(what: &str) -> Self {
        Self::Damaged(what.to_owned())
    }
}
