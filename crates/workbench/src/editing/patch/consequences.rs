//! What a patch does to old saves that its author may not have meant.

use std::collections::BTreeSet;
use std::fmt;

use cardwave_battle::DefinitionKind;
use cardwave_battle::authoring::{Definition, FormerNames, Project, Ruling, marks};
use cardwave_runtime::graph::{Literal, Variable, Variables};
use cardwave_runtime::{Decimal, Lifetime, Type, VARIABLE};

use super::successors::{Successors, renamed_in};
use super::{Edition, plays_alike};
use crate::editing::mentions::{MOVE, STAT, TAG, ZONE, declares};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consequence {
    pub message: String,
    pub fix: String,
}

impl fmt::Display for Consequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.fix)
    }
}

fn consequence(message: String, fix: impl Into<String>) -> Consequence {
    Consequence { message, fix: fix.into() }
}

/// What old saves would no longer fit.
pub(super) fn errors(old: &Edition<'_>, successors: &Successors<'_>) -> Vec<Consequence> {
    let mut all = misfit_variables(old, successors);
    let asks = |project: &Project| project.rulings.contains(&Ruling::PlayersOrderReplacements);
    if asks(&old.bundle.project) && !asks(&successors.new.bundle.project) {
        let message =
            "the ruling PlayersOrderReplacements has gone, and a save may be waiting at its question";
        all.push(consequence(message.to_owned(), "turn it on again"));
    }
    all
}

fn misfit_variables(old: &Edition<'_>, successors: &Successors<'_>) -> Vec<Consequence> {
    let schema = old.checker.schema();
    let mut pairs = BTreeSet::from_iter(
        schema.variables().filter_map(|(name, ..)| Some((name, successors.of_shared(VARIABLE, name)?))),
    );
    for definition in old.live() {
        let own = definition.entity_fields().into_iter().flat_map(|fields| fields.own_variables.keys());
        let renamed = |name: &str| renamed_in(successors.of(definition)?, VARIABLE, name);
        pairs.extend(own.filter_map(|name| Some((name.as_str(), renamed(name)?))));
    }
    let misfit = |(name, now): (&str, &str)| {
        let (_, old_lifetime, old_type) = schema.find_variable(name)?;
        let (_, lifetime, ty) = successors.new.checker.schema().find_variable(now)?;
        let change = match (old_lifetime == Lifetime::Entity, lifetime == Lifetime::Entity) {
            (true, false) => "was each holder's own, and is now shared".to_owned(),
            (false, true) => "was shared, and is now each holder's own".to_owned(),
            _ if old_type == ty || (old_type == Type::Int && ty == Type::Float) => return None,
            _ => format!("held {old_type}, and now holds {ty}"),
        };
        let fix = "undo that, or remove it and add a variable of another name";
        Some(consequence(format!("the variable {now:?} {change}"), fix))
    };
    pairs.into_iter().filter_map(misfit).collect()
}

pub(super) fn warnings(old: &Edition<'_>, successors: &Successors<'_>) -> Vec<Consequence> {
    let mut all = of_settings(&old.bundle.project, successors);
    for definition in old.bundle.definitions.iter().filter(|it| it.kind() != DefinitionKind::Catalogue) {
        let title = format!("the {} {:?}", definition.kind(), definition.id());
        match successors.of(definition) {
            Some(heir) => {
                all.extend(of_parts(&title, definition, heir, successors));
                all.extend(of_limits(&title, old, definition, heir));
                all.extend(of_id(&title, definition, successors));
                all.extend(of_lasting(&title, definition.lasting(), heir, successors));
                let own = definition.entity_fields().zip(heir.entity_fields());
                if let Some((before, now)) = own {
                    all.extend(of_starting_values(
                        before.own_variables,
                        now.own_variables,
                        heir.former_names(),
                    ));
                }
                all.extend(of_starting_values(
                    definition.battle_variables(),
                    heir.battle_variables(),
                    heir.former_names(),
                ));
            }
            None => all.push(consequence(
                format!("{title} has gone, so saves that have it keep it as it was"),
                format!("if it was renamed, add `former_ids: [{:?}]` to its file", definition.id()),
            )),
        }
    }
    all.extend(of_deleted(old, successors));
    all.extend(of_coined_names(old, successors.new));
    all
}

