//! A battle and its events in plain words.

use cardwave_battle::{
    Awaiting, Battle, Cost, Entity, Event, GameEvent, ItemView, Outcome, Side, UnitView, Value,
};
use cardwave_runtime::{DelayedTrigger, Options};

use super::lookup;

pub fn describe_value(battle: &Battle, value: &Value) -> String {
    value.describe(&|entity| battle.label(entity))
}

/// The name that a player sees. Units that share one are numbered, as in "Mite 2".
pub fn display_name(battle: &Battle, entity: Entity) -> String {
    if let Some(unit) = battle.unit(entity) {
        let namesakes = || battle.units().filter(|other| other.name() == unit.name());
        let place =
            namesakes().position(|other| other.entity() == entity).filter(|_| namesakes().nth(1).is_some());
        return place
            .map_or_else(|| unit.name().to_owned(), |place| format!("{} {}", unit.name(), place + 1));
    }
    if let Some(card) = battle.card(entity) {
        return card.name().to_owned() + &"+".repeat(card.upgrades().clamp(0, 3) as usize);
    }
    if let Some(item) = battle.item(entity) {
        return item.name().to_owned();
    }
    match battle.status(entity) {
        Some(status) => status.name().to_owned(),
        None => battle.label(entity),
    }
}

/// With the labels that scenarios use. `None` for an event that says nothing to a reader.
pub fn describe_event(battle: &Battle, event: &Event) -> Option<String> {
    word_event(battle, event, Battle::label)
}

/// As [`describe_event`], with the names that a player sees.
pub fn narrate_event(battle: &Battle, event: &Event) -> Option<String> {
    word_event(battle, event, display_name)
}

type Namer = fn(&Battle, Entity) -> String;

fn word_event(battle: &Battle, event: &Event, namer: Namer) -> Option<String> {
    // The id of a secret one is no count that a reader could follow.
    let delayed = |trigger: &DelayedTrigger| match trigger.is_secret {
        true => "a secret delayed trigger".to_owned(),
        false => format!("delayed trigger {}", trigger.id),
    };
    Some(match event {
        Event::Game(event) => describe_change(battle, event, namer)?,
        Event::Log(line) => format!("log: {line}"),
        Event::Cue { name, .. } => format!("cue: {name}"),
        Event::DelayedScheduled(trigger) => format!("{} is set", delayed(trigger)),
        Event::DelayedFired(trigger) => format!("{} has fired", delayed(trigger)),
        Event::DelayedCancelled(trigger) => format!("{} is cancelled", delayed(trigger)),
        Event::Fault(fault) => format!("fault: {fault}"),
        _ => return None,
    })
}

