//! Offering an action in progress to its listeners, each of which gets one turn at it.

use super::reactions::reaction;
use super::{Listener, Offered, TraceKind, Wave};
use crate::compile::Channel;
use crate::eval::Context;
use crate::value::Entity;
use crate::world::World;

/// A listener that could have the next turn at an action. See [`Wave::contenders`].
#[derive(Clone, Copy, Debug)]
pub struct Contender {
    listener: Listener,
    priority: i64,
}

impl Contender {
    /// The entity whose graph it is in.
    pub fn host(&self) -> Entity {
        self.listener.host
    }

    /// That of its [`Trigger`](crate::Trigger).
    pub fn priority(&self) -> i64 {
        self.priority
    }
}

impl<W: World> Wave<'_, W> {
    /// Nests the run of the first listener that has not yet had its turn at an action in progress.
    /// False if none is left, which also closes the `ticket` that stands for the action.
    pub fn offer(&mut self, ticket: u32, channel: Channel, about: [Entity; 2], context: &Context) -> bool {
        let context = &mut { *context };
        W::complete_event(self, channel, context);
        self.gather(channel, about, context);
        let Some(&listener) = self.yet_to_have_a_turn().next() else {
            self.close_offer(ticket);
            return false;
        };
        self.give_turn(ticket, &listener, context);
        true
    }

    /// All that [`offer`](Self::offer) would pick from, in its order, for a game that picks for itself.
    /// The context is used as it is, without [`World::complete_event`].
    pub fn contenders(
        &mut self,
        channel: Channel,
        about: [Entity; 2],
        context: &Context,
    ) -> impl Iterator<Item = Contender> {
        self.gather(channel, about, context);
        let program = self.program;
        self.yet_to_have_a_turn()
            .map(|&listener| Contender { listener, priority: program.entry(listener.entry).trigger.priority })
    }

    /// Nests the run of one of the [`contenders`](Self::contenders), which has then had its turn.
    pub fn offer_to(&mut self, ticket: u32, contender: Contender, context: &Context) {
        self.give_turn(ticket, &contender.listener, context);
    }

    /// Gives back the latest turn at an action, so that its listener contends again.
    pub fn withdraw_offer(&mut self, ticket: u32) {
        let offered = &mut self.state.offered;
        if let Some(latest) = offered.iter().rposition(|had| had.ticket == ticket) {
            offered.remove(latest);
        }
    }

    /// Ends the offers of an action early.
    pub fn close_offer(&mut self, ticket: u32) {
        self.state.offered.retain(|had| had.ticket != ticket);
    }

    /// Of those that were last gathered.
    fn yet_to_have_a_turn(&self) -> impl Iterator<Item = &Listener> {
        let state = &*self.state;
        let has_had = |listener: &Listener| {
            state.offered.iter().any(|had| had.host == listener.host && had.entry == listener.entry)
        };
        state.buffers.heard.iter().filter(move |listener| !has_had(listener))
    }

    #[inline]
    fn give_turn(&mut self, ticket: u32, listener: &Listener, context: &Context) {
        self.state.path.pending.push(reaction(listener, context));
        self.state.offered.push(Offered { ticket, host: listener.host, entry: listener.entry });
        self.trace(listener.entry, listener.host, |by| TraceKind::Raised { by, queued: false });
    }
}
