use std::collections::BTreeMap;

use super::shape::*;
use super::{fit, variables};
use crate::compile::{EntryId, Extent, GraphId, Op, Origin, Pc, Program, SlotKey};
use crate::eval::Context;
use crate::value::{Type, Value, Word, stored};
use crate::wave::{
    At, DelayedTrigger, Engine, FrameKind, Job, JoinId, Offered, Path, State, entry_of, is_essential,
};
use crate::world::World;

impl<W: World> Engine<W> {
    /// Everything but the world, which the game saves beside it. Works at any step.
    pub fn snapshot(&self) -> Snapshot<W::Task> {
        let program = &*self.program;
        let state = &self.state;
        let mut saver = Saver {
            program,
            state,
            graphs: Vec::new(),
            roots: BTreeMap::new(),
            joins: vec![0; state.joins.all.len()],
        };
        let wave = if state.in_wave { Some(saver.wave()) } else { None };
        let delayed = state.delayed.iter().map(|item| SavedDelayed {
            trigger: saver.trigger(&item.trigger),
            node: saver.root(program.origin(item.node), Extent::Body),
            turns: item.turns,
            view: saver.view(&item.view, &[]),
        });
        let delayed = delayed.collect();
        let parked = state
            .globals
            .parked
            .iter()
            .map(|it| (it.ticket, saver.node(it.node), saver.view(&it.view, &[])))
            .collect();
        let memory = &state.globals.memory;
        let variables = memory.all().map(|(entity, variable, word)| {
            let code = &program.variables[variable.0 as usize];
            (entity, code.name.clone(), saver.value(memory.heap(), word, &code.ty))
        });
        // Last, since saving a view adds its graph to the list.
        let graphs = saver.graphs.iter().map(|&graph| saver.graph(graph));
        let mut declared = BTreeMap::new();
        for (holder, ..) in memory.all() {
            let name = |variable: crate::VariableId| program.variables[variable.0 as usize].name.clone();
            declared.entry(holder).or_insert_with(|| {
                variables::declared(program, self.world(), holder).into_iter().map(name).collect()
            });
        }
        Snapshot {
            graphs: graphs.collect(),
            wave,
            delayed,
            parked,
            delayed_count: state.delayed_count,
            secret_counts: state.secret_counts.iter().copied().collect(),
            variables: variables.collect(),
            held_gates: state.held.clone(),
            declared,
            edition: program.edition,
            faults: state.faults,
            presenter: state.presenter,
            over: state.over,
        }
    }
}

struct Saver<'a, W: World> {
    program: &'a Program<W>,
    state: &'a State<W>,
    graphs: Vec<GraphId>,
    /// The nodes at which work stands.
    roots: BTreeMap<Origin, Extent>,
    /// The saved number of each join.
    joins: Vec<u32>,
}

