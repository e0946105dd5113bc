//! Which ops go by hidden cards. The nodes mark where those come in, and this follows them through wires and pure functions.

use std::collections::BTreeMap;

use super::{Build, EntryId, Pc, Program, Slot};
use crate::catalog::{NodeRole, PortRole, PortSort};
use crate::check::{Checked, FUNCTION, Pin, Source};
use crate::world::World;

/// Who knows some cards. The later is the more secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KnownTo {
    /// The side of the run's source.
    Source,
    /// No side that can be named before play.
    Nobody,
}

/// What a node's inputs are worked out from, besides constants and the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Feeds {
    /// Those of other control nodes.
    pub(crate) results: bool,
    /// Directly, or perhaps in a pure function.
    pub(crate) variables: bool,
    /// The outputs of the run's entry node.
    pub(crate) event: bool,
}

impl Feeds {
    fn and(self, other: Self) -> Self {
        Self {
            results: self.results || other.results,
            variables: self.variables || other.variables,
            event: self.event || other.event,
        }
    }

    /// `known` has those of the value nodes that feed it.
    fn of(source: &Source<'_>, checked: &Checked, node: usize, known: &[Self]) -> Self {
        let reads_variable = checked.shape(node).is_some_and(|shape| shape.meaning.variable.is_some());
        let own = Self {
            variables: reads_variable || pure_callee(source, checked, node).is_some(),
            ..Self::default()
        };
        let inputs = checked.wired(node).filter(|(port, _)| port.role == PortRole::Input);
        let of_wires = inputs.map(|(_, from)| match checked.role(from.node) {
            Some(NodeRole::Value) => known[from.node],
            Some(NodeRole::Control) => Self { results: true, ..Self::default() },
            _ => Self { event: true, ..Self::default() },
        });
        of_wires.fold(own, Self::and)
    }
}

/// What is kept of one graph until all have been compiled.
pub(super) struct Marks {
    /// By node.
    pub(super) pcs: Vec<Option<Pc>>,
    pub(super) entries: Vec<Option<EntryId>>,
    pub(super) secret_entries: BTreeMap<usize, KnownTo>,
    pub(super) secret_outputs: BTreeMap<Pin, KnownTo>,
}

impl<W: World> Build<'_, W> {
    pub(crate) fn mark_secret(&mut self, output: &str, known_to: KnownTo) {
        if let Some(pin) = self.pin(output, PortSort::Output).filter(|pin| self.draft.wired.contains(pin)) {
            self.draft.secret_outputs.insert(pin, known_to);
        }
    }

    pub(crate) fn mark_kept_input(&mut self, result: Slot) {
        self.draft.kept_inputs.insert(self.node, result);
    }

    pub(crate) fn mark_secret_entry(&mut self, known_to: KnownTo) {
        let marked = self.draft.secret_entries.entry(self.node).or_insert(known_to);
        *marked = known_to.max(*marked);
    }
}

impl<W: World> Program<W> {
    pub(super) fn note_looks(&mut self, sources: &[(Source<'_>, Checked)], marks: &[Marks]) {
        let of_functions = looks_of_functions(sources, marks);
        for ((source, checked), Marks { pcs, entries, secret_entries, secret_outputs }) in
            sources.iter().zip(marks)
        {
            let mut looks = vec![None; pcs.len()];
            let mut feeds = vec![Feeds::default(); pcs.len()];
            let users = (0..pcs.len()).filter(|&node| pcs[node].is_some() || entries[node].is_some());
            for node in checked.value_order.iter().copied().chain(users) {
                let of_wires = checked.wired(node).map(|(_, from)| {
                    let is_computed = checked.role(from.node) == Some(NodeRole::Value);
                    secret_outputs.get(&from).copied().max(looks[from.node].filter(|_| is_computed))
                });
                let of_callee =
                    pure_callee(source, checked, node).and_then(|callee| of_functions.get(callee));
                looks[node] = of_wires.max().flatten().max(of_callee.copied());
                feeds[node] = Feeds::of(source, checked, node, &feeds);
                if let Some(op) = pcs[node] {
                    self.wirings[op.0 as usize].feeds = feeds[node];
                    let own_outputs =
                        secret_outputs.range(Pin { node, port: 0 }..Pin { node: node + 1, port: 0 });
                    self.wirings[op.0 as usize].looks = looks[node].max(own_outputs.map(|(_, it)| *it).max());
                }
                // A trigger's run tells that its condition held.
                if let Some(entry) = entries[node].and_then(|entry| self.entries.get_mut(entry.0 as usize)) {
                    entry.feeds = feeds[node];
                    entry.known_to = looks[node].max(secret_entries.get(&node).copied());
                }
            }
        }
    }
}

/// The functions that look at hidden cards, or that call a pure one which does.
fn looks_of_functions<'a>(
    sources: &'a [(Source<'a>, Checked)],
    marks: &[Marks],
) -> BTreeMap<&'a str, KnownTo> {
    let mut callers = BTreeMap::<_, Vec<_>>::new();
    let mut open = Vec::new();
    for ((source, checked), marks) in sources.iter().zip(marks) {
        if source.kind != FUNCTION {
            continue;
        }
        open.extend(marks.secret_outputs.values().max().map(|&known_to| (source.id, known_to)));
        for callee in checked.value_order.iter().filter_map(|&node| pure_callee(source, checked, node)) {
            callers.entry(callee).or_default().push(source.id);
        }
    }
    let mut found = BTreeMap::new();
    while let Some((function, known_to)) = open.pop() {
        if found.get(function) < Some(&known_to) {
            found.insert(function, known_to);
            open.extend(callers.get(function).into_iter().flatten().map(|&caller| (caller, known_to)));
        }
    }
    found
}

fn pure_callee<'a>(source: &Source<'a>, checked: &Checked, node: usize) -> Option<&'a str> {
    let callee = checked.shape(node)?.meaning.callee_of(&source.graph.nodes[node])?;
    (checked.role(node) == Some(NodeRole::Value)).then_some(callee)
}
