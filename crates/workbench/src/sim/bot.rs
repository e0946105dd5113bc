use cardwave_battle::{Awaiting, Battle, Dice, Entity, Outcome, Stream};

/// A battle that reaches either of these is stopped, and counted apart.
pub const MOST_TURNS: i64 = 1_000;
pub const MOST_INPUTS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Win,
    Loss,
    /// It met the cap on turns or inputs, or its rules ran away.
    Unfinished,
}

/// How one battle went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Played {
    pub ending: Ending,
    /// 0 unless it was won.
    pub hp: i64,
    pub turns: i64,
    pub plays: u64,
    /// Whether the guard stopped any wave.
    pub faulted: bool,
}

/// Picks uniformly among the playable cards, then among their targets, and ends the turn only when nothing is playable.
#[derive(Debug, Default)]
pub struct RandomBot {
    entities: Vec<Entity>,
    picks: Vec<usize>,
}

impl RandomBot {
    /// Plays a battle to its end.
    pub fn play_out(&mut self, battle: &mut Battle, seed: u64) -> Played {
        let (mut dice, mut plays, mut inputs) = (Dice::new(seed, Stream::Bots), 0, 0);
        while inputs < MOST_INPUTS && battle.turn() <= MOST_TURNS {
            let accepted = match battle.run_unwatched() {
                Awaiting::Input if battle.outcome().is_some() => break,
                Awaiting::Input => match self.pick_play(battle, &mut dice) {
                    Some((card, target)) => battle.play(card, target).inspect(|()| plays += 1).is_ok(),
                    None => battle.end_turn().is_ok(),
                },
                Awaiting::Choice => {
                    self.pick_answer(battle, &mut dice);
                    battle.choose(&self.picks).is_ok()
                }
                _ => {
                    battle.tick(battle.time_left().unwrap_or_default());
                    continue;
                }
            };
            inputs = if accepted { inputs + 1 } else { MOST_INPUTS };
        }
        let ending = match battle.outcome() {
            Some(Outcome::Win) => Ending::Win,
            Some(Outcome::Loss) => Ending::Loss,
            _ => Ending::Unfinished,
        };
        let hp =
            battle.unit(battle.player()).filter(|_| ending == Ending::Win).map_or(0, |player| player.hp());
        Played { ending, hp, turns: battle.turn().min(MOST_TURNS), plays, faulted: battle.faults() > 0 }
    }

    fn pick_play(&mut self, battle: &Battle, dice: &mut Dice) -> Option<(Entity, Option<Entity>)> {
        battle.playable(&mut self.entities);
        let card = self.pick_entity(dice)?;
        battle.targets(card, &mut self.entities);
        Some((card, self.pick_entity(dice)))
    }

    fn pick_entity(&self, dice: &mut Dice) -> Option<Entity> {
        self.entities.get(if self.entities.len() > 1 { dice.below(self.entities.len()) } else { 0 }).copied()
    }

    /// Any allowed size of answer is as likely as any other, and so is any set of that size.
    fn pick_answer(&mut self, battle: &Battle, dice: &mut Dice) {
        self.picks.clear();
        let Some(choice) = battle.choice() else { return };
        let size = choice.fewest()
            + dice.below(choice.most() - choice.fewest() + 1 + usize::from(choice.can_skip()));
        let size = if size > choice.most() { 0 } else { size };
        self.picks.extend(0..choice.options().len());
        for place in 0..size {
            let other = place + dice.below(self.picks.len() - place);
            self.picks.swap(place, other);
        }
        self.picks.truncate(size);
    }
}
