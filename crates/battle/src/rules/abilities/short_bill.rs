//! Judging the usual bill without adding it up. Its parts cannot get in each other's way, so each is judged alone.

use cardwave_runtime::{Entity, List};

use super::bill::{self, can_pay_with, can_target, size};
use super::code::{AbilityCode, Aim, Among, CostCode, Payment, Playing, Resource, Spending};
use super::legality::Obstacle;
use crate::definition::DefinitionKind;
use crate::rules::Eval;

/// Whether an ability's bill is such a one: at most one amount, one cost in entities and one target.
pub(crate) fn suits(code: &AbilityCode) -> bool {
    let can_play = code.played.is_some() || code.plays != Playing::No;
    let aim = code.aim.as_ref().filter(|aim| !aim.is_optional());
    let is_simple = |cost: &CostCode| match cost {
        CostCode::Modes(_) => false,
        // The card's own cost would be a second amount.
        CostCode::Amount { chosen, fallbacks, .. } => chosen.is_none() && fallbacks.is_empty() && !can_play,
        // Too few of these is no fault of the cost.
        CostCode::Entities { payment: Payment::Aim(_), .. } => false,
        CostCode::Entities { among, count, up_to, test, .. } => {
            let spares_targets = match among {
                Among::One(_) => count.is_none(),
                Among::Many(_) => aim.is_none(),
            };
            spares_targets && !up_to && test.allows_all()
        }
    };
    let any_target_will_do =
        |aim: &Aim| aim.count.as_constant() == Some(1) && aim.test.allows_all() && !code.reads_amounts;
    let amounts = code.costs.iter().filter(|cost| matches!(cost, CostCode::Amount { .. })).count();
    let picks = code.costs.len() - amounts;
    let are_always_owed = code.cost_conditions.iter().all(|is_owed| is_owed.as_constant() == Some(true));
    let has_simple_costs = amounts <= 1 && picks <= 1 && are_always_owed && code.costs.iter().all(is_simple);
    has_simple_costs && aim.is_none_or(any_target_will_do)
}

/// What the full bill would say, once the card's own cost has been found affordable.
#[inline(always)]
pub(super) fn judge(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    host: Entity,
    plays: bool,
) -> Result<(), Obstacle> {
    let mut used_up = Entity::NONE;
    for cost in &code.costs {
        let is_payable = match cost {
            CostCode::Modes(_) => true,
            CostCode::Amount { of, resource, amount, how, .. } => {
                let amount = eval.get(amount);
                let payer = eval.get(of);
                let can_kill = *how == Spending::ToTheLast;
                *how == Spending::Gain || bill::has_enough(eval, payer, *resource, amount, can_kill)
            }
            CostCode::Entities { among: Among::One(one), payment, uses_up, .. } => {
                let one = one.of(eval.world(), host);
                if *uses_up {
                    used_up = one;
                }
                can_pay_with(eval, one, *payment) && has_room(eval, one, *payment, 1)
            }
            CostCode::Entities { among: Among::Many(many), count, payment, .. } => {
                let count = count.as_ref().map(|count| size(eval.get(count)));
                let many = eval.get(many);
                has_payers(eval, many, count, *payment, host)
            }
        };
        if !is_payable {
            return Err(Obstacle::Cost);
        }
    }
    let gone = [used_up, if plays { host } else { Entity::NONE }];
    match &code.aim {
        Some(aim) if !aim.is_optional() && !has_target(eval, code, aim, host, gone) => Err(Obstacle::Target),
        _ => Ok(()),
    }
}

/// With no `count`, all must be able to pay.
#[inline(never)]
fn has_payers(
    eval: &mut Eval<'_>,
    among: List,
    count: Option<usize>,
    payment: Payment,
    host: Entity,
) -> bool {
    let among = eval.distinct(among);
    let wanted = count.unwrap_or(among.len().max(1));
    let is_left_out = count.is_some() && eval.world().entity(host).kind == DefinitionKind::Card;
    let mut found = 0;
    for place in 0..among.len() {
        let it = eval.item(among, place);
        if found < wanted && !(is_left_out && it == host) && can_pay_with(eval, it, payment) {
            if found == 0 && !has_room(eval, it, payment, wanted) {
                return false;
            }
            found += 1;
        }
    }
    found == wanted
}

/// Whether so many cards fit where the payment moves them, if it does. `first` says whose zone that is.
#[inline(always)]
fn has_room(eval: &Eval<'_>, first: Entity, payment: Payment, count: usize) -> bool {
    let Payment::Move { to: zone, .. } = payment else { return true };
    bill::has_enough(eval, eval.world().unit_of(first), Resource::Room(zone), count as i64, false)
}

#[inline(always)]
fn has_target(eval: &mut Eval<'_>, code: &AbilityCode, aim: &Aim, host: Entity, gone: [Entity; 2]) -> bool {
    let will_do =
        |eval: &mut Eval<'_>, it| it != gone[0] && it != gone[1] && can_target(eval, code, host, it);
    if let Some(first) = aim.first_candidate.as_ref().map(|first| eval.get(first))
        && will_do(eval, first)
    {
        return true;
    }
    let candidates = eval.get(&aim.candidates);
    (0..candidates.len()).any(|place| will_do(eval, eval.item(candidates, place)))
}

/// What pays for the cost at this place, if that names one entity and so leaves nothing to pick.
pub(super) fn lone_payer(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    host: Entity,
    place: usize,
) -> Option<List> {
    let CostCode::Entities { among: Among::One(one), count: None, up_to: false, payment, .. } =
        code.costs.get(place)?
    else {
        return None;
    };
    let one = one.of(eval.world(), host);
    let pays = eval.get(&code.cost_conditions[place]) && can_pay_with(eval, one, *payment);
    Some(eval.list_of(pays.then_some(one)))
}

/// Whether its first cost names its own unit or card, which cannot pay, as when that is rested already.
#[inline(always)]
pub(super) fn cannot_pay_with_itself(eval: &mut Eval<'_>, code: &AbilityCode, host: Entity) -> bool {
    match code.costs.first() {
        Some(CostCode::Entities { among: Among::One(own), payment, .. }) if code.has_short_bill => {
            !can_pay_with(eval, own.of(eval.world(), host), *payment)
        }
        _ => false,
    }
}
