//! How a playout picks its moves. It starts as chance, and learns from each playout which kinds of move do well.

use cardwave_runtime::{AsWord, Awaiting, Dice, Entity, Value};

use super::moves::{Key, usable_potions};
use crate::host::Battle;
use crate::rules::intents;
use crate::state::Side;
use crate::tables::AbilityId;

/// Features share this many weights, by their hash.
const WEIGHT_BITS: u32 = 12;
const LEARNING_RATE: f32 = 0.07;
/// No weight goes further from 1 than this, so that every move is still tried now and then.
const WIDEST: f32 = 30.0;
/// How likely these are at first, beside playing a card.
const END_TURN: f32 = 0.01;
const POTION: f32 = 0.05;

/// A larger answer is left to chance, since each pick is weighed against every option.
const MOST_WEIGHED_PICKS: usize = 8;

/// One thing that could be picked. Its weight is that of its two features, multiplied.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    features: [u16; 2],
    weight: f32,
}

/// How much more of a feature a playout took than it was likely to.
#[derive(Clone, Copy, Debug)]
struct Credit {
    features: [u16; 2],
    surplus: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Policy {
    weights: Box<[f32; 1 << WEIGHT_BITS]>,
    candidates: Vec<Candidate>,
    credits: Vec<Credit>,
    /// The side whose decision is being made, as 1 for the searcher's and -1 for the other.
    sign: f32,
    entities: Vec<Entity>,
    abilities: Vec<(Entity, AbilityId)>,
    picks: Vec<usize>,
}

impl Policy {
    pub(super) fn new() -> Self {
        Self {
            weights: Box::new([1.0; _]),
            candidates: Vec::new(),
            credits: Vec::new(),
            sign: 1.0,
            entities: Vec::new(),
            abilities: Vec::new(),
            picks: Vec::new(),
        }
    }

    /// Gives the battle an input or an answer. False if it was refused.
    #[inline]
    pub(super) fn act(
        &mut self,
        battle: &mut Battle,
        awaiting: Awaiting,
        searcher: Side,
        dice: &mut Dice,
    ) -> bool {
        let side = if awaiting == Awaiting::Choice {
            battle.deciding_side()
        } else {
            battle.state().side(battle.active())
        };
        self.sign = if side == searcher { 1.0 } else { -1.0 };
        if awaiting == Awaiting::Choice {
            return self.answer(battle, dice);
        }
        battle.playable(&mut self.entities);
        let cards = self.entities.len();
        self.entities.extend(usable_potions(battle));
        battle.activatable(&mut self.abilities);
        if self.entities.is_empty() && self.abilities.is_empty() {
            return battle.end_turn().is_ok();
        }
        let threat = threat_to(battle, side);
        self.candidates.clear();
        for place in 0..self.entities.len() {
            let kind = Key::kind_of(battle, self.entities[place]);
            self.offer([kind, kind.and(threat)], if place < cards { 1.0 } else { POTION });
        }
        for place in 0..self.abilities.len() {
            let kind = Key::ANSWER.and(!u64::from(self.abilities[place].1.0));
            self.offer([kind, kind.and(threat)], 1.0);
        }
        self.offer([Key::END_TURN.and(0), Key::END_TURN.and(threat)], END_TURN);
        let place = self.pick(dice);
        if let Some(&subject) = self.entities.get(place) {
            let target = self.aim(battle, subject, dice);
            let given =
                if place < cards { battle.play(subject, target) } else { battle.use_potion(subject, target) };
            return given.is_ok();
        }
        match self.abilities.get(place - self.entities.len()) {
            Some(&(host, ability)) => battle.activate(host, ability).is_ok(),
            None => battle.end_turn().is_ok(),
        }
    }

    fn aim(&mut self, battle: &Battle, subject: Entity, dice: &mut Dice) -> Option<Entity> {
        battle.targets(subject, &mut self.entities);
        if self.entities.len() < 2 {
            return self.entities.first().copied();
        }
        let hp = |unit| battle.state().unit(unit).map_or(0, |unit| unit.hp);
        let weakest = self.entities.iter().map(|&unit| hp(unit)).min();
        self.candidates.clear();
        for place in 0..self.entities.len() {
            let unit = self.entities[place];
            let is_weakest = Some(hp(unit)) == weakest;
            self.offer([Key::TARGET.and(unit.to_word() as u64), Key::SKIP.and(is_weakest.into())], 1.0);
        }
        let place = self.pick(dice);
        Some(self.entities[place])
    }

