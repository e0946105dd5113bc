//! A game's own nodes as a file, so that the editor and the checker can offer them without the game.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Catalog, Control, Field, NodeDecl, NodeRole, Port, PortRole};
use crate::format::{Writer, inline, pretty, unique_map};
use crate::graph::FLOW_IN;
use crate::{Code, Names, Place, Problem, Type, World, limits};

/// All that a game adds to the runtime, without its behaviour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Declarations {
    /// The game's [`World::ENTITY_KINDS`].
    pub entity_kinds: Vec<String>,
    /// The game's [`World::PHASES`].
    pub phases: Vec<String>,
    /// The names of each kind.
    #[serde(deserialize_with = "unique_map")]
    pub names: IndexMap<String, Vec<String>>,
    /// The game's own nodes.
    pub nodes: Vec<NodeDecl>,
    /// The ids of the runtime's optional nodes that the game has, such as `roll`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub borrows: Vec<String>,
}

impl<W: World> Catalog<W> {
    /// The text of a catalogue file. Put it in a project's folder, and designers can wire the game's nodes.
    ///
    /// `names` lists what the game's own [`Type::Name`] ports may hold.
    pub fn export(&self, id: &str, names: &Names) -> String {
        // The tools have the runtime's own nodes already.
        let shared = Self::new([]);
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let (borrowed, own): (Vec<_>, Vec<_>) =
            self.decls().partition(|decl| decl.meaning.is_marked(crate::nodes::LENT));
        let declarations = Declarations {
            entity_kinds: owned(W::ENTITY_KINDS),
            phases: owned(W::PHASES),
            names: names
                .kinds()
                .map(|kind| (kind.to_owned(), names.all(kind).map(str::to_owned).collect()))
                .collect(),
            nodes: own.into_iter().filter(|decl| shared.decl(&decl.id) != Some(decl)).cloned().collect(),
            borrows: borrowed.iter().map(|decl| decl.id.to_string()).collect(),
        };
        let mut out = Writer::default();
        out.record("Catalogue", |out| {
            out.field("format", &1);
            out.field("id", &id);
            declarations.write(out);
        });
        out.finish()
    }
}

/// Makes each node that defers offer another game's boundaries. Each that this world lacks counts as its first.
pub fn offer_phases<W: World>(catalog: &mut Catalog<W>, phases: &[String]) {
    let Some(first) = phases.first() else { return };
    for kind in catalog.kinds.values_mut().filter(|kind| kind.decl.meaning.control == Control::Defers) {
        let ports = &mut Arc::make_mut(&mut kind.decl).ports;
        for port in ports.iter_mut().filter(|port| port.options == W::PHASES) {
            port.default = Some(first.as_str().into());
            port.options = phases.iter().map(|phase| phase.clone().into()).collect();
        }
    }
}

impl Declarations {
    /// Files leave defaults out, so such a port would silently have another value in the game.
    pub(crate) fn changed_default<W: World>(&self, game: &Catalog<W>) -> Option<String> {
        self.nodes.iter().find_map(|old| {
            let new = &game.decl(&old.id)?.ports;
            let differs = |port: &&Port| {
                new.iter()
                    .any(|it| (&it.name, it.role) == (&port.name, port.role) && it.default != port.default)
            };
            Some(format!("{}.{}", old.id, old.ports.iter().find(differs)?.name))
        })
    }

    /// Writes the `declares` field of a catalogue file.
    pub fn write(&self, out: &mut Writer) {
        out.block("declares", "(", ")", |out| {
            out.optional("entity_kinds", &self.entity_kinds);
            out.optional("phases", &self.phases);
            out.optional("borrows", &self.borrows);
            out.map("names", &self.names, inline);
            out.list("nodes", &self.nodes, |decl| pretty(decl, 2).replace('\n', "\n            "));
        });
    }

