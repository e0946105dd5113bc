//! Which modifiers a later one of the stage `becomes` does away with.

use cardwave_runtime::{Answer, Entity};

use super::Eval;
use super::modifiers::stage_of;
use crate::definition::{DefinitionKind, Ruling};
use crate::state::{BattleState, Stage};

/// `is_subject` holds for the unit and card whose figure it is.
pub(super) fn drop_ended(eval: &Eval<'_>, answers: &mut Vec<Answer>, is_subject: impl Fn(Entity) -> bool) {
    let state = eval.world();
    let becomings = answers.iter().filter(|answer| stage_of(answer) == Stage::Becomes);
    let Some(latest) = becomings.map(|answer| state.modifier_date(answer.host)).max() else { return };
    let ends_auras = eval.content().follows(Ruling::BecomesEndsAuras);
    answers.retain(|answer| {
        let host = answer.host;
        let can_end = if ends_auras {
            !host.is_none()
        } else {
            is_boost(state, host) && is_subject(state.anchor(host))
        };
        let is_arithmetic = matches!(stage_of(answer), Stage::Add | Stage::Multiply);
        let has_ended = can_end && is_arithmetic && state.modifier_date(host) < latest;
        !has_ended
    });
}

/// A status that was applied, as against an item or what an aura grants.
fn is_boost(state: &BattleState, host: Entity) -> bool {
    let data = state.entity(host);
    data.kind == DefinitionKind::Status && !data.is_item() && !state.is_granted(host)
}
