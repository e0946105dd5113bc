//! The rules that card games disagree on, and the families that they come in.

use serde::{Deserialize, Serialize};

use super::{Deaths, Project};

/// How the editor and the manual explain a setting.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SettingHelp {
    pub title: &'static str,
    pub meaning: &'static str,
    pub example: &'static str,
}

/// Declares an enum whose variants each come with a title, a meaning and an example.
macro_rules! explained {
    ($(#[$meta:meta])* $name:ident { $($(#[$own:meta])* $variant:ident: $title:literal, $meaning:literal, $example:literal;)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $meaning] $(#[$own])* $variant,)+
        }

        impl $name {
            /// Every one. A later release may add to it.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn help(self) -> SettingHelp {
                match self {
                    $(Self::$variant => SettingHelp { title: $title, meaning: $meaning, example: $example },)+
                }
            }
        }
    };
}

explained! {
    /// A rule that a project can turn on.
    Ruling {
        DestroyAtOnce: "Destroy kills at once",
            "A destroyed unit dies there and then, even if other deaths wait for the end of the effect.",
            "\"Destroy all creatures, then summon two\": none of the destroyed sees the two arrive.";
        DyingAreDeaf: "The dying hear nothing",
            "A unit at 0 HP reacts only to the blow that felled it, and to deaths.",
            "\"Deal 2 to all, then draw\": a creature at 0 HP gets nothing from the draw.";
        DeathsSeenTogether: "Those who die together see it",
            "Units that die together hear of each other's deaths.",
            "\"Whenever an ally dies\" fires three times when it dies with two others.";
        WoundsStay: "Wounds stay",
            "When max HP falls, HP falls as much. Otherwise it is only capped.",
            "A wounded creature can die when the aura that raised its HP ends.";
        BecomesEndsAuras: "\"Becomes\" ends older auras",
            "A figure that becomes another loses what older auras add or multiply, and not only its own boosts.",
            "Under a banner that gives +300, \"its power becomes 2000\" leaves 2000, and not 2300.";
        ExcessDamageCounts: "Damage beyond 0 HP counts",
            "Until a death is settled, healing or a rise in max HP must first make up the damage beyond 0 HP.",
            "A leader at 3 HP who takes 6 and heals 2 in the same fight still loses.";
        KnockOnDeathsCanBeReplaced: "Knock-on deaths can be replaced",
            "Before Death also hears of a unit that is no part of a cost, but dies because that was paid.",
            "You sacrifice a captain, and the creature that its aura kept alive can still be saved.";
        AnyMoveCanBeReplaced: "Any move can be replaced",
            "Before Move also hears of the card of a unit that has gone, an attachment that falls off, and a card that pays a cost.",
            "\"Cards that would be discarded are removed instead\" catches a dead creature.";
        PlayersOrderReplacements: "Players order replacements",
            "When several replacements of one priority apply, the player who is affected picks the next.",
            "You let your shield take 2 off the damage before your opponent's banner doubles it.";
        DestroyedCardsAreDiscarded: "Destroyed cards are discarded",
            "A destroyed card goes to its owner's discard pile, and its unit dies. Otherwise it leaves play altogether.",
            "A destroyed snare can be brought back from the discard pile.";
        TiesAreDraws: "A tie is a draw",
            "If both sides are beaten at once, neither wins. Otherwise the player loses.",
            "One blast brings both leaders to 0 HP.";
        TriggersJoinChain: "Triggers join the open chain",
            "A triggered ability goes on top of the chain that is open, and does not wait for the next.",
            "\"When this attacks, it gains 2 power\" resolves before the attack.";
        TriggersOneAtATime: "Triggers go one at a time",
            "Each triggered ability resolves before the next goes on the chain. All of the turn player's go first.",
            "You pick a farewell, pay for it and resolve it, and only then pick the next.";
        TriggersGoByAge: "Triggers go by age",
            "Triggered abilities go on the chain in the order that they were set off, whoever's they are.",
            "Two farewells happen oldest first, and nobody is asked to order them.";
        TriggersStayPut: "A trigger stays put",
            "A trigger is lost if its card or unit moves, or dies, before it goes on the chain.",
            "A card that is discarded and then removed gets nothing for being discarded.";
        HiddenTriggersGoLast: "Hidden triggers go last",
            "The triggers of cards in hidden zones go on the chain after all those in plain sight.",
            "You see which farewells are used before you show a card from your hand.";
        ActivatorRespondsFirst: "The activator responds first",
            "Whoever adds a link may respond to it before the other player does.",
            "You play a tactic and copy it before your opponent can answer.";
        PriorityAfterEachLink: "Respond after each link",
            "After a link resolves, both players may respond again before the next one does.",
            "You draw with the top link, and play what you drew against the one beneath.";
        RecheckTargets: "Check targets again",
            "A target that is no longer legal when its link resolves is dropped.",
            "A creature that becomes untargetable in response escapes.";
        TurncoatsStopFighting: "A fight ends if a party changes sides",
            "An ability that counts as a battle ends if either party changes sides, even where targets are not checked again.",
            "You take control of the creature that you are attacking, and no blow is struck.";
        FizzleWithoutTargets: "No target, no effect",
            "A link that has lost all its targets does nothing at all.",
            "\"Destroy a creature and draw\" draws nothing if the creature has left.";
        LinksEndBeforeDeaths: "A link ends before deaths",
            "A link leaves the chain, and its card is put away, before the deaths that it caused are settled.",
            "A creature that grows with the discard pile is saved by the very card that wounded it.";
        DeathsWaitForTriggers: "Deaths wait for triggers",
            "Deaths that wait for the end of the effect also wait for every triggered ability that is due.",
            "One trigger deals lethal damage and the next gives +1 HP, so the creature lives.";
        CardsWaitForTheChain: "Played cards wait for the chain",
            "A played card is discarded only once its whole chain has resolved.",
            "The first link cannot fetch back a card that was played in response to it.";
        NegatedCardsDoNotFinish: "Negated cards do not finish",
            "On Card Finished passes over a card whose link was negated, or did nothing for want of targets.",
            "\"After your tactic resolves\" stays quiet when the tactic is negated.";
        CardsMoveTogether: "Cards move together",
            "All the cards of one action move before anything hears of it. Draws stay one by one.",
            "A card that listens from the discard pile misses those that were discarded with it.";
        NewObjects: "A moved card is a new card",
            "A card that changes zone loses its statuses, changes, variables and spent uses, and waiting effects lose track of it.",
            "A once-a-turn card can be used again after it is returned and replayed.";
        DrawnCardsStayTheSame: "A drawn card stays the same",
            "Even where a moved card is a new card, one that goes between deck and hand keeps all that it has.",
            "\"Give the creatures in your deck +1\" lasts when they are drawn.";
        FullHandsOverflow: "Full hands overflow",
            "A draw goes on when the hand is full, and the cards go where the hand's `overflow` says.",
            "With a full hand, \"draw two\" burns two cards.";
        InnateCards: "Innate cards come first",
            "Cards with the tag `innate` start on top of the deck, and all are in the first hand.",
            "With six innate cards and a draw of five, the first hand has six.";
        TriggersBeforeReplay: "Triggers run before a replay",
            "Queued triggers run before a card is played again. Otherwise they wait for its last play.",
            "An enemy that curls up when it is hit has its block before the second play.";
        LastTriggersFire: "The last triggers still fire",
            "Triggers go on to the end of the wave that decides the battle, and On Battle End comes after them.",
            "A thief who dies last still drops the gold.";
        SecretNumbers: "Card numbers tell nothing",
            "Cards are numbered in a new order in each battle.",
            "An opponent who sees card 17 cannot work out what card 18 is.";
        AlwaysAsk: "Always ask",
            "A chance to respond opens even with no response, and a pick among hidden cards even with no choice.",
            "A pause no longer tells your opponent that you hold an answer.";
    }
}

