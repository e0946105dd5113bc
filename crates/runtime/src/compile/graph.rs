//! Compiles one graph: lays out its view, then lets each node build its own code.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::inline::Compilation;
use super::looks::Marks;
use super::{
    Build, EntryCode, EntryFilter, EntryId, Exit, Form, GraphCode, GraphId, Hearer, LoneRun, Op, Origin,
    Outline, Pc, Probe, Program, Reach, Slot, SlotKey, Trigger,
};
use crate::catalog::{NodeRole, PortRole};
use crate::check::{Checked, Effort, Pin, Scope, id_of};
use crate::eval::{Expr, HEADER, Input, field_slot};
use crate::value::stored::Stored;
use crate::value::{Type, Word};
use crate::wave::{RunId, first_word};
use crate::world::World;

/// A graph in the course of being compiled.
pub(super) struct GraphDraft<W: World> {
    pub(super) id: GraphId,
    pub(super) pcs: Vec<Option<Pc>>,
    pub(super) entries: Vec<Option<EntryId>>,
    /// How to read each output, by node and port.
    pub(super) outputs: Vec<Vec<Option<Expr<W>>>>,
    /// The same for the first item of a list, where that needs no list.
    pub(super) first_items: BTreeMap<(usize, usize), Expr<W>>,
    /// The same for the only item of a list. It is none if there are more or fewer.
    pub(super) only_items: BTreeMap<Pin, Expr<W>>,
    /// The outputs that list hidden cards.
    pub(super) secret_outputs: BTreeMap<Pin, super::KnownTo>,
    /// By node: see [`EntryCode::known_to`].
    pub(super) secret_entries: BTreeMap<usize, super::KnownTo>,
    /// By node: see [`Wiring::kept_input`](super::Wiring::kept_input).
    pub(super) kept_inputs: BTreeMap<usize, Slot>,
    /// By node: see [`Wiring::tells`](super::Wiring::tells).
    pub(super) tells: BTreeMap<usize, Vec<(super::Channel, Word)>>,
    pub(super) slots: BTreeMap<SlotKey, (Slot, Type)>,
    /// The outputs that a wire reads.
    pub(super) wired: BTreeSet<Pin>,
    pub(super) unread: BTreeSet<SlotKey>,
    starts: Vec<(Slot, Stored)>,
    pub(super) assignments: BTreeMap<Pc, super::Assignment<W>>,
    /// See [`Wiring::fused_input`](super::Wiring::fused_input).
    pub(super) fused_inputs: BTreeMap<Pc, u32>,
    /// What inlined functions add to the effort of each node.
    pub(super) inlined: Vec<Effort>,
    /// While this graph is being inlined: how much more may be.
    pub(super) inlining: Option<u64>,
}

impl<W: World> GraphDraft<W> {
    pub(super) fn new(id: GraphId, checked: &Checked, nodes: usize) -> Self {
        Self {
            id,
            pcs: vec![None; nodes],
            entries: vec![None; nodes],
            outputs: (0..nodes).map(|node| vec![None; checked.ports(node).len()]).collect(),
            first_items: BTreeMap::new(),
            only_items: BTreeMap::new(),
            secret_outputs: BTreeMap::new(),
            secret_entries: BTreeMap::new(),
            kept_inputs: BTreeMap::new(),
            tells: BTreeMap::new(),
            slots: BTreeMap::new(),
            wired: (0..nodes).flat_map(|node| checked.wired(node)).map(|(_, pin)| pin).collect(),
            unread: BTreeSet::new(),
            starts: Vec::new(),
            assignments: BTreeMap::new(),
            fused_inputs: BTreeMap::new(),
            inlined: vec![Effort::default(); nodes],
            inlining: None,
        }
    }

    pub(super) fn inherit_inlined(&mut self, checked: &Checked, node: usize) {
        self.inlined[node] = checked.computed_inputs(node).fold(Effort::default(), |all, (from, reads)| {
            let Effort { depth, cost } = self.inlined[from.node];
            Effort { depth: all.depth.max(depth), cost: all.cost + reads * cost }
        });
    }

    /// Finds or makes the slot for `key`.
    pub(super) fn slot(&mut self, key: SlotKey, ty: &Type) -> Slot {
        let next = Slot { index: (HEADER + self.slots.len()) as u32, form: Form::of(ty) };
        self.slots.entry(key).or_insert_with(|| (next, ty.clone())).0
    }
}

