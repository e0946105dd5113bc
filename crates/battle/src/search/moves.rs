//! What the player who is to decide can do, with copies of one card counted once.

use cardwave_runtime::{AsWord, Awaiting, Dice, Entity, Value};

use crate::definition::DefinitionKind;
use crate::host::{Battle, Refusal};
use crate::state::Side;
use crate::tables::AbilityId;

/// Answers of several picks can be too many to list, so this many are drawn at random.
const SAMPLED_ANSWERS: usize = 16;

/// Further moves are not tried, but for ending the turn or skipping.
const MOST_MOVES: usize = 256;

/// One input or answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// See [`Battle::play`].
    Play {
        /// From the hand.
        card: Entity,
        /// If it takes one.
        target: Option<Entity>,
    },
    /// See [`Battle::activate`].
    Activate {
        /// The card, unit or status that has it.
        host: Entity,
        /// Which of its abilities.
        ability: AbilityId,
    },
    /// See [`Battle::use_potion`].
    UsePotion {
        /// From the belt.
        potion: Entity,
        /// If it takes one.
        target: Option<Entity>,
    },
    /// See [`Battle::end_turn`].
    EndTurn,
    /// See [`Battle::choose`].
    Choose(Vec<usize>),
}

impl Battle {
    /// Gives the input or answer that a move stands for. Call [`run`](Self::run) next.
    pub fn make(&mut self, chosen: &Move) -> Result<(), Refusal> {
        match *chosen {
            Move::Play { card, target } => self.play(card, target),
            Move::Activate { host, ability } => self.activate(host, ability),
            Move::UsePotion { potion, target } => self.use_potion(potion, target),
            Move::EndTurn => self.end_turn(),
            Move::Choose(ref picks) => Ok(self.choose(picks)?),
        }
    }

    /// The unit that is to answer the open Choice, or else whose turn it is.
    pub fn decider(&self) -> Entity {
        let chooser = self.choice().map(|choice| choice.chooser());
        chooser.filter(|chooser| !chooser.is_none()).unwrap_or(self.active())
    }

    pub(super) fn deciding_side(&self) -> Side {
        self.state().side(self.decider())
    }
}

/// Runs through timers and gates. `None` once the battle is over, or past its last turn.
#[inline(always)]
pub fn run_to_decision(battle: &mut Battle, last_turn: i64) -> Option<Awaiting> {
    loop {
        match battle.run_unwatched() {
            Awaiting::Input if battle.outcome().is_some() => return None,
            awaiting @ (Awaiting::Input | Awaiting::Choice) => return Some(awaiting),
            _ if battle.turn() > last_turn => return None,
            _ => battle.tick(battle.time_left().unwrap_or_default()),
        }
    }
}

/// Stands for a move, or for a part of one, in whichever deal it turns up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub(super) u64);

impl Key {
    pub(super) const END_TURN: Self = Self(1);
    pub(super) const SKIP: Self = Self(2);
    pub(super) const ANSWER: Self = Self(3);
    pub(super) const TARGET: Self = Self(4);

