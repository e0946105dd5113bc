//! Who can see which cards, and what each side may be told of the events that a host is holding.

use cardwave_runtime::tooling::secrets::Told;
use cardwave_runtime::{Channel, DelayedTrigger, Entity, Name, NodeName, Report};

use super::{BattleState, Event, GameEvent, Mark, Side};
use crate::definition::{DefinitionKind, Visibility};
use crate::tables::{Tables, names};

/// What a viewer is told when a card that they cannot see forbids something.
pub(crate) const HIDDEN_REASON: &str = "something forbids it";

/// What an action can leave of a secret where a viewer cannot see it.
#[derive(Clone, Copy)]
pub(crate) enum Trace {
    /// The stats, tags or statuses of hidden cards.
    Changes,
    Upgrades,
    Transformations,
    /// Cards that the acting side sees.
    OwnNewCards,
    NewCards,
    /// Cards that have changed sides.
    Exchanges,
    /// Where the cards that are being played will go, and their replays.
    Plays,
    /// Damage that is held back.
    Blows,
    /// How long a unit or card stays away, or borrowed.
    Terms,
}

impl Trace {
    /// No trigger listens here.
    pub(crate) const CHANNEL: Channel = Channel(u16::MAX - 1);

    pub(crate) fn is_left_by(self, told: &Told) -> bool {
        told.channel == Self::CHANNEL && told.topic == self as i64
    }
}

/// How much of an event one side may be told.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sighting {
    Whole,
    Part(Box<Event>),
    Withheld,
}

impl Sighting {
    pub(crate) fn of(&self, event: &Event) -> Option<Event> {
        match self {
            Self::Whole => Some(event.clone()),
            Self::Part(part) => Some((**part).clone()),
            Self::Withheld => None,
        }
    }

    fn only_if(is_seen: bool) -> Self {
        if is_seen { Self::Whole } else { Self::Withheld }
    }

    fn part(event: GameEvent) -> Self {
        Self::Part(Box::new(Event::Game(event)))
    }
}

/// An event that one side could not see whole when it happened.
#[derive(Clone, Debug)]
pub(crate) struct Secret {
    /// In the host's list.
    pub(crate) place: usize,
    pub(crate) event: Event,
    pub(crate) by_side: [Sighting; 2],
}

/// The entity whose graph gave an event.
#[derive(Clone, Debug, Default)]
pub(crate) struct Speaker {
    pub(crate) entity: Entity,
    /// Whether each side could see it then.
    pub(crate) is_seen: [bool; 2],
    /// The gate that a cue leads to.
    pub(crate) gate: String,
}

impl BattleState {
    pub(crate) fn zone_shows(&self, tables: &Tables, viewer: Side, unit: Entity, zone: Name) -> bool {
        match tables.zones.get(zone.index()).map_or(Visibility::Everyone, |zone| zone.seen_by) {
            _ if self.is_camp() => true,
            Visibility::Everyone => true,
            Visibility::Owner => viewer == self.side(unit),
            Visibility::Nobody => false,
        }
    }

    /// Whether a side may know what a card or status is. Units are in plain sight.
    pub(crate) fn sees(&self, tables: &Tables, viewer: Side, entity: Entity) -> bool {
        let data = self.entity(self.anchor(entity));
        match data.mark {
            _ if data.kind != DefinitionKind::Card => true,
            Mark::Revealed => true,
            Mark::ShownTo(side) if side == viewer => true,
            Mark::FaceDown if viewer != data.side => false,
            Mark::ShownTo(_) | Mark::Unseen if data.zone.is_none() => false,
            _ => self.zone_shows(tables, viewer, data.controller(), data.zone),
        }
    }

    /// The mark by which a card that goes out of play stays known to those who know it now.
    pub(crate) fn parting_mark(&self, tables: &Tables, card: Entity) -> Mark {
        match [Side::Player, Side::Enemy].map(|side| self.sees(tables, side, card)) {
            [true, true] => Mark::None,
            [true, false] => Mark::ShownTo(Side::Player),
            [false, true] => Mark::ShownTo(Side::Enemy),
            [false, false] => Mark::Unseen,
        }
    }

