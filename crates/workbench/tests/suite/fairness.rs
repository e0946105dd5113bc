//! The search bot learns nothing from what its seat cannot see.

use std::collections::BTreeSet;

use cardwave_battle::{Battle, Content, Dice, Move, Side, Stream};
use cardwave_workbench::lab::{best_move, command_of};
use cardwave_workbench::scenario::{Lineup, RandomBot};

use crate::bots::{BUDGET, after, duel};

#[test]
fn another_deal_and_other_dice_give_the_same_move_all_through_a_duel() {
    let content = duel();
    let mut battle = Battle::start(&Lineup::default().setup(&content).unwrap(), 5).unwrap();
    let mut dice = Dice::new(5, Stream::Bots);
    let mut compared = 0;
    while cardwave_battle::moves::run_to_decision(&mut battle, 100).is_some() {
        if battle.choice().is_none() {
            let mut other = battle.clone();
            other.forget_secrets(battle.decider(), compared);
            assert_ne!(other.save(), battle.save());
            assert_eq!(best_move(&other, 300), best_move(&battle, 300));
            compared += 1;
        }
        RandomBot::default().act(&mut battle, &mut dice).unwrap();
    }
    assert!(compared > 30);
}

/// One guess for all seeds, which is right only for some, so the coin did differ.
pub(crate) fn assert_guesses_blindly(content: &Content, card: &str) {
    let mut guesses = BTreeSet::new();
    let mut right = 0;
    for seed in 0..12 {
        let mut battle = after(content, &format!("battle dummy deck={card} seed={seed}\nplay {card}"));
        let guess = best_move(&battle, BUDGET).expect("a question");
        guesses.insert(format!("{guess:?}"));
        battle.make(&guess).expect("a legal answer");
        battle.run_unwatched();
        right += u32::from(battle.winner() == Some(Side::Player));
    }
    assert!(guesses.len() == 1 && (1..12).contains(&right), "{card}: {guesses:?} was right {right} times");
}

/// Each card has the other side pick One or Two in secret, and then asks for a guess.
fn guesses_at_answers() -> Vec<String> {
    let card = |id: &str, nodes: &str, wires: &str| {
        format!(
            r#"Card(format: 1, id: "{id}", graph: (variables: {{"coin": 2}}, nodes: {{{nodes}
                "play": (kind: "on_play"), "foes": (kind: "units"), "ask": (kind: "choose_mode", set: {{"modes": ["One", "Two"]}}),
                "one": (kind: "set_var", set: {{"name": "coin", "value": 1}}), "coin": (kind: "get_var", set: {{"name": "coin"}}),
                "is1": (kind: "compare", set: {{"b": 1}}), "if1": (kind: "branch"), "if2": (kind: "branch"),
                "win": (kind: "end_battle"), "lose": (kind: "end_battle", set: {{"outcome": "loss"}}),
            }}, wires: [{wires}, ("coin.value", "is1.a"), ("is1.result", "if1.condition"), ("is1.result", "if2.condition"),
                ("ask.mode1", "if1.in"), ("ask.mode2", "if2.in"),
                ("if1.true", "win.in"), ("if1.false", "lose.in"), ("if2.true", "lose.in"), ("if2.false", "win.in")]))"#
        )
    };
    vec![
        card(
            "step",
            r#""theirs": (kind: "step", set: {"optional": true}),"#,
            r#"("play.out", "theirs.in"), ("foes.leader", "theirs.chooser"), ("foes.units", "theirs.candidates"),
                ("theirs.effect", "one.in"), ("theirs.next", "ask.in")"#,
        ),
        card(
            "free_toll",
            r#""theirs": (kind: "ask_to_pay", set: {"amount": 0}),"#,
            r#"("play.out", "theirs.in"), ("foes.leader", "theirs.player"),
                ("theirs.paid", "one.in"), ("one.out", "ask.in"), ("theirs.unpaid", "ask.in")"#,
        ),
        card(
            "second_choice",
            r#""own": (kind: "choose_mode", set: {"modes": ["Go", "On"]}),
                "theirs": (kind: "choose_mode", set: {"modes": ["One"], "allow_skip": true}),"#,
            r#"("play.out", "own.in"), ("own.mode1", "theirs.in"), ("own.mode2", "theirs.in"), ("foes.leader", "theirs.chooser"),
                ("theirs.mode1", "one.in"), ("one.out", "ask.in"), ("theirs.skipped", "ask.in")"#,
        ),
    ]
}

