//! Why a figure is what it is. The modifiers are asked again, with their sources kept.

use cardwave_runtime::Entity;

use super::modifiers::Question;
use super::{Eval, modifiers, stats};
use crate::state::signal::{Signal, context};
use crate::state::{ActionKind, DamageKind, Explanation, Modifier, PendingAction, Stage, args};
use crate::tables::names::COST;

fn explain(eval: &mut Eval<'_>, base: i64, result: i64, questions: &[Question]) -> Explanation {
    let mut answers = Vec::new();
    modifiers::list_counting(eval, questions, &mut answers);
    let mut modifiers = Vec::from_iter(answers.iter().map(|answer| Modifier {
        stage: modifiers::stage_of(answer),
        value: answer.value(),
        host: answer.host,
        node: eval.node_of(answer),
    }));
    let is_later = |stage| !matches!(stage, Stage::Base | Stage::Becomes);
    modifiers.sort_by_key(|modifier| (is_later(modifier.stage), modifier.stage as u8, modifier.host));
    Explanation { base, modifiers, result }
}

pub(crate) fn damage(
    eval: &mut Eval<'_>,
    base: i64,
    kind: DamageKind,
    source: Entity,
    target: Entity,
    card: Entity,
) -> Explanation {
    let result = modifiers::damage(eval, base, kind, source, target, card);
    let questions = modifiers::damage_questions(args::Damage { amount: base, kind }, source, target, card);
    explain(eval, base, result, &questions[..if target.is_none() { 1 } else { 2 }])
}

pub(crate) fn gain(
    eval: &mut Eval<'_>,
    base: i64,
    signal: Signal,
    unit: Entity,
    card: Entity,
) -> Explanation {
    let result = modifiers::gain(eval, base, signal, unit, card);
    explain(
        eval,
        base,
        result,
        &[(signal, [unit, card], context(unit, Entity::NONE, card, args::Gain { amount: base }))],
    )
}

pub(crate) fn cost(eval: &mut Eval<'_>, card: Entity) -> Explanation {
    let base = stats::base(eval.world(), eval.content(), card, COST);
    let unit = eval.world().unit_of(card);
    let result = stats::value(eval, card, COST);
    let args = args::StatValue { base, stat: COST, entity: card };
    let question = (Signal::ModifyCost, [unit, card], context(unit, Entity::NONE, card, args));
    eval.unless_asking(stats::key(card, COST), |eval| explain(eval, base, result, &[question]))
        .unwrap_or(plain(result))
}

pub(crate) fn plain(figure: i64) -> Explanation {
    Explanation { base: figure, modifiers: Vec::new(), result: figure }
}

/// An action on one target, whose amount is still its base and will be `result`.
pub(crate) fn action(
    eval: &mut Eval<'_>,
    &PendingAction { action_kind, source, target, card, amount, .. }: &PendingAction,
    result: i64,
) -> Explanation {
    let explanation = match action_kind {
        ActionKind::Damage(kind) => damage(eval, amount, kind, source, target, card),
        ActionKind::Block if !card.is_none() => gain(eval, amount, Signal::ModifyBlock, target, card),
        ActionKind::Heal => gain(eval, amount, Signal::ModifyHealing, target, card),
        _ => plain(amount),
    };
    // The action skipped its modifiers, as Gain Block can, if the figures differ.
    if explanation.result == result { explanation } else { plain(result) }
}
