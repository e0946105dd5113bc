//! The Cardwave battle behind a C ABI. `include/cardwave.h` is generated from this crate.
//!
//! Every pointer must be null or valid for the call, and every text must end in a zero byte. A null
//! pointer is an error, and no panic crosses.
#![expect(clippy::missing_safety_doc, reason = "one contract, stated above, holds for every function")]

mod boundary;
mod debugging;
mod inputs;
mod items;

mod lifetime;
mod outputs;
mod seats;

use cardwave_host::{Content, Game};

pub use boundary::*;
pub use debugging::*;
pub use inputs::*;
pub use items::*;
pub use lifetime::*;
pub use outputs::*;
pub use seats::*;

/// A loaded bundle. Threads may share one.
pub struct CwContent(Content);

/// One battle, and the events that have not been taken yet.
pub struct CwBattle {
    game: Game,
    /// A call panicked, and may have left it half changed.
    is_broken: bool,
}

// What the header promises about threads.
const _: () = {
    const fn moves<T: Send>() {}
    const fn is_shared<T: Sync>() {}
    moves::<CwBattle>();
    is_shared::<CwContent>();
};
