//! Definitions in the form that play reads: indices in place of names.

mod build;
mod categories;
mod info;
pub(crate) mod names;

use crate::definition::{DeathOrder, Ruling};
use cardwave_runtime::{GraphId, Lifetime, Name, Names, VariableId, rarely};
use indexmap::IndexMap;

use crate::definition::{Deaths, DefinitionKind};
pub(crate) use categories::{Amount, Part, Source};
pub use info::AbilityId;
pub(crate) use info::{
    CardInfo, DeckEntry, Info, LastingParts, RandomEnemies, StatusInfo, UnitInfo, ZoneInfo,
};
use names::DISCARD;

/// Stands for a definition that is not there.
pub(crate) const NO_GRAPH: GraphId = GraphId::new(u32::MAX as usize);

/// What never changes in a project's battles.
pub struct Tables {
    pub(crate) project_name: String,
    pub(crate) names: Names,
    pub(crate) zones: Vec<ZoneInfo>,
    pub(crate) destinations: Vec<(Name, Name)>,
    pub(crate) rules: GraphId,
    /// The default rules, if those in force extend them.
    pub(crate) extended_rules: GraphId,
    /// The same, unless those in force deal with an empty deck themselves.
    pub(crate) refilling_rules: GraphId,
    /// The rules that begin a battle, begin a turn and end one.
    pub(crate) hooks: [GraphId; 3],
    pub(crate) player: GraphId,
    pub(crate) units_a_side: Option<usize>,
    pub(crate) deaths: Deaths,
    pub(crate) death_order: DeathOrder,
    /// The tag `innate`, if cards go by it.
    pub(crate) innate: Name,
    /// Every turn, battle and own variable, in the order of their ids.
    pub(crate) variables: IndexMap<String, (VariableId, Lifetime)>,
    /// Of the battle's variables.
    pub(crate) lasting: LastingParts,
    /// Whether any graph has an On Tag Changed node.
    pub(crate) watches_tags: bool,
    /// Those whose use leaves their card hidden.
    pub(crate) secret_abilities: Vec<AbilityId>,
    /// A bit for each that is on.
    rulings: u64,

    /// By graph.
    infos: Vec<Info>,
    /// By graph, the energy that a card needs before and after an upgrade, as printed.
    prices: Vec<[u64; 2]>,
    /// For each kind of definition, the graph of each name.
    graphs: [Vec<GraphId>; DefinitionKind::ALL.len()],
    blank: Info,
}

const _: () = assert!(Ruling::ALL.len() <= u64::BITS as usize, "each ruling needs a bit");

impl Tables {
    #[inline(always)]
    pub(crate) fn follows(&self, ruling: Ruling) -> bool {
        self.rulings >> ruling as u32 & 1 == 1
    }

    /// As quick as asking about one.
    #[inline(always)]
    pub(crate) fn follows_either(&self, one: Ruling, other: Ruling) -> bool {
        self.rulings & (1 << one as u32 | 1 << other as u32) != 0
    }

    #[inline(always)]
    pub(crate) fn info(&self, graph: GraphId) -> &Info {
        self.infos.get(graph.index()).unwrap_or_else(|| rarely(&self.blank))
    }

    #[inline(always)]
    pub(crate) fn prices(&self) -> &[[u64; 2]] {
        &self.prices
    }

    #[inline]
    pub(crate) fn has(&self, graph: GraphId) -> bool {
        graph.index() < self.infos.len()
    }

    #[inline]
    pub(crate) fn named(&self, kind: DefinitionKind, name: Name) -> GraphId {
        self.graphs[kind as usize].get(name.index()).copied().unwrap_or(NO_GRAPH)
    }

    #[inline]
    pub(crate) fn status_named(&self, name: Name) -> GraphId {
        self.named(DefinitionKind::Status, name)
    }

    /// The definitions of a kind that are not retired, in order.
    pub(crate) fn present(&self, kind: DefinitionKind) -> impl Iterator<Item = &Info> + use<'_> {
        self.graphs[kind as usize].iter().map(|&graph| self.info(graph)).filter(|info| !info.is_retired)
    }

    pub(crate) fn variable_name(&self, variable: VariableId) -> &str {
        let place = self.variables.binary_search_by_key(&variable, |_, known| known.0).ok();
        place.and_then(|place| self.variables.get_index(place)).map_or("", |(name, _)| name)
    }

    pub(crate) fn deck_entry(&self, graph: GraphId, upgrades: i64, count: usize) -> DeckEntry {
        let info = self.info(graph);
        let upgrades = upgrades.min(info.card.max_upgrades);
        let is_innate = !self.innate.is_none() && info.has_tag_at(upgrades, self.innate);
        DeckEntry {
            graph,
            upgrades,
            count,
            tag_bits: info.tag_bits,
            is_unusual: is_innate || (upgrades > 0 && info.is_reshaped_by_upgrade()),
        }
    }

    pub(crate) fn list_ability(&mut self, graph: GraphId, ability: AbilityId) {
        self.infos[graph.index()].abilities.push(ability);
    }

    pub(crate) fn zone_name(&self, zone: Name) -> &str {
        self.names.text(names::ZONE, zone)
    }

    /// Where a played card ends, unless something sends it elsewhere.
    #[inline]
    pub(crate) fn destination(&self, mut has_tag: impl FnMut(Name) -> bool) -> Name {
        self.destinations.iter().find(|(tag, _)| has_tag(*tag)).map_or(DISCARD, |(_, zone)| *zone)
    }
}
