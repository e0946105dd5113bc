//! The live link between a running game and the editor: all of Cardwave's sockets, and the threads that serve them.
//!
//! A game with its own world opens a [`Probe`]. One with the card battle calls `cardwave_host::open_link`.
//!
//! The game listens on loopback, and writes its port and a token to a file that only its user can read. Its own thread
//! never waits on a socket: an editor that falls behind or goes quiet is dropped.

mod directory;
mod messages;
mod peer;
mod probe;
mod server;
mod wire;

pub use probe::Probe;
pub use wire::LinkError;

/// For the editor and `cardwave-host`. It is outside the compatibility promises.
#[doc(hidden)]
pub mod tooling {
    pub use crate::directory::{Listing, games_folder, running_games};
    pub use crate::messages::*;
    pub use crate::peer::{Connection, Peer};
    pub use crate::server::{HALT_PAUSE, Served, Server};
    pub use crate::wire::{MOST_BYTES, VERSION};
}
