//! The Pick Modes node.

use std::collections::BTreeMap;

use cardwave_runtime::{
    ChoiceRequest, Code, Control, Exit, Flow, Halt, List, Literal, Port, PortRole, Question, Shaper, Text,
    Type,
};

use super::costs::{cost, reach_cost};
use super::offers::prompt_or;
use super::wiring::Wiring;
use super::{Build, Node, marks};
use crate::definition::Ruling;
use crate::rules::abilities::modes::{MOST_MODES, ModeSet, ModesCode};
use crate::rules::abilities::{activation, legality};
use crate::rules::{Eval, Input, Wave};
use crate::state::Link;

pub(super) fn node() -> Node {
    let help = "Has the player pick an Ability's modes as they activate it. It stands first among the costs. Only modes that \
                can be paid for and aimed are offered.";
    cost("pick_modes", "Pick Modes", help)
        .marked(marks::PICKS_MODES)
        .synonyms(&["modal", "choose two", "kicker", "optional cost", "one or more"])
        .setting(
            "modes",
            Type::Text.list(),
            "The label of each output `mode1`, `mode2` and so on, which says whether that one is picked. Each has an input too, `allow1` and so on, which must hold for it to be offered.",
        )
        .for_players()
        .required()
        .input("count", Type::Int, "How many the player picks.")
        .default(1)
        .setting("up_to", Type::Bool, "Fewer will do, and so will none.")
        .setting(
            "at_least",
            Type::Int,
            "With `up_to`: it needs this many all the same, as in \"one or both\".",
        )
        .advanced()
        .input("prompt", Type::Text, "What the player is asked.")
        .for_players()
        .advanced()
        .output("how_many", Type::Int, "How many are picked.")
        .advanced()
        .compiled(compile)
        .shaped(shape)
}

fn port_of(mode: usize) -> String {
    format!("mode{}", mode + 1)
}

fn condition_of(mode: usize) -> String {
    format!("allow{}", mode + 1)
}

fn labels(modes: Option<&Literal>) -> Vec<String> {
    modes.map_or(&[][..], Literal::items).iter().map(Literal::plain).collect()
}

fn shape(shape: &mut Shaper<'_>) {
    let labels = labels(shape.literal("modes"));
    if labels.len() > MOST_MODES {
        let message = format!("an Ability has {MOST_MODES} modes at most");
        shape.report(Code::TooLarge, "modes", message, "share them among several Abilities");
    }
    let is_exact = shape.literal("up_to") != Some(&Literal::Bool(true));
    if is_exact && shape.set_value("at_least").is_some() {
        shape.report(
            Code::BadValue,
            "at_least",
            "this has no effect without `up_to`",
            "turn that on, or clear this",
        );
    } else {
        shape.hide_if(is_exact, "at_least");
    }
    for (mode, label) in labels.into_iter().take(MOST_MODES).enumerate() {
        let help = "Whether it is picked. The later costs, the targets and the operation can read this.";
        let mut port = Port::new(port_of(mode), PortRole::Output, Type::Bool, help);
        port.caption = Some(label.clone());
        shape.add(port);
        let help = "It is offered only if this holds, as when it needs a card to search for.";
        let mut port = Port::new(condition_of(mode), PortRole::Input, Type::Bool, help);
        port.caption = Some(format!("Allow {label}"));
        port.default = Some(true.into());
        port.advanced = true;
        shape.add(port);
    }
}

pub(super) fn code(node: &mut Build<'_>) -> ModesCode {
    let labels = labels(node.literal("modes"));
    ModesCode {
        flags: (0..labels.len()).map(|mode| node.result(&port_of(mode))).collect(),
        conditions: (0..labels.len()).map(|mode| node.input(&condition_of(mode))).collect(),
        labels,
        how_many: node.result("how_many"),
        most: node.input("count"),
        fewest: node.setting::<bool>("up_to").then(|| node.setting("at_least")),
    }
}

