//! What becomes of a save when its project is edited, with and without `export --after`.

use cardwave_battle::authoring::Bundle;
use cardwave_battle::{Battle, Content};
use cardwave_workbench::editing::{Patch, PatchError};
use cardwave_workbench::platform::native;
use cardwave_workbench::scenario::{SaveFolder, Session, run_scenario};

const FIRST: &str = r#"Bundle(format: 1, project: (format: 1, battle_variables: {"gold": 0}), definitions: [
    Card(format: 1, id: "fuse", numbers: {"blast": (base: 7)}, graph: (
        nodes: {
            "play": (kind: "on_play"),
            "later": (kind: "delayed_trigger"),
            "foes": (kind: "units"),
            "figure": (kind: "number", set: {"name": "blast"}),
            "hit": (kind: "damage"),
            "earn": (kind: "change_var", set: {"name": "gold"}),
        },
        wires: [("play.out", "later.in"), ("later.body", "hit.in"), ("foes.units", "hit.targets"),
            ("figure.value", "hit.amount"), ("hit.out", "earn.in")],
    )),
    Card(format: 1, id: "charm", own_variables: {"spent": false}, graph: (
        nodes: {"play": (kind: "on_play"), "spend": (kind: "set_var", set: {"name": "spent", "value": true}),
            "was": (kind: "get_var", set: {"name": "spent"}), "say": (kind: "log")},
        wires: [("play.out", "say.in"), ("was.value", "say.value"), ("say.out", "spend.in")],
    )),
    Card(format: 1, id: "asker", graph: (
        nodes: {"play": (kind: "on_play"), "call": (kind: "call", set: {"function": "ask"})},
        wires: [("play.out", "call.in")],
    )),
    Function(format: 1, id: "ask", graph: (
        nodes: {"start": (kind: "function_start"), "ask": (kind: "choose_mode", set: {"modes": ["Go"]}),
            "say": (kind: "log", set: {"text": "first"})},
        wires: [("start.out", "ask.in"), ("ask.mode1", "say.in")],
    )),
    Card(format: 1, id: "relic_of_old", graph: ()),
    Unit(format: 1, id: "wolf", hp: 50, moves: {"bite": (damage: 6)}, graph: (
        nodes: {"plan": (kind: "on_plan"), "intend": (kind: "set_intent", set: {"move": ["bite"]}),
            "act": (kind: "on_move", set: {"move": "bite"}), "hit": (kind: "damage")},
        wires: [("plan.out", "intend.in"), ("act.out", "hit.in"), ("act.damage", "hit.amount")],
    )),
])"#;

