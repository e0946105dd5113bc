//! What a game sees through the battle's API, and a scenario cannot.

use cardwave_battle::authoring::{Definition, catalog};
use cardwave_battle::*;
use cardwave_runtime::{Limit, SnapshotError, Type};
use cardwave_workbench::lab::Player;
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Session, run_scenario};

/// The battle, and the events of its last command.
pub fn played(content: Content, script: &str) -> (Battle, Vec<Event>) {
    let mut session = Session::new(content);
    let mut events = Vec::new();
    let watch = |command: Option<&_>, session: &mut Session| {
        if command.is_some() {
            events.clear();
        }
        events.extend(session.events.iter().cloned());
    };
    run_scenario(&mut session, &script.replace("; ", "\n"), watch).expect("a script that runs");
    (session.battle().expect("a battle").clone(), events)
}

fn flow() -> Content {
    crate::playable(
        &ProjectFiles::open(native(), &crate::in_repository("crates/workbench/tests/projects/flow"))
            .expect("a project"),
    )
}

/// The starter with one definition's text changed.
pub fn patched(id: &str, old: &str, new: &str) -> Content {
    let mut files = ProjectFiles::starter(native());
    let file = files
        .definitions
        .iter_mut()
        .find(|file| file.read.as_ref().is_ok_and(|it| it.id() == id))
        .expect("a definition");
    assert!(file.text.contains(old), "{}", file.text);
    file.read = Definition::from_ron(&file.text.replace(old, new));
    crate::playable(&files)
}

fn card_with(graph: &str) -> Content {
    let bundle = format!(
        r#"Bundle(format: 1, project: (format: 1), definitions: [Card(format: 1, id: "it", graph: ({graph}))])"#
    );
    Content::from_bundle(&bundle).expect("a bundle")
}

#[test]
fn no_card_can_be_played_during_a_pause() {
    for (card, awaiting) in [("wait_default", Awaiting::Timer), ("choice_units", Awaiting::Choice)] {
        let (battle, _) =
            played(flow(), &format!("stage dummy dummy; clock manual; add hand {card} red; play {card}"));
        let hand = battle.unit(battle.player()).unwrap().zone("hand").unwrap();
        let mut playable = Vec::new();
        battle.playable(&mut playable);
        assert_eq!(
            (battle.awaiting(), battle.can_play(hand[0]), playable),
            (awaiting, Err(Misuse::Locked.into()), vec![])
        );
    }
}

#[test]
fn foreach_starts_with_units_and_choice_with_cards() {
    let until_wired = |kind| catalog().decl(kind).unwrap().inferred.clone().unwrap().1;
    assert_eq!([until_wired("foreach"), until_wired("choice")], [Type::entity("unit"), Type::entity("card")]);
}

#[test]
fn a_delayed_trigger_has_one_payload_from_scheduled_to_fired_or_cancelled() {
    let start = "stage dummy; add hand time_bomb; set player energy 9; play time_bomb";
    let (battle, events) = played(crate::starter(), start);
    let scheduled = events
        .iter()
        .find_map(|it| if let Event::DelayedScheduled(it) = it { Some(*it) } else { None })
        .unwrap();
    assert_eq!(
        (scheduled.source, battle.label(scheduled.card), scheduled.phase),
        (battle.player(), "time_bomb".to_owned(), 0)
    );
    assert!(scheduled.card_definition.is_some());
    assert_eq!(battle.inspect().delayed()[0].trigger, scheduled);

    assert!(
        played(crate::starter(), &format!("{start}; end; end")).1.contains(&Event::DelayedFired(scheduled))
    );
    let won = format!("{start}; set enemy1 hp 1; add hand strike; play strike");
    assert!(played(crate::starter(), &won).1.contains(&Event::DelayedCancelled(scheduled)));
}

#[test]
fn a_bot_cannot_dodge_a_choice() {
    let content = card_with(
        r#"nodes: {"play": (kind: "on_play"), "foes": (kind: "units"), "pick": (kind: "choice"), "kill": (kind: "destroy")},
        wires: [("play.out", "pick.in"), ("foes.units", "pick.options"), ("pick.on_chosen", "kill.in"), ("pick.chosen", "kill.targets")]"#,
    );
    let (mut battle, _) = played(content, "stage dummy; add hand it");
    assert_eq!((Player::default().play_out(&mut battle, 0).plays, battle.outcome()), (1, Some(Outcome::Win)));
}

#[test]
fn making_cards_without_end_meets_the_limit_on_entities() {
    let content = card_with(
        r#"nodes: {"play": (kind: "on_play"), "make": (kind: "create_cards", set: {"cards": ["it"], "count": 9000000000, "to": "deck"})},
        wires: [("play.out", "make.in")]"#,
    );
    let (mut battle, _) = played(content, "stage dummy");
    let card = battle.add_card(battle.player(), "hand", "it").unwrap();
    let mut events = Vec::new();
    battle.play(card, None).unwrap();
    assert_eq!(battle.run(&mut events), Awaiting::Input);
    assert!(
        events.iter().any(|event| matches!(event, Event::Fault(fault) if fault.limit == Limit::Entities))
    );
}

#[test]
fn a_save_loads_after_a_patch_unless_its_waiting_graph_was_rewired() {
    let save = played(crate::starter(), "stage dummy; add hand time_bomb strike; play time_bomb").0.save();
    let stronger = Battle::load(&patched("strike", "base: 6", "base: 7"), &save).unwrap();
    let strike = stronger.unit(stronger.player()).unwrap().zone("hand").unwrap()[0];
    assert_eq!(stronger.card(strike).unwrap().text(None), "Deal 7 damage.");

    let rewired = patched("time_bomb", "\"delay_turns\": 2", "\"delay_turns\": 3");
    let changed = SnapshotError::GraphChanged { kind: "card".to_owned(), id: "time_bomb".to_owned() };
    assert_eq!(Battle::load(&rewired, &save).err(), Some(changed.into()));
}

#[test]
fn engine_code_names_no_card_status_or_enemy() {
    let starter = ProjectFiles::starter(native());
    let ids: Vec<_> = starter
        .readable()
        .iter()
        .map(|it| format!("{:?}", it.id()))
        .filter(|id| id != "\"player\"")
        .collect();
    let sources = ["runtime", "battle"].map(|name| crate::in_repository(&format!("crates/{name}/src")));
    for file in
        sources.iter().flat_map(walkdir::WalkDir::new).flatten().filter(|entry| entry.file_type().is_file())
    {
        // The words that the palette is searched by are not behaviour.
        let text = std::fs::read_to_string(file.path()).unwrap();
        let code: String = text
            .split(".synonyms(&[")
            .enumerate()
            .map(|(nth, part)| if nth == 0 { part } else { part.split_once(']').unwrap().1 })
            .collect();
        let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        assert_eq!(ids.iter().find(|id| code.contains(*id)), None, "{}", file.path().display());
    }
}
