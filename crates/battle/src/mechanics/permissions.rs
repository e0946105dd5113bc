//! Whether a card may be played, and at whom. Asking changes nothing.

use cardwave_runtime::{Entity, Text};

use super::{Eval, stats};
use crate::arena::Side;
use crate::arena::signal::{Signal, context};
use crate::definition::{Cost, Target};

/// Why a play is not allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Denial {
    Unplayable,
    Energy { cost: i64, have: i64 },
    Forbidden { by: Entity, reason: Text },
    NoTargets,
    BadTarget,
}

/// The oldest objection on a permission's channel.
#[inline]
fn objection(
    eval: &mut Eval<'_>,
    signal: Signal,
    unit: Entity,
    other: Entity,
    card: Entity,
) -> Result<(), Denial> {
    let mut oldest: Option<(Entity, Text)> = None;
    if eval.is_heard(signal.channel()) {
        eval.ask(signal.channel(), [unit, card], &context(unit, other, card, [0; 3]), |answer| {
            if oldest.is_none_or(|(host, _)| answer.host < host) {
                oldest = Some((answer.host, answer.value()));
            }
        });
    }
    oldest.map_or(Ok(()), |(by, reason)| Err(Denial::Forbidden { by, reason }))
}

#[inline]
pub(crate) fn may_draw(eval: &mut Eval<'_>, unit: Entity) -> Result<(), Denial> {
    objection(eval, Signal::ForbidDraw, unit, Entity::NONE, Entity::NONE)
}

#[inline]
pub(crate) fn target_kind(eval: &Eval<'_>, card: Entity) -> Target {
    eval.content().info(eval.world().thing(card).graph).card.target
}

/// The units that a card's kind of target covers, before permissions.
#[inline]
fn in_range<'a>(eval: &Eval<'a>, card: Entity) -> impl Iterator<Item = Entity> + use<'a> {
    let (arena, kind) = (eval.world(), target_kind(eval, card));
    let own = arena.side(card);
    let line = |side: Side, wanted: Target| {
        if kind == wanted || kind == Target::AnyUnit { &arena.lines[side as usize][..] } else { &[] }
    };
    line(own.other(), Target::Enemy).iter().chain(line(own, Target::Ally)).copied()
}

#[inline]
fn may_aim(eval: &mut Eval<'_>, card: Entity, target: Entity) -> Result<(), Denial> {
    objection(eval, Signal::ForbidTarget, target, eval.world().thing(card).owner, card)
}

#[inline]
pub(crate) fn targets<'e, 'a>(
    eval: &'e mut Eval<'a>,
    card: Entity,
) -> impl Iterator<Item = Entity> + use<'e, 'a> {
    in_range(eval, card).filter(move |&target| may_aim(eval, card, target).is_ok())
}

#[inline]
pub(crate) fn check_target(eval: &mut Eval<'_>, card: Entity, target: Entity) -> Result<(), Denial> {
    if !in_range(eval, card).any(|unit| unit == target) {
        return Err(Denial::BadTarget);
    }
    may_aim(eval, card, target)
}

/// Everything but where the card is, whose turn it is, and which target was picked.
#[inline]
pub(crate) fn check_play(eval: &mut Eval<'_>, card: Entity, free: bool) -> Result<(), Denial> {
    let owner = eval.world().thing(card).owner;
    let have = eval.world().unit(owner).map_or(0, |unit| unit.energy);
    match stats::cost(eval, card) {
        Cost::Unplayable => return Err(Denial::Unplayable),
        Cost::Energy(cost) if cost > have && !free => return Err(Denial::Energy { cost, have }),
        _ => {}
    }
    objection(eval, Signal::ForbidPlay, owner, Entity::NONE, card)?;
    if target_kind(eval, card) != Target::None && targets(eval, card).next().is_none() {
        return Err(Denial::NoTargets);
    }
    Ok(())
}
