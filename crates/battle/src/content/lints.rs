//! Graphs that are well formed, and still cannot do what they were drawn for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use cardwave_runtime::graph::Literal;
use cardwave_runtime::tooling::Speller;
use cardwave_runtime::{Category, Checked, Code, NodeRole, Place, Problem, Type, suggest};

use crate::definition::{Definition, Target};
use crate::nodes::marks;
use crate::nodes::wiring::Wiring;
use crate::nodes::{catalog, categories};
use crate::tables::names;

/// The tags, events and categories that something has or raises, by kind.
#[derive(Clone, Debug, Default)]
pub(super) struct Given(BTreeMap<&'static str, GivenNames>);

#[derive(Clone, Debug)]
struct GivenNames {
    names: BTreeSet<String>,
    /// Built when a graph first names one that is not given.
    speller: OnceLock<Speller>,
}

impl Given {
    pub(super) fn new(all: &[&Definition]) -> Self {
        let mut given = BTreeMap::<_, BTreeSet<_>>::new();
        given.entry(names::CATEGORY).or_default().extend(categories::all().map(str::to_owned));
        given
            .entry(names::TAG)
            .or_default()
            .extend(all.iter().filter_map(|it| it.entity_fields()).flat_map(|it| it.tags).cloned());
        for definition in all {
            if let Definition::Card(card) = definition {
                given.entry(names::TAG).or_default().extend(card.upgraded_tags.iter().flatten().cloned());
            }
        }
        for node in all.iter().flat_map(|it| it.graph().nodes.values()) {
            let Some(decl) = catalog().decl(&node.kind).filter(|it| it.meaning.is_marked(marks::GIVES_NAMES))
            else {
                continue;
            };
            for port in decl.ports.iter().filter(|port| port.role.takes_value()) {
                let Type::Name(kind) = port.ty.item() else { continue };
                let typed = node.set.get(&*port.name).into_iter().flat_map(Literal::items);
                given.entry(&**kind).or_default().extend(typed.map(Literal::plain));
            }
        }
        let lazily = |names| GivenNames { names, speller: OnceLock::new() };
        Self(given.into_iter().map(|(kind, names)| (kind, lazily(names))).collect())
    }

    /// A game may give names that no graph does, so only a near miss is a slip.
    fn slip(&self, kind: &str, name: &str) -> Option<String> {
        let given =
            self.0.get(kind).filter(|given| !given.names.contains(name) && (3..100).contains(&name.len()))?;
        let is_near =
            |other: &&str| other.eq_ignore_ascii_case(name) || strsim::damerau_levenshtein(other, name) == 1;
        let speller = given.speller.get_or_init(|| Speller::new(given.names.iter().map(String::as_str)));
        suggest(name, speller.candidates(name).into_iter().filter(is_near))
    }
}

pub(super) fn check(
    definition: &Definition,
    checked: &Checked,
    given: &Given,
    checker: &super::Checker,
) -> Vec<Problem> {
    let graph = definition.graph();
    let mut problems = Vec::new();
    let wiring = Wiring::new(graph);
    let has_event_info = wiring.marked(marks::READS_EVENT).next().is_some();
    let is_aimless = match definition {
        Definition::Card(card) => {
            card.target == Target::None && card.upgraded_target.is_none_or(|it| it == Target::None)
        }
        Definition::Potion(potion) => potion.target == Target::None,
        _ => false,
    };

    let played = wiring.after(|decl| {
        is_aimless && (decl.meaning.is_marked(marks::ON_PLAY) || decl.meaning.is_marked(marks::ON_USE))
    });
    let replacing = std::cell::LazyCell::new(|| {
        wiring.after(|decl| decl.role == NodeRole::Entry && decl.category == Category::Replacements)
    });
    let about_something = std::cell::LazyCell::new(|| {
        wiring.after(|decl| decl.role == NodeRole::Entry && !decl.meaning.is_marked(marks::ON_PHASE))
    });
    for (index, (id, node)) in
        graph.nodes.iter().enumerate().filter(|(index, _)| checked.is_reachable(*index))
    {
        let Some((shape, decl)) = checked.shape(index).map(|shape| (shape, &*shape.decl)) else { continue };
        let mut report = |code, port: Option<&str>, message: String, fix: &str| {
            problems.push(Problem::new(
                code,
                Place::Node { node: id.clone(), port: port.map(str::to_owned) },
                message,
                fix,
            ));
        };
        if checker.is_sandbox_only(&node.kind)
            && matches!(definition, Definition::Card(_) | Definition::Status(_) | Definition::Function(_))
        {
            report(
                Code::SandboxOnly,
                None,
                format!("the game's catalogue has no {}, so the game cannot load this graph", decl.title),
                "use the game's own nodes here",
            );
        }
        if played.contains(&**id) && shape.meaning.is_marked(marks::REACHES_TARGET) {
            let source = wiring.wires_into(id).find(|wire| wire.to.port == "targets").map(|wire| &wire.from);
            if source.is_none_or(|from| {
                played.contains(&*from.node)
                    && wiring.decl(&from.node).is_some_and(|it| it.role == NodeRole::Entry)
                    && from.port == "target"
            }) {
                report(
                    Code::NoTarget,
                    None,
                    format!("this {} has no target, so this reaches nobody", definition.kind()),
                    &format!("give the {} a target, or wire `targets` from a Units node", definition.kind()),
                );
            }
        }
        let is_function = matches!(definition, Definition::Function(_));
        if decl.category == Category::Replacements
            && decl.role == NodeRole::Control
            && !is_function
            && !replacing.contains(&**id)
        {
            report(
                Code::NoAction,
                None,
                "no Before node leads here, so there is no action to change".to_owned(),
                "wire it from Before Damage or one of its like",
            );
        }
        for wire in wiring.wires_into(id).filter(|_| shape.role == NodeRole::Control) {
            let is_run_card =
                wire.from.port == "card" && wiring.is_marked(&wire.from.node, marks::READS_CONTEXT);
            if is_run_card && !about_something.contains(&**id) {
                report(
                    Code::NoTarget,
                    Some(&wire.to.port),
                    "On Phase is about no card, so the `card` of This is none here".to_owned(),
                    "wire its `this` instead",
                );
            }
        }
        let reads_event = |port: &str| {
            wiring
                .upstream(id, port, |_| false)
                .into_iter()
                .any(|source| wiring.is_marked(source, marks::READS_EVENT))
        };
        if decl.role == NodeRole::Answer
            && !is_function
            && has_event_info
            && wiring.wires_into(id).any(|wire| reads_event(&wire.to.port))
        {
            report(
                Code::OutOfReach,
                None,
                "a modifier is also asked for previews, when there is no event for Event Info to tell of"
                    .to_owned(),
                "use Before Damage and Edit Action",
            );
        }
        for (port, value) in node.set.iter().filter(|_| !matches!(definition, Definition::Rules(_))) {
            let Some(Type::Name(kind)) = shape.port(port).map(|port| port.ty.item()) else { continue };
            for name in value.items().iter().filter_map(Literal::as_text) {
                if let Some(fix) = given.slip(kind, name) {
                    report(
                        Code::Misspelt,
                        Some(port),
                        format!("nothing in the project has the {kind} {name:?}"),
                        &fix,
                    );
                }
            }
        }
    }
    problems.extend(super::dead_ends::check(definition, checked, &wiring));
    problems.extend(super::intents::check(definition, &wiring));
    problems
}
