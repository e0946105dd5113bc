//! Turning some nodes into a function and a call to it, only where the two play the same.

mod control;
mod plan;
mod wiring;

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Checker, Definition, Function, inferred_categories};
use cardwave_runtime::graph::{FLOW_IN, FLOW_OUT, Literal, Node, PinRef, Variable, Variables, Wire};
use cardwave_runtime::{Checked, FUNCTION, Type};

use super::graph::{Draft, free_node_id};
use super::{Analysis, Body, DocId, Refused, Version, Workspace, clipboard, id_from_name};
use crate::editing::layout;
use plan::Plan;
use wiring::Wiring;

fn refuse<T>(why: impl Into<String>) -> Result<T, Refused> {
    Err(Refused(why.into()))
}

impl Workspace {
    /// Moves nodes into a new function, in one step. Returns the node that calls it.
    pub fn collapse(&mut self, id: DocId, nodes: &[String], name: &str) -> Result<String, Refused> {
        let (Some(analysis), Some(version)) = (self.analysis(id), self.version(id).cloned()) else {
            return refuse("no graph is open");
        };
        let project: Vec<_> = self.definitions().map(|(_, definition)| &**definition).collect();
        let wiring = Wiring::new(&analysis);
        let plan = Plan::new(&wiring, nodes, &project)?;

        let mut function = Function::new(&self.free_id(DefinitionKind::Function, &id_from_name(name)));
        name.clone_into(&mut function.name);
        let call = free_node_id(analysis.graph(), "call");
        let call_wires = fill(&mut function, &wiring, &plan, &call);
        let caller = self.with_call(&wiring, &plan, &function, &call, call_wires);
        let mut function = Definition::Function(function);

        let others = project.iter().copied().filter(|&it| !std::ptr::eq(it, &*analysis.definition));
        let collapsed: Vec<_> = others.chain([&caller, &function]).collect();
        let checker = Checker::new(&self.settings(), &collapsed);
        let checked = checker.check_graph(&function);
        ensure_no_new_errors(&analysis, [&checked, &checker.check_graph(&caller)])?;
        if inferred_categories(&project) != inferred_categories(&collapsed) {
            return refuse(
                "responses ask what an Ability does and how much, and could no longer tell that from these nodes; \
                 set the Ability's Categories and Amount yourself first",
            );
        }

        layout::lay_out(function.graph_mut(), &checked);
        let caller = Version { body: Body::Definition(Arc::new(caller)), ..version };
        let changes = vec![(id, Some(caller)), (self.reserve(), Some(self.new_version(function)))];
        self.commit("Collapse to Function", None, changes);
        Ok(call)
    }

    /// The definition with a call in place of the nodes that have left it.
    fn with_call(
        &self,
        wiring: &Wiring<'_>,
        plan: &Plan,
        function: &Function,
        call: &str,
        call_wires: Vec<Wire>,
    ) -> Definition {
        let checker = self.checker();
        let removed = wiring.ids(&plan.removed);
        let mut caller = Draft { definition: wiring.analysis.pinned(), checker: &checker };
        let graph = caller.definition.graph_mut();
        for comment in &mut graph.layout.comments {
            let has_all = removed.iter().all(|node| comment.around.contains(node));
            // A comment round nothing else goes with the nodes.
            if has_all && comment.around.len() > removed.len() {
                comment.around.push(call.to_owned());
            }
        }
        caller.remove(&removed);
        let graph = caller.definition.graph_mut();
        graph.variables.retain(|name, _| !function.graph.variables.contains_key(name));
        graph.nodes.insert(call.to_owned(), Node::new("call").with(FUNCTION, function.id.as_str()));
        graph.wires.extend(call_wires);
        let corner = plan.first.map(|first| wiring.analysis.positions[first]);
        let leftmost = || plan.removed.iter().map(|&node| wiring.analysis.positions[node]).min();
        graph.layout.positions.insert(call.to_owned(), corner.or_else(leftmost).unwrap_or_default());
        caller.definition
    }
}

fn ensure_no_new_errors(before: &Analysis, after: [&Checked; 2]) -> Result<(), Refused> {
    let old = before.checked.problems();
    let mut errors = after.iter().flat_map(|checked| checked.problems()).filter(|it| it.is_error());
    match errors.find(|error| old.iter().all(|known| known.message != error.message)) {
        Some(error) => refuse(format!("as a function, these nodes would not work: {}", error.message)),
        None => Ok(()),
    }
}

/// Gives the function its graph and its ports. Returns the caller's wires to and from `call`.
fn fill(function: &mut Function, wiring: &Wiring<'_>, plan: &Plan, call: &str) -> Vec<Wire> {
    function.graph = clipboard::excerpt(wiring.analysis, &wiring.ids(&plan.inside));
    function.graph.variables.retain(|name, _| plan.variables.contains(name));
    function.pure = plan.first.is_none();
    let start = free_node_id(&function.graph, "start");
    let end = free_node_id(&function.graph, "return");
    let mut inputs = Ports::default();
    let mut outputs = Ports::default();
    let mut inner_wires = Vec::new();
    let mut call_wires = Vec::new();
    for link in &wiring.links {
        let Wire { from, to } = link.wire.clone();
        if plan.inside.contains(&link.to) && !plan.inside.contains(&link.from) {
            let data = (!link.wire.is_flow()).then(|| inputs.carrying(&from, &to.port, wiring.type_of(link)));
            inner_wires.push(Wire { from: PinRef::new(&start, data.as_deref().unwrap_or(FLOW_OUT)), to });
            call_wires.push(Wire { from, to: PinRef::new(call, data.as_deref().unwrap_or(FLOW_IN)) });
        } else if plan.removed.contains(&link.from) && !plan.removed.contains(&link.to) {
            let data =
                (!link.wire.is_flow()).then(|| outputs.carrying(&from, &from.port, wiring.type_of(link)));
            inner_wires.push(Wire { from, to: PinRef::new(&end, data.as_deref().unwrap_or(FLOW_IN)) });
            call_wires.push(Wire { from: PinRef::new(call, data.as_deref().unwrap_or(FLOW_OUT)), to });
        }
    }
    for wires in [&mut inner_wires, &mut call_wires] {
        wires.sort();
        wires.dedup();
    }
    function.inputs = inputs.declared;
    function.outputs = outputs.declared;
    function.graph.nodes.shift_insert(0, start, Node::new("function_start"));
    if function.pure || inner_wires.iter().any(|wire| wire.to.node == end) {
        function.graph.nodes.insert(end, Node::new("return"));
    }
    function.graph.wires.extend(inner_wires);
    call_wires
}

/// A function's inputs, or its outputs.
#[derive(Default)]
struct Ports {
    declared: Variables,
    by_source: BTreeMap<PinRef, String>,
}

impl Ports {
    /// The name of the port that carries an output's value. It is added if there is none yet.
    fn carrying(&mut self, source: &PinRef, wanted: &str, ty: Type) -> String {
        if let Some(name) = self.by_source.get(source) {
            return name.clone();
        }
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let is_free = |name: &String| !self.declared.contains_key(name) && name != FUNCTION;
        let name = std::iter::once(wanted.to_owned()).chain(numbered).find(is_free).unwrap_or_default();
        let start = Literal::default_for(&ty).filter(|start| start.natural_type() == ty && !ty.is_list());
        self.declared.insert(name.clone(), start.map_or(Variable::Empty(ty), Variable::Starting));
        self.by_source.insert(source.clone(), name.clone());
        name
    }
}
