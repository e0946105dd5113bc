//! Makes a copy of an engine forget what a player has not been shown, for a bot to look ahead on.
//!
//! A roll that a graph still holds is made again by a *rehearsal*: a walk along the graph from the roll, in which
//! only the nodes that roll, branch and write variables run.

use std::collections::BTreeSet;

use super::replacing::is_kept_from;
use super::{At, Choice, Engine, FrameKind, Path, Then, Wave, entry_of, first_word};
use crate::compile::{
    Channel, ChoiceCode, EntryId, Exit, Form, GraphId, Offers, Op, Pc, Picking, Secret, SecretSource, Slot,
    Touches, VariableId,
};
use crate::eval::{Context, field_slot};
use crate::value::{AsWord, Entity, Type, Value, Word, stored};
use crate::world::World;
use crate::{Dice, RunId};

/// Nodes in one walk, which a cycle would otherwise never leave.
const MOST_STEPS: usize = 256;
/// Walks that may be tried for one that arrives at the Choice that is open.
const MOST_WALKS: usize = 48;

/// By this a secret is passed on to an action that waits for others to react, and to their runs.
pub const WAITING_ACTION: Channel = Channel(u16::MAX - 2);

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

/// All that a player is shown of a Choice.
#[derive(PartialEq)]
struct Looks {
    prompt: String,
    options: Vec<Value>,
    chooser: Entity,
    picks: (usize, usize, bool),
}

impl Looks {
    fn of<W: World>(choice: &Choice<'_, W>) -> Self {
        Self {
            prompt: choice.prompt(),
            options: choice.options().collect(),
            chooser: choice.chooser(),
            picks: (choice.fewest(), choice.most(), choice.can_skip()),
        }
    }
}

/// Where a walk stops, if not at the end of the graph.
#[derive(Clone, Copy)]
enum Goal<'a> {
    End,
    Node(Pc),
    /// One that looks so, with so many others before it.
    Choice(&'a Looks, usize),
}

struct Rehearsal<'a, 'w, W: World> {
    wave: Wave<'w, W>,
    viewpoint: &'a dyn Viewpoint<W>,
    dice: &'a mut Dice,
    forgotten: BTreeSet<VariableId>,
    told: Vec<Told>,
    /// Whether the view at hand is of a function whose caller holds a secret.
    has_secret_inputs: bool,
}

