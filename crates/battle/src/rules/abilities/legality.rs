//! Whether an ability may be activated. Asking changes nothing.

use cardwave_runtime::{Context, Entity, EntryPoint};

use super::bill::{self, Bill};
use super::code::{AbilityCode, Playing, Sharing};
use super::modes::{ModeSet, ModesCode};
use super::{amounts, short_bill};
use crate::definition::{Cost, Ruling};
use crate::rules::permissions::{Denial, Way};
use crate::rules::{Eval, grants, permissions};
use crate::state::{BattleState, Chain, Link, Uses};
use crate::tables::AbilityId;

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
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    &Context { host, source: unit, .. }: &Context,
) -> Option<(EntryPoint, bool)> {
    let state = eval.world();
    let zone = state.entity(state.anchor(host)).zone;
    let way = match (code.played, &code.activated) {
        (Some(entry_point), _) if code.is_played(eval, host) => (entry_point, true),
        (_, Some((entry_point, zones))) if zone.is_none() || zones.contains(&zone) => {
            (*entry_point, code.plays != Playing::No)
        }
        _ => return None,
    };
    let data = state.entity(host);
    (data.alive && data.graph == code.graph && state.entity(unit).alive).then_some(way)
}

/// For one that a player starts. Whose turn it is, and its speed, are the caller's to judge.
#[inline(never)]
pub(crate) fn of_activation(eval: &mut Eval<'_>, ability: AbilityId, host: Entity) -> Result<(), Denial> {
    judge_activation(eval, ability, host, eval.content().ability(ability).has_short_bill)
}

/// The same with no reason, and no call.
#[inline(always)]
pub(super) fn allows(eval: &mut Eval<'_>, ability: AbilityId, host: Entity) -> bool {
    let code = eval.content().ability(ability);
    // With no reason to give, the quickest test can go first.
    !short_bill::cannot_pay_with_itself(eval, code, host)
        && judge_activation(eval, ability, host, code.has_short_bill).is_ok()
}

/// As [`of_activation`], with no short cut.
pub(crate) fn of_activation_in_full(
    eval: &mut Eval<'_>,
    ability: AbilityId,
    host: Entity,
) -> Result<(), Denial> {
    judge_activation(eval, ability, host, false)
}

#[inline(always)]
fn judge_activation(
    eval: &mut Eval<'_>,
    ability: AbilityId,
    host: Entity,
    is_short: bool,
) -> Result<(), Denial> {
    let state = eval.world();
    let code = eval.content().ability(ability);
    let context = state.context_of(host);
    let (entry_point, plays) = entry_point_of(eval, code, &context).ok_or(Obstacle::Place)?;
    if plays {
        may_play(eval, code, host)?;
    } else if grants::is_locked(eval, host) {
        return Err(Obstacle::Suppressed.into());
    }
    let way = if plays { Way::Played } else { Way::Activated };
    permissions::may_activate(eval, host, ability, way).map_err(Denial::Forbidden)?;
    Ok(eval.within_entry(
        entry_point,
        &context,
        #[inline(always)]
        |eval| of_parts(eval, code, host, || state.controller_of(host), plays, is_short),
    )?)
}

#[inline(always)]
fn may_play(eval: &mut Eval<'_>, code: &AbilityCode, card: Entity) -> Result<(), Denial> {
    // Only the whole bill can tell what is left of a cost that may be discounted.
    let is_up_to_bill = code.has_price_node || code.discounting_cost.is_some();
    if code.price.is_none() && code.playing(eval, card) != Playing::Free {
        return permissions::check_card(eval, card, is_up_to_bill);
    }
    let have = eval.world().unit(eval.world().unit_of(card)).map_or(0, |unit| unit.energy);
    if let Cost::Energy(cost) = bill::own_cost(eval, code, card)
        && cost > have
        && !is_up_to_bill
    {
        return Err(Denial::Energy { cost, have });
    }
    permissions::may_play(eval, card)
}

/// Whether putting a trigger on the chain would be playing its card.
pub(super) fn trigger_plays(state: &BattleState, code: &AbilityCode, link: &Link) -> bool {
    plays_own_card(state, code, link.host) && !link.finishes && !link.is_copy
}

/// One that another unit or card uses as its own plays nothing.
fn plays_own_card(state: &BattleState, code: &AbilityCode, host: Entity) -> bool {
    code.plays != Playing::No && state.entity(host).graph == code.graph
}