    fn answer(&mut self, battle: &mut Battle, dice: &mut Dice) -> bool {
        let Some(choice) = battle.choice() else { return false };
        // What an answer is for is told by the ability that asks, if one does.
        let asker = battle.state().chain.links.last().map_or(0, |link| u64::from(link.ability.0) + 1);
        let own = battle.deciding_side();
        self.candidates.clear();
        for option in choice.options() {
            let kind = Key::of_option(battle, &option, Key::kind_of);
            let is_own = matches!(option, Value::Entity(it) if battle.state().side(it) == own);
            self.offer([kind.and(asker).and(is_own.into()), Key::ANSWER.and(asker).and(is_own.into())], 1.0);
        }
        let options = self.candidates.len();
        if choice.can_skip() {
            self.offer([Key::SKIP.and(asker + 2), Key::SKIP.and(!asker)], 1.0);
        }
        let size = choice.fewest() + dice.below(choice.most() - choice.fewest() + 1);
        self.picks.clear();
        if size > MOST_WEIGHED_PICKS {
            self.picks.extend(0..options);
            dice.shuffle(&mut self.picks);
            self.picks.truncate(size);
        }
        while self.picks.len() < size {
            let place = self.pick(dice);
            if place == options {
                break;
            }
            self.picks.push(place);
            self.candidates[place].weight = 0.0;
            self.candidates.truncate(options);
        }
        battle.choose(&self.picks).is_ok()
    }

    #[inline(always)]
    fn offer(&mut self, keys: [Key; 2], prior: f32) {
        let side = if self.sign > 0.0 { 0 } else { 0x555 };
        let features = keys.map(|key| (key.0 >> (u64::BITS - WEIGHT_BITS)) as u16 ^ side);
        let weight = prior * *self.weight(features[0]) * *self.weight(features[1]);
        self.candidates.push(Candidate { features, weight });
    }

    #[inline(always)]
    fn weight(&mut self, feature: u16) -> &mut f32 {
        &mut self.weights[usize::from(feature) % (1 << WEIGHT_BITS)]
    }

    /// The place of a candidate, drawn by weight.
    #[inline]
    fn pick(&mut self, dice: &mut Dice) -> usize {
        const GRAIN: usize = 1 << 24;
        let total: f32 = self.candidates.iter().map(|it| it.weight).sum();
        let mut left = total * dice.below(GRAIN) as f32 / GRAIN as f32;
        let mut picked = 0;
        for (place, candidate) in self.candidates.iter().enumerate().filter(|(_, it)| it.weight > 0.0) {
            picked = place;
            left -= candidate.weight;
            if left < 0.0 {
                break;
            }
        }
        let share = -self.sign / total;
        self.credits.extend(
            self.candidates.iter().map(|it| Credit { features: it.features, surplus: share * it.weight }),
        );
        self.credits.push(Credit { features: self.candidates[picked].features, surplus: self.sign });
        picked
    }

    /// A step of policy gradient. `advantage` is how much better the playout went than usual, in standard deviations.
    pub(super) fn learn(&mut self, advantage: f32) {
        let step = LEARNING_RATE * advantage.clamp(-3.0, 3.0);
        while let Some(Credit { features, surplus }) = self.credits.pop() {
            // The first terms of an exponential. Only plain arithmetic gives the same bits on every machine.
            let change = step * surplus;
            let factor = 1.0 + change + 0.5 * change * change;
            for feature in features {
                let weight = self.weight(feature);
                *weight = (*weight * factor).clamp(1.0 / WIDEST, WIDEST);
            }
        }
    }
}

/// 1 if block covers what the other side intends, 2 if it nearly does, and 3 if not.
fn threat_to(battle: &Battle, side: Side) -> u64 {
    let state = battle.state();
    let mut damage = 0_i64;
    for &unit in battle.living(side.other()) {
        let Some(intent) = intents::intent_of(state, battle.tables(), unit) else { continue };
        damage = damage.saturating_add(intent.damage.saturating_mul(intent.hits));
    }
    let block = state.unit(battle.active()).map_or(0, |unit| unit.block);
    match damage.saturating_sub(block) {
        ..=0 => 1,
        unblocked if unblocked < block / 2 => 2,
        _ => 3,
    }
}
