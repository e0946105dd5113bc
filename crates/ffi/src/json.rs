//! The state and the events as JSON. Fields and types may be added, and none may change.

use cardwave_battle::{
    Battle, CardView, Choice, Cost, Entity, Event, GameEvent, ItemView, Side, StatusView, UnitView,
};
use cardwave_runtime::{DelayedTrigger, Options};
use serde_json::{Map, Value, json};

/// The snake_case spelling of one of an enum's variants.
fn snake_case(variant: impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.extend(letter.to_lowercase());
    }
    name
}

fn is_visible(battle: &Battle, viewer: Option<Entity>, entity: Entity) -> bool {
    viewer.is_none_or(|viewer| battle.can_see(viewer, entity))
}

fn side_of(battle: &Battle, unit: Entity) -> Option<Side> {
    battle.unit(unit).map(UnitView::side)
}

fn if_visible(battle: &Battle, viewer: Option<Entity>, entity: Entity) -> Entity {
    if is_visible(battle, viewer, entity) { entity } else { Entity::NONE }
}

pub(crate) fn state(battle: &Battle, viewer: Option<Entity>) -> Value {
    let leaders = [Side::Player, Side::Enemy].map(|side| battle.leader(side));
    let line = [battle.living(Side::Player), battle.living(Side::Enemy)].concat();
    let chain = battle.chain().map(|link| {
        let targets = Vec::from_iter(link.targets.iter().map(|&it| if_visible(battle, viewer, it)));
        json!({
            "holder": link.holder, "ability": link.ability.name, "speed": link.ability.speed,
            "player": link.player, "targets": targets, "is_resolving": link.is_resolving,
            "negated": link.negated.map(Options::name),
        })
    });
    json!({
        "turn": battle.turn(),
        "active": battle.active(),
        "player": battle.player(),
        "outcome": battle.outcome().map(snake_case),
        "winner": battle.winner().map(snake_case),
        "leaders": leaders,
        "awaiting": snake_case(crate::inputs::awaiting_of(battle.awaiting())),
        "seconds_left": battle.time_left().map(|seconds| seconds.to_f64()),
        "gate": battle.awaited_gate(),
        "held_gates": battle.held_gates(),
        "line": line,
        "units": battle.units().map(|it| unit(battle, it, viewer)).collect::<Vec<_>>(),
        "choice": battle.choice().map(|it| choice(battle, &it, viewer)),
        "chain": chain.collect::<Vec<_>>(),
        "campaign": battle.campaign().map(|it| json!({"id": it.id, "name": it.name, "fights": it.fights, "encounter": it.encounter})),
        "variables": variables(battle, None, viewer),
        "relics": Vec::from_iter(battle.relics().map(|it| item(battle, it, viewer))),
        "potions": Vec::from_iter(battle.potions().map(|it| item(battle, it, viewer))),
        "belt": battle.belt_size(),
        "wares": Vec::from_iter(battle.wares().iter().map(|&(it, _)| option(battle, &cardwave_battle::Value::Entity(it), viewer))),
    })
}

/// A viewer gets only those that last, since any other may hold a secret.
fn variables(battle: &Battle, holder: Option<Entity>, viewer: Option<Entity>) -> Map<String, Value> {
    let shown = battle.variables(holder).into_iter().filter(|it| it.is_lasting || viewer.is_none());
    shown.map(|it| (it.name.to_owned(), plain_value(&it.value))).collect()
}

fn plain_value(value: &cardwave_battle::Value) -> Value {
    use cardwave_battle::Value::*;
    match value {
        Bool(value) => json!(value),
        Int(value) => json!(value),
        Float(value) => json!(value.to_f64()),
        Text(text) | Name(text) => json!(text),
        Entity(entity) => json!(entity),
        List(items) => items.iter().map(plain_value).collect(),
        _ => Value::Null,
    }
}

fn fields<'a>(all: impl Iterator<Item = (&'a str, &'a str)>) -> Map<String, Value> {
    all.map(|(name, value)| (name.to_owned(), value.into())).collect()
}

fn item(battle: &Battle, it: ItemView<'_>, viewer: Option<Entity>) -> Value {
    json!({
        "entity": it.entity(), "id": it.id(), "name": it.name(), "art": it.art(), "text": it.text(),
        "is_potion": it.is_potion(), "target": snake_case(it.target()), "counter": it.counter(),
        "tags": it.tags().collect::<Vec<_>>(), "stats": stats(it.own_stats()), "fields": fields(it.fields()),
        "variables": variables(battle, Some(it.entity()), viewer),
    })
}