    /// The problem of each node that cannot be used, with its place in the list. `is_taken` tells which ids are in use.
    pub fn problems(&self, is_taken: impl Fn(&str) -> bool) -> Vec<(usize, Problem)> {
        let mut seen = BTreeSet::new();
        let mut problems = Vec::new();
        for (index, decl) in self.nodes.iter().enumerate() {
            let defect = if is_taken(&decl.id) {
                Some(
                    "the sandbox has a node with this id; a prefix fixes that, and the title can stay"
                        .to_owned(),
                )
            } else if !seen.insert(&decl.id) {
                Some("another node has this id".to_owned())
            } else {
                decl.defect()
            };
            if let Some(defect) = defect {
                let place = Place::field(&["declares", "nodes", &index.to_string()]);
                let message = format!("{:?} cannot be offered: {defect}", decl.id);
                let advice = "change it in the game, and export the catalogue again";
                problems.push((index, Problem::new(Code::BadValue, place, message, advice)));
            }
        }
        problems
    }
}

impl NodeDecl {
    /// What is wrong with a declaration that was read from a file.
    fn defect(&self) -> Option<String> {
        if !is_word(&self.id) {
            return Some("an id has letters, digits and underscores only".to_owned());
        }
        if self.ports.len() > limits::PORTS {
            return Some(format!("it has more than {} ports", limits::PORTS));
        }
        if let Some((_, ty)) = &self.inferred
            && !(ty.is_item() || matches!(ty, Type::Bool | Type::Text))
        {
            return Some("its inferred type is not a plain one".to_owned());
        }
        // An input and an output may share a name.
        let mut seen = BTreeSet::new();
        for port in &self.ports {
            let is_first = seen.insert((&port.name, port.role.is_output()));
            if !(is_first && is_word(&port.name) && self.can_have(port)) {
                return Some(format!(
                    "its port {:?} stands twice, or does not suit this sort of node",
                    port.name
                ));
            }
        }
        if let Some(port) = self.ports.iter().find(|port| has_mistyped_default(port)) {
            return Some(format!("the default of its port {:?} is not of that port's type", port.name));
        }
        let is_declared =
            |name: &str| self.ports.iter().any(|port| port.name == name && port.role.takes_value());
        let missing = self.meaning.named_ports().find(|name| !is_declared(name))?;
        Some(format!("its meaning names the input or setting {missing:?}, which it does not have"))
    }

    fn can_have(&self, port: &Port) -> bool {
        let is_value_type = match &port.ty {
            Type::List(item) => item.is_item() || (**item == Type::Any && self.inferred.is_some()),
            Type::Any => self.inferred.is_some(),
            other => *other != Type::Flow,
        };
        match (port.role, self.role) {
            (PortRole::FlowIn, NodeRole::Control) => port.ty == Type::Flow && port.name == FLOW_IN,
            (PortRole::FlowOut, NodeRole::Control | NodeRole::Entry) => {
                port.ty == Type::Flow && port.name != FLOW_IN
            }
            (PortRole::Context(Field::Arg(crate::eval::ARG_COUNT..)), _) => false,
            (PortRole::Context(_), NodeRole::Entry | NodeRole::Answer) => {
                is_value_type && !port.ty.is_list() && port.ty != Type::Any
            }
            (PortRole::Input | PortRole::Setting, _)
            | (PortRole::Output, NodeRole::Control | NodeRole::Value) => {
                is_value_type && port.name != FLOW_IN
            }
            _ => false,
        }
    }
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|character| character.is_alphanumeric() || character == '_')
}

fn has_mistyped_default(port: &Port) -> bool {
    match (&port.default, &port.ty) {
        (Some(value), Type::Int) => value.as_int().is_none(),
        (Some(value), Type::Float) => value.as_decimal().is_none(),
        (Some(value), Type::Text | Type::Name(_)) => value.as_text().is_none(),
        (Some(value), Type::Bool) => value.natural_type() != Type::Bool,
        _ => false,
    }
}
