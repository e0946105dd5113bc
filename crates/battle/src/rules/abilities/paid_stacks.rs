//! The stacks that a cost takes or gives.

use cardwave_runtime::{Entity, GraphId};

use super::code::{CostCode, Resource, Spending};
use crate::definition::DefinitionKind;
use crate::rules::{Eval, Wave, statuses, units};
use crate::state::{ActionKind, BattleState, Link, PendingAction};

pub(super) fn gain_stacks(wave: &mut Wave<'_>, giver: Entity, holder: Entity, graph: GraphId, stacks: i64) {
    if wave.world().entity(holder).alive && wave.world().entity(holder).kind != DefinitionKind::Status {
        let gift = PendingAction::new(ActionKind::Status, giver, Entity::NONE, stacks);
        // A limit that is met here is met again by the wave's next step.
        _ = statuses::apply(
            wave,
            &PendingAction { target: holder, name: wave.content().info(graph).name, ..gift },
        );
    }
}

/// Takes back the stacks that a link's costs gave.
pub(super) fn take_back(wave: &mut Wave<'_>, link: &Link) {
    let code = wave.content().ability(link.ability);
    for (cost, is_owed) in code.costs.iter().zip(&code.cost_conditions) {
        let CostCode::Amount { of, resource: Resource::Stacks(status), amount, how: Spending::Gain, .. } =
            cost
        else {
            continue;
        };
        let read = |eval: &mut Eval<'_>| eval.get(is_owed).then(|| (eval.get(of), eval.get(amount)));
        if let Ok(Some(Some((holder, amount)))) = wave.query(|eval| eval.within_parked(link.ticket, read)) {
            spend_stacks(wave, holder, *status, amount.max(0));
            units::after_action(wave);
        }
    }
}

pub(super) fn spend_stacks(wave: &mut Wave<'_>, holder: Entity, graph: GraphId, mut amount: i64) {
    let mut status = wave.world().entity(holder).first_status;
    while !status.is_none() {
        let data = *wave.world().entity(status);
        if data.graph == graph {
            amount += statuses::set_stacks(wave, status, data.stacks() - amount.min(data.stacks().max(0)));
        }
        status = data.next_status;
    }
}

/// As [`spend_stacks`], on a copy of the battle in which nothing reacts.
pub(super) fn suppose_spent(state: &mut BattleState, holder: Entity, graph: GraphId, mut amount: i64) {
    let mut status = state.entity(holder).first_status;
    while !status.is_none() {
        let data = *state.entity(status);
        if data.graph == graph {
            let spent = amount.min(data.stacks().max(0));
            amount -= spent;
            state.change(status, |data| data.set_stacks(data.stacks().saturating_sub(spent)));
        }
        status = data.next_status;
    }
}
