//! What has happened to each unit, counted for the History node.

cardwave_runtime::options! {
    /// Something that is counted for each unit.
    pub(crate) enum Tally {
        HpLost = "lost_hp",
        Attacked = "was_attacked",
        Attacks = "attacked",
        Healed = "healed",
        BlockGained = "gained_block",
        Played = "played_a_card",
        Drawn = "drew_a_card",
        Discarded = "discarded_a_card",
        Removed = "removed_a_card",
    }
}

pub(crate) const TALLIES: usize = Tally::Removed as usize + 1;

/// How often something happened, and the sum of its amounts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count {
    pub(crate) times: i64,
    pub(crate) total: i64,
}

/// A unit's counters. Those of the turn are what has been added since it started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tallies {
    pub(crate) battle: [Count; TALLIES],
    pub(crate) before_turn: [Count; TALLIES],
}

impl Tallies {
    #[inline]
    pub(crate) fn add(&mut self, tally: Tally, amount: i64) {
        let Count { times, total } = &mut self.battle[tally as usize];
        *times = times.wrapping_add(1);
        *total = cardwave_runtime::sum(*total, amount);
    }

    /// Counts several happenings of one each.
    #[inline(always)]
    pub(crate) fn add_each(&mut self, tally: Tally, count: usize) {
        let Count { times, total } = &mut self.battle[tally as usize];
        *times = times.wrapping_add(count as i64);
        *total = total.wrapping_add(count as i64);
    }

    pub(crate) fn this_turn(&self, tally: Tally) -> Count {
        let now = self.battle[tally as usize];
        let before = self.before_turn[tally as usize];
        Count { times: now.times.saturating_sub(before.times), total: now.total.saturating_sub(before.total) }
    }
}
