//! The battle's types and kinds of name, and the names that every project has.

use cardwave_runtime::{Name, Type};

pub(crate) const UNIT: Type = Type::entity("unit");
pub(crate) const CARD: Type = Type::entity("card");
pub(crate) const STATUS: Type = Type::entity("status");

/// A relic or a potion.
pub(crate) const ITEM: Type = Type::entity("item");

/// A custom field with its value, as in `rarity: rare`.
pub(crate) const FIELD_VALUE: &str = "field";
pub(crate) const ZONE: &str = "zone";
pub(crate) const STAT: &str = "stat";
pub(crate) const TAG: &str = "tag";
pub(crate) const EVENT: &str = "event";
pub(crate) const NUMBER: &str = "number";
pub(crate) const ABILITY: &str = "ability";
pub(crate) const CATEGORY: &str = "category";
pub(crate) const MOVE: &str = "move";

pub(crate) fn field_value(field: &str, value: &str) -> String {
    format!("{field}: {value}")
}

/// A field's name is an id, so it has no colon of its own.
pub(crate) fn split_field_value(text: &str) -> (&str, &str) {
    text.split_once(": ").unwrap_or((text, ""))
}

/// The tag that the ruling `InnateCards` goes by.
pub(crate) const INNATE: &str = "innate";
/// The player's stat that says how many potions the belt holds.
pub(crate) const BELT: &str = "belt";

pub(crate) const BUILT_IN_ZONES: &[&str] = &["deck", "hand", "discard", "removed", "resolving", "field"];
pub(crate) const DECK: Name = Name::from_index(0);
pub(crate) const HAND: Name = Name::from_index(1);
pub(crate) const DISCARD: Name = Name::from_index(2);
pub(crate) const REMOVED: Name = Name::from_index(3);
pub(crate) const RESOLVING: Name = Name::from_index(4);
pub(crate) const FIELD: Name = Name::from_index(5);

pub(crate) const BUILT_IN_STATS: &[&str] = &["hp", "block", "energy", "max_hp", "max_energy", "draw", "cost"];
pub(crate) const HP: Name = Name::from_index(0);
pub(crate) const BLOCK: Name = Name::from_index(1);
pub(crate) const ENERGY: Name = Name::from_index(2);
pub(crate) const MAX_HP: Name = Name::from_index(3);
pub(crate) const MAX_ENERGY: Name = Name::from_index(4);
pub(crate) const DRAW: Name = Name::from_index(5);
pub(crate) const COST: Name = Name::from_index(6);

/// The bit that the 64th name of a kind and all later ones share.
pub(crate) const SHARED_BIT: u64 = 1 << 63;

/// A name's bit in a set of names that is kept in one word.
#[inline(always)]
pub(crate) fn bit_of(name: Name) -> u64 {
    1 << name.index().min(63)
}
