use cardwave_battle::{AbilityId, Awaiting, Battle, Dice, Entity};

/// The bot uses a potion in one of this many turns, so that some are kept for later fights.
const TURNS_A_POTION: usize = 4;

/// An input or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Play(Entity, Option<Entity>),
    Activate(Entity, AbilityId),
    UsePotion(Entity, Option<Entity>),
    EndTurn,
    /// With the bot's picks.
    Answer,
}

/// Picks uniformly among the playable cards and legal abilities, then among their targets, and ends the turn only when nothing is playable.
/// It may then use a potion first.
#[derive(Debug, Default)]
pub struct RandomBot {
    entities: Vec<Entity>,
    abilities: Vec<(Entity, AbilityId)>,
    pub(crate) picks: Vec<usize>,
}

impl RandomBot {
    /// The places that its last answer picked.
    pub fn picks(&self) -> &[usize] {
        &self.picks
    }

    /// Gives the battle the input or the answer that it awaits. `None` if it was refused.
    pub fn act(&mut self, battle: &mut Battle, dice: &mut Dice) -> Option<Decision> {
        let decision = self.decide(battle, battle.awaiting(), dice);
        if self.carry_out(battle, decision) { Some(decision) } else { None }
    }

    #[inline(always)]
    pub(crate) fn decide(&mut self, battle: &Battle, awaiting: Awaiting, dice: &mut Dice) -> Decision {
        if awaiting == Awaiting::Choice {
            self.pick_answer(battle, dice);
            return Decision::Answer;
        }
        battle.playable(&mut self.entities);
        battle.activatable(&mut self.abilities);
        let pick = one_of(self.entities.len() + self.abilities.len(), dice);
        if let Some(&card) = self.entities.get(pick) {
            battle.targets(card, &mut self.entities);
            return Decision::Play(card, self.entities.get(one_of(self.entities.len(), dice)).copied());
        }
        match self.abilities.get(pick - self.entities.len()) {
            Some(&(host, ability)) => Decision::Activate(host, ability),
            None if battle.potions().next().is_some() => self.potion_or_end(battle, dice),
            None => Decision::EndTurn,
        }
    }

    #[inline(never)]
    fn potion_or_end(&mut self, battle: &Battle, dice: &mut Dice) -> Decision {
        self.entities.extend(usable_potions(battle));
        if self.entities.is_empty() || dice.below(TURNS_A_POTION) > 0 {
            return Decision::EndTurn;
        }
        let potion = self.entities[one_of(self.entities.len(), dice)];
        battle.targets(potion, &mut self.entities);
        Decision::UsePotion(potion, self.entities.get(one_of(self.entities.len(), dice)).copied())
    }

    #[inline(always)]
    pub(crate) fn carry_out(&self, battle: &mut Battle, decision: Decision) -> bool {
        match decision {
            Decision::Play(card, target) => battle.play(card, target).is_ok(),
            Decision::Activate(host, ability) => battle.activate(host, ability).is_ok(),
            Decision::UsePotion(potion, target) => battle.use_potion(potion, target).is_ok(),
            Decision::EndTurn => battle.end_turn().is_ok(),
            Decision::Answer => battle.choose(&self.picks).is_ok(),
        }
    }

    /// Any allowed size of answer is as likely as any other, and so is any set of that size.
    #[inline(never)]
    pub(crate) fn pick_answer(&mut self, battle: &Battle, dice: &mut Dice) {
        self.picks.clear();
        let Some(choice) = battle.choice() else { return };
        let fewest = choice.fewest();
        let most = choice.most();
        // The size past the largest stands for a skip.
        let size = fewest + dice.below(most - fewest + 1 + usize::from(choice.can_skip()));
        let size = if size > most { 0 } else { size };
        self.picks.extend(0..choice.options().len());
        // A Fisher-Yates shuffle, stopped once it has picked enough.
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

pub(crate) fn usable_potions(battle: &Battle) -> impl Iterator<Item = Entity> {
    battle.potions().map(|potion| potion.entity()).filter(|&potion| battle.can_use(potion).is_ok())
}
