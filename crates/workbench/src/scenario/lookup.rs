//! From the words in a command to things in the battle, and back.

use super::Command;
use cardwave_battle::AbilityView;
use cardwave_battle::{Battle, Entity, Misuse};
use cardwave_host::naming::{able_cards, own_cards, pick_at, pick_of_holder};
pub(crate) use cardwave_host::naming::{hand, items, labels};
use cardwave_runtime::suggest;

use super::shorten::shortened;
use super::{CommandError, Pick, ZoneRef, describe_value};

type Found<T> = Result<T, CommandError>;

pub(crate) fn unit(battle: &Battle, name: &str) -> Found<Entity> {
    let labels: Vec<_> = battle.units().map(|unit| (battle.label(unit.entity()), unit.entity())).collect();
    if let Some((_, unit)) = labels.iter().find(|(label, _)| label.eq_ignore_ascii_case(name)) {
        return Ok(*unit);
    }
    let fix = suggest(name, labels.iter().map(|(label, _)| label.as_str())).unwrap_or_default();
    Err(CommandError::NotThere(format!("there is no unit called {name:?}; {fix}")))
}

pub(crate) fn holder(battle: &Battle, place: &ZoneRef) -> Found<Entity> {
    place.unit.as_ref().map_or(Ok(battle.player()), |name| unit(battle, name))
}

pub(crate) fn zone<'a>(battle: &'a Battle, place: &ZoneRef) -> Found<&'a [Entity]> {
    battle.unit(holder(battle, place)?).and_then(|unit| unit.zone(&place.zone)).ok_or_else(|| {
        let fix = suggest(&place.zone, battle.content().zones()).unwrap_or_default();
        CommandError::NotThere(format!("there is no zone called {:?}; {fix}", place.zone))
    })
}

pub(crate) fn card_in_hand(battle: &Battle, pick: &Pick) -> Found<Entity> {
    let hand = hand(battle);
    let labels = labels(battle, &hand);
    index_of(pick, &labels, &[]).map(|index| hand[index]).ok_or_else(|| {
        let holds = if labels.is_empty() { "nothing".to_owned() } else { shortened(&labels.join(" ")) };
        CommandError::NotThere(format!("{pick} is not in the hand, which holds {holds}"))
    })
}

/// The ability of a unit or card that is named, or else its only one, or else its only legal one.
pub(crate) fn ability<'a>(battle: &'a Battle, pick: &Pick, name: Option<&str>) -> Found<AbilityView<'a>> {
    let cards = able_cards(battle);
    let holder = unit(battle, &pick.name)
        .ok()
        .or_else(|| index_of(pick, &labels(battle, &cards), &[]).map(|index| cards[index]));
    let Some(holder) = holder else {
        let message = format!("{pick} is no unit, and no card of the side whose turn it is");
        return Err(CommandError::NotThere(message));
    };
    let all: Vec<_> = battle.abilities(holder).collect();
    let mut named: Vec<_> = all.iter().filter(|it| name.is_none_or(|name| it.name == name)).collect();
    if named.is_empty() {
        named.extend(all.iter().filter(|it| name == Some(it.node)));
    }
    let legal: Vec<_> = named.iter().filter(|it| battle.can_activate(it.host, it.id).is_ok()).collect();
    let names = || all.iter().map(|it| it.name).collect::<Vec<_>>().join(", ");
    match (&legal[..], named.first()) {
        ([_, _, ..], _) if name.is_none() => {
            Err(CommandError::NotThere(format!("say which ability of {pick}: {}", names())))
        }
        ([first, ..], _) => Ok(***first),
        // None is legal. Trying one all the same gets the battle's own reason for refusing it.
        (_, Some(first)) => Ok(**first),
        _ if all.is_empty() => Err(CommandError::NotThere(format!(
            "{pick} has no ability that can be activated from where it is"
        ))),
        _ => Err(CommandError::NotThere(format!("{pick} has no such ability, only: {}", names()))),
    }
}

/// The command that activates an ability of a card or unit.
pub fn activation(battle: &Battle, holder: Entity, ability: &AbilityView<'_>) -> Option<Command> {
    let ability = cardwave_host::naming::ability_name(battle, holder, ability);
    Some(Command::Activate { subject: pick_of_holder(battle, holder)?, ability: Some(ability.to_owned()) })
}

