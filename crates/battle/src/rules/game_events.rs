//! Raising by hand an event of a game's catalogue.

use cardwave_runtime::{AsWord, Context, Entity, Field, Halt, PortRole, Type};

use super::Wave;
use crate::state::Side;
use crate::state::signal::Signal;

pub(crate) fn raise(wave: &mut Wave<'_>, event: u32, holder: Entity) -> Result<(), Halt> {
    let tables = wave.content();
    let player = wave.world().leader(Side::Player);
    let mut context = Context::default();
    let Some(decl) = tables.game_events.get(event as usize) else { return Ok(()) };
    for port in &decl.ports {
        let word = match (tables.game_values.get(&format!("{}.{}", decl.id, port.name)), &port.ty) {
            (Some(&variable), _) => wave.query(|eval| eval.variable(variable, Entity::NONE))?,
            (None, Type::Entity(_)) => player.to_word(),
            _ => 0,
        };
        match port.role {
            PortRole::Context(Field::Target) => context.target = Entity::from_word(word),
            PortRole::Context(Field::Card) => context.card = Entity::from_word(word),
            PortRole::Context(Field::Arg(place)) => context.args[usize::from(place)] = word,
            _ => {}
        }
    }
    wave.world_mut().turn.raising = (event, holder);
    wave.raise(Signal::OfGame.channel(), [Entity::NONE; 2], || context);
    wave.world_mut().turn.raising = Default::default();
    Ok(())
}
