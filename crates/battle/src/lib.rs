//! A general card battle in which cards, statuses, enemies and even the turns are Cardwave graphs.
//!
//! A game loads an exported bundle as [`Content`], starts a [`Battle`], gives it inputs, and shows
//! the [`Event`]s that come back.
//!
//! ```
//! use cardwave_battle::{Awaiting, Battle, Content, Setup};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let content = Content::from_bundle(r#"Bundle(format: 1, project: (format: 1), definitions: [
//!     Card(format: 1, id: "jab", target: Enemy, graph: (
//!         nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 4})},
//!         wires: [("play.out", "hit.in")],
//!     )),
//! ])"#)?;
//! let mut battle = Battle::start(Setup::new(&content).add_enemy("dummy")?.add_cards("jab", 5)?, 7)?;
//! let (mut events, mut hand) = (Vec::new(), Vec::new());
//! assert_eq!(battle.run(&mut events), Awaiting::Input);
//!
//! battle.playable(&mut hand);
//! battle.play(hand[0], None)?;
//! battle.run(&mut events);
//! assert_eq!(battle.units().last().map(|dummy| dummy.hp()), Some(96));
//! # Ok(())
//! # }
//! ```

mod abilities;
mod arena;
mod content;
mod definition;
mod host;
mod mechanics;
mod nodes;

pub use abilities::{AbilityId, Negation, Obstacle};
pub use arena::{Outcome, Phase, Side};
pub use cardwave_runtime::{Awaiting, Decimal, Entity, Misuse, Value};
pub use content::{BundleError, Content};
pub use definition::{Cost, DefinitionKind, Look, Target};
pub use host::{
    AbilityView, Battle, CardView, Event, GameEvent, Intent, LinkView, LoadError, Refusal, Setup, SetupError,
    StatusView, TextPart, UnitView,
};
pub use mechanics::modifiers::DamageKind;

#[doc(hidden)]
pub use arena::{Dice, Stream};
#[cfg(feature = "unstable-peer")]
#[doc(hidden)]
pub use host::peer;

/// The open Choice of a [`Battle`].
pub type Choice<'a> = cardwave_runtime::Choice<'a, arena::Arena>;

/// Definitions as they stand in files, and checking them. For tools; a game needs none of it.
#[doc(hidden)]
pub mod authoring {
    pub use crate::abilities::categories::{InferredCategory, inferred_categories};
    pub use crate::content::{Checker, Finding, built_ins, id_fault};
    pub use crate::definition::{
        Bundle, Card, Catalogue, Deaths, Deck, Definition, Encounter, FORMAT, Function, Moment, Move, Number,
        Project, Role, Rules, Stacking, Stats, Status, Traits, Unit, Visibility, Zone,
    };
    pub use crate::nodes::catalog;
}

/// Looking inside a wave and behind a figure. For tools; a game needs none of it.
#[doc(hidden)]
pub mod debug {
    pub use crate::host::Inspector;
    pub use crate::mechanics::Stage;
    pub use crate::mechanics::explain::{Explanation, Modifier, Note};
}