fn describe_change(battle: &Battle, event: &GameEvent, namer: Namer) -> Option<String> {
    let name =
        |entity: &Entity| if entity.is_none() { "a hidden card".to_owned() } else { namer(battle, *entity) };
    Some(match event {
        GameEvent::TurnStarted { turn, unit, .. } => format!("turn {turn}: {}", name(unit)),
        GameEvent::CardPlayed { card, target, replay, .. } => {
            let aim = if target.is_none() { String::new() } else { format!(" at {}", name(target)) };
            format!("{} is played{}{aim}", name(card), if *replay { " again" } else { "" })
        }
        GameEvent::CardMoved { to: Some(to), .. } if to == "resolving" => return None,
        GameEvent::CardMoved { card, from: Some(from), to: Some(to), from_unit, unit, .. }
            if from_unit != unit =>
        {
            format!("{} goes from {from} of {} to {to} of {}", name(card), name(from_unit), name(unit))
        }
        GameEvent::CardMoved { card, from, to, .. } => match (from, to) {
            (Some(from), Some(to)) => format!("{} goes from {from} to {to}", name(card)),
            (None, Some(to)) => format!("{} appears in {to}", name(card)),
            (Some(_), None) => format!("{} leaves play", name(card)),
            // It was made, and found no room.
            (None, None) => return None,
        },
        GameEvent::CardChanged { card, .. } => format!("a card becomes {}", name(card)),
        GameEvent::TurnedFaceDown { card, .. } => format!("{} is turned face down", name(card)),
        GameEvent::Revealed { card, .. } => format!("{} is revealed", name(card)),
        GameEvent::DrawForbidden { unit, reason, .. } => format!("{} cannot draw: {reason}", name(unit)),
        GameEvent::Shuffled { unit, zone, .. } => format!("{} shuffles {zone}", name(unit)),
        GameEvent::Damaged { target, kind, amount, blocked, .. } => {
            let blocked = if *blocked > 0 { format!(", {blocked} blocked") } else { String::new() };
            format!("{} takes {amount} ({}{blocked})", name(target), kind.name().replace('_', " "))
        }
        GameEvent::Healed { target, amount, .. } => format!("{} heals {amount}", name(target)),
        GameEvent::BlockGained { target, amount, .. } => format!("{} gains {amount} block", name(target)),
        GameEvent::StatChanged { entity, stat, from, to, .. } => {
            format!("{} {stat}: {from} → {to}", name(entity))
        }
        GameEvent::StatusChanged { holder, status, from, to, .. } => {
            format!("{} {}: {from} → {to}", name(holder), name(status))
        }
        GameEvent::Acted { unit, .. } => format!("{} acts", name(unit)),
        GameEvent::Summoned { unit, .. } => format!("{} arrives", name(unit)),
        GameEvent::Died { unit, .. } => format!("{} dies", name(unit)),
        GameEvent::Left { unit, .. } => format!("{} leaves", name(unit)),
        GameEvent::UnitChanged { unit, .. } => format!("{} becomes a new unit", name(unit)),
        GameEvent::UnitMoved { unit, side, position, .. } => {
            format!("{} moves to place {position} of {}", name(unit), side_name(*side))
        }
        GameEvent::SatOut { unit, .. } => format!("{} sits out", name(unit)),
        GameEvent::Returned { unit, .. } => format!("{} is back", name(unit)),
        GameEvent::Attached { card, bearer, .. } if bearer.is_none() => format!("{} comes off", name(card)),
        GameEvent::Attached { card, bearer, .. } => format!("{} is attached to {}", name(card), name(bearer)),
        GameEvent::Conceded { side, .. } => format!("{} concedes", side_name(*side)),
        GameEvent::LinkFizzled { link, .. } => {
            format!("link {link} has lost its target or its attacker, and does nothing")
        }
        GameEvent::Custom { name: event, value, .. } => format!("event: {event} {value}"),
        GameEvent::LinkAdded { link, host, ability, .. } => {
            format!("link {link}: {} activates {ability}", name(&holder(battle, *host)))
        }
        GameEvent::LinkAimed { link, targets, .. } => {
            format!("link {link} targets {}", Vec::from_iter(targets.iter().map(name)).join(" "))
        }
        GameEvent::LinkNegated { link, negation, .. } => {
            format!("the {} of link {link} is negated", negation.name())
        }
        GameEvent::LinkResolving { link, .. } => format!("link {link} resolves"),
        GameEvent::ItemGained { item, .. } => format!("{} is gained", name(item)),
        GameEvent::ItemLost { item, .. } => format!("{} is gone", name(item)),
        GameEvent::PotionUsed { potion, target, .. } if target.is_none() => {
            format!("{} is used", name(potion))
        }
        GameEvent::PotionUsed { potion, target, .. } => {
            format!("{} is used on {}", name(potion), name(target))
        }
        GameEvent::VariableChanged { holder, name: variable, value, .. } => {
            let whose = if holder.is_none() { String::new() } else { format!("{} ", name(holder)) };
            format!("{whose}{variable} is now {}", describe_value(battle, value))
        }
        GameEvent::DeckChanged { card, .. } => format!("the deck changes for good: {}", name(card)),
        GameEvent::FightBegan { number, encounter, .. } => format!("fight {number}: {encounter}"),
        GameEvent::FightEnded { .. } => "back in camp".to_owned(),
        GameEvent::Ended(outcome) => ending(battle, *outcome),
        _ => return None,
    })
}

