//! Compiles a small pure function again inside its caller, where its constants fold and no view is opened.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::graph::{GraphDraft, compile_node};
use super::{Build, GraphId};
use crate::catalog::{Catalog, Control, PortRole, UndeclaredPort};
use crate::check::{Checked, FUNCTION, Pin, Schema, Scope, Source};
use crate::eval::Expr;

use crate::value::Word;
use crate::world::World;

/// The value nodes that inlining may add to one input. It bounds compile time, recursion included, and the native stack.
const MOST_INLINED: u64 = 128;

/// What every graph of a program is compiled against.
pub(super) struct Compilation<'a, W: World> {
    pub(super) catalog: &'a Catalog<W>,
    /// By their places in the schema. `None` for those that are always called.
    bodies: Vec<Option<Body<'a>>>,
    /// Behind a lock because a [`Build`] looks ports up through `&self`, and is `Sync`.
    undeclared: Mutex<BTreeSet<UndeclaredPort>>,
}

/// A function that can be inlined.
struct Body<'a> {
    graph: GraphId,
    source: &'a Source<'a>,
    checked: &'a Checked,
    /// Its Return node.
    end: usize,
    /// For each input, the most times that one output reads it.
    reads: Vec<u64>,
}

impl<'a, W: World> Compilation<'a, W> {
    pub(super) fn new(
        catalog: &'a Catalog<W>,
        schema: &Schema,
        sources: &'a [(Source<'a>, Checked)],
    ) -> Self {
        let mut bodies = Vec::from_iter(schema.functions().map(|_| None));
        for (index, (source, checked)) in sources.iter().enumerate().filter(|(_, it)| it.0.kind == FUNCTION) {
            if let Some((place, _, signature)) = schema.functions.get_full(source.id).filter(|it| it.2.pure) {
                bodies[place] = Body::new(GraphId::new(index), source, checked, signature.inputs.len());
            }
        }
        Self { catalog, bodies, undeclared: Mutex::default() }
    }

    pub(super) fn note_undeclared(&self, port: UndeclaredPort) {
        self.undeclared.lock().unwrap_or_else(PoisonError::into_inner).insert(port);
    }

    /// The ports that nodes have asked for in vain.
    pub(super) fn into_undeclared_ports(self) -> BTreeSet<UndeclaredPort> {
        self.undeclared.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Body<'a> {
    /// One that handles lists or texts gains next to nothing, and must be named if it meets their limits.
    fn new(graph: GraphId, source: &'a Source<'a>, checked: &'a Checked, inputs: usize) -> Option<Self> {
        let nodes = &source.graph.nodes;
        let end = (0..nodes.len()).find(|&node| checked.control(node) == Control::Returns)?;
        let mut ports = (0..nodes.len()).flat_map(|node| checked.ports(node));
        if nodes.len() as u64 > MOST_INLINED
            || checked.effort[end].cost > MOST_INLINED
            || ports.any(|port| port.role != PortRole::Setting && port.ty.is_sequence())
        {
            return None;
        }
        let mut body = Self { graph, source, checked, end, reads: Vec::new() };
        let most_reads =
            |input| checked.computed_inputs(end).map(|(from, _)| body.reads_through(from, input)).max();
        body.reads = (0..inputs).map(|input| most_reads(input).unwrap_or(0)).collect();
        Some(body)
    }

    /// The function's input that this pin gives, if it is one of a Function Start.
    fn input_at(&self, pin: Pin) -> Option<usize> {
        let before =
            self.checked.ports(pin.node)[..pin.port].iter().filter(|port| port.role == PortRole::Output);
        self.checked.shape(pin.node)?.meaning.starts_function.then(|| before.count())
    }

    fn reads_through(&self, pin: Pin, input: usize) -> u64 {
        let upstream = self
            .checked
            .computed_inputs(pin.node)
            .map(|(from, reads)| reads * self.reads_through(from, input));
        u64::from(self.input_at(pin) == Some(input)) + upstream.sum::<u64>()
    }

    /// Whether the Return node needs each node.
    fn needed(&self) -> Vec<bool> {
        let mut needed = vec![false; self.source.graph.nodes.len()];
        let mut open = vec![self.end];
        while let Some(node) = open.pop() {
            needed[node] = true;
            open.extend(self.checked.computed_inputs(node).map(|(from, _)| from.node));
        }
        needed
    }
}

impl<W: World> Build<'_, W> {
    /// The outputs of a pure function for these inputs, or `None` if it must be called.
    pub(crate) fn inline(&mut self, function: usize, inputs: &[Expr<W>]) -> Option<Vec<Expr<W>>> {
        let compilation = self.compilation;
        let body = self.compilation.bodies.get(function)?.as_ref()?;
        let cost = body.checked.effort[body.end].cost;
        // A chain through pure functions has a limit on its depth, which inlining in each of them would eat into.
        let is_in_called_body =
            self.draft.inlining.is_none() && self.scope.signature().is_some_and(|own| own.pure);
        let room =
            self.draft.inlining.unwrap_or(MOST_INLINED.saturating_sub(self.draft.inlined[self.node].cost));
        // An inlined input is computed each time that it is read, where a call computes it once.
        let repeats_work = inputs
            .iter()
            .zip(&body.reads)
            .any(|(input, &reads)| reads > 1 && matches!(input, Expr::Computed(_)));
        if is_in_called_body || repeats_work || cost > room {
            return None;
        }
        let scope = Scope { source: body.source, ..*self.scope };
        let mut draft = GraphDraft::new(body.graph, body.checked, body.source.graph.nodes.len());
        draft.inlining = Some(room - cost);
        let needed = body.needed();
        for &node in body.checked.value_order.iter().filter(|&&node| needed[node]) {
            compile_node(&mut Build {
                compilation,
                scope: &scope,
                checked: body.checked,
                program: self.program,
                draft: &mut draft,
                node,
            });
            // The caller's expressions stand in for the outputs of Function Start.
            for (port, output) in draft.outputs[node].iter_mut().enumerate() {
                if let Some(input) = body.input_at(Pin { node, port }) {
                    *output = inputs.get(input).cloned();
                }
            }
        }
        // Inlined nodes count towards the limits as the caller's own.
        draft.inherit_inlined(body.checked, body.end);
        let own = &mut self.draft.inlined[self.node];
        *own = *own + body.checked.effort[body.end] + draft.inlined[body.end];
        self.draft.inlining = self.draft.inlining.and(draft.inlining);
        let mut end = Build {
            compilation,
            scope: &scope,
            checked: body.checked,
            program: self.program,
            draft: &mut draft,
            node: body.end,
        };
        let outputs = body.checked.ports(body.end).iter().filter(|port| port.role == PortRole::Input);
        Some(outputs.map(|port| end.uncharged_input::<Word>(&port.name).expr).collect())
    }
}
