//! What the end of a playout is worth to the side that searches, in HP.

use crate::definition::DefinitionKind;
use crate::host::Battle;
use crate::state::Side;

/// Each of these is a share of the leader's max HP.
const WIN: f32 = 0.25;
const POTION: f32 = 0.125;
const FIGHT: f32 = 0.25;
/// In HP, for each turn that a win has taken, so that of two equal wins it takes the quicker.
const DELAY: f32 = 0.02;
/// In HP, for each unit that stands.
const PRESENCE: f32 = 2.0;

/// `turns` is how many the playout has taken.
pub(super) fn worth(battle: &Battle, side: Side, max_hp: f32, turns: i64) -> f32 {
    let own = strength(battle, side);
    let other = strength(battle, side.other());
    let fights = battle.campaign().map_or(0.0, |campaign| FIGHT * max_hp * campaign.fights as f32);
    let belt = if side == Side::Player { battle.state().held(DefinitionKind::Potion).count() } else { 0 };
    let potions = POTION * max_hp * belt as f32;
    let standing = match (battle.outcome(), battle.winner()) {
        (_, Some(winner)) if winner == side => own + potions + WIN * max_hp - DELAY * turns as f32,
        // A loss that came close is the better one, so that it fights on when it is behind.
        (_, Some(_)) => -0.5 * other - 1.0,
        (Some(_), None) => 0.0,
        (None, None) => own + potions - 0.5 * other,
    };
    standing + fights
}

/// A unit that is not vital counts for half its HP.
fn strength(battle: &Battle, side: Side) -> f32 {
    let units = battle.living(side).iter().filter_map(|&unit| battle.state().unit(unit));
    let has_leader = units.clone().any(|unit| unit.vital);
    let of_unit = |unit: &crate::state::UnitState| {
        let hp = unit.hp as f32;
        if unit.vital || !has_leader { hp } else { 0.5 * hp + PRESENCE }
    };
    units.map(of_unit).sum()
}
