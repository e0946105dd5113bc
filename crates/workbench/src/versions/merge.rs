//! Merging two people's edits to one file, by field, node and wire.
//!
//! It is merged twice, once with each side winning wherever they disagree. If the two results differ, the file gets
//! both, between git's usual markers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use cardwave_battle::authoring::{Checker, Definition, Project};
use cardwave_runtime::Place;
use cardwave_runtime::graph::{Comment, Layout, Wire};
use cardwave_runtime::tooling::has_comments;
use indexmap::IndexMap;
use serde_json::Value;

use super::dispute::with_markers;
use super::remarks::Remarks;
use super::renaming::keep_new_nodes_apart;
use super::tree::{Branches, NODES, Tree, differing_paths, is_another_node};
use crate::editing::Body;
use crate::project::SETTINGS_FILE;

/// Lists whose order means nothing, so that each side can add to them.
pub(super) const SETS: [&str; 6] = ["tags", "upgraded_tags", "former_ids", "lasting", "rulings", FIELDS];
/// In the settings, each of its entries is a list of options.
const FIELDS: &str = "fields";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merged {
    pub text: String,
    pub has_conflict: bool,
}

pub(super) fn read(text: &str) -> Body {
    let Ok(mut definition) = Definition::from_ron(text) else {
        return Body::parse(Path::new(SETTINGS_FILE), text);
    };
    definition.tidy();
    Body::Definition(definition.into())
}

/// `project` is the rest of the project, as far as it is known. With it, more of the errors that a merge can make are seen.
pub fn merge(base: &str, ours: &str, theirs: &str, project: (&Project, &[&Definition])) -> Merged {
    if ours == theirs || base == theirs || base == ours {
        return Merged { text: if base == ours { theirs } else { ours }.to_owned(), has_conflict: false };
    }
    let by_lines =
        diffy::MergeOptions::new().set_conflict_style(diffy::ConflictStyle::Merge).merge(base, ours, theirs);
    let conflict = |ours: &str, theirs: &str| Merged { text: with_markers(ours, theirs), has_conflict: true };
    let [base_body, our_body, mut their_body] = [base, ours, theirs].map(read);
    if let (Some(base), Some(ours), Body::Definition(theirs)) =
        (base_body.definition(), our_body.definition(), &mut their_body)
    {
        keep_new_nodes_apart(base.graph(), ours.graph(), Arc::make_mut(theirs).graph_mut());
    }
    let bodies = [&base_body, &our_body, &their_body];
    let Some([for_us, for_them]) = merged_both_ways(bodies) else {
        // Nothing is known of such a file but its lines.
        let is_graph = bodies[1..].iter().all(|body| Tree::of(body).is_some());
        return match by_lines {
            Ok(text) if !is_graph || !adds_errors(&read(&text), [&our_body, &their_body], project) => {
                Merged { text, has_conflict: false }
            }
            Err(text) if !is_graph => Merged { text, has_conflict: true },
            _ => conflict(ours, theirs),
        };
    };
    let brings_errors = |body: &Body| adds_errors(body, [&our_body, &their_body], project);
    let [for_us, for_them] = if Tree::of(&for_us) == Tree::of(&for_them) && brings_errors(&for_us) {
        [&our_body, &their_body].map(|side| with_what_is_sound(side, &for_us, &bodies, &brings_errors))
    } else {
        [for_us, for_them]
    };
    let is_clean = Tree::of(&for_us) == Tree::of(&for_them);
    // Merging by lines keeps a hand-written file as it is.
    let is_by_hand = [ours, theirs].into_iter().any(has_comments);
    if let Ok(text) = by_lines
        && is_by_hand
        && is_clean
        && read(&text) == for_us
    {
        return Merged { text, has_conflict: false };
    }
    let Some(remarks) = Remarks::merged([base, ours, theirs]) else { return conflict(ours, theirs) };
    let [for_us, for_them] = [for_us, for_them].map(|body| remarks.put_into(&body.text()));
    if is_clean { Merged { text: for_us, has_conflict: false } } else { conflict(&for_us, &for_them) }
}

/// One side, with each of the merged changes that brings it no error.
fn with_what_is_sound(
    side: &Body,
    merged: &Body,
    bodies: &[&Body; 3],
    brings_errors: &dyn Fn(&Body) -> bool,
) -> Body {
    // Each try checks the file.
    const MOST_TRIES: usize = 100;
    let (Some(mut tree), Some(merged)) = (Tree::of(side), Tree::of(merged)) else { return side.clone() };
    let mut sound = side.clone();
    for path in differing_paths(&tree, &merged).into_iter().take(MOST_TRIES) {
        let mut tried = tree.clone();
        tried.put(&path, merged.get(&path).cloned());
        if let Some(body) = tried.to_body().filter(|body| !brings_errors(body)) {
            tree = tried;
            sound = with_layout(body, bodies);
        }
    }
    sound
}

