//! Joins the stand-ins of `cardwave-stand-ins` to the battle.

use cardwave_runtime::{Field, NodeDecl, Port, PortRole, Reach, Schema, Trigger, Type};
use cardwave_stand_ins::StandIns;

use super::game_nodes;
use super::game_nodes::GameNodes;
use crate::definition::Definition;
use crate::nodes::own;
use crate::rules::Input;
use crate::rules::game_events::{CatalogueEvent, EventField};
use crate::state::BattleState;
use crate::state::signal::Signal;

/// `None` unless the project has a game's catalogue.
pub(super) fn declare(all: &[&Definition], schema: &mut Schema) -> Option<GameNodes> {
    let declarations = all.iter().find_map(|definition| match definition {
        Definition::Catalogue(catalogue) => Some(&catalogue.declares),
        _ => None,
    })?;
    let stand_ins = StandIns::declare(declarations, schema, game_nodes::is_taken, game_nodes::is_reserved);
    Some(GameNodes {
        catalog: stand_ins.catalog(own(), trigger),
        ids: declarations
            .nodes
            .iter()
            .map(|decl| decl.id.to_string())
            .filter(|id| !game_nodes::is_taken(id))
            .chain(declarations.borrows.iter().cloned())
            .collect(),
        events: stand_ins.events().map(|decl| event(&stand_ins, decl)).collect(),
    })
}

/// All the game's events share one channel, so each listener checks that its own is the one being raised.
fn trigger(own: usize) -> Trigger<BattleState> {
    let mut trigger = Trigger::new(Signal::OfGame.channel(), Reach::Everyone);
    trigger.when = Input::computed(move |eval| {
        let (event, holder) = eval.world().turn.raising;
        event as usize == own && (holder.is_none() || holder == eval.world().anchor(eval.field(Field::Host)))
    });
    trigger
}

fn event(stand_ins: &StandIns, decl: &NodeDecl) -> CatalogueEvent {
    let field = |port: &Port| {
        let PortRole::Context(field) = port.role else { return None };
        Some(EventField {
            field,
            variable: stand_ins.variable(decl, &port.name),
            is_entity: matches!(port.ty, Type::Entity(_)),
        })
    };
    CatalogueEvent { id: decl.id.to_string(), fields: decl.ports.iter().filter_map(field).collect() }
}
