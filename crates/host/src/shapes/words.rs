//! The battle's enums, as words.

use cardwave_battle as battle;

/// Declares an enum like one of the battle's. Its last variant stands for any that this does not list.
macro_rules! words {
    ($($(#[$doc:meta])* $name:ident: $($variant:ident)* | $last:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name { $($variant,)* $last }

        impl From<battle::$name> for $name {
            fn from(own: battle::$name) -> Self {
                match own {
                    $(battle::$name::$variant => Self::$variant,)*
                    _ => Self::$last,
                }
            }
        }
    )*};
}

words! {
    /// One of the two sides.
    Side: Player | Enemy;
    /// How a battle has ended, for the player.
    Outcome: Win Loss Draw | Fault;
    /// What a battle needs next.
    Awaiting: Input Choice Timer Gate | Steps;
    /// What a card or potion is aimed at.
    Target: Enemy Ally AnyUnit | None;
    /// The icon of an intent.
    Look: Attack Defend Buff Debuff | Unknown;
    /// Whether damage is an attack, and whether block absorbs it.
    DamageKind: Attack Plain | HpLoss;
    /// What of a link is negated.
    Negation: Activation | Effect;
}

shapes! {
    /// So much energy, or `"x"` or `"unplayable"`.
    #[derive(Copy)]
    #[serde(untagged)]
    pub enum Cost {
        Energy(i64),
        Special(SpecialCost),
    }

    /// A cost that is no number.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum SpecialCost {
        X,
        Unplayable,
    }
}

impl From<battle::Cost> for Cost {
    fn from(cost: battle::Cost) -> Self {
        match cost {
            battle::Cost::Energy(energy) => Self::Energy(energy),
            battle::Cost::X => Self::Special(SpecialCost::X),
            _ => Self::Special(SpecialCost::Unplayable),
        }
    }
}