#[test]
fn the_other_sides_answer_does_not_change_its_move() {
    let content = Content::from_bundle(&crate::bundle_of(&guesses_at_answers()))
        .unwrap_or_else(|error| panic!("{error}"));
    for (card, lead_in) in [("step", ""), ("free_toll", ""), ("second_choice", "choose Go\n")] {
        let guess_after = |answer: &str| {
            let scenario = format!("stage dummy\nadd hand {card}\nplay {card}\n{lead_in}as enemy1 {answer}");
            best_move(&after(&content, &scenario), BUDGET).unwrap()
        };
        assert_eq!(guess_after("choose @1"), guess_after("skip"), "{card}");
    }
}

#[test]
fn a_secret_in_a_count_or_a_modifier_does_not_change_its_move() {
    let guess = |nodes: &str, wires: &str| {
        format!(
            r#"Card(format: 1, id: "guess", tags: ["exhaust"], own_variables: {{"coin": 0, "answer": 0}}, graph: (nodes: {{{nodes}
                "play": (kind: "on_play"), "roll": (kind: "roll", set: {{"max": 2}}), "foes": (kind: "units"),
                "ask": (kind: "choose_mode", set: {{"modes": ["One", "Two"]}}), "keep": (kind: "set_var", set: {{"name": "coin"}}),
                "one": (kind: "set_var", set: {{"name": "answer", "value": 1}}), "two": (kind: "set_var", set: {{"name": "answer", "value": 2}}),
                "coin": (kind: "get_var", set: {{"name": "coin"}}), "answer": (kind: "get_var", set: {{"name": "answer"}}),
                "is_right": (kind: "compare"), "judge": (kind: "branch"), "win": (kind: "end_battle"), "lose": (kind: "end_battle", set: {{"outcome": "loss"}}),
            }}, wires: [{wires}, ("ask.mode1", "one.in"), ("ask.mode2", "two.in"), ("coin.value", "is_right.a"), ("answer.value", "is_right.b"),
                ("is_right.result", "judge.condition"), ("judge.true", "win.in"), ("judge.false", "lose.in")]))"#
        )
    };
    let first_pass = r#""is_first": (kind: "compare", set: {"b": 0}), "first": (kind: "gate"), "number": (kind: "add", set: {"b": 1}),"#;
    let passes = r#"("play.out", "roll.in"), ("roll.out", "passes.in"), ("passes.index", "number.a"), ("number.result", "keep.value"),
        ("passes.body", "keep.in"), ("keep.out", "first.in"), ("passes.index", "is_first.a"), ("is_first.result", "first.allow"),
        ("first.out", "ask.in"), ("passes.done", "judge.in")"#;
    let healer = |id: &str, more: u8| {
        format!(
            r#"Card(format: 1, id: "{id}", graph: (nodes: {{"more": (kind: "modify_healing", set: {{"value": {more}, "whose": "anyone", "active_in": ["hand"]}})}}))"#
        )
    };
    let games = [
        guess(
            &format!(r#"{first_pass} "passes": (kind: "loop"),"#),
            &format!(r#"{passes}, ("roll.value", "passes.count")"#),
        ),
        guess(
            &format!(r#"{first_pass} "passes": (kind: "foreach"), "all": (kind: "range"),"#),
            &format!(r#"{passes}, ("roll.value", "all.to"), ("all.list", "passes.collection")"#),
        ),
        guess(
            r#""make": (kind: "create_cards", set: {"cards": ["slight", "strong"], "to": "deck", "spot": "random"}), "draw": (kind: "draw"),
            "heal": (kind: "heal", set: {"amount": 1}), "before": (kind: "before_heal", set: {"whose": "anyone"}),"#,
            r#"("play.out", "make.in"), ("foes.leader", "make.owner"), ("make.out", "draw.in"), ("foes.units", "draw.units"), ("draw.out", "heal.in"),
                ("heal.out", "ask.in"), ("before.out", "keep.in"), ("before.amount", "keep.value"), ("one.out", "judge.in"), ("two.out", "judge.in")"#,
        ),
    ];
    for game in games {
        let bundle = crate::bundle_of(&[game.clone(), healer("slight", 0), healer("strong", 1)]);
        let content = Content::from_bundle(&bundle).unwrap_or_else(|error| panic!("{error}"));
        assert_guesses_blindly(&content, "guess");
    }
}

#[test]
fn a_roll_that_the_prompt_shows_is_used() {
    let card = r#"Card(format: 1, id: "open", graph: (nodes: {
        "play": (kind: "on_play"), "toss": (kind: "chance"), "win": (kind: "end_battle"),
        "ask": (kind: "choose_mode", set: {"modes": ["One", "Two"], "prompt": "It is one."}),
        "twin": (kind: "choose_mode", set: {"modes": ["One", "Two"], "prompt": "It is two."}),
        "lose": (kind: "end_battle", set: {"outcome": "loss"}),
    }, wires: [("play.out", "toss.in"), ("toss.yes", "ask.in"), ("toss.no", "twin.in"),
        ("ask.mode1", "win.in"), ("ask.mode2", "lose.in"), ("twin.mode2", "win.in"), ("twin.mode1", "lose.in")]))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[card.to_owned()])).unwrap();
    for seed in 0..8 {
        let battle = after(&content, &format!("battle dummy deck=open seed={seed}\nplay open"));
        let is_two = battle.choice().unwrap().prompt() == "It is two.";
        assert_eq!(best_move(&battle, BUDGET), Some(Move::Choose(vec![is_two.into()])));
    }
}

