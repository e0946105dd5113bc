//! Shares a stock of resources among costs that can each be paid from several, as hybrid costs can.

/// What one cost takes from one resource that it may use.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) cost: usize,
    /// A place in the stocks.
    pub(super) stock: usize,
    pub(super) amount: i64,
}

/// A flow from costs to stocks. It is kept for its buffers.
#[derive(Default)]
pub(super) struct Sharing {
    /// Each cost's in the order that it prefers them.
    pub(super) shares: Vec<Share>,
    /// What is left of each resource.
    pub(super) stocks: Vec<i64>,
    is_visited: Vec<bool>,
}

impl Sharing {
    /// Gives a cost as much of `wanted` as it can have, and returns the rest. Earlier costs give way where they can.
    pub(super) fn fill(&mut self, cost: usize, mut wanted: i64) -> i64 {
        while wanted > 0 {
            self.is_visited.clear();
            self.is_visited.resize(self.stocks.len(), false);
            match self.augment(cost, wanted) {
                0 => break,
                found => wanted -= found,
            }
        }
        wanted
    }

    /// Finds up to `most` for a cost along one augmenting path.
    fn augment(&mut self, cost: usize, most: i64) -> i64 {
        let is_free = |share: &Share| share.cost == cost && self.stocks[share.stock] > 0;
        if let Some(own) = self.shares.iter().position(is_free) {
            let stock = &mut self.stocks[self.shares[own].stock];
            let found = most.min(*stock);
            *stock -= found;
            self.shares[own].amount += found;
            return found;
        }
        for own in 0..self.shares.len() {
            let share = self.shares[own];
            if share.cost == cost && !std::mem::replace(&mut self.is_visited[share.stock], true) {
                let found = self.free(share, most);
                if found > 0 {
                    self.shares[own].amount += found;
                    return found;
                }
            }
        }
        0
    }

    /// Has another cost take up to `most` from elsewhere, in place of the stock that this share wants.
    fn free(&mut self, wanted: Share, most: i64) -> i64 {
        for rival in 0..self.shares.len() {
            let Share { cost, stock, amount } = self.shares[rival];
            if stock == wanted.stock && cost != wanted.cost && amount > 0 {
                let found = self.augment(cost, most.min(amount));
                if found > 0 {
                    self.shares[rival].amount -= found;
                    return found;
                }
            }
        }
        0
    }
}
