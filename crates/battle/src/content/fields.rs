//! Checks everything in a definition but its graph.

use std::collections::BTreeSet;

use cardwave_runtime::graph::Literal;
use cardwave_runtime::tooling::words::Template;
use cardwave_runtime::{Code, Lifetime, Place, Problem, Schema, Type, limits};

use super::{Checker, Finding, game_nodes, lasting, numbers, portability};
use crate::definition::{
    Card, Cost, DEFAULT_RULES, Deaths, Deck, Definition, DefinitionKind, Encounter, EnemyPick, FORMAT,
    Project, Rules, Stats, Unit, rules_in_force, split_upgrades,
};
use crate::nodes::marks;
use crate::nodes::wiring::Wiring;
use crate::state::BattleState;
use crate::tables::names::{self, BUILT_IN_STATS};

/// The most steps that a project may allow a wave.
const MOST_STEPS: u64 = 1_000_000_000;

/// Units that one side may start with.
pub(crate) const MOST_UNITS: usize = 10_000;

const MOST_ZONES: usize = 100;

const MOST_WEIGHT: i64 = 1_000_000;

/// Why a text cannot be an id, if it cannot. Ids are typed in scenarios and deck lists, and name files.
pub fn id_fault(id: &str) -> Option<String> {
    let usable = |character: char| {
        character.is_alphanumeric()
            || "_-.".contains(character)
            || !(character.is_ascii() || character.is_whitespace())
    };
    match id.chars().find(|&character| !usable(character)) {
        _ if id.is_empty() => Some("an id cannot be empty".to_owned()),
        _ if id.chars().count() > 100 => Some("an id has at most 100 characters".to_owned()),
        found => found.map(|character| format!("an id cannot have {character:?} in it")),
    }
}

struct Fields<'a> {
    schema: &'a Schema,
    problems: Vec<Problem>,
}

pub(super) fn check(schema: &Schema, deaths: Deaths, definition: &Definition) -> Vec<Problem> {
    let mut fields = Fields { schema, problems: Vec::new() };
    fields.id(&["id"], definition.id());
    fields.problems.extend(portability::check(definition));
    fields
        .problems
        .extend(schema.check_variables::<BattleState>("battle_variables", definition.battle_variables()));
    for (name, variable) in definition.battle_variables() {
        let agrees = schema.declaration(name) == Some((Lifetime::Battle, variable));
        fields.require(
            agrees,
            &["battle_variables", name],
            "this variable is declared elsewhere with another type or start",
            "make the two agree, or remove this one",
        );
    }
    if let Some(entity_fields) = definition.entity_fields() {
        let outside = entity_fields.art.starts_with(['/', '\\'])
            || entity_fields.art.contains(':')
            || entity_fields.art.split(['/', '\\']).any(|part| part == "..");
        fields.require(
            !outside,
            &["art"],
            "art must be inside the project",
            "copy the picture in, and give its path from the project's folder",
        );
        for stat in entity_fields.stats.keys() {
            fields.id(&["stats", stat], stat);
            fields.require(
                !BUILT_IN_STATS.contains(&stat.as_str()),
                &["stats", stat],
                "this stat is built in",
                "set it through its own field",
            );
        }
    }
    match definition {
        Definition::Card(card) => fields.card(card),
        Definition::Unit(unit) => fields.unit(unit, deaths),
        Definition::Rules(rules) => fields.rules(rules),
        Definition::Status(status) => {
            fields.require(
                status.cap.is_none_or(|cap| cap > 0),
                &["cap"],
                "a cap is 1 or more",
                "raise it, or leave it out",
            );
        }
        Definition::Encounter(encounter) => fields.encounter(encounter),
        Definition::Relic(relic) => {
            let is_number = relic.own_variables.get(&relic.counter).is_some_and(|it| it.ty() == Type::Int);
            fields.require(
                relic.counter.is_empty() || is_number,
                &["counter"],
                "a counter is one of the relic's own variables, and holds a whole number",
                "add such a variable, or leave the counter out",
            );
        }
        Definition::Catalogue(catalogue) => {
            fields
                .problems
                .extend(catalogue.declares.problems(game_nodes::is_taken).into_iter().map(|fault| fault.1));
            fields.require(
                catalogue.graph.nodes.is_empty(),
                &["graph"],
                "a catalogue has no graph",
                "remove its nodes",
            );
            for kind in catalogue.declares.names.keys().filter(|kind| game_nodes::is_reserved(kind)) {
                fields.require(
                    false,
                    &["declares", "names", kind],
                    "the sandbox has this kind of name too",
                    "give the game's another one",
                );
            }
        }
        Definition::Potion(_) | Definition::Function(_) | Definition::Campaign(_) => {}
    }
    fields.problems
}

