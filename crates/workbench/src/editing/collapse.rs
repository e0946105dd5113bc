//! Turning some nodes into a function, and a call to it.

use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, Function};
use cardwave_runtime::graph::{FLOW_IN, Literal, Node, PinRef, Variable, Variables, Wire};
use cardwave_runtime::{FUNCTION, NodeRole, Type};

use super::graph::{Draft, free_node_id};
use super::{Analysis, Body, DocId, Refused, Version, Workspace, clipboard, id_from_name};
use crate::canvas;

fn refuse<T>(why: &str) -> Result<T, Refused> {
    Err(Refused(why.to_owned()))
}

impl Workspace {
    /// Moves nodes into a new function, in one step. Returns the node that calls it.
    pub fn collapse(&mut self, id: DocId, nodes: &[String], name: &str) -> Result<String, Refused> {
        let (Some(analysis), Some(version)) = (self.analysis(id), self.version(id).cloned()) else {
            return refuse("no graph is open");
        };
        let inner = movable(&analysis, nodes)?;
        let mut function = Function::new(&self.free_id(DefinitionKind::Function, &id_from_name(name)));
        name.clone_into(&mut function.name);
        let checker = self.checker();
        let mut caller = Draft { definition: analysis.pinned(), checker: &checker };
        caller.remove(&inner);
        let call = free_node_id(analysis.graph(), "call");
        let graph = caller.definition.graph_mut();
        graph.wires.extend(fill(&mut function, &analysis, &inner, &call)?);
        for old in analysis
            .graph()
            .layout
            .comments
            .iter()
            .filter(|it| inner.iter().all(|node| it.around.contains(node)))
        {
            let same =
                graph.layout.comments.iter_mut().find(|it| it.text == old.text && !it.around.is_empty());
            same.into_iter().for_each(|comment| comment.around.push(call.clone()));
        }
        graph.nodes.insert(call.clone(), Node::new("call").with(FUNCTION, function.id.as_str()));
        let corners = function.graph.layout.positions.values();
        graph.layout.positions.insert(call.clone(), corners.copied().min().unwrap_or_default());

        let mut function = Definition::Function(function);
        let all: Vec<_> =
            self.definitions().map(|(_, definition)| &**definition).chain([&function]).collect();
        let checked = Checker::new(&self.settings(), &all).check_graph(&function);
        canvas::lay_out(function.graph_mut(), &checked);
        let body = Body::Definition(Arc::new(caller.definition));
        let changes =
            vec![(id, Some(Version { body, ..version })), (self.reserve(), Some(self.new_version(function)))];
        self.commit("Collapse to Function", None, changes);
        Ok(call)
    }
}

/// The chosen nodes that a function can hold. A value that belongs to this definition stays, and is passed in.
fn movable(analysis: &Analysis, nodes: &[String]) -> Result<Vec<String>, Refused> {
    let (graph, mut inner) = (analysis.graph(), Vec::new());
    for (index, id) in graph.nodes.keys().enumerate().filter(|(_, id)| nodes.contains(id)) {
        let fits = analysis.checked.shape(index).is_some_and(|shape| shape.decl.only_in.is_empty());
        match analysis.checked.shape(index).map(|shape| shape.role) {
            Some(NodeRole::Value | NodeRole::Control) if fits => inner.push(id.clone()),
            Some(NodeRole::Value) => {}
            _ => {
                return refuse(
                    "a function cannot hold triggers, modifiers or Return nodes; leave those out of the selection",
                );
            }
        }
    }
    let uses = |inside: bool, name: &str| {
        let mut nodes = graph.nodes.iter().filter(|(id, _)| inner.contains(id) == inside);
        nodes.any(|(_, node)| {
            node.kind.ends_with("_var") && node.set.get("name").and_then(Literal::as_text) == Some(name)
        })
    };
    match graph.variables.keys().find(|name| uses(true, name) && uses(false, name)) {
        Some(name) => refuse(&format!(
            "the variable {name:?} is used inside and outside the selection, and a function has its own"
        )),
        None if inner.is_empty() => refuse("select the nodes that should become the function"),
        None => Ok(inner),
    }
}

