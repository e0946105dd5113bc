//! A player sees a question, and not which node asks it. Where a secret has led to one of several that look alike,
//! the copy goes on from any of them.

use std::ops::Range;

use super::Rehearsal;
use super::walk::{Goal, Looks};
use crate::compile::{Menu, Op, Pc, Program, Secret, SecretSource};
use crate::eval::Context;
use crate::value::Word;
use crate::wave::{At, Frame, FrameKind, Listener, Path, Stop, entry_of, first_word, is_essential, run_of};
use crate::world::World;

/// Triggers that may be tried for one that asks the open question.
const MOST_TRIGGERS: usize = 48;

/// The calls that lead from a view to a question, and then the node that asks it.
#[derive(Clone, PartialEq)]
pub(super) struct Route(Vec<Pc>);

impl Route {
    pub(super) fn new<W: World>(program: &Program<W>, within: &[(Pc, usize)], asker: Pc) -> Self {
        let calls = within.iter().map(|it| it.0).filter(|&node| matches!(program.op(node), Op::Call { .. }));
        Self(calls.chain([asker]).collect())
    }

    /// From the view at this place. `None` if another run asks, or a node that no walk can stand in for.
    pub(super) fn of<W: World>(program: &Program<W>, path: &Path<W::Task>, view: usize) -> Option<Self> {
        let asker = path.at.node().filter(|&node| program.rehearsed_menu(node).is_some())?;
        let mut nodes = Vec::new();
        for frame in &path.frames[first_frame(path, view)..] {
            match frame.kind {
                FrameKind::Jobs { .. } => return None,
                FrameKind::Call { node, .. } => nodes.push(node),
                _ => {}
            }
        }
        nodes.push(asker);
        Some(Self(nodes))
    }

    /// The one that is in the view's own graph.
    pub(super) fn first(&self) -> Pc {
        self.0[0]
    }

    pub(super) fn asker(&self) -> Pc {
        self.0[self.0.len() - 1]
    }
}

/// Where a walk stood at a question.
pub(super) struct Place {
    pub(super) route: Route,
    /// The Sequences, loops, Steps and calls around it, outermost first, each with the exit that it had taken.
    pub(super) within: Vec<(Pc, usize)>,
    /// Outermost first.
    pub(super) views: Vec<Vec<Word>>,
}

impl<W: World> Program<W> {
    /// That of a Choice or a Step, whose questions a walk can ask again.
    pub(super) fn rehearsed_menu(&self, node: Pc) -> Option<&Menu> {
        if let Op::Choice(code) = self.op(node) {
            return Some(&code.menu);
        }
        self.askers.get(&node)?.picking.as_ref()?;
        self.questions[node.0 as usize].as_ref()?.menus.first()
    }
}

impl<W: World> Rehearsal<'_, '_, W> {
    /// If a secret may have set off the run that asks, gives its place to any trigger that could have asked instead.
    pub(super) fn guess_trigger(&mut self, path: &mut Path<W::Task>, looks: &Looks) {
        let program = self.wave.program;
        let with_route = |range: Range<usize>| Some((Route::of(program, path, range.start)?, range));
        let Some((route, range)) = path.views().into_iter().find_map(with_route) else { return };
        let own = path.words[range.clone()].to_vec();
        if !self.may_be_set_off_by_secret(&own, self.is_link(&own)) {
            return;
        }
        for view in self.rival_runs(&own) {
            let entry = entry_of(view[0]);
            let mut secrets = program.secrets(self.graph_of(&view)).iter();
            let whole_run = secrets.find(|it| it.entry == entry && it.source == SecretSource::Hearsay);
            let Some(place) =
                whole_run.and_then(|it| self.walk(it, &view, Goal::Question(looks, &route)).place)
            else {
                continue;
            };
            if entry != entry_of(own[0]) || Context::of_view(&view).host != Context::of_view(&own).host {
                self.move_to(path, range.start, place);
            }
            break;
        }
    }

    /// Whether the game has parked this run.
    fn is_link(&self, view: &[Word]) -> bool {
        let key = |view: &[Word]| (entry_of(view[0]), Context::of_view(view).host);
        self.wave.state.globals.parked.iter().any(|run| key(&run.view) == key(view))
    }

