//! A file as nested maps, in which each field, node and wire has a key of its own.

use cardwave_battle::authoring::{Bundle, Definition, FORMAT, Project};
use cardwave_runtime::graph::{PinRef, Wire};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::editing::Body;

pub(super) type Branches = IndexMap<String, Tree>;

/// Two maps are equal whatever their order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Tree {
    Map(Branches),
    Leaf(Value),
}

/// What a tree is of: a definition's kind, such as `Card`, or this.
const SETTINGS: &str = "Project";
const KIND: &str = "kind of file";
pub(super) const NODES: [&str; 2] = ["graph", "nodes"];
pub(super) const WIRES: [&str; 2] = ["graph", "wires"];

/// A wire's key is the end that only it can have, so two wires that cannot both be there have the same one.
fn wire_entry(wire: &Wire) -> (String, Tree) {
    let (sort, other) = if wire.is_flow() { ("after", &wire.to) } else { ("into", &wire.from) };
    (format!("{sort} {}", wire.sole_end()), Tree::Leaf(other.to_string().into()))
}

pub(super) fn wire_of(key: &str, other: &Tree) -> Option<Wire> {
    let (sort, sole) = key.split_once(' ')?;
    let sole = PinRef::from(sole.to_owned());
    let other = PinRef::from(other.as_text()?.to_owned());
    Some(if sort == "after" { (sole, other) } else { (other, sole) }.into())
}

impl Tree {
    fn of_value(value: &impl Serialize) -> Option<Self> {
        serde_json::from_str(&serde_json::to_string(value).ok()?).ok()
    }

    /// It has no layout. `None` for a file that is neither a definition nor the settings.
    pub(super) fn of(body: &Body) -> Option<Self> {
        match body {
            Body::Definition(definition) => Self::of_definition(definition),
            Body::Settings(settings) => Self::of_settings(settings),
            _ => None,
        }
    }

    pub(super) fn of_settings(settings: &Project) -> Option<Self> {
        let mut tree = Self::of_value(settings)?;
        tree.put(&[KIND], Some(Self::Leaf(SETTINGS.into())));
        Some(tree)
    }

    pub(super) fn of_definition(definition: &Definition) -> Option<Self> {
        let Self::Map(mut outer) = Self::of_value(definition)? else { return None };
        let (kind, mut tree) = outer.pop()?;
        tree.put(&[KIND], Some(Self::Leaf(kind.into())));
        tree.put(&["graph", "layout"], None);
        tree.put(&WIRES, Some(Self::Map(definition.graph().wires.iter().map(wire_entry).collect())));
        // An empty one is not written, and its entries are to merge one by one.
        for map in ["fields", "former_names"] {
            if tree.get(&[map]).is_none() {
                tree.put(&[map], Some(Self::Map(Branches::new())));
            }
        }
        Some(tree)
    }

    /// `None` if it is none that a file could hold.
    pub(super) fn to_body(&self) -> Option<Body> {
        let kind = self.get(&[KIND])?.as_text()?;
        let mut tree = self.clone();
        tree.put(&[KIND], None);
        // A bundle is what can be read from JSON.
        let read = |project: &Self, definitions: &[Branches]| {
            let [project, definitions] =
                [serde_json::to_string(project).ok()?, serde_json::to_string(definitions).ok()?];
            Bundle::from_text(&format!(
                r#"{{"format": {FORMAT}, "project": {project}, "definitions": {definitions}}}"#
            ))
            .ok()
        };
        if kind == SETTINGS {
            return Some(Body::Settings(read(&tree, &[])?.project.into()));
        }
        tree.put(&WIRES, Some(Self::Leaf(serde_json::to_value(self.wires()).ok()?)));
        let mut bundle =
            read(&Self::of_value(&Project::new(""))?, &[Branches::from([(kind.to_owned(), tree)])])?;
        Some(Body::Definition(bundle.definitions.pop()?.into()))
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        if let Self::Leaf(value) = self { value.as_str() } else { None }
    }

    pub(super) fn branches(&self) -> Option<&Branches> {
        if let Self::Map(branches) = self { Some(branches) } else { None }
    }

    pub(super) fn get(&self, path: &[impl AsRef<str>]) -> Option<&Self> {
        path.iter().try_fold(self, |tree, key| tree.branches()?.get(key.as_ref()))
    }

    /// `None` takes out what is there.
    pub(super) fn put(&mut self, path: &[impl AsRef<str>], new: Option<Self>) {
        let (Self::Map(branches), Some((key, rest))) = (self, path.split_first()) else { return };
        match (rest, new) {
            ([], Some(new)) => _ = branches.insert(key.as_ref().to_owned(), new),
            ([], None) => _ = branches.shift_remove(key.as_ref()),
            (_, new) => {
                branches.get_mut(key.as_ref()).into_iter().for_each(|inner| inner.put(rest, new.clone()))
            }
        }
    }

    pub(super) fn node(&self, id: &str) -> Option<&Self> {
        self.get(&NODES)?.get(&[id])
    }

    pub(super) fn node_ids(&self) -> impl Iterator<Item = &String> {
        self.get(&NODES).and_then(Self::branches).into_iter().flat_map(Branches::keys)
    }

    pub(super) fn wires(&self) -> Vec<Wire> {
        let entries = self.get(&WIRES).and_then(Self::branches).into_iter().flatten();
        entries.filter_map(|(key, other)| wire_of(key, other)).collect()
    }

    pub(super) fn put_wire(&mut self, wire: &Wire, is_there: bool) {
        let (key, other) = wire_entry(wire);
        self.put(&[WIRES[0], WIRES[1], &key], is_there.then_some(other));
    }

    /// Takes out each wire that has lost an end.
    pub(super) fn drop_loose_wires(&mut self) {
        for wire in self.wires() {
            if self.node(&wire.from.node).is_none() || self.node(&wire.to.node).is_none() {
                self.put_wire(&wire, false);
            }
        }
    }
}

/// The outermost paths at which two trees differ in more than what lies further in.
pub(super) fn differing_paths(old: &Tree, new: &Tree) -> Vec<Vec<String>> {
    let (Some(old), Some(new)) = (old.branches(), new.branches()) else {
        return if old == new { Vec::new() } else { vec![Vec::new()] };
    };
    let mut paths = Vec::new();
    for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
        let inner = match (old.get(key), new.get(key)) {
            (Some(old), Some(new)) if !is_another_node(old, new) => differing_paths(old, new),
            _ => vec![Vec::new()],
        };
        paths.extend(inner.into_iter().map(|path| [vec![key.clone()], path].concat()));
    }
    paths
}

/// The values of one kind of node mean nothing on another.
pub(super) fn is_another_node(old: &Tree, new: &Tree) -> bool {
    old.get(&["set"]).is_some() && old.get(&["kind"]) != new.get(&["kind"])
}
