//! Abilities with a condition, a cost, a target and an operation, and the chains that they form.
//!
//! A link is a parked run. The procedure in `chain` decides what happens next, and takes that run up
//! again for each request, which the Ability node then carries out as an ordinary step.

pub(crate) mod activation;
pub(crate) mod amounts;
pub(crate) mod bill;
pub(crate) mod causes;
pub(crate) mod chain;
pub(crate) mod code;
pub(crate) mod copies;
pub(crate) mod fights;
pub(crate) mod keywords;
pub(crate) mod legality;
pub(crate) mod links;
pub(crate) mod listing;
mod matching;
pub(crate) mod modes;
pub(crate) mod negation;
pub(crate) mod paid_moves;
mod paid_stacks;
pub(crate) mod replacing;
pub(crate) mod short_bill;
pub(crate) mod target_groups;
pub(crate) mod uses;
pub(crate) mod windows;

pub use legality::Obstacle;
