use std::collections::BTreeMap;

use cardwave_battle::Battle;
use cardwave_runtime::NodeName;
use cardwave_workbench::scenario::describe_value;

/// What the canvas shows of the path that is being looked at.
pub struct Highlight {
    /// The node that takes the next step, or that the path is paused at.
    pub node: NodeName,
    /// The loops, calls and actions that wait for it.
    pub enclosing: Vec<NodeName>,
    /// By node and port, in the graph of `node`.
    pub values: BTreeMap<String, BTreeMap<String, String>>,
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
            values.entry(pin.node).or_default().insert(pin.port, describe_value(battle, &pin.value));
        }
        Some(Self { node, enclosing: waiting.filter_map(|node| content.name_of(node)).collect(), values })
    }
}
