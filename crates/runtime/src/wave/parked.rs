//! Runs that a game sets aside and takes up again when its own rules say so, such as the links of a chain.

use super::{At, Faulted, Halt, Job, TraceKind, Wave, entry_of, first_word};
use crate::compile::{EntryId, Pc};
use crate::{Context, Eval, Limit, Word, World, limits};

/// A copy of a run's view, and the action that goes on from it.
#[derive(Clone, Debug)]
pub(crate) struct Parked {
    pub(crate) ticket: u32,
    pub(crate) node: Pc,
    pub(crate) view: Vec<Word>,
}

/// An entry node that the game starts by itself. See [`Build::entrance`](crate::Build::entrance).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entrance(pub(crate) EntryId);

impl<W: World> Wave<'_, W> {
    /// Nests a run of one entry node.
    #[doc(hidden)]
    pub fn enter(&mut self, Entrance(entry): Entrance, context: &Context) {
        self.state.path.pending.push(Job::Run { entry, context: *context });
        self.trace(entry, context.host, |by| TraceKind::Raised { by, queued: false });
    }

    /// Keeps a copy of the run as it stands, under a number of the game's choosing. Parking again
    /// under that number renews the copy, which still belongs to the action that parked it first.
    #[doc(hidden)]
    pub fn park(&mut self, ticket: u32) -> Result<(), Halt> {
        let state = &mut *self.state;
        let (parked, view) = (&mut state.board.parked, state.path.view());
        if let Some(known) = parked.iter_mut().rfind(|it| it.ticket == ticket) {
            if known.view.first().map(|&first| entry_of(first)) == view.first().map(|&first| entry_of(first))
            {
                view.clone_into(&mut known.view);
            }
        } else if parked.len() >= limits::WAITING
            || parked.len().saturating_mul(view.len()) > limits::VIEW_WORDS
        {
            return Err(Halt(Limit::Waiting));
        } else if let Some(node) = state.path.at.node() {
            let mut copy = state.work.spare_views.pop().unwrap_or_default();
            view.clone_into(&mut copy);
            parked.push(Parked { ticket, node, view: copy });
        }
        Ok(())
    }

    /// Nests a run that begins with the parking action, [resumed](Self::is_resumed). The copy stays parked.
    #[doc(hidden)]
    pub fn take_up(&mut self, ticket: u32) {
        self.state.path.pending.push(Job::Parked(ticket));
    }

    #[doc(hidden)]
    pub fn drop_parked(&mut self, ticket: u32) {
        let parked = &mut self.state.board.parked;
        let dropped = parked.iter().rposition(|it| it.ticket == ticket).map(|place| parked.remove(place));
        self.state.work.spare_views.extend(dropped.map(|it| it.view));
    }

    pub(super) fn start_parked(&mut self, ticket: u32) {
        let state = &mut *self.state;
        let Some(place) = state
            .board
            .parked
            .iter()
            .rposition(|it| it.ticket == ticket)
            .filter(|_| !state.over && state.guard.faulted == Faulted::No)
        else {
            return;
        };
        let run = state.next_run();
        let Parked { node, view, .. } = &state.board.parked[place];
        let (entry, context) = (entry_of(view[0]), Context::of_view(view));
        state.path.open_view(context.header(first_word(entry, false, run)), (view, false));
        state.path.at = At::Again(*node);
        self.trace(entry, context.host, |_| TraceKind::TakenUp(run));
    }
}

impl<W: World> Eval<'_, W> {
    /// Computes something as a parked run sees it. `None` if there is no such run.
    #[doc(hidden)]
    pub fn within_parked<T>(
        &mut self,
        ticket: u32,
        compute: impl FnOnce(&mut Eval<'_, W>) -> T,
    ) -> Option<T> {
        let parked = self.board.parked.iter().rfind(|it| it.ticket == ticket)?;
        Some(compute(&mut self.with_view(&parked.view)))
    }

    /// Computes something as a run of this entry would on its first step.
    #[doc(hidden)]
    pub fn within_entrance<T>(
        &mut self,
        Entrance(entry): Entrance,
        context: &Context,
        compute: impl FnOnce(&mut Eval<'_, W>) -> T,
    ) -> T {
        compute(&mut self.with_view(&context.header(entry.0.into())))
    }
}
