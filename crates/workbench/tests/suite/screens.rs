//! What `cardwave-host` gives a game's screen.

use cardwave_host::shapes::{Action, ActionKind, Awaiting, Card, EntityId, Happening, to_json};
use cardwave_host::{Game, printed_cards};
use serde_json::json;

use crate::starter;

const PLAYER: EntityId = EntityId(1);

fn started(setup: serde_json::Value) -> Game {
    let mut game = Game::start(&starter(), &setup.to_string(), 1).expect("a setup");
    while game.run(u64::MAX) == Awaiting::Steps {}
    game.clear_events();
    game
}

fn in_hand(game: &Game, id: &str) -> Card {
    let hand = game.state(Some(PLAYER)).units[0].zones["hand"].clone();
    hand.into_iter().flatten().find(|card| card.id == id).expect("the card")
}

fn play(game: &mut Game, id: &str) -> EntityId {
    let card = in_hand(game, id).entity;
    game.act(Action::new(ActionKind::Play, card)).expect("a legal play");
    game.run(u64::MAX);
    card
}

#[test]
fn a_setup_takes_a_whole_number_that_is_written_as_a_decimal() {
    let game = started(json!({"enemies": ["dummy"], "hp": 40.0, "statuses": [["strength", 2.0]]}));
    assert_eq!(game.state(None).units[0].hp, 40);
    assert!(Game::start(&starter(), r#"{"enemies": ["dummy"], "hp": 40.5}"#, 1).is_err());
}

#[test]
fn a_cards_text_comes_in_parts_with_what_modifiers_have_done() {
    let game = started(json!({"enemies": ["dummy"], "deck": ["strike"], "statuses": [["strength", 2]]}));
    let parts = to_json(&in_hand(&game, "strike").parts);
    assert_eq!(parts[0], json!({"text": "Deal ", "number": null, "link": null}));
    assert_eq!(
        parts[1],
        json!({"text": "8", "number": {"name": "damage", "value": 8, "printed": 6}, "link": null})
    );
}

#[test]
fn cards_are_read_with_no_battle() {
    let cards = printed_cards(&starter(), Some(r#"["strike+", "defend"]"#), "").expect("cards");
    assert_eq!(Vec::from_iter(cards.iter().map(|card| &card.text)), ["Deal 9 damage.", "Gain 5 block."]);
    assert!(printed_cards(&starter(), None, "").expect("cards").len() > 20);
}

#[test]
fn a_preview_says_who_is_hit_and_changes_nothing() {
    let game = started(json!({"enemies": ["dummy", "dummy"], "deck": ["strike", "cyclone"]}));
    let before = game.battle().save();
    let aimed = game.preview(in_hand(&game, "strike").entity, EntityId(3)).expect("a preview");
    assert_eq!(
        to_json(&aimed.hits),
        json!([{"unit": 3, "damage": 6, "most_damage": 6, "lost": 6, "kills": false}])
    );
    let sweep = game.preview(in_hand(&game, "cyclone").entity, EntityId::NONE).expect("a preview");
    assert!(sweep.is_certain && sweep.hits.len() == 2);
    assert_eq!(game.battle().save(), before);
}

#[test]
fn a_game_follows_the_bots_thoughts_to_a_win_and_an_input_starts_one_afresh() {
    let mut game = started(json!({"enemies": ["burrower"], "deck": ["strike", "strike", "forked_path"]}));
    let mut answers = 0;
    while game.battle().outcome().is_none() {
        let whole = game.clone().think(600, 0).expect("a decision");
        let mut thought = game.think(600, 100).expect("a decision");
        while !thought.is_done {
            thought = game.think(600, 100).expect("a decision");
        }
        assert_eq!((&thought, thought.player, thought.percent), (&whole, PLAYER, 100));
        answers += u32::from(thought.action.is_none());
        game.follow(&thought).expect("a legal move");
        assert_eq!(game.think(600, 0).err().map(|refusal| refusal.code()), Some("busy"));
        game.run(u64::MAX);
    }
    assert!(answers > 0 && game.battle().outcome() == Some(cardwave_battle::Outcome::Win));
    assert_eq!(game.think(0, 0).err().map(|refusal| refusal.code()), Some("over"));
}

#[test]
fn ones_own_deck_tells_nothing_of_its_order() {
    let deck = ["strike", "defend", "crack"].repeat(4);
    let game = started(json!({"enemies": ["dummy"], "deck": deck}));
    let cards = game.deck(PLAYER);
    assert_eq!(cards.len(), 7);
    assert!(
        cards.is_sorted_by_key(|card| card.name.clone()) && cards.iter().all(|card| card.entity.is_none())
    );
}

#[test]
fn a_refusal_has_a_code() {
    let mut game = started(json!({"enemies": ["dummy"], "deck": ["crack", "crack"]}));
    play(&mut game, "crack");
    assert_eq!(in_hand(&game, "crack").refusal_code.as_deref(), Some("not_enough_energy"));
}

#[test]
fn events_name_their_cause_and_a_cue_its_gate() {
    let mut game = started(json!({"enemies": ["dummy"], "deck": ["comet_drop"]}));
    let card = play(&mut game, "comet_drop");
    let events = game.events(Some(PLAYER));
    let cue = events.iter().find(|event| matches!(event.what, Happening::Cue { .. })).expect("a cue");
    assert_eq!(cue.cause, Some(card));
    let Happening::Cue { gate: Some(gate), .. } = &cue.what else { panic!("{cue:?}") };
    game.hold(gate);
    assert_eq!(game.run(u64::MAX), Awaiting::Gate);
}

#[test]
fn a_reward_is_a_whole_card_with_its_name() {
    let mut game =
        started(json!({"campaign": "first_road", "relics": [{"id": "grindstone", "is_new": true}]}));
    let options = game.state(Some(PLAYER)).choice.expect("a Choice").options.expect("options");
    assert_eq!(options[0].name, "Strike");
    assert_eq!(options[0].card.as_ref().map(|card| &*card.text), Some("Deal 6 damage."));
    assert!(game.choose(&[0]).is_ok());
}
