//! Two battles that differ only in what a viewer cannot see look the same to that viewer.

use std::collections::BTreeSet;

use cardwave_battle::authoring::Ruling;
use cardwave_battle::{
    Awaiting, Battle, Content, DefinitionKind, Dice, Entity, Event, GameEvent, Setup, Side, Stream,
};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::{Decision, RandomBot, Session, run_scenario};

use crate::rulings::{changed, duel_rules};
use crate::{in_repository, playable};

fn competitive(files: &ProjectFiles) -> Content {
    changed(files, |project| project.rulings.extend([Ruling::SecretNumbers, Ruling::AlwaysAsk]))
}

/// All that the player can read of a battle.
fn seen(battle: &Battle, events: &[Event]) -> String {
    let me = battle.player();
    let content = battle.content();
    let mut lines = Vec::from_iter(battle.events_seen_by(me, events).map(|event| format!("{event:?}")));
    for unit in battle.units() {
        let tags = Vec::from_iter(unit.tags());
        lines.push(format!("{} {} {} {tags:?}", unit.id(), unit.hp(), unit.energy()));
        for zone in content.zones() {
            let cards = battle.zone_seen_by(me, unit.entity(), zone).expect("a zone");
            let named = cards
                .into_iter()
                .map(|card| card.map(|card| (card, battle.label(card), battle.can_play(card))));
            lines.push(format!("{zone} {:?}", Vec::from_iter(named)));
        }
    }
    let mine = battle.choice().filter(|choice| choice.chooser() == me);
    lines.push(format!("{:?}", mine.map(|choice| (choice.prompt(), Vec::from_iter(choice.options())))));
    lines.push(format!("{:?} {:?}", battle.awaiting(), battle.choice().map(|choice| choice.chooser())));
    lines.join("\n")
}

/// The same battle, in which each card of `hidden` is some other card.
fn start(content: &Content, seed: u64, hidden: &BTreeSet<usize>) -> Battle {
    let cards = Vec::from_iter(content.ids(DefinitionKind::Card));
    let mut dice = Dice::new(seed, Stream::Bots);
    let mut setup = Setup::encounter(content, "duel").expect("a setup");
    setup.clear_deck_of(Side::Player).clear_deck_of(Side::Enemy);
    for place in 0..2 * DECK {
        let card = dice.below(cards.len());
        let other = (card + 1 + dice.below(cards.len() - 1)) % cards.len();
        let side = if place < DECK { Side::Player } else { Side::Enemy };
        setup
            .add_cards_of(side, cards[if hidden.contains(&place) { other } else { card }], 1)
            .expect("a card");
    }
    Battle::start(&setup, seed).expect("a battle")
}

const DECK: usize = 20;

/// The cards of both decks, as they were listed.
fn listed(battle: &Battle) -> Vec<Entity> {
    battle.units().flat_map(|unit| unit.zone("deck").expect("a deck")).copied().collect()
}

/// An input, by what it picks and not by its place among options that may differ.
enum Input {
    Act(Decision),
    Answer(Vec<cardwave_battle::Value>),
}

fn give(battle: &mut Battle, input: &Input) -> bool {
    match input {
        Input::Act(Decision::Play(card, target)) => battle.play(*card, *target).is_ok(),
        Input::Act(Decision::Activate(host, ability)) => battle.activate(*host, *ability).is_ok(),
        Input::Act(_) => battle.end_turn().is_ok(),
        Input::Answer(picked) => {
            let mut options =
                Vec::from_iter(battle.choice().into_iter().flat_map(|it| it.options()).map(Some));
            let mut take = |value| {
                let place = options.iter().position(|it| it.as_ref() == Some(value))?;
                options[place].take().map(|_| place)
            };
            let places: Option<Vec<_>> = picked.iter().map(&mut take).collect();
            places.is_some_and(|places| battle.choose(&places).is_ok())
        }
    }
}

fn run(battle: &mut Battle, mut each_step: impl FnMut(&Battle)) -> Vec<Event> {
    let mut events = Vec::new();
    while battle.run_steps(1, &mut events) == Awaiting::Steps {
        each_step(battle);
    }
    each_step(battle);
    events
}