/// `None` unless each is a file of one kind that a tree holds whole.
fn merged_both_ways(bodies: [&Body; 3]) -> Option<[Body; 2]> {
    let whole_tree = |body: &Body| {
        let tree = Tree::of(body)?;
        (with_layout(tree.to_body()?, &[body; 3]) == *body).then_some(tree)
    };
    let [base, ours, theirs] = [whole_tree(bodies[0])?, whole_tree(bodies[1])?, whole_tree(bodies[2])?];
    let result = |winner: &Tree, loser: &Tree| {
        let is_ours = std::ptr::eq(winner, &ours);
        let mut tree = merged("", Some(&base), Some(&ours), Some(&theirs), is_ours)?;
        restore_deleted_nodes(&mut tree, &base, winner, loser);
        Some(with_layout(tree.to_body()?, &bodies))
    };
    Some([result(&ours, &theirs)?, result(&theirs, &ours)?])
}

fn merged(
    key: &str,
    base: Option<&Tree>,
    ours: Option<&Tree>,
    theirs: Option<&Tree>,
    do_ours_win: bool,
) -> Option<Tree> {
    let none = Branches::new();
    match (ours, theirs) {
        (Some(our @ Tree::Map(ours)), Some(their @ Tree::Map(theirs))) if !is_another_node(our, their) => {
            let base = base.and_then(Tree::branches).unwrap_or(&none);
            let entry = |inner: &String| {
                let sort = if key == FIELDS { FIELDS } else { inner };
                Some((
                    inner.clone(),
                    merged(sort, base.get(inner), ours.get(inner), theirs.get(inner), do_ours_win)?,
                ))
            };
            Some(Tree::Map(merged_keys(base, ours, theirs).into_iter().filter_map(entry).collect()))
        }
        _ if ours == base => theirs.cloned(),
        _ if theirs == base || ours == theirs => ours.cloned(),
        (Some(Tree::Leaf(Value::Array(ours))), Some(Tree::Leaf(Value::Array(theirs))))
            if SETS.contains(&key) =>
        {
            let base = if let Some(Tree::Leaf(Value::Array(base))) = base { &base[..] } else { &[] };
            Some(Tree::Leaf(merged_set(base, ours, theirs).into()))
        }
        _ => if do_ours_win { ours } else { theirs }.cloned(),
    }
}

/// In our order, unless only they have changed it. The order of nodes is that of their triggers.
fn merged_keys<'a, T>(
    base: &IndexMap<String, T>,
    ours: &'a IndexMap<String, T>,
    theirs: &'a IndexMap<String, T>,
) -> Vec<&'a String> {
    let is_as_it_was =
        |side: &IndexMap<String, T>| side.keys().filter_map(|key| base.get_index_of(key)).is_sorted();
    let (first, second) =
        if is_as_it_was(ours) && !is_as_it_was(theirs) { (theirs, ours) } else { (ours, theirs) };
    // What only the second has stands before the same neighbour as it does there.
    let mut before = BTreeMap::new();
    let mut waiting = Vec::new();
    for key in second.keys() {
        if first.contains_key(key) {
            before.insert(key, std::mem::take(&mut waiting));
        } else {
            waiting.push(key);
        }
    }
    first
        .keys()
        .flat_map(|key| before.remove(key).into_iter().flatten().chain([key]))
        .chain(waiting)
        .collect()
}

pub(super) fn merged_set<T: Clone + PartialEq>(base: &[T], ours: &[T], theirs: &[T]) -> Vec<T> {
    let kept = ours.iter().filter(|it| theirs.contains(it) || !base.contains(it));
    kept.chain(theirs.iter().filter(|it| !base.contains(it) && !ours.contains(it))).cloned().collect()
}

