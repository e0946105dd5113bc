//! Definitions in the form that play reads: indices in place of names.

use crate::abilities::code::AbilityCode;
use crate::abilities::{AbilityId, categories};
use crate::definition::Visibility;
use crate::nodes::stand_ins;
use cardwave_runtime::rarely;
use cardwave_runtime::{GraphId, Name, Names, Schema};

use super::NumberCode;
use super::checker::rules_in_force;
use crate::arena::names::{self, DISCARD};
use crate::definition::{
    Cost, Deaths, Deck, Definition, DefinitionKind, Moment, Move, Project, Stacking, Target,
};

/// Stands for a definition that is not there.
pub(crate) const NO_GRAPH: GraphId = GraphId::new(u32::MAX as usize);

/// What never changes in a project's battles.
pub struct Tables {
    pub(crate) project_name: String,
    pub(crate) names: Names,
    pub(crate) zones: Vec<ZoneInfo>,
    pub(crate) destinations: Vec<(Name, Name)>,
    pub(crate) rules: GraphId,
    pub(crate) player: GraphId,
    pub(crate) deaths: Deaths,
    /// Their nodes add these as they are compiled.
    pub(crate) abilities: Vec<AbilityCode>,
    /// Whether any graph asks why an event happened.
    pub(crate) keeps_causes: bool,
    pub(crate) function_categories:
        std::collections::BTreeMap<String, std::collections::BTreeSet<categories::Part>>,
    /// The entry nodes of a game's catalogue.
    pub(crate) game_events: Vec<cardwave_runtime::NodeDecl>,
    /// The variables that stand for their outputs, by name.
    pub(crate) game_values: std::collections::BTreeMap<String, cardwave_runtime::VariableId>,
    /// By graph.
    infos: Vec<Info>,
    /// By graph, the energy that a card needs before and after an upgrade, as printed.
    prices: Vec<[u64; 2]>,
    /// For each kind of definition, the graph of each name.
    graphs: [Vec<GraphId>; DefinitionKind::ALL.len()],
    blank: Info,
}

#[derive(Clone, Copy)]
pub(crate) struct ZoneInfo {
    pub(crate) capacity: usize,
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
    tag_bits: u64,
    pub(crate) stats: Vec<(Name, i64)>,
    pub(crate) abilities: Vec<AbilityId>,
    pub(crate) card: CardInfo,
    pub(crate) status: StatusInfo,
    pub(crate) unit: UnitInfo,
    /// A unit's or an encounter's: each card, its upgrades and its count.
    pub(crate) deck: Vec<(GraphId, i64, usize)>,
    /// An encounter's allies and enemies.
    pub(crate) sides: [Vec<GraphId>; 2],
}

#[derive(Default)]
pub(crate) struct CardInfo {
    pub(crate) cost: Cost,
    pub(crate) upgraded_cost: Cost,
    pub(crate) max_upgrades: i64,
    pub(crate) target: Target,
    pub(crate) numbers: Vec<NumberCode>,
    /// Where its printed tags send it.
    pub(crate) destination: Name,
}

