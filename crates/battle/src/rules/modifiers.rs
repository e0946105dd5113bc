//! The one query behind each modified figure, which actions, card texts and intents all share.

use cardwave_runtime::{Context, Entity, Options};

use super::Eval;
use super::stages::Stages;
use crate::state::signal::{Signal, context};
use crate::state::{DamageKind, Stage, args};

/// Adds the modifiers on one channel. Most figures have none that applies, so the stages begin with the first.
#[inline(always)]
fn gather(
    eval: &mut Eval<'_>,
    (base, stages): (i64, &mut Option<Stages>),
    signal: Signal,
    about: [Entity; 2],
    context: &Context,
) {
    eval.ask(
        signal.channel(),
        about,
        context,
        #[inline(always)]
        |answer| {
            let stages = stages.get_or_insert_with(|| Stages::new(base));
            stages.apply(Stage::ALL[answer.detail as usize], answer.value(), answer.priority, answer.host);
        },
    );
}

#[inline(always)]
fn result(base: i64, stages: &Option<Stages>) -> i64 {
    match stages {
        Some(stages) => stages.result(),
        None => base,
    }
}

/// A value after the modifiers on one channel. `about` is the unit concerned, then the card if any.
pub(crate) fn modified(
    eval: &mut Eval<'_>,
    base: i64,
    signal: Signal,
    about: [Entity; 2],
    context: &Context,
) -> i64 {
    modified_inline(eval, base, signal, about, context)
}

#[inline(always)]
pub(super) fn modified_inline(
    eval: &mut Eval<'_>,
    base: i64,
    signal: Signal,
    about: [Entity; 2],
    context: &Context,
) -> i64 {
    let mut stages = None;
    gather(eval, (base, &mut stages), signal, about, context);
    result(base, &stages)
}

/// The same with only those of the stage `base`.
pub(super) fn rebased(
    eval: &mut Eval<'_>,
    base: i64,
    signal: Signal,
    about: [Entity; 2],
    context: &Context,
) -> i64 {
    let mut stages = Stages::new(base);
    eval.ask(signal.channel(), about, context, |answer| {
        if answer.detail == Stage::Base as u32 {
            stages.apply(Stage::Base, answer.value(), answer.priority, answer.host);
        }
    });
    stages.result()
}

#[inline(always)]
pub(crate) fn damage(
    eval: &mut Eval<'_>,
    base: i64,
    kind: DamageKind,
    source: Entity,
    target: Entity,
    card: Entity,
) -> i64 {
    if !eval.is_heard(Signal::ModifyDealt.channel()) && !eval.is_heard(Signal::ModifyTaken.channel()) {
        return base.max(0);
    }
    modified_damage(eval, base, kind, source, target, card)
}

#[inline(never)]
fn modified_damage(
    eval: &mut Eval<'_>,
    base: i64,
    kind: DamageKind,
    source: Entity,
    target: Entity,
    card: Entity,
) -> i64 {
    let mut stages = None;
    let args = args::Damage { amount: base, kind };
    if eval.is_heard(Signal::ModifyDealt.channel()) {
        gather(
            eval,
            (base, &mut stages),
            Signal::ModifyDealt,
            [source, card],
            &context(source, target, card, args),
        );
    }
    if !target.is_none() && eval.is_heard(Signal::ModifyTaken.channel()) {
        gather(
            eval,
            (base, &mut stages),
            Signal::ModifyTaken,
            [target, Entity::NONE],
            &context(target, source, card, args),
        );
    }
    result(base, &stages).max(0)
}

/// Block that is printed on a card.
#[inline(always)]
pub(crate) fn block(eval: &mut Eval<'_>, base: i64, unit: Entity, card: Entity) -> i64 {
    gain(eval, base, Signal::ModifyBlock, unit, card)
}

pub(crate) fn healing(eval: &mut Eval<'_>, base: i64, unit: Entity, card: Entity) -> i64 {
    gain(eval, base, Signal::ModifyHealing, unit, card)
}

#[inline(always)]
pub(super) fn gain(eval: &mut Eval<'_>, base: i64, signal: Signal, unit: Entity, card: Entity) -> i64 {
    if !eval.is_heard(signal.channel()) {
        return base.max(0);
    }
    modified(
        eval,
        base,
        signal,
        [unit, card],
        &context(unit, Entity::NONE, card, args::Gain { amount: base }),
    )
    .max(0)
}

/// The X of a card that spends this much energy.
pub(crate) fn x(eval: &mut Eval<'_>, energy: i64, card: Entity) -> i64 {
    gain(eval, energy, Signal::ModifyX, eval.world().unit_of(card), card)
}