#[test]
fn a_roll_makes_it_forget_neither_its_place_nor_an_earlier_write() {
    let card = r#"Card(format: 1, id: "sure", graph: (variables: {"x": false}, nodes: {
        "play": (kind: "on_play"), "before": (kind: "set_var", set: {"name": "x", "value": true}), "roll": (kind: "roll"),
        "first": (kind: "choose_mode", set: {"modes": ["One", "Two"]}), "second": (kind: "choose_mode", set: {"modes": ["One", "Two"]}),
        "x": (kind: "get_var", set: {"name": "x"}), "later": (kind: "set_var", set: {"name": "x"}),
        "win": (kind: "end_battle"), "lose": (kind: "end_battle", set: {"outcome": "loss"}), "hurt": (kind: "branch"),
    }, wires: [("play.out", "before.in"), ("before.out", "roll.in"), ("roll.out", "first.in"), ("first.mode1", "second.in"),
        ("first.mode2", "lose.in"), ("second.mode2", "hurt.in"), ("x.value", "hurt.condition"), ("hurt.false", "lose.in"),
        ("hurt.true", "later.in"), ("later.out", "win.in")]))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[card.to_owned()])).unwrap();
    let battle = after(&content, "battle dummy deck=sure\nplay sure\nchoose One");
    assert_eq!(best_move(&battle, BUDGET), Some(Move::Choose(vec![1])));
}

#[test]
fn a_hidden_intent_does_not_change_its_move_and_a_shown_one_does() {
    let definitions = r#"
        Unit(format: 1, id: "wolf", hp: 10, moves: {"doze": (), "bite": (look: Attack, damage: 9)}, graph: (
            nodes: {
                "plan": (kind: "on_plan"), "pick": (kind: "set_intent", set: {"move": ["doze", "bite"]}),
                "act": (kind: "on_move", set: {"move": "bite"}), "hit": (kind: "damage", set: {"amount": 9}),
            },
            wires: [("plan.out", "pick.in"), ("act.out", "hit.in")],
        )),
        Relic(format: 1, id: "fog", graph: (nodes: {"hide": (kind: "hide_intent", set: {"whose": "enemy"})})),
        Card(format: 1, id: "jab", cost: 3, target: Enemy, graph: (
            nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 5})}, wires: [("play.out", "hit.in")],
        )),
        Card(format: 1, id: "guard", cost: 3, graph: (
            nodes: {"play": (kind: "on_play"), "up": (kind: "gain_block", set: {"amount": 9})}, wires: [("play.out", "up.in")],
        ))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[definitions.to_owned()])).unwrap();
    let moves = |relics: &str| {
        let of_seed = |seed| {
            let battle = after(&content, &format!("stage wolf {relics} seed={seed}\nadd hand jab guard"));
            command_of(&battle, &best_move(&battle, BUDGET).unwrap()).unwrap().to_string()
        };
        BTreeSet::from_iter((0..12).map(of_seed)).len()
    };
    assert_eq!([moves("relics=fog"), moves("")], [1, 2]);
}

