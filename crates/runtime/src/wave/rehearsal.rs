//! Makes a copy of an engine forget what a player has not been shown, for a bot to look ahead on.
//!
//! A roll that a graph still holds is made again by a *rehearsal*: a walk along the graph from the roll, in which
//! only the nodes that roll, branch and write variables run.

use super::delayed::entity_places;
use super::{At, Choice, Engine, Flow, FrameKind, Path, Wave, entry_of, first_word};
use crate::compile::{ChoiceCode, Exit, Form, GraphId, Offers, Op, Pc, Secret, Touches, VariableId};
use crate::eval::Context;
use crate::value::{AsWord, Entity, Type, Value, Word, stored};
use crate::world::World;
use crate::{Dice, RunId};

/// Nodes in one walk, which a cycle would otherwise never leave.
const MOST_STEPS: usize = 256;
/// Walks that may be tried for one that arrives at the Choice that is open.
const MOST_WALKS: usize = 48;

/// What one player knows.
pub trait Viewpoint<W: World> {
    /// Whether the player is shown a variable that this host's graph writes.
    fn is_shown(&self, world: &W, variable: VariableId, host: Entity) -> bool;
    /// Whether the player answers the Choices that this entity is asked.
    fn answers_for(&self, world: &W, chooser: Entity) -> bool;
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
    Choice(&'a Looks),
}

struct Rehearsal<'a, 'w, W: World> {
    wave: Wave<'w, W>,
    viewpoint: &'a dyn Viewpoint<W>,
    dice: &'a mut Dice,
}

impl<W: World> Engine<W> {
    /// Rolls again all that the graphs hold of chance and of the other side's answers. `hosts` are the graphs that
    /// may have run, each with its context. The world's dice must have been reseeded.
    pub(crate) fn roll_again(
        &mut self,
        hosts: &[(GraphId, Context)],
        viewpoint: &dyn Viewpoint<W>,
        dice: &mut Dice,
    ) {
        let looks = self.choice().as_ref().map(Looks::of);
        let work_done = self.state.buffers.scratch.wave_work();
        // Walks take place on a path of their own.
        let mut path = std::mem::take(&mut self.state.path);
        let mut rehearsal = Rehearsal { wave: self.wave(), viewpoint, dice };
        rehearsal.variables(hosts);
        rehearsal.waiting_runs();
        if rehearsal.wave.state.in_wave {
            rehearsal.path(&mut path, looks.as_ref());
        }
        self.state.path = path;
        self.state.buffers.scratch.reset(work_done);
    }

    /// Makes every variable and result that holds one entity hold another. A delayed body is dropped if its host is
    /// among those that are replaced.
    pub(crate) fn replace_entities(&mut self, replacement: &dyn Fn(Entity) -> Option<Entity>) {
        let Wave { program, state } = self.wave();
        let replaced = |word| replacement(Entity::from_word(word)).map_or(word, AsWord::to_word);
        let replace_in = |view: &mut [Word]| {
            // The first place is the host's, whose graph it is.
            for place in Vec::from_iter(entity_places(program, view).skip(1)) {
                view[place] = replaced(view[place]);
            }
        };
        state.delayed.retain(|body| replacement(body.trigger.host).is_none());
        for body in &mut state.delayed {
            replace_in(&mut body.view);
        }
        for run in state.globals.parked.runs_mut() {
            replace_in(&mut run.view);
        }
        let running = state.in_wave.then_some(&mut state.path);
        for path in running.into_iter().chain(&mut state.just_paused).chain(&mut state.paused_paths) {
            for range in views_of(path) {
                replace_in(&mut path.words[range]);
            }
        }
        let memory = &mut state.globals.memory;
        let type_of = |variable: VariableId| &program.variables[variable.0 as usize].ty;
        let cells = memory.all().filter(|cell| matches!(type_of(cell.1).item(), Type::Entity(_)));
        for (holder, variable, word) in Vec::from_iter(cells) {
            if type_of(variable).is_list() {
                let items =
                    Vec::from_iter(stored::read(memory.heap(), word).iter().map(|&item| replaced(item)));
                memory.set_sequence(holder, variable, &items);
            } else {
                memory.set_scalar(holder, variable, replaced(word));
            }
        }
    }
}

/// Where each of a path's views lies, outermost first.
fn views_of<T>(path: &Path<T>) -> Vec<std::ops::Range<usize>> {
    let tops = path.frames.iter().filter_map(|frame| match frame.kind {
        FrameKind::Call { top, .. } | FrameKind::Jobs { top, .. } => Some(top as usize),
        _ => None,
    });
    let bounds = Vec::from_iter([0].into_iter().chain(tops).chain([path.words.len()]));
    bounds.windows(2).map(|pair| pair[0]..pair[1]).filter(|range| !range.is_empty()).collect()
}

impl<W: World> Rehearsal<'_, '_, W> {
    /// Those that outlive the run that wrote them.
    fn variables(&mut self, hosts: &[(GraphId, Context)]) {
        let program = self.wave.program;
        let mut walks = Vec::new();
        for (graph, context) in hosts {
            for secret in program.secrets(*graph) {
                let is_held = |&variable: &VariableId| {
                    !self.viewpoint.is_shown(self.wave.world(), variable, context.host)
                };
                let held = Vec::from_iter(secret.variables.iter().copied().filter(is_held));
                if held.is_empty() {
                    continue;
                }
                let mut view = program.graph(*graph).template.clone();
                let header = context.header(first_word(secret.entry, false, RunId::default()));
                view[..header.len()].copy_from_slice(&header);
                if self.is_kept_from_viewer(secret, &view) {
                    for variable in held {
                        self.wave.state.globals.memory.forget_variable(variable);
                    }
                    walks.push((secret, view));
                }
            }
        }
        // Only now, since two graphs may write one variable.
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
        for range in views_of(path) {
            let mut view = path.words[range.clone()].to_vec();
            if range.start == path.base {
                if let Some(node) = self.view(&mut view, path.next_node(), looks) {
                    path.at = At::Choice { node, open: true };
                }
                path.words.splice(range, view);
                continue;
            }
            let before = view.clone();
            self.view(&mut view, None, None);
            // Only a path's last view can grow, so a list that no longer fits is left empty.
            if view.len() > before.len() {
                let code = self.wave.program.graph(self.graph_of(&view));
                for (slot, _) in code.slots.values().filter(|(slot, _)| slot.form != Form::Scalar) {
                    let place = slot.index as usize;
                    if view[place] != before[place] {
                        view[place] = stored::emptied(before[place]);
                    }
                }
            }
            path.words[range].copy_from_slice(&view[..before.len()]);
        }
    }

