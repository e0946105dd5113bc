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

/// One end of a wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct End {
    pub node: usize,
    /// `None` if the node lacks the port that the file names.
    pub port: Option<usize>,
}

impl End {
    pub fn pin(self) -> Option<Pin> {
        Some(Pin { node: self.node, port: self.port? })
    }
}

impl From<Pin> for End {
    fn from(pin: Pin) -> Self {
        Self { node: pin.node, port: Some(pin.port) }
    }
}

/// A wire, as it is drawn.
pub(super) struct Link {
    pub wire: usize,
    pub from: End,
    pub to: End,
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
        let all_faces = faces(graph, checked, |id| expanded.contains(id));
        let mut nodes = Vec::with_capacity(all_faces.len());
        for ((id, face), &corner) in graph.nodes.keys().zip(all_faces).zip(&analysis.positions) {
            nodes.push(Placed {
                key: egui_graph::NodeId::new(id),
                rect: Rect::from_min_size(position(corner), face.size.into()),
                face,
                wired: Vec::new(),
                problems: Vec::new(),
                severity: None,
            });
        }
        let mut faulty = BTreeSet::new();
        for (index, problem) in checked.problems().iter().enumerate() {
            if let Some(node) = problem.place.pin().and_then(|(id, _)| graph.nodes.get_index_of(id)) {
                nodes[node].problems.push(index);
                let severity = problem.code.severity();
                let worst = nodes[node].severity.map_or(severity, |known| known.min(severity));
                nodes[node].severity = Some(worst);
            }
            if let cardwave_runtime::Place::Wire { index, .. } = problem.place
                && problem.is_error()
            {
                faulty.insert(index);
            }
        }
        let mut end = |pin: &PinRef, is_output: bool| {
            let node = graph.nodes.get_index_of(&pin.node)?;
            let ports = checked.shape(node).map_or(&[][..], |shape| &shape.ports);
            let port =
                ports.iter().position(|port| port.name == pin.port && port.role.is_output() == is_output);
            nodes[node].wired.extend(port);
            Some(End { node, port })
        };
        let mut links = Vec::new();
        for (index, wire) in graph.wires.iter().enumerate() {
            let Some(from) = end(&wire.from, true) else { continue };
            let Some(to) = end(&wire.to, false) else { continue };
            let mut bends = Vec::new();
            // The first test spares a graph without bends a string for each wire.
            if !graph.layout.bends.is_empty()
                && let Some(points) = graph.layout.bends.get(&wire.sole_end().to_string())
            {
                bends.extend(points.iter().copied().map(position));
            }
            links.push(Link {
                wire: index,
                from,
                to,
                bends,
                detour: None,
                is_faulty: faulty.contains(&index),
            });
        }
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
        let end = End::from(pin);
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
        self.end_position(pin.into(), self.port(pin).role.is_output())
    }

    pub fn end_position(&self, end: End, is_output: bool) -> Pos2 {
        let Placed { rect, face, .. } = &self.nodes[end.node];
        let (x, column) = if is_output { (rect.right(), &face.right) } else { (rect.left(), &face.left) };
        let row = column.iter().position(|&port| Some(port) == end.port);
        // A port with no row sits on the header, and so does one that is missing.
        pos2(x, rect.top() + row.map_or(HEADER / 2.0, row_middle))
    }

    pub fn node_at(&self, at: Pos2, slack: f32) -> Option<usize> {
        // From the back, since later nodes are painted over earlier ones.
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