#[test]
fn a_hidden_intent_that_a_graph_has_kept_does_not_change_its_move() {
    let definitions = r#"
        Unit(format: 1, id: "wolf", hp: 10, moves: {"doze": (), "bite": (look: Attack)}, graph: (
            nodes: {"plan": (kind: "on_plan"), "pick": (kind: "set_intent", set: {"move": ["doze", "bite"]}), "hide": (kind: "hide_intent")},
            wires: [("plan.out", "pick.in")],
        )),
        Card(format: 1, id: "guess", target: Enemy, graph: (variables: {"bites": false}, nodes: {
            "play": (kind: "on_play"), "info": (kind: "unit_info"), "keep": (kind: "set_var", set: {"name": "bites"}),
            "bites": (kind: "get_var", set: {"name": "bites"}), "ask": (kind: "choose_mode", set: {"modes": ["Bite", "Doze"]}),
            "first": (kind: "branch"), "second": (kind: "branch"), "win": (kind: "end_battle"), "lose": (kind: "end_battle", set: {"outcome": "loss"}),
        }, wires: [("play.out", "keep.in"), ("play.target", "info.unit"), ("info.intends_attack", "keep.value"), ("keep.out", "ask.in"),
            ("ask.mode1", "first.in"), ("ask.mode2", "second.in"), ("bites.value", "first.condition"), ("bites.value", "second.condition"),
            ("first.true", "win.in"), ("first.false", "lose.in"), ("second.true", "lose.in"), ("second.false", "win.in")]))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[definitions.to_owned()])).unwrap();
    let guess = |seed| {
        let battle = after(&content, &format!("stage wolf seed={seed}\nadd hand guess\nplay guess"));
        format!("{:?}", best_move(&battle, BUDGET))
    };
    assert_eq!(BTreeSet::from_iter((0..12).map(guess)).len(), 1);
}

#[test]
fn a_dropped_trigger_leaves_nothing_behind() {
    let definitions = r#"
        Card(format: 1, id: "lurker", graph: (nodes: {"drawn": (kind: "on_drawn"), "link": (kind: "ability")}, wires: [("drawn.out", "link.in")])),
        Card(format: 1, id: "gift", graph: (
            nodes: {"play": (kind: "on_play"), "foes": (kind: "units"), "draw": (kind: "draw"), "ask": (kind: "choose_mode", set: {"modes": ["One", "Two"]})},
            wires: [("play.out", "draw.in"), ("foes.units", "draw.units"), ("draw.out", "ask.in")],
        ))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[definitions.to_owned()])).unwrap();
    let mut battle = after(&content, "stage dummy\nadd hand gift\nadd enemy1.deck lurker\nplay gift");
    let holds_its_run = |battle: &Battle| battle.save().contains(r#""link""#);
    assert!(holds_its_run(&battle));
    battle.forget_all_secrets(battle.player(), 0);
    assert!(!holds_its_run(&battle), "{}", battle.save());
}

