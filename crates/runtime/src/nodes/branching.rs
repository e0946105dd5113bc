use std::collections::BTreeSet;

use super::WAIT_FOR_STEPS;
use crate::catalog::{Class, Control, NodeDecl, NodeKind, PortRole};
use crate::check::Shaper;
use crate::compile::{Build, Exit, Op};
use crate::graph::Literal;
use crate::problem::{Code, Place, Problem};
use crate::value::{AsWord, Text, Type, Word};
use crate::wave::Flow;
use crate::world::World;

pub(super) fn all<W: World>() -> Vec<NodeKind<W>> {
    vec![sequence(), branch(), switch(), gate()]
}

fn sequence<W: World>() -> NodeKind<W> {
    let help = "Starts each step in turn. A step that pauses is overtaken by the later ones, unless the Sequence waits.";
    NodeDecl::flow("sequence", "Sequence", help)
        .control(Control::Sequence { overtakes: true })
        .synonyms(&["then", "order", "several"])
        .setting("outputs", Type::Int, "How many steps there are: `step0`, `step1` and so on.")
        .default(2)
        .setting(
            WAIT_FOR_STEPS,
            Type::Bool,
            "Lets each step finish, pauses included, before the next starts.",
        )
        .compiled(|node| {
            let steps = node.exits().into_iter().filter(|&step| step != Exit::STOP).collect();
            let waits = node.setting(WAIT_FOR_STEPS);
            node.op(Op::Sequence { steps, waits });
        })
        .shaped(|shape| {
            let overtakes = shape.literal(WAIT_FOR_STEPS) != Some(&Literal::Bool(true));
            shape.meaning_mut().control = Control::Sequence { overtakes };
            for step in 0..shape.port_count("outputs") {
                shape.add_exit(
                    format!("step{step}"),
                    Some(format!("Step {step}")),
                    "Starts after the step above it.",
                );
            }
        })
}

fn branch<W: World>() -> NodeKind<W> {
    NodeDecl::flow("branch", "Branch", "Goes one way if a condition holds and the other way if not.")
        .synonyms(&["if", "else", "condition"])
        .input("condition", Type::Bool, "Which way to go.")
        .exit("true", "Runs if the condition holds.")
        .exit("false", "Runs if it does not.")
        .compiled(|node| fork(node, "condition", node.exit("true"), node.exit("false")))
}

fn gate<W: World>() -> NodeKind<W> {
    NodeDecl::flow("gate", "Gate", "Ends this path unless a condition holds.")
        .control(Control::MayStop)
        .synonyms(&["only if", "guard", "require"])
        .input("allow", Type::Bool, "Whether to go on.")
        .exit("out", "Runs if allowed.")
        .compiled(|node| fork(node, "allow", node.exit("out"), Exit::STOP))
}

fn fork<W: World>(node: &mut Build<'_, W>, port: &str, yes: Exit, no: Exit) {
    let condition = node.input(port);
    node.stepping_op(Op::Fork, move |wave| Ok(Flow::Go(if wave.get(&condition)? { yes } else { no })));
}

fn switch<W: World>() -> NodeKind<W> {
    NodeDecl::flow("switch", "Switch", "Takes the first case that equals a number, a text or a name.")
        .synonyms(&["match", "case", "route"])
        .inferred(Class::Case, Type::Int)
        .input("on", Type::Any, "The value to look for. Texts must match exactly, capitals included.")
        .setting("cases", Type::Any.list(), "The value of each output: `case1`, `case2` and so on.")
        .exit("default", "Runs if no case matches.")
        .exit_list("cases", "case", Some("on"))
        .compiled(|node| {
            let on = node.input::<Word>("on");
            let ty = node.type_of("on");
            let default = node.exit("default");
            let cases = node.literal("cases").map_or(&[][..], Literal::items).iter().zip(node.exits());
            let mut word_of = |case: &Literal| match ty {
                Type::Int => case_number(case),
                _ => Some(node.program.constants.word(&Literal::Text(case.plain()), ty)),
            };
            let cases: Vec<_> = cases.filter_map(|(case, exit)| Some((word_of(case)?, exit))).collect();
            // Equal texts can have different words, so only they need more than a comparison of words.
            if *ty != Type::Text {
                return node.step(move |wave| {
                    let value = wave.get(&on)?;
                    Ok(Flow::Go(cases.iter().find(|case| case.0 == value).map_or(default, |case| case.1)))
                });
            }
            node.step(move |wave| {
                let value = Text::from_word(wave.get(&on)?);
                let found = wave
                    .query(|eval| cases.iter().find(|case| eval.same_text(Text::from_word(case.0), value)))?;
                Ok(Flow::Go(found.map_or(default, |case| case.1)))
            });
        })
        .shaped(shape_switch)
}

fn case_number(case: &Literal) -> Option<i64> {
    case.as_int().or_else(|| case.as_text()?.trim().parse().ok())
}

fn shape_switch(shape: &mut Shaper<'_>) {
    let cases = shape.literal("cases").map_or(Vec::new(), |cases| cases.items().to_vec());
    // A lone value is one case, where `port_count` would take a number for a count.
    let count = if matches!(shape.literal("cases"), Some(Literal::List(_))) {
        shape.port_count("cases")
    } else {
        cases.len()
    };
    let cases = &cases[..count];
    for (index, case) in cases.iter().enumerate() {
        shape.add_listed_exit(
            index,
            Some(case.plain()).filter(|case| !case.is_empty()),
            "Runs if the value equals this case.",
        );
    }
    // Cases mean nothing until the kind of value is known.
    let waiting = shape.given_type("on").is_none() && !shape.is_wired("on");
    if waiting {
        let message = "this Switch has no value to look for, so it shows no cases or exits yet";
        shape.report(Code::SkippedCase, "on", message, "wire a number, a text or a name into `on`");
    } else {
        check_cases(shape, cases);
    }
    let cases = shape
        .shape
        .ports
        .iter_mut()
        .filter(|port| matches!(port.role, PortRole::FlowOut | PortRole::Setting));
    for port in cases {
        port.hidden = waiting;
    }
}

fn check_cases(shape: &mut Shaper<'_>, cases: &[Literal]) {
    if cases.is_empty() {
        let message = "this Switch has no cases, so it always leaves by `default`";
        shape.report(Code::SkippedCase, "cases", message, "add a case for each value that matters");
    }
    let on = shape.given_type("on");
    let mut seen = BTreeSet::new();
    for (number, case) in (1..).zip(cases) {
        let text = case.plain();
        // On a number, 3 and " 3" are one case.
        let as_number = case_number(case).filter(|_| on == Some(Type::Int));
        let is_repeated = !seen.insert(as_number.map_or_else(|| text.clone(), |whole| whole.to_string()));
        let (message, advice) = match &on {
            _ if text.is_empty() => (
                format!("case {number} is blank"),
                "fill it in or remove it; `default` takes what has no case",
            ),
            Some(Type::Int) if as_number.is_none() => {
                (format!("the case {case} is not a whole number, so it is skipped"), "write digits")
            }
            Some(Type::Name(kind)) if !shape.scope.knows(kind, &text) => {
                let known = shape.scope.candidates(kind, &text);
                shape.problems.push(Problem::unknown(Place::port(shape.id, "cases"), kind, &text, known));
                continue;
            }
            _ if is_repeated => {
                (format!("the case {case} stands twice, so case {number} is skipped"), "change or remove it")
            }
            _ => continue,
        };
        shape.report(Code::SkippedCase, "cases", message, advice);
    }
}
