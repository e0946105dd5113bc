//! Noting what happens, for the graphs that ask later and the triggers that must follow their event at once.

use cardwave_runtime::{Entity, limits};

use super::Wave;
use super::abilities::{causes, chain};
use crate::state::{Cause, Deed, Link, PastEvent, Reason};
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
        Damaged = "damaged",
        Targeted = "targeted",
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
                | (Self::Activated, Deed::Activated)
                | (Self::Damaged, Deed::Damaged)
                | (Self::Targeted, Deed::Targeted)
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
    note_with_killer(wave, deed, subject, Entity::NONE);
}

#[inline(always)]
pub(crate) fn note_with_killer(wave: &mut Wave<'_>, deed: Deed, subject: Entity, killer: Entity) {
    if wave.content().recall.is_needed() {
        note_needed(&mut wave.reborrow(), deed, subject, killer);
    }
}

#[cold]
fn note_needed(wave: &mut Wave<'_>, deed: Deed, subject: Entity, killer: Entity) {
    // Putting a played card away is part of whatever it did last.
    let is_tidying = matches!(deed, Deed::Moved { from: RESOLVING, .. });
    if wave.content().recall.times_triggers && !is_tidying {
        chain::drop_missed(wave);
    }
    let mut cause = match deed {
        Deed::Died | Deed::Left | Deed::Moved { .. } => causes::of_fall_or_action(wave, subject),
        _ => causes::present(wave, subject),
    };
    // The attacker's graph deals the defender's blow too.
    if cause.reason == Reason::Battle && !killer.is_none() {
        cause.effect = killer;
    }
    record(wave, deed, &cause);
}

pub(crate) fn note_damage(wave: &mut Wave<'_>, target: Entity, dealer: Entity) {
    record(wave, Deed::Damaged, &Cause { effect: dealer, ..causes::present(wave, target) });
}

/// For a link's being activated, or aimed at `subject`.
#[inline(always)]
pub(crate) fn note_link(wave: &mut Wave<'_>, deed: Deed, link: &Link, subject: Entity) {
    if !wave.content().recall.topics.is_empty() {
        let cause = causes::of_graph(wave.world(), wave.content(), link.host, subject);
        record(wave, deed, &Cause { ability: Some(link.ability), ..cause });
    }
}

#[cold]
fn record(wave: &mut Wave<'_>, deed: Deed, cause: &Cause) {
    if !wave.content().recall.topics.iter().any(|topic| topic.covers(deed)) {
        return;
    }
    let state = wave.world_mut();
    if state.past.len() >= limits::LIST {
        state.past.pop_front();
    }
    let event = PastEvent {
        deed,
        subject: cause.subject,
        side: state.side(cause.subject),
        turn: state.turn.number,
        by: state.side(cause.player),
        reason: cause.reason,
        doer: cause.effect,
        ability: cause.ability,
    };
    state.past.push_back(event);
}
