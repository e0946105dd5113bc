use cardwave_runtime::format::{Writer, inline, unique_map};
use indexmap::IndexMap;

/// How many of each card. `strike+` is an upgraded one.
pub type Deck = IndexMap<String, usize>;

definition! {
    /// A ready-made battle. Its graph, if any, adds triggers and modifiers to that battle alone.
    Encounter {
        #[serde(default)]
        enemies: Vec<String> = Vec::new(),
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
        out.optional("allies", &self.allies);
        out.map("deck", &self.deck, inline);
        out.map("enemy_deck", &self.enemy_deck, inline);
    }
}

/// Splits `strike+` into its id and its number of upgrades.
pub(crate) fn split_upgrades(card: &str) -> (&str, i64) {
    let id = card.trim_end_matches('+');
    (id, (card.len() - id.len()) as i64)
}