fn choice(battle: &Battle, choice: &Choice<'_>, viewer: Option<Entity>) -> Value {
    // The prompt, the options, and even how many must be picked, would give hidden cards away to the other side.

    let is_theirs = viewer.is_none_or(|viewer| side_of(battle, viewer) == side_of(battle, choice.chooser()));
    let options: Option<Vec<_>> =
        is_theirs.then(|| choice.options().map(|it| option(battle, &it, viewer)).collect());
    let fewest = is_theirs.then(|| choice.fewest());
    let most = is_theirs.then(|| choice.most());
    let is_response = battle.is_response_window();
    let prompt = if is_theirs || is_response { choice.prompt() } else { String::new() };
    json!({
        "chooser": choice.chooser(), "prompt": prompt, "fewest": fewest, "most": most,
        "can_skip": if is_theirs { choice.can_skip() } else { is_response }, "is_response": is_response, "options": options,
    })
}

fn option(battle: &Battle, value: &cardwave_battle::Value, viewer: Option<Entity>) -> Value {
    let entity = if let cardwave_battle::Value::Entity(entity) = value { Some(*entity) } else { None };
    let label = value.describe(&|entity| battle.label(entity));
    let card = entity.and_then(|it| battle.card(it)).map(|it| card(battle, it, viewer, None));
    let item = entity.and_then(|it| battle.item(it)).map(|it| item(battle, it, viewer));
    let price = battle.wares().iter().find(|&&(ware, _)| Some(ware) == entity).map(|&(_, price)| price);
    json!({"label": label, "entity": entity, "card": card, "item": item, "price": price})
}

fn statuses(battle: &Battle, holder: Entity, viewer: Option<Entity>) -> Value {
    battle.statuses(holder).map(|it| status(battle, it, viewer)).collect()
}

fn status(battle: &Battle, it: StatusView<'_>, viewer: Option<Entity>) -> Value {
    json!({
        "entity": it.entity(), "id": it.id(), "name": it.name(), "art": it.art(), "tags": it.tags().collect::<Vec<_>>(),
        "stacks": it.stacks(), "is_debuff": it.is_debuff(),
        "is_granted": it.is_granted(), "text": it.text(),
        "fields": fields(it.fields()), "variables": variables(battle, Some(it.entity()), viewer),
    })
}

pub(crate) fn entity(
    battle: &Battle,
    entity: Entity,
    viewer: Option<Entity>,
    target: Option<Entity>,
) -> Value {
    let found = (battle.unit(entity).map(|it| unit(battle, it, viewer)))
        .or_else(|| battle.card(entity).map(|it| card(battle, it, viewer, target)))
        .or_else(|| battle.status(entity).map(|it| status(battle, it, viewer)))
        .or_else(|| battle.item(entity).map(|it| item(battle, it, viewer)));
    found.filter(|_| is_visible(battle, viewer, entity)).unwrap_or_default()
}

fn stats<'a>(all: impl Iterator<Item = (&'a str, i64)>) -> Map<String, Value> {
    all.map(|(name, value)| (name.to_owned(), value.into())).collect()
}

fn abilities(battle: &Battle, holder: Entity) -> Value {
    battle.abilities(holder).map(|it| json!({"name": it.name, "speed": it.speed})).collect()
}

fn unit(battle: &Battle, unit: UnitView<'_>, viewer: Option<Entity>) -> Value {
    // A hidden card is a null, so that the size of its zone still shows.
    let seen = |&entity: &Entity| {
        battle
            .card(entity)
            .filter(|_| is_visible(battle, viewer, entity))
            .map_or(Value::Null, |it| card(battle, it, viewer, None))
    };
    let zones: Map<_, _> = battle
        .content()
        .zones()
        .map(|zone| (zone.to_owned(), unit.zone(zone).into_iter().flatten().map(seen).collect()))
        .collect();
    let attachments =
        Vec::from_iter(battle.attachments(unit.entity()).map(|it| if_visible(battle, viewer, it)));
    let intent = unit.intent().map(|it| {
        json!({
            "id": it.id, "name": it.name, "text": it.text, "look": snake_case(it.look),
            "damage": it.damage, "hits": it.hits, "target": it.target, "is_hidden": it.is_hidden,
        })
    });
    json!({
        "entity": unit.entity(), "id": unit.id(), "name": unit.name(), "art": unit.art(), "side": snake_case(unit.side()), "is_alive": unit.is_alive(),
        "hp": unit.hp(), "max_hp": unit.max_hp(), "block": unit.block(), "energy": unit.energy(), "max_energy": unit.max_energy(),
        "stats": stats(unit.own_stats()), "tags": unit.tags().collect::<Vec<_>>(),
        "gained_tags": unit.gained_tags().collect::<Vec<_>>(), "card": unit.card().map(|it| if_visible(battle, viewer, it)),
        "controller": unit.controller(),
        "owner": unit.owner(),
        "is_away": unit.is_away(),
        "is_suppressed": battle.is_suppressed(unit.entity()),
        "attachments": attachments, "intent": intent,
        "fields": fields(unit.fields()), "variables": variables(battle, Some(unit.entity()), viewer),
        "statuses": statuses(battle, unit.entity(), viewer), "abilities": abilities(battle, unit.entity()), "zones": zones,
    })
}

