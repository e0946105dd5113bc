//! The stacks that a cost takes or gives.

use cardwave_runtime::{Entity, GraphId};

use crate::definition::DefinitionKind;
use crate::rules::{Wave, statuses, units};
use crate::state::{ActionKind, BattleState, Chain, Gift, Link, PendingAction};

pub(super) fn gain_stacks(wave: &mut Wave<'_>, link: &Link, holder: Entity, graph: GraphId, stacks: i64) {
    let state = wave.world();
    if !state.entity(holder).alive || state.entity(holder).kind == DefinitionKind::Status {
        return;
    }
    let before = state.stacks(holder, graph);
    let action = PendingAction::new(ActionKind::Status, state.unit_of(link.host), Entity::NONE, stacks);
    let name = wave.content().info(graph).name;
    // A limit that is met here is met again by the wave's next step.
    let Ok(status) = statuses::apply(wave, &PendingAction { target: holder, name, ..action }) else { return };
    if wave.content().ability(link.ability).is_oath {
        let stacks = wave.world().stacks(holder, graph).saturating_sub(before);
        let Chain { gifts, links, .. } = &mut wave.world_mut().chain;
        gifts.retain(|gift| links.iter().any(|link| link.id == gift.link));
        gifts.push(Gift { link: link.id, status, stacks });
    }
}

/// Takes back the stacks that a link's costs gave.
pub(super) fn take_back(wave: &mut Wave<'_>, link: &Link) {
    while let Some(place) = wave.world().chain.gifts.iter().position(|gift| gift.link == link.id) {
        let Gift { status, stacks, .. } = wave.world_mut().chain.gifts.remove(place);
        if wave.world().is_living(status, DefinitionKind::Status) {
            let left = wave.world().entity(status).stacks().saturating_sub(stacks);
            statuses::set_stacks(wave, status, left.max(0));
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
