//! Inputs that say who makes them, for a game with several players.

use cardwave_runtime::{Entity, Misuse};

use super::{Battle, Refusal};
use crate::rules::Task;
use crate::state::Side;
use crate::tables::AbilityId;

/// One player's place at a battle. Each input is as the [`Battle`]'s, but is refused with [`Refusal::NotYours`] if it
/// is another player's to make.
#[derive(Debug)]
pub struct Seat<'a> {
    battle: &'a mut Battle,
    player: Entity,
}

impl Battle {
    /// The seat of a unit, which is usually a side's [`leader`](Self::leader).
    pub fn seat(&mut self, player: Entity) -> Seat<'_> {
        Seat { battle: self, player }
    }

    /// A side's first vital unit, or else its first. None if nobody of it stands.
    pub fn leader(&self, side: Side) -> Entity {
        self.state().leader(side)
    }

    /// The side that has won, once either has.
    pub fn winner(&self) -> Option<Side> {
        self.outcome()?.winner()
    }

    /// Whether `player` decides for a card, unit or status. A side's players share its units that are not vital.
    pub fn decides_for(&self, player: Entity, entity: Entity) -> bool {
        let state = self.state();
        let decider = state.controller_of(entity);
        let is_on_its_side = state.unit(player).is_some() && state.side(player) == state.side(decider);
        is_on_its_side && (decider == player || !state.is_vital(decider))
    }
}

impl Seat<'_> {
    /// See [`Battle::play`].
    pub fn play(&mut self, card: Entity, target: Option<Entity>) -> Result<(), Refusal> {
        self.claim(card)?;
        self.battle.play(card, target)
    }

    /// See [`Battle::activate`].
    pub fn activate(&mut self, host: Entity, ability: AbilityId) -> Result<(), Refusal> {
        self.claim(host)?;
        self.battle.activate(host, ability)
    }

    /// See [`Battle::use_potion`].
    pub fn use_potion(&mut self, potion: Entity, target: Option<Entity>) -> Result<(), Refusal> {
        self.claim(potion)?;
        self.battle.use_potion(potion, target)
    }

    /// See [`Battle::end_turn`].
    pub fn end_turn(&mut self) -> Result<(), Refusal> {
        self.claim(self.battle.active())?;
        self.battle.end_turn()
    }

    /// See [`Battle::choose`].
    pub fn choose(&mut self, picks: &[usize]) -> Result<(), Refusal> {
        let chooser = self.battle.choice().ok_or(Misuse::NoChoice)?.chooser();
        self.claim(if chooser.is_none() { self.battle.active() } else { chooser })?;
        Ok(self.battle.choose(picks)?)
    }

    /// Gives up for this player's side, at any time. An open Choice is dropped. Call [`Battle::run`] next.
    pub fn concede(&mut self) -> Result<(), Refusal> {
        let side = self.battle.state().unit(self.player).ok_or(Refusal::NotYours)?.side;
        self.battle.engine.interrupt(Task::Concede(side))?;
        if let Some(course) = &mut self.battle.engine.world_mut().course {
            course.is_conceded |= side == Side::Player;
        }
        Ok(())
    }

    fn claim(&self, entity: Entity) -> Result<(), Refusal> {
        if self.battle.decides_for(self.player, entity) { Ok(()) } else { Err(Refusal::NotYours) }
    }
}