/// Each card that can be played, and then each other legal ability as `holder:ability`.
pub(crate) fn actions(battle: &Battle) -> Vec<String> {
    let mut cards = Vec::new();
    let mut abilities = Vec::new();
    battle.playable(&mut cards);
    battle.activatable(&mut abilities);
    if abilities.is_empty() {
        // There is no need to go through every pile.
        return labels(battle, &cards);
    }
    let holders = battle.units().map(|unit| unit.entity()).chain(own_cards(battle));
    let of_holder = |holder| {
        battle
            .abilities(holder)
            .filter(|it| abilities.contains(&(it.host, it.id)))
            .map(move |it| format!("{}:{}", battle.label(holder), it.name))
    };
    labels(battle, &cards).into_iter().chain(holders.flat_map(of_holder)).collect()
}

pub(crate) fn item(battle: &Battle, pick: &Pick) -> Found<Entity> {
    let items = items(battle);
    let labels = labels(battle, &items);
    index_of(pick, &labels, &[]).map(|index| items[index]).ok_or_else(|| {
        let held = if labels.is_empty() { "none".to_owned() } else { shortened(&labels.join(" ")) };
        CommandError::NotThere(format!("{pick} is not among the player's relics and potions: {held}"))
    })
}

/// The text of a card in the hand, a relic, a potion, or a unit's status such as `enemy1.weak`.
pub(crate) fn text(battle: &Battle, pick: &Pick) -> Found<String> {
    let of_status = || {
        let (holder, id) = pick.name.split_once('.')?;
        let mut copies = battle.statuses(unit(battle, holder).ok()?).filter(|status| status.id() == id);
        Some(copies.nth(pick.ordinal.checked_sub(1)?)?.text())
    };
    let of_item = || Some(battle.item(item(battle, pick).ok()?)?.text());
    match card_in_hand(battle, pick) {
        Ok(card) => Ok(battle.card(card).map(|card| card.text(None)).unwrap_or_default()),
        Err(no_card) => of_item().or_else(of_status).ok_or(no_card),
    }
}

/// Each as `id:price`.
pub(crate) fn wares(battle: &Battle) -> Vec<String> {
    battle.wares().iter().map(|&(ware, price)| format!("{}:{price}", battle.label(ware))).collect()
}

/// The ids of the deck that lasts.
pub(crate) fn deck(battle: &Battle) -> Found<Vec<String>> {
    Ok(battle.carry_over()?.deck.into_iter().flatten().map(|card| card.id).collect())
}

/// A unit, or else a card in the hand, a relic or a potion.
pub(crate) fn subject(battle: &Battle, pick: &Pick) -> Found<Entity> {
    unit(battle, &pick.name).or_else(|no_unit| {
        card_in_hand(battle, pick)
            .or_else(|_| item(battle, pick))
            .map_err(|_| CommandError::NotThere(format!("{no_unit}; nor is such a card in the hand")))
    })
}

pub(crate) fn options(battle: &Battle) -> Found<Vec<String>> {
    let choice = battle.choice().ok_or(Misuse::NoChoice)?;
    Ok(choice.options().map(|option| describe_value(battle, &option)).collect())
}

/// A name that stands twice in an answer means two copies.
pub(crate) fn answer(battle: &Battle, picks: &[Pick]) -> Found<Vec<usize>> {
    let options = options(battle)?;
    let mut indices = Vec::new();
    for pick in picks {
        let skipped = if pick.ordinal == 1 && !pick.name.is_empty() { &indices[..] } else { &[] };
        let index = index_of(pick, &options, skipped).or_else(|| index_of(pick, &options, &[]));
        let absent = || {
            CommandError::NotThere(format!(
                "{pick} is not among the options: {}",
                shortened(&options.join(" "))
            ))
        };
        indices.push(index.ok_or_else(absent)?);
    }
    Ok(indices)
}

/// An exact label wins; failing that, a card's id also finds an upgraded copy.
fn index_of(pick: &Pick, labels: &[String], skipped: &[usize]) -> Option<usize> {
    let find = |matches: &dyn Fn(&str) -> bool| {
        let indices = (0..labels.len()).filter(|index| !skipped.contains(index) && matches(&labels[*index]));
        indices.into_iter().nth(pick.ordinal.checked_sub(1)?)
    };
    find(&|label| pick.name.is_empty() || label == pick.name)
        .or_else(|| find(&|label| label.trim_end_matches('+') == pick.name))
}

/// Names an option of the open Choice.
pub fn pick_of_option(battle: &Battle, index: usize) -> Option<Pick> {
    pick_at(&options(battle).ok()?, index)
}
