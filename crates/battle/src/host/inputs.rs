//! Playing cards and ending turns, and asking beforehand whether that is allowed.

use cardwave_runtime::{Entity, Misuse, World, rarely};

use super::Battle;
use crate::definition::{DefinitionKind, Target};
use crate::rules::abilities::Obstacle;
use crate::rules::permissions::{self, Denial};
use crate::rules::{Eval, Task, allowances};
use crate::state::sight::HIDDEN_REASON;
use crate::state::signal::Signal;
use crate::state::{BattleState, EntityData, Side, UnitState};
use crate::tables::Tables;
use crate::tables::names::HAND;

/// Why a card cannot be played or a turn ended, in words for the player. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// A wave is in progress, or the battle is over.
    #[error(transparent)]
    Misuse(#[from] Misuse),
    /// The card is not in a hand on the side whose turn it is.
    #[error("that card is not in the hand of anyone whose turn it is")]
    NotInHand,
    /// Its cost is [`Cost::Unplayable`](crate::definition::Cost::Unplayable).
    #[error("that card cannot be played")]
    Unplayable,
    /// `cost` is after modifiers, and `have` is its owner's energy.
    #[error("it costs {cost} energy, and there is only {have}")]
    NotEnoughEnergy { cost: i64, have: i64 },
    /// A permission forbids it. `by` is the entity whose graph holds that, or none for the rules.
    #[error("{reason}")]
    Forbidden { by: Entity, reason: String },
    /// It takes a target, and none is legal.
    #[error("it has no legal target")]
    NoTargets,
    /// No target was given, and several are legal.
    #[error("it needs a target, and there are several")]
    NeedsTarget,
    /// The target given is not among [`Battle::targets`].
    #[error("that is not a legal target for it")]
    BadTarget,
    /// A target was given for a card whose ability picks its own, in a Choice.
    #[error("its ability asks for any targets after it is played, so play it with none")]
    PicksLater,
    /// The ability that it would start is not legal.
    #[error(transparent)]
    Ability(#[from] Obstacle),
    /// The card, ability, turn or Choice is another player's.
    #[error("that is not yours to decide")]
    NotYours,
    /// It is no relic or potion that the player holds.
    #[error("the player does not hold that")]
    NotHeld,
}

impl Refusal {
    /// A word for its kind that never changes, such as `not_enough_energy`, for a game that words refusals itself.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Misuse(Misuse::Locked) => "busy",
            Self::Misuse(Misuse::Over) => "over",
            Self::Misuse(Misuse::NoChoice) => "no_choice",
            Self::Misuse(Misuse::TooMany { .. }) => "too_many_picks",
            Self::Misuse(Misuse::TooFew { .. }) => "too_few_picks",
            Self::Misuse(_) => "bad_pick",
            Self::NotInHand => "not_in_hand",
            Self::Unplayable => "unplayable",
            Self::NotEnoughEnergy { .. } => "not_enough_energy",
            Self::Forbidden { .. } => "forbidden",
            Self::NoTargets | Self::Ability(Obstacle::Target) => "no_targets",
            Self::NeedsTarget => "needs_target",
            Self::BadTarget => "bad_target",
            Self::PicksLater => "picks_later",
            Self::Ability(Obstacle::Place) => "wrong_place",
            Self::Ability(Obstacle::Condition | Obstacle::Requirement) => "condition",
            Self::Ability(Obstacle::Limit) => "no_uses_left",
            Self::Ability(Obstacle::Cost) => "cannot_pay",
            Self::Ability(Obstacle::Suppressed) => "suppressed",
            Self::NotYours => "not_yours",
            Self::NotHeld => "not_held",
        }
    }

    pub(crate) fn of(eval: &Eval<'_>, denial: Denial) -> Self {
        match denial {
            Denial::Unplayable => Refusal::Unplayable,
            Denial::Energy { cost, have } => Refusal::NotEnoughEnergy { cost, have },
            Denial::Ability(obstacle) => obstacle.into(),
            Denial::NoTargets => Refusal::NoTargets,
            Denial::BadTarget => Refusal::BadTarget,
            Denial::Forbidden(objection)
                if !eval.world().sees(
                    eval.content(),
                    eval.world().side(eval.world().turn.active),
                    objection.by,
                ) =>
            {
                Refusal::Forbidden { by: Entity::NONE, reason: HIDDEN_REASON.to_owned() }
            }
            Denial::Forbidden(objection) => {
                Refusal::Forbidden { by: objection.by, reason: objection.text(eval) }
            }
        }
    }
}