    pub(crate) fn note_sightings(&mut self, tables: &Tables, report: &Report<'_, GameEvent>) {
        // The host has dropped any events that stood here or later.
        self.secrets.truncate(self.secrets.partition_point(|secret| secret.place < report.place));
        self.speakers.resize_with(report.place, Speaker::default);
        self.speakers.push(Speaker {
            entity: report.speaker,
            is_seen: [Side::Player, Side::Enemy].map(|side| self.sees(tables, side, report.speaker)),
            gate: report.gate.to_owned(),
        });
        let by_side = [Side::Player, Side::Enemy].map(|side| {
            let sees = |entity| self.sees(tables, side, entity);
            let mentions_secret = !report.mentioned.iter().all(|&it| sees(it));
            match report.event {
                Event::Log(_) | Event::Cue { .. } | Event::Game(GameEvent::Custom { .. })
                    if mentions_secret || !sees(report.speaker) =>
                {
                    Sighting::Withheld
                }
                &Event::Game(GameEvent::DrawForbidden { unit, .. }) if mentions_secret => {
                    Sighting::part(GameEvent::DrawForbidden { unit, reason: HIDDEN_REASON.to_owned() })
                }
                Event::Game(moved @ GameEvent::CardMoved { card, .. })
                    if self.is_face_down(*card) && !sees(*card) =>
                {
                    self.move_sighting(tables, side, moved, names::FIELD)
                }
                event => self.sighting_now(tables, side, event),
            }
        });
        let hides_move = matches!(report.event, Event::Game(GameEvent::CardMoved { card, .. }) if self.is_face_down(*card));
        if (hides_move || !is_timeless(report.event)) && by_side != [Sighting::Whole, Sighting::Whole] {
            self.secrets.push(Secret { place: report.place, event: report.event.clone(), by_side });
        }
    }

    /// For a state that takes another's place, while the host's list of events runs on.
    pub(crate) fn take_sightings(&mut self, other: &mut Self) {
        self.secrets = std::mem::take(&mut other.secrets);
        self.speakers = std::mem::take(&mut other.speakers);
    }

    /// Whether this is the list that the events were judged in, so that the places of the secrets hold.
    pub(crate) fn has_judged(&self, events: &[Event]) -> bool {
        let is_in_place = |secret: &Secret| {
            events.get(secret.place).is_some_and(|event| *event == secret.event || is_timeless(event))
        };
        events.get(self.speakers.len()..).is_some_and(|later| later.iter().all(is_timeless))
            && self.secrets.iter().all(is_in_place)
    }

    /// Judges an event by the entities that it names, as they lie now. A kind that is not listed is withheld.
    pub(crate) fn sighting_now(&self, tables: &Tables, viewer: Side, event: &Event) -> Sighting {
        let sees = |entity| self.sees(tables, viewer, entity);
        let if_seen = |entity| if sees(entity) { entity } else { Entity::NONE };
        let delayed = |mut trigger: DelayedTrigger, event: fn(DelayedTrigger) -> Event| {
            if !trigger.is_secret || [trigger.host, trigger.target, trigger.card].into_iter().all(sees) {
                return Sighting::Whole;
            }
            if !sees(trigger.host) {
                return Sighting::Withheld;
            }
            trigger.card_definition = trigger.card_definition.filter(|_| sees(trigger.card));
            trigger.card = if_seen(trigger.card);
            trigger.target = if_seen(trigger.target);
            Sighting::Part(Box::new(event(trigger)))
        };
        match event {
            Event::Game(event) => self.game_sighting(tables, viewer, event),
            Event::Log(_) | Event::WaveEnded => Sighting::Whole,
            Event::Cue { at, .. } => Sighting::only_if(sees(*at)),
            Event::DelayedScheduled(trigger) => delayed(*trigger, Event::DelayedScheduled),
            Event::DelayedFired(trigger) => delayed(*trigger, Event::DelayedFired),
            Event::DelayedCancelled(trigger) => delayed(*trigger, Event::DelayedCancelled),
            Event::Fault(fault) => {
                let is_known = |name: &NodeName| self.knows_of(tables, viewer, name);
                if fault.nodes.iter().all(is_known) {
                    return Sighting::Whole;
                }
                let mut nameless = fault.clone();
                nameless.nodes.clear();
                Sighting::Part(Box::new(Event::Fault(nameless)))
            }
            _ => Sighting::Withheld,
        }
    }

    /// Whether a node is in a graph that a side knows to be in the battle. A function may serve any card, so it is not.
    fn knows_of(&self, tables: &Tables, viewer: Side, name: &NodeName) -> bool {
        let is_it =
            |graph| tables.info(graph).kind.as_str() == name.kind && tables.info(graph).id == name.definition;
        let is_seen = |entity| is_it(self.entity(entity).graph) && self.sees(tables, viewer, entity);
        self.global_listeners(tables).iter().any(|it| is_it(it.graph))
            || (0..self.entities.len()).map(Entity::from_index).any(is_seen)
    }

    /// `number` counts from 1.
    fn is_secret_link(&self, tables: &Tables, number: usize) -> bool {
        let link = number.checked_sub(1).and_then(|place| self.chain.links.get(place));
        link.is_some_and(|link| tables.secret_abilities.contains(&link.ability))
    }

