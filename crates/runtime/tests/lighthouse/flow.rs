//! What a host sees of the flow nodes, which a scenario cannot.

use cardwave_runtime::*;

use crate::world::{self, Task, engine, finish, log};

const ALL_TEN: &str = r#"
    press = on_press; seq = sequence {"outputs": 4}; press > seq; lamps = lamps;
    wait = wait; seq.step0 > wait; pick = choice; wait > pick; lamps.lamps > pick.options;
    each = foreach; pick.on_chosen > each; pick.chosen > each.collection;
    flip = flip; each.body > flip; each.element > flip.lamp;
    picked = log; flip > picked; each.element > picked.value;
    twice = loop {"count": 2}; seq.step1 > twice; switch = switch {"cases": [1]}; twice.body > switch; twice.index > switch.on;
    one = log {"text": "one"}; switch.case1 > one; other = log {"text": "other"}; switch.default > other;
    x = get_var {"name": "x"}; low = compare {"op": "<", "b": 3}; x.value > low.a;
    while = while; seq.step2 > while; low.result > while.condition; up = change_var {"name": "x"}; while.body > up;
    branch = branch; while.done > branch; low.result > branch.condition;
    gate = gate {"allow": true}; branch.false > gate; count = log; gate > count; x.value > count.value;
    later = delayed_trigger; seq.step3 > later; dawn = log {"text": "dawn"}; later.body > dawn"#;

fn wave(engine: &mut Engine<world::Lighthouse>, task: Task) -> Vec<Event<()>> {
    engine.start(task).expect("input is open");
    finish(engine, u64::MAX, false)
}

#[test]
fn all_ten_flow_nodes_run_in_a_world_without_cards() {
    let mut engine = engine(ALL_TEN);
    assert_eq!(log(&wave(&mut engine, Task::Press)), "other, one, 3, lamp2");
    assert_eq!(engine.world().flips, [0, 0, 1]);
    assert_eq!(log(&wave(&mut engine, Task::Dawn)), "dawn");
}

#[test]
fn a_wave_is_announced_once_and_last() {
    let looping = r#"press = on_press; n = loop {"count": 3}; press > n; wait = wait; n.body > wait; d = log; n.done > d"#;
    for text in [ALL_TEN, looping, "press = on_press"] {
        let events = wave(&mut engine(text), Task::Press);
        assert_eq!(events.iter().position(|event| *event == Event::WaveEnded), Some(events.len() - 1));
    }
}

#[test]
fn input_is_locked_while_a_pause_is_outstanding() {
    let mut engine = engine(ALL_TEN);
    engine.start(Task::Press).unwrap();
    for pause in [Awaiting::Timer, Awaiting::Choice] {
        assert_eq!(engine.run(u64::MAX, None), pause);
        assert_eq!(engine.start(Task::Dawn), Err(Misuse::Locked));
        engine.tick(Decimal::from_int(1));
    }
}

#[test]
fn each_bad_answer_has_its_own_error_and_leaves_the_choice_open() {
    let mut engine = engine(
        r#"press = on_press; lamps = lamps; pick = choice {"count": 2}; press > pick; lamps.lamps > pick.options"#,
    );
    assert_eq!(engine.choose(&[0]), Err(Misuse::NoChoice));
    engine.start(Task::Press).unwrap();
    engine.run(u64::MAX, None);
    let before = world::saved(&engine);
    for (picks, error) in [
        (&[0, 1, 2][..], Misuse::TooMany { most: 2 }),
        (&[0], Misuse::TooFew { fewest: 2 }),
        (&[], Misuse::TooFew { fewest: 2 }),
        (&[1, 1], Misuse::Repeated),
        (&[0, 3], Misuse::NotOffered),
    ] {
        assert_eq!(engine.choose(picks), Err(error));
        assert_eq!(world::saved(&engine), before);
    }
    assert_eq!(
        engine.choice().unwrap().chooser(),
        Entity::from_index(1),
        "the source chooses unless told otherwise"
    );
}

#[test]
fn a_cue_lets_the_host_hold_a_gate_before_the_next_node() {
    let mut engine = engine(
        r#"press = on_press; cue = cue {"name": "beam"}; press > cue; wait = wait {"mode": "animation", "animation_id": "beam"}; cue > wait"#,
    );
    let mut events = Vec::new();
    engine.start(Task::Press).unwrap();
    assert_eq!(engine.run(u64::MAX, Some(&mut events)), Awaiting::Steps);
    assert_eq!(events, [Event::Cue { name: "beam".to_owned(), at: Entity::NONE }]);
    engine.hold("beam");
    assert_eq!(engine.run(u64::MAX, None), Awaiting::Gate);
    engine.release("beam");
    assert_eq!(engine.run(u64::MAX, None), Awaiting::Input);
}

#[test]
fn a_delayed_trigger_is_fired_only_after_its_whole_body() {
    let mut engine = engine(
        r#"press = on_press; later = delayed_trigger; press > later; seq = sequence; later.body > seq;
        wait = wait; seq.step0 > wait; a = log {"text": "A"}; wait > a"#,
    );
    let mut schedule = || match wave(&mut engine, Task::Press)[0] {
        Event::DelayedScheduled(trigger) => trigger,
        ref other => panic!("{other:?}"),
    };
    let first = schedule();
    let second = schedule();
    assert_ne!(first.id, second.id);
    let [first, second] = [first, second].map(Event::DelayedFired);
    let line = || Event::Log("A".to_owned());
    assert_eq!(wave(&mut engine, Task::Dawn), [line(), first, line(), second, Event::WaveEnded]);
}

#[test]
fn a_save_outlives_a_patched_value_but_not_a_changed_wire() {
    let text = r#"press = on_press; wait = wait; press > wait; a = log {"text": "old"}; wait > a"#;
    let mut engine = engine(text);
    engine.start(Task::Press).unwrap();
    engine.run(u64::MAX, None);
    let load =
        |text: String| world::loaded(&world::program(&world::graph(&text), 100), &world::saved(&engine));

    let reordered = r#"a = log {"text": "new"}; wait > a; wait = wait; press = on_press; press > wait"#;
    assert_eq!(log(&finish(&mut load(reordered.to_owned()).unwrap(), 1, false)), "new");
    let refusal = load(format!("{text}; b = log; a > b")).err();
    assert_eq!(
        refusal,
        Some(SnapshotError::GraphChanged { kind: "panel".to_owned(), id: "front".to_owned() })
    );
}
