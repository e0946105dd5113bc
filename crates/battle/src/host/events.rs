use cardwave_runtime::Entity;

use crate::arena::{Outcome, Phase};
use crate::mechanics::modifiers::DamageKind;

/// Something that happened in a wave: the battle's own events, log lines, cues, faults and the wave's end.
pub type Event = cardwave_runtime::Event<GameEvent>;

/// A change to the battle, for a game to show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameEvent {
    /// It is `unit`'s turn. Turns count from 1.
    TurnStarted { turn: i64, unit: Entity },
    /// The rules have announced a boundary.
    Phase(Phase),
    /// `target` may be none. With `replay`, the same play is running once more.
    CardPlayed { card: Entity, target: Entity, replay: bool },
    /// A card that is made comes from no zone, and one that goes out of play goes to none.
    CardMoved { card: Entity, from: Option<String>, to: Option<String> },
    /// It was upgraded or transformed.
    CardChanged { card: Entity },
    /// Everyone may see the card until it moves or is shuffled.
    Revealed { card: Entity },
    /// A permission stopped a draw.
    DrawForbidden { unit: Entity, reason: String },
    /// The cards in one of a unit's zones have a new order.
    Shuffled { unit: Entity, zone: String },
    /// `amount` is after modifiers. What is neither `blocked` nor `lost` was more than the target had.
    Damaged { source: Entity, target: Entity, kind: DamageKind, amount: i64, blocked: i64, lost: i64 },
    /// `amount` is the HP really gained, and never 0.
    Healed { target: Entity, amount: i64 },
    /// `amount` is after modifiers, and never 0.
    BlockGained { target: Entity, amount: i64 },
    /// A stat's base was set or changed. Neither figure includes modifiers.
    StatChanged { entity: Entity, stat: String, from: i64, to: i64 },
    /// From 0 for a new status, and to 0 for one that has gone.
    StatusChanged { holder: Entity, status: Entity, from: i64, to: i64 },
    /// Read the new one with [`UnitView::intent`](crate::UnitView::intent).
    IntentChanged { unit: Entity },
    /// A unit starts to act on its intent.
    Acted { unit: Entity },
    /// A unit has joined the battle since it began.
    Summoned { unit: Entity },
    /// The unit stands in no line now, but can still be read.
    Died { unit: Entity },
    /// A unit left the battle without dying.
    Left { unit: Entity },
    /// A graph raised one of the project's own events. `unit` may be none.
    Custom { name: String, unit: Entity, value: i64 },
    /// An ability has joined the chain; `ability` is its name. Links count from 1.
    LinkAdded { link: usize, host: Entity, ability: String },
    /// Its targets were picked, or redirected.
    LinkAimed { link: usize, targets: Vec<Entity> },
    /// The link's operation will be skipped.
    LinkNegated { link: usize, host: Entity, negation: crate::Negation },
    /// The link takes effect now. A negated one gives no such event.
    LinkResolving { link: usize, host: Entity },
    /// The battle is decided. More events may follow before the wave ends.
    Ended(Outcome),
    /// Only from [`Battle::run_traced`](crate::Battle::run_traced).
    #[doc(hidden)]
    Note(crate::mechanics::explain::Note),
}
