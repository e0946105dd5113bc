//! One definition, as play reads it.

use cardwave_runtime::{GraphId, Name, VariableId};

use super::names::{SHARED_BIT, bit_of};
use crate::definition::{
    Cost, DecayTime, DefinitionKind, FieldValues, FormerNames, Move, Stacking, Target, TurnOf, Visibility,
};

#[derive(Clone, Copy)]
pub(crate) struct ZoneInfo {
    pub(crate) capacity: usize,
    /// How full it may get by moves that skip the rules for moving.
    pub(crate) quiet_capacity: usize,
    /// How full it is when a draw stops.
    pub(crate) draw_capacity: usize,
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
    /// The [bit of](bit_of) each of its tags.
    pub(crate) tag_bits: u64,
    pub(crate) stats: Vec<(Name, i64)>,
    pub(crate) abilities: Vec<AbilityId>,
    pub(crate) card: CardInfo,
    pub(crate) status: StatusInfo,
    pub(crate) unit: UnitInfo,
    /// A unit's or an encounter's.
    pub(crate) deck: Vec<DeckEntry>,
    /// An encounter's.
    pub(crate) enemy_deck: Vec<DeckEntry>,
    /// An encounter's, if it is not the rules' own.
    pub(crate) player: Option<GraphId>,
    /// An encounter's allies and enemies.
    pub(crate) sides: [Vec<GraphId>; 2],
    /// An encounter's.
    pub(crate) random_enemies: Vec<RandomEnemies>,
    pub(crate) fields: FieldValues,
    pub(crate) own_variables: Vec<VariableId>,
    pub(crate) lasting: LastingParts,
    /// A relic's.
    pub(crate) counter: Option<VariableId>,
    pub(crate) former_names: FormerNames,
    /// It is kept only for the saves of an earlier edition.
    pub(crate) is_retired: bool,
}

/// What carries over of one entity, or of the battle itself.
#[derive(Default)]
pub(crate) struct LastingParts {
    pub(crate) variables: Vec<VariableId>,
    pub(crate) stats: Vec<Name>,
}

pub(crate) struct RandomEnemies {
    pub(crate) count: usize,
    pub(crate) different: bool,
    /// Each with its weight.
    pub(crate) groups: Vec<(Vec<GraphId>, i64)>,
}

#[derive(Default)]
pub(crate) struct CardInfo {
    pub(crate) cost: Cost,
    pub(crate) upgraded_cost: Cost,
    pub(crate) max_upgrades: i64,
    /// Before and after an upgrade. A potion has these too.
    pub(crate) targets: [Target; 2],
    /// Unless an upgrade changes it.
    pub(crate) fixed_target: Option<Target>,
    pub(crate) upgraded_tags: Option<Vec<Name>>,
    pub(crate) upgraded_text: String,

    /// Where its printed tags send it.
    pub(crate) destination: Name,
}

impl CardInfo {
    #[inline(always)]
    pub(crate) fn cost_if(&self, is_upgraded: bool) -> Cost {
        *if is_upgraded { &self.upgraded_cost } else { &self.cost }
    }
}

#[derive(Default)]
pub(crate) struct StatusInfo {
    pub(crate) debuff: bool,
    pub(crate) stacking: Stacking,
    pub(crate) least: i64,
    pub(crate) most: i64,
    pub(crate) decays: Option<DecayTime>,
    pub(crate) expires: Option<DecayTime>,
    pub(crate) in_turn_of: Option<TurnOf>,
    pub(crate) grace: bool,
}

impl StatusInfo {
    /// A relic or potion is kept as a status whose one stack nothing can change.
    pub(super) fn of_item() -> Self {
        Self { least: 1, most: 1, ..Self::default() }
    }
}

#[derive(Default)]
pub(crate) struct UnitInfo {
    pub(crate) hp: (i64, i64),
    pub(crate) energy: i64,
    pub(crate) draw: i64,
    pub(crate) vital: bool,
    pub(crate) statuses: Vec<(GraphId, i64)>,
    pub(crate) moves: Vec<(Name, Move)>,
    /// Moves that a patch has removed, each with the retired graph that still has it.
    pub(crate) retired_moves: Vec<(Name, GraphId)>,
}

impl Info {
    #[inline(always)]
    pub(crate) fn has_tag(&self, tag: Name) -> bool {
        match self.tag_bits & bit_of(tag) {
            0 => false,
            SHARED_BIT => self.tags.contains(&tag),
            _ => true,
        }
    }

    /// Whether a copy with so many upgrades has the tag printed on it.
    #[inline(always)]
    pub(crate) fn has_tag_at(&self, upgrades: i64, tag: Name) -> bool {
        if upgrades > 0
            && let Some(tags) = &self.card.upgraded_tags
        {
            return tags.contains(&tag);
        }
        self.has_tag(tag)
    }

    /// Whether an upgrade changes the card's tags or its target.
    pub(crate) fn is_reshaped_by_upgrade(&self) -> bool {
        self.card.upgraded_tags.is_some() || self.card.targets[0] != self.card.targets[1]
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
    /// Its definition's.
    pub(crate) tag_bits: u64,
    /// It is innate, or its upgrades have changed its tags or target.
    pub(crate) is_unusual: bool,
}
