//! The limits that the manual states, at the limit and one past it.

mod checked;
mod played;
mod tools;

use cardwave_battle::{Battle, Content, Event, Setup};
use cardwave_runtime::{Code, Limit};

/// `attempt` must succeed with `most`, and fail in the given way with one more.
#[track_caller]
fn assert_limit<E: PartialEq + std::fmt::Debug>(
    most: usize,
    failure: E,
    attempt: impl Fn(usize) -> Result<(), E>,
) {
    assert_eq!([attempt(most), attempt(most + 1)], [Ok(()), Err(failure)], "at {most}, and one past it");
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn bundle(settings: &str, definitions: &str) -> String {
    format!("Bundle(format: 1, project: (format: 1, {settings}), definitions: [{definitions}])")
}

/// The code of the first error, if there is one.
fn load(bundle: &str) -> Result<(), Code> {
    Content::from_bundle(bundle).map(drop).map_err(|error| error.problems[0].1.code)
}

fn check(definitions: &str) -> Result<(), Code> {
    load(&bundle("", definitions))
}

/// The card `it`, whose On Play is `play`.
fn card(nodes: &str, wires: &str) -> String {
    format!(
        r#"Card(format: 1, id: "it", graph: (nodes: {{"play": (kind: "on_play"), {nodes}}}, wires: [{wires}])),"#
    )
}

/// A card that does `first` and whatever that leads to, `count` times, and then gives a cue.
fn looping(count: usize, nodes: &str, wires: &str) -> String {
    card(
        &format!(r#""loop": (kind: "loop", set: {{"count": {count}}}), "done": (kind: "cue"), {nodes}"#),
        &format!(r#"("play.out", "loop.in"), ("loop.body", "first.in"), ("loop.done", "done.in"), {wires}"#),
    )
}

/// The nodes and wires of `count` Adds in a row, from `add0` to `last`.
fn chain(count: usize) -> (String, String) {
    let name = |place: usize| if place + 1 == count { "last".to_owned() } else { format!("add{place}") };
    let nodes = repeated(count, |n| format!(r#""{}": (kind: "add", set: {{"b": 1}}),"#, name(n)));
    let wires = repeated(count - 1, |n| format!(r#"("{}.result", "{}.a"),"#, name(n), name(n + 1)));
    (nodes, wires)
}

/// A card that logs one output.
fn logging(output: &str, nodes: &str, wires: &str) -> String {
    card(
        &format!(r#""say": (kind: "log"), {nodes}"#),
        &format!(r#"("play.out", "say.in"), ("{output}", "say.value"), {wires}"#),
    )
}

fn formula(text: &str) -> Result<(), Code> {
    check(&card(&format!(r#""sum": (kind: "formula", set: {{"formula": "{text}"}})"#), ""))
}

fn staged(bundle: &str) -> Battle {
    let content = Content::from_bundle(bundle).expect("a bundle");
    let mut battle =
        Battle::stage(Setup::new(&content).add_enemy("dummy").expect("a unit"), 1).expect("a battle");
    battle.run_unwatched();
    battle
}

/// Plays the card `it` up to its first cue or pause. Gives the limit that stopped it, if any.
fn play_with(settings: &str, definitions: &str) -> Result<(), Limit> {
    let mut battle = staged(&bundle(settings, definitions));
    let card = battle.add_card(battle.player(), "hand", "it").expect("a card");
    battle.play(card, None).expect("a play");
    let mut events = Vec::new();
    battle.run(&mut events);
    let fault =
        events.iter().find_map(|event| if let Event::Fault(fault) = event { Some(fault) } else { None });
    fault.map_or(Ok(()), |fault| Err(fault.limit))
}

fn play(definitions: &str) -> Result<(), Limit> {
    play_with("", definitions)
}

/// Value nodes that count as exactly `cost`, and end in the node `cost{cost}`. Each reads the last once or twice.
fn costing(cost: usize) -> (String, String) {
    let mut nodes = String::new();
    let mut wires = String::new();
    let mut left = cost;
    while left > 1 {
        let is_twice = left % 2 == 1;
        let next = if is_twice { left / 2 } else { left - 1 };
        nodes += &format!(r#""cost{left}": (kind: "add"),"#);
        wires += &format!(r#"("cost{next}.result", "cost{left}.a"),"#);
        if is_twice {
            wires += &format!(r#"("cost{next}.result", "cost{left}.b"),"#);
        }
        left = next;
    }
    (nodes + r#""cost1": (kind: "add", set: {"a": 1}),"#, wires)
}