impl Battle {
    /// Begins the wave of a card from the hand. The target may be left out when only one is legal.
    #[inline(always)]
    pub fn play(&mut self, card: Entity, target: Option<Entity>) -> Result<(), Refusal> {
        self.engine.check_open()?;
        // The usual play is plainly legal, and needs no query. Anything else gets the full check, and its reason.
        if self.is_as_printed() && self.is_plainly_legal(card, target) {
            return Ok(self.engine.start(Task::Play { card, target: target.unwrap_or_default() })?);
        }
        self.judge_and_play(card, target)
    }

    /// For a battle in which all is [as printed](Self::is_as_printed).
    #[inline(always)]
    fn is_plainly_legal(&self, card: Entity, target: Option<Entity>) -> bool {
        let state = self.state();
        let data = state.entity(card);
        let Some(unit) = state.unit(data.controller()) else { return false };
        let is_aimed = match (self.tables().info(data.graph).card.targets[0], target) {
            (Target::None, None) => true,
            (Target::Enemy, Some(target)) => {
                let target = state.entity(target);
                target.alive && target.kind == DefinitionKind::Unit && target.side != data.side
            }
            _ => false,
        };
        is_aimed
            && data.zone == HAND
            && data.controller() == state.turn.active
            && state.is_alive(data.controller())
            && can_afford(self.tables().prices(), data, unit.energy)
    }

    #[inline(never)]
    fn judge_and_play(&mut self, card: Entity, target: Option<Entity>) -> Result<(), Refusal> {
        self.check_in_hand(card)?;
        let ability = self
            .engine
            .query(|eval| permissions::check_play(eval, card).map_err(|denial| Refusal::of(eval, denial)))?;
        if let Some(ability) = ability {
            return if target.is_some() {
                Err(Refusal::PicksLater)
            } else {
                self.start_ability(card, ability)
            };
        }
        let target = self.aim(card, target)?;
        Ok(self.engine.start(Task::Play { card, target })?)
    }

    /// The target of a card or potion: the one given, if it is legal, or else the only legal one.
    pub(super) fn aim(&self, card: Entity, target: Option<Entity>) -> Result<Entity, Refusal> {
        self.engine.query(|eval| match target {
            Some(target) => permissions::check_target(eval, card, target)
                .map(|()| target)
                .map_err(|denial| Refusal::of(eval, denial)),
            None if permissions::target_kind(eval, card) == Target::None => Ok(Entity::NONE),
            None => {
                let mut legal = permissions::targets(eval, card);
                legal.next().filter(|_| legal.next().is_none()).ok_or(Refusal::NeedsTarget)
            }
        })
    }

    /// Begins the wave that ends this turn and, by the default rules, runs to the next.
    #[inline(always)]
    pub fn end_turn(&mut self) -> Result<(), Refusal> {
        Ok(self.engine.start(Task::EndTurn)?)
    }

    /// Whether a card could be played now, at some target.
    pub fn can_play(&self, card: Entity) -> Result<(), Refusal> {
        self.check_in_hand(card)?;
        self.engine.query(|eval| {
            permissions::check_play(eval, card).map(drop).map_err(|denial| Refusal::of(eval, denial))
        })
    }

    /// Fills `cards` with those that could be played now, in the order of the hands, and then any [beside them](Self::beside_hand).
    #[inline(always)]
    pub fn playable(&self, cards: &mut Vec<Entity>) {
        cards.clear();
        if self.engine.check_open().is_err() {
            return;
        }
        let state = self.state();
        if !self.is_as_printed() {
            return self.permitted(cards);
        }
        let active = state.turn.active;
        match state.lines[state.side(active) as usize][..] {
            [only] if only == active => self.add_affordable(active, cards),
            _ => self.add_affordable_of_side(cards),
        }
    }

    #[inline(never)]
    fn add_affordable_of_side(&self, cards: &mut Vec<Entity>) {
        let state = self.state();
        for unit in state.living(state.side(state.turn.active)) {
            self.add_affordable(unit, cards);
        }
    }