impl Fields<'_> {
    fn require(&mut self, holds: bool, path: &[&str], message: &str, fix: &str) {
        if !holds {
            self.problems.push(Problem::new(Code::BadValue, Place::field(path), message, fix));
        }
    }

    fn id(&mut self, path: &[&str], id: &str) {
        let fix = "use letters, digits and underscores, as in \"double_cut\"";
        if let Some(fault) = id_fault(id) {
            self.problems.push(Problem::new(Code::BadId, Place::field(path), fault, fix));
        }
    }

    fn known(&mut self, path: &[&str], kind: &str, name: &str) {
        if self.schema.names.find(kind, name).is_none() {
            let known = self.schema.names.candidates(kind, name);
            self.problems.push(Problem::unknown(Place::field(path), kind, name, known));
        }
    }

    fn card(&mut self, card: &Card) {
        self.require(
            !matches!(card.cost, Cost::Energy(..0)),
            &["cost"],
            "a cost cannot be below 0",
            "use 0, X or Unplayable",
        );
        self.require(
            card.upgraded_cost.is_none_or(|cost| cost >= 0),
            &["upgraded_cost"],
            "a cost cannot be below 0",
            "use 0",
        );
        self.require(
            card.max_upgrades >= 0,
            &["max_upgrades"],
            "this cannot be below 0",
            "use 0 for a card that cannot be upgraded",
        );
        let texts = [&card.text, &card.upgraded_text].map(|text| Template::new(text));
        let shown = BTreeSet::from_iter(texts.iter().flat_map(Template::names));
        let wiring = Wiring::new(&card.graph);
        let number_nodes = wiring.marked(marks::READS_NUMBER).map(|id| &card.graph.nodes[id]);
        let read: BTreeSet<_> =
            number_nodes.filter_map(|node| node.set.get("name").and_then(Literal::as_text)).collect();
        for (name, number) in &card.numbers {
            self.problems.extend(numbers::check(
                self.schema,
                &card.stats,
                &["numbers", name, "formula"],
                number,
            ));
            if !read.contains(name.as_str()) && shown.contains(name.as_str()) {
                let message = format!(
                    "the text shows {{{name}}}, but the graph never reads it, so the two can disagree"
                );
                let fix =
                    format!("add a Card Number node for {name:?}, and wire it where the figure is used");
                self.problems.push(Problem::new(
                    Code::UnreadNumber,
                    Place::field(&["numbers", name]),
                    message,
                    fix,
                ));
            }
        }
    }

    fn unit(&mut self, unit: &Unit, deaths: Deaths) {
        // Where deaths wait, an effect can still give a new creature its HP.
        let may_have_none = deaths == Deaths::AfterEffect && !unit.vital;
        self.require(
            unit.hp > 0 || (unit.hp == 0 && may_have_none),
            &["hp"],
            "a unit starts with at least 1 HP",
            "raise it",
        );
        self.require(
            unit.hp_up_to.is_none_or(|most| most >= unit.hp),
            &["hp_up_to"],
            "this is below `hp`",
            "swap the two",
        );
        for status in unit.statuses.keys() {
            self.known(&["statuses", status], "status", status);
        }
        for (name, shown) in &unit.moves {
            self.id(&["moves", name], name);
            for (field, number) in ["damage_formula", "hits_formula"].into_iter().zip(shown.numbers()) {
                self.problems.extend(numbers::check(
                    self.schema,
                    &Stats::new(),
                    &["moves", name, field],
                    &number,
                ));
            }
        }
        self.deck("deck", &unit.deck);
    }

    fn encounter(&mut self, encounter: &Encounter) {
        self.require(
            !encounter.enemies.is_empty() || !encounter.random_enemies.is_empty(),
            &["enemies"],
            "an encounter needs an enemy",
            "list at least one unit",
        );
        for (field, units) in [("enemies", &encounter.enemies), ("allies", &encounter.allies)] {
            self.at_most(units.len(), MOST_UNITS, field, "units");
            for (index, unit) in units.iter().enumerate() {
                self.known(&[field, &index.to_string()], "unit", unit);
            }
        }
        if !encounter.player.is_empty() {
            self.known(&["player"], "unit", &encounter.player);
        }
        self.deck("deck", &encounter.deck);
        self.deck("enemy_deck", &encounter.enemy_deck);
        let mut most = encounter.enemies.len();
        for (place, pick) in encounter.random_enemies.iter().enumerate() {
            self.enemy_pick(&["random_enemies", &place.to_string()], pick);
            let largest = pick.from.iter().map(|group| group.units.len()).max().unwrap_or(0);
            most = most.saturating_add(largest.saturating_mul(usize::try_from(pick.count).unwrap_or(0)));
        }
        if !encounter.random_enemies.is_empty() {
            self.at_most(most, MOST_UNITS, "random_enemies", "units at its largest");
        }
    }

    fn enemy_pick(&mut self, path: &[&str], pick: &EnemyPick) {
        self.require(pick.count > 0, path, "a pick has a count of 1 or more", "raise it, or remove the pick");
        let has_enough = !pick.from.is_empty() && (!pick.different || pick.count <= pick.from.len() as i64);
        self.require(
            has_enough,
            path,
            "this has too few groups to pick from",
            "add a group, or lower the count",
        );
        for group in &pick.from {
            self.require(
                !group.units.is_empty(),
                path,
                "a group needs a unit",
                "list one, or remove the group",
            );
            let message = format!("a group's weight is from 1 to {MOST_WEIGHT}");
            self.require((1..=MOST_WEIGHT).contains(&group.weight), path, &message, "change it");
            for unit in &group.units {
                self.known(path, "unit", unit);
            }
        }
    }

    fn deck(&mut self, field: &str, deck: &Deck) {
        for card in deck.keys() {
            self.known(&[field, card], "card", split_upgrades(card).0);
        }
        let size = deck.values().fold(0_usize, |size, &count| size.saturating_add(count));
        self.at_most(size, limits::ENTITIES / 2, field, "cards");
    }

    fn at_most(&mut self, count: usize, most: usize, field: &str, what: &str) {
        if count > most {
            let message = format!("this has {count} {what}, and may have at most {most}");
            self.problems.push(Problem::new(Code::TooLarge, Place::field(&[field]), message, "use fewer"));
        }
    }

    fn rules(&mut self, rules: &Rules) {
        self.known(&["player"], "unit", &rules.player);
        self.require(
            !rules.extends_default || rules.id != DEFAULT_RULES,
            &["id"],
            "these are the default rules, so they cannot extend them",
            "give them another id",
        );
        self.at_most(rules.zones.len(), MOST_ZONES, "zones", "zones");
        for (name, zone) in &rules.zones {
            self.id(&["zones", name], name);
            if !zone.overflow.is_empty() {
                self.known(&["zones", name, "overflow"], names::ZONE, &zone.overflow);
            }
        }
        for (tag, zone) in rules.destinations.iter().filter(|(_, zone)| !zone.is_empty()) {
            self.known(&["destinations", tag], names::ZONE, zone);
        }
    }
}

