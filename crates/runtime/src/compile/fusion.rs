//! Finds the loops whose passes can run as one, and prints a graph's compiled form.

use std::fmt::Write;

use super::{EntryId, Exit, GraphId, Op, Pc, Program, Touches};
use crate::world::World;

/// A longer body gains little from being fused.
const LONGEST_BODY: usize = 16;

impl<W: World> Program<W> {
    /// A Loop is fused if its body is a straight line that only writes the run's own variables. Such a pass can raise
    /// nothing and pause nowhere, so only a limit can come between its steps.
    pub(super) fn fuse_loops(&mut self) {
        for place in 0..self.ops.len() {
            let Op::Loop { body, .. } = self.ops[place] else { continue };
            let line = self.quiet_line(body).unwrap_or_default();
            if let Op::Loop { fused, .. } = &mut self.ops[place] {
                *fused = line.into();
            }
        }
    }

    fn quiet_line(&self, mut next: Exit) -> Option<Vec<Pc>> {
        let mut line = Vec::new();
        while let Some(node) = next.target() {
            let wiring = self.wiring(node);
            let (Touches::RunVariable(_), &[out]) = (wiring.touches, &*wiring.exits) else { return None };
            if line.len() == LONGEST_BODY {
                return None;
            }
            line.push(node);
            next = out;
        }
        Some(line)
    }

    /// A line for each entry and each op: its node, what it is, and where its exits lead.
    pub(crate) fn listing(&self, graph: GraphId) -> String {
        let name = |node: Pc| self.node_name(self.origin(node)).node;
        let target = |exit: &Exit| exit.target().map_or("stop".to_owned(), name);
        let code = self.graph(graph);
        let mut text = String::new();
        for entry in code.entries.clone().map(|entry| self.entry(EntryId(entry))) {
            _ = writeln!(text, "{}: entry -> {}", self.node_name(entry.origin).node, target(&entry.start));
        }
        for &node in code.nodes.values().flatten() {
            let what = match self.op(node) {
                Op::Loop { fused, .. } if !fused.is_empty() => {
                    format!("loop, fused [{}]", Vec::from_iter(fused.iter().map(|&it| name(it))).join(" "))
                }
                Op::Loop { .. } | Op::Foreach { .. } | Op::While { .. } => "loop".to_owned(),
                Op::Action(_) => "action".to_owned(),
                Op::Fork { .. } => "fork".to_owned(),
                Op::Sequence { .. } => "sequence".to_owned(),
                Op::Timer { .. } | Op::AwaitGate { .. } | Op::Choice(_) => "pause".to_owned(),
                Op::Delay { .. } => "delay".to_owned(),
                Op::Call { .. } => "call".to_owned(),
                Op::Break | Op::Return { .. } => "leave".to_owned(),
            };
            let exits = Vec::from_iter(self.wiring(node).exits.iter().map(target));
            _ = writeln!(text, "{}: {what} -> {}", name(node), exits.join(", "));
        }
        text
    }
}
