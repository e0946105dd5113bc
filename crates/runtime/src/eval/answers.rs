//! Pure graphs that the game or another graph asks: modifiers, permissions and pure functions.

use super::{Context, Eval, Expr, HEADER};
use crate::check::Effort;
use crate::compile::{CHARGED_COST, Channel, EntryCode, EntryId, GraphId};
use crate::nodes::function::MOST_PURE_INPUTS;
use crate::value::{AsWord, DEFAULT_WORD, Entity, Word};
use crate::world::World;

/// What one answer node said.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The entity whose graph holds the node.
    pub host: Entity,
    /// The node's [`Trigger::detail`](crate::Trigger::detail).
    pub detail: u32,
    /// The node's [`Trigger::priority`](crate::Trigger::priority). Answers are not sorted by it.
    pub priority: i64,
    word: Word,
    entry: EntryId,
}

impl Answer {
    /// What the node's [`Trigger::value`](crate::Trigger::value) came to.
    pub fn value<T: AsWord>(&self) -> T {
        T::from_word(self.word)
    }
}

impl<W: World> Eval<'_, W> {
    /// False if nothing listens on the channel. A cheap test before building a question.
    #[inline(always)]
    pub fn is_heard(&self, channel: Channel) -> bool {
        self.globals.listeners.any(channel)
    }

    /// Asks every answer node on `channel` that listens to everyone or to one of `about`, in no set order.
    #[inline(always)]
    pub fn ask(
        &mut self,
        channel: Channel,
        about: [Entity; 2],
        context: &Context,
        mut each: impl FnMut(Answer),
    ) {
        let program = self.program;
        let globals = self.globals;
        for listener in globals.listeners.hearing(channel, about) {
            let entry = program.entry(listener.entry);
            if let Some(word) =
                self.answer_of(listener.entry, entry, (listener.host, listener.owner), context)
            {
                let detail = entry.trigger.detail;
                let priority = entry.trigger.priority;
                each(Answer { host: listener.host, detail, priority, word, entry: listener.entry });
            }
        }
    }

    /// The node that gave an answer.
    pub fn node_of(&self, answer: &Answer) -> crate::NodeId {
        crate::NodeId(self.program.entry(answer.entry).origin)
    }

    /// Runs `compute` unless it is already running for the same `key`, which is how a modifier
    /// that asks for the value it modifies gets the base.
    #[inline(always)]
    pub fn unless_asking<T>(&mut self, key: u64, compute: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.scratch.open_questions.is_empty() && self.scratch.open_questions.contains(&key) {
            return None;
        }
        self.scratch.open_questions.push(key);
        let value = compute(self);
        self.scratch.open_questions.pop();
        Some(value)
    }

    /// Lets a value node read up to `inputs` inputs of a graph's control nodes. The checker cannot
    /// see such reads, so they are counted here. `None` once a limit is met.
    pub fn reach_into<T>(
        &mut self,
        graph: GraphId,
        inputs: usize,
        read: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        /// The game's own code between the two graphs, as so many value nodes.
        const BETWEEN: u32 = 16;
        let depth = self.program.graphs.get(graph.index())?.value_depth + BETWEEN;
        let effort = Effort { depth, cost: CHARGED_COST.saturating_mul(inputs as u64) };
        let value = if self.scratch.enter(effort) { Some(read(self)) } else { None };
        self.scratch.leave(effort, None);
        value
    }

    /// An entry's value, if its condition holds in this context.
    #[inline(always)]
    pub(crate) fn answer_of(
        &mut self,
        id: EntryId,
        entry: &EntryCode<W>,
        (host, source): (Entity, Entity),
        context: &Context,
    ) -> Option<Word> {
        let trigger = &entry.trigger;
        if trigger.topic.is_some_and(|topic| topic != context.topic()) {
            return None;
        }
        match (trigger.when.as_constant(), trigger.value.as_constant()) {
            (Some(when), Some(value)) => when.then_some(value),
            _ => self.compute_answer(entry, &Context { host, source, ..*context }.header(id.0.into())),
        }
    }

    #[inline(always)]
    fn compute_answer(&mut self, entry: &EntryCode<W>, view: &[Word]) -> Option<Word> {
        let mut eval = self.with_view(view);
        let holds = eval.scratch.enter(entry.effort) && eval.get(&entry.trigger.when);
        let value = if holds { Some(eval.get(&entry.trigger.value)) } else { None };
        eval.scratch.leave(entry.effort, Some(entry.origin));
        value
    }

    pub(crate) fn call_pure(&mut self, function: usize, output: usize, inputs: &[Expr<W>]) -> Word {
        let program = self.program;
        let code = &program.functions[function];
        let Some(entry) = code.entry else { return DEFAULT_WORD };
        let Some(value) = code.values.get(output) else { return DEFAULT_WORD };
        // The view fits on the native stack, which is why a pure function has a limit on its inputs.
        let mut view = [0; HEADER + MOST_PURE_INPUTS];
        view[..HEADER].copy_from_slice(&Context::of_view(self.view).header(entry.0.into()));
        for (slot, input) in view[HEADER..].iter_mut().zip(inputs) {
            *slot = self.word(input);
        }
        let word =
            if self.scratch.enter(code.effort) { self.with_view(&view).word(value) } else { DEFAULT_WORD };
        self.scratch.leave(code.effort, Some(program.entry(entry).origin));
        word
    }
}
