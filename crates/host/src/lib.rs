//! A battle as a game's screen needs it. The C ABI and every engine's adapter are thin layers over this.
//!
//! A [`Game`] gives its [state](shapes::State) and its [events](shapes::Event) as plain data, for one viewer at a
//! time. `cardwave.schema.json`, beside this crate's manifest, describes the same shapes as JSON.
//!
//! ```
//! use cardwave_host::{Content, Game};
//!
//! # let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
//! #     Card(format: 1, id: "jab", target: Enemy, graph: (
//! #         nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 4})},
//! #         wires: [("play.out", "hit.in")],
//! #     )),
//! # ])"#)?;
//! let mut game = Game::start(&content, r#"{"enemies": ["dummy"], "deck": ["jab"]}"#, 7)?;
//! game.run(u64::MAX);
//! let first = game.actions()[0];
//! assert_eq!(game.preview(first.subject, first.target)?.hits[0].damage, 4);
//! game.act(first)?;
//! game.run(u64::MAX);
//! assert_eq!(game.state(None).units[1].hp, 96);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod describe;
mod game;
#[cfg(test)]
mod generated;
mod inputs;
mod journal;
mod link;
#[doc(hidden)]
pub mod naming;
mod narrate;
mod preview;
mod printed;
mod setup;
pub mod shapes;
mod thinking;

pub use cardwave_battle::{BundleError, Content, Decimal, LoadError, Refusal, UnknownLanguage};
#[cfg(feature = "link")]
pub use cardwave_link::LinkError;
pub use changes::apply;
pub use game::Game;
#[cfg(feature = "link")]
pub use link::{open_link, open_link_in};
pub use printed::printed_cards;
pub use setup::SetupError;
