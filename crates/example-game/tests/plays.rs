const BUNDLE: &str = r#"Bundle(format: 1, project: (format: 1), definitions: [Card(format: 1, id: "toss", target: Enemy, graph: (
    nodes: {
        "play": (kind: "on_play"),
        "hand": (kind: "cards_in"),
        "pick": (kind: "choice", set: {"prompt": "Toss a card"}),
        "toss": (kind: "move_cards"),
        "hit": (kind: "damage", set: {"amount": 9}),
    },
    wires: [("play.out", "pick.in"), ("hand.cards", "pick.options"), ("pick.on_chosen", "toss.in"), ("pick.chosen", "toss.cards"), ("toss.out", "hit.in")],
))])"#;

#[test]
fn it_saves_in_the_middle_of_a_choice_loads_and_finishes() {
    let played = cardwave_example_game::play(BUNDLE, "toss", "dummy").unwrap();
    assert_eq!(played.reloads, 1);
    assert_eq!(played.enemy_hp, 91);
    assert_eq!(played.story[1], "Saved and loaded while asking: Toss a card");
}
