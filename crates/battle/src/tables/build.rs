//! Builds the tables from definitions that have passed the checker.

use std::collections::BTreeSet;

use cardwave_runtime::{GraphId, Lifetime, Name, Schema, VariableId};

use super::names::DISCARD;
use super::{
    CardInfo, DeckEntry, Info, LastingParts, NO_GRAPH, RandomEnemies, StatusInfo, Tables, UnitInfo, ZoneInfo,
    names,
};
use crate::definition::{
    Cost, Deck, Definition, DefinitionKind, Project, Retired, Rules, Ruling, Visibility, extended_rules,
    rules_in_force, split_upgrades,
};

impl Tables {
    /// `all` has passed the checker, and a definition's place in it is its graph's id.
    /// The project's retired definitions come last.
    pub(crate) fn new(project: &Project, all: &[&Definition], schema: &Schema) -> Self {
        let variable = |(name, ..): (&str, _, _)| {
            schema.find_variable(name).map(|(variable, lifetime, _)| (name.to_owned(), (variable, lifetime)))
        };
        let innate = schema
            .names
            .find(names::TAG, names::INNATE)
            .filter(|_| project.rulings.contains(&Ruling::InnateCards));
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

            innate: innate.unwrap_or_default(),
            variables: schema.variables().filter_map(variable).collect(),
            lasting: LastingParts::default(),
            infos: Vec::new(),
            secret_abilities: Vec::new(),
            watches_tags: false,
            prices: Vec::new(),
            graphs: Default::default(),
            blank: Info::default(),
        };
        for (index, definition) in all.iter().enumerate() {
            tables.graphs[definition.kind() as usize].push(GraphId::new(index));
        }

        tables.infos = all.iter().map(|definition| tables.describe(definition)).collect();
        for (index, definition) in all.iter().enumerate() {
            tables.list_decks(index, definition);
        }
        let present = all.len() - project.earlier.retired.len();
        let ticked = all[..present].iter().flat_map(|definition| definition.lasting());
        // An old definition has a say only over the variables that have gone.
        let ticked_before = all[present..].iter().flat_map(|definition| definition.lasting());
        let gone = ticked_before.filter(|name| project.earlier.variables.contains_key(*name));
        let lasting = project.lasting.iter().chain(ticked).chain(gone);
        tables.lasting.variables = tables.variables_of(lasting, Lifetime::Battle);
        for (index, retired) in (present..all.len()).zip(&project.earlier.retired).rev() {
            tables.retire(GraphId::new(index), retired);
        }
        let all = &all[..present];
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
            let entries = || layers().filter_map(|layer| layer.zones.get(name));
            let capacity = entries().find_map(|entry| entry.capacity).unwrap_or(usize::MAX);
            let overflow = entries().map(|entry| entry.overflow.as_str()).find(|to| !to.is_empty());
            let seen_by = entries().find_map(|entry| entry.seen_by);
            let overflows = self.follows(Ruling::FullHandsOverflow) && overflow.is_some();
            ZoneInfo {
                capacity,
                draw_capacity: if overflows { usize::MAX } else { capacity },
                quiet_capacity: if self.follows(Ruling::NewObjects) || zone(name) == names::FIELD {
                    0
                } else {
                    capacity
                },
                overflow: zone(overflow.unwrap_or_default()),
                seen_by: seen_by.unwrap_or(Visibility::usual_for(name)),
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

    /// Marks a definition as retired, and lets its successor finish the moves that only it has. Call it latest first.
    fn retire(&mut self, graph: GraphId, retired: &Retired) {
        self.infos[graph.index()].is_retired = true;
        let kind = retired.definition.kind();
        let successor =
            self.named(kind, self.names.find_saved(kind.as_str(), retired.own_id()).unwrap_or_default());
        let moves = Vec::from_iter(self.info(graph).unit.moves.iter().map(|&(name, _)| (name, graph)));
        if let Some(successor) = self.infos.get_mut(successor.index()) {
            successor.unit.retired_moves.extend(moves);
        }
    }

    /// Those of these names that are variables with this lifetime, each once.
    fn variables_of<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
        lifetime: Lifetime,
    ) -> Vec<VariableId> {
        let found =
            names.into_iter().filter_map(|name| self.variables.get(name)).filter(|it| it.1 == lifetime);
        BTreeSet::from_iter(found.map(|it| it.0)).into_iter().collect()
    }

