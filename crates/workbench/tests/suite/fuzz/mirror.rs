//! A host that only applies events, and never reads the state again, checked after every `run` of random battles.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_battle::{Battle, Content, DefinitionKind, Dice, Setup, Stream};
use cardwave_host::shapes::{Awaiting, EntityId, Event, Happening, State, to_json};
use cardwave_host::{Game, apply};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::RandomBot;
use rayon::prelude::*;

use super::endurance::random_setup;
use crate::{in_repository, playable};

const MOST_RUNS: usize = 200;

type Zones = BTreeMap<(EntityId, String), Vec<EntityId>>;

fn zones_of(state: &State) -> Zones {
    let mut zones = Zones::new();
    for unit in &state.units {
        for (zone, cards) in unit.zones.iter().filter(|(_, cards)| !cards.is_empty()) {
            zones.insert(
                (unit.entity, zone.clone()),
                cards.iter().flatten().map(|card| card.entity).collect(),
            );
        }
    }
    zones
}

/// Moves cards as an animation would, by `card_moved` alone. Returns the zones whose order it cannot know.
fn move_cards(zones: &mut Zones, events: &[Event]) -> BTreeSet<(EntityId, String)> {
    let mut shuffled = BTreeSet::new();
    for event in events {
        match &event.what {
            Happening::CardMoved { card, to, unit, place, .. } => {
                zones.values_mut().for_each(|cards| cards.retain(|other| other != card));
                if let Some(zone) = to {
                    let cards = zones.entry((*unit, zone.clone())).or_default();
                    cards.insert(place.expect("a place") as usize, *card);
                }
            }
            Happening::Shuffled { unit, zone, .. } => _ = shuffled.insert((*unit, zone.clone())),
            _ => {}
        }
    }
    zones.retain(|_, cards| !cards.is_empty());
    shuffled
}

/// Returns how many runs were checked.
fn mirror(setup: &Setup, seed: u64) -> usize {
    let mut game = Game::from(Battle::start(setup, seed).expect("a battle"));
    let dice = &mut Dice::new(seed, Stream::Bots);
    let first = game.state(None);
    let is_campaign = first.campaign.is_some();
    // Only the player keeps their number from one fight to the next.
    let seats = first.leaders.iter().take(if is_campaign { 1 } else { 2 });
    let viewers = Vec::from_iter(seats.copied().map(Some).chain([None]));
    let mut copies = Vec::from_iter(viewers.iter().map(|&viewer| to_json(&game.state(viewer))));
    let mut zones = zones_of(&first);
    for runs in 1..=MOST_RUNS {
        let awaiting = game.run(if dice.below(4) == 0 { 1 + dice.below(9) as u64 } else { u64::MAX });
        for (&viewer, copy) in viewers.iter().zip(&mut copies) {
            assert!(game.events(viewer).iter().all(|event| apply(copy, event)), "seed {seed}");
            assert_eq!(*copy, to_json(&game.state(viewer)), "seed {seed}, run {runs}, seen by {viewer:?}");
        }
        let mut now = zones_of(&game.state(None));
        if !is_campaign {
            let shuffled = move_cards(&mut zones, &game.events(None));
            let mut sorted = now.clone();
            for zone in &shuffled {
                [&mut zones, &mut sorted]
                    .into_iter()
                    .filter_map(|it| it.get_mut(zone))
                    .for_each(|it| it.sort());
            }
            assert_eq!(zones, sorted, "seed {seed}, run {runs}");
        }
        std::mem::swap(&mut zones, &mut now);
        game.clear_events();
        match awaiting {
            Awaiting::Input if game.battle().outcome().is_some() => return runs,
            Awaiting::Input | Awaiting::Choice => _ = RandomBot::default().act(game.battle_mut(), dice),
            _ => game.tick(game.battle().time_left().unwrap_or_default()),
        }
    }
    MOST_RUNS
}

#[test]
fn the_events_add_up_to_the_state_for_each_viewer() {
    let samples: [Content; 2] = ["starter", "duel"].map(|name| {
        playable(&ProjectFiles::open(native(), &in_repository("graphs").join(name)).expect("a sample"))
    });
    let runs_of = |seed: u64| {
        let content = &samples[seed as usize % 2];
        let setup = match content.ids(DefinitionKind::Campaign).next().filter(|_| seed.is_multiple_of(8)) {
            Some(id) => Setup::campaign(content, id).expect("a campaign"),
            None => random_setup(content, &mut Dice::new(seed, Stream::Bots)),
        };
        mirror(&setup, seed)
    };
    let runs: usize = super::seeds(40).into_par_iter().map(runs_of).sum();
    println!("{runs} runs mirrored");
    assert!(runs > 1_000);
}
