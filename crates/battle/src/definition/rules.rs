use cardwave_runtime::format::{Writer, inline, unique_map};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Definition, Project, is_default};

definition! {
    /// How a battle goes: its zones, and a graph of its turns.
    Rules {
        /// Whether it adds to the default rules, and does not replace them.
        #[serde(default, skip_serializing_if = "is_default")]
        extends_default: bool = false,
        /// How many units a side may have, not counting vital ones.
        #[serde(default, skip_serializing_if = "is_default")]
        units_a_side: Option<usize> = None,
        /// The unit that the player is.
        #[serde(default = "default_player")]
        player: String = default_player(),
        /// Zones to add to the six that there always are, and settings for any of those.
        #[serde(default, deserialize_with = "unique_map")]
        zones: IndexMap<String, Zone> = IndexMap::new(),
        /// Where a played card with a tag ends, instead of `discard`. The first match counts; an empty name is out of play.
        #[serde(default, deserialize_with = "unique_map")]
        destinations: IndexMap<String, String> = IndexMap::new(),
    }
    graph
}

fn default_player() -> String {
    "player".to_owned()
}

impl Rules {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        out.optional("extends_default", &self.extends_default);
        out.optional("units_a_side", &self.units_a_side);
        out.unless("player", &self.player, &default_player());
        out.map("zones", &self.zones, inline);
        out.map("destinations", &self.destinations, inline);
    }
}

/// A pile of cards that every unit has one of. What happens when it runs out is an On Out of Cards trigger.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Zone {
    #[serde(skip_serializing_if = "is_default")]
    pub capacity: Option<usize>,
    /// Where a card goes if this zone is full. Without one, it stays where it is.
    #[serde(skip_serializing_if = "is_default")]
    pub overflow: String,
    /// If left out: nobody for `deck`, the owner for `hand`, and everyone for the rest.
    #[serde(skip_serializing_if = "is_default")]
    pub seen_by: Option<Visibility>,
}

/// Who may see which cards lie in a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Visibility {
    Everyone,
    /// The owner's side.
    Owner,
    Nobody,
}

impl Visibility {
    pub(crate) fn usual_for(zone: &str) -> Self {
        match zone {
            "deck" => Self::Nobody,
            "hand" => Self::Owner,
            _ => Self::Everyone,
        }
    }
}

/// The id of the built-in rules.
pub(crate) const DEFAULT_RULES: &str = "default";

/// The rules that a project plays by, with their place among its definitions.
pub(crate) fn rules_in_force<'a>(project: &Project, all: &[&'a Definition]) -> Option<(usize, &'a Rules)> {
    if !project.rules.is_empty() {
        return find_rules(all, |rules| rules.id == project.rules);
    }
    find_rules(all, |rules| rules.extends_default).or_else(|| find_rules(all, |_| true))
}

/// The rules that these add to, if any.
pub(crate) fn extended_rules<'a>(rules: &Rules, all: &[&'a Definition]) -> Option<(usize, &'a Rules)> {
    find_rules(all, |base| rules.extends_default && base.id == DEFAULT_RULES)
}

fn find_rules<'a>(all: &[&'a Definition], is_wanted: impl Fn(&Rules) -> bool) -> Option<(usize, &'a Rules)> {
    all.iter().enumerate().find_map(|(index, definition)| match definition {
        Definition::Rules(rules) if is_wanted(rules) => Some((index, rules)),
        _ => None,
    })
}
