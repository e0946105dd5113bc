//! The modes of an ability, which are picked before its costs and targets.

use cardwave_runtime::Output;

use crate::rules::{Eval, Input};

/// Every set of modes may be tried, so each one more doubles the work.
pub(crate) const MOST_MODES: usize = 8;

/// The Pick Modes node of an ability.
#[derive(Clone)]
pub(crate) struct ModesCode {
    pub(crate) labels: Vec<String>,
    /// For each, whether it is picked.
    pub(crate) flags: Vec<Output<i64>>,
    /// For each, whether it may be.
    pub(crate) conditions: Vec<Input<bool>>,
    pub(crate) how_many: Output<i64>,
    pub(crate) most: Input<i64>,
    /// `None` if it is the same as `most`.
    pub(crate) fewest: Option<i64>,
}

/// Some modes, with a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ModeSet(u32);

impl ModeSet {
    pub(crate) fn has(self, mode: usize) -> bool {
        self.0 >> mode & 1 == 1
    }

    pub(crate) fn with(self, mode: usize) -> Self {
        Self(self.0 | 1 << mode)
    }

    pub(crate) fn count(self) -> i64 {
        self.0.count_ones().into()
    }

    fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// Judges the rest of an ability, once its modes are supposed.
pub(crate) type Judge<'a> = &'a mut dyn FnMut(&mut Eval<'_>) -> bool;

impl ModesCode {
    /// Those that the run has picked so far.
    pub(crate) fn picked(&self, eval: &mut Eval<'_>) -> ModeSet {
        let is_picked = |mode: &usize| eval.get(&Input::of_result(self.flags[*mode])) != 0;
        (0..self.flags.len()).filter(is_picked).fold(ModeSet::default(), ModeSet::with)
    }

    /// Whether a set has a right number of modes, and passes.
    pub(crate) fn allows(&self, eval: &mut Eval<'_>, set: ModeSet, judge: Judge<'_>) -> bool {
        let most = eval.get(&self.most).clamp(0, self.flags.len() as i64);
        let fewest = self.fewest.map_or(most, |fewest| fewest.min(most));
        (fewest..=most).contains(&set.count())
            && self.conditions.iter().enumerate().all(|(mode, holds)| !set.has(mode) || eval.get(holds))
            && eval.supposing(self.how_many, set.count(), |eval| self.suppose(eval, set, 0, judge))
    }

    /// Whether it, or a set with more, is allowed.
    pub(crate) fn can_complete(&self, eval: &mut Eval<'_>, picked: ModeSet, judge: Judge<'_>) -> bool {
        let mut all = (0..1 << self.flags.len()).map(ModeSet).filter(|set| set.includes(picked));
        all.any(|set| self.allows(eval, set, judge))
    }

    fn suppose(&self, eval: &mut Eval<'_>, set: ModeSet, mode: usize, judge: Judge<'_>) -> bool {
        let Some(&flag) = self.flags.get(mode) else { return judge(eval) };
        eval.supposing(flag, set.has(mode).into(), |eval| self.suppose(eval, set, mode + 1, judge))
    }
}