/// What came of rehearsing one view.
struct Rehearsed<'a> {
    secrets: Vec<&'a Secret>,
    /// A Choice that looks like the open one, if a walk came to one. It need not be the same node.
    arrival: Option<Pc>,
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
        self.drop_secret_jobs(viewpoint);
        // Walks take place on a path of their own.
        let mut path = std::mem::take(&mut self.state.path);
        let mut rehearsal = Rehearsal {
            wave: self.wave(),
            viewpoint,
            dice,
            forgotten: BTreeSet::new(),
            told,
            has_secret_inputs: false,
        };
        rehearsal.variables(hosts);
        rehearsal.waiting_runs();
        if rehearsal.wave.state.in_wave {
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
        let mut open = Vec::new();
        for (graph, context) in hosts {
            open.extend(program.secrets(*graph).iter().map(|secret| (secret, *graph, context)));
        }
        let mut walks = Vec::new();
        loop {
            let known = walks.len();
            open.retain(|&(secret, graph, context)| {
                let is_held = |&variable: &VariableId| {
                    !self.viewpoint.is_shown(self.wave.world(), variable, context.host)
                };
                let held = Vec::from_iter(secret.variables.iter().copied().filter(is_held));
                if held.is_empty() && secret.tells.is_empty() {
                    return false;
                }
                let mut view = program.graph(graph).template.clone();
                let header = context.header(first_word(secret.entry, false, RunId::default()));
                view[..header.len()].copy_from_slice(&header);
                if !self.is_kept_from_viewer(secret, &view) {
                    return true;
                }
                self.forgotten.extend(held);
                let told = |&(channel, topic)| Told { channel, topic, source: context.source };
                self.told.extend(secret.tells.iter().map(told));
                walks.push((secret, view));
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
        for (secret, view) in walks {
            self.walk(secret, &view, Goal::End);
        }
    }

    fn waiting_runs(&mut self) {
        let mut delayed = std::mem::take(&mut self.wave.state.delayed);
        for body in &mut delayed {
            self.view(&mut body.view, Some(body.node), None);
        }
        self.wave.state.delayed = delayed;
        for place in 0..self.wave.state.globals.parked.len() {
            let mut run = self.wave.state.globals.parked[place].clone();
            self.view(&mut run.view, Some(run.node), None);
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
            let outcome = self.view(&mut view, node, looks.filter(|_| is_last));
            if let Some(node) = outcome.arrival {
                path.at = At::Choice { node, open: true };
            }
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

    /// Gives each loop that follows a secret the count, or the items, that it would now have. `before` is the view
    /// as it was.
    fn count_again(
        &mut self,
        path: &mut Path<W::Task>,
        secrets: &[&Secret],
        before: &[Word],
        view: &mut [Word],
    ) {
        let program = self.wave.program;
        for place in 0..path.frames.len() {
            let Some(node) = path.frames[place].kind.node() else { continue };
            let is_own = program.origin(node).graph == self.graph_of(view);
            if !is_own || !secrets.iter().any(|secret| secret.after.contains_key(&node)) {
                continue;
            }
            // A loop reads its input once, and its body may have changed that since. So it keeps a length that no
            // secret has a part in.
            let length = self.length_of(node, view);
            let is_secret = length != self.length_of(node, before) || self.reads_secret(node, view);
            self.enter(view);
            match (&mut path.frames[place].kind, program.op(node)) {
                (FrameKind::Loop { count, .. }, _) if is_secret => *count = length,
                (&mut FrameKind::Foreach { next, start, .. }, Op::Foreach { collection, element, .. }) => {
                    let list = self.wave.get(collection).unwrap_or_default();
                    let length =
                        if is_secret { list.len() } else { path.items_from(place + 1) - start as usize };
                    let items = (0..length).map(|index| self.wave.item(list, index)).collect();
                    replace_items(path, place, start as usize, items);
                    view[element.index as usize] = self.wave.item(list, next.saturating_sub(1) as usize);
                }
                _ => {}
            }
        }
    }

    /// How many passes a loop would make if it began now, in this view.
    fn length_of(&mut self, node: Pc, view: &[Word]) -> i64 {
        self.enter(view);
        match self.wave.program.op(node) {
            Op::Loop { count, .. } => self.wave.get(count).unwrap_or_default(),
            Op::Foreach { collection, .. } => self.wave.get(collection).unwrap_or_default().len() as i64,
            _ => 0,
        }
    }

    /// Whether a node's inputs go by hidden cards, or may go by a variable that has been forgotten.
    fn reads_secret(&self, node: Pc, view: &[Word]) -> bool {
        let program = self.wave.program;
        let source = Context::of_view(view).source;
        let reads = &program.graph(self.graph_of(view)).reads;
        is_kept_from(self.viewpoint, self.wave.world(), program.wiring(node).looks, source)
            || reads.iter().any(|variable| self.forgotten.contains(variable))
    }

    fn graph_of(&self, view: &[Word]) -> GraphId {
        self.wave.program.entry(entry_of(view[0])).origin.graph
    }

    /// Rehearses the secrets of a run that has come as far as `node`.
    fn view(&mut self, view: &mut Vec<Word>, node: Option<Pc>, looks: Option<&Looks>) -> Rehearsed<'w> {
        let program = self.wave.program;
        let entry = entry_of(view[0]);
        let mut outcome = Rehearsed { secrets: Vec::new(), arrival: None };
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
            let choice = node.filter(|&node| matches!(program.op(node), Op::Choice(_)));
            let goal = looks.zip(choice).map(|(looks, node)| Goal::Choice(looks, secret.after[&node]));
            let mut walks = goal.into_iter().cycle().take(MOST_WALKS);
            if let Some(arrival) = walks.find_map(|goal| self.walk(secret, &blank, goal)) {
                view.clone_from(&self.wave.state.path.words);
                outcome.arrival = Some(arrival);
            } else {
                self.walk(secret, &blank, node.map_or(Goal::End, Goal::Node));
                copy_slots(&slots, &self.wave.state.path.words, view);
            }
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
                let reads = &program.graph(self.graph_of(view)).reads;
                self.has_secret_inputs
                    || self.is_told_secrets(secret.entry)
                    || reads.iter().any(|variable| self.forgotten.contains(variable))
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

    /// Leaves its view in the path. Gives the node at which it met its goal.
    fn walk(&mut self, secret: &Secret, view: &[Word], goal: Goal<'_>) -> Option<Pc> {
        self.enter(view);
        // `None` stands for the return from a function.
        let mut open = vec![Some(secret.start)];
        let mut arrival = None;
        for _ in 0..MOST_STEPS {
            let Some(next) = open.pop() else { break };
            let Some(node) = next else {
                self.wave.unwind_other();
                open.extend(self.wave.state.path.at.node().map(Some));
                continue;
            };
            self.wave.state.buffers.scratch.begin_step();
            if self.has_arrived(secret, node, goal) {
                arrival = Some(node);
                break;
            }
            let depth = self.wave.state.path.frames.len();
            let exits = self.step(secret, node);
            if self.wave.state.path.frames.len() > depth {
                open.push(None);
            }
            open.extend(exits.iter().rev().filter_map(|exit| exit.target()).map(Some));
        }
        while !self.wave.state.path.frames.is_empty() {
            self.wave.unwind_other();
        }
        arrival
    }

    fn has_arrived(&mut self, secret: &Secret, node: Pc, goal: Goal<'_>) -> bool {
        match (goal, self.wave.program.op(node)) {
            (Goal::Node(wanted), _) => node == wanted,
            (Goal::Choice(looks, before), Op::Choice(code)) if self.wave.state.path.frames.is_empty() => {
                secret.after.get(&node) == Some(&before)
                    && self.wave.read_choice(code).is_ok()
                    && Looks::of(&self.wave.choice_of(&code.menu)) == *looks
            }
            _ => false,
        }
    }

    /// Gives the exits to take, in order. A node that would change the world is passed by, through all of its own.
    fn step(&mut self, secret: &Secret, node: Pc) -> Vec<Exit> {
        let program = self.wave.program;
        let wiring = program.wiring(node);
        let runs = match wiring.touches {
            Touches::Nothing | Touches::Dice => true,
            Touches::RunVariable(_) => secret.after.contains_key(&node),
            Touches::Variable(variable) => {
                let host = self.wave.field(crate::Field::Host);
                secret.after.contains_key(&node)
                    && !self.viewpoint.is_shown(self.wave.world(), variable, host)
            }
            Touches::World => false,
        };
        let reached = |path: &Path<W::Task>| Vec::from_iter(path.at.node().map(Exit::to));
        match program.op(node) {
            Op::Action | Op::Fork if runs => match program.steps[node.0 as usize](program, self.wave.state) {
                Exit::DETOUR => Vec::new(),
                exit => vec![exit],
            },
            Op::Choice(code) => {
                self.answer(node, code);
                reached(&self.wave.state.path)
            }
            Op::Call { function, inputs, out, .. } => {
                match self.wave.call_function(node, *function, inputs, *out) {
                    Ok(()) => reached(&self.wave.state.path),
                    Err(_) => Vec::new(),
                }
            }
            Op::Return { values } => {
                for (value, slot) in values {
                    let word = self.wave.word(value).unwrap_or_default();
                    self.wave.store(*slot, word);
                }
                Vec::new()
            }
            _ => match program.askers.get(&node).map(|asker| &asker.picking) {
                Some(Some(picking)) => wiring.exits[usize::from(!self.pick(picking))..].to_vec(),
                Some(None) => vec![wiring.exits[self.dice.below(wiring.exits.len())]],
                None => wiring.exits.to_vec(),
            },
        }
    }

    /// As [`answer`](Self::answer), for a Step. False if it picks nothing.
    fn pick(&mut self, picking: &Picking<W>) -> bool {
        if !self.wave.state.path.read_sequence(picking.picked).is_empty() {
            return true;
        }
        let options = self.wave.get(&picking.options).unwrap_or_default();
        let mut picked = Vec::from_iter(self.wave.items::<Word>(options));
        let most = usize::try_from(self.wave.get(&picking.count).unwrap_or(0)).unwrap_or(0).min(picked.len());
        self.dice.shuffle(&mut picked);
        picked.truncate(if picking.can_skip { self.dice.below(most + 1) } else { most });
        self.wave.state.path.write_sequence(picking.picked, &picked);
        !picked.is_empty()
    }

    /// With the viewer's own answer if that was kept, and otherwise with any option.
    fn answer(&mut self, node: Pc, code: &ChoiceCode<W>) {
        let menu = &code.menu;
        let path = &self.wave.state.path;
        let mut picked = match menu.offers {
            Offers::Items { chosen, .. } => path.read_sequence(chosen).to_vec(),
            Offers::Modes(_) => Vec::new(),
        };
        if picked.is_empty() && self.wave.read_choice(code).is_ok() {
            let options = self.wave.state.path.read_sequence(menu.kept.options);
            picked.extend(options.get(self.dice.below(options.len())));
        }
        self.wave.resolve(node, menu, &picked);
    }
}

/// Gives other items to the Foreach frame at this place, whose own begin at `start`.
fn replace_items<T>(path: &mut Path<T>, place: usize, start: usize, items: Vec<Word>) {
    let end = path.items_from(place + 1);
    let new_end = start + items.len();
    path.items.splice(start..end, items);
    for frame in &mut path.frames[place + 1..] {
        if let FrameKind::Foreach { start, .. } = &mut frame.kind {
            *start = (*start as usize - end + new_end) as u32;
        }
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
