//! A game's own nodes as a file, so that the editor and the checker can offer them without the game.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Catalog, Field, NodeDecl, NodeRole, Port, PortRole};
use crate::format::{Writer, inline, pretty, unique_map};
use crate::graph::FLOW_IN;
use crate::{Code, Names, Place, Problem, Type, World, limits};

/// All that a game adds to the runtime, without its behaviour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Declarations {
    pub entity_kinds: Vec<String>,
    pub phases: Vec<String>,
    /// The names of each kind.
    #[serde(deserialize_with = "unique_map")]
    pub names: IndexMap<String, Vec<String>>,
    pub nodes: Vec<NodeDecl>,
}

impl<W: World> Catalog<W> {
    /// The text of a catalogue file. Put it in a project's folder, and designers can wire the game's nodes.
    ///
    /// `names` lists what the game's own [`Type::Name`] ports may hold.
    pub fn export(&self, id: &str, names: &Names) -> String {
        let shared = Self::new([]);
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let declarations = Declarations {
            entity_kinds: owned(W::ENTITY_KINDS),
            phases: owned(W::PHASES),
            names: names
                .kinds()
                .map(|kind| (kind.to_owned(), names.all(kind).map(str::to_owned).collect()))
                .collect(),
            nodes: self.decls().filter(|decl| shared.decl(&decl.id) != Some(decl)).cloned().collect(),
        };
        let mut out = Writer::default();
        out.record("Catalogue", |out| {
            out.field("format", &1);
            out.field("id", &id);
            declarations.write(out);
        });
        out.finish()
    }

    /// Makes a Delayed Trigger offer another game's boundaries. Each that this world lacks counts as its first.
    #[doc(hidden)]
    pub fn offer_phases(&mut self, phases: &[String]) {
        let ports = self
            .kinds
            .get_mut(crate::nodes::DELAYED_TRIGGER)
            .into_iter()
            .flat_map(|kind| &mut Arc::make_mut(&mut kind.decl).ports);
        for port in ports.filter(|port| !port.options.is_empty() && !phases.is_empty()) {
            port.default = Some(phases[0].as_str().into());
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

    #[doc(hidden)]
    pub fn write(&self, out: &mut Writer) {
        out.block("declares", "(", ")", |out| {
            out.optional("entity_kinds", &self.entity_kinds);
            out.optional("phases", &self.phases);
            out.map("names", &self.names, inline);
            out.list("nodes", &self.nodes, |decl| pretty(decl, 2).replace('\n', "\n            "));
        });
    }

    /// The problem of each node that cannot be used, with its place in the list. `is_taken` tells which ids are in use.
    #[doc(hidden)]
    pub fn faults(&self, is_taken: impl Fn(&str) -> bool) -> Vec<(usize, Problem)> {
        let mut seen = BTreeSet::new();
        let mut fault_of = |decl: &NodeDecl| match () {
            () if is_taken(&decl.id) => Some(
                "the sandbox has a node with this id; a prefix mends that, and the title can stay".to_owned(),
            ),
            () if !seen.insert(decl.id.clone()) => Some("another node has this id".to_owned()),
            () => decl.fault(),
        };
        let problem = |place: usize, decl: &NodeDecl, fault| {
            let place = Place::field(&["declares", "nodes", &place.to_string()]);
            Problem::new(
                Code::BadValue,
                place,
                format!("{:?} cannot be offered: {fault}", decl.id),
                "change it in the game, and export the catalogue again",
            )
        };
        self.nodes
            .iter()
            .enumerate()
            .filter_map(|(place, decl)| Some((place, problem(place, decl, fault_of(decl)?))))
            .collect()
    }
}

impl NodeDecl {
    /// What the builder would never have made.
    fn fault(&self) -> Option<String> {
        let is_word = |name: &str| {
            !name.is_empty() && name.chars().all(|character| character.is_alphanumeric() || character == '_')
        };
        let is_sound = |ty: &Type| match ty {
            Type::List(item) => item.is_item() || (**item == Type::Any && self.inferred.is_some()),
            Type::Any => self.inferred.is_some(),
            other => *other != Type::Flow,
        };
        let fits = |port: &Port| match (port.role, self.role) {
            (PortRole::FlowIn, NodeRole::Control) => port.ty == Type::Flow && port.name == FLOW_IN,
            (PortRole::FlowOut, NodeRole::Control | NodeRole::Entry) => {
                port.ty == Type::Flow && port.name != FLOW_IN
            }
            (PortRole::Context(Field::Arg(crate::eval::ARG_COUNT..)), _) => false,
            (PortRole::Context(_), NodeRole::Entry | NodeRole::Answer) => {
                is_sound(&port.ty) && !port.ty.is_list() && port.ty != Type::Any
            }
            (PortRole::Input | PortRole::Setting, _)
            | (PortRole::Output, NodeRole::Control | NodeRole::Value) => {
                is_sound(&port.ty) && port.name != FLOW_IN
            }
            _ => false,
        };
        let has_odd_default = |port: &&Port| match (&port.default, &port.ty) {
            (Some(value), Type::Int) => value.as_int().is_none(),
            (Some(value), Type::Float) => value.as_decimal().is_none(),
            (Some(value), Type::Text | Type::Name(_)) => value.as_text().is_none(),
            (Some(value), Type::Bool) => value.natural_type() != Type::Bool,
            _ => false,
        };
        let mut seen = BTreeSet::new();
        let odd = self.ports.iter().find(|port| {
            !(is_word(&port.name) && fits(port) && seen.insert((&port.name, port.role.is_output())))
        });
        match odd {
            _ if !is_word(&self.id) => Some("an id has letters, digits and underscores only".to_owned()),
            _ if self.ports.len() > limits::PORTS => {
                Some(format!("it has more than {} ports", limits::PORTS))
            }
            _ if self
                .inferred
                .as_ref()
                .is_some_and(|(_, ty)| !(ty.is_item() || matches!(ty, Type::Bool | Type::Text))) =>
            {
                Some("its inferred type is not a plain one".to_owned())
            }
            None if let Some(port) = self.ports.iter().find(has_odd_default) => {
                Some(format!("the default of its port {:?} is not of that port's type", port.name))
            }
            odd => odd.map(|port| {
                format!("its port {:?} stands twice, or does not suit this sort of node", port.name)
            }),
        }
    }
}
