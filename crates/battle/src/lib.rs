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
//! let mut events = Vec::new();
//! let mut hand = Vec::new();
//! assert_eq!(battle.run(&mut events), Awaiting::Input);
//!
//! battle.playable(&mut hand);
//! battle.play(hand[0], None)?;
//! battle.run(&mut events);
//! assert_eq!(battle.units().last().map(|dummy| dummy.hp()), Some(96));
//! # Ok(())
//! # }
//! ```

mod content;
mod definition;
mod host;
mod nodes;
mod rules;
mod save;
mod search;
mod state;
mod tables;

pub use cardwave_runtime::graph::Literal;
pub use cardwave_runtime::{Awaiting, Decimal, Entity, Misuse, Value};
pub use content::{BundleError, Content, KeywordView, UnknownLanguage};
pub use definition::{Cost, DefinitionKind, Look, Target};
pub use host::{
    AbilityView, Battle, CampaignView, CardView, Carried, Intent, ItemView, LinkView, Loadout, Refusal,
    Report, Seat, Setup, SetupError, StatusView, TextPart, UnitView, VariableView,
};
pub use rules::abilities::Obstacle;
pub use save::LoadError;
pub use search::{Move, Search};
pub use state::{DamageKind, Dice, Event, GameEvent, Negation, Outcome, Phase, Side, Stream};
pub use tables::AbilityId;

#[cfg(feature = "unstable-peer")]
pub use host::peer;

/// The open Choice of a [`Battle`].
pub type Choice<'a> = cardwave_runtime::Choice<'a, state::BattleState>;

/// Definitions as they stand in files, and checking them. For tools; a game needs none of it.
#[doc(hidden)]
pub mod authoring {
    pub use crate::content::{
        Checker, Finding, Message, PSEUDO, Words, ability_title, built_ins, decl_among, game_decls, id_fault,
        in_words, messages, own_figures,
    };
    pub use crate::definition::{
        Bundle, Campaign, Card, Catalogue, Crop, DeathOrder, Deaths, DecayTime, Deck, Definition, Earlier,
        Encounter, EnemyGroup, EnemyPick, EntityFields, FORMAT, FieldValues, FormerNames, Function, Move,
        Number, Potion, Preset, Project, Relic, Retired, Role, Rules, Ruling, SettingHelp, Stacking, Stats,
        Status, TurnOf, Unit, Visibility, Zone, note_rename,
    };
    pub use crate::nodes::categories::{InferredCategory, inferred_categories};
    pub use crate::nodes::{catalog, marks};
}

/// Listing a player's moves. For tools; a game needs none of it.
#[doc(hidden)]
pub mod moves {
    pub use crate::search::{Key, Moves, run_to_decision};
}

/// Looking inside a wave and behind a figure. For tools; a game needs none of it.
#[doc(hidden)]
pub mod debug {
    pub use crate::host::Inspector;
    pub use crate::state::{Effect, Explanation, Influence, Lasting, Modifier, Note, Stage};
}
