//! What a debugger reads and does. A game needs none of it.

use cardwave_runtime::{Awaiting, DelayedBody, Entity, Misuse, NodeId, PathView, PinValue, RunId, suggest};

use super::{Battle, SetupError};
use crate::definition::Role;
use crate::rules::{Task, explain, influences, intents};
use crate::state::signal::Signal;
use crate::state::{DamageKind, Event, Explanation, Influence};
use crate::tables::names;

/// A view of a battle's wave, and of the reasons behind its figures.
#[derive(Clone, Copy, Debug)]
pub struct Inspector<'a>(&'a Battle);

#[doc(hidden)]
impl Battle {
    /// Begins the wave of one of the events in a game's catalogue: for one card or unit, or for all that listen.
    pub fn raise(&mut self, event: &str, holder: Option<Entity>) -> Result<Result<(), Misuse>, SetupError> {
        let ids = || self.tables().game_events.iter().map(|decl| &*decl.id);
        let unknown = || SetupError::Unknown {
            kind: "event in the game's catalogue",
            name: event.to_owned(),
            mend: suggest(event, ids()),
        };
        let event = ids().position(|id| id == event).ok_or_else(unknown)? as u32;
        Ok(self.engine.start(Task::Raise { event, holder: holder.unwrap_or_default() }))
    }

    pub fn inspect(&self) -> Inspector<'_> {
        Inspector(self)
    }

    /// Like [`run_steps`](Self::run_steps), and also reports traces and notes. The result is the same.
    pub fn run_traced(&mut self, steps: u64, events: &mut Vec<Event>) -> Awaiting {
        self.run_with(|engine| engine.run_traced(steps, events))
    }
}

impl<'a> Inspector<'a> {
    /// The node that takes the next step, or that the wave is paused at, and its run.
    pub fn position(self) -> Option<(NodeId, RunId)> {
        self.0.engine.position()
    }

    /// Every path of the wave: the one whose turn it is, then the others as they will be served.
    pub fn paths(self) -> Vec<PathView> {
        self.0.engine.paths()
    }

    /// The runs at the back of the wave, next first, each with its host.
    pub fn queued(self) -> Vec<(NodeId, Entity)> {
        self.0.engine.queued()
    }

    /// The triggers, modifiers and permissions that are in play, each with its host.
    pub fn listeners(self) -> impl Iterator<Item = (NodeId, Entity)> + use<'a> {
        self.0.engine.listeners()
    }

    /// The value of every data output in the innermost graph of one of the [`paths`](Self::paths).
    pub fn pin_values(self, path: usize) -> Vec<PinValue> {
        self.0.engine.pin_values(path)
    }

    /// The delayed bodies that have not run yet.
    pub fn delayed(self) -> Vec<DelayedBody> {
        self.0.engine.delayed_bodies()
    }

    /// Roughly what a clone of the battle takes beyond its own size.
    pub fn heap_bytes(self) -> usize {
        const BUFFERS: usize = 1_024;
        let state = self.0.state();
        let tables = size_of_val(&state.entities[..])
            + size_of_val(&state.units[..])
            + size_of_val(state.overrides.all());
        let piles = state.entities.len() * size_of::<Entity>()
            + state.units.len() * self.0.tables().zones.len() * size_of::<Vec<Entity>>();
        BUFFERS
            + tables
            + piles
            + size_of_val(&state.pending[..])
            + size_of_val(&state.played_this_turn[..])
            + self.0.engine.heap_bytes()
            + self
                .0
                .backstage
                .as_ref()
                .map_or(0, |camp| BUFFERS + camp.heap_bytes() + size_of_val(&camp.world().entities[..]))
    }

    /// One of a card's numbers, as if it were played now at `target`.
    pub fn explain_number(self, card: Entity, name: &str, target: Option<Entity>) -> Option<Explanation> {
        let tables = self.0.tables();
        let data = self.0.state().entity(card);
        let wanted = tables.names.find(names::NUMBER, name)?;
        let code = tables.numbers(data.graph).iter().find(|number| number.name == wanted)?;
        Some(self.0.engine.query(|eval| match (code.value(eval, card), code.role) {
            (base, Role::Attack) => explain::damage(
                eval,
                base,
                DamageKind::Attack,
                data.controller(),
                target.unwrap_or_default(),
                card,
            ),
            (base, Role::Block) => explain::gain(eval, base, Signal::ModifyBlock, data.controller(), card),
            (base, Role::Plain) => explain::plain(base),
        }))
    }

    /// Everything that makes a unit or card other than its definition and its own changes say.
    pub fn influences(self, entity: Entity) -> Vec<Influence> {
        let names = self.0.engine.program().names();
        self.0.engine.query(|eval| influences::on(eval, names, entity))
    }

    pub fn explain_cost(self, card: Entity) -> Explanation {
        self.0.engine.query(|eval| explain::cost(eval, card))
    }

    /// The damage that a unit's intent shows.
    pub fn explain_intent(self, unit: Entity) -> Option<Explanation> {
        intents::intent_of(self.0.state(), self.0.tables(), unit)?;
        let base = self.0.engine.query(|eval| intents::figures(eval, unit).damage);
        let target = intents::aim_of(self.0.state(), unit);
        Some(
            self.0
                .engine
                .query(|eval| explain::damage(eval, base, DamageKind::Attack, unit, target, Entity::NONE)),
        )
    }
}
