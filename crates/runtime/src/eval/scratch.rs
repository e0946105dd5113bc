use crate::check::Effort;
use crate::compile::Origin;
use crate::limits::{self, Limit};
use crate::value::{Entity, Word};

/// Working room for one step or one question, and the count of work that bounds it.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// Lists and texts built so far. They never change once made.
    pub(crate) words: Vec<Word>,
    /// The item that each list node in progress is looking at.
    pub(crate) items: Vec<(usize, Word)>,
    /// The values whose modifiers are being asked for.
    pub(crate) open_questions: Vec<u64>,
    /// The entities that the words being worked out tell of, if anyone wants to know.
    pub(crate) mentioned: Vec<Entity>,
    pub(crate) keeps_mentions: bool,
    pub(super) spares: super::spares::Spares,
    depth: u32,
    /// Done in this wave or question.
    work: u64,
    /// One more than this step may still do, so that 0 can mean that it has met a limit.
    allowance: u64,
    /// Once set, every value is meaningless until the wave has dealt with it.
    pub(crate) limit_met: Option<Limit>,
    /// The function or modifier in which that limit was met.
    pub(crate) limit_origin: Option<Origin>,
}

impl Scratch {
    #[inline(always)]
    pub(crate) fn begin_step(&mut self) {
        self.words.clear();
        self.allowance = limits::STEP_WORK + 1;
    }

    /// Starts afresh, with this much of the wave's work already done.
    #[inline]
    pub(crate) fn reset(&mut self, work: u64) {
        self.work = work.min(limits::WAVE_WORK);
        self.limit_met = None;
        self.limit_origin = None;
        self.begin_step();
    }

    #[inline]
    pub(crate) fn wave_work(&self) -> u64 {
        self.work
    }

    #[inline(always)]
    pub(crate) fn charge(&mut self, work: u64) -> bool {
        if work >= self.allowance || self.work >= limits::WAVE_WORK {
            self.fail(Limit::Work);
            return false;
        }
        self.allowance -= work;
        self.work += work;
        true
    }

    /// Whether this step has met a limit, so that nothing more is worth building.
    #[inline(always)]
    pub(crate) fn is_spent(&self) -> bool {
        self.allowance == 0
    }

    #[cold]
    pub(crate) fn fail(&mut self, limit: Limit) {
        self.limit_met.get_or_insert(limit);
        self.allowance = 0;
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
    pub(crate) fn leave(&mut self, effort: Effort, origin: Option<Origin>) {
        self.depth -= Self::depth_of(effort);
        if self.limit_met.is_some() {
            self.limit_origin = self.limit_origin.or(origin);
        }
    }

    /// Crossing into another graph takes more native stack than a plain node does.
    fn depth_of(effort: Effort) -> u32 {
        effort.depth + 4
    }
}