/// Gives the function its graph and its ports. Returns the caller's wires to and from `call`.
fn fill(
    function: &mut Function,
    analysis: &Analysis,
    inner: &[String],
    call: &str,
) -> Result<Vec<Wire>, Refused> {
    let (graph, inside) = (analysis.graph(), |pin: &PinRef| inner.contains(&pin.node));
    let shape = |id: &str| analysis.checked.shape(graph.nodes.get_index_of(id)?);
    let type_of = |pin: &PinRef| {
        let port = shape(&pin.node)
            .and_then(|shape| shape.ports.iter().find(|port| port.name == pin.port && port.role.is_output()));
        port.map_or(Type::Int, |port| port.ty.clone())
    };
    function.graph = clipboard::excerpt(analysis, inner);
    function.pure = inner.iter().all(|id| shape(id).is_some_and(|shape| shape.role == NodeRole::Value));
    let (start, end) = (free_node_id(&function.graph, "start"), free_node_id(&function.graph, "return"));
    let (mut own, mut outer) = (Vec::new(), Vec::new());
    let (mut passed_in, mut passed_out) = (Vec::new(), Vec::new());
    for Wire { from, to } in graph.wires.iter().filter(|wire| inside(&wire.from) != inside(&wire.to)).cloned()
    {
        if inside(&to) {
            let (given, taken) = match to.port == FLOW_IN {
                true => (FLOW_IN.to_owned(), "out".to_owned()),
                false => <(_, _)>::from([(); 2].map(|()| {
                    port_for(&mut function.inputs, &mut passed_in, &from, &to.port, type_of(&from))
                })),
            };
            own.push(Wire { from: PinRef::new(&start, &taken), to });
            outer.push(Wire { from, to: PinRef::new(call, &given) });
        } else {
            let (given, taken) = match to.port == FLOW_IN {
                true => (FLOW_IN.to_owned(), "out".to_owned()),
                false => <(_, _)>::from([(); 2].map(|()| {
                    port_for(&mut function.outputs, &mut passed_out, &from, &from.port, type_of(&from))
                })),
            };
            own.push(Wire { from, to: PinRef::new(&end, &given) });
            outer.push(Wire { from: PinRef::new(call, &taken), to });
        }
    }
    for wires in [&mut own, &mut outer] {
        wires.sort();
        wires.dedup();
    }
    let leaving = |wires: &[Wire], node: &str| {
        wires.iter().filter(|wire| wire.is_flow() && wire.from.node == node).count()
    };
    if leaving(&own, &start) > 1 || leaving(&outer, call) > 1 {
        return refuse("control must enter the selection at one node, and leave it for one node");
    }
    // A call always goes on, so every way through the nodes must have led to the same next one.
    let exits = |id: &String| {
        let ports = shape(id).into_iter().flat_map(|shape| &shape.ports);
        let ways: Vec<_> = ports.filter(|port| port.role == cardwave_runtime::PortRole::FlowOut).collect();
        let forks = graph.nodes[id].kind == "gate"
            || (ways.len() > 1 && !matches!(graph.nodes[id].kind.as_str(), "loop" | "foreach" | "while"));
        forks && leaving(&outer, call) > 0 && graph.nodes[id].kind != "sequence"
    };
    if inner.iter().any(exits) {
        return refuse(
            "the selection chooses whether to go on, and a call always does; include what follows it too",
        );
    }
    if !function.pure && !function.outputs.is_empty() && leaving(&outer, call) == 0 {
        return refuse(
            "values leave the selection but control does not, so the function could not return them",
        );
    }
    function.graph.nodes.shift_insert(0, start, Node::new("function_start"));
    if function.pure || own.iter().any(|wire| wire.to.node == end) {
        function.graph.nodes.insert(end, Node::new("return"));
    }
    function.graph.wires.extend(own);
    Ok(outer)
}

/// The name of the function's port that carries `from`, added if it is the first wire to.
fn port_for(ports: &mut Variables, known: &mut Vec<PinRef>, from: &PinRef, wanted: &str, ty: Type) -> String {
    if !known.contains(from) {
        let mut names =
            std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}{number}")));
        let name = names.find(|name| !ports.contains_key(name) && name != FUNCTION).unwrap_or_default();
        let start = Literal::default_for(&ty).filter(|start| start.natural_type() == ty && !ty.is_list());
        ports.insert(name, start.map_or(Variable::Empty(ty), Variable::Starting));
        known.push(from.clone());
    }
    known
        .iter()
        .zip(ports.keys())
        .find(|(pin, _)| *pin == from)
        .map(|(_, name)| name.clone())
        .unwrap_or_default()
}