#[derive(Default)]
pub(crate) struct StatusInfo {
    pub(crate) debuff: bool,
    pub(crate) stacking: Stacking,
    pub(crate) least: i64,
    pub(crate) most: i64,
    pub(crate) decays: Option<Moment>,
    pub(crate) expires: Option<Moment>,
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

/// Splits `strike+` into its id and its number of upgrades.
pub(crate) fn split_upgrades(card: &str) -> (&str, i64) {
    let id = card.trim_end_matches('+');
    (id, (card.len() - id.len()) as i64)
}

impl Tables {
    /// `all` has passed the checker, and a definition's place in it is its graph's id.
    pub(super) fn new(project: &Project, all: &[&Definition], schema: &Schema) -> Self {
        let mut tables = Self {
            project_name: project.name.clone(),
            names: schema.names.clone(),
            zones: Vec::new(),
            destinations: Vec::new(),
            rules: NO_GRAPH,
            player: NO_GRAPH,
            deaths: project.deaths,
            abilities: Vec::new(),
            keeps_causes: false,
            function_categories: categories::of_functions(all),
            game_events: stand_ins::declared(all)
                .filter(|decl| decl.role == cardwave_runtime::NodeRole::Entry)
                .cloned()
                .collect(),
            game_values: Default::default(),
            infos: Vec::new(),
            prices: Vec::new(),
            graphs: Default::default(),
            blank: Info::default(),
        };
        for (index, definition) in all.iter().enumerate() {
            tables.graphs[definition.kind() as usize].push(GraphId::new(index));
        }
        for (name, _) in stand_ins::declared(all).flat_map(stand_ins::variables) {
            tables.game_values.extend(schema.find_variable(&name).map(|found| (name, found.0)));
        }
        tables.infos = all.iter().map(|definition| tables.describe(definition, schema)).collect();
        let price = |cost| match cost {
            Cost::Energy(energy) => energy.unsigned_abs(),
            Cost::X => 0,
            Cost::Unplayable => u64::MAX,
        };
        tables.prices =
            tables.infos.iter().map(|info| [info.card.cost, info.card.upgraded_cost].map(price)).collect();
        if let Some((index, rules)) = rules_in_force(project, all) {
            let zone = |name: &str| tables.name(names::ZONE, name);
            let zones = tables.names.all(names::ZONE).map(|name| {
                let own = rules.zones.get(name).cloned().unwrap_or_default();
                ZoneInfo {
                    capacity: own.capacity.unwrap_or(usize::MAX),
                    overflow: zone(&own.overflow),
                    seen_by: own.seen_by.unwrap_or(Visibility::usual_for(name)),
                }
            });
            let destinations =
                rules.destinations.iter().map(|(tag, to)| (tables.name(names::TAG, tag), zone(to)));
            let destinations = destinations.collect();
            tables.zones = zones.collect();
            tables.destinations = destinations;
            for place in 0..tables.infos.len() {
                tables.infos[place].card.destination =
                    tables.destination(|tag| tables.infos[place].has_tag(tag));
            }
            (tables.rules, tables.player) =
                (GraphId::new(index), tables.graph(DefinitionKind::Unit, &rules.player));
        }
        tables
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

    pub(crate) fn ability(&self, AbilityId(place): AbilityId) -> &AbilityCode {
        &self.abilities[place as usize]
    }

    pub(crate) fn add_ability(&mut self, code: AbilityCode) {
        self.infos[code.graph.index()].abilities.push(AbilityId(self.abilities.len() as u32));
        self.abilities.push(code);
    }

    /// The abilities that playing a card activates one of.
    pub(crate) fn played_abilities(&self, graph: GraphId) -> impl Iterator<Item = AbilityId> {
        self.info(graph).abilities.iter().copied().filter(|&ability| self.ability(ability).played.is_some())
    }

    pub(crate) fn zone_name(&self, zone: Name) -> &str {
        self.names.text(names::ZONE, zone)
    }

    /// Where a played card ends, unless something sends it elsewhere.
    #[inline]
    pub(crate) fn destination(&self, has_tag: impl Fn(Name) -> bool) -> Name {
        self.destinations.iter().find(|(tag, _)| has_tag(*tag)).map_or(DISCARD, |(_, zone)| *zone)
    }

    fn name(&self, kind: &str, name: &str) -> Name {
        self.names.find(kind, name).unwrap_or_default()
    }

    fn graph(&self, kind: DefinitionKind, id: &str) -> GraphId {
        self.named(kind, self.name(kind.as_str(), id))
    }

    fn deck(&self, deck: &Deck) -> Vec<(GraphId, i64, usize)> {
        let cards = deck.iter().map(|(card, &count)| (split_upgrades(card), count));
        cards.map(|((id, upgrades), count)| (self.graph(DefinitionKind::Card, id), upgrades, count)).collect()
    }

    fn describe(&self, definition: &Definition, schema: &Schema) -> Info {
        let mut info = Info {
            kind: definition.kind(),
            name: self.name(definition.kind().as_str(), definition.id()),
            id: definition.id().to_owned(),
            title: definition.title().to_owned(),
            text: definition.text().to_owned(),
            ..Info::default()
        };
        if let Some(traits) = definition.traits() {
            info.art = traits.art.to_owned();
            info.tags = traits.tags.iter().map(|tag| self.name(names::TAG, tag)).collect();
            info.tag_bits = info.tags.iter().fold(0, |bits, tag| bits | 1 << (tag.index() % 64));
            info.stats =
                traits.stats.iter().map(|(stat, &value)| (self.name(names::STAT, stat), value)).collect();
        }
        match definition {
            Definition::Card(card) => {
                info.card = CardInfo {
                    cost: card.cost,
                    upgraded_cost: card.upgraded_cost.map_or(card.cost, Cost::Energy),
                    max_upgrades: card.max_upgrades,
                    destination: DISCARD,
                    target: card.target,
                    numbers: card
                        .numbers
                        .iter()
                        .map(|(name, number)| NumberCode::new(schema, name, number))
                        .collect(),
                };
            }
            Definition::Status(status) => {
                let most = status.cap.unwrap_or(i64::MAX);
                let debuff = status.debuff;
                let stacking = status.stacking;
                let decays = status.decays;
                let expires = status.expires;
                let grace = status.grace;
                info.status = StatusInfo {
                    debuff,
                    stacking,
                    least: if status.negative { -most } else { 0 },
                    most,
                    decays,
                    expires,
                    grace,
                };
            }
            Definition::Unit(unit) => {
                info.deck = self.deck(&unit.deck);
                info.unit = UnitInfo {
                    hp: (unit.hp, unit.hp_up_to.unwrap_or(unit.hp)),
                    energy: unit.energy,
                    draw: unit.draw,
                    vital: unit.vital,
                    statuses: unit
                        .statuses
                        .iter()
                        .map(|(id, &stacks)| (self.graph(DefinitionKind::Status, id), stacks))
                        .collect(),
                    moves: unit
                        .moves
                        .iter()
                        .map(|(name, shown)| (self.name(names::MOVE, name), shown.clone()))
                        .collect(),
                };
            }
            Definition::Encounter(encounter) => {
                info.deck = self.deck(&encounter.deck);
                info.sides = [&encounter.allies, &encounter.enemies]
                    .map(|units| units.iter().map(|id| self.graph(DefinitionKind::Unit, id)).collect());
            }
            Definition::Function(_) | Definition::Rules(_) | Definition::Catalogue(_) => {}
        }
        info
    }
}
