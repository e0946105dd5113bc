//! The state and the events as JSON. Fields and types may be added, and none may change.

use cardwave_battle::{Battle, CardView, Cost, Entity, Event, GameEvent, StatusView, UnitView};
use cardwave_runtime::{DelayedTrigger, Options};
use serde_json::{Map, Value, json};

/// The snake_case spelling of one of an enum's variants.
fn word(variant: impl std::fmt::Debug) -> String {
    let spelt = |(place, letter): (usize, char)| {
        (place > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    };
    format!("{variant:?}").chars().enumerate().flat_map(spelt).collect()
}

pub(crate) fn state(battle: &Battle, viewer: Option<Entity>) -> Value {
    let choice = battle.choice().map(|choice| {
        let is_theirs = viewer.is_none_or(|viewer| battle.unit(viewer).map(UnitView::side) == battle.unit(choice.chooser()).map(UnitView::side));
        let options: Option<Vec<_>> = is_theirs.then(|| choice.options().map(|it| option(battle, &it)).collect());
        let fewest = is_theirs.then(|| choice.fewest());
let most = is_theirs.then(|| choice.most());
        json!({"chooser": choice.chooser(), "prompt": choice.prompt(), "fewest": fewest, "most": most, "can_skip": choice.can_skip(), "is_response": battle.is_response_window(), "options": options})
    });
    let chain = battle.chain().map(|link| {
        json!({"holder": link.holder, "ability": link.ability.name, "speed": link.ability.speed, "player": link.player, "targets": link.targets, "is_resolving": link.is_resolving, "negated": link.negated.map(Options::name)})
    });
    json!({
        "turn": battle.turn(),
        "active": battle.active(),
        "player": battle.player(),
        "outcome": battle.outcome().map(word),
        "awaiting": word(crate::inputs::awaiting_of(battle.awaiting())),
        "seconds_left": battle.time_left().map(|seconds| seconds.to_f64()),
        "gate": battle.awaited_gate(),
        "held_gates": battle.held_gates(),
        "line": ([cardwave_battle::Side::Player, cardwave_battle::Side::Enemy].map(|side| battle.living(side)).concat()),
        "units": battle.units().map(|it| unit(battle, it, viewer)).collect::<Vec<_>>(),
        "choice": choice,
        "chain": chain.collect::<Vec<_>>(),
    })
}

fn option(battle: &Battle, value: &cardwave_battle::Value) -> Value {
    let entity = if let cardwave_battle::Value::Entity(entity) = value { Some(*entity) } else { None };
    json!({"label": value.describe(&|entity| battle.label(entity)), "entity": entity, "card": entity.and_then(|it| battle.card(it)).map(|it| card(battle, it, None))})
}

fn statuses(battle: &Battle, holder: Entity) -> Value {
    battle.statuses(holder).map(status).collect()
}

fn status(it: StatusView<'_>) -> Value {
    json!({
        "entity": it.entity(), "id": it.id(), "name": it.name(), "art": it.art(), "tags": it.tags().collect::<Vec<_>>(),
        "stacks": it.stacks(), "is_debuff": it.is_debuff(), "text": it.text(),
    })
}

pub(crate) fn entity(
    battle: &Battle,
    entity: Entity,
    viewer: Option<Entity>,
    target: Option<Entity>,
) -> Value {
    let found = (battle.unit(entity).map(|it| unit(battle, it, viewer)))
        .or_else(|| battle.card(entity).map(|it| card(battle, it, target)))
        .or_else(|| battle.status(entity).map(status));
    found.filter(|_| viewer.is_none_or(|viewer| battle.can_see(viewer, entity))).unwrap_or_default()
}

fn stats<'a>(all: impl Iterator<Item = (&'a str, i64)>) -> Map<String, Value> {
    all.map(|(name, value)| (name.to_owned(), value.into())).collect()
}

fn abilities(battle: &Battle, holder: Entity) -> Value {
    battle.abilities(holder).map(|it| json!({"name": it.name, "speed": it.speed})).collect()
}

fn unit(battle: &Battle, unit: UnitView<'_>, viewer: Option<Entity>) -> Value {
    let seen = |&entity: &Entity| {
        battle
            .card(entity)
            .filter(|_| viewer.is_none_or(|viewer| battle.can_see(viewer, entity)))
            .map_or(Value::Null, |it| card(battle, it, None))
    };
    let zones: Map<_, _> = battle
        .content()
        .zones()
        .map(|zone| (zone.to_owned(), unit.zone(zone).into_iter().flatten().map(seen).collect()))
        .collect();
    let intent = unit.intent().map(|it| json!({"id": it.id, "name": it.name, "text": it.text, "look": word(it.look), "damage": it.damage, "hits": it.hits, "target": it.target}));
    json!({
        "entity": unit.entity(), "id": unit.id(), "name": unit.name(), "art": unit.art(), "side": word(unit.side()), "is_alive": unit.is_alive(),
        "hp": unit.hp(), "max_hp": unit.max_hp(), "block": unit.block(), "energy": unit.energy(), "max_energy": unit.max_energy(),
        "stats": stats(unit.own_stats()), "tags": unit.tags().collect::<Vec<_>>(),
        "gained_tags": unit.gained_tags().collect::<Vec<_>>(), "card": unit.card(), "intent": intent,
        "statuses": statuses(battle, unit.entity()), "abilities": abilities(battle, unit.entity()), "zones": zones,
    })
}

