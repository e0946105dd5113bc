//! The search bot does not know which of several nodes that look alike a secret has led to.

use cardwave_battle::{Content, Move};
use cardwave_workbench::lab::best_move;

use crate::bots::{BUDGET, after};
use crate::fairness::assert_guesses_blindly;

const ASK: &str = r#"(kind: "choose_mode", set: {"modes": ["One", "Two"]})"#;
const ENDS: &str = r#""win": (kind: "end_battle"), "lose": (kind: "end_battle", set: {"outcome": "loss"}),"#;

/// Two questions, which want different answers.
const TWINS: &str = r#"("first.mode1", "win.in"), ("first.mode2", "lose.in"), ("second.mode1", "lose.in"), ("second.mode2", "win.in")"#;

/// It tosses a coin when it is played.
fn tossing_card(nodes: &str, wires: &str) -> String {
    format!(
        r#"Card(format: 1, id: "guess", tags: ["exhaust"], own_variables: {{"heads": false, "said_one": false}}, graph: (
            nodes: {{"play": (kind: "on_play"), "toss": (kind: "chance"), {ENDS} {nodes}}}, wires: [("play.out", "toss.in"), {wires}]))"#
    )
}

fn function(id: &str, fields: &str, nodes: &str, wires: &str) -> String {
    format!(
        r#"Function(format: 1, id: "{id}", {fields} graph: (
            nodes: {{"start": (kind: "function_start"), "ask": {ASK}, {nodes}}}, wires: [("start.out", "ask.in"), {wires}]))"#
    )
}

fn content(definitions: &[String]) -> Content {
    Content::from_bundle(&crate::bundle_of(definitions)).unwrap_or_else(|error| panic!("{error}"))
}

fn says_one() -> String {
    function(
        "says_one",
        r#"outputs: {"yes": false},"#,
        r#""yes": (kind: "return", set: {"yes": true}), "no": (kind: "return")"#,
        r#"("ask.mode1", "yes.in"), ("ask.mode2", "no.in")"#,
    )
}

const TWO_CALLS: &str = r#""first": (kind: "call", set: {"function": "says_one"}), "second": (kind: "call", set: {"function": "says_one"}),
    "if1": (kind: "branch"), "if2": (kind: "branch")"#;
const TWO_VERDICTS: &str = r#"("first.out", "if1.in"), ("first.yes", "if1.condition"), ("if1.false", "lose.in"),
    ("second.out", "if2.in"), ("second.yes", "if2.condition"), ("if2.true", "lose.in"), ("if2.false", "win.in")"#;

