//! Limits of gates, the lab, the debugger, imports and the editor.

use cardwave_battle::authoring::{Definition, Project};
use cardwave_battle::{Awaiting, Battle, Content, Decimal, DefinitionKind, Setup};
use cardwave_workbench::debugger::{History, Moment};
use cardwave_workbench::editing::Workspace;
use cardwave_workbench::import::{Options, translate};
use cardwave_workbench::lab::{Bot, Ending, Player, Sweep, recorded};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Lineup, Session, Slicing, parse_line, run_scenario};

use super::{assert_limit, bundle, card, looping, staged};

#[test]
fn seconds_at_a_gate() {
    let nodes = r#""pause": (kind: "wait", set: {"mode": "animation", "animation_id": "swing"})"#;
    assert_limit(4_999_999, Awaiting::Input, |millionths| {
        let mut battle = staged(&bundle("", &card(nodes, r#"("play.out", "pause.in")"#)));
        let card = battle.add_card(battle.player(), "hand", "it").unwrap();
        battle.hold("swing");
        battle.play(card, None).unwrap();
        battle.run_unwatched();
        battle.tick(Decimal::from_millionths(millionths as i64));
        match battle.run_unwatched() {
            Awaiting::Gate => Ok(()),
            other => Err(other),
        }
    });
}

#[test]
fn values_in_a_sweep() {
    assert_limit(50, (), |count| format!("it.damage=1..{count}").parse::<Sweep>().map(drop).map_err(drop));
}

#[test]
fn turns_of_a_simulated_battle() {
    assert_limit(1_000, Ending::Unfinished, |turns| {
        // It loses 1 HP as each turn ends.
        let enemy = format!(
            r#"Unit(format: 1, id: "candle", hp: {turns}, graph: (
                nodes: {{
                    "end": (kind: "on_phase", set: {{"phase": "player_turn_end"}}), "this": (kind: "context"),
                    "burn": (kind: "damage", set: {{"amount": 1, "kind": "hp_loss"}}),
                }},
                wires: [("end.out", "burn.in"), ("this.source", "burn.targets")],
            ))"#
        );
        let content = Content::from_bundle(&bundle("", &enemy)).unwrap();
        let mut battle = Battle::start(Setup::new(&content).add_enemy("candle").unwrap(), 1).unwrap();
        match Player::default().play_out(&mut battle, 1).ending {
            Ending::Win => Ok(()),
            other => Err(other),
        }
    });
}

/// Has the unit `asker`, which asks so many times and loses 1 HP of as many at each answer.
fn asking(inputs: usize) -> Content {
    let enemy = format!(
        r#"Unit(format: 1, id: "asker", hp: {inputs}, graph: (
                nodes: {{
                    "start": (kind: "on_phase", set: {{"phase": "after_draw"}}), "this": (kind: "context"),
                    "again": (kind: "loop", set: {{"count": {inputs}}}), "ask": (kind: "choice"),
                    "burn": (kind: "damage", set: {{"amount": 1, "kind": "hp_loss"}}),
                }},
                wires: [
                    ("start.out", "again.in"), ("again.body", "ask.in"), ("this.source", "ask.options"),
                    ("ask.on_chosen", "burn.in"), ("this.source", "burn.targets"),
                ],
            ))"#
    );
    Content::from_bundle(&bundle("guard: 1000000000", &enemy)).expect("a bundle")
}

#[test]
fn inputs_of_a_simulated_battle() {
    assert_limit(100_000, Ending::Unfinished, |inputs| {
        let mut battle = Battle::start(Setup::new(&asking(inputs)).add_enemy("asker").unwrap(), 1).unwrap();
        match Player::default().play_out(&mut battle, 1).ending {
            Ending::Win => Ok(()),
            other => Err(other),
        }
    });
}

#[test]
fn inputs_of_a_recording() {
    assert_limit(5_000, (), |inputs| {
        let lineup = Lineup { enemies: vec!["asker".to_owned()], ..Lineup::default() };
        let history = recorded(&asking(inputs), &lineup, Bot::Random).unwrap();
        history.battle().unwrap().outcome().map(drop).ok_or(())
    });
}

