//! Makes sure that whether an ability may be activated can be told without doing anything.

use cardwave_runtime::{Checked, Code, NodeRole, Place, Problem, Type};

use crate::definition::{Cost, Definition, Target};
use crate::nodes::marks;
use crate::nodes::wiring::Wiring;
use crate::rules::abilities::code::MOST_COSTS;

/// The inputs that judge a node's own picks.
const SET_TESTS: [&str; 2] = ["test", "enough"];

struct Pass<'a> {
    wiring: Wiring<'a>,
    checked: &'a Checked,
    problems: Vec<Problem>,
}

pub(crate) fn check(definition: &Definition, checked: &Checked) -> Vec<Problem> {
    let graph = definition.graph();
    let wiring = Wiring::new(graph);
    if [marks::ABILITY, marks::ON_ACTIVATE, marks::COST]
        .iter()
        .all(|mark| wiring.marked(mark).next().is_none())
    {
        return Vec::new();
    }
    let mut pass = Pass { wiring, checked, problems: Vec::new() };
    let opens_an_ability = |pass: &Pass<'_>, id: &str| {
        pass.wiring.next(id, "out").is_some_and(|next| pass.wiring.is_marked(next, marks::ABILITY))
    };
    let is_chained = pass.wiring.marked(marks::ON_PLAY).any(|id| opens_an_ability(&pass, id));
    for id in graph.nodes.keys() {
        let Some(meaning) = pass.wiring.decl(id).map(|decl| &decl.meaning) else { continue };
        if meaning.is_marked(marks::ABILITY) {
            pass.ability(id);
        } else if meaning.is_marked(marks::COST) {
            pass.cost(id);
        } else if meaning.is_marked(marks::ON_ACTIVATE) && !opens_an_ability(&pass, id) {
            pass.report(
                Code::BadWire,
                id,
                "On Activate must lead straight to an Ability node",
                "add an Ability, and wire what follows from its `operation`",
            );
        } else if meaning.is_marked(marks::ON_PLAY) && is_chained && !opens_an_ability(&pass, id) {
            pass.report(
                Code::BadWire,
                id,
                "this card is played through an Ability, so this On Play would never run",
                "move what it does into the Ability's operation",
            );
        }
    }
    for id in pass.wiring.marked(marks::ABILITY).collect::<Vec<_>>() {
        let plays = graph.nodes[id].set.get("plays_card").is_some_and(|plays| plays.plain() != "no");
        if plays && !matches!(definition, Definition::Card(_)) {
            let fix = "set `plays_card` to `no`, and use Play Card in the operation";
            pass.report(Code::BadValue, id, "only a card's own Ability can play it", fix);
        }
        if matches!(definition, Definition::Card(card) if card.cost == Cost::X) {
            pass.energy_beside_x(id);
        }
    }
    if is_chained
        && matches!(definition, Definition::Card(card) if card.target != Target::None || card.upgraded_target.is_some_and(|it| it != Target::None))
    {
        let message = "this card is played through an Ability, which picks its own targets";
        let fix = "set the card's target to None, and wire the Ability's candidates";
        pass.problems.push(Problem::new(Code::BadValue, Place::field(&["target"]), message, fix));
    }
    pass.problems
}

impl<'a> Pass<'a> {
    fn report(&mut self, code: Code, node: &str, message: impl Into<String>, fix: &str) {
        self.problems.push(Problem::new(
            code,
            Place::Node { node: node.to_owned(), port: None },
            message,
            fix,
        ));
    }

    fn shape(&self, node: &str) -> Option<&cardwave_runtime::NodeShape> {
        self.checked.shape(self.wiring.graph.nodes.get_index_of(node)?)
    }

    fn is_on(&self, node: &str, setting: &str) -> bool {
        self.wiring.graph.nodes[node].set.get(setting) == Some(&true.into())
    }

