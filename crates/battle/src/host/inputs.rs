//! Playing cards and ending turns, and asking beforehand whether that is allowed.

use cardwave_runtime::{Entity, Misuse, World};

use super::Battle;
use crate::arena::names::HAND;
use crate::definition::Target;
use crate::mechanics::permissions::{self, Denial};
use crate::mechanics::{Eval, Task};

/// Why a card cannot be played or a turn ended, in words for the player. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error(transparent)]
    Misuse(#[from] Misuse),
    #[error("that card is not in the hand of anyone whose turn it is")]
    NotInHand,
    #[error("that card cannot be played")]
    Unplayable,
    #[error("it costs {cost} energy, and there is only {have}")]
    NotEnoughEnergy { cost: i64, have: i64 },
    /// A permission forbids it.
    #[error("{reason}")]
    Forbidden { by: Entity, reason: String },
    #[error("it has no legal target")]
    NoTargets,
    #[error("it needs a target, and there are several")]
    NeedsTarget,
    #[error("that is not a legal target for it")]
    BadTarget,
}

impl Refusal {
    pub(crate) fn of(eval: &Eval<'_>, denial: Denial) -> Self {
        match denial {
            Denial::Unplayable => Refusal::Unplayable,
            Denial::Energy { cost, have } => Refusal::NotEnoughEnergy { cost, have },
            Denial::NoTargets => Refusal::NoTargets,
            Denial::BadTarget => Refusal::BadTarget,
            Denial::Forbidden { by, reason } => {
                let unexplained = || {
                    let title =
                        eval.world().graph_of(by).map_or("a rule", |graph| &eval.content().info(graph).title);
                    format!("{title} forbids it")
                };
                Refusal::Forbidden {
                    by,
                    reason: Some(eval.string(reason))
                        .filter(|reason| !reason.is_empty())
                        .unwrap_or_else(unexplained),
                }
            }
        }
    }
}

impl Battle {
    /// Begins the wave of a card from the hand. The target may be left out when only one is legal.
    pub fn play(&mut self, card: Entity, target: Option<Entity>) -> Result<(), Refusal> {
        self.check_in_hand(card)?;
        let target = self.engine.query(|eval| {
            permissions::check_play(eval, card, false).map_err(|denial| Refusal::of(eval, denial))?;
            match target {
                Some(target) => permissions::check_target(eval, card, target)
                    .map(|()| target)
                    .map_err(|denial| Refusal::of(eval, denial)),
                None if permissions::target_kind(eval, card) == Target::None => Ok(Entity::NONE),
                None => {
                    let mut legal = permissions::targets(eval, card);
                    legal.next().filter(|_| legal.next().is_none()).ok_or(Refusal::NeedsTarget)
                }
            }
        })?;
        Ok(self.engine.start(Task::Play { card, target })?)
    }

    /// Begins the wave that ends this turn and, by the default rules, runs to the next.
    pub fn end_turn(&mut self) -> Result<(), Refusal> {
        Ok(self.engine.start(Task::EndTurn)?)
    }

    /// Whether a card could be played now, at some target.
    pub fn can_play(&self, card: Entity) -> Result<(), Refusal> {
        self.check_in_hand(card)?;
        self.engine.query(|eval| {
            permissions::check_play(eval, card, false).map_err(|denial| Refusal::of(eval, denial))
        })
    }

    /// Fills `cards` with those that could be played now, in the order of the hands.
    pub fn playable(&self, cards: &mut Vec<Entity>) {
        cards.clear();
        let arena = self.arena();
        if self.engine.check_open().is_ok() {
            self.engine.query(|eval| {
                for unit in arena.living(arena.side(arena.turn.active)) {
                    cards.extend(
                        arena
                            .pile(unit, HAND)
                            .iter()
                            .filter(|&&card| permissions::check_play(eval, card, false).is_ok()),
                    );
                }
            });
        }
    }

    /// Fills `targets` with the units that a card may be aimed at. None, for a card that takes no target.
    pub fn targets(&self, card: Entity, targets: &mut Vec<Entity>) {
        targets.clear();
        self.engine.query(|eval| targets.extend(permissions::targets(eval, card)));
    }

    #[inline]
    fn check_in_hand(&self, card: Entity) -> Result<(), Refusal> {
        self.engine.check_open()?;
        let (arena, thing) = (self.arena(), self.arena().thing(card));
        let in_turn = arena.is_alive(thing.owner) && arena.side(thing.owner) == arena.side(arena.turn.active);
        if thing.zone == HAND && in_turn { Ok(()) } else { Err(Refusal::NotInHand) }
    }
}
