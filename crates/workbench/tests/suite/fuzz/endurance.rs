//! Random battles of the samples, each played twice: straight through, and with saves and reloads at random steps.
//! Some are also played with nobody watching.

use cardwave_battle::authoring::{DeathOrder, Deaths, Ruling};
use cardwave_battle::{
    Awaiting, Battle, Carried, Content, DefinitionKind, Dice, Event, Loadout, Setup, Side, Stream,
};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::RandomBot;
use rayon::prelude::*;

use crate::rulings::{changed, duel_rules};
use crate::{in_repository, playable};

/// A sample with no enemy that fights back would go on for ever.
const MOST_INPUTS: usize = 150;

/// These save while the battle is starting with a delayed trigger already waiting.
const KNOWN: [u64; 2] = [11_914, 27_722];

/// Any encounter, with up to a dozen more of any cards.
pub(super) fn random_setup(content: &Content, dice: &mut Dice) -> Setup {
    let mut any = |kind| content.ids(kind).nth(dice.below(content.ids(kind).count().max(1)));
    let mut setup = match any(DefinitionKind::Encounter) {
        Some(id) => Setup::encounter(content, id),
        None => Setup::new(content).add_enemy("dummy").cloned(),
    }
    .expect("a setup");
    for card in (0..12).filter_map(|_| any(DefinitionKind::Card)) {
        setup.add_cards(card, 1).expect("a card");
    }
    setup
}

/// The events, the last state, and the count of reloads.
fn play(setup: &Setup, seed: u64, reloads: bool) -> (Vec<Event>, String, u64) {
    let mut battle = Battle::start(setup, seed).expect("a battle");
    let mut bot = RandomBot::default();
    let mut dice = Dice::new(seed, Stream::Bots);
    let mut events = Vec::new();
    let mut slices = Dice::new(!seed, Stream::Bots);
    let mut inputs = 0;
    let mut count = 0;
    while inputs < MOST_INPUTS {
        let awaiting =
            battle.run_steps(if reloads { 1 + slices.below(6) as u64 } else { u64::MAX }, &mut events);
        if reloads && slices.below(30) == 0 {
            let save = battle.save();
            battle =
                Battle::load(&battle.content(), &save).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            count += 1;
        }
        match awaiting {
            Awaiting::Input if battle.outcome().is_some() => break,
            Awaiting::Input | Awaiting::Choice => {
                assert!(bot.act(&mut battle, &mut dice).is_some(), "seed {seed}: a legal input was refused");
                inputs += 1;
            }
            Awaiting::Steps => {}
            _ => battle.tick(battle.time_left().unwrap_or_default()),
        }
    }
    (events, battle.save(), count)
}

#[test]
fn reloads_at_random_steps_change_nothing() {
    let samples = ["starter", "duel", "starter", "imported", "starter", "garden"].map(|name| {
        playable(&ProjectFiles::open(native(), &in_repository("graphs").join(name)).expect("a sample"))
    });
    let reloads_of = |seed: u64| {
        let setup = random_setup(&samples[seed as usize % samples.len()], &mut Dice::new(seed, Stream::Bots));
        reloads_that_change_nothing(&setup, seed)
    };
    let (battles, reloads): (_, u64) =
        (super::seeds(500).end, super::seeds(500).into_par_iter().chain(KNOWN).map(reloads_of).sum());
    println!("{battles} battles, {reloads} reloads");
    assert!(reloads > battles);
}

fn reloads_that_change_nothing(setup: &Setup, seed: u64) -> u64 {
    let straight = play(setup, seed, false);
    let broken = play(setup, seed, true);
    assert_eq!(straight.1, broken.1, "seed {seed}");
    assert_eq!(straight.0, broken.0, "seed {seed}");
    if seed.is_multiple_of(3) {
        watching_changes_no_save(setup, seed);
    }
    broken.2
}

/// One battle is left alone to take every short cut, and its twin is traced one step at a time.
fn watching_changes_no_save(setup: &Setup, seed: u64) {
    let mut battles = [(); 2].map(|()| Battle::start(setup, seed).expect("a battle"));
    let mut bot = RandomBot::default();
    let mut dice = Dice::new(seed, Stream::Bots);
    let mut events = Vec::new();
    for input in 0..MOST_INPUTS {
        let [alone, traced] = &mut battles;
        let awaiting = alone.run_unwatched();
        while traced.run_traced(1, &mut events) == Awaiting::Steps {
            events.clear();
        }
        let is_over = awaiting == Awaiting::Input && alone.outcome().is_some();
        // A save within a wave has the most in it.
        if awaiting != Awaiting::Input || is_over || input % 10 == 0 {
            assert_eq!(alone.save(), traced.save(), "seed {seed}, input {input}");
        }
        if is_over {
            return;
        }
        let before = dice.clone();
        for battle in &mut battles {
            dice = before.clone();
            match awaiting {
                Awaiting::Input | Awaiting::Choice => {
                    assert!(bot.act(battle, &mut dice).is_some(), "seed {seed}")
                }
                _ => battle.tick(battle.time_left().unwrap_or_default()),
            }
        }
    }
}