#[test]
fn other_hidden_cards_make_no_difference_that_shows() {
    let content = competitive(&ProjectFiles::open(native(), &in_repository("graphs/duel")).unwrap());
    let mut compared = 0;
    for seed in 0..60 {
        // First a random duel, which finds the cards that the player never sees.
        let mut battle = start(&content, seed, &BTreeSet::new());
        let cards = listed(&battle);
        // A player knows what their own deck holds, so only the other's cards can be different ones.
        let mut hidden = BTreeSet::from_iter(DECK..cards.len());
        let mut dice = Dice::new(seed, Stream::Bots);
        let mut bot = RandomBot::default();
        let mut course = Vec::new();
        while course.len() < 120 {
            let events = run(&mut battle, |battle| {
                hidden.retain(|&place| !battle.can_see(battle.player(), cards[place]))
            });
            if battle.outcome().is_some() {
                break;
            }
            let view = seen(&battle, &events);
            let options = Vec::from_iter(battle.choice().into_iter().flat_map(|it| it.options()));
            let input = match bot.act(&mut battle, &mut dice).unwrap() {
                Decision::Answer => {
                    Input::Answer(bot.picks().iter().map(|&place| options[place].clone()).collect())
                }
                decision => Input::Act(decision),
            };
            course.push((view, input));
        }

        let mut twin = start(&content, seed, &hidden);
        for (view, input) in &course {
            let events = run(&mut twin, |_| {});
            let twin_view = seen(&twin, &events);
            assert_eq!(twin_view.lines().zip(view.lines()).find(|(a, b)| a != b), None, "seed {seed}");
            assert_eq!(twin_view.len(), view.len(), "seed {seed}");
            compared += 1;
            // Setting a snare shows that it is one, and the twin may hold none.
            if !give(&mut twin, input) {
                break;
            }
        }
    }
    assert!(compared > 3_000, "{compared}");
}

/// What `enemy1` and the player are told of a scenario's events.
fn told(content: &Content, scenario: &str) -> [Vec<Event>; 2] {
    let mut told = [Vec::new(), Vec::new()];
    let watch = |_: Option<&_>, session: &mut Session| {
        let battle = session.battle().expect("a battle");
        for (side, told) in [Side::Enemy, Side::Player].into_iter().zip(&mut told) {
            let viewer = battle.leader(side);
            let all = Vec::from_iter(battle.events_seen_by(viewer, &session.events));
            assert_eq!(
                all,
                Vec::from_iter(session.events.iter().filter_map(|it| battle.event_seen_by(viewer, it)))
            );
            told.extend(all);
        }
    };
    run_scenario(&mut Session::new(content.clone()), scenario, watch).expect("a scenario that passes");
    told
}

#[test]
fn what_a_face_down_card_does_is_told_only_to_its_owner() {
    let content = playable(&duel_rules());
    let set = |snare| {
        told(&content, &format!("stage leader\nset player energy 1\nadd hand {snare}\nactivate player set"))
    };
    let [theirs, mine] = set("quiet_snare");
    for snare in ["slow_fuse", "chatty_snare"] {
        let [theirs_now, mine_now] = set(snare);
        assert_eq!(theirs_now, theirs, "{snare}");
        assert!(mine_now.len() > mine.len(), "{snare}");
    }
    assert!(
        theirs.iter().any(|it| matches!(it, Event::Game(GameEvent::CardMoved { card: Entity::NONE, .. })))
    );
}

#[test]
fn words_about_a_hidden_card_are_withheld_and_a_hidden_objection_has_no_name() {
    let content = playable(&duel_rules());
    let logs = |events: Vec<Event>| {
        events.into_iter().filter(|it| matches!(it, Event::Log(_) | Event::Cue { .. })).count()
    };
    let [theirs, mine] = told(&content, "stage leader\nadd hand gossip cull\nplay gossip");
    assert_eq!((logs(theirs), logs(mine)), (1, 4));
    let refused = "stage leader\nadd hand sure_shot\nadd enemy1.snares chatty_snare\nexpect refused play sure_shot\nexpect reason something forbids it";
    told(&content, refused);
}

