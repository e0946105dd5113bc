//! Abilities with a condition, a cost, a target and an operation, and the chains that they form.
//!
//! A link is a parked run. The procedure in `chain` decides what happens next, and takes that run up
//! again for each [`Errand`], which the Ability node then carries out as an ordinary step.

pub(crate) mod bill;
pub(crate) mod categories;
pub(crate) mod causes;
pub(crate) mod chain;
pub(crate) mod check;
pub(crate) mod code;
pub(crate) mod legality;
mod matching;
mod saved;
mod state;
mod wiring;

pub use code::AbilityId;
pub use legality::Obstacle;
pub(crate) use saved::SavedChain;
pub use state::Negation;
pub(crate) use state::{Aimed, Chain, Errand, Link, LinkStage, Pick};
pub(crate) use wiring::Wiring;

pub(crate) const ABILITY_NODE: &str = "ability";
pub(crate) const ACTIVATE_NODE: &str = "on_activate";
pub(crate) const PLAY_NODE: &str = "on_play";
/// The kinds of cost node begin with this.
pub(crate) const COST_PREFIX: &str = "pay_";
