//! What a game's own nodes do in another world: they log their inputs, and give what the designer has set.
//!
//! Each output reads a battle variable called `node.port`, so saves and recordings need nothing more.
//! This crate serves `cardwave-battle`, and is no public API.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwave_runtime::graph::{Literal, Variable};
use cardwave_runtime::{
    AsWord, Build, Catalog, Declarations, Entity, Exit, Field, Flow, Input, Lifetime, NodeDecl, NodeKind,
    NodeRole, Port, PortRole, Schema, Text, Trigger, Type, VariableId, Word, World, tooling,
};

/// Stands for the port of a node that has several exits.
const EXIT: &str = "exit";

/// The stand-ins for one game's catalogue.
pub struct StandIns {
    /// The game's nodes that are fit for use.
    nodes: Vec<NodeDecl>,
    phases: Vec<String>,
    variables: BTreeMap<String, VariableId>,
}

impl StandIns {
    /// Adds the game's names, and a variable for each output, to a schema that has all its other variables.
    ///
    /// `is_taken` tells the world's own kinds of node, and `is_reserved` its own kinds of name.
    pub fn declare(
        declarations: &Declarations,
        schema: &mut Schema,
        is_taken: impl Fn(&str) -> bool,
        is_reserved: impl Fn(&str) -> bool,
    ) -> Arc<Self> {
        schema.entity_kinds.clone_from(&declarations.entity_kinds);
        for (kind, names) in declarations.names.iter().filter(|(kind, _)| !is_reserved(kind)) {
            for name in names {
                schema.names.add(kind, name);
            }
        }
        let problems = declarations.problems(is_taken);
        let is_fit = |place: &usize| problems.binary_search_by_key(place, |problem| problem.0).is_err();
        let nodes: Vec<_> = (0..declarations.nodes.len())
            .filter(is_fit)
            .map(|place| declarations.nodes[place].clone())
            .collect();
        let mut ids = BTreeMap::new();
        for (name, variable) in nodes.iter().flat_map(variables) {
            schema.add_variable(&name, Lifetime::Battle, &variable);
            if let Some((id, ..)) = schema.find_variable(&name) {
                ids.insert(name, id);
            }
        }
        Arc::new(Self { nodes, phases: declarations.phases.clone(), variables: ids })
    }

