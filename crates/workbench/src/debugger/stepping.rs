//! Moving through a history with a purpose: over a node, out of a run, or to a breakpoint in either direction.

use cardwave_battle::Event;
use cardwave_runtime::{NodeId, NodeName};

use super::{BreakOn, Breakpoint, History, Moment, RunIndex, Target};

/// Where to stop going forwards. A breakpoint, a fault or a need for input stops any of them sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The next step, wherever it is.
    Into,
    /// The next step that is not in a reaction or a call of this run.
    Over(Option<RunIndex>),
    Out(Option<RunIndex>),
    /// The first step of a run that begins after this moment.
    NextRun(Moment),
    WaveEnd,
    Node(NodeId),
    /// As far as the history goes.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    AtGoal,
    /// By its place in the list.
    AtBreakpoint(usize),
    AtFault,
}

#[derive(Debug, Default)]
pub struct Debugger {
    breakpoints: Vec<Breakpoint>,
    /// For each breakpoint, the moments that are hits, as far as `searched`.
    hits: Vec<Vec<Moment>>,
    nodes: Vec<Option<NodeId>>,
    /// `None` when the breakpoints or the past have changed since.
    searched: Option<Moment>,
}

impl<T: Target> History<T> {
    /// The run that takes the next step.
    pub fn running(&self) -> Option<RunIndex> {
        let (_, run) = self.position()?;
        self.tree.find(run, self.now)
    }
}

impl Debugger {
    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.breakpoints
    }

    pub fn breakpoints_mut(&mut self) -> &mut Vec<Breakpoint> {
        self.searched = None;
        &mut self.breakpoints
    }

    pub fn toggle(&mut self, node: NodeName) {
        let break_on = BreakOn::Node(node);
        let all = self.breakpoints_mut();
        match all.iter().position(|breakpoint| breakpoint.break_on == break_on) {
            Some(place) => {
                all.remove(place);
            }
            None => all.push(Breakpoint::new(break_on)),
        }
    }

    /// Call this when the history has been replaced, or its future has.
    pub fn forget_hits(&mut self) {
        self.searched = None;
    }

    /// Goes one moment forwards. `None` if the goal lies further on.
    pub fn advance(&mut self, history: &mut History<impl Target>, goal: Goal) -> Option<Stopped> {
        if !history.forward() {
            return Some(Stopped::AtGoal);
        }
        if let Some(stopped) = self.stops_here(history) {
            return Some(stopped);
        }
        let run = history.running();
        let is_in = |outer: Option<RunIndex>| {
            run.zip(outer).is_some_and(|(run, outer)| history.tree.is_inside(run, outer))
        };
        let reached = match goal {
            _ if !history.is_busy() => goal != Goal::End || !history.can_go_forward(),
            Goal::Into => true,
            Goal::Over(from) => !is_in(from),
            Goal::Out(from) => run != from && !is_in(from),
            Goal::NextRun(since) => run.is_some_and(|run| history.tree.run(run).began > since),
            Goal::Node(node) => history.position().is_some_and(|(next, _)| next == node),
            Goal::WaveEnd | Goal::End => false,
        };
        if reached { Some(Stopped::AtGoal) } else { None }
    }

    /// Why a run should stop at the present moment, if it should.
    pub fn stops_here(&mut self, history: &mut History<impl Target>) -> Option<Stopped> {
        let now = history.now();
        if history.events(now.before(), now).any(|(_, event)| matches!(event, Event::Fault(_))) {
            return Some(Stopped::AtFault);
        }
        self.search_up_to_now(history);
        (0..self.hits.len())
            .find(|&index| self.stops(index).binary_search(&now).is_ok())
            .map(Stopped::AtBreakpoint)
    }

    /// Goes back to the last breakpoint that was hit, or else to the battle's start.
    pub fn run_back(&mut self, history: &mut History<impl Target>) -> Stopped {
        self.search_up_to_now(history);
        let last = |index| Some((*self.stops(index).iter().rfind(|&&moment| moment < history.now())?, index));
        let found = (0..self.hits.len()).filter_map(last).max();
        history.seek(found.map_or(Moment(0), |(moment, _)| moment));
        found.map_or(Stopped::AtGoal, |(_, index)| Stopped::AtBreakpoint(index))
    }

    fn stops(&self, index: usize) -> &[Moment] {
        self.hits[index].get(self.breakpoints[index].from_hit.saturating_sub(1)..).unwrap_or_default()
    }

    /// Hits count from the start, so a new breakpoint is first looked for in the past.
    fn search_up_to_now(&mut self, history: &mut History<impl Target>) {
        if self.searched.is_none() {
            let node = |it: &Breakpoint| {
                if let BreakOn::Node(name) = &it.break_on { history.content().find_node(name) } else { None }
            };
            self.nodes = self.breakpoints.iter().map(node).collect();
            self.hits = vec![Vec::new(); self.breakpoints.len()];
        }
        let now = history.now();
        let searched = self.searched.unwrap_or(history.start().before());
        let is_any_enabled = self.breakpoints.iter().any(|it| it.enabled);
        for moment in (searched.0 + 1..=now.0).map(Moment) {
            if !is_any_enabled {
                break;
            }
            // The last of these seeks is to the present, so the history ends where it was.
            history.seek(moment);
            let Some(battle) = history.battle() else { continue };
            for ((breakpoint, node), hits) in self.breakpoints.iter().zip(&self.nodes).zip(&mut self.hits) {
                let events = history.events(moment.before(), moment).map(|(_, event)| event);
                if breakpoint.enabled && breakpoint.is_hit(*node, battle, events) {
                    hits.push(moment);
                }
            }
        }
        self.searched = Some(searched.max(now));
    }
}
