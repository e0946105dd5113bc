//! The search bot does not know a roll that a graph holds, wherever that is kept.

use cardwave_battle::Content;

use crate::fairness::assert_guesses_blindly;

/// Each card holds a coin that it has tossed, asks for a guess, and wins the battle if that is right.
fn guessing_games() -> Vec<String> {
    const GUESS: &str = r#""ask": (kind: "choose_mode", set: {"modes": ["One", "Two"]}),
        "is1": (kind: "compare", set: {"b": 1}), "is2": (kind: "compare", set: {"b": 2}),
        "if1": (kind: "gate"), "if2": (kind: "gate"), "win": (kind: "end_battle"),"#;
    let card = |id: &str, fields: &str, nodes: &str, wires: &str, coin: &str| {
        format!(
            r#"Card(format: 1, id: "{id}", tags: ["exhaust"], {fields} graph: (nodes: {{"play": (kind: "on_play"), {GUESS} {nodes}}}, wires: [{wires},
                ("ask.mode1", "if1.in"), ("ask.mode2", "if2.in"), ("{coin}", "is1.a"), ("{coin}", "is2.a"),
                ("is1.result", "if1.allow"), ("is2.result", "if2.allow"), ("if1.out", "win.in"), ("if2.out", "win.in")]))"#
        )
    };
    let roll = r#""roll": (kind: "roll", set: {"max": 2}),"#;
    let variable = r#"own_variables: {"coin": 0},"#;
    let keep = r#""keep": (kind: "set_var", set: {"name": "coin", "value": 1}), "coin": (kind: "get_var", set: {"name": "coin"}),"#;
    let event = r#""tell": (kind: "emit_event", set: {"event": "toss"}), "heard": (kind: "on_event", set: {"event": "toss"}),"#;
    let telling = r#"("roll.out", "tell.in"), ("roll.value", "tell.value")"#;
    let make = |zone| {
        format!(
            r#"{keep} "make": (kind: "create_cards", set: {{"cards": ["one", "two"], "to": "{zone}", "spot": "random"}}),
            "cost": (kind: "stat", set: {{"stat": "cost"}}),"#
        )
    };
    let top_cost = r#""deck": (kind: "cards_in", set: {"zone": "deck"}), "top": (kind: "item_at"), "cost": (kind: "stat", set: {"stat": "cost"}),"#;
    let top_cost_wires = r#"("deck.cards", "top.list"), ("top.item", "cost.of"),"#;
    // Once it has been drawn, its owner loses if the player's energy is this.
    let caller = |id: &str, energy: i64| {
        format!(
            r#"Card(format: 1, id: "{id}", graph: (nodes: {{
                "drawn": (kind: "on_drawn", set: {{"timing": "queued"}}), "foes": (kind: "units"), "energy": (kind: "stat", set: {{"stat": "energy"}}),
                "is": (kind: "compare", set: {{"b": {energy}}}), "if": (kind: "gate"), "lose": (kind: "end_battle", set: {{"outcome": "loss"}}),
            }}, wires: [("drawn.out", "if.in"), ("foes.leader", "energy.of"), ("energy.value", "is.a"), ("is.result", "if.allow"), ("if.out", "lose.in")]))"#
        )
    };
    let two_cards =
        r#""make": (kind: "create_cards", set: {"cards": ["one", "two"], "to": "deck", "spot": "random"}),"#;
    let theirs = r#""foes": (kind: "units"),"#;
    vec![
        card("result", "", roll, r#"("play.out", "roll.in"), ("roll.out", "ask.in")"#, "roll.value"),
        card("pick", "", r#""pick": (kind: "pick", set: {"list": [1, 2]}),"#, r#"("play.out", "pick.in"), ("pick.out", "ask.in")"#, "pick.item"),
        card(
            "earlier_step",
            "",
            &format!(r#"{roll} "steps": (kind: "sequence"),"#),
            r#"("play.out", "steps.in"), ("steps.step0", "roll.in"), ("steps.step1", "ask.in")"#,
            "roll.value",
        ),
        card(
            "earlier_wave",
            variable,
            &format!(r#"{roll} {keep} "drawn": (kind: "on_drawn"),"#),
            r#"("drawn.out", "roll.in"), ("roll.out", "keep.in"), ("roll.value", "keep.value"), ("play.out", "ask.in")"#,
            "coin.value",
        ),
        card(
            "branch",
            variable,
            &format!(r#"{keep} "toss": (kind: "chance"), "other": (kind: "set_var", set: {{"name": "coin", "value": 2}}),"#),
            r#"("play.out", "toss.in"), ("toss.yes", "keep.in"), ("toss.no", "other.in"), ("keep.out", "ask.in"), ("other.out", "ask.in")"#,
            "coin.value",
        ),
        card("function", "", r#""toss": (kind: "call", set: {"function": "toss"}),"#, r#"("play.out", "toss.in"), ("toss.out", "ask.in")"#, "toss.side"),
        card(
            "each",
            "",
            r#""pick": (kind: "pick", set: {"list": [1, 2]}), "each": (kind: "foreach"),"#,
            r#"("play.out", "pick.in"), ("pick.out", "each.in"), ("pick.picked", "each.collection"), ("each.body", "ask.in")"#,
            "each.element",
        ),
        card(
            "copied",
            r#"own_variables: {"coin": 0, "first": 0},"#,
            &format!(r#"{roll} {keep} "drawn": (kind: "on_drawn"), "hold": (kind: "set_var", set: {{"name": "first"}}), "first": (kind: "get_var", set: {{"name": "first"}}),"#),
            r#"("drawn.out", "roll.in"), ("roll.out", "hold.in"), ("roll.value", "hold.value"), ("play.out", "keep.in"), ("first.value", "keep.value"), ("keep.out", "ask.in")"#,
            "coin.value",
        ),
        card("told", "", &format!("{roll} {event}"), &format!(r#"{telling}, ("play.out", "roll.in"), ("heard.out", "ask.in")"#), "heard.value"),
        card(
            "told_earlier",
            variable,
            &format!(r#"{roll} {event} {keep} "drawn": (kind: "on_drawn"),"#),
            &format!(r#"{telling}, ("drawn.out", "roll.in"), ("heard.out", "keep.in"), ("heard.value", "keep.value"), ("play.out", "ask.in")"#),
            "coin.value",
        ),
        card(
            "looked",
            variable,
            &format!(r#"{} "deck": (kind: "cards_in", set: {{"zone": "deck"}}), "top": (kind: "item_at"),"#, make("deck")),
            r#"("play.out", "make.in"), ("make.out", "keep.in"), ("keep.out", "ask.in"),
                ("deck.cards", "top.list"), ("top.item", "cost.of"), ("cost.value", "keep.value")"#,
            "coin.value",
        ),
        card(
            "looked_in_function",
            variable,
            &format!(r#"{} "top": (kind: "call", set: {{"function": "outer"}}),"#, make("deck")),
            r#"("play.out", "make.in"), ("make.out", "keep.in"), ("keep.out", "ask.in"), ("top.card", "cost.of"), ("cost.value", "keep.value")"#,
            "coin.value",
        ),
        r#"Function(format: 1, id: "outer", pure: true, outputs: {"card": Entity("card")}, graph: (
            nodes: {"inner": (kind: "call", set: {"function": "inner"}), "back": (kind: "return")}, wires: [("inner.card", "back.card")]))"#
            .to_owned(),
        r#"Function(format: 1, id: "inner", pure: true, outputs: {"card": Entity("card")}, graph: (
            nodes: {"deck": (kind: "cards_in", set: {"zone": "deck"}), "top": (kind: "item_at"), "back": (kind: "return")},
            wires: [("deck.cards", "top.list"), ("top.item", "back.card")]))"#
            .to_owned(),
        card(
            "face_down",
            variable,
            &format!(
                r#"{} {theirs} "hide": (kind: "turn_face_down"), "mix": (kind: "shuffle", set: {{"zone": "field"}}),
                "field": (kind: "cards_in", set: {{"zone": "field"}}), "top": (kind: "item_at"),"#,
                make("field")
            ),
            r#"("play.out", "make.in"), ("foes.leader", "make.owner"), ("make.out", "hide.in"), ("make.created", "hide.cards"),
                ("hide.out", "mix.in"), ("foes.units", "mix.units"), ("mix.out", "keep.in"), ("keep.out", "ask.in"),
                ("foes.units", "field.of"), ("field.cards", "top.list"), ("top.item", "cost.of"), ("cost.value", "keep.value")"#,
            "coin.value",
        ),
        card(
            "overheard",
            variable,
            &format!(r#"{} {theirs} "draw": (kind: "draw"), "drawn": (kind: "on_drawn", set: {{"whose": "enemy"}}),"#, make("deck")),
            r#"("play.out", "make.in"), ("foes.leader", "make.owner"), ("make.out", "draw.in"), ("foes.units", "draw.units"), ("draw.out", "ask.in"),
                ("drawn.out", "keep.in"), ("drawn.card", "cost.of"), ("cost.value", "keep.value")"#,
            "coin.value",
        ),
        card(
            "parameter",
            "",
            &format!(r#"{roll} {event} "link": (kind: "ability"),"#),
            r#"("play.out", "roll.in"), ("roll.out", "tell.in"), ("heard.out", "link.in"), ("link.operation", "ask.in"),
                ("roll.value", "tell.value"), ("heard.value", "link.parameter")"#,
            "link.value",
        ),
        card(
            "condition",
            variable,
            &format!(
                r#"{} "deck": (kind: "cards_in", set: {{"zone": "deck"}}), "top": (kind: "item_at"), "is_dear": (kind: "compare", set: {{"b": 2}}),
                {event} "two": (kind: "set_var", set: {{"name": "coin", "value": 2}}),"#,
                make("deck")
            ),
            r#"("play.out", "make.in"), ("make.out", "keep.in"), ("keep.out", "tell.in"), ("tell.out", "ask.in"), ("heard.out", "two.in"),
                ("deck.cards", "top.list"), ("top.item", "cost.of"), ("cost.value", "is_dear.a"), ("is_dear.result", "heard.when")"#,
            "coin.value",
        ),
        card(
            "written_on_cards",
            "",
            &format!(
                r#"{roll} {top_cost} "make": (kind: "create_cards", set: {{"cards": ["one"], "to": "deck"}}),
                "write": (kind: "change_stat", set: {{"stat": "cost", "how": "set"}}),"#
            ),
            &format!(
                r#"{top_cost_wires} ("play.out", "make.in"), ("make.out", "roll.in"), ("roll.out", "write.in"), ("write.out", "ask.in"),
                ("make.created", "write.targets"), ("roll.value", "write.amount")"#
            ),
            "cost.value",
        ),
        card(
            "made_unseen",
            "",
            &format!(
                r#"{top_cost} "pool": (kind: "card_pool", set: {{"tag": "coin"}}), "pick": (kind: "pick"),
                "make": (kind: "create_cards", set: {{"to": "deck"}}),"#
            ),
            &format!(
                r#"{top_cost_wires} ("play.out", "pick.in"), ("pool.pool", "pick.list"), ("pick.out", "make.in"),
                ("pick.picked", "make.cards"), ("make.out", "ask.in")"#
            ),
            "cost.value",
        ),
        card(
            "transformed_unseen",
            "",
            &format!(
                r#"{top_cost} "make": (kind: "create_cards", set: {{"cards": ["one"], "to": "deck"}}),
                "toss": (kind: "chance"), "turn": (kind: "transform", set: {{"into": "two"}}),"#
            ),
            &format!(
                r#"{top_cost_wires} ("play.out", "make.in"), ("make.out", "toss.in"), ("toss.yes", "turn.in"),
                ("make.created", "turn.cards"), ("turn.out", "ask.in"), ("toss.no", "ask.in")"#
            ),
            "cost.value",
        ),
        card(
            "buried",
            "",
            r#""other": (kind: "create_cards", set: {"cards": ["two"], "to": "deck"}), "deck": (kind: "cards_in", set: {"zone": "deck"}),
            "bury": (kind: "create_cards", set: {"cards": ["one"], "to": "deck", "spot": "random"}), "top": (kind: "item_at"),
            "is_top": (kind: "find"), "side": (kind: "select", set: {"if_true": 1, "if_false": 2}),"#,
            r#"("play.out", "other.in"), ("other.out", "bury.in"), ("bury.out", "ask.in"), ("deck.cards", "top.list"),
                ("bury.created", "is_top.list"), ("top.item", "is_top.item"), ("is_top.found", "side.condition")"#,
            "side.result",
        ),
        card(
            "result_of_action",
            "",
            r#""make": (kind: "create_cards", set: {"cards": ["one", "two"], "to": "deck", "spot": "random"}),
            "deck": (kind: "cards_in", set: {"zone": "deck"}), "top": (kind: "item_at"),
            "write": (kind: "change_stat", set: {"stat": "cost", "how": "set", "amount": 3}),"#,
            r#"("play.out", "make.in"), ("make.out", "write.in"), ("write.out", "ask.in"), ("deck.cards", "top.list"), ("top.item", "write.targets")"#,
            "write.change",
        ),
        r#"Card(format: 1, id: "due_trigger", tags: ["exhaust"], graph: (nodes: {
            "play": (kind: "on_play"), "foes": (kind: "units"), "draw": (kind: "draw"),
            "make": (kind: "create_cards", set: {"cards": ["caller_one", "caller_two"], "to": "deck", "spot": "random"}),
            "ask": (kind: "choose_mode", set: {"modes": ["One", "Two"]}),
            "first": (kind: "change_stat", set: {"how": "set", "amount": 1}), "second": (kind: "change_stat", set: {"how": "set", "amount": 2}),
        }, wires: [("play.out", "make.in"), ("foes.leader", "make.owner"), ("make.out", "draw.in"), ("foes.units", "draw.units"),
            ("draw.out", "ask.in"), ("ask.mode1", "first.in"), ("ask.mode2", "second.in")]))"#
            .to_owned(),
        card(
            "pending_amount",
            "",
            &format!(r#"{roll} "guard": (kind: "gain_block"), "before": (kind: "before_block"),"#),
            r#"("play.out", "roll.in"), ("roll.out", "guard.in"), ("roll.value", "guard.amount"), ("before.out", "ask.in")"#,
            "before.amount",
        ),
        card(
            "burnt",
            "",
            &format!(r#"{top_cost} {two_cards} "burn": (kind: "destroy"),"#),
            &format!(r#"{top_cost_wires} ("play.out", "make.in"), ("make.out", "burn.in"), ("top.item", "burn.targets"), ("burn.out", "ask.in")"#),
            "cost.value",
        ),
        card(
            "given_away",
            "",
            &format!(r#"{top_cost} {two_cards} {theirs} "give": (kind: "move_cards", set: {{"to": "hand"}}),"#),
            &format!(
                r#"{top_cost_wires} ("play.out", "make.in"), ("make.out", "give.in"), ("top.item", "give.cards"),
                ("foes.leader", "give.owner"), ("give.out", "ask.in")"#
            ),
            "cost.value",
        ),
        card(
            "one_of_two_made",
            "",
            &format!(
                r#"{top_cost} "toss": (kind: "chance"), "heads": (kind: "create_cards", set: {{"cards": ["one"], "to": "deck"}}),
                "tails": (kind: "create_cards", set: {{"cards": ["two"], "to": "deck"}}),"#
            ),
            &format!(
                r#"{top_cost_wires} ("play.out", "toss.in"), ("toss.yes", "heads.in"), ("toss.no", "tails.in"),
                ("heads.out", "ask.in"), ("tails.out", "ask.in")"#
            ),
            "cost.value",
        ),
        r#"Card(format: 1, id: "held_blow", tags: ["exhaust"], graph: (nodes: {
            "play": (kind: "on_play"), "foes": (kind: "units"), "both": (kind: "together"), "roll": (kind: "roll", set: {"max": 2}),
            "hit": (kind: "damage"), "ask": (kind: "choose_mode", set: {"modes": ["Two more", "One more"]}),
            "two": (kind: "damage", set: {"amount": 2}), "one": (kind: "damage", set: {"amount": 1}),
            "is_three": (kind: "compare", set: {"b": 3}), "if": (kind: "gate"), "win": (kind: "end_battle"),
        }, wires: [("play.out", "both.in"), ("both.body", "roll.in"), ("roll.out", "hit.in"), ("roll.value", "hit.amount"),
            ("hit.out", "ask.in"), ("ask.mode1", "two.in"), ("ask.mode2", "one.in"),
            ("foes.units", "hit.targets"), ("foes.units", "two.targets"), ("foes.units", "one.targets"),
            ("both.next", "if.in"), ("both.hp_lost", "is_three.a"), ("is_three.result", "if.allow"), ("if.out", "win.in")]))"#
            .to_owned(),
        card(
            "replaced_amount",
            variable,
            &format!(r#"{roll} {keep} "guard": (kind: "gain_block"), "before": (kind: "before_block"), "cancel": (kind: "cancel_action"),"#),
            r#"("play.out", "roll.in"), ("roll.out", "guard.in"), ("roll.value", "guard.amount"), ("guard.out", "ask.in"),
                ("before.out", "keep.in"), ("before.amount", "keep.value"), ("keep.out", "cancel.in")"#,
            "coin.value",
        ),
        caller("caller_one", 1),
        caller("caller_two", 2),
        r#"Card(format: 1, id: "one", cost: 1, tags: ["coin"], graph: ())"#.to_owned(),
        r#"Card(format: 1, id: "two", cost: 2, tags: ["coin"], graph: ())"#.to_owned(),
        card("asker", "", "", r#"("play.out", "ask.in")"#, "play.coin")
            .replace("Card(", "Function(")
            .replace(r#"tags: ["exhaust"]"#, r#"inputs: {"coin": 0}"#)
            .replace("on_play", "function_start"),
        format!(
            r#"Card(format: 1, id: "passed", tags: ["exhaust"], graph: (
                nodes: {{"play": (kind: "on_play"), {roll} "call": (kind: "call", set: {{"function": "asker"}})}},
                wires: [("play.out", "roll.in"), ("roll.out", "call.in"), ("roll.value", "call.coin")]))"#
        ),
        r#"Card(format: 1, id: "twin_questions", tags: ["exhaust"], graph: (nodes: {
            "play": (kind: "on_play"), "toss": (kind: "chance"), "win": (kind: "end_battle"),
            "ask": (kind: "choose_mode", set: {"modes": ["One", "Two"]}), "twin": (kind: "choose_mode", set: {"modes": ["One", "Two"]}),
        }, wires: [("play.out", "toss.in"), ("toss.yes", "ask.in"), ("toss.no", "twin.in"), ("ask.mode1", "win.in"), ("twin.mode2", "win.in")]))"#
            .to_owned(),
        format!(
            r#"Function(format: 1, id: "toss", outputs: {{"side": 0}}, graph: (nodes: {{"start": (kind: "function_start"), {roll} "back": (kind: "return")}},
                wires: [("start.out", "roll.in"), ("roll.out", "back.in"), ("roll.value", "back.side")]))"#
        ),
    ]
}

#[test]
fn a_held_roll_does_not_change_its_move() {
    let content =
        Content::from_bundle(&crate::bundle_of(&guessing_games())).unwrap_or_else(|error| panic!("{error}"));
    for card in [
        "result",
        "pick",
        "earlier_step",
        "earlier_wave",
        "branch",
        "function",
        "each",
        "copied",
        "passed",
        "told",
        "told_earlier",
        "looked",
        "looked_in_function",
        "face_down",
        "overheard",
        "parameter",
        "condition",
        "written_on_cards",
        "made_unseen",
        "transformed_unseen",
        "buried",
        "result_of_action",
        "due_trigger",
        "pending_amount",
        "burnt",
        "given_away",
        "one_of_two_made",
        "twin_questions",
        "held_blow",
        "replaced_amount",
    ] {
        assert_guesses_blindly(&content, card);
    }
}
