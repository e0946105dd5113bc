//! One walk along a graph, on a path of its own.

use super::Rehearsal;
use super::places::{Place, Route};
use crate::compile::{ChoiceCode, Exit, Offers, Op, Pc, Picking, Program, Secret, SecretSource, Touches};
use crate::value::{Entity, Value, Word};
use crate::wave::{Choice, Flow, Path};
use crate::world::World;

/// Nodes in one walk, which a cycle would otherwise never leave.
const MOST_STEPS: usize = 256;

/// All that a player is shown of a Choice.
#[derive(PartialEq)]
pub(super) struct Looks {
    prompt: String,
    options: Vec<Value>,
    chooser: Entity,
    picks: (usize, usize, bool),
}

impl Looks {
    pub(super) fn of<W: World>(choice: &Choice<'_, W>) -> Self {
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
pub(super) enum Goal<'a> {
    End,
    Node(Pc),
    /// It makes for this node where it may, and goes on to the end.
    Past(Pc),
    /// The question that is open. If the walk never comes to it, one that looks the same will do. It goes on to the
    /// end either way, so that the dice that it uses do not tell which it was.
    Question(&'a Looks, &'a Route),
}

impl Goal<'_> {
    fn node(self) -> Option<Pc> {
        match self {
            Self::End => None,
            Self::Node(node) | Self::Past(node) => Some(node),
            Self::Question(_, route) => Some(route.asker()),
        }
    }
}

/// What a walk has come by.
#[derive(Default)]
pub(super) struct Walked {
    has_arrived: bool,
    /// Where it met a question that it sought.
    pub(super) place: Option<Place>,
    /// The Delayed Triggers that it passed.
    pub(super) delays: Vec<Pc>,
}

enum Next {
    Node(Pc),
    /// What follows is within this exit of this node.
    Enter(Pc, usize),
    Leave,
    Return,
}

impl<W: World> Rehearsal<'_, '_, W> {
    /// Leaves its view in the path.
    pub(super) fn walk(&mut self, secret: &Secret, view: &[Word], goal: Goal<'_>) -> Walked {
        self.enter(view);
        let mut walked = Walked::default();
        let mut open = vec![Next::Node(secret.start)];
        let mut within = Vec::new();
        let mut steps = 0;
        while let Some(next) = open.pop().filter(|_| steps < MOST_STEPS && !walked.has_arrived) {
            match next {
                Next::Enter(node, exit) => within.push((node, exit)),
                Next::Leave => _ = within.pop(),
                Next::Return => {
                    self.wave.unwind_other();
                    open.extend(self.wave.state.path.at.node().map(Next::Node));
                }
                Next::Node(node) => {
                    steps += 1;
                    self.wave.state.buffers.scratch.begin_step();
                    self.look_around(secret, node, &within, goal, &mut walked);
                    if !walked.has_arrived {
                        self.go_through(secret, node, goal, &mut open);
                    }
                }
            }
        }
        while !self.wave.state.path.frames.is_empty() {
            self.wave.unwind_other();
        }
        walked
    }

    fn look_around(
        &mut self,
        secret: &Secret,
        node: Pc,
        within: &[(Pc, usize)],
        goal: Goal<'_>,
        walked: &mut Walked,
    ) {
        let program = self.wave.program;
        if matches!(program.op(node), Op::Delay { .. }) {
            walked.delays.push(node);
        }
        match goal {
            Goal::End | Goal::Past(_) => {}
            Goal::Node(wanted) => walked.has_arrived = node == wanted,
            Goal::Question(looks, wanted) => {
                let Some(views) = self.views_if_asking(node, looks) else { return };
                let route = Route::new(program, within, node);
                // Among questions in a row, the player knows how many they have had.
                let questions_before = |route: &Route| secret.after.get(&route.first());
                let is_as_far =
                    questions_before(wanted).is_none_or(|count| Some(count) == questions_before(&route));
                let is_better = match &walked.place {
                    None => route == *wanted || is_as_far,
                    Some(known) => route == *wanted && known.route != *wanted,
                };
                if is_better {
                    walked.place = Some(Place { route, within: within.to_vec(), views });
                }
            }
        }
    }

    /// The walk's views as they would be once a node had asked its question, if that looks so.
    fn views_if_asking(&mut self, node: Pc, looks: &Looks) -> Option<Vec<Vec<Word>>> {
        let program = self.wave.program;
        let menu = program.rehearsed_menu(node)?;
        let before = self.wave.state.path.words.clone();
        let asks = match program.op(node) {
            Op::Choice(code) => self.wave.read_choice(code).is_ok(),
            _ => {
                program.steps[node.0 as usize](program, self.wave.state) == Exit::DETOUR
                    && self.wave.state.buffers.detour == Ok(Flow::Ask)
            }
        };
        let is_alike = asks && Looks::of(&self.wave.choice_of(menu)) == *looks;
        let path = &mut self.wave.state.path;
        let views =
            is_alike.then(|| path.views().into_iter().map(|range| path.words[range].to_vec()).collect());
        path.words = before;
        views
    }

