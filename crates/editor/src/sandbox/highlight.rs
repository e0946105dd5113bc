use std::collections::BTreeMap;

use cardwave_battle::Battle;
use cardwave_runtime::NodeName;
use cardwave_workbench::debugger::History;
use cardwave_workbench::scenario::display_name;

use crate::model::is_in;

/// What the canvas shows of the path that is being looked at.
pub struct Highlight {
    /// The node that takes the next step, or that the path is paused at.
    pub node: NodeName,
    /// The loops, calls and actions that wait for it.
    pub enclosing: Vec<NodeName>,
    /// By node and port, in the graph of `node`.
    pub values: BTreeMap<String, BTreeMap<String, String>>,
    /// The node that took the last step of the same run, if several wires lead here.
    pub previous: Option<NodeName>,
}

impl Highlight {
    pub(super) fn of(battle: &Battle, path: usize) -> Option<Self> {
        let content = battle.content();
        let runs = battle.inspect().paths().into_iter().nth(path)?.runs;
        let node = content.name_of(runs.last()?.at?)?;
        let waiting =
            runs.iter().rev().take(64).flat_map(|run| run.frames.iter().map(|&(node, _)| node).chain(run.at));
        let mut values = BTreeMap::<_, BTreeMap<_, _>>::new();
        for pin in battle.inspect().pin_values(path) {
            values
                .entry(pin.node)
                .or_default()
                .insert(pin.port, pin.value.describe(&|entity| display_name(battle, entity)));
        }
        Some(Self {
            node,
            enclosing: waiting.filter_map(|node| content.name_of(node)).collect(),
            values,
            previous: None,
        })
    }

    /// It goes back through the history to see, and so is only for a wave that has stopped.
    pub(super) fn find_previous(&mut self, history: &mut History) {
        const MOST_STEPS: usize = 40;
        let definition = history.content().bundle().definitions.iter().find(|it| is_in(&self.node, it));
        let wires = definition.into_iter().flat_map(|it| &it.graph().wires);
        let has_several_ways_in =
            wires.filter(|wire| wire.is_flow() && wire.to.node == self.node.node).count() > 1;
        let Some((_, run)) = history.position().filter(|_| has_several_ways_in) else { return };
        let now = history.now();
        let previous = (0..MOST_STEPS).find_map(|_| {
            history.seek(history.now().before());
            history.position().filter(|(_, other)| *other == run)
        });
        history.seek(now);
        self.previous = previous.and_then(|(node, _)| history.content().name_of(node));
    }
}