#[test]
fn numbers_tell_nothing_only_if_the_project_says_so() {
    let files = duel_rules();
    let first_cards = |content: Content| {
        let setup = Setup::encounter(&content, "duel").unwrap();
        let lowest = |battle: Battle| battle.label(listed(&battle).into_iter().min().unwrap());
        BTreeSet::from_iter((0..30).map(|seed| lowest(Battle::start(&setup, seed).unwrap()))).len()
    };
    assert_eq!(first_cards(playable(&files)), 1);
    assert_eq!(first_cards(competitive(&files)), 3);
}

#[test]
fn a_part_of_the_list_or_a_longer_one_gives_nothing_away() {
    let mut battle =
        Battle::stage(Setup::new(&playable(&duel_rules())).add_enemy("leader").unwrap(), 0).unwrap();
    battle.run_unwatched();
    let gossip = battle.add_card(battle.player(), "hand", "gossip").unwrap();
    battle.add_card(battle.player(), "hand", "cull").unwrap();
    battle.play(gossip, None).unwrap();
    let events = run(&mut battle, |_| {});
    let logs = |events: &[Event]| {
        let seen = battle.events_seen_by(battle.leader(Side::Enemy), events);
        seen.filter(|it| matches!(it, Event::Log(_) | Event::Cue { .. })).count()
    };
    assert_eq!(logs(&events), 1);
    assert_eq!(logs(&events[1..]), 1);
    assert_eq!(logs(&[&events[..], &events[..]].concat()), 2);
}

#[test]
fn the_id_of_a_secret_delayed_trigger_tells_nothing_of_the_other_sides() {
    let content = playable(&duel_rules());
    let own_id = |snare| {
        let theirs = format!(
            "stage leader\nadd deck cull\nadd enemy1.deck cull\nset player energy 1\nadd hand {snare}\nactivate player set"
        );
        let [seen, _] =
            told(&content, &format!("{theirs}\nend\nadd enemy1.hand slow_fuse\nactivate enemy1 set"));
        seen.into_iter()
            .find_map(|event| if let Event::DelayedScheduled(it) = event { Some(it.id) } else { None })
            .unwrap()
    };
    assert_eq!(own_id("slow_fuse"), own_id("quiet_snare"));
}

#[test]
fn a_secret_ability_tells_the_other_side_nothing_of_its_card() {
    let content = playable(&duel_rules());
    let hide = |card| {
        told(&content, &format!("stage leader\nset player energy 3\nadd hand {card}\nactivate {card}"))
    };
    let [theirs, mine] = hide("lurker");
    let [theirs_now, mine_now] = hide("skulker");
    assert_eq!(theirs, theirs_now);
    assert_ne!(mine, mine_now);
    assert!(
        theirs.iter().any(|it| matches!(it, Event::Game(GameEvent::LinkAdded { host: Entity::NONE, .. })))
    );
}

#[test]
fn a_secret_play_tells_the_other_side_nothing_of_its_card() {
    let content = playable(&duel_rules());
    let play =
        |card| told(&content, &format!("stage leader\nset player energy 2\nadd hand {card}\nplay {card}"));
    let [theirs, mine] = play("hidden_mine");
    let [theirs_now, mine_now] = play("hidden_net");
    assert_eq!(theirs, theirs_now);
    assert_ne!(mine, mine_now);
    assert!(
        theirs.iter().any(|it| matches!(it, Event::Game(GameEvent::CardPlayed { card: Entity::NONE, .. })))
    );
}

#[test]
fn negating_a_secret_play_does_not_name_its_card() {
    let content = playable(&duel_rules());
    let scenario =
        "stage leader\nsummon enemy1 censor\nset player energy 2\nadd hand hidden_mine\nplay hidden_mine";
    let [theirs, mine] = told(&content, scenario);
    let is_masked =
        |event: &Event| matches!(event, Event::Game(GameEvent::LinkNegated { host: Entity::NONE, .. }));
    assert!(theirs.iter().any(is_masked));
    assert!(!mine.iter().any(is_masked));
}