explained! {
    /// The order in which deaths that are settled together are announced.
    #[derive(Default)]
    DeathOrder {
        #[default]
        AsDowned: "As they fell", "In the order that they reached 0 HP.", "The first to be hit is the first to die.";
        OldestFirst: "Oldest first", "In the order that they entered the battle.",
            "The creature that was played first has its farewell first.";
        TurnPlayerFirst: "Turn player first", "The side whose turn it is, then the other, each oldest first.",
            "When your sweep kills both sides, your farewells come first.";
        AlongTheLine: "Along the line", "The side whose turn it is, then the other, each as they stand.",
            "Farewells run from left to right.";
    }
}

explained! {
    /// Settings that belong together.
    Preset {
        DeckBuilder: "Deck-builder", "One player against enemies that show their intents.",
            "Units die at once, and nothing waits for a response.";
        BoardBattler: "Board battler", "Two players with rows of creatures, whose cards are seldom answered.",
            "Deaths wait for the end of the effect, and go oldest first.";
        ChainDuel: "Chain duel", "A chain is built, and then resolves to its end.",
            "Triggers wait for the next chain, and what is destroyed goes at once.";
        StackDuel: "Stack duel", "Players may respond after each link.",
            "Triggers go on top, and a link with no legal target does nothing.";
        BlockAndCounter: "Block and counter", "Attacks open windows for blockers and counters.",
            "Triggers resolve before the blow, the turn player's first.";
    }
}

