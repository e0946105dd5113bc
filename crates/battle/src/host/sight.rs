//! What one player may see. A card's id would give it away, so a hidden card has none.

use cardwave_runtime::{Entity, Name};

use super::Battle;
use crate::definition::{DefinitionKind, Visibility};
use crate::state::{Dice, Event, GameEvent, Mark, Stream, Streams};
use crate::tables::names;

impl Battle {
    /// Whether `viewer` may know what a card or status is. Units are in plain sight.
    pub fn can_see(&self, viewer: Entity, entity: Entity) -> bool {
        let data = self.state().entity(self.state().anchor(entity));
        data.kind != DefinitionKind::Card
            || data.mark == Mark::Revealed
            || self.shows(viewer, data.owner(), data.zone)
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

    /// An event as `viewer` may be told it: a hidden card that moves is none, and other news of one is withheld.
    pub fn event_seen_by(&self, viewer: Entity, event: &Event) -> Option<Event> {
        let Event::Game(change) = event else { return Some(event.clone()) };
        let subject = match change {
            GameEvent::CardMoved { card, from, to } => {
                let mut zones = [from, to]
                    .into_iter()
                    .flatten()
                    .filter_map(|zone| self.tables().names.find(names::ZONE, zone));
                let is_seen = zones.any(|zone| self.shows(viewer, self.state().entity(*card).owner(), zone));
                return Some(Event::Game(GameEvent::CardMoved {
                    card: if is_seen { *card } else { Entity::NONE },
                    from: from.clone(),
                    to: to.clone(),
                }));
            }
            GameEvent::CardChanged { card: entity }
            | GameEvent::StatChanged { entity, .. }
            | GameEvent::StatusChanged { holder: entity, .. } => *entity,
            _ => Entity::NONE,
        };
        self.can_see(viewer, subject).then(|| event.clone())
    }

    /// Deals the cards that `viewer` cannot see into their places afresh, and reseeds the dice.
    ///
    /// A bot that looks ahead does this to a copy, which then tells it nothing that its player could not know.
    pub fn forget_secrets(&mut self, viewer: Entity, seed: u64) {
        let tables = self.engine.program().clone();
        let mut dice = Dice::new(seed, Stream::Bots);
        let zones = || (0..tables.content().zones.len()).map(Name::from_index);
        let hidden = |unit| {
            let places = zones().flat_map(|zone| {
                self.state()
                    .pile(unit, zone)
                    .iter()
                    .enumerate()
                    .map(move |(place, &card)| (card, zone, place))
                    .collect::<Vec<_>>()
            });
            (unit, places.filter(|it| !self.can_see(viewer, it.0)).collect::<Vec<_>>())
        };
        let all: Vec<_> = self.state().units.iter().map(|unit| hidden(unit.id)).collect();
        let dealt = self.engine.edit(|wave| {
            let state = wave.world_mut();
            for (unit, places) in all {
                let mut cards: Vec<_> = places.iter().map(|it| it.0).collect();
                // Sorted first, so that the new order says nothing about the true one.
                cards.sort_unstable();
                dice.shuffle(&mut cards);
                for (card, (_, zone, place)) in cards.into_iter().zip(places) {
                    if let Some(pile) = state.pile_mut(unit, zone) {
                        pile[place] = card;
                    }
                    state.change(card, |data| data.zone = zone);
                }
            }
            state.dice = Streams::new(seed);
            Ok(())
        });
        debug_assert!(dealt.is_ok(), "dealing meets no limit");
    }

    fn shows(&self, viewer: Entity, owner: Entity, zone: Name) -> bool {
        match self.tables().zones.get(zone.index()).map_or(Visibility::Everyone, |zone| zone.seen_by) {
            Visibility::Everyone => true,
            Visibility::Owner => self.state().side(viewer) == self.state().side(owner),
            Visibility::Nobody => false,
        }
    }
}
