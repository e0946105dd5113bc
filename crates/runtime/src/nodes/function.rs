use std::sync::Arc;

use crate::catalog::{Category, Control, NodeDecl, NodeKind, NodeRole, Port, PortRole};
use crate::check::{FUNCTION, Shaper};
use crate::compile::{Build, FunctionCode, Op, SlotKey};
use crate::eval::{Expr, HEADER, Input};
use crate::graph::{FLOW_OUT, Literal, Variables};
use crate::value::{Type, Word};
use crate::world::World;

pub(crate) const START: &str = "function_start";
pub(crate) const RETURN: &str = "return";
/// Names that a call's own ports have taken.
pub(crate) const RESERVED_PORTS: &[&str] = &[FLOW_OUT, FUNCTION];
pub(crate) const MOST_PURE_INPUTS: usize = 16;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![call(), start(), finish()]
}

fn add_ports(shape: &mut Shaper<'_>, ports: &Variables, role: PortRole, help: &'static str) {
    for (name, variable) in ports {
        let ty = variable.ty();
        let default =
            variable.start().cloned().or_else(|| Literal::default_for(&ty)).filter(|_| role.takes_value());
        shape.add(Port { default, ..Port::new(name.clone(), role, ty, help) });
    }
}

/// Takes away the control pins, for a pure function.
fn make_pure(shape: &mut Shaper<'_>, role: NodeRole) {
    shape.shape.role = role;
    shape.shape.ports.retain(|port| port.ty != Type::Flow);
}

fn names_of<'a, W: World>(node: &Build<'a, W>, role: PortRole) -> impl Iterator<Item = &'a str> + use<'a, W> {
    node.ports().iter().filter(move |port| port.role == role).map(|port| &*port.name)
}

fn own_code<'n, W: World>(node: &'n mut Build<'_, W>) -> Option<&'n mut FunctionCode<W>> {
    node.program.functions.get_mut(node.scope.schema.functions.get_index_of(node.scope.source.id)?)
}

fn is_pure<W: World>(node: &Build<'_, W>) -> bool {
    node.scope.signature().is_some_and(|signature| signature.pure)
}

fn call<W: World>() -> NodeKind<W> {
    NodeDecl::action(
        "call",
        "Call Function",
        "Runs a function and waits until all its paths have ended. A pure function is a value node.",
    )
    .category(Category::Functions)
    .synonyms(&["subgraph", "macro", "reuse"])
    .setting(FUNCTION, Type::name(FUNCTION), "Which one. Its inputs and outputs become this node's.")
    .required()
    .calls(FUNCTION)
    .preset(FUNCTION, "Call")
    .compiled(|node| {
        let id = node.literal(FUNCTION).map(Literal::plain).unwrap_or_default();
        let Some((function, _, signature)) = node.scope.schema.functions.get_full(&id) else { return };
        let inputs: Box<[_]> =
            names_of(node, PortRole::Input).map(|name| node.input::<Word>(name).expr).collect();
        if !signature.pure {
            let outputs =
                names_of(node, PortRole::Output).map(|name| node.result::<Word>(name).slot).collect();
            return node.op(Op::Call { function, inputs, outputs, out: node.exit("out") });
        }
        if let Some(values) = node.inline(function, &inputs) {
            for (name, value) in names_of(node, PortRole::Output).zip(values) {
                node.forward(name, Input::<W, Word>::of(value));
            }
            return;
        }
        let inputs: Arc<[_]> = inputs.into();
        for (output, name) in names_of(node, PortRole::Output).enumerate() {
            let inputs = Arc::clone(&inputs);
            node.value(name, move |eval| eval.call_pure(function, output, &inputs));
        }
    })
    .shaped(|shape| {
        let schema = shape.scope.schema;
        let id = shape.text(FUNCTION).to_owned();
        let Some(signature) = schema.functions.get(&id) else {
            shape.shape.incomplete = true;
            return;
        };
        shape.shape.title = signature.title.clone().into();
        shape.meaning_mut().pauses = schema.may_pause(&id);
        add_ports(shape, &signature.inputs, PortRole::Input, "An input of the function.");
        add_ports(shape, &signature.outputs, PortRole::Output, "An output of the function.");
        if signature.pure {
            make_pure(shape, NodeRole::Value);
        }
    })
}

fn start<W: World>() -> NodeKind<W> {
    NodeDecl::entry(
        START,
        "Function Start",
        "Where a function begins. Its outputs are the function's inputs. In a pure function it has no `out`.",
    )
    .starts_function()
    .category(Category::Functions)
    .only_in(&[FUNCTION])
    .compiled(|node| {
        if is_pure(node) {
            // A pure call puts its inputs straight after the view's header.
            for (index, name) in (HEADER as u32..).zip(names_of(node, PortRole::Output)) {
                node.forward(name, Input::<W, Word>::of(Expr::Slot(index)));
            }
            return;
        }
        let inputs = names_of(node, PortRole::Output).map(|name| node.result::<Word>(name).slot).collect();
        let returned = node.scope.signature().into_iter().flat_map(|signature| &signature.outputs);
        let outputs =
            returned.map(|(name, output)| node.slot(SlotKey::Returned(name.clone()), &output.ty())).collect();
        let entry = node.entry();
        if let Some(code) = own_code(node) {
            *code = FunctionCode { entry, inputs, outputs, ..FunctionCode::default() };
        }
    })
    .shaped(|shape| {
        let Some(signature) = shape.scope.signature() else { return };
        add_ports(shape, &signature.inputs, PortRole::Output, "What the caller passed.");
        if signature.pure {
            make_pure(shape, NodeRole::Value);
        }
    })
}

fn finish<W: World>() -> NodeKind<W> {
    let help = "Sets the function's outputs and ends this path and its loops. Paths that have split off still finish. \
                In a pure function it has no `in`.";
    NodeDecl::flow(RETURN, "Return", help)
        .control(Control::Returns)
        .category(Category::Functions)
        .synonyms(&["result", "output"])
        .only_in(&[FUNCTION])
        .compiled(|node| {
            let values: Vec<_> =
                names_of(node, PortRole::Input).map(|name| node.input::<Word>(name).expr).collect();
            if !is_pure(node) {
                let slots: Vec<_> = names_of(node, PortRole::Input)
                    .map(|name| node.slot(SlotKey::Returned(name.to_owned()), node.type_of(name)))
                    .collect();
                return node.op(Op::Return { values: values.into_iter().zip(slots).collect() });
            }
            let entry = node.entry();
            let effort = node.effort();
            if let Some(code) = own_code(node) {
                *code = FunctionCode { entry, values, effort, ..FunctionCode::default() };
            }
        })
        .shaped(|shape| {
            let Some(signature) = shape.scope.signature() else { return };
            add_ports(shape, &signature.outputs, PortRole::Input, "What the caller gets.");
            if signature.pure {
                make_pure(shape, NodeRole::Answer);
            }
        })
}
