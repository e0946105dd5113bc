//! Ids of nodes mean nothing to a designer, so they are changed wherever two versions use them differently.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_runtime::Graph;
use cardwave_runtime::graph::{PinRef, Wire};

fn wires_by_node(graph: &Graph) -> BTreeMap<&String, BTreeSet<&Wire>> {
    let mut wires = BTreeMap::<_, BTreeSet<_>>::new();
    for wire in &graph.wires {
        wires.entry(&wire.from.node).or_default().insert(wire);
        wires.entry(&wire.to.node).or_default().insert(wire);
    }
    wires
}

/// Gives another id to each new node of theirs whose id we have used for a different one.
pub(super) fn keep_new_nodes_apart(base: &Graph, ours: &Graph, theirs: &mut Graph) {
    let our_wires = wires_by_node(ours);
    let their_wires = wires_by_node(theirs);
    let is_shared = |id: &&String| !base.nodes.contains_key(*id) && ours.nodes.contains_key(*id);
    let differs = |id: &&String| {
        let stands_apart = ours.layout.positions.get(*id) != theirs.layout.positions.get(*id);
        let wires = their_wires.get(id);
        ours.nodes.get(*id) != theirs.nodes.get(*id)
            || our_wires.get(id) != wires
            || (wires.is_none() && stands_apart)
    };
    let is_free = |id: &String| [base, ours, &*theirs].iter().all(|graph| !graph.nodes.contains_key(id));
    let mut new_ids = BTreeMap::new();
    let mut unvisited = Vec::from_iter(theirs.nodes.keys().filter(is_shared).filter(differs));
    while let Some(id) = unvisited.pop() {
        if new_ids.contains_key(id) {
            continue;
        }
        new_ids.insert(
            id.clone(),
            (2..).map(|number| format!("{id}_{number}")).find(is_free).unwrap_or_default(),
        );
        // Its neighbours' wires now differ too.
        let ends =
            their_wires.get(id).into_iter().flatten().flat_map(|wire| [&wire.from.node, &wire.to.node]);
        unvisited.extend(ends.filter(is_shared));
    }
    rename_nodes(theirs, &new_ids);
}

/// Gives each node that `new` lacks the id of an equal one that only `new` has.
pub(super) fn follow_new_ids(old: &mut Graph, new: &Graph) {
    let mut added = BTreeMap::<_, Vec<_>>::new();
    for (id, node) in new.nodes.iter().rev().filter(|(id, _)| !old.nodes.contains_key(*id)) {
        added.entry(node.to_string()).or_default().push(id.clone());
    }
    let gone = old.nodes.iter().filter(|(id, _)| !new.nodes.contains_key(*id));
    let new_ids =
        gone.filter_map(|(id, node)| Some((id.clone(), added.get_mut(&node.to_string())?.pop()?))).collect();
    rename_nodes(old, &new_ids);
}

fn rename_nodes(graph: &mut Graph, new_ids: &BTreeMap<String, String>) {
    let renamed = |id: &String| new_ids.get(id).unwrap_or(id).clone();
    graph.nodes = graph.nodes.drain(..).map(|(id, node)| (renamed(&id), node)).collect();
    for end in graph.wires.iter_mut().flat_map(|wire| [&mut wire.from, &mut wire.to]) {
        end.node = renamed(&end.node);
    }
    let layout = &mut graph.layout;
    layout.positions = layout.positions.drain(..).map(|(id, at)| (renamed(&id), at)).collect();
    let renamed_pin = |pin: PinRef| PinRef::new(&renamed(&pin.node), &pin.port).to_string();
    layout.bends = layout.bends.drain(..).map(|(pin, points)| (renamed_pin(pin.into()), points)).collect();
    for id in layout.comments.iter_mut().flat_map(|comment| &mut comment.around) {
        *id = renamed(id);
    }
}