#[test]
fn it_forgets_a_rolled_term_and_a_secret_use() {
    let definitions = r#"
        Card(format: 1, id: "exile", graph: (
            nodes: {"play": (kind: "on_play"), "roll": (kind: "roll", set: {"min": 7000, "max": 7000}), "hand": (kind: "cards_in"),
                "away": (kind: "sit_out", set: {"until": "turn_end"})},
            wires: [("play.out", "roll.in"), ("roll.out", "away.in"), ("roll.value", "away.times"), ("hand.cards", "away.targets")],
        )),
        Card(format: 1, id: "lurker", graph: (
            nodes: {"seen": (kind: "on_card_played", set: {"whose": "enemy"}), "whisper": (kind: "ability", set: {"secretly": true, "limit": 1})},
            wires: [("seen.out", "whisper.in")],
        ))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[definitions.to_owned()])).unwrap();
    let mut battle = after(&content, "stage dummy\nadd hand exile exile\nadd enemy1.hand lurker\nplay exile");
    let holds = |battle: &Battle| ["7000", "whisper"].map(|word| battle.save().contains(word));
    assert_eq!(holds(&battle), [true, true]);
    battle.forget_all_secrets(battle.player(), 0);
    assert_eq!(holds(&battle), [false, false], "{}", battle.save());
}

#[test]
fn a_loop_keeps_a_length_that_no_secret_decided() {
    // The first pass spends the energy that the loop counted. Three answers of Two win.
    let card = r#"Card(format: 1, id: "invest", cost: 0, graph: (nodes: {
        "play": (kind: "on_play"), "roll": (kind: "roll"), "energy": (kind: "stat", set: {"stat": "energy"}), "passes": (kind: "loop"),
        "spend": (kind: "change_stat", set: {"how": "set"}), "ask": (kind: "choose_mode", set: {"modes": ["One", "Two"]}),
        "foes": (kind: "units"), "hit": (kind: "damage", set: {"amount": 5}), "save": (kind: "gain_block", set: {"amount": 1}),
        "block": (kind: "stat", set: {"stat": "block"}), "is_three": (kind: "compare", set: {"b": 3}), "judge": (kind: "branch"),
        "win": (kind: "end_battle"), "lose": (kind: "end_battle", set: {"outcome": "loss"}),
    }, wires: [("play.out", "roll.in"), ("roll.out", "passes.in"), ("energy.value", "passes.count"), ("passes.body", "spend.in"),
        ("spend.out", "ask.in"), ("ask.mode1", "hit.in"), ("foes.units", "hit.targets"), ("ask.mode2", "save.in"), ("passes.done", "judge.in"),
        ("block.value", "is_three.a"), ("is_three.result", "judge.condition"), ("judge.true", "win.in"), ("judge.false", "lose.in")]))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[card.to_owned()])).unwrap();
    let battle = after(&content, "battle dummy deck=invest\nplay invest");
    assert_eq!(best_move(&battle, BUDGET), Some(Move::Choose(vec![1])));
}

#[test]
fn it_does_not_suppose_a_roll_that_has_plainly_not_been_made() {
    let definitions = r#"
        Card(format: 1, id: "hex", battle_variables: {"curse": 0}, graph: (
            nodes: {"play": (kind: "on_play"), "roll": (kind: "roll", set: {"min": 1, "max": 6}), "keep": (kind: "set_var", set: {"name": "curse"})},
            wires: [("play.out", "roll.in"), ("roll.out", "keep.in"), ("roll.value", "keep.value")],
        )),
        Card(format: 1, id: "dare", tags: ["exhaust"], graph: (nodes: {
            "play": (kind: "on_play"), "ask": (kind: "choose_mode", set: {"modes": ["Wait", "Dare"]}),
            "curse": (kind: "get_var", set: {"name": "curse"}), "is_clear": (kind: "compare", set: {"b": 0}), "judge": (kind: "branch"),
            "win": (kind: "end_battle"), "lose": (kind: "end_battle", set: {"outcome": "loss"}),
        }, wires: [("play.out", "ask.in"), ("ask.mode2", "judge.in"), ("curse.value", "is_clear.a"), ("is_clear.result", "judge.condition"),
            ("judge.true", "win.in"), ("judge.false", "lose.in")]))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[definitions.to_owned()])).unwrap();
    let answer = |lead_in: &str| {
        best_move(&after(&content, &format!("stage dummy\nadd hand hex dare\n{lead_in}play dare")), BUDGET)
    };
    assert_eq!(answer(""), Some(Move::Choose(vec![1])));
    assert_eq!(answer("play hex\n"), Some(Move::Choose(vec![0])));
}
