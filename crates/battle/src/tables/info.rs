//! One definition, as play reads it.

use cardwave_runtime::{GraphId, Name};

use crate::definition::{Cost, DecayTime, DefinitionKind, Move, Stacking, Target, Visibility};

#[derive(Clone, Copy)]
pub(crate) struct ZoneInfo {
    pub(crate) capacity: usize,
    /// How full it may get by moves that skip the rules for moving.
    pub(crate) quiet_capacity: usize,
    pub(crate) overflow: Name,
    pub(crate) seen_by: Visibility,
}

/// One definition of any kind. The fields of other kinds keep their defaults.
#[derive(Default)]
pub(crate) struct Info {
    pub(crate) kind: DefinitionKind,
    pub(crate) name: Name,
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) text: String,
    pub(crate) art: String,
    pub(crate) tags: Vec<Name>,
    /// A bit for each of its tags, folded into 64, so that most other tags are ruled out at once.
    pub(super) tag_bits: u64,
    pub(crate) stats: Vec<(Name, i64)>,
    pub(crate) abilities: Vec<AbilityId>,
    pub(crate) card: CardInfo,
    pub(crate) status: StatusInfo,
    pub(crate) unit: UnitInfo,
    /// A unit's or an encounter's.
    pub(crate) deck: Vec<DeckEntry>,
    /// An encounter's.
    pub(crate) enemy_deck: Vec<DeckEntry>,
    /// An encounter's allies and enemies.
    pub(crate) sides: [Vec<GraphId>; 2],
}

#[derive(Default)]
pub(crate) struct CardInfo {
    pub(crate) cost: Cost,
    pub(crate) upgraded_cost: Cost,
    pub(crate) max_upgrades: i64,
    pub(crate) target: Target,

    /// Where its printed tags send it.
    pub(crate) destination: Name,
}

#[derive(Default)]
pub(crate) struct StatusInfo {
    pub(crate) debuff: bool,
    pub(crate) stacking: Stacking,
    pub(crate) least: i64,
    pub(crate) most: i64,
    pub(crate) decays: Option<DecayTime>,
    pub(crate) expires: Option<DecayTime>,
    pub(crate) grace: bool,
}

#[derive(Default)]
pub(crate) struct UnitInfo {
    pub(crate) hp: (i64, i64),
    pub(crate) energy: i64,
    pub(crate) draw: i64,
    pub(crate) vital: bool,
    pub(crate) statuses: Vec<(GraphId, i64)>,
    pub(crate) moves: Vec<(Name, Move)>,
}

impl Info {
    #[inline(always)]
    pub(crate) fn has_tag(&self, tag: Name) -> bool {
        self.tag_bits >> (tag.index() % 64) & 1 == 1 && self.tags.contains(&tag)
    }
}

/// One Ability node of some content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AbilityId(pub(crate) u32);

/// So many copies of one card.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeckEntry {
    pub(crate) graph: GraphId,
    pub(crate) upgrades: i64,
    pub(crate) count: usize,
}
