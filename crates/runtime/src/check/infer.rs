//! Shapes every node, and infers `Any` ports from what is wired or typed into them.

use std::collections::VecDeque;

use super::{Checked, NodeShape, Scope, Shaper};
use crate::catalog::{Catalog, Class, NodeDecl, PortRole, PortSort};
use crate::graph::Graph;
use crate::problem::{Code, Place, Problem, closest};
use crate::value::Type;
use crate::world::World;

/// Types can chase each other round a cycle of stored results; this ends the chase.
const MOST_REVISITS: u8 = 12;

pub(super) fn shape_nodes<W: World>(catalog: &Catalog<W>, scope: &Scope<'_>, checked: &mut Checked) {
    let graph = scope.source.graph;
    let count = graph.nodes.len();
    let mut incoming = vec![Vec::new(); count];
    let mut readers = vec![Vec::new(); count];
    for wire in graph.wires.iter().filter(|wire| !wire.is_flow()) {
        if let (Some(from), Some(to)) =
            (graph.nodes.get_index_of(&wire.from.node), graph.nodes.get_index_of(&wire.to.node))
        {
            incoming[to].push((from, wire));
            readers[from].push(to);
        }
    }

    let mut shapes: Vec<Option<NodeShape>> = vec![None; count];
    let mut problems = vec![Vec::new(); count];
    let mut visits = vec![0_u8; count];
    let mut waiting = vec![true; count];
    let mut queue = sources_first(&readers);
    while let Some(index) = queue.pop_front() {
        waiting[index] = false;
        visits[index] += 1;
        let Some((id, node)) = graph.nodes.get_index(index) else { continue };
        let Some(kind) = catalog.kind(&node.kind).filter(|_| node.unreadable().is_none()) else {
            problems[index] = vec![not_understood(catalog, graph, index)];
            continue;
        };
        let type_of = |from: usize, port: &str| {
            let shape = shapes[from].as_ref()?;
            Some(shape.ports[shape.find(port, PortRole::is_output)?].ty.clone())
        };
        let wires: Vec<_> = incoming[index]
            .iter()
            .map(|&(from, wire)| (wire.to.port.as_str(), type_of(from, &wire.from.port)))
            .collect();
        let mut shaper = Shaper::new(scope, &kind.decl, id, node, &wires);
        if let Some(shape) = kind.shape {
            shape(&mut shaper);
        }
        resolve_any(&kind.decl, &mut shaper);
        shaper.problems.extend(misplaced(&kind.decl, scope, id));
        for port in shaper.shape.meaning.named_ports() {
            shaper.require(port, PortSort::InputOrSetting);
        }
        checked.undeclared.append(shaper.undeclared.get_mut());
        // A later visit replaces what an earlier one found, since that saw types that were not settled yet.
        problems[index] = shaper.problems;
        if shapes[index].as_ref() != Some(&shaper.shape) {
            shapes[index] = Some(shaper.shape);
            // The types of its outputs may have changed, and with them its readers'.
            for &reader in &readers[index] {
                if visits[reader] < MOST_REVISITS && !std::mem::replace(&mut waiting[reader], true) {
                    queue.push_back(reader);
                }
            }
        }
    }
    checked.shapes = shapes;
    checked.problems.extend(problems.into_iter().flatten());
}

/// Orders nodes so that, cycles aside, each comes before its readers and one pass is enough.
fn sources_first(readers: &[Vec<usize>]) -> VecDeque<usize> {
    let mut order = VecDeque::new();
    let mut seen = vec![false; readers.len()];
    for root in 0..readers.len() {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        // An explicit stack, since a chain of nodes can be longer than the native one allows.
        let mut stack = vec![(root, readers[root].iter())];
        while let Some((node, rest)) = stack.last_mut() {
            match rest.next() {
                Some(&next) if !std::mem::replace(&mut seen[next], true) => {
                    stack.push((next, readers[next].iter()))
                }
                Some(_) => {}
                None => {
                    order.push_front(*node);
                    stack.pop();
                }
            }
        }
    }
    order
}

fn resolve_any(decl: &NodeDecl, shaper: &mut Shaper<'_>) {
    let Some((class, until_wired)) = &decl.inferred else { return };
    let given = |wired: bool| {
        let ports = shaper
            .shape
            .ports
            .iter()
            .filter(|port| port.role == PortRole::Input && *port.ty.item() == Type::Any);
        let types = ports.filter(|port| shaper.is_wired(&port.name) == wired).filter_map(|port| {
            let ty = shaper.given_type(&port.name)?;
            Some(if port.ty.is_list() { ty.item().clone() } else { ty }).filter(|ty| class.admits(ty))
        });
        types.reduce(|a, b| a.widen(&b).unwrap_or(a))
    };
    // A wire decides before a typed-in value, but a typed-in decimal must not be cut to a whole number.
    let inferred = match (given(true), given(false)) {
        (Some(Type::Int), Some(Type::Float)) if *class != Class::Case => Type::Float,
        (wired, typed) => wired.or(typed).unwrap_or_else(|| until_wired.clone()),
    };
    for port in &mut shaper.shape.ports {
        if *port.ty.item() == Type::Any && port.role != PortRole::Setting {
            port.ty = if port.ty.is_list() { inferred.clone().list() } else { inferred.clone() };
            port.class = port.role.is_input().then_some(*class);
        }
    }
}

fn not_understood<W: World>(catalog: &Catalog<W>, graph: &Graph, index: usize) -> Problem {
    let node = &graph.nodes[index];
    let place = Place::node(super::id_of(graph, index));
    if let Some(complaint) = node.unreadable().filter(|_| catalog.decl(&node.kind).is_some()) {
        return complaint.at(place);
    }
    let by_synonym = || catalog.decls().find(|decl| decl.synonyms.iter().any(|word| *word == node.kind));
    let likely = by_synonym()
        .map(|decl| &*decl.id)
        .or_else(|| closest(&node.kind, catalog.decls().map(|decl| &*decl.id)));
    let advice =
        likely.map_or("pick a kind from the node reference".to_owned(), |id| format!("did you mean {id:?}?"));
    Problem::new(Code::UnknownKind, place, format!("there is no kind of node called {:?}", node.kind), advice)
}

fn misplaced(decl: &NodeDecl, scope: &Scope<'_>, id: &str) -> Option<Problem> {
    let allowed = decl.only_in.is_empty() || decl.only_in.contains(&scope.source.kind);
    (!allowed).then(|| {
        let message = format!("{} has no meaning in a {} definition", decl.title, scope.source.kind);
        Problem::new(
            Code::MisplacedNode,
            Place::node(id),
            message,
            format!("use it in: {}", decl.only_in.join(", ")),
        )
    })
}
