//! Noting what happens, for the graphs that ask later and the triggers that must follow their event at once.

use cardwave_runtime::{Entity, Name, limits};

use super::Wave;
use super::abilities::{causes, chain};
use crate::state::{Deed, Link, PastEvent};
use crate::tables::names::RESOLVING;

cardwave_runtime::options! {
    /// What a graph can ask about.
    pub(crate) enum Topic {
        Died = "died",
        Left = "left",
        Summoned = "summoned",
        Played = "played",
        PlayedByEffect = "played_by_effect",
        Drawn = "drawn",
        Moved = "moved",
        Activated = "activated",
    }
}

impl Topic {
    pub(crate) fn covers(self, deed: Deed) -> bool {
        matches!(
            (self, deed),
            (Self::Died | Self::Left, Deed::Died)
                | (Self::Left, Deed::Left)
                | (Self::Summoned, Deed::Summoned)
                | (Self::Played, Deed::Played)
                | (Self::PlayedByEffect, Deed::PlayedByEffect)
                | (Self::Drawn, Deed::Drawn)
                | (Self::Moved, Deed::Moved { .. })
                | (Self::Activated, Deed::Activated { .. })
        )
    }
}

/// What a project needs noted.
#[derive(Default)]
pub(crate) struct Recall {
    pub(crate) topics: Vec<Topic>,
    /// Whether any trigger can miss its timing.
    pub(crate) times_triggers: bool,
}

impl Recall {
    #[inline(always)]
    fn is_needed(&self) -> bool {
        !self.topics.is_empty() || self.times_triggers
    }
}

#[inline(always)]
pub(crate) fn note(wave: &mut Wave<'_>, deed: Deed, subject: Entity) {
    if wave.content().recall.is_needed() {
        note_needed(&mut wave.reborrow(), deed, subject);
    }
}

#[cold]
fn note_needed(wave: &mut Wave<'_>, deed: Deed, subject: Entity) {
    // Putting a played card away is part of whatever it did last.
    let is_tidying = matches!(deed, Deed::Moved { from: RESOLVING, .. });
    if wave.content().recall.times_triggers && !is_tidying {
        chain::drop_missed(wave);
    }
    record(wave, deed, subject);
}

#[inline(always)]
pub(crate) fn note_activation(wave: &mut Wave<'_>, link: &Link) {
    if wave.content().recall.topics.contains(&Topic::Activated) {
        record_activation(&mut wave.reborrow(), link);
    }
}

#[cold]
fn record_activation(wave: &mut Wave<'_>, link: &Link) {
    let holder = wave.world().anchor(link.host);
    record(wave, Deed::Activated { category: Name::NONE }, holder);
    let categories = &wave.content().ability(link.ability).categories;
    for (place, &(category, _)) in categories.iter().enumerate() {
        if categories[..place].iter().all(|(earlier, _)| *earlier != category) {
            record(wave, Deed::Activated { category }, holder);
        }
    }
}

fn record(wave: &mut Wave<'_>, deed: Deed, subject: Entity) {
    if !wave.content().recall.topics.iter().any(|topic| topic.covers(deed)) {
        return;
    }
    let cause = match deed {
        Deed::Died | Deed::Left | Deed::Moved { .. } => causes::of_fall_or_action(wave, subject),
        _ => causes::present(wave, subject),
    };
    let state = wave.world_mut();
    if state.past.len() >= limits::LIST {
        state.past.pop_front();
    }
    let event = PastEvent {
        deed,
        subject,
        side: state.side(subject),
        turn: state.turn.number,
        by: state.side(cause.player),
        reason: cause.reason,
    };
    state.past.push_back(event);
}