pub(super) fn compile<W: World>(
    compilation: &Compilation<'_, W>,
    scope: &Scope<'_>,
    checked: &Checked,
    program: &mut Program<W>,
) -> Marks {
    let source = scope.source;
    let graph = source.graph;
    for port in &checked.undeclared {
        compilation.note_undeclared(port.clone());
    }
    let first_entry = program.entries.len() as u32;
    let mut draft = number_nodes(graph.nodes.len(), checked, program);
    let returned = scope.signature().into_iter().flat_map(|signature| &signature.outputs);
    let variables =
        graph.variables.iter().map(|(name, variable)| (SlotKey::Variable(name.clone()), variable));
    for (key, variable) in
        variables.chain(returned.map(|(name, output)| (SlotKey::Returned(name.clone()), output)))
    {
        let slot = draft.slot(key, &variable.ty());
        draft.starts.push((slot, program.constants.start_of(variable)));
    }
    expose_stored_outputs(scope, checked, &mut draft);

    // Value nodes go first and in order, so that each finds the code of its inputs ready.
    let users = (0..graph.nodes.len()).filter(|&node| checked.role(node) != Some(NodeRole::Value));
    let mut wirings = BTreeMap::new();
    for node in checked.value_order.iter().copied().chain(users) {
        let mut build = Build { compilation, scope, checked, program, draft: &mut draft, node };
        compile_node(&mut build);
        build.finish();
        if let Some(pc) = build.pc() {
            wirings.insert(pc, build.wiring());
        }
    }
    program.wirings.extend(wirings.into_values());

    program.fuse_loops(&draft);

    let own_starts = source.own_variables.into_iter().flatten().filter_map(|(name, variable)| {
        Some((scope.schema.find_variable(name)?.0, program.constants.start_of(variable)))
    });
    let entries = first_entry..program.entries.len() as u32;
    let template = template(&draft);
    let code = GraphCode {
        own_starts: own_starts.collect(),
        kind: source.kind.clone(),
        id: source.id.to_owned(),
        former_ids: source.former_ids.to_vec(),
        former_names: source.former_names.cloned().unwrap_or_default(),
        retired: source.retired.map(|(id, until)| (id.to_owned(), until)),
        outline: Outline::of(scope, checked),
        nodes: graph.nodes.keys().cloned().zip(draft.pcs.iter().copied()).collect(),
        hearers: hearers(program, entries.clone()),
        lone_runs: lone_runs(program, entries.clone()),
        entry_filters: entry_filters(program, entries.clone()),
        entries,
        value_depth: checked
            .effort
            .iter()
            .zip(&draft.inlined)
            .map(|(own, more)| own.depth + more.depth)
            .max()
            .unwrap_or(0),
        starts_blank: template.iter().all(|&word| word == 0),
        template,
        entity_slots: entity_slots(&draft),
        probes: probes(checked, draft.outputs),
        slots: draft.slots,
        unread: draft.unread,
        reads: super::wiring::variables_read(scope, checked),
        secrets: Default::default(),
    };
    program.graphs.push(code);
    Marks {
        pcs: draft.pcs,
        entries: draft.entries,
        secret_entries: draft.secret_entries,
        secret_outputs: draft.secret_outputs,
    }
}

pub(super) fn compile_node<W: World>(build: &mut Build<'_, W>) {
    build.draft.inherit_inlined(build.checked, build.node);
    if let Some(kind) = build.compilation.catalog.kind(&build.scope.source.graph.nodes[build.node].kind) {
        (kind.compile)(build);
    }
}

fn entry_filters<W: World>(program: &Program<W>, entries: Range<u32>) -> Vec<EntryFilter> {
    let filter = |entry| {
        let Trigger { channel, topic, ref when, .. } = program.entry(entry).trigger;
        EntryFilter { entry, channel, topic, is_unconditional: when.as_constant() == Some(true) }
    };
    entries.map(EntryId).map(filter).collect()
}

fn hearers<W: World>(program: &Program<W>, entries: Range<u32>) -> Vec<Hearer> {
    let hearer = |entry| {
        let Trigger { channel, reach, topic, essential, .. } = program.entry(entry).trigger;
        (reach != Reach::Called).then_some(Hearer { entry, channel, reach, topic, essential })
    };
    entries.map(EntryId).filter_map(hearer).collect()
}