#[test]
fn one_of_two_functions() {
    let card = tossing_card(
        r#""first": (kind: "call", set: {"function": "wants_one"}), "second": (kind: "call", set: {"function": "wants_two"})"#,
        r#"("toss.yes", "first.in"), ("toss.no", "second.in")"#,
    );
    let wants_one = function("wants_one", "", ENDS, r#"("ask.mode1", "win.in"), ("ask.mode2", "lose.in")"#);
    let wants_two = function("wants_two", "", ENDS, r#"("ask.mode2", "win.in"), ("ask.mode1", "lose.in")"#);
    assert_guesses_blindly(&content(&[card, wants_one, wants_two]), "guess");
}

#[test]
fn one_of_two_calls() {
    let wires = format!(
        r#"{TWO_VERDICTS}, ("toss.yes", "first.in"), ("toss.no", "second.in"), ("if1.true", "win.in")"#
    );
    assert_guesses_blindly(&content(&[tossing_card(TWO_CALLS, &wires), says_one()]), "guess");
}

#[test]
fn calls_in_a_row_are_told_apart() {
    let wires = format!(
        r#"{TWO_VERDICTS}, ("toss.yes", "first.in"), ("toss.no", "first.in"), ("if1.true", "second.in")"#
    );
    let content = content(&[tossing_card(TWO_CALLS, &wires), says_one()]);
    let answer = |lead_in: &str| {
        best_move(&after(&content, &format!("battle dummy deck=guess\nplay guess\n{lead_in}")), BUDGET)
    };
    assert_eq!(
        [answer(""), answer("choose One")],
        [Some(Move::Choose(vec![0])), Some(Move::Choose(vec![1]))]
    );
}

#[test]
fn one_of_two_steps() {
    let step = r#"(kind: "step", set: {"optional": true})"#;
    let card = tossing_card(
        &format!(r#""first": {step}, "second": {step}"#),
        r#"("toss.yes", "first.in"), ("toss.no", "second.in"),
            ("first.effect", "win.in"), ("first.next", "lose.in"), ("second.effect", "lose.in"), ("second.next", "win.in")"#,
    );
    assert_guesses_blindly(&content(&[card]), "guess");
}

/// The card keeps its coin and emits an event, which one of the triggers `heads` and `tails` hears. It goes on at `tell`.
fn with_two_triggers(timing: &str, nodes: &str, wires: &str) -> String {
    let trigger = format!(r#"(kind: "on_event", set: {{"event": "tossed", "timing": "{timing}"}})"#);
    tossing_card(
        &format!(
            r#""keep": (kind: "set_var", set: {{"name": "heads", "value": true}}), "coin": (kind: "get_var", set: {{"name": "heads"}}),
            "other": (kind: "not"), "tell": (kind: "emit_event", set: {{"event": "tossed"}}), "heads": {trigger}, "tails": {trigger}, {nodes}"#
        ),
        &format!(
            r#"("toss.yes", "keep.in"), ("keep.out", "tell.in"), ("toss.no", "tell.in"),
            ("coin.value", "heads.when"), ("coin.value", "other.value"), ("other.result", "tails.when"), {wires}"#
        ),
    )
}

#[test]
fn one_of_two_triggers() {
    let card = with_two_triggers(
        "immediate",
        &format!(r#""first": {ASK}, "second": {ASK}"#),
        &format!(r#"("heads.out", "first.in"), ("tails.out", "second.in"), {TWINS}"#),
    );
    assert_guesses_blindly(&content(&[card]), "guess");
}

/// `ask` keeps an answer. Later, `if1` wins if that was One, and `if2` if it was Two.
fn judged_later() -> (String, &'static str) {
    let nodes = format!(
        r#""ask": {ASK}, "note": (kind: "set_var", set: {{"name": "said_one", "value": true}}), "said": (kind: "get_var", set: {{"name": "said_one"}}),
        "if1": (kind: "branch"), "if2": (kind: "branch"),"#
    );
    let wires = r#"("ask.mode1", "note.in"), ("said.value", "if1.condition"), ("said.value", "if2.condition"),
        ("if1.true", "win.in"), ("if1.false", "lose.in"), ("if2.true", "lose.in"), ("if2.false", "win.in")"#;
    (nodes, wires)
}

#[test]
fn one_of_two_queued_triggers() {
    let (nodes, wires) = judged_later();
    let wires =
        format!(r#"{wires}, ("tell.out", "ask.in"), ("heads.out", "if1.in"), ("tails.out", "if2.in")"#);
    assert_guesses_blindly(&content(&[with_two_triggers("queued", &nodes, &wires)]), "guess");
}

#[test]
fn one_of_two_waiting_abilities() {
    let (nodes, wires) = judged_later();
    let nodes = format!(r#"{nodes} "first": (kind: "ability"), "second": (kind: "ability")"#);
    let wires = format!(
        r#"{wires}, ("tell.out", "ask.in"), ("heads.out", "first.in"), ("tails.out", "second.in"),
        ("first.operation", "if1.in"), ("second.operation", "if2.in")"#
    );
    assert_guesses_blindly(&content(&[with_two_triggers("immediate", &nodes, &wires)]), "guess");
}

#[test]
fn one_of_two_delayed_triggers() {
    let (nodes, wires) = judged_later();
    let delay = r#"(kind: "delayed_trigger", set: {"fire_at": "player_turn_end"})"#;
    let card = tossing_card(
        &format!(r#"{nodes} "first": {delay}, "second": {delay}, "end": (kind: "end_turn")"#),
        &format!(
            r#"{wires}, ("toss.yes", "first.in"), ("toss.no", "second.in"), ("first.body", "if1.in"), ("second.body", "if2.in"),
            ("first.done", "ask.in"), ("second.done", "ask.in"), ("note.out", "end.in"), ("ask.mode2", "end.in")"#
        ),
    );
    assert_guesses_blindly(&content(&[card]), "guess");
}

/// The coin decides nothing in these.
#[test]
fn it_keeps_a_place_that_no_secret_decided() {
    let step = r#"(kind: "step", set: {"optional": true})"#;
    let after_own_answer = tossing_card(
        &format!(r#""own": {ASK}, "first": {ASK}, "second": {ASK}"#),
        &format!(
            r#"("toss.yes", "own.in"), ("toss.no", "own.in"), ("own.mode1", "first.in"), ("own.mode2", "second.in"), {TWINS}"#
        ),
    );
    let after_a_change = tossing_card(
        &format!(
            r#""block": (kind: "stat", set: {{"stat": "block"}}), "is_bare": (kind: "compare"), "if": (kind: "branch"),
            "guard": (kind: "gain_block", set: {{"amount": 5}}), "first": {ASK}, "second": {ASK}"#
        ),
        &format!(
            r#"("toss.yes", "if.in"), ("toss.no", "if.in"), ("block.value", "is_bare.a"), ("is_bare.result", "if.condition"),
            ("if.true", "guard.in"), ("guard.out", "first.in"), ("if.false", "second.in"), {TWINS}"#
        ),
    );
    let inner_step = tossing_card(
        &format!(r#""outer": {step}, "inner": {step}"#),
        r#"("toss.yes", "outer.in"), ("toss.no", "outer.in"), ("outer.effect", "inner.in"), ("outer.next", "lose.in"), ("inner.effect", "win.in")"#,
    );
    for (card, lead_in, best) in [
        (&after_own_answer, "choose One", 0),
        (&after_own_answer, "choose Two", 1),
        (&after_a_change, "", 0),
        (&inner_step, "choose @1", 0),
    ] {
        let battle = after(
            &content(std::slice::from_ref(card)),
            &format!("battle dummy deck=guess\nplay guess\n{lead_in}"),
        );
        assert_eq!(best_move(&battle, BUDGET), Some(Move::Choose(vec![best])), "{card}");
    }
}
