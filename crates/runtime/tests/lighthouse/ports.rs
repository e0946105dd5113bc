//! Ports that follow a node's settings and wires.

use cardwave_runtime::*;

use crate::world::{checked, graph};

/// The visible ports of the first node, but for `in`.
fn ports(text: &str) -> Vec<Port> {
    let all = checked(&graph(text)).shape(0).expect("a known node").ports.clone();
    all.into_iter().filter(|port| !port.hidden && port.role != PortRole::FlowIn).collect()
}

fn names(text: &str, role: PortRole) -> String {
    ports(text).iter().filter(|port| port.role == role).map(|port| &*port.name).collect::<Vec<_>>().join(" ")
}

fn type_of(text: &str, name: &str) -> Type {
    ports(text).into_iter().find(|port| port.name == name).expect("a port").ty
}

#[test]
fn a_sequence_has_as_many_steps_as_its_outputs() {
    for (set, steps) in [
        ("{}", "step0 step1"),
        (r#"{"outputs": 3}"#, "step0 step1 step2"),
        (r#"{"outputs": 0}"#, ""),
        (r#"{"outputs": -2}"#, ""),
    ] {
        assert_eq!(names(&format!("n = sequence {set}"), PortRole::FlowOut), steps);
    }
}

#[test]
fn a_switch_shows_its_cases_once_it_knows_its_kind() {
    let switch = r#"n = switch {"cases": ["1", "2"]}; number = loop; words = join_text"#;
    assert_eq!((names(switch, PortRole::FlowOut), type_of(switch, "on")), (String::new(), Type::Int));
    for (wire, ty) in [("number.index", Type::Int), ("words.result", Type::Text)] {
        let wired = format!("{switch}; {wire} > n.on");
        assert_eq!((&*names(&wired, PortRole::FlowOut), type_of(&wired, "on")), ("case1 case2 default", ty));
    }
}

#[test]
fn a_wait_shows_the_input_of_its_mode() {
    assert_eq!(names("n = wait", PortRole::Input), "seconds");
    assert_eq!(names(r#"n = wait {"mode": "animation"}"#, PortRole::Input), "animation_id");
}

#[test]
fn foreach_and_choice_follow_the_list_that_is_wired_in() {
    assert_eq!(type_of("n = foreach", "element"), Type::entity("lamp"));
    assert_eq!(type_of("n = foreach; r = range; r.list > n.collection", "element"), Type::Int);
    assert_eq!(type_of("n = choice; r = range; r.list > n.options", "chosen"), Type::Int.list());
}

#[test]
fn a_step_that_can_be_overtaken_gets_a_warning_with_a_fix() {
    let text = |step: &str| {
        format!("seq = sequence; press = on_press; press > seq; wait = wait; a = log; seq.{step} > wait")
    };
    let mut overtaken = graph(&format!("{}; seq.step1 > a", text("step0")));
    let found = checked(&overtaken).problems().to_vec();
    assert_eq!(found.iter().map(|problem| problem.code).collect::<Vec<_>>(), [Code::SequenceOvertakes]);

    let fix = found[0].fix.clone().unwrap();
    overtaken.nodes[0].set.insert(fix.port, fix.value);
    assert_eq!(checked(&overtaken).problems(), []);
    assert_eq!(checked(&graph(&format!("{}; seq.step0 > a", text("step1")))).problems(), []);
}
