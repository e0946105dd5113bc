use cardwave_runtime::graph::{Literal, Node};
use cardwave_runtime::{Checked, Graph, NodeShape, Port, PortRole, Type};

pub const HEADER: f32 = 28.0;
pub const ROW: f32 = 22.0;
/// Between a node's edge and its words.
pub const MARGIN: f32 = 10.0;

/// The ports that a node shows, as places in its shape, and the room that they take.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    /// The control input and the plain `out`, which sit on the header.
    pub header_in: Option<usize>,
    pub header_out: Option<usize>,
    /// Inputs and settings, one a row.
    pub left: Vec<usize>,
    pub right: Vec<usize>,
    /// Of the column of input names.
    pub label_width: f32,
    pub size: [f32; 2],
}

/// An estimate, so that graphs can be laid out with no fonts at hand. The editor clips to it.
pub fn text_width(text: &str) -> f32 {
    let width = |character: char| match character {
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '.' | ',' => 4.4,
        'm' | 'w' | 'M' | 'W' => 10.6,
        ..='\u{2e7f}' if character.is_uppercase() => 8.4,
        ..='\u{2e7f}' => 7.0,
        _ => 12.5,
    };
    text.chars().map(width).sum()
}

/// A port's name as a designer reads it.
pub fn caption(port: &Port) -> String {
    port.caption.clone().unwrap_or_else(|| {
        let words = port.name.replace('_', " ").replace("hp", "HP");
        let mut characters = words.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
    })
}

/// The room for editing an unwired input in place.
pub fn field_width(port: &Port, value: Option<&Literal>) -> f32 {
    let shown = match (value, &port.unwired) {
        (None, Some(meaning)) => meaning.to_string(),
        _ => value.or(port.default.as_ref()).map(Literal::plain).unwrap_or_default(),
    };
    let words = text_width(&shown);
    match &port.ty {
        Type::Bool => 18.0,
        ty if matches!(ty.item(), Type::Entity(_)) => words,
        Type::Int | Type::Float => (words + 16.0).max(44.0),
        Type::Text if port.options.is_empty() => (words + 16.0).clamp(90.0, 220.0),
        _ => (words + 28.0).clamp(56.0, 190.0),
    }
}

impl Face {
    /// `is_wired` is asked about inputs and outputs alike. `expanded` shows the rarely needed ports too.
    pub fn of(node: &Node, shape: &NodeShape, is_wired: impl Fn(&Port) -> bool, expanded: bool) -> Self {
        let mut face = Self::default();
        let mut fields = 0.0_f32;
        let mut outputs = 0.0_f32;
        for (index, port) in shape.ports.iter().enumerate() {
            let value = if port.role.takes_value() { node.set.get(&*port.name) } else { None };
            let wired = is_wired(port);
            if !wired && (port.hidden || (port.advanced && !expanded && value.is_none())) {
                continue;
            }
            match port.role {
                PortRole::FlowIn => face.header_in = Some(index),
                PortRole::FlowOut if port.name == "out" => face.header_out = Some(index),
                role if role.takes_value() => {
                    face.left.push(index);
                    face.label_width = face.label_width.max(text_width(&caption(port)));
                    if !wired {
                        fields = fields.max(field_width(port, value) + 8.0);
                    }
                }
                _ => {
                    face.right.push(index);
                    outputs = outputs.max(text_width(&caption(port)).min(180.0) + 14.0);
                }
            }
        }
        // Control exits go above values. The sort is stable, so each keeps its declared order.
        face.right.sort_by_key(|&index| shape.ports[index].role != PortRole::FlowOut);
        let title = 1.08 * text_width(&shape.title).min(260.0) + 44.0;
        let width = (face.label_width + fields + outputs).max(title) + 2.0 * MARGIN;
        let rows = face.left.len().max(face.right.len()) as f32;
        face.size = [(width / 10.0).ceil() * 10.0, HEADER + rows * ROW + if rows > 0.0 { 8.0 } else { 0.0 }];
        face
    }

    /// For a node of a kind that this build does not know.
    pub fn unknown(node: &Node) -> Self {
        Self {
            size: [text_width(&node.kind).clamp(110.0, 260.0) + 60.0, HEADER + ROW + 8.0],
            ..Self::default()
        }
    }
}

/// The face of every node, in the graph's order.
pub fn faces(graph: &Graph, checked: &Checked, is_expanded: impl Fn(&str) -> bool) -> Vec<Face> {
    let mut wired = vec![Vec::new(); graph.nodes.len()];
    for wire in &graph.wires {
        for (pin, is_output) in [(&wire.from, true), (&wire.to, false)] {
            if let Some(node) = graph.nodes.get_index_of(&pin.node) {
                wired[node].push((pin.port.as_str(), is_output));
            }
        }
    }
    let face = |(index, (id, node)): (usize, (&String, &Node))| match checked.shape(index) {
        Some(shape) => {
            let is_wired = |port: &Port| wired[index].contains(&(&port.name, port.role.is_output()));
            Face::of(node, shape, is_wired, is_expanded(id))
        }
        None => Face::unknown(node),
    };
    graph.nodes.iter().enumerate().map(face).collect()
}
