//! What the battle tells its host.

use cardwave_runtime::Entity;

use super::{DamageKind, Negation, Note, Outcome, Phase, Side};

/// Something that happened in a wave: the battle's own events, log lines, cues, faults and the wave's end.
pub type Event = cardwave_runtime::Event<GameEvent>;

/// A change to the battle, for a game to show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameEvent {
    /// It is `unit`'s turn. Turns count from 1.
    #[non_exhaustive]
    TurnStarted { turn: i64, unit: Entity },
    /// The rules have announced a boundary.
    Phase(Phase),
    /// `target` may be none. With `replay`, the same play is running once more. `energy` is what was
    /// paid for the card itself.
    #[non_exhaustive]
    CardPlayed { card: Entity, target: Entity, replay: bool, energy: i64 },
    /// A card that is made comes from no zone, and one that goes out of play goes to none. `from_unit` and
    /// `unit` are whose zones those are. `place` is where it lies now, from 0 at the top, unless that is hidden.
    #[non_exhaustive]
    CardMoved {
        card: Entity,
        from: Option<String>,
        to: Option<String>,
        from_unit: Entity,
        unit: Entity,
        place: Option<usize>,
    },
    /// It was upgraded or transformed.
    #[non_exhaustive]
    CardChanged { card: Entity },
    /// The card has been shown, to everyone or to one side, until it moves or is shuffled.
    #[non_exhaustive]
    Revealed { card: Entity },
    /// A card that everyone could see is now known only to its controller's side.
    #[non_exhaustive]
    TurnedFaceDown { card: Entity },
    /// A permission stopped a draw.
    #[non_exhaustive]
    DrawForbidden { unit: Entity, reason: String },
    /// The cards in one of a unit's zones have a new order.
    #[non_exhaustive]
    Shuffled { unit: Entity, zone: String },
    /// `amount` is after modifiers. What is neither `blocked` nor `lost` was more than the target had.
    #[non_exhaustive]
    Damaged { source: Entity, target: Entity, kind: DamageKind, amount: i64, blocked: i64, lost: i64 },
    /// `amount` is the HP really gained, and never 0.
    #[non_exhaustive]
    Healed { target: Entity, amount: i64 },
    /// `amount` is after modifiers, and never 0.
    #[non_exhaustive]
    BlockGained { target: Entity, amount: i64 },
    /// A stat's base was set or changed. Neither figure includes modifiers.
    #[non_exhaustive]
    StatChanged { entity: Entity, stat: String, from: i64, to: i64 },
    /// From 0 for a new status, and to 0 for one that has gone.
    #[non_exhaustive]
    StatusChanged { holder: Entity, status: Entity, from: i64, to: i64 },
    /// Read the new one with `UnitView::intent`.
    #[non_exhaustive]
    IntentChanged { unit: Entity },
    /// A unit starts to act on its intent.
    #[non_exhaustive]
    Acted { unit: Entity },
    /// A unit has joined the battle since it began.
    #[non_exhaustive]
    Summoned { unit: Entity },
    /// The unit stands in no line now, but can still be read.
    #[non_exhaustive]
    Died { unit: Entity },
    /// A unit left the battle without dying.
    #[non_exhaustive]
    Left { unit: Entity },
    /// The unit has become another.
    #[non_exhaustive]
    UnitChanged { unit: Entity },
    /// The unit stands at another `position`, from 1, and perhaps on the other side.
    #[non_exhaustive]
    UnitMoved { unit: Entity, side: Side, position: usize },
    /// The unit is out of play, but not dead, and stands in no line.
    #[non_exhaustive]
    SatOut { unit: Entity },
    /// It is back, at `position`, from 1. Its side differs if a loan of it has ended meanwhile.
    #[non_exhaustive]
    Returned { unit: Entity, side: Side, position: usize },
    /// The card is attached to `bearer`, or to nothing any more if that is none.
    #[non_exhaustive]
    Attached { card: Entity, bearer: Entity },
    /// A player has given up. `Ended` follows.
    #[non_exhaustive]
    Conceded { side: Side },
    /// A graph raised one of the project's own events. `unit` may be none.
    #[non_exhaustive]
    Custom { name: String, unit: Entity, value: i64 },
    /// An ability has joined the chain; `ability` is its name. Links count from 1.
    #[non_exhaustive]
    LinkAdded { link: usize, host: Entity, ability: String },
    /// Its targets were picked, or redirected.
    #[non_exhaustive]
    LinkAimed { link: usize, targets: Vec<Entity> },
    /// The link's operation will be skipped.
    #[non_exhaustive]
    LinkNegated { link: usize, host: Entity, negation: Negation },
    /// The link takes effect now. A negated one gives no such event.
    #[non_exhaustive]
    LinkResolving { link: usize, host: Entity },
    /// The link has lost all its targets, and does nothing.
    #[non_exhaustive]
    LinkFizzled { link: usize, host: Entity },
    /// The battle is decided. More events may follow before the wave ends.
    Ended(Outcome),
    /// Only from `Battle::run_traced`.
    #[doc(hidden)]
    Note(Note),
    /// The player has a new relic or potion.
    #[non_exhaustive]
    ItemGained { item: Entity },
    /// The player no longer has it, because it was used up or destroyed.
    #[non_exhaustive]
    ItemLost { item: Entity },
    /// `target` may be none.
    #[non_exhaustive]
    PotionUsed { potion: Entity, target: Entity },
    /// A lasting variable has been written. `holder` is none for one of the battle's.
    #[non_exhaustive]
    VariableChanged { holder: Entity, name: String, value: cardwave_runtime::Value },
    /// The card has joined or left the player's deck for good, or has changed in it.
    #[non_exhaustive]
    DeckChanged { card: Entity },
    /// A campaign's next fight has begun, counting from 1. Entities are numbered afresh, so read the state again.
    #[non_exhaustive]
    FightBegan { number: u32, encounter: String },
    /// The campaign is back in its camp, whose entities are as they were before the fight.
    #[non_exhaustive]
    FightEnded { outcome: Outcome },
}
