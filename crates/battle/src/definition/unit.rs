use cardwave_runtime::format::{Writer, inline, unique_map};
use cardwave_runtime::graph::Variables;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::card::one;
use super::{Deck, Number, Stats, is_default};

definition! {
    /// A player, an ally, an enemy or a summon.
    Unit {
        #[serde(default = "default_hp")]
        hp: i64 = default_hp(),
        /// Makes the starting HP a uniform roll from `hp` to this.
        #[serde(default)]
        hp_up_to: Option<i64> = None,
        /// Energy a turn.
        #[serde(default = "default_energy")]
        energy: i64 = default_energy(),
        /// Cards a turn.
        #[serde(default = "default_draw")]
        draw: i64 = default_draw(),
        /// Whether its side loses when it dies. The player's always does.
        #[serde(default)]
        vital: bool = false,
        #[serde(default)]
        tags: Vec<String> = Vec::new(),
        /// Stacks that it starts with.
        #[serde(default, deserialize_with = "unique_map")]
        statuses: Stats = Stats::new(),
        #[serde(default, deserialize_with = "unique_map")]
        deck: Deck = Deck::new(),
        /// What it can intend. Its graph picks one in On Plan, and carries it out in On Move.
        #[serde(default, deserialize_with = "unique_map")]
        moves: IndexMap<String, Move> = IndexMap::new(),
        #[serde(default)]
        art: String = String::new(),
        #[serde(default, deserialize_with = "unique_map")]
        stats: Stats = Stats::new(),
        #[serde(default, deserialize_with = "unique_map")]
        own_variables: Variables = Variables::new(),
    }
    graph
}

const fn default_hp() -> i64 {
    10
}

const fn default_energy() -> i64 {
    3
}

const fn default_draw() -> i64 {
    5
}

impl Unit {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        out.field("hp", &self.hp);
        out.optional("hp_up_to", &self.hp_up_to);
        out.unless("energy", &self.energy, &default_energy());
        out.unless("draw", &self.draw, &default_draw());
        out.optional("vital", &self.vital);
        out.optional("tags", &self.tags);
        out.optional("statuses", &self.statuses);
        out.map("deck", &self.deck, inline);
        out.map("moves", &self.moves, inline);
    }
}

/// One thing that a unit can intend, as the player is shown it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Move {
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    pub look: Look,
    /// Attack damage before modifiers. On Move puts it out, so the intent and the blow agree.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: i64,
    #[serde(skip_serializing_if = "is_one")]
    pub hits: i64,
    /// Replaces `damage`. It can name `base`, variables, and the unit's stats and statuses.
    #[serde(skip_serializing_if = "is_default")]
    pub damage_formula: String,
    /// The same for `hits`.
    #[serde(skip_serializing_if = "is_default")]
    pub hits_formula: String,
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
}

impl Move {
    pub(crate) fn deals_damage(&self) -> bool {
        self.damage > 0 || !self.damage_formula.is_empty()
    }

    #[inline]
    pub(crate) fn is_computed(&self) -> bool {
        self.damage_formula.len() | self.hits_formula.len() != 0
    }

    /// Its damage and its hits.
    pub(crate) fn numbers(&self) -> [Number; 2] {
        let number = |base, formula: &String| Number { base, formula: formula.clone(), ..Number::default() };
        [number(self.damage, &self.damage_formula), number(self.hits, &self.hits_formula)]
    }
}

pub(super) fn is_one(hits: &i64) -> bool {
    *hits == one()
}

impl Default for Move {
    fn default() -> Self {
        Self {
            name: String::new(),
            look: Look::default(),
            damage: 0,
            hits: one(),
            damage_formula: String::new(),
            hits_formula: String::new(),
            text: String::new(),
        }
    }
}

/// The icon of an intent. The designer picks it, and it has no effect on play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Look {
    /// It will deal damage.
    #[default]
    Attack,
    /// It will protect itself or its side.
    Defend,
    /// It will strengthen itself or its side.
    Buff,
    /// It will weaken its opponents.
    Debuff,
    /// The player is not told.
    Unknown,
}
