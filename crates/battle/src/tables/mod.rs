//! Definitions in the form that play reads: indices in place of names.

mod build;
mod categories;
mod info;
pub(crate) mod names;

use crate::definition::{DeathOrder, Ruling};
use cardwave_runtime::{GraphId, Name, Names, rarely};

use crate::definition::{Deaths, DefinitionKind};
pub(crate) use categories::{Amount, Part};
pub use info::AbilityId;
pub(crate) use info::{CardInfo, DeckEntry, Info, StatusInfo, UnitInfo, ZoneInfo};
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
    /// A bit for each that is on.
    rulings: u32,

    /// By graph.
    infos: Vec<Info>,
    /// By graph, the energy that a card needs before and after an upgrade, as printed.
    prices: Vec<[u64; 2]>,
    /// For each kind of definition, the graph of each name.
    graphs: [Vec<GraphId>; DefinitionKind::ALL.len()],
    blank: Info,
}

impl Tables {
    #[inline(always)]
    pub(crate) fn follows(&self, ruling: Ruling) -> bool {
        self.rulings >> ruling as u32 & 1 == 1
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
