use super::{Moment, Target};

/// What a history's checkpoints may take. It is met by keeping fewer; inputs are never dropped.
pub const MEMORY_CAP: usize = 32 << 20;
const FIRST_SPACING: u64 = 128;

#[derive(Clone, Debug)]
pub(super) struct Checkpoints<T> {
    /// The first is at moment 0, and is always kept.
    all: Vec<Checkpoint<T>>,
    spacing: u64,
    bytes: usize,
}

#[derive(Clone, Debug)]
struct Checkpoint<T> {
    moment: Moment,
    target: T,
    bytes: usize,
}

impl<T: Target> Checkpoints<T> {
    pub(super) fn new(first: &T) -> Self {
        Self {
            all: vec![Checkpoint { moment: Moment(0), target: first.clone(), bytes: 0 }],
            spacing: FIRST_SPACING,
            bytes: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn targets_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.all.iter_mut().map(|checkpoint| &mut checkpoint.target)
    }

    pub(super) fn at_or_before(&self, moment: Moment) -> (Moment, &T) {
        let found = &self.all[self.all.partition_point(|it| it.moment <= moment) - 1];
        (found.moment, &found.target)
    }

    pub(super) fn offer(&mut self, moment: Moment, target: &T) {
        if !moment.0.is_multiple_of(self.spacing) {
            return;
        }
        let bytes =
            size_of::<Checkpoint<T>>() + target.battle().map_or(0, |battle| battle.inspect().heap_bytes());
        self.all.push(Checkpoint { moment, target: target.clone(), bytes });
        self.bytes += bytes;
        while self.bytes > MEMORY_CAP {
            self.spacing *= 2;
            let spacing = self.spacing;
            self.keep(|moment| moment.0.is_multiple_of(spacing));
        }
    }

    pub(super) fn forget_after(&mut self, now: Moment) {
        self.keep(|moment| moment <= now);
    }

    fn keep(&mut self, wanted: impl Fn(Moment) -> bool) {
        self.all.retain(|it| wanted(it.moment));
        self.bytes = self.all.iter().map(|it| it.bytes).sum();
    }
}