    /// The world's `own` nodes and the stand-ins. `trigger` listens for the one of the [`events`](Self::events) at a place.
    pub fn catalog<W: World>(
        self: &Arc<Self>,
        own: impl Iterator<Item = NodeKind<W>>,
        trigger: fn(usize) -> Trigger<W>,
    ) -> Catalog<W> {
        let stand_ins = self.nodes.iter().enumerate().map(|(place, decl)| {
            let all = Arc::clone(self);
            decl.clone()
                .compiled(move |node: &mut Build<'_, W>| all.compile(&all.nodes[place], node, trigger))
        });
        let mut catalog = Catalog::new(own.chain(stand_ins));
        tooling::offer_phases(&mut catalog, &self.phases);
        catalog
    }

    /// The game's entry nodes.
    pub fn events(&self) -> impl Iterator<Item = &NodeDecl> {
        self.nodes.iter().filter(|decl| decl.role == NodeRole::Entry)
    }

    /// The variable that holds what a port gives, if the designer can set that.
    pub fn variable(&self, decl: &NodeDecl, port: &str) -> Option<VariableId> {
        self.variables.get(&format!("{}.{port}", decl.id)).copied()
    }

    /// The run's source stands for any of the game's entities.
    fn output<W: World>(&self, decl: &NodeDecl, port: &str, ty: &Type) -> Input<W, Word> {
        match (self.variable(decl, port), ty) {
            (Some(variable), _) => {
                Input::<W, Word>::computed(move |eval| eval.variable(variable, Entity::NONE))
            }
            (None, Type::Entity(_)) => Input::context(Field::Source),
            (None, Type::List(item)) if matches!(**item, Type::Entity(_)) => {
                Input::<W, Entity>::context(Field::Source).listed().map(AsWord::to_word)
            }
            _ => Input::constant(0),
        }
    }

    fn compile<W: World>(&self, decl: &NodeDecl, node: &mut Build<'_, W>, trigger: fn(usize) -> Trigger<W>) {
        let outputs = decl.ports.iter().filter(|port| port.role == PortRole::Output);
        let outputs: Vec<_> =
            outputs.map(|port| (&*port.name, self.output::<W>(decl, &port.name, &port.ty))).collect();
        match decl.role {
            NodeRole::Value => {
                for (port, value) in outputs {
                    node.forward(port, value);
                }
            }
            NodeRole::Control => self.action(decl, node, outputs),
            NodeRole::Entry => {
                if let Some(place) = self.events().position(|event| event.id == decl.id) {
                    node.listen(trigger(place));
                }
            }
            _ => {}
        }
    }

    fn action<W: World>(
        &self,
        decl: &NodeDecl,
        node: &mut Build<'_, W>,
        outputs: Vec<(&str, Input<W, Word>)>,
    ) {
        let results: Vec<_> =
            outputs.into_iter().map(|(port, value)| (node.result::<Word>(port), value)).collect();
        let shown =
            |port: &&Port| port.role.takes_value() && (port.unwired.is_none() || node.is_given(&port.name));
        let ports: Vec<_> = decl.ports.iter().filter(shown).collect();
        let inputs: Vec<_> = ports
            .into_iter()
            .map(|port| {
                (port.name.to_string(), node.type_of(&port.name).clone(), node.input::<Word>(&port.name))
            })
            .collect();
        let ways: Vec<_> = exits(decl).map(|port| (port.name.to_string(), node.exit(&port.name))).collect();
        let id = decl.id.to_string();
        let way = (ways.len() > 1).then(|| self.output::<W>(decl, EXIT, &Type::Text));
        node.step(move |wave| {
            let words = inputs.iter().map(|(.., input)| wave.get(input)).collect::<Result<Vec<_>, _>>()?;
            wave.log(|eval| {
                let show = |word, ty| {
                    eval.value(word, ty).describe(&|entity| eval.world().label(eval.content(), entity))
                };
                inputs.iter().zip(words).fold(id.clone(), |line, ((port, ty, _), word)| {
                    format!("{line} {port}={}", show(word, ty))
                })
            });
            for (result, value) in &results {
                let value = wave.get(value)?;
                wave.set(*result, value);
            }
            let chosen = wave.query(|eval| {
                way.as_ref().map(|way| Text::from_word(eval.get(way))).map(|way| eval.string(way))
            })?;
            let exit = ways.iter().find(|way| Some(&way.0) == chosen.as_ref());
            if let (Some(chosen), None) = (chosen, exit) {
                wave.log(|_| format!("{id} has no exit {chosen:?}, and takes its first"));
            }
            Ok(Flow::Go(exit.or(ways.first()).map_or(Exit::STOP, |way| way.1)))
        });
    }
}

fn exits(decl: &NodeDecl) -> impl Iterator<Item = &Port> {
    decl.ports.iter().filter(|port| port.role == PortRole::FlowOut)
}

/// What the designer can set for one node.
fn variables(decl: &NodeDecl) -> Vec<(String, Variable)> {
    let outputs =
        decl.ports.iter().filter(|port| matches!(port.role, PortRole::Output | PortRole::Context(_)));
    let outputs = outputs.filter_map(|port| match &port.ty {
        Type::Name(_) => Some((&*port.name, Variable::Empty(port.ty.clone()))),
        Type::Text if port.role != PortRole::Output => None,
        ty => Some((&*port.name, Variable::Starting(Literal::default_for(ty).filter(|_| !ty.is_list())?))),
    });
    let exit = exits(decl)
        .next()
        .filter(|_| exits(decl).count() > 1)
        .map(|first| (EXIT, Variable::Starting(Literal::from(&*first.name))));
    outputs.chain(exit).map(|(port, variable)| (format!("{}.{port}", decl.id), variable)).collect()
}
