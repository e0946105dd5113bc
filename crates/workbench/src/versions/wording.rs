//! A difference between two trees, in a designer's words.

use cardwave_battle::authoring::Checker;
use cardwave_runtime::graph::Wire;
use cardwave_runtime::tooling::words::Template;
use serde_json::Value;

use super::merge::SETS;
use super::tree::{NODES, Tree, WIRES, wire_of};

/// Maps whose entries say what they are by their own names.
const SILENT: [&str; 6] = ["numbers", "base", "stats", "fields", "moves", "graph"];

pub(super) struct Wording<'a> {
    pub(super) checker: &'a Checker,
    pub(super) old: &'a Tree,
    pub(super) new: &'a Tree,
}

fn spaced(key: &str) -> String {
    Vec::from_iter(key.split('_').map(|word| if word == "hp" { "HP" } else { word })).join(" ")
}

/// On one line, whatever a text holds.
fn shown(tree: Option<&Tree>) -> String {
    match tree {
        None | Some(Tree::Leaf(Value::Null)) => "none".to_owned(),
        Some(Tree::Leaf(Value::Bool(is_on))) => if *is_on { "yes" } else { "no" }.to_owned(),
        Some(Tree::Leaf(Value::String(text))) if text.is_empty() => "none".to_owned(),
        Some(Tree::Leaf(Value::String(text))) if text.contains(char::is_whitespace) => {
            let named = Template::new(text)
                .references()
                .fold(text.clone(), |text, it| text.replace(it.written, it.words.unwrap_or(&spaced(it.id))));
            format!("“{}”", named.replace(char::is_control, " "))
        }
        Some(Tree::Leaf(Value::String(word))) => word.replace(char::is_control, " "),
        Some(Tree::Leaf(Value::Array(items))) if items.is_empty() => "none".to_owned(),
        Some(Tree::Leaf(Value::Array(items))) => {
            Vec::from_iter(items.iter().map(|item| shown(serde_json::from_value(item.clone()).ok().as_ref())))
                .join(", ")
        }
        Some(Tree::Leaf(other)) => other.to_string(),
        Some(Tree::Map(branches)) => {
            let entries = branches.iter().map(|(key, it)| (spaced(key), shown(Some(it))));
            let given = entries.filter(|(_, value)| value != "none" && value != "()");
            format!("({})", Vec::from_iter(given.map(|(key, value)| format!("{key} {value}"))).join(", "))
        }
    }
}