fn edited(changes: &[(&str, &str)]) -> Bundle {
    let mut text = FIRST.to_owned();
    for (old, new) in changes {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    let bundle = Bundle::from_text(&text).expect("a bundle");
    Bundle::new(&bundle.project, &Vec::from_iter(&bundle.definitions))
}

fn patched(old: &Bundle, changes: &[(&str, &str)]) -> (Bundle, String) {
    let patch = Patch::after(old, edited(changes)).expect("a patch");
    (patch.bundle, Vec::from_iter(patch.warnings.iter().map(ToString::to_string)).join("\n"))
}

/// Through JSON, which a game may be given too.
fn content(bundle: &Bundle) -> Content {
    Content::from_bundle(&bundle.to_json()).expect("content")
}

/// Plays commands, which have `;` between them, from a save if there is one. Returns the save that they come to.
#[track_caller]
fn play(bundle: &Bundle, save: &str, commands: &str) -> String {
    let folder = tempfile::tempdir().expect("a folder");
    std::fs::write(folder.path().join("old.save"), save).expect("a file");
    let mut session = Session::for_test(content(bundle), SaveFolder::new(&native().store, folder.path()));
    let load = if save.is_empty() { "" } else { "load old.save;" };
    if let Err(failure) =
        run_scenario(&mut session, &format!("{load}{commands}").replace(';', "\n"), |_, _| {})
    {
        panic!("{}: {}", failure.text, failure.error);
    }
    session.battle().expect("a battle").save()
}

fn refusal(bundle: &Bundle, save: &str) -> String {
    Battle::load(&content(bundle), save).expect_err("a refusal").to_string()
}

const BLOCKS_INSTEAD: (&str, &str) = (
    r#""hit": (kind: "damage"),
            "earn""#,
    r#""hit": (kind: "gain_block"),
            "earn""#,
);

#[test]
fn delayed_work_finishes_as_it_began_and_all_else_is_new() {
    let first = edited(&[]);
    let save = play(&first, "", "stage dummy; add hand fuse; play fuse");
    assert!(refusal(&edited(&[BLOCKS_INSTEAD]), &save).contains("fuse"));
    let (second, warnings) = patched(&first, &[BLOCKS_INSTEAD, ("base: 7", "base: 9")]);
    assert_eq!(warnings, "");
    let both = play(&second, &save, "add hand fuse; play fuse");
    let (third, _) = patched(&second, &[("base: 7", "base: 20")]);
    play(&third, &save, "end; expect enemy1 hp 93");
    play(&third, &both, "end; expect enemy1 hp 93; expect enemy1 block 9; expect var gold 2");
    play(&third, "", "stage dummy; add hand fuse; play fuse; end; expect enemy1 hp 80");
}

#[test]
fn a_run_that_waits_in_a_function_goes_on_there_whatever_that_is_called_now() {
    let first = edited(&[]);
    let save = play(&first, "", "stage dummy; add hand asker asker; play asker");
    let rewritten = [
        (r#"id: "ask","#, r#"id: "query", former_ids: ["ask"],"#),
        (r#""function": "ask""#, r#""function": "query""#),
        (r#"["Go"]"#, r#"["Stay"]"#),
        (r#""first""#, r#""second""#),
    ];
    let (second, _) = patched(&first, &rewritten);
    let (third, _) = patched(&second, &[rewritten[1], rewritten[2], (r#"id: "ask","#, r#"id: "query","#)]);
    play(&second, &save, "choose Go; play asker; choose Stay; expect log first, second");
    play(&third, &save, "choose Go; expect log first");
}

#[test]
fn a_move_that_was_renamed_by_hand_is_named_and_never_skipped() {
    let first = edited(&[]);
    let save = play(&first, "", "stage wolf");
    let by_hand = [("bite", "maul")];
    assert!(refusal(&edited(&by_hand), &save).contains("bite"));
    let (second, warnings) = patched(&first, &by_hand);
    assert!(warnings.contains(r#"lost its move "bite""#) && warnings.contains("former_names"), "{warnings}");
    play(&second, &save, "end; expect player hp 74; expect intent enemy1 maul");

    let recorded = [by_hand[0], ("hp: 50,", r#"hp: 50, former_names: {"bite": "maul"},"#)];
    assert_eq!(patched(&first, &recorded).1, "");
    play(&edited(&recorded), &save, "expect intent enemy1 maul 6; end; expect player hp 74");
}

#[test]
fn a_renamed_variable_does_not_arm_a_spent_effect_in_silence() {
    let first = edited(&[]);
    let save = play(&first, "", "stage dummy; add hand charm; play charm");
    let by_hand = [("spent", "used")];
    assert!(refusal(&edited(&by_hand), &save).contains("spent"));
    assert!(patched(&first, &by_hand).1.contains(r#"lost its variable "spent""#));

    let recorded = [by_hand[0], (r#"id: "charm","#, r#"id: "charm", former_names: {"spent": "used"},"#)];
    let (second, warnings) = patched(&first, &recorded);
    assert_eq!(warnings, "");
    // The third has forgotten the former name, which its patch takes from the second.
    for bundle in [&edited(&recorded), &second, &patched(&second, &by_hand).0] {
        play(bundle, &save, "end; play charm; expect log true");
    }
}

#[test]
fn old_work_writes_a_variable_under_its_new_name() {
    let first = edited(&[]);
    let save = play(&first, "", "stage dummy; var gold 5; add hand fuse; play fuse");
    let renamed = [
        BLOCKS_INSTEAD,
        ("gold", "coins"),
        ("project: (format: 1,", r#"project: (format: 1, former_names: {"gold": "coins"},"#),
    ];
    play(&patched(&first, &renamed).0, &save, "end; expect var coins 6");
    let (second, warnings) = patched(&first, &renamed[..2]);
    assert!(warnings.contains(r#"the variable "gold" has gone"#), "{warnings}");
    play(&second, &save, "end; expect enemy1 hp 93");
}

#[test]
fn a_variable_that_changes_its_type_stops_the_export() {
    let error = Patch::after(&edited(&[]), edited(&[(r#""gold": 0"#, r#""gold": false"#)])).unwrap_err();
    assert!(matches!(&error, PatchError::BreaksSaves(causes) if causes.len() == 1));
    assert!(error.to_string().contains(r#"the variable "gold" held"#), "{error}");
}

#[test]
fn a_deleted_card_stays_with_those_who_have_it() {
    let first = edited(&[]);
    let deleted = [(r#"Card(format: 1, id: "relic_of_old", graph: ()),"#, "")];
    let removed = play(&first, "", "stage dummy; add removed relic_of_old");
    play(&edited(&deleted), &removed, "expect zone removed");

    let held = play(&first, "", "stage dummy; add hand relic_of_old");
    let (second, warnings) = patched(&first, &deleted);
    assert!(warnings.contains(r#"the card "relic_of_old" has gone"#), "{warnings}");
    let (third, warnings) = patched(&second, &deleted);
    assert_eq!(warnings, "");
    play(&third, &held, "play relic_of_old");
    assert!(content(&third).ids(cardwave_battle::DefinitionKind::Card).all(|id| id != "relic_of_old"));
}

#[test]
fn a_patch_that_changes_only_words_keeps_no_old_definition() {
    let (second, _) = patched(&edited(&[]), &[(r#"id: "fuse","#, r#"id: "fuse", name: "Long Fuse","#)]);
    assert_eq!(second.project.earlier.retired, []);
}

#[test]
fn a_later_patch_renames_what_an_earlier_one_retired() {
    let first = edited(&[]);
    let save = play(&first, "", "stage dummy; add hand fuse; play fuse");
    let (second, _) = patched(&first, &[("base: 7", "base: 9")]);
    let second = Bundle::from_text(&second.to_ron()).expect("a bundle");
    let project = (r#"{"gold": 0}"#, r#"{"coins": 0}, former_names: {"gold": "coins"}"#);
    let (third, _) = patched(&second, &[project, (r#""name": "gold""#, r#""name": "coins""#)]);
    let third = Bundle::from_text(&third.to_ron()).expect("a bundle");
    play(&third, &save, "end; expect enemy1 hp 93; expect var coins 1");
}

#[test]
fn a_variable_that_no_longer_lasts_or_starts_elsewhere_is_named() {
    let charm = r#"own_variables: {"spent": false}"#;
    let with_purse = format!(r#"battle_variables: {{"purse": 5}}, {charm}"#);
    let lasting = format!(r#"lasting: ["purse", "spent"], {with_purse}"#);
    let first = edited(&[(charm, &lasting)]);
    let (second, warnings) = patched(&first, &[(charm, &with_purse), (r#""gold": 0"#, r#""gold": 3"#)]);
    for words in
        [r#""purse" of the card "charm" no longer"#, r#""spent" of the card"#, r#""gold" starts at 3"#]
    {
        assert!(warnings.contains(words), "{warnings}");
    }
    play(&second, "", "battle dummy; var purse 7; next dummy; expect var purse 5");
}

#[test]
fn an_own_variable_can_become_a_decimal() {
    let card = r#"id: "relic_of_old","#;
    let first = edited(&[(card, r#"id: "relic_of_old", own_variables: {"age": 2},"#)]);
    let save = play(&first, "", "stage dummy; add hand relic_of_old");
    let (second, warnings) =
        patched(&first, &[(card, r#"id: "relic_of_old", own_variables: {"age": 2.0},"#)]);
    assert_eq!(warnings, "");
    let battle = Battle::load(&content(&second), &save).expect("a save");
    let card = battle.unit(battle.player()).and_then(|player| player.zone("hand")).expect("a hand")[0];
    assert_eq!(
        battle.variables(Some(card))[0].value,
        cardwave_battle::Value::Float(cardwave_battle::Decimal::from_int(2))
    );
}

#[test]
fn a_turn_variable_that_has_gone_still_ends_with_the_turn() {
    let first = edited(&[("battle_variables", "turn_variables")]);
    let (second, _) = patched(&first, &[(r#""gold""#, r#""other""#)]);
    play(&second, "", "stage dummy; var gold 4; end; expect var gold 0");
}

#[test]
fn the_id_of_a_deleted_card_is_not_given_away_in_silence() {
    let card = r#"Card(format: 1, id: "relic_of_old", graph: ()),"#;
    let (second, _) = patched(&edited(&[]), &[(card, "")]);
    assert_eq!(patched(&second, &[]).1, "");
    let (_, warnings) =
        patched(&second, &[(card, r#"Card(format: 1, id: "relic_of_old", cost: 3, graph: ()),"#)]);
    assert!(warnings.contains("was deleted earlier"), "{warnings}");
}

#[test]
fn max_hp_follows_a_patched_relic_at_once() {
    let with_heart = |bonus: u32| {
        let node = format!(
            r#""more": (kind: "modify_stat", set: {{"stat": "max_hp", "value": {bonus}.0, "whose": "owner"}})"#
        );
        format!(r#"definitions: [Relic(format: 1, id: "heart", graph: (nodes: {{{node}}})),"#)
    };
    let first = edited(&[("definitions: [", &with_heart(20))]);
    let save = play(&first, "", "battle dummy relics=heart; expect player hp 100");
    let (second, _) = patched(&first, &[("definitions: [", &with_heart(5))]);
    play(&second, &save, "expect player hp 85; expect player max_hp 85");
}

#[test]
fn a_deleted_card_is_in_no_pool() {
    let road = |pool: &str| {
        format!(
            r#"definitions: [Encounter(format: 1, id: "yard", enemies: ["dummy"]),
            Campaign(format: 1, id: "road", graph: (
                nodes: {{"go": (kind: "when_campaign_begins"), "ask": (kind: "choose_mode", set: {{"modes": ["Go"]}}),
                    "pool": (kind: "card_pool", set: {{"cards": [{pool}]}}), "offer": (kind: "offer_cards")}},
                wires: [("go.out", "ask.in"), ("ask.mode1", "offer.in"), ("pool.pool", "offer.pool")],
            )),"#
        )
    };
    let first = edited(&[("definitions: [", &road(r#""charm", "relic_of_old""#))]);
    let save = play(&first, "", "campaign road");
    let card = r#"Card(format: 1, id: "relic_of_old", graph: ()),"#;
    let (second, _) = patched(&first, &[("definitions: [", &road(r#""charm""#)), (card, "")]);
    play(&second, &save, "choose Go; expect options charm");
}

#[test]
fn the_order_of_replacements_cannot_be_taken_from_a_save_that_is_asked_for_it() {
    let ward = (
        r#"Card(format: 1, id: "relic_of_old", graph: ()),"#,
        r#"Card(format: 1, id: "ward", graph: (nodes: {"before": (kind: "before_move", set: {"whose": "ally"})})),"#,
    );
    let asking = edited(&[
        ward,
        ("project: (format: 1,", "project: (format: 1, rulings: [PlayersOrderReplacements],"),
    ]);
    let save =
        play(&asking, "", "stage wolf; add field ward ward; add hand fuse; play fuse; expect waiting choice");
    let error = Patch::after(&asking, edited(&[ward])).unwrap_err();
    assert!(error.to_string().contains("PlayersOrderReplacements has gone"), "{error}");
    assert!(
        refusal(&edited(&[ward]), &save)
            .contains(r#"card "ward", whose nodes, wires or settings have changed"#)
    );
}
