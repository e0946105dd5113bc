//! Which modifiers a later one of the stage `becomes` does away with.

use cardwave_runtime::{Answer, Entity};

use super::Eval;
use super::modifiers::stage_of;
use crate::definition::{DefinitionKind, Ruling};
use crate::state::{BattleState, Stage};

/// `is_subject` holds for the unit and card whose figure it is.
pub(super) fn drop_ended(eval: &Eval<'_>, answers: &mut Vec<Answer>, is_subject: impl Fn(Entity) -> bool) {
    if eval.content().follows(Ruling::BecomesEndsAuras) {
        drop_all_older(eval.world(), answers);
    } else {
        drop_older_boosts(eval.world(), answers, is_subject);
    }
}

fn becomings(answers: &[Answer]) -> impl Iterator<Item = &Answer> {
    answers.iter().filter(|answer| stage_of(answer) == Stage::Becomes)
}

fn drop_older_boosts(state: &BattleState, answers: &mut Vec<Answer>, is_subject: impl Fn(Entity) -> bool) {
    let Some(latest) = becomings(answers).map(|answer| state.modifier_date(answer.host)).max() else {
        return;
    };
    answers.retain(|answer| {
        let host = state.entity(answer.host);
        let is_boost = host.kind == DefinitionKind::Status
            && is_subject(state.anchor(answer.host))
            && !host.is_item()
            && !state.is_granted(answer.host);
        !(is_boost
            && state.modifier_date(answer.host) < latest
            && matches!(stage_of(answer), Stage::Add | Stage::Multiply))
    });
}

fn drop_all_older(state: &BattleState, answers: &mut Vec<Answer>) {
    let Some(since) = becomings(answers).map(|answer| state.modifier_date(answer.host)).max() else { return };
    answers.retain(|answer| {
        let is_older = !answer.host.is_none() && state.modifier_date(answer.host) < since;
        !(is_older && matches!(stage_of(answer), Stage::Add | Stage::Multiply))
    });
}
