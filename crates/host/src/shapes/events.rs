//! What has happened.

use super::{DamageKind, EntityId, Negation, Outcome, Side};

shapes! {
    /// One thing that has happened.
    pub struct Event {
        /// The card, status, relic, potion or unit whose graph did it. It is left out for the rules, or if it is hidden.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub cause: Option<EntityId>,
        #[serde(flatten)]
        pub what: Happening,
    }

    /// The `changed` events come last, and bring a copy of the state up to date. The others tell the story in order.
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Happening {
        /// A turn has begun.
        #[non_exhaustive]
        TurnStarted { turn: i64, unit: EntityId },
        /// The rules have announced a boundary, such as `after_draw`.
        #[non_exhaustive]
        Phase { phase: String },
        /// `energy` is what was paid for the card itself.
        #[non_exhaustive]
        CardPlayed { card: EntityId, target: EntityId, replay: bool, energy: i64 },
        /// A new card comes from no zone, and one that leaves play goes to none. `place` counts from 0 at the top.
        #[non_exhaustive]
        CardMoved { card: EntityId, from: Option<String>, to: Option<String>, from_unit: EntityId, unit: EntityId, place: Option<u32> },
        /// It was upgraded or transformed.
        #[non_exhaustive]
        CardChanged { card: EntityId },
        /// It has been shown.
        #[non_exhaustive]
        Revealed { card: EntityId },
        /// Only its own side knows it now.
        #[non_exhaustive]
        TurnedFaceDown { card: EntityId },
        /// A permission stopped a draw.
        #[non_exhaustive]
        DrawForbidden { unit: EntityId, reason: String },
        /// A zone has a new order.
        #[non_exhaustive]
        Shuffled { unit: EntityId, zone: String },
        /// What is neither `blocked` nor `lost` was more than the target had.
        #[non_exhaustive]
        Damaged { source: EntityId, target: EntityId, kind: DamageKind, amount: i64, blocked: i64, lost: i64 },
        /// `amount` is the HP really gained.
        #[non_exhaustive]
        Healed { target: EntityId, amount: i64 },
        /// `amount` is after modifiers.
        #[non_exhaustive]
        BlockGained { target: EntityId, amount: i64 },
        /// Neither figure includes modifiers.
        #[non_exhaustive]
        StatChanged { entity: EntityId, stat: String, from: i64, to: i64 },
        /// From 0 for a new status, and to 0 for one that has gone.
        #[non_exhaustive]
        StatusChanged { holder: EntityId, status: EntityId, from: i64, to: i64 },
        /// The unit has picked its next move.
        #[non_exhaustive]
        IntentChanged { unit: EntityId },
        /// The unit starts on its move.
        #[non_exhaustive]
        Acted { unit: EntityId },
        /// A unit has joined the battle.
        #[non_exhaustive]
        Summoned { unit: EntityId },
        /// The unit is dead.
        #[non_exhaustive]
        Died { unit: EntityId },
        /// The unit has gone without dying.
        #[non_exhaustive]
        Left { unit: EntityId },
        /// The unit has become another.
        #[non_exhaustive]
        UnitChanged { unit: EntityId },
        /// `position` counts from 1.
        #[non_exhaustive]
        UnitMoved { unit: EntityId, side: Side, position: u32 },
        /// The unit is out of play, but not dead.
        #[non_exhaustive]
        SatOut { unit: EntityId },
        /// It is back from sitting out.
        #[non_exhaustive]
        Returned { unit: EntityId, side: Side, position: u32 },
        /// `bearer` is 0 when the card comes off.
        #[non_exhaustive]
        Attached { card: EntityId, bearer: EntityId },
        /// One of the project's own events.
        #[non_exhaustive]
        Custom { name: String, unit: EntityId, value: i64 },
        /// The player has a new relic or potion.
        #[non_exhaustive]
        ItemGained { item: EntityId },
        /// It was used up or destroyed.
        #[non_exhaustive]
        ItemLost { item: EntityId },
        /// Its own graph is about to run.
        #[non_exhaustive]
        PotionUsed { potion: EntityId, target: EntityId },
        /// One that lasts. `holder` is 0 for one of the battle's.
        #[non_exhaustive]
        VariableChanged { holder: EntityId, name: String, value: serde_json::Value },
        /// The card has joined or left the deck, or changed in it, for good.
        #[non_exhaustive]
        DeckChanged { card: EntityId },
        /// A campaign's next fight, whose entities are numbered afresh.
        #[non_exhaustive]
        FightBegan { number: u32, encounter: String },
        /// The campaign is back in its camp.
        #[non_exhaustive]
        FightEnded { outcome: Outcome },
        /// An ability has joined the chain. Links count from 1.
        #[non_exhaustive]
        LinkAdded { link: u32, host: EntityId, ability: String },
        /// Its targets were picked or redirected.
        #[non_exhaustive]
        LinkAimed { link: u32, targets: Vec<EntityId> },
        /// Its operation will be skipped.
        #[non_exhaustive]
        LinkNegated { link: u32, host: EntityId, negation: Negation },
        /// It takes effect now.
        #[non_exhaustive]
        LinkResolving { link: u32, host: EntityId },
        /// It has lost all its targets.
        #[non_exhaustive]
        LinkFizzled { link: u32, host: EntityId },
        /// A Delayed Trigger is set.
        #[non_exhaustive]
        DelayedScheduled { id: u64, source: EntityId, target: EntityId, card: EntityId },
        /// Its body has run.
        #[non_exhaustive]
        DelayedFired { id: u64, source: EntityId, target: EntityId, card: EntityId },
        /// Its body was dropped.
        #[non_exhaustive]
        DelayedCancelled { id: u64, source: EntityId, target: EntityId, card: EntityId },
        /// Start an animation or a sound. Hold `gate`, if there is one, until it ends.
        #[non_exhaustive]
        Cue { name: String, at: EntityId, gate: Option<String> },
        /// What a Log node wrote.
        #[non_exhaustive]
        Log { text: String },
        /// A limit stopped the wave. The content needs fixing.
        #[non_exhaustive]
        Fault { text: String },
        /// A figure may be wrong, because working it out met a limit.
        #[non_exhaustive]
        QuestionFault { text: String },
        /// A side has given up.
        #[non_exhaustive]
        Conceded { side: Side },
        /// The battle is decided. More events may follow.
        #[non_exhaustive]
        Ended { outcome: Outcome, winner: Option<Side> },
        /// All that one input set off is over.
        WaveEnded,
        /// A part of the state has a new value. `path` leads to it by keys and places, through `entity` if that is not 0.
        #[non_exhaustive]
        Changed { entity: EntityId, path: Vec<serde_json::Value>, value: serde_json::Value },
    }
}