fn card(battle: &Battle, card: CardView<'_>, target: Option<Entity>) -> Value {
    let [cost, printed_cost] = [card.cost(), card.printed_cost()].map(|cost| match cost {
        Cost::Energy(energy) => energy.into(),
        other => Value::from(word(other)),
    });
    let refusal = battle.can_play(card.entity()).err().filter(|_| card.zone() == Some("hand"));
    json!({
        "entity": card.entity(), "id": card.id(), "name": card.name(), "art": card.art(), "upgrades": card.upgrades(),
        "cost": cost, "printed_cost": printed_cost, "target": word(card.target()), "text": card.text(target),
        "tags": card.tags().collect::<Vec<_>>(), "stats": stats(card.own_stats()), "is_revealed": card.is_revealed(),
        "refusal": refusal.map(|refusal| refusal.to_string()),
        "statuses": statuses(battle, card.entity()), "abilities": abilities(battle, card.entity()),
    })
}

pub(crate) fn events(battle: &Battle, events: &[Event], viewer: Option<Entity>) -> Value {
    events
        .iter()
        .filter_map(|it| event(&viewer.map_or(Some(it.clone()), |viewer| battle.event_seen_by(viewer, it))?))
        .collect()
}

fn event(event: &Event) -> Option<Value> {
    let delayed = |kind: &str, it: &DelayedTrigger| json!({"type": kind, "id": it.id, "source": it.source, "target": it.target, "card": it.card});
    Some(match event {
        Event::Game(event) => change(event)?,
        Event::Log(line) => json!({"type": "log", "text": line}),
        Event::Cue { name, at } => json!({"type": "cue", "name": name, "at": at}),
        Event::DelayedScheduled(it) => delayed("delayed_scheduled", it),
        Event::DelayedFired(it) => delayed("delayed_fired", it),
        Event::DelayedCancelled(it) => delayed("delayed_cancelled", it),
        Event::Fault(fault) if fault.in_question => {
            json!({"type": "question_fault", "text": fault.to_string()})
        }
        Event::Fault(fault) => json!({"type": "fault", "text": fault.to_string()}),
        Event::WaveEnded => json!({"type": "wave_ended"}),
        _ => return None,
    })
}

fn change(event: &GameEvent) -> Option<Value> {
    /// These have the same fields as in Rust.
    macro_rules! plain {
        ($($variant:ident $kind:literal { $($field:ident),* })*) => {
            match event {
                $(GameEvent::$variant { $($field,)* .. } => Some(json!({"type": $kind, $(stringify!($field): $field),*})),)*
                _ => None,
            }
        };
    }
    match event {
        GameEvent::Phase(phase) => Some(json!({"type": "phase", "phase": phase.name()})),
        GameEvent::Ended(outcome) => Some(json!({"type": "ended", "outcome": word(outcome)})),
        GameEvent::LinkNegated { link, host, negation, .. } => {
            Some(json!({"type": "link_negated", "link": link, "host": host, "negation": negation.name()}))
        }
        GameEvent::Damaged { source, target, kind, amount, blocked, lost, .. } => Some(
            json!({"type": "damaged", "source": source, "target": target, "kind": kind.name(), "amount": amount, "blocked": blocked, "lost": lost}),
        ),
        _ => plain! {
            TurnStarted "turn_started" { turn, unit }
            CardPlayed "card_played" { card, target, replay }
            CardMoved "card_moved" { card, from, to }
            CardChanged "card_changed" { card }
            Revealed "revealed" { card }
            DrawForbidden "draw_forbidden" { unit, reason }
            Shuffled "shuffled" { unit, zone }
            Healed "healed" { target, amount }
            BlockGained "block_gained" { target, amount }
            StatChanged "stat_changed" { entity, stat, from, to }
            StatusChanged "status_changed" { holder, status, from, to }
            IntentChanged "intent_changed" { unit }
            Acted "acted" { unit }
            Summoned "summoned" { unit }
            Died "died" { unit }
            Left "left" { unit }
            Custom "custom" { name, unit, value }
            LinkAdded "link_added" { link, host, ability }
            LinkAimed "link_aimed" { link, targets }
            LinkResolving "link_resolving" { link, host }
        },
    }
}
