//! The history of a battle in this process, which takes every command of the scenario language.

use cardwave_battle::{Content, Event, Side};

use super::{History, Input, Moment, Recorded};
use crate::scenario::{Command, CommandError, SaveFolder, Session};

impl History<Session> {
    /// See [`Session::show_in`].
    pub fn show_in(&mut self, language: Option<&str>) {
        self.target.show_in(language);
    }

    pub fn new(content: Content, saves: SaveFolder) -> Self {
        Self::of(Session::traced(content, saves))
    }

    /// Makes `save` and `load` look in another folder, at every moment.
    pub fn set_saves(&mut self, saves: &SaveFolder) {
        for session in self.checkpoints.targets_mut().chain([&mut self.target]) {
            session.saves = saves.clone();
        }
    }

    /// Whether it comes from a recording that was made with other content.
    pub fn has_other_content(&self) -> bool {
        self.target.has_other_content
    }

    pub fn bot_side(&self) -> Option<Side> {
        self.target.bot_side()
    }

    /// Carries out a command. One that is an input replaces all that followed. If it fails, nothing has changed.
    pub fn execute(&mut self, command: Command) -> Result<(), CommandError> {
        match command {
            // The text is recorded, since the file may change.
            Command::Load(file) => self.give(Input::Restore(self.target.read(&file)?.into())),
            Command::Step(steps) => {
                for _ in 0..steps {
                    if !self.forward() {
                        break;
                    }
                }
                Ok(())
            }
            Command::Stepping(_) => Ok(()),
            // It would be out of date in a test that is saved from here.
            Command::Content(_) => self.target.begin(&command),
            // These change nothing, and so are not recorded.
            Command::Expect(_) | Command::Save(_) => self.session_with_log().begin(&command),
            _ => self.give(Input::Command(command)),
        }
    }

    pub(super) fn session_with_log(&self) -> Session {
        let mut session = self.target.clone();
        session.log = self.log();
        session
    }

    /// What Log nodes have written since the battle began.
    pub(super) fn log(&self) -> Vec<String> {
        let begins = |it: &&Recorded| {
            it.moment <= self.now && matches!(&it.input, Input::Command(command) if command.begins_a_battle())
        };
        let began = self.inputs.iter().rfind(begins).map_or(Moment(0), |it| it.moment.before());
        let events = self.events(began, self.now);
        events
            .filter_map(|(_, event)| if let Event::Log(line) = event { Some(line.clone()) } else { None })
            .collect()
    }
}