fn former_name_fix(name: &str, file: &str) -> String {
    format!("if it was renamed, add `former_names: {{{name:?}: \"NEW\"}}` to {file}")
}

fn of_settings(old: &Project, successors: &Successors<'_>) -> Vec<Consequence> {
    let new = &successors.new.bundle.project;
    let mut all = Vec::new();
    if old.name != new.name {
        let message = format!("the earlier bundle is of {:?}, and this project is {:?}", old.name, new.name);
        all.push(consequence(message, "check that it is the one that players have"));
    }
    let mut settings =
        Vec::from_iter(old.rulings.symmetric_difference(&new.rulings).map(|it| format!("{it:?}")));
    settings.extend((old.deaths != new.deaths).then(|| "deaths".to_owned()));
    settings.extend((old.death_order != new.death_order).then(|| "death_order".to_owned()));
    for setting in settings {
        let message =
            format!("the setting {setting} has changed, and battles that are under way follow it at once");
        all.push(consequence(message, "set it back if they should not"));
    }
    for name in old.battle_variables.keys().chain(old.turn_variables.keys()) {
        if successors.of_shared(VARIABLE, name).is_none() {
            let message =
                format!("the variable {name:?} has gone, so nothing new reads what saves have in it");
            all.push(consequence(message, former_name_fix(name, "project.ron")));
        }
    }
    all.extend(of_starting_values(&old.battle_variables, &new.battle_variables, &new.former_names));
    let shared = old.lasting.iter().filter_map(|name| successors.of_shared(VARIABLE, name));
    all.extend(
        shared.filter(|name| !successors.is_lasting(name)).map(|name| no_longer_lasts("the project", name)),
    );
    all
}

/// A save holds only the variables that have been set.
fn of_starting_values(old: &Variables, new: &Variables, renames: &FormerNames) -> Vec<Consequence> {
    let change = |(name, before): (&String, &Variable)| {
        let (name, now) = new.get_key_value(name).or_else(|| new.get_key_value(renames.get(name)?))?;
        let is_widened = matches!(
            (before.start(), now.start()),
            (Some(Literal::Int(before)), Some(Literal::Float(now))) if Decimal::from_int(*before) == *now
        );
        (before != now && !is_widened).then(|| {
            consequence(
                format!(
                    "the variable {name:?} starts at {now}, and so it is in saves that have not yet set it"
                ),
                format!("if they should keep {before}, start it there, and set it in a graph for new games"),
            )
        })
    };
    old.iter().filter_map(change).collect()
}

fn of_lasting(
    title: &str,
    ticked: &[String],
    heir: &Definition,
    successors: &Successors<'_>,
) -> Vec<Consequence> {
    let now = ticked.iter().map(|name| heir.former_names().get(name).unwrap_or(name));
    let is_unticked = |name: &&String| {
        if heir.battle_variables().contains_key(*name) {
            return !successors.is_lasting(name);
        }
        (declares(heir, VARIABLE, name) || declares(heir, STAT, name)) && !heir.lasting().contains(name)
    };
    now.filter(is_unticked).map(|name| no_longer_lasts(title, name)).collect()
}

fn no_longer_lasts(title: &str, name: &str) -> Consequence {
    let message =
        format!("{name:?} of {title} no longer lasts, so saves lose its value at their next battle");
    consequence(message, "tick it under Lasting again, if they should not")
}