#[test]
fn reloads_change_nothing_in_a_campaign() {
    let content = crate::starter();
    let reloads_of = |seed| {
        let mut setup = Setup::campaign(&content, "first_road").expect("a setup");
        let mut loadout = Loadout::default();
        loadout.relics.extend(content.ids(DefinitionKind::Relic).skip(seed as usize % 10).map(Carried::new));
        loadout.potions.extend(content.ids(DefinitionKind::Potion).map(Carried::new));
        reloads_that_change_nothing(setup.carry(&loadout).expect("a loadout"), seed)
    };
    let reloads: u64 = super::seeds(30).into_par_iter().map(reloads_of).sum();
    assert!(reloads > 300, "{reloads}");
}

/// Each setting is tried alone, with all the others, and in mixes.
#[test]
fn reloads_change_nothing_under_any_setting() {
    let projects =
        [duel_rules(), ProjectFiles::open(native(), &in_repository("graphs/duel")).expect("a sample")];
    let alone = Ruling::ALL.len() as u64;
    let reloads_of = |mix: u64| {
        let mut dice = Dice::new(mix, Stream::Bots);
        let content = changed(&projects[usize::from(mix > alone && mix.is_multiple_of(2))], |project| {
            let is_on = |&(place, _): &(u64, Ruling)| {
                place == mix || mix == alone || (mix > alone && dice.below(2) == 0)
            };
            project.rulings =
                (0..).zip(Ruling::ALL.iter().copied()).filter(is_on).map(|(_, ruling)| ruling).collect();
            project.death_order = DeathOrder::ALL[mix as usize % DeathOrder::ALL.len()];
            project.deaths = if mix % 3 == 2 { Deaths::AtOnce } else { Deaths::AfterEffect };
        });
        let cards = Vec::from_iter(content.ids(DefinitionKind::Card));
        let battle = |seed| {
            let mut setup = Setup::encounter(&content, "duel").expect("a setup");
            for side in [Side::Player, Side::Enemy].repeat(30) {
                setup.add_cards_of(side, cards[dice.below(cards.len())], 1).expect("a card");
            }
            reloads_that_change_nothing(&setup, seed)
        };
        (8 * mix..8 * mix + 8).map(battle).sum::<u64>()
    };
    let reloads: u64 = super::seeds(2 * alone).into_par_iter().map(reloads_of).sum();
    assert!(reloads > 1_000, "{reloads}");
}

/// Random cards seldom put two replacements on one action, so the player starts with several.
#[test]
fn reloads_change_nothing_while_replacements_are_ordered() {
    let content = changed(&duel_rules(), |project| {
        project.rulings.extend([Ruling::PlayersOrderReplacements, Ruling::AnyMoveCanBeReplaced]);
    });
    let cards = Vec::from_iter(content.ids(DefinitionKind::Card));
    let questions_of = |seed| {
        let mut dice = Dice::new(seed, Stream::Bots);
        let mut setup = Setup::encounter(&content, "duel").expect("a setup");
        for status in ["brittle", "fender", "rust_spots", "homing", "salvage_fee"] {
            setup.add_status(status, 1).expect("a status");
        }
        for side in [Side::Player, Side::Enemy].repeat(30) {
            setup.add_cards_of(side, cards[dice.below(cards.len())], 1).expect("a card");
        }
        reloads_that_change_nothing(&setup, seed);
        order_questions(&setup, seed)
    };
    let questions: usize = super::seeds(40).into_par_iter().map(questions_of).sum();
    assert!(questions > 40, "{questions}");
}

fn order_questions(setup: &Setup, seed: u64) -> usize {
    let mut battle = Battle::start(setup, seed).expect("a battle");
    let mut bot = RandomBot::default();
    let mut dice = Dice::new(seed, Stream::Bots);
    let mut questions = 0;
    for _ in 0..MOST_INPUTS {
        battle.run_unwatched();
        let prompt = battle.choice().map(|choice| choice.prompt()).unwrap_or_default();
        questions += usize::from(prompt.starts_with("Choose what applies first"));
        if bot.act(&mut battle, &mut dice).is_none() {
            break;
        }
    }
    questions
}