impl<W: World> Saver<'_, W> {
    fn wave(&mut self) -> SavedWave<W::Task> {
        let state = self.state;
        // Joins are numbered afresh in the order of their frames, so that equal waves give equal saves.
        for (number, JoinId(join)) in
            (0..).zip(state.paths().flat_map(|path| &path.frames).filter_map(|frame| frame.join))
        {
            self.joins[join as usize] = number;
        }
        SavedWave {
            paths: state.paths().map(|path| self.path(path)).collect(),
            running: state.just_paused.len(),
            queue: state.queue.iter().map(|job| self.job(job)).collect(),
            offered: state
                .offered
                .iter()
                .map(|&Offered { ticket, host, entry }| {
                    (ticket, host, self.loose(self.program.entry(entry).origin))
                })
                .collect(),
            steps_left: state.limiter.left(),
            work: state.buffers.scratch.wave_work(),
            faulted: state.limiter.faulted,
            noted: state.limiter.noted.iter().map(|&(origin, count)| (self.loose(origin), count)).collect(),
            blamed: state.limiter.blamed.map(|origin| self.loose(origin)),
            epoch: state.epoch,
            credit: state.credit,
        }
    }

    /// Walks from the top down, since each frame's share of the path's lists ends where the next one's begins.
    fn path(&mut self, path: &Path<W::Task>) -> SavedPath<W::Task> {
        let mut words = &path.words[..];
        let mut items = &path.items[..];
        let mut pending = &path.pending[..];
        let mut view_from = |saver: &mut Self, top: u32| {
            let view = words.split_off(top as usize..).filter(|view| !view.is_empty())?;
            Some(saver.view(view, path.stamps.get(top as usize..).unwrap_or_default()))
        };
        let mut frames = Vec::new();
        for frame in path.frames.iter().rev() {
            let is = match frame.kind {
                FrameKind::Sequence { node, next, .. } => SavedKind::Sequence { node: self.node(node), next },
                FrameKind::Loop { node, next, count } => {
                    SavedKind::Loop { node: self.node(node), next, count }
                }
                FrameKind::While { node } => SavedKind::While { node: self.node(node) },
                FrameKind::Foreach { node, next, start, .. } => {
                    let own = items.split_off(start as usize..).unwrap_or_default();
                    let items =
                        Value::of_sequence(own, &self.program.collection_type(node), self.program.names());
                    SavedKind::Foreach { node: self.node(node), next, items }
                }
                FrameKind::Call { node, top, .. } => match view_from(self, top) {
                    Some(view) => SavedKind::Call { node: self.node(node), view },
                    None => continue,
                },
                FrameKind::Jobs { then, top, floor, .. } => {
                    let jobs = pending
                        .split_off(floor as usize..)
                        .unwrap_or_default()
                        .iter()
                        .map(|job| self.job(job))
                        .collect();
                    SavedKind::Jobs { then: self.at(then.into()), jobs, view: view_from(self, top) }
                }
            };
            let waiting = frame.join.map(|JoinId(join)| {
                let writes = &self.state.joins.all[join as usize].writes;
                if writes.words.is_empty() {
                    Vec::new()
                } else {
                    vec![self.view(&writes.words, &writes.stamps)]
                }
            });
            frames.push(SavedFrame { is, waiting, stop: frame.stop });
        }
        frames.reverse();
        let inside = path.join.map(|JoinId(join)| self.joins[join as usize]);
        SavedPath { at: self.at(path.at), view: view_from(self, 0), inside, epoch: path.epoch, frames }
    }

    fn at(&mut self, at: At) -> SavedAt {
        match at {
            At::Node(node) => SavedAt::Node(self.node(node)),
            At::Again(node) => SavedAt::Again(self.node(node)),
            At::Retest => SavedAt::Retest,
            At::Return => SavedAt::Return,
            At::Timer { node, left } => SavedAt::Timer(self.node(node), left),
            At::Gate { node, left } => SavedAt::Gate(self.node(node), left),
            At::Choice { node, open } => SavedAt::Choice { node: self.node(node), open },
        }
    }

    fn job(&mut self, job: &Job<W::Task>) -> SavedJob<W::Task> {
        match *job {
            Job::Run { entry, context } => SavedJob::Run(self.start(entry, &context, Extent::Onward)),
            Job::Task(task) => SavedJob::Task(task),
            Job::Parked(ticket) => SavedJob::Parked(ticket),
            Job::AfterPauses => SavedJob::AfterPauses,
            Job::Settle => SavedJob::Settle,
            Job::Finish => SavedJob::Finish,
            Job::Due(phase) => SavedJob::Due(phase_name::<W>(phase)),
            Job::Fired { trigger, dropped } => SavedJob::Fired { trigger: self.trigger(&trigger), dropped },
        }
    }

    fn start(&mut self, entry: EntryId, context: &Context, extent: Extent) -> SavedStart {
        let entry = self.program.entry(entry);
        let graph = self.graphs.iter().position(|&graph| graph == entry.origin.graph).unwrap_or_else(|| {
            self.graphs.push(entry.origin.graph);
            self.graphs.len() - 1
        });
        let args = (0..).zip(context.args).filter(|&(_, word)| word != 0);
        let names = self.program.names();
        let args = args.map(|(index, word)| (index, Value::of_scalar(word, entry.arg_type(index), names)));
        SavedStart {
            graph,
            entry: self.root(entry.origin, extent),
            about: (context.host, context.source, context.target, context.card),
            args: args.collect(),
        }
    }

    fn view(&mut self, words: &[Word], stamps: &[u64]) -> SavedView {
        let entry = entry_of(words[0]);
        let graph = self.program.graph(self.program.entry(entry).origin.graph);
        // An unread result is there only if the host was watching, which must make no difference to a save.
        let kept = graph.slots.iter().filter(|(key, _)| !graph.unread.contains(key));
        let values = kept.filter_map(|(key, (slot, ty))| {
            let word = words[slot.index as usize];
            let stamp = stamps.get(slot.index as usize).copied().unwrap_or(0);
            let is_default = if ty.is_sequence() { stored::read(words, word).is_empty() } else { word == 0 };
            // A variable is saved even at 0, since its starting value may be something else.
            let starts_as_default = matches!(key, SlotKey::Result(..) | SlotKey::Progress(..));
            (!(is_default && starts_as_default && stamp == 0))
                .then(|| (key.clone(), self.value(words, word, ty), stamp))
        });
        let values = values.collect();
        SavedView {
            start: self.start(entry, &Context::of_view(words), Extent::Results),
            essential: is_essential(words[0]),
            values,
        }
    }

    fn value(&self, heap: &[Word], word: Word, ty: &Type) -> Value {
        let names = self.program.names();
        if ty.is_sequence() {
            Value::of_sequence(stored::read(heap, word), ty, names)
        } else {
            Value::of_scalar(word, ty, names)
        }
    }

    fn trigger(&self, trigger: &DelayedTrigger) -> SavedTrigger {
        let DelayedTrigger { id, host, is_secret, source, target, card, card_definition, phase } = *trigger;
        let definition = card_definition.and_then(|graph| self.program.graphs.get(graph.index()));
        let card_definition = definition.map(|graph| (graph.kind.to_string(), graph.id.clone()));
        SavedTrigger {
            id,
            host,
            is_secret,
            source,
            target,
            card,
            card_definition,
            phase: phase_name::<W>(phase),
        }
    }

    fn node(&mut self, node: Pc) -> String {
        self.root(self.program.origin(node), Extent::Onward)
    }

    /// The id of a node at which work stands.
    fn root(&mut self, origin: Origin, extent: Extent) -> String {
        let widest = self.roots.entry(origin).or_insert(extent);
        *widest = extent.max(*widest);
        self.program.node_id(origin).to_owned()
    }

    fn graph(&self, id: GraphId) -> SavedGraph {
        let graph = self.program.graph(id);
        let own = self.roots.range(Origin { graph: id, node: 0 }..=Origin { graph: id, node: u32::MAX });
        let roots = Vec::from_iter(own.map(|(origin, &extent)| (origin.node, extent)));
        SavedGraph {
            kind: graph.kind.to_string(),
            id: graph.id.clone(),
            fingerprint: format!("{:016x}", graph.outline.fingerprint),
            reach: Some(fit::reach_of(graph, &roots)),
        }
    }

    fn loose(&self, origin: Origin) -> LooseNode {
        let name = self.program.node_name(origin);
        (name.kind, name.definition, name.node)
    }
}

fn phase_name<W: World>(phase: usize) -> String {
    W::PHASES.get(phase).copied().unwrap_or_default().to_owned()
}

impl<W: World> Program<W> {
    /// The type of the list that a Foreach walks.
    pub(super) fn collection_type(&self, node: Pc) -> Type {
        let Op::Foreach { element, .. } = self.op(node) else { return Type::Int.list() };
        let mut slots = self.graph(self.origin(node).graph).slots.values();
        slots.find(|(slot, _)| slot == element).map_or(Type::Int, |(_, ty)| ty.clone()).list()
    }
}