fn of_parts(
    title: &str,
    old: &Definition,
    heir: &Definition,
    successors: &Successors<'_>,
) -> Vec<Consequence> {
    let mut parts = Vec::new();
    if let Some(fields) = old.entity_fields() {
        parts.extend(fields.own_variables.keys().map(|name| (VARIABLE, name)));
        parts.extend(fields.stats.keys().map(|name| (STAT, name)));
    }
    let shared = old.battle_variables().keys().filter(|name| successors.of_shared(VARIABLE, name).is_none());
    parts.extend(shared.map(|name| (VARIABLE, name)));
    match old {
        Definition::Unit(unit) => parts.extend(unit.moves.keys().map(|name| (MOVE, name))),
        Definition::Rules(rules) => {
            let names = &successors.new.checker.schema().names;
            parts.extend(
                rules.zones.keys().filter(|zone| names.find(ZONE, zone).is_none()).map(|name| (ZONE, name)),
            );
        }
        _ => {}
    }
    parts.retain(|(kind, name)| !declares(heir, kind, name) && renamed_in(heir, kind, name).is_none());
    let warning = |(kind, name): (&str, &String)| {
        let (effect, fix) = match kind {
            MOVE => {
                ("a unit that intends it makes it once more, as it was", former_name_fix(name, "its file"))
            }
            ZONE => {
                ("the cards that saves have in it stay there", "keep the zone, if they should not".to_owned())
            }
            _ => ("nothing new reads what saves have in it", former_name_fix(name, "its file")),
        };
        consequence(format!("{title} has lost its {kind} {name:?}, so {effect}"), fix)
    };
    parts.into_iter().map(warning).collect()
}

/// Saves count the uses of an ability by its node, and upgrades by their number.
fn of_limits(title: &str, edition: &Edition<'_>, old: &Definition, heir: &Definition) -> Vec<Consequence> {
    let mut all = Vec::new();
    for (id, node) in &old.graph().nodes {
        let is_ability =
            edition.checker.catalog().decl(&node.kind).is_some_and(|it| it.meaning.is_marked(marks::ABILITY));
        if is_ability && node.set.contains_key("limit") && !heir.graph().nodes.contains_key(id) {
            all.push(consequence(
                format!("{title} has lost its limited ability {id:?}, so the uses that saves have spent may be given back"),
                format!("if another node stands for it, give that the id {id:?}"),
            ));
        }
    }
    if let (Definition::Card(old), Definition::Card(new)) = (old, heir)
        && new.max_upgrades < old.max_upgrades
    {
        all.push(consequence(
            format!("{title} takes fewer upgrades, so saves lose the rest at their next fight, and a stored setup with more is refused"),
            format!("set `max_upgrades` back to {}", old.max_upgrades),
        ));
    }
    all
}

const FRESH_ID: &str = "give that one an id that was never used";

/// Definitions that an earlier patch deleted, and whose ids now go to others.
fn of_deleted(old: &Edition<'_>, successors: &Successors<'_>) -> Vec<Consequence> {
    let deleted =
        old.bundle.project.earlier.retired.iter().filter(|it| !it.is_replaced()).map(|it| &it.definition);
    let reused = deleted.filter(|old| successors.of(old).is_some_and(|heir| !plays_alike(old, heir)));
    let warning = |old: &Definition| {
        let title = format!("the {} {:?}", old.kind(), old.id());
        consequence(
            format!("{title} was deleted earlier, and saves that kept it get a new one in its place"),
            FRESH_ID,
        )
    };
    reused.map(warning).collect()
}

/// An id that has been both left behind by a rename and given to something else.
fn of_id(title: &str, old: &Definition, successors: &Successors<'_>) -> Option<Consequence> {
    let heir = successors.of(old)?;
    let is_rival = |other: &&Definition| {
        other.kind() == old.kind()
            && other.id() != heir.id()
            && other.former_ids().iter().any(|id| id == old.id())
    };
    let rival = successors.new.bundle.definitions.iter().find(is_rival)?;
    Some(consequence(
        format!("{title} was renamed {:?}, but saves get {:?} in its place", rival.id(), heir.id()),
        FRESH_ID,
    ))
}

/// Tags and custom events are made just by naming them, so nothing records a rename.
fn of_coined_names(old: &Edition<'_>, new: &Edition<'_>) -> Vec<Consequence> {
    let mut all = Vec::new();
    for kind in [TAG, "event"] {
        let in_graphs = |edition: &Edition<'_>| {
            BTreeSet::from_iter(edition.bundle.definitions.iter().flat_map(|it| edition.mentioned(it, kind)))
        };
        for name in in_graphs(old).difference(&in_graphs(new)) {
            all.push(consequence(
                format!(
                    "no graph names the {kind} {name:?} any more, so it means nothing where saves have it"
                ),
                "if it was renamed, go back to the old name",
            ));
        }
    }
    all
}
