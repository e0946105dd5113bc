//! The events that a project names for itself.

use cardwave_runtime::{Context, Entity, Field, List};

use super::Wave;
use crate::state::GameEvent;
use crate::state::args::{self, Args};
use crate::state::signal::{Signal, context};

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

/// The same for these listeners alone, each to its end before the next. With no `card`, each hears of its own.
pub(crate) fn send(
    wave: &mut Wave<'_>,
    name: &str,
    listeners: List,
    target: Entity,
    card: Option<Entity>,
    event: args::Custom,
) {
    let sender = wave.field(Field::Source);
    wave.emit(|| GameEvent::Custom { name: name.to_owned(), unit: sender, value: event.value });
    for place in 0..listeners.len() {
        let host = wave.item(listeners, place);
        let own = wave.world().context_of(host);
        let mut about = Context { target, card: card.unwrap_or(own.card), ..own };
        event.store(&mut about);
        wave.call(wave.world().entity(host).graph, Signal::Custom.channel(), &about);
    }
}
