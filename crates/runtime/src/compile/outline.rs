//! Tells whether waiting work still fits its graph. Saves hold these hashes, so they must never change.
//!
//! The values of unwired inputs are left out: a balance patch does not break saves. A setting at its default counts
//! as absent, so nodes can gain settings; and whatever has been renamed counts under its first name.

use std::collections::VecDeque;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::catalog::{NodeRole, PortRole};
use crate::check::{Checked, Scope};
use crate::graph::Literal;
use crate::value::Type;

/// How much of a graph waiting work can get to from one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Extent {
    /// The node has run, and only what it stored is read.
    Results,
    /// Its delayed body.
    Body,
    /// The node, what it reads, and all that follows it.
    Onward,
}

/// A graph's node kinds, settings and wires, as hashes.
pub(crate) struct Outline {
    /// Of the whole graph, with its nodes' ids.
    pub(crate) fingerprint: u64,
    /// What that was before any name among a Switch's cases was renamed. Released saves hold those as they are spelt.
    pub(crate) first_fingerprint: u64,
    nodes: Vec<NodeOutline>,
    /// Sorted.
    edges: Vec<Edge>,
}

struct NodeOutline {
    /// Of its kind and settings.
    hash: u64,
    is_value: bool,
}

/// A wire, from the end that needs the other: a control wire's start, or a data wire's end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    node: u32,
    /// The hash of the ports at both ends.
    ports: u64,
    other: u32,
    is_flow: bool,
}

impl Outline {
    pub(super) fn of(scope: &Scope<'_>, checked: &Checked) -> Self {
        let graph = scope.source.graph;
        let mut fingerprint = 0_u64;
        // A sum does not depend on the order of nodes and wires in the file.
        let mut respelt = 0_u64;
        let mut add = |parts: &[&str]| fingerprint = fingerprint.wrapping_add(fnv(parts));
        let mut nodes = Vec::with_capacity(graph.nodes.len());
        for (index, (id, node)) in graph.nodes.iter().enumerate() {
            add(&["node", id, &node.kind]);
            let mut hash = fnv(&[&node.kind]);
            for port in checked.ports(index).iter().filter(|port| port.role == PortRole::Setting) {
                let value = node.set.get(&*port.name).filter(|&value| port.default.as_ref() != Some(value));
                for (position, item) in value.into_iter().flat_map(Literal::items).enumerate() {
                    let text = spelling(scope, port.ty.item(), item);
                    let position = position.to_string();
                    add(&["setting", id, &port.name, &position, &text]);
                    let first = checked
                        .shape(index)
                        .map_or(text.clone(), |shape| spelling(scope, shape.item_type(port), item));
                    let [before, now] =
                        [&first, &text].map(|text| fnv(&["setting", id, &port.name, &position, text]));
                    respelt = respelt.wrapping_add(before.wrapping_sub(now));
                    hash = hash.wrapping_add(fnv(&[&port.name, &position, &first]));
                }
            }
            nodes.push(NodeOutline { hash, is_value: checked.role(index) == Some(NodeRole::Value) });
        }
        let mut edges = Vec::with_capacity(graph.wires.len());
        for wire in &graph.wires {
            add(&["wire", &wire.from.node, &wire.from.port, &wire.to.node, &wire.to.port]);
            let ends = [&wire.from, &wire.to].map(|end| graph.nodes.get_index_of(&end.node));
            let [Some(from), Some(to)] = ends else { continue };
            let (node, other) = if wire.is_flow() { (from, to) } else { (to, from) };
            let ports = fnv(&[&wire.from.port, &wire.to.port]);
            edges.push(Edge { node: node as u32, ports, other: other as u32, is_flow: wire.is_flow() });
        }
        edges.sort_unstable();
        Self { fingerprint, first_fingerprint: fingerprint.wrapping_add(respelt), nodes, edges }
    }

    /// The hash of one node's kind and settings.
    pub(crate) fn hash_of(&self, node: u32) -> u64 {
        self.nodes[node as usize].hash
    }

    /// The nodes that work can get to from `roots`, and a hash of them. Neither the order nor the hash depends on ids.
    pub(crate) fn reach(&self, roots: &[(u32, Extent)]) -> (IndexSet<u32>, u64) {
        let body = fnv(&["body", crate::graph::FLOW_IN]);
        let mut found = IndexSet::new();
        let mut is_followed = vec![false; self.nodes.len()];
        let mut hash = 0_u64;
        let mut open = VecDeque::from_iter(roots.iter().copied());
        while let Some((node, extent)) = open.pop_front() {
            let (number, _) = found.insert_full(node);
            hash = mix(mix(hash, number as u64), self.hash_of(node));
            if extent == Extent::Results || is_followed[node as usize] {
                continue;
            }
            is_followed[node as usize] = extent == Extent::Onward;
            let first = self.edges.partition_point(|edge| edge.node < node);
            let own = self.edges[first..].iter().take_while(|edge| edge.node == node);
            for edge in own.filter(|edge| extent == Extent::Onward || edge.ports == body) {
                let goes_on = edge.is_flow || self.nodes[edge.other as usize].is_value;
                open.push_back((edge.other, if goes_on { Extent::Onward } else { Extent::Results }));
                hash = mix(hash, edge.ports);
            }
        }
        (found, hash)
    }
}

fn spelling(scope: &Scope<'_>, ty: &Type, item: &Literal) -> String {
    match (ty, item) {
        (Type::Name(kind), Literal::Text(name)) => scope.first_name(kind, name).to_owned(),
        (_, Literal::Text(text)) => text.clone(),
        (_, Literal::Bool(value)) => value.to_string(),
        (_, Literal::Float(value)) => value.to_string(),
        (_, other) => other.as_int().unwrap_or_default().to_string(),
    }
}

fn mix(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(23) ^ more).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// FNV-1a over the parts, with a final mix so that sums of similar hashes do not cancel.
pub(crate) fn fnv(parts: &[&str]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0xff]));
    let hash = bytes
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
