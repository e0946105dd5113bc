//! Nodes as text, so that they can travel between graphs, projects and chat windows.

use super::Workspace;
use cardwave_battle::authoring::Definition;
use std::collections::BTreeMap;

use cardwave_runtime::format::{self, Writer};
use cardwave_runtime::graph::Literal;
use cardwave_runtime::{Graph, limits};
use serde::Deserialize;

use super::graph::free_node_id;
use super::{Analysis, DocId, Point, Refused};

#[derive(Deserialize)]
struct Nodes {
    graph: Graph,
}

/// Some nodes, with the wires between them, their comments and the variables that they use.
pub(super) fn excerpt(analysis: &Analysis, nodes: &[String]) -> Graph {
    let mut graph = analysis.pinned().graph().clone();
    let chosen = nodes.iter().collect::<std::collections::BTreeSet<_>>();
    graph.nodes.retain(|id, _| chosen.contains(id));
    graph.wires.retain(|wire| chosen.contains(&wire.from.node) && chosen.contains(&wire.to.node));
    let used: Vec<_> =
        graph.nodes.values().filter_map(|node| node.set.get("name").and_then(Literal::as_text)).collect();
    graph.variables.retain(|name, _| used.contains(&name.as_str()));
    graph.layout.positions.retain(|id, _| chosen.contains(id));
    graph
        .layout
        .comments
        .retain(|comment| !comment.around.is_empty() && comment.around.iter().all(|id| chosen.contains(id)));
    graph.layout.bends.clear();
    graph
}

pub fn copy_nodes(analysis: &Analysis, nodes: &[String]) -> String {
    let mut out = Writer::default();
    out.record("Nodes", |out| excerpt(analysis, nodes).write(out));
    out.finish()
}

/// The nodes in a text that [`copy_nodes`] wrote.
pub fn read_nodes(text: &str) -> Option<Graph> {
    format::read_fragment(text).ok().map(|Nodes { graph }| graph)
}

impl Workspace {
    /// Adds the nodes that `read` gives, as one step, and returns their ids. It may add what they need to their host.
    pub(crate) fn add_nodes(
        &mut self,
        id: DocId,
        at: Point,
        read: impl FnOnce(&mut Definition) -> Result<Graph, Refused>,
    ) -> Result<Vec<String>, Refused> {
        let Some(analysis) = self.analysis(id) else { return Ok(Vec::new()) };
        let mut host = analysis.pinned();
        let nodes = read(&mut host)?;
        let added = merge(host.graph_mut(), nodes, at)?;
        self.checker().catalog().tidy(host.graph_mut());
        self.set_definition("Paste", None, id, host);
        Ok(added)
    }
}

/// Adds the nodes under fresh ids, with their top left corner at `at`.
pub(crate) fn merge(graph: &mut Graph, pasted: Graph, at: Point) -> Result<Vec<String>, Refused> {
    if graph.nodes.len() + pasted.nodes.len() > limits::NODES {
        return Err(Refused(format!("a graph has at most {} nodes", limits::NODES)));
    }
    let corner = pasted
        .layout
        .positions
        .values()
        .copied()
        .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)))
        .unwrap_or_default();
    let mut ids = BTreeMap::new();
    for (old, node) in pasted.nodes {
        let id = free_node_id(graph, &old);
        if let Some(&(x, y)) = pasted.layout.positions.get(&old) {
            let shifted = |value: i32, from: i32, to: i32| value.saturating_sub(from).saturating_add(to);
            graph
                .layout
                .positions
                .insert(id.clone(), (shifted(x, corner.0, at.0), shifted(y, corner.1, at.1)));
        }
        graph.nodes.insert(id.clone(), node);
        ids.insert(old, id);
    }
    for mut wire in pasted.wires {
        if let (Some(from), Some(to)) = (ids.get(&wire.from.node), ids.get(&wire.to.node)) {
            wire.from.node = from.clone();
            wire.to.node = to.clone();
            graph.wires.push(wire);
        }
    }
    for mut comment in pasted.layout.comments {
        comment.around = comment.around.iter().filter_map(|old| ids.get(old).cloned()).collect();
        graph.layout.comments.push(comment);
    }
    for (name, variable) in pasted.variables {
        graph.variables.entry(name).or_insert(variable);
    }
    Ok(ids.into_values().collect())
}
