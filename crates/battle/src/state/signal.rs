//! The battle's events and questions.

use cardwave_runtime::{AsWord, Channel, Context, Entity};
use serde::{Deserialize, Serialize};

use super::args::Args;

/// A context in which `unit` is the one concerned and `other` the other party.
#[inline]
pub(crate) fn context(unit: Entity, other: Entity, card: Entity, args: impl Args) -> Context {
    let mut context =
        Context { host: unit, source: unit, target: other, card, args: [unit.to_word(), 0, 0, 0, 0] };
    args.store(&mut context);
    context
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    // Called directly.
    Play,
    Plan,
    Move,
    BattleBegins,
    TurnBegins,
    TurnEnds,
    // Events.
    CardPlayed,
    CardFinished,
    ZoneEntered,
    ZoneLeft,
    ZoneEmptied,
    OutOfCards,
    Drawn,
    Shuffled,
    Attacked,
    DamageDealt,
    HpLost,
    Healed,
    BlockGained,
    Died,
    Summoned,
    StatusApplied,
    StatusRemoved,
    Custom,
    Activate,
    BattleEnded,
    /// An event of a game's catalogue, raised by hand.
    OfGame,
    // Replacements.
    BeforeDamage,
    BeforeHeal,
    BeforeBlock,
    BeforeStatus,
    BeforeMove,
    BeforeDeath,
    // Modifiers.
    ModifyDealt,
    ModifyTaken,
    ModifyBlock,
    ModifyHealing,
    ModifyCost,
    ModifyMaxHp,
    ModifyStat,
    ModifyTriggers,
    ModifyHpLoss,
    ModifyChange,
    ModifyX,
    // Permissions.
    AllowPlay,
    ForbidPlay,
    ForbidDraw,
    ForbidTarget,
    /// The first of the phases' channels, which run on from here. Saves hold channel numbers, so a new signal
    /// comes after this, with a number of its own that is clear of the phases.
    Phase,
    ModifyTag = 55,
    Suppress,
    GrantStatus,
    ForbidActivate,
    Protect,
    Targeted,
    UnitLeft,
    BeforeNegation,
    BeforeDefeat,
    // From 64 on, channels share the listeners' buckets with those that are called directly.
    Arrived,
    PotionUsed,
    HideIntent,
    // Called directly.
    Pickup,
    UsePotion,
    CampaignBegins,
    // Events.
    SideChanged,
    TagChanged,
    // A permission.
    ForbidPreventing,
    // These two have the last buckets that no other listeners share.
    ShowCards = 131,
    AbilityFinished,
}

impl Signal {
    /// For one of the three by which the rules are called, its place among them.
    #[inline(always)]
    pub(crate) const fn hook(self) -> usize {
        self as usize - Self::BattleBegins as usize
    }

    #[inline(always)]
    pub(crate) const fn channel(self) -> Channel {
        Channel(self as u16)
    }
}

cardwave_runtime::options! {
    /// A boundary that the rules announce. Each is described as the default rules place it.
    #[derive(Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Phase {
        /// Before the draw.
        PlayerTurnStart = "player_turn_start",
        /// Before the hand is discarded.
        PlayerTurnEnd = "player_turn_end",
        /// After the last enemy's move, and before statuses age.
        EnemyPhaseEnd = "enemy_phase_end",
        /// After the decks are shuffled and the enemies have picked their intents.
        BattleStart = "battle_start",
        /// The turn's cards are in the hand.
        AfterDraw = "after_draw",
        /// After the enemies lose their block, and before any moves.
        EnemyPhaseStart = "enemy_phase_start",
        /// After statuses have aged.
        RoundEnd = "round_end",
    }
}

impl Phase {
    /// How many of the phases, from the first, a Delayed Trigger can count.
    pub(crate) const COUNTED: usize = 3;

    #[inline]
    pub(crate) const fn channel(self) -> Channel {
        Channel(Signal::Phase as u16 + self as u16)
    }
}
