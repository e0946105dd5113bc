//! Rules 6 and 7: how actions and tasks set off other runs.

use std::cmp::Reverse;

use super::{Job, Listener, Listening, TraceKind, Wave};
use crate::compile::{Channel, EntryCode, EntryFilter, EntryId, GraphId, Timing};
use crate::eval::Context;
use crate::limits::{self, Limit};
use crate::value::{AsWord, Entity};
use crate::world::World;

/// When the reactions to an event start.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// As each trigger's timing says.
    ByTiming,
    /// Inside the present action.
    Nested,
}

impl<W: World> Wave<'_, W> {
    /// Puts a graph's triggers and answer nodes into play.
    #[inline(always)]
    pub fn listen(&mut self, listening: Listening) {
        if self.program.graphs.get(listening.graph.index()).is_some_and(|graph| !graph.hearers.is_empty()) {
            self.state.globals.listeners.add(self.program, listening);
        }
    }

    /// Takes them out again. `graph` is the one that the host was listening with.
    #[inline]
    pub fn stop_listening(&mut self, host: Entity, graph: GraphId) {
        if self.program.graphs.get(graph.index()).is_some_and(|graph| !graph.hearers.is_empty()) {
            self.state.globals.listeners.remove(self.program, host, graph);
        }
    }

    /// False if nothing listens on the channel.
    #[inline(always)]
    pub fn is_heard(&self, channel: Channel) -> bool {
        self.state.globals.listeners.any(channel)
    }

    /// False only if nothing listens on the channel for this [topic](crate::Field::TOPIC).
    #[inline(always)]
    pub fn is_heard_on(&self, channel: Channel, topic: impl AsWord) -> bool {
        self.state.globals.listeners.any_on(channel, topic.to_word())
    }

    /// False if nothing listens on any of the channels.
    #[inline(always)]
    pub fn is_any_heard<const N: usize>(&self, channels: [Channel; N]) -> bool {
        self.state.globals.listeners.any_of(channels)
    }

    /// The [owner](Listening::owner) behind each node that listens on the channel.
    #[inline]
    pub fn owners_listening(&self, channel: Channel) -> impl Iterator<Item = Entity> {
        self.state.globals.listeners.on(channel).map(|listener| listener.owner)
    }

    /// Tells this step from the others of its wave.
    pub fn step_number(&self) -> u64 {
        self.state.limiter.left()
    }

    /// Whether any delayed body is waiting.
    pub fn has_delayed(&self) -> bool {
        !self.state.delayed.is_empty()
    }

    /// Whether a fault has silenced all triggers and modifiers for the rest of this wave.
    pub fn is_silenced(&self) -> bool {
        self.state.limiter.faulted != super::Faulted::No
    }

    /// Raises an event for those that listen to everyone or to one of `about`. Their reactions start
    /// after the present step, each with its own host and source in place of the context's.
    #[inline(always)]
    pub fn raise(&mut self, channel: Channel, about: [Entity; 2], context: impl FnOnce() -> Context) {
        if self.is_heard(channel) {
            self.reborrow().raise_heard(channel, about, &mut context(), Start::ByTiming);
        }
    }

    /// Like [`raise`](Self::raise), but every run is nested in the present action, whatever its timing.
    pub fn raise_nested(&mut self, channel: Channel, about: [Entity; 2], context: &Context) {
        self.raise_heard(channel, about, &mut { *context }, Start::Nested);
    }

    /// Nests a run for each of a graph's entry nodes on `channel`, in the graph's order.
    #[inline(always)]
    pub fn call(&mut self, graph: GraphId, channel: Channel, context: &Context) {
        let program = self.program;
        let Some(graph) = program.graphs.get(graph.index()) else { return };
        for &EntryFilter { entry, channel: own, topic, is_unconditional, .. } in &graph.entry_filters {
            if own == channel
                && topic.is_none_or(|topic| topic == context.topic())
                && (is_unconditional || self.is_met_out_of_line(entry, *context))
            {
                self.state.path.pending.push(Job::Run { entry, context: *context });
                self.trace(entry, context.host, |by| TraceKind::Raised { by, queued: false });
            }
        }
    }

    #[cold]
    fn is_met_out_of_line(&mut self, id: EntryId, context: Context) -> bool {
        self.is_met(id, self.program.entry(id), (context.host, context.source), &context)
    }

    /// Whether nothing is queued, paused, delayed or just raised, so that settling would do nothing.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        let state = &*self.state;
        state.delayed.len() | state.queue.len() | state.just_paused.len() == 0 && !self.is_interrupted()
    }

    /// Nests a task after whatever the present step has raised so far.
    #[inline(always)]
    pub fn then(&mut self, task: W::Task) {
        self.state.path.pending.push(Job::Task(task));
    }

    /// Puts a task at the back of the wave.
    pub fn queue(&mut self, task: W::Task) {
        self.enqueue(Job::Task(task));
    }

    /// Makes what follows wait for every queued run, including those that they queue.
    #[inline(always)]
    pub fn settle(&mut self) {
        let state = &mut *self.state;
        if state.path.pending.len() > state.buffers.raised_from
            || !state.queue.is_empty()
            || !state.just_paused.is_empty()
        {
            state.path.pending.push(Job::Settle);
        }
    }

    /// Whether any pause has split off the acting path, so that a new one would wait behind it.
    pub fn has_split(&self) -> bool {
        !self.state.just_paused.is_empty()
    }

    /// Makes what follows wait for the pauses that have split off the acting path.
    #[inline]
    pub fn after_pauses(&mut self) {
        if !self.state.just_paused.is_empty() {
            self.state.path.pending.push(Job::AfterPauses);
        }
    }

    /// Whether the present step has raised anything that should run before it goes on.
    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.state.path.pending.len() > self.state.buffers.raised_from
    }

    /// Lists in the buffers those whose condition holds, in the order that they react.
    pub(super) fn gather(&mut self, channel: Channel, about: [Entity; 2], context: &Context) {
        let program = self.program;
        // Taken out, so that it can be filled while conditions are computed.
        let mut heard = std::mem::take(&mut self.state.buffers.heard);
        heard.clear();
        let mut eval = self.eval();
        let globals = eval.globals;
        for listener in globals.listeners.hearing(channel, about) {
            let entry = program.entry(listener.entry);
            let is_unconditional =
                entry.trigger.topic.is_none() && entry.trigger.when.as_constant() == Some(true);
            if is_unconditional
                || eval.answer_of(listener.entry, entry, (listener.host, listener.owner), context).is_some()
            {
                heard.push(*listener);
            }
        }
        if heard.len() > 1 {
            heard.sort_unstable_by_key(|listener| {
                let priority = program.entry(listener.entry).trigger.priority;
                (Reverse(priority), globals.world.precedence(listener.host), listener.entry)
            });
        }
        self.state.buffers.heard = heard;
        if self.state.buffers.tracing {
            self.trace_declined(channel, about);
        }
    }

    #[cold]
    fn trace_declined(&mut self, channel: Channel, about: [Entity; 2]) {
        let mut heard: Vec<_> =
            self.state.buffers.heard.iter().map(|listener| (listener.entry, listener.host)).collect();
        heard.sort_unstable();
        let declined: Vec<_> = self
            .state
            .globals
            .listeners
            .hearing(channel, about)
            .map(|listener| (listener.entry, listener.host))
            .collect();
        for (entry, host) in declined.into_iter().filter(|listener| heard.binary_search(listener).is_err()) {
            self.trace(entry, host, |_| TraceKind::Declined);
        }
    }

    #[inline(always)]
    fn is_met(
        &mut self,
        id: EntryId,
        entry: &EntryCode<W>,
        parties: (Entity, Entity),
        context: &Context,
    ) -> bool {
        entry.trigger.topic.is_none_or(|topic| topic == context.topic())
            && entry
                .trigger
                .when
                .as_constant()
                .unwrap_or_else(|| self.eval().answer_of(id, entry, parties, context).is_some())
    }

    fn raise_heard(&mut self, channel: Channel, about: [Entity; 2], context: &mut Context, start: Start) {
        W::complete_event(self, channel, context);
        // Most channels have one listener, which needs no sorting. A trace takes the long way, to say who declined.
        let first =
            match self.state.globals.listeners.sole(channel, about).filter(|_| !self.state.buffers.tracing) {
                Some(None) => return,
                Some(Some(&first)) => first,
                None => return self.raise_among_several(channel, about, context, start),
            };
        self.react_if_met(&first, context, start);
    }

    #[inline(never)]
    fn raise_among_several(&mut self, channel: Channel, about: [Entity; 2], context: &Context, start: Start) {
        let (first, second) = {
            let mut all = self.state.globals.listeners.hearing(channel, about);
            (all.next().copied(), all.next())
        };
        let Some(first) = first else { return };
        if second.is_some() || self.state.buffers.tracing {
            return self.raise_in_order(channel, about, context, start);
        }
        self.react_if_met(&first, context, start);
    }

    #[inline(always)]
    fn react_if_met(&mut self, listener: &Listener, context: &Context, start: Start) {
        if self.is_met(
            listener.entry,
            self.program.entry(listener.entry),
            (listener.host, listener.owner),
            context,
        ) {
            self.react(listener, context, start);
        }
    }

    #[inline(never)]
    fn raise_in_order(&mut self, channel: Channel, about: [Entity; 2], context: &Context, start: Start) {
        self.gather(channel, about, context);
        for index in 0..self.state.buffers.heard.len() {
            self.react(&{ self.state.buffers.heard[index] }, context, start);
        }
    }

    #[inline(always)]
    fn react(&mut self, listener: &Listener, context: &Context, start: Start) {
        let nested = start == Start::Nested;
        let queued = !nested && self.program.entry(listener.entry).trigger.timing == Timing::Queued;
        self.trace(listener.entry, listener.host, |by| TraceKind::Raised { by, queued });
        if queued {
            self.enqueue(reaction(listener, context));
        } else if nested || self.state.just_paused.is_empty() {
            // Built only once there is room, the job is written in place and not copied.
            self.state.path.pending.extend(std::iter::once_with(|| reaction(listener, context)));
        } else {
            // A path has just paused, and a reaction must not overtake it.
            self.react_after_pauses(reaction(listener, context));
        }
    }

    #[cold]
    fn react_after_pauses(&mut self, job: Job<W::Task>) {
        let mut behind = self.spare_path();
        behind.run_pending();
        behind.pending.push(job);
        self.line_up(behind);
    }

    #[inline(never)]
    fn enqueue(&mut self, job: Job<W::Task>) {
        // The world's tasks are never refused, since they must run even after a fault.
        if self.state.queue.len() >= limits::WAITING && matches!(job, Job::Run { .. }) {
            self.state.buffers.scratch.fail(Limit::Waiting);
        }
        self.state.queue.push_back(job);
    }
}

#[inline]
pub(super) fn reaction<T>(listener: &Listener, context: &Context) -> Job<T> {
    Job::Run {
        entry: listener.entry,
        context: Context { host: listener.host, source: listener.owner, ..*context },
    }
}
