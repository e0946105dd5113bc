//! Where a graph can hold the outcome of a roll, of an answer or of a look at hidden cards, that a player has not been shown.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Build, Channel, EntryId, Exit, GraphId, KnownTo, Op, Pc, Program, Slot, SlotKey, Touches, VariableId,
};
use crate::Lifetime;
use crate::eval::Input;
use crate::value::{Entity, List, Word};
use crate::world::World;

/// Each question that is followed by itself costs a pass over its run, so any beyond these count as rolls.
const MOST_ANSWERS: usize = 64;
/// How far from a roll to look for the variables that it is sure to write.
const SURE_DEPTH: usize = 32;

/// Something that a player may not know, with all that may depend on it.
pub(crate) struct Secret {
    pub(crate) entry: EntryId,
    pub(crate) source: Source,
    /// Its node, or the Sequence or loop that this stands in.
    pub(crate) start: Pc,
    /// That node and those that can run after it, each with the number of Choices on the way there.
    pub(crate) after: BTreeMap<Pc, usize>,
    /// What those nodes write in the run's own view.
    pub(crate) slots: Vec<(Pc, Slot)>,
    pub(crate) variables: Vec<VariableId>,
    /// Those of them that are written whichever way the run goes.
    pub(crate) sure_variables: BTreeSet<VariableId>,
    /// The events that they pass values on with, by channel and topic.
    pub(crate) tells: Vec<(Channel, Word)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Roll,
    /// A secret only from the side that did not make this Choice.
    Answer(Pc),
    /// A node that keeps, or goes by, something that it reads off hidden cards. Or the whole run, if one sets it off.
    Look(KnownTo),
    /// The whole run, if it reads a variable, is given an input or hears an event that is secret.
    Hearsay,
}

/// An action that asks a question, and shows the answer to nobody else.
pub(crate) struct Asker<W: World> {
    pub(crate) chooser: Input<W, Entity>,
    /// `None` if the answer only decides which exit it takes.
    pub(crate) picking: Option<Picking<W>>,
}

/// How a Step picks. It takes its first exit only if it has picked something, and then its second.
pub(crate) struct Picking<W: World> {
    pub(crate) options: Input<W, List>,
    pub(crate) count: Input<W, i64>,
    pub(crate) can_skip: bool,
    pub(crate) picked: Slot,
}

impl<W: World> Build<'_, W> {
    pub(crate) fn mark_asker(&mut self, asker: Asker<W>) {
        if let Some(node) = self.pc() {
            self.program.askers.insert(node, asker);
        }
    }
}

impl<W: World> Program<W> {
    /// Who answers at a node, if the others are not shown the answer.
    pub(crate) fn chooser_at(&self, node: Pc) -> Option<&Input<W, Entity>> {
        match self.op(node) {
            Op::Choice(code) => Some(&code.chooser),
            _ => self.askers.get(&node).map(|asker| &asker.chooser),
        }
    }

    /// Worked out when a bot first asks.
    pub(crate) fn secrets(&self, graph: GraphId) -> &[Secret] {
        let Some(code) = self.graphs.get(graph.index()) else { return &[] };
        code.secrets.get_or_init(|| {
            let mut secrets = Vec::new();
            for entry in code.entries.clone().map(EntryId) {
                let Some(start) = self.entry(entry).start.target() else { continue };
                let whole_run = self.nodes_from(start, None);
                for source in
                    self.entry(entry).known_to.map(Source::Look).into_iter().chain([Source::Hearsay])
                {
                    secrets.push(self.secret(entry, source, start, &whole_run));
                }
                // Each may have another chooser, so the first does not stand for those after it.
                let mut questions =
                    whole_run.iter().map(|it| it.0).filter(|&it| self.chooser_at(it).is_some());
                for asking in questions.by_ref().take(MOST_ANSWERS) {
                    let answer = |node| (node == asking).then_some(Source::Answer(node));
                    secrets.extend(self.find_secrets(entry, start, answer));
                }
                let rest = BTreeSet::from_iter(questions);
                let roll = |node| {
                    (self.wiring(node).touches == Touches::Dice || rest.contains(&node))
                        .then_some(Source::Roll)
                };
                secrets.extend(self.find_secrets(entry, start, roll));
                for known_to in [KnownTo::Source, KnownTo::Nobody] {
                    let look = |node| self.keeps_look(node, known_to).then_some(Source::Look(known_to));
                    secrets.extend(self.find_secrets(entry, start, look));
                }
            }
            secrets
        })
    }

    /// An action on the world keeps nothing but its results, since the world shows what came of it.
    fn keeps_look(&self, node: Pc, known_to: KnownTo) -> bool {
        let wiring = self.wiring(node);
        let is_on_world =
            matches!(self.op(node), Op::Action | Op::Choice(_)) && wiring.touches == Touches::World;
        wiring.looks == Some(known_to)
            && (!is_on_world || wiring.is_read || !wiring.tells.is_empty() || wiring.kept_input.is_some())
    }

    /// The first of a kind on each way from an entry.
    fn find_secrets(
        &self,
        entry: EntryId,
        first: Pc,
        source_at: impl Fn(Pc) -> Option<Source>,
    ) -> Vec<Secret> {
        let mut secrets = Vec::new();
        let mut seen = BTreeSet::new();
        let mut open = vec![first];
        while let Some(start) = open.pop() {
            if !seen.insert(start) {
                continue;
            }
            // What follows a frame's first exit runs after it, though no wire says so.
            let has_frame = matches!(
                self.op(start),
                Op::Sequence { .. }
                    | Op::Loop { .. }
                    | Op::Foreach { .. }
                    | Op::While { .. }
                    | Op::Call { .. }
            ) || self.wiring(start).nests
                || self.askers.get(&start).is_some_and(|asker| asker.picking.is_some());
            if !has_frame && source_at(start).is_none() {
                open.extend(self.wiring(start).exits.iter().filter_map(|exit| exit.target()));
                continue;
            }
            let below = self.nodes_from(start, None);
            let found =
                below.iter().enumerate().find_map(|(place, &(node, _))| Some((place, source_at(node)?)));
            secrets.extend(found.map(|(place, source)| self.secret(entry, source, start, &below[place..])));
        }
        secrets
    }

