//! A cost whose picks each take 1 off the card's own cost.

use cardwave_runtime::Entity;

use super::{Bill, size, stock};
use crate::rules::Eval;
use crate::rules::abilities::code::{AbilityCode, Resource};
use crate::state::LinkStage;

impl Bill {
    /// What is owed of an amount, which may be the card's own cost.
    #[inline]
    pub(super) fn discounted(&mut self, amount: i64, is_price: bool) -> i64 {
        if !is_price {
            return amount.max(0);
        }
        self.full_price = self.full_price.max(amount);
        amount.saturating_sub(self.discount).max(0)
    }

    /// Adds the bill up again, with the cost at this place making up what the player lacks, or what they have picked.
    #[cold]
    pub(super) fn add_discount(
        &mut self,
        eval: &mut Eval<'_>,
        code: &AbilityCode,
        host: Entity,
        plays: bool,
        place: usize,
    ) {
        let most = self.groups[place].most.min(size(self.full_price));
        let in_stats = self.amounts.iter().filter(|due| matches!(due.resource, Resource::Stat(_)));
        let lacking = in_stats.map(|due| {
            size(due.amount.saturating_sub(stock(eval, due.of, due.resource, self.can_kill).max(0)))
        });
        let fewest = lacking.sum::<usize>().min(most);
        self.discount = fewest.max(picked(eval, code, host, place)) as i64;
        self.add_up(eval, code, host, plays);
        self.groups[place].count = fewest;
        self.groups[place].most = most;
    }
}

/// How many have been picked for the cost at this place, if its ability is being activated.
fn picked(eval: &Eval<'_>, code: &AbilityCode, host: Entity, place: usize) -> usize {
    let chain = &eval.world().chain;
    let is_under_way = chain.links.last().is_some_and(|link| {
        (link.host, link.ability) == (host, code.id)
            && matches!(link.stage, LinkStage::Gathering | LinkStage::Paying)
    });
    if is_under_way {
        chain.picks_of(chain.top()).iter().filter(|pick| pick.cost == place).count()
    } else {
        0
    }
}
