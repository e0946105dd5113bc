//! Finds the loops whose passes can run as one, notes what else is fused, and prints a graph's compiled form.

use std::fmt::Write;

use super::graph::GraphDraft;
use super::{Build, EntryId, Exit, Form, GraphId, Op, Origin, Pc, Program, Slot};
use crate::eval::Expr;
use crate::world::World;

/// A longer body gains little from being fused.
const LONGEST_BODY: usize = 16;

/// A node that writes one of the run's own single values, as data that a fused loop can run with no call.
pub(crate) struct Assignment<W: World> {
    pub(crate) node: Pc,
    pub(crate) slot: u32,
    pub(crate) value: Expr<W>,
    /// Whether the value is added to what is there.
    pub(crate) adds: bool,
}

impl<W: World> Build<'_, W> {
    pub(crate) fn note_fused(&mut self, other: &str) {
        if let (Some(node), Some(other)) = (self.pc(), self.source_graph().nodes.get_index_of(other)) {
            self.draft.fused_inputs.insert(node, other as u32);
        }
    }

    /// Says that the node's action does just this, and leaves by its one exit.
    pub(crate) fn assigns(&mut self, slot: Slot, value: &Expr<W>, adds: bool) {
        if let (Some(node), Form::Scalar) = (self.draft.pcs[self.node], slot.form) {
            self.draft
                .assignments
                .insert(node, Assignment { node, slot: slot.index, value: value.clone(), adds });
        }
    }
}

impl<W: World> Program<W> {
    /// A Loop is fused if its body is a straight line of assignments. Such a pass can raise nothing and pause
    /// nowhere, so only a limit can come between its steps.
    pub(super) fn fuse_loops(&mut self, draft: &GraphDraft<W>) {
        for node in draft.pcs.iter().flatten() {
            let &Op::Loop { body, .. } = self.op(*node) else { continue };
            let line = self.quiet_line(draft, body).unwrap_or_default();
            if let Op::Loop { fused, .. } = &mut self.ops[node.0 as usize] {
                *fused = line.into();
            }
        }
    }

    fn quiet_line(&self, draft: &GraphDraft<W>, mut next: Exit) -> Option<Vec<Assignment<W>>> {
        let mut line = Vec::new();
        while let Some(node) = next.target() {
            let assignment = draft.assignments.get(&node).filter(|_| line.len() < LONGEST_BODY)?;
            line.push(Assignment { value: assignment.value.clone(), ..*assignment });
            next = *self.wiring(node).exits.first()?;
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
                    format!(
                        "loop, fused [{}]",
                        Vec::from_iter(fused.iter().map(|it| name(it.node))).join(" ")
                    )
                }
                Op::Loop { .. } | Op::Foreach { .. } | Op::While { .. } => "loop".to_owned(),
                Op::Action => "action".to_owned(),
                Op::Fork => "fork".to_owned(),
                Op::Sequence { .. } => "sequence".to_owned(),
                Op::Timer { .. } | Op::AwaitGate { .. } | Op::Choice(_) => "pause".to_owned(),
                Op::Delay { .. } => "delay".to_owned(),
                Op::Call { .. } => "call".to_owned(),
                Op::Break | Op::Return { .. } => "leave".to_owned(),
            };
            let what = match self.wiring(node).fused_input {
                Some(input) => format!("{what}, fused [{}]", self.node_id(Origin { graph, node: input })),
                None => what,
            };
            let exits = Vec::from_iter(self.wiring(node).exits.iter().map(target));
            _ = writeln!(text, "{}: {what} -> {}", name(node), exits.join(", "));
        }
        text
    }
}
