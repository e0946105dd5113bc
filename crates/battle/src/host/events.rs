use cardwave_runtime::Entity;

use crate::arena::{Outcome, Phase};
use crate::mechanics::modifiers::DamageKind;

/// Something that happened in a wave: the battle's own events, log lines, cues, faults and the wave's end.
pub type Event = cardwave_runtime::Event<GameEvent>;

/// A change to the battle, for a game to show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameEvent {
    TurnStarted {
        turn: i64,
        unit: Entity,
    },
    Phase(Phase),
    CardPlayed {
        card: Entity,
        target: Entity,
        replay: bool,
    },
    /// A card that is made comes from no zone, and one that goes out of play goes to none.
    CardMoved {
        card: Entity,
        from: Option<String>,
        to: Option<String>,
    },
    /// It was upgraded or transformed.
    CardChanged {
        card: Entity,
    },
    Revealed {
        card: Entity,
    },
    /// A permission stopped a draw.
    DrawForbidden {
        unit: Entity,
        reason: String,
    },
    Shuffled {
        unit: Entity,
        zone: String,
    },
    /// `amount` is after modifiers. What is neither `blocked` nor `lost` was more than the target had.
    Damaged {
        source: Entity,
        target: Entity,
        kind: DamageKind,
        amount: i64,
        blocked: i64,
        lost: i64,
    },
    Healed {
        target: Entity,
        amount: i64,
    },
    BlockGained {
        target: Entity,
        amount: i64,
    },
    StatChanged {
        entity: Entity,
        stat: String,
        from: i64,
        to: i64,
    },
    /// From 0 for a new status, and to 0 for one that has gone.
    StatusChanged {
        holder: Entity,
        status: Entity,
        from: i64,
        to: i64,
    },
    IntentChanged {
        unit: Entity,
    },
    /// A unit starts to act on its intent.
    Acted {
        unit: Entity,
    },
    Summoned {
        unit: Entity,
    },
    Died {
        unit: Entity,
    },
    /// A unit left the battle without dying.
    Left {
        unit: Entity,
    },
    Custom {
        name: String,
        unit: Entity,
        value: i64,
    },
    /// Links count from 1.
    LinkAdded {
        link: usize,
        host: Entity,
        ability: String,
    },
    /// Its targets were picked, or redirected.
    LinkAimed {
        link: usize,
        targets: Vec<Entity>,
    },
    LinkNegated {
        link: usize,
        host: Entity,
        negation: crate::Negation,
    },
    LinkResolving {
        link: usize,
        host: Entity,
    },
    Ended(Outcome),
    /// Only from [`Battle::run_traced`](crate::Battle::run_traced).
    #[doc(hidden)]
    Note(crate::mechanics::explain::Note),
}