    /// A fresh view for each trigger that a secret could have set off at this run's event, in a random order.
    /// Those whose condition holds in this deal come first.
    fn rival_runs(&mut self, own: &[Word]) -> Vec<Vec<Word>> {
        let program = self.wave.program;
        let trigger = &program.entry(entry_of(own[0])).trigger;
        let context = Context::of_view(own);
        let globals = &self.wave.state.globals;
        let is_link = self.is_link(own);
        // A link shows whose it is.
        let is_host_known = is_link && !globals.world.is_secret(&program.content, context.host);
        let hears = |listener: &&Listener| {
            program.entry(listener.entry).trigger.topic.is_none_or(|topic| topic == context.topic())
                && (listener.host == context.host || !is_host_known)
        };
        let mut listeners = Vec::from_iter(globals.listeners.on(trigger.channel).filter(hears).copied());
        // The run's own trigger must have its chance, or it would be known by its absence.
        if !listeners.iter().any(|it| it.entry == entry_of(own[0]) && it.host == context.host) {
            return Vec::new();
        }
        self.dice.shuffle(&mut listeners);
        let mut runs = Vec::new();
        for Listener { entry, host, owner, .. } in listeners {
            let first = first_word(entry, is_essential(own[0]), run_of(own[0]));
            let view = self.fresh_view(first, &Context { host, source: owner, ..context });
            if self.may_be_set_off_by_secret(&view, is_link) {
                let is_met = self
                    .wave
                    .eval()
                    .answer_of(entry, program.entry(entry), (host, owner), &context)
                    .is_some();
                runs.push((!is_met, view));
            }
        }
        runs.sort_by_key(|run| run.0);
        runs.into_iter().take(MOST_TRIGGERS).map(|run| run.1).collect()
    }

    /// A player sees when a Delayed Trigger is due, and not what it will do. Gives one that a walk passes, if any.
    pub(super) fn guess_delay(&mut self, secret: &Secret, view: &[Word], own: Pc) -> Pc {
        let program = self.wave.program;
        let looks = |node: Pc| match program.op(node) {
            Op::Delay { phase, .. } => Some((*phase, program.origin(node).graph)),
            _ => None,
        };
        let passed = self.walk(secret, view, Goal::Past(own)).delays;
        let other = passed.iter().find(|&&node| looks(node) == looks(own));
        *other.filter(|_| !passed.contains(&own)).unwrap_or(&own)
    }

    /// Puts a place where the path has the view at `start` and all above it.
    pub(super) fn move_to(&mut self, path: &mut Path<W::Task>, start: usize, place: Place) {
        let program = self.wave.program;
        let floor = first_frame(path, start);
        let is_kept = |frame: &Frame| {
            !matches!(frame.kind, FrameKind::Call { .. })
                && place.within.iter().any(|it| frame.kind.node() == Some(it.0))
        };
        let first_dropped = floor + path.frames[floor..].iter().take_while(|frame| is_kept(frame)).count();
        // Other paths have split off inside such a frame, and need it.
        if path.frames[first_dropped..].iter().any(|frame| frame.join.is_some()) {
            return;
        }
        path.items.truncate(path.items_from(first_dropped));
        path.frames.truncate(first_dropped);
        path.stamps.truncate(start);
        path.words.truncate(start);
        let mut views = place.views.into_iter();
        path.base = start;
        path.words.extend(views.next().unwrap_or_default());
        // A question splits its path at such a Sequence, so what is outside that belongs to another path.
        let split =
            place.within.iter().rposition(|it| matches!(program.op(it.0), Op::Sequence { waits: false, .. }));
        for (depth, &(node, exit)) in place.within.iter().enumerate() {
            let kept = path.frames[floor..first_dropped].iter().any(|frame| frame.kind.node() == Some(node));
            let kind = match program.op(node) {
                Op::Call { .. } => {
                    let outer = std::mem::replace(&mut path.base, path.words.len());
                    path.words.extend(views.next().unwrap_or_default());
                    FrameKind::Call { node, outer: outer as u32, top: path.base as u32 }
                }
                _ if kept || Some(depth) <= split => continue,
                Op::Sequence { .. } => FrameKind::Sequence { node, next: exit as u32 + 1, waits: true },
                Op::Loop { .. } => {
                    FrameKind::Loop { node, next: 1, count: self.length_of(node, path.view()) }
                }
                Op::Foreach { done, .. } => {
                    FrameKind::Foreach { node, next: 0, start: path.items.len() as u32, done: *done }
                }
                Op::While { .. } => FrameKind::While { node },
                _ if program.askers.contains_key(&node) => FrameKind::Sequence { node, next: 1, waits: true },
                // An action on the world has not begun, so it has nothing to finish.
                _ => continue,
            };
            path.frames.push(Frame { kind, join: None, stop: Stop::No });
        }
        path.at = At::Choice { node: place.route.asker(), open: true };
    }
}

/// Where the frames of the view at this place begin.
fn first_frame<T>(path: &Path<T>, view: usize) -> usize {
    let opens_it = |frame: &Frame| matches!(frame.kind, FrameKind::Call { top, .. } | FrameKind::Jobs { top, .. } if top as usize == view);
    path.frames.iter().rposition(opens_it).map_or(0, |frame| frame + 1)
}