/// Checks the project's settings, and what only shows across its definitions.
pub(super) fn check_project(checker: &Checker, project: &Project, all: &[&Definition]) -> Vec<Finding> {
    let schema = checker.schema();
    let mut fields = Fields { schema, problems: Vec::new() };
    fields.require(
        project.format <= FORMAT,
        &["format"],
        "this format is newer than this version of Cardwave",
        "open it with a newer one",
    );
    let in_range = project.guard.is_none_or(|guard| (1..=MOST_STEPS).contains(&guard));
    fields.require(
        in_range,
        &["guard"],
        &format!("the step limit is from 1 to {MOST_STEPS} steps"),
        "change it, or leave it out",
    );
    fields
        .problems
        .extend(schema.check_variables::<BattleState>("battle_variables", &project.battle_variables));
    fields.problems.extend(schema.check_variables::<BattleState>("turn_variables", &project.turn_variables));
    for name in project.turn_variables.keys().filter(|&name| project.battle_variables.contains_key(name)) {
        fields.require(
            false,
            &["turn_variables", name],
            "a battle variable has this name too",
            "rename one of them",
        );
    }
    fields.problems.extend(lasting::check_project(schema, project));
    fields.problems.extend(super::texts::check_project(schema, project));
    for keyword in project.keywords.keys() {
        fields.id(&["keywords", keyword], keyword);
    }
    for field in project.fields.keys() {
        fields.id(&["fields", field], field);
    }
    let rules = rules_in_force(project, all);
    if rules.is_none() {
        fields.known(&["rules"], DefinitionKind::Rules.as_str(), &project.rules);
    }
    let mut findings: Vec<_> =
        fields.problems.into_iter().map(|problem| Finding { definition: None, problem }).collect();
    let relics =
        BTreeSet::from_iter(all.iter().filter(|it| it.kind() == DefinitionKind::Relic).map(|it| it.id()));
    let mut seen = BTreeSet::new();
    for (index, definition) in all.iter().enumerate() {
        let kind = definition.kind();
        let id = definition.id();
        let (message, fix) = if !seen.insert((kind, id)) {
            (format!("another {kind} has the id {id:?}"), "give this one an id of its own")
        } else if kind == DefinitionKind::Potion && relics.contains(id) {
            (format!("a relic has the id {id:?} too"), "give this one an id of its own")
        } else if kind == DefinitionKind::Catalogue && all[..index].iter().any(|other| other.kind() == kind) {
            ("the project has more than one catalogue".to_owned(), "keep the one that the game wrote last")
        } else if kind == DefinitionKind::Rules
            && project.rules.is_empty()
            && rules.is_some_and(|(first, rules)| {
                first != index && !(rules.extends_default && id == DEFAULT_RULES)
            })
        {
            (
                "the project has more than one set of rules".to_owned(),
                "name the one to play by in project.ron, as `rules: \"…\"`",
            )
        } else {
            continue;
        };
        findings.push(Finding {
            definition: Some(index),
            problem: Problem::new(Code::Duplicate, Place::field(&["id"]), message, fix),
        });
    }
    findings
}
