use cardwave_runtime::format::{Writer, inline, unique_map};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::card::one;
use super::is_default;
use super::unit::is_one;

/// How many of each card. `strike+` is an upgraded one.
pub type Deck = IndexMap<String, usize>;

definition! {
    /// A ready-made battle. Its graph, if any, adds triggers and modifiers to that battle alone.
    Encounter {
        #[serde(default)]
        enemies: Vec<String> = Vec::new(),
        /// More enemies, picked anew for each battle.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        random_enemies: Vec<EnemyPick> = Vec::new(),
        /// The unit that the player is, in place of the rules' own. A campaign keeps the one that it began with.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        player: String = String::new(),
        /// Units beside the player.
        #[serde(default)]
        allies: Vec<String> = Vec::new(),
        /// The player's cards, in place of the unit's own.
        #[serde(default, deserialize_with = "unique_map")]
        deck: Deck = Deck::new(),
        /// The cards of the enemies' leader, in place of that unit's own.
        #[serde(default, deserialize_with = "unique_map", skip_serializing_if = "Deck::is_empty")]
        enemy_deck: Deck = Deck::new(),
    }
    #[serde(default)]
    graph
}

impl Encounter {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        out.optional("enemies", &self.enemies);
        out.list("random_enemies", &self.random_enemies, inline);
        out.optional("player", &self.player);
        out.optional("allies", &self.allies);
        out.map("deck", &self.deck, inline);
        out.map("enemy_deck", &self.enemy_deck, inline);
    }
}

/// So many picks among groups of enemies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EnemyPick {
    #[serde(skip_serializing_if = "is_one")]
    pub count: i64,
    /// Whether no group is picked twice.
    #[serde(skip_serializing_if = "is_default")]
    pub different: bool,
    pub from: Vec<EnemyGroup>,
}

impl Default for EnemyPick {
    fn default() -> Self {
        Self { count: one(), different: false, from: Vec::new() }
    }
}

/// Enemies that come together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EnemyGroup {
    pub units: Vec<String>,
    /// Its odds.
    #[serde(skip_serializing_if = "is_one")]
    pub weight: i64,
}

impl Default for EnemyGroup {
    fn default() -> Self {
        Self { units: Vec::new(), weight: one() }
    }
}

/// Splits `strike+` into its id and its number of upgrades.
pub(crate) fn split_upgrades(card: &str) -> (&str, i64) {
    let id = card.trim_end_matches('+');
    (id, (card.len() - id.len()) as i64)
}