pub(crate) fn holds_for_trigger(eval: &mut Eval<'_>, link: &Link) -> bool {
    if link.is_copy {
        return true;
    }
    let code = eval.content().ability(link.ability);
    let plays = trigger_plays(eval.world(), code, link);
    let must_stay = plays || (eval.content().follows(Ruling::TriggersStayPut) && !link.finishes);
    if must_stay && eval.world().moves_of(link.host) != link.host_moves {
        return false;
    }
    if plays && may_play(eval, code, link.host).is_err() {
        return false;
    }
    let way = if link.finishes || plays { Way::Played } else { Way::Triggered };
    permissions::may_activate(eval, link.host, link.ability, way).is_ok()
        && eval
            .within_parked(link.ticket, |eval| of_parts(eval, code, link.host, || link.player, plays, false))
            == Some(Ok(()))
}

/// The same before its trigger has run. Call it within its entry.
pub(super) fn could_trigger(eval: &mut Eval<'_>, code: &AbilityCode, host: Entity) -> bool {
    let player = eval.world().controller_of(host);
    let plays = plays_own_card(eval.world(), code, host);
    let way = if plays { Way::Played } else { Way::Triggered };
    (!plays || may_play(eval, code, host).is_ok())
        && permissions::may_activate(eval, host, code.id, way).is_ok()
        && of_parts(eval, code, host, || player, plays, false).is_ok()
}

#[inline(always)]
fn of_parts(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    host: Entity,
    player: impl FnOnce() -> Entity,
    plays: bool,
    is_short: bool,
) -> Result<(), Obstacle> {
    require(eval.get(&code.condition), Obstacle::Condition)?;
    if code.limit.is_some() {
        let used = uses_of(&eval.world().chain, code, host, player());
        require(used.is_none_or(|used| used.count < eval.get(&code.most_uses)), Obstacle::Limit)?;
    }
    if is_short {
        short_bill::judge(eval, code, host, plays)?;
    } else if let Some(modes) = code.modes() {
        of_any_modes(eval, code, modes, host, plays)?;
    } else if !code.costs.is_empty() || code.aim.is_some() {
        of_any_bill(eval, code, host, plays)?;
    }
    require(eval.get(&code.requires), Obstacle::Requirement)
}

/// If no set of modes will do, the obstacle is that of the last that was allowed.
#[cold]
fn of_any_modes(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    modes: &ModesCode,
    host: Entity,
    plays: bool,
) -> Result<(), Obstacle> {
    let mut verdict = Err(Obstacle::Requirement);
    modes.can_complete(eval, ModeSet::default(), &mut |eval| {
        verdict = of_any_bill(eval, code, host, plays);
        verdict.is_ok()
    });
    verdict
}

#[inline(never)]
pub(crate) fn of_any_bill(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    host: Entity,
    plays: bool,
) -> Result<(), Obstacle> {
    let verdict = of_bill(eval, code, host, plays);
    // With nothing paid there may be no target, and yet one for some other amount.
    let chosen_cost =
        code.aim.as_ref().and_then(|aim| aim.chosen_cost).filter(|_| verdict == Err(Obstacle::Target));
    match chosen_cost {
        Some(place) if !amounts::on_offer(eval, code, place, host, plays).is_empty() => Ok(()),
        _ => verdict,
    }
}

fn require(holds: bool, otherwise: Obstacle) -> Result<(), Obstacle> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Whether its cost can be paid, and leaves enough targets.
pub(super) fn of_bill(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    host: Entity,
    plays: bool,
) -> Result<(), Obstacle> {
    eval.reusing(|eval, bill: &mut Bill| {
        bill.add_costs(eval, code, host, plays);
        require(bill.is_payable(eval), Obstacle::Cost)?;
        require(bill.can_aim_groups(eval), Obstacle::Target)?;
        bill.add_targets(eval, code, host, plays);
        require(bill.leaves_enough(eval, std::iter::empty()), Obstacle::Target)?;
        let Some(place) = bill.failed_test(eval, code, 0, |_| false) else { return Ok(()) };
        let is_about_targets =
            place == code.costs.len() || code.aim.as_ref().is_some_and(|aim| aim.paid_cost == Some(place));
        Err(if is_about_targets { Obstacle::Target } else { Obstacle::Cost })
    })
}