    pub(crate) fn is_face_down(&self, card: Entity) -> bool {
        self.entity(card).mark == Mark::FaceDown
    }

    /// A move names its card if the viewer can see into either zone. `covered` is a zone in which it lies face down.
    fn move_sighting(&self, tables: &Tables, viewer: Side, event: &GameEvent, covered: Name) -> Sighting {
        let GameEvent::CardMoved { from, to, from_unit, unit, card, .. } = event.clone() else {
            return Sighting::Withheld;
        };
        let shows = |unit, zone: &Option<String>| {
            let zone = zone.as_ref().and_then(|zone| tables.names.find(names::ZONE, zone));
            zone.is_some_and(|zone| zone != covered && self.zone_shows(tables, viewer, unit, zone))
        };
        let card = match (shows(from_unit, &from), shows(unit, &to)) {
            (_, true) => return Sighting::Whole,
            (true, false) => card,
            (false, false) => Entity::NONE,
        };
        Sighting::part(GameEvent::CardMoved { card, from, to, from_unit, unit, place: None })
    }

    fn game_sighting(&self, tables: &Tables, viewer: Side, event: &GameEvent) -> Sighting {
        use GameEvent::*;
        let sees = |entity| self.sees(tables, viewer, entity);
        let if_seen = |entity| if sees(entity) { entity } else { Entity::NONE };
        match *event {
            CardMoved { .. } => self.move_sighting(tables, viewer, event, Name::NONE),
            LinkAimed { link, ref targets } if !targets.iter().all(|&it| sees(it)) => {
                Sighting::part(LinkAimed { link, targets: targets.iter().map(|&it| if_seen(it)).collect() })
            }
            Attached { card, bearer } if !sees(card) || !sees(bearer) => {
                Sighting::part(Attached { card: if_seen(card), bearer: if_seen(bearer) })
            }
            LinkAdded { link, host, .. } if !sees(host) && self.is_secret_link(tables, link) => {
                Sighting::part(LinkAdded { link, host: Entity::NONE, ability: String::new() })
            }
            CardPlayed { card, target, replay, energy }
                if !sees(card) && self.is_secret_link(tables, self.chain.links.len()) =>
            {
                Sighting::part(CardPlayed { card: Entity::NONE, target, replay, energy })
            }
            LinkNegated { link, host, negation } if !sees(host) && self.is_secret_link(tables, link) => {
                Sighting::part(LinkNegated { link, host: Entity::NONE, negation })
            }
            LinkFizzled { link, host } if !sees(host) && self.is_secret_link(tables, link) => {
                Sighting::part(LinkFizzled { link, host: Entity::NONE })
            }
            LinkResolving { link, host } if !sees(host) && self.is_secret_link(tables, link) => {
                Sighting::part(LinkResolving { link, host: Entity::NONE })
            }
            CardChanged { card: subject }
            | Revealed { card: subject }
            | DeckChanged { card: subject }
            | VariableChanged { holder: subject, .. }
            | StatChanged { entity: subject, .. }
            | StatusChanged { holder: subject, .. } => Sighting::only_if(sees(subject)),
            // Playing a card, or using its ability, shows it.
            CardPlayed { .. }
            | LinkAdded { .. }
            | LinkNegated { .. }
            | LinkResolving { .. }
            | LinkFizzled { .. }
            | TurnedFaceDown { .. }
            | LinkAimed { .. }
            | Attached { .. }
            | TurnStarted { .. }
            | Phase(_)
            | DrawForbidden { .. }
            | Shuffled { .. }
            | Damaged { .. }
            | Healed { .. }
            | BlockGained { .. }
            | IntentChanged { .. }
            | Acted { .. }
            | Summoned { .. }
            | Died { .. }
            | Left { .. }
            | UnitChanged { .. }
            | UnitMoved { .. }
            | SatOut { .. }
            | Returned { .. }
            | Conceded { .. }
            | Custom { .. }
            | ItemGained { .. }
            | ItemLost { .. }
            | PotionUsed { .. }
            | FightBegan { .. }
            | FightEnded { .. }
            | Ended(_) => Sighting::Whole,
            Note(_) => Sighting::Withheld,
        }
    }
}

/// Whether who may see an event can be told from the event alone, at any time.
pub(crate) fn is_timeless(event: &Event) -> bool {
    matches!(
        event,
        Event::Game(GameEvent::CardMoved { .. } | GameEvent::Note(_))
            | Event::Fault(_)
            | Event::Trace(_)
            | Event::WaveEnded
    )
}
