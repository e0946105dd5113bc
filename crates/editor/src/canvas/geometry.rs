//! Where every node, pin and wire is. It is worked out once for each version of a graph.

use std::collections::BTreeSet;
use std::sync::Arc;

use cardwave_runtime::graph::{PinRef, Wire};
use cardwave_runtime::{Port, Severity};
use cardwave_workbench::editing::Analysis;
use cardwave_workbench::editing::layout::{Face, HEADER, ROW, faces};
use egui::{Pos2, Rect, pos2};

use super::position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pin {
    pub node: usize,
    /// Its place in the node's shape.
    pub port: usize,
}

pub(super) struct Placed {
    pub key: egui_graph::NodeId,
    pub rect: Rect,
    pub face: Face,
    /// Places in the node's shape.
    pub wired: Vec<usize>,
    /// Places among the graph's problems.
    pub problems: Vec<usize>,
    pub severity: Option<Severity>,
}

/// A wire. An end has no port if its node lacks the one that the file names.
pub(super) struct Link {
    pub wire: usize,
    pub from: (usize, Option<usize>),
    pub to: (usize, Option<usize>),
    pub bends: Vec<Pos2>,
    /// Its way around other nodes, if it has no bends of its own.
    pub detour: Option<[Pos2; 2]>,
    pub is_faulty: bool,
}

pub(super) struct Geometry {
    pub analysis: Arc<Analysis>,
    pub nodes: Vec<Placed>,
    pub links: Vec<Link>,
    /// The nodes of each comment.
    pub groups: Vec<Vec<usize>>,
    /// Where each comment is, if it is around no node.
    pub notes: Vec<Pos2>,
}

impl Geometry {
    pub fn new(analysis: Arc<Analysis>, expanded: &BTreeSet<String>) -> Self {
        let graph = analysis.graph();
        let checked = &analysis.checked;
        let place = |((id, face), &corner): ((&String, Face), _)| Placed {
            key: egui_graph::NodeId::new(id),
            rect: Rect::from_min_size(position(corner), face.size.into()),
            face,
            wired: Vec::new(),
            problems: Vec::new(),
            severity: None,
        };
        let all_faces = faces(graph, checked, |id| expanded.contains(id));
        let mut nodes: Vec<_> =
            graph.nodes.keys().zip(all_faces).zip(&analysis.positions).map(place).collect();
        let mut faulty = BTreeSet::new();
        for (index, problem) in checked.problems().iter().enumerate() {
            if let Some(node) = problem.place.pin().and_then(|(id, _)| graph.nodes.get_index_of(id)) {
                nodes[node].problems.push(index);
                nodes[node].severity =
                    nodes[node].severity.into_iter().chain([problem.code.severity()]).min();
            }
            if let cardwave_runtime::Place::Wire { index, .. } = problem.place {
                faulty.extend(problem.is_error().then_some(index));
            }
        }
        let mut end = |pin: &PinRef, is_output: bool| {
            let node = graph.nodes.get_index_of(&pin.node)?;
            let ports = checked.shape(node).map_or(&[][..], |shape| &shape.ports);
            let port =
                ports.iter().position(|port| port.name == pin.port && port.role.is_output() == is_output);
            nodes[node].wired.extend(port);
            Some((node, port))
        };
        let link = |(index, wire): (usize, &Wire)| {
            let bends = (!graph.layout.bends.is_empty())
                .then(|| graph.layout.bends.get(&wire.sole_end().to_string()))
                .flatten();
            let bends = bends.into_iter().flatten().copied().map(position).collect();
            Some(Link {
                wire: index,
                from: end(&wire.from, true)?,
                to: end(&wire.to, false)?,
                bends,
                detour: None,
                is_faulty: faulty.contains(&index),
            })
        };
        let links = graph.wires.iter().enumerate().filter_map(link).collect();
        let comments = &graph.layout.comments;
        let groups = comments
            .iter()
            .map(|it| it.around.iter().filter_map(|id| graph.nodes.get_index_of(id)).collect())
            .collect();
        let notes = comments.iter().map(|it| position(it.at.unwrap_or_default())).collect();
        let mut geometry = Self { nodes, links, groups, notes, analysis };
        geometry.find_detours();
        geometry
    }

    pub fn index(&self, id: &str) -> Option<usize> {
        self.analysis.graph().nodes.get_index_of(id)
    }

    pub fn id(&self, node: usize) -> &str {
        self.analysis.graph().nodes.get_index(node).map_or("", |(id, _)| id)
    }

    pub fn ports(&self, node: usize) -> &[Port] {
        self.analysis.checked.shape(node).map_or(&[], |shape| &shape.ports)
    }

    pub fn port(&self, pin: Pin) -> &Port {
        &self.ports(pin.node)[pin.port]
    }

    pub fn pin_ref(&self, pin: Pin) -> PinRef {
        PinRef::new(self.id(pin.node), &self.port(pin).name)
    }

    pub fn wire(&self, link: &Link) -> &Wire {
        &self.analysis.graph().wires[link.wire]
    }

    /// The wires that end or start on a pin.
    pub fn links_at(&self, pin: Pin) -> impl Iterator<Item = &Link> {
        let end = (pin.node, Some(pin.port));
        self.links.iter().filter(move |link| link.from == end || link.to == end)
    }

    /// The ports of a node that take wires.
    pub fn pins(&self, node: usize) -> impl Iterator<Item = Pin> {
        let face = &self.nodes[node].face;
        let shown = face.header_in.iter().chain(&face.header_out).chain(&face.left).chain(&face.right);
        shown
            .map(move |&port| Pin { node, port })
            .filter(|&pin| self.port(pin).role != cardwave_runtime::PortRole::Setting)
    }

    pub fn pin_position(&self, pin: Pin) -> Pos2 {
        self.end_position((pin.node, Some(pin.port)), self.port(pin).role.is_output())
    }

    pub fn end_position(&self, (node, port): (usize, Option<usize>), is_output: bool) -> Pos2 {
        let Placed { rect, face, .. } = &self.nodes[node];
        let (x, column) = if is_output { (rect.right(), &face.right) } else { (rect.left(), &face.left) };
        pos2(x, rect.top() + column.iter().position(|&it| Some(it) == port).map_or(HEADER / 2.0, row_middle))
    }

    pub fn node_at(&self, at: Pos2, slack: f32) -> Option<usize> {
        self.nodes.iter().rposition(|node| node.rect.expand(slack).contains(at))
    }

    pub fn bounds(&self) -> Rect {
        let nodes = self.nodes.iter().map(|node| node.rect);
        nodes
            .chain((0..self.groups.len()).map(|index| self.comment_rect(index)))
            .fold(Rect::NOTHING, Rect::union)
    }
}

/// From the node's top.
pub(super) fn row_middle(row: usize) -> f32 {
    HEADER + 4.0 + ROW * (row as f32 + 0.5)
}