/// The nodes of an Ability's operation that only one mode sets to work, each with whether that mode is picked. They are
/// behind a Gate or Branch on it, or act on the targets of a More Targets that it turns on.
pub(super) fn modal_parts<'a>(
    node: &mut Build<'_>,
    wiring: &Wiring<'a>,
    ability: &str,
) -> BTreeMap<&'a str, Input<bool>> {
    let mut parts = BTreeMap::new();
    let Some(picker) = wiring.next(ability, "cost").filter(|id| wiring.is_marked(id, marks::PICKS_MODES))
    else {
        return parts;
    };
    let operation = wiring.next(ability, "operation");
    let all = wiring.downstream(operation);
    for mode in 0..labels(wiring.graph.nodes[picker].set.get("modes")).len() {
        let port = port_of(mode);
        let reads_mode =
            |id: &str| wiring.wires_into(id).any(|wire| wire.from.node == picker && wire.from.port == port);
        let has_its_targets = |id: &str| {
            wiring
                .wires_into(id)
                .any(|wire| wiring.is_marked(&wire.from.node, marks::AIMS) && reads_mode(&wire.from.node))
        };
        let without_mode = wiring.downstream_unless(operation, |wire| {
            let may_stop =
                wiring.decl(&wire.from.node).is_some_and(|decl| decl.meaning.control == Control::MayStop);
            let is_guarded = reads_mode(&wire.from.node)
                && (wire.from.port == "true" || (may_stop && wire.from.port == "out"));
            is_guarded || (wire.from.port == "body" && has_its_targets(&wire.from.node))
        });
        let Some(is_picked) = node.visit(picker, |picker| Input::of_result(picker.result(&port))) else {
            continue;
        };
        for &part in all.iter().filter(|part| !without_mode.contains(*part) || has_its_targets(part)) {
            parts.insert(part, is_picked.clone());
        }
    }
    parts
}

struct PickModes {
    modes: ModesCode,
    prompt: Input<Text>,
    question: Question,
    out: Exit,
}

fn compile(node: &mut Build<'_>) {
    let modes = code(node);
    let picking = PickModes {
        question: node.labelled_question("mode", modes.labels.clone()),
        modes,
        prompt: node.input("prompt"),
        out: node.exit("out"),
    };
    node.step(move |wave| picking.run(wave));
}

impl PickModes {
    /// Called on arrival, and with each answer. The player picks one at a time.
    fn run(&self, wave: &mut Wave<'_>) -> Result<Flow, Halt> {
        // A copy has the modes of its original.
        let Some((link, _)) = reach_cost(wave).filter(|(link, _)| !link.is_copy) else {
            return Ok(Flow::Go(self.out));
        };
        let mut picked = ModeSet::default();
        if wave.is_resumed() {
            let answer = wave.answer_to(self.question);
            if answer.is_empty() {
                return self.finish(wave, &link);
            }
            let mode = (wave.item::<i64>(answer, 0) as usize).min(MOST_MODES);
            picked = wave.query(|eval| self.modes.picked(eval))?.with(mode);
        }
        loop {
            self.store(wave, picked);
            let (options, can_stop) = wave.query(|eval| self.next_picks(eval, &link, picked))?;
            let has_room = picked.count() < wave.get(&self.modes.most)?.min(self.modes.flags.len() as i64);
            let is_asked_anyway = has_room && wave.content().follows(Ruling::AlwaysAsk);
            let has_choice = options.len() + usize::from(can_stop) > 1;
            let is_unasked = activation::unasked_target(wave, &link).is_some();
            if (has_choice || is_asked_anyway) && !is_unasked {
                let prompt = wave.get(&self.prompt)?;
                let usual = if picked.count() == 0 { "Choose a mode of" } else { "Choose another mode of" };
                let prompt = prompt_or(wave, prompt, link.host, usual)?;
                // So that the link shows those that are picked already.
                wave.park(link.ticket)?;
                return Ok(wave.ask(
                    self.question,
                    ChoiceRequest::new(options, prompt, link.player).can_skip(can_stop),
                ));
            }
            if options.is_empty() {
                return self.finish(wave, &link);
            }
            let place =
                if options.len() > 1 { wave.world_mut().dice.effects.below(options.len()) } else { 0 };
            picked = picked.with(wave.item::<i64>(options, place) as usize);
        }
    }

    /// The modes that may be added, and whether the picks will do as they are.
    fn next_picks(&self, eval: &mut Eval<'_>, link: &Link, picked: ModeSet) -> (List, bool) {
        let code = eval.content().ability(link.ability);
        let judge =
            &mut |eval: &mut Eval<'_>| legality::of_any_bill(eval, code, link.host, link.plays).is_ok();
        let all = eval.list_of(0..self.modes.flags.len() as i64);
        let options = eval.filter(all, |eval, mode: i64| {
            !picked.has(mode as usize) && self.modes.can_complete(eval, picked.with(mode as usize), judge)
        });
        (options, self.modes.allows(eval, picked, judge))
    }

    fn store(&self, wave: &mut Wave<'_>, picked: ModeSet) {
        for (mode, &flag) in self.modes.flags.iter().enumerate() {
            wave.set(flag, picked.has(mode).into());
        }
        wave.set(self.modes.how_many, picked.count());
    }

    fn finish(&self, wave: &mut Wave<'_>, link: &Link) -> Result<Flow, Halt> {
        wave.park(link.ticket)?;
        Ok(Flow::Go(self.out))
    }
}
