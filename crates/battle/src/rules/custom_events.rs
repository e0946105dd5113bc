//! The events that a project names for itself.

use cardwave_runtime::Entity;

use super::Wave;
use crate::state::signal::{Signal, context};
use crate::state::{GameEvent, args};

/// Tells the host of the event by its `name`, and the graphs by its index.
pub(crate) fn raise(
    wave: &mut Wave<'_>,
    name: &str,
    unit: Entity,
    target: Entity,
    card: Entity,
    event: args::Custom,
) {
    wave.emit(|| GameEvent::Custom { name: name.to_owned(), unit, value: event.value });
    wave.raise(Signal::Custom.channel(), [unit, Entity::NONE], || context(unit, target, card, event));
}
