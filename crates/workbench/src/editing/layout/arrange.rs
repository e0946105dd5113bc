//! Lays out a graph. The nodes of a comment are arranged first, and then move as one block.

use cardwave_runtime::graph::Wire;
use cardwave_runtime::{Checked, Graph, NodeRole};

use super::layered::{Block, Link, arrange};
use super::{faces, text_width};

/// Between a comment's edge and its nodes.
pub const COMMENT_PADDING: f32 = 16.0;
/// A commented block this wide starts a new row, as a paragraph does.
const PARAGRAPH: f32 = 700.0;

/// The height of a comment's words in a box of this width.
pub fn comment_heading(text: &str, width: f32) -> f32 {
    let room = (width - 2.0 * COMMENT_PADDING).max(60.0);
    let lines: f32 = text.lines().map(|line| (1.15 * text_width(line) / room).ceil().max(1.0)).sum();
    lines.max(1.0) * 17.0 + 8.0
}

/// Gives every node a new position.
pub fn lay_out(graph: &mut Graph, checked: &Checked) {
    let all: Vec<_> = (0..graph.nodes.len()).collect();
    let corners = corners(graph, checked, &all);
    graph.layout.positions = graph.nodes.keys().cloned().zip(corners).collect();
    graph.layout.bends.clear();
    // Comments around no node are stacked upwards from the graph's top, so the last is placed first.
    let mut top = 0;
    for comment in graph.layout.comments.iter_mut().rev().filter(|comment| comment.around.is_empty()) {
        top -= comment_heading(&comment.text, 420.0) as i32 + 40;
        comment.at = Some((0, top));
    }
}

/// Gives a position, below the others, to each node that has none. False if there was no such node.
pub fn place_missing(graph: &mut Graph, checked: &Checked) -> bool {
    let placed = |id: &String| graph.layout.positions.get(id).copied();
    let missing: Vec<_> =
        graph.nodes.keys().enumerate().filter(|(_, id)| placed(id).is_none()).map(|(node, _)| node).collect();
    if missing.is_empty() {
        return false;
    }
    if missing.len() == graph.nodes.len() {
        lay_out(graph, checked);
        return true;
    }
    let sizes = faces(graph, checked, |_| false);
    let bottoms = graph.nodes.keys().zip(sizes).filter_map(|(id, face)| {
        let (_, top) = placed(id)?;
        Some(top.saturating_add(face.size[1] as i32))
    });
    let below = bottoms.max().unwrap_or(0).saturating_add(60);
    for (&node, (x, y)) in missing.iter().zip(corners(graph, checked, &missing)) {
        let id = graph.nodes.get_index(node).map(|(id, _)| id.clone()).unwrap_or_default();
        graph.layout.positions.insert(id, (x, y.saturating_add(below)));
    }
    true
}

/// The positions of some nodes, as if there were no others.
fn corners(graph: &Graph, checked: &Checked, nodes: &[usize]) -> Vec<(i32, i32)> {
    let faces = faces(graph, checked, |_| false);
    let block = |node: usize| Block {
        size: faces[node].size,
        spine: 0.0,
        is_value: checked.shape(node).is_some_and(|shape| shape.role == NodeRole::Value),
    };
    let groups = groups(graph, nodes);
    // Each node's group, and its place in it.
    let mut home = vec![None; graph.nodes.len()];
    for (group, Group { members, .. }) in groups.iter().enumerate() {
        for (place, &node) in members.iter().enumerate() {
            home[node] = Some((group, place));
        }
    }
    let mut inner = vec![Vec::new(); groups.len()];
    let mut outer = Vec::new();
    for Link { from, to, is_flow } in links(graph, checked) {
        match home[from].zip(home[to]) {
            Some(((a, from), (b, to))) if a == b => inner[a].push(Link { from, to, is_flow }),
            Some(((from, _), (to, _))) => outer.push(Link { from, to, is_flow }),
            None => {}
        }
    }
    let mut blocks = Vec::new();
    let mut offsets = Vec::new();
    for (Group { members, comment }, links) in groups.iter().zip(&inner) {
        let parts: Vec<_> = members.iter().map(|&node| block(node)).collect();
        let mut corners = arrange(&parts, links);
        let extent = |axis: usize| {
            corners.iter().zip(&parts).map(|(at, part)| at[axis] + part.size[axis]).fold(0.0, f32::max)
        };
        let padding = if comment.is_some() { COMMENT_PADDING } else { 0.0 };
        let width = extent(0) + 2.0 * padding;
        let heading = comment.map_or(0.0, |text| comment_heading(text, width) + padding / 2.0);
        let size = [width, extent(1) + heading + padding];
        blocks.push(Block { size, spine: heading, is_value: parts.iter().all(|part| part.is_value) });
        for corner in corners.iter_mut() {
            *corner = [corner[0] + padding, corner[1] + heading];
        }
        offsets.push(corners);
    }
    // Without the link between them, two wide blocks are laid out one below the other.
    outer.retain(|link| blocks[link.from].size[0].min(blocks[link.to].size[0]) < PARAGRAPH);
    let origins = arrange(&blocks, &outer);
    let corner = |&node: &usize| {
        let (group, place) = home[node].unwrap_or_default();
        let [x, y] = [0, 1].map(|axis| (origins[group][axis] + offsets[group][place][axis]).round() as i32);
        (x, y)
    };
    nodes.iter().map(corner).collect()
}

/// Nodes that move as one block.
struct Group<'a> {
    members: Vec<usize>,
    comment: Option<&'a str>,
}

/// The nodes of each comment with its text, and every other node alone, in the graph's order.
fn groups<'a>(graph: &'a Graph, nodes: &[usize]) -> Vec<Group<'a>> {
    let mut free = vec![false; graph.nodes.len()];
    for &node in nodes.iter() {
        free[node] = true;
    }
    let mut groups = Vec::new();
    for comment in &graph.layout.comments {
        let mut members = Vec::new();
        for node in comment.around.iter().filter_map(|id| graph.nodes.get_index_of(id)) {
            // A node that two comments name goes with the first.
            if free[node] {
                free[node] = false;
                members.push(node);
            }
        }
        members.sort_unstable();
        if !members.is_empty() {
            groups.push(Group { members, comment: Some(comment.text.as_str()) });
        }
    }
    for &node in nodes {
        if free[node] {
            groups.push(Group { members: vec![node], comment: None });
        }
    }
    groups.sort_by_key(|group| group.members[0]);
    groups
}

/// Control wires in the order of their exits, and data wires in that of their inputs.
fn links(graph: &Graph, checked: &Checked) -> Vec<Link> {
    let link = |wire: &Wire| {
        let from = graph.nodes.get_index_of(&wire.from.node)?;
        let to = graph.nodes.get_index_of(&wire.to.node)?;
        let (node, port) = if wire.is_flow() { (from, &wire.from.port) } else { (to, &wire.to.port) };
        let place = checked.shape(node).and_then(|shape| shape.ports.iter().position(|it| it.name == *port));
        Some((place, Link { from, to, is_flow: wire.is_flow() }))
    };
    let mut links: Vec<_> = graph.wires.iter().filter_map(link).collect();
    links.sort_by_key(|(place, _)| *place);
    links.into_iter().map(|(_, link)| link).collect()
}
