//! The one query behind each modified figure, which actions, card texts and intents all share.

use cardwave_runtime::{Answer, Context, Entity, Options};

use super::stages::Stages;
use super::{Eval, becoming};
use crate::state::signal::{Signal, context};
use crate::state::{DamageKind, Date, Stage, args};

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
            // Only a new base goes by its date, and any such figure is worked out again.
            stages.apply(
                Stage::ALL[answer.detail as usize],
                answer.value(),
                answer.priority,
                Date::default(),
            );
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
    if stages.as_ref().is_some_and(Stages::is_rebased) {
        return modified_in_order(eval, base, &[(signal, about, *context)]);
    }
    result(base, &stages)
}

/// A channel, the unit and card concerned, and the context to ask in.
pub(super) type Question = (Signal, [Entity; 2], Context);

/// For a figure that may have become another, so that some of its modifiers no longer count.
#[cold]
fn modified_in_order(eval: &mut Eval<'_>, base: i64, questions: &[Question]) -> i64 {
    eval.reusing(|eval, answers: &mut Vec<Answer>| {
        list_counting(eval, questions, answers);
        let mut stages = Stages::new(base);
        for answer in answers.iter() {
            stages.apply(
                stage_of(answer),
                answer.value(),
                answer.priority,
                eval.world().modifier_date(answer.host),
            );
        }
        stages.result()
    })
}

pub(super) fn stage_of(answer: &Answer) -> Stage {
    Stage::ALL[answer.detail as usize]
}

/// Fills `answers` with the modifiers that no later `becomes` has done away with.
pub(super) fn list_counting(eval: &mut Eval<'_>, questions: &[Question], answers: &mut Vec<Answer>) {
    answers.clear();
    for (signal, about, context) in questions {
        eval.ask(signal.channel(), *about, context, |answer| answers.push(answer));
    }
    let state = eval.world();
    let subjects = || questions.iter().flat_map(|(_, about, _)| about);
    becoming::drop_ended(eval, answers, |holder| subjects().any(|&it| state.are_one(it, holder)));
}

/// The same with only those of the stage `base`.
pub(super) fn rebased(
    eval: &mut Eval<'_>,
    base: i64,
    signal: Signal,
    about: [Entity; 2],
    context: &Context,
) -> i64 {
    let state = eval.world();
    let mut stages = Stages::new(base);
    eval.ask(signal.channel(), about, context, |answer| {
        if matches!(stage_of(&answer), Stage::Base | Stage::Becomes) {
            stages.apply(Stage::Base, answer.value(), answer.priority, state.modifier_date(answer.host));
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
    if stages.as_ref().is_some_and(Stages::is_rebased) {
        let questions = damage_questions(args, source, target, card);
        return modified_in_order(eval, base, &questions[..if target.is_none() { 1 } else { 2 }]).max(0);
    }
    result(base, &stages).max(0)
}

/// The second is about the target, if there is one.
pub(super) fn damage_questions(
    args: args::Damage,
    source: Entity,
    target: Entity,
    card: Entity,
) -> [Question; 2] {
    [
        (Signal::ModifyDealt, [source, card], context(source, target, card, args)),
        (Signal::ModifyTaken, [target, Entity::NONE], context(target, source, card, args)),
    ]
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
