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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Play,
    Other,
}

/// Picks uniformly among the playable cards and legal abilities, then among their targets, and ends the turn only when nothing is playable.
#[derive(Debug, Default)]
pub struct RandomBot {
    entities: Vec<Entity>,
    abilities: Vec<(Entity, cardwave_battle::AbilityId)>,
    picks: Vec<usize>,
}

impl RandomBot {
    /// Plays a battle to its end.
    pub fn play_out(&mut self, battle: &mut Battle, seed: u64) -> Played {
        let (mut dice, mut plays, mut inputs) = (Dice::new(seed, Stream::Bots), 0, 0);
        while inputs < MOST_INPUTS {
            match battle.run_unwatched() {
                _ if battle.turn() > MOST_TURNS => break,
                Awaiting::Input if battle.outcome().is_some() => break,
                Awaiting::Input | Awaiting::Choice => {}
                _ => {
                    battle.tick(battle.time_left().unwrap_or_default());
                    continue;
                }
            }
            let deed = self.act(battle, &mut dice);
            plays += u64::from(deed == Some(Deed::Play));
            inputs = if deed.is_some() { inputs + 1 } else { MOST_INPUTS };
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

    /// Gives the battle the input or the answer that it awaits. `None` if it was refused.
    #[inline]
    pub fn act(&mut self, battle: &mut Battle, dice: &mut Dice) -> Option<Deed> {
        if battle.awaiting() == Awaiting::Choice {
            self.pick_answer(battle, dice);
            return battle.choose(&self.picks).ok().map(|()| Deed::Other);
        }
        battle.playable(&mut self.entities);
        battle.activatable(&mut self.abilities);
        let pick = one_of(self.entities.len() + self.abilities.len(), dice);
        if let Some(&card) = self.entities.get(pick) {
            battle.targets(card, &mut self.entities);
            return battle
                .play(card, self.entities.get(one_of(self.entities.len(), dice)).copied())
                .ok()
                .map(|()| Deed::Play);
        }
        let given = match self.abilities.get(pick - self.entities.len()) {
            Some(&(host, ability)) => battle.activate(host, ability),
            None => battle.end_turn(),
        };
        given.ok().map(|()| Deed::Other)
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

#[inline]
fn one_of(count: usize, dice: &mut Dice) -> usize {
    if count > 1 { dice.below(count) } else { 0 }
}