    /// In the order that they would run, through the functions that they call, and no further than `last`.
    /// Each has the number of Choices on the way there. A call that can lead to any counts as one.
    pub(crate) fn nodes_from(&self, start: Pc, last: Option<Pc>) -> Vec<(Pc, usize)> {
        let mut order = Vec::new();
        let mut seen = BTreeSet::new();
        let mut asking = BTreeMap::new();
        let mut open = vec![(start, 0)];
        while let Some((node, choices)) = open.pop() {
            if !seen.insert(node) {
                continue;
            }
            order.push((node, choices));
            if Some(node) == last {
                continue;
            }
            let callee = self.callee_start(node);
            let asks = match callee {
                Some(start) => *asking.entry(start).or_insert_with(|| self.leads_to_choice(start)),
                None => matches!(self.op(node), Op::Choice(_)),
            };
            let exits = self.wiring(node).exits.iter().rev().filter_map(|exit| exit.target());
            open.extend(exits.map(|next| (next, choices + usize::from(asks))));
            open.extend(callee.map(|start| (start, choices)));
        }
        order
    }

    fn callee_start(&self, node: Pc) -> Option<Pc> {
        let Op::Call { function, .. } = self.op(node) else { return None };
        self.entry(self.functions[*function].entry?).start.target()
    }

    fn leads_to_choice(&self, start: Pc) -> bool {
        let mut seen = BTreeSet::new();
        let mut open = vec![start];
        while let Some(node) = open.pop() {
            if matches!(self.op(node), Op::Choice(_)) {
                return true;
            }
            if seen.insert(node) {
                open.extend(self.wiring(node).exits.iter().filter_map(|exit| exit.target()));
                open.extend(self.callee_start(node));
            }
        }
        false
    }

    /// Whether a node that follows a secret has results which the world does not show.
    fn has_secret_results(&self, node: Pc) -> bool {
        let wiring = self.wiring(node);
        match self.op(node) {
            Op::Call { .. } | Op::Choice(_) => true,
            _ if self.askers.contains_key(&node) => true,
            Op::Action => {
                wiring.touches == Touches::Dice || wiring.looks.is_some() || !wiring.tells.is_empty()
            }
            _ => wiring.touches == Touches::Dice,
        }
    }

    fn secret(&self, entry: EntryId, source: Source, start: Pc, after: &[(Pc, usize)]) -> Secret {
        let graph = self.origin(start).graph;
        let code = self.graph(graph);
        let mut slots = Vec::new();
        let mut variables = BTreeSet::new();
        let mut with_results = BTreeMap::new();
        // A call that begins the secret gives results that depend on it too.
        for node in after.iter().map(|it| it.0).chain([start]) {
            let origin = self.origin(node);
            let touches = self.wiring(node).touches;
            match touches {
                Touches::Variable(variable) => _ = variables.insert(variable),
                _ if origin.graph != graph => {}
                Touches::RunVariable(slot) => slots.push((node, slot)),
                _ if self.has_secret_results(node) => {
                    with_results.extend(code.nodes.get_index(origin.node as usize).map(|(id, _)| (id, node)));
                }
                _ => slots.extend(self.wiring(node).kept_input.map(|slot| (node, slot))),
            }
        }
        for (key, (slot, _)) in &code.slots {
            if let SlotKey::Result(id, _) = key {
                slots.extend(with_results.get(id).map(|&node| (node, *slot)));
            }
        }
        let variables = variables.into_iter().collect();
        let tells = after.iter().flat_map(|&(node, _)| &self.wiring(node).tells).copied().collect();
        let sure_variables = match source {
            Source::Roll => self.always_written(start, SURE_DEPTH),
            // Whether such a run has taken place, or has gone on, may be the secret.
            Source::Answer(_) | Source::Hearsay | Source::Look(_) => BTreeSet::new(),
        };
        let after = after.iter().copied().collect();
        Secret { entry, source, start, after, slots, variables, sure_variables, tells }
    }

    /// Some of the turn and battle variables that every way from a node writes, before it acts on the world.
    fn always_written(&self, node: Pc, depth: usize) -> BTreeSet<VariableId> {
        let wiring = self.wiring(node);
        let mut written = BTreeSet::new();
        // An own variable goes with its card, which may go unseen.
        if let Touches::Variable(variable) = wiring.touches
            && self.variables[variable.0 as usize].lifetime != Lifetime::Entity
        {
            written.insert(variable);
        }
        let goes_on = match wiring.touches {
            Touches::World => false,
            // A Gate has one exit, and need not take it.
            Touches::Nothing => wiring.exits.len() > 1,
            _ => true,
        };
        if depth == 0 || !goes_on || !matches!(self.op(node), Op::Action | Op::Fork) {
            return written;
        }
        // The ways share the depth, so that forks cannot multiply the work.
        let depth = (depth - 1) / wiring.exits.len().max(1);
        let of_way =
            |exit: &Exit| exit.target().map(|next| self.always_written(next, depth)).unwrap_or_default();
        written.extend(wiring.exits.iter().map(of_way).reduce(|a, b| &a & &b).unwrap_or_default());
        written
    }
}