#[test]
fn a_simulated_battle_whose_question_meets_a_limit_is_faulted() {
    assert_limit(100_000, (), |items| {
        // It is asked about in the hand and never played, so no wave meets the limit.
        let nodes = format!(
            r#""all": (kind: "range", set: {{"to": {items}}}), "size": (kind: "count"), "no": (kind: "forbid_play")"#
        );
        let wires = r#"("all.list", "size.list"), ("size.any", "no.when")"#;
        let ender = r#"Unit(format: 1, id: "ender", graph: (
                nodes: {"end": (kind: "on_phase", set: {"phase": "player_turn_end"}), "stop": (kind: "end_battle")},
                wires: [("end.out", "stop.in")],
            ))"#;
        let content = Content::from_bundle(&bundle("", &(card(&nodes, wires) + ender))).unwrap();
        let mut setup = Setup::new(&content);
        setup.add_enemy("ender").unwrap().add_cards("it", 1).unwrap();
        let mut battle = Battle::start(&setup, 1).unwrap();
        let played = Player::default().play_out(&mut battle, 1);
        assert_eq!(battle.faults(), 0);
        if played.faulted { Err(()) } else { Ok(()) }
    });
}

#[test]
fn events_that_the_debugger_keeps() {
    let kept = |lines: usize| {
        let logs = looping(lines, r#""first": (kind: "log")"#, "");
        let content = Content::from_bundle(&bundle("", &logs)).unwrap();
        let mut history = History::new(content, Default::default());
        for line in ["stage dummy", "add hand it", "play it"] {
            history.execute(parse_line(line).unwrap().unwrap()).unwrap();
            while history.forward() {}
        }
        history.events(Moment(0), history.now()).count()
    };
    let others = kept(1) - 1;
    assert_limit(300_000, 300_000, |events| match kept(events - others) {
        all if all == events => Ok(()),
        fewer => Err(fewer),
    });
}

#[test]
fn steps_after_each_of_which_a_test_reloads() {
    let reloads = |passes: usize| {
        let content =
            Content::from_bundle(&bundle("", &looping(passes, r#""first": (kind: "log")"#, ""))).unwrap();
        let mut session = Session::new(content);
        run_scenario(&mut session, "stage dummy\nadd hand it", |_, _| {}).unwrap();
        session.slicing = Slicing::Reloading;
        let mut slices = 0;
        session.execute_watched(&parse_line("play it").unwrap().unwrap(), |_| slices += 1).unwrap();
        slices
    };
    // A pass is two steps, and so is what surrounds the loop. From step 2,001 the next reload is at 2,048.
    let slices = [998, 999, 1_000, 1_001].map(reloads);
    assert_eq!(slices.map(|count| count - slices[0]), [0, 2, 3, 3]);
}

#[test]
fn lines_and_bytes_of_an_imported_card() {
    let import = |text: String| {
        let imported =
            translate(&*native().tasks, "it.txt", &text, &Options::default(), &Project::new(""), None)
                .unwrap();
        imported.remarks.first().map_or(Ok(()), |remark| Err(remark.is_error))
    };
    assert_limit(1_000, true, |lines| import("Draw 1\n".repeat(lines)));
    assert_limit(4_000, true, |bytes| import(format!("Battle Log: {}", "x".repeat(bytes - 12))));
}

#[test]
fn edits_that_can_be_undone() {
    assert_limit(2_000, 2_000, |edits| {
        let mut workspace = Workspace::new(ProjectFiles::starter(native()));
        let id = workspace.find(DefinitionKind::Card, "strike").unwrap();
        for edit in 0..edits {
            let mut card = Definition::clone(workspace.definition(id).unwrap());
            *card.words_mut().0 = format!("Strike {edit}");
            workspace.set_definition("Rename", None, id, card);
        }
        let undone = std::iter::from_fn(|| workspace.undo()).count();
        if undone == edits { Ok(()) } else { Err(undone) }
    });
}
