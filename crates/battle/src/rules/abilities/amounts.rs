//! Costs whose amount the player picks: the X of "pay X".

use cardwave_runtime::{Entity, List};

use super::bill::Bill;
use super::code::{AbilityCode, CostCode, Resource, Spending};
use super::legality;
use crate::rules::Eval;

/// What the player may pay for the cost at this place: all that they can spare, as far as it leaves enough targets.
pub(crate) fn on_offer(
    eval: &mut Eval<'_>,
    code: &AbilityCode,
    place: usize,
    host: Entity,
    plays: bool,
) -> List {
    let Some(CostCode::Amount { of, resource, how, chosen: Some(chosen), fallbacks, .. }) =
        code.costs.get(place)
    else {
        return List::default();
    };
    let mut most = if eval.get(&code.cost_conditions[place]) { eval.get(&chosen.most) } else { 0 };
    if *how != Spending::Gain {
        let payer = eval.get(of);
        most = most.min(eval.reusing(|eval, bill: &mut Bill| {
            bill.add_costs(eval, code, host, plays);
            let others = fallbacks.iter().map(|&stat| bill.spare(eval, payer, Resource::Stat(stat)).max(0));
            others.fold(bill.spare(eval, payer, *resource), i64::saturating_add) / chosen.each
        }));
    }
    // One past the limit on lists, so that too many is a fault and not a shorter offer.
    let all = eval.list_of(0..=most.clamp(0, cardwave_runtime::limits::LIST as i64));
    if code.aim.as_ref().is_none_or(|aim| aim.chosen_cost != Some(place)) {
        return all;
    }
    eval.filter(all, |eval, amount: i64| {
        eval.supposing(chosen.paid, amount, |eval| legality::of_bill(eval, code, host, plays).is_ok())
    })
}
