//! What a card would do, found by playing it on copies.

use std::collections::{BTreeMap, BTreeSet};

use cardwave_battle::{Awaiting, Battle, Entity, Event, GameEvent, Refusal, Value};

use crate::shapes::{Hit, Preview};

/// Each has its own dice, and its own deal of the hidden cards.
const TRIES: u64 = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Harm {
    damage: i64,
    lost: i64,
    dies: bool,
}

#[derive(Default, PartialEq, Eq)]
struct Try {
    harms: BTreeMap<Entity, Harm>,
    asks: bool,
}

pub(crate) fn of(battle: &Battle, subject: Entity, target: Option<Entity>) -> Result<Preview, Refusal> {
    let tries =
        (0..TRIES).map(|seed| one_try(battle, subject, target, seed)).collect::<Result<Vec<_>, _>>()?;
    let units = BTreeSet::from_iter(tries.iter().flat_map(|one| one.harms.keys().copied()));
    let hit = |unit: Entity| {
        let harms = || tries.iter().map(|one| one.harms.get(&unit).copied().unwrap_or_default());
        Hit {
            unit: unit.into(),
            damage: harms().map(|harm| harm.damage).min().unwrap_or(0),
            most_damage: harms().map(|harm| harm.damage).max().unwrap_or(0),
            lost: harms().map(|harm| harm.lost).min().unwrap_or(0),
            kills: harms().all(|harm| harm.dies),
        }
    };
    // A unit that only a copy has summoned means nothing to the game.
    let hits = units.into_iter().filter(|&unit| battle.unit(unit).is_some()).map(hit).collect();
    Ok(Preview {
        hits,
        is_certain: tries.iter().all(|one| *one == tries[0]),
        asks: tries.iter().any(|one| one.asks),
    })
}

fn one_try(battle: &Battle, subject: Entity, target: Option<Entity>, seed: u64) -> Result<Try, Refusal> {
    let mut copy = battle.clone();
    copy.leave_campaign();
    copy.forget_secrets(battle.active(), seed);
    let mut later_target = begin(&mut copy, subject, target)?;
    let mut events = Vec::new();
    let asks = loop {
        match copy.run(&mut events) {
            Awaiting::Input => break false,
            Awaiting::Choice if !answer(&mut copy, &mut later_target) => break true,
            _ => copy.tick(copy.time_left().unwrap_or_default()),
        }
    };
    let mut harms = BTreeMap::<_, Harm>::new();
    for event in events {
        match event {
            Event::Game(GameEvent::Damaged { target, amount, lost, .. }) => {
                let harm = harms.entry(target).or_default();
                harm.damage = harm.damage.saturating_add(amount);
                harm.lost = harm.lost.saturating_add(lost);
            }
            Event::Game(GameEvent::Died { unit, .. }) => harms.entry(unit).or_default().dies = true,
            _ => {}
        }
    }
    Ok(Try { harms, asks })
}

/// Returns the target, if the card's ability asks for it later.
fn begin(battle: &mut Battle, subject: Entity, target: Option<Entity>) -> Result<Option<Entity>, Refusal> {
    if battle.item(subject).is_some() {
        return battle.use_potion(subject, target).map(|()| None);
    }
    match battle.play(subject, target) {
        Err(Refusal::PicksLater) => battle.play(subject, None).map(|()| target),
        other => other.map(|()| None),
    }
}

/// Makes no response, and picks the target once. False for any other question.
fn answer(battle: &mut Battle, target: &mut Option<Entity>) -> bool {
    if battle.is_response_window() {
        return battle.choose(&[]).is_ok();
    }
    let wanted = target.take().map(Value::Entity);
    let place = battle.choice().and_then(|choice| choice.options().position(|option| Some(option) == wanted));
    place.is_some_and(|place| battle.choose(&[place]).is_ok())
}
