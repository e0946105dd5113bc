//! Finds the graph in which saved work goes on, and its nodes in that graph.

use std::collections::{BTreeMap, BTreeSet};

use super::SnapshotError;
use super::shape::{SavedGraph, SavedReach};
use crate::compile::{Extent, GraphCode, GraphId, Program};
use crate::world::World;

/// The ways of matching renamed nodes that are tried. With more, the save is refused.
const MOST_GUESSES: usize = 256;

/// A graph that saved work fits.
pub(super) struct Fit {
    pub(super) graph: GraphId,
    /// The node for each saved id that the work can get to. `None` if the graph is as it was.
    nodes: Option<BTreeMap<String, u32>>,
}

impl Fit {
    /// The graph that the save's edition had, or else the present one.
    pub(super) fn find<W: World>(
        program: &Program<W>,
        saved: &SavedGraph,
        edition: u32,
    ) -> Result<Self, SnapshotError> {
        let SavedGraph { kind, id, .. } = saved;
        let retired = program.retired_graph(kind, id, edition);
        let mut graphs = retired.into_iter().chain(program.find_graph(kind, id)).peekable();
        if graphs.peek().is_none() {
            return Err(SnapshotError::Missing { kind: kind.clone(), id: id.clone() });
        }
        let fit = graphs.find_map(|graph| Self::of(program, saved, graph));
        fit.ok_or_else(|| SnapshotError::GraphChanged { kind: kind.clone(), id: id.clone() })
    }

    pub(super) fn of<W: World>(program: &Program<W>, saved: &SavedGraph, graph: GraphId) -> Option<Self> {
        let code = program.graph(graph);
        let fingerprints = [code.outline.fingerprint, code.outline.first_fingerprint];
        if u64::from_str_radix(&saved.fingerprint, 16).is_ok_and(|saved| fingerprints.contains(&saved)) {
            return Some(Self { graph, nodes: None });
        }
        Some(Self { graph, nodes: Some(match_nodes(code, saved.reach.as_ref()?)?) })
    }

    /// The place of the node that the save calls `id`.
    pub(super) fn node<W: World>(&self, program: &Program<W>, id: &str) -> Option<u32> {
        match &self.nodes {
            Some(nodes) => nodes.get(id).copied(),
            None => program.graph(self.graph).nodes.get_index_of(id).map(|place| place as u32),
        }
    }
}

pub(super) fn reach_of<W: World>(graph: &GraphCode<W>, roots: &[(u32, Extent)]) -> SavedReach {
    let (reached, hash) = graph.outline.reach(roots);
    let id = |node: u32| graph.nodes.get_index(node as usize).map(|(id, _)| id.clone()).unwrap_or_default();
    SavedReach {
        roots: roots.iter().map(|&(node, extent)| (id(node), extent, graph.outline.hash_of(node))).collect(),
        nodes: reached.iter().map(|&node| id(node)).collect(),
        others: (0..graph.nodes.len() as u32).filter(|node| !reached.contains(node)).map(id).collect(),
        hash,
    }
}

/// Matches each reached node with the one of its id, or, if that id has gone, with a new one. `None` unless there
/// is just one way to do so.
fn match_nodes<W: World>(graph: &GraphCode<W>, saved: &SavedReach) -> Option<BTreeMap<String, u32>> {
    let former: BTreeSet<_> = saved.nodes.iter().chain(&saved.others).collect();
    let new: BTreeSet<_> =
        (0..).zip(graph.nodes.keys()).filter(|(_, id)| !former.contains(id)).map(|(node, _)| node).collect();
    let mut guesses = vec![Vec::new()];
    for (id, extent, hash) in &saved.roots {
        let candidates = match graph.nodes.get_index_of(id) {
            Some(node) => vec![node as u32],
            None => new.iter().copied().filter(|&node| graph.outline.hash_of(node) == *hash).collect(),
        };
        if guesses.len() * candidates.len() > MOST_GUESSES {
            return None;
        }
        let longer = |roots: &Vec<_>| {
            Vec::from_iter(candidates.iter().map(|&node| [roots, &[(node, *extent)][..]].concat()))
        };
        guesses = guesses.iter().flat_map(longer).collect();
    }
    let is_its_node = |(id, &node): (&String, &u32)| match graph.nodes.get_index_of(id) {
        Some(same) => same as u32 == node,
        None => new.contains(&node),
    };
    let mut matches = guesses.iter().filter_map(|roots| {
        let (reached, hash) = graph.outline.reach(roots);
        let fits = hash == saved.hash
            && reached.len() == saved.nodes.len()
            && saved.nodes.iter().zip(&reached).all(is_its_node);
        fits.then(|| saved.nodes.iter().cloned().zip(reached).collect())
    });
    matches.next().filter(|_| matches.next().is_none())
}