/// Brings back, with its wires, each node that the loser has deleted and the winner has changed or wired anew.
fn restore_deleted_nodes(tree: &mut Tree, base: &Tree, winner: &Tree, loser: &Tree) {
    let old_wires = BTreeSet::from_iter(base.wires());
    let wires = winner.wires();
    let ends = |wire: &Wire| [wire.from.node.clone(), wire.to.node.clone()];
    let newly_wired =
        BTreeSet::from_iter(wires.iter().filter(|wire| !old_wires.contains(wire)).flat_map(ends));
    let is_restored = |id: &&String| {
        base.node(id).is_some()
            && loser.node(id).is_none()
            && (newly_wired.contains(*id) || tree.node(id).is_some())
    };
    let mut restored = BTreeSet::new();
    let mut neighbours = BTreeMap::<_, Vec<_>>::new();
    for Wire { from, to } in &wires {
        neighbours.entry(&from.node).or_default().push(&to.node);
        neighbours.entry(&to.node).or_default().push(&from.node);
    }
    // Those that were deleted along with it come back too, such as the number that it reads.
    let mut unvisited = Vec::from_iter(winner.node_ids().filter(is_restored));
    while let Some(id) = unvisited.pop() {
        if base.node(id).is_some() && loser.node(id).is_none() && restored.insert(id) {
            unvisited.extend(neighbours.get(id).into_iter().flatten());
        }
    }
    for id in &restored {
        tree.put(&[NODES[0], NODES[1], id], winner.node(id).cloned());
    }
    for wire in wires.iter().filter(|wire| ends(wire).iter().any(|id| restored.contains(id))) {
        if ends(wire).iter().all(|id| tree.node(id).is_some()) {
            tree.put_wire(wire, true);
        }
    }
    tree.drop_loose_wires();
}

/// Where both have moved something, it is where we put it.
pub(super) fn with_layout(mut body: Body, versions: &[&Body; 3]) -> Body {
    let layouts = versions.map(|body| body.definition().map(|it| &it.graph().layout));
    let (Body::Definition(definition), [Some(base), Some(ours), Some(theirs)]) = (&mut body, layouts) else {
        return body;
    };
    let graph = Arc::make_mut(definition).graph_mut();
    let mut layout = Layout::default();
    layout.positions = merged_places(&base.positions, &ours.positions, &theirs.positions);
    layout.bends = merged_places(&base.bends, &ours.bends, &theirs.bends);
    layout.comments = merged_comments(&base.comments, &ours.comments, &theirs.comments);
    if ours != theirs {
        let wired = BTreeSet::from_iter(graph.wires.iter().map(|wire| wire.sole_end().to_string()));
        layout.positions.retain(|id, _| graph.nodes.contains_key(id));
        layout.bends.retain(|pin, _| wired.contains(pin));
        for comment in &mut layout.comments {
            comment.around.retain(|id| graph.nodes.contains_key(id));
        }
    }
    graph.layout = layout;
    body
}

/// What only one side still has is kept, since its node may be.
fn merged_places<T: Clone + PartialEq>(
    base: &IndexMap<String, T>,
    ours: &IndexMap<String, T>,
    theirs: &IndexMap<String, T>,
) -> IndexMap<String, T> {
    let place = |key: &String| {
        let (first, second) = if ours.get(key) == base.get(key) { (theirs, ours) } else { (ours, theirs) };
        Some((key.clone(), first.get(key).or(second.get(key))?.clone()))
    };
    merged_keys(base, ours, theirs).into_iter().filter_map(place).collect()
}

/// A comment is known by its text, so one that both have reworded is there twice.
fn merged_comments(base: &[Comment], ours: &[Comment], theirs: &[Comment]) -> Vec<Comment> {
    let mut merged = merged_set(base, ours, theirs);
    for old in base {
        let edit_of =
            |side: &[Comment]| side.iter().find(|it| it.text == old.text && !base.contains(it)).cloned();
        let (Some(our), Some(their)) = (edit_of(ours), edit_of(theirs)) else { continue };
        merged.retain(|it| *it != their || their == our);
        for comment in merged.iter_mut().filter(|it| **it == our) {
            comment.around = merged_set(&old.around, &our.around, &their.around);
        }
    }
    merged
}

fn adds_errors(merged: &Body, sides: [&Body; 2], (settings, others): (&Project, &[&Definition])) -> bool {
    let errors = |body: &Body| {
        let problems = match body {
            Body::Definition(own) => {
                let others =
                    others.iter().copied().filter(|it| (it.kind(), it.id()) != (own.kind(), own.id()));
                let checker = Checker::new(settings, &Vec::from_iter(others.chain([&**own])));
                [checker.check_fields(own), checker.check_graph(own).problems().to_vec()].concat()
            }
            Body::Settings(own) => {
                cardwave_battle::Content::compile(own, others).1.into_iter().map(|it| it.problem).collect()
            }
            Body::Broken { problem, .. } => vec![(**problem).clone()],
            Body::Scenario(_) => Vec::new(),
        };
        // A wire's place in the list differs from one version to the next.
        let place =
            |place: &Place| place.pin().map_or_else(|| format!("{place:?}"), |pin| format!("{pin:?}"));
        BTreeSet::from_iter(
            problems.iter().filter(|it| it.is_error()).map(|it| (it.code.as_str(), place(&it.place))),
        )
    };
    let known = BTreeSet::from_iter(sides.into_iter().flat_map(errors));
    !errors(merged).is_subset(&known)
}
