//! Cards outside any battle, for a deck screen or a reward.

use cardwave_battle::{Battle, Carried, Content, DefinitionKind, Loadout, Setup};

use crate::describe::Eyes;
use crate::setup::{SetupError, from_json};
use crate::shapes::{Card, EntityId};

/// The cards of a `deck`, which is a JSON list as in a setup, in its order. With none, every card of the content.
///
/// An empty `language` is for the one that they are written in.
pub fn printed_cards(content: &Content, deck: Option<&str>, language: &str) -> Result<Vec<Card>, SetupError> {
    let all = || Ok(content.ids(DefinitionKind::Card).map(Carried::new).collect());
    printed(content, deck.map_or_else(all, from_json)?, language)
}

pub(crate) fn printed_card(content: &Content, id: &str, language: &str) -> Option<Card> {
    printed(content, vec![Carried::new(id)], language).ok()?.pop()
}

/// They are read from a battle that has been dealt and never run, so that formulas have something to read.
fn printed(content: &Content, deck: Vec<Carried>, language: &str) -> Result<Vec<Card>, SetupError> {
    let mut loadout = Loadout::default();
    loadout.deck = Some(deck);
    let mut battle = Battle::start(Setup::new(content).carry(&loadout)?.add_enemy("dummy")?, 0)?;
    battle.set_language(language)?;
    let mut cards = deck_of(Eyes { battle: &battle, viewer: Some(battle.player()) }, battle.player());
    cards.sort_by_key(|card| card.deck_entry);
    Ok(cards)
}

/// The cards in a unit's `deck`, with nothing to tell which is where.
pub(crate) fn deck_of(eyes: Eyes<'_>, unit: cardwave_battle::Entity) -> Vec<Card> {
    let pile = eyes.battle.unit(unit).and_then(|unit| unit.zone("deck")).unwrap_or_default();
    let mut cards =
        Vec::from_iter(pile.iter().filter_map(|&card| Some(eyes.card(eyes.battle.card(card)?, None))));
    for card in &mut cards {
        card.entity = EntityId::NONE;
        for status in &mut card.statuses {
            status.entity = EntityId::NONE;
        }
    }
    cards.sort_by_cached_key(|card| {
        (card.name.clone(), card.upgrades, crate::shapes::to_json(card).to_string())
    });
    cards
}
