//! The runs of a battle, and what set each off.

use std::collections::{BTreeMap, VecDeque};

use cardwave_battle::{Battle, Entity, Event};
use cardwave_runtime::{NodeId, NodeName, RunId, Trace, TraceKind};

use super::Moment;
use crate::scenario::{Session, describe_event};

/// Runs that are kept, at most. Later ones still run, but are not listed.
const MOST_RUNS: usize = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunIndex(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// An immediate reaction, a call, or the game's own procedure.
    Nested,
    Queued,
    Delayed,
    /// A link of a chain.
    Chained,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub id: RunId,
    pub entry: NodeId,
    pub host: Entity,
    pub began: Moment,
    pub cause: Cause,
    pub parent: Option<RunIndex>,
    pub depth: usize,
}

/// What set a run off.
#[derive(Clone, Copy, Debug)]
struct Origin {
    parent: Option<RunIndex>,
    cause: Cause,
}

impl Origin {
    fn root(cause: Cause) -> Self {
        Self { parent: None, cause }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    runs: Vec<Run>,
    latest: BTreeMap<RunId, RunIndex>,
    /// Runs that have been set off and have not begun.
    raised: BTreeMap<(NodeId, Entity), VecDeque<Origin>>,
}

impl Tree {
    pub(super) fn note(&mut self, moment: Moment, events: &[Event]) {
        for event in events {
            match event {
                Event::Trace(trace) if self.runs.len() < MOST_RUNS => self.follow(moment, trace),
                Event::WaveEnded => self.raised.clear(),
                _ => {}
            }
        }
    }

    fn follow(&mut self, began: Moment, trace: &Trace) {
        let Trace { entry, host, kind, .. } = *trace;
        let raised = self.raised.entry((entry, host)).or_default();
        let (id, Origin { parent, cause }) = match kind {
            TraceKind::Raised { by, queued } => {
                let parent = by.and_then(|by| self.latest.get(&by).copied());
                let cause = if queued { Cause::Queued } else { Cause::Nested };
                raised.push_back(Origin { parent, cause });
                return;
            }
            TraceKind::Skipped => {
                raised.pop_front();
                return;
            }
            TraceKind::Started(id) => (id, raised.pop_front().unwrap_or(Origin::root(Cause::Nested))),
            TraceKind::Resumed(id) => (id, Origin::root(Cause::Delayed)),
            TraceKind::TakenUp(id) => (id, Origin::root(Cause::Chained)),
            _ => return,
        };
        let depth = parent.map_or(0, |parent| self.runs[parent.0].depth + 1);
        self.latest.insert(id, RunIndex(self.runs.len()));
        self.runs.push(Run { id, entry, host, began, cause, parent, depth });
    }

    pub fn run(&self, index: RunIndex) -> &Run {
        &self.runs[index.0]
    }

    /// The run that an id means at some moment. Ids start again after a save is loaded.
    pub fn find(&self, id: RunId, at: Moment) -> Option<RunIndex> {
        let latest = *self.latest.get(&id)?;
        if self.run(latest).began <= at {
            return Some(latest);
        }
        self.runs[..latest.0].iter().rposition(|run| run.id == id && run.began <= at).map(RunIndex)
    }

    /// Whether `outer` waits for `inner` to end.
    pub fn is_inside(&self, inner: RunIndex, outer: RunIndex) -> bool {
        let up = |&index: &RunIndex| {
            let run = self.run(index);
            // Only a nested run is waited for. Parents begin first, so the climb can end at `outer`.
            if run.cause == Cause::Nested && index > outer { run.parent } else { None }
        };
        inner != outer && std::iter::successors(Some(inner), up).any(|index| index == outer)
    }

    /// The last `most` runs that began in a span, each under the one that set it off.
    pub fn outline(&self, from: Moment, to: Moment, most: usize) -> Vec<RunIndex> {
        let end = self.runs.partition_point(|run| run.began <= to);
        let first = self.runs.partition_point(|run| run.began < from).max(end.saturating_sub(most)).min(end);
        let mut children = vec![Vec::new(); end - first];
        let mut open = Vec::new();
        // Backwards, so that the stack below gives the earliest first.
        for index in (first..end).rev() {
            match self.runs[index].parent.and_then(|parent| parent.0.checked_sub(first)) {
                Some(parent) => children[parent].push(index),
                None => open.push(index),
            }
        }
        let mut outline = Vec::new();
        while let Some(index) = open.pop() {
            outline.push(RunIndex(index));
            open.extend(&children[index - first]);
        }
        outline
    }
}

/// Writes waves as indented text: runs, their steps, and what those did.
#[derive(Debug, Default)]
pub struct Tracer {
    tree: Tree,
    depth: usize,
}

impl Tracer {
    /// The lines for what a traced session has done since it was last shown, and for the step that is next.
    pub fn lines(&mut self, session: &mut Session) -> Vec<String> {
        const DEEPEST: usize = 20;
        let events = std::mem::take(&mut session.events);
        let mut lines = Vec::new();
        let Some(battle) = session.battle() else { return lines };
        let mut write =
            |depth: usize, line: String| lines.push(format!("{}{line}", "  ".repeat(depth.min(DEEPEST))));
        for event in &events {
            let known = self.tree.runs.len();
            self.tree.note(Moment(0), std::slice::from_ref(event));
            if let Some(run) = self.tree.runs.get(known) {
                self.depth = 2 * run.depth;
                write(self.depth, heading(battle, run));
            }
            if let Some(line) = describe_event(battle, event) {
                write(self.depth + 2, line);
            }
        }
        if let Some((node, run)) = battle.inspect().position()
            && session.is_busy()
        {
            self.depth = self.tree.find(run, Moment(0)).map_or(0, |run| 2 * self.tree.run(run).depth);
            write(
                self.depth + 1,
                format!("· {}", session.content.name_of(node).map(|name| name.node).unwrap_or_default()),
            );
        }
        lines
    }
}

fn heading(battle: &Battle, run: &Run) -> String {
    let Some(NodeName { kind, definition, node }) = battle.content().name_of(run.entry) else {
        return String::new();
    };
    match run.cause {
        Cause::Nested => format!("{kind} {definition}: {node}"),
        Cause::Queued => format!("{kind} {definition}: {node} (queued)"),
        Cause::Chained => format!("{kind} {definition}: {node} (chain)"),
        Cause::Delayed => format!("{kind} {definition}: {node} (delayed)"),
    }
}