fn side_name(side: Side) -> &'static str {
    if side == Side::Player { "the player's side" } else { "the enemy's side" }
}

fn holder(battle: &Battle, host: Entity) -> Entity {
    battle.status(host).map_or(host, |status| status.holder())
}

fn ending(battle: &Battle, outcome: Outcome) -> String {
    let is_camp = battle.campaign().is_some_and(|campaign| campaign.encounter.is_none());
    let what = if is_camp { "the campaign" } else { "the battle" };
    match outcome {
        Outcome::Win => format!("{what} is won"),
        Outcome::Loss => format!("{what} is lost"),
        Outcome::Draw => format!("{what} is a draw"),
        _ => format!("{what} has ended in a fault"),
    }
}

/// The units, the hand, and what the battle waits for.
pub fn describe_battle(battle: &Battle) -> String {
    let to_act = battle.choice().map_or(battle.active(), |choice| choice.chooser());
    let label_if_seen =
        |&it: &Entity| if battle.can_see(to_act, it) { battle.label(it) } else { "?".to_owned() };
    let living = [Side::Player, Side::Enemy].into_iter().flat_map(|side| battle.living(side));
    let mut lines: Vec<_> =
        living.filter_map(|&unit| battle.unit(unit)).map(|unit| describe_unit(battle, unit)).collect();
    for unit in battle.units().filter(|unit| unit.is_away()) {
        lines.push(format!("{} ({}): sitting out", battle.label(unit.entity()), unit.name()));
    }
    lines.extend(describe_belongings(battle));
    for (number, link) in (1..).zip(battle.chain()) {
        let aim = if link.targets.is_empty() {
            String::new()
        } else {
            format!(" at {}", Vec::from_iter(link.targets.iter().map(label_if_seen)).join(" "))
        };
        let modes =
            if link.modes.is_empty() { String::new() } else { format!(" ({})", link.modes.join(", ")) };
        lines.push(format!(
            "link {number}: {} {}{modes}{aim}{}",
            battle.label(link.holder),
            link.ability.name,
            if link.negated.is_some() { ", negated" } else { "" }
        ));
    }
    match (battle.outcome(), battle.choice(), battle.awaiting()) {
        (Some(outcome), ..) => lines.push(ending(battle, outcome)),
        (_, Some(choice), _) => {
            let fewest = choice.fewest();
            let most = choice.most();
            let count = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
            let skip = if choice.can_skip() { ", or skip" } else { "" };
            let who = if choice.chooser() == battle.active() {
                String::new()
            } else {
                format!("{}: ", battle.label(choice.chooser()))
            };
            let how = if most == 0 { "pass".to_owned() } else { format!("choose {count}{skip}") };
            let asking = format!("{who}{}", battle.translate(&choice.prompt()));
            lines.push(format!("{} ({how})", asking.trim_end()).trim().to_owned());
            for (number, option) in (1..).zip(choice.options()) {
                lines.push(format!("  @{number} {}", describe_value(battle, &option)));
            }
        }
        (.., Awaiting::Timer) => {
            lines.push(format!("waiting for {} s", battle.time_left().unwrap_or_default()))
        }
        (.., Awaiting::Gate) => {
            lines.push(format!("waiting at the gate {:?}", battle.awaited_gate().unwrap_or_default()))
        }
        _ => {
            for (place, card) in
                (1..).zip(lookup::hand(battle).into_iter().filter_map(|card| battle.card(card)))
            {
                let cost =
                    if card.cost() == Cost::Unplayable { "-".to_owned() } else { card.cost().to_string() };
                lines.push(format!(
                    "  @{place} [{cost}] {}  {}",
                    battle.label(card.entity()),
                    card.text(None)
                ));
            }
            // Only abilities have a colon. The cards were listed above.
            for action in lookup::actions(battle) {
                if let Some((holder, name)) = action.split_once(':') {
                    lines.push(format!("  activate {holder} {name}"));
                }
            }
        }
    }
    lines.join("\n")
}

