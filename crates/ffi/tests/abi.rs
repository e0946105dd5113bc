//! The functions as a C caller meets them. `.ci/engines` runs real C, C# and JavaScript callers.

use std::ffi::{CStr, CString, c_char};
use std::path::Path;
use std::ptr::{null, null_mut};

use cardwave_ffi::*;
use serde_json::{Value, json};

const BUNDLE: &CStr = cr#"Bundle(format: 1, project: (format: 1), definitions: [
    Card(format: 1, id: "jab", cost: 1, target: Enemy, graph: (
        nodes: {"play": (kind: "on_play"), "swing": (kind: "wait", set: {"mode": "animation", "animation_id": "swing"}), "hit": (kind: "damage", set: {"amount": 4})},
        wires: [("play.out", "swing.in"), ("swing.out", "hit.in")],
    )),
])"#;

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let header =
        cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    assert!(
        !header.write_to_file(folder.join("include/cardwave.h")),
        "the header was out of date, and has been written again"
    );
}

fn last_error() -> String {
    // SAFETY: it is always a valid text.
    unsafe { CStr::from_ptr(cw_last_error()) }.to_string_lossy().into_owned()
}

fn json_of(call: impl FnOnce(*mut *mut c_char) -> CwStatus) -> Value {
    let mut text = null_mut();
    assert_eq!(call(&mut text), CwStatus::Ok);
    // SAFETY: the call has just given it out.
    serde_json::from_slice(unsafe { CString::from_raw(text) }.as_bytes()).expect("JSON")
}

