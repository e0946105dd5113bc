//! What a game's own nodes do in the sandbox: they log their inputs, and give what the designer has set.
//!
//! Each output reads a battle variable called `node.port`, so saves and recordings need nothing more.

use std::sync::LazyLock;

use cardwave_runtime::graph::{Literal, Variable};
use cardwave_runtime::{
    AsWord, Catalog, Declarations, Entity, Field, Flow, Lifetime, NodeDecl, NodeRole, Port, PortRole, Reach,
    Schema, Text, Trigger, Type, Word, World,
};

use super::Build;
use crate::definition::{Definition, DefinitionKind};
use crate::rules::Input;
use crate::state::BattleState;
use crate::state::signal::Signal;
use crate::tables::names;

/// Stands for the port of a node that has several exits.
const EXIT: &str = "exit";

fn declarations<'a>(all: &[&'a Definition]) -> Option<&'a Declarations> {
    all.iter().find_map(|definition| {
        if let Definition::Catalogue(catalogue) = definition { Some(&catalogue.declares) } else { None }
    })
}

/// The game's nodes that are fit for use.
pub(crate) fn declared<'a>(all: &[&'a Definition]) -> impl Iterator<Item = &'a NodeDecl> + use<'a> {
    declarations(all).into_iter().flat_map(|declarations| {
        let faults = declarations.problems(|id| super::catalog().decl(id).is_some());
        declarations
            .nodes
            .iter()
            .enumerate()
            .filter(move |(place, _)| faults.binary_search_by_key(place, |fault| fault.0).is_err())
            .map(|it| it.1)
    })
}

pub(crate) fn catalog(all: &[&Definition]) -> Option<Catalog<BattleState>> {
    let phases = &declarations(all)?.phases;
    let mut catalog = Catalog::new(super::own().chain(declared(all).map(|decl| {
        let own = decl.clone();
        decl.clone().compiled(move |node| compile(&own, node))
    })));
    cardwave_runtime::tooling::offer_phases(&mut catalog, phases);
    Some(catalog)
}

pub(crate) fn is_sandbox_only(kind: &str) -> bool {
    static SHARED: LazyLock<Catalog<BattleState>> = LazyLock::new(|| Catalog::new([]));
    super::catalog().decl(kind).is_some() && SHARED.decl(kind).is_none()
}

/// Whether a kind of name indexes one of the battle's own tables.
pub(crate) fn is_reserved(kind: &str) -> bool {
    kind == cardwave_runtime::VARIABLE
        || kind == names::ZONE
        || DefinitionKind::ALL.iter().any(|own| own.as_str() == kind)
}

pub(crate) fn is_output(catalog: &Catalog<BattleState>, variable: &str) -> bool {
    variable
        .split_once('.')
        .is_some_and(|(kind, _)| catalog.decl(kind).is_some() && super::catalog().decl(kind).is_none())
}

pub(crate) fn declare(all: &[&Definition], schema: &mut Schema) {
    let Some(declarations) = declarations(all) else { return };
    schema.entity_kinds.clone_from(&declarations.entity_kinds);
    for (kind, names) in declarations.names.iter().filter(|(kind, _)| !is_reserved(kind)) {
        for name in names {
            _ = schema.names.add(kind, name);
        }
    }
    for (name, variable) in declared(all).flat_map(variables) {
        schema.add_variable(&name, Lifetime::Battle, &variable);
    }
}

fn exits(decl: &NodeDecl) -> impl Iterator<Item = &Port> {
    decl.ports.iter().filter(|port| port.role == PortRole::FlowOut)
}

/// What the designer can set for one node.
pub(crate) fn variables(decl: &NodeDecl) -> Vec<(String, Variable)> {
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

/// The run's source stands for any of the game's entities.
fn output(decl: &NodeDecl, node: &Build<'_>, port: &str, ty: &Type) -> Input<Word> {
    match (node.content().game_values.get(&format!("{}.{port}", decl.id)), ty) {
        (Some(&variable), _) => Input::computed(move |eval| eval.variable(variable, Entity::NONE)),
        (None, Type::Entity(_)) => Input::context(Field::Source),
        (None, Type::List(item)) if matches!(**item, Type::Entity(_)) => {
            Input::<Entity>::context(Field::Source).listed().map(AsWord::to_word)
        }
        _ => Input::constant(0),
    }
}

fn compile(decl: &NodeDecl, node: &mut Build<'_>) {
    let outputs = decl.ports.iter().filter(|port| port.role == PortRole::Output);
    let outputs: Vec<_> =
        outputs.map(|port| (&*port.name, output(decl, node, &port.name, &port.ty))).collect();
    match decl.role {
        NodeRole::Value => {
            for (port, value) in outputs {
                node.forward(port, value);
            }
        }
        NodeRole::Control => action(decl, node, outputs),
        NodeRole::Entry => {
            let own = node.content().game_events.iter().position(|event| event.id == decl.id);
            let mut trigger = Trigger::new(Signal::OfGame.channel(), Reach::Everyone);
            trigger.when = Input::computed(move |eval| {
                let (event, holder) = eval.world().turn.raising;
                Some(event as usize) == own
                    && (holder.is_none() || holder == eval.world().anchor(eval.field(Field::Host)))
            });
            node.listen(trigger);
        }
        _ => {}
    }
}

fn action(decl: &NodeDecl, node: &mut Build<'_>, outputs: Vec<(&str, Input<Word>)>) {
    let results: Vec<_> =
        outputs.into_iter().map(|(port, value)| (node.result::<Word>(port), value)).collect();
    let shown =
        |port: &&Port| port.role.takes_value() && (port.unwired.is_none() || node.is_given(&port.name));
    let ports: Vec<_> = decl.ports.iter().filter(shown).collect();
    let inputs: Vec<_> = ports
        .into_iter()
        .map(|port| (port.name.to_string(), node.type_of(&port.name).clone(), node.input::<Word>(&port.name)))
        .collect();
    let ways: Vec<_> = exits(decl).map(|port| (port.name.to_string(), node.exit(&port.name))).collect();
    let id = decl.id.to_string();
    let way = (ways.len() > 1).then(|| output(decl, node, EXIT, &Type::Text));
    node.step(move |wave| {
        let words = inputs.iter().map(|(.., input)| wave.get(input)).collect::<Result<Vec<_>, _>>()?;
        wave.log(|eval| {
            let show = |word, ty| {
                eval.value(word, ty).describe(&|entity| eval.world().label(eval.content(), entity))
            };
            inputs
                .iter()
                .zip(words)
                .fold(id.clone(), |line, ((port, ty, _), word)| format!("{line} {port}={}", show(word, ty)))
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
        Ok(Flow::Go(exit.or(ways.first()).map_or(cardwave_runtime::Exit::STOP, |way| way.1)))
    });
}
