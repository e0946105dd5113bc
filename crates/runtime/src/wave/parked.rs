//! Runs that a game sets aside and takes up again when its own rules say so, such as the links of a chain.

use super::delayed::entity_places;
use super::{At, Engine, Faulted, Halt, Job, NodeName, TraceKind, Wave, entry_of, first_word};
use crate::compile::{EntryId, Pc};
use crate::eval::field_slot;
use crate::{AsWord, Context, Entity, Eval, Field, Limit, Word, World};

/// A copy of a run's view, and the action that goes on from it.
#[derive(Clone, Debug)]
pub(crate) struct Parked {
    pub(crate) ticket: u32,
    pub(crate) node: Pc,
    pub(crate) view: Vec<Word>,
}

/// The parked runs, oldest first. Those that were dropped stand behind them, for their buffers.
#[derive(Debug, Default)]
pub(crate) struct ParkedRuns {
    all: Vec<Parked>,
    count: usize,
}

impl ParkedRuns {
    pub(crate) fn push(&mut self, ticket: u32, node: Pc, view: &[Word]) {
        match self.all.get_mut(self.count) {
            Some(spare) => {
                spare.ticket = ticket;
                spare.node = node;
                view.clone_into(&mut spare.view);
            }
            None => self.all.push(Parked { ticket, node, view: view.to_vec() }),
        }
        self.count += 1;
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    pub(super) fn runs_mut(&mut self) -> &mut [Parked] {
        &mut self.all[..self.count]
    }

    fn place_of(&self, ticket: u32) -> Option<usize> {
        self.iter().rposition(|it| it.ticket == ticket)
    }
}

impl std::ops::Deref for ParkedRuns {
    type Target = [Parked];

    #[inline]
    fn deref(&self) -> &[Parked] {
        &self.all[..self.count]
    }
}

impl Clone for ParkedRuns {
    fn clone(&self) -> Self {
        Self { all: self.to_vec(), count: self.count }
    }

    fn clone_from(&mut self, source: &Self) {
        self.clear();
        for it in source.iter() {
            self.push(it.ticket, it.node, &it.view);
        }
    }
}

/// An entry node that the game starts by itself. See [`Build::entry_point`](crate::Build::entry_point).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint(pub(crate) EntryId);

impl<W: World> Engine<W> {
    /// The node that a run was [parked](Wave::park) at.
    pub fn parked_at(&self, ticket: u32) -> Option<NodeName> {
        let parked = self.state.globals.parked.iter().rfind(|it| it.ticket == ticket)?;
        Some(self.program.node_name(self.program.origin(parked.node)))
    }
}

impl<W: World> Wave<'_, W> {
    /// Nests a run of one entry node.
    pub fn enter(&mut self, EntryPoint(entry): EntryPoint, context: &Context) {
        self.state.path.pending.push(Job::Run { entry, context: *context });
        self.trace(entry, context.host, |by| TraceKind::Raised { by, queued: false });
    }

    /// Keeps a copy of the run as it stands, under a number of the game's choosing. Parking again
    /// under that number renews the copy, which still belongs to the action that parked it first.
    pub fn park(&mut self, ticket: u32) -> Result<(), Halt> {
        let state = &mut *self.state;
        let parked = &mut state.globals.parked;
        let view = state.path.view();
        if let Some(known) = parked.place_of(ticket).map(|place| &mut parked.all[place]) {
            // A view of another graph, such as a function that the run called, must not replace it.
            if known.view.first().map(|&first| entry_of(first)) == view.first().map(|&first| entry_of(first))
            {
                view.clone_into(&mut known.view);
            }
        } else if state.path.overflows(self.program, parked.len(), |path| path.view().len()) {
            return Err(Halt(Limit::Waiting));
        } else if let Some(node) = state.path.at.node() {
            parked.push(ticket, node, state.path.view());
        }
        Ok(())
    }

    /// Parks a copy of a parked run under another number, with another source. It does nothing if there is no such run.
    pub fn copy_parked(&mut self, original: u32, ticket: u32, source: Entity) -> Result<(), Halt> {
        let state = &mut *self.state;
        let parked = &mut state.globals.parked;
        let Some(place) = parked.place_of(original) else { return Ok(()) };
        let size = parked[place].view.len();
        if state.path.overflows(self.program, parked.len(), |_| size) {
            return Err(Halt(Limit::Waiting));
        }
        let view = std::mem::take(&mut parked.all[place].view);
        parked.push(ticket, parked[place].node, &view);
        parked.all[place].view = view;
        let copy = parked.count - 1;
        parked.all[copy].view[field_slot(Field::Source) as usize] = source.to_word();
        Ok(())
    }

    /// Makes a parked run that knows of `old` mean another entity by it. `new` is called only if it does.
    pub fn replace_in_parked(&mut self, ticket: u32, old: Entity, new: impl FnOnce(&mut Self) -> Entity) {
        let Some(run) = self.state.globals.parked.place_of(ticket) else { return };
        let program = self.program;
        let find = |view: &[Word]| entity_places(program, view).find(|&at| view[at] == old.to_word());
        if find(&self.state.globals.parked[run].view).is_none() {
            return;
        }
        let new = new(self);
        let view = &mut self.state.globals.parked.all[run].view;
        while let Some(place) = find(view).filter(|_| new != old) {
            view[place] = new.to_word();
        }
    }

    /// Nests a run that begins with the parking action, [resumed](Self::is_resumed). The copy stays parked.
    pub fn resume_parked(&mut self, ticket: u32) {
        self.state.path.pending.push(Job::Parked(ticket));
    }

    /// Forgets a parked run, if there is one under this number.
    pub fn drop_parked(&mut self, ticket: u32) {
        let parked = &mut self.state.globals.parked;
        if let Some(place) = parked.place_of(ticket) {
            // It moves behind the live ones, where its buffer serves the next to be parked.
            parked.all[place..parked.count].rotate_left(1);
            parked.count -= 1;
        }
    }

    #[inline(never)]
    pub(super) fn start_parked(&mut self, ticket: u32) {
        let state = &mut *self.state;
        let Some(place) = state
            .globals
            .parked
            .place_of(ticket)
            .filter(|_| !state.over && state.limiter.faulted == Faulted::No)
        else {
            return;
        };
        let run = state.next_run();
        let Parked { node, view, .. } = &state.globals.parked[place];
        let entry = entry_of(view[0]);
        let host = Context::of_view(view).host;
        state.path.reopen_view(first_word(entry, false, run), view);
        state.path.at = At::Again(*node);
        self.trace(entry, host, |_| TraceKind::TakenUp(run));
    }
}

impl<W: World> Eval<'_, W> {
    /// Computes something as a parked run sees it. `None` if there is no such run.
    #[inline]
    pub fn within_parked<T>(
        &mut self,
        ticket: u32,
        compute: impl FnOnce(&mut Eval<'_, W>) -> T,
    ) -> Option<T> {
        let parked = self.globals.parked.iter().rfind(|it| it.ticket == ticket)?;
        Some(compute(&mut self.with_view(&parked.view)))
    }

    /// Computes something as a run of this entry would on its first step.
    #[inline(always)]
    pub fn within_entry<T>(
        &mut self,
        EntryPoint(entry): EntryPoint,
        context: &Context,
        compute: impl FnOnce(&mut Eval<'_, W>) -> T,
    ) -> T {
        compute(&mut self.with_view(&context.header(entry.0.into())))
    }
}
