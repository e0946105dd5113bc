//! Makes sure that the blows which Damage Together holds back do land.

use cardwave_runtime::{Code, Control, Place, Problem};

use crate::definition::Definition;
use crate::nodes::marks;
use crate::nodes::wiring::Wiring;

pub(super) fn check(definition: &Definition) -> Vec<Problem> {
    let holds_blows = |kind: &str| {
        crate::nodes::catalog().decl(kind).is_some_and(|it| it.meaning.is_marked(marks::HOLDS_BLOWS))
    };
    if !definition.graph().nodes.values().any(|node| holds_blows(&node.kind)) {
        return Vec::new();
    }
    let wiring = Wiring::new(definition.graph());
    let bodies = Vec::from_iter(wiring.marked(marks::HOLDS_BLOWS).filter_map(|id| wiring.next(id, "body")));
    let does = |control| {
        let wiring = &wiring;
        move |id: &&str| wiring.decl(id).is_some_and(|decl| decl.meaning.control == control)
    };
    let returns = wiring.downstream(bodies.iter().copied()).into_iter().filter(does(Control::Returns));
    let breaks = wiring.downstream_outside_loops(bodies).into_iter().filter(does(Control::Breaks));
    let problem = |id: &str| {
        Problem::new(
            Code::MisplacedNode,
            Place::Node { node: id.to_owned(), port: None },
            "this would leave the body of Damage Together before its blows have landed",
            "wire it after that node's `next`",
        )
    };
    returns.chain(breaks).map(problem).collect()
}
