//! What a project declares, and checking one definition against that.

use cardwave_runtime::tooling::words::KEYWORD;
use cardwave_runtime::{Checked, Lifetime, Problem, Schema, Source, check};

use super::game_nodes::GameNodes;
use super::{abilities, fields, game_nodes, lasting, with_retired};
use crate::definition::{Deaths, Definition, Earlier, Project};
use crate::nodes::{catalog, categories};
use crate::rules::game_events::CatalogueEvent;
use crate::state::BattleState;
use crate::tables::names::{self, BUILT_IN_STATS, BUILT_IN_ZONES};

/// Knows all that a project declares, and so can check any one of its definitions.
#[derive(Clone)]
pub struct Checker {
    /// `None` unless the project has a game's catalogue.
    game: Option<std::sync::Arc<GameNodes>>,
    schema: Schema,
    custom_fields: indexmap::IndexMap<String, Vec<String>>,
    given: super::lints::Given,
    deaths: Deaths,
}

impl Checker {
    pub fn new(project: &Project, definitions: &[&Definition]) -> Self {
        let all = with_retired(project, definitions);
        let mut schema = Schema::default();
        schema.names.open(names::TAG);
        for kind in [names::EVENT, names::ABILITY, names::CATEGORY] {
            schema.names.open(kind);
        }
        declare(&mut schema, names::CATEGORY, categories::all());
        for (lifetime, variables) in
            [(Lifetime::Battle, &project.battle_variables), (Lifetime::Turn, &project.turn_variables)]
        {
            for (name, variable) in variables {
                schema.add_variable(name, lifetime, variable);
            }
        }
        for (name, variable) in all.iter().flat_map(|definition| definition.battle_variables()) {
            schema.add_variable(name, Lifetime::Battle, variable);
        }
        let Earlier { variables, turn_variables, .. } = &project.earlier;
        for (lifetime, variables) in [(Lifetime::Battle, variables), (Lifetime::Turn, turn_variables)] {
            for (name, variable) in variables {
                schema.add_variable(name, lifetime, variable);
            }
        }
        for (field, options) in &project.fields {
            declare(
                &mut schema,
                names::FIELD_VALUE,
                options.iter().map(|value| names::field_value(field, value)),
            );
        }
        let values = all.iter().flat_map(|definition| definition.fields());
        for (field, value) in values.filter(|(field, _)| project.fields.get(*field).is_none_or(Vec::is_empty))
        {
            schema.names.add(names::FIELD_VALUE, &names::field_value(field, value));
        }
        declare(&mut schema, KEYWORD, project.keywords.keys());
        declare(&mut schema, names::ZONE, BUILT_IN_ZONES);
        declare(&mut schema, names::STAT, BUILT_IN_STATS);
        for definition in &all {
            declare_parts(&mut schema, definition);
        }
        // Present ids win over former ones, so those come second.
        for definition in &all {
            let kind = definition.kind().as_str();
            let name = schema.names.add(kind, definition.id());
            for former in definition.former_ids() {
                schema.names.add_former(kind, former, name);
            }
        }
        let former_names =
            project.former_names.iter().chain(all.iter().flat_map(|definition| definition.former_names()));
        for (former, now) in former_names {
            if schema.find_variable(former).is_none() && schema.find_variable(now).is_some() {
                schema.former_variables.insert(former.clone(), now.clone());
            }
        }
        schema.set_functions(
            catalog(),
            all.iter().filter_map(|definition| match definition {
                Definition::Function(function) => {
                    Some((function.id.as_str(), function.signature(), &function.graph))
                }
                _ => None,
            }),
        );
        #[cfg(feature = "stand-ins")]
        let game = super::stand_ins::declare(&all, &mut schema).map(Into::into);
        #[cfg(not(feature = "stand-ins"))]
        let game = None;
        Self {
            game,
            schema,
            deaths: project.deaths,
            custom_fields: project.fields.clone(),
            given: super::lints::Given::new(&all),
        }
    }

