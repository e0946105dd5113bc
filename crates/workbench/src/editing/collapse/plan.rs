//! Which nodes go into the function, so that every value is still read when it used to be.
//!
//! A call reads its inputs once, as it starts. A value that is needed later is therefore worked out inside the
//! function, whether it was selected or not. One that the caller needs too is in both.

use std::collections::BTreeSet;

use cardwave_battle::authoring::{Definition, catalog, marks};
use cardwave_runtime::{Control, FUNCTION, NodeDecl, NodeRole, Type};

use super::control::Region;
use super::refuse;
use super::wiring::{Nodes, Wiring, flood};
use crate::editing::Refused;

pub(super) struct Plan {
    /// The nodes of the function.
    pub(super) inside: Nodes,
    /// Those of them that the caller loses.
    pub(super) removed: Nodes,
    /// The run variables that become the function's.
    pub(super) variables: BTreeSet<String>,
    /// Where control enters. A function of values alone has no such node.
    pub(super) first: Option<usize>,
}

impl Plan {
    pub(super) fn new(wiring: &Wiring<'_>, ids: &[String], project: &[&Definition]) -> Result<Self, Refused> {
        let graph = wiring.analysis.graph();
        let selected: Nodes = ids.iter().filter_map(|id| graph.nodes.get_index_of(id)).collect();
        let control: Nodes = selected.iter().copied().filter(|&node| !wiring.is_value(node)).collect();
        let is_control = |node| wiring.shape(node).is_some_and(|shape| shape.role == NodeRole::Control);
        let is_own_end = |node| wiring.shape(node).is_some_and(|shape| shape.decl.only_in == [FUNCTION]);
        if let Some(&node) =
            control.iter().find(|&&it| !is_control(it) || !fits_a_function(wiring, it) || is_own_end(it))
        {
            return refuse(format!(
                "{} cannot go into a function; leave it out of the selection",
                wiring.title(node)
            ));
        }
        let variables =
            control.iter().filter_map(|&node| wiring.run_variable(node)).map(str::to_owned).collect();
        let mut plan = Self { inside: control, removed: Nodes::new(), variables, first: None };
        if plan.inside.is_empty() {
            // Such a call is itself read afresh each time, so the selection can go as it is.
            plan.inside = selected
                .into_iter()
                .filter(|&node| plan.can_hold(wiring, node) && !is_own_end(node))
                .collect();
            plan.removed = plan.inside.clone();
            if plan.inside.is_empty() {
                return refuse("select the nodes that should become the function");
            }
            return Ok(plan);
        }

        let region = Region::new(wiring, plan.inside.clone())?;
        plan.first = Some(region.first);
        for passed in plan.take_values(wiring, &selected, &region) {
            ensure_unchanging(wiring, passed, &region, project)?;
        }
        let outside = wiring.all().filter(|node| !plan.inside.contains(node));
        let kept = flood(outside, |node| wiring.sources(node).filter(|&source| wiring.is_value(source)));
        plan.removed = plan.inside.difference(&kept).copied().collect();

        let mut names = kept.iter().filter_map(|&node| wiring.run_variable(node));
        if let Some(name) = names.find(|name| plan.variables.contains(*name)) {
            return refuse(format!(
                "the variable {name:?} is set inside the selection and used outside it, and a function has its own"
            ));
        }
        region.check_memory(&kept, !plan.variables.is_empty())?;
        Ok(plan)
    }

    fn can_hold(&self, wiring: &Wiring<'_>, node: usize) -> bool {
        let is_function_start = wiring.shape(node).is_some_and(|shape| shape.meaning.starts_function);
        fits_a_function(wiring, node)
            && !is_function_start
            && wiring.run_variable(node).is_none_or(|name| self.variables.contains(name))
    }

    /// Adds the values that the control nodes need. Returns those that are needed late, but must be passed in.
    fn take_values(&mut self, wiring: &Wiring<'_>, selected: &Nodes, region: &Region<'_>) -> Nodes {
        let mut passed_late = Nodes::new();
        let mut seen = BTreeSet::new();
        let mut readers: Vec<_> = region.nodes.iter().map(|&node| (node, region.reads_late(node))).collect();
        while let Some((reader, is_late)) = readers.pop() {
            for source in wiring.sources(reader).filter(|&source| wiring.is_value(source)) {
                if !self.can_hold(wiring, source) {
                    passed_late.extend(is_late.then_some(source));
                } else if (is_late || selected.contains(&source) || self.depends_on_inside(wiring, source))
                    && seen.insert((source, is_late))
                {
                    self.inside.insert(source);
                    readers.push((source, is_late));
                }
            }
        }
        passed_late
    }