fn cost(cost: Cost) -> Value {
    match cost {
        Cost::Energy(energy) => energy.into(),
        other => snake_case(other).into(),
    }
}

fn card(battle: &Battle, card: CardView<'_>, viewer: Option<Entity>, target: Option<Entity>) -> Value {
    let printed_cost = cost(card.printed_cost());
    let cost = cost(card.cost());
    // A refusal may name another card of that hand.
    let is_theirs = viewer.is_none_or(|viewer| side_of(battle, viewer) == side_of(battle, card.controller()));
    let refusal = battle.can_play(card.entity()).err().filter(|_| is_theirs && card.zone() == Some("hand"));
    json!({
        "entity": card.entity(), "id": card.id(), "name": card.name(), "art": card.art(), "upgrades": card.upgrades(),
        "cost": cost, "printed_cost": printed_cost, "target": snake_case(card.target()), "text": card.text(target),
        "tags": card.tags().collect::<Vec<_>>(), "stats": stats(card.own_stats()), "is_revealed": card.is_revealed(),
        "is_face_down": card.is_face_down(),
        "controller": card.controller(),
        "owner": card.owner(),
        "bearer": card.bearer().map(|it| if_visible(battle, viewer, it)),
        "refusal": refusal.map(|refusal| refusal.to_string()),
        "deck_entry": card.deck_entry().filter(|_| is_theirs),
        "fields": fields(card.fields()), "variables": variables(battle, Some(card.entity()), viewer),
        "statuses": statuses(battle, card.entity(), viewer), "abilities": abilities(battle, card.entity()),
    })
}

pub(crate) fn events(battle: &Battle, events: &[Event], viewer: Option<Entity>) -> Value {
    match viewer {
        Some(viewer) => battle.events_seen_by(viewer, events).filter_map(|it| event(&it)).collect(),
        None => events.iter().filter_map(event).collect(),
    }
}

fn event(event: &Event) -> Option<Value> {
    let delayed = |kind: &str, it: &DelayedTrigger| json!({"type": kind, "id": it.id, "source": it.source, "target": it.target, "card": it.card});
    Some(match event {
        Event::Game(event) => game_event(event)?,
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

fn game_event(event: &GameEvent) -> Option<Value> {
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
        GameEvent::Ended(outcome) => Some(
            json!({"type": "ended", "outcome": snake_case(outcome), "winner": outcome.winner().map(snake_case)}),
        ),
        GameEvent::FightEnded { outcome, .. } => {
            Some(json!({"type": "fight_ended", "outcome": snake_case(outcome)}))
        }
        GameEvent::VariableChanged { holder, name, value, .. } => Some(
            json!({"type": "variable_changed", "holder": holder, "name": name, "value": plain_value(value)}),
        ),
        GameEvent::Conceded { side, .. } => Some(json!({"type": "conceded", "side": snake_case(side)})),
        GameEvent::UnitMoved { unit, side, position, .. } => {
            Some(json!({"type": "unit_moved", "unit": unit, "side": snake_case(side), "position": position}))
        }
        GameEvent::Returned { unit, side, position, .. } => {
            Some(json!({"type": "returned", "unit": unit, "side": snake_case(side), "position": position}))
        }
        GameEvent::LinkNegated { link, host, negation, .. } => {
            Some(json!({"type": "link_negated", "link": link, "host": host, "negation": negation.name()}))
        }
        GameEvent::Damaged { source, target, kind, amount, blocked, lost, .. } => Some(
            json!({"type": "damaged", "source": source, "target": target, "kind": kind.name(), "amount": amount, "blocked": blocked, "lost": lost}),
        ),
        _ => plain! {
            TurnStarted "turn_started" { turn, unit }
            CardPlayed "card_played" { card, target, replay }
            CardMoved "card_moved" { card, from, to, from_unit, unit }
            CardChanged "card_changed" { card }
            Revealed "revealed" { card }
            TurnedFaceDown "turned_face_down" { card }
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
            UnitChanged "unit_changed" { unit }
            SatOut "sat_out" { unit }

            Attached "attached" { card, bearer }
            ItemGained "item_gained" { item }
            ItemLost "item_lost" { item }
            PotionUsed "potion_used" { potion, target }
            DeckChanged "deck_changed" { card }
            FightBegan "fight_began" { number, encounter }
            Custom "custom" { name, unit, value }
            LinkAdded "link_added" { link, host, ability }
            LinkAimed "link_aimed" { link, targets }
            LinkResolving "link_resolving" { link, host }
            LinkFizzled "link_fizzled" { link, host }
        },
    }
}
