//! Resolves both ends of every wire and checks that they fit.

use std::cell::OnceCell;

use super::{Checked, Pin};
use crate::catalog::{Port, PortRole};
use crate::graph::{FLOW_IN, FLOW_OUT, Graph, PinRef, Wire};
use crate::problem::{Code, Place, Problem, suggest};
use crate::speller::Speller;
use crate::value::Type;

pub(super) fn connect(graph: &Graph, checked: &mut Checked) {
    checked.links = (0..graph.nodes.len()).map(|node| vec![None; checked.ports(node).len()]).collect();
    let speller = OnceCell::new();
    for (index, wire) in graph.wires.iter().enumerate() {
        let from = resolve(graph, &speller, checked, index, &wire.from, End::Start);
        let to = resolve(graph, &speller, checked, index, &wire.to, End::Finish);
        if let (Some(from), Some(to)) = (from, to) {
            join(checked, index, wire, from, to);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Start,
    Finish,
}

fn place(index: usize, end: &PinRef) -> Place {
    Place::Wire { index, node: end.node.clone(), port: end.port.clone() }
}

fn resolve(
    graph: &Graph,
    speller: &OnceCell<Speller>,
    checked: &mut Checked,
    index: usize,
    pin: &PinRef,
    end: End,
) -> Option<Pin> {
    let place = place(index, pin);
    if pin.port.is_empty() {
        let message = format!("{:?} names no port", pin.node);
        checked.report(Code::BadWire, place, message, "write each end of a wire as \"node.port\"");
        return None;
    }
    let Some(node) = graph.nodes.get_index_of(&pin.node) else {
        let speller = speller.get_or_init(|| Speller::new(graph.nodes.keys().map(String::as_str)));
        let advice = suggest(&pin.node, speller.candidates(&pin.node));
        let message = format!("there is no node called {:?}", pin.node);
        checked.report(Code::UnknownNode, place, message, advice.unwrap_or("add that node".to_owned()));
        return None;
    };
    // A node of an unknown kind is reported once, not again for each of its wires.
    let shape = checked.shape(node).filter(|shape| !shape.incomplete)?;
    let fits = if end == End::Start { PortRole::is_output } else { PortRole::is_input };
    let side = if end == End::Start { "output" } else { "input" };
    if let Some(port) = shape.find(&pin.port, fits) {
        return Some(Pin { node, port });
    }
    let problem = match shape.port(&pin.port) {
        Some(Port { role: PortRole::Setting, .. }) => Problem::new(
            Code::BadWire,
            place,
            format!("{pin} is a setting and takes no wire"),
            "give it a value in `set`",
        ),
        Some(_) => Problem::new(
            Code::BadWire,
            place,
            format!("{pin} is not an {side}"),
            "a wire goes from an output to an input",
        ),
        None => {
            let known = shape.ports.iter().filter(|port| fits(port.role)).map(|port| &*port.name);
            // Only being part of a pure function changes a node's role, and that takes its control pins away.
            let is_pure = shape.role != shape.decl.role && matches!(&*pin.port, FLOW_IN | FLOW_OUT);
            let advice = if is_pure {
                Some("a pure function has no control wires, so remove this one".to_owned())
            } else {
                suggest(&pin.port, known)
            };
            let advice = advice.unwrap_or("remove the wire".to_owned());
            Problem::new(
                Code::UnknownPort,
                place,
                format!("{} has no {side} called {:?}", shape.title, pin.port),
                advice,
            )
        }
    };
    checked.problems.push(problem);
    None
}

fn join(checked: &mut Checked, index: usize, wire: &Wire, from: Pin, to: Pin) {
    let output = checked.port(from);
    let input = checked.port(to);
    if !output.ty.fits(&input.ty) {
        let wants = if input.accepts(&output.ty) { input.ty.to_string() } else { input.wants() };
        let message = format!("{} gives {}, but {} takes {wants}", wire.from, output.ty, wire.to);
        let advice = conversion(&output.ty, &input.ty);
        checked.report(Code::WrongType, place(index, &wire.to), message, advice);
        return;
    }
    // A link is kept at the end that takes one wire only.
    let is_flow = input.ty == Type::Flow;
    let (single, far) = if is_flow { (from, to) } else { (to, from) };
    if checked.link(single).is_some() {
        let end = wire.sole_end();
        let advice = if is_flow {
            "a control output takes one wire: use a Sequence to do several things"
        } else {
            "a data input takes one wire: remove the others"
        };
        checked.report(
            Code::TooManyWires,
            place(index, end),
            format!("{end} has more than one wire"),
            advice,
        );
    } else {
        checked.links[single.node][single.port] = Some(far);
    }
}

/// How to get from one type to another, if there is a node for it.
fn conversion(from: &Type, to: &Type) -> String {
    match (from, to) {
        (Type::Flow, _) | (_, Type::Flow) => "wire control to control, and values to values".to_owned(),
        (Type::Float, Type::Int) => "put a Round node between them".to_owned(),
        (Type::Int | Type::Float, Type::Bool) => "put a Compare node between them".to_owned(),
        (Type::List(_), Type::Int) => "put a Count node between them".to_owned(),
        (Type::List(item), _) if item.fits(to) => "put a Foreach or an Item At node between them".to_owned(),
        (_, Type::List(item)) if from.fits(item) => "put a Make List node between them".to_owned(),
        (_, Type::Text) => "put a Join Text node between them".to_owned(),
        _ => format!("wire an output that gives {to}"),
    }
}
