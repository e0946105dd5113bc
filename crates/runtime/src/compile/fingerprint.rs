//! Tells whether paused work still fits its graph.

use crate::catalog::PortRole;
use crate::check::Checked;
use crate::graph::{Graph, Literal};
use crate::value::{Names, Type};

/// A hash of the graph's node kinds, settings and wires, in no particular order. Saves hold it, so it must never change.
///
/// The values of unwired inputs are left out: a balance patch does not break saves. A setting at
/// its default counts as absent, so nodes can gain settings; and a renamed definition counts under
/// its first id.
pub(super) fn fingerprint(graph: &Graph, checked: &Checked, names: &Names) -> u64 {
    let mut sum = 0_u64;
    // A sum does not depend on the order of nodes and wires in the file.
    let mut add = |parts: &[&str]| sum = sum.wrapping_add(fnv(parts));
    for (index, (id, node)) in graph.nodes.iter().enumerate() {
        add(&["node", id, &node.kind]);
        for port in checked.ports(index).iter().filter(|port| port.role == PortRole::Setting) {
            let Some(value) = node.set.get(&*port.name).filter(|&value| port.default.as_ref() != Some(value))
            else {
                continue;
            };
            for (position, item) in value.items().iter().enumerate() {
                let text = match (port.ty.item(), item) {
                    (Type::Name(kind), Literal::Text(name)) => names.first_id(kind, name).to_owned(),
                    (_, Literal::Text(text)) => text.clone(),
                    (_, Literal::Bool(value)) => value.to_string(),
                    (_, Literal::Float(value)) => value.to_string(),
                    (_, other) => other.as_int().unwrap_or_default().to_string(),
                };
                add(&["setting", id, &port.name, &position.to_string(), &text]);
            }
        }
    }
    for wire in &graph.wires {
        add(&["wire", &wire.from.node, &wire.from.port, &wire.to.node, &wire.to.port]);
    }
    sum
}

/// FNV-1a over the parts, with a final mix so that sums of similar hashes do not cancel.
fn fnv(parts: &[&str]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0xff]));
    let hash = bytes
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
