//! Why a figure in the past was what it was, and why a trigger stayed silent.

use cardwave_battle::debug::{Explanation, Note};
use cardwave_battle::{Entity, Event, GameEvent};
use cardwave_runtime::{NodeId, TraceKind};

use super::{History, Moment, Target};

/// How an action came to its figure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reasons {
    pub explanation: Explanation,
    /// The action's own.
    pub node: Option<NodeId>,
    /// In the order in which they applied.
    pub replacements: Vec<Replacement>,
}

/// A replacement that changed an action, with the amount and target that it left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub host: Entity,
    pub node: Option<NodeId>,
    pub amount: i64,
    pub target: Entity,
}

/// What became of an entry node in a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriggerOutcome {
    Fired(Moment),
    /// It was set off, and is waiting its turn.
    Waiting(Moment),
    /// Its event came, but a filter or its condition did not hold.
    Declined(Moment),
    /// Its host had gone, the battle was over, or the step limit had stopped the wave.
    Skipped(Moment),
    /// It is in play, but its event has not come, or was someone else's.
    NoEvent,
    NotInPlay,
}

impl<T: Target> History<T> {
    /// The reasons behind the `nth` event that led to a moment, if it is the result of an action.
    pub fn reasons(&mut self, moment: Moment, nth: usize) -> Option<Reasons> {
        let place = self.events.partition_point(|(at, _)| *at < moment) + nth;
        let note = |(moment, event): &(Moment, Event)| {
            if let Event::Game(GameEvent::Note(note)) = event { Some((*moment, note.clone())) } else { None }
        };
        // The result of an action comes straight after a note that says which action it was.
        let (_, Note::Landing { action: wanted }) = note(self.events.get(place.checked_sub(1)?)?)? else {
            return None;
        };
        let mut replaced = Vec::new();
        let explanation =
            self.events.range(..place).rev().filter_map(note).find_map(|(moment, note)| match note {
                Note::Weighed { action, explanation } if action == wanted => Some(*explanation),
                Note::Replaced { action, host, amount, target, .. } if action == wanted => {
                    replaced.insert(0, (moment, Replacement { host, node: None, amount, target }));
                    None
                }
                _ => None,
            })?;
        let now = self.now;
        // The nodes are found by going back to the step that made each note.
        let mut replacements = Vec::new();
        for (moment, replacement) in replaced {
            self.seek(moment.before());
            let node = self.position().map(|(node, _)| node);
            replacements.push(Replacement { node, ..replacement });
        }
        self.seek(moment.before());
        let node = self.position().map(|(node, _)| node);
        self.seek(now);
        Some(Reasons { explanation, node, replacements })
    }

    /// The moment of the input that began the present wave, or the last one.
    pub fn wave_start(&self) -> Moment {
        let is_end = |(_, event): &&(Moment, Event)| *event == Event::WaveEnded;
        let ended =
            self.events(Moment(0), self.now.before()).rfind(is_end).map_or(Moment(0), |&(moment, _)| moment);
        let starts = || self.inputs.iter().filter(|it| it.moment <= self.now && it.input.begins_a_wave());
        let input = starts().find(|it| it.moment > ended).or(starts().next_back());
        let start = input.map_or(ended, |it| it.moment);
        start.max(self.began()).min(self.now)
    }

    /// The moment at which the present battle was started or loaded, or a campaign came to its present fight or
    /// camp. Earlier events name other entities.
    pub fn began(&self) -> Moment {
        let start = self.inputs.iter().rfind(|it| it.moment <= self.now && it.input.begins_a_battle());
        let start = start.map_or(Moment(0), |it| it.moment);
        if self.battle().and_then(|battle| battle.campaign()).is_none() {
            return start;
        }
        let changes_scene = |event: &Event| {
            matches!(event, Event::Game(GameEvent::FightBegan { .. } | GameEvent::FightEnded { .. }))
        };
        self.events(start, self.now)
            .rfind(|(_, event)| changes_scene(event))
            .map_or(start, |(moment, _)| *moment)
    }

    /// What has become of a trigger since the last wave began.
    pub fn outcome_of(&self, entry: NodeId) -> TriggerOutcome {
        let traces = || {
            self.events(self.wave_start().before(), self.now).rev().filter_map(
                |(moment, event)| match event {
                    Event::Trace(trace) if trace.entry == entry => Some((*moment, trace.kind)),
                    _ => None,
                },
            )
        };
        // Having fired once counts for more than whatever became of it later.
        match traces().find(|(_, kind)| matches!(kind, TraceKind::Started(_))).or_else(|| traces().next()) {
            Some((moment, TraceKind::Declined)) => TriggerOutcome::Declined(moment),
            Some((moment, TraceKind::Raised { .. })) if self.position().is_some() => {
                TriggerOutcome::Waiting(moment)
            }
            Some((moment, TraceKind::Skipped | TraceKind::Raised { .. })) => TriggerOutcome::Skipped(moment),
            Some((moment, _)) => TriggerOutcome::Fired(moment),
            None if self
                .battle()
                .is_some_and(|battle| battle.inspect().listeners().any(|(node, _)| node == entry)) =>
            {
                TriggerOutcome::NoEvent
            }
            None => TriggerOutcome::NotInPlay,
        }
    }
}