    fn tags(&self, tags: &[String]) -> Vec<Name> {
        tags.iter().map(|tag| self.name(names::TAG, tag)).collect()
    }

    fn units(&self, ids: &[String]) -> Vec<GraphId> {
        ids.iter().map(|id| self.graph(DefinitionKind::Unit, id)).collect()
    }

    /// A deck needs to know its cards, so this comes after every definition is described.
    fn list_decks(&mut self, index: usize, definition: &Definition) {
        match definition {
            Definition::Unit(unit) => self.infos[index].deck = self.deck(&unit.deck),
            Definition::Encounter(encounter) => {
                self.infos[index].deck = self.deck(&encounter.deck);
                self.infos[index].enemy_deck = self.deck(&encounter.enemy_deck);
            }
            _ => {}
        }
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
            .map(|((id, upgrades), count)| {
                self.deck_entry(self.graph(DefinitionKind::Card, id), upgrades, count)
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
            fields: definition.fields().clone(),
            former_names: definition.former_names().clone(),
            ..Info::default()
        };
        if let Some(entity_fields) = definition.entity_fields() {
            info.art = entity_fields.art.to_owned();
            info.own_variables = self.variables_of(entity_fields.own_variables.keys(), Lifetime::Entity);
            info.lasting = LastingParts {
                variables: self.variables_of(definition.lasting(), Lifetime::Entity),
                stats: definition
                    .lasting()
                    .iter()
                    .filter_map(|stat| self.names.find(names::STAT, stat))
                    .collect(),
            };
            info.tags = self.tags(entity_fields.tags);
            info.tag_bits = info.tags.iter().fold(0, |bits, &tag| bits | super::names::bit_of(tag));
            info.stats = entity_fields
                .stats
                .iter()
                .map(|(stat, &value)| (self.name(names::STAT, stat), value))
                .collect();
        }
        match definition {
            Definition::Card(card) => {
                let upgraded_target = card.upgraded_target.unwrap_or(card.target);
                info.card = CardInfo {
                    cost: card.cost,
                    upgraded_cost: card.upgraded_cost.map_or(card.cost, Cost::Energy),
                    max_upgrades: card.max_upgrades,
                    destination: DISCARD,
                    targets: [card.target, upgraded_target],
                    fixed_target: (card.target == upgraded_target).then_some(card.target),
                    upgraded_tags: card.upgraded_tags.as_deref().map(|tags| self.tags(tags)),
                    upgraded_text: card.upgraded_text.clone(),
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
                    in_turn_of: status.in_turn_of,
                    grace: status.grace,
                };
            }
            Definition::Unit(unit) => {
                info.unit = UnitInfo {
                    retired_moves: Vec::new(),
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
                let player = Some(&encounter.player).filter(|id| !id.is_empty());
                info.player = player.map(|id| self.graph(DefinitionKind::Unit, id));
                info.sides = [self.units(&encounter.allies), self.units(&encounter.enemies)];
                let picks = encounter.random_enemies.iter().map(|pick| RandomEnemies {
                    count: usize::try_from(pick.count).unwrap_or(0),
                    different: pick.different,
                    groups: pick.from.iter().map(|group| (self.units(&group.units), group.weight)).collect(),
                });
                info.random_enemies = picks.collect();
            }
            Definition::Relic(relic) => {
                info.status = StatusInfo::of_item();
                info.counter = self.variables.get(&relic.counter).map(|known| known.0);
                info.lasting.variables =
                    self.variables_of(relic.lasting.iter().chain([&relic.counter]), Lifetime::Entity);
            }
            Definition::Potion(potion) => {
                info.status = StatusInfo::of_item();
                info.card.targets = [potion.target; 2];
            }
            Definition::Function(_)
            | Definition::Rules(_)
            | Definition::Catalogue(_)
            | Definition::Campaign(_) => {}
        }
        info
    }
}