    /// Runs a node, and adds what follows it to `open`, whose last is next.
    fn go_through(&mut self, secret: &Secret, node: Pc, goal: Goal<'_>, open: &mut Vec<Next>) {
        let program = self.wave.program;
        let depth = self.wave.state.path.frames.len();
        let mut exits = self.step(secret, node);
        if let Some(target) = goal.node().filter(|_| self.was_seen_to_turn(secret, node)) {
            self.steer(node, target, &mut exits);
        }
        let has_called = self.wave.state.path.frames.len() > depth;
        if has_called {
            open.push(Next::Return);
        }
        let wiring = program.wiring(node);
        let has_body = wiring.nests
            || program.askers.get(&node).is_some_and(|asker| asker.picking.is_some())
            || matches!(program.op(node), Op::Loop { .. } | Op::Foreach { .. } | Op::While { .. });
        for (place, exit) in exits.iter().enumerate().rev() {
            let Some(target) = exit.target() else { continue };
            // A Step that has picked nothing leaves its body out.
            let is_body = has_body && place == 0 && exits.len() == wiring.exits.len();
            if has_called || is_body || matches!(program.op(node), Op::Sequence { .. }) {
                open.extend([Next::Leave, Next::Node(target), Next::Enter(node, place)]);
            } else {
                open.push(Next::Node(target));
            }
        }
    }

    /// Whether the viewer knows which way a node went: they answered it, or it forks on what is in plain sight.
    fn was_seen_to_turn(&mut self, secret: &Secret, node: Pc) -> bool {
        let program = self.wave.program;
        if let Some(chooser) = program.chooser_at(node) {
            let chooser = self.wave.get(chooser).unwrap_or_default();
            return self.viewpoint.answers_for(self.wave.world(), chooser);
        }
        let wiring = program.wiring(node);
        let is_event_known = matches!(secret.source, SecretSource::Roll | SecretSource::Answer(_))
            && self.wave.state.path.frames.is_empty();
        let is_fed =
            wiring.feeds.results || wiring.feeds.variables || (wiring.feeds.event && !is_event_known);
        matches!(program.op(node), Op::Action | Op::Fork)
            && wiring.touches == Touches::Nothing
            && wiring.looks.is_none()
            && !is_fed
    }

    /// The walk cannot repeat such a turn, since answers are not kept and the world has moved on. So it takes the way that leads
    /// to its target, or failing that to a node like it.
    fn steer(&mut self, node: Pc, target: Pc, exits: &mut Vec<Exit>) {
        let program = self.wave.program;
        let all = &program.wiring(node).exits;
        let mut nearness = |exit: &Exit| {
            let start = exit.target()?;
            *self.nearness.entry((start, target)).or_insert_with(|| program.nearness(start, target))
        };
        let taken = exits.iter().map(&mut nearness).max().flatten();
        let Some(best) = all.iter().max_by_key(|exit| nearness(exit)).filter(|exit| nearness(exit) > taken)
        else {
            return;
        };
        let is_step = program.askers.get(&node).is_some_and(|asker| asker.picking.is_some());
        *exits = if is_step { all.to_vec() } else { vec![*best] };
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
            Offers::Items { chosen, .. } | Offers::Labels { chosen, .. } => {
                path.read_sequence(chosen).to_vec()
            }
            Offers::Modes(_) => Vec::new(),
        };
        if picked.is_empty() && self.wave.read_choice(code).is_ok() {
            let options = self.wave.state.path.read_sequence(menu.kept.options);
            picked.extend(options.get(self.dice.below(options.len())));
        }
        self.wave.resolve(node, menu, &picked);
    }
}

/// How near a walk can come to its target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nearness {
    /// A node of the same kind and settings.
    Twin,
    Itself,
}

impl<W: World> Program<W> {
    fn nearness(&self, start: Pc, target: Pc) -> Option<Nearness> {
        let likeness = |node: Pc| self.graph(self.origin(node).graph).outline.hash_of(self.origin(node).node);
        let near = |(node, _): (Pc, usize)| match node {
            _ if node == target => Some(Nearness::Itself),
            _ => (likeness(node) == likeness(target)).then_some(Nearness::Twin),
        };
        self.nodes_from(start, None).into_iter().filter_map(near).max()
    }
}
