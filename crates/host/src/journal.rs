//! A battle's inputs, kept as lines of a scenario.

use cardwave_battle::{Awaiting, Battle, Decimal, Entity, Event};
use serde::{Deserialize, Serialize};

use crate::naming::{Quoted, pick_at, pick_of_card, pick_of_holder, pick_of_item};
use crate::shapes::{Action, ActionKind};

/// It counts steps just as a scenario does, so that an input in the middle of a wave comes at the same point.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Journal {
    /// Of the content.
    pub(crate) fingerprint: u64,
    pub(crate) entries: Vec<Entry>,
    /// Since the last entry.
    pub(crate) steps: u64,
    /// Whether the work that follows the last entry, before any step, is still to do.
    is_fresh: bool,
    /// Millionths of a second that have passed at a timer, and have no entry yet.
    ticked: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The steps since the entry before, if the wave could have gone on.
    pub(crate) interrupts_after: Option<u64>,
    pub(crate) line: String,
}

impl Journal {
    pub(crate) fn new(battle: &Battle, line: String) -> Self {
        let entries = vec![Entry { interrupts_after: None, line }];
        Self { fingerprint: battle.content().fingerprint(), entries, steps: 0, is_fresh: true, ticked: 0 }
    }

    /// One that starts from the battle as it stands.
    pub(crate) fn from_now(battle: &Battle) -> Self {
        Self::new(battle, format!("restore {}", Quoted(&battle.save())))
    }

    /// Call it before each input, and give the result to [`note`](Self::note).
    pub(crate) fn position(&mut self, battle: &mut Battle, events: &mut Vec<Event>) -> Option<u64> {
        self.settle(battle, events);
        (battle.awaiting() == Awaiting::Steps).then_some(self.steps)
    }

    pub(crate) fn note(&mut self, interrupts_after: Option<u64>, line: String) {
        self.note_time();
        self.entries.push(Entry { interrupts_after, line });
        self.steps = 0;
        self.is_fresh = true;
    }

    /// The many ticks of one timer make one entry.
    pub(crate) fn tick(&mut self, battle: &mut Battle, seconds: Decimal, events: &mut Vec<Event>) {
        let position = self.position(battle, events);
        if battle.time_left().is_none() {
            return;
        }
        battle.tick(seconds);
        if battle.awaited_gate().is_some() {
            // Time that is spent at a gate must not be left over for the next timer.
            battle.run_steps(0, events);
        }
        if position.is_some() {
            return self.note(position, format!("tick {seconds}"));
        }
        self.ticked = self.ticked.saturating_add(seconds.millionths().max(0));
        if battle.awaiting() == Awaiting::Steps {
            self.note_time();
        }
    }

    fn note_time(&mut self) {
        let seconds = Decimal::from_millionths(std::mem::take(&mut self.ticked));
        if seconds > Decimal::ZERO {
            self.note(None, format!("tick {seconds}"));
        }
    }

    fn settle(&mut self, battle: &mut Battle, events: &mut Vec<Event>) {
        if std::mem::take(&mut self.is_fresh) && battle.awaiting() == Awaiting::Steps {
            battle.run_steps(0, events);
        }
    }

    /// Stops wherever [`Battle::run_steps`] would.
    pub(crate) fn run(&mut self, battle: &mut Battle, steps: u64, events: &mut Vec<Event>) {
        let began_between_scenes = battle.is_between_scenes();
        self.settle(battle, events);
        for taken in 0..steps {
            let ends_scene = battle.is_between_scenes() && (taken > 0 || !began_between_scenes);
            if battle.awaiting() != Awaiting::Steps || ends_scene {
                break;
            }
            let known = events.len();
            battle.run_steps(1, events);
            self.steps += 1;
            if events[known..].iter().any(|event| matches!(event, Event::Cue { .. })) {
                break;
            }
        }
    }

    /// It ends by expecting everyone's HP as it is now.
    pub(crate) fn scenario(&self, battle: &Battle) -> String {
        let mut lines = vec![format!("content {}", self.fingerprint), "clock manual".to_owned()];
        // Until the work after the last input is done, the battle is at no point that a scenario can stop at.
        let mut battle = battle.clone();
        let last_stop = self.clone().position(&mut battle, &mut Vec::new());
        let stops = self.entries.iter().skip(1).map(|next| next.interrupts_after).chain([last_stop]);
        let mut is_stepping = false;
        for (entry, stop) in self.entries.iter().zip(stops) {
            if stop.is_some() && !is_stepping {
                lines.push("stepping on".to_owned());
            }
            lines.push(entry.line.clone());
            match stop {
                Some(steps @ 1..) => lines.push(format!("step {steps}")),
                None if is_stepping => lines.push("stepping off".to_owned()),
                _ => {}
            }
            is_stepping = stop.is_some();
        }
        lines.extend(
            battle.units().map(|unit| format!("expect {} hp {}", battle.label(unit.entity()), unit.hp())),
        );
        lines.join("\n") + "\n"
    }
}

/// `None` for one that the battle will refuse.
pub(crate) fn line_of(battle: &Battle, action: Action) -> Option<String> {
    let subject = action.subject.entity();
    let target = action.target.optional().map(|unit| format!(" {}", battle.label(unit))).unwrap_or_default();
    Some(match action.kind {
        ActionKind::Play => format!("play {}{target}", pick_of_card(battle, subject)?),
        ActionKind::UsePotion => format!("use {}{target}", pick_of_item(battle, subject)?),
        ActionKind::EndTurn => "end".to_owned(),
        ActionKind::Activate => {
            let ability = battle.abilities(subject).nth(action.ability as usize)?;
            // Nothing would tell which of two is meant.
            if battle
                .abilities(subject)
                .filter(|it| it.name == ability.name && it.node == ability.node)
                .nth(1)
                .is_some()
            {
                return None;
            }
            format!(
                "activate {} {}",
                pick_of_holder(battle, subject)?,
                Quoted(crate::naming::ability_name(battle, subject, &ability))
            )
        }
    })
}

pub(crate) fn line_of_answer(battle: &Battle, picks: &[usize]) -> Option<String> {
    let label = |entity: Entity| battle.label(entity);
    let options = Vec::from_iter(battle.choice()?.options().map(|option| option.describe(&label)));
    let picks = picks
        .iter()
        .map(|&pick| Some(format!(" {}", pick_at(&options, pick)?)))
        .collect::<Option<String>>()?;
    Some(if picks.is_empty() { "skip".to_owned() } else { format!("choose{picks}") })
}