    fn graph_of(&self, view: &[Word]) -> GraphId {
        self.wave.program.entry(entry_of(view[0])).origin.graph
    }

    /// Rehearses the secrets of a run that has come as far as `node`. Gives the Choice that it is now at, if the
    /// walk came to one that looks like the open one. That need not be the same node.
    fn view(&mut self, view: &mut Vec<Word>, node: Option<Pc>, looks: Option<&Looks>) -> Option<Pc> {
        let program = self.wave.program;
        let entry = entry_of(view[0]);
        let mut arrival = None;
        for secret in program.secrets(self.graph_of(view)) {
            let is_behind =
                node.is_none_or(|node| secret.after.contains(&node) && secret.choice != Some(node));
            if secret.entry != entry || !is_behind || !self.is_kept_from_viewer(secret, view) {
                continue;
            }
            let blank = self.without(secret, view);
            let is_at_choice = node.is_some_and(|node| matches!(program.op(node), Op::Choice(_)));
            let mut walks = looks.filter(|_| is_at_choice).into_iter().cycle().take(MOST_WALKS);
            let found = walks.find_map(|looks| self.walk(secret, &blank, Goal::Choice(looks)));
            if found.is_some() {
                view.clone_from(&self.wave.state.path.words);
                arrival = found;
                continue;
            }
            self.walk(secret, &blank, node.map_or(Goal::End, Goal::Node));
            copy_slots(secret, &self.wave.state.path.words, view);
        }
        arrival
    }

    /// A view as it would be if nothing had been written since the secret. The viewer's own answers stay.
    fn without(&mut self, secret: &Secret, view: &[Word]) -> Vec<Word> {
        let program = self.wave.program;
        let mut blank = view.to_vec();
        copy_slots(secret, &program.graph(self.graph_of(view)).template, &mut blank);
        for &node in secret.after.iter().filter(|&&node| program.origin(node).graph == self.graph_of(view)) {
            if let Op::Choice(code) = program.op(node)
                && let Offers::Items { chosen, .. } = code.menu.offers
                && let chooser = Entity::from_word(view[code.menu.kept.chooser.index as usize])
                && self.viewpoint.answers_for(self.wave.world(), chooser)
            {
                let place = chosen.index as usize;
                blank[place] = stored::write(&mut blank, 0, 0, stored::read(view, view[place]));
            }
        }
        blank
    }

    fn is_kept_from_viewer(&mut self, secret: &Secret, view: &[Word]) -> bool {
        let Some(Op::Choice(code)) = secret.choice.map(|node| self.wave.program.op(node)) else {
            return true;
        };
        self.enter(view);
        let chooser = self.wave.get(&code.chooser).unwrap_or_default();
        !self.viewpoint.answers_for(self.wave.world(), chooser)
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
            if self.has_arrived(node, goal) {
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

    fn has_arrived(&mut self, node: Pc, goal: Goal<'_>) -> bool {
        match (goal, self.wave.program.op(node)) {
            (Goal::Node(wanted), _) => node == wanted,
            (Goal::Choice(looks), Op::Choice(code)) if self.wave.state.path.frames.is_empty() => {
                self.wave.read_choice(code).is_ok() && Looks::of(&self.wave.choice_of(&code.menu)) == *looks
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
            Touches::RunVariable(_) => secret.after.contains(&node),
            Touches::Variable(variable) => {
                let host = self.wave.field(crate::Field::Host);
                secret.after.contains(&node) && !self.viewpoint.is_shown(self.wave.world(), variable, host)
            }
            Touches::World => false,
        };
        let reached = |path: &Path<W::Task>| Vec::from_iter(path.at.node().map(Exit::to));
        match program.op(node) {
            Op::Action(action) if runs => match action(program, self.wave.state) {
                Ok(Flow::Go(exit)) => vec![exit],
                _ => Vec::new(),
            },
            Op::Fork { condition, yes, no } => {
                vec![if self.wave.get(condition) == Ok(true) { *yes } else { *no }]
            }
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
            _ => wiring.exits.to_vec(),
        }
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

fn copy_slots(secret: &Secret, from: &[Word], to: &mut Vec<Word>) {
    for slot in &secret.slots {
        let place = slot.index as usize;
        to[place] = match slot.form {
            Form::Scalar => from[place],
            // Written anew, so that nothing depends on the room that the old items took.
            Form::List | Form::Text => stored::write(to, 0, 0, stored::read(from, from[place])),
        };
    }
}
