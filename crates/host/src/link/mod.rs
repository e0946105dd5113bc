//! The live link's side of a game, or its absence.

#[cfg(not(feature = "link"))]
mod off;
#[cfg(feature = "link")]
mod on;

#[cfg(not(feature = "link"))]
pub(crate) use off::Tie;
#[cfg(feature = "link")]
pub(crate) use on::Tie;
#[cfg(feature = "link")]
pub use on::{open_link, open_link_in};