    fn depends_on_inside(&self, wiring: &Wiring<'_>, value: usize) -> bool {
        let is_own_variable =
            |node| wiring.run_variable(node).is_some_and(|name| self.variables.contains(name));
        let mut nodes = wiring.upstream(value).into_iter().chain([value]);
        nodes.any(|node| self.inside.contains(&node) || is_own_variable(node))
    }
}

fn fits_a_function(wiring: &Wiring<'_>, node: usize) -> bool {
    wiring.shape(node).is_some_and(|shape| {
        shape.decl.only_in.is_empty() || shape.decl.only_in.iter().any(|kind| kind == FUNCTION)
    })
}

/// Refuses a value that is read at the call, if it could have changed by the time that it is needed.
fn ensure_unchanging(
    wiring: &Wiring<'_>,
    value: usize,
    region: &Region<'_>,
    project: &[&Definition],
) -> Result<(), Refused> {
    // Nothing in the selection sets it, or it would have gone into the function.
    if wiring.run_variable(value).is_some() {
        return Ok(());
    }
    let name = number_read_by(wiring, value).unwrap_or_default();
    let number = match &*wiring.analysis.definition {
        Definition::Card(card) => card.numbers.get(name),
        _ => None,
    };
    let why = match number {
        Some(number) if !number.formula.is_empty() => format!("the number {name:?} has a formula"),
        Some(number) if number.upgrade != 0 && may_upgrade(wiring, region, project) => {
            format!("the card may be upgraded meanwhile, which changes the number {name:?}")
        }
        Some(_) => return Ok(()),
        None => format!("{} cannot go into a function", wiring.title(value)),
    };
    refuse(format!(
        "a function would read its inputs once, at the call, and not each time that they are needed, and {why}; \
         leave the node that reads it out of the selection"
    ))
}

/// The name of the card's number that a node is set to.
fn number_read_by<'a>(wiring: &Wiring<'a>, node: usize) -> Option<&'a str> {
    let port = wiring.shape(node)?.ports.iter().find(|port| port.ty == Type::name("number"))?;
    wiring.node(node).set.get(&*port.name)?.as_text()
}

/// Whether a card could be upgraded before the region is done: by it, or by anything that it can set off.
fn may_upgrade(wiring: &Wiring<'_>, region: &Region<'_>, project: &[&Definition]) -> bool {
    let is_direct = |&node: &usize| {
        wiring.is_marked(node, marks::UPGRADES_CARDS)
            || wiring.is_marked(node, marks::PLAYS_CARDS)
            || wiring.control(node) == Control::Defers
    };
    let has_upgrade =
        |definition: &Definition| has_node(definition, |decl| decl.meaning.is_marked(marks::UPGRADES_CARDS));
    // Another path of this very run can go on while the region is paused.
    let is_overtaken =
        region.nodes.iter().any(|&node| wiring.may_pause(node)) && has_upgrade(&wiring.analysis.definition);
    is_overtaken
        || region.nodes.iter().any(is_direct)
        || within_reach(&wiring.analysis.definition, project).into_iter().any(has_upgrade)
}

/// The definitions that a run of `own` can set off without playing a card or gaining a relic: those with a trigger,
/// and the functions that they or it call.
fn within_reach<'a>(own: &Definition, project: &[&'a Definition]) -> Vec<&'a Definition> {
    let is_trigger = |decl: &NodeDecl| {
        let is_called = [marks::ON_PLAY, marks::ON_USE, marks::ON_BEGINNING]
            .iter()
            .any(|mark| decl.meaning.is_marked(mark));
        decl.role == NodeRole::Entry && !is_called
    };
    let (mut functions, mut reached): (Vec<_>, Vec<_>) =
        project.iter().copied().partition(|it| matches!(it, Definition::Function(_)));
    reached.retain(|it| has_node(it, is_trigger));
    let mut called = BTreeSet::from_iter(reached.iter().copied().chain([own]).flat_map(callees));
    while let Some(place) = functions.iter().position(|function| called.contains(function.id())) {
        let function = functions.swap_remove(place);
        called.extend(callees(function));
        reached.push(function);
    }
    reached
}

fn callees(definition: &Definition) -> impl Iterator<Item = &str> {
    definition.graph().nodes.values().filter_map(|node| catalog().decl(&node.kind)?.meaning.callee_of(node))
}

fn has_node(definition: &Definition, is_wanted: impl Fn(&NodeDecl) -> bool) -> bool {
    definition.graph().nodes.values().filter_map(|node| catalog().decl(&node.kind)).any(is_wanted)
}
