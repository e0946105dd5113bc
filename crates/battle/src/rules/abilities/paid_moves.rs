//! The cards that a cost moves. A replacement may send one elsewhere, but cannot keep it from being paid.

use cardwave_runtime::{Entity, Name};

use crate::definition::Ruling;
use crate::rules::arrivals::Arrivals;
use crate::rules::{Task, Wave, moving, units};
use crate::state::signal::Signal;
use crate::state::{ActionKind, MoveMode, PendingAction, Spot};

/// The moves of one payment.
#[derive(Default)]
pub(super) struct PaidMoves {
    /// The batch of those that wait for their replacements.
    batch: Option<u32>,
}

impl PaidMoves {
    pub(super) fn add(&mut self, wave: &mut Wave<'_>, card: Entity, zone: Name, spot: Spot) {
        let mode =
            MoveMode { spot, together: wave.content().follows(Ruling::CardsMoveTogether), ..MoveMode::PLAIN };
        let home = wave.world().home_of(card, zone);
        if !wave.content().follows(Ruling::AnyMoveCanBeReplaced) {
            moving::put(wave, card, home, zone, mode);
            return;
        }
        let state = wave.world_mut();
        let paid =
            PendingAction { is_unstoppable: true, ..moving::pending_move(state, card, home, zone, mode) };
        let ticket = state.add_to_batch(paid, &mut self.batch);
        if wave.is_heard(Signal::BeforeMove.channel()) {
            wave.then(Task::Replace(ticket));
        }
    }

    pub(super) fn finish(self, wave: &mut Wave<'_>) {
        match self.batch {
            Some(batch) => wave.then(Task::PayMoves(batch)),
            None => Arrivals::finish(wave),
        }
    }
}

/// Carries out the moves that have waited.
pub(crate) fn complete(wave: &mut Wave<'_>, batch: u32) {
    // Their events give `cost` as their reason.
    wave.world_mut().chain.progress.is_paying = true;
    while let Some(paid) = wave.world_mut().take_pending(batch) {
        if let ActionKind::Move(mode) = paid.action_kind
            && !paid.is_overtaken(wave.world())
        {
            moving::put(wave, paid.card, paid.target, paid.name, mode);
        }
    }
    Arrivals::finish(wave);
    wave.world_mut().chain.progress.is_paying = false;
    units::after_action(wave);
}
