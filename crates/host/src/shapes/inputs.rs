//! What a player can do, and what would come of it.

use super::EntityId;

shapes! {
    /// What sort of thing an action does.
    #[derive(Copy, Eq, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum ActionKind {
        Play,
        Activate,
        EndTurn,
        UsePotion,
    }

    /// Something that the side whose turn it is may do.
    #[derive(Copy, Eq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Action {
        pub kind: ActionKind,
        /// The card, the potion, or the card or unit with the ability.
        #[serde(default)]
        pub subject: EntityId,
        /// For a card or a potion that takes one.
        #[serde(default)]
        pub target: EntityId,
        /// For an activation: the place among the subject's `abilities`.
        #[serde(default)]
        pub ability: u32,
    }

    /// How far the bot has come with a decision, and its best move so far.
    pub struct Thought {
        pub is_done: bool,
        /// From 0 to 100.
        pub percent: u32,
        /// The unit that is to decide.
        pub player: EntityId,
        /// What to do, unless a Choice is open.
        pub action: Option<Action>,
        /// The answer to the open Choice. With no action and no picks, it skips.
        pub picks: Vec<u32>,
    }

    /// Whom a card or potion would hit. It is worked out on copies that know only what its player does.
    pub struct Preview {
        pub hits: Vec<Hit>,
        /// Whether every try came out the same. If not, chance or a hidden card has a part in it.
        pub is_certain: bool,
        /// Whether it stops at a Choice, so that more may follow.
        pub asks: bool,
    }

    /// The damage to one unit, over all the hits.
    pub struct Hit {
        pub unit: EntityId,
        /// The least of any try, before block.
        pub damage: i64,
        /// The most of any try.
        pub most_damage: i64,
        /// The least HP that it lost in any try.
        pub lost: i64,
        /// Whether it died in every try.
        pub kills: bool,
    }
}

impl Action {
    /// With no target, and the first ability.
    pub fn new(kind: ActionKind, subject: EntityId) -> Self {
        Self { kind, subject, target: EntityId::NONE, ability: 0 }
    }

    /// That of the ability at this place among a card's or unit's.
    pub fn activation(holder: EntityId, ability: u32) -> Self {
        Self { ability, ..Self::new(ActionKind::Activate, holder) }
    }

    /// The same action with a target.
    pub fn at(self, target: EntityId) -> Self {
        Self { target, ..self }
    }
}
