//! Read-only views of a wave in progress, for debuggers.

use super::{DelayedTrigger, Engine, NodeName, entry_of};
use crate::value::Value;
use crate::world::World;

/// What one output of a node holds, as the running path sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PinValue {
    pub node: String,
    pub port: String,
    pub value: Value,
}

/// A delayed body that has not run yet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pending {
    pub trigger: DelayedTrigger,
    pub node: NodeName,
    /// Boundaries still to pass.
    pub turns: i64,
}

impl<W: World> Engine<W> {
    /// The node that will take the next step, or that the wave is paused at.
    pub fn position(&self) -> Option<NodeName> {
        let node = self.state.path.next_node().filter(|_| self.state.in_wave)?;
        Some(self.program.node_name(self.program.origin(node)))
    }

    /// The entry node that began the run or function of [`position`](Self::position).
    pub fn run_entry(&self) -> Option<NodeName> {
        let &first = self.state.path.view().first().filter(|_| self.position().is_some())?;
        Some(self.program.node_name(self.program.entry(entry_of(first)).origin))
    }

    /// Where each of the other paths is paused, next to be served first.
    pub fn paused_at(&self) -> Vec<NodeName> {
        let others = self.state.fresh.iter().chain(self.state.agenda.iter().rev());
        others
            .filter_map(|path| path.next_node())
            .map(|node| self.program.node_name(self.program.origin(node)))
            .collect()
    }

    /// The value of every data output in the graph of [`position`](Self::position).
    pub fn pin_values(&self) -> Vec<PinValue> {
        let Some(node) = self.state.path.next_node().filter(|_| self.state.in_wave) else {
            return Vec::new();
        };
        let graph = self.program.graph(self.program.origin(node).graph);
        // One question for them all, so that they share one limit on work.
        self.query_in(self.state.path.view(), |eval| {
            let read = graph.probes.iter().map_while(|probe| {
                let word = eval.word(&probe.expr);
                let node = graph.nodes.get_index(probe.node as usize)?.0.clone();
                eval.charge(1).then(|| PinValue {
                    node,
                    port: probe.port.clone(),
                    value: eval.value(word, &probe.ty),
                })
            });
            read.collect()
        })
    }

    /// The delayed bodies, oldest first.
    pub fn pending(&self) -> Vec<Pending> {
        let name = |node| self.program.node_name(self.program.origin(node));
        self.state
            .delayed
            .iter()
            .map(|item| Pending { trigger: item.trigger, node: name(item.node), turns: item.turns })
            .collect()
    }
}
