//! What actions really do. Nodes read their inputs and call these; none knows a card or status by id.

pub(crate) mod abilities;
pub(crate) mod absence;
pub(crate) mod allowances;
pub(crate) mod arrivals;
pub(crate) mod attachments;
pub(crate) mod bonds;
pub(crate) mod campaign;
pub(crate) mod cards;
pub(crate) mod control;
pub(crate) mod custom_events;
pub(crate) mod deaths;
pub(crate) mod deck;
pub(crate) mod drawing;
pub(crate) mod explain;
mod falls;
pub(crate) mod game_events;
pub(crate) mod grants;
pub(crate) mod health;
pub(crate) mod influences;
mod innate;
pub(crate) mod intents;
pub(crate) mod items;
mod last_known;
pub(crate) mod lasting;
pub(crate) mod lines;
mod long_product;
pub(crate) mod making;
pub(crate) mod modifiers;
pub(crate) mod moving;
mod numbers;
pub(crate) mod outcome;
pub(crate) mod pending;
pub(crate) mod permissions;
pub(crate) mod playing;
pub(crate) mod quiet_moves;

mod renewal;
pub(crate) mod reshaping;
mod rulebook;
mod stages;
pub(crate) mod stats;
pub(crate) mod statuses;
pub(crate) mod subjects;
pub(crate) mod targeted;
mod tasks;
pub(crate) mod turns;
pub(crate) mod units;
mod world;

use crate::state::BattleState;
pub(crate) use numbers::NumberCode;
pub(crate) use rulebook::Rulebook;
pub(crate) use tasks::Task;

pub(crate) type Wave<'a> = cardwave_runtime::Wave<'a, BattleState>;
pub(crate) type Eval<'a> = cardwave_runtime::Eval<'a, BattleState>;

pub(crate) type Input<T> = cardwave_runtime::Input<BattleState, T>;
