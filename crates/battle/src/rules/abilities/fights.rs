//! When an Ability that counts as a battle ends before its blow.

use cardwave_runtime::{Entity, List};

use crate::definition::Ruling;
use crate::rules::{Rulebook, Wave};
use crate::state::{BattleState, Link};

/// Whether the last link is a fight in which a party has changed sides, or waits to die.
#[inline(always)]
pub(crate) fn is_called_off(state: &BattleState, tables: &Rulebook, link: &Link) -> bool {
    tables.ability(link.ability).is_battle && has_lost_a_party(state, tables, link)
}

#[inline(never)]
fn has_lost_a_party(state: &BattleState, tables: &Rulebook, fight: &Link) -> bool {
    let unit = state.anchor(fight.host);
    let targets = state.chain.targets_of(state.chain.top());
    if minds_sides(tables) && state.side(unit) != state.side(fight.player) {
        return true;
    }
    // Checking targets again drops such a one by itself.
    if tables.follows(Ruling::TurncoatsStopFighting)
        && targets.iter().any(|target| has_joined(state, fight, target.entity))
    {
        return true;
    }
    let are_targets_down =
        || !targets.is_empty() && targets.iter().all(|target| state.is_down(target.entity));
    tables.follows(Ruling::DeathsWaitForTriggers) && (state.is_down(unit) || are_targets_down())
}

/// The same, as a window that `host` opened closes with these targets.
pub(super) fn ends_with_window(wave: &Wave<'_>, host: Entity, targets: List) -> bool {
    let state = wave.world();
    let tables = wave.content();
    let is_fight = |link: &&Link| link.host == host && tables.ability(link.ability).is_battle;
    let Some(fight) = state.chain.links.last().filter(is_fight) else { return false };
    has_lost_a_party(state, tables, fight)
        || (minds_sides(tables) && wave.items(targets).any(|target| has_joined(state, fight, target)))
}

fn minds_sides(tables: &Rulebook) -> bool {
    tables.follows_either(Ruling::RecheckTargets, Ruling::TurncoatsStopFighting)
}

/// Whether a target has been taken by the side that began the fight.
fn has_joined(state: &BattleState, fight: &Link, target: Entity) -> bool {
    let is_taken = [target, state.card_of(target)].iter().any(|&it| state.taker_of(it).is_some());
    is_taken && state.side(target) == state.side(fight.player) && target != state.anchor(fight.host)
}