    #[inline]
    pub(super) fn and(self, more: u64) -> Self {
        Self((self.0.rotate_left(29) ^ more).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// The same for every entity of one definition with the same upgrades.
    #[inline]
    pub(super) fn kind_of(battle: &Battle, entity: Entity) -> Self {
        let data = battle.state().entity(entity);
        Self(data.upgrades() as u64).and(data.graph.index() as u64 + 16)
    }

    /// Copies of a card are alike unless they differ in a stat, a tag or their zone, or have a status. Units never are.
    fn of(battle: &Battle, entity: Entity) -> Self {
        let state = battle.state();
        let data = state.entity(entity);
        let has_variables = !battle.tables().info(data.graph).own_variables.is_empty();
        let is_plain = data.kind == DefinitionKind::Card && data.first_status.is_none() && !has_variables;
        if !is_plain || !state.summon_of(entity).is_none() {
            return Self::TARGET.and(entity.to_word() as u64);
        }
        let place = data.controller().to_word() << 16 | data.zone.to_word();
        let key = Self::kind_of(battle, entity).and(place as u64);
        state.overrides.of(entity).fold(key, |key, (property, value)| key.and(property).and(value as u64))
    }

    pub(super) fn of_option(battle: &Battle, option: &Value, of_entity: fn(&Battle, Entity) -> Self) -> Self {
        match option {
            Value::Entity(entity) => Self::ANSWER.and(of_entity(battle, *entity).0),
            other => other.to_string().bytes().fold(Self::ANSWER, |key, byte| key.and(byte.into())),
        }
    }
}

/// A list of moves, with buffers that are kept from one listing to the next.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    all: Vec<(Key, Move)>,
    subjects: Vec<Entity>,
    targets: Vec<Entity>,
    abilities: Vec<(Entity, AbilityId)>,
}

impl Moves {
    /// Ending the turn, or skipping, comes last. There are none during a wave, or once the battle is over.
    pub fn list(&mut self, battle: &Battle) -> &[(Key, Move)] {
        self.all.clear();
        match battle.awaiting() {
            Awaiting::Choice => self.list_answers(battle),
            Awaiting::Input if battle.outcome().is_none() => self.list_inputs(battle),
            _ => {}
        }
        &self.all
    }

    fn add(&mut self, key: Key, new: Move) {
        if self.all.len() < MOST_MOVES && self.all.iter().all(|(known, _)| *known != key) {
            self.all.push((key, new));
        }
    }

    fn list_inputs(&mut self, battle: &Battle) {
        battle.playable(&mut self.subjects);
        let cards = self.subjects.len();
        self.subjects.extend(usable_potions(battle));
        for place in 0..self.subjects.len() {
            let subject = self.subjects[place];
            let key = Key::of(battle, subject);
            battle.targets(subject, &mut self.targets);
            for nth in 0..self.targets.len().max(1) {
                let target = self.targets.get(nth).copied();
                let new = if place < cards {
                    Move::Play { card: subject, target }
                } else {
                    Move::UsePotion { potion: subject, target }
                };
                self.add(key.and(target.unwrap_or_default().to_word() as u64), new);
            }
        }
        battle.activatable(&mut self.abilities);
        for place in 0..self.abilities.len() {
            let (host, ability) = self.abilities[place];
            self.add(Key::of(battle, host).and(!u64::from(ability.0)), Move::Activate { host, ability });
        }
        self.all.push((Key::END_TURN, Move::EndTurn));
    }

    fn list_answers(&mut self, battle: &Battle) {
        let Some(choice) = battle.choice() else { return };
        let keys = Vec::from_iter(choice.options().map(|option| Key::of_option(battle, &option, Key::of)));
        if choice.fewest() == 1 {
            for (place, &key) in keys.iter().enumerate() {
                // Two modes can have one label.
                let key = if matches!(choice.offers(), cardwave_runtime::Type::Text) {
                    key.and(place as u64)
                } else {
                    key
                };
                self.add(key, Move::Choose(vec![place]));
            }
        }
        if choice.most() > 1 {
            let mut dice = Dice::new(0);
            let mut places = Vec::from_iter(0..keys.len());
            for _ in 0..SAMPLED_ANSWERS {
                dice.shuffle(&mut places);
                let size = choice.fewest() + dice.below(choice.most() - choice.fewest() + 1);
                let key = places[..size].iter().fold(0_u64, |sum, &place| sum.wrapping_add(keys[place].0));
                self.add(Key(key), Move::Choose(places[..size].to_vec()));
            }
        }
        if choice.can_skip() {
            self.all.push((Key::SKIP, Move::Choose(Vec::new())));
        }
    }
}

pub(super) fn usable_potions(battle: &Battle) -> impl Iterator<Item = Entity> {
    battle.state().held(DefinitionKind::Potion).filter(|&potion| battle.can_use(potion).is_ok())
}