impl Preset {
    /// Gives a project this family's settings, in place of its own. Those for competitive play are left alone.
    pub fn apply(self, project: &mut Project) {
        use Ruling::*;
        let (deaths, death_order, rulings): (_, _, &[Ruling]) = match self {
            Self::DeckBuilder => {
                (Deaths::AtOnce, DeathOrder::AsDowned, &[InnateCards, TriggersBeforeReplay, LastTriggersFire])
            }
            Self::BoardBattler => (
                Deaths::AfterEffect,
                DeathOrder::OldestFirst,
                &[
                    ExcessDamageCounts,
                    NegatedCardsDoNotFinish,
                    KnockOnDeathsCanBeReplaced,
                    AnyMoveCanBeReplaced,
                    DestroyedCardsAreDiscarded,
                    TiesAreDraws,
                    TriggersOneAtATime,
                    TriggersGoByAge,
                    DeathsWaitForTriggers,
                    FullHandsOverflow,
                    NewObjects,
                    DrawnCardsStayTheSame,
                ],
            ),
            Self::ChainDuel => (
                Deaths::AfterEffect,
                DeathOrder::TurnPlayerFirst,
                &[
                    DestroyAtOnce,
                    DyingAreDeaf,
                    BecomesEndsAuras,
                    KnockOnDeathsCanBeReplaced,
                    AnyMoveCanBeReplaced,
                    DestroyedCardsAreDiscarded,
                    TiesAreDraws,
                    TriggersStayPut,
                    HiddenTriggersGoLast,
                    TurncoatsStopFighting,
                    CardsWaitForTheChain,
                    NegatedCardsDoNotFinish,
                    CardsMoveTogether,
                    NewObjects,
                ],
            ),
            Self::StackDuel => (
                Deaths::AfterEffect,
                DeathOrder::TurnPlayerFirst,
                &[
                    DestroyAtOnce,
                    DeathsSeenTogether,
                    WoundsStay,
                    ExcessDamageCounts,
                    KnockOnDeathsCanBeReplaced,
                    AnyMoveCanBeReplaced,
                    PlayersOrderReplacements,
                    DestroyedCardsAreDiscarded,
                    TiesAreDraws,
                    TriggersJoinChain,
                    ActivatorRespondsFirst,
                    PriorityAfterEachLink,
                    RecheckTargets,
                    FizzleWithoutTargets,
                    LinksEndBeforeDeaths,
                    NegatedCardsDoNotFinish,
                    CardsMoveTogether,
                    NewObjects,
                ],
            ),
            Self::BlockAndCounter => (
                Deaths::AfterEffect,
                DeathOrder::TurnPlayerFirst,
                &[
                    DestroyAtOnce,
                    DyingAreDeaf,
                    DeathsSeenTogether,
                    KnockOnDeathsCanBeReplaced,
                    AnyMoveCanBeReplaced,
                    DestroyedCardsAreDiscarded,
                    TiesAreDraws,
                    TriggersJoinChain,
                    TriggersOneAtATime,
                    TriggersStayPut,
                    RecheckTargets,
                    NegatedCardsDoNotFinish,
                    CardsMoveTogether,
                    NewObjects,
                ],
            ),
        };
        project.deaths = deaths;
        project.death_order = death_order;
        project.rulings.retain(|ruling| ruling.is_competitive());
        project.rulings.extend(rulings);
    }

    /// The family whose settings a project has, if any.
    pub fn of(project: &Project) -> Option<Self> {
        Self::ALL.iter().copied().find(|preset| {
            let mut set = project.clone();
            preset.apply(&mut set);
            set == *project
        })
    }
}

impl Ruling {
    /// Whether it only keeps secrets, and so belongs to no family.
    pub fn is_competitive(self) -> bool {
        matches!(self, Self::SecretNumbers | Self::AlwaysAsk)
    }
}
