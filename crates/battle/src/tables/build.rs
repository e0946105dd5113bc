//! Builds the tables from definitions that have passed the checker.

use cardwave_runtime::{GraphId, Name, Schema};

use super::names::DISCARD;
use super::{CardInfo, DeckEntry, Info, NO_GRAPH, StatusInfo, Tables, UnitInfo, ZoneInfo, names};
use crate::definition::{
    Cost, Deck, Definition, DefinitionKind, Project, Rules, Ruling, Visibility, extended_rules,
    rules_in_force, split_upgrades,
};

impl Tables {
    /// `all` has passed the checker, and a definition's place in it is its graph's id.
    pub(crate) fn new(project: &Project, all: &[&Definition], schema: &Schema) -> Self {
        let mut tables = Self {
            project_name: project.name.clone(),
            names: schema.names.clone(),
            zones: Vec::new(),
            destinations: Vec::new(),
            rules: NO_GRAPH,
            player: NO_GRAPH,
            extended_rules: NO_GRAPH,
            refilling_rules: NO_GRAPH,
            hooks: [NO_GRAPH; 3],
            units_a_side: None,
            deaths: project.deaths,
            death_order: project.death_order,
            rulings: project.rulings.iter().fold(0, |bits, &ruling| bits | 1 << ruling as u32),

            infos: Vec::new(),
            prices: Vec::new(),
            graphs: Default::default(),
            blank: Info::default(),
        };
        for (index, definition) in all.iter().enumerate() {
            tables.graphs[definition.kind() as usize].push(GraphId::new(index));
        }

        tables.infos = all.iter().map(|definition| tables.describe(definition)).collect();
        let price = |cost| match cost {
            Cost::Energy(energy) => energy.unsigned_abs(),
            Cost::X => 0,
            Cost::Unplayable => u64::MAX,
        };
        tables.prices =
            tables.infos.iter().map(|info| [info.card.cost, info.card.upgraded_cost].map(price)).collect();
        if let Some((index, rules)) = rules_in_force(project, all) {
            tables.set_rules(GraphId::new(index), rules, extended_rules(rules, all));
        }
        tables
    }

    fn set_rules(&mut self, graph: GraphId, rules: &Rules, base: Option<(usize, &Rules)>) {
        let layers = || std::iter::once(rules).chain(base.map(|(_, base)| base));
        let zone = |name: &str| self.name(names::ZONE, name);
        let zones = self.names.all(names::ZONE).map(|name| {
            let own = layers().find_map(|layer| layer.zones.get(name)).cloned().unwrap_or_default();
            let capacity = own.capacity.unwrap_or(usize::MAX);
            ZoneInfo {
                capacity,
                quiet_capacity: if self.follows(Ruling::NewObjects) || zone(name) == names::FIELD {
                    0
                } else {
                    capacity
                },
                overflow: zone(&own.overflow),
                seen_by: own.seen_by.unwrap_or(Visibility::usual_for(name)),
            }
        });
        let zones = zones.collect();
        let destinations = layers().flat_map(|layer| &layer.destinations);
        self.destinations = destinations.map(|(tag, to)| (self.name(names::TAG, tag), zone(to))).collect();
        self.zones = zones;
        for place in 0..self.infos.len() {
            self.infos[place].card.destination = self.destination(|tag| self.infos[place].has_tag(tag));
        }

        self.rules = graph;
        self.extended_rules = base.map_or(NO_GRAPH, |(index, _)| GraphId::new(index));
        // The rules' own nodes take these over as they are compiled.
        self.refilling_rules = self.extended_rules;
        self.hooks = [self.extended_rules; 3];
        self.player = self.graph(DefinitionKind::Unit, &rules.player);
        self.units_a_side = rules.units_a_side;
    }

    fn name(&self, kind: &str, name: &str) -> Name {
        self.names.find(kind, name).unwrap_or_default()
    }

    fn graph(&self, kind: DefinitionKind, id: &str) -> GraphId {
        self.named(kind, self.name(kind.as_str(), id))
    }

    fn deck(&self, deck: &Deck) -> Vec<DeckEntry> {
        let cards = deck.iter().map(|(card, &count)| (split_upgrades(card), count));
        cards
            .map(|((id, upgrades), count)| DeckEntry {
                graph: self.graph(DefinitionKind::Card, id),
                upgrades,
                count,
            })
            .collect()
    }

    fn describe(&self, definition: &Definition) -> Info {
        let mut info = Info {
            kind: definition.kind(),
            name: self.name(definition.kind().as_str(), definition.id()),
            id: definition.id().to_owned(),
            title: definition.title().to_owned(),
            text: definition.text().to_owned(),
            ..Info::default()
        };
        if let Some(entity_fields) = definition.entity_fields() {
            info.art = entity_fields.art.to_owned();
            info.tags = entity_fields.tags.iter().map(|tag| self.name(names::TAG, tag)).collect();
            info.tag_bits = info.tags.iter().fold(0, |bits, tag| bits | 1 << (tag.index() % 64));
            info.stats = entity_fields
                .stats
                .iter()
                .map(|(stat, &value)| (self.name(names::STAT, stat), value))
                .collect();
        }
        match definition {
            Definition::Card(card) => {
                info.card = CardInfo {
                    cost: card.cost,
                    upgraded_cost: card.upgraded_cost.map_or(card.cost, Cost::Energy),
                    max_upgrades: card.max_upgrades,
                    destination: DISCARD,
                    target: card.target,
                };
            }
            Definition::Status(status) => {
                let most = status.cap.unwrap_or(i64::MAX);
                info.status = StatusInfo {
                    debuff: status.debuff,
                    stacking: status.stacking,
                    least: if status.negative { -most } else { 0 },
                    most,
                    decays: status.decays,
                    expires: status.expires,
                    grace: status.grace,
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
                info.enemy_deck = self.deck(&encounter.enemy_deck);
                info.sides = [&encounter.allies, &encounter.enemies]
                    .map(|units| units.iter().map(|id| self.graph(DefinitionKind::Unit, id)).collect());
            }
            Definition::Function(_) | Definition::Rules(_) | Definition::Catalogue(_) => {}
        }
        info
    }
}
