//! Playing the same inputs on other content, and telling what that changed.

use cardwave_battle::{Content, Event, Outcome};

use super::{History, Input, Moment, Recorded, Target};
use crate::scenario::{Command, describe_event, display_name, narrate_event};

/// Steps that a history is taken past its end in order to compare it. That is done within a frame.
const MOST_CATCH_UP_STEPS: u64 = 10_000;

/// How a battle stands at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub turn: i64,
    pub outcome: Option<Outcome>,
    pub units: Vec<UnitStanding>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnitStanding {
    /// Its place, such as `enemy1`, which outlasts a rename.
    pub label: String,
    pub name: String,
    pub hp: i64,
}

/// One line of play beside another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// Where the new one first differs: its moment, what happened before, and what happens now.
    pub first_difference: Option<(Moment, String, String)>,
    /// The input that is no longer legal, and why.
    pub refused: Option<(String, String)>,
}

impl std::fmt::Display for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Restore(_) | Self::Command(Command::Restore(_)) => f.write_str("load a save"),
            Self::Command(command) => command.fmt(f),
        }
    }
}

impl<T: Target> History<T> {
    pub fn standing(&self) -> Standing {
        self.battle().map_or_else(Standing::default, |battle| Standing {
            turn: battle.turn(),
            outcome: battle.outcome(),
            units: battle
                .units()
                .map(|unit| UnitStanding {
                    label: battle.label(unit.entity()),
                    name: display_name(battle, unit.entity()),
                    hp: unit.hp(),
                })
                .collect(),
        })
    }

    /// Goes to the moment that is like `other`'s present one, and tells how the battle stands there.
    ///
    /// That is after as many inputs, and either at rest or at the same node after as many steps. There may be none.
    pub fn standing_like(&mut self, other: &Self) -> Option<Standing> {
        let given = other.inputs.partition_point(|it| it.moment <= other.now);
        let last_input = given.checked_sub(1)?;
        let began = self.inputs.get(last_input)?.moment;
        let steps = other.is_busy().then(|| other.now.0 - other.inputs[last_input].moment.0);
        let wanted = steps.map_or(Moment(u64::MAX), |steps| Moment(began.0 + steps));
        match self.inputs.get(given) {
            Some(next_input) => self.seek(wanted.min(next_input.moment.before())),
            None => {
                self.seek(wanted);
                self.run_for(Some(wanted.0.saturating_sub(self.now.0).min(MOST_CATCH_UP_STEPS)));
            }
        }
        let next_node = |history: &Self| history.content().name_of(history.position()?.0);
        let is_like = match steps {
            Some(_) => self.now == wanted && next_node(self) == next_node(other),
            None => !self.is_busy(),
        };
        is_like.then(|| self.standing())
    }

    /// The same inputs on new content, left at the place that corresponds to now.
    ///
    /// It is compared with `baseline`, which was given the same inputs, or else with this history.
    pub fn replayed(&mut self, content: Content, baseline: Option<&mut Self>) -> (Self, Comparison) {
        let now = self.now;
        let was_paused = self.is_busy();
        let given = self.inputs.partition_point(|it| it.moment <= now);
        let steps_since =
            |count: usize, moment: Moment| moment.0 - self.inputs[..count].last().map_or(0, |it| it.moment.0);
        let offset = steps_since(given, now);
        let last_offset = steps_since(self.inputs.len(), self.end);
        self.seek(self.end);
        let tail = (self.is_busy() && self.unplayed.is_empty()).then_some(last_offset);
        let mut comparison = Comparison::default();

        let mut new = Self::of(self.target.restarted(content));
        let as_given = || self.inputs.iter().chain(&self.unplayed).cloned().collect();
        let all: Vec<Recorded> = self.rewritten.clone().unwrap_or_else(as_given);
        for (place, recorded) in all.iter().enumerate() {
            new.run_for(recorded.interrupts_after);
            if let Err(error) = new.give(recorded.input.clone()) {
                comparison.refused = Some((recorded.input.to_string(), error.to_string()));
                new.unplayed = all[place..].to_vec();
                break;
            }
        }
        new.run_for(tail.filter(|_| comparison.refused.is_none()));
        let is_from_the_past = now < self.end;
        comparison.first_difference = baseline.unwrap_or(self).first_difference(&new);
        self.seek(now);
        if let Some(last_given) = given
            .checked_sub(1)
            .and_then(|place| new.inputs.get(place))
            .filter(|_| was_paused || is_from_the_past)
        {
            let wave_end = new.inputs.get(given).map_or(new.end, |next| next.moment.before());
            new.seek(if was_paused { Moment(last_given.moment.0 + offset).min(wave_end) } else { wave_end });
        }
        (new, comparison)
    }

    /// Changes the commands that the next replay gives.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut Command)) {
        let all =
            self.rewritten.get_or_insert_with(|| self.inputs.iter().chain(&self.unplayed).cloned().collect());
        for recorded in all {
            if let Input::Command(command) = &mut recorded.input {
                change(command);
            }
        }
    }

    /// Takes so many steps, or runs to the wave's end.
    pub(super) fn run_for(&mut self, steps: Option<u64>) {
        for _ in 0..steps.unwrap_or(u64::MAX) {
            if !(self.is_busy() && self.forward()) {
                break;
            }
        }
    }

    /// Events are compared by label, so that a new name is no difference.
    fn first_difference(&mut self, new: &Self) -> Option<(Moment, String, String)> {
        // The new history may have been stepped further than this one ever was.
        self.standing_like(new);
        self.seek(self.end);
        let mut before = self.story();
        let mut after = new.story();
        let tell = |history: &Self, line: Option<(Moment, &Event, String)>| {
            line.and_then(|line| narrate_event(history.battle()?, line.1))
                .unwrap_or_else(|| "nothing more".to_owned())
        };
        loop {
            match (before.next(), after.next()) {
                (None, None) => return None,
                // A wave that is still under way has not left out what it has yet to do.
                (None, Some(_)) if self.is_busy() => return None,
                (Some(_), None) if new.is_busy() => return None,
                (Some(before), Some(after)) if before.2 == after.2 => {}
                (before, after) => {
                    let moment = after.as_ref().map_or(new.end, |line| line.0);
                    return Some((moment, tell(self, before), tell(new, after)));
                }
            }
        }
    }

    fn story(&self) -> impl Iterator<Item = (Moment, &Event, String)> {
        self.events
            .iter()
            .filter_map(|(moment, event)| Some((*moment, event, describe_event(self.battle()?, event)?)))
    }
}
