//! A setup as JSON.

use cardwave_battle::{Battle, Carried, Content, Literal, Loadout, Setup, SetupError, Side};
use indexmap::IndexMap;
use serde::Deserialize;

/// It has every field of a `Loadout`. Serde cannot flatten that in and still refuse unknown fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Lineup {
    campaign: Option<String>,
    encounter: Option<String>,
    enemies: Vec<String>,
    allies: Vec<String>,
    enemy_deck: Option<Vec<String>>,
    statuses: Vec<(String, i64)>,
    hp: Option<i64>,
    max_hp: Option<i64>,
    variables: IndexMap<String, Literal>,
    stats: IndexMap<String, i64>,
    deck: Option<Vec<Carried>>,
    relics: Vec<Carried>,
    potions: Vec<Carried>,
}

impl Lineup {
    pub(crate) fn start(self, content: &Content, seed: u64) -> Result<Battle, SetupError> {
        let mut setup = match (&self.campaign, &self.encounter) {
            (Some(_), Some(_)) => return Err(SetupError::NotForCampaign),
            (Some(id), None) => Setup::campaign(content, id)?,
            (None, Some(id)) => Setup::encounter(content, id)?,
            (None, None) => Setup::new(content),
        };
        for id in &self.enemies {
            setup.add_enemy(id)?;
        }
        for id in &self.allies {
            setup.add_ally(id)?;
        }
        for (id, stacks) in &self.statuses {
            setup.add_status(id, *stacks)?;
        }
        if let Some(deck) = &self.enemy_deck {
            // A given deck replaces the unit's own.
            setup.clear_deck_of(Side::Enemy);
            for copies in deck.chunk_by(|a, b| a == b) {
                setup.add_cards_of(Side::Enemy, &copies[0], copies.len())?;
            }
        }
        Battle::start(setup.carry(&self.into_loadout())?, seed)
    }

    fn into_loadout(self) -> Loadout {
        let mut loadout = Loadout::default();
        loadout.hp = self.hp;
        loadout.max_hp = self.max_hp;
        loadout.variables = self.variables;
        loadout.stats = self.stats;
        loadout.deck = self.deck;
        loadout.relics = self.relics;
        loadout.potions = self.potions;
        loadout
    }
}
