use std::fmt;

use cardwave_runtime::format::{self, Writer, inline, unique_map};
use cardwave_runtime::graph::Variables;
use indexmap::IndexMap;
use ron::value::RawValue;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Stats, is_default};

definition! {
    /// A card. Its `text` shows one of its numbers as `{name}`.
    Card {
        #[serde(default)]
        cost: Cost = Cost::default(),
        /// The cost once upgraded, if it changes.
        #[serde(default)]
        upgraded_cost: Option<i64> = None,
        /// The text once upgraded, if it changes.
        #[serde(default, skip_serializing_if = "is_default")]
        upgraded_text: String = String::new(),
        /// All its tags once upgraded, if they change.
        #[serde(default, skip_serializing_if = "is_default")]
        upgraded_tags: Option<Vec<String>> = None,
        /// The target once upgraded, if it changes.
        #[serde(default, deserialize_with = "given_target", skip_serializing_if = "is_default")]
        upgraded_target: Option<Target> = None,
        /// How often one copy can be upgraded.
        #[serde(default = "one")]
        max_upgrades: i64 = one(),
        #[serde(default)]
        tags: Vec<String> = Vec::new(),
        #[serde(default)]
        target: Target = Target::None,
        #[serde(default, deserialize_with = "unique_map")]
        numbers: IndexMap<String, Number> = IndexMap::new(),
        /// A picture, by its path from the project's folder.
        #[serde(default)]
        art: String = String::new(),
        /// The part of the picture that the card shows.
        #[serde(default, skip_serializing_if = "is_default")]
        crop: Crop = Crop::default(),
        #[serde(default, deserialize_with = "unique_map")]
        stats: Stats = Stats::new(),
        /// Each copy has its own of these, for the whole battle.
        #[serde(default, deserialize_with = "unique_map")]
        own_variables: Variables = Variables::new(),
    }
    graph
}

pub(super) const fn one() -> i64 {
    1
}

/// `None` is a target too, so it must not be read as the lack of one.
fn given_target<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Target>, D::Error> {
    if !format::is_ron(&deserializer) {
        return Option::deserialize(deserializer);
    }
    let text = <&RawValue>::deserialize(deserializer)?.trim().get_ron();
    let target = format::read_fragment::<Option<Target>>(text);
    let target = target.map_err(|_| D::Error::custom("a target is None, Enemy, Ally or AnyUnit"))?;
    Ok(Some(target.unwrap_or(Target::None)))
}

impl Card {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        out.optional("upgraded_text", &self.upgraded_text);
        if self.cost != Cost::default() {
            out.verbatim("cost", &self.cost);
        }
        out.optional("upgraded_cost", &self.upgraded_cost);
        out.unless("max_upgrades", &self.max_upgrades, &one());
        out.optional("tags", &self.tags);
        out.optional("upgraded_tags", &self.upgraded_tags);
        out.optional("target", &self.target);
        if let Some(target) = self.upgraded_target {
            out.field("upgraded_target", &target);
        }
        out.map("numbers", &self.numbers, inline);
        out.optional("crop", &self.crop);
    }
}

/// A part of a picture, in percent. The picture always fills its frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Crop {
    /// At 0 the picture's left edge shows, and at 100 its right.
    pub x: u8,
    /// At 0 its top shows, and at 100 its bottom.
    pub y: u8,
    /// At 100 it is just large enough.
    pub zoom: u16,
}

impl Default for Crop {
    fn default() -> Self {
        Self { x: 50, y: 50, zoom: 100 }
    }
}

/// What playing a card takes: `2`, `X` or `Unplayable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cost {
    /// Exactly this much.
    Energy(i64),
    /// All the energy that its owner has, which may be none.
    X,
    /// No amount of energy will do.
    Unplayable,
}

impl Default for Cost {
    fn default() -> Self {
        Self::Energy(0)
    }
}

/// As it is written in a file.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Energy(energy) => energy.fmt(f),
            Self::X => f.write_str("X"),
            Self::Unplayable => f.write_str("Unplayable"),
        }
    }
}

impl Serialize for Cost {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Self::Energy(energy) = self {
            energy.serialize(serializer)
        } else {
            serializer.collect_str(self)
        }
    }
}

impl<'de> Deserialize<'de> for Cost {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match cardwave_runtime::format::is_ron(&deserializer) {
            true => <&RawValue>::deserialize(deserializer)?.trim().get_ron().to_owned(),
            false => cardwave_runtime::graph::Literal::deserialize(deserializer)?.plain(),
        };
        match &*text {
            "X" => Ok(Self::X),
            "Unplayable" => Ok(Self::Unplayable),
            other => ron::from_str(other).map(Self::Energy).map_err(|_| {
                D::Error::custom(format!(
                    "a cost is a whole number, X or Unplayable, without quotes, and not {other}"
                ))
            }),
        }
    }
}

/// Which unit the player picks when playing a card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// The card is played without a target.
    #[default]
    None,
    /// One on the other side from the card's owner.
    Enemy,
    /// The card's owner or one on its side.
    Ally,
    /// One on either side.
    AnyUnit,
}

/// A figure that a card's graph reads and its text shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Number {
    pub base: i64,
    /// Added for each upgrade.
    #[serde(skip_serializing_if = "is_default")]
    pub upgrade: i64,
    /// Replaces the figure. It can name `base` (upgrades included), `upgrades`, variables, and the owner's stats and statuses.
    #[serde(skip_serializing_if = "is_default")]
    pub formula: String,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
}

impl Number {
    pub(crate) fn at(&self, upgrades: i64) -> i64 {
        self.base.saturating_add(self.upgrade.saturating_mul(upgrades))
    }
}

/// Which modifiers the text applies to a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    #[default]
    Plain,
    Attack,
    Block,
}
