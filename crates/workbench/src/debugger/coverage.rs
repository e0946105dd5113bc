use std::collections::BTreeSet;

use cardwave_battle::authoring::Definition;
use cardwave_battle::{Content, Event};

use cardwave_runtime::{Control, NodeId, NodeName, NodeRole, TraceKind};

use crate::scenario::Session;

/// The nodes that scenarios have reached.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    stepped: BTreeSet<NodeId>,
    in_play: BTreeSet<NodeId>,
}

impl Coverage {
    /// Call it after every step of a traced session.
    pub fn watch(&mut self, session: &Session) {
        let Some(inspector) = session.battle().map(|battle| battle.inspect()) else { return };
        self.stepped.extend(inspector.position().map(|at| at.0));
        self.in_play.extend(inspector.listeners().map(|listener| listener.0));
        self.stepped.extend(session.events.iter().filter_map(|event| match event {
            Event::Trace(trace) if matches!(trace.kind, TraceKind::Started(_)) => Some(trace.entry),
            _ => None,
        }));
    }

    /// The nodes that never ran. A modifier counts once it has been in play, and a value once its reader counts.
    pub fn unreached(&self, content: &Content, definitions: &[&Definition]) -> Vec<NodeName> {
        let name = |definition: &Definition, node: &str| NodeName {
            kind: definition.kind().to_string(),
            definition: definition.id().to_owned(),
            node: node.to_owned(),
        };
        let checker = cardwave_battle::authoring::Checker::new(
            &cardwave_battle::authoring::Project::new(""),
            definitions,
        );
        let mut open: Vec<(usize, &str)> = Vec::new();
        for (index, definition) in definitions.iter().enumerate() {
            for (id, node) in &definition.graph().nodes {
                let is_answer =
                    checker.catalog().decl(&node.kind).is_some_and(|decl| decl.role == NodeRole::Answer);
                let seen = if is_answer { &self.in_play } else { &self.stepped };
                open.extend(
                    content
                        .find_node(&name(definition, id))
                        .filter(|node| seen.contains(node))
                        .map(|_| (index, id.as_str())),
                );
            }
        }
        let pure = |id: &str| {
            definitions.iter().position(
                |it| matches!(it, Definition::Function(function) if function.pure && function.id == id),
            )
        };
        let mut reached = BTreeSet::new();
        while let Some((index, id)) = open.pop() {
            if !reached.insert((index, id)) {
                continue;
            }
            let graph = definitions[index].graph();
            let callee = |id: &str| {
                let node = graph.nodes.get(id)?;
                pure(checker.catalog().decl(&node.kind)?.meaning.callee_of(node)?)
            };
            let is_value = |id: &str| {
                let is_pure = matches!(definitions[index], Definition::Function(function) if function.pure);
                is_pure
                    || callee(id).is_some()
                    || checker
                        .catalog()
                        .decl(&graph.nodes[id].kind)
                        .is_some_and(|decl| decl.role == NodeRole::Value)
            };
            let read = graph
                .wires
                .iter()
                .filter(|wire| !wire.is_flow() && wire.to.node == id)
                .map(|wire| wire.from.node.as_str());
            open.extend(read.filter(|from| is_value(from)).map(|from| (index, from)));
            if let Some(callee) = callee(id) {
                let returns = definitions[callee].graph().nodes.iter().filter(|(_, node)| {
                    checker
                        .catalog()
                        .decl(&node.kind)
                        .is_some_and(|decl| decl.meaning.control == Control::Returns)
                });
                open.extend(returns.map(|(id, _)| (callee, id.as_str())));
            }
        }
        let all = definitions
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.graph().nodes.keys().map(move |id| (index, id.as_str())));
        all.filter(|node| !reached.contains(node)).map(|(index, id)| name(definitions[index], id)).collect()
    }
}
