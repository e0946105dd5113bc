//! What one player may see. A card's id would give it away, so a hidden card has none.

use cardwave_runtime::Entity;

use super::Battle;
use crate::state::sight::{self, Sighting, Speaker};
use crate::state::{Event, Side};

/// An event, with what lay behind it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<'a> {
    /// As the viewer may be told it.
    pub event: Event,
    /// The card, status, relic, potion or unit whose graph was running. `None` for the rules, or if it is hidden.
    pub cause: Option<Entity>,
    /// For a cue: the gate of the Wait that it leads to, which a game holds while its animation plays.
    pub gate: Option<&'a str>,
}

impl Battle {
    /// Whether `viewer` may know what a card or status is. Units are in plain sight.
    pub fn can_see(&self, viewer: Entity, entity: Entity) -> bool {
        self.state().sees(self.tables(), self.state().side(viewer), entity)
    }

    /// A unit's zone as `viewer` sees it, top first, with `None` for each hidden card.
    pub fn zone_seen_by(&self, viewer: Entity, unit: Entity, zone: &str) -> Option<Vec<Option<Entity>>> {
        Some(
            self.unit(unit)?
                .zone(zone)?
                .iter()
                .map(|&card| self.can_see(viewer, card).then_some(card))
                .collect(),
        )
    }

    /// The events as `viewer` may be told them, by what they could see when each happened. A hidden card that moves or
    /// is targeted is none, and other news of one is withheld.
    ///
    /// `events` is the whole list that [`run`](Self::run) last added to. Any other list is judged as by
    /// [`event_seen_by`](Self::event_seen_by).
    pub fn events_seen_by<'a>(
        &'a self,
        viewer: Entity,
        events: &'a [Event],
    ) -> impl Iterator<Item = Event> + 'a {
        self.reports(Some(viewer), events).map(|report| report.event)
    }

    /// The same, each with its cause. With no viewer, nothing is withheld.
    pub fn reports<'a>(
        &'a self,
        viewer: Option<Entity>,
        events: &'a [Event],
    ) -> impl Iterator<Item = Report<'a>> + 'a {
        let state = self.state();
        let is_judged = state.has_judged(events);
        let side = viewer.map(|viewer| state.side(viewer));
        events.iter().enumerate().filter_map(move |(place, event)| {
            let event = match viewer {
                None => event.clone(),
                Some(viewer) if is_judged => self.judged_event(state.side(viewer), place, event)?,
                Some(viewer) => self.event_seen_by(viewer, event)?,
            };
            let is_seen =
                |speaker: &&Speaker| is_judged && side.is_none_or(|side| speaker.is_seen[side as usize]);
            let speaker = state.speakers.get(place).filter(is_seen);
            Some(Report {
                event,
                cause: speaker.map(|speaker| speaker.entity).filter(|cause| !cause.is_none()),
                gate: speaker.map(|speaker| speaker.gate.as_str()).filter(|gate| !gate.is_empty()),
            })
        })
    }

    fn judged_event(&self, side: Side, place: usize, event: &Event) -> Option<Event> {
        let state = self.state();
        let found = state.secrets.binary_search_by_key(&place, |secret| secret.place);
        match found.map(|found| &state.secrets[found]) {
            Ok(secret) if secret.event == *event => secret.by_side[side as usize].of(event),
            _ if sight::is_timeless(event) => state.sighting_now(self.tables(), side, event).of(event),
            _ => Some(event.clone()),
        }
    }

    /// One event of that list in the same way. It is also withheld if its card has been hidden since, or if an equal
    /// event was secret, so prefer [`events_seen_by`](Self::events_seen_by).
    pub fn event_seen_by(&self, viewer: Entity, event: &Event) -> Option<Event> {
        let state = self.state();
        let side = state.side(viewer);
        let equal = state.secrets.iter().filter(|secret| secret.event == *event);
        match equal.map(|secret| &secret.by_side[side as usize]).find(|seen| **seen != Sighting::Whole) {
            Some(sighting) => sighting.of(event),
            None => state.sighting_now(self.tables(), side, event).of(event),
        }
    }
}
