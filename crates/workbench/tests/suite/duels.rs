//! Random duels: what is offered is legal, what is paid is paid whole, and what is hidden stays so.

use cardwave_battle::{Awaiting, Battle, Dice, Entity, Event, GameEvent, Setup, Side, Stream};
use cardwave_workbench::platform::native;
use cardwave_workbench::project::ProjectFiles;
use cardwave_workbench::scenario::RandomBot;

use crate::{in_repository, playable};

fn setup() -> Setup {
    Setup::encounter(
        &playable(&ProjectFiles::open(native(), &in_repository("graphs/duel")).expect("a project")),
        "duel",
    )
    .expect("an encounter")
}

/// Plays a duel at random, and shows `watch` every rest with the events that led to it.
fn play(setup: &Setup, seed: u64, mut watch: impl FnMut(&Battle, &[Event])) {
    let mut battle = Battle::start(setup, seed).expect("a battle");
    let mut dice = Dice::new(seed, Stream::Bots);
    let mut events = Vec::new();
    while battle.outcome().is_none() {
        events.clear();
        while battle.run(&mut events) == Awaiting::Steps {}
        watch(&battle, &events);
        assert!(
            battle.outcome().is_some() || RandomBot::default().act(&mut battle, &mut dice).is_some(),
            "seed {seed}"
        );
    }
    assert_eq!(battle.faults(), 0);
}

#[test]
fn asking_changes_nothing_and_every_offer_succeeds() {
    let setup = setup();
    let mut offers = 0;
    for seed in 0..25 {
        play(&setup, seed, |battle, _| {
            let before = battle.save();
            let mut cards = Vec::new();
            let mut abilities = Vec::new();
            battle.playable(&mut cards);
            battle.activatable(&mut abilities);
            assert_eq!(battle.save(), before);
            let began = |mut copy: Battle| {
                let mut events = Vec::new();
                copy.run(&mut events);
                events.iter().any(|event| {
                    matches!(event, Event::Game(GameEvent::LinkAdded { .. } | GameEvent::CardPlayed { .. }))
                })
            };
            for &card in &cards {
                let mut copy = battle.clone();
                let mut targets = Vec::new();
                battle.targets(card, &mut targets);
                assert!(copy.play(card, targets.first().copied()).is_ok() && began(copy), "seed {seed}");
            }
            for &(host, ability) in &abilities {
                let mut copy = battle.clone();
                assert!(copy.activate(host, ability).is_ok() && began(copy), "seed {seed}");
            }
            let responses = battle
                .choice()
                .filter(|_| battle.is_response_window())
                .map_or(0, |choice| choice.options().len());
            for response in 0..responses {
                let mut copy = battle.clone();
                assert!(copy.choose(&[response]).is_ok() && began(copy), "seed {seed}");
            }
            offers += cards.len() + abilities.len() + responses;
        });
    }
    assert!(offers > 2_000, "{offers}");
}

/// Everything that a cost can take: energy, HP, tags, stacks, units and cards.
fn means(battle: &Battle) -> String {
    let content = battle.content();
    let of_unit = |unit: cardwave_battle::UnitView<'_>| {
        let (zones, stacks): (Vec<_>, Vec<_>) = (
            content.zones().map(|zone| unit.zone(zone)).collect(),
            battle.statuses(unit.entity()).map(|it| it.stacks()).collect(),
        );
        format!(
            "{} {} {zones:?} {stacks:?} {:?}",
            unit.hp(),
            unit.energy(),
            unit.gained_tags().collect::<Vec<_>>()
        )
    };
    battle.units().map(of_unit).collect()
}

