//! A file that a merge has left with conflict markers, and settling it.

use cardwave_battle::authoring::Checker;
use diffy::Line;

use super::merge::{read, with_layout};
use super::tree::{Tree, differing_paths};
use super::wording::Wording;
use crate::editing::Body;

const START: &str = "<<<<<<<";
const BASE: &str = "|||||||";
const MIDDLE: &str = "=======";
const END: &str = ">>>>>>>";

/// The lines that two texts share, and between markers those that they do not.
pub(super) fn with_markers(ours: &str, theirs: &str) -> String {
    let [ours, theirs] = [ours, theirs].map(|text| format!("{}\n", text.trim_end()));
    let patch =
        diffy::DiffOptions::new().set_context_len(ours.len() + theirs.len()).create_patch(&ours, &theirs);
    let lines = Vec::from_iter(patch.hunks().iter().flat_map(|hunk| hunk.lines()));
    let is_shared = |line: &Line<'_, str>| matches!(line, Line::Context(_));
    let mut text = String::new();
    for run in lines.chunk_by(|a, b| is_shared(a) == is_shared(b)) {
        let mut sides = [String::new(), String::new()];
        for line in run {
            match line {
                Line::Context(line) => text += line,
                Line::Delete(line) => sides[0] += line,
                Line::Insert(line) => sides[1] += line,
            }
        }
        if let [ours, theirs] = &sides
            && !is_shared(run[0])
        {
            text += &format!("{START} ours\n{ours}{MIDDLE}\n{theirs}{END} theirs\n");
        }
    }
    if lines.is_empty() { ours.clone() } else { text }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    Ours,
    Theirs,
}

/// The file as it is for one side.
fn side_of(text: &str, side: Side) -> String {
    let mut is_kept = true;
    let mut kept = String::new();
    for line in text.split_inclusive('\n') {
        match line.get(..START.len()) {
            Some(START) => is_kept = side == Side::Ours,
            Some(BASE) => is_kept = false,
            Some(MIDDLE) => is_kept = side == Side::Theirs,
            Some(END) => is_kept = true,
            _ if is_kept => kept += line,
            _ => {}
        }
    }
    kept
}

/// One thing that the sides disagree on.
#[derive(Clone, Debug)]
pub struct Point {
    pub what: String,
    pub ours: String,
    pub theirs: String,
    path: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Dispute {
    pub points: Vec<Point>,
    bodies: [Body; 2],
    trees: [Tree; 2],
}

impl Dispute {
    /// `None` unless the text has markers, and can be read as each side has it. Git's own markers will do.
    pub fn of(text: &str, checker: &Checker) -> Option<Self> {
        text.lines().find(|line| line.starts_with(START))?;
        let bodies = [Side::Ours, Side::Theirs].map(|side| read(&side_of(text, side)));
        let trees = [Tree::of(&bodies[0])?, Tree::of(&bodies[1])?];
        let wording = Wording { checker, old: &trees[0], new: &trees[1] };
        let point = |path: Vec<String>| {
            let (what, [ours, theirs]) = wording.parts(&path);
            Point { what, ours, theirs, path }
        };
        let paths =
            differing_paths(&trees[0], &trees[1]).into_iter().filter(|path| !wording.goes_with_a_node(path));
        Some(Self { points: paths.map(point).collect(), bodies, trees })
    }

    /// `choices` has a side for each point. `None` if they do not go together.
    pub fn settled(&self, choices: &[Side]) -> Option<Body> {
        let tree_of = |side: Side| &self.trees[usize::from(side == Side::Theirs)];
        let choices = || self.points.iter().zip(choices.iter().copied());
        if let Some(&(_, side)) =
            Vec::from_iter(choices()).first().filter(|(_, first)| choices().all(|(_, side)| side == *first))
        {
            return Some(self.bodies[usize::from(side == Side::Theirs)].clone());
        }
        let mut tree = self.trees[0].clone();
        for (point, side) in choices() {
            tree.put(&point.path, tree_of(side).get(&point.path).cloned());
        }
        // The wires around a node that only one side has go as that node does.
        for (point, side) in choices().filter(|(point, _)| super::wording::is_node(&point.path)) {
            let id = &point.path[2];
            let touching = self
                .trees
                .iter()
                .flat_map(Tree::wires)
                .filter(|wire| wire.from.node == *id || wire.to.node == *id);
            let ends = Vec::from_iter(touching.map(|wire| wire.sole_end().clone()));
            for wire in tree_of(side).wires().iter().filter(|wire| ends.contains(wire.sole_end())) {
                tree.put_wire(wire, true);
            }
        }
        tree.drop_loose_wires();
        let [ours, theirs] = &self.bodies;
        Some(with_layout(tree.to_body()?, &[theirs, ours, theirs]))
    }
}
