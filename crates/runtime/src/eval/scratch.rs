use crate::check::Effort;
use crate::compile::Origin;
use crate::limits::{self, Limit};
use crate::value::Word;

/// Working room for one step or one question, and the count of work that bounds it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// Lists and texts built so far. They never change once made.
    pub(crate) words: Vec<Word>,
    /// The item that each list node in progress is looking at.
    pub(crate) items: Vec<(usize, Word)>,
    /// The values whose modifiers are being asked for.
    pub(crate) asking: Vec<u64>,
    depth: u32,
    step_work: u64,
    earlier_work: u64,
    /// Once set, every value is meaningless until the wave has dealt with it.
    pub(crate) trouble: Option<Limit>,
    /// The function or modifier in which the trouble arose.
    pub(crate) culprit: Option<Origin>,
}

impl Scratch {
    #[inline]
    pub(crate) fn begin_step(&mut self) {
        self.words.clear();
        self.earlier_work = self.wave_work();
        self.step_work = 0;
    }

    /// Starts afresh, with this much of the wave's work already done.
    pub(crate) fn reset(&mut self, work: u64) {
        self.words.clear();
        (self.step_work, self.earlier_work, self.trouble, self.culprit) =
            (0, work.min(limits::WAVE_WORK), None, None);
    }

    #[inline]
    pub(crate) fn wave_work(&self) -> u64 {
        self.earlier_work.wrapping_add(self.step_work)
    }

    #[inline]
    pub(crate) fn charge(&mut self, work: u64) -> bool {
        self.step_work = self.step_work.saturating_add(work);
        if self.step_work > limits::STEP_WORK || self.earlier_work > limits::WAVE_WORK {
            self.fail(Limit::Work);
        }
        self.trouble.is_none()
    }

    #[cold]
    pub(crate) fn fail(&mut self, limit: Limit) {
        self.trouble.get_or_insert(limit);
    }

    /// Goes into a pure function or modifier. Call `leave` afterwards, whatever this returns.
    #[inline]
    pub(crate) fn enter(&mut self, effort: Effort) -> bool {
        self.depth += Self::depth_of(effort);
        if self.depth > limits::PURE_DEPTH {
            self.fail(Limit::Depth);
        }
        self.charge(effort.cost)
    }

    #[inline]
    pub(crate) fn leave(&mut self, effort: Effort, origin: Origin) {
        self.depth -= Self::depth_of(effort);
        if self.trouble.is_some() {
            self.culprit.get_or_insert(origin);
        }
    }

    /// Crossing into another graph takes more native stack than a plain node does.
    fn depth_of(effort: Effort) -> u32 {
        effort.depth + 4
    }
}
