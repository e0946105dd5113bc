//! Compiles every kind of node on trial, to find the ports that one asks for and did not declare.

use std::collections::BTreeSet;

use super::inline::Compilation;
use super::{Program, graph};
use crate::catalog::{Catalog, NodeDecl, Port, UndeclaredPort};
use crate::check::{Lifetime, Schema, Scope, Source, check};
use crate::graph::{Graph, Literal, Node, Variable};
use crate::nodes::VARIABLE;
use crate::value::Type;
use crate::world::World;

/// The id of each trial graph, of its one node, and of the one variable that it can name.
const TRIAL: &str = "trial";

pub(crate) fn undeclared_ports<W: World>(
    catalog: &Catalog<W>,
    content: W::Content,
) -> BTreeSet<UndeclaredPort> {
    let mut schema = Schema::default();
    schema.add_variable(TRIAL, Lifetime::Entity, &Variable::Starting(Literal::Int(0)));
    let compilation = Compilation::new(catalog, &schema, &[]);
    let mut program = Program::empty(&schema, content);
    for node in catalog.decls().flat_map(trial_nodes) {
        let mut graph = Graph::default();
        graph.nodes.insert(TRIAL.to_owned(), node);
        let source = Source::new(TRIAL, TRIAL, &graph);
        // A lone node has problems, such as a missing wire, but the checker still settles its ports.
        let checked = check(catalog, &schema, &source);
        let scope = Scope { schema: &schema, source: &source, entity_kinds: W::ENTITY_KINDS };
        graph::compile(&compilation, &scope, &checked, &mut program);
        // A node may look its graph up in the game's tables, so each trial is the first graph.
        program.graphs.clear();
    }
    compilation.into_undeclared_ports()
}

/// The node as it comes, with each port set in turn to each value worth trying, and with all ports set.
fn trial_nodes(decl: &NodeDecl) -> Vec<Node> {
    let blank = Node::new(&decl.id);
    let mut nodes = vec![blank.clone()];
    let mut all_set = blank.clone();
    for port in decl.ports.iter().filter(|port| port.role.takes_value()) {
        for value in trial_values(port) {
            nodes.push(blank.clone().with(&port.name, value.clone()));
            all_set = all_set.with(&port.name, value);
        }
    }
    nodes.push(all_set);
    nodes
}

fn trial_values(port: &Port) -> Vec<Literal> {
    if !port.options.is_empty() {
        port.options.iter().map(|option| Literal::from(&**option)).collect()
    } else if port.ty == Type::Bool {
        vec![false.into(), true.into()]
    } else if port.ty == Type::name(VARIABLE) {
        vec![TRIAL.into()]
    } else {
        // An entity cannot be typed in, but its port then counts as given, and reads as none.
        vec![port.default.clone().unwrap_or(Literal::Int(0))]
    }
}
