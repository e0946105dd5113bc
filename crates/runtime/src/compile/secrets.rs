//! Where a graph can hold the outcome of a roll, or of an answer, that a player has not been shown.

use std::collections::BTreeSet;

use super::{EntryId, GraphId, Op, Pc, Program, Slot, SlotKey, Touches, VariableId};
use crate::world::World;

/// A roll or a Choice, with all that may depend on it.
pub(crate) struct Secret {
    pub(crate) entry: EntryId,
    /// The node itself, or the Sequence or loop that it stands in.
    pub(crate) start: Pc,
    /// A Choice is a secret only from the side that did not make it.
    pub(crate) choice: Option<Pc>,
    /// The node, and those that can run after it.
    pub(crate) after: BTreeSet<Pc>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) variables: Vec<VariableId>,
}

#[derive(Clone, Copy)]
enum Origin {
    Roll,
    Answer,
}

impl<W: World> Program<W> {
    /// Worked out when a bot first asks.
    pub(crate) fn secrets(&self, graph: GraphId) -> &[Secret] {
        let find = |code: &super::GraphCode<W>| {
            let entries = code.entries.clone().map(EntryId);
            let of_entry =
                |entry| [Origin::Answer, Origin::Roll].map(|origin| self.find_secrets(entry, origin));
            entries.flat_map(of_entry).flatten().collect()
        };
        self.graphs.get(graph.index()).map_or(&[], |code| code.secrets.get_or_init(|| find(code)))
    }

    fn find_secrets(&self, entry: EntryId, origin: Origin) -> Vec<Secret> {
        let is_origin = |node: Pc| match origin {
            Origin::Roll => self.wiring(node).touches == Touches::Dice,
            Origin::Answer => matches!(self.op(node), Op::Choice(_)),
        };
        let mut secrets = Vec::new();
        let mut seen = BTreeSet::new();
        let mut open = Vec::from_iter(self.entry(entry).start.target());
        while let Some(start) = open.pop() {
            if !seen.insert(start) {
                continue;
            }
            // What follows a frame's first exit runs after it, though no wire says so.
            let has_frame = matches!(
                self.op(start),
                Op::Sequence { .. }
                    | Op::Loop { .. }
                    | Op::Foreach { .. }
                    | Op::While { .. }
                    | Op::Call { .. }
            );
            if !has_frame && !is_origin(start) {
                open.extend(self.wiring(start).exits.iter().filter_map(|exit| exit.target()));
                continue;
            }
            let below = self.nodes_from(start);
            let Some(first) = below.iter().position(|&node| is_origin(node)) else { continue };
            let choice = matches!(origin, Origin::Answer).then_some(below[first]);
            secrets.push(self.secret(entry, start, choice, &below[first..]));
        }
        secrets
    }

    /// In the order that they would run, through the functions that they call.
    fn nodes_from(&self, start: Pc) -> Vec<Pc> {
        let mut order = Vec::new();
        let mut seen = BTreeSet::new();
        let mut open = vec![start];
        while let Some(node) = open.pop() {
            if !seen.insert(node) {
                continue;
            }
            order.push(node);
            open.extend(self.wiring(node).exits.iter().rev().filter_map(|exit| exit.target()));
            if let Op::Call { function, .. } = self.op(node) {
                open.extend(
                    self.functions[*function].entry.and_then(|entry| self.entry(entry).start.target()),
                );
            }
        }
        order
    }

    fn secret(&self, entry: EntryId, start: Pc, choice: Option<Pc>, after: &[Pc]) -> Secret {
        let graph = self.origin(start).graph;
        let code = self.graph(graph);
        let mut slots = Vec::new();
        let mut variables = BTreeSet::new();
        let mut with_results = BTreeSet::new();
        for &node in after {
            let origin = self.origin(node);
            let touches = self.wiring(node).touches;
            match touches {
                Touches::Variable(variable) => _ = variables.insert(variable),
                _ if origin.graph != graph => {}
                Touches::RunVariable(slot) => slots.push(slot),
                _ if touches == Touches::Dice || matches!(self.op(node), Op::Call { .. } | Op::Choice(_)) => {
                    with_results.extend(code.nodes.get_index(origin.node as usize).map(|(id, _)| id));
                }
                _ => {}
            }
        }
        // A call that begins the secret gives results that depend on it too.
        if let Op::Call { outputs, .. } = self.op(start) {
            slots.extend(outputs);
        }
        for (key, (slot, _)) in &code.slots {
            if matches!(key, SlotKey::Result(node, _) if with_results.contains(node)) {
                slots.push(*slot);
            }
        }
        let variables = variables.into_iter().collect();
        Secret { entry, start, choice, after: after.iter().copied().collect(), slots, variables }
    }
}