impl Wording<'_> {
    fn kind_of<'t>(&self, tree: &'t Tree, id: &str) -> Option<&'t str> {
        tree.node(id)?.get(&["kind"])?.as_text()
    }

    fn title(&self, tree: &Tree, id: &str) -> String {
        let kind = self.kind_of(tree, id).unwrap_or(id);
        self.checker.catalog().decl(kind).map_or(kind, |decl| &decl.title).to_owned()
    }

    /// The status or the like that a node is about, which tells it from others of its kind.
    fn subject(&self, id: &str, changed_port: &str) -> String {
        let set = self.new.node(id).and_then(|node| node.get(&["set"])?.branches());
        let named = ["status", "move", "stat", "name"]
            .into_iter()
            .filter(|port| *port != changed_port)
            .find_map(|port| set?.get(port));
        named.map(|name| format!(" ({})", shown(Some(name)))).unwrap_or_default()
    }

    /// With what is typed into it.
    fn node(&self, tree: &Tree, id: &str) -> String {
        let Some(node) = tree.node(id) else { return "none".to_owned() };
        format!("{} {}", self.title(tree, id), shown(node.get(&["set"]))).trim_end_matches(" ()").to_owned()
    }

    fn value(&self, tree: &Tree, id: &str, port: &str) -> String {
        let decl = self.kind_of(tree, id).and_then(|kind| self.checker.catalog().decl(kind));
        let port_decl = decl.and_then(|decl| decl.ports.iter().find(|it| it.name == port));
        let default = port_decl.and_then(|it| {
            it.unwired.as_deref().map(str::to_owned).or(it.default.as_ref().map(|it| it.plain()))
        });
        match tree.node(id).and_then(|node| node.get(&["set", port])) {
            None => default.filter(|it| !it.is_empty()).unwrap_or_else(|| shown(None)),
            set => shown(set),
        }
    }

    /// What is at the other end of the wire with this key.
    fn far_end(&self, tree: &Tree, key: &str) -> String {
        match self.wire(tree, key) {
            None => "nothing".to_owned(),
            Some(wire) if wire.is_flow() => self.node(tree, &wire.to.node),
            Some(wire) => format!("{}, its {}", self.node(tree, &wire.from.node), spaced(&wire.from.port)),
        }
    }

    fn wire(&self, tree: &Tree, key: &str) -> Option<Wire> {
        wire_of(key, tree.get(&WIRES)?.get(&[key])?)
    }

    /// What a path leads to, and how that was and is.
    pub(super) fn parts(&self, path: &[String]) -> (String, [String; 2]) {
        let trees = [self.old, self.new];
        let keys = Vec::from_iter(path.iter().map(String::as_str));
        match (keys.get(..2), keys.get(2..).unwrap_or_default()) {
            (Some(start), [id]) if start == NODES => {
                let described = |tree: &Tree| {
                    if tree.node(id).is_some() { self.node(tree, id) } else { "no such node".to_owned() }
                };
                (format!("the node {id}"), trees.map(described))
            }
            (Some(start), [id, "set", port]) if start == NODES => (
                format!("{}{} {}", self.title(self.new, id), self.subject(id, port), spaced(port)),
                trees.map(|tree| self.value(tree, id, port)),
            ),
            (Some(start), [key]) if start == WIRES => {
                let found = trees.into_iter().rev().find_map(|tree| Some((tree, self.wire(tree, key)?)));
                let label = found.map(|(tree, wire)| {
                    let end = wire.sole_end();
                    let title = self.title(tree, &end.node);
                    match &*end.port {
                        "out" => format!("after {title}:"),
                        port if wire.is_flow() => format!("on {} of {title}:", spaced(port)),
                        port => format!("{title} {} from", spaced(port)),
                    }
                });
                (label.unwrap_or_default(), trees.map(|tree| self.far_end(tree, key)))
            }
            _ => {
                let named = keys
                    .iter()
                    .enumerate()
                    .filter(|(place, key)| !SILENT.contains(key) || *place == 1 && keys[0] != "graph");
                let label = Vec::from_iter(named.map(|(_, key)| spaced(key))).join(" ");
                // A figure that is at its default is not written.
                let default = match keys[..] {
                    ["moves", _, "hits"] => "1",
                    ["moves", _, "damage"] | ["numbers", _, "base" | "upgrade"] => "0",
                    _ => "none",
                };
                let label = if label.is_empty() { keys.join(" ") } else { label };
                (label, trees.map(|tree| tree.get(path).map_or(default.to_owned(), |it| shown(Some(it)))))
            }
        }
    }

    /// `None` for a wire that only comes or goes with its node.
    pub(super) fn sentence(&self, path: &[String]) -> Option<String> {
        let (label, [old, new]) = self.parts(path);
        Some(match (self.old.get(path), self.new.get(path)) {
            _ if self.goes_with_a_node(path) => return None,
            (None, Some(_)) if is_node(path) => format!("adds {new}"),
            (Some(_), None) if is_node(path) => format!("drops {old}"),
            _ if is_node(path) => format!("{old} → {new}"),
            (Some(Tree::Leaf(Value::Array(old))), Some(Tree::Leaf(Value::Array(new))))
                if SETS.contains(&&*path[0]) =>
            {
                let only = |verb: &str, own: &[Value], other: &[Value]| {
                    let items = Vec::from_iter(own.iter().filter(|it| !other.contains(it)).cloned());
                    (!items.is_empty()).then(|| format!("{verb} {}", shown(Some(&Tree::Leaf(items.into())))))
                };
                let parts =
                    Vec::from_iter([only("gain", new, old), only("lose", old, new)].into_iter().flatten());
                Some(format!("{label} {}", parts.join(", and "))).filter(|_| !parts.is_empty())?
            }
            _ => format!("{label} {old} → {new}"),
        })
    }

    /// Whether it is of a wire that has an end on a node that the other tree lacks.
    pub(super) fn goes_with_a_node(&self, path: &[String]) -> bool {
        let [first, second, key] = path else { return false };
        let is_bound = |(own, other): (&Tree, &Tree)| {
            self.wire(own, key)
                .map(|wire| [wire.from, wire.to].iter().any(|end| other.node(&end.node).is_none()))
        };
        [first, second] == WIRES
            && [(self.old, self.new), (self.new, self.old)].map(is_bound).contains(&Some(true))
    }
}

pub(super) fn is_node(path: &[String]) -> bool {
    matches!(path, [first, second, _] if [first, second] == NODES)
}
