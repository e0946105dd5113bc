//! The steps that a game with its own world has sent, and a place among them.

use std::collections::{BTreeSet, VecDeque};

use cardwave_link::tooling::{Run, Step};
use cardwave_runtime::NodeName;

/// The oldest go first.
const MOST_STEPS: usize = 50_000;

#[derive(Debug, Default)]
pub struct Waves {
    steps: VecDeque<Step>,
    now: usize,
}

/// A line of a wave's tree.
#[derive(Debug)]
pub struct RunRow<'a> {
    pub run: &'a Run,
    pub depth: usize,
    /// Its first step.
    pub began: usize,
}

impl Waves {
    /// Goes to the last of them.
    pub fn extend(&mut self, steps: Vec<Step>) {
        self.steps.extend(steps);
        self.steps.drain(..self.steps.len().saturating_sub(MOST_STEPS));
        self.now = self.end();
    }

    pub fn now(&self) -> usize {
        self.now
    }

    pub fn end(&self) -> usize {
        self.steps.len().saturating_sub(1)
    }

    pub fn step(&self) -> Option<&Step> {
        self.steps.get(self.now)
    }

    pub fn seek(&mut self, step: usize) {
        self.now = step.min(self.end());
    }

    /// Whether the game waits at its last step.
    pub fn is_halted(&self) -> bool {
        self.steps.back().is_some_and(|step| step.is_halted)
    }

    /// Call it when the game is told to go on.
    pub fn resume(&mut self) {
        if let Some(step) = self.steps.back_mut() {
            step.is_halted = false;
        }
    }

    /// Goes to the next step that is inside at most so many runs, or at a breakpoint. False if none has come.
    pub fn forward(&mut self, depth: Option<usize>, breakpoints: &[NodeName]) -> bool {
        let stops = |&place: &usize| {
            depth.is_some_and(|depth| self.steps[place].runs.len() <= depth) || self.is_at(place, breakpoints)
        };
        let found = (self.now + 1..self.steps.len()).find(stops);
        self.now = found.unwrap_or(self.end());
        found.is_some()
    }

    /// Goes back to a breakpoint, or else to the first step.
    pub fn run_back(&mut self, breakpoints: &[NodeName]) {
        self.now = (0..self.now).rfind(|&place| self.is_at(place, breakpoints)).unwrap_or(0);
    }

    fn is_at(&self, place: usize, breakpoints: &[NodeName]) -> bool {
        self.steps[place]
            .runs
            .last()
            .and_then(|run| run.at.as_ref())
            .is_some_and(|node| breakpoints.contains(node))
    }

    /// The runs of the present wave, up to now, each under the one that waits for it.
    pub fn runs(&self) -> Vec<RunRow<'_>> {
        let first =
            (0..self.now).rfind(|&place| self.steps[place].runs.is_empty()).map_or(0, |rest| rest + 1);
        let mut seen = BTreeSet::new();
        let mut rows = Vec::new();
        for (began, step) in self.steps.iter().enumerate().take(self.now + 1).skip(first) {
            let new = step.runs.iter().enumerate().filter(|(_, run)| seen.insert(&run.id));
            rows.extend(new.map(|(depth, run)| RunRow { run, depth, began }));
        }
        rows
    }

    /// What has happened up to now, latest first.
    pub fn story(&self) -> impl Iterator<Item = &str> {
        self.steps
            .iter()
            .take(self.now + 1)
            .rev()
            .flat_map(|step| step.story.iter().rev())
            .map(String::as_str)
    }
}
