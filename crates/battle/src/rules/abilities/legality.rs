//! Whether an ability may be activated. Asking changes nothing.

use cardwave_runtime::{Entity, EntryPoint};

use super::bill::Bill;
use super::code::{AbilityCode, Playing, Sharing};
use crate::rules::permissions::Way;
use crate::rules::{Eval, grants, permissions, stats};
use crate::state::{BattleState, Chain, Link, Side, Uses};
use crate::tables::AbilityId;
use crate::tables::names::HAND;

/// The part of an ability that stands in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// Its host is not where it can be activated from, or not on the side whose turn it is.
    #[error("it cannot be activated from where it is, or not by the side whose turn it is")]
    Place,
    /// Its `condition` is false.
    #[error("its condition does not hold")]
    Condition,
    /// It has no uses left.
    #[error("it has reached its use limit")]
    Limit,
    /// Some part of its cost cannot be paid.
    #[error("its cost cannot be paid")]
    Cost,
    /// Too few targets would be left once the cost is paid.
    #[error("it would not have enough targets")]
    Target,
    /// Something that its effect requires is false.
    #[error("what its effect requires does not hold")]
    Requirement,
    /// Its graph is switched off.
    #[error("it has lost its abilities")]
    Suppressed,
}

/// The uses that count against an ability's limit, if it has one.
pub(super) fn uses_of(chain: &Chain, code: &AbilityCode, host: Entity, player: Entity) -> Option<Uses> {
    let limit = code.limit?;
    let user = if limit.sharing == Sharing::Copy { host } else { player };
    let spent = chain.uses.iter().find(|uses| uses.ability == limit.counter && uses.user == user);
    Some(Uses { ability: limit.counter, user, count: spent.map_or(0, |uses| uses.count) })
}

/// How a player can start an ability from where its host is, and whether that is playing the card.
#[inline(always)]
pub(crate) fn entry_point_of(
    state: &BattleState,
    code: &AbilityCode,
    host: Entity,
) -> Option<(EntryPoint, bool)> {
    let zone = state.entity(state.anchor(host)).zone;
    let way = match (code.played, &code.activated) {
        (Some(entry_point), _) if zone == HAND => (entry_point, true),
        (_, Some((entry_point, zones))) if zone.is_none() || zones.contains(&zone) => {
            (*entry_point, code.plays != Playing::No)
        }
        _ => return None,
    };
    let data = state.entity(host);
    (data.alive && data.graph == code.graph && state.entity(state.unit_of(host)).alive).then_some(way)
}

/// For one that a player starts. Whose turn it is, and its speed, are the caller's to judge.
#[inline(never)]
pub(crate) fn of_activation(
    eval: &mut Eval<'_>,
    ability: AbilityId,
    host: Entity,
) -> Result<(), permissions::Denial> {
    let state = eval.world();
    let code = eval.content().ability(ability);
    let (entry_point, plays) = entry_point_of(state, code, host).ok_or(Obstacle::Place)?;
    if plays {
        may_play(eval, code, host)?;
    } else if grants::is_locked(eval, host) {
        return Err(Obstacle::Suppressed.into());
    }
    let way = if plays { Way::Played } else { Way::Activated };
    permissions::may_activate(eval, host, ability, way).map_err(permissions::Denial::Forbidden)?;
    Ok(eval.within_entry(entry_point, &state.context_of(host), |eval| {
        of_parts(eval, code, host, state.controller_of(host), plays)
    })?)
}

fn may_play(eval: &mut Eval<'_>, code: &AbilityCode, card: Entity) -> Result<(), permissions::Denial> {
    let state = eval.world();
    match code.playing_from(state.entity(card).zone) {
        Playing::No | Playing::Paying => return permissions::check_card(eval, card, false),
        Playing::Free => {}
        Playing::FromZero => {
            let cost = stats::cost_from(eval, card, 0);
            let have = state.unit(state.unit_of(card)).map_or(0, |unit| unit.energy);
            if cost > have {
                return Err(permissions::Denial::Energy { cost, have });
            }
        }
    }
    permissions::may_play(eval, card)
}

/// Whether putting a trigger on the chain would be playing its card.
pub(super) fn trigger_plays(code: &AbilityCode, link: &Link) -> bool {
    code.plays != Playing::No && !link.finishes
}

pub(crate) fn holds_for_trigger(eval: &mut Eval<'_>, link: &Link) -> bool {
    let code = eval.content().ability(link.ability);
    let plays = trigger_plays(code, link);
    let has_stayed = eval.world().entity(link.host).moves == link.host_moves;
    if plays && !(has_stayed && may_play(eval, code, link.host).is_ok()) {
        return false;
    }
    let way = if link.finishes || plays { Way::Played } else { Way::Triggered };
    permissions::may_activate(eval, link.host, link.ability, way).is_ok()
        && eval.within_parked(link.ticket, |eval| of_parts(eval, code, link.host, link.player, plays))
            == Some(Ok(()))
}

fn of_parts(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    host: Entity,
    player: Entity,
    plays: bool,
) -> Result<(), Obstacle> {
    let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
    require(eval.get(&code.condition), Obstacle::Condition)?;
    require(
        code.limit
            .zip(uses_of(&eval.world().chain, code, host, player))
            .is_none_or(|(limit, used)| used.count < limit.uses),
        Obstacle::Limit,
    )?;
    if !code.costs.is_empty() || code.aim.is_some() {
        eval.reusing(|eval, bill: &mut Bill| {
            bill.prepare(eval, code, host, plays);
            require(bill.is_payable(eval), Obstacle::Cost)?;
            require(bill.leaves_enough(eval, std::iter::empty()), Obstacle::Target)?;
            let Some(place) = bill.failed_test(eval, code, 0, |_| false) else { return Ok(()) };
            let is_about_targets = place == code.costs.len()
                || code.aim.as_ref().is_some_and(|aim| aim.paid_cost == Some(place));
            Err(if is_about_targets { Obstacle::Target } else { Obstacle::Cost })
        })?;
    }
    require(eval.get(&code.requires), Obstacle::Requirement)
}

/// Every ability of this speed or more that a side could start now, oldest host first.
pub(crate) fn offered<'e, 'a>(
    eval: &'e mut Eval<'a>,
    side: Side,
    speed: i64,
) -> impl Iterator<Item = (Entity, AbilityId)> + use<'e, 'a> {
    let state = eval.world();
    let tables = eval.content();
    let mut entities = state.entities.iter().enumerate();
    let mut host = Entity::NONE;
    let mut abilities = [].iter();
    let within_reach = std::iter::from_fn(move || {
        loop {
            for &ability in &mut abilities {
                let code = tables.ability(ability);
                if code.speed >= speed && entry_point_of(state, code, host).is_some() {
                    return Some((host, ability));
                }
            }
            let (index, data) = entities.find(|(_, data)| data.side == side && data.alive)?;
            host = Entity::from_index(index);
            abilities = tables.info(data.graph).abilities.iter();
        }
    });
    within_reach.filter(move |&(host, ability)| of_activation(eval, ability, host).is_ok())
}