/// A line for each kind of thing that the player has, or could buy.
fn describe_belongings(battle: &Battle) -> impl Iterator<Item = String> {
    let with_counter = |item: ItemView<'_>| match item.counter() {
        Some(counter) => format!("{} ({counter})", item.id()),
        None => item.id().to_owned(),
    };
    let variables = battle.variables(None).into_iter().filter(|variable| variable.is_lasting);
    let lists = [
        ("relics", Vec::from_iter(battle.relics().map(with_counter))),
        ("potions", battle.potions().map(with_counter).collect()),
        (
            "carrying",
            variables.map(|it| format!("{} {}", describe_value(battle, &it.value), it.name)).collect(),
        ),
        ("for sale", lookup::wares(battle)),
    ];
    lists
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(title, list)| format!("{title}: {}", list.join(", ")))
}

fn describe_unit(battle: &Battle, unit: UnitView<'_>) -> String {
    let mut parts = vec![format!("{}/{} HP", unit.hp(), unit.max_hp())];
    if unit.block() > 0 {
        parts.push(format!("{} block", unit.block()));
    }
    parts.extend(unit.own_stats().map(|(stat, value)| format!("{value} {stat}")));
    parts.extend(unit.gained_tags().map(str::to_owned));
    parts.extend(battle.statuses(unit.entity()).map(|status| format!("{} {}", status.stacks(), status.id())));
    parts.extend(
        battle
            .attachments(unit.entity())
            .filter(|&card| battle.can_see(battle.active(), card))
            .map(|card| format!("with {}", battle.label(card))),
    );
    if battle.is_suppressed(unit.entity()) {
        parts.push("no abilities".to_owned());
    }
    if let Some(intent) = unit.intent() {
        parts.push(match intent.damage {
            Some(damage) if intent.hits > 1 => {
                format!("intends {} ({damage} × {})", intent.name, intent.hits)
            }
            Some(damage) => format!("intends {} ({damage})", intent.name),
            None if intent.is_hidden => "hides its intent".to_owned(),
            None => format!("intends {}", intent.name),
        });
    }
    if unit.entity() == battle.active() {
        parts.push(format!("{} energy", unit.energy()));
    }
    for zone in battle.content().zones() {
        if let Some(cards) = unit.zone(zone)
            && !cards.is_empty()
        {
            parts.push(format!("{zone} {}", cards.len()));
        }
    }
    format!("{} ({}): {}", battle.label(unit.entity()), unit.name(), parts.join(", "))
}

/// Such as "Play Strike at Brute".
pub fn describe_move(battle: &Battle, chosen: &cardwave_battle::Move) -> String {
    use cardwave_battle::Move;
    let name = |entity| display_name(battle, entity);
    let at = |target: Option<Entity>| target.map(|unit| format!(" at {}", name(unit))).unwrap_or_default();
    match chosen {
        Move::Play { card, target } => format!("Play {}{}", name(*card), at(*target)),
        Move::UsePotion { potion, target } => format!("Use {}{}", name(*potion), at(*target)),
        Move::Activate { host, ability } => {
            let holder = battle.status(*host).map_or(*host, |status| status.holder());
            let ability = battle.abilities(holder).find(|it| it.host == *host && it.id == *ability);
            format!("{}: {}", name(holder), ability.map_or("its ability", |it| it.name))
        }
        Move::Choose(picks) if picks.is_empty() => {
            if battle.is_response_window() { "Pass" } else { "Skip" }.to_owned()
        }
        Move::Choose(picks) => {
            let options = Vec::from_iter(battle.choice().iter().flat_map(|choice| choice.options()));
            let picked =
                picks.iter().filter_map(|&pick| options.get(pick)).map(|option| option.describe(&name));
            format!("Choose {}", Vec::from_iter(picked).join(", "))
        }
        _ => "End the turn".to_owned(),
    }
}