    fn ability(&mut self, id: &str) {
        if self
            .wiring
            .wires_into(id)
            .filter(|wire| wire.is_flow() && self.wiring.is_marked(&wire.from.node, marks::ON_ACTIVATE))
            .count()
            > 1
        {
            self.report(
                Code::TooManyWires,
                id,
                "an Ability takes one On Activate",
                "keep one, and list all the zones in its `from`",
            );
        }
        let set =
            |node: &str, port: &str| self.wiring.graph.nodes.get(node)?.set.get(port).map(|it| it.plain());
        let is_queued = |from: &str| set(from, "timing").is_some_and(|timing| timing == "queued");
        if set(id, "only_if_last").is_some_and(|is_on| is_on == "true")
            && self.wiring.leading_to(id).into_iter().any(is_queued)
        {
            let message = "a queued trigger runs too late to tell whether its event was the last";
            self.report(Code::BadValue, id, message, "set the trigger's `timing` to `immediate`");
        }
        let follows_before =
            self.wiring.leading_to(id).iter().any(|it| self.wiring.is_marked(it, marks::REPLACES));
        if follows_before && !self.wiring.is_replacement(id) && self.is_on(id, "at_once") {
            let message = "this replaces an action, so only Before nodes can lead to it";
            self.report(Code::BadWire, id, message, "give the other trigger an Ability of its own");
        }
        let costs: Vec<_> = self.wiring.costs(id).take(MOST_COSTS + 1).collect();
        let discounts = |cost: &&&str| self.is_on(cost, "discounts");
        let rests_for_price = |cost: &&str| {
            self.wiring.is_marked(cost, marks::PAYS_BY_TAGGING) && self.is_on(cost, "card_cost")
        };
        let unheeded = costs.iter().find(discounts).filter(|_| costs.iter().any(rests_for_price)).copied();
        let second = costs.iter().filter(discounts).nth(1).copied();
        if let Some(cost) = unheeded {
            let message = "this takes nothing off a cost that Cost: Set Tag pays";
            self.report(Code::BadValue, cost, message, "pay the card's cost in energy, or with Cost: Pay");
        }
        if let Some(second) = second {
            self.report(
                Code::BadValue,
                second,
                "an Ability has one cost that `discounts` at most",
                "turn it off here",
            );
        }
        if let Some((node, shape)) = costs
            .iter()
            .find(|node| !self.wiring.is_marked(node, marks::COST))
            .and_then(|node| Some((node, self.shape(node)?)))
        {
            let message = format!(
                "{} cannot be part of a cost: whether a cost can be paid is worked out in advance, with nothing changed and nothing rolled, and only cost nodes can say that",
                shape.title
            );
            self.report(
                Code::Unforeseeable,
                node,
                message,
                "use a Cost node, or move this into the operation",
            );
        } else if costs.len() > MOST_COSTS {
            self.report(
                Code::TooLarge,
                id,
                format!("this cost goes round in a circle, or has more than {MOST_COSTS} parts"),
                "end its line of cost nodes sooner",
            );
        }
        if self
            .shape(id)
            .and_then(|shape| shape.port("candidates"))
            .is_some_and(|port| !matches!(port.ty.item(), Type::Entity(_)))
        {
            self.report(
                Code::WrongType,
                id,
                "an Ability targets units, cards or statuses",
                "pick numbers and names with a Choice in the operation",
            );
        }
        if let Some(late) = costs.iter().skip(1).find(|cost| self.wiring.is_marked(cost, marks::PICKS_MODES))
        {
            let message = "modes are picked before anything else, and only once";
            self.report(Code::MisplacedNode, late, message, "wire it straight from the Ability's `cost`");
        }
        for port in ["condition", "requires", "more_uses"] {
            self.foreseeable(id, port, &[]);
        }
        let modes = self.modes_before(id);
        // Every way to pay one cost can be tried in advance, so the targets may depend on one.
        let paid = self.wiring.costs_read_by_targets(id).first().map(|(_, cost)| *cost);
        for port in ["candidates", "count"] {
            self.foreseeable(id, port, &[paid, modes]);
        }
        for port in SET_TESTS {
            self.foreseeable(id, port, &[Some(id), modes]);
        }
    }

