//! When an Ability that counts as a battle ends before its blow.

use cardwave_runtime::Entity;

use crate::definition::Ruling;
use crate::rules::{Rulebook, Wave};
use crate::state::{BattleState, Link};

/// Calls off each fight that a unit is a party to, as it changes sides.
#[cold]
pub(crate) fn note_side_change(wave: &mut Wave<'_>, unit: Entity) {
    let tables = wave.content();
    if !tables.follows_either(Ruling::RecheckTargets, Ruling::TurncoatsStopFighting) {
        return;
    }
    let state = wave.world_mut();
    for place in 0..state.chain.links.len() {
        let link = state.chain.links[place];
        if tables.ability(link.ability).is_battle && is_party(state, place, unit) {
            state.chain.links[place].has_fizzled = true;
        }
    }
}

fn is_party(state: &BattleState, place: usize, unit: Entity) -> bool {
    let links = &state.chain.links;
    let host = links[place].host;
    // A window that the fight has opened may have been redirected to a blocker.
    let has_window = links.get(place + 1).is_some_and(|above| above.outer.is_some() && above.host == host);
    let targets = state.chain.targets_of(place + usize::from(has_window));
    state.anchor(host) == unit || targets.iter().any(|target| target.entity == unit)
}

/// Whether the last link is a fight in which a party has changed sides, or waits to die.
#[inline(always)]
pub(crate) fn is_called_off(state: &BattleState, tables: &Rulebook, link: &Link) -> bool {
    link.has_fizzled
        || (tables.follows(Ruling::DeathsWaitForTriggers) && has_dying_party(state, tables, link))
}

#[inline(never)]
fn has_dying_party(state: &BattleState, tables: &Rulebook, link: &Link) -> bool {
    let targets = state.chain.targets_of(state.chain.top());
    let are_targets_down = !targets.is_empty() && targets.iter().all(|target| state.is_down(target.entity));
    tables.ability(link.ability).is_battle && (state.is_down(state.anchor(link.host)) || are_targets_down)
}

/// The same, as a window that `host` opened closes.
pub(super) fn ends_with_window(wave: &Wave<'_>, host: Entity) -> bool {
    let state = wave.world();
    state
        .chain
        .links
        .last()
        .is_some_and(|link| link.host == host && is_called_off(state, wave.content(), link))
}
