//! Which modifiers a later one of the stage `becomes` does away with.

use cardwave_runtime::{Answer, Entity};

use super::modifiers::stage_of;
use super::{Eval, Wave};
use crate::definition::{DefinitionKind, Ruling};
use crate::state::{BattleState, Property, Stage};

/// Leaves room to order all the arrivals that come between the making of one entity and the next.
const DATES_PER_ENTITY: i64 = 1 << 32;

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
    let Some(latest) = becomings(answers).map(|answer| answer.host).max() else { return };
    answers.retain(|answer| {
        let host = state.entity(answer.host);
        let is_boost = host.kind == DefinitionKind::Status
            && is_subject(state.anchor(answer.host))
            && !host.is_item()
            && !state.is_granted(answer.host);
        !(is_boost && answer.host < latest && matches!(stage_of(answer), Stage::Add | Stage::Multiply))
    });
}

fn drop_all_older(state: &BattleState, answers: &mut Vec<Answer>) {
    let Some(&latest) = becomings(answers).max_by_key(|answer| date_of(state, answer.host)) else { return };
    let since = date_of(state, latest.host);
    answers.retain(|answer| {
        let is_older = !answer.host.is_none() && date_of(state, answer.host) < since;
        let can_end = match stage_of(answer) {
            Stage::Add | Stage::Multiply => true,
            Stage::Base | Stage::Becomes => answer.priority <= latest.priority,
            _ => false,
        };
        !(is_older && can_end)
    });
}

/// When something came into play. That is when it was made, unless it has arrived somewhere since.
fn date_of(state: &BattleState, host: Entity) -> i64 {
    state.overrides.get(host, Property::Arrival).unwrap_or(host.index() as i64 * DATES_PER_ENTITY)
}

/// Dates a card that has changed zone, or a unit that has come back as new, after all else.
#[cold]
pub(super) fn note_arrival(wave: &mut Wave<'_>, host: Entity) {
    let rulebook = wave.content();
    let state = wave.world_mut();
    if !rulebook.follows(Ruling::BecomesEndsAuras) || !rulebook.modifying.contains(&state.entity(host).graph)
    {
        return;
    }
    let arrivals = state.overrides.all().iter().filter(|it| it.1 == Property::Arrival).map(|it| it.2);
    let newest_entity = (state.entities.len() as i64 - 1) * DATES_PER_ENTITY;
    let date = arrivals.fold(newest_entity, i64::max).saturating_add(1);
    state.overrides.set(host, Property::Arrival, date);
}
