//! Makes a copy of an engine forget what a player has not been shown, for a bot to look ahead on.
//!
//! A roll that a graph still holds is made again by a *rehearsal*: a walk along the graph from the roll, in which
//! only the nodes that roll, branch and write variables run.

mod loops;
mod places;
mod walk;

use std::collections::{BTreeMap, BTreeSet};

use super::replacing::{drop_jobs, is_kept_from};
use super::{Engine, FrameKind, Path, Then, Wave, entry_of, first_word};
use crate::compile::{Channel, EntryId, Form, GraphId, Op, Pc, Secret, SecretSource, Slot, VariableId};
use crate::eval::{Context, field_slot};
use crate::value::{AsWord, Entity, Type, Word, stored};
use crate::world::World;
use crate::{Dice, RunId};
use places::{Place, Route};
use walk::{Goal, Looks, Nearness};

/// Walks that may be tried for one that arrives at the Choice that is open.
const MOST_WALKS: usize = 48;

/// By this a secret is passed on to an action that waits for others to react, and to their runs.
pub const WAITING_ACTION: Channel = Channel(u16::MAX - 2);

/// By this a secret is passed on to a parked run, which it may have set off. The topic is the run's ticket.
pub const PARKED_RUN: Channel = Channel(u16::MAX - 3);

/// Stands for every topic of a channel.
pub const ANY_TOPIC: Word = Word::MIN;

/// What one player knows.
pub trait Viewpoint<W: World> {
    /// Whether the player is shown a variable that this host's graph writes.
    fn is_shown(&self, world: &W, variable: VariableId, host: Entity) -> bool;
    /// Whether the player answers the Choices that this entity is asked.
    fn answers_for(&self, world: &W, chooser: Entity) -> bool;
}

/// A way by which a graph may have passed a secret on.
pub struct Told {
    /// As the node marked it.
    pub channel: Channel,
    /// Likewise.
    pub topic: Word,
    /// Of the graph's runs.
    pub source: Entity,
}

struct Rehearsal<'a, 'w, W: World> {
    wave: Wave<'w, W>,
    viewpoint: &'a dyn Viewpoint<W>,
    dice: &'a mut Dice,
    forgotten: BTreeSet<VariableId>,
    told: Vec<Told>,
    /// From the first node to the second, as far as walks have asked.
    nearness: BTreeMap<(Pc, Pc), Option<Nearness>>,
    /// Whether the view at hand is of a function whose caller holds a secret.
    has_secret_inputs: bool,
}

/// What came of rehearsing one view.
struct Rehearsed<'a> {
    secrets: Vec<&'a Secret>,
    /// Another question that looks like the open one, if a walk came to that instead.
    elsewhere: Option<Place>,
    /// For a delayed body: the Delayed Trigger that it is now taken to come from.
    delay: Option<Pc>,
}

impl<W: World> Engine<W> {
    /// Rolls again all that the graphs hold of chance and of the other side's answers. `hosts` are the graphs that
    /// may have run, each with its context. The world's dice must have been reseeded. Gives the ways by which a
    /// secret may have been passed on, which begin with `told`.
    pub(crate) fn roll_again(
        &mut self,
        hosts: &[(GraphId, Context)],
        told: Vec<Told>,
        viewpoint: &dyn Viewpoint<W>,
        dice: &mut Dice,
    ) -> Vec<Told> {
        let looks = self.choice().as_ref().map(Looks::of);
        let work_done = self.state.buffers.scratch.wave_work();
        // Walks take place on a path of their own.
        let mut path = std::mem::take(&mut self.state.path);
        let mut rehearsal = Rehearsal {
            wave: self.wave(),
            viewpoint,
            dice,
            forgotten: BTreeSet::new(),
            told,
            nearness: BTreeMap::new(),
            has_secret_inputs: false,
        };
        rehearsal.variables(hosts);
        rehearsal.drop_secret_jobs(&mut path);
        rehearsal.waiting_runs();
        if rehearsal.wave.state.in_wave {
            if let Some(looks) = &looks {
                rehearsal.guess_trigger(&mut path, looks);
            }
            rehearsal.path(&mut path, looks.as_ref());
        }
        let told = rehearsal.told;
        self.state.path = path;
        self.state.buffers.scratch.reset(work_done);
        told
    }
}

