//! A history as a scenario, and a scenario as a history.

use std::path::Path;

use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind};
use cardwave_runtime::Place;
use cardwave_runtime::format::locate;

use super::{History, Input};
use crate::platform::{FileError, Store};
use crate::project::{Output, write_output};
use crate::scenario::{
    Command, CommandError, Expectation, Failure, Pick, SaveFolder, ZoneRef, describe_value, lookup,
    parse_line,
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
        let is_save =
            text.trim_start().starts_with('(') || &text[locate(text, &[], &Place::field(&[]))] == "Save";
        let outcome = if is_save {
            history.give(Input::Restore(text.into())).map_err(|error| Failure {
                line: 1,
                text: "Save(…)".to_owned(),
                error,
            })
        } else {
            history.follow(text, u64::MAX)
        };
        match outcome {
            Ok(()) => Ok(history),
            Err(failure) => Err(Box::new(OpenFailure { failure, history })),
        }
    }

    /// Opens a recording, but plays no more than so many inputs and steps of it.
    pub(crate) fn open_at_most(
        content: Content,
        saves: SaveFolder,
        text: &str,
        moments: u64,
    ) -> Result<Self, Failure> {
        let mut history = Self::new(content, saves);
        history.follow(text, moments)?;
        Ok(history)
    }

    fn follow(&mut self, scenario: &str, most_moments: u64) -> Result<(), Failure> {
        let mut stepping = false;
        // Opening a scenario writes nothing, so its own saves are kept here.
        let mut saves = std::collections::BTreeMap::new();
        let mut expectations = Vec::new();
        for (line, text) in (1..).zip(scenario.lines()) {
            let fail = |error: CommandError| Failure { line, text: text.trim().to_owned(), error };
            let left = most_moments.saturating_sub(self.end.0);
            if left == 0 {
                break;
            }
            match parse_line(text).map_err(fail)? {
                Some(Command::Stepping(on)) => stepping = on,
                Some(Command::Step(steps)) => self.execute(Command::Step(steps.min(left))).map_err(fail)?,
                Some(Command::Save(file)) => {
                    let battle = self.battle().ok_or(CommandError::NoBattle).map_err(fail)?;
                    saves.insert(file, battle.save());
                }
                Some(Command::Load(file)) if saves.contains_key(&file) => {
                    self.give(Input::Restore(saves[&file].as_str().into())).map_err(fail)?
                }
                // `expect reason` reads what the expectations just before it met.
                Some(command @ Command::Expect(_)) => {
                    expectations.push(command);
                    let mut session = self.session_with_log();
                    for expectation in &expectations {
                        session.begin(expectation).map_err(fail)?;
                    }
                    expectations
                        .retain(|command| matches!(command, Command::Expect(Expectation::Refused(_))));
                    continue;
                }
                Some(command) => self.execute(command).map_err(fail)?,
                None => continue,
            }
            expectations.clear();
            self.run_for(Some(if stepping { 0 } else { left }));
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
            // The wave was cut short, so the scenario counts steps to stop at the same point.
            if is_cut_short && !stepping {
                stepping = true;
                lines.push(Command::Stepping(true));
            }
            lines.push(match recorded.input {
                Input::Command(command) => command,
                Input::Restore(save) => {
                    let file = format!("{stem}-{}.save", saves.len() + 1);
                    saves.push((file.clone(), save.to_string()));
                    Command::Load(file)
                }
            });
            let is_move = lines.last().is_some_and(Command::is_move);
            if is_cut_short {
                if rests_at > recorded.moment {
                    lines.push(Command::Step(rests_at.0 - recorded.moment.0));
                }
            } else if stepping {
                stepping = false;
                lines.push(Command::Stepping(false));
            }
            let is_last = next.is_none();
            if as_test
                && (is_move || is_last)
                && let Some(battle) = self.battle()
            {
                let facts = facts(battle, self.log());
                for fact in &facts {
                    // Along the way a test states only what has changed, and at the end everything.
                    if is_last || !expected.contains(fact) {
                        lines.push(Command::Expect(fact.clone()));
                    }
                }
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
        for (name, save) in &saves {
            write_output(store, &path.with_file_name(name), Output::Save, save)?;
        }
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
    let hand = ZoneRef { unit: None, zone: "hand".to_owned() };
    let cards = lookup::labels(battle, lookup::zone(battle, &hand).unwrap_or_default());
    facts.push(Expectation::Zone { place: hand, cards });
    facts.extend(belongings(battle));
    if !log.is_empty() {
        facts.push(Expectation::Log(log.join(", ")));
    }
    if battle.awaiting() != Awaiting::Input {
        facts.push(Expectation::Waiting(battle.awaiting()));
    }
    if let Some(outcome) = battle.outcome() {
        facts.push(Expectation::Outcome(Some(outcome)));
    }
    if battle.faults() > 0 {
        facts.push(Expectation::Faults(battle.faults() as i64));
    }
    facts
}

/// What it should hold a campaign to, or a player who carries things.
fn belongings(battle: &Battle) -> Vec<Expectation> {
    let mut facts = Vec::new();
    if let Some(campaign) = battle.campaign() {
        facts.push(Expectation::Fight(campaign.encounter.map(str::to_owned)));
        facts.extend(lookup::deck(battle).map(Expectation::Deck));
    }
    if !lookup::items(battle).is_empty() {
        facts.push(Expectation::Relics(battle.relics().map(|relic| relic.id().to_owned()).collect()));
        facts.push(Expectation::Potions(battle.potions().map(|potion| potion.id().to_owned()).collect()));
    }
    for variable in battle.variables(None).into_iter().filter(|variable| variable.is_lasting) {
        let value = describe_value(battle, &variable.value);
        facts.push(Expectation::Var { name: variable.name.to_owned(), value });
    }
    facts
}
