//! All that the workbench needs from the machine: a [`Store`] for files, and [`Tasks`] for threads and time.

mod disk;
mod disk_write;
pub mod git;
mod memory;
mod mounted;
mod player;
mod store;
mod tasks;
mod text;

use std::sync::{Arc, LazyLock};

pub use disk::Disk;
pub use disk_write::finish_writes;
pub use memory::MemoryStore;
pub use player::{NoPlayer, player_folder};
pub use store::{Entry, EntryKind, FileError, Guard, Reader, Stamp, Store, has_extension, portable};
pub use tasks::{OneThread, Panicked, Task, Tasks, Threads, Worker};
pub use text::decode;

#[derive(Clone, Debug)]
pub struct Platform {
    pub store: Arc<dyn Store>,
    pub tasks: Arc<dyn Tasks>,
}

impl Platform {
    /// The same, but with a read-only folder of these files in the place of whatever is at `folder`.
    pub fn with_mounted(
        &self,
        folder: &std::path::Path,
        files: &[(std::path::PathBuf, Vec<u8>)],
    ) -> Result<Self, FileError> {
        Ok(Self {
            store: Arc::new(mounted::Mounted::new(self.store.clone(), folder, files)?),
            tasks: self.tasks.clone(),
        })
    }
    /// Touches no file and starts no thread.
    pub fn in_memory(store: Arc<MemoryStore>) -> Self {
        Self { store, tasks: Arc::new(OneThread::default()) }
    }
}

/// The disk, and as many threads as there are cores.
pub fn native() -> &'static Platform {
    static NATIVE: LazyLock<Platform> =
        LazyLock::new(|| Platform { store: Arc::new(Disk), tasks: Arc::new(Threads) });
    &NATIVE
}