    fn cost(&mut self, id: &str) {
        for wire in self.wiring.wires_into(id).collect::<Vec<_>>() {
            let is_after = |mark| self.wiring.is_marked(&wire.from.node, mark);
            let is_in_line = is_after(marks::COST) || (is_after(marks::ABILITY) && wire.from.port == "cost");
            if !wire.is_flow() {
                let own = SET_TESTS.contains(&&*wire.to.port).then_some(id);
                self.foreseeable(id, &wire.to.port, &[own, self.modes_before(id)]);
            } else if !is_in_line {
                self.report(
                    Code::MisplacedNode,
                    id,
                    "a cost node follows an Ability's `cost`, or another cost node",
                    "wire it from there, or use an action here",
                );
            }
        }
    }

    /// X is fixed before the modes are picked, so they cannot change how much energy is left for it.
    fn energy_beside_x(&mut self, ability: &str) {
        let Some(modes) = self.modes_before(ability) else { return };
        let wiring = &self.wiring;
        let goes_by_modes = |cost: &&str| {
            let stat = wiring.graph.nodes[*cost].set.get("stat");
            let reads_modes = |port| wiring.upstream(cost, port, |_| false).contains(modes);
            wiring.is_marked(cost, marks::SPENDS_STAT)
                && stat.is_none_or(|stat| stat.plain() == "energy")
                && (reads_modes("when") || reads_modes("amount"))
        };
        let modal_cost = wiring.costs(ability).take(MOST_COSTS).find(goes_by_modes);
        if let Some(cost) = modal_cost {
            let message = "this card's X is fixed before its modes are picked, so they cannot cost energy";
            self.report(
                Code::BadValue,
                cost,
                message,
                "give the card a plain cost, and pay X by a Cost: Pay with `up_to`",
            );
        }
    }

    /// The Pick Modes of an Ability, or the one that comes before a cost.
    fn modes_before(&self, id: &str) -> Option<&'a str> {
        let picks_modes = |node: &&str| self.wiring.is_marked(node, marks::PICKS_MODES);
        if self.wiring.is_marked(id, marks::ABILITY) {
            return self.wiring.next(id, "cost").filter(picks_modes);
        }
        self.wiring.leading_to(id).into_iter().find(picks_modes)
    }

    /// An input that is read before any run has begun. It may read the picks of the nodes that are `tried`.
    fn foreseeable(&mut self, id: &str, port: &str, tried: &[Option<&str>]) {
        let graph = self.wiring.graph;
        let role = |node: &str| self.shape(node).map(|shape| shape.role);
        let is_run_variable = |node: &str| {
            let name = self.shape(node).and_then(|shape| shape.meaning.variable_of(&graph.nodes[node]));
            name.is_some_and(|name| graph.variables.contains_key(name))
        };
        let sources = self.wiring.upstream(id, port, |node| role(node) != Some(NodeRole::Value));
        if let Some(late) = sources
            .into_iter()
            .filter(|node| !tried.contains(&Some(node)))
            .find(|node| role(node) == Some(NodeRole::Control) || is_run_variable(node))
        {
            let message = format!(
                "this is checked in advance, with nothing changed and nothing rolled, but it reads {late:?}, which has no value until the ability runs"
            );
            let place = Place::Node { node: id.to_owned(), port: Some(port.to_owned()) };
            let fix = if self.wiring.is_marked(late, marks::PICKS_MODES) {
                "wire what a mode needs to its own input of Pick Modes, such as `allow1`"
            } else {
                "work it out from value nodes alone"
            };
            self.problems.push(Problem::new(Code::Unforeseeable, place, message, fix));
        }
    }
}
