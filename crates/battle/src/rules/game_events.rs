//! Raising by hand an event of a game's catalogue.

use cardwave_runtime::{AsWord, Context, Entity, Field, Halt, VariableId};

use super::Wave;
use crate::state::Side;
use crate::state::signal::Signal;

/// An entry node of the catalogue.
#[derive(Clone)]
pub(crate) struct CatalogueEvent {
    pub(crate) id: String,
    pub(crate) fields: Vec<EventField>,
}

/// One part of such an event's context.
#[derive(Clone)]
pub(crate) struct EventField {
    pub(crate) field: Field,
    /// Holds its value, if the designer can set that.
    pub(crate) variable: Option<VariableId>,
    /// The player stands for any of the game's entities.
    pub(crate) is_entity: bool,
}

pub(crate) fn raise(wave: &mut Wave<'_>, event: u32, holder: Entity) -> Result<(), Halt> {
    let tables = wave.content();
    let player = wave.world().leader(Side::Player);
    let mut context = Context::default();
    let Some(declared) = tables.game_events.get(event as usize) else { return Ok(()) };
    for part in &declared.fields {
        let word = match part.variable {
            Some(variable) => wave.query(|eval| eval.variable(variable, Entity::NONE))?,
            None if part.is_entity => player.to_word(),
            None => 0,
        };
        match part.field {
            Field::Target => context.target = Entity::from_word(word),
            Field::Card => context.card = Entity::from_word(word),
            Field::Arg(place) => context.args[usize::from(place)] = word,
            _ => {}
        }
    }
    wave.world_mut().turn.raising = (event, holder);
    wave.raise(Signal::OfGame.channel(), [Entity::NONE; 2], || context);
    wave.world_mut().turn.raising = Default::default();
    Ok(())
}