fn lone_runs<W: World>(program: &Program<W>, entries: Range<u32>) -> Vec<LoneRun> {
    let all = entries.map(|entry| (EntryId(entry), program.entry(EntryId(entry))));
    let mut on_channel = BTreeMap::<_, usize>::new();
    let mut on_topic = BTreeMap::<_, usize>::new();
    for (_, EntryCode { trigger, .. }) in all.clone() {
        *on_channel.entry(trigger.channel.0).or_default() += 1;
        *on_topic.entry((trigger.channel.0, trigger.topic)).or_default() += 1;
    }
    let runs = all.filter_map(|(entry, EntryCode { trigger, start, .. })| {
        let Trigger { channel, topic, essential, .. } = *trigger;
        let has_own_topic = on_topic[&(channel.0, topic)] == 1 && !on_topic.contains_key(&(channel.0, None));
        let is_alone = on_channel[&channel.0] == 1 || has_own_topic;
        let start = start.target().filter(|_| is_alone && trigger.when.as_constant() == Some(true))?;
        Some(LoneRun { channel, topic, start, first_word: first_word(entry, essential, RunId::default()) })
    });
    runs.collect()
}

/// Gives control nodes and entries their places first, so that wires can point forwards.
fn number_nodes<W: World>(count: usize, checked: &Checked, program: &mut Program<W>) -> GraphDraft<W> {
    let id = GraphId::new(program.graphs.len());
    let mut next_entry = program.entries.len() as u32..;
    let mut draft = GraphDraft::new(id, checked, count);
    for node in 0..count {
        match checked.role(node) {
            Some(NodeRole::Control) => add_op(program, &mut draft, node),
            Some(NodeRole::Entry | NodeRole::Answer) => draft.entries[node] = next_entry.next().map(EntryId),
            _ => {}
        }
    }
    draft
}

/// The op ends its path, until the node gives its own behaviour.
pub(super) fn add_op<W: World>(program: &mut Program<W>, draft: &mut GraphDraft<W>, node: usize) {
    draft.pcs[node] = Some(Pc(program.ops.len() as u32));
    program.ops.push(Op::Action);
    program.steps.push(Box::new(|_, _| Exit::STOP));
    program.questions.push(None);
    program.origins.push(Origin { graph: draft.id, node: node as u32 });
}

/// Outputs that are read rather than computed: results, context and list items.
fn expose_stored_outputs<W: World>(scope: &Scope<'_>, checked: &Checked, draft: &mut GraphDraft<W>) {
    let is_only_entry = draft.entries.iter().flatten().count() == 1;
    for node in 0..draft.pcs.len() {
        for (index, port) in checked.ports(node).iter().enumerate() {
            draft.outputs[node][index] = match (port.role, draft.entries[node]) {
                (PortRole::Output, _) if checked.role(node) != Some(NodeRole::Value) => {
                    let key =
                        SlotKey::Result(id_of(scope.source.graph, node).to_owned(), port.name.to_string());
                    Some(Expr::of_slot(draft.slot(key, &port.ty)))
                }
                // With several entries, an output must first check that its own entry began the run.
                (PortRole::Context(field), Some(entry)) => Some(if is_only_entry {
                    Expr::Slot(field_slot(field))
                } else {
                    Expr::of_context(entry.0, field_slot(field))
                }),
                (PortRole::Item, _) => {
                    Some(Input::<W, Word>::computed(move |eval| eval.current_item(node)).expr)
                }
                _ => None,
            };
        }
    }
}

fn template<W: World>(draft: &GraphDraft<W>) -> Vec<Word> {
    let mut view = vec![0; HEADER + draft.slots.len()];
    for (slot, start) in &draft.starts {
        start.write_to(&mut view, 0, slot.index as usize);
    }
    view
}

fn entity_slots<W: World>(draft: &GraphDraft<W>) -> Vec<Slot> {
    let read = draft.slots.iter().filter(|(key, _)| !draft.unread.contains(key));
    read.filter(|(_, (_, ty))| matches!(ty.item(), Type::Entity(_))).map(|(_, (slot, _))| *slot).collect()
}

fn probes<W: World>(checked: &Checked, outputs: Vec<Vec<Option<Expr<W>>>>) -> Vec<Probe<W>> {
    let mut probes = Vec::new();
    for (node, exprs) in outputs.into_iter().enumerate() {
        for (port, expr) in exprs.into_iter().enumerate() {
            let port = checked.port(Pin { node, port });
            if let Some(expr) = expr.filter(|_| port.role != PortRole::Item) {
                probes.push(Probe {
                    node: node as u32,
                    port: port.name.to_string(),
                    ty: port.ty.clone(),
                    expr,
                });
            }
        }
    }
    probes
}