impl<'w, W: World> Rehearsal<'_, 'w, W> {
    /// Those that outlive the run that wrote them. One that is forgotten can make a secret of the next.
    fn variables(&mut self, hosts: &[(GraphId, Context)]) {
        let program = self.wave.program;
        let all = hosts
            .iter()
            .flat_map(|(graph, context)| program.secrets(*graph).iter().map(move |secret| (secret, context)));
        let mut open = Vec::from_iter(all.enumerate());
        // By place, since the order in which they are found may tell a secret.
        let mut walks = BTreeMap::new();
        loop {
            let known = walks.len();
            open.retain(|&(place, (secret, context))| {
                let is_held = |&variable: &VariableId| {
                    !self.viewpoint.is_shown(self.wave.world(), variable, context.host)
                };
                let held = Vec::from_iter(secret.variables.iter().copied().filter(is_held));
                if held.is_empty() && secret.tells.is_empty() {
                    return false;
                }
                let view = self.fresh_view(first_word(secret.entry, false, RunId::default()), context);
                if self.has_plainly_not_run(secret, &held) || !self.is_kept_from_viewer(secret, &view) {
                    return true;
                }
                self.forgotten.extend(held);
                let told = |&(channel, topic)| Told { channel, topic, source: context.source };
                self.told.extend(secret.tells.iter().map(told));
                walks.insert(place, (secret, view));
                false
            });
            if walks.len() == known {
                break;
            }
        }
        // All first, since two graphs may write one variable.
        for &variable in &self.forgotten {
            self.wave.state.globals.memory.forget_variable(variable);
        }
        for (secret, view) in walks.into_values() {
            self.walk(secret, &view, Goal::End);
        }
    }

    /// A roll that would have written these variables, whatever came of it, has not been made while they are unwritten.
    fn has_plainly_not_run(&self, secret: &Secret, held: &[VariableId]) -> bool {
        let memory = &self.wave.state.globals.memory;
        let is_unwritten = |variable: &VariableId| {
            secret.sure_variables.contains(variable)
                && !self.forgotten.contains(variable)
                && memory.all().all(|(_, written, _)| written != *variable)
        };
        secret.tells.is_empty() && held.iter().all(is_unwritten)
    }

    /// The runs that have yet to begin, and whose being due would tell a secret.
    fn drop_secret_jobs(&mut self, running: &mut Path<W::Task>) {
        let mut queue = std::mem::take(&mut self.wave.state.queue);
        let mut just_paused = std::mem::take(&mut self.wave.state.just_paused);
        let mut paused = std::mem::take(&mut self.wave.state.paused_paths);
        let paths = [running].into_iter().chain(&mut just_paused).chain(&mut paused);
        drop_jobs(&mut queue, paths, |entry, context| self.is_due_in_secret(entry, context.source));
        self.wave.state.queue = queue;
        self.wave.state.just_paused = just_paused;
        self.wave.state.paused_paths = paused;
    }

    fn is_due_in_secret(&self, id: EntryId, source: Entity) -> bool {
        let entry = self.wave.program.entry(id);
        let goes_by_secret = (entry.feeds.variables && self.reads_forgotten(entry.origin.graph))
            || (entry.trigger.when.as_constant().is_none() && self.is_told_secrets(id));
        // The rules must go on, whatever they read.
        is_kept_from(self.viewpoint, self.wave.world(), entry.known_to, source)
            || (goes_by_secret && !entry.trigger.essential)
    }

    /// A link has a condition of its own, which is not in its trigger.
    fn may_be_set_off_by_secret(&self, view: &[Word], is_link: bool) -> bool {
        self.is_due_in_secret(entry_of(view[0]), Context::of_view(view).source)
            || (is_link && self.reads_forgotten(self.graph_of(view)))
    }

    fn reads_forgotten(&self, graph: GraphId) -> bool {
        self.wave.program.graph(graph).reads.iter().any(|variable| self.forgotten.contains(variable))
    }

    fn fresh_view(&self, first: Word, context: &Context) -> Vec<Word> {
        let mut view = self.wave.program.graph(self.graph_of(&[first])).template.clone();
        let header = context.header(first);
        view[..header.len()].copy_from_slice(&header);
        view
    }

    fn waiting_runs(&mut self) {
        let mut delayed = std::mem::take(&mut self.wave.state.delayed);
        for body in &mut delayed {
            let outcome = self.view(&mut body.view, Some(body.node), None);
            body.node = outcome.delay.unwrap_or(body.node);
        }
        self.wave.state.delayed = delayed;
        for place in 0..self.wave.state.globals.parked.len() {
            let mut run = self.wave.state.globals.parked[place].clone();
            self.view(&mut run.view, Some(run.node), None);
            let source = Context::of_view(&run.view).source;
            if self.is_due_in_secret(entry_of(run.view[0]), source) {
                self.told.push(Told { channel: PARKED_RUN, topic: run.ticket.into(), source });
            }
            self.wave.state.globals.parked.runs_mut()[place] = run;
        }
        let mut paused = [
            std::mem::take(&mut self.wave.state.just_paused),
            std::mem::take(&mut self.wave.state.paused_paths),
        ];
        for path in paused.iter_mut().flatten() {
            self.path(path, None);
        }
        [self.wave.state.just_paused, self.wave.state.paused_paths] = paused;
    }

    fn path(&mut self, path: &mut Path<W::Task>, looks: Option<&Looks>) {
        // The last view that held a secret, while the one above it may be of a function that it called.
        let mut caller: Option<Vec<Word>> = None;
        for range in path.views() {
            let mut view = path.words[range.clone()].to_vec();
            if action_at(path, range.start).is_some()
                && self.told.iter().any(|told| told.channel == WAITING_ACTION)
            {
                self.forget_numbers(&mut view);
            }
            let call = call_at(path, range.start).zip(caller.take());
            self.has_secret_inputs = call.is_some();
            if let Some((node, caller)) = call {
                self.pass_inputs(node, &caller, &mut view);
            }
            let is_last = range.start == path.base;
            let node = if is_last { path.next_node() } else { call_at(path, range.end) };
            let question = looks.zip(Route::of(self.wave.program, path, range.start));
            let outcome = self.view(&mut view, node, question);
            if let Some(action) = action_at(path, range.end).filter(|_| !is_last) {
                let look = self.wave.program.wiring(action).looks;
                let source = Context::of_view(&view).source;
                let is_secret = is_kept_from(self.viewpoint, self.wave.world(), look, source);
                if is_secret || self.has_secret_inputs || !outcome.secrets.is_empty() {
                    self.told.push(Told { channel: WAITING_ACTION, topic: 0, source });
                }
            }
            let before = path.words[range.clone()].to_vec();
            self.count_again(path, &outcome.secrets, &before, &mut view);
            if let Some(mut place) = outcome.elsewhere {
                place.views[0] = view;
                self.move_to(path, range.start, place);
                break;
            }
            if self.has_secret_inputs || !outcome.secrets.is_empty() {
                caller = Some(view.clone());
            }
            if !is_last {
                self.fit(&mut view, &before);
            }
            path.words.splice(range, view);
        }
        self.has_secret_inputs = false;
    }

    /// Only a path's last view can grow, so in any other a list that no longer fits is left empty.
    fn fit(&self, view: &mut Vec<Word>, before: &[Word]) {
        let code = self.wave.program.graph(self.graph_of(view));
        for (slot, _) in code.slots.values().filter(|(slot, _)| slot.form != Form::Scalar) {
            let place = slot.index as usize;
            if view[place] != before[place] {
                view[place] = stored::emptied(before[place]);
            }
        }
        view.truncate(before.len());
    }

    /// Gives a function's view the inputs that its caller would now pass.
    fn pass_inputs(&mut self, call: Pc, caller: &[Word], view: &mut Vec<Word>) {
        let program = self.wave.program;
        let Op::Call { function, inputs, out, .. } = program.op(call) else { return };
        self.enter(caller);
        if self.wave.call_function(call, *function, inputs, *out).is_ok()
            && !self.wave.state.path.frames.is_empty()
        {
            copy_slots(&program.functions[*function].inputs, self.wave.state.path.view(), view);
        }
    }

    fn graph_of(&self, view: &[Word]) -> GraphId {
        self.wave.program.entry(entry_of(view[0])).origin.graph
    }

    /// Rehearses the secrets of a run that has come as far as `node`.
    fn view(
        &mut self,
        view: &mut Vec<Word>,
        mut node: Option<Pc>,
        mut question: Option<(&Looks, Route)>,
    ) -> Rehearsed<'w> {
        let program = self.wave.program;
        let entry = entry_of(view[0]);
        let mut outcome = Rehearsed { secrets: Vec::new(), elsewhere: None, delay: None };
        for secret in program.secrets(self.graph_of(view)) {
            let is_behind = node.is_none_or(|node| {
                secret.after.contains_key(&node) && secret.source != SecretSource::Answer(node)
            });
            if secret.entry != entry || !is_behind || !self.is_kept_from_viewer(secret, view) {
                continue;
            }
            outcome.secrets.push(secret);
            if self.is_told_secrets(entry) {
                self.forget_numbers(view);
                view[field_slot(crate::Field::Target) as usize] = Entity::NONE.to_word();
            }
            let slots = self.written(secret, node, view);
            let mut blank = view.clone();
            copy_slots(&slots, &program.graph(self.graph_of(view)).template, &mut blank);
            if let Some((looks, route)) = &mut question
                && let Some(place) = (0..MOST_WALKS)
                    .find_map(|_| self.walk(secret, &blank, Goal::Question(looks, route)).place)
            {
                view.clone_from(&place.views[0]);
                if place.route != *route || outcome.elsewhere.is_some() {
                    route.clone_from(&place.route);
                    node = Some(route.first());
                    outcome.elsewhere = Some(place);
                }
                continue;
            }
            if let Some(delay) = node.filter(|&node| matches!(program.op(node), Op::Delay { .. })) {
                node = Some(self.guess_delay(secret, &blank, delay));
                outcome.delay = node;
            }
            self.walk(secret, &blank, node.map_or(Goal::End, Goal::Node));
            copy_slots(&slots, &self.wave.state.path.words, view);
        }
        outcome
    }

    /// What can have been written between a secret and the node that its run is at, but for the viewer's own answers.
    fn written(&self, secret: &Secret, node: Option<Pc>, view: &[Word]) -> Vec<Slot> {
        let program = self.wave.program;
        let passed = BTreeSet::from_iter(program.nodes_from(secret.start, node).into_iter().map(|it| it.0));
        let is_own_answer = |writer: Pc| {
            let menu = match program.op(writer) {
                Op::Choice(code) => Some(&code.menu),
                _ if program.askers.contains_key(&writer) => {
                    program.questions[writer.0 as usize].as_ref().and_then(|all| all.menus.first())
                }
                _ => None,
            };
            // A Step that left no choice has asked nobody, and so has shown nothing.
            let chooser = menu.map(|menu| Entity::from_word(view[menu.kept.chooser.index as usize]));
            chooser.is_some_and(|chooser| {
                !chooser.is_none() && self.viewpoint.answers_for(self.wave.world(), chooser)
            })
        };
        let slots =
            secret.slots.iter().filter(|(writer, _)| passed.contains(writer) && !is_own_answer(*writer));
        slots.map(|(_, slot)| *slot).collect()
    }

    fn is_kept_from_viewer(&mut self, secret: &Secret, view: &[Word]) -> bool {
        let program = self.wave.program;
        match secret.source {
            SecretSource::Roll => true,
            SecretSource::Answer(node) => {
                let Some(chooser) = program.chooser_at(node) else { return false };
                self.enter(view);
                let chooser = self.wave.get(chooser).unwrap_or_default();
                !self.viewpoint.answers_for(self.wave.world(), chooser)
            }
            SecretSource::Look(known_to) => {
                is_kept_from(self.viewpoint, self.wave.world(), Some(known_to), Context::of_view(view).source)
            }
            SecretSource::Hearsay => {
                self.has_secret_inputs
                    || self.is_told_secrets(secret.entry)
                    || self.reads_forgotten(self.graph_of(view))
            }
        }
    }

    fn is_told_secrets(&self, entry: EntryId) -> bool {
        let trigger = &self.wave.program.entry(entry).trigger;
        let is_heard = |topic| topic == ANY_TOPIC || Some(topic) == trigger.topic;
        self.told.iter().any(|told| told.channel == trigger.channel && is_heard(told.topic))
    }

    /// The secret that they came from is in another graph, so the numbers of the run's event are taken to be 0.
    fn forget_numbers(&self, view: &mut [Word]) {
        let args = self.wave.program.entry(entry_of(view[0])).args.iter();
        for (arg, _) in args.filter(|(_, ty)| *ty == Type::Int) {
            view[field_slot(crate::Field::Arg(*arg)) as usize] = 0;
        }
    }

    fn enter(&mut self, view: &[Word]) {
        self.wave.state.path.clear_runs();
        self.wave.state.path.words.extend_from_slice(view);
        self.wave.state.buffers.scratch.reset(0);
    }
}

/// The action that waits for the run whose view is at this place.
fn action_at<T>(path: &Path<T>, view: usize) -> Option<Pc> {
    path.frames.iter().find_map(|frame| match frame.kind {
        FrameKind::Jobs { then: Then::Again(node), top, .. } if top as usize == view => Some(node),
        _ => None,
    })
}

/// The call whose function has its view at this place.
fn call_at<T>(path: &Path<T>, view: usize) -> Option<Pc> {
    path.frames.iter().find_map(|frame| match frame.kind {
        FrameKind::Call { node, top, .. } if top as usize == view => Some(node),
        _ => None,
    })
}

fn copy_slots(slots: &[Slot], from: &[Word], to: &mut Vec<Word>) {
    for slot in slots {
        let place = slot.index as usize;
        to[place] = match slot.form {
            Form::Scalar => from[place],
            // Written anew, so that nothing depends on the room that the old items took.
            Form::List | Form::Text => stored::write(to, 0, 0, stored::read(from, from[place])),
        };
    }
}
