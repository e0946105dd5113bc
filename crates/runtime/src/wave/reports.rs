//! Telling the host what happens.

use super::{Event, Report, Wave};
use crate::catalog::Field;
use crate::eval::{Eval, Scratch};
use crate::world::World;

impl<W: World> Wave<'_, W> {
    /// Whether the host is collecting events.
    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.state.buffers.is_watched
    }

    /// Tells the host. The event is built only if someone is watching.
    #[inline(always)]
    pub fn emit(&mut self, event: impl FnOnce() -> W::Event) {
        self.tell(|| Event::Game(event()));
    }

    /// The same, for an event that holds a text of this step.
    pub fn emit_with(&mut self, event: impl FnOnce(&Eval<'_, W>) -> W::Event) {
        if self.is_watched() {
            let event = event(&self.eval());
            self.emit(|| event);
        }
    }

    /// Computes something for an event. It takes nothing from the wave's limits, so watching changes no result.
    pub fn peek<T>(&self, compute: impl FnOnce(&mut Eval<'_, W>) -> T) -> T {
        let scratch = &mut Scratch::default();
        scratch.reset(0);
        compute(&mut Eval {
            program: self.program,
            globals: &self.state.globals,
            scratch,
            view: self.state.path.view(),
        })
    }

    /// Writes a line in the log. It is built only if someone is watching.
    pub fn log(&mut self, line: impl FnOnce(&Eval<'_, W>) -> String) {
        if self.is_watched() {
            let line = line(&self.eval());
            self.tell(|| Event::Log(line));
        }
    }

    /// Gives the events that `work` emits the entities that it has [mentioned](Eval::mention) by then.
    pub fn with_mentions<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.state.buffers.scratch.keeps_mentions = self.is_watched();
        let result = work(self);
        let scratch = &mut self.state.buffers.scratch;
        scratch.keeps_mentions = false;
        scratch.mentioned.clear();
        result
    }

    #[inline(always)]
    pub(crate) fn tell(&mut self, event: impl FnOnce() -> Event<W::Event>) {
        if self.is_watched() {
            // Built here, so that what it captures need not be put in memory first.
            std::hint::cold_path();
            let event = event();
            self.reborrow().report(event, "");
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn report(self, event: Event<W::Event>, gate: &str) {
        let speaker = self.field(Field::Host);
        let buffers = &mut self.state.buffers;
        let events = &mut buffers.events;
        let mentioned = &buffers.scratch.mentioned;
        let report = Report { event: &event, place: events.len(), speaker, mentioned, gate };
        self.state.globals.world.note_report(&self.program.content, report);
        events.push(event);
    }
}