#[test]
fn a_card_is_played_through_a_gate_and_misuse_is_a_code() {
    let mut content = null_mut();
    let mut battle = null_mut();
    let mut awaiting = CwAwaiting::Steps;
    let mut count = 0;
    let mut actions = [CwAction { kind: CwActionKind::EndTurn, subject: 0, target: 0, ability: 0 }; 1];
    // SAFETY: every pointer is null or valid.
    unsafe {
        assert_eq!(cw_content_load(null(), &mut content), CwStatus::BadArgument);
        assert_eq!(cw_content_load(c"Bundle(".as_ptr(), &mut content), CwStatus::BadBundle);
        assert_eq!(cw_content_load(BUNDLE.as_ptr(), &mut content), CwStatus::Ok);
        assert_eq!(
            cw_battle_start(content.as_ref(), cr#"{"enemies": ["dumy"]}"#.as_ptr(), 1, &mut battle),
            CwStatus::BadSetup
        );
        assert!(last_error().contains("did you mean \"dummy\""));
        assert_eq!(cw_battle_load(content.as_ref(), c"Save()".as_ptr(), &mut battle), CwStatus::BadSave);
        let setup = cr#"{"enemies": ["dummy"], "deck": ["jab", "jab", "jab", "jab", "jab", "jab"]}"#;
        assert_eq!(cw_battle_start(content.as_ref(), setup.as_ptr(), 1, &mut battle), CwStatus::Ok);
        // The battle must outlive its content.
        cw_content_free(Some(Box::from_raw(content)));

        assert_eq!(cw_battle_end_turn(None), CwStatus::BadArgument);
        assert_eq!(cw_battle_end_turn(battle.as_mut()), CwStatus::Refused);
        assert_eq!(cw_battle_tick(battle.as_mut(), f64::NAN), CwStatus::BadArgument);
        cw_battle_run(battle.as_mut(), 0, &mut awaiting);
        cw_battle_actions(battle.as_mut(), actions.as_mut_ptr(), 1, &mut count);
        assert_eq!(awaiting, CwAwaiting::Input);
        assert_eq!(count, 6);
        assert_eq!(actions[0].kind, CwActionKind::Play);
        assert_eq!(cw_battle_play(battle.as_mut(), u32::MAX, 0), CwStatus::Refused);
        assert_eq!(CStr::from_ptr(cw_last_refusal()), c"not_in_hand");

        cw_battle_hold(battle.as_mut(), c"swing".as_ptr());
        cw_battle_play(battle.as_mut(), actions[0].subject, actions[0].target);
        cw_battle_run(battle.as_mut(), 0, &mut awaiting);
        let state = json_of(|out| cw_battle_state(battle.as_mut(), 1, out));
        assert_eq!(awaiting, CwAwaiting::Gate);
        assert_eq!(state["gate"], json!("swing"));
        assert_eq!(state["units"][0]["zones"]["deck"], json!([null]));
        json_of(|out| cw_battle_events(battle.as_mut(), 0, true, out));
        cw_battle_release(battle.as_mut(), c"swing".as_ptr());
        cw_battle_run(battle.as_mut(), 0, &mut awaiting);
        let hit = json!({"type": "damaged", "source": 1, "target": 2, "kind": "attack", "amount": 4, "blocked": 0, "lost": 4, "cause": actions[0].subject});
        assert_eq!(json_of(|out| cw_battle_events(battle.as_mut(), 0, true, out))[0], hit);
        let played = json_of(|out| cw_battle_entity(battle.as_mut(), 1, actions[0].subject, 2, out));
        assert_eq!(played["entity"], json!(actions[0].subject));
        assert_eq!(played["is_revealed"], json!(false));
        assert_eq!(json_of(|out| cw_battle_entity(battle.as_mut(), 0, 99, 0, out)), json!(null));
        cw_battle_free(Some(Box::from_raw(battle)));
    }
}

#[test]
fn a_question_that_meets_a_limit_gives_an_event() {
    let bundle = cr#"Bundle(format: 1, project: (format: 1), definitions: [
        Card(format: 1, id: "vast", graph: (
            nodes: {"all": (kind: "range", set: {"to": 100001}), "size": (kind: "count"), "dearer": (kind: "modify_cost")},
            wires: [("all.list", "size.list"), ("size.count", "dearer.value")],
        )),
    ])"#;
    let mut content = null_mut();
    let mut battle = null_mut();
    let mut awaiting = CwAwaiting::Steps;
    // SAFETY: every pointer is valid.
    unsafe {
        assert_eq!(cw_content_load(bundle.as_ptr(), &mut content), CwStatus::Ok);
        let setup = cr#"{"enemies": ["dummy"], "deck": ["vast"]}"#;
        assert_eq!(cw_battle_start(content.as_ref(), setup.as_ptr(), 1, &mut battle), CwStatus::Ok);
        cw_battle_run(battle.as_mut(), 0, &mut awaiting);
        json_of(|out| cw_battle_events(battle.as_mut(), 0, true, out));

        json_of(|out| cw_battle_state(battle.as_mut(), 0, out));
        let events = json_of(|out| cw_battle_events(battle.as_mut(), 1, false, out));
        assert_eq!(events[0]["type"], "question_fault");
        assert!(events[0]["text"].as_str().unwrap().ends_with(r#"in card "vast" at dearer"#));
        // The card is in the player's hand, so the enemy hears of the fault and not of the card.
        let text = "a figure or a ruling may be wrong because a list or text grew past 100000 items";
        let nameless = json!([{"type": "question_fault", "text": text}]);
        assert_eq!(json_of(|out| cw_battle_events(battle.as_mut(), 2, true, out)), nameless);
        assert_eq!(json_of(|out| cw_battle_events(battle.as_mut(), 0, true, out)), json!([]));
        cw_battle_free(Some(Box::from_raw(battle)));
        cw_content_free(Some(Box::from_raw(content)));
    }
}

#[test]
fn what_is_carried_over_starts_the_next_battle() {
    let bundle = cr#"Bundle(format: 1, project: (format: 1, battle_variables: {"gold": 0, "secret": 1}, lasting: ["gold"]), definitions: [
        Relic(format: 1, id: "cord", counter: "knots", own_variables: {"knots": 0}, graph: ()),
        Relic(format: 1, id: "bell", graph: ()),
        Potion(format: 1, id: "ink", graph: (
            nodes: {"use": (kind: "on_use"), "earn": (kind: "change_var", set: {"name": "gold"})},
            wires: [("use.out", "earn.in")],
        )),
    ])"#;
    let setup = cr#"{"enemies": ["dummy"], "hp": 53, "max_hp": 83, "variables": {"gold": 9},
        "relics": ["bell", {"id": "cord", "variables": {"knots": 2}}], "potions": ["ink", "ink"]}"#;
    let mut content = null_mut();
    let [mut battle, mut next] = [null_mut(); 2];
    let mut awaiting = CwAwaiting::Steps;
    // SAFETY: every pointer is valid.
    unsafe {
        assert_eq!(cw_content_load(bundle.as_ptr(), &mut content), CwStatus::Ok);
        assert_eq!(cw_battle_start(content.as_ref(), setup.as_ptr(), 1, &mut battle), CwStatus::Ok);
        cw_battle_run(battle.as_mut(), 0, &mut awaiting);
        let state = json_of(|out| cw_battle_state(battle.as_mut(), 1, out));
        assert_eq!(state["variables"], json!({"gold": 9}));
        assert_eq!(state["relics"][1]["counter"], 2);
        let entity = |list: &str, place: usize| state[list][place]["entity"].as_u64().unwrap() as u32;
        assert_eq!(cw_battle_move_item(battle.as_mut(), entity("relics", 1), 0), CwStatus::Ok);
        assert_eq!(cw_battle_discard_potion(battle.as_mut(), entity("potions", 1)), CwStatus::Ok);
        assert_eq!(cw_battle_use_potion_as(battle.as_mut(), 1, entity("relics", 0), 0), CwStatus::Refused);
        assert_eq!(cw_battle_use_potion(battle.as_mut(), entity("potions", 0), 0), CwStatus::Ok);
        cw_battle_run(battle.as_mut(), 0, &mut awaiting);
        let events = json_of(|out| cw_battle_events(battle.as_mut(), 1, true, out));
        let earned = json!({"type": "variable_changed", "holder": 0, "name": "gold", "value": 10, "cause": entity("potions", 0)});
        assert!(events.as_array().unwrap().contains(&earned));

        let mut carried = json_of(|out| cw_battle_carry_over(battle.as_mut(), out));
        let relics = json!([{"id": "cord", "variables": {"knots": 2}}, "bell"]);
        assert_eq!(
            carried,
            json!({"hp": 53, "max_hp": 83, "variables": {"gold": 10}, "deck": [], "relics": relics})
        );
        carried["enemies"] = json!(["dummy"]);
        let setup = CString::new(carried.to_string()).unwrap();
        assert_eq!(cw_battle_start(content.as_ref(), setup.as_ptr(), 2, &mut next), CwStatus::Ok);
        let player = &json_of(|out| cw_battle_state(next.as_mut(), 0, out))["units"][0];
        assert_eq!([&player["hp"], &player["max_hp"]], [53, 83]);
        for battle in [battle, next] {
            cw_battle_free(Some(Box::from_raw(battle)));
        }
        cw_content_free(Some(Box::from_raw(content)));
    }
}