    /// Adds the cards of a unit's hand whose printed cost it can pay.
    #[inline(always)]
    fn add_affordable(&self, unit: Entity, cards: &mut Vec<Entity>) {
        let state = self.state();
        if let Some(&UnitState { energy, .. }) = state.unit(unit) {
            add_within(energy, state.pile(unit, HAND), state, self.tables(), cards);
        }
    }

    #[inline(never)]
    fn permitted(&self, cards: &mut Vec<Entity>) {
        let state = self.state();
        for unit in state.living(state.side(state.turn.active)) {
            let hand = state.pile(unit, HAND);
            if !hand.is_empty() {
                self.permitted_cards(hand, cards);
            }
        }
        if self.engine.is_any_heard([Signal::AllowPlay.channel()]) {
            self.permitted_beside_hand(cards);
        }
    }

    /// The cards of a side that Allow Playing lets it play from outside the hand, affordable or not.
    pub fn beside_hand(&self, side: Side) -> Vec<Entity> {
        let mut cards = Vec::new();
        self.engine.query(|eval| allowances::list_beside_hand(eval, side, &mut cards));
        cards
    }

    fn permitted_beside_hand(&self, cards: &mut Vec<Entity>) {
        let state = self.state();
        self.engine.query(|eval| {
            allowances::list_beside_hand(eval, state.side(state.turn.active), cards);
            cards.retain(|&card| {
                state.entity(card).zone == HAND || permissions::check_play(eval, card).is_ok()
            });
        });
    }

    fn permitted_cards(&self, hand: &[Entity], cards: &mut Vec<Entity>) {
        self.engine.query(|eval| {
            for &card in hand {
                if permissions::check_play(eval, card).is_ok() {
                    cards.push(card);
                }
            }
        });
    }

    /// Whether nothing changes any card's cost or forbids anything, so that its printed cost alone decides.
    #[inline(always)]
    fn is_as_printed(&self) -> bool {
        let channels = [Signal::ModifyCost, Signal::AllowPlay, Signal::ForbidPlay, Signal::ForbidTarget]
            .map(Signal::channel);
        self.state().overrides.is_empty()
            && self.tables().plays_as_printed
            && !self.engine.is_any_heard(channels)
    }

    /// Fills `targets` with the units that a card or potion may be aimed at. None, for a card that takes no target.
    #[inline(always)]
    pub fn targets(&self, card: Entity, targets: &mut Vec<Entity>) {
        targets.clear();
        let state = self.state();
        let data = self.state().entity(card);
        match self.tables().info(data.graph).card.fixed_target {
            Some(Target::None) => {}
            Some(Target::Enemy) if !self.engine.is_any_heard([Signal::ForbidTarget.channel()]) => {
                for unit in state.living(data.side.other()) {
                    targets.push(unit);
                }
            }
            _ => self.permitted_targets(card, targets),
        }
    }

    #[inline(never)]
    fn permitted_targets(&self, card: Entity, targets: &mut Vec<Entity>) {
        self.engine.query(|eval| {
            for line in permissions::in_range(eval, card) {
                for &unit in line {
                    if permissions::may_aim(eval, card, unit).is_ok() {
                        targets.push(unit);
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn check_in_hand(&self, card: Entity) -> Result<(), Refusal> {
        self.engine.check_open()?;
        let state = self.state();
        let data = self.state().entity(card);
        let in_turn = state.is_alive(data.controller())
            && state.side(data.controller()) == state.side(state.turn.active);
        let is_allowed = || self.engine.query(|eval| allowances::is_at_hand(eval, card));
        if in_turn && (data.zone == HAND || is_allowed()) { Ok(()) } else { Err(Refusal::NotInHand) }
    }
}

/// Out of line, so that its loop has the registers to itself.
#[inline(never)]
fn add_within(energy: i64, hand: &[Entity], state: &BattleState, tables: &Tables, cards: &mut Vec<Entity>) {
    let entities = &state.entities[..];
    for &card in hand {
        if entities.get(card.index()).is_some_and(|data| can_afford(tables.prices(), data, energy)) {
            cards.push(card);
        }
    }
}

#[inline(always)]
fn can_afford(prices: &[[u64; 2]], card: &EntityData, energy: i64) -> bool {
    let Some(&[printed, upgraded]) = prices.get(card.graph.index()) else { return false };
    let price = if card.is_upgraded() { rarely(upgraded) } else { printed };
    price <= energy as u64
}
