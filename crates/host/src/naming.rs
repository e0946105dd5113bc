//! How a line of a scenario names things. It serves the tools too, and is outside the compatibility promises.

use std::fmt;

use cardwave_battle::{AbilityView, Battle, Entity};

/// A card, a unit or an option: `strike`, the second of them as `strike@2`, or the second of all as `@2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pick {
    /// Empty for any.
    pub name: String,
    /// From 1.
    pub ordinal: usize,
}

impl Pick {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ordinal: 1 }
    }
}

/// A word that reads back as one word, whatever it holds.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() && !self.0.contains(|c: char| c.is_whitespace() || "#\"“@,".contains(c)) {
            return f.write_str(self.0);
        }
        write!(f, "\"{}\"", self.0.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
    }
}

/// The rest of a line, quoted only if it would not read back otherwise.
pub fn rest(text: &str) -> String {
    let plain = text == text.trim() && !text.contains(['#', '\n']) && !text.starts_with(['"', '“']);
    match text {
        "" => String::new(),
        _ if plain => format!(" {text}"),
        _ => format!(" {}", Quoted(text)),
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name.as_str(), self.ordinal) {
            ("", ordinal) => write!(f, "@{ordinal}"),
            (name, 1) => Quoted(name).fmt(f),
            (name, ordinal) => write!(f, "{}@{ordinal}", Quoted(name)),
        }
    }
}

/// The hands of the side whose turn it is.
pub fn hand(battle: &Battle) -> Vec<Entity> {
    let side = battle.unit(battle.active()).map(|unit| unit.side()).unwrap_or_default();
    let hands = battle.living(side).iter().filter_map(|&unit| battle.unit(unit)?.zone("hand"));
    hands.flatten().copied().chain(battle.beside_hand(side)).collect()
}

pub fn labels(battle: &Battle, entities: &[Entity]) -> Vec<String> {
    entities.iter().map(|&entity| battle.label(entity)).collect()
}

/// The cards of the side whose turn it is: its hands first, then its other zones.
pub fn own_cards(battle: &Battle) -> Vec<Entity> {
    let content = battle.content();
    let side = battle.unit(battle.active()).map(|unit| unit.side()).unwrap_or_default();
    let others = content
        .zones()
        .filter(|zone| *zone != "hand")
        .flat_map(|zone| battle.living(side).iter().filter_map(move |&unit| battle.unit(unit)?.zone(zone)));
    let beside_hand = battle.beside_hand(side);
    hand(battle)
        .into_iter()
        .chain(others.flatten().copied().filter(|card| beside_hand.binary_search(card).is_err()))
        .collect()
}

/// The same, with those that have an ability where they lie in front.
pub fn able_cards(battle: &Battle) -> Vec<Entity> {
    let mut cards = own_cards(battle);
    cards.sort_by_cached_key(|&card| {
        battle.card(card).and_then(|it| it.zone()) != Some("hand") && battle.abilities(card).next().is_none()
    });
    cards
}

/// The player's relics, and then the potions.
pub fn items(battle: &Battle) -> Vec<Entity> {
    battle.relics().chain(battle.potions()).map(|item| item.entity()).collect()
}

pub fn pick_at(labels: &[String], index: usize) -> Option<Pick> {
    let name = labels.get(index)?.clone();
    let ordinal = labels[..=index].iter().filter(|label| name.is_empty() || **label == name).count();
    Some(Pick { name, ordinal })
}

/// Names a card in the hand by definition and ordinal, which an edit to another card cannot upset.
pub fn pick_of_card(battle: &Battle, card: Entity) -> Option<Pick> {
    let hand = hand(battle);
    pick_at(&labels(battle, &hand), hand.iter().position(|&held| held == card)?)
}

/// Names a relic or potion as [`pick_of_card`] does a card.
pub fn pick_of_item(battle: &Battle, item: Entity) -> Option<Pick> {
    let items = items(battle);
    pick_at(&labels(battle, &items), items.iter().position(|&held| held == item)?)
}

/// Names a unit, or a card whose ability can be activated.
pub fn pick_of_holder(battle: &Battle, holder: Entity) -> Option<Pick> {
    if battle.unit(holder).is_some() {
        return Some(Pick::named(&battle.label(holder)));
    }
    let cards = able_cards(battle);
    pick_at(&labels(battle, &cards), cards.iter().position(|&it| it == holder)?)
}

/// Its name, or else its node's id if another ability of that holder has the same name.
pub fn ability_name<'a>(battle: &Battle, holder: Entity, ability: &AbilityView<'a>) -> &'a str {
    let is_shared =
        battle.abilities(holder).any(|other| other.name == ability.name && other.node != ability.node);
    if is_shared { ability.node } else { ability.name }
}