    /// Every node that the project's graphs can use.
    pub fn catalog(&self) -> &cardwave_runtime::Catalog<BattleState> {
        match &self.game {
            Some(game) => &game.catalog,
            None => catalog(),
        }
    }

    pub(super) fn game_events(&self) -> &[CatalogueEvent] {
        self.game.as_ref().map_or(&[], |game| &game.events)
    }

    /// Whether a kind of node is the sandbox's alone, so that the project's own game cannot run it.
    pub fn is_sandbox_only(&self, kind: &str) -> bool {
        self.game.as_ref().is_some_and(|game| !game.ids.contains(kind)) && game_nodes::is_sandbox_only(kind)
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The problems, ports and types of a definition's graph.
    pub fn check_graph(&self, definition: &Definition) -> Checked {
        let mut checked = check(self.catalog(), &self.schema, &source_of(definition));
        checked.add_problems(abilities::check(definition, &checked));
        checked.add_problems(super::held_damage::check(definition));
        checked.add_problems(lasting::check_currency(&self.schema, definition));
        if !checked.has_errors() {
            checked.add_problems(super::lints::check(definition, &checked, &self.given, self));
        }
        checked
    }

    /// The problems of its other fields.
    pub fn check_fields(&self, definition: &Definition) -> Vec<Problem> {
        let mut problems = fields::check(&self.schema, self.deaths, definition);
        problems.extend(super::texts::check(&self.schema, definition));
        problems.extend(lasting::check(&self.schema, definition));
        problems.extend(super::custom_fields::check(&self.custom_fields, definition));
        problems
    }

    /// The names of a kind, such as `zone` or `variable`, that a definition's graph may use.
    pub fn names(&self, definition: &Definition, kind: &str) -> Vec<String> {
        source_of(definition)
            .names(&self.schema, kind)
            .into_iter()
            .filter(|name| !game_nodes::is_output(self.catalog(), name))
            .map(str::to_owned)
            .collect()
    }
}

fn declare(schema: &mut Schema, kind: &str, names: impl IntoIterator<Item = impl AsRef<str>>) {
    for name in names {
        schema.names.add(kind, name.as_ref());
    }
}

fn declare_parts(schema: &mut Schema, definition: &Definition) {
    if let Some(entity_fields) = definition.entity_fields() {
        declare(schema, names::TAG, entity_fields.tags);
        declare(schema, names::STAT, entity_fields.stats.keys());
        for (name, variable) in entity_fields.own_variables {
            schema.add_variable(name, Lifetime::Entity, variable);
        }
    }
    match definition {
        Definition::Card(card) => {
            declare(schema, names::NUMBER, card.numbers.keys());
            declare(schema, names::TAG, card.upgraded_tags.iter().flatten());
        }
        Definition::Unit(unit) => declare(schema, names::MOVE, unit.moves.keys()),
        Definition::Rules(rules) => {
            declare(schema, names::ZONE, rules.zones.keys());
            declare(schema, names::TAG, rules.destinations.keys());
        }
        _ => {}
    }
}

pub(super) fn source_of(definition: &Definition) -> Source<'_> {
    let mut source = Source::new(definition.kind().as_str(), definition.id(), definition.graph());
    source.former_ids = definition.former_ids();
    source.former_names = Some(definition.former_names());
    source.own_variables = definition.entity_fields().map(|entity_fields| entity_fields.own_variables);
    match definition {
        Definition::Card(card) => {
            source.host = names::CARD;
            source
                .local_names
                .push((names::NUMBER.into(), card.numbers.keys().map(String::as_str).collect()));
        }
        Definition::Unit(unit) => {
            source.host = names::UNIT;
            source.local_names.push((names::MOVE.into(), unit.moves.keys().map(String::as_str).collect()));
        }
        Definition::Status(_) => source.host = names::STATUS,
        Definition::Relic(_) | Definition::Potion(_) => source.host = names::ITEM,
        _ => {}
    }
    source
}
