//! What one player may see. A card's id would give it away, so a hidden card has none.

use cardwave_runtime::{Entity, Name};

use super::{Battle, Event, GameEvent};
use crate::arena::names;
use crate::definition::Visibility;
use crate::{DefinitionKind, Dice, Stream};

impl Battle {
    /// Whether `viewer` may know what a card or status is. Units are in plain sight.
    pub fn can_see(&self, viewer: Entity, entity: Entity) -> bool {
        let thing = self.arena().thing(self.arena().anchor(entity));
        thing.kind != DefinitionKind::Card || thing.marked || self.shows(viewer, thing.owner, thing.zone)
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
                let zones = [from, to]
                    .into_iter()
                    .flatten()
                    .filter_map(|zone| self.tables().names.find(names::ZONE, zone));
                let is_seen = { zones }.any(|zone| self.shows(viewer, self.arena().thing(*card).owner, zone));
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
                self.arena()
                    .pile(unit, zone)
                    .iter()
                    .enumerate()
                    .map(move |(place, &card)| (card, zone, place))
                    .collect::<Vec<_>>()
            });
            (unit, places.filter(|it| !self.can_see(viewer, it.0)).collect::<Vec<_>>())
        };
        let all: Vec<_> = self.arena().units.iter().map(|unit| hidden(unit.id)).collect();
        _ = self.engine.edit(|wave| {
            let arena = wave.world_mut();
            for (unit, places) in all {
                let mut cards: Vec<_> = places.iter().map(|it| it.0).collect();
                cards.sort_unstable();
                dice.shuffle(&mut cards);
                for (card, (_, zone, place)) in cards.into_iter().zip(places) {
                    if let Some(pile) = arena.pile_mut(unit, zone) {
                        pile[place] = card;
                    }
                    arena.change(card, |thing| thing.zone = zone);
                }
            }
            arena.dice = crate::arena::Streams::new(seed);
            Ok(())
        });
    }

    fn shows(&self, viewer: Entity, owner: Entity, zone: Name) -> bool {
        match self.tables().zones.get(zone.index()).map_or(Visibility::Everyone, |zone| zone.seen_by) {
            Visibility::Everyone => true,
            Visibility::Owner => self.arena().side(viewer) == self.arena().side(owner),
            Visibility::Nobody => false,
        }
    }
}
