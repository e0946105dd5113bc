//! The moves that have been tried in the present turn, and how each has gone.

use super::moves::{Key, Move};

/// A move is searched below only once it has been played out this often.
const VISITS_TO_GROW: u32 = 6;
const EXPLORATION: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(u32);

#[derive(Clone, Debug, Default)]
struct Node {
    key: Key,
    children: Vec<NodeId>,
    visits: u32,
    /// How often it could have been picked. Not every deal allows every move.
    chances: u32,
    total: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// Those that the present playout has passed.
    trail: Vec<NodeId>,
}

impl Tree {
    pub(super) fn add(&mut self, key: Key) -> NodeId {
        self.nodes.push(Node { key, ..Node::default() });
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub(super) fn enter(&mut self, node: NodeId) {
        self.trail.push(node);
    }

    /// Whether the playout's next move is the tree's to pick.
    pub(super) fn goes_on(&self) -> bool {
        self.trail.last().is_some_and(|&last| self.node(last).visits >= VISITS_TO_GROW)
    }

    /// The move with the highest upper bound. `sign` is -1 for a side that wants values low, and `spread` is theirs.
    pub(super) fn descend<'m>(
        &mut self,
        moves: &'m [(Key, Move)],
        sign: f32,
        spread: f32,
    ) -> Option<&'m Move> {
        let parent = *self.trail.last()?;
        let mut best = None;
        for (key, candidate) in moves {
            let child = self.child(parent, *key);
            let node = &mut self.nodes[child.0 as usize];
            node.chances += 1;
            let visits = node.visits as f32;
            // A fourth root grows much as a logarithm's root does, and has the same bits on every machine.
            let doubt = EXPLORATION * spread * ((node.chances as f32).sqrt() / visits).sqrt();
            let bound = if node.visits == 0 { f32::INFINITY } else { sign * node.total / visits + doubt };
            if best.is_none_or(|(highest, _, _)| bound > highest) {
                best = Some((bound, child, candidate));
            }
        }
        let (_, child, chosen) = best?;
        self.trail.push(child);
        Some(chosen)
    }

    /// Ends the playout.
    pub(super) fn record(&mut self, value: f32) {
        for id in self.trail.drain(..) {
            let node = &mut self.nodes[id.0 as usize];
            node.visits += 1;
            node.total += value;
        }
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    fn child(&mut self, parent: NodeId, key: Key) -> NodeId {
        let known = self.node(parent).children.iter().copied().find(|&child| self.node(child).key == key);
        known.unwrap_or_else(|| {
            let child = self.add(key);
            self.nodes[parent.0 as usize].children.push(child);
            child
        })
    }
}
