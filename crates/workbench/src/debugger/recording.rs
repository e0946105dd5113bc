//! A history as a scenario, and a scenario as a history.

use std::path::Path;

use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind};
use cardwave_runtime::Place as FilePlace;
use cardwave_runtime::format::locate;

use super::{History, Input};
use crate::platform::{FileError, Store};
use crate::project::{Output, write_output};
use crate::scenario::{
    Command, CommandError, Expectation, Failure, Pick, Place, SaveFolder, lookup, parse_line,
};

/// A scenario that did not run to its end, and the history as far as it got.
#[derive(Debug)]
pub struct OpenFailure {
    pub failure: Failure,
    pub history: History,
}

impl History {
    /// Opens a recording, a scenario, or a snapshot such as a game saves.
    pub fn open(content: Content, saves: SaveFolder, text: &str) -> Result<Self, Box<OpenFailure>> {
        let mut history = Self::new(content, saves);
        let outcome = if text.trim_start().starts_with('(')
            || &text[locate(text, &[], &FilePlace::field(&[]))] == "Save"
        {
            history.give(Input::Restore(text.into())).map_err(|error| Failure {
                line: 1,
                text: "Save(…)".to_owned(),
                error,
            })
        } else {
            history.follow(text)
        };
        match outcome {
            Ok(()) => Ok(history),
            Err(failure) => Err(Box::new(OpenFailure { failure, history })),
        }
    }

    fn follow(&mut self, scenario: &str) -> Result<(), Failure> {
        // Opening a scenario writes nothing, so its own saves are kept here.
        let mut stepping = false;
        let mut saves = std::collections::BTreeMap::new();
        let mut reason = Vec::new();
        for (line, text) in (1..).zip(scenario.lines()) {
            let fail = |error: CommandError| Failure { line, text: text.trim().to_owned(), error };
            match parse_line(text).map_err(fail)? {
                Some(Command::Stepping(on)) => stepping = on,
                Some(Command::Save(file)) => {
                    _ = saves.insert(file, self.battle().ok_or(CommandError::NoBattle).map_err(fail)?.save())
                }
                Some(Command::Load(file)) if saves.contains_key(&file) => {
                    self.give(Input::Restore(saves[&file].as_str().into())).map_err(fail)?
                }
                // `expect reason` reads what the expectations just before it met.
                Some(command @ Command::Expect(_)) => {
                    reason.push(command);
                    let mut session = self.session_with_log();
                    reason.iter().try_for_each(|command| session.begin(command)).map_err(fail)?;
                    reason.retain(|command| matches!(command, Command::Expect(Expectation::Refused(_))));
                    continue;
                }
                Some(command) => self.execute(command).map_err(fail)?,
                None => continue,
            }
            reason.clear();
            self.run_for(stepping.then_some(0));
        }
        Ok(())
    }

    /// The inputs as a scenario, with the saves that it loads, by their names beside `stem`.
    ///
    /// As a test, it also expects what came of each play, answer and turn.
    pub fn to_scenario(&mut self, stem: &str, as_test: bool) -> (String, Vec<(String, String)>) {
        let now = self.now;
        let mut lines = Vec::new();
        let mut saves = Vec::new();
        let mut stepping = false;
        let mut expected = Vec::new();
        for place in 0..self.inputs.len() {
            let recorded = self.inputs[place].clone();
            let next = self.inputs.get(place + 1).map(|next| next.moment.before());
            let rests_at = next.unwrap_or(self.end);
            self.seek(rests_at);
            let is_cut_short = self.is_busy();
            if is_cut_short && !std::mem::replace(&mut stepping, true) {
                lines.push(Command::Stepping(true));
            }
            lines.push(match recorded.input {
                Input::Command(command) => command,
                Input::Restore(save) => {
                    saves.push((format!("{stem}-{}.save", saves.len() + 1), save.to_string()));
                    Command::Load(saves[saves.len() - 1].0.clone())
                }
            });
            let is_move = matches!(
                lines.last(),
                Some(
                    Command::Play { .. }
                        | Command::Activate { .. }
                        | Command::Raise { .. }
                        | Command::End
                        | Command::Choose(_)
                )
            );
            if is_cut_short {
                lines.extend(
                    (rests_at > recorded.moment).then_some(Command::Step(rests_at.0 - recorded.moment.0)),
                );
            } else if std::mem::take(&mut stepping) {
                lines.push(Command::Stepping(false));
            }
            if let Some(battle) = self.battle().filter(|_| as_test && (is_move || next.is_none())) {
                let facts = facts(battle, self.log());
                lines.extend(
                    facts
                        .iter()
                        .filter(|fact| next.is_none() || !expected.contains(*fact))
                        .cloned()
                        .map(Command::Expect),
                );
                expected = facts;
            }
        }
        self.seek(now);
        (lines.iter().map(|line| format!("{line}\n")).collect(), saves)
    }

    /// Writes the recording, and beside it any saves that it starts from.
    pub fn write_recording(
        &mut self,
        store: &dyn Store,
        path: &Path,
        as_test: bool,
    ) -> Result<(), FileError> {
        let (text, saves) =
            self.to_scenario(&path.file_stem().unwrap_or_default().to_string_lossy(), as_test);
        saves.iter().try_for_each(|(name, save)| {
            write_output(store, &path.with_file_name(name), Output::Save, save)
        })?;
        write_output(store, path, Output::Recording, &text)
    }
}

/// What a test should hold the battle to.
fn facts(battle: &Battle, log: Vec<String>) -> Vec<Expectation> {
    let content = battle.content();
    let mut facts = Vec::new();
    for unit in battle.units() {
        let mut amount = |name: &str, value| {
            facts.push(Expectation::Amount {
                subject: Pick::named(&battle.label(unit.entity())),
                name: name.to_owned(),
                value,
            });
        };
        amount("hp", unit.hp());
        if unit.block() > 0 {
            amount("block", unit.block());
        }
        if unit.entity() == battle.active() {
            amount("energy", unit.energy());
        }
        for id in content
            .ids(DefinitionKind::Status)
            .filter(|id| battle.statuses(unit.entity()).any(|status| status.id() == *id))
        {
            amount(id, crate::scenario::amount(battle, unit.entity(), id).unwrap_or(0));
        }
    }
    let hand = Place { unit: None, zone: "hand".to_owned() };
    let cards = lookup::labels(battle, lookup::zone(battle, &hand).unwrap_or_default());
    facts.push(Expectation::Zone { place: hand, cards });
    facts.extend((!log.is_empty()).then(|| Expectation::Log(log.join(", "))));
    facts.extend((battle.awaiting() != Awaiting::Input).then(|| Expectation::Waiting(battle.awaiting())));
    facts.extend(battle.outcome().map(|outcome| Expectation::Outcome(Some(outcome))));
    facts.extend((battle.faults() > 0).then(|| Expectation::Faults(battle.faults() as i64)));
    facts
}
