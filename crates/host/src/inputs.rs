//! What a game tells its battle. An input only begins a wave, and [`Game::run`] does the work.

use cardwave_battle::{Battle, Decimal, Misuse, Obstacle, Refusal};

use crate::Game;
use crate::journal::{line_of, line_of_answer};
use crate::naming::{pick_of_item, rest};
use crate::shapes::{Action, ActionKind, EntityId};

impl Game {
    /// Plays a card, uses a potion, activates an ability or ends the turn.
    pub fn act(&mut self, action: Action) -> Result<(), Refusal> {
        let subject = action.subject.entity();
        let act = |battle: &mut Battle| match action.kind {
            ActionKind::Play => battle.play(subject, action.target.optional()),
            ActionKind::UsePotion => battle.use_potion(subject, action.target.optional()),
            ActionKind::EndTurn => battle.end_turn(),
            ActionKind::Activate => {
                let ability =
                    battle.abilities(subject).nth(action.ability as usize).map(|it| (it.host, it.id));
                let (host, ability) = ability.ok_or(Obstacle::Place)?;
                battle.activate(host, ability)
            }
        };
        self.give(|battle| line_of(battle, action), act)
    }

    /// The same, but refused unless it is `player`'s to do.
    pub fn act_as(&mut self, player: EntityId, action: Action) -> Result<(), Refusal> {
        let subject =
            if action.kind == ActionKind::EndTurn { self.battle.active() } else { action.subject.entity() };
        self.claim(player, subject.into())?;
        self.act(action)
    }

    /// Answers the open Choice with places among its options, from 0. With none, it skips.
    pub fn choose(&mut self, picks: &[usize]) -> Result<(), Refusal> {
        self.give(|battle| line_of_answer(battle, picks), |battle| Ok(battle.choose(picks)?))
    }

    /// The same, but refused unless the Choice is `player`'s.
    pub fn choose_as(&mut self, player: EntityId, picks: &[usize]) -> Result<(), Refusal> {
        let chooser = self.battle.choice().ok_or(Misuse::NoChoice)?.chooser();
        self.claim(player, if chooser.is_none() { self.battle.active() } else { chooser }.into())?;
        self.choose(picks)
    }

    /// Gives up for a player's side, at any time.
    pub fn concede(&mut self, player: EntityId) -> Result<(), Refusal> {
        let line = |battle: &Battle| Some(format!("concede {}", battle.label(player.entity())));
        self.give(line, |battle| battle.seat(player.entity()).concede())
    }

    /// Throws a potion away, at any time.
    pub fn discard_potion(&mut self, potion: EntityId) -> Result<(), Refusal> {
        let line = |battle: &Battle| Some(format!("drop {}", pick_of_item(battle, potion.entity())?));
        self.give(line, |battle| battle.discard_potion(potion.entity()))
    }

    /// Moves a relic or potion to a place among its like, from 0.
    pub fn move_item(&mut self, item: EntityId, place: usize) -> Result<(), Refusal> {
        let line = |battle: &Battle| {
            Some(format!("arrange {} {}", pick_of_item(battle, item.entity())?, place.saturating_add(1)))
        };
        self.give(line, |battle| battle.move_item(item.entity(), place))
    }

    /// Holds an animation gate, so that a Wait on it pauses until it is released, or for five seconds at most.
    pub fn hold(&mut self, gate: &str) {
        self.set(format!("hold{}", gate_name(gate)), |battle| battle.hold(gate));
    }

    pub fn release(&mut self, gate: &str) {
        self.set(format!("release{}", gate_name(gate)), |battle| battle.release(gate));
    }

    /// Says whether anyone can answer a Choice. Without a presenter, each is skipped.
    pub fn set_presenter(&mut self, present: bool) {
        let word = if present { "on" } else { "off" };
        self.set(format!("presenter {word}"), |battle| battle.set_presenter(present));
    }

    /// Lets time pass for the timer or gate that the wave is at, if any.
    pub fn tick(&mut self, seconds: Decimal) {
        self.keep_up();
        self.has_changed |= self.battle.time_left().is_some();
        let Some(journal) = &mut self.journal else { return self.battle.tick(seconds) };
        let known = journal.entries.len();
        journal.tick(&mut self.battle, seconds, &mut self.events);
        if journal.entries.len() > known {
            self.tie.follow(&self.battle, journal);
        }
    }

    fn claim(&self, player: EntityId, subject: EntityId) -> Result<(), Refusal> {
        if self.battle.decides_for(player.entity(), subject.entity()) {
            Ok(())
        } else {
            Err(Refusal::NotYours)
        }
    }

    fn set(&mut self, line: String, change: impl FnOnce(&mut Battle)) {
        let give = |battle: &mut Battle| {
            change(battle);
            Ok(())
        };
        _ = self.give(|_| Some(line), give);
    }

    fn give(
        &mut self,
        line: impl FnOnce(&Battle) -> Option<String>,
        give: impl FnOnce(&mut Battle) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.keep_up();
        self.has_changed = true;
        self.thinking = None;
        let Some(journal) = &mut self.journal else { return give(&mut self.battle) };
        let position = journal.position(&mut self.battle, &mut self.events);
        let line = line(&self.battle);
        give(&mut self.battle)?;
        match line {
            Some(line) => {
                journal.note(position, line);
                self.tie.follow(&self.battle, journal);
            }
            // No line can name it, so the journal starts again from its result.
            None => self.journal = None,
        }
        Ok(())
    }
}

fn gate_name(gate: &str) -> String {
    if gate.is_empty() { " \"\"".to_owned() } else { rest(gate) }
}
