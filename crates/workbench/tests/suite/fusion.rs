//! A fused loop must end as its single steps do.

use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind, Dice, Setup, Stream};

/// A loop of sums, which may also build a longer list at each pass until that meets a limit.
fn looping(count: usize, steps: usize, is_costly: bool, step_limit: usize) -> Content {
    let mut nodes = String::new();
    let mut wires = r#"("loop.body", "add0.in"),"#.to_owned();
    for step in 0..steps {
        nodes += &format!(r#""add{step}": (kind: "change_var", set: {{"name": "total"}}),"#);
        wires += &format!(r#"("loop.index", "add{step}.by"),"#);
        if step > 0 {
            wires += &format!(r#"("add{}.out", "add{step}.in"),"#, step - 1);
        }
    }
    if is_costly {
        nodes += r#""size": (kind: "formula", set: {"formula": "i * i * i * i"}), "range": (kind: "range"),"#;
        nodes += r#""all": (kind: "sum"), "keep": (kind: "set_var", set: {"name": "total"}),"#;
        wires += &format!(r#"("add{}.out", "keep.in"), ("all.total", "keep.value"),"#, steps - 1);
        wires += r#"("loop.index", "size.i"), ("size.result", "range.to"), ("range.list", "all.list"),"#;
    }
    let bundle = format!(
        r#"Bundle(format: 1, project: (format: 1, guard: {step_limit}), definitions: [Card(format: 1, id: "sum", graph: (
            variables: {{"total": 0}},
            nodes: {{
                "play": (kind: "on_play"), "loop": (kind: "loop", set: {{"count": {count}}}), {nodes}
                "total": (kind: "get_var", set: {{"name": "total"}}), "guard": (kind: "gain_block"),
            }},
            wires: [("play.out", "loop.in"), {wires} ("loop.done", "guard.in"), ("total.value", "guard.amount")],
        ))])"#
    );
    Content::from_bundle(&bundle).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_compiled_form_shows_what_is_fused() {
    let listing = looping(5, 2, false, 100_000).listing(DefinitionKind::Card, "sum").unwrap();
    let expected = "play: entry -> loop\nloop: loop, fused [add0 add1] -> add0, guard\n\
        add0: action -> add1\nadd1: action -> stop\nguard: action -> stop\n";
    assert_eq!(listing, expected);
}

#[test]
fn every_slice_of_a_fused_loop_ends_as_single_steps_do() {
    let mut dice = Dice::new(1, Stream::Bots);
    let mut faults = 0;
    for _ in 0..60 {
        let content =
            looping(dice.below(1_500), 1 + dice.below(3), dice.below(4) == 0, 3_000 + dice.below(4_000));
        let mut fused = Battle::stage(Setup::new(&content).add_enemy("dummy").unwrap(), 0).unwrap();
        fused.run_unwatched();
        let card = fused.add_card(fused.player(), "hand", "sum").unwrap();
        fused.play(card, None).unwrap();
        let mut stepped = fused.clone();
        let [mut fused_events, mut stepped_events] = [Vec::new(), Vec::new()];
        while fused.awaiting() == Awaiting::Steps {
            let slice = 1 + dice.below(900) as u64;
            fused.run_steps(slice, &mut fused_events);
            for _ in 0..slice {
                stepped.run_steps(1, &mut stepped_events);
            }
            assert_eq!(fused.save(), stepped.save());
        }
        assert_eq!(fused_events, stepped_events);
        faults += fused.faults();
    }
    assert!((10..50).contains(&faults), "{faults} of them met a limit");
}
