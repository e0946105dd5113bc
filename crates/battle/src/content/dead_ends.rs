//! Triggers that cannot fire, and nodes that control cannot get past.

use cardwave_runtime::graph::{Literal, Node};
use cardwave_runtime::{Checked, Code, Control, Meaning, Place, Problem};

use crate::definition::Definition;
use crate::nodes::marks;
use crate::nodes::wiring::Wiring;

pub(super) fn check(definition: &Definition, checked: &Checked, wiring: &Wiring<'_>) -> Vec<Problem> {
    let at_the_end = wiring.after(|decl| decl.meaning.is_marked(marks::ON_BATTLE_END));
    let becomes_unit = wiring.marked(marks::SUMMONS).any(|summon| wiring.is_wired(summon, "stands_for"));
    let mut problems = Vec::new();
    for (index, (id, node)) in wiring.graph.nodes.iter().enumerate() {
        let Some(shape) = checked.shape(index) else { continue };
        let place = |port: Option<&str>| Place::Node { node: id.clone(), port: port.map(str::to_owned) };
        if at_the_end.contains(id.as_str()) {
            if shape.may_pause() {
                let message = format!(
                    "nothing can pause once the battle has ended, so where {} would, the path stops and no exit runs",
                    shape.title
                );
                let fix =
                    "take it out from under On Battle End, and let the game ask or wait after the battle";
                problems.push(Problem::new(Code::NeverRuns, place(None), message, fix));
            } else if shape.meaning.control == Control::Defers {
                let message = "no turn follows the end of the battle, so this body never runs";
                let fix = "wire what it does straight from On Battle End";
                problems.push(Problem::new(Code::NeverRuns, place(None), message, fix));
            }
        }
        if !matches!(definition, Definition::Card(_)) {
            continue;
        }
        if let Some((message, fix)) = inactive_when_it_moves(node, &shape.meaning) {
            problems.push(Problem::new(Code::NeverRuns, place(Some("active_in")), message, fix));
        }
        if becomes_unit && shape.meaning.is_marked(marks::ON_SUMMONED) && hears_of_itself(node) {
            let message = "in a card, `self` is the card's owner, so this does not fire for the unit that stands for the card";
            let fix = "move it to that unit's graph, or set `whose` to `ally`";
            problems.push(Problem::new(Code::NeverRuns, place(None), message, fix));
        }
    }
    problems
}

fn hears_of_itself(trigger: &Node) -> bool {
    trigger.set.get("whose").and_then(Literal::as_text).is_none_or(|whose| whose == "self")
}

/// A card hears of its own move once it has arrived, so it is the zone that it goes to that must be active.
fn inactive_when_it_moves(trigger: &Node, meaning: &Meaning) -> Option<(String, String)> {
    let setting = |port: &str| trigger.set.get(port).and_then(Literal::as_text);
    let zone = setting("zone").filter(|zone| !zone.is_empty())?;
    let active_in = trigger.set.get("active_in")?.items();
    if active_in.is_empty() || !hears_of_itself(trigger) {
        return None;
    }
    let is_that_zone = |active: &Literal| active.as_text() == Some(zone);
    if meaning.is_marked(marks::ON_DEPARTURE) && active_in.iter().all(is_that_zone) {
        Some((
            format!(
                "this is active only in {zone:?}, so it does not fire when the card leaves for another zone"
            ),
            "clear `active_in`, or list the zones that the card goes to".to_owned(),
        ))
    } else if meaning.is_marked(marks::ON_ARRIVAL) && !active_in.iter().any(is_that_zone) {
        Some((
            format!("this is not active in {zone:?}, so it does not fire when the card arrives there"),
            format!("clear `active_in`, or add {zone:?} to it"),
        ))
    } else {
        None
    }
}
