//! The progress of an action that brings cards into zones one at a time, and may wait for reactions in between.

use cardwave_runtime::{Entity, Flow, List, Name, Output};

use super::abilities::causes;
use super::moving::MoveResult;
use super::{Task, Wave, control, moving, quiet_moves, units};
use crate::state::{BattleState, MoveMode};

/// The slots of the run's view that hold it.
#[derive(Clone, Copy)]
pub(crate) struct Arrivals {
    pub(crate) arrived: Output<List>,
    pub(crate) ticket: Output<i64>,
    /// Keeps its events in one group.
    pub(crate) action: Output<i64>,
}

impl Arrivals {
    /// Starts the action, or finishes the move that it was interrupted in. True if that raised more to wait for.
    #[inline(always)]
    pub(crate) fn begin(&self, wave: &mut Wave<'_>) -> bool {
        if !wave.is_resumed() {
            wave.clear(self.arrived);
            return false;
        }
        if wave.content().keeps_causes {
            let action = wave.read(self.action) as u32;
            causes::action(wave, Some(action));
        }
        let ticket = wave.read(self.ticket) as u32;
        wave.set(self.ticket, 0);
        if ticket == 0 {
            return false;
        }
        let Some(card) = moving::complete(wave, ticket) else { return false };
        self.record(wave, card, MoveResult::Done(true))
    }

    /// Does [`quiet_moves::move_top`], and notes the cards.
    #[inline(always)]
    pub(crate) fn move_top(
        &self,
        wave: &mut Wave<'_>,
        unit: Entity,
        zones: (Name, Name),
        limits: (usize, usize),
        drawn: bool,
    ) -> usize {
        let count = quiet_moves::move_top(wave, unit, zones, limits, drawn);
        wave.append_from(self.arrived, move |state| {
            let pile = state.pile(unit, zones.1);
            &pile[pile.len() - count..]
        });
        count
    }

    /// Offers the moves of several cards to the replacements as one batch, and returns that.
    pub(crate) fn offer_together(&self, wave: &mut Wave<'_>, cards: List, landing: Landing) -> u32 {
        wave.clear(self.arrived);
        let mut batch = None;
        for place in 0..cards.len() {
            let card = wave.item(cards, place);
            let state = wave.world_mut();
            let unit = landing.holder_of(state, card);
            let asked = moving::pending_move(state, card, unit, landing.to, landing.mode);
            let ticket = state.add_to_batch(asked, &mut batch);
            wave.then(Task::Replace(ticket));
        }
        batch.unwrap_or_default()
    }

    /// Carries out what the replacements have left of such a batch.
    pub(crate) fn land_together(&self, wave: &mut Wave<'_>, batch: u32) {
        self.begin(wave);
        for _ in wave.world().batch(batch) {
            if let Some(card) = moving::complete(wave, batch) {
                self.record(wave, card, MoveResult::Done(true));
            }
        }
        Self::finish(wave);
    }

    /// Ends an action whose cards may have moved together.
    #[inline(always)]
    pub(crate) fn finish(wave: &mut Wave<'_>) {
        if !wave.world().unannounced.is_empty() {
            moving::announce_together(&mut wave.reborrow());
        }
    }

    pub(crate) fn wait(&self, wave: &mut Wave<'_>) -> Flow {
        if wave.content().keeps_causes {
            let action = causes::action(wave, None);
            wave.set(self.action, action.into());
        }
        Flow::Again
    }

    /// Notes what came of one card. True if the action must wait before the next.
    #[inline]
    pub(crate) fn record(&self, wave: &mut Wave<'_>, card: Entity, requested: MoveResult) -> bool {
        match requested {
            MoveResult::Offered(ticket) => {
                wave.set(self.ticket, ticket.into());
                return true;
            }
            MoveResult::Done(true) => wave.append(self.arrived, card),
            MoveResult::Done(false) => {}
        }
        units::after_action(wave);
        wave.is_interrupted()
    }
}

/// Where the cards of one action go.
#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub(crate) to: Name,
    pub(crate) owner: Entity,
    pub(crate) mode: MoveMode,
}

impl Landing {
    /// The unit in whose zone a card that is moved is to lie. One that is given to its controller becomes theirs.
    #[inline]
    pub(crate) fn holder_of(self, state: &mut BattleState, card: Entity) -> Entity {
        if self.owner == state.entity(card).controller() {
            control::make_own(state, card);
        }
        if self.owner.is_none() { state.home_of(card, self.to) } else { self.owner }
    }
}

/// Moves the first cards of a list at once, as far as they lie in that order on top of one zone. Returns how many.
#[inline(always)]
pub(crate) fn move_quietly(wave: &mut Wave<'_>, cards: List, landing: Landing, arrivals: &Arrivals) -> usize {
    let first = wave.world().entity(wave.item(cards, 0));
    let unit = first.controller();
    let zones = (first.zone, landing.to);
    let is_own = landing.owner.is_none() || landing.owner == unit;
    let capacity = if is_own { quiet_moves::capacity(wave, zones) } else { 0 };
    let pairs = wave.world().pile(unit, zones.0).iter().zip(wave.items::<Entity>(cards));
    let on_top = pairs.take_while(|(lying, listed)| **lying == *listed).count();
    wave.clear(arrivals.arrived);
    arrivals.move_top(wave, unit, zones, (on_top, capacity), false)
}
