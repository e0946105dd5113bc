//! What the debugger needs of the thing that it debugs.

use cardwave_battle::{Battle, Content, Event};

use super::Input;
use crate::scenario::{CommandError, Session};

/// Something to debug. A copy of it, given the same inputs and steps, must come to the same state.
pub trait Target: Clone {
    fn content(&self) -> &Content;

    /// `None` until an input has begun one.
    fn battle(&self) -> Option<&Battle>;

    /// Whether the wave could go on with no further input.
    fn is_busy(&self) -> bool;

    /// Takes one step. False if it is not busy.
    fn step(&mut self) -> bool;

    /// Takes an input, and stops before the next step. One that fails has changed nothing.
    fn give(&mut self, input: &Input) -> Result<(), CommandError>;

    /// What has happened since this was last called, traces included.
    fn take_events(&mut self) -> impl Iterator<Item = Event>;

    /// The same kind of target with other content, before any input.
    fn restarted(&self, content: Content) -> Self;
}

/// A battle in this process.
impl Target for Session {
    fn content(&self) -> &Content {
        &self.content
    }

    fn battle(&self) -> Option<&Battle> {
        Session::battle(self)
    }

    fn is_busy(&self) -> bool {
        Session::is_busy(self)
    }

    fn step(&mut self) -> bool {
        Session::step(self)
    }

    fn give(&mut self, input: &Input) -> Result<(), CommandError> {
        match input {
            Input::Command(command) => self.begin(command),
            Input::Restore(save) => self.restore(save),
        }
    }

    fn take_events(&mut self) -> impl Iterator<Item = Event> {
        // The history has the log among its events, so the checkpoints need not carry it.
        self.log.clear();
        self.events.drain(..)
    }

    fn restarted(&self, content: Content) -> Self {
        Session::traced(content, self.saves.clone())
    }
}