#[test]
fn a_cost_is_paid_in_one_step_and_in_full() {
    let setup = setup();
    let mut vigils = 0;
    let mut payments = 0;
    for seed in 0..60 {
        let mut battle = Battle::start(&setup, seed).unwrap();
        let mut dice = Dice::new(seed, Stream::Bots);
        let mut events = Vec::new();
        // The means of a link that has not yet taken anything.
        let mut unpaid: Option<String> = None;
        while battle.outcome().is_none() {
            if battle.awaiting() != Awaiting::Steps {
                RandomBot::default().act(&mut battle, &mut dice).unwrap();
            }
            let earlier = battle.clone();
            let links = battle.chain().len();
            events.clear();
            battle.run_steps(1, &mut events);
            let Some(link) = battle.chain().last() else { continue };
            if battle.chain().len() > links {
                unpaid = Some(means(&battle));
            } else if unpaid.take_if(|before| *before != means(&battle) || link.is_resolving).is_some() {
                payments += 1;
                let (Some(card), Some(player)) = (
                    earlier.card(link.holder).filter(|card| card.zone() == Some("hand")),
                    earlier.unit(link.player),
                ) else {
                    continue;
                };
                let now = battle.unit(link.player).unwrap();
                if battle.card(link.holder).unwrap().zone() == Some("resolving") {
                    assert_eq!(
                        card.cost(),
                        cardwave_battle::Cost::Energy(player.energy() - now.energy()),
                        "seed {seed}"
                    );
                }
                if card.id() == "lantern_vigil" {
                    assert_eq!(
                        now.zone("hand").unwrap().len(),
                        player.zone("hand").unwrap().len() - 2,
                        "seed {seed}"
                    );
                    vigils += 1;
                }
            }
        }
    }
    assert!(vigils > 3 && payments > 500, "{vigils} and {payments}");
}

#[test]
fn the_other_hand_and_both_decks_cannot_be_seen() {
    let setup = setup();
    let mut hidden_draws = 0;
    play(&setup, 3, |battle, events| {
        let me = battle.player();
        let rival = battle.units().find(|unit| unit.side() == Side::Enemy).unwrap().entity();
        for (unit, zone, is_seen) in [
            (me, "hand", true),
            (me, "deck", false),
            (rival, "hand", false),
            (rival, "deck", false),
            (rival, "discard", true),
        ] {
            let cards = battle.unit(unit).unwrap().zone(zone).unwrap().iter();
            let expected: Vec<_> = cards
                .map(|&card| (is_seen || battle.card(card).unwrap().is_revealed()).then_some(card))
                .collect();
            assert_eq!(battle.zone_seen_by(me, unit, zone).unwrap(), expected);
        }
        for event in events {
            if let Event::Game(GameEvent::CardMoved { card, from: Some(from), to: Some(to), .. }) = event
                && from == "deck"
                && to == "hand"
            {
                let is_mine = battle.card(*card).unwrap().owner() == me;
                let told = battle.event_seen_by(me, event);
                assert!(
                    matches!(told, Some(Event::Game(GameEvent::CardMoved { card: shown, .. })) if shown == if is_mine { *card } else { Entity::NONE })
                );
                hidden_draws += usize::from(!is_mine);
            }
        }
    });
    assert!(hidden_draws > 5);
}

/// A listing looks only where abilities can be, and judges most bills by a short cut. `can_activate` does neither.
#[test]
fn listings_agree_with_the_full_check_of_every_ability() {
    let setup = setup();
    let mut legal = 0;
    for seed in 0..60 {
        play(&setup, seed, |battle, _| {
            let mut cards = Vec::new();
            let mut listed = Vec::new();
            battle.playable(&mut cards);
            battle.activatable(&mut listed);
            let zones = Vec::from_iter(battle.content().zones().map(str::to_owned));
            let mut holders = Vec::new();
            for unit in battle.units() {
                holders.push(unit.entity());
                holders.extend(zones.iter().flat_map(|zone| unit.zone(zone).unwrap_or_default()));
            }
            let mut expected = Vec::new();
            for ability in holders.into_iter().flat_map(|holder| battle.abilities(holder)) {
                let mut copy = battle.clone();
                let verdict = battle.can_activate(ability.host, ability.id);
                assert_eq!(copy.activate(ability.host, ability.id), verdict, "seed {seed}");
                expected.extend(verdict.ok().map(|()| (ability.host, ability.id)));
            }
            legal += expected.len();
            // The ability that playing a card starts is listed as that card.
            let is_played = |it: &(Entity, _)| !listed.contains(it) && cards.contains(&it.0);
            expected.retain(|it| !is_played(it));
            expected.sort();
            assert_eq!(listed, expected, "seed {seed}");
        });
    }
    assert!(legal > 3_000, "{legal}");
}
