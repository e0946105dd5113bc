use cardwave_battle::{Battle, Entity, Event, GameEvent, Side};
use cardwave_runtime::{NodeId, NodeName, TraceKind};

use super::holds;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    pub break_on: BreakOn,
    pub enabled: bool,
    /// Empty for always. One that cannot be worked out stops, so that the mistake shows.
    pub condition: String,
    /// Stops only from this hit on, counting from the battle's start.
    pub from_hit: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BreakOn {
    /// Before a control node's step, or when an entry node starts a run.
    Node(NodeName),
    /// After the step in which it happens.
    Event(Whose, EventKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Player,
    Enemy,
    Anyone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    LosesHp,
    Heals,
    GainsBlock,
    StatusChanges,
    PlaysCard,
    DrawsCard,
    Shuffles,
    Dies,
    TurnStarts,
}

impl Whose {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Player, "the player"), (Self::Enemy, "an enemy"), (Self::Anyone, "anyone")];

    fn includes(self, battle: &Battle, unit: Entity) -> bool {
        match self {
            Self::Player => unit == battle.player(),
            Self::Enemy => battle.unit(unit).is_some_and(|unit| unit.side() == Side::Enemy),
            Self::Anyone => true,
        }
    }
}

impl EventKind {
    pub const ALL: [(Self, &str); 9] = [
        (Self::LosesHp, "loses HP"),
        (Self::Heals, "heals"),
        (Self::GainsBlock, "gains block"),
        (Self::StatusChanges, "has a status change"),
        (Self::PlaysCard, "plays a card"),
        (Self::DrawsCard, "draws a card"),
        (Self::Shuffles, "shuffles"),
        (Self::Dies, "dies"),
        (Self::TurnStarts, "starts a turn"),
    ];

    /// What an event is, and the unit or card that it happened to.
    fn of(event: &GameEvent) -> Option<(Self, Entity)> {
        Some(match event {
            GameEvent::Damaged { target, lost: 1.., .. } => (Self::LosesHp, *target),
            GameEvent::StatChanged { entity, stat, from, to, .. } if stat == "hp" && to < from => {
                (Self::LosesHp, *entity)
            }
            GameEvent::Healed { target, .. } => (Self::Heals, *target),
            GameEvent::BlockGained { target, .. } => (Self::GainsBlock, *target),
            GameEvent::StatusChanged { holder, .. } => (Self::StatusChanges, *holder),
            GameEvent::CardPlayed { card, .. } => (Self::PlaysCard, *card),
            GameEvent::CardMoved { card, from: Some(from), to: Some(to), .. }
                if from == "deck" && to == "hand" =>
            {
                (Self::DrawsCard, *card)
            }
            GameEvent::Shuffled { unit, .. } => (Self::Shuffles, *unit),
            GameEvent::Died { unit, .. } => (Self::Dies, *unit),
            GameEvent::TurnStarted { unit, .. } => (Self::TurnStarts, *unit),
            _ => return None,
        })
    }
}

impl Breakpoint {
    pub fn new(break_on: BreakOn) -> Self {
        Self { break_on, enabled: true, condition: String::new(), from_hit: 1 }
    }

    /// Whether a moment, which `events` led to, is a hit. `node` is the breakpoint's, in this battle's content.
    pub(super) fn is_hit<'a>(
        &self,
        node: Option<NodeId>,
        battle: &Battle,
        mut events: impl Iterator<Item = &'a Event>,
    ) -> bool {
        let has_stopped = match (&self.break_on, node) {
            (BreakOn::Node(_), None) => false,
            (BreakOn::Node(_), Some(node)) => {
                // A pause rests at its node a second time.
                let is_next = battle.awaiting() == cardwave_battle::Awaiting::Steps
                    && battle.inspect().position().is_some_and(|(next, _)| next == node);
                let starts_a_run = |event: &Event| match event {
                    Event::Trace(trace) => trace.entry == node && matches!(trace.kind, TraceKind::Started(_)),
                    _ => false,
                };
                is_next || events.any(starts_a_run)
            }
            (BreakOn::Event(whose, wanted), _) => events.any(|event| {
                let Event::Game(event) = event else { return false };
                let Some((kind, entity)) = EventKind::of(event) else { return false };
                let unit = battle.card(entity).map_or(entity, |card| card.owner());
                kind == *wanted && whose.includes(battle, unit)
            }),
        };
        has_stopped && (self.condition.trim().is_empty() || holds(battle, 0, &self.condition).unwrap_or(true))
    }
}
