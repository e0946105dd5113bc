//! Fused nodes must end as they do one by one.

use cardwave_battle::{Awaiting, Battle, Content, DefinitionKind, Dice, Event, Setup, Side, Stream};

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

/// The card `act`, with each way of fusing an input. Unless it `is_fused`, an Either in each wire prevents that.
fn with_inputs(is_fused: bool, dice: &mut Dice) -> Content {
    let mut any = |options: &[&'static str]| options[dice.below(options.len())];
    let from = any(&["hand", "discard", "deck"]);
    let to = any(&["hand", "discard", "deck", "removed"]);
    let tags =
        any(&["", r#""tag": "red","#, r#""without_tag": "red","#, r#""tag": "blue", "without_tag": "red","#]);
    let whose = any(&["", r#"("party.units", "pile.of"),"#]);
    let heard_in = any(&["removed", "field", "field"]);
    let mut nodes = String::new();
    let mut wires = String::new();
    let inputs =
        [("pile.cards", "move.cards"), ("foes.units", "each.collection"), ("power.value", "hit.amount")];
    for (place, (output, input)) in inputs.into_iter().enumerate() {
        if is_fused {
            wires += &format!(r#"("{output}", "{input}"),"#);
        } else {
            nodes += &format!(r#""via{place}": (kind: "select", set: {{"condition": true}}),"#);
            wires += &format!(r#"("{output}", "via{place}.if_true"), ("via{place}.result", "{input}"),"#);
        }
    }
    let act = format!(
        r#"Card(format: 1, id: "act", max_upgrades: 2, numbers: {{"power": (base: 1, upgrade: 2)}}, graph: (
            nodes: {{
                "play": (kind: "on_play"), "party": (kind: "units", set: {{"side": "allies"}}), {nodes}
                "pile": (kind: "cards_in", set: {{{tags} "zone": "{from}"}}), "move": (kind: "move_cards", set: {{"to": "{to}"}}),
                "moved": (kind: "foreach"), "guard": (kind: "gain_block", set: {{"amount": 1}}),
                "foes": (kind: "units"), "each": (kind: "foreach"), "wait": (kind: "wait"),
                "power": (kind: "number", set: {{"name": "power"}}), "hit": (kind: "damage"),
            }},
            wires: [
                ("play.out", "move.in"), ("move.out", "moved.in"), ("move.moved", "moved.collection"), {wires} {whose}
                ("moved.body", "guard.in"), ("moved.done", "each.in"), ("each.body", "hit.in"), ("each.element", "hit.targets"),
                ("each.done", "wait.in"),
            ],
        ))"#
    );
    let blue = format!(
        r#"Card(format: 1, id: "blue", tags: ["blue"], graph: (
            nodes: {{"came": (kind: "on_zone_entered", set: {{"zone": "{heard_in}"}}), "guard": (kind: "gain_block", set: {{"amount": 5}})}},
            wires: [("came.out", "guard.in")],
        ))"#
    );
    let plain = r#"Card(format: 1, id: "plain", graph: ())"#.to_owned();
    let red = r#"Card(format: 1, id: "red", tags: ["red"], graph: ())"#.to_owned();
    Content::from_bundle(&crate::bundle_of(&[act, blue, plain, red]))
        .unwrap_or_else(|error| panic!("{error}"))
}

/// All that happens when `act` is played among random cards and units, and the battle afterwards.
fn play_with_inputs(is_fused: bool, seed: u64) -> (Vec<Event>, String) {
    let dice = &mut Dice::new(seed, Stream::Bots);
    let mut setup = Setup::new(&with_inputs(is_fused, dice));
    for _ in 0..=dice.below(2) {
        setup.add_enemy("dummy").expect("an enemy");
    }
    if dice.below(4) == 0 {
        setup.add_ally("dummy").expect("an ally");
    }
    let mut battle = Battle::stage(&setup, seed).expect("a battle");
    battle.run_unwatched();
    let player = battle.player();
    let card = battle.add_card(player, "hand", ["act", "act+", "act++"][dice.below(3)]).expect("a card");
    let kinds = [&["plain"][..], &["red"], &["blue"], &["plain", "red", "blue"]][dice.below(4)];
    for zone in ["hand", "discard", "deck"] {
        for _ in 0..dice.below(8) {
            let other = battle.add_card(player, zone, kinds[dice.below(kinds.len())]).expect("a card");
            if dice.below(40) == 0 {
                battle.set_tag(other, "red", dice.below(2) == 0).expect("a tag");
            }
        }
    }
    let mut events = Vec::new();
    battle.play(card, None).expect("a play");
    assert_eq!(battle.run(&mut events), Awaiting::Timer);
    // The two graphs differ, and so do their hashes in a save. The work that they have been charged must not.
    let work = Vec::from_iter(battle.save().lines().filter(|line| line.contains("work:")).map(str::to_owned));
    assert_eq!(work.len(), 1);
    battle.tick(battle.time_left().unwrap_or_default());
    assert_eq!(battle.run(&mut events), Awaiting::Input);
    (events, work.concat() + &battle.save())
}

#[test]
fn the_compiled_form_shows_fused_inputs() {
    let fused_lines = |is_fused| {
        let content = with_inputs(is_fused, &mut Dice::new(2, Stream::Bots));
        let listing = content.listing(DefinitionKind::Card, "act").unwrap();
        Vec::from_iter(listing.lines().filter(|line| line.contains("fused")).map(str::to_owned))
    };
    let expected = [
        "move: action, fused [pile] -> moved",
        "each: loop, fused [foes] -> hit, wait",
        "hit: action, fused [power] -> stop",
    ];
    assert_eq!(fused_lines(true), expected);
    assert!(fused_lines(false).is_empty());
}

#[test]
fn a_fused_input_gives_what_its_node_would() {
    for seed in 0..400 {
        assert_eq!(play_with_inputs(true, seed), play_with_inputs(false, seed), "seed {seed}");
    }
}

#[test]
fn a_result_with_no_wire_is_not_saved() {
    let card = r#"Card(format: 1, id: "act", target: Enemy, graph: (
        nodes: {
            "play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 3}),
            "wait": (kind: "wait"), "guard": (kind: "gain_block"),
        },
        wires: [("play.out", "hit.in"), ("hit.out", "wait.in"), ("wait.out", "guard.in"), ("hit.blocked", "guard.amount")],
    ))"#;
    let content = Content::from_bundle(&crate::bundle_of(&[card.to_owned()])).unwrap();
    let mut battle = Battle::stage(Setup::new(&content).add_enemy("dummy").unwrap(), 0).unwrap();
    battle.run_unwatched();
    battle.set_stat(battle.living(Side::Enemy)[0], "block", 1).unwrap();
    let card = battle.add_card(battle.player(), "hand", "act").unwrap();
    battle.play(card, None).unwrap();
    assert_eq!(battle.run(&mut Vec::new()), Awaiting::Timer);
    let save = battle.save();
    assert!(save.contains(r#""blocked""#) && !save.contains(r#""hp_lost""#), "{save}");
}

fn faults_of(card: &str, enemies: usize, run: impl Fn(&mut Battle) -> Awaiting) -> u64 {
    let filler = r#"Card(format: 1, id: "filler", graph: ())"#;
    let content =
        Content::from_bundle(&crate::bundle_of(&[card.to_owned(), filler.to_owned()])).expect("content");
    let mut setup = Setup::new(&content);
    for _ in 0..enemies {
        setup.add_enemy("dummy").expect("an enemy");
    }
    let mut battle = Battle::stage(&setup, 0).expect("a battle");
    battle.run_unwatched();
    let card = battle.add_card(battle.player(), "hand", "act").expect("a card");
    battle.play(card, None).expect("a play");
    assert_eq!(run(&mut battle), Awaiting::Input);
    battle.faults()
}

const FILL_DECK: &str = r#""play": (kind: "on_play"), "make": (kind: "create_cards", set: {"cards": ["filler"], "count": 10000, "to": "deck"}),"#;

#[test]
fn a_list_that_only_a_watcher_has_meets_no_limit() {
    let card = format!(
        r#"Card(format: 1, id: "act", graph: (
            nodes: {{{FILL_DECK} "loop": (kind: "loop", set: {{"count": 2000}}), "later": (kind: "delayed_trigger")}},
            wires: [("play.out", "make.in"), ("make.out", "loop.in"), ("loop.body", "later.in")]))"#
    );
    assert_eq!(faults_of(&card, 1, Battle::run_unwatched), 0);
    assert_eq!(faults_of(&card, 1, |battle| battle.run(&mut Vec::new())), 0);
}

#[test]
fn an_action_on_several_targets_works_its_amount_out_once() {
    let card = format!(
        r#"Card(format: 1, id: "act", graph: (
            nodes: {{{FILL_DECK} "loop": (kind: "loop", set: {{"count": 10000}}), "guard": (kind: "gain_block"),
                "foes": (kind: "units"), "deck": (kind: "cards_in", set: {{"zone": "deck"}})}},
            wires: [("play.out", "make.in"), ("make.out", "loop.in"), ("loop.body", "guard.in"),
                ("foes.units", "guard.targets"), ("deck.count", "guard.amount")]))"#
    );
    assert_eq!(faults_of(&card, 2, Battle::run_unwatched), 0);
}
